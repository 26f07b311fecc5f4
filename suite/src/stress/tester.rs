//! Running the program on generated cases, on every core, and judging it by the proved optimum.

use std::collections::HashSet;

use anyhow::{Context, Result, bail};
use parking_lot::Mutex;
use problems::generate::{Case, Generator};
use problems::job::Proved;
use rayon::prelude::*;

use super::schedule::Draw;
use crate::fingerprint::{Fingerprint, Hasher};
use crate::programs::{Program, Runners};
use crate::settings::Settings;
use crate::verdict::{Mark, Stopped, Verdict};

/// A case that is shrunk until it only just takes too long would pass the next time.
const TIME_MARGIN: f64 = 1.5;

pub struct Tester<'a> {
    generator: &'a Generator,
    program: &'a Program,
    settings: &'a Settings,
    stop: &'a (dyn Fn() -> bool + Sync),
    runners: Runners<'a>,
    passed: Mutex<Passed>,
}

#[derive(Default)]
struct Passed {
    /// Shrinking comes back to the same inputs often.
    inputs: HashSet<Fingerprint>,
    /// Its size, and that in words.
    largest: Option<(usize, String)>,
}

pub struct Failure {
    pub case: Case,
    pub proved: Proved,
    pub mark: Mark,
    /// If the program ended well.
    pub output: Option<Vec<u8>>,
}

impl<'a> Tester<'a> {
    pub fn new(
        generator: &'a Generator,
        program: &'a Program,
        settings: &'a Settings,
        stop: &'a (dyn Fn() -> bool + Sync),
    ) -> Self {
        Self {
            generator,
            program,
            settings,
            stop,
            runners: Runners::new(stop),
            passed: Mutex::default(),
        }
    }

    pub fn is_stopped(&self) -> bool {
        (self.stop)()
    }

    /// How many cases the program has passed, and the size of the largest.
    pub fn tally(&self) -> (usize, Option<String>) {
        let passed = self.passed.lock();
        (passed.inputs.len(), passed.largest.clone().map(|(_, summary)| summary))
    }

    /// The first in order, whichever ends first.
    pub fn first_failure_among(&self, draws: &[Draw]) -> Result<Option<Failure>> {
        let test = |&(seed, size): &Draw| {
            self.test(self.generator.case(seed, size), self.settings).transpose()
        };
        draws
            .chunks(rayon::current_num_threads())
            .find_map(|draws| draws.par_iter().find_map_first(test))
            .transpose()
    }

    /// The first of `variants` that can stand in for `failure`, with its place among them.
    pub fn first_failure_like(
        &self,
        failure: &Failure,
        variants: impl Iterator<Item = Case>,
    ) -> Result<Option<(usize, Failure)>> {
        let was_slow = failure.mark.verdict == Verdict::TimeLimit;
        let mut settings = self.settings.clone();
        if was_slow {
            settings.time_limit = settings.time_limit.mul_f64(TIME_MARGIN);
        }
        let test = |(place, case)| {
            let found = self.test(case, &settings).transpose()?;
            // Every further step would then cost the whole time limit.
            let turns_slow =
                |found: &Failure| !was_slow && found.mark.verdict == Verdict::TimeLimit;
            (!found.as_ref().is_ok_and(turns_slow)).then(|| found.map(|found| (place, found)))
        };
        let mut variants = variants.enumerate();
        while !self.is_stopped() {
            let some: Vec<_> = variants.by_ref().take(rayon::current_num_threads()).collect();
            if some.is_empty() {
                break;
            }
            if let Some(found) = some.into_par_iter().find_map_first(test) {
                return found.map(Some);
            }
        }
        Ok(None)
    }

    /// `None` for a pass, and for a run that was stopped.
    fn test(&self, case: Case, settings: &Settings) -> Result<Option<Failure>> {
        if self.is_stopped() {
            return Ok(None);
        }
        let input = case.input();
        let fingerprint = Hasher::default().add(&input).finish();
        if self.passed.lock().inputs.contains(&fingerprint) {
            return Ok(None);
        }
        let output = match self
            .runners
            .lend(|runner| self.program.run(input.as_bytes(), settings, runner))
        {
            Ok((output, _)) => output,
            Err(Stopped) => return Ok(None),
        };
        let proved = self.generator.prove(&case).context("cannot prove a generated case")?;
        let mark = match &output {
            Ok(output) => Mark::of(proved.judge(output, None)),
            Err(mark) if mark.verdict.is_fault() => mark.clone(),
            Err(mark) => bail!("cannot judge the program: {}", mark.reason),
        };
        if mark.passes() {
            let mut passed = self.passed.lock();
            passed.inputs.insert(fingerprint);
            passed.largest = passed.largest.take().max(Some((case.size(), case.summary())));
            return Ok(None);
        }
        Ok(Some(Failure { case, proved, mark, output: output.ok() }))
    }
}
