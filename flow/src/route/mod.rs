//! Routing, the core of every maximum flow: move as much as possible from surpluses to needs.
//!
//! A node's `balance` is its surplus if positive and its need if negative. Routing brings balances
//! towards zero, never past it, until no surplus has a residual path to a need. On the way it holds
//! a *pseudoflow*, which keeps to the arcs' rooms but may leave any balance anywhere.

mod choice;
mod dinic;
mod distances;
mod graph;
mod ibfs;
mod layout;
pub(crate) mod matching;
mod pseudoflow;
mod push_relabel;
mod routed;
mod settle;
#[cfg(test)]
mod tests;
mod window;

pub(crate) use routed::Routed;

use crate::arcs::Arcs;
use crate::error::Error;
use crate::int::Int;
use crate::work::Work;

pub(crate) fn route<A: Int>(
    arcs: &Arcs,
    balance: &mut [A::Sum],
    work: &mut Work,
) -> Result<Routed<A>, Error> {
    let rooms = arcs.rooms::<A>();
    if !work.classic && matching::applies(arcs, &rooms, balance) {
        return matching::route(arcs, &rooms, balance, work);
    }
    let initial = balance.to_vec();
    let mut graph = layout::lay_out(arcs, &rooms, work)?;
    let cut_off = match work.classic {
        true => dinic::route(&mut graph, balance, work)?,
        false => choice::route(&mut graph, balance, work)?,
    };
    let mut flow = graph.into_flow(arcs, &rooms);
    settle::settle(arcs, &mut flow, balance, &initial, work)?;
    Ok(Routed { flow, cut_off })
}
