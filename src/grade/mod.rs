//! Grading test suites: find the cases, judge what was handed in, and report.
//!
//! A [`Suite`] is paired by names alone. A survey of its inputs decides whether the proved optimum
//! or the answer file is the truth, and the grader then turns each case into a row of a [`Report`].

mod archive;
mod args;
mod class;
mod command;
mod compare;
mod enrol;
mod folder;
mod form;
mod grader;
mod labels;
mod layout;
mod listing;
mod missing;
mod outputs;
mod parallel;
mod programs;
mod progress;
mod report;
mod role;
mod settings;
mod suite;
mod survey;
mod verdict;

pub use archive::{UnpackError, unpack};
pub use args::Args;
pub use command::run;
pub use grader::audit;
pub use listing::Scope;
pub use programs::warden;
pub use report::Report;
pub use role::{REPORT_FILES, Role, admit_unpacking_to, role};
pub use settings::Settings;
pub use suite::Suite;
