//! Columns that make a table a different problem from any that flowd solves.

use super::grid::{Column, Grid};
use super::vocabulary::Meaning::{Commodity, Fixed, Gain, Supply};
use crate::refusal::Refusal;
use crate::table::cells::{At, bit};
use crate::table::settings::{ask, choice};

const DIFFERENT: &str = "which make a different problem from any that flowd solves";

pub fn in_columns(grid: &Grid, columns: &[Column]) -> Result<(), Refusal> {
    for column in columns {
        let mut cells = grid.cells(column).filter(|cell| !cell.is_empty());
        let is_grade = column.is_titled("grade") && grid.with(Supply).next().is_some();
        let is_of_pipes = column.is_titled("material")
            && grid
                .columns
                .iter()
                .any(|it| it.heading.has_word("diameter") || it.heading.has_word("pipe"));
        let problem = match if is_grade { Commodity } else { column.meaning() } {
            Fixed if cells.any(|cell| bit(cell) != Some(0)) => "fixed costs",
            Gain if cells.any(|cell| bit(cell) != Some(no_gain(column))) => "gains or losses",
            Commodity if !is_of_pipes && grid.varies(column) => "several commodities or periods",
            _ => continue,
        };
        return Err(refuse(grid, column, problem));
    }
    Ok(())
}

fn no_gain(column: &Column) -> u8 {
    if column.heading.has_word("loss") || column.heading.has_word("shrinkage") { 0 } else { 1 }
}

pub fn refuse(grid: &Grid, column: &Column, problem: &str) -> Refusal {
    let doubt = format!("{} gives {problem}, {DIFFERENT}", column.called());
    let line = choice("ignore", [&*column.key()]) + "  # only to solve the problem without them";
    grid.sheet.locate(grid.head(column), ask(doubt, &[line]))
}

/// `at` heads a row or column of a matrix.
pub fn fixed_costs(grid: &Grid, at: At) -> Refusal {
    grid.sheet.refuse(
        at,
        format!("these are fixed costs, {DIFFERENT}; remove them to solve the one without"),
    )
}
