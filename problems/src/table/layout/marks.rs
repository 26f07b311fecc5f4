//! Numbers or words in a matrix that otherwise holds only yes and no.

use super::grid::{Column, Grid};
use super::measures::which;
use super::part::Matrix;
use super::vocabulary::Meaning;
use crate::refusal::Refusal;
use crate::table::cells::{At, Class, Sign, bit, is_number};
use crate::table::settings::{ask, choice};
use crate::text::quoted;

pub fn doubt(grid: &Grid, matrix: &Matrix) -> Option<Refusal> {
    let body = || matrix.columns.iter().filter_map(|&index| grid.column(index));
    let says_yes = |it: &&Column| {
        let has = |wanted| grid.cells(it).any(|cell| Sign::of(cell) == Some(wanted));
        let has_gaps = || grid.cells(it).any(str::is_empty);
        has(Sign::Yes) || it.content == Class::Sign && has(Sign::Cross) && has_gaps()
    };
    let is_odd = |it: &&Column| {
        let mut cells = matrix.rows.iter().map(|&row| grid.cell(row, it));
        !grid.is_marked(it) && cells.any(|cell| is_number(cell) && bit(cell).is_none())
    };
    body().find(says_yes).filter(|_| grid.holds_marks())?;
    if let Some(doubt) = row_among_marks(grid, matrix).or_else(|| word_among_marks(grid, matrix)) {
        return Some(doubt);
    }
    let odd = body().find(is_odd)?;
    let doubt = format!("{} holds numbers among marks", odd.called());
    let keys = if odd.heading.has(Meaning::Capacity) || odd.heading.has_party() {
        ["capacity", "cost"]
    } else {
        ["cost", "capacity"]
    };
    Some(which(grid, &doubt, &keys, &[odd]))
}

fn row_among_marks(grid: &Grid, matrix: &Matrix) -> Option<Refusal> {
    let is_of_numbers =
        |&&row: &&u32| matrix.columns.iter().all(|&column| is_number(grid.sheet.cell(row, column)));
    let at = At { row: *matrix.rows.iter().find(is_of_numbers)?, column: matrix.names? };
    let name = grid.sheet.text_at(at);
    let lines = [
        choice("columns.demand", [name]) + "  # if each column needs so many",
        format!("# or, if it can have at most so many: {}", choice("columns.capacity", [name])),
        format!("# or {}", choice("ignore", [name])),
    ];
    let doubt = format!("the row {} holds numbers among marks", quoted(name));
    Some(grid.sheet.locate(at, ask(doubt, &lines)))
}

fn word_among_marks(grid: &Grid, matrix: &Matrix) -> Option<Refusal> {
    let in_row = |&row: &u32| matrix.columns.iter().map(move |&column| At { row, column });
    let is_word = |at: &At| Class::below_header(grid.sheet.text_at(*at)) == Class::Text;
    let at = matrix.rows.iter().flat_map(in_row).find(is_word)?;
    let found = quoted(grid.sheet.text_at(at));
    Some(grid.sheet.refuse(at, format!("expected yes or no, found {found}; correct it")))
}
