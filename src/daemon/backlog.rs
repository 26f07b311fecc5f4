//! Every file that is known and not yet published, and when its turn comes. It does no I/O.

use std::cmp::Reverse;
use std::collections::{BTreeSet, BinaryHeap, HashMap, VecDeque};
use std::os::unix::ffi::OsStrExt;
use std::path::{Path, PathBuf};
use std::sync::Arc;
use std::time::{Duration, Instant};

use super::precedence::Precedence;
use super::spool::{Claim, ClaimId};
use super::task::{Arrival, QUIET, Task, Wait};

/// A name in the inbox, or one claimed version of it.
pub type Key = (Arc<Path>, Option<ClaimId>);

#[derive(Clone, Copy, PartialEq)]
pub enum Lane {
    Quick,
    Long,
}

/// The queues and the timers may hold keys whose entries have moved on. Those are skipped when met.
#[derive(Default)]
pub struct Backlog {
    entries: HashMap<Key, Box<Entry>>,
    queues: [VecDeque<Key>; 2],
    timers: BinaryHeap<Reverse<(Instant, Key)>>,
    /// Temporary names in the inbox. They are left alone, but say that a download is under way.
    temporaries: BTreeSet<Vec<u8>>,
    scans: u64,
    /// Ticks at each event and each scan. The files of one listing arrive together.
    clock: u64,
    precedence: Precedence,
    /// Queued files that are out of line until an archive has moved on.
    held_back: Vec<Key>,
}

struct Entry {
    task: Task,
    state: State,
    history: History,
    last_listed: u64,
}

enum State {
    Queued,
    /// With the pool, and perhaps dropped again since.
    Taken(Option<Arrival>),
    Waiting(Wait, Instant),
}

/// What a file's earlier turns came to.
#[derive(Clone, Copy, Default)]
pub struct History {
    /// By the backlog's clock.
    arrived: u64,
    pub first_wait: Option<Instant>,
    /// The log has said why it waits.
    pub is_explained: bool,
    pub failures: u32,
    pub is_troubled: bool,
}

/// A task that is back from the pool.
pub struct Returned {
    pub history: History,
    /// How its name arrived again meanwhile.
    pub again: Option<Arrival>,
}

impl Backlog {
    pub fn arrive(&mut self, name: Arc<Path>, arrival: Arrival) {
        if let Some(entry) = self.entries.get_mut(&(name.clone(), None)) {
            entry.last_listed = self.scans;
            match &mut entry.state {
                _ if arrival == Arrival::Listed => return,
                State::Taken(again) => return *again = Some(arrival),
                // Putting a file back in the inbox is an event too, and must not cut its wait short.
                State::Waiting(Wait::Trouble(_), _) => return,
                State::Waiting(Wait::Writer, _) if arrival == Arrival::RenamedIn => return,
                State::Queued | State::Waiting(..) => {}
            }
        }
        let task = Task { renamed_in: arrival == Arrival::RenamedIn, ..Task::in_inbox(name) };
        self.clock += u64::from(arrival != Arrival::Listed);
        let history = History { arrived: self.clock, ..History::default() };
        match arrival {
            Arrival::Written => self.postpone(task, history, Wait::Settling, QUIET),
            Arrival::Listed | Arrival::RenamedIn => self.queue(task, history),
        }
    }

    pub fn note_temporary(&mut self, name: &Path) {
        if !name.iter().any(|part| part.as_bytes().starts_with(b".")) {
            self.temporaries.insert(name.as_os_str().as_bytes().to_vec());
        }
    }

    /// Takes in a listing of the whole inbox, and forgets the waiting files that are not in it.
    pub fn reconcile(&mut self, files: Vec<PathBuf>, temporaries: &[PathBuf]) {
        self.scans += 1;
        self.clock += 1;
        files.into_iter().for_each(|name| self.arrive(name.into(), Arrival::Listed));
        // A settling name may be a new folder's, which a listing does not count among its files.
        let gone = self.entries.extract_if(|(_, claim), entry| match entry.state {
            State::Waiting(Wait::Settling, _) | State::Queued | State::Taken(_) => false,
            State::Waiting(..) => claim.is_none() && entry.last_listed != self.scans,
        });
        gone.collect::<Vec<_>>().iter().for_each(|(key, _)| self.stop_waiting_for(key));
        self.temporaries.clear();
        temporaries.iter().for_each(|name| self.note_temporary(name));
        if self.entries.is_empty() {
            (self.entries, self.queues, self.timers) = Default::default();
        }
    }

    pub fn adopt(&mut self, claims: Vec<Claim>) {
        claims.into_iter().for_each(|claim| self.queue(Task::claimed(claim), History::default()));
    }

    pub fn queue(&mut self, task: Task, history: History) {
        self.queues[lane(&task) as usize].push_back(key(&task));
        self.insert(task, history, State::Queued);
    }

    pub fn postpone(&mut self, task: Task, history: History, why: Wait, time: Duration) {
        // A file that was put back may be with the pool already, under the name that it has regained.
        if self.entries.get(&key(&task)).is_some_and(|entry| matches!(entry.state, State::Taken(_)))
        {
            return;
        }
        let until = Instant::now() + time;
        self.timers.push(Reverse((until, key(&task))));
        self.insert(task, history, State::Waiting(why, until));
    }

