//! Tables with too few words to go by, such as three columns of numbers: arcs, or a matrix?

use foldhash::HashSet;

use super::ends::Found;
use super::grid::Grid;
use super::header::counts_up;
use super::heading::Heading;
use super::margins::{has_open_corner, roughly};
use super::part::{Holds, Matrix, Part};
use crate::refusal::Refusal;
use crate::settings::Question;
use crate::table::cells::{At, Class, Dialect, bit, is_empty_or_zero};
use crate::table::settings::{Settings, ask, choice};

/// From, to, lower bound, capacity and cost.
const WIDEST_LIST: usize = 5;

/// Numbers alone are arcs if the settings ask about a network, or the first two columns make one.
pub fn as_arcs(grid: &Grid, settings: &Settings) -> Option<Found> {
    let is_bare = grid.header.is_none() && grid.columns.iter().all(|it| it.holds_numbers());
    let width = grid.columns.len();
    let is_list = match settings.question {
        Some(Question::MaxFlow | Question::MinCostMaxFlow) => {
            width < grid.rows.len() || !has_empty_diagonal(grid)
        }
        Some(Question::Matching) => width == 2,
        Some(Question::Assignment) => false,
        _ if settings.source.is_some() => width > 2 && !has_empty_diagonal(grid),
        _ => width > 2 && likeness(grid) != Likeness::Matrix,
    };
    Found::in_first_columns(grid).filter(|_| is_bare && width <= WIDEST_LIST && is_list)
}

fn has_empty_diagonal(grid: &Grid) -> bool {
    let mut diagonal = grid.rows.iter().zip(&grid.columns).map(|(&row, it)| grid.cell(row, it));
    grid.rows.len() == grid.columns.len()
        && diagonal.all(|cell| is_empty_or_zero(cell) || cell == "-")
}

#[derive(PartialEq)]
enum Likeness {
    Matrix,
    Either,
    Arcs,
}

/// Costs seldom repeat as the ends of arcs do, which name at most one node more than there are rows.
fn likeness(grid: &Grid) -> Likeness {
    let node = |cell: &str| cell.trim_end_matches(".0").parse::<u64>().ok();
    let [tails, heads, ..] = &grid.columns[..] else { return Likeness::Matrix };
    let ends = grid.cells(tails).zip(grid.cells(heads));
    let arcs: Option<Vec<_>> = ends.map(|(from, to)| Some([node(from)?, node(to)?])).collect();
    let Some(arcs) = arcs else { return Likeness::Matrix };
    let nodes: HashSet<_> = arcs.iter().flatten().collect();
    let are_counted = nodes.iter().all(|&&node| node <= nodes.len() as u64);
    let is_tidy = are_counted && arcs.iter().all(|[from, to]| from != to);
    let is_tall = arcs.len() > grid.columns.len();
    match (nodes.len() <= arcs.len() + 1, is_tall) {
        (true, true) if is_tidy => Likeness::Arcs,
        (true, true) => Likeness::Either,
        (true, false) if is_tidy && nodes.len() > 2 && arcs.iter().all(|[from, to]| from < to) => {
            Likeness::Either
        }
        _ => Likeness::Matrix,
    }
}

/// A reason to think that a table is not what it was taken for.
pub fn doubt(part: &Part, settings: &Settings) -> Option<Refusal> {
    let grid = &part.grid;
    if grid.sheet.dialect == Dialect::Aligned
        && let Some(refusal) = uneven_row(part)
    {
        return Some(refusal);
    }
    let is_guessed = grid.header.is_none() && !settings.is_told();
    if is_guessed && part.measures().is_some() && likeness(grid) == Likeness::Either {
        let line = "question = \"assignment\"  # or \"max-flow\", with `source` and `sink` if they are not plain";
        return Some(ask(
            "these numbers could be a matrix of costs, or a list of arcs",
            &[line.to_owned()],
        ));
    }
    let matrix = part.matrix().filter(|_| part.amounts.is_empty())?;
    if settings.header.is_none() && grid.header.is_none() && may_have_header(grid, matrix) {
        let doubt = "the first row could be costs, or the numbers of the columns";
        return Some(ask(doubt, &["header = true  # or false, if it is costs".to_owned()]));
    }
    let is_square_of_arcs =
        matrix.names.is_none() && matrix.rows.len() > 2 && has_empty_diagonal(grid);
    if is_square_of_arcs && !settings.is_told() {
        let doubt = "the diagonal is empty, so this may be a network and no assignment";
        let line = "question = \"max-flow\"  # with nodes counted from 1; or \"assignment\"";
        return Some(ask(doubt, &[line.to_owned()]));
    }
    if settings.question.is_some()
        || matrix.holds == Holds::Marks
        || matrix.cells(grid).all(|cell| bit(cell).is_some())
        || !may_have_margins(grid, matrix)
    {
        return None;
    }
    let doubt = "the last column and row could be costs, or supplies and demands";
    let lines = match (grid.header, matrix.names) {
        (Some(header), Some(names))
            if grid.columns.last().is_some_and(|it| !it.title.is_empty()) =>
        {
            let bottom = [grid.sheet.cell(*matrix.rows.last()?, names)];
            vec![
                choice("columns.supply", [grid.sheet.cell(header, *matrix.columns.last()?)]),
                choice("columns.demand", bottom),
                format!("# or, if each may get less: {}", choice("columns.capacity", bottom)),
                "# or, if they are costs: question = \"assignment\"".to_owned(),
            ]
        }
        _ => vec!["question = \"min-cost\"  # or \"assignment\", if they are costs".to_owned()],
    };
    Some(ask(doubt, &lines))
}

