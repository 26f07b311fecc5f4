//! The entry points. In the costs given, `n` counts the nodes in use and `m` the arcs.

use crate::bipartite::Bipartite;
use crate::error::Error;
use crate::network::Network;
use crate::solution::{Assignment, Matching, MaxFlow, MinCostFlow, MinCostMaxFlow};
use crate::work::Work;
use crate::{min_cost, pairing};

/// Sends as much as possible from `source` to `sink`. Costs are ignored, and no flow runs round a loop.
///
/// Fails if the network has supplies or lower bounds, or the terminals are not two of its nodes.
/// Takes O(n²m) time at worst, near linear time on most networks, and O(n + m) memory.
///
/// ```
/// use flow::{Arc, MaxFlow, Network};
///
/// let mut network = Network::new(3)?;
/// network.add_arc(Arc::new(0, 1, 5))?;
/// network.add_arc(Arc::new(1, 2, 3))?;
/// let MaxFlow::Optimal { value, cut, .. } = flow::max_flow(&network, 0, 2)? else { panic!() };
/// assert_eq!((value, cut), (3, vec![0, 1]));
/// # Ok::<(), flow::Error>(())
/// ```
pub fn max_flow(network: &Network, source: usize, sink: usize) -> Result<MaxFlow, Error> {
    Solver::new().max_flow(network, source, sink, || false)
}

/// Meets every supply and demand at least cost. The [crate's page](crate) has an example.
///
/// Supplies that do not sum to zero are infeasible. To let spare supply go unused, add a node that
/// demands it, with a free arc from each supplier.
///
/// Fails only with [`Error::Overflow`]. Takes O(n²m log nC) time at worst for costs up to C, and
/// O(n + m) memory.
pub fn min_cost_flow(network: &Network) -> Result<MinCostFlow, Error> {
    Solver::new().min_cost_flow(network, || false)
}

/// Sends as much as possible from `source` to `sink`, and that at least cost.
///
/// This is one [`max_flow`] and one [`min_cost_flow`], and fails where either would.
///
/// ```
/// use flow::{Arc, Network};
///
/// let mut network = Network::new(3)?;
/// network.add_arc(Arc::new(0, 1, 2).cost(7))?;
/// network.add_arc(Arc::new(0, 1, 2).cost(1))?;
/// network.add_arc(Arc::new(1, 2, 3))?;
/// assert_eq!(flow::min_cost_max_flow(&network, 0, 2)?.value_and_cost(), Some((3, 9)));
/// # Ok::<(), flow::Error>(())
/// ```
pub fn min_cost_max_flow(
    network: &Network,
    source: usize,
    sink: usize,
) -> Result<MinCostMaxFlow, Error> {
    Solver::new().min_cost_max_flow(network, source, sink, || false)
}

/// Chooses as many edges as possible that share no node. Costs are ignored.
///
/// Takes O(nm) time at worst, near linear time on most graphs, and O(n + m) memory.
///
/// ```
/// let mut graph = flow::Bipartite::new(2, 2)?;
/// for (left, right) in [(0, 0), (0, 1), (1, 0)] {
///     graph.add_edge(left, right, 0)?;
/// }
/// assert_eq!(flow::matching(&graph)?.edges, [1, 2]);
/// # Ok::<(), flow::Error>(())
/// ```
pub fn matching(graph: &Bipartite) -> Result<Matching, Error> {
    Solver::new().matching(graph, || false)
}

/// Matches every node of the smaller side at least cost.
///
/// Takes the time and memory of [`min_cost_flow`] at worst, and far less when the sides are equal.
///
/// ```
/// let costs = [[4, 1], [2, 6]];
/// let mut graph = flow::Bipartite::new(2, 2)?;
/// for (worker, task) in [(0, 0), (0, 1), (1, 0), (1, 1)] {
///     graph.add_edge(worker, task, costs[worker][task])?;
/// }
/// assert_eq!(flow::assignment(&graph)?.cost(), Some(1 + 2));
/// # Ok::<(), flow::Error>(())
/// ```
pub fn assignment(graph: &Bipartite) -> Result<Assignment, Error> {
    Solver::new().assignment(graph, || false)
}

/// Solves problems in a way that can be interrupted. It holds no memory between solves.
///
/// Each method takes a `stop` callback, and fails with [`Error::Stopped`] once that returns `true`.
/// It is called once per fixed amount of work, and never more than one pass or sort of the arcs apart,
/// so it can watch a clock or count its own calls as a repeatable budget.
///
/// ```
/// use std::time::{Duration, Instant};
///
/// let mut solver = flow::Solver::new();
/// let network = flow::Network::new(2)?;
/// let deadline = Instant::now() + Duration::from_secs(60);
/// let solution = solver.max_flow(&network, 0, 1, || Instant::now() > deadline)?;
/// assert_eq!(solution.value(), Some(0));
/// # Ok::<(), flow::Error>(())
/// ```
#[derive(Debug, Default)]
pub struct Solver {
    classic: bool,
}

impl Solver {
    /// A solver that chooses its algorithms by measuring each problem.
    pub fn new() -> Self {
        Self::default()
    }

    /// A solver that uses only Dinic's algorithm and successive shortest paths.
    ///
    /// It is a slow, plain second opinion. Its time for costs can grow with the amount of flow.
    pub fn classic() -> Self {
        Self { classic: true }
    }

    /// Like [`grid`](crate::grid), this serves the `flowd` binary and is not promised.
    #[doc(hidden)]
    pub fn is_classic(&self) -> bool {
        self.classic
    }

    /// As [`max_flow`].
    pub fn max_flow(
        &mut self,
        network: &Network,
        source: usize,
        sink: usize,
        mut stop: impl FnMut() -> bool,
    ) -> Result<MaxFlow, Error> {
        crate::max_flow::solve(network, network.terminals(source, sink)?, &mut self.work(&mut stop))
    }

    /// As [`min_cost_flow`].
    pub fn min_cost_flow(
        &mut self,
        network: &Network,
        mut stop: impl FnMut() -> bool,
    ) -> Result<MinCostFlow, Error> {
        min_cost::solve(network, &mut self.work(&mut stop))
    }

    /// As [`min_cost_max_flow`].
    pub fn min_cost_max_flow(
        &mut self,
        network: &Network,
        source: usize,
        sink: usize,
        mut stop: impl FnMut() -> bool,
    ) -> Result<MinCostMaxFlow, Error> {
        min_cost::solve_max(network, network.terminals(source, sink)?, &mut self.work(&mut stop))
    }

    /// As [`matching`].
    pub fn matching(
        &mut self,
        graph: &Bipartite,
        mut stop: impl FnMut() -> bool,
    ) -> Result<Matching, Error> {
        pairing::matching(graph, &mut self.work(&mut stop))
    }

    /// As [`assignment`].
    pub fn assignment(
        &mut self,
        graph: &Bipartite,
        mut stop: impl FnMut() -> bool,
    ) -> Result<Assignment, Error> {
        pairing::assignment(graph, &mut self.work(&mut stop))
    }

    pub(crate) fn work<'a>(&'a mut self, stop: &'a mut dyn FnMut() -> bool) -> Work<'a> {
        Work::new(self.classic, stop)
    }
}
