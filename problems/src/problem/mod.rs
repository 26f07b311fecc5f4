//! What a kind's problem must be able to do, and the same with its types hidden.

pub mod answer;
pub mod output;
pub mod several;

use std::io::{self, Write};
use std::time::Instant;

use flow::Solver;
use serde::Serialize;
use serde::de::DeserializeOwned;

use self::answer::{Answer, Seconds};
use self::output::Output;
use crate::refusal::Refusal;
use crate::text::Lines;

pub type Stop<'s> = &'s mut dyn FnMut() -> bool;
pub type Reading = Result<Box<dyn AnyProblem>, Refusal>;
type Solved = Box<dyn AnyAnswer>;
pub type AnswerTo<P> = Answer<<P as Problem>::Witness, <P as Problem>::Certificate>;

/// The mathematics of a problem, whichever format it came in.
pub trait Problem: Send + Sync + Sized + 'static {
    type Witness: Serialize + DeserializeOwned + Send + Sync;
    type Certificate: Serialize + DeserializeOwned + Send + Sync;

    /// About how many bytes it takes to solve, at the peak.
    fn memory(&self) -> u64;

    /// About how many numbers its result holds. Checking and writing take time in proportion.
    fn result_size(&self) -> u64;

    fn solve(&self, solver: &mut Solver, stop: Stop) -> Result<AnswerTo<Self>, flow::Error>;

    /// Checks an answer from anywhere, trusting none of it. The error says what is wrong.
    fn check(&self, answer: &AnswerTo<Self>) -> Result<(), String>;

    fn value(&self, answer: &AnswerTo<Self>) -> String {
        answer.outcome.to_string()
    }

    fn has_picture(&self) -> bool {
        true
    }

    /// Draws a checked answer, if the problem has a picture.
    fn picture(&self, answer: &AnswerTo<Self>) -> String;
}

/// How a judge wants the answer to a problem to be written.
pub trait Dialect<P: Problem>: Send + Sync + 'static {
    /// How many numbers it writes that the problem's result does not hold.
    fn added_size(&self) -> u64 {
        0
    }

    fn write(&self, problem: &P, answer: &AnswerTo<P>, out: &mut Lines) -> io::Result<()>;

    /// Judges someone's output against a checked answer. The error says what is wrong.
    fn judge(&self, problem: &P, answer: &AnswerTo<P>, output: &mut Output) -> Result<(), String>;
}

/// A [`Problem`] of any kind.
pub trait AnyProblem: Send + Sync {
    fn memory(&self) -> u64;
    fn result_size(&self) -> u64;
    fn solve(self: Box<Self>, solver: &mut Solver, stop: Stop) -> Result<Solved, flow::Error>;
    /// Takes the answer from a result file, unchecked.
    fn restore(self: Box<Self>, kind: &str, json: &str) -> Result<(Solved, Seconds), String>;
}

/// A [`Problem`] of any kind together with its answer.
pub trait AnyAnswer: Send + Sync {
    fn check(&self) -> Result<(), String>;
    fn value(&self) -> String;
    fn write_text(&self, out: &mut dyn Write) -> io::Result<()>;
    fn write_json(&self, kind: &str, seconds: Seconds, out: &mut dyn Write) -> io::Result<()>;
    fn judge(&self, output: &str, suite_answer: Option<&str>) -> Result<(), String>;
    fn has_picture(&self) -> bool;
    fn picture(&self) -> Option<String>;

    /// Only a table has rows of its own to write.
    fn write_csv(&self, _: &mut dyn Write) -> io::Result<()> {
        Ok(())
    }

    /// Only a table solves again while it is written. It leaves out what it has no time for.
    fn keep_to(&mut self, _deadline: Instant) {}

    /// What may be a slip in the input, though it could be solved.
    fn warnings(&self) -> &[String] {
        &[]
    }
}

pub fn posed<P: Problem>(problem: P, dialect: impl Dialect<P>) -> Box<dyn AnyProblem> {
    Box::new(Posed { problem, dialect: Box::new(dialect) })
}

struct Posed<P> {
    problem: P,
    dialect: Box<dyn Dialect<P>>,
}

struct Answered<P: Problem> {
    posed: Posed<P>,
    answer: AnswerTo<P>,
}

impl<P: Problem> AnyProblem for Posed<P> {
    fn memory(&self) -> u64 {
        self.problem.memory()
    }

    fn result_size(&self) -> u64 {
        self.problem.result_size() + self.dialect.added_size()
    }

    fn solve(self: Box<Self>, solver: &mut Solver, stop: Stop) -> Result<Solved, flow::Error> {
        let answer = self.problem.solve(solver, stop)?;
        Ok(Box::new(Answered { posed: *self, answer }))
    }

    fn restore(self: Box<Self>, kind: &str, json: &str) -> Result<(Solved, Seconds), String> {
        let (answer, seconds) = Answer::from_json(kind, json)?;
        Ok((Box::new(Answered { posed: *self, answer }), seconds))
    }
}

impl<P: Problem> AnyAnswer for Answered<P> {
    fn check(&self) -> Result<(), String> {
        self.posed.problem.check(&self.answer)
    }

    fn value(&self) -> String {
        self.posed.problem.value(&self.answer)
    }

    fn write_text(&self, out: &mut dyn Write) -> io::Result<()> {
        let mut lines = Lines::new(out);
        self.posed.dialect.write(&self.posed.problem, &self.answer, &mut lines)?;
        lines.finish()
    }

    fn write_json(&self, kind: &str, seconds: Seconds, out: &mut dyn Write) -> io::Result<()> {
        self.answer.write_json(kind, seconds, out)
    }

    fn judge(&self, output: &str, suite_answer: Option<&str>) -> Result<(), String> {
        let mut output = Output::new(output, suite_answer);
        self.posed.dialect.judge(&self.posed.problem, &self.answer, &mut output)?;
        output.end()
    }

    fn has_picture(&self) -> bool {
        self.posed.problem.has_picture()
    }

    fn picture(&self) -> Option<String> {
        self.has_picture().then(|| self.posed.problem.picture(&self.answer))
    }
}
