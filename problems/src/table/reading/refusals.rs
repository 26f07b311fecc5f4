//! Refusals of the tables as a whole: too many problems, half of one, or none.

use crate::refusal::{Cause, Refusal};
use crate::table::cells::{Class, is_time};
use crate::table::layout::{Grid, Part};
use crate::table::settings::{ask, ask_for_time_unit, choice, listed, literal};
use crate::text::{printable, quoted};

/// Asks which of these tables is meant.
pub fn which_tables(parts: &[&Part], doubt: &str) -> Refusal {
    let sheets = || parts.iter().map(|part| &part.grid.sheet);
    let first = &parts[0].grid.sheet;
    let line = if sheets().any(|sheet| sheet.file != first.file) {
        format!(
            "files = [{}]  # with every file that belongs, such as its supplies",
            literal(&first.file)
        )
    } else if sheets().any(|sheet| sheet.name != first.name) {
        let others = sheets().skip(1).filter_map(|sheet| sheet.name.as_deref()).map(literal);
        let name = literal(first.name.as_deref().unwrap_or_default());
        format!(
            "sheets = [{name}]  # or {}; with every sheet that belongs, such as its supplies",
            listed(others)
        )
    } else {
        let key = if parts[0].matrix().is_some() { "ranges.costs" } else { "ranges.arcs" };
        let ranges: Vec<_> = parts.iter().map(|part| part.grid.range()).collect();
        choice(key, ranges.iter().map(String::as_str)) + ", or a list of those that belong"
    };
    let tables = listed(parts.iter().map(|part| part.grid.called()));
    ask(format!("{doubt}, so there may be several problems here: {tables}"), &[line])
}

pub fn no_network(parts: &[Part]) -> Refusal {
    if let Some(trouble) =
        parts.iter().find_map(|part| part.trouble.clone().filter(|_| part.is_sure))
    {
        return trouble;
    }
    match parts.iter().find(|part| part.is_sure) {
        Some(part) => lacks_arcs(&part.grid.sheet.file),
        None => no_problem(parts),
    }
}

pub fn lacks_arcs(file: &str) -> Refusal {
    let message = format!(
        "{} lacks its companion: expected a table of arcs or costs that names the same nodes, found none; \
         put both in one folder, or name them alike, as `x_arcs.csv` and `x_nodes.csv`, or list them as `files` in flowd.toml",
        printable(file)
    );
    Refusal::of_file(Cause::Malformed, message)
}

/// Says what flowd looks for, and how to point it to columns that it does not know.
pub fn no_problem(parts: &[Part]) -> Refusal {
    let largest = parts.iter().rev().map(|part| &part.grid).max_by_key(|grid| grid.rows.len());
    if let Some(time) = largest.and_then(time_in) {
        return ask_for_time_unit(time, &[]);
    }
    let found = match largest {
        None => "no table".to_owned(),
        Some(grid) if grid.rows.is_empty() => "a header with no rows".to_owned(),
        Some(grid) => listed(grid.columns.iter().map(|column| quoted(&column.key()))),
    };
    let mut message = format!(
        "expected a flow problem: arcs under headings such as `from`, `to`, `capacity` and `cost`, or a matrix of costs, found {found}; "
    );
    match largest.filter(|grid| grid.columns.len() > 1 && !grid.rows.is_empty()) {
        Some(grid) => {
            message += &format!(
                "if it is one, say so under [table] in flowd.toml, as {}",
                how_to_tell(grid)
            )
        }
        None => message += "`flowd kinds table` shows one",
    }
    Refusal::of_file(Cause::Unrecognised { fits: Vec::new() }, message)
}

/// The ends of arcs repeat, and a matrix has only one column of names.
fn how_to_tell(grid: &Grid) -> String {
    let worded = Vec::from_iter(grid.worded());
    let repeating = Vec::from_iter(worded.iter().copied().filter(|it| grid.repeats(it)));
    let question = if worded.len() == grid.columns.len() { "matching" } else { "assignment" };
    let pairing = format!("`question = \"{question}\"`");
    let ends = match (&repeating[..], &worded[..]) {
        (&[from, to, ..], _) | (_, &[from, to, ..]) => [from, to],
        ([], [_]) => return pairing,
        _ => [&grid.columns[0], &grid.columns[1]],
    };
    let [from, to] = ends.map(|end| printable(literal(&end.key())));
    format!("`columns.from = {from}` and `columns.to = {to}`, or as {pairing}")
}

/// In a grid that has no numbers to go by.
fn time_in(grid: &Grid) -> Option<&str> {
    let has_numbers = grid.columns.iter().any(|column| column.content == Class::Number);
    let &first = grid.rows.first().filter(|_| !has_numbers)?;
    grid.columns.iter().map(|column| grid.cell(first, column)).find(|cell| is_time(cell))
}

pub fn lacks(what: &str) -> Refusal {
    let (key, ends) = match what {
        "supplies" => ("supply", "`source`"),
        "demands" => ("demand", "`sink`"),
        _ => ("supply", "`source`, `sink` and `amount`"),
    };
    let message = format!(
        "this table lacks its companion: expected {what} for its nodes, found none; add a table of them \
         to the same sheet, workbook or folder, or under a like name, as `x_nodes.csv` beside `x_arcs.csv`; \
         or name a column that holds them, as `columns.{key}`, or set {ends}, or `question = \"assignment\"` if each row fills one place, in flowd.toml"
    );
    Refusal::of_file(Cause::Malformed, message)
}
