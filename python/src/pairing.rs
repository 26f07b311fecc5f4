//! Matching and assignment, between rows on the left and columns on the right.

use flow::{Assignment, Bipartite, Matching, Sides, Solver, check};
use numpy::PyArray1;
use pyo3::prelude::*;

use crate::argument::{Argument, Number, Passed};
use crate::estimate::Estimate;
use crate::fields::{Fields, indices, values};
use crate::grid::{Grid, Role};
use crate::network::MOST_NODES;
use crate::proving::{exception, prove};

/// The pairs that may be chosen, each known by its place among the costs.
struct Pairs<'a> {
    shape: [usize; 2],
    /// Their rows and columns, or `None` for every entry of a matrix, row by row.
    listed: Option<[Argument<'a>; 2]>,
}

impl<'a> Pairs<'a> {
    /// Without a `shape`, there are as many rows and columns as the pairs name.
    fn listed([rows, columns]: &'a [Passed; 2], shape: Option<[usize; 2]>) -> PyResult<Self> {
        let (rows, columns) = (rows.read()?, columns.read()?);
        let [height, width] = shape.unwrap_or([MOST_NODES; 2]);
        let named = [rows.count_nodes(height)?, columns.count_nodes(width)?];
        Ok(Self { shape: shape.unwrap_or(named), listed: Some([rows, columns]) })
    }

    fn get(&self, pair: usize) -> [usize; 2] {
        match &self.listed {
            Some([rows, columns]) => [rows.get(pair).node(), columns.get(pair).node()],
            None => [pair / self.shape[1], pair % self.shape[1]],
        }
    }

    /// A graph with an edge for each pair that has a cost.
    #[inline(always)]
    fn graph(&self, cost_of: impl Fn(usize) -> Option<i64>) -> Result<Bipartite, flow::Error> {
        let [height, width] = self.shape;
        let mut graph = Bipartite::new(height, width)?;
        if let Some([rows, columns]) = &self.listed {
            for pair in 0..rows.len {
                let Some(cost) = cost_of(pair) else { continue };
                graph.add_edge(rows.get(pair).node(), columns.get(pair).node(), cost)?;
            }
            return Ok(graph);
        }
        for row in 0..height {
            for column in 0..width {
                let Some(cost) = cost_of(row * width + column) else { continue };
                graph.add_edge(row, column, cost)?;
            }
        }
        Ok(graph)
    }

    /// Sets `columns`, and `edges` if the pairs were listed.
    fn witness<'py>(&self, py: Python<'py>, chosen: Vec<usize>) -> PyResult<Fields<'py>> {
        let mut columns = vec![-1; self.shape[0]];
        for [row, column] in chosen.iter().map(|&pair| self.get(pair)) {
            columns[row] = column as i64;
        }
        let fields =
            Fields::new(py, "optimal")?.with("columns", PyArray1::from_vec(py, columns))?;
        if self.listed.is_some() { fields.with_indices("edges", chosen) } else { Ok(fields) }
    }
}

#[pyfunction]
pub fn matching<'py>(
    py: Python<'py>,
    ends: [Passed<'py>; 2],
    shape: Option<[usize; 2]>,
) -> PyResult<Fields<'py>> {
    let pairs = Pairs::listed(&ends, shape)?;
    let graph = pairs.graph(|_| Some(0)).map_err(exception)?;
    let Matching { edges, cover: Sides { left, right } } = prove(
        py,
        |stop| Solver::new().matching(&graph, stop),
        |solution| check::matching(&graph, solution),
    )?;
    let size = edges.len();
    let cover = (indices(py, left), indices(py, right));
    pairs.witness(py, edges)?.with("value", size)?.with("cover", cover)
}

#[pyfunction]
pub fn assignment<'py>(
    py: Python<'py>,
    matrix: Passed<'py>,
    shape: [usize; 2],
    maximize: bool,
) -> PyResult<Fields<'py>> {
    assign(py, &Pairs { shape, listed: None }, matrix.read()?, maximize)
}

