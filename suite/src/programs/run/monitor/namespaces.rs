//! Keeps one run from the next, within the sandbox that the monitor lives in.
//!
//! The monitor becomes the first process of new namespaces, which shields it from signals and makes
//! it the heir of every process there. It alone has capabilities in them, so no program can trace
//! it. Each run then gets new IPC objects, and new mounts that cover those of the run before.

use std::ffi::{CString, OsStr};
use std::fs::{self, File};
use std::io;
use std::os::fd::{AsFd, AsRawFd};
use std::os::unix::fs::FileExt;
use std::path::Path;

use rustix::mount::{MountFlags, mount, mount_bind};
use rustix::thread::{LinkNameSpaceType, UnshareFlags, move_into_link_name_space, unshare_unsafe};

use super::{seccomp, spawn};
use crate::programs::run::limits::{Limits, MOST_FILES};
use crate::programs::run::sandbox::{PROGRAM_FOLDER, USER, WORK_FOLDER};

/// Unmounting waits for every core, and costs half of a small run. So this many runs' mounts pile
/// up, and then go at once with their namespace.
const RUNS_PER_PILE: usize = 16;
const PLAIN: MountFlags = MountFlags::NOSUID.union(MountFlags::NODEV);

pub struct Namespaces {
    /// The mounts as they were before any run.
    clean_mounts: File,
    /// The folder of all programs, at the bottom of the current pile.
    programs: File,
    piled: usize,
    /// Setting it hides how many processes earlier runs started. Not every kernel has it.
    last_pid: Option<File>,
    network: File,
    traffic_at_first: Vec<u8>,
}

impl Namespaces {
    /// Goes on in a fork of this process, once `before_hiding` has had a last look at the
    /// machine's own /proc.
    pub fn enter<T>(before_hiding: impl FnOnce() -> io::Result<T>) -> io::Result<(Self, T)> {
        unshare(UnshareFlags::NEWUSER | UnshareFlags::NEWNS | UnshareFlags::NEWPID)?;
        fs::write("/proc/self/setgroups", "deny")?;
        fs::write("/proc/self/uid_map", format!("{USER} {USER} 1"))?;
        fs::write("/proc/self/gid_map", format!("{USER} {USER} 1"))?;
        // In a user namespace of its own, a program could mount a folder without a limit.
        fs::write("/proc/sys/user/max_user_namespaces", "0")?;
        spawn::shed_memory()?;
        let seen = before_hiding()?;
        let last_pid = File::options().write(true).open("/proc/sys/kernel/ns_last_pid").ok();
        mount("proc", "/proc", "proc", PLAIN | MountFlags::NOEXEC | MountFlags::RDONLY, None)?;
        seccomp::close_what_namespaces_leave_open()?;
        let network = File::open("/proc/self/net/dev")?;
        let namespaces = Self {
            clean_mounts: File::open("/proc/self/ns/mnt")?,
            programs: File::open(PROGRAM_FOLDER)?,
            piled: RUNS_PER_PILE,
            last_pid,
            traffic_at_first: traffic(&network)?,
            network,
        };
        Ok((namespaces, seen))
    }

    /// Readies them for a run that sees only `program` of the programs' folders.
    pub fn renew(&mut self, program: &OsStr, limits: &Limits) -> io::Result<()> {
        // Files that are only covered would still take up memory.
        let is_empty = || fs::read_dir(WORK_FOLDER).is_ok_and(|mut files| files.next().is_none());
        if self.piled == RUNS_PER_PILE || !is_empty() {
            move_into_link_name_space(self.clean_mounts.as_fd(), Some(LinkNameSpaceType::Mount))?;
            unshare(UnshareFlags::NEWNS)?;
            (self.programs, self.piled) = (File::open(PROGRAM_FOLDER)?, 0);
        }
        self.piled += 1;
        let own = Path::new(&format!("/proc/self/fd/{}", self.programs.as_raw_fd())).join(program);
        mount_bind(own, PROGRAM_FOLDER)?;
        // One file for the folder itself, and one to be seen to pass the limit.
        let (bytes, files) = (limits.folder_capacity(), MOST_FILES + 2);
        let options = CString::new(format!("size={bytes},nr_inodes={files},mode=700"))?;
        mount("tmpfs", WORK_FOLDER, "tmpfs", PLAIN, &*options)?;
        let _ = self.last_pid.as_ref().map(|file| file.write_at(b"1", 0));
        unshare(UnshareFlags::NEWIPC)
    }

    /// A run has used the sandbox's own network, where the next could find its closed connections.
    /// A network for every run would treble the cost of a small one.
    pub fn are_spent(&self) -> bool {
        !traffic(&self.network).is_ok_and(|now| now == self.traffic_at_first)
    }
}

fn traffic(network: &File) -> io::Result<Vec<u8>> {
    let mut counters = vec![0; 4096];
    network.read_at(&mut counters, 0)?;
    Ok(counters)
}

fn unshare(namespaces: UnshareFlags) -> io::Result<()> {
    // SAFETY: no caller unshares the table of open files.
    Ok(unsafe { unshare_unsafe(namespaces) }?)
}
