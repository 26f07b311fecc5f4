//! Cells such as `Source:, London` above, beside or beneath the arcs, which name where the flow runs.

use std::sync::Arc;

use super::arcs::Arcs;
use super::choose::Chosen;
use crate::table::cells::{At, Sheet};
use crate::table::layout::{Grid, Heading, Meaning};

/// They are looked for in this many rows at each end of a sheet.
const EDGE: u32 = 30;

pub struct Stated<'p> {
    sheet: &'p Arc<Sheet>,
    pub at: At,
    pub is_source: bool,
    pub node: usize,
}

pub fn find<'p>(chosen: &'p Chosen, arcs: &Arcs) -> Vec<Stated<'p>> {
    let mut sheets = Vec::from_iter(chosen.all().map(|part| &part.grid.sheet));
    sheets.sort_by_key(|sheet| (&sheet.file, &sheet.name));
    sheets.dedup_by(|one, other| Arc::ptr_eq(one, other));
    let on_sheet = |sheet: &'p Arc<Sheet>| {
        let rows = (0..sheet.rows().min(EDGE))
            .chain(sheet.rows().saturating_sub(EDGE).max(EDGE)..sheet.rows());
        let cells =
            rows.flat_map(|row| (0..sheet.width(row)).map(move |column| At { row, column }));
        cells.filter_map(|at| Stated::read(sheet, at, arcs))
    };
    let is_apart = |it: &Stated| !chosen.networks.iter().any(|part| it.is_in(&part.grid));
    sheets.into_iter().flat_map(on_sheet).filter(is_apart).collect()
}

impl<'p> Stated<'p> {
    fn read(sheet: &'p Arc<Sheet>, at: At, arcs: &Arcs) -> Option<Self> {
        let [cell, second, third] = [0, 1, 2].map(|step| sheet.cell(at.row, at.column + step));
        let stated = |(label, name): (&str, &str)| {
            let node = arcs.names.find(name.trim())? as usize;
            let is_source = Heading::end_named(label)? == Meaning::From;
            arcs.names.find(label).is_none().then_some(Self { sheet, at, is_source, node })
        };
        match (second, third) {
            ("", _) => stated(cell.split_once(':')?),
            (_, "") => stated((cell, second)).or_else(|| stated((second, cell))),
            _ => None,
        }
    }

    pub fn is_in(&self, grid: &Grid) -> bool {
        let [first, last] = grid.corners();
        Arc::ptr_eq(self.sheet, &grid.sheet)
            && (first.row..=last.row).contains(&self.at.row)
            && (first.column..=last.column).contains(&self.at.column)
    }
}
