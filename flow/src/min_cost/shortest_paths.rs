//! Successive shortest paths: send flow along a cheapest path from a surplus to a need, and
//! repeat. Paths come from SPFA, the queue-based Bellman–Ford. O(nm) for each path. This is the
//! classic path, kept short and plain.

use std::collections::VecDeque;

use super::optimum::Optimum;
use crate::arcs::Arcs;
use crate::error::Error;
use crate::int::Int;
use crate::residual::Residual;
use crate::work::Work;

pub(super) fn solve<A: Int>(
    arcs: &Arcs,
    balance: &[i128],
    work: &mut Work,
) -> Result<Option<Optimum>, Error> {
    let balance = &mut Vec::from_iter(balance.iter().map(|&amount| A::Sum::of(amount)));
    let mut graph = Residual::<A>::empty(arcs, work)?;
    // With every negative arc full there is no negative cycle, and shortest paths keep it so.
    for index in 0..graph.halves.len() {
        let half = graph.halves[index];
        if half.cost < A::ZERO {
            balance[graph.tail(index) as usize] -= half.room.widen();
            balance[half.head as usize] += half.room.widen();
            graph.push(index, half.room);
        }
    }
    while balance.iter().any(|&amount| amount > A::Sum::ZERO) {
        let tree = Tree::grow(&graph, |node| balance[node] > A::Sum::ZERO, work)?;
        let needs = (0..balance.len()).filter(|&node| balance[node] < A::Sum::ZERO);
        let Some((_, end)) = needs.filter_map(|node| Some((tree.distance[node]?, node))).min()
        else {
            return Ok(None);
        };
        let (mut start, mut path) = (end, Vec::new());
        while let Some(half) = tree.entered_by[start] {
            path.push(half);
            start = graph.tail(half) as usize;
        }
        graph.augment(&path, [start, end], balance);
    }
    let distances = Tree::grow(&graph, |_| true, work)?.distance;
    let potentials = distances.into_iter().flatten().map(Into::into).collect();
    Ok(Some(Optimum { flow: graph.into_flow(arcs), potentials }))
}

/// Cheapest paths from a set of roots.
struct Tree<A: Int> {
    distance: Vec<Option<A::Sum>>,
    entered_by: Vec<Option<usize>>,
}

impl<A: Int> Tree<A> {
    fn grow(
        graph: &Residual<A>,
        is_root: impl Fn(usize) -> bool,
        work: &mut Work,
    ) -> Result<Self, Error> {
        let nodes = 0..graph.nodes();
        let mut distance: Vec<_> =
            nodes.clone().map(|node| is_root(node).then_some(A::Sum::ZERO)).collect();
        let mut entered_by = vec![None; nodes.len()];
        let mut queued: Vec<bool> = nodes.clone().map(&is_root).collect();
        let mut queue: VecDeque<usize> = nodes.filter(|&node| is_root(node)).collect();
        while let Some(node) = queue.pop_front() {
            queued[node] = false;
            work.charge(1 + graph.leaving(node as u32).len())?;
            for index in graph.leaving(node as u32) {
                let half = graph.halves[index];
                let (next, through) =
                    (half.head as usize, distance[node].map(|d| d + half.cost.widen()));
                if half.room > A::ZERO && (distance[next].is_none() || through < distance[next]) {
                    (distance[next], entered_by[next]) = (through, Some(index));
                    if !std::mem::replace(&mut queued[next], true) {
                        queue.push_back(next);
                    }
                }
            }
        }
        Ok(Self { distance, entered_by })
    }
}
