//! From sheets to parts: where the tables are, and what each one's words and shape say that it is.
//!
//! Each table is judged alone. Whatever needs its companions is left open for the reading.

mod amounts;
mod bare;
mod blocks;
mod choices;
mod chosen;
mod counts;
mod doubts;
mod ends;
mod footprint;
mod grid;
mod header;
mod heading;
mod legends;
mod list;
mod margins;
mod marks;
mod matrix;
mod measures;
mod other_problems;
mod pairs;
mod part;
mod row;
mod spare;
mod strays;
mod vocabulary;

use std::collections::HashSet;
use std::sync::Arc;

pub use amounts::typed_role;
pub use ends::split as split_arc;
pub use footprint::{Footprint, NameSet};
pub use grid::{Column, Grid};
pub use heading::{Heading, is_for_goods, per, words};
pub use legends::{bars, rules_out, sets_limit};
pub use measures::which;
pub use other_problems::carried_stock;
pub use part::*;
pub use vocabulary::{Meaning, meaning};

use self::ends::Found;
use super::cells::{Class, Sheet};
use super::settings::{RangeKey, Settings};
use crate::refusal::Refusal;

/// Every table on the sheets, in order. Those that mean nothing here are idle.
pub fn parts(sheets: &[Arc<Sheet>], settings: &Settings) -> Result<Vec<Part>, Refusal> {
    let ranged = chosen::ranges(sheets, settings)?;
    let mut parts: Vec<_> =
        ranged.into_iter().map(|(key, grid)| read_range(key, grid, settings)).collect();
    let has_links = parts.iter().any(|part| part.links.is_some());
    let has_amounts = parts.iter().any(|part| !part.amounts.is_empty());
    let ranges = parts.len();
    for sheet in sheets.iter().filter(|sheet| chosen::is_wanted(sheet, settings)) {
        if ranges == 0
            && let Some(doubt) = doubts::limit_on_each_arc(sheet)
        {
            return Err(doubt);
        }
        for block in blocks::find(sheet)? {
            let grid = Grid::new(sheet, block, settings);
            if parts[..ranges].iter().any(|part| part.grid.overlaps(&grid)) {
                continue;
            }
            // What the ranges give is not looked for elsewhere.
            let part = read(grid, settings);
            let is_covered = if part.links.is_some() { has_links } else { has_amounts };
            parts.push(if is_covered { Part::idle(part.grid) } else { part });
        }
    }
    Ok(parts)
}

fn read(mut grid: Grid, settings: &Settings) -> Part {
    chosen::columns(&mut grid, settings);
    ends::unmark_series(&mut grid);
    ends::unmark_namesakes(&mut grid);
    ends::unmark_square(&mut grid);
    if grid.rows.is_empty() {
        return Part::idle(grid);
    }
    ends::unmark_amounts(&mut grid);
    let mut part = if let Some(part) = choices::read(&grid, settings) {
        part
    } else if let Some(found) = ends::find(&grid).or_else(|| bare::as_arcs(&grid, settings)) {
        list::read(grid, found, settings)
    } else {
        nodes_or_matrix(grid, settings)
    };
    let doubt = bare::doubt(&part, settings).or_else(|| doubts::of(&part, settings));
    let trouble = doubt.or(part.trouble.take());
    part.trouble = trouble.or_else(|| strays::doubt(&part)).or_else(|| spare::doubt(&part));
    part
}

/// One column of names and some of numbers: a matrix, unless those columns are amounts.
fn nodes_or_matrix(grid: Grid, settings: &Settings) -> Part {
    let matrix = matrix::read(&grid, settings);
    let nodes = amounts::read(grid);
    let Some(matrix) = matrix else { return nodes };
    let has_row_of_amounts = matrix.amounts.iter().any(|amounts| !amounts.strip.runs_down);
    let has_limits = nodes.amounts.iter().any(|amounts| amounts.role == Role::Limit);
    let are_amounts = !matrix.amounts.is_empty()
        || nodes.is_sure && nodes.grid.columns.len() == 2
        || !matrix.is_sure && (nodes.is_sure || has_limits);
    if has_row_of_amounts || !are_amounts {
        return matrix;
    }
    Part { as_matrix: Some(Box::new(matrix)), ..nodes }
}

fn read_range(key: RangeKey, mut grid: Grid, settings: &Settings) -> Part {
    chosen::columns(&mut grid, settings);
    let part = match key {
        RangeKey::Arcs => match ends::find(&grid).or_else(|| Found::in_first_columns(&grid)) {
            Some(found) => list::read(grid, found, settings),
            None => Part::idle(grid),
        },
        RangeKey::Costs => matrix::holding(Holds::Costs, grid, settings),
        RangeKey::Capacities => matrix::holding(Holds::Capacities, grid, settings),
        RangeKey::Nodes => amounts::in_range(None, grid),
        RangeKey::Supply => amounts::in_range(Some(Role::Supply), grid),
        RangeKey::Demand => amounts::in_range(Some(Role::Demand), grid),
        RangeKey::Places => amounts::in_range(Some(Role::Limit), grid),
    };
    let mut part = Part { is_sure: true, is_ranged: true, ..part };
    if part.is_idle() {
        let message =
            format!("expected a table in {}, found none; correct `ranges`", part.grid.range());
        part.object(part.grid.sheet.refuse(part.grid.corners()[0], message));
    }
    part
}

impl Part {
    /// Whether its words mark it as a table, even in a file whose name does not.
    pub fn is_evident(&self) -> bool {
        let Grid { header, columns, .. } = &self.grid;
        let has_names = |column: &Column| column.content == Class::Text;
        let is_word = |column: &Column| column.heading.is_plain() && column.title.len() > 2;
        let has_words = header.is_some() && columns.iter().any(is_word);
        let is_evident = match self.matrix() {
            // Lines that all start with one letter, as in DIMACS, are no rows of a matrix.
            Some(matrix) => {
                let ([rows, _], mut seen) = (matrix.names(&self.grid), HashSet::new());
                let are_distinct = rows.into_iter().all(|(name, _)| seen.insert(name));
                header.is_some() && are_distinct && (has_words || columns.iter().any(has_names))
            }
            None if has_words => return self.is_sure,
            None => self.links.is_some() && columns.len() > 2 && columns[..2].iter().all(has_names),
        };
        self.is_sure && is_evident && (has_words || self.trouble.is_none())
    }
}
