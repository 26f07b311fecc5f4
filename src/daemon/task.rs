//! What the threads say to each other.

use std::path::Path;
use std::sync::Arc;
use std::time::Duration;
use std::{fmt, io};

use super::spool::{Claim, Sighting};

/// How long a file that was written in place must rest. A shell's `>` followed by `>>` is quicker.
pub const QUIET: Duration = Duration::from_millis(20);

/// One version of one file, with what has been learnt about it so far.
#[derive(Clone)]
pub struct Task {
    /// Relative to the inbox.
    pub name: Arc<Path>,
    /// None while the file is in the inbox.
    pub claim: Option<Claim>,
    /// It arrived whole, so it needs no quiet time.
    pub renamed_in: bool,
    /// A browser's temporary file for this name lies beside it.
    pub is_downloading: bool,
    pub sighting: Option<Sighting>,
    /// The memory to reserve, once it has proved too much for the quick lane.
    pub long: Option<u64>,
}

/// What the watcher hears.
pub enum News {
    Arrived(Arc<Path>, Arrival),
    /// Events were lost, or the inbox itself has changed.
    Rescan,
    /// The file has left the inbox, so its name is free for another version.
    Claimed(Claim),
    /// An archive's inputs.
    Unpacked(Vec<Claim>),
    Published(Task),
    Returned(Task, Setback),
    Stop,
}

#[derive(Clone, Copy, PartialEq)]
pub enum Arrival {
    Listed,
    Written,
    RenamedIn,
}

/// Why a task came back unpublished.
#[derive(Clone)]
pub enum Setback {
    Gone,
    /// The name is a folder's, and wants listing.
    Folder,
    /// It needs the long lane, and this much memory.
    Long(u64),
    /// Try again after this time.
    Wait(Wait, Duration),
    /// It stays in the inbox until its owner mends it.
    Unfit(Arc<str>),
    /// The system failed us, as on a full disk.
    Trouble(Arc<str>),
    Stopped,
}

/// Why a file is waiting.
#[derive(Clone, PartialEq)]
pub enum Wait {
    Settling,
    Writer,
    UnseenWriter,
    Unfinished,
    Download,
    Unfit(Arc<str>),
    Trouble(Arc<str>),
}

impl Task {
    pub fn in_inbox(name: Arc<Path>) -> Self {
        Self {
            name,
            claim: None,
            renamed_in: false,
            is_downloading: false,
            sighting: None,
            long: None,
        }
    }

    pub fn claimed(claim: Claim) -> Self {
        Self { claim: Some(claim.clone()), ..Self::in_inbox(claim.name) }
    }
}

impl Setback {
    /// The writer's close is an event, so this poll matters only where events are lost.
    pub fn being_written(why: Wait) -> Self {
        Self::Wait(why, Duration::from_millis(500))
    }
}

impl From<io::Error> for Setback {
    fn from(error: io::Error) -> Self {
        Self::Trouble(error.to_string().into())
    }
}

impl Wait {
    /// For monitoring.
    pub fn code(&self) -> &'static str {
        match self {
            Self::Settling | Self::UnseenWriter => "settling",
            Self::Writer | Self::Download => "writing",
            Self::Unfinished => "unfinished",
            Self::Unfit(_) => "unfit",
            Self::Trouble(_) => "trouble",
        }
    }
}

impl fmt::Display for Wait {
    fn fmt(&self, out: &mut fmt::Formatter) -> fmt::Result {
        out.write_str(match self {
            Self::Settling => "only just written",
            Self::Writer => "a program is still writing",
            Self::UnseenWriter => {
                "must hold still, since flowd cannot see whether a program is writing"
            }
            Self::Unfinished => "empty, cut off or not recognised, and may still grow",
            Self::Download => "empty, beside a download that has not ended",
            Self::Unfit(why) | Self::Trouble(why) => why,
        })
    }
}
