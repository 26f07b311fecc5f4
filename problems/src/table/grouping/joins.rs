//! Joins tables by the nodes that they share, and first those whose files' names match.

use std::collections::BTreeMap;

use super::summary::{Goods, Network, Summary};

const NONE: Goods = [false; 2];
const BOTH: Goods = [true; 2];

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Scope {
    /// The tables only happen to lie together, so their files' names must match too.
    Loose,
    Folder,
}

/// Tables that may need one another, and which of them have been joined.
pub struct Joins<'s> {
    tables: Vec<&'s Summary>,
    scope: Scope,
    /// The tables with arcs in each close family, in each wide one, and in the whole folder.
    kin: [BTreeMap<&'s str, Vec<usize>>; 3],
    /// Each table's link towards the one that stands for its set.
    leaders: Vec<usize>,
}

impl<'s> Joins<'s> {
    pub fn of(tables: Vec<&'s Summary>, scope: Scope) -> Self {
        let mut kin: [BTreeMap<_, Vec<_>>; 3] = Default::default();
        for (place, table) in tables.iter().enumerate().filter(|(_, it)| !it.networks.is_empty()) {
            for (kin, key) in kin.iter_mut().zip(keys(table)) {
                kin.entry(key).or_default().push(place);
            }
        }
        let mut joins = Self { leaders: (0..tables.len()).collect(), tables, scope, kin };
        joins.join_amounts();
        joins.join_halves();
        joins.join_stages();
        joins
    }

    pub fn sets(mut self) -> Vec<Vec<&'s Summary>> {
        let mut sets: BTreeMap<_, Vec<_>> = BTreeMap::new();
        for place in 0..self.tables.len() {
            sets.entry(self.leader(place)).or_default().push(self.tables[place]);
        }
        sets.into_values().collect()
    }

    /// The other tables with arcs that one may join, in ever wider circles of kin.
    fn circle(&self, place: usize, width: usize) -> impl Iterator<Item = usize> {
        let key = keys(self.tables[place])[width];
        // In a folder, a name that says only what the file holds shows no kinship.
        let counts =
            if self.scope == Scope::Loose { width < 2 } else { width == 2 || !key.is_empty() };
        let kin = self.kin[width].get(key).filter(|_| counts);
        kin.into_iter().flatten().copied().filter(move |&other| other != place)
    }

    /// A table of nodes goes with the arcs that fit it best, among its nearest kin that fit and still need it.
    fn join_amounts(&mut self) {
        let is_of_nodes = |table: &Summary| !table.nodes.is_empty() && !table.has_arcs();
        let mut waiting: Vec<_> =
            (0..self.tables.len()).filter(|&it| is_of_nodes(self.tables[it])).collect();
        for width in 0..3 {
            let goods = self.goods();
            waiting.retain(|&place| {
                let table = self.tables[place];
                let is_needed = |&other: &usize| goods[other] != BOTH || table.goods() == NONE;
                let others = self.circle(place, width).filter(is_needed);
                let fits: Vec<_> =
                    others.filter_map(|it| Some((table.fit(self.tables[it])?, it))).collect();
                let best = fits.iter().map(|&(fit, _)| fit).max();
                fits.iter()
                    .filter(|it| Some(it.0) == best)
                    .for_each(|&(_, other)| self.join(place, other));
                best.is_none()
            });
        }
    }

    /// A table of capacities goes with the costs of the same pairs.
    fn join_halves(&mut self) {
        let is_half = |ours: &Network, its: &Network| {
            ours.complements(its) && ours.footprint == its.footprint
        };
        let lacks_capacities =
            |table: &Summary| table.networks.iter().any(|it| it.has_costs && !it.has_capacities);
        for (place, table) in
            self.tables.clone().into_iter().enumerate().filter(|it| lacks_capacities(it.1))
        {
            let halves = |width| {
                self.circle(place, width).filter(|&it| table.any_pair(self.tables[it], is_half))
            };
            let nearest =
                (0..3).map(|width| halves(width).collect::<Vec<_>>()).find(|it| !it.is_empty());
            nearest.into_iter().flatten().for_each(|other| self.join(place, other));
        }
    }

    /// Arcs from plants to depots go with those from depots to shops, if some amounts need them.
    fn join_stages(&mut self) {
        let goods = self.goods();
        let share_ends =
            |ours: &Network, its: &Network| ours.footprint.ends[1].overlaps(&its.footprint.ends[1]);
        let is_stage = |ours: &Network, its: &Network| {
            ours.footprint.touches(&its.footprint)
                && !ours.footprint.rivals(&its.footprint)
                && !(ours.is_pairing && its.is_pairing && share_ends(ours, its))
        };
        // Two plans may have the same days or shops, each with its own demands for them.
        let are_twins = |ours: &Summary, its: &Summary| {
            ours.has_demand && its.has_demand && ours.any_pair(its, share_ends)
        };
        let widest = if self.scope == Scope::Loose { 1 } else { 2 };
        for (place, table) in self.tables.clone().into_iter().enumerate() {
            let is_needed = |&other: &usize| match (goods[place], goods[other]) {
                (BOTH, NONE) => {
                    self.tables[other].networks.iter().all(|it| it.has_costs && !it.has_capacities)
                }
                (BOTH, _) | (_, BOTH) => false,
                _ => true,
            };
            if goods[place] != NONE && table.goods() != BOTH {
                let needed = self.circle(place, widest).filter(is_needed);
                let needed = needed.filter(|&it| !are_twins(table, self.tables[it]));
                let stages: Vec<_> =
                    needed.filter(|&it| table.any_pair(self.tables[it], is_stage)).collect();
                stages.into_iter().for_each(|other| self.join(place, other));
            }
        }
    }

    /// What each table's set has so far.
    fn goods(&mut self) -> Vec<Goods> {
        let leaders: Vec<_> = (0..self.tables.len()).map(|place| self.leader(place)).collect();
        let mut goods = vec![NONE; leaders.len()];
        for (table, &leader) in self.tables.iter().zip(&leaders) {
            goods[leader] = [0, 1].map(|which| goods[leader][which] || table.goods()[which]);
        }
        leaders.iter().map(|&leader| goods[leader]).collect()
    }

    fn leader(&mut self, mut place: usize) -> usize {
        while self.leaders[place] != place {
            self.leaders[place] = self.leaders[self.leaders[place]];
            place = self.leaders[place];
        }
        place
    }

    fn join(&mut self, one: usize, other: usize) {
        let leader = self.leader(one);
        self.leaders[leader] = self.leader(other);
    }
}

fn keys(table: &Summary) -> [&str; 3] {
    [&table.families[0], &table.families[1], ""]
}
