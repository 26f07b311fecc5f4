//! Files under temporary names in the work folder, which are deleted unless they are renamed into place.

use std::ffi::OsString;
use std::fs::{self, File};
use std::io::{self, BufWriter, Seek, Write};
use std::os::unix::fs::MetadataExt;
use std::path::{Path, PathBuf};
use std::sync::Arc;
use std::sync::atomic::{AtomicU64, Ordering};

use rustix::fs::{Mode, fchmod};
use suite::files::dir::{Dir, is_folder};

const PREFIX: &str = "staged-";

pub(super) struct Temporary {
    pub work: Arc<Dir>,
    name: PathBuf,
    is_placed: bool,
}

impl Temporary {
    pub fn new(work: &Arc<Dir>) -> Self {
        static COUNT: AtomicU64 = AtomicU64::new(0);
        let name = format!("{PREFIX}{}", COUNT.fetch_add(1, Ordering::Relaxed)).into();
        Self { work: work.clone(), name, is_placed: false }
    }

    pub fn written(
        work: &Arc<Dir>,
        write: impl FnOnce(&mut dyn Write) -> io::Result<()>,
    ) -> io::Result<Self> {
        let file = Self::new(work);
        let mut out = BufWriter::with_capacity(64 << 10, work.create_file(file.path())?);
        write(&mut out)?;
        out.flush()?;
        Ok(file)
    }

    pub fn path(&self) -> &Path {
        &self.name
    }

    /// Keeps what a rename would: the permissions and the time.
    pub fn copy_from(&self, mut from: &File) -> io::Result<File> {
        let (mut to, original) = (self.work.create_file(&self.name)?, from.metadata()?);
        // Some filesystems have neither, and the contents matter more.
        let _ = fchmod(&to, Mode::from_raw_mode(original.mode() & 0o777 | 0o400));
        from.rewind()?;
        io::copy(&mut from, &mut to)?;
        let _ = to.set_modified(original.modified()?);
        Ok(to)
    }

    pub fn sync(&self) -> io::Result<()> {
        self.work.open_file(&self.name)?.sync_data()
    }

    pub fn place(&mut self, folder: &Dir, name: &Path) -> io::Result<()> {
        self.work.rename(&self.name, folder, name)?;
        self.is_placed = true;
        Ok(())
    }
}

impl Drop for Temporary {
    fn drop(&mut self) {
        if !self.is_placed {
            let _ = remove(&self.work, &self.name);
        }
    }
}

/// Deletes what an earlier process had staged.
pub(super) fn forget_all(work: &Dir) -> io::Result<()> {
    let is_staged = |name: &OsString| name.as_encoded_bytes().starts_with(PREFIX.as_bytes());
    let mut names = work.list()?.into_iter().map(|(name, _)| name).filter(is_staged);
    names.try_for_each(|name| remove(work, name.as_ref()))
}

fn remove(work: &Dir, name: &Path) -> io::Result<()> {
    match work.stat(name)? {
        Some(stat) if is_folder(&stat) => fs::remove_dir_all(work.alias().join(name)),
        _ => work.remove_file(name),
    }
}
