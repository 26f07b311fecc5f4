//! Routing, the core of every maximum flow: move as much as possible from surpluses to needs.
//!
//! A node's `balance` is its surplus if positive and its need if negative. Each algorithm brings
//! balances towards zero, never past it, until no surplus has a residual path to a need.

mod dinic;
pub(crate) mod matching;
mod pseudoflow;
mod recovery;

use crate::arcs::Arcs;
use crate::int::Int;
use crate::residual::Residual;
use crate::work::Work;
use crate::{Error, Numbers};

pub(crate) struct Routed {
    pub flow: Numbers,
    /// A set of nodes that no residual arc leaves, with every remaining surplus and no need.
    pub cut_off: Vec<bool>,
}

pub(crate) fn route<A: Int>(
    arcs: &Arcs,
    balance: &mut [A::Sum],
    work: &mut Work,
) -> Result<Routed, Error> {
    if !work.classic && matching::applies::<A>(arcs, balance) {
        return matching::route::<A>(arcs, balance, work);
    }
    let mut graph = Residual::<A>::new(arcs, work)?;
    if work.classic {
        dinic::route(&mut graph, balance, work)?;
    } else {
        let initial = work.collect(balance.iter().copied());
        pseudoflow::route(&mut graph, balance, work)?;
        recovery::return_surpluses(&mut graph, balance, &initial, work)?;
    }
    let cut_off = reached_by_surpluses(&graph, balance, work)?;
    let flow = graph.into_flow(arcs);
    Ok(Routed { flow, cut_off })
}

fn reached_by_surpluses<A: Int>(
    graph: &Residual<A>,
    balance: &[A::Sum],
    work: &mut Work,
) -> Result<Vec<bool>, Error> {
    work.charge(graph.halves.len())?;
    let mut reached: Vec<bool> = balance.iter().map(|&amount| amount > A::Sum::ZERO).collect();
    let mut queue = work.collect((0..balance.len() as u32).filter(|&node| reached[node as usize]));
    let mut next = 0;
    while let Some(&node) = queue.get(next) {
        next += 1;
        for half in &graph.halves[graph.leaving(node)] {
            if half.room > A::ZERO && !std::mem::replace(&mut reached[half.head as usize], true) {
                queue.push(half.head);
            }
        }
    }
    Ok(reached)
}
