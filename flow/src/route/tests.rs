//! Every algorithm must find the cut that Dinic's does, and every branch of the choice is reached.

use fastrand::Rng;

use super::choice::{self, Lead};
use super::distances::{distances, reached_by_surpluses};
use super::graph::Graph;
use super::settle::settle;
use super::{dinic, ibfs, layout, matching, pseudoflow, push_relabel};
use crate::arcs::Arcs;
use crate::error::Error;
use crate::network::{Arc, Network};
use crate::work::Work;

const AMPLE: u64 = 1 << 40;

/// Gives the nodes that surpluses still reach, unless it gave up.
type Algorithm = fn(&mut Graph<i32>, &mut [i64], &mut Work) -> Result<Option<Vec<bool>>, Error>;

const CLASSIC: Algorithm = |graph, balance, work| dinic::route(graph, balance, work).map(Some);
const CHOSEN: Algorithm = |graph, balance, work| choice::route(graph, balance, work).map(Some);
const SEARCH: Algorithm = ibfs::route;
const OTHERS: [Algorithm; 4] = [
    |graph, balance, work| {
        let label = distances(graph, balance, work)?.label;
        pseudoflow::route(graph, balance, label, AMPLE, work)?;
        reached_by_surpluses(graph, balance, work).map(Some)
    },
    |graph, balance, work| {
        let label = choice::flat_labels(distances(graph, balance, work)?, balance);
        pseudoflow::route(graph, balance, label, AMPLE, work)?;
        reached_by_surpluses(graph, balance, work).map(Some)
    },
    |graph, balance, work| {
        push_relabel::route(graph, balance, AMPLE, work)?;
        reached_by_surpluses(graph, balance, work).map(Some)
    },
    // On budgets this small, every turn runs out and hands over.
    |graph, balance, work| {
        choice::take_turns(graph, balance, 1, work)?;
        reached_by_surpluses(graph, balance, work).map(Some)
    },
];

struct Problem {
    network: Network,
    balance: Vec<i64>,
}

impl Problem {
    fn new(balance: Vec<i64>, arcs: impl IntoIterator<Item = (usize, usize, i64)>) -> Self {
        let mut network = Network::new(balance.len()).unwrap();
        for (from, to, room) in arcs {
            network.add_arc(Arc::new(from, to, room)).unwrap();
        }
        Self { network, balance }
    }

    /// Rows of `width` nodes. Arcs run along and between the rows, and also back if `is_two_way`.
    fn grid(rng: &mut Rng, width: usize, is_two_way: bool, balance: Vec<i64>) -> Self {
        let steps = (0..balance.len()).flat_map(|node| [(node, node + 1), (node, node + width)]);
        let mut arcs = Vec::new();
        for (from, to) in steps.filter(|&(_, to)| to < balance.len()) {
            arcs.push((from, to, rng.i64(1..40)));
            arcs.extend(is_two_way.then(|| (to, from, rng.i64(1..40))));
        }
        Self::new(balance, arcs)
    }

    /// A grid with much to send from its first row to its last.
    fn crossing(rng: &mut Rng, [width, rows]: [usize; 2], is_two_way: bool) -> Self {
        let mut balance = vec![0; width * rows];
        balance[..width].fill(1000);
        balance[width * (rows - 1)..].fill(-1000);
        Self::grid(rng, width, is_two_way, balance)
    }

    fn noisy(rng: &mut Rng, side: usize, is_two_way: bool) -> Self {
        let balance = (0..side * side).map(|_| rng.i64(-30..=30)).collect();
        Self::grid(rng, side, is_two_way, balance)
    }

