//! The thread that puts staged jobs in place. It takes all that are ready at once, so that one sync
//! serves many under load, and a lone file waits for nothing.

use std::path::Path;
use std::time::Duration;
use std::{io, iter};

use crossbeam_channel::{Receiver, Sender};
use problems::settings::FILE_NAME;
use suite::files::dir::parent;

use super::reporter::Schedule;
use super::shared::agenda::{Reach, Review};
use super::shared::sources::ReadWith;
use super::shared::{Agenda, Ledger, Pace};
use super::spool::{Claim, Dropped, Obstacle, Role, Spool, Staged, Wait, suite_of};
use super::task::{Finished, News};

pub struct Publisher<'a> {
    pub spool: &'a Spool,
    pub schedule: &'a Schedule,
    pub agenda: &'a Agenda,
    pub ledger: &'a Ledger,
    pub pace: &'a Pace,
    pub news: &'a Sender<News>,
    pub wake_reviewer: Sender<()>,
    pub wake_reporter: Sender<()>,
}

impl Publisher<'_> {
    pub fn run(self, finished: &Receiver<Finished>) {
        while let Ok(first) = finished.recv() {
            self.pace.nap_if_busy();
            self.publish(
                iter::once(first).chain(finished.try_iter().take(finished.len())).collect(),
            );
            if self.schedule.stale_count() > 0 {
                let _ = self.wake_reporter.try_send(());
            }
            if !self.agenda.is_empty() {
                let _ = self.wake_reviewer.try_send(());
            }
        }
    }

    fn publish(&self, batch: Vec<Finished>) {
        let spool = self.spool;
        let ready = spool
            .follow_outbox()
            .map_err(|error| Obstacle::Trouble(format!("{error:#}").into()))
            .and_then(|()| Ok(spool.sync_staged(batch.iter().map(|job| &job.staged))?));
        let placed: Vec<_> = batch
            .into_iter()
            .map(|Finished { task, staged, read_with, verdict, took }| {
                let mut members = Vec::new();
                let placed = ready
                    .clone()
                    .and_then(|()| self.place(&task.file, staged, read_with, &mut members));
                (task, verdict, took, members, placed)
            })
            .collect();
        let synced = spool.sync_placed().map_err(Obstacle::from);
        for (task, verdict, took, members, placed) in placed {
            let release = |has_name| {
                synced.clone()?;
                task.file.claim.iter().try_for_each(|claim| spool.release(claim))?;
                Ok(has_name)
            };
            let _ = self.news.send(match placed.and_then(release) {
                Ok(has_name) => {
                    // The results of a redo that was overtaken are kept nowhere.
                    if has_name || task.file.redo().is_none() {
                        self.ledger.note_published(&task.file, verdict, took);
                    }
                    News::Published(task, members)
                }
                Err(obstacle) => {
                    // The next try unpacks them again.
                    members.iter().for_each(|member| drop(spool.release(member)));
                    News::Returned(task, obstacle)
                }
            });
        }
    }

    /// Says whether the file has taken its name.
    fn place(
        &self,
        file: &Dropped,
        staged: Staged,
        read_with: Option<ReadWith>,
        members: &mut Vec<Claim>,
    ) -> Result<bool, Obstacle> {
        // A writer can follow a file that has been moved.
        staged.input.require_unchanged()?;
        // A review sees only published files, so one that settings have overtaken must be read again.
        if let Some(read) = read_with
            && !read.still_holds(self.spool, &file.name)?
        {
            return Err(Obstacle::Wait(Wait::Settling, Duration::ZERO));
        }
        let placed = self.spool.place(staged, members);
        // An archive replaces its folder whole, with any settings in it.
        if matches!(file.role, Role::Settings | Role::Archive { .. }) {
            self.spool.note_new_settings();
        }
        let has_name = placed?;
        if has_name {
            self.outdate_reports(file)?;
            self.outdate_results(file)?;
        }
        Ok(has_name)
    }

    fn outdate_reports(&self, file: &Dropped) -> io::Result<()> {
        let (spool, suite) = (self.spool, suite_of(&file.name));
        self.schedule.touch(spool, suite, matches!(file.role, Role::Input | Role::Table))?;
        match &file.role {
            Role::Archive { folder } => {
                self.schedule.touch(spool, folder.iter().next().unwrap_or_default(), false)
            }
            _ if *file.name == *Path::new(FILE_NAME) => {
                let suites = spool.list_published(Path::new(""))?.into_iter();
                let mut graded =
                    suites.filter(|(name, is_folder)| *is_folder && spool.has_report(name));
                graded.try_for_each(|(suite, _)| self.schedule.touch(spool, &suite, false))
            }
            _ => Ok(()),
        }
    }

    fn outdate_results(&self, file: &Dropped) -> io::Result<()> {
        let (name, suite) = (file.name.file_name().unwrap_or_default(), suite_of(&file.name));
        let (folder, review) = match file.role {
            Role::Table if file.redo().is_none() => (
                parent(&file.name),
                Review { new_tables: [name.into()].into(), ..Review::of(Reach::NewTables) },
            ),
            Role::Settings if name == FILE_NAME => (parent(&file.name), Review::of(Reach::Tree)),
            Role::Settings => (parent(&file.name), Review::of(Reach::Folder)),
            // The first answers make a folder a test suite, in which a roster is no error.
            Role::Answer if !self.spool.has_report(suite) => (
                Path::new(suite),
                Review::of(if suite.is_empty() { Reach::Folder } else { Reach::Tree }),
            ),
            _ => return Ok(()),
        };
        self.agenda.add(self.spool, folder, review)
    }
}
