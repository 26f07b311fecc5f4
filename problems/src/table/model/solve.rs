//! Reduces a model to `flow`'s problems. Hubs, added after the model's own nodes, take up the ranges.

use std::borrow::Cow;

use flow::{Arc, Error, MaxFlow, MinCostFlow, MinCostMaxFlow, Network, Numbers, Solver};

use super::check::strands;
use super::types::{Goal, Model, Plan, Range, Solution};
use crate::problem::Stop;

impl Model {
    /// If there is no feasible flow, it finds the best partial plan too.
    pub fn solve(&self, solver: &mut Solver, stop: Stop) -> Result<Solution, Error> {
        Ok(match self.solve_in_full(solver, stop)? {
            Solution::Infeasible { stranded, .. } if self.goal == Goal::Cheapest => {
                let partial = match self.partial().solve_in_full(solver, stop)? {
                    Solution::Optimal(plan) => Some(plan),
                    _ => None,
                };
                Solution::Infeasible { stranded, partial }
            }
            solution => solution,
        })
    }

    pub fn solve_in_full(&self, solver: &mut Solver, stop: Stop) -> Result<Solution, Error> {
        let solution = match self.goal {
            Goal::Cheapest => {
                let outcome = solver.min_cost_flow(&self.with_one_hub()?, stop)?;
                solution_of(outcome, 0, None)
            }
            _ if self.network.arcs().any(|arc| arc.lower != 0) => {
                self.most_with_lower_bounds(solver, stop)?
            }
            _ => self.most(solver, stop)?,
        };
        Ok(self.without_hubs(solution))
    }

    /// Each node gives one end of its range, and an arc to or from the hub makes up the difference.
    fn with_one_hub(&self) -> Result<Network, Error> {
        let mut network = self.network.clone();
        let total: Option<i128> =
            self.ranges.values().map(|range| range.most.map(i128::from)).sum();
        // If the supplies just meet the demands, none can be spared.
        let hub = if total == Some(0) { None } else { Some(network.add_node()?) };
        for (&node, &Range { least, most }) in &self.ranges {
            let given = most.or(least).unwrap_or(0);
            network.add_supply(node, given)?;
            let Some(hub) = hub else { continue };
            network.add_supply(hub, -given)?;
            match (least, most) {
                _ if least == most => continue,
                (Some(least), Some(most)) => network.add_arc(Arc::new(
                    node,
                    hub,
                    most.checked_sub(least).ok_or(Error::Overflow)?,
                )),
                (None, _) => network.add_arc(Arc::unlimited(node, hub)),
                (_, None) => network.add_arc(Arc::unlimited(hub, node)),
            }?;
        }
        Ok(network)
    }

    /// The network with one source and one sink, which are hubs unless it has just those already.
    fn with_terminals(&self) -> Result<(Cow<'_, Network>, [usize; 2]), Error> {
        let only = |wanted: Range| {
            self.ranges.iter().find(|(_, range)| **range == wanted).map(|(&node, _)| node)
        };
        if self.ranges.len() == 2
            && let (Some(source), Some(sink)) = (only(Range::SOURCE), only(Range::SINK))
        {
            return Ok((Cow::Borrowed(&self.network), [source, sink]));
        }
        let mut network = self.network.clone();
        let [source, sink] = [network.add_node()?, network.add_node()?];
        for (&node, range) in &self.ranges {
            let (mut arc, capacity) = match range.may_give() {
                true => (Arc::unlimited(source, node), range.most),
                false => (Arc::unlimited(node, sink), range.least.map(|least| -least)),
            };
            arc.capacity = capacity;
            network.add_arc(arc)?;
        }
        Ok((Cow::Owned(network), [source, sink]))
    }

    fn most(&self, solver: &mut Solver, stop: Stop) -> Result<Solution, Error> {
        let (network, [source, sink]) = self.with_terminals()?;
        let unbounded =
            |ray| Solution::Unbounded { flow: self.network.arcs().map(|_| 0).collect(), ray };
        if self.goal == Goal::Most {
            return Ok(match solver.max_flow(&network, source, sink, stop)? {
                MaxFlow::Optimal { value, flow, cut } => Solution::Optimal(Plan {
                    flow,
                    sent: value,
                    cost: 0,
                    cut: Some(cut),
                    potentials: None,
                }),
                MaxFlow::Unbounded { ray } => unbounded(ray),
            });
        }
        Ok(match solver.min_cost_max_flow(&network, source, sink, stop)? {
            MinCostMaxFlow::Optimal { value, cost, flow, cut, potentials } => {
                Solution::Optimal(Plan {
                    flow,
                    sent: value,
                    cost,
                    cut: Some(cut),
                    potentials: Some(potentials),
                })
            }
            MinCostMaxFlow::Unbounded { ray } => unbounded(ray),
        })
    }