#[pyfunction]
pub fn sparse_assignment<'py>(
    py: Python<'py>,
    ends: [Passed<'py>; 2],
    costs: Passed<'py>,
    shape: Option<[usize; 2]>,
    maximize: bool,
) -> PyResult<Fields<'py>> {
    assign(py, &Pairs::listed(&ends, shape)?, costs.read()?, maximize)
}

fn assign<'py>(
    py: Python<'py>,
    pairs: &Pairs,
    costs: Argument,
    maximize: bool,
) -> PyResult<Fields<'py>> {
    let role = if maximize { Role::Profits } else { Role::Costs };
    check_costs(costs, role)?;
    let mut grid = Grid::fit(role, &[costs], 0.0);
    let mut solution = solve(py, pairs, costs, &grid)?;
    while let Assignment::Optimal { edges, .. } = &solution
        && let Some(finer) = grid.finer(&[costs], || costs_in_play(costs, role, edges))
    {
        let next = solve(py, pairs, costs, &finer)?;
        let is_clipped = |&pair: &usize| finer.clips(costs.get(pair));
        if matches!(&next, Assignment::Optimal { edges, .. } if edges.iter().any(is_clipped)) {
            break;
        }
        (grid, solution) = (finer, next);
    }
    match solution {
        Assignment::Optimal { cost, edges, potentials: Sides { left, right } } => {
            let estimate = grid.has_floats().then(|| total(costs, &grid, &edges));
            pairs
                .witness(py, edges)?
                .with_value(cost * i128::from(role.sign()), estimate)?
                .with("potentials", values(py, &grid, left.iter().chain(right.iter()))?)
        }
        Assignment::Infeasible { stranded: Sides { left, right } } => {
            Fields::new(py, "infeasible")?.with("stranded", (indices(py, left), indices(py, right)))
        }
    }
}

fn check_costs(costs: Argument, role: Role) -> PyResult<()> {
    match role {
        Role::Profits => costs.refuse(
            |cost| matches!(cost, Number::Float(f64::INFINITY) | Number::Integer(i64::MIN)),
            "when maximizing, expected a finite number above -2**63, or -inf to forbid the pair",
        ),
        _ => costs.refuse(
            |cost| matches!(cost, Number::Float(f64::NEG_INFINITY)),
            "expected a finite cost, or inf to forbid the pair",
        ),
    }
}

/// The solution's `edges` are places among the costs.
fn solve(py: Python, pairs: &Pairs, costs: Argument, grid: &Grid) -> PyResult<Assignment> {
    let allowed = |pair| Some(costs.get(pair)).filter(|cost| !cost.is_infinite());
    let graph = match *pairs {
        Pairs { shape: [height, width], listed: None }
            if costs.position(Number::is_infinite).is_none() =>
        {
            Bipartite::from_matrix(height, width, &grid.all_steps(costs))
        }
        _ => pairs.graph(
            #[inline(always)]
            |pair| allowed(pair).map(|cost| grid.steps(cost)),
        ),
    };
    let graph = graph.map_err(exception)?;
    let mut solution = prove(
        py,
        |stop| Solver::new().assignment(&graph, stop),
        |solution| check::assignment(&graph, solution),
    )?;
    if let Assignment::Optimal { edges, .. } = &mut solution
        && graph.edges().len() < costs.len
    {
        let places = Vec::from_iter((0..costs.len).filter(|&pair| allowed(pair).is_some()));
        edges.iter_mut().for_each(|edge| *edge = places[*edge]);
    }
    Ok(solution)
}

/// The chosen costs and the best one, without their signs. A pair that costs far more is of no use.
fn costs_in_play(costs: Argument, role: Role, chosen: &[usize]) -> f64 {
    let mut best = 0.0;
    costs.for_each(|cost| best = f64::min(best, cost.float() * role.sign() as f64));
    chosen.iter().map(|&pair| costs.get(pair).float().abs()).sum::<f64>() - best
}

/// Rounding has moved the total of any assignment by at most the worst slip for each of its pairs.
fn total(costs: Argument, grid: &Grid, chosen: &[usize]) -> Estimate {
    let mut total = Estimate::default();
    for cost in chosen.iter().map(|&pair| costs.get(pair)) {
        total.add(cost.float());
        total.widen(grid.slip(cost) + grid.worst_slip());
    }
    total
}
