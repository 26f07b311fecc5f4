//! What a run found on one case.

use std::path::PathBuf;

use problems::kinds::Kind;
use problems::text::printable;

use crate::cases::form::Form;
use crate::cases::suite::Case;
use crate::plan::Terms;
use crate::verdict::Mark;

pub struct Row {
    /// The case's place in the suite.
    pub index: usize,
    pub case: PathBuf,
    pub answer: Option<PathBuf>,
    /// That of a DIMACS `answer`, or the suite's usual one if it shows none.
    pub form: Option<Form>,
    /// A second answer file that disagrees with `answer`.
    pub rival: Option<PathBuf>,
    /// Of the input, in bytes.
    pub size: u64,
    pub basis: Basis,
    /// One for each submission.
    pub marks: Vec<Mark>,
    /// The suite itself makes it unusable, so it costs nobody points.
    pub is_spoilt: bool,
    /// Whether students may see it.
    pub is_shown: bool,
    /// Kept if it is shown and a student fails it.
    pub sample: Option<Sample>,
    pub can_be_drawn: bool,
    pub picture: Option<String>,
}

/// Both texts are safe to print.
pub struct Sample {
    pub input: String,
    pub answer: String,
}

/// What a case's outputs were judged against.
pub enum Basis {
    Solved {
        kind: &'static Kind,
        guessed: bool,
    },
    AnswerFile {
        fits: Vec<&'static str>,
    },
    /// The output of `--solution`.
    Solution,
    Nothing,
}

impl Row {
    /// With nothing found yet.
    pub fn new(index: usize, case: &Case, terms: &Terms) -> Self {
        Self {
            index,
            case: case.input.clone(),
            answer: case.answers.first().cloned(),
            form: None,
            rival: None,
            size: 0,
            basis: Basis::Nothing,
            marks: Vec::new(),
            is_spoilt: false,
            is_shown: terms.is_shown,
            sample: None,
            can_be_drawn: false,
            picture: None,
        }
    }

    pub fn name(&self) -> String {
        printable(&self.case)
    }

    pub fn kind(&self) -> Option<&'static Kind> {
        if let Basis::Solved { kind, .. } = self.basis { Some(kind) } else { None }
    }

    pub fn is_compared(&self) -> bool {
        matches!(self.basis, Basis::AnswerFile { .. } | Basis::Solution)
    }

    pub fn fails(&self) -> bool {
        self.marks.iter().any(Mark::fails)
    }
}