    fn arcs(&self) -> Arcs<'_> {
        Arcs::new(&self.network, i32::MAX.into())
    }

    fn graph(&self) -> Graph<i32> {
        let arcs = self.arcs();
        layout::lay_out(&arcs, &arcs.rooms(), &mut Work::new(false, &mut || false)).unwrap()
    }

    /// The cut, after a check that the settled flow proves it.
    fn cut(&self, algorithm: Algorithm) -> Option<Vec<bool>> {
        let mut never = || false;
        let (work, arcs) = (&mut Work::new(false, &mut never), self.arcs());
        let (mut graph, mut balance) = (self.graph(), self.balance.clone());
        let cut = algorithm(&mut graph, &mut balance, work).unwrap()?;
        let mut flow = graph.into_flow(&arcs, &arcs.rooms());
        settle(&arcs, &mut flow, &mut balance, &self.balance, work).unwrap();

        let mut left = self.balance.clone();
        for (arc, amount) in self.network.arcs().zip(flow.into_iter().map(i64::from)) {
            assert!(amount >= 0 && Some(amount) <= arc.capacity);
            assert!(cut[arc.from] <= cut[arc.to] || Some(amount) == arc.capacity);
            assert!(cut[arc.from] >= cut[arc.to] || amount == 0);
            left[arc.from] -= amount;
            left[arc.to] += amount;
        }
        assert_eq!(left, balance);
        for ((&left, &initial), &is_inside) in left.iter().zip(&self.balance).zip(&cut) {
            assert!(
                if is_inside { 0..=initial.max(0) } else { initial.min(0)..=0 }.contains(&left)
            );
        }
        Some(cut)
    }

    fn lead(&self) -> Lead {
        let graph = self.graph();
        let found = distances(&graph, &self.balance, &mut Work::new(false, &mut || false));
        Lead::of(&found.unwrap(), graph.is_two_way)
    }
}

#[test]
fn all_algorithms_find_the_same_cut() {
    let mut searches_finished = 0;
    for seed in 0..600 {
        let rng = &mut Rng::with_seed(seed);
        let (nodes, is_two_way) = (rng.usize(2..200), rng.bool());
        let problem = match seed % 3 {
            0 => Problem::noisy(rng, 2 + nodes / 10, is_two_way),
            1 => Problem::crossing(rng, [1 + nodes % 20, 2 + nodes / 5], is_two_way),
            _ => {
                let balance = (0..nodes).map(|_| rng.i64(-1..=1) * rng.i64(0..50)).collect();
                let arc = |_| (rng.usize(..nodes), rng.usize(..nodes), rng.i64(0..20));
                Problem::new(balance, (0..3 * nodes).map(arc))
            }
        };
        let expected = problem.cut(CLASSIC);
        for algorithm in OTHERS.into_iter().chain([CHOSEN]) {
            assert_eq!(problem.cut(algorithm), expected, "seed {seed}");
        }
        if let Some(cut) = problem.cut(SEARCH) {
            assert_eq!(Some(cut), expected, "seed {seed}");
            searches_finished += 1;
        }
    }
    assert!(searches_finished > 400, "{searches_finished}");
}

#[test]
fn a_large_noisy_grid_is_searched_in_blocks() {
    for is_two_way in [true, false] {
        let problem = Problem::noisy(&mut Rng::with_seed(1), 400, is_two_way);
        let plan = ibfs::Plan::new(&problem.graph(), &problem.balance);
        assert!(plan.block.is_some_and(|block| block <= 400 * 400 / 4));
        assert_eq!(problem.cut(SEARCH), problem.cut(OTHERS[1]));
    }
}

#[test]
fn only_noise_is_swept_and_only_a_large_network_is_split() {
    let rng = &mut Rng::with_seed(1);
    let plans = [Problem::noisy(rng, 50, true), Problem::crossing(rng, [400, 400], true)]
        .map(|problem| ibfs::Plan::new(&problem.graph(), &problem.balance));
    assert_eq!(plans.map(|plan| (plan.is_noisy, plan.block)), [(true, None), (false, None)]);
}

