//! The primal network simplex method with block search (Grigoriadis 1986), on strongly feasible
//! trees, which rule out cycling (Cunningham 1976).
//!
//! A spanning tree holds the arcs whose flow may be anything; all others are empty or full. A pivot
//! brings in an arc of negative reduced cost, pushes flow round the cycle that it closes, and drops
//! an arc that blocks. No polynomial bound is known for this rule, so it runs on a budget.

use std::cmp::Reverse;
use std::collections::BinaryHeap;

use super::Optimum;
use super::tree::{Branch, Link, Tree};
use crate::arcs::Arcs;
use crate::grouped::Grouped;
use crate::int::{Int, NONE};
use crate::work::{Buffer, Work};
use crate::{Error, Numbers};

/// Renumbering passes over everything, and pays for itself after this many steps for each arc and node.
const WALKS_PER_RENUMBERING: usize = 16;
/// From this many arcs a node, blocks of twice the usual √m save more in pivots than they cost.
const DENSE_DEGREE: usize = 16;

/// An arc outside the tree, turned to point the way that it has room: backwards if it is full.
#[derive(Clone, Copy, Default)]
struct Candidate<A> {
    from: u32,
    to: u32,
    cost: A,
}

pub(super) fn solve<A: Int>(
    arcs: &Arcs,
    balance: &[i128],
    work: &mut Work,
) -> Result<Option<Optimum>, Error> {
    work.charge(arcs.count() + arcs.nodes())?;
    let mut simplex = Simplex::<A>::new(arcs, balance, work);
    let mut walked = 0;
    while let Some(entering) = simplex.find_entering(work)? {
        let steps = simplex.pivot(entering);
        work.charge(steps)?;
        walked += steps;
        if walked > WALKS_PER_RENUMBERING * (arcs.count() + arcs.nodes()) {
            simplex.renumber();
            walked = 0;
        }
    }
    Ok(simplex.optimum(arcs))
}

struct Simplex<'w, A: Int> {
    candidates: Buffer<'w, Candidate<A>>,
    /// Each candidate's number in the network, and its room, which is negative if it is turned.
    origins: Buffer<'w, (u32, A)>,
    tree: Tree<'w, A>,
    block: usize,
    next_block: usize,
}

impl<'w, A: Int> Simplex<'w, A> {
    fn new(arcs: &Arcs, balance: &[i128], work: &Work<'w>) -> Self {
        let count = arcs.links::<A>().count();
        let mut candidates = work.filled(count, Candidate::default());
        let mut origins = work.filled(count, (0, A::ZERO));
        // Arcs are dealt out like cards, so that each block samples the whole network.
        let degree = count / arcs.nodes().max(1);
        let stride = degree.max(3);
        let places = (0..stride).flat_map(|first| (first..count).step_by(stride));
        for (link, place) in arcs.links::<A>().zip(places) {
            candidates[place] =
                Candidate { from: link.from, to: link.to, cost: arcs.cost(link.number) };
            origins[place] = (link.number as u32, link.room);
        }
        let dearer_than_any_path = A::of(arcs.largest_cost() * arcs.nodes() as i128 + 1);
        let branches = Self::paths_to_needs(&candidates, &origins, balance, work);
        let tree = Tree::new(balance, dearer_than_any_path, &branches, work);
        let block = count.isqrt() * if degree < DENSE_DEGREE { 1 } else { 2 };
        Self { candidates, origins, tree, block: block.max(10), next_block: 0 }
    }

