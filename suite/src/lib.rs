//! Grading test suites: find the cases, judge what was handed in, and report.
//! This crate is a part of flowd, and promises no API.
//!
//! A suite's [`files`] are paired into [`cases`] by their names alone. A survey of the inputs decides
//! whether the proved optimum or the answer file is the truth. The [`plan`] settles each case's limits
//! and the points, from flags, `flowd.toml` and the [`package`]. The [`grader`] then turns each case
//! into a row of the [`report`], with a mark for each member of the [`class`]. The [`gradebook`] gives
//! the scores back to the course platform.

pub mod cases;
pub mod class;
mod compare;
pub mod files;
mod fingerprint;
pub mod gradebook;
pub mod grader;
pub mod overrides;
pub mod package;
pub mod package_check;
pub mod plan;
mod points;
pub mod programs;
pub mod progress;
mod regrade;
pub mod report;
pub mod settings;
pub mod stress;
pub mod verdict;