/// Each small source is soon used up, which cuts off a subtree of thousands of nodes.
#[test]
fn the_search_survives_the_loss_of_large_subtrees() {
    let mut finished = 0;
    for seed in 0..10 {
        let rng = &mut Rng::with_seed(seed);
        let mut balance = vec![0; 120 * 120];
        for amount in [2, -3, 1, -1] {
            balance[rng.usize(..120 * 120)] = amount;
        }
        let problem = Problem::grid(rng, 120, true, balance);
        if let Some(cut) = problem.cut(SEARCH) {
            assert!(Some(cut) == problem.cut(CLASSIC), "seed {seed}");
            finished += 1;
        }
    }
    assert!(finished > 0);
}

#[test]
fn long_paths_go_to_the_algorithm_that_suits_their_shape() {
    for (shape, is_two_way, lead) in [
        ([3, 2000], true, Lead::PushRelabel),
        ([20, 600], true, Lead::PseudoflowFromDistances),
        ([150, 300], false, Lead::PseudoflowFromDistances),
        ([150, 300], true, Lead::Pseudoflow),
    ] {
        let problem = Problem::crossing(&mut Rng::with_seed(1), shape, is_two_way);
        assert_eq!((problem.cut(SEARCH), problem.lead()), (None, lead), "{shape:?}");
        assert_eq!(problem.cut(CHOSEN), problem.cut(OTHERS[2]), "{shape:?}");
    }
}

#[test]
fn a_few_long_paths_across_a_plane_stay_with_the_search() {
    let mut balance = vec![0; 400 * 400];
    (balance[120 * 400 + 120], balance[280 * 400 + 280]) = (1000, -1000);
    let problem = Problem::grid(&mut Rng::with_seed(1), 400, true, balance);
    assert!(problem.cut(SEARCH) == problem.cut(OTHERS[0]));
}

#[test]
fn many_long_paths_go_to_pseudoflow_though_one_is_short() {
    let mut problem = Problem::crossing(&mut Rng::with_seed(1), [300, 300], true);
    problem.network.add_arc(Arc::new(0, 300 * 300 - 1, 1)).unwrap();
    assert!(problem.cut(SEARCH).is_none());
    assert!(problem.cut(CHOSEN) == problem.cut(OTHERS[2]));
}

#[test]
fn opposite_arcs_share_a_link_even_between_hubs() {
    const HUBS: usize = 4;
    let rng = &mut Rng::with_seed(1);
    let spokes = (HUBS..1000).map(|node| (node % HUBS, node));
    let between_hubs = (0..30).map(|turn| (turn % HUBS, (turn + 1 + turn % 3) % HUBS));
    let both_ways = spokes.chain(between_hubs).flat_map(|(a, b)| [(a, b), (b, a)]);
    let mut arcs = Vec::from_iter(both_ways.map(|(from, to)| (from, to, rng.i64(1..20))));
    let too_wide_to_share = [(0, 1, i32::MAX.into()), (1, 0, i32::MAX.into())];
    arcs.extend(too_wide_to_share.into_iter().chain([(2, 3, 7)]));
    let balance = Vec::from_iter((0..1000).map(|node| if node % HUBS < 2 { 9 } else { -9 }));
    let problem = Problem::new(balance, arcs.clone());
    assert_eq!(problem.graph().halves.len(), arcs.len() + 3);
    assert_eq!(problem.cut(CHOSEN), problem.cut(CLASSIC));
}

#[test]
fn only_units_across_two_sides_are_a_matching() {
    let applies = |balance: [i64; 3], arcs: [(usize, usize, i64); 2]| {
        let problem = Problem::new(balance.to_vec(), arcs);
        matching::applies::<i32>(&problem.arcs(), &problem.arcs().rooms(), &problem.balance)
    };
    assert!(applies([1, 1, -1], [(0, 2, 1), (1, 2, 5)]));
    assert!(!applies([1, 1, -2], [(0, 2, 1), (1, 2, 1)]));
    assert!(!applies([1, 0, -1], [(0, 1, 1), (1, 2, 1)]));
}
