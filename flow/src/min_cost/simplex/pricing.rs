//! Chooses the arc that enters the tree, by block search (Grigoriadis 1986) with a shortlist.
//!
//! Each search prices the next block of the pool and the best arcs left from earlier searches. New
//! good arcs mostly appear beside the last pivot, so it looks there too if that moved no flow, or good
//! arcs are scarce. Looking there always would send one trickle after another round ever longer detours.

use super::pool::{Candidate, Pool};
use super::potentials::Potentials;
use crate::error::Error;
use crate::grouped::Grouped;
use crate::int::Int;
use crate::prefetch::prefetch;
use crate::work::Work;

/// A longer shortlist goes stale before it is used.
const SHORTLIST: usize = 8;
/// A block has √m arcs over this. Larger ones leave a region before it has settled, and on a wide
/// network the cycles then grow long.
const BLOCKS_PER_ROOT: usize = 4;
/// An arc is poor if its gain has this many binary figures fewer than is usual of late.
const POOR_BY: usize = 3;
/// While the best is poor, a search prices one more arc for this many steps of a recent pivot.
const STEPS_PER_ARC: usize = 2;
/// How many pivots count as recent, when it comes to their steps, their gains, and a block that gave nothing.
const RECENT_PIVOTS: usize = 64;
const SCARCE_PIVOTS: usize = 8;
/// A node with more arcs than this is not worth pricing for the sake of one pivot.
const LOCAL_DEGREE: usize = 32;
/// This many narrow candidates fit in one line of the cache.
const CANDIDATES_PER_LINE: usize = 5;

pub(super) struct Pricing<A> {
    /// Reduced costs, all negative, with their slots.
    shortlist: Vec<(A, u32)>,
    next_block: usize,
    recent_steps: usize,
    recent_figures: usize,
    /// For how many more searches good arcs are taken to be scarce.
    scarce_for: usize,
    /// The slots of each node's arcs. It need not have them all.
    by_node: Grouped<u32>,
    /// The ends of the arcs that last left and entered the tree.
    touched: Vec<u32>,
    was_degenerate: bool,
}

impl<A: Int> Pricing<A> {
    pub fn new(by_node: Grouped<u32>) -> Self {
        let (shortlist, touched) = Default::default();
        Self {
            shortlist,
            next_block: 0,
            recent_steps: 0,
            recent_figures: 0,
            scarce_for: 0,
            was_degenerate: false,
            by_node,
            touched,
        }
    }

    /// Starts the next search at this slot.
    pub fn seek(&mut self, slot: usize) {
        self.next_block = slot;
    }

    /// Asks for the arcs at these nodes, which the next search may look at.
    #[inline(always)]
    pub fn prefetch(&self, ends: [u32; 2]) {
        ends.into_iter().for_each(|node| prefetch(self.by_node.of(node), 0));
    }

    pub fn note_exchange(&mut self, leaving: [u32; 2], entering: [u32; 2], is_degenerate: bool) {
        self.touched
            .extend(entering.into_iter().filter(|node| !leaving.contains(node)).chain(leaving));
        self.was_degenerate = is_degenerate;
    }

    pub fn note_pivot(&mut self, steps: usize) {
        self.recent_steps = self.recent_steps - self.recent_steps / RECENT_PIVOTS + steps;
    }

    /// A negative reduced cost and its slot, unless there is none in the whole pool.
    pub fn find_entering(
        &mut self,
        pool: &Pool<A>,
        potentials: &Potentials<A>,
        work: &mut Work,
    ) -> Result<Option<(A, u32)>, Error> {
        let reduced_cost = |arc: &Candidate<A>| arc.cost + potentials.difference(arc.from, arc.to);
        let mut bar = self.refresh_shortlist(|slot| reduced_cost(&pool.candidates[slot as usize]));
        if self.was_degenerate || self.scarce_for > 0 {
            self.search_locally(bar, pool, reduced_cost);
        }
        self.touched.clear();
        self.scarce_for = self.scarce_for.saturating_sub(1);

        let block = pool.len().isqrt() / BLOCKS_PER_ROOT + SHORTLIST;
        let patience = self.recent_steps / (RECENT_PIVOTS * STEPS_PER_ARC);
        let (listed, mut seen, mut best) = (self.shortlist.len(), 0, None);
        while seen < pool.len() {
            let start = if self.next_block == pool.len() { 0 } else { self.next_block };
            self.next_block = pool.len().min(start + block);
            seen += self.next_block - start;
            work.charge(self.next_block - start)?;
            let mut arcs = pool.candidates[start..self.next_block].iter();
            while let Some(reduced) = arcs.by_ref().map(reduced_cost).find(|&reduced| reduced < bar)
            {
                bar = reduced;
                self.shortlist.push((reduced, (self.next_block - arcs.len() - 1) as u32));
            }
            if self.shortlist.len() == listed && listed <= SHORTLIST / 2 {
                self.scarce_for = SCARCE_PIVOTS;
            }
            best = self.shortlist.iter().copied().min();
            if best.is_some_and(|(reduced, _)| seen > patience || !self.is_poor(reduced)) {
                break;
            }
        }
        // The next block can load while the pivot is made.
        let coming = (self.next_block..self.next_block + block).step_by(CANDIDATES_PER_LINE);
        coming.for_each(|slot| prefetch(&pool.candidates, slot));
        self.recent_figures -= self.recent_figures / RECENT_PIVOTS;
        self.recent_figures += best.map_or(0, |(reduced, _)| figures(reduced));
        Ok(best)
    }

    fn is_poor(&self, reduced: A) -> bool {
        figures(reduced) + POOR_BY * RECENT_PIVOTS < self.recent_figures / RECENT_PIVOTS
    }

    /// Keeps the best that are still negative, and returns what an arc must beat to join them.
    #[inline(always)]
    fn refresh_shortlist(&mut self, reduced_cost: impl Fn(u32) -> A) -> A {
        self.shortlist.retain_mut(|(reduced, slot)| {
            *reduced = reduced_cost(*slot);
            *reduced < A::ZERO
        });
        if self.shortlist.len() <= SHORTLIST {
            return A::ZERO;
        }
        let (_, &mut (bar, _), _) = self.shortlist.select_nth_unstable(SHORTLIST);
        self.shortlist.truncate(SHORTLIST);
        bar
    }

    #[inline(always)]
    fn search_locally(
        &mut self,
        bar: A,
        pool: &Pool<A>,
        reduced_cost: impl Fn(&Candidate<A>) -> A,
    ) {
        let near = self.touched.iter().map(|&node| self.by_node.of(node));
        let near = near.filter(|slots| slots.len() <= LOCAL_DEGREE);
        near.clone().flatten().for_each(|&slot| prefetch(&pool.candidates, slot as usize));
        for slots in near {
            let priced =
                slots.iter().map(|&slot| (reduced_cost(&pool.candidates[slot as usize]), slot));
            self.shortlist.extend(priced.filter(|&(reduced, _)| reduced < bar));
        }
    }
}

/// The binary figures of a negative number, in parts that are fine enough for a running mean.
fn figures<A: Int>(reduced: A) -> usize {
    Into::<i128>::into(-reduced).ilog2() as usize * RECENT_PIVOTS
}
