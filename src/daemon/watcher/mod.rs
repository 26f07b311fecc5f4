//! The thread that finds files, hands them to the workers, and takes back those that cannot go on.
//! It never blocks on a send: what the channel has no room for stays in the backlog.

mod backlog;
mod events;
mod precedence;
mod scanner;

use std::sync::Barrier;
use std::time::{Duration, Instant};
use std::{iter, mem};

use crossbeam_channel::{Receiver, Sender};
use parking_lot::Mutex;
use problems::text::printable;

pub use backlog::Backlog;

use super::settings::Settings;
use super::shared::ledger::Source;
use super::shared::progress::NOTICEABLE;
use super::shared::{Agenda, Ledger, Pace, Stop};
use super::spool::{Dropped, Obstacle, Role, Spool, Wait};
use super::task::{News, Task};
use backlog::{History, Returned};
use events::Events;
use scanner::Scanner;

/// How often the two folders are checked for having been replaced, and the most often they are scanned.
const ROUND: Duration = Duration::from_secs(1);

/// After this many failures in a row the whole disk is taken to be at fault, and only one file is
/// tried in each `PROBE`.
const FAILURES_TO_BRAKE: u32 = 32;
const PROBE: Duration = Duration::from_millis(250);

pub struct Watcher<'a> {
    pub settings: &'a Settings,
    pub spool: &'a Spool,
    /// Only the watcher changes it.
    pub backlog: &'a Mutex<Backlog>,
    pub agenda: &'a Agenda,
    pub ledger: &'a Ledger,
    pub pace: &'a Pace,
    pub stop: &'a Stop,
    pub news: &'a Sender<News>,
    pub quick: Sender<Task>,
    /// Reached once every claim that an earlier process left is known.
    pub recovered: &'a Barrier,
}

/// A watcher at work.
struct Watch<'a> {
    watcher: &'a Watcher<'a>,
    events: Events,
    has_lost_events: bool,
    scanner: Scanner<'a>,
    next_round: Instant,
    next_probe: Instant,
    failures_in_a_row: u32,
}

impl Watcher<'_> {
    pub fn run(self, heard: &Receiver<News>) {
        self.backlog.lock().adopt(self.spool.claims_in_outbox());
        let (events, scanner) = self.listen_and_scan();
        self.recovered.wait();
        let mut watch = Watch {
            watcher: &self,
            events,
            has_lost_events: false,
            scanner,
            next_round: Instant::now() + ROUND,
            next_probe: Instant::now(),
            failures_in_a_row: 0,
        };
        while !self.stop.is_asked() {
            // In this order, because the reviewer tells of its findings before it is done.
            let is_idle =
                || self.backlog.lock().is_empty() && self.agenda.is_empty() && heard.is_empty();
            if self.settings.once && is_idle() {
                return watch.scanner.finish();
            }
            let deadline = watch.hand_out();
            self.pace.note_quick_tasks(self.quick.len());
            self.pace.nap_if_busy();
            let first = heard.recv_deadline(deadline).into_iter();
            first.chain(heard.try_iter().take(heard.len())).for_each(|news| watch.hear(news));
            if Instant::now() >= watch.next_round {
                watch.make_round();
            }
        }
    }

    /// Watches first, so that whatever the scan misses gives an event.
    fn listen_and_scan(&self) -> (Events, Scanner<'_>) {
        let listen = || Events::start(&self.spool.inbox_path, self.news, self.pace);
        let events = if self.settings.once { Events::default() } else { listen() };
        (events, Scanner::start(self.spool, self.backlog))
    }
}

