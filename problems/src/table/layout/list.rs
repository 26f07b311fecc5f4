//! Tables with a row for each arc, or for each person and option.

use std::cell::LazyCell;

use super::ends::{self, Found};
use super::grid::{Column, Grid};
use super::heading::Heading;
use super::part::{Ends, Links, Measures, Part, Shape, Sides};
use super::vocabulary::Meaning::{From, To, Total};
use super::{amounts, measures, other_problems};
use crate::table::cells::Class;
use crate::table::settings::Settings;

pub fn read(grid: Grid, found: Found, settings: &Settings) -> Part {
    let Found { ends, sides, is_sure } = found;
    let is_end = |column: &&Column| ends.columns().contains(&column.index);
    let mut others: Vec<_> = grid.columns.iter().filter(|it| !is_end(it)).cloned().collect();
    let allows = |it: &Column| sides == Sides::Parties && measures::allows_pairs(&grid, it);
    let allowed = others.iter().position(allows).map(|place| others.remove(place));
    let mut part = Part { is_sure, ..Part::idle(grid) };
    let rows = part.grid.rows.len() - footer(&part.grid, ends).max(rows_of_ends(&part.grid, ends));
    let others = amounts::limits_of_ends(&mut part, ends, others, rows);
    amounts::beside_arcs(&mut part, ends, &others, rows);
    part.grid.rows.truncate(rows);

    let grid = &part.grid;
    let found = other_problems::in_columns(grid, &others)
        .and_then(|()| measures::find(grid, &others, sides, settings));
    let (measures, trouble) = match found {
        Ok(measures) => (Measures { allowed, ..measures }, part.trouble),
        Err(trouble) => (Measures::default(), Some(trouble)),
    };
    let title = |end: u32| grid.column(end).map(|it| it.title.clone());
    let links = Links {
        sense: measures
            .cost
            .as_ref()
            .map(|cost| measures::sense(cost.meaning(), &cost.title, grid)),
        sides,
        ends: ends.columns().map(|end| title(end).unwrap_or_default()),
        shape: Shape::List { ends, measures: Box::new(measures) },
    };
    Part { links: Some(links), trouble, ..part }
}

/// `Source, A` and then `Sink, B` are no arcs, if they have no numbers and nothing reaches `Sink`.
fn rows_of_ends(grid: &Grid, ends: Ends) -> usize {
    let (Ends::Apart([from, to]), &[_, .., first, last]) = (ends, &grid.rows[..]) else { return 0 };
    let label = |row| {
        let filled = grid.columns.iter().filter(|it| !grid.cell(row, it).is_empty());
        Heading::end_named(grid.sheet.cell(row, from)).filter(|_| filled.count() == 2)
    };
    let is_reached = |name| grid.rows.iter().any(|&row| grid.sheet.cell(row, to) == name);
    let are_labels = [first, last].map(label) == [Some(From), Some(To)];
    if are_labels && !is_reached(grid.sheet.cell(last, from)) { 2 } else { 0 }
}

/// How many rows of totals follow the arcs. A faulty row is not one of them, so that it is refused.
fn footer(grid: &Grid, ends: Ends) -> usize {
    let is_total = |cell: &str| Heading::of(cell).has(Total);
    let ends_in = |row: u32| ends.columns().map(|column| grid.sheet.cell(row, column));
    let omits_start = |[from, to]: [&str; 2]| from.is_empty() && !to.is_empty() && !is_total(to);
    let omits_starts = LazyCell::new(|| grid.rows.iter().any(|&row| omits_start(ends_in(row))));
    let is_footer = |&&row: &&u32| {
        let [from, to] = ends_in(row);
        let is_arc = match ends {
            Ends::Apart(_) => !from.is_empty() && !to.is_empty(),
            Ends::Together(_) => ends::split(from).is_some(),
        };
        if is_arc {
            return is_total(from) && Heading::of(from).is_plain() && Class::of(to) != Class::Text;
        }
        // Where starts are left out, a shop such as `Total Wine` may end the list.
        let is_name = from.is_empty() && is_total(to) && !Heading::of(to).is_plain();
        if is_name && *omits_starts {
            return false;
        }
        let mut cells = grid.columns.iter().map(|column| grid.cell(row, column));
        let is_remark = cells.clone().filter(|cell| !cell.is_empty()).count() == 1;
        from.is_empty() && to.is_empty() || is_remark || cells.any(is_total)
    };
    grid.rows.iter().rev().take_while(is_footer).count()
}
