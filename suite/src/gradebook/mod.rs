//! Giving a class's grades back to its platform.
//!
//! A `sheet` is recognised as some platform's `shape`, the students' `rows` are found in it by their
//! `ids`, and `fill` changes one cell in each.

mod feedback;
mod fill;
pub mod gradescope;
mod ids;
mod names;
mod recognise;
mod results;
mod rows;
mod scores;
mod shape;
mod sheet;
mod worksheet;

pub use fill::Gradebook;
pub use results::{CLASS_FILES, Results, results};
