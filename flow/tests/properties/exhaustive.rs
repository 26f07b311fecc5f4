//! Oracles that try every possibility.

use flow::{Arc, Bipartite, Network};

/// The least capacity of any cut, or `None` if every cut has an unlimited arc.
pub fn minimum_cut(network: &Network, source: usize, sink: usize) -> Option<i128> {
    let cuts = (0_u32..1 << network.node_count())
        .filter(|set| set >> source & 1 == 1 && set >> sink & 1 == 0);
    cuts.filter_map(|set| {
        let leaving =
            network.arcs().filter(|arc| set >> arc.from & 1 == 1 && set >> arc.to & 1 == 0);
        leaving.map(|arc| arc.capacity.map(i128::from)).sum()
    })
    .min()
}

/// Each flow's cost and each node's outflow less its supply, with unlimited arcs held to `most` above their bound.
pub fn all_flows(network: &Network, most: i64) -> Vec<(i128, Vec<i128>)> {
    let mut start = vec![0; network.node_count()];
    network.supplies().for_each(|(node, amount)| start[node] -= i128::from(amount));
    network.arcs().fold(vec![(0, start)], |flows, arc| {
        let amounts =
            || (arc.lower..=arc.capacity.unwrap_or_else(|| arc.lower + most)).map(i128::from);
        let extended = |(cost, outflow): &(i128, Vec<i128>), amount| {
            let mut outflow = outflow.clone();
            outflow[arc.from] += amount;
            outflow[arc.to] -= amount;
            (cost + amount * i128::from(arc.cost), outflow)
        };
        flows.iter().flat_map(|flow| amounts().map(move |amount| extended(flow, amount))).collect()
    })
}

/// Whether some set of unlimited arcs is balanced at every node and costs less than nothing.
pub fn has_endless_cycle(network: &Network) -> bool {
    let unlimited = network.arcs().filter(|arc| arc.capacity.is_none());
    let units = crate::generate::network(
        network.node_count(),
        &[],
        unlimited.map(|arc| Arc::new(arc.from, arc.to, 1).cost(arc.cost)),
    );
    all_flows(&units, 0)
        .iter()
        .any(|(cost, outflow)| *cost < 0 && outflow.iter().all(|&amount| amount == 0))
}

/// The size and cost of every matching.
pub fn all_matchings(graph: &Bipartite) -> Vec<(usize, i128)> {
    let mut matchings = vec![(0_u64, 0, 0)];
    for edge in graph.edges() {
        let nodes = 1 << edge.left | 1 << (32 + edge.right);
        for index in 0..matchings.len() {
            let (used, size, cost) = matchings[index];
            if used & nodes == 0 {
                matchings.push((used | nodes, size + 1, cost + i128::from(edge.cost)));
            }
        }
    }
    matchings.into_iter().map(|(_, size, cost)| (size, cost)).collect()
}
