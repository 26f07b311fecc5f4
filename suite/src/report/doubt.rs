//! If most answer files disagree with the kind, the kind is the likelier to be wrong.

use std::fmt;

use problems::kinds::{self, Kind};
use problems::text::counted;

use super::row::{Basis, Row};
use crate::verdict::Verdict;

pub struct Doubt {
    kind: &'static Kind,
    is_guess: bool,
    disagreeing: usize,
    answers: usize,
}

impl Doubt {
    pub fn about(rows: &[Row]) -> Option<Self> {
        let is_guessed = |row: &Row| matches!(row.basis, Basis::Solved { guessed: true, .. });
        // Naming a board settles it, but the same edge list can pose many problems.
        let is_edge_list =
            |kind: &Kind| kind.description_text().is_some() || *kind == kinds::CUSTOM;
        let is_open = |row: &&Row| is_guessed(row) || row.kind().is_some_and(is_edge_list);
        let open = || rows.iter().filter(|row| row.answer.is_some()).filter(is_open);
        let wrong = || open().filter(|row| row.marks[0].verdict == Verdict::Wrong);
        let first = wrong().next()?;
        let (kind, is_guess) = (first.kind()?, is_guessed(first));
        let (disagreeing, answers) = (wrong().count(), open().count());
        (2 * disagreeing > answers && (is_guess || disagreeing > 1)).then_some(Self {
            kind,
            is_guess,
            disagreeing,
            answers,
        })
    }

    /// One or two wrong files may be a slip. With more, flowd writes no answers.
    pub fn is_strong(&self) -> bool {
        self.disagreeing > 2
    }
}

impl fmt::Display for Doubt {
    fn fmt(&self, out: &mut fmt::Formatter) -> fmt::Result {
        let Kind { name: kind, about, .. } = self.kind;
        let odds = format!(
            "at odds with {} of {}",
            self.disagreeing,
            counted(self.answers, "answer file")
        );
        if self.is_guess {
            return write!(
                out,
                "This may not be {kind} at all: that is a guess, and it is {odds}. \
                 Before you repair or write any, grade with --kind {kind} if it is right, or else with --kind none."
            );
        }
        let (suspect, remedy) = match *self.kind == kinds::CUSTOM {
            true => ("The [format]".into(), "Correct it"),
            false => (format!("The kind {kind} ({about})"), "Describe the problem in a [format]"),
        };
        write!(
            out,
            "{suspect} is probably wrong, and so are these verdicts: it is {odds}. Are the edges undirected? \
             {remedy}, or trust the answer files with --kind none. \
             If it is those files that are wrong, delete them and use --write-missing."
        )
    }
}
