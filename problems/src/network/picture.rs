//! Draws a small network with its flow, and with the cut or the nodes that prove the answer.

use std::collections::BTreeMap;

use flow::Arc;

use super::model::{NetworkAnswer, NetworkProblem};
use crate::diagram::{self, Diagram, Link, Load, Node, Role};
use crate::problem::answer::Outcome;

pub fn fits(problem: &NetworkProblem) -> bool {
    let edges = problem.network.arcs().len() / problem.arcs_per_edge();
    diagram::fits(0, edges) && diagram::fits(supplies(problem).len(), edges)
}

pub fn draw(problem: &NetworkProblem, answer: &NetworkAnswer) -> String {
    let proof = &answer.certificate;
    let marked = proof.cut.as_ref().or(proof.stranded.as_ref());
    let is_marked = |node| marked.is_some_and(|set| set.contains(&(node + problem.first_node)));
    let supplies = supplies(problem);
    let place = |node| supplies.range(..node).count();
    let link = |(edge, (arc, flow)): (usize, (Arc, i128))| {
        let leaves_cut = is_marked(arc.from) && !is_marked(arc.to);
        let is_in_ray = proof.ray.iter().flatten().any(|it| it / problem.arcs_per_edge() == edge);
        let load = match flow {
            _ if is_in_ray || (leaves_cut && proof.cut.is_some()) => Load::Cut,
            0 => Load::Idle,
            _ => Load::Used,
        };
        let label = label(problem, arc, answer.outcome.value().map(|_| flow));
        let is_directed = !problem.is_undirected || flow != 0;
        Link { from: place(arc.from), to: place(arc.to), label, load, is_directed }
    };
    let node =
        |(&number, &supply)| Node { is_marked: is_marked(number), ..node(problem, number, supply) };
    Diagram {
        title: title(problem, answer.outcome),
        legend: legend(problem, answer),
        nodes: supplies.iter().map(node).collect(),
        arcs: problem.edges_along_flow(answer).enumerate().map(link).collect(),
    }
    .svg()
}

/// The nodes that play a part, each with its supply.
fn supplies(problem: &NetworkProblem) -> BTreeMap<usize, i128> {
    let ends = problem.network.arcs().map(|arc| [arc.from, arc.to]).chain(problem.goal.terminals());
    let mut supplies: BTreeMap<_, _> = ends.flatten().map(|node| (node, 0)).collect();
    for (node, amount) in problem.network.supplies() {
        *supplies.entry(node).or_default() += i128::from(amount);
    }
    supplies
}

fn node(problem: &NetworkProblem, number: usize, supply: i128) -> Node {
    let (role, note) = match (problem.goal.terminals(), supply) {
        (Some([source, _]), _) if number == source => (Role::Source, "source".to_owned()),
        (Some([_, sink]), _) if number == sink => (Role::Sink, "sink".to_owned()),
        (_, 1..) => (Role::Source, format!("supply {supply}")),
        (_, 0) => (Role::Plain, String::new()),
        _ => (Role::Sink, format!("demand {}", -supply)),
    };
    let name = problem.names.get(number).cloned();
    let name = name.unwrap_or_else(|| (number + problem.first_node).to_string());
    Node { name, note, role, is_marked: false }
}

fn label(problem: &NetworkProblem, arc: Arc, flow: Option<i128>) -> String {
    let flow = flow.map(|flow| format!("{flow}/")).unwrap_or_default();
    let lower = if arc.lower == 0 { String::new() } else { format!("{}…", arc.lower) };
    let capacity = arc.capacity.map_or("∞".to_owned(), |capacity| capacity.to_string());
    let cost = if problem.goal.has_costs() { format!(" @ {}", arc.cost) } else { String::new() };
    [flow, lower, capacity, cost].concat()
}

fn title(problem: &NetworkProblem, outcome: Outcome) -> String {
    match outcome {
        Outcome::FlowAndCost(flow, cost) => {
            format!("Maximum flow {flow}, at the least cost of {cost}")
        }
        Outcome::Infeasible => "No flow is feasible".to_owned(),
        Outcome::Unbounded => "Unbounded".to_owned(),
        _ if problem.goal.has_costs() => format!("Least cost {outcome}"),
        _ => format!("Maximum flow {outcome}"),
    }
}

fn legend(problem: &NetworkProblem, answer: &NetworkAnswer) -> String {
    let flow = if answer.outcome.value().is_some() { "flow/" } else { "" };
    let lower =
        if problem.network.arcs().any(|arc| arc.lower != 0) { "lower bound…" } else { "" };
    let cost = if problem.goal.has_costs() { " @ cost of a unit" } else { "" };
    let proof = match answer.outcome {
        Outcome::Infeasible => {
            " The arcs around the tinted nodes cannot balance their supply and demand."
        }
        Outcome::Unbounded => " Any amount can run along the red arcs.",
        _ if answer.certificate.cut.is_some() => {
            " No more can leave the tinted nodes: the red arcs are full, and are a minimum cut."
        }
        _ => "",
    };
    format!("Each arc shows {flow}{lower}capacity{cost}.{proof}")
}
