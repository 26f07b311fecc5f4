//! The picture of a small network, in columns from left to right.
//!
//! The layout is Sugiyama's: `ranks` gives each node a column, `columns` orders each column so that
//! few arcs cross and then sets the heights, and `draw` writes the SVG.

mod columns;
mod draw;
mod model;
mod ranks;

pub use model::{Diagram, Link, Load, Node, Role};

use crate::limits::{MOST_DRAWN_ARCS, MOST_DRAWN_NODES};

/// Whether a network of this size is small enough to read as a picture.
pub fn fits(nodes: usize, arcs: usize) -> bool {
    nodes <= MOST_DRAWN_NODES && arcs <= MOST_DRAWN_ARCS
}
