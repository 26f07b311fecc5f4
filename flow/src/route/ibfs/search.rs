//! Growth and augmentation.

use std::ops::Range;

use super::adoption::Orphans;
use super::forest::{LEVEL, NEED, Node, Progress, ROOT, SURPLUS, leads_down};
use super::region::Region;
use crate::error::Error;
use crate::int::Int;
use crate::work::Work;

/// Forests that have this many levels between them and have not met have only long paths to offer.
/// If they began as wide as they are now, there will be many of those.
const FAR_APART: u32 = 256;

/// How many nodes ahead growth asks for memory.
const AHEAD: usize = 12;

/// With a level more for each of 2²⁸ nodes, depths still fit their labels.
const MOST_LEVELS: u32 = 1 << 24;

pub(super) struct Search<'g, A: Int> {
    region: Region<'g, A>,
    pub progress: Progress,
    orphans: Orphans,
}

impl<'g, A: Int> Search<'g, A> {
    pub fn new(region: Region<'g, A>, progress: Progress) -> Self {
        Self { region, progress, orphans: Orphans::new() }
    }

    /// Grows the forests until one can grow no more. Returns `false` if it gave up first.
    pub fn run(&mut self, most_levels: u32, work: &mut Work) -> Result<bool, Error> {
        loop {
            let [need, surplus] = &self.progress.frontiers;
            if need.active.is_empty() || surplus.active.is_empty() {
                return Ok(true);
            }
            let levels = (need.depth + surplus.depth) / LEVEL;
            let is_long_strip = levels == FAR_APART
                && self.progress.augmentations == 0
                && !(need.is_widening() || surplus.is_widening());
            if is_long_strip || levels > most_levels.min(MOST_LEVELS) || self.progress.is_in_debt()
            {
                return Ok(false);
            }
            if surplus.spent <= need.spent {
                self.grow::<SURPLUS>(work)?;
            } else {
                self.grow::<NEED>(work)?;
            }
        }
    }

    /// Lets the surpluses' forest take all that it can reach, once the forests cannot meet.
    pub fn complete(mut self, work: &mut Work) -> Result<(), Error> {
        let [_, surplus] = self.progress.frontiers;
        self.progress = Progress::default();
        self.progress.frontiers[usize::from(SURPLUS)] = surplus;
        while !self.progress.frontiers[usize::from(SURPLUS)].active.is_empty() {
            self.grow::<SURPLUS>(work)?;
        }
        Ok(())
    }

    /// Adds a level to one forest, or as much of one as the credit allows.
    fn grow<const SIDE: bool>(&mut self, work: &mut Work) -> Result<(), Error> {
        let frontier = &mut self.progress.frontiers[usize::from(SIDE)];
        frontier.depth += LEVEL;
        let active = std::mem::take(&mut frontier.active);
        frontier.grown += active.len();
        for (turn, &node) in active.iter().enumerate() {
            if self.progress.is_in_debt() {
                self.progress.frontiers[usize::from(SIDE)].active.extend(&active[turn..]);
                break;
            }
            if let Some(&[next, _, _, soon, .., later]) = active.get(turn + 2..turn + AHEAD) {
                self.region.prefetch([next, soon, later]);
            }
            work.charge(self.scan::<SIDE>(node))?;
        }
        Ok(())
    }

    /// Takes in the free nodes beside `node`, and augments towards those of the other forest.
    #[inline(always)]
    fn scan<const SIDE: bool>(&mut self, node: u32) -> usize {
        let mut places = self.region.leaving(node);
        let mut steps = 1 + places.len();
        self.progress.frontiers[usize::from(SIDE)].spent += steps;
        while let Some(place) = self.find_bridge::<SIDE>(node, places.clone()) {
            let half = self.region.halves[place];
            steps += match SIDE {
                SURPLUS => self.augment(node, place, half.head),
                NEED => self.augment(half.head, half.twin(), node),
            };
            places.start = place;
            // One bridge may carry a long path for each of many leaves.
            if self.progress.is_in_debt() {
                self.progress.frontiers[usize::from(SIDE)].active.push(node);
                break;
            }
        }
        steps
    }

    /// Grows along these halves as far as the first that leads down into the other forest.
    #[inline(always)]
    fn find_bridge<const SIDE: bool>(&mut self, node: u32, places: Range<u32>) -> Option<u32> {
        let frontier = &mut self.progress.frontiers[usize::from(SIDE)];
        let depth = self.region.nodes[node].depth::<SIDE>();
        // Adoption has freed it, or has moved it to the next level.
        if depth >= frontier.depth {
            return None;
        }
        let below = frontier.depth.min(depth + LEVEL);
        for (half, place) in self.region.halves.slice(places.clone()).iter().zip(places) {
            let is_open = leads_down::<SIDE>(half);
            match self.region.nodes.get_mut(half.head) {
                Some(other) if is_open & !other.is_in::<SIDE>() => {
                    if other.label != 0 {
                        return Some(place);
                    }
                    *other = Node::new::<SIDE>(below, node, half.twin());
                    frontier.active.push(half.head);
                }
                None if is_open && frontier.postponed.last() != Some(&node) => {
                    frontier.postponed.push(node);
                }
                _ => {}
            }
        }
        None
    }

    /// Pushes all that fits from the root above `from`, over the `bridge`, to the root above `to`.
    fn augment(&mut self, from: u32, bridge: u32, to: u32) -> usize {
        let room = self.region.halves[bridge].room;
        let amount = self.bottleneck::<SURPLUS>(from, room).min(self.bottleneck::<NEED>(to, room));
        self.region.halves.push(bridge, amount);
        self.progress.augmentations += 1;
        self.push::<SURPLUS>(from, amount) + self.push::<NEED>(to, amount)
    }

    #[inline(always)]
    fn bottleneck<const SIDE: bool>(&self, mut node: u32, mut least: A) -> A {
        loop {
            let Node { parent, upward, .. } = self.region.nodes[node];
            if parent == ROOT {
                let balance = self.region.balance[node];
                return A::of(least.widen().min(if SIDE { balance } else { -balance }));
            }
            least = least.min(self.region.halves[self.along::<SIDE>(upward)].room);
            node = parent;
        }
    }

    /// Pushes along the path between `node` and its root, and repairs the forest. Returns the steps.
    #[inline(always)]
    fn push<const SIDE: bool>(&mut self, mut node: u32, amount: A) -> usize {
        let mut length = 1;
        while let Node { parent, upward, .. } = self.region.nodes[node]
            && parent != ROOT
        {
            let half = self.along::<SIDE>(upward);
            self.region.halves.push(half, amount);
            if !self.region.halves[half].has_room() {
                self.orphans.add::<SIDE>(node, &mut self.region.nodes[node]);
            }
            (node, length) = (parent, length + 1);
        }
        let balance = &mut self.region.balance[node];
        *balance += if SIDE { -amount.widen() } else { amount.widen() };
        let is_used_up = *balance == A::Sum::ZERO;
        if is_used_up {
            self.orphans.add::<SIDE>(node, &mut self.region.nodes[node]);
        }
        let frontier = &mut self.progress.frontiers[usize::from(SIDE)];
        let steps = length + self.orphans.adopt::<SIDE, A>(&mut self.region, frontier);
        self.progress.pay(SIDE, length, steps, is_used_up);
        steps
    }

    /// The half of a tree's link that runs the way its flow does.
    #[inline(always)]
    fn along<const SIDE: bool>(&self, upward: u32) -> u32 {
        if SIDE { self.region.halves[upward].twin() } else { upward }
    }
}
