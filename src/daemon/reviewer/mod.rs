//! The thread that keeps results true to the tables and settings beside them.
//!
//! A table or a `flowd.toml` is first only moved to the outbox. The reviewer then works out what the
//! results in its folder should be made from, and hands the watcher each file whose results were made
//! from something else. It goes only by what the outbox holds, so the order of arrival never matters.

mod folder;

use std::collections::HashSet;
use std::panic::{self, AssertUnwindSafe};
use std::path::{Path, PathBuf};
use std::sync::Barrier;
use std::thread;
use std::time::{Duration, Instant};

use crossbeam_channel::{Receiver, Sender, TryRecvError};
use parking_lot::Mutex;
use problems::text::printable;

use super::shared::agenda::{Reach, Review};
use super::shared::ledger::Source;
use super::shared::{Agenda, Ledger, Stop};
use super::spool::{Role, Wait, suite_of};
use super::task::News;
use super::watcher::Backlog;
use folder::Findings;
pub use folder::Inspector;

/// A review waits for the rest of a drop, but not for ever, as a busy suite never rests.
const LONGEST_DELAY: Duration = Duration::from_secs(1);
const SHORTEST_REST: Duration = Duration::from_millis(2);
const RETRY: Duration = Duration::from_secs(1);

pub struct Reviewer<'a> {
    pub inspector: Inspector<'a>,
    pub agenda: &'a Agenda,
    pub backlog: &'a Mutex<Backlog>,
    pub ledger: &'a Ledger,
    pub stop: &'a Stop,
    pub news: &'a Sender<News>,
    pub recovered: &'a Barrier,
}

impl Reviewer<'_> {
    pub fn run(self, changes: &Receiver<()>) {
        // An old version that was claimed again any sooner would overtake a new one that is not yet found.
        self.recovered.wait();
        let mut has_failed = false;
        while !self.stop.is_asked() && changes.try_recv() != Err(TryRecvError::Disconnected) {
            if self.agenda.is_empty() && changes.recv().is_err() {
                return;
            }
            let started = Instant::now();
            let ready = self.ready_folders();
            if ready.is_empty() {
                // Looking holds up the watcher, for longer the more files are waiting.
                thread::sleep(SHORTEST_REST.max(started.elapsed() * 10));
                let next_due = self.agenda.waiting().into_iter().map(|(_, due)| due).min();
                let _ = changes.recv_deadline(next_due.unwrap_or(started));
            }
            for folder in ready.iter().take_while(|_| !self.stop.is_asked()) {
                self.review(folder, &mut has_failed);
            }
        }
    }

    fn ready_folders(&self) -> Vec<PathBuf> {
        let backlog = self.backlog.lock();
        let coming = backlog.files().filter(|(file, why)| {
            matches!(file.role, Role::Table | Role::Settings | Role::Answer)
                && matches!(why, None | Some(Wait::Settling))
                && file.redo().is_none()
        });
        let busy: HashSet<_> = coming.map(|(file, _)| suite_of(&file.name)).collect();
        let is_ready = |(folder, due): &(PathBuf, Instant)| {
            let is_overdue = due.elapsed() > LONGEST_DELAY && !self.inspector.settings.once;
            let suite = folder.iter().next().unwrap_or_default();
            *due <= Instant::now() && (is_overdue || !busy.contains(suite))
        };
        self.agenda.waiting().into_iter().filter(is_ready).map(|(folder, _)| folder).collect()
    }

    fn review(&self, folder: &Path, has_failed: &mut bool) {
        let Inspector { settings, spool, .. } = self.inspector;
        let Some(review) = self.agenda.begin(folder) else { return };
        let findings = self.inspect(folder, &review);
        findings.only_moved.iter().for_each(|(name, why)| self.ledger.note_only_moved(name, why));
        let _ = self.news.send(News::OutOfDate(findings.claims));
        let pass_on = |inner: &PathBuf| self.agenda.add(spool, inner, Review::of(Reach::Tree));
        let passed_on = findings.subfolders.iter().try_for_each(pass_on);
        // Another try need not go through the subfolders again.
        let is_done_below = !findings.subfolders.is_empty() && passed_on.is_ok();
        let reach = if is_done_below { Reach::Folder } else { review.reach.max(Reach::Folder) };
        let trouble = findings.trouble.or(passed_on.err());
        if let Some(error) = &trouble {
            let folder = printable(spool.outbox_path.join(folder));
            self.ledger
                .note_trouble(Source::Reviews, format!("cannot look through {folder}: {error}"));
        }
        if trouble.is_some() || findings.is_unfinished {
            // `--once` does not wait for what may never end.
            if settings.once && (trouble.is_some() || self.backlog.lock().has_left_a_claim()) {
                *has_failed = true;
            } else {
                let again = Review { due: Instant::now() + RETRY, ..Review::of(reach) };
                let _ = self.agenda.add(spool, folder, again);
            }
        }
        let is_last = self.agenda.finish(|| {
            if !*has_failed {
                spool.mark_review_done();
                self.ledger.end_trouble(Source::Reviews);
            }
        });
        if is_last {
            let _ = self.news.send(News::Wake);
        }
    }

    /// A panic would come again at every start, since the review would still be due.
    fn inspect(&self, folder: &Path, review: &Review) -> Findings {
        let mut findings = Findings::default();
        let inspect = AssertUnwindSafe(|| self.inspector.inspect(folder, review, &mut findings));
        match panic::catch_unwind(inspect) {
            Ok(outcome) => findings.trouble = outcome.err(),
            Err(_) => self.ledger.note_error(format!(
                "flowd failed on the tables in {}; please report it as a bug",
                printable(self.inspector.spool.outbox_path.join(folder))
            )),
        }
        findings
    }
}
