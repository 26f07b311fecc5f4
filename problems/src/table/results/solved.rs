//! A problem with its solution, and what follows from the two.

use std::collections::BTreeMap;
use std::sync::OnceLock;
use std::time::Instant;

use crate::table::decimal::Decimal;
use crate::table::model::{Flaw, Goal, Plan, Raise, Range, Solution, Worth, worths};
use crate::table::posed::Posed;
use crate::text::quoted;

pub struct Solved {
    pub posed: Posed,
    pub solution: Solution,
    /// Only the results for a person need these, and they take many more solves.
    worths: OnceLock<BTreeMap<Raise, Option<Worth>>>,
    /// When those solves must end.
    pub deadline: Option<Instant>,
}

/// How a node fares under a plan.
pub struct Gap {
    pub node: usize,
    /// What it may, or must, give or take.
    pub limit: i128,
    /// How much of that the plan leaves.
    pub missing: i128,
    pub gives: bool,
}

impl Solved {
    pub fn new(posed: Posed, solution: Solution) -> Self {
        Self { posed, solution, worths: OnceLock::new(), deadline: None }
    }

    pub fn check(&self) -> Result<(), String> {
        self.posed.model.check(&self.solution).map_err(|flaw| match flaw {
            Flaw::Arc(arc, fault) => {
                format!("the flow on {} {fault}", quoted(&self.posed.arc_name(arc)))
            }
            Flaw::Node(node, fault) => format!("{} {fault}", quoted(&self.posed.names[node])),
            Flaw::Other(fault) => fault.to_owned(),
        })
    }

    /// The optimum, or else the best partial plan.
    pub fn plan(&self) -> Option<&Plan> {
        match &self.solution {
            Solution::Optimal(plan) => Some(plan),
            Solution::Infeasible { partial, .. } => partial.as_ref(),
            Solution::Unbounded { .. } => None,
        }
    }

    pub fn is_infeasible(&self) -> bool {
        matches!(self.solution, Solution::Infeasible { .. })
    }

    /// The plan, if it is the answer.
    pub fn answer(&self) -> Option<&Plan> {
        self.plan().filter(|_| !self.is_infeasible() || self.posed.allows_shortage)
    }

    pub fn status(&self) -> &'static str {
        match self.answer() {
            Some(_) => "optimal",
            None if self.is_infeasible() => "infeasible",
            None => "unbounded",
        }
    }

    pub fn optimum(&self) -> Option<Decimal> {
        self.answer().map(|plan| match self.posed.model.goal {
            Goal::Most => self.posed.amount(plan.sent),
            _ => self.posed.total(plan.cost),
        })
    }

    /// Whether the plan has both an amount sent and a cost.
    pub fn has_two_values(&self) -> bool {
        self.plan().is_some_and(|plan| plan.cut.is_some() && plan.potentials.is_some())
    }

    /// Each arc that carries something, and how much.
    pub fn used_arcs(&self) -> impl Iterator<Item = (usize, flow::Arc, i128)> {
        let flows = self.plan().into_iter().flat_map(|plan| plan.flow.iter());
        let arcs = self.posed.model.network.arcs().zip(flows).enumerate();
        arcs.filter(|(_, (_, flow))| *flow != 0).map(|(number, (arc, flow))| (number, arc, flow))
    }

    /// The limits that the plan reaches, and what one more unit of each is worth.
    pub fn worths(&self) -> &BTreeMap<Raise, Option<Worth>> {
        self.worths.get_or_init(|| {
            let (model, Some(plan)) = (&self.posed.model, self.plan()) else {
                return BTreeMap::new();
            };
            let partial = self.is_infeasible().then(|| model.partial());
            let unit = 10i64.pow(self.posed.amount_places);
            let with_arcs = !self.posed.is_pairing();
            worths(partial.as_ref().unwrap_or(model), plan, unit, with_arcs, self.deadline)
        })
    }

    /// What one more unit gains for the optimum.
    pub fn gain(&self, worth: Worth) -> Decimal {
        match self.posed.model.goal {
            Goal::Most => self.posed.amount(worth.more_sent),
            _ => self.posed.gain(worth.saved),
        }
    }

    /// The nodes that get less than they must, or pass on less than they must.
    pub fn shortages(&self) -> Vec<Gap> {
        self.gaps(|range| {
            range.least.filter(|_| range.must_give()).or(range.most.filter(|_| range.must_take()))
        })
    }

    /// The supplies and places that stay unused.
    pub fn left_over(&self) -> Vec<Gap> {
        self.gaps(|range| match range.may_give() {
            _ if range.least == range.most => None,
            true => range.most,
            false => range.least.filter(|_| !range.must_take() || self.posed.is_pairing()),
        })
    }

    fn gaps(&self, limit: impl Fn(Range) -> Option<i64>) -> Vec<Gap> {
        let model = &self.posed.model;
        let Some(given) = self.plan().and_then(|plan| model.given(&plan.flow)) else {
            return Vec::new();
        };
        let gap = |(&node, &range)| {
            let (limit, node): (i128, usize) = (limit(range)?.into(), node);
            let missing =
                (limit.abs() - given[node].saturating_mul(limit.signum())).min(limit.abs());
            (missing > 0).then_some(Gap { node, limit: limit.abs(), missing, gives: limit > 0 })
        };
        model.ranges.iter().filter_map(gap).collect()
    }
}
