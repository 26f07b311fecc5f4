//! One phase of cost scaling: pushes every surplus to a need along *admissible* arcs, those with room
//! and a negative reduced cost, and lowers prices to open more. It uses partial augmentations
//! (Király and Kovács 2012) and global price updates (Goldberg 1997).

use std::collections::VecDeque;
use std::hint::select_unpredictable;
use std::ops::Range;

use super::exact::Precision;
use crate::error::Error;
use crate::int::{Int, NONE};
use crate::prefetch::prefetch;
use crate::residual::{Half, Residual};
use crate::work::Work;

/// Looking this far ahead avoids most pushes that would only come back.
const PATH_LENGTH: usize = 4;
/// A scan takes the best of this many halves, which for most nodes is all of them.
const STRETCH: usize = 16;
/// A global update costs about as much as this many relabellings of each node.
const RELABELS_PER_UPDATE: usize = 2;

/// Starts from a 0-optimal flow and ends with an ε-optimal one. False if a surplus can reach no need.
pub(super) fn refine<A: Int>(
    graph: &mut Residual<A>,
    balance: &mut [A::Sum],
    price: &mut [A::Sum],
    precision: Precision<A::Sum>,
    work: &mut Work,
) -> Result<bool, Error> {
    let nodes = balance.len();
    let mut phase = Phase {
        active: (0..nodes as u32).filter(|&node| balance[node as usize] > A::Sum::ZERO).collect(),
        current: (0..nodes as u32).map(|node| graph.leaving(node).start as u32).collect(),
        path: Vec::new(),
        relabels_left: 0,
        graph,
        balance,
        price,
        precision,
    };
    while let Some(node) = phase.active.pop_front() {
        if let Some(&soon) = phase.active.get(1) {
            prefetch(&phase.graph.halves, phase.graph.leaving(soon).start);
        }
        while phase.balance[node as usize] > A::Sum::ZERO {
            if phase.relabels_left == 0 && !phase.update_prices(work)? {
                return Ok(false);
            }
            let steps = phase.find_path(node);
            work.charge(steps)?;
            phase.push_along_path();
        }
    }
    Ok(true)
}

struct Phase<'p, A: Int> {
    graph: &'p mut Residual<A>,
    balance: &'p mut [A::Sum],
    price: &'p mut [A::Sum],
    precision: Precision<A::Sum>,
    active: VecDeque<u32>,
    /// Of a node with many halves, the stretch in which one was last admissible.
    current: Vec<u32>,
    /// Nodes, each with the half that leaves it.
    path: Vec<(u32, usize)>,
    relabels_left: usize,
}

