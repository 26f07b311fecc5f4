//! Flow recovery: sends surpluses that got stuck back to where they came from.
//!
//! A depth-first search upstream cancels the flow's cycles and orders the nodes, so that one sweep
//! can then undo flow with each node visited once. O(nm) at worst, and O(m) with no cycles.

use crate::Error;
use crate::int::{Int, NONE};
use crate::residual::Residual;
use crate::work::Work;

const UNSEEN: u32 = NONE;
const ORDERED: u32 = NONE - 1;

/// Afterwards no node has more surplus than it had in `initial`.
pub(super) fn return_surpluses<A: Int>(
    graph: &mut Residual<A>,
    balance: &mut [A::Sum],
    initial: &[A::Sum],
    work: &mut Work,
) -> Result<(), Error> {
    let foreign = |balance: &[A::Sum], node: usize| balance[node] - initial[node].max(A::Sum::ZERO);
    let stuck = (0..balance.len()).filter(|&node| foreign(balance, node) > A::Sum::ZERO);
    for &node in upstream_first(graph, stuck, work)?.iter().rev() {
        for half in graph.undoing(node) {
            let amount = foreign(balance, node as usize).min(graph.halves[half].room.widen());
            if amount > A::Sum::ZERO {
                graph.push(half, A::of(amount));
                balance[node as usize] -= amount;
                balance[graph.halves[half].head as usize] += amount;
            }
        }
    }
    Ok(())
}

/// The nodes that send flow to `starts`, each after all that send flow to it.
fn upstream_first<A: Int>(
    graph: &mut Residual<A>,
    starts: impl Iterator<Item = usize>,
    work: &mut Work,
) -> Result<Vec<u32>, Error> {
    // A node's depth on the path, unless it is `UNSEEN` or `ORDERED`.
    let mut depth = work.filled(graph.nodes(), UNSEEN);
    let mut current =
        work.collect((0..graph.nodes()).map(|node| graph.undoing(node as u32).start as u32));
    let (mut order, mut path) = (Vec::new(), Vec::new());
    for start in starts {
        if depth[start] == UNSEEN {
            depth[start] = 0;
            path.push(start as u32);
        }
        while let Some(&node) = path.last() {
            work.charge(4)?;
            let untried = current[node as usize] as usize..graph.undoing(node).end;
            let is_open = |&half: &usize| {
                graph.halves[half].room > A::ZERO
                    && depth[graph.halves[half].head as usize] != ORDERED
            };
            let Some(half) = untried.into_iter().find(is_open) else {
                depth[node as usize] = ORDERED;
                order.extend(path.pop());
                continue;
            };
            current[node as usize] = half as u32;
            let next = graph.halves[half].head;
            if depth[next as usize] == UNSEEN {
                depth[next as usize] = path.len() as u32;
                path.push(next);
                continue;
            }
            let cycle = depth[next as usize] as usize..path.len();
            work.charge(cycle.len())?;
            let half_at = |place: usize| current[path[place] as usize] as usize;
            let (amount, emptied) = cycle
                .clone()
                .map(|place| (graph.halves[half_at(place)].room, place))
                .fold((A::MAX, cycle.end), Ord::min);
            cycle.for_each(|place| graph.push(half_at(place), amount));
            path.drain(emptied + 1..).for_each(|node| depth[node as usize] = UNSEEN);
        }
    }
    Ok(order)
}
