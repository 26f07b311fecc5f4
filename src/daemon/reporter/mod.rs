//! The thread that keeps each suite's report up to date, from the results stored beside its inputs.

mod schedule;

use std::ffi::OsStr;
use std::io;
use std::panic::{self, AssertUnwindSafe};
use std::path::{Path, PathBuf};
use std::time::{Duration, Instant};

use crossbeam_channel::{Receiver, RecvTimeoutError};
use flow::Solver;
use parking_lot::Mutex;
use problems::job::{Failure, Job, Proved};
use problems::refusal::{Cause, Refusal};
use problems::text::{self, printable};
use rayon::ThreadPoolBuilder;
use suite::cases::suite::Suite;

pub use schedule::Schedule;

use super::settings::Settings;
use super::shared::ledger::Source;
use super::shared::memory::{QUICK_MEMORY, Share, return_freed_memory};
use super::shared::{Ledger, Memory, Stop, misbehave_on_request, sources};
use super::spool::{Coming, Fingerprint, Spool, Wait, deaths_allowed, suite_of};
use super::watcher::Backlog;

const RETRY: Duration = Duration::from_secs(2);

pub struct Reporter<'a> {
    pub settings: &'a Settings,
    pub spool: &'a Spool,
    pub schedule: &'a Schedule,
    pub backlog: &'a Mutex<Backlog>,
    pub memory: &'a Memory,
    pub ledger: &'a Ledger,
    pub stop: &'a Stop,
}

impl<'a> Reporter<'a> {
    /// Ends when `changes` is closed, and then leaves no report stale unless the daemon was told to stop.
    pub fn run(self, changes: &Receiver<()>) {
        let mut not_before = Instant::now();
        loop {
            let next_due = || self.schedule.next_due().map(|due| due.max(not_before));
            let heard = match next_due() {
                Some(due) => changes.recv_deadline(due),
                None => changes.recv().map_err(RecvTimeoutError::from),
            };
            let is_last = heard == Err(RecvTimeoutError::Disconnected);
            if is_last || next_due().is_some_and(|due| due <= Instant::now()) {
                let pause = if self.refresh_due(is_last) { schedule::QUIET / 2 } else { RETRY };
                not_before = Instant::now() + pause;
            }
            if is_last || self.stop.is_asked() {
                return;
            }
        }
    }

    /// False if some should be tried again.
    fn refresh_due(&self, all: bool) -> bool {
        let backlog = self.backlog.lock();
        let coming = backlog.files().filter(|(_, why)| !matches!(why, Some(Wait::Unfit(_))));
        self.schedule.expect(coming.map(|(file, _)| suite_of(&file.name)));
        drop(backlog);
        let due = self.schedule.due(all);
        let failures = due.iter().filter(|suite| !self.refresh(suite)).count();
        if failures == 0 && !due.is_empty() {
            self.ledger.end_trouble(Source::Reports);
        }
        failures == 0
    }

    /// False if it should be tried again.
    fn refresh(&self, suite: &OsStr) -> bool {
        let Self { spool, schedule, ledger, .. } = self;
        let started = schedule.begin(suite);
        // Grading reads every input, and so can meet one that kills the process.
        let (deaths, fingerprint) = (spool.deaths(), Fingerprint::of_suite(suite));
        let give_up = |why: &str| {
            ledger.note_error(format!("{} has no report: {why}", title(suite)));
            spool.remove_report(suite).map(|()| Some(true))
        };
        let rebuilt = if deaths.with(fingerprint) >= deaths_allowed(false) {
            give_up("flowd was killed each time it graded it")
        } else {
            let _in_hand = deaths.take_in_hand(self.settings.reporter_slot(), fingerprint);
            panic::catch_unwind(AssertUnwindSafe(|| self.rebuild(suite)))
                .unwrap_or_else(|_| give_up("flowd failed on it; please report it as a bug"))
        };
        match &rebuilt {
            Ok(Some(has_answers)) => {
                schedule.finish(spool, suite, started, *has_answers);
                deaths.forgive(fingerprint);
            }
            Ok(None) => {}
            Err(error) => ledger.note_trouble(
                Source::Reports,
                format!("cannot report on {}: {error}", title(suite)),
            ),
        }
        rebuilt.is_ok()
    }

