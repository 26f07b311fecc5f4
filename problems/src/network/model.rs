//! A network with its question, and the parts of its answer.

use flow::{Arc, Network};
use serde::{Deserialize, Serialize};

use crate::problem::answer::{Answer, Array, Outcome};

pub type NetworkAnswer = Answer<Witness, Certificate>;

pub struct NetworkProblem {
    pub network: Network,
    pub goal: Goal,
    /// The number that the file gives to `flow`'s node 0.
    pub first_node: usize,
    /// If so, each of the file's edges is two arcs in a row: as it is written, then the other way.
    pub is_undirected: bool,
    /// One for each node, or none at all.
    pub names: Vec<String>,
}

#[derive(Clone, Copy)]
pub enum Goal {
    MaxFlow { source: usize, sink: usize },
    MinCost,
    MinCostMaxFlow { source: usize, sink: usize },
}

#[derive(Default, Serialize, Deserialize)]
pub struct Witness {
    #[serde(skip_serializing_if = "Option::is_none")]
    pub flow: Option<Array>,
}

#[derive(Default, Serialize, Deserialize)]
pub struct Certificate {
    #[serde(skip_serializing_if = "Option::is_none")]
    pub cut: Option<Vec<usize>>,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub potentials: Option<Array>,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub stranded: Option<Vec<usize>>,
    /// The sum of all supplies, where that is not zero.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub imbalance: Option<i128>,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub ray: Option<Vec<usize>>,
}

impl Goal {
    /// The source and the sink.
    pub fn terminals(self) -> Option<[usize; 2]> {
        match self {
            Self::MaxFlow { source, sink } | Self::MinCostMaxFlow { source, sink } => {
                Some([source, sink])
            }
            Self::MinCost => None,
        }
    }

    pub fn has_costs(self) -> bool {
        !matches!(self, Self::MaxFlow { .. })
    }
}

impl NetworkProblem {
    /// A directed network of nodes with no names.
    pub fn new(network: Network, goal: Goal, first_node: usize) -> Self {
        Self { network, goal, first_node, is_undirected: false, names: Vec::new() }
    }

    pub fn imbalance(&self) -> Option<i128> {
        Some(self.network.supplies().map(|(_, amount)| i128::from(amount)).sum())
            .filter(|&sum| sum != 0)
    }

    /// An arc's ends, as the file numbers them.
    pub fn ends(&self, arc: Arc) -> [usize; 2] {
        [arc.from, arc.to].map(|node| node + self.first_node)
    }

    pub fn arcs_per_edge(&self) -> usize {
        1 + usize::from(self.is_undirected)
    }

    /// Each of the file's edges with its flow. That is negative if it runs against an undirected edge.
    pub fn edges<'a>(&'a self, answer: &'a NetworkAnswer) -> impl Iterator<Item = (Arc, i128)> {
        let flow = |arc| answer.witness.flow.as_ref().and_then(|flow| flow.0.get(arc)).unwrap_or(0);
        let firsts = self.network.arcs().enumerate().step_by(self.arcs_per_edge());
        firsts.map(move |(number, arc)| {
            (arc, flow(number) - if self.is_undirected { flow(number + 1) } else { 0 })
        })
    }

    /// As [`Self::edges`], but with each undirected edge turned the way that its flow runs.
    pub fn edges_along_flow<'a>(
        &'a self,
        answer: &'a NetworkAnswer,
    ) -> impl Iterator<Item = (Arc, i128)> {
        self.edges(answer).map(|(mut arc, flow)| {
            if self.is_undirected && flow < 0 {
                (arc.from, arc.to) = (arc.to, arc.from);
                return (arc, -flow);
            }
            (arc, flow)
        })
    }

    /// What is so, to follow "but".
    pub fn truth(&self, outcome: Outcome) -> String {
        match outcome {
            Outcome::Infeasible => "no flow is feasible".to_owned(),
            Outcome::Unbounded => "the problem is unbounded".to_owned(),
            _ if self.goal.has_costs() => format!("the least cost is {outcome}"),
            _ => format!("the maximum flow is {outcome}"),
        }
    }
}
