//! Suites' reports in the outbox, and the markers that say across restarts which are out of date.
//!
//! A suite is named by its top-level folder. The loose files' suite has the empty name.

use std::ffi::{OsStr, OsString};
use std::io;
use std::path::{Path, PathBuf};

use problems::litter::REPORT_FILES;
use suite::cases::suite::Suite;
use suite::files::dir::{if_present, parent};
use suite::files::listing::Scope;

use super::Spool;
use super::claim_name::WORK;
use super::temporary::Temporary;

/// The folder of markers, in the work folder.
const STALE: &str = "stale";

/// The loose files' marker. No suite has a hidden name.
const LOOSE: &str = ".loose";

impl Spool {
    /// Durable after the next `sync_placed`.
    pub fn mark_stale(&self, suite: &OsStr) -> io::Result<()> {
        let outbox = self.outbox();
        outbox.work.make_folder(STALE.as_ref())?;
        outbox.changed(&Path::new(WORK).join(STALE));
        outbox.work.create_file(&marker(suite)).map(drop)
    }

    pub fn mark_fresh(&self, suite: &OsStr) {
        // A marker that stays costs only one needless rebuild.
        let _ = self.outbox().work.remove_file(&marker(suite));
    }

    pub fn stale_suites(&self) -> Vec<OsString> {
        let markers = self.outbox().work.folder(STALE.as_ref()).and_then(|folder| folder.list());
        let suite = |(name, _)| if name == LOOSE { OsString::new() } else { name };
        markers.unwrap_or_default().into_iter().map(suite).collect()
    }

    pub fn has_suite(&self, suite: &OsStr) -> io::Result<bool> {
        Ok(if_present(self.outbox().root.folder(suite.as_ref()))?.is_some())
    }

    pub fn list_suite(&self, suite: &OsStr) -> io::Result<Suite> {
        let scope = if suite.is_empty() { Scope::LooseFiles } else { Scope::Tree };
        Suite::list(&self.outbox_path.join(suite), suite, scope)
    }

    pub fn has_report(&self, suite: &OsStr) -> bool {
        matches!(self.outbox().root.stat(&Path::new(suite).join(REPORT_FILES[0])), Ok(Some(_)))
    }

    /// Each file is replaced atomically, in the order given.
    pub fn write_report(&self, suite: &OsStr, files: &[(&str, Vec<u8>)]) -> io::Result<()> {
        let outbox = self.outbox();
        let folder = outbox.root.folder(suite.as_ref())?;
        for (name, bytes) in files {
            let mut file = Temporary::written(&outbox.work, |out| out.write_all(bytes))?;
            if self.sync {
                file.sync()?;
            }
            file.place(&folder, name.as_ref())?;
        }
        if self.sync { folder.sync() } else { Ok(()) }
    }

    pub fn remove_report(&self, suite: &OsStr) -> io::Result<()> {
        let outbox = self.outbox();
        REPORT_FILES
            .iter()
            .try_for_each(|name| outbox.root.remove_file(&Path::new(suite).join(name)))
    }
}

/// The suite of the file at `path`.
pub fn suite_of(path: &Path) -> &OsStr {
    parent(path).iter().next().unwrap_or_default()
}

fn marker(suite: &OsStr) -> PathBuf {
    Path::new(STALE).join(if suite.is_empty() { LOOSE.as_ref() } else { suite })
}
