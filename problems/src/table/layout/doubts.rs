//! Signs that a table says more than its arcs and amounts, so that solving those would mislead.

use super::grid::{Column, Grid};
use super::header::counts_up;
use super::heading::words;
use super::part::{Matrix, Measures, Part};
use super::vocabulary::{Meaning, meaning};
use crate::refusal::Refusal;
use crate::table::cells::{At, Class, Sheet, is_number};
use crate::table::settings::{Settings, ask, choice};

pub fn of(part: &Part, settings: &Settings) -> Option<Refusal> {
    let grid = &part.grid;
    if let Some(measures) = part.measures() {
        return closed(grid, "arcs").or_else(|| rate(grid, measures));
    }
    if !part.amounts.is_empty()
        && let Some(doubt) = closed(grid, "nodes")
    {
        return Some(doubt);
    }
    let matrix = part.matrix().filter(|_| settings.question.is_none())?;
    let hidden = || hidden_amounts(grid, matrix).filter(|_| part.amounts.is_empty());
    odd_column(grid, matrix).or_else(hidden)
}

/// A row such as `Max per route, 25`, which stands in no table.
pub fn limit_on_each_arc(sheet: &Sheet) -> Option<Refusal> {
    const LOOKED_AT: u32 = 500;
    let is_limit = |label: &str| {
        let words = words(label);
        let is_each_arc = |pair: &[String]| {
            matches!(&*pair[0], "per" | "each" | "any") && meaning(&pair[1]) == Meaning::Arc
        };
        words.iter().any(|word| meaning(word) == Meaning::Capacity)
            && words.windows(2).any(is_each_arc)
    };
    let at = (0..sheet.rows().min(LOOKED_AT)).find_map(|row| {
        let cells = (0..sheet.width(row)).map(|column| At { row, column });
        match cells.filter(|&at| !sheet.text_at(at).is_empty()).take(3).collect::<Vec<_>>()[..] {
            [label, number]
                if is_number(sheet.text_at(number)) && is_limit(sheet.text_at(label)) =>
            {
                Some(label)
            }
            _ => None,
        }
    })?;
    let message = "expected the arcs' limits in a column or a matrix of capacities, found one for all; \
        put it there, and remove this row";
    Some(sheet.refuse(at, message))
}

fn ignore(grid: &Grid, column: &Column, doubt: &str, otherwise: &str) -> Refusal {
    let line = format!("{}  # {otherwise}", choice("ignore", [&*column.key()]));
    grid.sheet.locate(grid.head(column), ask(format!("{} {doubt}", column.called()), &[line]))
}

fn closed(grid: &Grid, rows: &str) -> Option<Refusal> {
    let closes = |column: &&Column| {
        let has_word = |words: &[&str]| words.iter().any(|word| column.heading.has_word(word));
        let closing: &[_] = if has_word(&["active", "open", "enabled", "allowed"]) {
            &["no", "n", "false", "0"]
        } else if has_word(&["status", "state"]) {
            &["closed", "inactive", "blocked", "disabled"]
        } else {
            return false;
        };
        grid.cells(column).any(|cell| closing.iter().any(|word| cell.eq_ignore_ascii_case(word)))
    };
    let column = grid.columns.iter().find(closes)?;
    Some(ignore(
        grid,
        column,
        &format!("seems to close some {rows}"),
        "to use them all; or remove their rows",
    ))
}

/// A cost for each kilometre or truck, beside a column that says how many of those there are.
fn rate(grid: &Grid, measures: &Measures) -> Option<Refusal> {
    let cost = measures.cost.as_ref().filter(|cost| !cost.is_chosen)?;
    let title = words(&cost.title.replace('/', " per "));
    let units: Vec<_> = title.iter().skip_while(|word| *word != "per").skip(1).collect();
    let is_factor = |column: &&Column| {
        let counts = |unit: &&String| match meaning(unit) {
            Meaning::Length => column.meaning() == Meaning::Length,
            _ => {
                matches!(unit.as_str(), "truck" | "vehicle" | "trip")
                    && column.heading.has_word(unit)
            }
        };
        column.index != cost.index && units.iter().any(counts)
    };
    let factor = grid.columns.iter().find(is_factor)?;
    let doubt = format!("{} is a rate that depends on {}", cost.called(), factor.called());
    let line = choice("columns.cost", [&*cost.title])
        + "  # as it stands; or add a column with the cost of each unit";
    Some(grid.sheet.locate(grid.head(cost), ask(doubt, &[line])))
}

/// As `Hourly rate` or `Age` is, among `Job 1` and `Job 2`. A charge is odd among any names.
fn odd_column(grid: &Grid, matrix: &Matrix) -> Option<Refusal> {
    let body = || grid.columns.iter().filter(|it| matrix.columns.binary_search(&it.index).is_ok());
    let is_attribute = |it: &&Column| {
        it.title.len() > 2
            && !it.heading.is_numbered()
            && (it.meaning().is_cost() || it.meaning() == Meaning::Aside)
    };
    let odd = body().find(is_attribute)?;
    let are_others_a_series = body().all(|it| it.index == odd.index || it.heading.is_numbered());
    let otherwise = "or, if it is one of them: question = \"assignment\"";
    let is_charge =
        odd.heading.is_plain() && matches!(odd.meaning(), Meaning::Cost | Meaning::Weight);
    (are_others_a_series || is_charge)
        .then(|| ignore(grid, odd, "is unlike the other columns of the matrix", otherwise))
}

/// Untitled numbers to the left of the names, or in brackets after them, may be supplies.
fn hidden_amounts(grid: &Grid, matrix: &Matrix) -> Option<Refusal> {
    let names = matrix.names?;
    let is_left = |it: &Column| {
        let filled = grid.cells(it).filter(|cell| !cell.is_empty());
        it.index < names && it.title.is_empty() && it.content == Class::Number && !counts_up(filled)
    };
    let has_amount = |name: &str| {
        let bracketed = name.strip_suffix(')').and_then(|rest| rest.rsplit_once('('));
        bracketed.is_some_and(|(_, inside)| is_number(inside))
    };
    let are_bracketed = matrix.names(grid).iter().flatten().all(|(name, _)| has_amount(name));
    let doubt = "there are numbers beside the names, which could be supplies and demands";
    let line = "question = \"assignment\"  # if they play no part; or put them in a column Supply and a row Demand";
    (are_bracketed || grid.columns.iter().any(is_left)).then(|| ask(doubt, &[line.to_owned()]))
}
