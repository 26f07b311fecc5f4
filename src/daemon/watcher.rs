//! The thread that finds files, hands them to the workers, and takes back those that cannot go on.
//! It never blocks on a send: what the channels have no room for stays in the backlog.

use std::collections::HashSet;
use std::path::{Path, PathBuf};
use std::sync::Arc;
use std::time::{Duration, Instant};
use std::{mem, thread};

use crossbeam_channel::{Receiver, Sender};
use notify::RecommendedWatcher;
use rustix::time::{ClockId, clock_gettime};

use super::backlog::{Backlog, History, Lane, Returned};
use super::ledger::Source;
use super::spool::{Claim, Listing};
use super::task::{Arrival, News, Setback, Task, Wait};
use super::{Daemon, events, locked};
use crate::grade::{Role, role};
use crate::kinds;
use crate::text::printable;

/// How often the two folders are checked for having been replaced, and the inbox is scanned at most.
const ROUND: Duration = Duration::from_secs(1);

/// After this many failures in a row the whole disk is taken to be at fault, and only one file is
/// tried in each `PROBE`.
const FAILURES_TO_BRAKE: u32 = 32;
const PROBE: Duration = Duration::from_millis(250);

struct Watcher<'a> {
    daemon: &'a Daemon,
    lanes: [Sender<Task>; 2],
    events: Option<RecommendedWatcher>,
    next_round: Instant,
    next_scan: Instant,
    next_probe: Instant,
    failures_in_a_row: u32,
    /// The top-level folders that files have been taken from. Only those are removed when empty.
    harvested: HashSet<PathBuf>,
    /// The folders that are known to be there, and have not been listed yet.
    unlisted: Vec<Arc<Path>>,
}

pub fn watch(daemon: &Daemon, news: &Receiver<News>, lanes: [Sender<Task>; 2]) {
    let now = Instant::now();
    let mut watcher = Watcher {
        daemon,
        lanes,
        events: None,
        next_round: now + ROUND,
        next_scan: now,
        next_probe: now,
        failures_in_a_row: 0,
        harvested: HashSet::new(),
        unlisted: Vec::new(),
    };
    adopt(&mut locked(&daemon.backlog), daemon.spool.claims_in_outbox());
    watcher.listen_and_scan();
    while !daemon.is_stopping() {
        let deadline = watcher.hand_out();
        if daemon.once && locked(&daemon.backlog).is_empty() {
            return watcher.tidy(&daemon.spool.scan(Path::new("")), Duration::ZERO);
        }
        let first = news.recv_deadline(deadline);
        let mut backlog = locked(&daemon.backlog);
        for heard in first.into_iter().chain(news.try_iter().take(news.len())) {
            watcher.hear(&mut backlog, heard);
        }
        drop(backlog);
        watcher.list_new_folders();
        if Instant::now() >= watcher.next_round {
            watcher.make_round();
        }
    }
}

