//! The daemon's end of the cluster. One thread of its own sees to all the jobs that are out.

use std::sync::Arc;
use std::time::{Duration, Instant};
use std::{io, thread};

use anyhow::Result;
use futures_util::StreamExt;
use parking_lot::Mutex;
use tokio::runtime::{self, Handle};
use tokio::time::{MissedTickBehavior, interval};

use crate::errand::{Ending, Errand};
use crate::order::Parcel;
use crate::protocol::ROLL_CALL;
use crate::roster::{Roster, WorkerState};
use crate::settings::{Link, Settings};

const CALL_EVERY: Duration = Duration::from_millis(500);

pub struct Cluster {
    runtime: Handle,
    link: Link,
    roster: Arc<Roster>,
    /// The names of the files that are out.
    sent: Arc<Mutex<Vec<String>>>,
    /// Why the server did not hold the latest job.
    unheld: Arc<Mutex<Option<String>>>,
    joined: Instant,
}

pub struct State {
    pub server: String,
    /// Why long jobs are solved by the daemon for now.
    pub trouble: Option<String>,
    pub workers: Vec<WorkerState>,
    pub sent: Vec<String>,
}

impl Cluster {
    pub fn join(settings: &Settings) -> Result<Self> {
        let runtime = runtime::Builder::new_current_thread().enable_all().build()?;
        let (link, roster) = (runtime.block_on(settings.connect())?, Arc::<Roster>::default());
        runtime.spawn(call_the_roll(link.clone(), roster.clone()));
        let cluster = Self {
            runtime: runtime.handle().clone(),
            link,
            roster,
            sent: Arc::default(),
            unheld: Arc::default(),
            joined: Instant::now(),
        };
        thread::Builder::new()
            .name("cluster".into())
            .spawn(move || runtime.block_on(std::future::pending::<()>()))?;
        Ok(cluster)
    }

    /// At the start it waits a moment for them to answer, so that the first jobs find them.
    pub fn has_workers(&self) -> bool {
        while self.roster.cores() == 0 && self.joined.elapsed() < 3 * CALL_EVERY {
            thread::sleep(Duration::from_millis(10));
        }
        self.roster.cores() > 0
    }

    /// Each core has a job, and another is ready for it.
    pub fn is_full(&self) -> bool {
        let cores = self.roster.cores();
        cores > 0 && self.sent.lock().len() >= 2 * cores
    }

    /// Returns at once. `on_end` is called on the cluster's thread.
    pub fn send(
        &self,
        parcel: Parcel,
        on_end: impl FnOnce(Ending) + Send + 'static,
    ) -> io::Result<()> {
        let (job, label) = (parcel.id()?, parcel.label());
        let (link, roster, sent) = (self.link.clone(), self.roster.clone(), self.sent.clone());
        let unheld = self.unheld.clone();
        sent.lock().push(label.clone());
        self.runtime.spawn(async move {
            let ending = Errand::new(&link, &roster, parcel, job).run().await;
            sent.lock().extract_if(.., |other| *other == label).next();
            *unheld.lock() =
                if let Ending::Unheld(why) = &ending { Some(why.clone()) } else { None };
            on_end(ending);
        });
        Ok(())
    }

    pub fn state(&self) -> State {
        let no_worker = || (self.roster.cores() == 0).then(|| "no worker can be reached".into());
        State {
            server: self.link.server.clone(),
            trouble: self.link.trouble().or_else(no_worker).or_else(|| self.unheld.lock().clone()),
            workers: self.roster.states(),
            sent: self.sent.lock().clone(),
        }
    }
}

async fn call_the_roll(link: Link, roster: Arc<Roster>) -> Result<()> {
    let inbox = link.client.new_inbox();
    let (mut answers, mut calls) =
        (link.client.subscribe(inbox.clone()).await?, interval(CALL_EVERY));
    calls.set_missed_tick_behavior(MissedTickBehavior::Delay);
    // The first call is made as soon as there is a connection.
    let _ = link.client.flush().await;
    loop {
        tokio::select! {
            biased;
            Some(answer) = answers.next() => {
                if let Ok(presence) = serde_json::from_slice(&answer.payload) {
                    roster.note(presence);
                }
            }
            _ = calls.tick() => {
                roster.forget_the_silent();
                if link.trouble().is_none() {
                    link.client.publish_with_reply(link.subject(ROLL_CALL), inbox.clone(), "".into()).await?;
                }
            }
        }
    }
}
