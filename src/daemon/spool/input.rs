//! Opening a dropped file, and telling whether its writer has finished.

use std::fs::File;
use std::io;
use std::os::fd::AsRawFd;
use std::path::{Path, PathBuf};
use std::sync::Arc;
use std::time::{Duration, Instant, SystemTime};

use rustix::fs::{FileType, Mode, Stat, fstat, fstatfs};
use suite::files::dir::{Dir, if_present};

use super::{Claim, Fingerprint, Obstacle, Redo, Role, Spool, Wait};

/// Filesystems that other machines write to, by `statfs` type: NFS, SMB, CIFS, SMB2, FUSE, 9p, Ceph.
/// Neither a lease nor this machine's clock says anything about their files.
const REMOTE: [u32; 7] =
    [0x6969, 0x517b, 0xff53_4d42, 0xfe53_4d42, 0x6573_5546, 0x0102_1997, 0x00c3_6400];

/// One version of one file, with what has been learnt about it so far.
#[derive(Clone)]
pub struct Dropped {
    /// Relative to the inbox.
    pub name: Arc<Path>,
    pub role: Role,
    /// None while the file is in the inbox.
    pub claim: Option<Claim>,
    pub renamed_in: bool,
    /// When it was first seen as it is now.
    unchanged_since: Option<(Fingerprint, Instant)>,
}

/// A plain file that, as far as can be told, nobody was writing when it was opened.
#[derive(Clone)]
pub struct Input {
    file: Arc<File>,
    pub(super) stat: Stat,
    /// The inbox that it was found in.
    pub(super) inbox: Arc<Dir>,
    is_remote: bool,
    still_for: Duration,
}

impl Dropped {
    pub fn in_inbox(name: Arc<Path>) -> Self {
        Self { role: Role::of(&name), name, claim: None, renamed_in: false, unchanged_since: None }
    }

    pub fn claimed(claim: Claim) -> Self {
        Self { claim: Some(claim.clone()), ..Self::in_inbox(claim.name) }
    }

    pub fn redo(&self) -> Option<&Redo> {
        self.claim.as_ref()?.redo.as_deref()
    }

    pub fn companions(&self) -> &[PathBuf] {
        self.redo().map_or(&[], |redo| &redo.companions)
    }

    /// What is blamed if the process dies over this file.
    pub fn culprit(&self, input: &Input) -> Fingerprint {
        let name = self.name.as_os_str().as_encoded_bytes();
        let of_redo = |redo: &Redo| Fingerprint::of_all([Fingerprint::of(&[], name), redo.sources]);
        self.redo().map_or_else(|| input.fingerprint(), of_redo)
    }

    fn watched_for(&mut self, now: Fingerprint) -> Duration {
        self.unchanged_since.take_if(|(earlier, _)| *earlier != now);
        self.unchanged_since.get_or_insert_with(|| (now, Instant::now())).1.elapsed()
    }
}

impl Spool {
    pub fn open_input(&self, dropped: &mut Dropped) -> Result<Input, Obstacle> {
        let inbox = self.inbox();
        let (home, path) = match &dropped.claim {
            Some(claim) => (&*claim.home, &*claim.entry),
            None => (&*inbox, &*dropped.name),
        };
        // Looked at before it is opened, because merely opening a pipe or a device has effects.
        let found = home.stat(path).map_err(unreadable)?.ok_or(Obstacle::Gone)?;
        if FileType::from_raw_mode(found.st_mode).is_dir() && dropped.claim.is_none() {
            if_present(home.folder(path)).map_err(unreadable)?;
            return Err(Obstacle::Folder);
        }
        admit(&found, dropped)?;
        let file = if_present(home.open_file(path)).map_err(unreadable)?.ok_or(Obstacle::Gone)?;
        let stat = fstat(&file).map_err(io::Error::from)?;
        admit(&stat, dropped)?;

        let is_remote = fstatfs(&file).is_ok_and(|mount| REMOTE.contains(&(mount.f_type as u32)));
        let watched_for = dropped.watched_for(Fingerprint::of_file(&stat));
        let still_for = if is_remote { watched_for } else { watched_for.max(age(&stat)) };
        let input = Input { file: Arc::new(file), stat, inbox, is_remote, still_for };
        match input.has_writer() {
            Some(true) => return Err(Obstacle::being_written(Wait::Writer)),
            Some(false) => {}
            None if dropped.redo().is_some() => {}
            None => input.require_still(self.service.patience, Wait::UnseenWriter)?,
        }
        if dropped.claim.is_none() {
            input.require_still(self.service.quiet_time(dropped.renamed_in), Wait::Settling)?;
        }
        Ok(input)
    }
}

