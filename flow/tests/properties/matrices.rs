//! Problems that are given as a matrix or in slices.

use fastrand::Rng;
use flow::{Arc, ArcSlices, Bipartite, Error, Network, Sides, Solver, check};

use crate::generate::{self, solvers};

fn costs(rng: &mut Rng, count: usize) -> Vec<i64> {
    let dearest = rng.choice([0, 1, 50, 1 << 30, 1 << 40, i64::MAX]).unwrap();
    let cheapest = rng.choice([0, -dearest]).unwrap();
    (0..count).map(|_| rng.i64(cheapest..=dearest)).collect()
}

#[test]
fn assignment_on_a_matrix_agrees_with_the_classic_solver() {
    for seed in 0..500 {
        let rng = &mut Rng::with_seed(seed);
        let rows = rng.usize(..if seed % 5 == 0 { 40 } else { 7 });
        let columns = if rng.bool() { rows } else { rng.usize(..30) };
        let graph = Bipartite::from_matrix(rows, columns, &costs(rng, rows * columns)).unwrap();
        let [fast, classic] =
            solvers().map(|mut solver| solver.assignment(&graph, || false).unwrap());
        assert!(fast.cost().is_some() && fast.cost() == classic.cost(), "seed {seed}");
        assert_eq!(check::assignment(&graph, &fast), Ok(()), "seed {seed}");
    }
}

/// Capacities bind in some, which must not be taken for a matrix.
#[test]
fn a_complete_network_agrees_with_the_classic_solver() {
    let mut optimal = 0;
    for seed in 0..500 {
        let rng = &mut Rng::with_seed(seed);
        let (rows, columns) = (rng.usize(1..25), rng.usize(1..25));
        let mut nodes = Vec::from_iter(0..rows + columns + 1);
        rng.shuffle(&mut nodes);
        let least_room = rng.choice([0, 50]).unwrap();
        let (mut supplies, mut arcs) = (Vec::new(), Vec::new());
        for (cell, cost) in costs(rng, rows * columns).into_iter().enumerate() {
            let (from, to) = (nodes[cell / columns], nodes[rows + cell % columns]);
            let planted = rng.i64(-9..3).max(0);
            supplies.extend([(from, planted), (to, -planted)]);
            arcs.push(Arc::new(from, to, least_room + rng.i64(0..4)).cost(cost));
        }
        let network = generate::network(nodes.len(), &supplies, arcs);
        let [fast, classic] =
            solvers().map(|mut solver| solver.min_cost_flow(&network, || false).unwrap());
        assert_eq!(fast.cost(), classic.cost(), "seed {seed}");
        assert_eq!(check::min_cost_flow(&network, &fast), Ok(()), "seed {seed}");
        optimal += usize::from(fast.cost().is_some());
    }
    assert!((300..500).contains(&optimal), "{optimal}");
}

#[test]
fn a_matrix_full_of_ties_takes_few_passes() {
    let side = 600;
    let is_free = |cell: usize| (cell / side < side / 2) != (cell % side < side / 2);
    let costs = Vec::from_iter((0..side * side).map(|cell| i64::from(!is_free(cell))));
    let graph = Bipartite::from_matrix(side, side, &costs).unwrap();
    let mut polls = 0..60;
    assert_eq!(
        Solver::new().assignment(&graph, || polls.next().is_none()).unwrap().cost(),
        Some(0)
    );
}

#[test]
fn a_graph_keeps_its_edges_when_it_stops_being_a_matrix() {
    let edges = [(0, 0, 5), (0, 1, 6), (1, 0, 7), (0, 1, 8), (1, 1, 9)];
    let mut graph = Bipartite::new(2, 2).unwrap();
    for (number, &(left, right, cost)) in edges.iter().enumerate() {
        assert_eq!(graph.add_edge(left, right, cost), Ok(number));
        let held = graph.edges().map(|edge| (edge.left, edge.right, edge.cost));
        assert!(held.eq(edges[..=number].iter().copied()) && graph.edge(number + 1).is_none());
        assert_eq!(flow::assignment(&graph).unwrap().cost(), (number >= 2).then_some(13));
    }
    let ends = Sides { left: &[0, 0, 1, 0, 1][..], right: &[0, 1, 0, 1, 1][..] };
    assert_eq!(Bipartite::from_slices(graph.sides(), ends, Some(&[5, 6, 7, 8, 9])), Ok(graph));
}

#[test]
fn slices_give_the_network_that_single_arcs_do() {
    let mut arcs = ArcSlices::new(&[0, 1], &[1, 2]);
    arcs.lower = Some(&[1, -2]);
    arcs.capacity = Some(&[5, -9]);
    arcs.cost = Some(&[7, i64::MIN]);
    assert_eq!(Network::from_slices(3, arcs), Err(Error::CapacityBelowLowerBound));
    arcs.unlimited = Some(&[false, true]);
    let singly =
        [Arc::new(0, 1, 5).lower(1).cost(7), Arc::unlimited(1, 2).lower(-2).cost(i64::MIN)];
    assert_eq!(Network::from_slices(3, arcs), Ok(generate::network(3, &[], singly)));
    assert_eq!(Network::from_slices(2, arcs), Err(Error::NoSuchNode(2)));
    (arcs.lower, arcs.unlimited) = (None, None);
    assert_eq!(Network::from_slices(3, arcs), Err(Error::CapacityBelowLowerBound));
    arcs.capacity = Some(&[5, i64::MAX]);
    let singly = [Arc::new(0, 1, 5).cost(7), Arc::new(1, 2, i64::MAX).cost(i64::MIN)];
    assert_eq!(Network::from_slices(3, arcs), Ok(generate::network(3, &[], singly)));
    arcs.cost = Some(&[7]);
    assert_eq!(Network::from_slices(3, arcs), Err(Error::LengthsDiffer));
    assert_eq!(Bipartite::from_matrix(2, 2, &[1, 2, 3]), Err(Error::LengthsDiffer));
}
