//! One file, from opening it to staging its results.

use std::io::Seek;
use std::iter;
use std::panic::{self, AssertUnwindSafe};
use std::path::Path;

use bytesize::ByteSize;
use cluster::Parcel;
use flow::Solver;
use problems::refusal::{Cause, Refusal};
use problems::settings::Layers;
use suite::files::archive::{self, UnpackError};
use suite::files::role::admit_unpacking_to;

use super::lanes::{self, QUICK_ENTRIES, QUICK_SIZE, QUICK_UNPACKED};
use super::work::{Bench, Outcome, Work};
use crate::daemon::shared::ledger::Verdict;
use crate::daemon::shared::misbehave_on_request;
use crate::daemon::shared::progress::Stage;
use crate::daemon::shared::sources::ReadWith;
use crate::daemon::spool::{Obstacle, Role, Staged};
use crate::daemon::task::{Remote, Task};

/// Where a task goes from a worker.
pub enum Next {
    Publish(Box<Staged>, Option<ReadWith>, Verdict),
    LongLane { memory: u64 },
    Cluster(Parcel),
}

pub fn handle(bench: Bench, task: &mut Task, solver: &mut Solver) -> Result<Next, Obstacle> {
    let Bench { settings, spool, progress, slot, .. } = bench;
    let input = spool.open_input(&mut task.file)?;
    let (record, culprit) = (spool.deaths(), task.file.culprit(&input));
    let deaths = record.with(culprit);
    let needed =
        || lanes::memory_to_start(spool, &task.file, &input, deaths, &settings.rules.limits);
    // Sizing up a large file can take long too.
    if task.memory.is_none() && (input.size() > QUICK_SIZE || needed().is_some()) {
        return Ok(Next::LongLane { memory: 0 });
    }
    let share = task.memory.max(task.memory.and_then(|_| needed())).map(|memory| {
        progress.begin(slot, &task.file.name, Stage::WaitingForMemory);
        bench.memory.reserve(memory)
    });
    if let Some(memory) = task.memory.filter(|_| bench.stop.is_asked()) {
        return Ok(Next::LongLane { memory });
    }
    progress.begin(slot, &task.file.name, Stage::Reading);
    let in_hand = record.take_in_hand(slot, culprit);
    let mut work = Work { bench, task, input, deaths, share, read_with: None, sources: None };
    let attempt = AssertUnwindSafe(|| work.outcome(solver).and_then(|done| work.pass_on(done)));
    let next = panic::catch_unwind(attempt).unwrap_or_else(|_| {
        *solver = Solver::new();
        let message = "flowd failed on this file; please report it as a bug";
        work.pass_on(Outcome::Refused(Refusal::of_file(Cause::Internal, message)))
    })?;
    drop((in_hand, work));
    if let Next::Publish(staged, ..) = &next {
        record.forgive(culprit);
        if task.memory.is_some() {
            // Here, so that the publisher never keeps a small result waiting behind a large one.
            spool.sync_staged(iter::once(&**staged))?;
        }
    }
    Ok(next)
}

