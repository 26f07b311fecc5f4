//! `flowd status`. A running daemon describes itself over a socket in the outbox's work folder.

use std::collections::BTreeMap;
use std::fmt;
use std::io;
use std::path::{self, Path};
use std::time::Duration;

use anyhow::{Context, Result};
use cluster::{Cluster, WorkerState};
use parking_lot::Mutex;
use problems::text::{counted, printable};
use serde::{Deserialize, Serialize};

use crate::daemon::reporter::Schedule;
use crate::daemon::settings::Settings;
use crate::daemon::shared::ledger::{Error, Totals};
use crate::daemon::shared::progress::{Stage, whole_seconds};
use crate::daemon::shared::{Agenda, Ledger, Progress, Stop};
use crate::daemon::spool::{Dropped, Spool, Wait};
use crate::daemon::watcher::Backlog;

/// A watcher that has made no round for this long is stuck.
pub const STUCK: Duration = Duration::from_secs(30);

/// How many names are given for each reason to wait.
const NAMED: usize = 10;

/// What the daemon can tell of itself.
pub struct Monitor<'a> {
    pub settings: &'a Settings,
    pub spool: &'a Spool,
    pub schedule: &'a Schedule,
    pub backlog: &'a Mutex<Backlog>,
    pub agenda: &'a Agenda,
    pub cluster: Option<&'a Cluster>,
    pub ledger: &'a Ledger,
    pub progress: &'a Progress,
}

/// Its JSON is described in `docs/service.md`. Every name in it has been made printable.
#[derive(Default, Serialize, Deserialize)]
pub struct Status {
    format: u32,
    running: bool,
    pub healthy: bool,
    trouble: Option<String>,
    pid: Option<u32>,
    uptime_seconds: Option<u64>,
    config: Option<String>,
    inbox: String,
    outbox: String,
    jobs: Vec<RunningJob>,
    waiting: Vec<Waiting>,
    stale_reports: usize,
    totals: Totals,
    errors: Vec<Error>,
    cluster: Option<ClusterStatus>,
    #[serde(default)]
    workers: Vec<WorkerState>,
}

#[derive(Serialize, Deserialize)]
struct ClusterStatus {
    server: String,
    /// Why long jobs are solved here for now.
    solving_locally: Option<String>,
}

#[derive(Serialize, Deserialize)]
struct RunningJob {
    file: String,
    stage: String,
    seconds: f64,
}

#[derive(Serialize, Deserialize)]
struct Waiting {
    reason: String,
    explanation: String,
    count: usize,
    files: Vec<String>,
}

impl Monitor<'_> {
    pub fn log_end(&self, stop: &Stop) {
        let word = if stop.is_asked() { "stopped" } else { "done" };
        log::info!("{word}: {}", self.ledger.totals());
        // They are in neither folder as far as `ls` shows, and so look lost.
        if let count @ 1.. = self.spool.claim_count() {
            let files = counted(count, "unfinished file");
            log::info!("{files} will run at the next start, from the work folder .flowd");
        }
    }
}

impl Status {
    /// Asks the daemon on these folders, or else looks at them.
    pub fn ask(settings: &Settings) -> Result<Self> {
        let answer = Spool::connect(&settings.outbox).and_then(|daemon| {
            daemon.set_read_timeout(Some(Duration::from_secs(5)))?;
            Ok(serde_json::from_reader(io::BufReader::new(daemon))?)
        });
        answer
            .or_else(|error| Self::without_answer(settings, &error))
            .with_context(|| format!("cannot look into {}", printable(&settings.inbox)))
    }

    pub(super) fn of(daemon: &Monitor) -> Self {
        let Monitor { ledger, spool, .. } = daemon;
        let is_stuck = ledger.since_last_round() >= STUCK;
        let trouble = ledger
            .trouble()
            .or(is_stuck.then(|| "the watcher is stuck; is the inbox's mount hung?".into()));
        let mut status = Self {
            running: true,
            healthy: trouble.is_none(),
            trouble,
            pid: Some(std::process::id()),
            uptime_seconds: Some(ledger.started.elapsed().as_secs()),
            stale_reports: daemon.schedule.stale_count(),
            totals: ledger.totals(),
            errors: ledger.errors(),
            ..Self::stopped(daemon.settings, &spool.inbox_path, &spool.outbox_path)
        };
        let mut sent = Vec::new();
        if let Some(state) = daemon.cluster.map(Cluster::state) {
            status.cluster =
                Some(ClusterStatus { server: state.server, solving_locally: state.trouble });
            (status.workers, sent) = (state.workers, state.sent);
        }
        if !is_stuck {
            status.add_files(daemon, &sent);
        }
        status
    }

