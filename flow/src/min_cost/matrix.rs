//! Assignment and transport on a matrix of costs, with no arcs built for it.
//!
//! This is [sifting](super::sifting) too: the simplex method gets a few cells of each row and column,
//! and a pass over the matrix, in vector instructions, finds the next ones that would help.

use std::borrow::Cow;

use multiversion::multiversion;

use super::optimum::Optimum;
use super::simplex::{Bounds, Candidate, Pool, Simplex};
use crate::arcs::Arcs;
use crate::cores::join;
use crate::error::Error;
use crate::int::{Int, in_narrowest};
use crate::numbers::Numbers;
use crate::work::Work;

/// A pass brings about this many cells into play for each node of the longer side, and one for each row.
const CELLS_PER_PASS: usize = 4;
/// Vector instructions price this many cells in the time of one step.
const CELLS_PER_STEP: usize = 4;

/// Multiplying by this, which is 2³² over the golden ratio, spreads numbers evenly.
const GOLDEN_RATIO: usize = 0x9E37_79B9;

/// An unlimited arc from each row's node to each column's. Cells are numbered row by row.
pub(crate) struct Matrix<'c> {
    pub rows: Vec<u32>,
    pub columns: Vec<u32>,
    pub costs: &'c Numbers,
    /// The ends of some more unlimited arcs, which cost nothing and whose flow is not reported.
    pub slack: Vec<[u32; 2]>,
}

impl<'c> Matrix<'c> {
    /// The network as a matrix, if it lists every cell row by row and no capacity can bind.
    pub(super) fn within(arcs: &Arcs<'c>, balance: &[i128]) -> Option<Self> {
        let ends = &arcs.network.ends;
        let [first, _] = *ends.first()?;
        let columns = ends.iter().take_while(|&&[from, _]| from == first).map(|&[_, to]| to);
        let columns = Vec::from_iter(columns);
        let mut is_column = vec![false; balance.len()];
        columns.iter().for_each(|&column| is_column[column as usize] = true);
        let needs = Vec::from_iter(columns.iter().map(|&column| -balance[column as usize]));
        let mut rows = Vec::new();
        for (start, cells) in (0..).step_by(columns.len()).zip(ends.chunks(columns.len())) {
            let [row, _] = cells[0];
            let is_complete = cells.iter().copied().eq(columns.iter().map(|&column| [row, column]));
            let cannot_bind =
                |(number, &need)| arcs.room(number) >= balance[row as usize].min(need);
            if is_column[row as usize] || !is_complete || !(start..).zip(&needs).all(cannot_bind) {
                return None;
            }
            rows.push(row);
        }
        Some(Self { rows, columns, costs: &arcs.network.cost, slack: Vec::new() })
    }

    /// `None` if no flow is feasible.
    pub fn solve(&self, balance: &[i128], work: &mut Work) -> Result<Option<Optimum>, Error> {
        let (least, greatest) = self.costs.span();
        // A path visits the shorter side at every other node.
        let longest = 2 * self.rows.len().min(self.columns.len()) as i128 + 4;
        let bounds = Bounds {
            ceiling: balance.iter().map(|&amount| amount.max(0)).sum::<i128>() + 1,
            dear: longest * greatest.max(-least) + 1,
        };
        // A pass also keeps the numbers of rows in that width, which the narrowest holds.
        in_narrowest!(bounds.largest(), sift(self, balance, bounds, work))
    }

    fn arc<A: Int>(&self, number: u32, bounds: Bounds) -> (Candidate<A>, A) {
        let (number, width) = (number as usize, self.columns.len());
        let ([from, to], cost) = match number.checked_sub(self.costs.len()) {
            Some(past) => (self.slack[past], 0),
            None => {
                ([self.rows[number / width], self.columns[number % width]], self.costs.at(number))
            }
        };
        (Candidate { from, to, cost: A::of(cost) }, A::of(bounds.ceiling))
    }

