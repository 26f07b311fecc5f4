//! A network as the algorithms see it: every arc carries from 0 to a finite, positive `room`.

use std::borrow::Cow;

use crate::grouped::Grouped;
use crate::int::{Int, NONE};
use crate::network::Network;
use crate::network::UNLIMITED;
use crate::numbers::Numbers;

#[derive(Clone, Copy)]
pub(crate) struct Arcs<'n> {
    pub network: &'n Network,
    /// More than some optimum puts on any arc. Larger and unlimited rooms are cut down to it.
    pub ceiling: i128,
    /// Arcs that touch these nodes are left out.
    pub terminals: [u32; 2],
}

#[derive(Clone, Copy)]
pub(crate) struct Link<A> {
    /// The arc's number in the network.
    pub number: usize,
    pub from: u32,
    pub to: u32,
    pub room: A,
}

impl<'n> Arcs<'n> {
    pub fn new(network: &'n Network, ceiling: i128) -> Self {
        Self { network, ceiling, terminals: [NONE; 2] }
    }

    pub fn nodes(&self) -> usize {
        self.network.nodes
    }

    /// How many arcs the network has; some may be left out of [`links`](Self::links).
    pub fn count(&self) -> usize {
        self.network.ends.len()
    }

    #[inline(always)]
    pub fn room(&self, number: usize) -> i128 {
        // As an unsigned number, `UNLIMITED` is the largest of all.
        (self.network.room.at(number) as u128).min(self.ceiling as u128) as i128
    }

    /// Every arc's room, copied only if some must be cut down or the width differs.
    pub fn rooms<A: Int>(&self) -> Cow<'n, [A]> {
        let (least, largest) = self.network.room.span();
        match self.network.room.as_slice() {
            Some(rooms) if least != UNLIMITED && largest <= self.ceiling => Cow::Borrowed(rooms),
            _ => (0..self.count()).map(|number| A::of(self.room(number))).collect(),
        }
    }

    /// Whether an arc can move flow between two different inner nodes.
    #[inline(always)]
    pub fn is_link<A: Int>(&self, [from, to]: [u32; 2], room: A) -> bool {
        let [source, sink] = self.terminals;
        let is_inner = |node| (node != source) & (node != sink);
        (from != to) & is_inner(from) & is_inner(to) & (room > A::ZERO)
    }

    /// The ends and rooms of the arcs that are [links](Self::is_link), given all their `rooms`.
    #[inline(always)]
    pub fn links_with<A: Int>(&self, rooms: &[A]) -> impl Iterator<Item = ([u32; 2], A)> + Clone {
        let arcs = *self;
        let all = self.network.ends.iter().copied().zip(rooms.iter().copied());
        all.filter(move |&(ends, room)| arcs.is_link(ends, room))
    }

    pub fn largest_room(&self) -> i128 {
        match self.network.room.span() {
            (UNLIMITED, _) => self.ceiling,
            (_, largest) => largest.min(self.ceiling),
        }
    }

    #[inline(always)]
    pub fn cost<A: Int>(&self, number: usize) -> A {
        A::of(self.network.cost.at(number))
    }

    #[inline(always)]
    pub fn link<A: Int>(&self, number: usize) -> Link<A> {
        let [from, to] = self.network.ends[number];
        Link { number, from, to, room: A::of(self.room(number)) }
    }

    pub fn largest_cost(&self) -> i128 {
        let (least, greatest) = self.network.cost.span();
        greatest.max(-least)
    }

    /// The arcs that are [links](Self::is_link), in order.
    #[inline(always)]
    pub fn links<A: Int>(&self) -> impl Iterator<Item = Link<A>> + Clone + 'n {
        let arcs = *self;
        self.network.ends.iter().enumerate().filter_map(
            #[inline(always)]
            move |(number, &[from, to])| {
                let room = A::of(arcs.room(number));
                arcs.is_link([from, to], room).then_some(Link { number, from, to, room })
            },
        )
    }
}

/// The arcs of a shortest path that uses only `usable` ones, by breadth-first search. O(m log m).
pub(crate) fn path(
    network: &Network,
    [start, end]: [u32; 2],
    usable: impl Fn(usize) -> bool,
) -> Option<Vec<usize>> {
    let ends = &network.ends;
    let mut by_tail: Vec<usize> = (0..ends.len()).filter(|&arc| usable(arc)).collect();
    by_tail.sort_by_key(|&arc| ends[arc][0]);
    let mut entered_by = vec![NONE; network.nodes];
    let mut queue = std::collections::VecDeque::from([start]);
    while let Some(mut node) = queue.pop_front() {
        if node == end {
            let mut path = Vec::new();
            while node != start {
                let arc = entered_by[node as usize] as usize;
                path.push(arc);
                node = ends[arc][0];
            }
            path.reverse();
            return Some(path);
        }
        let first = by_tail.partition_point(|&arc| ends[arc][0] < node);
        for &arc in by_tail[first..].iter().take_while(|&&arc| ends[arc][0] == node) {
            let next = ends[arc][1];
            if next != start && entered_by[next as usize] == NONE {
                entered_by[next as usize] = arc as u32;
                queue.push_back(next);
            }
        }
    }
    None
}

impl Network {
    /// The largest source side of a minimum cut: the nodes that can send no more to `sink` beside
    /// this maximum `flow`, in increasing order.
    ///
    /// This serves flowd's Python package and is not promised. It takes O(n + m) time.
    #[doc(hidden)]
    pub fn largest_cut(&self, flow: &Numbers, sink: usize) -> Vec<usize> {
        let mut openings = Vec::new();
        for (number, &[from, to]) in self.ends.iter().enumerate() {
            let amount = flow.at(number);
            openings.extend((amount != self.room.at(number)).then_some((to, from)));
            openings.extend((amount > 0).then_some((from, to)));
        }
        let senders = Grouped::new(self.nodes, openings.iter().copied());
        let mut reaches_sink = vec![false; self.nodes];
        reaches_sink[sink] = true;
        let mut waiting = vec![sink as u32];
        while let Some(node) = waiting.pop() {
            for &sender in senders.of(node) {
                if !std::mem::replace(&mut reaches_sink[sender as usize], true) {
                    waiting.push(sender);
                }
            }
        }
        (0..self.nodes).filter(|&node| !reaches_sink[node]).collect()
    }
}
