//! The pairs of names that a table joins, whatever its shape.

use std::borrow::Cow;
use std::collections::HashSet;

use super::blocks::SAMPLE;
use super::choices::options;
use super::ends;
use super::grid::Grid;
use super::legends::is_among;
use super::part::{Ends, Matrix, Part, Shape};
use crate::refusal::Refusal;
use crate::table::cells::{At, Class};
use crate::text::quoted;

pub struct Pair<'p> {
    pub ends: [&'p str; 2],
    /// The cell of a matrix or of a choice. In a list, the first cell of the ends.
    pub at: At,
    pub is_two_way: bool,
}

impl Part {
    /// The pairs of a list or of choices. A matrix has every pair of its [`Matrix::names`].
    pub fn each_listed_pair<'p>(&'p self, mut visit: impl FnMut(Pair<'p>)) -> Result<(), Refusal> {
        let grid = &self.grid;
        match self.shape() {
            Some(Shape::List { ends, .. }) => {
                let (fills_down, mut above) = (self.fills_down(), "");
                for &row in &grid.rows {
                    if let Some(pair) = listed_pair(self, *ends, row, (above, fills_down))? {
                        above = pair.ends[0];
                        visit(pair);
                    }
                }
            }
            Some(Shape::Choices { person, choices, separator }) => {
                for &row in &grid.rows {
                    let name = grid.sheet.cell(row, *person);
                    for &column in choices {
                        let at = At { row, column };
                        for option in options(grid.sheet.text_at(at), *separator) {
                            if name.is_empty() {
                                return Err(nameless(grid, At { row, column: *person }));
                            }
                            if is_among(option, "any anything")
                                || option.eq_ignore_ascii_case("no preference")
                            {
                                let message = format!(
                                    "expected an option, found {}; name one, or leave it out",
                                    quoted(option)
                                );
                                return Err(grid.sheet.refuse(at, message));
                            }
                            visit(Pair { ends: [name, option], at, is_two_way: false });
                        }
                    }
                }
            }
            Some(Shape::Matrix(_)) | None => {}
        }
        Ok(())
    }

    /// Whether each start is named once, beside the first of its rows, as in a pivot table.
    pub fn fills_down(&self) -> bool {
        let Some(Shape::List { ends: Ends::Apart([from, to]), .. }) = self.shape() else {
            return false;
        };
        let (sheet, rows) = (&self.grid.sheet, &self.grid.rows);
        let arcs = rows.iter().filter(|&&row| !sheet.cell(row, *to).is_empty());
        let starts = arcs.map(|&row| sheet.cell(row, *from));
        let blanks = starts.clone().take(SAMPLE).filter(|start| start.is_empty()).count();
        let mut seen = HashSet::new();
        blanks >= 2.max(rows.len().min(SAMPLE) / 3)
            && starts.filter(|start| !start.is_empty()).all(|start| seen.insert(start))
    }
}

/// Nothing for a row that is only a remark, or only holds a node that is listed beside the arcs.
/// `above` stands for a ditto mark, or a start that is left out.
#[inline]
fn listed_pair<'p>(
    part: &'p Part,
    ends: Ends,
    row: u32,
    (above, fills_down): (&'p str, bool),
) -> Result<Option<Pair<'p>>, Refusal> {
    let (grid, columns) = (&part.grid, ends.columns());
    let mut cells = [grid.sheet.cell(row, columns[0]), grid.sheet.cell(row, columns[1])];
    if cells[0].is_empty() && fills_down || matches!(cells[0], "\"" | "〃" | "ditto") {
        cells[0] = above;
    }
    let at = At { row, column: columns[0] };
    let found = match ends {
        Ends::Apart(_) => (!cells[0].is_empty() && !cells[1].is_empty()).then_some((cells, false)),
        Ends::Together(_) => ends::split(cells[0]),
    };
    if let Some((ends, is_two_way)) = found {
        return Ok(Some(Pair { ends, at, is_two_way }));
    }
    let mut measures =
        part.measures().into_iter().flat_map(|it| [&it.capacity, &it.lower, &it.cost]).flatten();
    let has_measure = measures.any(|column| grid.sheet.class(row, column.index) != Class::Empty);
    match ends {
        _ if !has_measure => Ok(None),
        Ends::Apart(_) => {
            Err(nameless(grid, At { row, column: columns[usize::from(!cells[0].is_empty())] }))
        }
        Ends::Together(_) => {
            let found = quoted(cells[0]);
            Err(grid.sheet.refuse(
                at,
                format!(
                    "expected an arc such as `a->b`, found {found}; correct it, or remove the row"
                ),
            ))
        }
    }
}

fn nameless(grid: &Grid, at: At) -> Refusal {
    grid.sheet.refuse(at, "expected a name, found an empty cell; fill it in, or remove the row")
}

impl Matrix {
    /// The names of the rows and of the columns, each with its cell. Those that have none are counted.
    pub fn names<'g>(&self, grid: &'g Grid) -> [Vec<(Cow<'g, str>, At)>; 2] {
        let name = |noun: &str, place: usize, given: Option<&'g str>| -> Cow<'g, str> {
            match given {
                Some(name) => name.into(),
                None if self.is_one_set => (place + 1).to_string().into(),
                None => format!("{noun} {}", place + 1).into(),
            }
        };
        let columns = self.columns.iter().enumerate().map(|(place, &column)| {
            let title = grid.header.and(grid.column(column)).map(|column| &*column.title);
            (name("column", place, title), At { row: grid.header.unwrap_or(0), column })
        });
        if self.is_one_set {
            return [columns.clone().collect(), columns.collect()];
        }
        let rows = self.rows.iter().enumerate().map(|(place, &row)| {
            let at = At { row, column: self.names.unwrap_or(0) };
            (name("row", place, self.names.map(|_| grid.sheet.text_at(at))), at)
        });
        [rows.collect(), columns.collect()]
    }
}
