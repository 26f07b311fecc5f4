//! One file while a worker has it.

use cluster::{Cluster, Parcel};
use crossbeam_channel::Sender;
use problems::job::Proved;
use problems::refusal::Refusal;

use crate::daemon::settings::Settings;
use crate::daemon::shared::memory::Share;
use crate::daemon::shared::sources::ReadWith;
use crate::daemon::shared::{Memory, Progress, Stop, Tables};
use crate::daemon::spool::{Claim, Fingerprint, Input, Obstacle, Spool, Unpacked, Wait};
use crate::daemon::task::{News, Task};

/// What one worker works with.
#[derive(Clone, Copy)]
pub struct Bench<'a> {
    pub settings: &'a Settings,
    pub spool: &'a Spool,
    pub memory: &'a Memory,
    pub tables: &'a Tables,
    pub cluster: Option<&'a Cluster>,
    pub progress: &'a Progress,
    pub stop: &'a Stop,
    pub news: &'a Sender<News>,
    /// The worker's number.
    pub slot: usize,
}

pub struct Work<'a> {
    pub bench: Bench<'a>,
    pub task: &'a mut Task,
    pub input: Input,
    /// How often the process has died with it in hand.
    pub deaths: usize,
    /// None in the quick lane.
    pub share: Option<Share<'a>>,
    /// The settings that it was read with, once it has been.
    pub read_with: Option<ReadWith>,
    /// Stands for the tables that were read, if it is one.
    pub sources: Option<Fingerprint>,
}

/// What a file comes to.
pub enum Outcome {
    Moved,
    Solved {
        proved: Proved,
        was_slow: bool,
    },
    Unpacked(Unpacked),
    Refused(Refusal),
    /// The process died each time that it had this file in hand.
    GivenUp(Refusal),
    /// Its error cannot stand beside it.
    Misnamed(String),
    /// It is for another machine.
    Packed(Parcel),
    /// It has turned out to need the long lane, or more memory there.
    Larger {
        memory: u64,
    },
}

impl Bench<'_> {
    pub fn is_reserved(&self) -> bool {
        self.slot == self.settings.workers
    }
}

impl Work<'_> {
    /// A file that may be unfinished stays in the inbox for a while, where its writer can reopen it.
    pub fn let_grow(&self) -> Result<(), Obstacle> {
        match self.task.file.claim {
            Some(_) => Ok(()),
            None if self.task.is_downloading && self.input.size() == 0 => {
                Err(Obstacle::being_written(Wait::Download))
            }
            None => {
                self.input.require_still(self.bench.settings.service.patience, Wait::Unfinished)
            }
        }
    }

    pub fn claim(&mut self) -> Result<Claim, Obstacle> {
        let (spool, file) = (self.bench.spool, &mut self.task.file);
        if let Some(claim) = &file.claim {
            return Ok(claim.clone());
        }
        let claimed = spool.claim(file, &self.input);
        if let Some(claim) = file.claim.clone() {
            let _ = self.bench.news.send(News::Claimed(claim));
        }
        let claim = claimed?;
        // The publisher looks too, which is soon enough for a quick job.
        if self.share.is_some() {
            self.input.require_unchanged()?;
        }
        Ok(claim)
    }
}
