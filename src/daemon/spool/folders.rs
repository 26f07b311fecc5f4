//! Opening and locking the two folders, and following them when they are replaced.

use std::path::{Path, PathBuf};
use std::sync::Arc;
use std::sync::atomic::AtomicU64;
use std::time::{Duration, Instant};
use std::{fs, io};

use anyhow::{Context, Result, bail, ensure};
use parking_lot::Mutex;
use problems::text::printable;
use suite::files::dir::{self, Dir};

use super::claim_name::WORK;
use super::deaths::Deaths;
use super::register::Register;
use super::temporary;
use crate::daemon::settings::{Service, Settings};

pub struct Spool {
    pub inbox_path: PathBuf,
    pub outbox_path: PathBuf,
    /// Either folder can be replaced under a running daemon. Work in hand keeps the one it began with.
    inbox: Mutex<Arc<Dir>>,
    outbox: Mutex<Arc<Outbox>>,
    inbox_missing_since: Mutex<Option<Instant>>,
    pub(super) claims: Register,
    /// Rises whenever the outbox may have other settings.
    pub(super) edition: AtomicU64,
    pub(super) sync: bool,
    pub service: Service,
}

pub(super) struct Outbox {
    pub root: Arc<Dir>,
    pub work: Arc<Dir>,
    pub deaths: Arc<Deaths>,
    /// The longest name that its filesystem takes.
    pub name_limit: usize,
    /// The folders that have changed since they were last synced.
    pub unsynced: Mutex<Vec<PathBuf>>,
}

/// The outbox is there, but has no room for the work folder or does not allow it. That can pass.
#[derive(Debug, thiserror::Error)]
#[error("cannot write in the outbox: {0}")]
pub struct Unwritable(io::Error);

impl Spool {
    /// Creates both folders if they are absent, and locks them against a second daemon.
    pub fn open(settings: &Settings) -> Result<Self> {
        let inbox_path = resolve(&settings.inbox).context("cannot use the inbox")?;
        let outbox_path = resolve(&settings.outbox).context("cannot use the outbox")?;
        ensure!(
            !inbox_path.starts_with(&outbox_path) && !outbox_path.starts_with(&inbox_path),
            "the inbox {} and the outbox {} are the same folder or one is inside the other, \
             so results would be taken for inputs; choose two separate folders",
            printable(&inbox_path),
            printable(&outbox_path),
        );
        let inbox = open_locked(&inbox_path, "inbox")?;
        let outbox = Outbox::open(Arc::new(open_locked(&outbox_path, "outbox")?))?;
        Ok(Self {
            inbox_path,
            outbox_path,
            inbox: Mutex::new(Arc::new(inbox)),
            outbox: Mutex::new(Arc::new(outbox)),
            inbox_missing_since: Mutex::default(),
            claims: Register::default(),
            edition: AtomicU64::default(),
            sync: settings.sync,
            service: settings.service.clone(),
        })
    }

    /// Takes up a new folder at the inbox's path, and says whether there was one.
    pub fn follow_inbox(&self) -> Result<bool> {
        let mut missing_since = self.inbox_missing_since.lock();
        if self.inbox().is_at(&self.inbox_path) {
            *missing_since = None;
            return Ok(false);
        }
        // Whoever removed it may be about to make the new one, and would fail if we were first.
        if !self.inbox_path.exists()
            && missing_since.get_or_insert_with(Instant::now).elapsed() < self.service.patience
        {
            return Ok(false);
        }
        let new = reopen_locked(&self.inbox(), &self.inbox_path, "inbox")?;
        *self.inbox.lock() = Arc::new(new);
        *missing_since = None;
        Ok(true)
    }

    /// Starts afresh if the outbox or its work folder was removed or replaced.
    pub fn follow_outbox(&self) -> Result<()> {
        let mut outbox = self.outbox.lock();
        if !outbox.work.is_at(&self.outbox_path.join(WORK)) {
            let root = match outbox.root.is_at(&self.outbox_path) {
                true => outbox.root.clone(),
                false => Arc::new(reopen_locked(&outbox.root, &self.outbox_path, "outbox")?),
            };
            *outbox = Arc::new(Outbox::open(root)?);
            self.note_new_settings();
        }
        Ok(())
    }

    /// Whether a daemon is running on this inbox.
    pub fn is_locked(inbox: &Path) -> io::Result<bool> {
        dir::if_present(Dir::open(inbox))?.map_or(Ok(false), |inbox| Ok(!inbox.try_lock()?))
    }

    pub(super) fn inbox(&self) -> Arc<Dir> {
        self.inbox.lock().clone()
    }

    pub(super) fn outbox(&self) -> Arc<Outbox> {
        self.outbox.lock().clone()
    }

    pub fn deaths(&self) -> Arc<Deaths> {
        self.outbox().deaths.clone()
    }
}

impl Outbox {
    pub fn changed(&self, folder: &Path) {
        self.unsynced.lock().push(folder.to_owned());
    }

    fn open(root: Arc<Dir>) -> Result<Self> {
        let prepare = || {
            let work = root.make_folder(WORK.as_ref())?;
            temporary::forget_all(&work)?;
            let name_limit = rustix::fs::fstatvfs(&work)?.f_namemax as usize;
            Ok((Arc::new(Deaths::count(&work)?), Arc::new(work), name_limit))
        };
        let (deaths, work, name_limit) = prepare().map_err(Unwritable)?;
        Ok(Self { root, work, deaths, name_limit, unsynced: Mutex::default() })
    }
}

/// The absolute path without links that `path` has, or will have once it is created.
fn resolve(path: &Path) -> io::Result<PathBuf> {
    let path = std::path::absolute(path)?;
    match (path.canonicalize(), path.file_name()) {
        (Err(error), Some(name)) if error.kind() == io::ErrorKind::NotFound => {
            if name == "~" {
                let advice = "only a shell knows `~`; write the home folder's path in full";
                return Err(io::Error::other(advice));
            }
            Ok(resolve(dir::parent(&path))?.join(name))
        }
        (resolved, _) => resolved,
    }
}

/// A folder that flowd has to make again lets in the same people as the `old` one.
fn reopen_locked(old: &Dir, path: &Path, purpose: &str) -> Result<Dir> {
    let is_missing = !path.exists();
    let new = open_locked(path, purpose)?;
    if is_missing {
        new.copy_access_from(old);
    }
    Ok(new)
}

fn open_locked(path: &Path, purpose: &str) -> Result<Dir> {
    let failure = || format!("cannot use the {purpose} {}", printable(path));
    if !path.exists() {
        fs::create_dir_all(path).with_context(failure)?;
    }
    let folder = Dir::open(path).with_context(failure)?;
    // `flowd status` takes the lock for an instant, and a killed daemon keeps it until its memory is freed.
    for _ in 0..100 {
        if folder.try_lock().with_context(failure)? {
            return Ok(folder);
        }
        std::thread::sleep(Duration::from_millis(10));
    }
    bail!(
        "another flowd is already running on the {purpose} {}; stop it, or choose another folder",
        printable(path)
    )
}
