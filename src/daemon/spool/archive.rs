//! Placing an archive, whose result is the folder that it unpacks to.

use std::io;
use std::os::unix::ffi::OsStrExt;
use std::path::{Path, PathBuf};
use std::sync::Arc;

use rustix::fs::{XattrFlags, fgetxattr, fsetxattr};
use rustix::io::Errno;
use suite::files::dir::{if_present, parent};
use walkdir::WalkDir;

use super::beside::Beside;
use super::claim_name::WORK;
use super::folders::Outbox;
use super::temporary::Temporary;
use super::versions::{holds_the_same, last_name};
use super::{Claim, ClaimId, Role, Spool, Staged, Unpacked};

/// The extended attribute in which an unpacked folder holds its archive's name.
const ORIGIN: &str = "user.flowd.archive";

impl Spool {
    /// The earlier folder goes first and the new one comes last, so that neither ever stands beside
    /// the other's archive. The inputs follow one by one, as the jobs of `members` end.
    pub(super) fn place_archive(
        &self,
        outbox: &Outbox,
        mut job: Staged,
        folder: &Path,
        members: &mut Vec<Claim>,
    ) -> io::Result<()> {
        let Claim { id, name, .. } = job.claim.clone();
        let holder = outbox.make_way(parent(folder), id)?;
        let unpacked = job.unpacked.take();
        if let Some(Unpacked(contents)) = &unpacked
            && job.is_copied_at(&outbox.root, &name)?
        {
            self.remove_repeats(outbox, contents, folder)?;
        }
        if unpacked.is_some() || outbox.is_unpacked_from(folder, &name)? {
            self.overtake(folder, ClaimId::NEVER)?;
            outbox.set_aside(&holder, folder, id)?;
        }
        outbox.place_at(&name, job)?;

        let Some(Unpacked(mut contents)) = unpacked else { return Ok(()) };
        for (inner, is_file) in list(&contents)? {
            let member = Arc::from(folder.join(&inner));
            if is_file && matches!(Role::of(&member), Role::Input | Role::Table | Role::Own) {
                members.push(self.adopt(&contents.work, &contents.path().join(inner), &member)?);
            }
        }
        let origin = last_name(&name).as_os_str().as_bytes();
        let _ =
            fsetxattr(contents.work.folder(contents.path())?, ORIGIN, origin, XattrFlags::empty());
        outbox.changed(WORK.as_ref());
        contents.place(&holder, last_name(folder))
    }

    /// Deletes from `folder` what `contents` brings again, with its results and the report. So only
    /// what was added or changed since is left to be set aside, along with whatever resists.
    fn remove_repeats(
        &self,
        outbox: &Outbox,
        contents: &Temporary,
        folder: &Path,
    ) -> io::Result<()> {
        let root = &outbox.root;
        if parent(folder).as_os_str().is_empty() {
            let _ = self.remove_report(folder.as_os_str());
        }
        for (inner, is_file) in list(contents)? {
            let (old, new) = (folder.join(&inner), contents.path().join(&inner));
            if !is_file {
                let _ = root.remove_empty_folder(&old);
            } else if holds_the_same(root, &old, &contents.work.open_file(&new)?).unwrap_or(false) {
                // Its result goes along, to be checked and not solved again.
                if Role::of(&old) == Role::Input {
                    let keep = |file: Beside| {
                        root.rename(&file.path(&old), &contents.work, &Beside::Proof.path(&new))
                    };
                    let _ = keep(Beside::Json).or_else(|_| keep(Beside::Proof));
                }
                let (holder, name) = (root.folder(parent(&old))?, last_name(&old));
                let files = outbox.earlier_files(&holder, name)?;
                let _ = files.iter().try_for_each(|file| holder.remove_file(file));
            }
        }
        let _ = root.remove_empty_folder(folder);
        Ok(())
    }
}

impl Outbox {
    fn is_unpacked_from(&self, folder: &Path, archive: &Path) -> io::Result<bool> {
        let Some(folder) = if_present(self.root.folder(folder))? else { return Ok(false) };
        let mut origin = [0; 1024];
        match fgetxattr(folder, ORIGIN, &mut origin) {
            Ok(length) => Ok(origin[..length] == *last_name(archive).as_os_str().as_bytes()),
            Err(Errno::NODATA) => Ok(false),
            // Where attributes cannot be had, an earlier archive with no error is the best sign.
            Err(_) => Ok(self.root.stat(archive)?.is_some()
                && self.root.stat(&Beside::Error.path(archive))?.is_none()),
        }
    }
}

/// The paths within `contents`, each with whether it is a file. A folder comes after what it holds.
fn list(contents: &Temporary) -> io::Result<Vec<(PathBuf, bool)>> {
    let top = contents.work.alias().join(contents.path());
    let describe = |entry: Result<walkdir::DirEntry, walkdir::Error>| {
        let entry = entry?;
        let inner = entry.path().strip_prefix(&top).map_err(io::Error::other)?;
        Ok((inner.to_owned(), entry.file_type().is_file()))
    };
    WalkDir::new(&top)
        .min_depth(1)
        .contents_first(true)
        .sort_by_file_name()
        .into_iter()
        .map(describe)
        .collect()
}
