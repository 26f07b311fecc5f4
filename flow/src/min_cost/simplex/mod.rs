//! The primal network simplex method on strongly feasible trees, which rule out cycling (Cunningham 1976).
//!
//! A spanning tree holds the arcs whose flow may be anything; all others are empty or full. A *pivot*
//! brings in an arc of negative reduced cost, pushes flow round the cycle that it closes, and drops
//! an arc that blocks. The tree's root is artificial, and so are the arcs that first join nodes to it.
//! No polynomial bound is known for the number of pivots, but a few for each node is usual.

mod forest;
mod plan;
mod pool;
mod potentials;
mod pricing;
mod start;
mod tree;

pub(super) use pool::{Candidate, Pool};
use potentials::Potentials;
use pricing::Pricing;
use start::{Start, fill_negative_arcs};
use tree::{Blocking, Tree};

use super::optimum::Optimum;
use crate::error::Error;
use crate::int::Int;
use crate::numbers::Numbers;
use crate::work::Work;

/// Renumbering passes over the tree several times, and pays for itself after this many steps a node.
const WALKS_PER_RENUMBERING: usize = 128;
/// The tree's marks count steps in 32 bits.
const MOST_WALKED: usize = 1 << 30;
/// A branch with no room that is further than this above the entering arc is often above the apex too.
const HASTE: usize = 64;
/// What a pivot costs in cache misses, however short its cycle, as a number of steps.
const STEPS_PER_PIVOT: usize = 200;

/// Bounds that hold for the whole problem, whichever of its arcs are in play.
#[derive(Clone, Copy)]
pub(super) struct Bounds {
    /// More than some optimum puts on any arc.
    pub ceiling: i128,
    /// More than any path or arc costs, or saves.
    pub dear: i128,
}

impl Bounds {
    /// The largest number that the method meets. A reduced cost is a cycle's cost, and a cycle has at
    /// most one more dear artificial arc one way than the other.
    pub fn largest(self) -> i128 {
        self.ceiling.max(2 * self.dear)
    }
}

pub(super) struct Simplex<A> {
    pool: Pool<A>,
    pricing: Pricing<A>,
    tree: Tree<A>,
    potentials: Potentials<A>,
    /// By edge of the tree, its slot in the pool, or `NONE` if it is artificial.
    slots: Vec<u32>,
}

impl<A: Int> Simplex<A> {
    pub fn new(
        mut pool: Pool<A>,
        balance: &[i128],
        bounds: Bounds,
        work: &mut Work,
    ) -> Result<Self, Error> {
        let mut balance = balance.to_vec();
        fill_negative_arcs(&mut pool, &mut balance, bounds.ceiling);
        let by_node = pool.by_node(balance.len() + 1);
        work.charge(pool.len() + balance.len())?;
        let plan = plan::plan(&pool, &by_node, &balance);
        work.charge(pool.len() + balance.len())?;
        let Start { branches, slots, potentials } =
            Start::new(&pool, &{ plan }, balance, A::of(bounds.dear));
        let (tree, potentials) = (Tree::new(branches), Potentials::new(potentials));
        let mut simplex = Self { pool, pricing: Pricing::new(by_node), tree, potentials, slots };
        simplex.renumber();
        Ok(simplex)
    }

    /// Brings more arcs into play, all empty. `arc` gives one's ends, cost and room.
    pub fn add(&mut self, numbers: &[u32], arc: impl Fn(u32) -> (Candidate<A>, A)) {
        self.pricing.seek(self.pool.len());
        self.pool.add(numbers, 1, arc);
    }

    /// Pivots until no arc in play has a negative reduced cost.
    pub fn optimise(&mut self, work: &mut Work) -> Result<(), Error> {
        while let Some((reduced, slot)) =
            self.pricing.find_entering(&self.pool, &self.potentials, work)?
        {
            let walked = self.tree.walked();
            self.pivot(slot as usize, reduced);
            let steps = self.tree.walked() - walked + self.potentials.take_steps();
            self.pricing.note_pivot(steps);
            work.charge(STEPS_PER_PIVOT + steps)?;
            if self.tree.walked() > MOST_WALKED.min(WALKS_PER_RENUMBERING * self.tree.len()) {
                self.renumber();
            }
        }
        Ok(())
    }

    fn pivot(&mut self, entering: usize, reduced: A) {
        let Candidate { from, to, .. } = self.pool.candidates[entering];
        self.pricing.prefetch([from, to]);
        // Most pivots are degenerate: a branch just above the arc has no room, so no flow moves.
        if let Some(blocking) = self.tree.climb([from, to], HASTE) {
            if self.exchange(entering, reduced, blocking, A::ZERO) {
                return;
            }
            self.tree.climb([from, to], 0);
        }
        match self.tree.push(self.pool.room(entering)) {
            (amount, Some(blocking)) => _ = self.exchange(entering, reduced, blocking, amount),
            (_, None) => self.pool.turn(entering),
        }
    }

    /// Puts an arc that took `amount` in place of a branch. False if that is not on the arc's cycle.
    fn exchange(&mut self, entering: usize, reduced: A, blocking: Blocking, amount: A) -> bool {
        let Candidate { from, to, .. } = self.pool.candidates[entering];
        let (node, branch) = self.tree.leaving(blocking);
        let old_ends = self.potentials.ends(branch.edge);
        self.pricing.prefetch(old_ends);
        if !self.potentials.exchange(branch.edge, [to, from], reduced) {
            return false;
        }
        self.tree.exchange(blocking, self.pool.room(entering) - amount, amount);
        let leaving = std::mem::replace(&mut self.slots[branch.edge as usize], entering as u32);
        if let Some(arc) = self.pool.candidates.get(leaving as usize)
            && (if arc.from == node { branch.up } else { branch.down }) == A::ZERO
        {
            self.pool.turn(leaving as usize);
        }
        self.pricing.note_exchange(old_ends, [from, to], amount == A::ZERO);
        true
    }

    fn renumber(&mut self) {
        let old_edges = self.tree.renumber();
        self.slots = old_edges.iter().map(|&edge| self.slots[edge as usize]).collect();
        self.potentials.renumber(self.tree.branches().map(|(ends, branch)| (branch.edge, ends)));
    }

    /// By node, with the first at zero.
    pub fn potentials(&self) -> Vec<A> {
        (0..self.tree.len() as u32 - 1).map(|node| self.potentials.difference(node, 0)).collect()
    }

    /// Reports the arcs numbered below `count`. `None` if an artificial arc still carries flow.
    pub fn into_optimum(self, count: usize) -> Option<Optimum> {
        let potentials = Numbers::of(self.potentials());
        let Self { pool, tree, slots, .. } = { self };
        let full = |slot| if pool.is_turned(slot) { pool.room(slot) } else { A::ZERO };
        let mut amounts = Vec::from_iter((0..pool.len()).map(full));
        for ([node, _], branch) in tree.branches() {
            let slot = slots[branch.edge as usize] as usize;
            match pool.candidates.get(slot) {
                Some(arc) if (arc.from == node) == pool.is_turned(slot) => {
                    amounts[slot] = branch.up
                }
                Some(_) => amounts[slot] = branch.down,
                None if branch.up.min(branch.down) > A::ZERO => return None,
                None => {}
            }
        }
        let loaded = amounts.into_iter().enumerate().filter(|&(_, amount)| amount > A::ZERO);
        let loaded = loaded.map(|(slot, amount)| (pool.number(slot), amount.into()));
        let flow = Numbers::of_entries(count, loaded.filter(|&(number, _)| number < count));
        Some(Optimum { flow, potentials })
    }
}
