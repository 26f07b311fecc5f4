//! What has happened, for the log and for `flowd status`.

use std::collections::{BTreeMap, HashSet, VecDeque};
use std::ffi::{OsStr, OsString};
use std::fmt;
use std::path::Path;
use std::time::{Duration, Instant, SystemTime};

use parking_lot::Mutex;
use problems::refusal::Refusal;
use problems::text::printable;
use serde::{Deserialize, Serialize};

use super::progress::NOTICEABLE;
use crate::daemon::spool::{Dropped, Role};

const ERRORS_KEPT: usize = 10;

pub struct Ledger {
    pub started: Instant,
    record: Mutex<Record>,
}

struct Record {
    totals: Totals,
    errors: VecDeque<Error>,
    troubles: BTreeMap<Source, String>,
    failing_suites: HashSet<OsString>,
    last_round: Instant,
}

/// What a published file came to.
pub enum Verdict {
    /// With the kind and the answer.
    Solved(String),
    Refused(Refusal),
    Unpacked,
    Moved,
}

/// What a trouble keeps flowd from doing. Each is logged once when it begins and once when it ends.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub enum Source {
    Folders,
    Files,
    Reviews,
    Reports,
}

/// Since the daemon started.
#[derive(Clone, Copy, Default, Serialize, Deserialize)]
pub struct Totals {
    solved: u64,
    refused: u64,
    moved: u64,
}

#[derive(Clone, Serialize, Deserialize)]
pub struct Error {
    pub time: String,
    pub message: String,
}

impl Ledger {
    pub fn new() -> Self {
        let started = Instant::now();
        let record = Record {
            totals: Totals::default(),
            errors: VecDeque::new(),
            troubles: BTreeMap::new(),
            failing_suites: HashSet::new(),
            last_round: started,
        };
        Self { started, record: Mutex::new(record) }
    }

    pub fn note_published(&self, file: &Dropped, verdict: Verdict, took: Duration) {
        let name = printable(&*file.name);
        if matches!(verdict, Verdict::Moved) && file.role == Role::Table {
            return log::debug!("{name}: moved, to be matched with the tables beside it");
        }
        match &verdict {
            Verdict::Solved(answer) if took >= NOTICEABLE => {
                log::info!("{name}: {answer}, in {:.1} s", took.as_secs_f64())
            }
            Verdict::Solved(answer) => log::info!("{name}: {answer}"),
            Verdict::Refused(Refusal { line, column, message, .. }) => {
                self.note_error(format!("{name}:{line}:{column}: {message}"))
            }
            Verdict::Unpacked => log::info!("{name}: unpacked"),
            Verdict::Moved if file.role == Role::Aside => {
                log::info!("{name}: moved; by its name it is no problem file")
            }
            Verdict::Moved if file.role == Role::Settings => {
                log::info!("{name}: applies from now on")
            }
            Verdict::Moved => log::debug!("{name}: moved"),
        }
        let totals = &mut self.record.lock().totals;
        *match verdict {
            Verdict::Solved(_) => &mut totals.solved,
            Verdict::Refused(_) => &mut totals.refused,
            Verdict::Unpacked | Verdict::Moved => &mut totals.moved,
        } += 1;
    }

    /// A table that gets no new results.
    pub fn note_only_moved(&self, name: &Path, why: &str) {
        log::info!("{}: moved; {why}", printable(name));
        self.record.lock().totals.moved += 1;
    }

    pub fn note_report(&self, suite: &OsStr, summary: &str, passes: bool) {
        log::info!("{summary}");
        let failing = &mut self.record.lock().failing_suites;
        if passes {
            failing.remove(suite)
        } else {
            failing.insert(suite.to_owned())
        };
    }

    /// A fault of one file's own.
    pub fn note_error(&self, message: String) {
        log::warn!("{message}");
        let time = humantime::format_rfc3339_seconds(SystemTime::now()).to_string();
        let errors = &mut self.record.lock().errors;
        errors.truncate(ERRORS_KEPT - 1);
        errors.push_front(Error { time, message });
    }

    pub fn note_trouble(&self, source: Source, message: String) {
        let mut record = self.record.lock();
        let is_first = record.troubles.is_empty();
        record.troubles.insert(source, message.clone());
        drop(record);
        if is_first {
            log::error!("{message}; inputs are kept, and flowd will try again");
        }
    }

    pub fn end_trouble(&self, source: Source) {
        let mut record = self.record.lock();
        let was_last = record.troubles.remove(&source).is_some() && record.troubles.is_empty();
        drop(record);
        if was_last {
            log::info!("the trouble is over");
        }
    }

    /// The watcher's sign of life.
    pub fn note_round(&self) {
        self.record.lock().last_round = Instant::now();
    }

    pub fn since_last_round(&self) -> Duration {
        self.record.lock().last_round.elapsed()
    }

    pub fn totals(&self) -> Totals {
        self.record.lock().totals
    }

    /// The latest first.
    pub fn errors(&self) -> Vec<Error> {
        self.record.lock().errors.iter().cloned().collect()
    }

    pub fn has_failures(&self) -> bool {
        let record = self.record.lock();
        !record.errors.is_empty() || !record.failing_suites.is_empty()
    }

    pub fn trouble(&self) -> Option<String> {
        self.record.lock().troubles.values().next().cloned()
    }

    pub fn is_troubled(&self, source: Source) -> bool {
        self.record.lock().troubles.contains_key(&source)
    }
}

impl fmt::Display for Totals {
    fn fmt(&self, out: &mut fmt::Formatter) -> fmt::Result {
        write!(
            out,
            "{} solved, {} refused, {} moved without a result",
            self.solved, self.refused, self.moved
        )
    }
}
