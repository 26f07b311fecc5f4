//! Giving a file its name in the outbox, and keeping the version that had it before.

use std::fs::File;
use std::io::{self, BufRead, BufReader, Seek};
use std::path::{Path, PathBuf};
use std::sync::Arc;

use problems::text::printable;
use rustix::fs::{FileType, Stat};
use suite::files::dir::{Dir, if_present, is_folder, is_same, lineage, parent};

use super::beside::Beside;
use super::folders::Outbox;
use super::{Claim, ClaimId, Role, Staged};

const REPLACED: &str = ".replaced";
const REFUSED: &str = ".refused";

impl Outbox {
    pub(super) fn place_at(&self, path: &Path, mut job: Staged) -> io::Result<()> {
        let (id, name) = (job.claim.id, last_name(path));
        let folder = self.make_way(parent(path), id)?;
        let earlier = self.earlier_files(&folder, name)?;
        // `rm *` leaves it behind, and only a JSON result would hide it.
        if earlier.is_empty() && !job.results.iter().any(|(file, _)| *file == Beside::Json) {
            let _ = folder.remove_file(&Beside::Proof.path(name));
        }
        if let Some((last, results)) = earlier.split_last()
            && last == name
            && job.is_copied_at(&folder, name)?
        {
            let is_renewed = |old: &Path| job.results.iter().any(|(new, _)| old == new.path(name));
            // A table's results are the reviewer's to judge. Dropping it again asks only for another try.
            let is_for_review = job.role == Role::Table && job.results.is_empty();
            let is_kept = |old: &Path| is_for_review && old != Beside::Error.path(name);
            let mut stale = results.iter().filter(|old| !is_renewed(old) && !is_kept(old));
            stale.try_for_each(|old| folder.remove_file(old))?;
            // Not `place`: a rename between two links to one file does nothing, and leaves ours to delete.
            job.twin.work.rename(job.twin.path(), &folder, name)?;
        } else {
            self.shelve(&folder, &earlier, path, id)?;
            job.twin.place(&folder, name)?;
        }
        job.results
            .iter_mut()
            .try_for_each(|(beside, file)| file.place(&folder, &beside.path(name)))
    }

    /// A newer drop has the name already, so this one is an earlier version from the start.
    pub(super) fn place_late(&self, job: Staged) -> io::Result<()> {
        let Claim { id, name, .. } = job.claim.clone();
        if job.is_copied_at(&self.root, &name)? {
            return Ok(());
        }
        self.place_at(&Path::new(REPLACED).join(format!("{id}-late")).join(name), job)
    }

    pub(super) fn place_refused(&self, mut job: Staged) -> io::Result<()> {
        const ERROR: &str = "error.txt";
        let id = job.claim.id;
        let folder = self.make_way(&Path::new(REFUSED).join(id.to_string()), id)?;
        let name = Some(last_name(&job.claim.name)).filter(|&name| name != Path::new(ERROR));
        job.twin.work.rename(
            job.twin.path(),
            &folder,
            name.unwrap_or(Path::new("dropped-error.txt")),
        )?;
        job.results.iter_mut().try_for_each(|(_, file)| file.place(&folder, Path::new(ERROR)))
    }

    /// Opens a folder to place files in. It is made if need be, and a file in its way is set aside.
    pub(super) fn make_way(&self, path: &Path, id: ClaimId) -> io::Result<Arc<Dir>> {
        self.changed(path);
        if path.as_os_str().is_empty() {
            return Ok(self.root.clone());
        }
        if let Some(folder) = if_present(self.root.folder(path))? {
            return Ok(folder.into());
        }
        for step in lineage(path) {
            self.changed(parent(step));
            if self.root.stat(step)?.is_some_and(|found| !is_folder(&found)) {
                self.set_aside(&self.root.folder(parent(step))?, step, id)?;
            }
        }
        self.root.make_folder(path).map(Arc::new)
    }

