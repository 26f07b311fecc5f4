//! An open folder. Every path is resolved beneath it one name at a time, so no link is ever followed.

use std::ffi::{OsStr, OsString};
use std::fs::{File, Permissions, TryLockError};
use std::os::fd::{AsFd, AsRawFd, BorrowedFd};
use std::os::unix::ffi::OsStrExt;
use std::os::unix::fs::{MetadataExt, PermissionsExt, fchown};
use std::path::{Path, PathBuf};
use std::{env, io};

use rustix::fs::{self, Access, AtFlags, FileType, Mode, OFlags, RenameFlags, Stat};
use rustix::io::Errno;
use tempfile::{Builder, TempDir};

const FOLDER: OFlags = OFlags::RDONLY.union(OFlags::DIRECTORY).union(OFlags::CLOEXEC);
/// The mode of a folder that only its owner can enter.
pub const PRIVATE: u32 = 0o700;

pub struct Dir(File);

impl Dir {
    /// Opens a configured path, which alone may lead through links.
    pub fn open(path: &Path) -> io::Result<Self> {
        Ok(Self(fs::open(path, FOLDER, Mode::empty())?.into()))
    }

    pub fn folder(&self, path: &Path) -> io::Result<Self> {
        let mut names = path.iter();
        let first = self.child(names.next().unwrap_or(".".as_ref()))?;
        names.try_fold(first, |folder, name| folder.child(name))
    }

    /// As `mkdir -p`.
    pub fn make_folder(&self, path: &Path) -> io::Result<Self> {
        path.iter().try_fold(self.child(".".as_ref())?, |folder, name| {
            match fs::mkdirat(&folder, name, Mode::from_raw_mode(0o777)) {
                Ok(()) | Err(Errno::EXIST) => folder.child(name),
                Err(error) => Err(error.into()),
            }
        })
    }

    /// Describes a link, not its target. None if nothing has that path.
    pub fn stat(&self, path: &Path) -> io::Result<Option<Stat>> {
        if_present(self.at(path, |dir, name| fs::statat(dir, name, AtFlags::SYMLINK_NOFOLLOW)))
    }

    /// Never blocks, even on a pipe.
    pub fn open_file(&self, path: &Path) -> io::Result<File> {
        self.open_with(path, OFlags::RDONLY | OFlags::NONBLOCK | OFlags::NOCTTY)
    }

    /// With its size. What was listed as a plain file may since have become a link or a pipe.
    pub fn open_plain(&self, path: &Path) -> io::Result<(File, u64)> {
        let file = self.open_file(path)?;
        let size = Some(file.metadata()?).filter(|found| found.is_file()).map(|found| found.len());
        Ok((file, size.ok_or_else(|| io::Error::other("it is not a plain file"))?))
    }

    /// Opens for reading and writing, and creates the file if it is absent.
    pub fn create_file(&self, path: &Path) -> io::Result<File> {
        self.open_with(path, OFlags::RDWR | OFlags::CREATE)
    }

    pub fn rename(&self, path: &Path, to: &Dir, new_path: &Path) -> io::Result<()> {
        self.between(path, to, new_path, |from, name, to, new| fs::renameat(from, name, to, new))
    }

    pub fn rename_if_free(&self, path: &Path, to: &Dir, new_path: &Path) -> io::Result<()> {
        self.between(path, to, new_path, |from, name, to, new| {
            fs::renameat_with(from, name, to, new, RenameFlags::NOREPLACE)
        })
    }

    pub fn link(&self, path: &Path, to: &Dir, new_path: &Path) -> io::Result<()> {
        self.between(path, to, new_path, |from, name, to, new| {
            fs::linkat(from, name, to, new, AtFlags::empty())
        })
    }

    /// Succeeds if the file is already gone.
    pub fn remove_file(&self, path: &Path) -> io::Result<()> {
        let removed = self.at(path, |folder, name| fs::unlinkat(folder, name, AtFlags::empty()));
        if_present(removed).map(drop)
    }

    pub fn remove_empty_folder(&self, path: &Path) -> io::Result<()> {
        self.at(path, |folder, name| fs::unlinkat(folder, name, AtFlags::REMOVEDIR))
    }

    /// The names in this folder, each with whether it is a folder too.
    pub fn list(&self) -> io::Result<Vec<(OsString, bool)>> {
        let mut names = Vec::new();
        for entry in fs::Dir::read_from(self)? {
            let entry = entry?;
            let name = OsStr::from_bytes(entry.file_name().to_bytes());
            if name == "." || name == ".." {
                continue;
            }
            let is_folder = match entry.file_type() {
                FileType::Unknown => self.stat(name.as_ref())?.is_some_and(|stat| is_folder(&stat)),
                known => known.is_dir(),
            };
            names.push((name.to_owned(), is_folder));
        }
        Ok(names)
    }

