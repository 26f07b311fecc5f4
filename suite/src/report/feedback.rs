//! What one student may be told. Every page and text for students is made from this alone.
//!
//! A secret case gives its verdict and its number. Its name may describe its input, and a program
//! can put the input into a reason, an exit code, or even the time that it takes.

use std::fmt::Write;

use super::results::Report;
use super::row::{Row, Sample};
use crate::points::Score;
use crate::verdict::{Mark, Verdict};

pub struct Feedback<'a> {
    pub suite: &'a str,
    pub student: &'a str,
    pub score: &'a Score,
    /// Which of several programs ran.
    pub choice: Option<&'a str>,
    pub compiler_message: Option<&'a str>,
    /// Why nothing could be run. No case has a part in it.
    pub obstacle: Option<&'a str>,
    pub cases: Vec<CaseFeedback<'a>>,
}

pub struct CaseFeedback<'a> {
    pub title: String,
    pub verdict: Verdict,
    pub is_shown: bool,
    /// The suite is at fault, so the case does not count.
    pub is_spoilt: bool,
    /// Only for a case that may be shown.
    pub failure: Option<Failure<'a>>,
}

pub struct Failure<'a> {
    pub reason: &'a str,
    pub sample: &'a Sample,
    /// None if nothing ran.
    pub output: Option<&'a str>,
    pub picture: Option<&'a str>,
}

impl Report {
    /// By the member's place in the class.
    pub fn feedback(&self, member: usize) -> Feedback<'_> {
        let column = self.first_member + member;
        let submission = &self.submissions[column];
        Feedback {
            suite: &self.suite,
            student: &submission.name,
            score: &submission.score,
            choice: submission.choice.as_ref().map(|choice| &*choice.told),
            compiler_message: submission.compiler_message.as_deref(),
            obstacle: self.obstacle(column),
            cases: self.rows.iter().map(|row| CaseFeedback::of(row, &row.marks[column])).collect(),
        }
    }

    fn obstacle(&self, column: usize) -> Option<&str> {
        let [first, _, ..] = &self.rows[..] else { return None };
        let reason = &*first.marks[column].reason;
        let is_alike = |mark: &Mark| {
            mark.verdict == Verdict::JudgeError && mark.usage.is_none() && mark.reason == reason
        };
        self.rows.iter().all(|row| is_alike(&row.marks[column])).then_some(reason)
    }
}

impl<'a> CaseFeedback<'a> {
    fn of(row: &'a Row, mark: &'a Mark) -> Self {
        let sample = row.sample.as_ref().filter(|_| row.is_shown && mark.verdict.is_fault());
        Self {
            title: if row.is_shown { row.name() } else { format!("Secret case {}", row.index + 1) },
            verdict: mark.verdict,
            is_shown: row.is_shown,
            is_spoilt: row.is_spoilt,
            failure: sample.map(|sample| Failure {
                reason: &mark.reason,
                sample,
                output: mark.output.as_deref(),
                picture: row.picture.as_deref(),
            }),
        }
    }

    /// The failure as plain text, or nothing.
    pub fn text(&self) -> String {
        let Some(failure) = &self.failure else { return String::new() };
        let mut text = failure.reason.to_owned();
        for (heading, content) in failure.texts() {
            let _ = write!(text, "\n\n{heading}:\n{content}");
        }
        text
    }
}

impl Failure<'_> {
    /// Each with its heading.
    pub fn texts(&self) -> Vec<(&'static str, &str)> {
        let mut texts = vec![("Input", &*self.sample.input)];
        texts.extend(self.output.map(|output| ("Your output", output)));
        texts.push(("The answer", &self.sample.answer));
        texts
    }
}
