//! Writing a job's files under temporary names in the work folder, ready to be renamed into place.

use std::collections::HashMap;
use std::fs::File;
use std::io::{self, Write};
use std::path::{Path, PathBuf};

use problems::job::{Format, Proved};
use problems::refusal::{Cause, Refusal};
use problems::text::printable;
use rustix::fs::{XattrFlags, fsetxattr, syncfs};

use super::beside::Beside;
use super::temporary::Temporary;
use super::{Claim, Fingerprint, Input, Role, Spool};

/// The extended attribute in which a result holds the fingerprint of its sources.
pub(super) const SOURCES: &str = "user.flowd.sources";

/// An input and its results. Dropping it deletes whatever has not been placed, but never the claim.
pub struct Staged {
    pub(super) claim: Claim,
    pub(super) role: Role,
    pub input: Input,
    sources: Option<Fingerprint>,
    /// A second link to the input, or else a copy.
    pub(super) twin: Temporary,
    /// In the order in which they must appear.
    pub(super) results: Vec<(Beside, Temporary)>,
    /// An archive's contents, unless it was refused.
    pub unpacked: Option<Unpacked>,
    /// It cannot have its own place, and goes to `.refused`.
    pub(super) is_placeless: bool,
}

/// A folder to unpack an archive into.
pub struct Unpacked(pub(super) Temporary);

impl Spool {
    /// The most bytes in a file's name to which the longest ending can still be added.
    pub fn longest_name(&self) -> usize {
        let ending = Beside::Json.path(Path::new("a")).as_os_str().len() - 1;
        self.outbox().name_limit.saturating_sub(ending)
    }

    /// Stages an input with no results yet.
    pub fn stage(
        &self,
        claim: Claim,
        role: Role,
        input: Input,
        sources: Option<Fingerprint>,
    ) -> io::Result<Staged> {
        let twin = Temporary::new(&self.outbox().work);
        // Whoever holds another link could change the published input from under its results.
        let is_shared = input.stat.st_nlink > 1 && claim.redo.is_none();
        if is_shared || claim.home.link(&claim.entry, &twin.work, twin.path()).is_err() {
            twin.copy_from(input.file())?;
        }
        Ok(Staged {
            claim,
            role,
            input,
            sources,
            twin,
            results: Vec::new(),
            unpacked: None,
            is_placeless: false,
        })
    }

    /// A file with no name, on the outbox's disk.
    pub fn scratch_file(&self) -> io::Result<File> {
        tempfile::tempfile_in(self.outbox().work.alias())
    }

    pub fn stage_folder(&self) -> io::Result<Unpacked> {
        let folder = Temporary::new(&self.outbox().work);
        folder.work.make_folder(folder.path())?;
        Ok(Unpacked(folder))
    }

    /// Makes the staged files durable, and the claims in the inbox, which a power cut can bring back.
    pub fn sync_staged<'a>(
        &self,
        mut jobs: impl ExactSizeIterator<Item = &'a Staged>,
    ) -> io::Result<()> {
        /// `syncfs` also waits for every other program's writes, so it pays only for a batch.
        const FEW: usize = 4;
        match jobs.len() {
            _ if !self.sync => Ok(()),
            ..=FEW => jobs.try_for_each(Staged::sync),
            _ => {
                let originals = jobs.filter(|job| job.claim.is_in_inbox());
                let mounts: HashMap<_, _> =
                    originals.map(|job| (job.input.stat.st_dev, job.input.file())).collect();
                mounts.into_values().try_for_each(syncfs)?;
                Ok(syncfs(&*self.outbox().work)?)
            }
        }
    }
}

impl Staged {
    /// A table is answered for a person, who gets every format.
    pub fn add_results(
        &mut self,
        proved: &Proved,
        wanted: &[Format],
        was_slow: bool,
    ) -> io::Result<()> {
        use Format::{Csv, Json, Svg, Txt};
        let is_wanted = |format| proved.is_table() || wanted.contains(&format);
        if was_slow && !is_wanted(Json) {
            self.add(Beside::Proof, |out| proved.write(Json, out))?;
        }
        for (format, file) in
            [(Csv, Beside::Csv), (Svg, Beside::Svg), (Txt, Beside::Txt), (Json, Beside::Json)]
        {
            if is_wanted(format) && proved.offers(format) {
                self.add(file, |out| proved.write(format, out))?;
            }
        }
        Ok(())
    }

    pub fn add_error(&mut self, refusal: &Refusal) -> io::Result<()> {
        let name = printable(self.claim.name.file_name().unwrap_or_default());
        self.add(Beside::Error, |out| {
            writeln!(out, "{name}:{refusal}")?;
            match refusal.cause {
                Cause::Unsettled { .. } => writeln!(
                    out,
                    "# Drop these lines as {name}.flowd.toml. A plain flowd.toml changes the whole folder."
                ),
                _ => Ok(()),
            }
        })
    }

    /// Sends the input to `.refused`. The error there gives its whole path, which it loses.
    pub fn deny_place(&mut self, refusal: &Refusal) -> io::Result<()> {
        self.is_placeless = true;
        let name = printable(&*self.claim.name);
        self.add(Beside::Error, |out| writeln!(out, "{name}:{refusal}"))
    }

    fn add(
        &mut self,
        file: Beside,
        write: impl FnOnce(&mut dyn Write) -> io::Result<()>,
    ) -> io::Result<()> {
        let written = Temporary::written(&self.twin.work, write)?;
        if let Some(sources) = self.sources {
            // Where attributes cannot be had, each review makes these results again.
            let _ = fsetxattr(
                written.work.open_file(written.path())?,
                SOURCES,
                &sources.0,
                XattrFlags::empty(),
            );
        }
        self.results.push((file, written));
        Ok(())
    }

    fn sync(&self) -> io::Result<()> {
        if self.claim.is_in_inbox() {
            self.input.file().sync_data()?;
        }
        if self.unpacked.is_some() {
            return Ok(syncfs(&*self.twin.work)?);
        }
        self.results.iter().map(|(_, file)| file).chain([&self.twin]).try_for_each(Temporary::sync)
    }
}

impl Unpacked {
    pub fn path(&self) -> PathBuf {
        self.0.work.alias().join(self.0.path())
    }
}
