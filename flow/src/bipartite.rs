//! The problem of pairing: two sides and the edges between them.

use std::borrow::Cow;

use crate::error::Error;
use crate::network::{Arc, MOST_ARCS, Network};
use crate::numbers::Numbers;

/// One edge of a [`Bipartite`] graph.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct Edge {
    /// Its node on the left side.
    pub left: usize,
    /// Its node on the right side.
    pub right: usize,
    /// What choosing it costs in an assignment. A matching ignores this.
    pub cost: i64,
}

/// One value for each side of a [`Bipartite`] graph.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub struct Sides<T> {
    /// The left side's.
    pub left: T,
    /// The right side's.
    pub right: T,
}

/// Two sides of nodes, each counted from 0, and edges between them. Parallel edges are allowed.
///
/// While its edges are the cells of a matrix, row by row, it keeps only their costs.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Bipartite {
    pub(crate) left: usize,
    /// The left nodes and then the right, with an arc of capacity 1 for each edge unless they are cells.
    network: Network,
    cells: Numbers,
}

impl Bipartite {
    /// A graph with this many nodes on each side and no edges yet. At most 2²⁸ nodes in all.
    pub fn new(left: usize, right: usize) -> Result<Self, Error> {
        let network = Network::new(left.saturating_add(right))?;
        Ok(Self { left, network, cells: Numbers::default() })
    }

    /// A graph with an edge for each cell of a matrix, whose `costs` go row by row. Rows are on the left.
    ///
    /// ```
    /// let graph = flow::Bipartite::from_matrix(2, 3, &[4, 1, 3, 2, 0, 5])?;
    /// assert_eq!(flow::assignment(&graph)?.cost(), Some(1 + 2));
    /// # Ok::<(), flow::Error>(())
    /// ```
    pub fn from_matrix(rows: usize, columns: usize, costs: &[i64]) -> Result<Self, Error> {
        let graph = Self::new(rows, columns)?;
        match costs.len() {
            count if rows.checked_mul(columns) != Some(count) => Err(Error::LengthsDiffer),
            count if count > MOST_ARCS => Err(Error::TooLarge),
            _ => Ok(Self { cells: Numbers::of_slice(costs), ..graph }),
        }
    }

    /// A graph whose edge `i` joins `left[i]` to `right[i]` at `costs[i]`, or else at no cost.
    pub fn from_slices(
        sides: Sides<usize>,
        Sides { left, right }: Sides<&[usize]>,
        costs: Option<&[i64]>,
    ) -> Result<Self, Error> {
        if right.len() != left.len() || costs.is_some_and(|costs| costs.len() != left.len()) {
            return Err(Error::LengthsDiffer);
        }
        let mut graph = Self::new(sides.left, sides.right)?;
        for (edge, (&left, &right)) in left.iter().zip(right).enumerate() {
            graph.add_edge(left, right, costs.map_or(0, |costs| costs[edge]))?;
        }
        Ok(graph)
    }

    /// Adds an edge and returns its number, in amortised O(1). At most 2³⁰ edges.
    #[inline]
    pub fn add_edge(&mut self, left: usize, right: usize, cost: i64) -> Result<usize, Error> {
        let sides = self.sides();
        for (node, side) in [(left, sides.left), (right, sides.right)] {
            if node >= side {
                return Err(Error::NoSuchNode(node));
            }
        }
        let cell = self.cells.len();
        let is_next_cell = left as u64 * sides.right as u64 + right as u64 == cell as u64;
        if is_next_cell && self.network.ends.is_empty() && cell < MOST_ARCS {
            self.cells.push(cost.into());
            return Ok(cell);
        }
        if cell > 0 {
            (self.network, self.cells) = (self.network().into_owned(), Numbers::default());
        }
        self.network.add_arc(Arc::new(left, self.left + right, 1).cost(cost))
    }

    /// How many nodes each side has.
    #[inline]
    pub fn sides(&self) -> Sides<usize> {
        Sides { left: self.left, right: self.network.nodes - self.left }
    }

    /// The edge with this number, if there is one.
    #[inline]
    pub fn edge(&self, number: usize) -> Option<Edge> {
        (number < self.costs().len()).then(|| self.edge_at(number, &mut 0))
    }

    /// The edges in the order they were added.
    #[inline]
    pub fn edges(&self) -> impl ExactSizeIterator<Item = Edge> + '_ {
        let mut row = 0;
        (0..self.costs().len()).map(
            #[inline(always)]
            move |number| self.edge_at(number, &mut row),
        )
    }

    /// If the edge is a cell, `row` becomes its row. A right guess there saves a division.
    #[inline(always)]
    fn edge_at(&self, number: usize, row: &mut usize) -> Edge {
        if let Some(&[from, to]) = self.network.ends.get(number) {
            let cost = self.network.cost.at(number) as i64;
            return Edge { left: from as usize, right: to as usize - self.left, cost };
        }
        let columns = self.sides().right;
        if number.wrapping_sub(*row * columns) >= columns {
            *row = number / columns;
        }
        Edge { left: *row, right: number - *row * columns, cost: self.cells.at(number) as i64 }
    }

    #[inline(always)]
    pub(crate) fn costs(&self) -> &Numbers {
        if self.network.ends.is_empty() { &self.cells } else { &self.network.cost }
    }

    /// Whether the edges are all the cells of a matrix that has some.
    pub(crate) fn is_matrix(&self) -> bool {
        let Sides { left, right } = self.sides();
        !self.cells.is_empty() && left.checked_mul(right) == Some(self.cells.len())
    }

    /// The left nodes and then the right, with an arc of capacity 1 for each edge.
    pub(crate) fn network(&self) -> Cow<'_, Network> {
        let mut network = Cow::Borrowed(&self.network);
        for Edge { left, right, cost } in self.edges().take(self.cells.len()) {
            let arc = Arc::new(left, self.left + right, 1).cost(cost);
            network.to_mut().add_arc(arc).expect("a cell is a valid arc");
        }
        network
    }
}
