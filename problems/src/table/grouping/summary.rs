//! What must be known of a table to group it, in a few bytes for each of its nodes.

use std::ffi::{OsStr, OsString};

use super::family::{close_family, family};
use crate::input::InputFile;
use crate::limits::Limits;
use crate::refusal::{Cause, Refusal};
use crate::table::file::{self, listed_with};
use crate::table::layout::{self, Footprint, Holds, NameSet, Part, Role};
use crate::table::reading::no_problem;
use crate::table::settings::Settings;

/// Whether there are supplies, and whether there are demands.
pub(super) type Goods = [bool; 2];

#[derive(Clone, Debug, Default)]
pub struct Summary {
    pub(super) name: OsString,
    /// The close one, and then the wide one.
    pub(super) families: [String; 2],
    /// By `files` in its settings.
    pub(super) listed: Vec<OsString>,
    pub(super) networks: Vec<Network>,
    /// The names beside its amounts, in each line that may hold them.
    pub(super) nodes: Vec<NameSet>,
    pub(super) has_supply: bool,
    pub(super) has_demand: bool,
    /// It is of another kind, or cannot be read at all.
    pub(super) is_whole: bool,
    is_other_kind: bool,
    /// More bytes could make it readable.
    pub is_cut_off: bool,
    /// Why it is no problem, unless a companion shows that it is.
    pub(super) doubt: Option<Refusal>,
}

#[derive(Clone, Debug)]
pub(super) struct Network {
    pub footprint: Footprint,
    pub has_costs: bool,
    pub has_capacities: bool,
    /// It gives people tasks, which another such table with the same tasks cannot share.
    pub is_pairing: bool,
    /// Otherwise only amounts for its nodes would make it one.
    pub is_sure: bool,
}

impl Summary {
    pub(crate) fn of_other_kind(name: OsString) -> Self {
        Self { name, is_whole: true, is_other_kind: true, ..Self::default() }
    }

    pub(crate) fn of(file: InputFile, limits: &Limits) -> Self {
        let mut summary = Self {
            name: file.name.clone(),
            families: [close_family(&file.name), family(&file.name)],
            listed: listed_with(&file.name, &file.settings),
            ..Self::default()
        };
        let read = Settings::of(&file.settings).and_then(|mut settings| {
            let sheets = file::sheets(file, false, &settings, limits)?;
            // A range may lie in a companion.
            let parts = layout::parts(&sheets, &settings).or_else(|_| {
                settings.ranges.clear();
                layout::parts(&sheets, &settings)
            });
            Ok((parts?, settings))
        });
        match read {
            Ok((parts, settings)) => summary.describe(&parts, &settings),
            Err(refusal) => {
                summary.is_whole = true;
                summary.is_cut_off = refusal.cause == Cause::CutOff;
            }
        }
        summary
    }

    pub fn name(&self) -> &OsStr {
        &self.name
    }

    pub fn is_table(&self) -> bool {
        !self.is_other_kind
    }

    fn describe(&mut self, parts: &[Part], settings: &Settings) {
        for part in parts {
            let as_network = part.as_matrix.as_deref().unwrap_or(part);
            if as_network.links.is_some() {
                self.networks.push(Network {
                    footprint: Footprint::of(as_network),
                    has_costs: as_network.has_costs(),
                    has_capacities: as_network.has_capacities(),
                    is_pairing: as_network.is_pairing(),
                    is_sure: part.links.is_some() && part.is_sure,
                });
            }
            for amounts in &part.amounts {
                self.nodes.extend(amounts.name_sets(part));
                self.has_supply |=
                    matches!(amounts.role, Role::Supply | Role::Balance | Role::Typed(_));
                self.has_demand |=
                    matches!(amounts.role, Role::Demand | Role::Balance | Role::Typed(_));
            }
        }
        self.is_whole |= parts.iter().any(|part| layout::carried_stock(&part.grid).is_some());
        let is_told = settings.is_told() && !self.networks.is_empty();
        let says_costs = |part: &Part| {
            part.is_sure
                && part.matrix().is_some_and(|it| matches!(it.holds, Holds::Costs | Holds::Marks))
        };
        let is_sure =
            |part: &Part| part.is_sure || part.as_matrix.as_deref().is_some_and(says_costs);
        if !is_told && !parts.iter().any(is_sure) {
            self.doubt = Some(no_problem(parts));
        }
    }

    pub(super) fn goods(&self) -> Goods {
        [self.has_supply, self.has_demand]
    }

    pub(super) fn has_arcs(&self) -> bool {
        self.sure_networks().next().is_some()
    }

    /// How many in a hundred of this table's nodes are among `other`'s arcs, if they could be its nodes at all.
    pub(super) fn fit(&self, other: &Self) -> Option<usize> {
        let fit = |network: &Network| {
            // A table of nodes with spare columns is a matrix only if those are named elsewhere.
            let is_unproved = |names: &NameSet| {
                !network.is_sure
                    && !other.nodes.is_empty()
                    && !names.overlaps(&network.footprint.ends[1])
            };
            // Or it is the first stage, whose columns are the rows of the next.
            let leads_there = |ours: &Network| {
                network.is_sure && ours.footprint.ends[1].overlaps(&network.footprint.ends[0])
            };
            self.nodes
                .iter()
                .filter(|names| !is_unproved(names))
                .filter_map(|names| network.footprint.fit(names))
                .max()
                .or(self.networks.iter().any(leads_there).then_some(100))
        };
        other
            .networks
            .iter()
            .filter_map(fit)
            .max()
            .filter(|_| self.doubt.is_none() || other.doubt.is_none())
    }

    /// Whether `holds` for a network of this table and one of the other's.
    pub(super) fn any_pair(
        &self,
        other: &Self,
        holds: impl Fn(&Network, &Network) -> bool,
    ) -> bool {
        self.sure_networks().any(|ours| other.sure_networks().any(|its| holds(ours, its)))
    }

    fn sure_networks(&self) -> impl Iterator<Item = &Network> {
        self.networks.iter().filter(|network| network.is_sure)
    }
}

impl Network {
    /// One has the costs of the arcs, and the other their capacities.
    pub fn complements(&self, other: &Self) -> bool {
        let is_half = |it: &Self| it.has_costs != it.has_capacities;
        is_half(self)
            && is_half(other)
            && self.has_costs != other.has_costs
            && self.footprint.rivals(&other.footprint)
    }

    pub fn rivals(&self, other: &Self) -> bool {
        self.footprint.rivals(&other.footprint) && !self.complements(other)
    }
}
