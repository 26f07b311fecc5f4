//! What one more unit of a limit is really worth, found by raising it and solving again.
//!
//! A difference of potentials is only an upper bound. It spares the solve where it is 0.

use std::cmp::Reverse;
use std::collections::BTreeMap;
use std::time::Instant;

use flow::{Network, Solver};

use super::types::{Goal, Model, Plan, Solution};

/// Over all the solves, at most this many arcs are solved, and the solver polls this often.
const ARC_BUDGET: usize = 2_000_000;
const POLL_BUDGET: u64 = 3000;

#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub enum Raise {
    Capacity(usize),
    /// The most that a node may give or take.
    Limit(usize),
}

#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub struct Worth {
    pub more_sent: i128,
    pub saved: i128,
}

/// Each limit that `plan` reaches, with the worth of `unit` more unless the budget or the time ran out.
pub fn worths(
    model: &Model,
    plan: &Plan,
    unit: i64,
    with_arcs: bool,
    deadline: Option<Instant>,
) -> BTreeMap<Raise, Option<Worth>> {
    let is_late = || deadline.is_some_and(|deadline| Instant::now() >= deadline);
    let mut reached = reached_limits(model, plan, with_arcs);
    reached.sort_by_key(|&(_, promise)| Reverse(promise));
    let mut solves = ARC_BUDGET / (model.network.arcs().len() + model.network.node_count());
    // One solve of a very large network would cost as much as the answer did.
    solves *= usize::from(solves >= 8);
    let mut polls = 0;
    let mut worth = |raise, promise| {
        if promise == 0 {
            return Some(Worth::default());
        }
        solves = solves.checked_sub(1).filter(|_| !is_late())?;
        let raised = raised(model, raise, unit)?;
        let mut stop = || {
            polls += 1;
            polls > POLL_BUDGET || is_late()
        };
        let solution = raised.solve_in_full(&mut Solver::new(), &mut stop).ok()?;
        match (raised.check(&solution), solution) {
            (Ok(()), Solution::Optimal(better)) => Some(Worth {
                more_sent: better.sent - plan.sent,
                saved: plan.cost.checked_sub(better.cost)?,
            }),
            _ => None,
        }
    };
    reached.into_iter().map(|(raise, promise)| (raise, worth(raise, promise))).collect()
}

/// Each has its promise: 0 if the certificate still holds when it is raised, and more the more it may be worth.
fn reached_limits(model: &Model, plan: &Plan, with_arcs: bool) -> Vec<(Raise, i128)> {
    let is_near = model.marks(plan.cut.as_deref().unwrap_or_default());
    let potential = |node| plan.potentials.as_ref().and_then(|all| all.get(node)).unwrap_or(0);
    let mut reached = Vec::new();
    for (number, (arc, flow)) in model.network.arcs().zip(plan.flow.iter()).enumerate() {
        if with_arcs && arc.capacity.is_some_and(|capacity| flow == capacity.into()) {
            let cost = if model.goal == Goal::Most { 0 } else { arc.cost.into() };
            let saving = potential(arc.to).saturating_sub(potential(arc.from)).saturating_sub(cost);
            let is_cut = is_near[arc.from] && !is_near[arc.to];
            reached.push((Raise::Capacity(number), if is_cut { i128::MAX } else { saving.max(0) }));
        }
    }
    let given = model.given(&plan.flow).unwrap_or_default();
    for (&node, range) in model.ranges.iter().filter(|(_, range)| range.least != range.most) {
        let limit = if range.may_give() { range.most } else { range.least };
        if limit.map(i128::from) == given.get(node).copied() && limit != Some(0) {
            reached.push((Raise::Limit(node), 1));
        }
    }
    reached
}

fn raised(model: &Model, raise: Raise, unit: i64) -> Option<Model> {
    let (network, ranges) = (Network::new(model.network.node_count()).ok()?, model.ranges.clone());
    let mut raised = Model { network, ranges, goal: model.goal, two_way: model.two_way.clone() };
    for (number, mut arc) in model.network.arcs().enumerate() {
        if raise == Raise::Capacity(number) {
            arc.capacity = Some(arc.capacity?.checked_add(unit)?);
        }
        raised.network.add_arc(arc).ok()?;
    }
    if let Raise::Limit(node) = raise {
        let range = raised.ranges.get_mut(&node)?;
        match range.may_give() {
            true => range.most = Some(range.most?.checked_add(unit)?),
            false => range.least = Some(range.least?.checked_sub(unit)?),
        }
    }
    Some(raised)
}

#[cfg(test)]
mod tests {
    use flow::Arc;

    use super::*;
    use crate::table::model::Range;

    #[test]
    fn nothing_is_solved_again_after_the_deadline() {
        let mut network = Network::new(2).unwrap();
        network.add_arc(Arc::new(0, 1, 3)).unwrap();
        let ranges = [(0, Range::SOURCE), (1, Range::SINK)].into();
        let model = Model { network, ranges, goal: Goal::Most, two_way: Vec::new() };
        let solution = model.solve_in_full(&mut Solver::new(), &mut || false);
        let Ok(Solution::Optimal(plan)) = solution else { panic!("it has an optimum") };
        let worth = |deadline| worths(&model, &plan, 1, true, deadline)[&Raise::Capacity(0)];
        assert_eq!(worth(None), Some(Worth { more_sent: 1, saved: 0 }));
        assert_eq!(worth(Some(Instant::now())), None);
    }
}
