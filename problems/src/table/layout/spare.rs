//! Columns that would play no part, though they change what the rows mean.

use foldhash::{HashMap, HashSet};

use super::doubts::ignore;
use super::grid::{Column, Grid};
use super::heading::{per, words};
use super::legends::{is_among, rules_out};
use super::part::{Part, Shape, Sides};
use super::vocabulary::{Meaning, meaning};
use crate::refusal::Refusal;
use crate::table::cells::{At, Class, Sign, bit, is_number};

const ALLOWING: &str = "active open enabled allowed approved certified qualified trained eligible \
    include included use usable valid plan service feasible";
const BARRING: &str = "deletion delete exclude excluded";
const DONE: &str = "delivered shipped completed fulfilled";
const DEDUCTED: &str =
    "reserved booked already enrolled outstanding backlog safety discount rebate";

pub fn doubt(part: &Part) -> Option<Refusal> {
    let (grid, used) = (&part.grid, part.used_columns());
    let rows = if part.links.is_some() && part.matrix().is_none() { "arcs" } else { "nodes" };
    let mut spare = grid.columns.iter().filter(|it| !used.contains(&it.index) && !it.is_chosen);
    let things = things_counted(grid);
    spare.find_map(|column| {
        let (doubt, otherwise) = if closes(grid, column) {
            (format!("seems to close some {rows}"), "to use them all; or remove their rows")
        } else if mixes_units(grid, column) {
            ("gives several units".into(), "if the numbers are in one; or convert them")
        } else if alters_amounts(part, column, &things) {
            ("seems to change the numbers beside it".into(), "or work it into them")
        } else if dates_repeats(part, column) {
            ("dates several rows for one pair".into(), "if all hold at once; or keep one of each")
        } else {
            return repeated_row(grid, column);
        };
        Some(ignore(grid, column, &doubt, otherwise))
    })
}

fn says(column: &Column, list: &str) -> bool {
    list.split(' ').any(|word| column.heading.has_word(word))
}

fn closes(grid: &Grid, column: &Column) -> bool {
    let has =
        |signs: &[Sign]| grid.cells(column).filter_map(Sign::of).any(|it| signs.contains(&it));
    let has_flag =
        |flag| grid.holds_flags(column) && grid.cells(column).any(|cell| bit(cell) == Some(flag));
    let is_barring = says(column, BARRING) || rules_out(&column.title);
    says(column, ALLOWING) && (has(&[Sign::No]) || has_flag(0))
        || is_barring && (has(&[Sign::Yes, Sign::Cross]) || has_flag(1))
        || has_closing_word(grid, column)
}

/// A longer remark, such as `closed on Sundays`, only gets a warning.
fn has_closing_word(grid: &Grid, column: &Column) -> bool {
    let is_status = says(column, "status");
    let is_closing = |cell: &str| {
        let is_curt = cell.split(' ').count() < 3 || cell.to_lowercase().starts_with("do not");
        (is_curt || is_status) && rules_out(cell) || is_status && is_among(cell, DONE)
    };
    let mut seen = HashSet::default();
    column.content != Class::Number
        && !column.meaning().names_nodes()
        && grid.cells(column).any(|cell| seen.insert(cell) && is_closing(cell))
}

fn mixes_units(grid: &Grid, column: &Column) -> bool {
    // A `Unit` may be a ward or a department.
    let is_unit = |cell: &str| is_number(&format!("1 {}", cell.to_lowercase()));
    let gives_units = says(column, "currency basis")
        || is_among(&column.title, "per uom")
        || says(column, "unit units")
            && column.content == Class::Text
            && grid.cells(column).any(is_unit);
    gives_units && grid.varies(column)
}

/// `circuits`, if there is a `Capacity per circuit`.
fn things_counted(grid: &Grid) -> HashSet<String> {
    let amounts = grid.columns.iter().filter(|it| it.heading.is_amount());
    let is_thing =
        |unit: &String| meaning(unit) == Meaning::Unknown && !is_among(unit, "day week month year");
    amounts.flat_map(|it| per(&it.title)).filter(is_thing).map(|thing| thing + "s").collect()
}

/// As `Reserved` does beside a stock, or a count of `things`.
fn alters_amounts(part: &Part, column: &Column, things: &HashSet<String>) -> bool {
    let grid = &part.grid;
    let is_of_people = matches!(part.shape(), Some(Shape::Choices { .. }));
    let is_telling = says(column, DEDUCTED)
        || is_of_people && column.meaning() == Meaning::Quantity
        || !part.amounts.is_empty() && part.links.is_none() && says(column, "must")
        || words(&column.title).last().is_some_and(|word| things.contains(word));
    is_telling
        && column.content == Class::Number
        && grid.cells(column).any(|cell| cell.contains(|it| matches!(it, '1'..='9')))
}

/// A rate card may keep its old rates, which would pass for cheaper arcs.
fn dates_repeats(part: &Part, column: &Column) -> bool {
    let grid = &part.grid;
    let Some(links) = part.links.as_ref().filter(|it| it.sides != Sides::Parties) else {
        return false;
    };
    let Shape::List { ends, .. } = links.shape else { return false };
    let mut dates = HashMap::default();
    let is_dated_again = |&row: &u32| {
        let (pair, date) =
            (ends.columns().map(|end| grid.sheet.cell(row, end)), grid.cell(row, column));
        *dates.entry(pair).or_insert(date) != date
    };
    says(column, "date effective valid year") && grid.rows.iter().any(is_dated_again)
}

/// A row that an export wrote twice, with its own number, would count twice.
fn repeated_row(grid: &Grid, column: &Column) -> Option<Refusal> {
    if !(column.heading.is_order_number()
        || column.meaning() == Meaning::Arc && says(column, "id no"))
    {
        return None;
    }
    let mut latest = HashMap::default();
    let (earlier, row) = grid.rows.iter().find_map(|&row| {
        let earlier = latest.insert(grid.cell(row, column), row)?;
        let is_same = grid.columns.iter().all(|it| grid.cell(earlier, it) == grid.cell(row, it));
        (is_same && !grid.cell(row, column).is_empty()).then_some((earlier, row))
    })?;
    let message = format!(
        "expected each row once, found row {} again; remove one, or tell them apart in {}",
        earlier + 1,
        column.called()
    );
    Some(grid.sheet.refuse(At { row, column: column.index }, message))
}