    /// Starts each node that has no balance on a cheap path to a need, by Dijkstra's algorithm.
    /// That saves a pivot for each, and starts the potentials near their final shape.
    fn paths_to_needs(
        candidates: &[Candidate<A>],
        origins: &[(u32, A)],
        balance: &[i128],
        work: &Work,
    ) -> Vec<Branch<A>> {
        let usable = (0..).zip(candidates).filter(|(_, arc)| balance[arc.from as usize] == 0);
        let entering = Grouped::new(
            balance.len(),
            usable.map(|(place, arc)| (arc.to, (arc.from, arc.cost.max(A::ZERO), place))),
            work,
        );
        let mut distance = work.filled(balance.len(), A::MAX);
        let needs = (0..balance.len() as u32).filter(|&node| balance[node as usize] < 0);
        let mut heap: BinaryHeap<_> = needs.map(|node| Reverse((A::ZERO, node, NONE))).collect();
        let mut branches = Vec::new();
        while let Some(Reverse((here, node, arc))) = heap.pop() {
            if here > distance[node as usize] {
                continue;
            }
            if let Some(&Candidate { to, cost, .. }) = candidates.get(arc as usize) {
                branches.push(Branch {
                    node,
                    parent: to,
                    cost,
                    link: Link { arc, up: origins[arc as usize].1, down: A::ZERO },
                });
            }
            for &(from, cost, arc) in entering.of(node) {
                if here + cost < distance[from as usize] {
                    distance[from as usize] = here + cost;
                    heap.push(Reverse((here + cost, from, arc)));
                }
            }
        }
        branches
    }

    /// The most negative arc of the next block that has one.
    fn find_entering(&mut self, work: &mut Work) -> Result<Option<usize>, Error> {
        let potential = self.tree.potential.as_slice();
        let mut steps = 0;
        while steps < self.candidates.len() {
            let start = self.next_block;
            let end = self.candidates.len().min(start + self.block);
            self.next_block = if end == self.candidates.len() { 0 } else { end };
            steps += end - start;
            work.charge(end - start)?;
            let (mut least, mut best) = (A::ZERO, 0);
            for (place, arc) in self.candidates[start..end].iter().enumerate() {
                let reduced = Tree::reduced(potential, arc.from, arc.to, arc.cost);
                if reduced < least {
                    (least, best) = (reduced, place);
                }
            }
            if least < A::ZERO {
                return Ok(Some(start + best));
            }
        }
        Ok(None)
    }

    /// Returns the steps taken.
    fn pivot(&mut self, entering: usize) -> usize {
        let Candidate { from, to, cost } = self.candidates[entering];
        let room = self.origins[entering].1.max(-self.origins[entering].1);
        let cycle = self.tree.cycle(from, to, room);
        self.tree.push(&cycle);
        let Some(leaving) = cycle.blocking else {
            self.turn(entering);
            return cycle.length;
        };
        let dropped = self.tree.link(leaving.node);
        if dropped.arc != NONE {
            // In the tree a candidate keeps its direction, whatever its flow.
            let points_up = self.candidates[dropped.arc as usize].from == leaving.node;
            if (if points_up { dropped.up } else { dropped.down }) == A::ZERO {
                self.turn(dropped.arc as usize);
            }
        }
        let reduced = Tree::reduced(&self.tree.potential, from, to, cost);
        let (arc, ahead, behind) = (entering as u32, room - cycle.amount, cycle.amount);
        let (link, shift) = match leaving.is_above_start {
            true => (Link { arc, up: ahead, down: behind }, -reduced),
            false => (Link { arc, up: behind, down: ahead }, reduced),
        };
        cycle.length + self.tree.exchange(&cycle, leaving, link, shift)
    }

    fn turn(&mut self, arc: usize) {
        let Candidate { from, to, cost } = self.candidates[arc];
        self.candidates[arc] = Candidate { from: to, to: from, cost: -cost };
        self.origins[arc].1 = -self.origins[arc].1;
    }

    fn renumber(&mut self) {
        let renumbered = self.tree.renumber();
        for arc in self.candidates.iter_mut() {
            (arc.from, arc.to) = (renumbered[arc.from as usize], renumbered[arc.to as usize]);
        }
    }

    /// `None` if an artificial arc still carries flow.
    fn optimum(self, arcs: &Arcs) -> Option<Optimum> {
        let mut flow = Numbers::zeros(arcs.count());
        for &(number, room) in self.origins.iter().filter(|&&(_, room)| room < A::ZERO) {
            flow.set(number as usize, (-room).into());
        }
        for (node, link) in self.tree.links() {
            let Some(&(number, room)) = self.origins.get(link.arc as usize) else {
                if link.up.min(link.down) > A::ZERO {
                    return None;
                }
                continue;
            };
            let points_up = (self.candidates[link.arc as usize].from == node) == (room > A::ZERO);
            flow.set(number as usize, if points_up { link.down } else { link.up }.into());
        }
        Some(Optimum { flow, potentials: self.tree.potentials() })
    }
}