    /// The numbers of cells that would help most. Without potentials, of some cheap ones.
    fn best_cells<C: Int, A: Int>(&self, costs: &[C], potentials: Option<&[A]>) -> Vec<u32> {
        if costs.is_empty() {
            return Vec::new();
        }
        let at = |nodes: &[u32]| {
            let at = |&node: &u32| potentials.map_or(A::ZERO, |all| all[node as usize]);
            Vec::from_iter(nodes.iter().map(at))
        };
        let (height, width) = (self.rows.len(), self.columns.len());
        let pass = Pass {
            costs,
            at_rows: at(&self.rows),
            at_columns: at(&self.columns),
            bands: (CELLS_PER_PASS * height.div_ceil(width)).min(height),
            is_first: potentials.is_none(),
        };
        let every_other = |first| {
            Vec::from_iter(
                (first..pass.bands).step_by(2).flat_map(|band| best_in_band(&pass, band)),
            )
        };
        let (even, odd) = join(costs.len() / CELLS_PER_STEP, || every_other(0), || every_other(1));
        let mut cells = [even, odd].concat();
        cells.sort_unstable();
        cells.dedup();
        cells
    }
}

fn sift<A: Int>(
    matrix: &Matrix,
    balance: &[i128],
    bounds: Bounds,
    work: &mut Work,
) -> Result<Option<Optimum>, Error> {
    let cells = matrix.costs.len();
    let narrow = matrix.costs.as_slice::<i32>();
    let wide: Cow<[A]> = match (narrow, matrix.costs.as_slice()) {
        (Some(_), _) => Cow::default(),
        (None, Some(wide)) => Cow::Borrowed(wide),
        (None, None) => matrix.costs.iter().map(A::of).collect(),
    };
    let best_cells = |potentials: Option<&[A]>| match narrow {
        Some(narrow) => matrix.best_cells(narrow, potentials),
        None => matrix.best_cells(&wide, potentials),
    };
    let (mut first, mut pool) = (best_cells(None), Pool::default());
    first.extend((cells..cells + matrix.slack.len()).map(|number| number as u32));
    pool.add(&first, 1, |number| matrix.arc(number, bounds));
    let mut simplex = Simplex::new(pool, balance, bounds, work)?;
    loop {
        simplex.optimise(work)?;
        work.charge(cells / CELLS_PER_STEP)?;
        // No arc in play is ever full, so none of those has a negative reduced cost now.
        let more = best_cells(Some(&simplex.potentials()));
        if more.is_empty() {
            return Ok(simplex.into_optimum(cells));
        }
        simplex.add(&more, |number| matrix.arc(number, bounds));
    }
}

/// A pass deals the rows into *bands*, and takes each row's best cell and each column's in each band.
struct Pass<'c, C, A> {
    costs: &'c [C],
    at_rows: Vec<A>,
    at_columns: Vec<A>,
    bands: usize,
    /// The first takes cells at any cost, and measures each from its row's cheapest.
    is_first: bool,
}

#[multiversion(targets("x86_64+avx2"))]
fn best_in_band<C: Int, A: Int>(pass: &Pass<C, A>, band: usize) -> Vec<u32> {
    let (width, bar) = (pass.at_columns.len(), if pass.is_first { A::MAX } else { A::ZERO });
    let (mut least, mut best_row) = (vec![bar; width], vec![A::ZERO; width]);
    let mut cells = Vec::new();
    for row in (band..pass.at_rows.len()).step_by(pass.bands) {
        let costs = pass.costs[row * width..][..width].iter().zip(&pass.at_columns);
        let prices = costs.map(|(&cost, &at_column)| A::of(cost).wrapping_sub(at_column));
        let cheapest = prices.clone().fold(A::MAX, A::min);
        let at_row = if pass.is_first { -cheapest } else { pass.at_rows[row] };
        if cheapest.wrapping_add(at_row) >= bar {
            continue;
        }
        let this_row = A::of(row as u64);
        for (price, (least, best_row)) in prices.clone().zip(least.iter_mut().zip(&mut best_row)) {
            let reduced = price.wrapping_add(at_row);
            *best_row = if reduced < *least { this_row } else { *best_row };
            *least = reduced.min(*least);
        }
        // If every row took the first of its ties, few of the cells would help at once.
        let ties = prices.clone().filter(|&price| price == cheapest).count();
        let mut tied = (0..).zip(prices).filter(|&(_, price)| price == cheapest);
        let column =
            tied.nth((row.wrapping_mul(GOLDEN_RATIO) >> 16) % ties).map(|(column, _)| column);
        cells.extend(column.map(|column: usize| (row * width + column) as u32));
    }
    let helpful = (0..width).filter(|&column| least[column] < bar);
    cells.extend(helpful.map(|column| (best_row[column].into() as usize * width + column) as u32));
    cells
}
