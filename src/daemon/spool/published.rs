//! Reading what the outbox holds: earlier inputs, their results, and settings.

use std::ffi::OsString;
use std::fs::File;
use std::io::{self, Read};
use std::path::Path;

use rustix::fs::{FileType, Stat, fgetxattr};
use suite::files::dir::if_present;

use super::beside::Beside;
use super::stage::SOURCES;
use super::versions::holds_the_same;
use super::{Fingerprint, Input, Spool};

/// What stands beside an input.
pub struct Results {
    /// Stands for the tables and settings that they were made from, if any.
    pub sources: Option<Fingerprint>,
    /// They are a table's, or an error that `[table]` might mend.
    pub heed_table_settings: bool,
}

impl Spool {
    pub fn open_published(&self, name: &Path) -> io::Result<File> {
        self.outbox().root.open_file(name)
    }

    /// False for a link, a pipe or a private file that someone has put in the outbox.
    pub fn is_readable(&self, name: &Path) -> bool {
        let root = &self.outbox().root;
        let is_odd = |stat: Stat| !FileType::from_raw_mode(stat.st_mode).is_file();
        let is_private = |error: io::Error| error.kind() == io::ErrorKind::PermissionDenied;
        !root.stat(name).ok().flatten().is_some_and(is_odd)
            && !root.open_file(name).is_err_and(is_private)
    }

    /// The names in a folder of the outbox, each with whether it is a folder too.
    pub fn list_published(&self, folder: &Path) -> io::Result<Vec<(OsString, bool)>> {
        let listing = self.outbox().root.folder(folder).and_then(|open| open.list());
        Ok(if_present(listing)?.unwrap_or_default())
    }

    pub fn results_of(&self, name: &Path) -> Option<Results> {
        let open = |file: Beside| self.open_published(&file.path(name)).ok();
        let (error, csv) = (open(Beside::Error), open(Beside::Csv));
        let heed_table_settings = error.is_some() || csv.is_some();
        // Only the last of them to be placed shows that they are whole.
        let last = error
            .or_else(|| open(Beside::Json))
            .or_else(|| open(Beside::Txt).filter(|_| csv.is_none()));
        last.as_ref().or(csv.as_ref())?;
        let mut sources = Fingerprint::default();
        let is_known = last.is_some_and(|file| fgetxattr(file, SOURCES, &mut sources.0).is_ok());
        Some(Results { sources: is_known.then_some(sources), heed_table_settings })
    }

    pub fn stored_result(&self, name: &Path) -> Option<Vec<u8>> {
        let read = |file: Beside| self.read_published(&file.path(name)).ok();
        read(Beside::Json).or_else(|| read(Beside::Proof))
    }

    /// The stored result of `name`, if it stands beside the same bytes as those of `input`.
    pub fn earlier_result(&self, name: &Path, input: &Input) -> Option<Vec<u8>> {
        holds_the_same(&self.outbox().root, name, input.file())
            .ok()?
            .then(|| self.stored_result(name))?
    }

    /// Takes the result that an identical archive has left for one of its inputs.
    pub fn inherited_result(&self, name: &Path) -> Option<Vec<u8>> {
        let (root, proof) = (&self.outbox().root, Beside::Proof.path(name));
        let json =
            self.read_published(&proof).ok().filter(|_| matches!(root.stat(name), Ok(None)))?;
        root.remove_file(&proof).ok().map(|()| json)
    }

    pub fn stored_error(&self, name: &Path) -> Option<Vec<u8>> {
        self.read_published(&Beside::Error.path(name)).ok()
    }

    /// Notes that merely reading this input may kill the process.
    pub fn give_up_on(&self, name: &Path, input: &Input) {
        self.deaths().blame(Fingerprint::of_published(name, &input.stat));
    }

    pub fn has_given_up_on(&self, name: &Path) -> bool {
        let published = self.outbox().root.stat(name).ok().flatten();
        published.is_some_and(|stat| self.deaths().with(Fingerprint::of_published(name, &stat)) > 0)
            && self.stored_error(name).is_some()
    }

    fn read_published(&self, path: &Path) -> io::Result<Vec<u8>> {
        let mut bytes = Vec::new();
        self.open_published(path)?.read_to_end(&mut bytes)?;
        Ok(bytes)
    }
}
