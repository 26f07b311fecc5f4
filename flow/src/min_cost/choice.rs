//! Chooses the algorithm and the width of its integers, by measuring the problem.

use super::{Optimum, shortest_paths};
use crate::Error;
use crate::arcs::Arcs;
use crate::int::{Int, in_narrowest};
use crate::work::Work;

/// `None` if no flow is feasible.
pub(super) fn optimum(
    arcs: &Arcs,
    balance: &[i128],
    work: &mut Work,
) -> Result<Option<Optimum>, Error> {
    let (least_cost, greatest_cost) = arcs.network.cost.span();
    let largest = arcs.ceiling.max(greatest_cost).max(-least_cost);
    in_narrowest!(largest, choose(arcs, balance, work))
}

fn choose<A: Int>(
    arcs: &Arcs,
    balance: &[i128],
    work: &mut Work,
) -> Result<Option<Optimum>, Error> {
    let mut balance = work.collect(balance.iter().map(|&amount| A::Sum::of(amount)));
    shortest_paths::solve::<A>(arcs, &mut balance, work)
}
