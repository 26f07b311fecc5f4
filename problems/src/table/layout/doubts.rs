//! Signs that a table says more than its arcs and amounts, so that solving those would mislead.

use std::collections::{HashMap, HashSet};

use super::blocks::SAMPLE;
use super::counts;
use super::grid::{Column, Grid};
use super::header::counts_up;
use super::heading::{per, words};
use super::marks;
use super::part::{Matrix, Measures, Part, Shape};
use super::vocabulary::{Meaning, meaning};
use crate::refusal::Refusal;
use crate::table::cells::{At, Class, Sheet, is_number, is_time};
use crate::table::settings::{Settings, ask, ask_for_time_unit, choice};
use crate::text::quoted;

const UNLIKE: &str = "is unlike the other columns of the matrix";

pub fn of(part: &Part, settings: &Settings) -> Option<Refusal> {
    let grid = &part.grid;
    if let Some(doubt) = styled(part).or_else(|| share(part)) {
        return Some(doubt);
    }
    if let Some(measures) = part.measures() {
        return rate(grid, measures);
    }
    if let Some(Shape::Choices { person, choices, .. }) = part.shape() {
        return two_rounds(grid, choices).or_else(|| two_answers(grid, *person, choices));
    }
    let matrix = part.matrix()?;
    if let Some(doubt) = column_of_times(part)
        .or_else(|| limit_on_sum(grid, matrix))
        .or_else(|| marks::doubt(grid, matrix))
    {
        return Some(doubt);
    }
    if settings.question.is_some() {
        let age = grid.columns.iter().find(|it| it.is_titled("age") && !it.is_chosen)?;
        return Some(ignore(grid, age, UNLIKE, "or rename it, if it is one of them"));
    }
    let hidden = || hidden_amounts(grid, matrix).filter(|_| part.amounts.is_empty());
    odd_column(grid, matrix).or_else(hidden).or_else(|| counts::doubt(part, matrix))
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

pub fn ignore(grid: &Grid, column: &Column, doubt: &str, otherwise: &str) -> Refusal {
    let line = format!("{}  # {otherwise}", choice("ignore", [&*column.key()]));
    grid.sheet.locate(grid.head(column), ask(format!("{} {doubt}", column.called()), &[line]))
}

/// A cell's style may say that it does not count, or counts in other money.
fn styled(part: &Part) -> Option<Refusal> {
    let (Grid { sheet, rows, .. }, used) = (&part.grid, part.used_columns());
    let is_used = |at: At| {
        used.contains(&at.column)
            && rows.binary_search(&at.row).is_ok()
            && !sheet.text_at(at).is_empty()
    };
    if let Some(&at) = sheet.struck.iter().find(|&&at| is_used(at)) {
        let message = "expected a cell that counts, found one that is struck out; \
            delete it or its row, or remove the line through it";
        return Some(sheet.refuse(at, message));
    }
    let is_number = |at: At| is_used(at) && sheet.class(at.row, at.column) == Class::Number;
    let mut priced = sheet.currencies.iter().filter(|(at, _)| is_number(*at));
    let (_, first) = priced.next()?;
    let (at, other) = priced.find(|(_, sign)| sign != first)?;
    let (first, other) = (quoted(first), quoted(other));
    let message = format!(
        "expected an amount in {first}, as before, found one that is shown in {other}; convert it, or correct its format"
    );
    Some(sheet.refuse(*at, message))
}

/// A percentage is no amount, unless all the amounts are shares, and it adds to no cost.
fn share(part: &Part) -> Option<Refusal> {
    let grid = &part.grid;
    let strips = part.amounts.iter().map(|it| &it.strip).filter(|strip| strip.runs_down);
    let amounts = strips.filter_map(|strip| grid.column(strip.values));
    let is_mixed = part.links.is_none() && !amounts.clone().all(|it| grid.holds_shares(it));
    let amounts = amounts.filter(|_| is_mixed);
    let measures = part.measures();
    let bounds = measures.iter().flat_map(|it| [&it.capacity, &it.lower]).flatten();
    let added = measures.filter(|it| !it.more_costs.is_empty());
    let added = added.iter().flat_map(|it| it.cost.iter().chain(&it.more_costs));
    let mut columns = bounds.chain(amounts).filter(|it| !it.is_chosen).chain(added);
    let column = columns.find(|it| grid.holds_shares(it))?;
    Some(ignore(grid, column, "holds percentages", "or work out the numbers that they stand for"))
}

/// A cost for each kilometre or truck, beside a column that says how many of those there are.
fn rate(grid: &Grid, measures: &Measures) -> Option<Refusal> {
    let cost = measures.cost.as_ref().filter(|cost| !cost.is_chosen)?;
    let units = per(&cost.title);
    let is_factor = |column: &&Column| {
        let counts = |unit: &String| match meaning(unit) {
            Meaning::Length => column.meaning() == Meaning::Length,
            _ => {
                matches!(unit.as_str(), "truck" | "vehicle" | "trip")
                    && (column.heading.has_word(unit) || per(&column.title).contains(unit))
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

/// As `Autumn choice 1` and `Spring choice 1` are.
fn two_rounds(grid: &Grid, choices: &[u32]) -> Option<Refusal> {
    let mut seen = HashSet::new();
    let mut columns = choices.iter().filter_map(|&index| grid.column(index));
    let again = columns.find(|it| it.heading.ordinal().is_some_and(|rank| !seen.insert(rank)))?;
    Some(ignore(
        grid,
        again,
        "starts another set of choices",
        "with the rest of its set, as a list",
    ))
}

fn two_answers(grid: &Grid, person: u32, choices: &[u32]) -> Option<Refusal> {
    let (sheet, mut latest) = (&grid.sheet, HashMap::new());
    let (earlier, row) = grid.rows.iter().find_map(|&row| {
        let earlier =
            latest.insert(Some(sheet.cell(row, person)).filter(|it| !it.is_empty())?, row)?;
        choices
            .iter()
            .any(|&it| sheet.cell(earlier, it) != sheet.cell(row, it))
            .then_some((earlier, row))
    })?;
    let message = format!(
        "expected one answer from {}, found another in row {}; remove the old one, or give two people two names",
        quoted(sheet.cell(row, person)),
        earlier + 1
    );
    Some(sheet.refuse(At { row, column: person }, message))
}

/// Among a matrix's numbers it would pass for a column of remarks.
fn column_of_times(part: &Part) -> Option<Refusal> {
    let (grid, used) = (&part.grid, part.used_columns());
    let is_spare = |it: &&Column| {
        !used.contains(&it.index) && it.meaning() != Meaning::Aside && !it.is_titled("timestamp")
    };
    grid.columns.iter().filter(is_spare).find_map(|column| {
        let time = grid.cells(column).take(SAMPLE).find(|cell| is_time(cell))?;
        Some(match grid.sheet.times {
            None => {
                let or =
                    format!("# or, if it plays no part: {}", choice("ignore", [&*column.key()]));
                grid.sheet.locate(grid.head(column), ask_for_time_unit(time, &[or]))
            }
            Some(_) => ignore(grid, column, "has seconds", "or count the times in seconds"),
        })
    })
}

/// As `Max hours` is.
fn limit_on_sum(grid: &Grid, matrix: &Matrix) -> Option<Refusal> {
    let is_limit = |it: &&Column| it.heading.is_plain() && it.heading.is_amount();
    let limit = grid.with(Meaning::Length).find(is_limit)?;
    let doubt = "limits a sum, and flowd can limit only how many each name is given";
    let otherwise = "or put such a count in its place, under a heading like `Max shifts`";
    matrix.columns.contains(&limit.index).then(|| ignore(grid, limit, doubt, otherwise))
}

/// As `Hourly rate` or `Age` is, among `Job 1` and `Job 2`. A charge is odd among any names.
fn odd_column(grid: &Grid, matrix: &Matrix) -> Option<Refusal> {
    let body = || grid.columns.iter().filter(|it| matrix.columns.binary_search(&it.index).is_ok());
    let is_attribute = |it: &&Column| {
        let is_worded =
            it.title.len() > 2 && (it.meaning().is_cost() || words(&it.title).len() > 2);
        let is_label = it.title.len() > 1 && it.heading.is_telltale() || it.heading.is_reference();
        !it.heading.is_numbered() && (is_worded || is_label)
    };
    let odd = body().find(is_attribute)?;
    let are_others_a_series = body().all(|it| it.index == odd.index || it.heading.is_numbered());
    let otherwise = "or, if it is one of them: question = \"assignment\"";
    let is_charge =
        odd.heading.is_plain() && matches!(odd.meaning(), Meaning::Cost | Meaning::Weight);
    (are_others_a_series || is_charge).then(|| ignore(grid, odd, UNLIKE, otherwise))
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
