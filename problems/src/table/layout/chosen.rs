//! What the settings say of the layout: which sheets, ranges and columns to read.

use std::sync::Arc;

use super::blocks::Block;
use super::grid::Grid;
use super::heading::Heading;
use super::row::Row;
use super::vocabulary::Meaning;
use crate::refusal::{Cause, Refusal};
use crate::table::cells::{At, Class, Sheet};
use crate::table::names::folded;
use crate::table::settings::{ColumnKey, RangeKey, Settings, Words};
use crate::text::quoted;

pub fn is_wanted(sheet: &Sheet, settings: &Settings) -> bool {
    match (&sheet.name, &settings.sheets) {
        (Some(name), Some(Words(wanted))) => wanted.iter().any(|it| folded(it) == folded(name)),
        _ => true,
    }
}

/// What the settings make of a row or column with this title.
pub fn meaning(title: &str, settings: &Settings) -> Option<Meaning> {
    let is_it = |name: &String| !title.is_empty() && folded(name) == folded(title);
    let key = settings.named_columns().find(|(_, name)| is_it(name));
    key.map(|(key, _)| meaning_of_key(key, title))
}

pub fn is_ignored(title: &str, settings: &Settings) -> bool {
    let mut names = settings.ignore.iter().flat_map(|names| &names.0);
    title.len() > 2 && names.any(|name| folded(name) == folded(title))
}

fn meaning_of_key(key: ColumnKey, title: &str) -> Meaning {
    match key {
        ColumnKey::From => Meaning::From,
        ColumnKey::To => Meaning::To,
        ColumnKey::Arc => Meaning::Arc,
        ColumnKey::Capacity => Meaning::Capacity,
        ColumnKey::Lower => Meaning::Lower,
        // The heading may still say whether more is better.
        ColumnKey::Cost => match Heading::of(title) {
            heading if heading.meaning.is_cost() && !heading.is_rate() => heading.meaning,
            _ => Meaning::Cost,
        },
        ColumnKey::Node => Meaning::Node,
        ColumnKey::Supply => Meaning::Supply,
        ColumnKey::Demand => Meaning::Demand,
        ColumnKey::Balance => Meaning::Balance,
    }
}

/// Gives each column the meaning that the settings have for it, by its title, letter or number.
pub fn columns(grid: &mut Grid, settings: &Settings) {
    use Meaning::{Balance, Demand, From, Supply};
    let has = |meaning| grid.with(meaning).next().is_some();
    let is_name_and_number = matches!(&grid.columns[..], [_, last] if last.holds_numbers() && last.meaning() != Meaning::To);
    let is_of_nodes =
        is_name_and_number || !has(From) && (has(Supply) || has(Demand) || has(Balance));
    // A letter or number that is meant for the arcs would fit the table of nodes too.
    let find = |grid: &Grid, name: &str, by_place: bool| {
        let placed = || grid.columns.iter().position(|it| by_place && it.is_at(name));
        grid.columns.iter().position(|it| it.is_titled(name)).or_else(placed)
    };
    for (key, name) in settings.named_columns() {
        let Some(place) = find(grid, name, (key >= ColumnKey::Node) == is_of_nodes) else {
            continue;
        };
        let column = &mut grid.columns[place];
        column.heading.meaning = meaning_of_key(key, &column.title);
        column.is_chosen = true;
    }
    for name in settings.ignore.iter().flat_map(|names| &names.0) {
        if let Some(place) = find(grid, name, !is_of_nodes).filter(|_| grid.columns.len() > 1) {
            grid.ignored.push(grid.columns.remove(place));
        }
    }
}

/// The tables in the ranges that the settings name.
pub fn ranges(
    sheets: &[Arc<Sheet>],
    settings: &Settings,
) -> Result<Vec<(RangeKey, Grid)>, Refusal> {
    let mut grids = Vec::new();
    for (&key, Words(ranges)) in &settings.ranges {
        for range in ranges {
            let (sheet, block) = find_range(range, sheets).ok_or_else(|| {
                let message = format!(
                    "expected `ranges` to name cells of these files, as `Plan!A4:C9` or `A4:C9`, found {}; correct it",
                    quoted(range)
                );
                Refusal::of_file(Cause::Malformed, message)
            })?;
            grids.push((key, with_header(sheet, block, key, settings)));
        }
    }
    Ok(grids)
}

/// A range may leave out its title, and one of arcs the header right above it.
fn with_header(sheet: &Arc<Sheet>, mut block: Block, key: RangeKey, settings: &Settings) -> Grid {
    if let (RangeKey::Arcs, Some(number)) = (key, block.rows[0].checked_sub(1)) {
        let above = Row { sheet, number, columns: &block.columns };
        if !above.has_number() && above.classes().all(|class| class != Class::Empty) {
            block.rows.insert(0, number);
        }
    }
    let all =
        Vec::from_iter(block.columns[0].saturating_sub(1)..=block.columns[block.columns.len() - 1]);
    let above = (block.rows[0].saturating_sub(2)..block.rows[0]).rev();
    let rows =
        above.map(|number| Row { sheet, number, columns: &all }).filter(|row| !row.is_blank());
    let titles = Vec::from_iter(rows.map_while(|row| row.lone_text().map(str::to_owned)));
    let mut grid = Grid::new(sheet, block, settings);
    grid.captions.extend(titles);
    grid
}

fn find_range<'s>(range: &str, sheets: &'s [Arc<Sheet>]) -> Option<(&'s Arc<Sheet>, Block)> {
    let (name, cells) = range.rsplit_once('!').unwrap_or(("", range));
    let name = folded(name.trim_matches('\''));
    let is_named = |sheet: &&Arc<Sheet>| {
        [sheet.name.as_ref(), Some(&sheet.file)].into_iter().flatten().any(|it| folded(it) == name)
    };
    let sheet = sheets.iter().find(|sheet| name.is_empty() || is_named(sheet))?;
    let (first, last) = cells.split_once(':').unwrap_or((cells, cells));
    let (first, last) = (cell(first)?, cell(last)?);
    let rows = first.row..sheet.rows().min(last.row + 1);
    let width = rows.clone().map(|row| sheet.width(row)).max()?;
    let columns: Vec<_> = (first.column..width.min(last.column + 1)).collect();
    let is_filled =
        |&number: &u32| Row { sheet, number, columns: &columns }.filled().next().is_some();
    let rows: Vec<_> = rows.filter(is_filled).collect();
    (!rows.is_empty()).then_some((sheet, Block { rows, columns }))
}

/// `B4` or `$B$4`.
fn cell(reference: &str) -> Option<At> {
    let reference = reference.trim().replace('$', "").to_ascii_uppercase();
    let (letters, figures) =
        reference.split_at(reference.find(|it: char| !it.is_ascii_uppercase())?);
    let column = letters
        .bytes()
        .take(5)
        .fold(0, |number, letter| number * 26 + u32::from(letter - b'A') + 1);
    Some(At { row: figures.parse::<u32>().ok()?.checked_sub(1)?, column: column.checked_sub(1)? })
}
