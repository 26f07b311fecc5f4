//! A table's answer for a person: in words, as a CSV, as JSON and as a picture.

mod columns;
mod csv;
mod json;
mod picture;
mod solved;
mod text;

use std::io::{self, Write};
use std::time::Instant;

use flow::Solver;

pub use json::StoredReading;

use self::solved::Solved;
use super::posed::Posed;
use crate::problem::answer::Seconds;
use crate::problem::{AnyAnswer, AnyProblem, Stop};

impl AnyProblem for Posed {
    fn memory(&self) -> u64 {
        let sheets: usize = self.tables.iter().map(|(_, part)| part.grid.sheet.memory()).sum();
        (sheets + 128 * self.model.network.arcs().len() + 256 * self.names.len()) as u64
    }

    fn result_size(&self) -> u64 {
        (self.model.network.arcs().len() + self.names.len()) as u64
    }

    fn solve(
        self: Box<Self>,
        solver: &mut Solver,
        stop: Stop,
    ) -> Result<Box<dyn AnyAnswer>, flow::Error> {
        let solution = self.model.solve(solver, stop)?;
        Ok(Box::new(Solved::new(*self, solution)))
    }

    fn restore(
        self: Box<Self>,
        _: &str,
        json: &str,
    ) -> Result<(Box<dyn AnyAnswer>, Seconds), String> {
        let (solved, seconds) = json::restore(*self, json)?;
        Ok((Box::new(solved), seconds))
    }
}

impl AnyAnswer for Solved {
    fn check(&self) -> Result<(), String> {
        self.check()
    }

    fn value(&self) -> String {
        self.optimum().map_or_else(|| self.status().to_owned(), |value| value.to_string())
    }

    fn write_text(&self, out: &mut dyn Write) -> io::Result<()> {
        text::write(self, out)
    }

    fn write_json(&self, kind: &str, seconds: Seconds, out: &mut dyn Write) -> io::Result<()> {
        json::write(self, kind, seconds, out)
    }

    fn write_csv(&self, out: &mut dyn Write) -> io::Result<()> {
        csv::write(self, out)
    }

    fn warnings(&self) -> &[String] {
        &self.posed.read_as.account.warnings
    }

    fn judge(&self, output: &str, _: Option<&str>) -> Result<(), String> {
        let value = self.value();
        (output.trim() == value).then_some(()).ok_or_else(|| format!("the answer is {value}"))
    }

    fn keep_to(&mut self, deadline: Instant) {
        self.deadline = Some(deadline);
    }

    fn has_picture(&self) -> bool {
        picture::drawn_arcs(self).is_some()
    }

    fn picture(&self) -> Option<String> {
        picture::drawn_arcs(self)
            .map(|arcs| picture::diagram(self, &arcs, text::headline(self)).svg())
    }
}
