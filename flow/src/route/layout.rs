//! Lays a network out as a [`Graph`]. On an easy problem this takes as long as routing does.

use super::graph::{Graph, Half};
use crate::arcs::Arcs;
use crate::error::Error;
use crate::grouped::{advance, running_sums};
use crate::int::{Int, NONE};
use crate::prefetch::prefetch;
use crate::work::Work;

/// A node with more halves than this is a hub, which is never searched. That keeps the search linear.
const LONGEST_SEARCH: usize = 128;

/// How many halves ahead the loops here ask for memory.
const AHEAD: usize = 16;

pub(super) fn lay_out<A: Int>(
    arcs: &Arcs,
    rooms: &[A],
    work: &mut Work,
) -> Result<Graph<A>, Error> {
    work.charge(2 * arcs.count() + arcs.nodes())?;
    let mut graph = Graph::of_own_arcs(arcs, rooms);
    let paired = if graph.is_often_two_way() { graph.pair_opposites() } else { 0 };
    graph.is_two_way = 2 * paired > graph.halves.len();
    if paired < graph.halves.len() {
        graph.add_ways_back();
    }
    Ok(graph)
}

impl<A: Int> Graph<A> {
    /// One half for each arc, with no twin yet.
    fn of_own_arcs(arcs: &Arcs, rooms: &[A]) -> Self {
        // Counts stand two places late, so that using them as cursors leaves each start in place.
        let mut starts = vec![0; arcs.nodes() + 2];
        let mut halves = Vec::with_capacity(2 * arcs.count());
        let (mut previous, mut is_sorted) = (0, true);
        for ([from, head], room) in arcs.links_with(rooms) {
            starts[from as usize + 2] += 1;
            halves.push(Half { head, back: NONE, room });
            (previous, is_sorted) = (from, is_sorted & (previous <= from));
        }
        running_sums(&mut starts);
        if is_sorted {
            starts.remove(0);
        } else {
            for ([from, head], room) in arcs.links_with(rooms) {
                let place = advance(&mut starts[from as usize + 1]);
                halves[place as usize] = Half { head, back: NONE, room };
            }
            starts.pop();
        }
        Self { starts, halves, is_two_way: false }
    }

    /// Whether a search for opposite arcs would repay its time.
    fn is_often_two_way(&self) -> bool {
        let has_opposite = |&(tail, half): &(u32, Half<A>)| {
            self.halves_of(half.head).iter().take(LONGEST_SEARCH).any(|other| other.head == tail)
        };
        4 * self.sample().filter(has_opposite).count() >= self.sample().len()
    }

    /// Makes twins of opposite arcs, and returns how many halves found one.
    fn pair_opposites(&mut self) -> usize {
        let (mut paired, mut between_hubs) = (0, Vec::new());
        for node in 0..self.nodes() as u32 {
            let is_hub = self.leaving(node).len() > LONGEST_SEARCH;
            for place in self.leaving(node) {
                self.prefetch_opposites(place);
                let Half { head, back: NONE, .. } = self.halves[place] else { continue };
                let others = self.leaving(head);
                if others.len() <= LONGEST_SEARCH {
                    let is_opposite = |other: &Half<A>| other.head == node && other.back == NONE;
                    if let Some(offset) = self.halves[others.clone()].iter().position(is_opposite) {
                        paired += self.pair(place, others.start + offset);
                    }
                } else if is_hub {
                    between_hubs.push(([node.min(head), node.max(head)], place as u32));
                }
            }
        }
        // Of the halves between two hubs, those that leave the first now come first.
        between_hubs.sort_unstable();
        for run in between_hubs.chunk_by(|a, b| a.0 == b.0) {
            let first_hub = self.leaving(run[0].0[0]);
            let places = run.iter().map(|&(_, place)| place as usize);
            let there = places.clone().take_while(|place| first_hub.contains(place));
            let back = places.skip_while(|place| first_hub.contains(place));
            paired += there.zip(back).map(|(place, twin)| self.pair(place, twin)).sum::<usize>();
        }
        paired
    }

    #[inline(always)]
    fn prefetch_opposites(&self, place: usize) {
        if let Some([soon, .., later]) = self.halves.get(place + AHEAD..place + 2 * AHEAD) {
            prefetch(&self.starts, later.head as usize);
            if soon.back == NONE {
                let first = self.starts[soon.head as usize] as usize;
                prefetch(&self.halves, first);
                prefetch(&self.halves, first + 5);
            }
        }
    }

    /// Makes twins of two halves if one link can hold both their rooms. Returns how many it paired.
    #[inline(always)]
    fn pair(&mut self, place: usize, twin: usize) -> usize {
        if self.halves[place].room > A::MAX - self.halves[twin].room {
            return 0;
        }
        self.halves[place].back = (twin as u32) << 1 | 1;
        self.halves[twin].back = (place as u32) << 1 | 1;
        2
    }

    /// Moves each node's halves up to make space, and gives every lone half an empty twin there.
    fn add_ways_back(&mut self) {
        // How far each node's halves move, which is how many the nodes before it gain.
        let mut shifts = vec![0; self.starts.len()];
        for half in &self.halves {
            shifts[half.head as usize + 1] += u32::from(half.back == NONE);
        }
        let gained = running_sums(&mut shifts);
        self.halves.resize(self.halves.len() + gained, Half::default());
        for node in (0..self.nodes()).rev() {
            let (places, shift) = (self.leaving(node as u32), shifts[node] as usize);
            let halves = &mut self.halves[places.start..places.end + shift];
            for place in (0..places.len()).rev() {
                let half = halves[place];
                let back = half.back.saturating_add(2 * shifts[half.head as usize]);
                halves[place + shift] = Half { back, ..half };
            }
        }
        let mut vacant = Vec::from_iter(self.starts[1..].iter().zip(&shifts).map(|(a, b)| a + b));
        let halves = self.halves.as_mut_slice();
        for ((own, &shift), node) in self.starts.windows(2).zip(&shifts).zip(0..) {
            for place in own[0] + shift..own[1] + shift {
                let half = &mut halves[place as usize];
                if half.back == NONE {
                    let twin = advance(&mut vacant[half.head as usize]);
                    half.back = twin << 1;
                    halves[twin as usize] =
                        Half { head: node, back: place << 1 | 1, room: A::ZERO };
                }
            }
        }
        self.starts.iter_mut().zip(shifts).for_each(|(start, shift)| *start += shift);
    }
}
