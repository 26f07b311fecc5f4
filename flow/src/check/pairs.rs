//! Checks for problems on a [`Bipartite`] graph.

use super::flaw::{Flaw, membership, reduced_cost, require, same_total};
use crate::bipartite::{Bipartite, Edge, Sides};
use crate::numbers::Numbers;
use crate::solution::{Assignment, Matching};

/// Checks the outcome of [`matching`](crate::matching).
pub fn matching(graph: &Bipartite, solution: &Matching) -> Result<(), Flaw> {
    let Matching { edges, cover } = solution;
    matched(graph, edges)?;
    let covered = members(graph, cover)?;
    require(
        cover.left.len() + cover.right.len() == edges.len(),
        "the cover and the matching differ in size",
    )?;
    let covers_all = graph.edges().all(|edge| covered.left[edge.left] || covered.right[edge.right]);
    require(covers_all, "the cover misses an edge")
}

/// Checks the outcome of [`assignment`](crate::assignment).
pub fn assignment(graph: &Bipartite, solution: &Assignment) -> Result<(), Flaw> {
    match solution {
        Assignment::Optimal { cost, edges, potentials } => {
            cheapest(graph, *cost, edges, potentials)
        }
        Assignment::Infeasible { stranded } => too_few_neighbours(graph, stranded),
    }
}

fn cheapest(
    graph: &Bipartite,
    cost: i128,
    edges: &[usize],
    potentials: &Sides<Numbers>,
) -> Result<(), Flaw> {
    let (sides, matched) = (graph.sides(), matched(graph, edges)?);
    require(
        edges.len() == sides.left.min(sides.right),
        "not every node of the smaller side is matched",
    )?;
    let chosen = edges.iter().filter_map(|&edge| graph.edge(edge));
    same_total(cost, chosen.clone().map(|edge| i128::from(edge.cost)).sum())?;

    let Sides { left, right } = potentials;
    require(
        (left.len(), right.len()) == (sides.left, sides.right),
        "there is not one potential for each node",
    )?;
    let is_chosen = membership(edges, graph.edges().len())?;
    // A copy is faster to read, but a side may have far more nodes than there are edges.
    let [at_left, at_right] = [left, right].map(|side| {
        let copy = Vec::from_iter(side.iter().take(graph.edges().len()));
        move |node: usize| copy.get(node).copied().unwrap_or_else(|| side.at(node))
    });
    let reduced = |edge: Edge| reduced_cost(edge.cost, at_left(edge.left), at_right(edge.right));
    for (&arc, edge) in edges.iter().zip(chosen) {
        if reduced(edge)? > 0 {
            return Err(Flaw::ReducedCost { arc });
        }
    }
    for (arc, edge) in graph.edges().enumerate() {
        if reduced(edge)? < 0 && !is_chosen[arc] {
            return Err(Flaw::ReducedCost { arc });
        }
    }
    // Otherwise it could pay to swap a matched node of the larger side for an unmatched one.
    let signs_fit = |potentials: &Numbers, matched: &[bool], sign: i128| {
        potentials
            .iter()
            .zip(matched)
            .all(|(p, &is_matched)| p.signum() != if is_matched { -sign } else { sign })
    };
    let left_fits = sides.left <= sides.right || signs_fit(left, &matched.left, 1);
    let right_fits = sides.right <= sides.left || signs_fit(right, &matched.right, -1);
    require(left_fits && right_fits, "a potential on the larger side has the wrong sign")
}

fn too_few_neighbours(graph: &Bipartite, stranded: &Sides<Vec<usize>>) -> Result<(), Flaw> {
    let (sides, Sides { left, right }) = (graph.sides(), members(graph, stranded)?);
    let proved = if sides.left <= sides.right {
        stranded.left.len() > stranded.right.len()
            && graph.edges().all(|e| !left[e.left] || right[e.right])
    } else {
        stranded.right.len() > stranded.left.len()
            && graph.edges().all(|e| !right[e.right] || left[e.left])
    };
    require(proved, "the stranded nodes are not shown to have too few neighbours")
}

/// Which nodes the edges match, if they share none.
fn matched(graph: &Bipartite, edges: &[usize]) -> Result<Sides<Vec<bool>>, Flaw> {
    let mut matched = members(graph, &Sides::default())?;
    for &number in edges {
        let edge =
            graph.edge(number).ok_or(Flaw::Other("an edge is chosen that does not exist"))?;
        for is_matched in [&mut matched.left[edge.left], &mut matched.right[edge.right]] {
            if std::mem::replace(is_matched, true) {
                return Err(Flaw::SharedNode { edge: number });
            }
        }
    }
    Ok(matched)
}

fn members(graph: &Bipartite, nodes: &Sides<Vec<usize>>) -> Result<Sides<Vec<bool>>, Flaw> {
    let sides = graph.sides();
    Ok(Sides {
        left: membership(&nodes.left, sides.left)?,
        right: membership(&nodes.right, sides.right)?,
    })
}
