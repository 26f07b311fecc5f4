//! Building and running students' programs, and a problem's own tools. The daemon never does this.
//!
//! A hand-in becomes a [`Source`]. The [`Builder`] gives it to its language's compiler, which makes
//! a [`Program`], and a worker's [`Runner`] runs that under limits.

mod builder;
mod checker;
mod compiler;
mod languages;
mod program;
mod run;
mod source;
mod tools;
mod validator;

pub use builder::Builder;
pub use checker::{Checker, Protocol, Sample};
pub use languages::Languages;
pub use program::Program;
pub use run::{Runner, Runners, Sandbox, monitor};
pub use source::{Choice, Source};
pub use validator::InputValidator;
