//! The residual network that routing works on: halves of links, grouped by the node they leave.
//!
//! A node's halves are its own arcs in input order, and then the ways back along others' arcs. Two
//! opposite arcs serve as each other's way back, which halves an undirected network.

use std::ops::Range;

use super::window::Window;
use crate::arcs::Arcs;
use crate::grouped::advance;
use crate::int::Int;

/// Enough halves to tell a share to within a few in a hundred.
const SAMPLE: usize = 256;

#[derive(Clone, Copy, Default)]
pub(super) struct Half<A> {
    pub head: u32,
    /// Twice the place of the half that runs the other way, plus 1 if that has room.
    pub back: u32,
    /// How much more can be pushed.
    pub room: A,
}

impl<A: Int> Half<A> {
    #[inline(always)]
    pub fn twin(&self) -> u32 {
        self.back >> 1
    }

    #[inline(always)]
    pub fn has_room(&self) -> bool {
        self.room > A::ZERO
    }

    /// Known without a visit to the twin, which is likely to miss the cache.
    #[inline(always)]
    pub fn twin_has_room(&self) -> bool {
        self.back & 1 == 1
    }
}

impl<A: Int> Window<'_, Half<A>> {
    /// A negative amount goes the other way.
    #[inline(always)]
    pub fn push(&mut self, half: u32, amount: A) {
        let (twin, room) = (self[half].twin(), self[half].room - amount);
        let backward = &mut self[twin];
        backward.room += amount;
        backward.back = half << 1 | u32::from(room > A::ZERO);
        let back = twin << 1 | u32::from(backward.has_room());
        (self[half].back, self[half].room) = (back, room);
    }
}

pub(super) struct Graph<A> {
    /// Whether most arcs have an opposite.
    pub is_two_way: bool,
    pub starts: Vec<u32>,
    pub halves: Vec<Half<A>>,
}

impl<A: Int> Graph<A> {
    pub fn nodes(&self) -> usize {
        self.starts.len() - 1
    }

    /// The places of the halves that leave `node`.
    #[inline(always)]
    pub fn leaving(&self, node: u32) -> Range<usize> {
        let starts = &self.starts[node as usize..][..2];
        starts[0] as usize..starts[1] as usize
    }

    #[inline(always)]
    pub fn halves_of(&self, node: u32) -> &[Half<A>] {
        &self.halves[self.leaving(node)]
    }

    #[inline(always)]
    pub fn push(&mut self, half: u32, amount: A) {
        Window::new(&mut self.halves).push(half, amount);
    }

    /// The flow on each of the `arcs` that built this, found by retracing where they were put.
    pub fn into_flow(mut self, arcs: &Arcs, rooms: &[A]) -> Vec<A> {
        let flow_on = |(&ends, &room): (&[u32; 2], &A)| {
            if !arcs.is_link(ends, room) {
                return A::ZERO;
            }
            let place = advance(&mut self.starts[ends[0] as usize]);
            (room - self.halves[place as usize].room).max(A::ZERO)
        };
        arcs.network.ends.iter().zip(rooms).map(flow_on).collect()
    }

    /// Some halves from all over the network, with their tails. A small network gives none.
    pub fn sample(&self) -> impl ExactSizeIterator<Item = (u32, Half<A>)> {
        const GOLDEN_RATIO: u32 = 0x9e37_79b9;
        let count = self.halves.len();
        (0..SAMPLE.min(count / 8) as u32).map(move |draw| {
            let place = ((u64::from(draw.wrapping_mul(GOLDEN_RATIO)) * count as u64) >> 32) as u32;
            let tail = self.starts.partition_point(|&start| start <= place) - 1;
            (tail as u32, self.halves[place as usize])
        })
    }
}
