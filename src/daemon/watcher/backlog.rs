//! Every file that is known and not yet published, and when its turn comes. It does no I/O.

use std::cmp::Reverse;
use std::collections::{BTreeSet, BinaryHeap, HashMap, VecDeque};
use std::os::unix::ffi::OsStrExt;
use std::path::{Path, PathBuf};
use std::sync::Arc;
use std::time::{Duration, Instant};

use super::precedence::{Key, Precedence, key};
use crate::daemon::spool::{Claim, Dropped, Wait};
use crate::daemon::task::{Arrival, Remote, Task};

/// A file that is being written gives several events, and need not be tried after each.
const GATHERING: Duration = Duration::from_millis(20);

/// The queue and the timers may hold keys whose entries have moved on. Those are skipped when met.
#[derive(Default)]
pub struct Backlog {
    entries: HashMap<Key, Box<Entry>>,
    queue: VecDeque<Key>,
    timers: BinaryHeap<Reverse<(Instant, Key)>>,
    /// Temporary names in the inbox. They are left alone, but say that a download is under way.
    temporaries: BTreeSet<Vec<u8>>,
    scans: u64,
    /// Ticks at each event and each scan. The files of one listing arrive together.
    clock: u64,
    precedence: Precedence,
    /// The files that are out of line, by the file that must go before them.
    held_back: HashMap<Key, Vec<Key>>,
    has_left_a_claim: bool,
}

struct Entry {
    file: Dropped,
    state: State,
    history: History,
    last_listed: u64,
}