impl Input {
    pub fn file(&self) -> &File {
        &self.file
    }

    pub fn size(&self) -> u64 {
        self.stat.st_size as u64
    }

    pub fn fingerprint(&self) -> Fingerprint {
        Fingerprint::of_file(&self.stat)
    }

    /// Postpones the file until it has not changed for `time`.
    pub fn require_still(&self, time: Duration, why: Wait) -> Result<(), Obstacle> {
        match time.saturating_sub(self.still_for) {
            Duration::ZERO => Ok(()),
            rest => Err(Obstacle::Wait(why, rest)),
        }
    }

    /// Fails if the file has changed since it was opened, or is about to.
    pub fn require_unchanged(&self) -> Result<(), Obstacle> {
        let is_unchanged = self.has_writer() != Some(true)
            && fstat(self.file()).is_ok_and(|now| Fingerprint::of_file(&now) == self.fingerprint());
        if is_unchanged { Ok(()) } else { Err(Obstacle::being_written(Wait::Writer)) }
    }

    /// The kernel refuses a read lease while any process has the file open for writing.
    /// None if it will not say: the file is remote, or is another user's and we lack `CAP_LEASE`.
    fn has_writer(&self) -> Option<bool> {
        if self.is_remote {
            return None;
        }
        // SAFETY: the descriptor is open, and F_SETLEASE takes an integer and touches no memory.
        let set_lease =
            |kind: i32| unsafe { libc::fcntl(self.file.as_raw_fd(), libc::F_SETLEASE, kind) };
        if set_lease(libc::F_RDLCK) == 0 {
            // A lease that is kept blocks writers.
            set_lease(libc::F_UNLCK);
            return Some(false);
        }
        (io::Error::last_os_error().kind() == io::ErrorKind::WouldBlock).then_some(true)
    }
}

/// The time since the last change. It goes by ctime, which a writer cannot set back as `cp -p` does mtime.
pub(super) fn age(stat: &Stat) -> Duration {
    let changed = Duration::new(stat.st_ctime.max(0) as u64, stat.st_ctime_nsec as u32);
    SystemTime::UNIX_EPOCH.elapsed().unwrap_or_default().saturating_sub(changed)
}

fn admit(stat: &Stat, dropped: &Dropped) -> Result<(), Obstacle> {
    // The service can read any file, so a link to a private one could get it quoted in an error.
    let is_private = !Mode::from_raw_mode(stat.st_mode).contains(Mode::ROTH);
    let may_be_our_link = dropped.claim.as_ref().is_some_and(|claim| !claim.is_in_inbox());
    let why = match FileType::from_raw_mode(stat.st_mode) {
        FileType::RegularFile if stat.st_nlink > 1 && is_private && !may_be_our_link => {
            "it is a hard link to a file that not everyone may read; drop a copy instead"
        }
        FileType::RegularFile => return Ok(()),
        FileType::Symlink => {
            "it is a symbolic link, and those are never followed; drop a copy instead"
        }
        _ => "it is a pipe, socket or device; drop a plain file instead",
    };
    Err(Obstacle::Unfit(why.into()))
}

fn unreadable(error: io::Error) -> Obstacle {
    match error.kind() {
        io::ErrorKind::PermissionDenied => {
            Obstacle::Unfit("flowd has no permission to read it; change its mode or owner".into())
        }
        // Another process, such as a file server, holds a lease on it.
        io::ErrorKind::WouldBlock => Obstacle::being_written(Wait::Writer),
        _ => error.into(),
    }
}
