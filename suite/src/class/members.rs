//! The submissions that are graded beside the suite's own answers.

use super::outputs::Outputs;
use crate::files::listing::PassedOver;
use crate::fingerprint::Fingerprint;
use crate::programs::{Checker, Choice, Program};
use crate::regrade::{Build, Regrade};

#[derive(Default)]
pub struct Class {
    pub members: Vec<Member>,
    pub checker: Option<Checker>,
    /// The teacher's own program, for cases that flowd does not solve.
    pub solution: Option<Program>,
    /// Files that were handed in and not used.
    pub passed_over: Vec<PassedOver>,
    pub regrade: Regrade,
}

pub struct Member {
    pub name: String,
    /// What the report says beside the name, such as `late`.
    pub remark: Option<String>,
    pub choice: Option<Choice>,
    pub work: Work,
    /// Of its program, if that can be told.
    pub fingerprint: Option<Fingerprint>,
}

impl Member {
    pub fn new(name: String, work: Work) -> Self {
        Self { name, remark: None, choice: None, work, fingerprint: None }
    }

    /// None unless it is a program.
    pub fn build(&self) -> Option<Build> {
        match &self.work {
            Work::Program(program) => Some(Build {
                language: program.language().into(),
                compiler_message: program.compiler_message().map(Into::into),
            }),
            Work::Unchanged(build) => Some(build.clone()),
            Work::Outputs(_) | Work::Unreadable(_) => None,
        }
    }
}

pub enum Work {
    Outputs(Outputs),
    Program(Program),
    /// A program whose marks are all known from an earlier run, and which was not compiled again.
    Unchanged(Build),
    /// A folder of outputs that could not be opened, and why.
    Unreadable(String),
}

impl Class {
    pub fn has_members(&self) -> bool {
        !self.members.is_empty()
    }
}
