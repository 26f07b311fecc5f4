//! A word such as `maybe` or `tbd` among a column's entries, which makes it pass for one of remarks.

use super::grid::{Column, Grid};
use super::measures::is_allowing;
use super::part::{Holds, Matrix, Part};
use super::vocabulary::Meaning;
use crate::refusal::Refusal;
use crate::table::cells::{At, Class, Sign, is_number};
use crate::table::settings::choice;
use crate::text::quoted;

const MARKS: &str = "yes or no";

pub fn doubt(part: &Part) -> Option<Refusal> {
    let grid = &part.grid;
    grid.worded().filter(|it| !it.is_chosen).find_map(|column| {
        let expected = match part.matrix() {
            Some(matrix) => entries_in(grid, matrix, column)?,
            None => (is_allowing(column) && grid.cells(column).any(is_yes_or_no)).then_some(MARKS)?,
        };
        let is_word = |&&row: &&u32| Class::below_header(grid.cell(row, column)) == Class::Text;
        let &row = grid.rows.iter().find(is_word)?;
        let message = format!(
            "expected {expected} in {}, found {}; correct it, or leave the column out with `{}` under [table] in flowd.toml",
            column.called(),
            quoted(grid.cell(row, column)),
            choice("ignore", [&*column.key()])
        );
        Some(grid.sheet.refuse(At { row, column: column.index }, message))
    })
}

/// What the column should hold, if some of its cells are like the matrix's.
fn entries_in(grid: &Grid, matrix: &Matrix, column: &Column) -> Option<&'static str> {
    // Names may look like anything, so they are doubted only if an earlier column could be the names.
    let is_of_names = column.heading.is_plain() && column.meaning().names_nodes()
        || matrix.names.is_some_and(|names| column.index <= names)
            && grid.worded().take_while(|it| it.index < column.index).all(|it| grid.repeats(it));
    if is_of_names || column.meaning() == Meaning::Aside {
        return None;
    }
    let mut cells = matrix.rows.iter().map(|&row| grid.cell(row, column));
    if matrix.holds == Holds::Marks {
        return cells.any(|cell| is_yes_or_no(cell) || is_number(cell)).then_some(MARKS);
    }
    // At the edge, a dash or an `M` is as likely to be a remark.
    let is_inside = (*matrix.columns.first()?..*matrix.columns.last()?).contains(&column.index);
    let is_entry = |cell| is_number(cell) || is_inside && Sign::of(cell).is_some();
    cells.any(is_entry).then_some("a number or `-`")
}

fn is_yes_or_no(cell: &str) -> bool {
    matches!(Sign::below_header(cell), Some(Sign::Yes | Sign::No | Sign::Cross))
}