    /// Whether `path` still leads to this very folder.
    pub fn is_at(&self, path: &Path) -> bool {
        matches!((fs::fstat(self), fs::stat(path)), (Ok(this), Ok(that)) if is_same(&this, &that))
    }

    pub fn is_writable(&self) -> bool {
        fs::accessat(self, ".", Access::WRITE_OK, AtFlags::EACCESS).is_ok()
    }

    /// Takes the group and the mode of `other`, as far as the system allows.
    pub fn copy_access_from(&self, other: &Dir) {
        if let Ok(other) = other.0.metadata() {
            let _ = fchown(&self.0, None, Some(other.gid()));
            let _ = self.0.set_permissions(other.permissions());
        }
    }

    /// False if another process holds the lock. It ends when the folder is closed.
    pub fn try_lock(&self) -> io::Result<bool> {
        match self.0.try_lock() {
            Ok(()) => Ok(true),
            Err(TryLockError::WouldBlock) => Ok(false),
            Err(TryLockError::Error(error)) => Err(error),
        }
    }

    pub fn sync(&self) -> io::Result<()> {
        self.0.sync_all()
    }

    /// A path to this folder that stays short and true wherever the folder is or goes.
    pub fn alias(&self) -> PathBuf {
        format!("/proc/self/fd/{}", self.0.as_raw_fd()).into()
    }

    fn child(&self, name: &OsStr) -> io::Result<Self> {
        Ok(Self(fs::openat(self, name, FOLDER | OFlags::NOFOLLOW, Mode::empty())?.into()))
    }

    fn open_with(&self, path: &Path, flags: OFlags) -> io::Result<File> {
        let flags = flags | OFlags::NOFOLLOW | OFlags::CLOEXEC;
        let mode = Mode::from_raw_mode(0o666);
        Ok(self.at(path, |folder, name| fs::openat(folder, name, flags, mode))?.into())
    }

    /// Makes a system call on the last name of `path`, in the folder that holds it.
    fn at<T, E: Into<io::Error>>(
        &self,
        path: &Path,
        call: impl FnOnce(&Dir, &OsStr) -> Result<T, E>,
    ) -> io::Result<T> {
        let bytes = path.as_os_str().as_bytes();
        if !bytes.contains(&b'/') && !matches!(bytes, b"" | b"." | b"..") {
            return call(self, path.as_os_str()).map_err(Into::into);
        }
        let name = path.file_name().ok_or(io::ErrorKind::InvalidFilename);
        let name = name.map_err(|kind| io::Error::new(kind, "a path without a name"))?;
        call(&self.folder(parent(path))?, name).map_err(Into::into)
    }

    fn between(
        &self,
        path: &Path,
        to: &Dir,
        new_path: &Path,
        call: impl FnOnce(&Dir, &OsStr, &Dir, &OsStr) -> Result<(), Errno>,
    ) -> io::Result<()> {
        self.at(path, |from, name| to.at(new_path, |to, new| call(from, name, to, new)))
    }
}

impl AsFd for Dir {
    fn as_fd(&self) -> BorrowedFd<'_> {
        self.0.as_fd()
    }
}

/// Private to the user, and named by its real path, which is the same inside a sandbox.
pub fn scratch_folder() -> io::Result<TempDir> {
    let (private, parent) = (Permissions::from_mode(PRIVATE), env::temp_dir().canonicalize()?);
    Builder::new().prefix("flowd-").permissions(private).tempdir_in(parent)
}

/// Empty for a bare name.
pub fn parent(path: &Path) -> &Path {
    path.parent().unwrap_or(Path::new(""))
}

/// `path` and the folders above it, nearest first.
pub fn lineage(path: &Path) -> impl Iterator<Item = &Path> {
    path.ancestors().take_while(|path| !path.as_os_str().is_empty())
}

pub fn is_folder(stat: &Stat) -> bool {
    FileType::from_raw_mode(stat.st_mode).is_dir()
}

pub fn is_same(this: &Stat, that: &Stat) -> bool {
    (this.st_dev, this.st_ino) == (that.st_dev, that.st_ino)
}

/// Turns "no such file" into None. A link or file where the path needs a folder counts as that.
pub fn if_present<T>(outcome: io::Result<T>) -> io::Result<Option<T>> {
    use io::ErrorKind::{NotADirectory, NotFound};
    match outcome {
        Err(error) if matches!(error.kind(), NotFound | NotADirectory) => Ok(None),
        other => other.map(Some),
    }
}
