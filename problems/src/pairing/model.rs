//! A bipartite graph with its question, the parts of its answer, and their check.

use flow::check::{self, Flaw};
use flow::{Assignment, Bipartite, Matching, Numbers};
use serde::{Deserialize, Serialize};

use super::numbering::{BySide, Numbering};
use crate::network::Witness;
use crate::problem::answer::{Answer, Array, Outcome, needed};
use crate::text::counted;

pub type PairingAnswer = Answer<Witness, Certificate>;

pub struct PairingProblem {
    pub graph: Bipartite,
    pub numbering: Numbering,
    pub aim: Aim,
}

#[derive(Clone, Copy, PartialEq)]
pub enum Aim {
    MostPairs,
    LeastCost,
    /// The graph holds each of the file's numbers negated.
    GreatestTotal,
}

#[derive(Default, Serialize, Deserialize)]
pub struct Certificate {
    #[serde(skip_serializing_if = "Option::is_none")]
    pub cover: Option<BySide>,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub potentials: Option<Array>,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub stranded: Option<Vec<usize>>,
}

pub fn chosen(flow: &Numbers) -> impl Iterator<Item = usize> {
    flow.nonzero().filter(|&(_, amount)| amount > 0).map(|(edge, _)| edge)
}

impl PairingProblem {
    pub fn is_matching(&self) -> bool {
        self.aim == Aim::MostPairs
    }

    /// Turns a cost in the graph into the file's own number, or back.
    pub fn as_asked(&self, cost: i128) -> i128 {
        if self.aim == Aim::GreatestTotal { cost.saturating_neg() } else { cost }
    }

    /// An edge's ends, as the file numbers them.
    pub fn ends(&self, edge: flow::Edge) -> [usize; 2] {
        [self.numbering.of_left(edge.left), self.numbering.of_right(edge.right)]
    }

    pub fn chosen_edges<'a>(
        &'a self,
        answer: &'a PairingAnswer,
    ) -> impl Iterator<Item = flow::Edge> {
        let numbers = answer.witness.flow.iter().flat_map(|flow| chosen(&flow.0));
        numbers.filter_map(|edge| self.graph.edge(edge))
    }

    /// What is so, to follow "but".
    pub fn truth(&self, outcome: Outcome) -> String {
        match (self.aim, outcome.value()) {
            (_, None) => "the smaller side cannot all be matched".to_owned(),
            (Aim::MostPairs, Some(size)) => {
                format!("the largest matching has {}", counted(size, "pair"))
            }
            (Aim::LeastCost, Some(cost)) => format!("the least cost is {cost}"),
            (Aim::GreatestTotal, Some(total)) => format!("the greatest total is {total}"),
        }
    }

    /// Checks these edges in place of the answer's own.
    pub fn check_edges(&self, answer: &PairingAnswer, edges: Vec<usize>) -> Result<(), String> {
        let Outcome::Optimal(value) = answer.outcome else {
            return Err(answer.outcome.impossible());
        };
        let checked = if !self.is_matching() {
            let potentials = self
                .numbering
                .split_numbers(&needed(&answer.certificate.potentials, "potentials")?.0);
            check::assignment(
                &self.graph,
                &Assignment::Optimal { cost: self.as_asked(value), edges, potentials },
            )
        } else if edges.len() as i128 == value {
            let cover = self.numbering.places(needed(&answer.certificate.cover, "cover")?);
            check::matching(&self.graph, &Matching { edges, cover })
        } else {
            Err(Flaw::WrongTotal { claimed: value, actual: edges.len() as i128 })
        };
        let ends = |edge| self.graph.edge(edge).map(|edge| self.ends(edge));
        checked.map_err(|flaw| match flaw {
            Flaw::SharedNode { edge } if let Some([left, right]) = ends(edge) => {
                format!("pair {left}–{right} shares a node with another pair")
            }
            Flaw::ReducedCost { arc } if let Some([left, right]) = ends(arc) => {
                format!("pair {left}–{right} does not fit its reduced cost under the potentials")
            }
            Flaw::WrongTotal { claimed, actual } => {
                let [claimed, actual] = [claimed, actual].map(|total| self.as_asked(total));
                format!("says {claimed}, but its pairs come to {actual}")
            }
            other => other.to_string(),
        })
    }
}