    /// Queues the files whose wait is over, and gives the time at which the next one's is.
    pub fn wake(&mut self) -> Option<Instant> {
        let now = Instant::now();
        while self.timers.peek()?.0.0 <= now {
            let Reverse((due, key)) = self.timers.pop()?;
            let Some(entry) = self.entries.get_mut(&key) else { continue };
            if matches!(entry.state, State::Waiting(_, until) if until == due) {
                entry.state = State::Queued;
                let queue = &mut self.queues[lane(&entry.task) as usize];
                if entry.history.is_troubled { queue.push_front(key) } else { queue.push_back(key) }
            }
        }
        self.timers.peek().map(|timer| timer.0.0)
    }

    pub fn take_oldest(&mut self, lane: Lane) -> Option<Task> {
        self.take(lane, VecDeque::pop_front)
    }

    /// The files that have met trouble come last in this order.
    pub fn take_newest(&mut self, lane: Lane) -> Option<Task> {
        self.take(lane, VecDeque::pop_back)
    }

    /// Files a taken task under its new claim, which frees its name for the next version.
    pub fn claimed(&mut self, claim: Claim) {
        let name = claim.name.clone();
        let Returned { history, again } = self.remove(&Task::in_inbox(name.clone()));
        self.insert(Task::claimed(claim), history, State::Taken(None));
        if let Some(arrival) = again {
            self.arrive(name, arrival);
        }
    }

    pub fn remove(&mut self, task: &Task) -> Returned {
        let key = key(task);
        self.stop_waiting_for(&key);
        match self.entries.remove(&key).map(|entry| (entry.state, entry.history)) {
            Some((State::Taken(again), history)) => Returned { history, again },
            _ => Returned { history: History::default(), again: None },
        }
    }

    pub fn is_empty(&self) -> bool {
        self.entries.is_empty()
    }

    pub fn len(&self) -> usize {
        self.entries.len()
    }

    pub fn has_trouble(&self) -> bool {
        self.entries.values().any(|entry| entry.history.is_troubled)
    }

    /// Each file with the reason for its wait, unless it waits only for its turn.
    pub fn files(&self) -> impl Iterator<Item = (&Arc<Path>, Option<&Wait>)> {
        self.entries.values().map(|entry| match &entry.state {
            State::Waiting(why, _) => (&entry.task.name, Some(why)),
            State::Queued | State::Taken(_) => (&entry.task.name, None),
        })
    }

    pub fn temporaries(&self) -> impl Iterator<Item = &Path> {
        self.temporaries.iter().map(|name| Path::new(std::ffi::OsStr::from_bytes(name)))
    }

    fn insert(&mut self, task: Task, history: History, state: State) {
        let key = key(&task);
        self.stop_waiting_for(&key);
        // An archive that is not whole has yet to be dropped, and may never be.
        if !matches!(
            state,
            State::Waiting(Wait::Writer | Wait::Unfinished | Wait::Download | Wait::Unfit(_), _)
        ) {
            self.precedence.note(&key, history.arrived);
        }
        self.entries.insert(key, Box::new(Entry { task, state, history, last_listed: self.scans }));
    }

    /// If `key` is an archive's, the files that were held back get their places in line again.
    fn stop_waiting_for(&mut self, key: &Key) {
        if self.precedence.forget(key) {
            for key in self.held_back.drain(..).rev() {
                if let Some(entry) = self.entries.get(&key) {
                    self.queues[lane(&entry.task) as usize].push_front(key);
                }
            }
        }
    }

    fn take(&mut self, wanted: Lane, pop: fn(&mut VecDeque<Key>) -> Option<Key>) -> Option<Task> {
        loop {
            let key = pop(&mut self.queues[wanted as usize])?;
            let Some(entry) = self.entries.get_mut(&key) else { continue };
            if matches!(entry.state, State::Queued) && lane(&entry.task) == wanted {
                if key.1.is_none() && self.precedence.holds_back(&key, entry.history.arrived) {
                    self.held_back.push(key);
                    continue;
                }
                entry.state = State::Taken(None);
                let task = entry.task.clone();
                return Some(Task { is_downloading: self.is_downloading(&task.name), ..task });
            }
        }
    }

    /// Browsers fill `a.in.part` or `a.X7fQ2.in.part` beside an empty `a.in`.
    fn is_downloading(&self, name: &Path) -> bool {
        if self.temporaries.is_empty() {
            return false;
        }
        let stem = name.with_file_name(name.file_prefix().unwrap_or_default());
        let prefix = [stem.as_os_str().as_bytes(), b"."].concat();
        let mut beside =
            self.temporaries.range(prefix.clone()..).take_while(|name| name.starts_with(&prefix));
        beside.any(|name| !name.ends_with(b"~"))
    }
}

impl History {
    /// Counts a failure, and gives a time to wait that doubles with each.
    pub fn back_off(&mut self, longest: Duration) -> Duration {
        self.failures += 1;
        longest.min(Duration::from_millis(125) * (1 << self.failures.min(16)))
    }
}

fn key(task: &Task) -> Key {
    (task.name.clone(), task.claim.as_ref().map(|claim| claim.id))
}

fn lane(task: &Task) -> Lane {
    if task.long.is_some() { Lane::Long } else { Lane::Quick }
}
