//! Tiny problems with loops, parallel arcs and extreme numbers, against exhaustive search.

use fastrand::Rng;
use flow::{Arc, MinCostFlow, check};

use crate::exhaustive::{all_flows, all_matchings, has_endless_cycle, minimum_cut};
use crate::generate::{self, number, solvers};

#[test]
fn max_flow_equals_the_least_of_all_cuts() {
    let (mut solvers, mut unbounded) = (solvers(), 0);
    for seed in 0..6000 {
        let rng = &mut Rng::with_seed(seed);
        let (nodes, extreme) = (rng.usize(2..8), rng.bool());
        let arcs = (0..rng.usize(..16)).map(|_| {
            let (from, to, capacity) =
                (rng.usize(..nodes), rng.usize(..nodes), number(rng, extreme));
            if capacity == -1 {
                Arc::unlimited(from, to)
            } else {
                Arc::new(from, to, capacity.saturating_abs())
            }
        });
        let network = generate::network(nodes, &[], arcs.collect::<Vec<_>>());
        let (source, sink) = if rng.bool() { (0, nodes - 1) } else { (1, 0) };
        let expected = minimum_cut(&network, source, sink);
        unbounded += usize::from(expected.is_none());
        for solver in &mut solvers {
            let solution = solver.max_flow(&network, source, sink, || false).unwrap();
            assert_eq!(solution.value(), expected, "seed {seed}");
            assert_eq!(check::max_flow(&network, source, sink, &solution), Ok(()), "seed {seed}");
        }
    }
    assert!(unbounded > 100);
}

#[test]
fn min_cost_flow_equals_the_cheapest_of_all_flows() {
    let (mut solvers, mut outcomes) = (solvers(), [0; 3]);
    for seed in 0..5000 {
        let rng = &mut Rng::with_seed(seed);
        let (nodes, extreme, mut unlimited) = (rng.usize(1..5), rng.bool(), 0);
        let arcs: Vec<Arc> = (0..rng.usize(..6))
            .map(|_| {
                let (from, to, lower) =
                    (rng.usize(..nodes), rng.usize(..nodes), rng.i64(-1..=1) * rng.i64(0..=1));
                let is_unlimited = unlimited < 2 && rng.u8(..6) == 0;
                unlimited += usize::from(is_unlimited);
                let arc = if is_unlimited {
                    Arc::unlimited(from, to)
                } else {
                    Arc::new(from, to, lower + rng.i64(0..3))
                };
                arc.lower(lower).cost(number(rng, extreme))
            })
            .collect();
        let amount = rng.i64(0..3);
        let supplies = [
            (rng.usize(..nodes), amount),
            (rng.usize(..nodes), i64::from(rng.u8(..20) == 0) - amount),
        ];
        let network = generate::network(nodes, &supplies, arcs);
        // No cheapest flow needs more on an unlimited arc than all bounds and supplies together.
        let feasible = all_flows(&network, 16)
            .into_iter()
            .filter(|(_, outflow)| outflow.iter().all(|&out| out == 0));
        let cheapest = feasible.map(|(cost, _)| cost).min();
        for solver in &mut solvers {
            let solution = solver.min_cost_flow(&network, || false).unwrap();
            match (&solution, cheapest, has_endless_cycle(&network)) {
                (MinCostFlow::Optimal { cost, .. }, Some(least), false) if *cost == least => {
                    outcomes[0] += 1
                }
                (MinCostFlow::Infeasible { .. }, None, _) => outcomes[1] += 1,
                (MinCostFlow::Unbounded { .. }, Some(_), true) => outcomes[2] += 1,
                mismatch => panic!("seed {seed}: {mismatch:?}"),
            }
            assert_eq!(check::min_cost_flow(&network, &solution), Ok(()), "seed {seed}");
        }
    }
    assert!(outcomes.iter().all(|&count| count > 200), "{outcomes:?}");
}

#[test]
fn min_cost_max_flow_equals_the_best_of_all_flows() {
    let mut solvers = solvers();
    for seed in 0..2000 {
        let rng = &mut Rng::with_seed(seed);
        let (nodes, extreme) = (rng.usize(2..5), rng.bool());
        let arc = |rng: &mut Rng| {
            Arc::new(rng.usize(..nodes), rng.usize(..nodes), rng.i64(0..3))
                .cost(number(rng, extreme))
        };
        let network = generate::network(nodes, &[], (0..rng.usize(..8)).map(|_| arc(rng)));
        let flows = all_flows(&network, 0)
            .into_iter()
            .filter(|(_, outflow)| outflow[2..].iter().all(|&out| out == 0));
        let expected = flows
            .map(|(cost, outflow)| (outflow[0], cost))
            .max_by_key(|&(value, cost)| (value, -cost));
        for solver in &mut solvers {
            let solution = solver.min_cost_max_flow(&network, 0, 1, || false).unwrap();
            assert_eq!(solution.value_and_cost(), expected, "seed {seed}");
            assert_eq!(check::min_cost_max_flow(&network, 0, 1, &solution), Ok(()), "seed {seed}");
        }
    }
}

#[test]
fn matching_and_assignment_equal_the_best_of_all_matchings() {
    let (mut solvers, mut infeasible) = (solvers(), 0);
    for seed in 0..6000 {
        let rng = &mut Rng::with_seed(seed);
        let (left, extreme, edges) = (rng.usize(..6), rng.bool(), rng.usize(..18));
        let right = [left, left, rng.usize(..6), 30][rng.usize(..4)];
        let sides = if rng.bool() { [left, right] } else { [right, left] };
        let graph =
            generate::bipartite(rng, sides, if right == 30 { edges / 4 } else { edges }, |rng| {
                number(rng, extreme)
            });
        let all = all_matchings(&graph);
        let largest = all.iter().map(|&(size, _)| size).max();
        let cheapest =
            all.iter().filter(|&&(size, _)| size == left.min(right)).map(|&(_, cost)| cost).min();
        infeasible += usize::from(cheapest.is_none());
        for solver in &mut solvers {
            let matching = solver.matching(&graph, || false).unwrap();
            assert_eq!(Some(matching.edges.len()), largest, "seed {seed}");
            assert_eq!(check::matching(&graph, &matching), Ok(()), "seed {seed}");
            let assignment = solver.assignment(&graph, || false).unwrap();
            assert_eq!(assignment.cost(), cheapest, "seed {seed}");
            assert_eq!(check::assignment(&graph, &assignment), Ok(()), "seed {seed}");
        }
    }
    assert!((500..5000).contains(&infeasible));
}
