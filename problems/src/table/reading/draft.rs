//! A problem while it is being read.

use super::arcs::Arcs;
use super::choose::Chosen;
use super::entries::Entries;
use super::stated::Stated;
use crate::table::layout::{Links, Part};
use crate::table::posed::Account;
use crate::table::settings::Settings;
use crate::text::quoted;

pub struct Draft<'p> {
    pub settings: &'p Settings,
    pub chosen: &'p Chosen,
    pub arcs: Arcs,
    pub entries: Entries<'p>,
    pub stated: Vec<Stated<'p>>,
    /// Where each node stands among the arcs.
    pub positions: Vec<Position>,
    /// Amounts are in units of 10^−places.
    pub places: u32,
    pub account: Account,
}

#[derive(Clone, Copy, Default, PartialEq)]
pub struct Position {
    pub has_way_in: bool,
    pub has_way_out: bool,
}

impl Position {
    pub const START: Self = Self { has_way_in: false, has_way_out: true };
    pub const END: Self = Self { has_way_in: true, has_way_out: false };
    pub const MIDDLE: Self = Self { has_way_in: true, has_way_out: true };
}

impl<'p> Draft<'p> {
    /// The table of arcs, if there is just one.
    pub fn only_table(&self) -> Option<(&'p Part, &'p Links)> {
        let [only] = self.chosen.networks.as_slice() else { return None };
        Some((only, only.links.as_ref()?))
    }

    pub fn is_one_matrix(&self) -> bool {
        self.only_table().is_some_and(|(part, _)| part.matrix().is_some())
    }

    pub fn has_costs(&self) -> bool {
        self.chosen.networks.iter().any(Part::has_costs)
    }

    pub fn has_capacities(&self) -> bool {
        self.chosen.networks.iter().chain(&self.chosen.overlays).any(Part::has_capacities)
    }

    pub fn name(&self, node: usize) -> String {
        quoted(&self.arcs.names.list[node])
    }

    /// One whole unit of flow.
    pub fn one(&self) -> i64 {
        10i64.pow(self.places)
    }

    /// No node both ends an arc and starts one.
    pub fn is_two_sided(&self) -> bool {
        !self.positions.contains(&Position::MIDDLE)
    }

    pub fn nodes_at(&self, position: Position) -> impl Iterator<Item = usize> + Clone {
        (0..self.positions.len()).filter(move |&node| self.positions[node] == position)
    }

    /// Works out `positions` from the arcs that `counts` keeps.
    pub fn place_nodes(&mut self, counts: impl Fn(&Arcs, usize) -> bool) {
        self.positions = vec![Position::default(); self.arcs.names.list.len()];
        for (arc, &[from, to]) in self.arcs.ends.iter().enumerate() {
            if counts(&self.arcs, arc) {
                self.positions[from as usize].has_way_out = true;
                self.positions[to as usize].has_way_in = true;
            }
        }
    }

    pub fn note(&mut self, sentence: impl Into<String>) {
        self.account.notes.push(sentence.into());
    }
}
