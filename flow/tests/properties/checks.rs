//! The checks are sound: whatever claim they accept is true. Claims here are random, not solved.

use fastrand::Rng;
use flow::{Arc, Assignment, Matching, MaxFlow, MinCostFlow, Numbers, Sides, check};

use crate::exhaustive::{all_flows, all_matchings, has_endless_cycle, minimum_cut};
use crate::generate;

fn numbers(rng: &mut Rng, count: usize, range: std::ops::RangeInclusive<i128>) -> Numbers {
    let wild = [i128::MIN, i128::MAX];
    let count = count + usize::from(rng.u8(..50) == 0);
    (0..count)
        .map(|_| if rng.u8(..50) == 0 { wild[rng.usize(..2)] } else { rng.i128(range.clone()) })
        .collect()
}

/// Mostly a subset of `0..count`, at times with a repeat or a stranger.
fn subset(rng: &mut Rng, count: usize) -> Vec<usize> {
    let mut subset: Vec<usize> = (0..count).filter(|_| rng.bool()).collect();
    subset.extend((rng.u8(..8) == 0).then(|| rng.usize(..=count)));
    rng.shuffle(&mut subset);
    subset
}

fn arcs(rng: &mut Rng) -> Vec<Arc> {
    let arc = |rng: &mut Rng| {
        let mut arc = Arc::new(rng.usize(..3), rng.usize(..3), rng.i64(0..3)).cost(rng.i64(-1..=1));
        arc.capacity = arc.capacity.filter(|_| rng.u8(..4) > 0);
        arc
    };
    (0..3).map(|_| arc(rng)).collect()
}

#[test]
fn an_accepted_max_flow_is_true() {
    let mut accepted = 0;
    for seed in 0..300 {
        let rng = &mut Rng::with_seed(seed);
        let network = generate::network(3, &[], arcs(rng));
        for _ in 0..500 {
            let claim = match rng.u8(..4) {
                0 => MaxFlow::Unbounded { ray: subset(rng, 3) },
                _ => MaxFlow::Optimal {
                    value: rng.i128(0..3),
                    flow: numbers(rng, 3, 0..=2),
                    cut: subset(rng, 3),
                },
            };
            if check::max_flow(&network, 0, 2, &claim).is_ok() {
                assert_eq!(claim.value(), minimum_cut(&network, 0, 2), "seed {seed}: {claim:?}");
                accepted += 1;
            }
        }
    }
    assert!(accepted > 500);
}

#[test]
fn an_accepted_min_cost_flow_is_true() {
    let mut accepted = [0; 3];
    for seed in 0..300 {
        let rng = &mut Rng::with_seed(seed);
        let amount = rng.i64(0..2);
        let bounded = arcs(rng)
            .into_iter()
            .map(|arc| arc.lower(rng.i64(-1..=1).min(arc.capacity.unwrap_or(1)) * rng.i64(0..2)));
        let network = generate::network(3, &[(0, amount), (1, -amount)], bounded);
        let feasible = all_flows(&network, 9).into_iter().filter(|(_, outflow)| outflow == &[0; 3]);
        let (cheapest, endless) =
            (feasible.map(|(cost, _)| cost).min(), has_endless_cycle(&network));
        for _ in 0..1500 {
            let (flow, outcome) = (numbers(rng, 3, -1..=2), rng.usize(..6).min(2));
            let (claim, is_true) = match (outcome, rng.i128(-2..=2)) {
                (0, _) => {
                    (MinCostFlow::Infeasible { stranded: subset(rng, 3) }, cheapest.is_none())
                }
                (1, _) => (
                    MinCostFlow::Unbounded { flow, ray: subset(rng, 3) },
                    cheapest.is_some() && endless,
                ),
                (_, cost) => (
                    MinCostFlow::Optimal { cost, flow, potentials: numbers(rng, 3, -1..=1) },
                    cheapest == Some(cost) && !endless,
                ),
            };
            if check::min_cost_flow(&network, &claim).is_ok() {
                assert!(is_true, "seed {seed}: {claim:?}");
                accepted[outcome] += 1;
            }
        }
    }
    assert!(accepted.iter().all(|&count| count > 20), "{accepted:?}");
}

#[test]
fn an_accepted_matching_or_assignment_is_true() {
    let mut accepted = [0; 3];
    for seed in 0..300 {
        let rng = &mut Rng::with_seed(seed);
        let [left, right] = [rng.usize(1..4), rng.usize(1..4)];
        let graph = generate::bipartite(rng, [left, right], 3, |rng| rng.i64(0..2));
        let all = all_matchings(&graph);
        let cheapest =
            all.iter().filter(|&&(size, _)| size == left.min(right)).map(|&(_, cost)| cost).min();
        for _ in 0..500 {
            let (edges, nodes) =
                (subset(rng, 3), Sides { left: subset(rng, left), right: subset(rng, right) });
            if check::matching(&graph, &Matching { edges: edges.clone(), cover: nodes.clone() })
                .is_ok()
            {
                assert_eq!(
                    Some(edges.len()),
                    all.iter().map(|&(size, _)| size).max(),
                    "seed {seed}"
                );
                accepted[0] += 1;
            }
            let potentials =
                Sides { left: numbers(rng, left, -1..=1), right: numbers(rng, right, -1..=1) };
            let claims = [
                Assignment::Optimal { cost: rng.i128(0..3), edges, potentials },
                Assignment::Infeasible { stranded: nodes },
            ];
            for (claim, count) in claims.iter().zip(&mut accepted[1..]) {
                if check::assignment(&graph, claim).is_ok() {
                    assert_eq!(claim.cost(), cheapest, "seed {seed}: {claim:?}");
                    *count += 1;
                }
            }
        }
    }
    assert!(accepted.iter().all(|&count| count > 100), "{accepted:?}");
}