/// Among spaces an empty cell cannot be seen, and would shift the numbers after it.
fn uneven_row(part: &Part) -> Option<Refusal> {
    let Grid { sheet, header, rows, .. } = &part.grid;
    let width = sheet.width(header.or(rows.first().copied())?);
    let is_margin =
        |row: u32| part.amounts.iter().any(|it| !it.strip.runs_down && it.strip.values == row);
    let is_last_of_bare =
        |row: u32| header.is_none() && Some(&row) == rows.last() && part.matrix().is_some();
    let is_even = |row: u32| {
        sheet.width(row) == width
            || sheet.width(row) + 1 == width && (is_margin(row) || is_last_of_bare(row))
    };
    let &row = rows.iter().find(|&&row| sheet.width(row) > 1 && !is_even(row))?;
    let message = format!(
        "expected {width} cells, as in the first row, found {}; write `-` in an empty cell, or separate the cells with commas",
        sheet.width(row)
    );
    Some(sheet.refuse(At { row, column: 0 }, message))
}

/// As programs write a matrix whose columns have only numbers.
fn may_have_header(grid: &Grid, matrix: &Matrix) -> bool {
    let top = || matrix.columns.iter().map(|&column| grid.sheet.cell(matrix.rows[0], column));
    let is_empty = |(row, column)| grid.sheet.class(row, column) == Class::Empty;
    let cells =
        matrix.rows.iter().flat_map(|&row| matrix.columns.iter().map(move |&column| (row, column)));
    let has_corner = top().next() == Some("") && cells.filter(|&cell| is_empty(cell)).count() == 1;
    let rises = |line: Vec<Option<f64>>| line.is_sorted_by(|one, next| one < next);
    let across =
        || matrix.columns.iter().map(|&column| roughly(grid, matrix.rows[0], column)).collect();
    let down = matrix.rows.iter().map(|&row| roughly(grid, row, matrix.columns[0])).collect();
    let is_one_taller = matrix.rows.len() == matrix.columns.len() + 1 && matrix.columns.len() > 2;
    let corner = matrix.names.map(|names| grid.sheet.cell(matrix.rows[0], names));
    let is_headed = corner.filter(|it| it.len() > 3).map(Heading::of).is_some_and(|it| {
        it.is_plain() && (it.has_party() || it.has_word("name")) && rises(across())
    });
    is_headed || is_one_taller && counts_up(top()) || has_corner && rises(across()) && rises(down)
}

/// Supplies and demands under unknown words still balance, or at least dwarf the costs.
fn may_have_margins(grid: &Grid, matrix: &Matrix) -> bool {
    let ([rows @ .., bottom], [columns @ .., right]) = (&matrix.rows[..], &matrix.columns[..])
    else {
        return false;
    };
    let is_one_node = |(header, names)| {
        grid.sheet.cell(header, *right) == grid.sheet.cell(*bottom, names)
            && grid.sheet.cell(header, matrix.columns[0]) == grid.sheet.cell(matrix.rows[0], names)
    };
    if !has_open_corner(grid, &matrix.rows, &matrix.columns)
        || grid.header.zip(matrix.names).is_some_and(is_one_node)
    {
        return false;
    }
    let down = rows.iter().filter_map(|&row| roughly(grid, row, *right));
    let across = columns.iter().filter_map(|&column| roughly(grid, *bottom, column));
    let costs = rows
        .iter()
        .flat_map(|&row| columns.iter().filter_map(move |&column| roughly(grid, row, column)));
    let has_gaps = costs.clone().count() < rows.len() * columns.len();
    let is_blank = grid.sheet.class(*bottom, *right) == Class::Empty;
    let (supply, demand) = (down.sum::<f64>(), across.sum::<f64>());
    let mean_cost = costs.clone().sum::<f64>() / costs.count() as f64;
    let is_large = (supply + demand) / (rows.len() + columns.len()) as f64 > 2.0 * mean_cost;
    let is_short_row =
        grid.sheet.width(*bottom) <= *right && grid.sheet.dialect != Dialect::Workbook;
    // Among forbidden pairs, an empty corner may be just one more.
    is_large || supply == demand && (is_blank || !has_gaps) || is_blank && is_short_row && !has_gaps
}
