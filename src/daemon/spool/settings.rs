//! The settings in the outbox, and whether they have changed under a job.

use std::io;
use std::path::Path;
use std::sync::atomic::Ordering;
use std::time::Duration;

use problems::lookup;
use problems::settings::Layers;

use super::{Obstacle, Spool, Wait};

/// The settings that a file was read with.
#[derive(Clone)]
pub struct ReadWith {
    pub layers: Layers,
    /// As it was before they were read.
    pub edition: u64,
}

impl Spool {
    /// The published settings that apply to a file.
    pub fn settings_for(&self, name: &Path) -> io::Result<Layers> {
        let root = &self.outbox().root;
        // Few are there, and failing to open a file costs twice as much as failing to find it.
        lookup::for_file(name, |path| match root.stat(path)? {
            Some(_) => root.open_file(path),
            None => Err(io::ErrorKind::NotFound.into()),
        })
    }

    pub fn settings_edition(&self) -> u64 {
        self.edition.load(Ordering::Acquire)
    }

    pub fn note_new_settings(&self) {
        self.edition.fetch_add(1, Ordering::Release);
    }

    /// A review sees only published files, so one that settings have overtaken must be read again.
    pub fn require_same_settings(&self, name: &Path, read: &ReadWith) -> Result<(), Obstacle> {
        if read.edition == self.settings_edition() || read.layers == self.settings_for(name)? {
            return Ok(());
        }
        Err(Obstacle::Wait(Wait::Settling, Duration::ZERO))
    }
}