impl Work<'_> {
    fn outcome(&mut self, solver: &mut Solver) -> Result<Outcome, Obstacle> {
        if self.input.size() == 0 {
            self.let_grow()?;
        }
        let file = self.task.file.clone();
        let longest = self.bench.spool.longest_name();
        let outcome = match &file.role {
            Role::Own => Outcome::Misnamed(
                "a name of your own, found one that flowd gives to its results".into(),
            ),
            Role::Answer | Role::Aside | Role::Temporary => Outcome::Moved,
            _ if file.name.file_name().is_some_and(|name| name.len() > longest) => {
                Outcome::Misnamed(format!(
                    "a name of at most {longest} bytes, which leaves room for `.result.json`, found a longer one"
                ))
            }
            Role::Settings => self.check_settings()?,
            Role::Archive { folder } => self.unpack(folder)?,
            _ if let Some(refusal) =
                lanes::give_up(self.deaths, self.input.size() > QUICK_SIZE) =>
            {
                Outcome::GivenUp(refusal)
            }
            _ if matches!(self.task.remote, Remote::Deadly) => {
                Outcome::GivenUp(lanes::killed_workers())
            }
            _ if let Some(refusal) = file.redo().and_then(|redo| redo.refusal.clone()) => {
                Outcome::Refused(refusal)
            }
            Role::Table if file.redo().is_none() => self.read_table()?,
            Role::Table | Role::Input => {
                misbehave_on_request(&file.name);
                self.solve(solver)?
            }
        };
        if let Outcome::Refused(refusal) = &outcome
            && matches!(refusal.cause, Cause::CutOff | Cause::Unrecognised { .. })
        {
            self.let_grow()?;
        }
        Ok(outcome)
    }

    /// Each section is checked by the jobs that use it. This finds what would stop them all.
    fn check_settings(&self) -> Result<Outcome, Obstacle> {
        let (mut layers, mut file) = (Layers::default(), self.input.file());
        file.rewind().and_then(|()| layers.read_file(&self.task.file.name, file))?;
        Ok(layers.section::<toml::Table>("table").map_or_else(
            |fault| {
                let refusal = Refusal::of_file(Cause::Malformed, fault.message);
                Outcome::Refused(Refusal { line: fault.line, column: fault.column, ..refusal })
            },
            |_| Outcome::Moved,
        ))
    }

    fn unpack(&self, folder: &Path) -> Result<Outcome, Obstacle> {
        let Bench { settings, spool, progress, slot, .. } = self.bench;
        if let Some(refusal) =
            lanes::give_up(self.deaths, false).or(admit_unpacking_to(folder).err())
        {
            return Ok(Outcome::Refused(refusal));
        }
        progress.advance(slot, Stage::Unpacking);
        // It may be far larger than it looks, so the quick lane unpacks only a little on trust.
        let (mut limits, is_quick) = (settings.rules.grade.clone(), self.share.is_none());
        if is_quick {
            limits.archive_size = limits.archive_size.min(ByteSize(QUICK_UNPACKED));
            limits.archive_entries = limits.archive_entries.min(QUICK_ENTRIES);
        }
        let contents = spool.stage_folder()?;
        match archive::unpack(self.input.file(), &self.task.file.name, &contents.path(), &limits) {
            Ok(()) => Ok(Outcome::Unpacked(contents)),
            Err(UnpackError::Refused(refusal)) if is_quick && refusal.cause == Cause::PastLimit => {
                Ok(Outcome::Larger { memory: 0 })
            }
            Err(UnpackError::Refused(refusal)) => Ok(Outcome::Refused(refusal)),
            Err(UnpackError::Io(error)) => Err(error.into()),
        }
    }

    fn pass_on(&mut self, outcome: Outcome) -> Result<Next, Obstacle> {
        let (staged, verdict) = match outcome {
            Outcome::Larger { memory } => return Ok(Next::LongLane { memory }),
            Outcome::Packed(parcel) => return Ok(Next::Cluster(parcel)),
            Outcome::Moved => (self.stage(false)?, Verdict::Moved),
            Outcome::Solved { proved, was_slow } => {
                let mut staged = self.stage(proved.is_table())?;
                staged.add_results(&proved, &self.bench.settings.results, was_slow)?;
                (staged, Verdict::Solved(format!("{} {}", proved.kind().name, proved.value())))
            }
            Outcome::Unpacked(contents) => {
                let mut staged = self.stage(false)?;
                staged.unpacked = Some(contents);
                (staged, Verdict::Unpacked)
            }
            Outcome::Refused(refusal) => {
                let mut staged = self.stage(true)?;
                staged.add_error(&refusal)?;
                (staged, Verdict::Refused(refusal))
            }
            Outcome::GivenUp(refusal) => {
                self.bench.spool.give_up_on(&self.task.file.name, &self.input);
                return self.pass_on(Outcome::Refused(refusal));
            }
            Outcome::Misnamed(expected) => {
                let message = format!("expected {expected}; rename the file and drop it again");
                let (mut staged, refusal) =
                    (self.stage(false)?, Refusal::of_file(Cause::Malformed, message));
                staged.deny_place(&refusal)?;
                (staged, Verdict::Refused(refusal))
            }
        };
        Ok(Next::Publish(Box::new(staged), self.read_with.take(), verdict))
    }

    /// Claims the file, and stages it with no results yet.
    fn stage(&mut self, heeds_table_settings: bool) -> Result<Staged, Obstacle> {
        self.bench.progress.advance(self.bench.slot, Stage::Writing);
        let claim = self.claim()?;
        let sources = match &mut self.read_with {
            Some(read) => {
                read.with_table = heeds_table_settings;
                read.sources()
            }
            None => self.sources.or(claim.redo.as_ref().map(|redo| redo.sources)),
        };
        let (role, input) = (self.task.file.role.clone(), self.input.clone());
        Ok(self.bench.spool.stage(claim, role, input, sources)?)
    }
}
