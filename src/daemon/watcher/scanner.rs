//! The watcher's listings of the inbox. They find what no event told of, and the folders to remove.

use std::collections::HashSet;
use std::mem;
use std::path::{Path, PathBuf};
use std::time::{Duration, Instant};

use parking_lot::Mutex;
use problems::kinds;
use rustix::time::{ClockId, clock_gettime};
use suite::files::dir::parent;

use super::backlog::Backlog;
use crate::daemon::spool::{Listing, Spool, suite_of};
use crate::daemon::task::Arrival;

/// The rest after a scan, as a multiple of its cost. So an idle daemon uses 0.05% of a core on them.
const REST: u32 = 2000;
/// When the last scan found something, or the next is likely to.
const SHORTEST_REST: u32 = 10;
const LONGEST_REST: Duration = Duration::from_secs(300);

pub struct Scanner<'a> {
    spool: &'a Spool,
    backlog: &'a Mutex<Backlog>,
    next_scan: Instant,
    /// The earliest that the next scan can be afforded.
    rested: Instant,
    /// A scan's cost follows this, so the rest is cut short when it has halved.
    files_at_last_scan: usize,
    /// The top-level folders that files have been taken from. Only those are removed when empty.
    harvested: HashSet<PathBuf>,
}

impl<'a> Scanner<'a> {
    /// Makes the first scan of an inbox.
    pub fn start(spool: &'a Spool, backlog: &'a Mutex<Backlog>) -> Self {
        let mut scanner = Self {
            spool,
            backlog,
            next_scan: Instant::now(),
            rested: Instant::now(),
            files_at_last_scan: 0,
            harvested: HashSet::new(),
        };
        let bare_folders = scanner.scan();
        // An empty folder that the outbox has too was emptied by an earlier run.
        let tops = bare_folders.iter().filter_map(|folder| top_folder(folder));
        let is_harvested = |top: &&Path| spool.has_suite(top.as_os_str()).unwrap_or(false);
        scanner.harvested.extend(tops.filter(is_harvested).map(Path::to_owned));
        scanner
    }

    pub fn note_taken(&mut self, name: &Path) {
        let top = Path::new(suite_of(name));
        if !top.as_os_str().is_empty() && !self.harvested.contains(top) {
            self.harvested.insert(top.to_owned());
        }
    }

    pub fn hurry(&mut self) {
        self.next_scan = Instant::now();
    }

    pub fn scan_if_due(&mut self) {
        let has_shrunk = self.backlog.lock().len() < self.files_at_last_scan / 2;
        if has_shrunk || Instant::now() >= self.next_scan {
            self.scan();
        }
    }

    /// A folder that is moved in, or is filled before it is watched, gives no events for its files.
    pub fn scan_folder(&mut self, folder: &Path) {
        // `notify` tells of a folder before it watches it, so a file can come after this listing unheard.
        self.next_scan = self.next_scan.min(self.rested);
        let listing = self.spool.scan(folder);
        let mut backlog = self.backlog.lock();
        listing.temporaries.iter().for_each(|name| backlog.note_temporary(name));
        listing.files.into_iter().for_each(|name| backlog.arrive(name.into(), Arrival::Listed));
    }

    /// Removes the emptied folders without waiting for them to be quiet.
    pub fn finish(mut self) {
        self.tidy(&self.spool.scan(Path::new("")), Duration::ZERO);
    }

    /// Returns the folders that held no files.
    fn scan(&mut self) -> Vec<PathBuf> {
        let Self { spool, backlog, .. } = *self;
        let started = thread_time();
        let mut listing = spool.scan(Path::new(""));
        self.tidy(&listing, spool.service.patience.saturating_mul(2));
        let claims = spool.claims_among(&listing);
        let mut backlog = backlog.lock();
        let known = backlog.len();
        backlog.adopt(claims);
        backlog.reconcile(mem::take(&mut listing.files), &listing.temporaries);
        self.files_at_last_scan = backlog.len();
        let after = |rest| Instant::now() + LONGEST_REST.min((thread_time() - started) * rest);
        self.rested = after(SHORTEST_REST);
        self.next_scan = if backlog.len() > known { self.rested } else { after(REST) };
        listing.bare_folders
    }

    /// A folder named after a kind stays, since its name is how its owner chooses that kind.
    fn tidy(&mut self, listing: &Listing, quiet: Duration) {
        if self.harvested.is_empty() {
            return;
        }
        let paths = listing.files.iter().chain(&listing.temporaries).chain(&listing.bare_folders);
        let present: HashSet<_> = paths.clone().filter_map(|path| top_folder(path)).collect();
        self.harvested.retain(|folder| present.contains(folder.as_path()));
        let mut spent: HashSet<_> = self.harvested.iter().map(PathBuf::as_path).collect();
        // rsync makes its folders first, and may fill one long after another has been emptied.
        let is_astir = |path: &Path| !self.spool.is_quiet(path, quiet);
        for path in paths {
            if let Some(top) = top_folder(path).filter(|top| spent.contains(top))
                && (is_astir(path) || path != top && is_astir(parent(path)))
            {
                spent.remove(top);
            }
        }
        let is_spent = |folder: &&PathBuf| {
            top_folder(folder).is_some_and(|top| spent.contains(top))
                && folder.to_str().and_then(kinds::named).is_none()
        };
        self.spool.remove_empty_folders(listing.bare_folders.iter().rev().filter(is_spent));
    }
}

fn top_folder(path: &Path) -> Option<&Path> {
    path.iter().next().map(Path::new)
}

/// The processor time that this thread has used, which a busy machine does not stretch.
fn thread_time() -> Duration {
    Duration::try_from(clock_gettime(ClockId::ThreadCPUTime)).unwrap_or_default()
}
