//! Columns that would play no part, though they change what the rows mean.

use foldhash::{HashMap, HashSet};

use super::doubts::ignore;
use super::grid::{Column, Grid};
use super::heading::{per, words};
use super::legends::{is_among, rules_out};
use super::part::{Part, Shape, Sides};
use super::vocabulary::{Meaning, meaning};
use crate::refusal::Refusal;
use crate::table::cells::{At, Class, Sign, is_number};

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
    spare.find_map(|column| {
        let (doubt, otherwise) = if closes(grid, column) {
            (format!("seems to close some {rows}"), "to use them all; or remove their rows")
        } else if mixes_units(grid, column) {
            ("gives several units".into(), "if the numbers are in one; or convert them")
        } else if alters_amounts(part, column) {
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
    let has_flag = |figure: &str, signs: &[Sign]| {
        grid.cells(column)
            .any(|it| it == figure || Sign::of(it).is_some_and(|it| signs.contains(&it)))
    };
    // A longer remark, such as `closed on Sundays`, only gets a warning.
    let is_closing = |cell: &str| {
        let is_curt = cell.split(' ').count() < 3 || cell.to_lowercase().starts_with("do not");
        is_curt && rules_out(cell)
            || says(column, "status") && (rules_out(cell) || is_among(cell, DONE))
    };
    let mut seen = HashSet::default();
    let is_text =
        matches!(column.content, Class::Text | Class::Sign) && !column.meaning().names_nodes();
    says(column, ALLOWING) && grid.holds_flags(column) && has_flag("0", &[Sign::No])
        || (says(column, BARRING) || rules_out(&column.title))
            && grid.holds_flags(column)
            && has_flag("1", &[Sign::Yes, Sign::Cross])
        || says(column, ALLOWING) && is_text && has_flag("no", &[Sign::No])
        || is_text && grid.cells(column).any(|cell| seen.insert(cell) && is_closing(cell))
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

/// As `Reserved` does beside a stock, or `Circuits` beside `Capacity per circuit`.
fn alters_amounts(part: &Part, column: &Column) -> bool {
    let grid = &part.grid;
    let counts = |unit: &String| {
        let is_plural = |word: &String| word.strip_suffix('s') == Some(unit);
        let is_thing = meaning(unit) == Meaning::Unknown && !is_among(unit, "day week month year");
        is_thing && words(&column.title).last().is_some_and(is_plural)
    };
    let mut amounts = grid.columns.iter().filter(|it| it.heading.is_amount());
    let is_of_people = matches!(part.shape(), Some(Shape::Choices { .. }));
    let is_telling = says(column, DEDUCTED)
        || is_of_people && column.meaning() == Meaning::Quantity
        || !part.amounts.is_empty() && part.links.is_none() && says(column, "must")
        || amounts.any(|it| per(&it.title).iter().any(counts));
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