impl Watcher<'_> {
    /// Watches first, so that whatever the scan misses gives an event.
    fn listen_and_scan(&mut self) {
        if !self.daemon.once {
            self.events = events::listen(self.daemon.spool.inbox_path(), self.daemon.news.clone());
        }
        self.scan();
    }

    /// Fills the channels, and gives the time at which there may be more to hand out.
    fn hand_out(&mut self) -> Instant {
        let mut backlog = locked(&self.daemon.backlog);
        let deadline = backlog.wake().map_or(self.next_round, |due| due.min(self.next_round));
        let lanes = [Lane::Quick, Lane::Long].into_iter().zip(&self.lanes);
        if self.failures_in_a_row >= FAILURES_TO_BRAKE && !self.daemon.once {
            if Instant::now() >= self.next_probe {
                self.next_probe = Instant::now() + PROBE;
                lanes.for_each(|(lane, channel)| fill(channel, 1, || backlog.take_newest(lane)));
            }
            return deadline.min(self.next_probe);
        }
        lanes.for_each(|(lane, channel)| fill(channel, usize::MAX, || backlog.take_oldest(lane)));
        if backlog.has_queued(Lane::Quick) {
            // The workers have plenty. Letting news gather saves several wake-ups for every file.
            drop(backlog);
            thread::sleep(Duration::from_millis(4));
        }
        deadline
    }

    fn hear(&mut self, backlog: &mut Backlog, news: News) {
        match news {
            News::Arrived(name, _) if role(&name) == Role::Transient => {
                backlog.note_temporary(&name)
            }
            News::Arrived(name, arrival) => backlog.arrive(name, arrival),
            News::Rescan => self.next_scan = Instant::now(),
            News::Claimed(claim) => {
                self.harvested.extend(claim.name.parent().and_then(top_folder).map(Path::to_owned));
                backlog.claimed(claim);
            }
            News::Unpacked(claims) => adopt(backlog, claims),
            News::Published(task) => {
                self.failures_in_a_row = 0;
                backlog.remove(&task);
            }
            News::Returned(task, setback) => {
                let (name, Returned { history, again }) =
                    (task.name.clone(), backlog.remove(&task));
                self.take_back(backlog, task, history, setback);
                again.into_iter().for_each(|arrival| backlog.arrive(name.clone(), arrival));
            }
            News::Stop => {}
        }
    }

    fn take_back(
        &mut self,
        backlog: &mut Backlog,
        task: Task,
        mut history: History,
        setback: Setback,
    ) {
        let Daemon { spool, ledger, once, .. } = self.daemon;
        let backoff = Duration::from_millis(250) * (1 << history.failures.min(8));
        let (why, time) = match setback {
            Setback::Gone => return task.claim.iter().for_each(|claim| self.forget(claim)),
            Setback::Folder => return self.unlisted.push(task.name),
            Setback::Long(memory) => {
                return backlog.queue(Task { long: Some(memory), ..task }, history);
            }
            Setback::Stopped => return backlog.queue(task, history),
            Setback::Wait(why, time) => (why, time),
            Setback::Unfit(why) => {
                if history.failures == 0 {
                    ledger.note_error(format!(
                        "{} stays in the inbox: {why}",
                        printable(&*task.name)
                    ));
                }
                history.failures += 1;
                (Wait::Unfit(why), backoff)
            }
            Setback::Trouble(why) => {
                ledger.note_trouble(
                    Source::Files,
                    format!("cannot publish {}: {why}", printable(&*task.name)),
                );
                self.failures_in_a_row += 1;
                (history.failures, history.is_troubled) = (history.failures + 1, true);
                // A long job is solved again at each try, so it is tried less often.
                (
                    Wait::Trouble(why),
                    backoff.min(Duration::from_secs(if task.long.is_some() { 30 } else { 2 })),
                )
            }
        };
        // A file that has to wait does so in the inbox, unless all it needs is to be seen holding still.
        let is_back = why != Wait::UnseenWriter
            && task.claim.as_ref().is_some_and(|claim| spool.put_back(claim));
        let task = if is_back { Task::in_inbox(task.name) } else { task };
        if *once && !self.is_worth_waiting(&task, &why, &mut history) {
            return;
        }
        // If the name has been heard of again, that entry is about this very file.
        if !(is_back && backlog.is_with_pool(&task)) {
            backlog.postpone(task, history, why, time);
        }
    }

    /// `--once` does not wait for what may never end.
    fn is_worth_waiting(&self, task: &Task, why: &Wait, history: &mut History) -> bool {
        let waited = history.first_wait.get_or_insert_with(Instant::now).elapsed();
        match why {
            Wait::Unfit(_) | Wait::Trouble(_) => false,
            _ if waited <= self.daemon.config.service.patience + ROUND => true,
            _ => {
                log::warn!("{} is left for the next run: {why}", printable(&*task.name));
                false
            }
        }
    }

    fn forget(&self, claim: &Claim) {
        log::warn!("{} was deleted from the work folder before its turn", printable(&*claim.name));
        let _ = self.daemon.spool.release(claim);
    }

    fn list_new_folders(&mut self) {
        for folder in mem::take(&mut self.unlisted) {
            let listing = self.daemon.spool.scan(&folder);
            let mut backlog = locked(&self.daemon.backlog);
            listing.transient.iter().for_each(|name| backlog.note_temporary(name));
            listing.files.into_iter().for_each(|name| backlog.arrive(name.into(), Arrival::Listed));
        }
    }

    fn make_round(&mut self) {
        let Daemon { spool, ledger, backlog, once, .. } = self.daemon;
        self.next_round = Instant::now() + ROUND;
        ledger.note_round();
        if *once {
            return;
        }
        let is_new_inbox = spool.follow_inbox();
        match [is_new_inbox.as_ref().err(), spool.follow_outbox().as_ref().err()] {
            [Some(error), _] | [_, Some(error)] => {
                ledger.note_trouble(Source::Folders, format!("{error:#}"))
            }
            [None, None] => ledger.end_trouble(Source::Folders),
        }
        if ledger.is_troubled(Source::Files) && !locked(backlog).has_trouble() {
            self.failures_in_a_row = 0;
            ledger.end_trouble(Source::Files);
        }
        if is_new_inbox.unwrap_or(false) {
            log::info!("the inbox was replaced; watching the new one");
            self.listen_and_scan();
        } else if Instant::now() >= self.next_scan && !self.is_swamped() {
            self.scan();
        }
    }

    /// More files would only join a long queue, so looking for them can wait.
    fn is_swamped(&self) -> bool {
        self.lanes[Lane::Quick as usize].is_full()
    }

    fn scan(&mut self) {
        let Daemon { spool, backlog, config, .. } = self.daemon;
        let started = thread_time();
        let mut listing = spool.scan(Path::new(""));
        self.tidy(&listing, config.service.patience * 2);
        let claims = spool.claims_among(&listing);
        let mut backlog = locked(backlog);
        let known = backlog.len();
        adopt(&mut backlog, claims);
        backlog.reconcile(mem::take(&mut listing.files), &listing.transient);
        // Idle, scanning takes a 2,000th of a core. It is more frequent while it finds what events did not.
        let rest = (thread_time() - started) * if backlog.len() > known { 10 } else { 2000 };
        self.next_scan = Instant::now() + rest.min(Duration::from_secs(300));
    }

    /// A folder named after a kind stays, since its name is how its owner chooses that kind.
    fn tidy(&mut self, listing: &Listing, quiet: Duration) {
        if self.harvested.is_empty() {
            return;
        }
        let paths =
            [&listing.files, &listing.transient, &listing.bare_folders].into_iter().flatten();
        let present: HashSet<_> = paths.filter_map(|path| top_folder(path)).collect();
        self.harvested.retain(|folder| present.contains(folder.as_path()));
        let is_spent = |folder: &&PathBuf| {
            top_folder(folder).is_some_and(|top| self.harvested.contains(top))
                && folder.to_str().and_then(kinds::named).is_none()
        };
        self.daemon.spool.remove_quiet_folders(listing.bare_folders.iter().filter(is_spent), quiet);
    }
}

fn adopt(backlog: &mut Backlog, claims: Vec<Claim>) {
    claims.into_iter().for_each(|claim| backlog.queue(Task::claimed(claim), History::default()));
}

/// Nobody else sends on the channel, so the room that it has now cannot shrink.
fn fill(channel: &Sender<Task>, at_most: usize, next: impl FnMut() -> Option<Task>) {
    let room = channel.capacity().unwrap_or_default() - channel.len();
    for task in std::iter::from_fn(next).take(room.min(at_most)) {
        let _ = channel.try_send(task);
    }
}

fn top_folder(path: &Path) -> Option<&Path> {
    path.iter().next().map(Path::new)
}

/// The processor time that this thread has used, which a busy machine does not stretch.
fn thread_time() -> Duration {
    Duration::try_from(clock_gettime(ClockId::ThreadCPUTime)).unwrap_or_default()
}
