//! One case, ready for outputs to be judged against it.

use problems::job::{Format, Proved};

use crate::report::{Basis, Sample};
use crate::verdict::{Mark, Verdict, excerpt};

/// Larger problems are too large to draw.
const LARGEST_DRAWN: u64 = 128 << 10;
const MOST_SHOWN: usize = 64 << 10;

pub struct Exam {
    pub index: usize,
    /// Empty unless a program, the checker or feedback will read it.
    pub input: Vec<u8>,
    /// Of the input, in bytes.
    pub size: u64,
    pub truth: Truth,
    pub basis: Basis,
    /// The suite's answer, or the mark for its lack.
    pub answer: Result<Vec<u8>, Mark>,
}

pub enum Truth {
    Proved(Proved),
    AnswerFile,
    /// The case is unusable, and everyone gets this mark.
    Void(Mark),
}

impl Exam {
    /// What every member gets if no output can be judged.
    pub fn mark_for_all(&self) -> Option<Mark> {
        let ((Truth::Void(mark), _) | (Truth::AnswerFile, Err(mark))) = (&self.truth, &self.answer)
        else {
            return None;
        };
        // A damaged answer file is no student's fault.
        let verdict = if mark.verdict.is_fault() { Verdict::JudgeError } else { mark.verdict };
        Some(Mark { verdict, ..mark.clone() })
    }

    /// Whether its input is malformed, or it lacks the answer file that it needs.
    pub fn is_spoilt(&self) -> bool {
        self.mark_for_all().is_some_and(|mark| mark.verdict != Verdict::JudgeError)
    }

    pub fn can_be_drawn(&self) -> bool {
        self.size <= LARGEST_DRAWN
            && matches!(&self.truth, Truth::Proved(proved) if proved.offers(Format::Svg))
    }

    pub fn sample(&self, is_answer_right: bool) -> Sample {
        let answer = match &self.truth {
            Truth::Proved(proved) if !is_answer_right => &proved.to_bytes(Format::Txt),
            _ => self.answer.as_deref().unwrap_or_default(),
        };
        Sample { input: excerpt(&self.input, MOST_SHOWN), answer: excerpt(answer, MOST_SHOWN) }
    }

    /// One is kept for each student, so a program that floods its output is cut short sooner.
    pub fn shown_output(&self, output: &[u8]) -> String {
        let expected = self.answer.as_ref().map_or(self.input.len(), Vec::len);
        excerpt(output, MOST_SHOWN.min(MOST_SHOWN / 4 + 2 * expected))
    }
}
