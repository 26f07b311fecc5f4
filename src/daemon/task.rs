//! What the threads say to each other.

use std::fs::File;
use std::path::Path;
use std::sync::Arc;
use std::time::Duration;

use super::shared::ledger::Verdict;
use super::shared::sources::ReadWith;
use super::spool::{Claim, Dropped, Obstacle, Staged};

/// A file on its way from the watcher to the publisher.
#[derive(Clone)]
pub struct Task {
    pub file: Dropped,
    /// A browser's temporary file for this name lies beside it.
    pub is_downloading: bool,
    /// What `Spool::blank_for` told the watcher. A worker that asked would wait for the publisher's
    /// lock on the folder.
    pub blank_at: Option<u64>,
    /// In the long lane, the memory to reserve for it.
    pub memory: Option<u64>,
    pub remote: Remote,
}

/// What the cluster has made of a task.
#[derive(Clone)]
pub enum Remote {
    Untried,
    Replied {
        worker: Arc<str>,
        json: Arc<File>,
    },
    /// It is to be solved here.
    RuledOut,
    /// Each worker that started it has died.
    Deadly,
}

/// A task whose results are ready to be put in place.
pub struct Finished {
    pub task: Task,
    pub staged: Staged,
    pub read_with: Option<ReadWith>,
    pub verdict: Verdict,
    pub took: Duration,
}

/// What the watcher hears. Once it has ended nobody listens, and the disk tells the next start the rest.
pub enum News {
    Arrived(Arc<Path>, Arrival),
    /// Events were lost, or the inbox itself has changed.
    Rescan,
    /// The file has left the inbox, so its name is free for another version.
    Claimed(Claim),
    /// With the inputs that it held, if it was an archive.
    Published(Task, Vec<Claim>),
    /// Published files that are to be solved again.
    OutOfDate(Vec<Claim>),
    Returned(Task, Obstacle),
    /// There may be no more to do, or a signal has asked to stop.
    Wake,
}

#[derive(Clone, Copy, PartialEq)]
pub enum Arrival {
    Listed,
    Written,
    RenamedIn,
}
