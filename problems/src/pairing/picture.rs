//! Draws a small matching or assignment, with the nodes that prove the answer.

use super::model::{PairingAnswer, PairingProblem};
use crate::diagram::{self, Diagram, Link, Load, Node, Role};
use crate::text::counted;

/// An assignment's edges have labels, and more than these hide the chosen ones.
const MOST_COSTS: usize = 25;

pub fn fits(problem: &PairingProblem) -> bool {
    let sides = problem.graph.sides();
    diagram::fits(sides.left + sides.right, 0)
}

pub fn draw(problem: &PairingProblem, answer: &PairingAnswer) -> String {
    let (sides, edges) = (problem.graph.sides(), problem.graph.edges().len());
    let shows_all = diagram::fits(0, edges) && (problem.is_matching() || edges <= MOST_COSTS);
    let (proof, numbering) = (&answer.certificate, &problem.numbering);
    let marked = match (&proof.cover, &proof.stranded) {
        (Some(cover), _) => numbering.places(cover),
        (_, stranded) => numbering.split_nodes(stranded.as_deref().unwrap_or_default()),
    };
    let node = |number: usize, role, is_marked| Node {
        name: number.to_string(),
        role,
        is_marked,
        ..Node::default()
    };
    let left = (0..sides.left)
        .map(|it| node(numbering.of_left(it), Role::Source, marked.left.contains(&it)));
    let right = (0..sides.right)
        .map(|it| node(numbering.of_right(it), Role::Sink, marked.right.contains(&it)));

    let link = |(number, edge): (usize, flow::Edge)| {
        let is_chosen =
            answer.witness.flow.as_ref().is_some_and(|flow| flow.0.get(number) == Some(1));
        (is_chosen || shows_all).then(|| Link {
            from: edge.left,
            to: sides.left + edge.right,
            label: if problem.is_matching() {
                String::new()
            } else {
                problem.as_asked(edge.cost.into()).to_string()
            },
            load: if is_chosen { Load::Used } else { Load::Idle },
            is_directed: false,
        })
    };
    let (title, legend) = match answer.outcome.value() {
        Some(size) if problem.is_matching() => (
            format!("{}, and no more", counted(size, "pair")),
            "The pairs are blue. Every edge touches a tinted node, and there are only as many of those.",
        ),
        Some(total) => {
            (format!("The best assignment comes to {total}"), "The chosen pairs are blue.")
        }
        None => (
            "No assignment is feasible".to_owned(),
            "The tinted nodes of the smaller side have only the tinted neighbours, who are too few.",
        ),
    };
    let left_out = if shows_all { "" } else { " Edges that are not chosen are left out." };
    Diagram {
        title,
        legend: [legend, left_out].concat(),
        nodes: left.chain(right).collect(),
        arcs: problem.graph.edges().enumerate().filter_map(link).collect(),
    }
    .svg()
}