    fn add_files(&mut self, daemon: &Monitor, sent: &[String]) {
        let (mut busy, backlog) = (daemon.progress.busy(), daemon.backlog.lock());
        let mut groups = BTreeMap::new();
        let mut add = |reason, explanation: &str, name: &Path| {
            let group = groups.entry((reason, explanation.to_owned()));
            group.or_insert_with(|| Waiting::new(reason, explanation)).add(name);
        };
        for (file @ Dropped { name, .. }, why) in backlog.files() {
            let job = busy
                .iter()
                .position(|job| why.is_none() && job.name == *name)
                .map(|at| busy.swap_remove(at));
            match (job, why) {
                (Some(job), _) if job.stage != Stage::WaitingForMemory => {
                    let seconds = job.since.elapsed().as_millis() as f64 / 1000.0;
                    let (file, stage) = (printable(&**name), job.stage.word().into());
                    self.jobs.push(RunningJob { file, stage, seconds });
                }
                (Some(_), _) => add("memory", "other jobs hold the memory", name),
                (None, Some(why)) => add(Wait::code(why), &why.to_string(), name),
                (None, None) if !sent.is_empty() && sent.contains(&printable(&**name)) => {
                    add("cluster", "sent to the workers", name)
                }
                (None, None) if backlog.is_held_back(file) => {
                    add("turn", "an earlier drop that bears on it must go first", name)
                }
                (None, None) => add("turn", "no worker is free yet", name),
            }
        }
        for name in backlog.temporaries() {
            add("temporary", "left alone for a temporary name", name);
        }
        for folder in daemon.agenda.folders() {
            add("review", "its tables and settings are being matched", &folder.join("*"));
        }
        self.jobs.sort_by(|this, that| that.seconds.total_cmp(&this.seconds));
        self.waiting = groups.into_values().collect();
    }

    fn without_answer(settings: &Settings, why: &io::Error) -> io::Result<Self> {
        let mut status = Self::stopped(
            settings,
            &path::absolute(&settings.inbox)?,
            &path::absolute(&settings.outbox)?,
        );
        if Spool::is_locked(&settings.inbox)? {
            status.running = true;
            status.trouble =
                Some(format!("a daemon holds the inbox, but none answers in this outbox: {why}"));
            return Ok(status);
        }
        let mut waiting = Waiting::new("stopped", "flowd is not running");
        Spool::unfinished(&settings.inbox, &settings.outbox)?
            .iter()
            .for_each(|name| waiting.add(name));
        status.waiting.extend((waiting.count > 0).then_some(waiting));
        Ok(status)
    }

    fn stopped(settings: &Settings, inbox: &Path, outbox: &Path) -> Self {
        let config = settings
            .config_file
            .as_deref()
            .map(|file| printable(path::absolute(file).unwrap_or(file.into())));
        Self {
            format: 1,
            config,
            inbox: printable(inbox),
            outbox: printable(outbox),
            ..Self::default()
        }
    }
}

impl Waiting {
    fn new(reason: &str, explanation: &str) -> Self {
        Self { reason: reason.into(), explanation: explanation.into(), count: 0, files: Vec::new() }
    }

    fn add(&mut self, name: &Path) {
        self.count += 1;
        if self.files.len() < NAMED {
            self.files.push(printable(name));
            self.files.sort();
        }
    }
}

impl fmt::Display for Status {
    fn fmt(&self, out: &mut fmt::Formatter) -> fmt::Result {
        match (self.pid, self.uptime_seconds.map(Duration::from_secs)) {
            (Some(pid), Some(uptime)) => {
                writeln!(out, "flowd is running (process {pid}, up {})", whole_seconds(uptime))?;
            }
            _ => {
                writeln!(out, "flowd is {}", if self.running { "running" } else { "not running" })?
            }
        }
        if let Some(trouble) = &self.trouble {
            writeln!(out, "trouble  {trouble}")?;
        }
        writeln!(out, "config   {}", self.config.as_deref().unwrap_or("the defaults"))?;
        writeln!(out, "inbox    {}\noutbox   {}", self.inbox, self.outbox)?;
        if self.pid.is_none() {
            writeln!(out, "hint     for a daemon on other folders, give its --config or --outbox")?;
        }
        if self.pid.is_some() {
            writeln!(out, "totals   {}", self.totals)?;
        }
        match &self.cluster {
            Some(ClusterStatus { server, solving_locally: Some(why) }) => {
                writeln!(out, "cluster  {server}: solving locally, since {why}")?
            }
            Some(ClusterStatus { server, .. }) => writeln!(out, "cluster  {server}")?,
            None => {}
        }
        for WorkerState { name, jobs, solved } in &self.workers {
            let jobs =
                if jobs.is_empty() { "idle".into() } else { format!("now on {}", jobs.join(", ")) };
            writeln!(out, "worker   {name}: {solved} solved, {jobs}")?;
        }
        for job in &self.jobs {
            writeln!(out, "running  {} for {:.1} s, now {}", job.file, job.seconds, job.stage)?;
        }
        for Waiting { explanation, count, files, .. } in &self.waiting {
            let more = if *count > files.len() { ", …" } else { "" };
            writeln!(out, "waiting  {}: {explanation}", counted(count, "file"))?;
            writeln!(out, "           {}{more}", files.join(", "))?;
        }
        if self.stale_reports > 0 {
            let suites = counted(self.stale_reports, "suite");
            writeln!(out, "reports  due for {suites}, if there are answer files")?;
        }
        self.errors
            .iter()
            .try_for_each(|error| writeln!(out, "error    {} {}", error.time, error.message))
    }
}