    /// A maximum flow is the cheapest circulation in which only a way back from the sink has a cost, of −1.
    fn most_with_lower_bounds(&self, solver: &mut Solver, stop: Stop) -> Result<Solution, Error> {
        let (network, [source, sink]) = self.with_terminals()?;
        let mut circulation = Network::new(network.node_count())?;
        for arc in
            network.arcs().map(|arc| arc.cost(0)).chain([Arc::unlimited(sink, source).cost(-1)])
        {
            circulation.add_arc(arc)?;
        }
        let (flow, sent, potentials) = match solver.min_cost_flow(&circulation, &mut *stop)? {
            MinCostFlow::Optimal { cost, flow, potentials } => (flow, -cost, potentials),
            other => return Ok(solution_of(other, 0, None)),
        };
        let is_near = |&node: &usize| potentials.get(node) <= potentials.get(source);
        let cut = Some((0..network.node_count()).filter(is_near).collect());
        if self.goal == Goal::Most {
            return Ok(Solution::Optimal(Plan { flow, sent, cost: 0, cut, potentials: None }));
        }
        let (mut network, amount) =
            (network.into_owned(), i64::try_from(sent).map_err(|_| Error::Overflow)?);
        network.add_supply(source, amount)?;
        network.add_supply(sink, -amount)?;
        Ok(solution_of(solver.min_cost_flow(&network, stop)?, sent, cut))
    }

    fn without_hubs(&self, solution: Solution) -> Solution {
        let (nodes, arcs) = (self.network.node_count(), self.network.arcs().len());
        match solution {
            Solution::Optimal(mut plan) => {
                plan.flow = self.own_flow(plan.flow);
                plan.cut.iter_mut().for_each(|cut| cut.retain(|&node| node < nodes));
                plan.potentials = plan.potentials.map(|all| all.iter().take(nodes).collect());
                Solution::Optimal(plan)
            }
            // Without its hubs, either the set or all the other nodes are stranded.
            Solution::Infeasible { mut stranded, partial } => {
                stranded.retain(|&node| node < nodes);
                let is_outside: Vec<_> =
                    self.marks(&stranded).iter().map(|is_inside| !is_inside).collect();
                if strands(self, &is_outside) == Some(true)
                    || strands(self, &self.marks(&stranded)).is_none()
                {
                    stranded = (0..nodes).filter(|&node| is_outside[node]).collect();
                }
                Solution::Infeasible { stranded, partial }
            }
            // A cycle through a hub becomes a path.
            Solution::Unbounded { flow, mut ray } => {
                let at_hub = ray.iter().position(|&arc| arc >= arcs).unwrap_or(0);
                ray.rotate_left(at_hub);
                ray.retain(|&arc| arc < arcs);
                Solution::Unbounded { flow: self.own_flow(flow), ray }
            }
        }
    }

    /// The flow on the model's arcs, with none running both ways along a link.
    fn own_flow(&self, flow: Numbers) -> Numbers {
        let arcs = self.network.arcs().len();
        if self.two_way.is_empty() {
            return if flow.len() == arcs { flow } else { flow.iter().take(arcs).collect() };
        }
        let mut flow: Vec<_> = flow.iter().take(arcs).collect();
        // A link may lead to a node's entrance, whose only arc goes on to the node.
        let mut onward = vec![0; self.network.node_count()];
        self.network.arcs().enumerate().for_each(|(number, arc)| onward[arc.from] = number);
        for &first in &self.two_way {
            let both = flow[first].min(flow[first + 1]);
            for [number, back] in [[first, first + 1], [first + 1, first]] {
                flow[number] -= both;
                if let (Some(arc), Some(back)) = (self.network.arc(number), self.network.arc(back))
                    && arc.to != back.from
                {
                    flow[onward[arc.to]] -= both;
                }
            }
        }
        flow.into_iter().collect()
    }
}

fn solution_of(outcome: MinCostFlow, sent: i128, cut: Option<Vec<usize>>) -> Solution {
    match outcome {
        MinCostFlow::Optimal { cost, flow, potentials } => {
            Solution::Optimal(Plan { flow, sent, cost, cut, potentials: Some(potentials) })
        }
        MinCostFlow::Infeasible { stranded } => Solution::Infeasible { stranded, partial: None },
        MinCostFlow::Unbounded { flow, ray } => Solution::Unbounded { flow, ray },
    }
}
