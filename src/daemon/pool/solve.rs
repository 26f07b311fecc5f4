//! Reading and solving a file, within what its lane allows.

use std::fs::File;
use std::mem;
use std::path::Path;

use flow::Solver;
use problems::input::InputFile;
use problems::job::{Failure, Job};
use problems::settings::Layers;

use super::lanes::{self, QUICK_POLLS};
use super::work::{Bench, Outcome, Work};
use crate::daemon::shared::memory::QUICK_MEMORY;
use crate::daemon::shared::progress::Stage;
use crate::daemon::shared::sources::{self, ReadWith};
use crate::daemon::spool::{Fingerprint, Obstacle, Role};
use crate::daemon::task::Remote;

/// The value, or what the file has come to instead.
type Step<T> = Result<Result<T, Outcome>, Obstacle>;

impl Work<'_> {
    /// The file is claimed only once it has been read, so that a cut-off one never leaves the inbox.
    pub fn solve(&mut self, solver: &mut Solver) -> Result<Outcome, Obstacle> {
        let Bench { settings, progress, stop, slot, .. } = self.bench;
        let (was_in_inbox, mut may_be_known) = (self.task.file.claim.is_none(), true);
        // Checking a result uses up the job, so it is read again if the result does not hold.
        let job = loop {
            progress.advance(slot, Stage::Reading);
            let job = match self.read_job()? {
                Ok(job) => job,
                Err(outcome) => return Ok(outcome),
            };
            progress.advance(slot, Stage::Solving);
            let checked = match self.task.remote.clone() {
                Remote::Replied { worker, json } => self.check_reply(job, &worker, &json)?,
                _ if mem::take(&mut may_be_known)
                    && let Some(json) = self.known_result(was_in_inbox) =>
                {
                    job.verify(&json).ok()
                }
                _ => break job,
            };
            if let Some(proved) = checked {
                return Ok(Outcome::Solved { proved, was_slow: true });
            }
        };
        let (memory, is_for_cluster, mut polls) = (job.memory(), self.is_for_cluster(), 0);
        if is_for_cluster && let Some(share) = &self.share {
            return Ok(Outcome::Packed(self.parcel(memory.max(share.bytes()))?));
        }
        let must_be_quick = self.bench.is_reserved() || is_for_cluster;
        let solved = job.solve(solver, settings.time_limit, || {
            polls += 1;
            (must_be_quick && polls > QUICK_POLLS) || stop.is_asked()
        });
        Ok(match solved {
            Ok(proved) => Outcome::Solved { proved, was_slow: polls > QUICK_POLLS },
            Err(Failure::Refused(refusal)) => Outcome::Refused(refusal),
            Err(Failure::Stopped) => Outcome::Larger { memory },
        })
    }

    /// A dropped table is only read, for the reviewer to match with the others in its folder.
    pub fn read_table(&mut self) -> Result<Outcome, Obstacle> {
        let (name, rules) = (self.task.file.name.clone(), &self.bench.settings.rules);
        let file = match self.read_file(&name, self.input.file(), self.input.size())? {
            Ok(file) => file,
            Err(_) => return Ok(Outcome::Moved),
        };
        let table = self.bench.tables.read(&name, self.input.fingerprint(), file, rules);
        if table.summary.is_cut_off {
            self.let_grow()?;
        }
        Ok(Outcome::Moved)
    }

    fn known_result(&self, was_in_inbox: bool) -> Option<Vec<u8>> {
        let (spool, name) = (self.bench.spool, &self.task.file.name);
        let inherited = || (!was_in_inbox).then(|| spool.inherited_result(name))?;
        let earlier = || (!self.is_new(name)).then(|| spool.earlier_result(name, &self.input))?;
        earlier().or_else(inherited)
    }

    /// Nothing in the outbox bears on it. A long job has waited, so it looks again.
    fn is_new(&self, name: &Path) -> bool {
        let is_current = self.task.blank_at == Some(self.bench.spool.settings_edition());
        is_current && self.share.is_none() && *name == *self.task.file.name
    }

    /// Also claims the file, and makes room for the job that it has turned out to be.
    fn read_job(&mut self) -> Step<Job> {
        let Bench { settings, spool, .. } = self.bench;
        let files = match self.read_files()? {
            Ok(files) => files,
            Err(outcome) => return Ok(Err(outcome)),
        };
        let naming = sources::naming(&self.task.file.name, &files[0].settings, &settings.rules);
        let job = match Job::read_files(files, naming, &settings.rules.limits) {
            Ok(job) => job,
            Err(refusal) => return Ok(Err(Outcome::Refused(refusal))),
        };
        self.claim()?;
        let memory = job.memory();
        if !self.share.as_mut().map_or(memory <= QUICK_MEMORY, |share| share.try_grow(memory)) {
            return Ok(Err(Outcome::Larger { memory }));
        }
        if memory > QUICK_MEMORY {
            if let Some(refusal) = lanes::give_up(self.deaths, true) {
                return Ok(Err(Outcome::GivenUp(refusal)));
            }
            if settings.sync {
                spool.deaths().sync_hands();
            }
        }
        Ok(Ok(job))
    }

    /// The file itself, and then the tables that belong with it.
    fn read_files(&mut self) -> Step<Vec<InputFile>> {
        let (file, edition) = (&self.task.file, self.bench.spool.settings_edition());
        let mut files = vec![self.read_file(&file.name, self.input.file(), self.input.size())?];
        for name in file.companions() {
            // One that the owner has deleted is missed like one that never came.
            if let Ok(companion) = self.bench.spool.open_published(name) {
                files.push(self.read_file(name, &companion, companion.metadata()?.len())?);
            }
        }
        let files: Result<Vec<_>, _> = files.into_iter().collect();
        match (&file.role, &files) {
            (Role::Table, Ok(files)) => {
                self.sources = Some(Fingerprint::of_all(files.iter().map(sources::of_table)))
            }
            (_, Ok(files)) => {
                let layers = files[0].settings.clone();
                self.read_with = Some(ReadWith { layers, edition, with_table: true })
            }
            (_, Err(_)) => {}
        }
        Ok(files)
    }

    fn read_file(&self, name: &Path, file: &File, size: u64) -> Step<InputFile> {
        let limits = &self.bench.settings.rules.limits;
        let settings = if self.is_new(name) {
            Layers::default()
        } else {
            self.bench.spool.settings_for(name)?
        };
        let name = name.file_name().unwrap_or_default().into();
        let bytes = sources::read(file, size, limits)?;
        Ok(bytes.map(|bytes| InputFile { name, bytes, settings }).map_err(Outcome::Refused))
    }
}
