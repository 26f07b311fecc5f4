//! Columns that make a table a different problem from any that flowd solves.

use super::grid::{Column, Grid};
use super::heading::Heading;
use super::legends::is_among;
use super::vocabulary::Meaning::{Commodity, Cost, Fixed, Gain, Supply};
use crate::refusal::Refusal;
use crate::table::cells::{At, bit};
use crate::table::settings::{ask, choice};

const SEVERAL: &str = "several commodities or periods";
const DIFFERENT: &str = "which make a different problem from any that flowd solves";

/// Periods with a cost of holding stock are a network, but not as they stand.
pub fn carried_stock(grid: &Grid) -> Option<Refusal> {
    let is_holding = |title: &str| {
        let heading = Heading::of(title);
        heading.meaning == Cost && ["holding", "carrying"].iter().any(|it| heading.has_word(it))
    };
    let is_period = |title: &str| {
        let periods = "month week quarter period year day jan january q1";
        title.split(' ').next().is_some_and(|first| is_among(first, periods))
    };
    let sheet = &grid.sheet;
    grid.columns.iter().take(2).find(|it| is_period(&it.title))?;
    let in_header = grid.columns.iter().map(|column| grid.head(column));
    let down_side = (0..sheet.rows().min(100)).map(|row| At { row, column: grid.columns[0].index });
    let at = in_header.chain(down_side).find(|&at| is_holding(sheet.text_at(at)))?;
    let message = "expected arcs, found periods with a cost of holding stock; list an arc from the factory \
        to each period with its capacity and cost, one from each period to the next with the holding cost, \
        and each period's demand in a table of nodes";
    Some(sheet.refuse(at, message))
}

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
            Commodity if !is_of_pipes && grid.varies(column) => SEVERAL,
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
    let advice = match problem {
        SEVERAL => "only if they are all one; or solve each in a file of its own",
        _ => "only to solve the problem without them",
    };
    let line = format!("{}  # {advice}", choice("ignore", [&*column.key()]));
    grid.sheet.locate(grid.head(column), ask(doubt, &[line]))
}

/// `at` heads a row or column of a matrix.
pub fn fixed_costs(grid: &Grid, at: At) -> Refusal {
    grid.sheet.refuse(
        at,
        format!("these are fixed costs, {DIFFERENT}; remove them to solve the one without"),
    )
}