    /// Whether the suite has answer files, and so a report. None if the daemon is stopping.
    fn rebuild(&self, name: &OsStr) -> io::Result<Option<bool>> {
        let (spool, root) = (self.spool, Path::new(name));
        if self.stop.is_asked() {
            return Ok(None);
        }
        if !spool.has_suite(name)? {
            return Ok(Some(false));
        }
        misbehave_on_request(root);
        let mut suite = spool.list_suite(name)?;
        if !suite.has_answers() {
            return spool.remove_report(name).map(|()| Some(false));
        }
        suite.bar_inputs(|case| {
            let input = root.join(case);
            self.stored_error(&input).filter(|_| spool.has_given_up_on(&input))
        });
        let (threads, share) = self.reserve_for_reading(root, &suite);
        let share = Mutex::new(share);
        let results = |case: &Path, job: Job, solver: &mut _| {
            self.make_room(&mut share.lock(), job.memory(), threads);
            self.result(&root.join(case), job, solver)
        };
        let above = if name.is_empty() { Default::default() } else { spool.settings_for(root)? };
        // Threads of its own, since they wait for memory that jobs on the shared ones may hold.
        let threads =
            ThreadPoolBuilder::new().num_threads(threads).build().map_err(io::Error::other)?;
        let Some(report) =
            threads.install(|| suite::grader::audit(suite, &self.settings.rules, above, &results))
        else {
            return Ok(None);
        };
        spool.write_report(name, &report.files())?;
        self.ledger.note_report(name, &format!("graded {}", report.summary()), report.passes());
        drop(report);
        return_freed_memory();
        Ok(Some(true))
    }

    /// How many inputs may be read at once, and enough memory for that many of the largest.
    fn reserve_for_reading(&self, root: &Path, suite: &Suite) -> (usize, Option<Share<'a>>) {
        let inputs =
            suite.cases.iter().filter(|case| case.bar.is_none()).map(|case| root.join(&case.input));
        let to_read = |name: PathBuf| {
            let file = self.spool.open_published(&name).ok()?;
            let size = file.metadata().ok()?.len();
            Some(sources::memory_to_read(&name, &file, size, &self.settings.rules.limits))
        };
        let mut needs: Vec<_> = inputs.filter_map(to_read).collect();
        needs.sort_unstable();
        let threads = self
            .memory
            .room_for(needs.last().copied().unwrap_or_default())
            .min(self.settings.workers);
        let memory = needs.iter().rev().take(threads).sum();
        (threads, (memory > QUICK_MEMORY).then(|| self.memory.reserve(memory)))
    }

    fn make_room(&self, share: &mut Option<Share<'a>>, job_memory: u64, threads: usize) {
        if job_memory > QUICK_MEMORY {
            let memory = job_memory.saturating_mul(threads as u64);
            share.get_or_insert_with(|| self.memory.reserve(memory)).grow(memory);
        }
    }

    /// A stored result is checked again before it is believed. Without one, the input is solved again.
    fn result(&self, input: &Path, job: Job, solver: &mut Solver) -> Result<Proved, Failure> {
        if self.stop.is_asked() {
            return Err(Failure::Stopped);
        }
        if let Some(json) = self.spool.stored_result(input) {
            let advice =
                |flaw| format!("its stored result does not hold ({flaw}); drop the input again");
            return job.verify(&json).map_err(|flaw| Failure::Refused(refusal(&advice(flaw))));
        }
        match self.stored_error(input) {
            Some(refusal) => Err(Failure::Refused(refusal)),
            None if self.spool.coming_to(&input.into()) != Coming::Nothing => Err(
                Failure::Refused(refusal("it is being solved again, and the report will follow")),
            ),
            None => job.solve(solver, self.settings.time_limit, || self.stop.is_asked()),
        }
    }

    /// Quotes the input's error file.
    fn stored_error(&self, input: &Path) -> Option<Refusal> {
        self.spool.stored_error(input).map(|error| refusal(text::decode(&error).trim_end()))
    }
}

fn refusal(message: &str) -> Refusal {
    Refusal::of_file(Cause::Internal, printable(message))
}

fn title(suite: &OsStr) -> String {
    match suite.is_empty() {
        true => "the loose files".into(),
        false => format!("the suite {}", printable(suite)),
    }
}