    /// Moves whatever has `path`, which is in `folder`, to `.replaced` with its results.
    pub(super) fn set_aside(&self, folder: &Dir, path: &Path, id: ClaimId) -> io::Result<()> {
        self.shelve(folder, &self.earlier_files(folder, last_name(path))?, path, id)
    }

    /// What there is of `name` and its results. The results come first, so that moving these in order
    /// never leaves one to stand beside another input.
    pub(super) fn earlier_files(&self, folder: &Dir, name: &Path) -> io::Result<Vec<PathBuf>> {
        let present = |names: &mut dyn Iterator<Item = PathBuf>| {
            let fitting = names.filter(|name| name.as_os_str().len() <= self.name_limit);
            let found = fitting
                .filter_map(|name| folder.stat(&name).transpose().map(|stat| stat.map(|_| name)));
            found.collect::<io::Result<Vec<_>>>()
        };
        // Most names are new, and each look for a file that is not there searches the folder on disk.
        let signs = [Beside::Json, Beside::Error, Beside::Txt].map(|file| file.path(name));
        if present(&mut signs.into_iter().chain([name.into()]))?.is_empty() {
            return Ok(Vec::new());
        }
        present(&mut Beside::ALL.iter().map(|file| file.path(name)).chain([name.into()]))
    }

    fn shelve(&self, folder: &Dir, names: &[PathBuf], path: &Path, id: ClaimId) -> io::Result<()> {
        if names.is_empty() {
            return Ok(());
        }
        let place = self.free_shelf(path, id)?;
        place.ancestors().for_each(|folder| self.changed(folder));
        let shelf = self.root.make_folder(&place)?;
        names.iter().try_for_each(|name| folder.rename(name, &shelf, name))?;
        log::info!("{}: the earlier version is now in {}", printable(path), printable(&place));
        Ok(())
    }

    /// A folder of `.replaced` in which the name of `path` is free. After a crash half-way through
    /// setting aside, this finds the same folder again.
    fn free_shelf(&self, path: &Path, id: ClaimId) -> io::Result<PathBuf> {
        let mut version = Path::new(REPLACED).join(id.to_string());
        for count in 2.. {
            match self.root.stat(&version.join(path))? {
                Some(_) => version.set_file_name(format!("{id}-{count}")),
                None => break,
            }
        }
        Ok(version.join(parent(path)))
    }
}

pub(super) fn last_name(path: &Path) -> &Path {
    path.file_name().unwrap_or_default().as_ref()
}

impl Staged {
    pub(super) fn is_copied_at(&self, folder: &Dir, path: &Path) -> io::Result<bool> {
        holds_the_same(folder, path, &self.twin.work.open_file(self.twin.path())?)
    }
}

/// Whether `path` is a file with the bytes of `new`.
pub(super) fn holds_the_same(folder: &Dir, path: &Path, new: &File) -> io::Result<bool> {
    let is_file = |stat: &Stat| FileType::from_raw_mode(stat.st_mode).is_file();
    let Some(old_stat) = folder.stat(path)?.filter(is_file) else {
        return Ok(false);
    };
    let new_stat = rustix::fs::fstat(new)?;
    if is_same(&old_stat, &new_stat) {
        return Ok(true);
    }
    // An earlier version that cannot be read is kept, like one that differs.
    let is_equal = || folder.open_file(path).and_then(|old| is_equal(&old, new)).unwrap_or(false);
    Ok(old_stat.st_size == new_stat.st_size && is_equal())
}

fn is_equal(this: &File, mut that: &File) -> io::Result<bool> {
    that.rewind()?;
    let [mut this, mut that] = [this, that].map(|file| BufReader::with_capacity(64 << 10, file));
    loop {
        let (these, those) = (this.fill_buf()?, that.fill_buf()?);
        let length = these.len().min(those.len());
        if length == 0 || these[..length] != those[..length] {
            return Ok(these.is_empty() && those.is_empty());
        }
        this.consume(length);
        that.consume(length);
    }
}
