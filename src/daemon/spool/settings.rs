//! The settings in the outbox, and their edition, which tells that they may have changed.

use std::io;
use std::path::Path;
use std::sync::atomic::Ordering;

use problems::lookup;
use problems::settings::Layers;

use super::Spool;

impl Spool {
    /// The published settings that apply to a file.
    pub fn settings_for(&self, name: &Path) -> io::Result<Layers> {
        lookup::for_file(name, |path| self.open_published(path))
    }

    /// The edition at which the outbox held no settings for a file, and no earlier version of it.
    pub fn blank_for(&self, name: &Path) -> Option<u64> {
        let (edition, root) = (self.settings_edition(), &self.outbox().root);
        let is_absent = |path: &Path| matches!(root.stat(path), Ok(None));
        (lookup::candidates(name).iter().all(|path| is_absent(path)) && is_absent(name))
            .then_some(edition)
    }

    pub fn settings_edition(&self) -> u64 {
        self.edition.load(Ordering::Acquire)
    }

    pub fn note_new_settings(&self) {
        self.edition.fetch_add(1, Ordering::Release);
    }
}
