//! The [`results`] of a run, the conclusions drawn from them, and the [`formats`] that they are shown in.

mod doubt;
mod feedback;
mod formats;
mod notes;
mod repair;
mod results;
mod row;
mod standing;
mod strength;

pub use doubt::Doubt;
pub use feedback::{CaseFeedback, Feedback};
pub use formats::{as_text, csv_file};
pub use results::Report;
pub use row::{Basis, Row, Sample};