enum State {
    Queued,
    HeldBack,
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

/// A file that is back from the pool.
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
                State::Queued | State::HeldBack | State::Waiting(..) => {}
            }
        }
        let mut file = Dropped::in_inbox(name);
        file.renamed_in = arrival == Arrival::RenamedIn;
        self.clock += u64::from(arrival != Arrival::Listed);
        let history = History { arrived: self.clock, ..History::default() };
        match arrival {
            Arrival::Written => self.postpone(file, history, Wait::Settling, GATHERING),
            Arrival::Listed | Arrival::RenamedIn => self.queue(file, history),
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
            State::Waiting(ref why, _) if *why != Wait::Settling => {
                claim.is_none() && entry.last_listed != self.scans
            }
            _ => false,
        });
        gone.collect::<Vec<_>>().iter().for_each(|(_, entry)| self.stop_waiting_for(&entry.file));
        self.temporaries.clear();
        temporaries.iter().for_each(|name| self.note_temporary(name));
        if self.entries.is_empty() {
            (self.entries, self.queue, self.timers) = Default::default();
        }
    }

    pub fn adopt(&mut self, claims: Vec<Claim>) {
        claims
            .into_iter()
            .for_each(|claim| self.queue(Dropped::claimed(claim), History::default()));
    }

    fn queue(&mut self, file: Dropped, history: History) {
        self.queue.push_back(key(&file));
        self.insert(file, history, State::Queued);
    }

    pub fn postpone(&mut self, file: Dropped, history: History, why: Wait, time: Duration) {
        // A file that was put back may be with the pool already, under the name that it has regained.
        if self.entries.get(&key(&file)).is_some_and(|entry| matches!(entry.state, State::Taken(_)))
        {
            return;
        }
        let until = Instant::now() + time;
        self.timers.push(Reverse((until, key(&file))));
        self.insert(file, history, State::Waiting(why, until));
    }

    /// Queues the files whose wait is over, and gives the time at which the next one's is.
    pub fn wake(&mut self) -> Option<Instant> {
        let now = Instant::now();
        while self.timers.peek()?.0.0 <= now {
            let Reverse((due, key)) = self.timers.pop()?;
            let Some(entry) = self.entries.get_mut(&key) else { continue };
            if matches!(entry.state, State::Waiting(_, until) if until == due) {
                entry.state = State::Queued;
                let queue = &mut self.queue;
                if entry.history.is_troubled { queue.push_front(key) } else { queue.push_back(key) }
            }
        }
        self.timers.peek().map(|timer| timer.0.0)
    }

    /// Ends the wait of the files that were not recognised, since new settings may tell what they are.
    pub fn retry_unfinished(&mut self) {
        for (key, entry) in &mut self.entries {
            if matches!(entry.state, State::Waiting(Wait::Unfinished, _)) {
                entry.state = State::Queued;
                self.queue.push_back(key.clone());
            }
        }
    }

    pub fn take_oldest(&mut self) -> Option<Task> {
        self.take(VecDeque::pop_front)
    }

    /// The files that have met trouble come last in this order.
    pub fn take_newest(&mut self) -> Option<Task> {
        self.take(VecDeque::pop_back)
    }

    /// Files a taken file under its new claim, which frees its name for the next version.
    pub fn claimed(&mut self, claim: Claim) {
        let name = claim.name.clone();
        let mut file = Dropped::in_inbox(name.clone());
        let Returned { history, again } = self.remove(&file);
        file.claim = Some(claim);
        self.insert(file, history, State::Taken(None));
        if let Some(arrival) = again {
            self.arrive(name, arrival);
        }
    }

    pub fn remove(&mut self, file: &Dropped) -> Returned {
        self.stop_waiting_for(file);
        match self.entries.remove(&key(file)).map(|entry| (entry.state, entry.history)) {
            Some((State::Taken(again), history)) => Returned { history, again },
            _ => Returned { history: History::default(), again: None },
        }
    }

    /// Notes that `--once` leaves a file for the next run.
    pub fn leave(&mut self, file: &Dropped) {
        self.has_left_a_claim |= file.claim.is_some();
    }

    pub fn has_left_a_claim(&self) -> bool {
        self.has_left_a_claim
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
    pub fn files(&self) -> impl Iterator<Item = (&Dropped, Option<&Wait>)> {
        self.entries.values().map(|entry| (&entry.file, entry.state.wait()))
    }

    pub fn is_held_back(&self, file: &Dropped) -> bool {
        self.entries.get(&key(file)).is_some_and(|entry| matches!(entry.state, State::HeldBack))
    }

    pub fn temporaries(&self) -> impl Iterator<Item = &Path> {
        self.temporaries.iter().map(|name| Path::new(std::ffi::OsStr::from_bytes(name)))
    }

    fn insert(&mut self, file: Dropped, history: History, state: State) {
        let key = key(&file);
        self.stop_waiting_for(&file);
        self.precedence.note(&file, history.arrived, state.wait());
        self.entries.insert(key, Box::new(Entry { file, state, history, last_listed: self.scans }));
    }

    /// The files that this one held back get their places in line again.
    fn stop_waiting_for(&mut self, file: &Dropped) {
        self.precedence.forget(file);
        for key in self.held_back.remove(&key(file)).into_iter().flatten().rev() {
            if let Some(Entry { state: state @ State::HeldBack, .. }) =
                self.entries.get_mut(&key).map(Box::as_mut)
            {
                *state = State::Queued;
                self.queue.push_front(key);
            }
        }
    }

    fn take(&mut self, pop: fn(&mut VecDeque<Key>) -> Option<Key>) -> Option<Task> {
        loop {
            let key = pop(&mut self.queue)?;
            let Some(entry) = self.entries.get_mut(&key) else { continue };
            if matches!(entry.state, State::Queued) {
                if let Some(ahead) = self.precedence.ahead_of(&entry.file, entry.history.arrived) {
                    entry.state = State::HeldBack;
                    self.held_back.entry(ahead).or_default().push(key);
                    continue;
                }
                entry.state = State::Taken(None);
                let file = entry.file.clone();
                return Some(Task {
                    is_downloading: self.is_downloading(&file.name),
                    file,
                    blank_at: None,
                    memory: None,
                    remote: Remote::Untried,
                });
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

impl State {
    fn wait(&self) -> Option<&Wait> {
        if let Self::Waiting(why, _) = self { Some(why) } else { None }
    }
}

impl History {
    /// Counts a failure, and gives a time to wait that doubles with each.
    pub fn back_off(&mut self, longest: Duration) -> Duration {
        self.failures += 1;
        longest.min(Duration::from_millis(125) * (1 << self.failures.min(16)))
    }
}