impl Watch<'_> {
    /// Fills the channel, and gives the time at which there may be more to hand out.
    fn hand_out(&mut self) -> Instant {
        let Watcher { settings, backlog, .. } = self.watcher;
        let deadline =
            backlog.lock().wake().map_or(self.next_round, |due| due.min(self.next_round));
        if self.failures_in_a_row < FAILURES_TO_BRAKE || settings.once {
            self.fill(usize::MAX, Backlog::take_oldest);
            return deadline;
        }
        if Instant::now() >= self.next_probe {
            self.next_probe = Instant::now() + PROBE;
            self.fill(1, Backlog::take_newest);
        }
        deadline.min(self.next_probe)
    }

    /// Nobody else sends on the channel, so the room that it has now cannot shrink.
    fn fill(&self, at_most: usize, take: fn(&mut Backlog) -> Option<Task>) {
        let Watcher { spool, backlog, quick, .. } = self.watcher;
        let room = quick.capacity().unwrap_or_default() - quick.len();
        for task in iter::from_fn(|| take(&mut backlog.lock())).take(room.min(at_most)) {
            let _ = quick.try_send(Task { blank_at: spool.blank_for(&task.file.name), ..task });
        }
    }

    fn hear(&mut self, news: News) {
        let backlog = || self.watcher.backlog.lock();
        match news {
            News::Arrived(name, _) if Role::of(&name) == Role::Temporary => {
                backlog().note_temporary(&name)
            }
            News::Arrived(name, arrival) => backlog().arrive(name, arrival),
            News::Rescan => self.has_lost_events = true,
            News::Claimed(claim) => {
                self.scanner.note_taken(&claim.name);
                backlog().claimed(claim);
            }
            News::Published(task, members) => {
                backlog().adopt(members);
                self.failures_in_a_row = 0;
                backlog().remove(&task.file);
                if task.file.role == Role::Settings {
                    backlog().retry_unfinished();
                }
            }
            News::OutOfDate(claims) => backlog().adopt(claims),
            News::Returned(task, obstacle) => {
                let Returned { history, again } = backlog().remove(&task.file);
                let name = task.file.name.clone();
                self.take_back(task, history, obstacle);
                if let Some(arrival) = again {
                    backlog().arrive(name, arrival);
                }
            }
            News::Wake => {}
        }
    }

    fn take_back(&mut self, task: Task, mut history: History, obstacle: Obstacle) {
        let Watcher { spool, ledger, .. } = self.watcher;
        let Task { file, memory, .. } = task;
        let name = printable(&*file.name);
        match obstacle {
            Obstacle::Gone => {
                if let Some(claim) = &file.claim {
                    ledger.note_error(format!(
                        "{name} was deleted from the work folder before its turn"
                    ));
                    let _ = spool.release(claim);
                }
            }
            Obstacle::Folder => self.scanner.scan_folder(&file.name),
            Obstacle::Wait(why, time) => self.postpone(file, history, why, time),
            Obstacle::Unfit(why) => {
                if history.failures == 0 {
                    ledger.note_error(format!("{name} stays in the inbox: {why}"));
                }
                let time = history.back_off(Duration::from_secs(60));
                self.postpone(file, history, Wait::Unfit(why), time);
            }
            Obstacle::Trouble(why) => {
                ledger.note_trouble(Source::Files, format!("cannot publish {name}: {why}"));
                self.failures_in_a_row += 1;
                history.is_troubled = true;
                // A long job is solved again at each try, so it is tried less often.
                let time =
                    history.back_off(Duration::from_secs(if memory.is_some() { 30 } else { 2 }));
                self.postpone(file, history, Wait::Trouble(why), time);
            }
        }
    }

    /// A file waits in the inbox if it can, unless all that it needs is to be seen holding still.
    fn postpone(&self, file: Dropped, mut history: History, why: Wait, time: Duration) {
        let Watcher { settings, spool, backlog, .. } = self.watcher;
        let put_back = |claim| why != Wait::UnseenWriter && spool.put_back(claim);
        let file = if file.claim.as_ref().is_some_and(put_back) {
            Dropped::in_inbox(file.name)
        } else {
            file
        };
        let waited = history.first_wait.get_or_insert_with(Instant::now).elapsed();
        let is_fault = matches!(why, Wait::Unfit(_) | Wait::Trouble(_));
        // `--once` does not wait for what may never end.
        let patience = settings.service.patience + settings.service.quiet_time(false) + ROUND;
        if settings.once && (is_fault || waited > patience) {
            if !is_fault {
                log::warn!("{} is left for the next run: {why}", printable(&*file.name));
            }
            return backlog.lock().leave(&file);
        }
        if !is_fault && waited + time > NOTICEABLE && !mem::replace(&mut history.is_explained, true)
        {
            log::info!("{} waits: {why}", printable(&*file.name));
        }
        backlog.lock().postpone(file, history, why, time);
    }

    fn make_round(&mut self) {
        let Watcher { settings, spool, ledger, backlog, quick, .. } = self.watcher;
        self.next_round = Instant::now() + ROUND;
        ledger.note_round();
        if settings.once {
            return;
        }
        let (is_new_inbox, outbox) = (spool.follow_inbox(), spool.follow_outbox());
        match is_new_inbox.as_ref().err().or(outbox.as_ref().err()) {
            Some(error) => ledger.note_trouble(Source::Folders, format!("{error:#}")),
            None => ledger.end_trouble(Source::Folders),
        }
        if ledger.is_troubled(Source::Files) && !backlog.lock().has_trouble() {
            self.failures_in_a_row = 0;
            ledger.end_trouble(Source::Files);
        }
        if is_new_inbox.unwrap_or(false) {
            log::info!("the inbox was replaced; watching the new one");
            (self.events, self.scanner) = self.watcher.listen_and_scan();
        } else if !quick.is_full() {
            // While the workers are swamped, more files would only join the queue.
            if mem::take(&mut self.has_lost_events) {
                self.events.cover(&spool.inbox_path);
                self.scanner.hurry();
            }
            self.scanner.scan_if_due();
        }
    }
}
