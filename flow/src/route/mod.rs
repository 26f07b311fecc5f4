//! Routing, the core of every maximum flow: move as much as possible from surpluses to needs.
//!
//! A node's `balance` is its surplus if positive and its need if negative. Each algorithm brings
//! balances towards zero, never past it, until no surplus has a residual path to a need.

mod dinic;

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
    let mut graph = Residual::<A>::new(arcs, work)?;
    let cut_off = dinic::route(&mut graph, balance, work)?;
    Ok(Routed { flow: graph.into_flow(arcs), cut_off })
}
