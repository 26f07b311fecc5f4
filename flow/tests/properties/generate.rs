//! Seeded random problems.

use fastrand::Rng;
use flow::{Arc, Bipartite, Network, Solver};

pub fn solvers() -> [Solver; 2] {
    [Solver::new(), Solver::classic()]
}

/// Mostly small, but at times on the edge of each integer width.
pub fn number(rng: &mut Rng, extreme: bool) -> i64 {
    const EDGES: [i64; 6] =
        [i64::MIN, i64::MAX, i32::MIN as i64, i32::MAX as i64, 1 << 31, 1 << 62];
    if extreme && rng.bool() { rng.choice(EDGES).unwrap() } else { rng.i64(-4..=6) }
}

pub fn network(
    nodes: usize,
    supplies: &[(usize, i64)],
    arcs: impl IntoIterator<Item = Arc>,
) -> Network {
    let mut network = Network::new(nodes).unwrap();
    for &(node, amount) in supplies {
        network.add_supply(node, amount).unwrap();
    }
    for arc in arcs {
        network.add_arc(arc).unwrap();
    }
    network
}

pub fn bipartite(
    rng: &mut Rng,
    [left, right]: [usize; 2],
    edges: usize,
    mut cost: impl FnMut(&mut Rng) -> i64,
) -> Bipartite {
    let mut graph = Bipartite::new(left, right).unwrap();
    for _ in 0..if left * right == 0 { 0 } else { edges } {
        graph.add_edge(rng.usize(..left), rng.usize(..right), cost(rng)).unwrap();
    }
    graph
}
