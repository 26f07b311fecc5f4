//! Bad problems, huge numbers, unused nodes and stopping.

use flow::{Arc, Bipartite, Error, Network, Numbers, Solver, check};

use crate::generate::{network, solvers};

#[test]
fn a_bad_problem_is_an_error() {
    let mut two = Network::new(2).unwrap();
    assert_eq!(Network::new(usize::MAX), Err(Error::TooLarge));
    assert_eq!(Network::new(1 << 28).unwrap().add_node(), Err(Error::TooLarge));
    assert_eq!(Bipartite::new(usize::MAX, 1), Err(Error::TooLarge));
    assert_eq!(Bipartite::new(1, 1).unwrap().add_edge(1, 0, 0), Err(Error::NoSuchNode(1)));
    assert_eq!(two.add_arc(Arc::new(0, 2, 1)), Err(Error::NoSuchNode(2)));
    assert_eq!(two.add_arc(Arc::new(0, 1, 1).lower(2)), Err(Error::CapacityBelowLowerBound));
    assert_eq!(flow::max_flow(&two, 1, 1), Err(Error::SourceIsSink));
    two.add_arc(Arc::new(0, 1, 3).lower(2)).unwrap();
    assert_eq!(flow::max_flow(&two, 0, 1), Err(Error::SuppliesOrLowerBounds));
}

#[test]
fn a_cost_is_exact_up_to_128_bits_even_if_partial_sums_are_not() {
    let forced = |cost| Arc::new(0, 0, i64::MAX).lower(i64::MAX).cost(cost);
    let cost = |costs: &[i64]| {
        let loops = network(1, &[], costs.iter().map(|&cost| forced(cost)));
        let solution = flow::min_cost_flow(&loops)?;
        assert_eq!(check::min_cost_flow(&loops, &solution), Ok(()));
        Ok(solution.cost())
    };
    let square = i128::from(i64::MAX).pow(2);
    assert_eq!(cost(&[i64::MAX; 2]), Ok(Some(2 * square)));
    assert_eq!(cost(&[-i64::MAX; 2]), Ok(Some(-2 * square)));
    assert_eq!(cost(&[i64::MAX; 3]), Err(Error::Overflow));
    assert_eq!(cost(&[i64::MAX, i64::MAX, i64::MAX, -i64::MAX]), Ok(Some(2 * square)));
}

#[test]
fn an_unlimited_arc_carries_more_than_64_bits() {
    let full = |from, to| Arc::new(from, to, i64::MAX);
    let arcs = [
        full(0, 1),
        full(0, 1),
        full(0, 1),
        Arc::unlimited(1, 2).cost(1),
        full(2, 3),
        full(2, 3),
        full(2, 3),
    ];
    let total = 3 * i128::from(i64::MAX);
    assert_eq!(
        flow::min_cost_max_flow(&network(4, &[], arcs), 0, 3).unwrap().value_and_cost(),
        Some((total, total))
    );
}

#[test]
fn unused_nodes_keep_the_numbers_of_the_others() {
    let last = 999_999;
    let arcs = [Arc::new(7, 5000, 3).cost(2), Arc::new(5000, last, 2).cost(1)];
    let plain = network(last + 1, &[], arcs);
    let solution = flow::min_cost_max_flow(&plain, 7, last).unwrap();
    assert_eq!(solution.value_and_cost(), Some((2, 6)));
    assert_eq!(check::min_cost_max_flow(&plain, 7, last, &solution), Ok(()));
    let blocked = network(last + 1, &[(7, 3), (last, -3)], arcs);
    assert_eq!(
        flow::min_cost_flow(&blocked),
        Ok(flow::MinCostFlow::Infeasible { stranded: vec![7, 5000] })
    );
}

#[test]
fn numbers_hold_what_they_were_given_however_few_are_not_zero() {
    let rng = &mut fastrand::Rng::with_seed(1);
    for _ in 0..60 {
        let mut plain = vec![0; rng.usize(1..40_000)];
        let (count, within) = (rng.choice([0, 3, 100, 9000]).unwrap(), rng.usize(1..=plain.len()));
        let dropped_bits = rng.choice([0, 70, 100]).unwrap();
        for _ in 0..count {
            plain[rng.usize(..within)] = rng.i128(..) >> dropped_bits;
        }
        let numbers: Numbers = plain.iter().copied().collect();
        assert!(numbers.iter().eq(plain) && numbers.get(numbers.len()).is_none());
    }
}

#[test]
fn a_long_path_needs_no_stack_and_can_be_stopped() {
    let last = 200_000;
    let path = network(
        last + 1,
        &[],
        (0..last).map(|node| Arc::new(node, node + 1, 5).cost((node == 0).into())),
    );
    for mut solver in solvers() {
        assert_eq!(solver.min_cost_max_flow(&path, 0, last, || true), Err(Error::Stopped));
        let solution = solver.min_cost_max_flow(&path, 0, last, || false).unwrap();
        assert_eq!(solution.value_and_cost(), Some((5, 5)));
    }
}

#[test]
fn a_used_solver_repeats_its_solution_and_its_polls() {
    let rng = &mut fastrand::Rng::with_seed(1);
    let arcs = (0..30_000).map(|_| {
        Arc::new(rng.usize(..3000), rng.usize(..3000), rng.i64(1..99)).cost(rng.i64(-9..99))
    });
    let (problem, mut solver) = (network(3000, &[], arcs), Solver::new());
    let [first, second] = [(); 2].map(|()| {
        let mut polls = 0;
        let solution = solver.min_cost_max_flow(&problem, 0, 1, || {
            polls += 1;
            false
        });
        (solution, polls)
    });
    assert!(first == second && first.1 > 0);
}

#[test]
fn many_leaves_behind_one_long_path_take_linear_work() {
    let (hub, leaves) = (4000, 12_000);
    let (aside, sink) = (hub + leaves + 1, hub + leaves + 2);
    let path = (0..hub).map(|node| Arc::new(node, node + 1, 1 << 30));
    let fan = (hub + 1..aside).flat_map(|leaf| [Arc::new(hub, leaf, 1), Arc::new(leaf, sink, 1)]);
    let shortcut = [Arc::new(1, aside, 1), Arc::new(aside, sink, 1)];
    let problem = network(sink + 1, &[], path.chain(fan).chain(shortcut));
    let mut polls = 0;
    let solution = Solver::new().max_flow(&problem, 0, sink, || {
        polls += 1;
        false
    });
    assert_eq!(solution.unwrap().value(), Some(leaves as i128 + 1));
    assert!(polls < 1000, "{polls} polls");
}
