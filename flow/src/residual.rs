//! The residual network in packed form: each arc is two halves, grouped by the node they leave.

use std::ops::Range;

use crate::arcs::{Arcs, Link};
use crate::error::Error;
use crate::grouped::{advance, in_batches, running_sums};
use crate::int::Int;
use crate::numbers::Numbers;
use crate::work::Work;

#[derive(Clone, Copy, Default)]
pub(crate) struct Half<A> {
    pub head: u32,
    /// The half that runs the other way.
    pub twin: u32,
    /// How much more can be pushed.
    pub room: A,
    pub cost: A,
}

pub(crate) struct Residual<A: Int> {
    /// Node `v` has its forward halves from `starts[2v]`, then its backward ones from `starts[2v + 1]`.
    starts: Vec<u32>,
    pub halves: Vec<Half<A>>,
}

impl<A: Int> Residual<A> {
    pub fn empty(arcs: &Arcs, work: &mut Work) -> Result<Self, Error> {
        Self::of(arcs, arcs.links(), |_| A::ZERO, work)
    }

    /// `flow` gives an arc's flow from its number.
    pub fn of(
        arcs: &Arcs,
        links: impl Iterator<Item = Link<A>> + Clone,
        flow: impl Fn(usize) -> A,
        work: &mut Work,
    ) -> Result<Self, Error> {
        let (nodes, state) = (arcs.nodes(), |number| (flow(number), arcs.cost::<A>(number)));
        // Counts stand two places late, so that using them as cursors leaves each start in place.
        let mut starts = vec![0_u32; 2 * nodes + 2];
        in_batches(links.clone(), |batch| {
            for link in batch {
                starts[2 * link.from as usize + 2] += 1;
                starts[2 * link.to as usize + 3] += 1;
            }
        });
        let total = running_sums(&mut starts);
        work.charge(total + nodes)?;
        let mut halves = vec![Half::default(); total];
        in_batches(links.map(|link| (link, [0; 2], state(link.number))), |batch| {
            for (link, places, _) in batch.iter_mut() {
                let cursors = [2 * link.from as usize + 1, 2 * link.to as usize + 2];
                *places = cursors.map(|cursor| advance(&mut starts[cursor]));
            }
            for &mut (link, [forward, backward], (flow, cost)) in batch {
                halves[forward as usize] =
                    Half { head: link.to, twin: backward, room: link.room - flow, cost };
                halves[backward as usize] =
                    Half { head: link.from, twin: forward, room: flow, cost: -cost };
            }
        });
        Ok(Self { starts, halves })
    }

    pub fn nodes(&self) -> usize {
        self.starts.len() / 2 - 1
    }

    /// All the halves that leave `node`.
    #[inline(always)]
    pub fn leaving(&self, node: u32) -> Range<usize> {
        let starts = &self.starts[2 * node as usize..][..3];
        starts[0] as usize..starts[2] as usize
    }

    #[inline(always)]
    pub fn tail(&self, half: usize) -> u32 {
        self.halves[self.halves[half].twin as usize].head
    }

    #[inline(always)]
    pub fn push(&mut self, half: usize, amount: A) {
        let forward = &mut self.halves[half];
        forward.room -= amount;
        let twin = forward.twin as usize;
        self.halves[twin].room += amount;
    }

    /// Pushes all that fits along the halves of a `path` from a surplus to a need.
    pub fn augment(&mut self, path: &[usize], [start, end]: [usize; 2], balance: &mut [A::Sum]) {
        let rooms = path.iter().map(|&half| self.halves[half].room.widen());
        let amount = rooms.fold(balance[start].min(-balance[end]), Ord::min);
        path.iter().for_each(|&half| self.push(half, A::of(amount)));
        balance[start] -= amount;
        balance[end] += amount;
    }

    /// Reports the flow on each of the `links` that built this, by retracing where they were put.
    pub fn report(
        mut self,
        links: impl Iterator<Item = Link<A>>,
        mut report: impl FnMut(usize, A),
    ) {
        in_batches(links.map(|link| (link, 0)), |batch| {
            for (link, forward) in batch.iter_mut() {
                *forward = advance(&mut self.starts[2 * link.from as usize]);
            }
            for (link, forward) in batch.iter_mut() {
                link.room -= self.halves[*forward as usize].room;
            }
            batch.iter().for_each(|(link, _)| report(link.number, link.room));
        });
    }

    pub fn into_flow(self, arcs: &Arcs) -> Numbers {
        let mut flow = Numbers::zeros(arcs.count());
        self.report(arcs.links(), |number, amount| flow.set(number, amount.into()));
        flow
    }
}
