//! The drop-folder service. It knows no particular kind, and only its [`spool`] changes the two folders.
//!
//! ```text
//! watcher ─ quick lane ─→ pool ───────→ publisher ─→ reporter
//!                         └─ long lane ─┘          └→ reviewer
//!                            ↕ cluster
//! ```
//!
//! The [`watcher`] finds files and hands them out as [`task`]s. The [`pool`] takes each from the open
//! file to its staged results. The [`publisher`] puts those in place, and the [`reporter`] grades the
//! suites that changed. Each thread ends when the one before it has. Two kinds of file are the watcher's
//! again: one that meets an obstacle, and one whose results the [`reviewer`] finds to be out of date.
//! The [`supervisor`] answers signals, systemd and `flowd status`.

mod pool;
mod publisher;
mod reporter;
mod reviewer;
mod settings;
mod shared;
mod spool;
mod supervisor;
mod task;
mod watcher;

use std::panic::{self, AssertUnwindSafe};
use std::sync::Barrier;
use std::thread::{self, Scope};
use std::time::Duration;
use std::{io, mem, process};

use anyhow::{Result, bail};
use cluster::Cluster;
use crossbeam_channel::{bounded, unbounded};
use problems::text::{counted, printable};
use rustix::process::{Resource, Rlimit, getrlimit, setrlimit};

pub use settings::{Service, Settings};
pub use shared::memory::memory_for_jobs;
pub use shared::misbehave_on_request;
pub use supervisor::Status;

use crate::exit::Exit;
use pool::Bench;
use publisher::Publisher;
use reporter::{Reporter, Schedule};
use reviewer::{Inspector, Reviewer};
use shared::{Agenda, Ledger, Memory, Pace, Progress, Stop, Tables};
use spool::Spool;
use supervisor::{Monitor, Signals};
use watcher::Watcher;

pub fn run(settings: &Settings) -> Result<Exit> {
    let signals = Signals::catch()?;
    let stop = &signals.stop;
    let Some(spool) = &open_spool(settings, stop)? else { return Ok(Exit::Well) };
    announce(settings, spool);
    let cluster =
        settings.cluster.nats.as_ref().map(|_| Cluster::join(&settings.cluster)).transpose()?;
    let cluster = cluster.as_ref();
    let (ledger, progress) = (&Ledger::new(), &Progress::new(settings.workers + 1));
    let (backlog, schedule) = (&Default::default(), &Schedule::new(spool));
    let (memory, pace) = (&Memory::new(memory_for_jobs(settings.service.memory)), &Pace::default());
    let (agenda, tables) = (&Agenda::new(spool), &Tables::default());

    // Each staged job keeps its input open.
    let queue_depth = (allow_most_open_files() / 4).clamp(1, 1024) as usize;
    grow_table_of_open_files(2 * queue_depth);
    let (quick, quick_lane) = bounded(queue_depth);
    let (finished, to_publish) = bounded(queue_depth);
    let ((wake_reviewer, to_review), (wake_reporter, to_report)) = (bounded(1), bounded(1));
    let (news, heard) = unbounded();
    let (news, recovered) = (&news, &Barrier::new(2));

    let watcher =
        Watcher { settings, spool, backlog, agenda, ledger, pace, stop, news, quick, recovered };
    let bench = Bench { settings, spool, memory, tables, cluster, progress, stop, news, slot: 0 };
    let workers = pool::workers(bench, quick_lane, finished);
    let publisher =
        Publisher { spool, schedule, agenda, ledger, pace, news, wake_reviewer, wake_reporter };
    let inspector = Inspector { settings, spool, memory, tables };
    let reviewer = Reviewer { inspector, agenda, backlog, ledger, stop, news, recovered };
    let reporter = Reporter { settings, spool, schedule, backlog, memory, ledger, stop };
    let monitor = Monitor { settings, spool, schedule, backlog, agenda, cluster, ledger, progress };
    let (ended, running) = io::pipe()?;
    thread::scope(|scope| {
        spawn(scope, "supervisor", || supervisor::supervise(&monitor, &signals, news, ended));
        thread::scope(|scope| {
            spawn(scope, "watcher", || watcher.run(&heard));
            workers.for_each(|worker| spawn(scope, "worker", || worker.run()));
            spawn(scope, "publisher", || publisher.run(&to_publish));
            spawn(scope, "reviewer", || reviewer.run(&to_review));
            spawn(scope, "reporter", || reporter.run(&to_report));
        });
        drop(running);
    });

    monitor.log_end(stop);
    if let Some(trouble) = ledger.trouble().filter(|_| settings.once) {
        bail!("some work is left for the next run: {trouble}");
    }
    let has_failed = settings.once && (ledger.has_failures() || !backlog.lock().is_empty());
    Ok(if has_failed { Exit::Failed } else { Exit::Well })
}

/// Waits out an outbox that is full or read-only. None if told to stop meanwhile.
fn open_spool(settings: &Settings, stop: &Stop) -> Result<Option<Spool>> {
    let mut has_said = false;
    while !stop.is_asked() {
        match Spool::open(settings) {
            Err(error) if error.is::<spool::Unwritable>() && !settings.once => {
                if !mem::replace(&mut has_said, true) {
                    log::error!("{error}; inputs are kept, and flowd will try again");
                }
                supervisor::report_alive(&error.to_string());
                thread::sleep(Duration::from_millis(500));
            }
            opened => return opened.map(Some),
        }
    }
    Ok(None)
}

fn announce(settings: &Settings, spool: &Spool) {
    log::info!(
        "{} {} and answering in {}, with {} and {}",
        if settings.once { "draining" } else { "watching" },
        printable(&spool.inbox_path),
        printable(&spool.outbox_path),
        counted(settings.workers, "worker"),
        match &settings.config_file {
            Some(file) => format!("the config {}", printable(file)),
            None => "the default config".into(),
        },
    );
}

/// The daemon cannot work without any one of its threads, so a panic outside a job ends the process.
fn spawn<'scope>(
    scope: &'scope Scope<'scope, '_>,
    name: &str,
    body: impl FnOnce() + Send + 'scope,
) {
    let body = || panic::catch_unwind(AssertUnwindSafe(body)).unwrap_or_else(|_| process::exit(2));
    if let Err(error) = thread::Builder::new().name(name.into()).spawn_scoped(scope, body) {
        log::error!("cannot start a {name} thread: {error}");
        process::exit(2);
    }
}

/// Once there are several threads, each doubling of the table stops them all for some milliseconds.
fn grow_table_of_open_files(count: usize) {
    let _ = rustix::io::fcntl_dupfd_cloexec(io::stderr(), count as i32);
}

/// Raises the limit on open files as far as it may go, and gives it.
fn allow_most_open_files() -> u64 {
    let maximum = getrlimit(Resource::Nofile).maximum;
    let _ = setrlimit(Resource::Nofile, Rlimit { current: maximum, maximum });
    getrlimit(Resource::Nofile).current.unwrap_or(u64::MAX)
}
