//! Adding up each submission's marks.

use std::collections::{BTreeMap, HashSet};
use std::time::Duration;

use super::results::{Report, Submission, tally};
use super::row::Row;
use crate::verdict::{Mark, Usage, Verdict};

/// How one submission did on the whole suite.
pub(super) struct Standing<'a> {
    pub submission: &'a Submission,
    pub column: usize,
    pub passed: usize,
    /// The verdicts other than AC.
    pub others: BTreeMap<Verdict, usize>,
    pub smallest_failure: Option<(&'a Row, &'a Mark)>,
    pub first_failure: Option<(&'a Row, &'a Mark)>,
    pub slowest: Option<(&'a Row, Usage)>,
    pub peak_bytes: Option<u64>,
}

impl Report {
    pub(super) fn standings(&self) -> Vec<Standing<'_>> {
        let standing = |(column, submission)| {
            let marks = || self.rows.iter().map(move |row| (row, &row.marks[column] as &Mark));
            let usages = || marks().filter_map(|(row, mark)| Some((row, mark.usage?)));
            let mut others = tally(marks().map(|(_, mark)| mark));
            let failures = marks().filter(|(_, mark)| mark.verdict.is_fault());
            Standing {
                submission,
                column,
                passed: others.remove(&Verdict::Accepted).unwrap_or(0),
                others,
                smallest_failure: failures.min_by_key(|(row, _)| row.size),
                first_failure: marks().find(|(_, mark)| mark.fails()),
                slowest: usages().max_by_key(|(_, usage)| usage.cpu),
                peak_bytes: usages().map(|(_, usage)| usage.peak_bytes).max(),
            }
        };
        self.submissions.iter().enumerate().map(standing).collect()
    }

    /// The failing rows that have a picture. First come those that students see, and then those
    /// that the standings link to.
    pub fn cases_to_draw(&self) -> Vec<usize> {
        let standings = self.standings();
        let linked: HashSet<_> =
            standings.iter().filter_map(|s| Some(s.smallest_failure?.0.index)).collect();
        let mut rows: Vec<_> =
            self.rows.iter().filter(|row| row.can_be_drawn && row.fails()).collect();
        rows.sort_by_key(|row| (row.sample.is_none(), !linked.contains(&row.index)));
        rows.iter().map(|row| row.index).collect()
    }
}

impl Standing<'_> {
    pub fn is_program(&self) -> bool {
        self.submission.time_limit.is_some()
    }

    /// `0.41 s of 2 s on big.in`, or nothing.
    pub fn slowest_case(&self) -> String {
        let describe = |((row, usage), limit): ((&Row, Usage), Duration)| {
            let (cpu, limit) = (usage.cpu.as_secs_f64(), limit.as_secs_f64());
            format!("{cpu:.2} s of {limit} s on {}", row.name())
        };
        self.slowest.zip(self.submission.time_limit).map(describe).unwrap_or_default()
    }

    pub fn slowest_seconds(&self) -> Option<f64> {
        self.slowest.map(|(_, usage)| usage.cpu.as_secs_f64())
    }

    pub fn peak_memory(&self) -> String {
        self.peak_bytes.map(|bytes| bytesize::ByteSize(bytes).to_string()).unwrap_or_default()
    }
}