impl<A: Int> Phase<'_, A> {
    /// The price of a half's tail at which its reduced cost is zero.
    #[inline(always)]
    fn break_even(&self, half: &Half<A>) -> A::Sum {
        self.price[half.head as usize] - half.cost.widen() * self.precision.scale
    }

    /// Grows an admissible path from `tip`, relabelling and stepping back at each dead end. It is
    /// empty if the start itself was one. Returns the steps taken.
    #[inline(always)]
    fn find_path(&mut self, mut tip: u32) -> usize {
        let mut steps = 0;
        while self.path.len() < PATH_LENGTH && self.balance[tip as usize] >= A::Sum::ZERO {
            steps += 1 + self.graph.leaving(tip).len().min(STRETCH);
            match self.scan(tip) {
                Ok(half) => {
                    self.path.push((tip, half));
                    tip = self.graph.halves[half].head;
                }
                Err(mut highest) => {
                    steps += self.graph.leaving(tip).len().saturating_sub(STRETCH);
                    let Some((before, half)) = self.path.pop() else {
                        self.relabel(tip, highest);
                        break;
                    };
                    // Counting the way back lets a node with no other way out be relabelled too.
                    highest = highest.max(
                        self.break_even(&self.graph.halves[self.graph.halves[half].twin as usize]),
                    );
                    self.relabel(tip, highest);
                    tip = before;
                }
            }
        }
        steps
    }

    /// An admissible half or, failing that, the highest price that breaks even on any with room.
    #[inline(always)]
    fn scan(&mut self, node: u32) -> Result<usize, A::Sum> {
        let (all, price) = (self.graph.leaving(node), self.price[node as usize]);
        let mut highest = -A::Sum::MAX;
        if all.len() <= STRETCH {
            let (best, highest) = self.best_half(all);
            return if price < highest { Ok(best) } else { Err(highest) };
        }
        let current = self.current[node as usize] as usize;
        for start in
            (current..all.end).step_by(STRETCH).chain((all.start..current).step_by(STRETCH))
        {
            let (best, break_even) = self.best_half(start..all.end.min(start + STRETCH));
            if price < break_even {
                self.current[node as usize] = start as u32;
                return Ok(best);
            }
            highest = highest.max(break_even);
        }
        Err(highest)
    }

    /// The half with room that breaks even at the highest price, and that price. With no branch to
    /// guess, the loads of its heads' prices overlap.
    #[inline(always)]
    fn best_half(&self, halves: Range<usize>) -> (usize, A::Sum) {
        let (mut best, mut highest) = (0, -A::Sum::MAX);
        for (index, half) in halves.clone().zip(&self.graph.halves[halves]) {
            let price = select_unpredictable(half.room > A::ZERO, self.break_even(half), highest);
            best = select_unpredictable(price > highest, index, best);
            highest = highest.max(price);
        }
        (best, highest)
    }

    #[inline(always)]
    fn relabel(&mut self, node: u32, break_even: A::Sum) {
        if break_even == -A::Sum::MAX {
            // No way leads out at all, which a global update will report.
            self.relabels_left = 0;
            return;
        }
        self.price[node as usize] = break_even - self.precision.epsilon;
        self.relabels_left = self.relabels_left.saturating_sub(1);
    }

    /// Pushes as much as each node has and each half takes, which may leave some on the way.
    #[inline(always)]
    fn push_along_path(&mut self) {
        for (node, half) in self.path.drain(..) {
            let Half { head, room, .. } = self.graph.halves[half];
            let (amount, before) =
                (self.balance[node as usize].min(room.widen()), self.balance[head as usize]);
            self.graph.push(half, A::of(amount));
            self.balance[node as usize] -= amount;
            self.balance[head as usize] += amount;
            if before <= A::Sum::ZERO && before + amount > A::Sum::ZERO {
                self.active.push_back(head);
            }
        }
    }

    /// Lowers prices just enough to give every surplus an admissible path to a need. False if one has no path.
    fn update_prices(&mut self, work: &mut Work) -> Result<bool, Error> {
        let mut rank = vec![NONE; self.price.len()];
        let Some(last) = self.rank_by_distance(&mut rank, work)? else { return Ok(false) };
        for (node, price) in self.price.iter_mut().enumerate() {
            *price -= A::Sum::of(rank[node].min(last)) * self.precision.epsilon;
        }
        self.relabels_left = RELABELS_PER_UPDATE * rank.len();
        // The width was chosen so that the rest of the range lasts until the next update.
        let is_safe = self.price.iter().all(|&price| price > -A::Sum::MAX / A::Sum::of(4));
        if is_safe { Ok(true) } else { Err(Error::Overflow) }
    }

    /// Dijkstra's algorithm on buckets, backwards from the needs. A node's rank is how many times ε
    /// its price must fall. Returns the rank at which it stopped, unless a surplus was out of reach.
    fn rank_by_distance(&self, rank: &mut [u32], work: &mut Work) -> Result<Option<u32>, Error> {
        let (epsilon, farthest) = (self.precision.epsilon, rank.len() as u32);
        let mut buckets = vec![Vec::from_iter(
            (0..farthest).filter(|&node| self.balance[node as usize] < A::Sum::ZERO),
        )];
        buckets[0].iter().for_each(|&need| rank[need as usize] = 0);
        let mut unranked = self.balance.iter().filter(|&&amount| amount > A::Sum::ZERO).count();
        let mut level = 0;
        work.charge(rank.len())?;
        while unranked > 0 {
            let Some(bucket) = buckets.get_mut(level as usize) else { return Ok(None) };
            let Some(node) = bucket.pop() else {
                level += 1;
                continue;
            };
            if rank[node as usize] != level {
                continue;
            }
            unranked -= usize::from(self.balance[node as usize] > A::Sum::ZERO);
            work.charge(self.graph.leaving(node).len())?;
            if let Some(&soon) = buckets[level as usize].last() {
                prefetch(&self.graph.halves, self.graph.leaving(soon).start);
            }
            for half in self.graph.halves[self.graph.leaving(node)].iter() {
                // The twin's reduced cost is known from here, so most twins need not be fetched.
                let (known, reduced) =
                    (rank[half.head as usize], self.break_even(half) - self.price[node as usize]);
                let is_nearer = known == NONE
                    || (known > level && reduced < A::Sum::of(known - level - 1) * epsilon);
                if is_nearer && self.graph.halves[half.twin as usize].room > A::ZERO {
                    let gap = ((reduced + epsilon) / epsilon).min(A::Sum::of(farthest - level));
                    let nearer = level as usize + gap.into() as usize;
                    rank[half.head as usize] = nearer as u32;
                    buckets.resize(buckets.len().max(nearer + 1), Vec::new());
                    buckets[nearer].push(half.head);
                }
            }
        }
        Ok(Some(level))
    }
}
