//! One job's way to a worker and back, as the daemon sees it.

use std::collections::HashMap;
use std::fs::File;
use std::io::Seek;
use std::time::{Duration, Instant};

use anyhow::{Result, bail};
use async_nats::Subscriber;
use futures_util::StreamExt;
use problems::text::printable;
use tokio::time::{MissedTickBehavior, interval, sleep, timeout};

use crate::order::Parcel;
use crate::protocol::{
    ENDED, Identity, Notice, Step, Ticket, VERSION, input_of, notices_of, reply_of,
};
use crate::queue::Queue;
use crate::roster::{Roster, SILENCE};
use crate::settings::Link;

/// How many workers may die with a job in hand. The first death may be another job's doing; at the
/// others it ran alone.
pub const DEATHS: usize = 4;

/// How often a job is sent before the server is taken to be unable to hold it.
const SENDS: usize = 5;
const CHECK_EVERY: Duration = Duration::from_secs(1);

pub enum Ending {
    /// What a worker says is the result's JSON.
    Replied { worker: String, json: File },
    /// A worker will not do this job, for this reason.
    Declined(String),
    /// The server has no room for it, or no store at all.
    Unheld(String),
    /// Each worker that started it has died.
    Deadly,
    /// No worker can be reached any more.
    Deserted,
}

pub struct Errand<'a> {
    link: &'a Link,
    roster: &'a Roster,
    parcel: Parcel,
    job: String,
    /// The workers that have started it and not given it back.
    starts: HashMap<u64, Instant>,
    /// The queue that it was last sent to, and its place there.
    sent: Option<(Queue, u64)>,
}

impl<'a> Errand<'a> {
    pub fn new(link: &'a Link, roster: &'a Roster, parcel: Parcel, job: String) -> Self {
        Self { link, roster, parcel, job, starts: HashMap::new(), sent: None }
    }

    pub async fn run(mut self) -> Ending {
        let roster = self.roster;
        let deserted = async {
            while roster.cores() > 0 {
                sleep(CHECK_EVERY / 4).await;
            }
        };
        let ending = tokio::select! {
            ending = self.send_until_answered() => ending,
            () = deserted => Ending::Deserted,
        };
        if self.link.trouble().is_none() {
            let _ = timeout(SILENCE, self.clear_up()).await;
        }
        ending
    }

    async fn send_until_answered(&mut self) -> Ending {
        let mut fault = String::new();
        for sends in 0..SENDS {
            match self.send_and_wait(sends == 0).await {
                Ok(ending) => return ending,
                Err(error) => fault = printable(format!("{error:#}")),
            }
            log::debug!("{}: sending it again, since {fault}", self.parcel.label());
            sleep(CHECK_EVERY / 4).await;
            while self.link.trouble().is_some() {
                sleep(CHECK_EVERY / 4).await;
            }
        }
        let advice = "it must run with -js, and have room under max_file_store";
        Ending::Unheld(format!("the server cannot hold a job ({fault}); {advice}"))
    }

    async fn send_and_wait(&mut self, trust_store: bool) -> Result<Ending> {
        let notices = self.link.client.subscribe(self.link.subject(&notices_of(&self.job))).await?;
        let queue = Queue::open(self.link).await?;
        if let Some((_, place)) = self.sent.take() {
            queue.remove(place, &self.job).await;
        }
        // A daemon that was killed may have sent the files already. The description goes last, to say so.
        if !(trust_store && queue.has_object(&input_of(&self.job, 0)).await) {
            for (number, file) in (1..).zip(&self.parcel.files) {
                let mut content = file.content.try_clone()?;
                content.rewind()?;
                queue
                    .upload(input_of(&self.job, number), tokio::fs::File::from_std(content))
                    .await?;
            }
            queue.upload(input_of(&self.job, 0), &self.parcel.describe()?[..]).await?;
        }
        let place = queue
            .add(&Ticket { version: VERSION, job: self.job.clone(), memory: self.parcel.memory })
            .await?;
        self.sent = Some((queue, place));
        self.wait(notices).await
    }

    async fn wait(&mut self, mut notices: Subscriber) -> Result<Ending> {
        let (mut checks, mut was_missing) = (interval(CHECK_EVERY), false);
        checks.set_missed_tick_behavior(MissedTickBehavior::Delay);
        checks.reset();
        loop {
            let message = tokio::select! {
                biased;
                message = notices.next() => message,
                _ = checks.tick() => None,
            };
            let Some((queue, place)) = &self.sent else { bail!("it was not sent") };
            let Some(message) = message else {
                if self.deaths() >= DEATHS {
                    return Ok(Ending::Deadly);
                }
                // A ticket goes just after its notice is sent, so that gets until the next check to come.
                if was_missing {
                    bail!("the server has lost it");
                }
                was_missing = !queue.holds(*place, &self.job).await;
                continue;
            };
            let Ok(Notice { worker, step }) = serde_json::from_slice(&message.payload) else {
                continue;
            };
            let name = printable(&worker.name);
            match step {
                Step::Started => {
                    if self.starts.keys().any(|&run| run != worker.run) {
                        log::info!("{}: handed on to the worker {name}", self.parcel.label());
                    }
                    self.starts.insert(worker.run, Instant::now());
                }
                Step::Left => drop(self.starts.remove(&worker.run)),
                Step::Solved => {
                    return Ok(Ending::Replied {
                        json: self.fetch_reply(queue, &worker).await?,
                        worker: name,
                    });
                }
                Step::Declined(why) => {
                    return Ok(Ending::Declined(format!(
                        "the worker {name} declined it ({})",
                        printable(why)
                    )));
                }
                Step::Lost => bail!("the worker {name} could not get its files"),
            }
        }
    }

    fn deaths(&self) -> usize {
        self.starts
            .iter()
            .filter(|&(&run, since)| since.elapsed() > SILENCE && !self.roster.has(run))
            .count()
    }

    async fn fetch_reply(&self, queue: &Queue, worker: &Identity) -> Result<File> {
        let (object, mut json) = (reply_of(&self.job, worker.run), self.parcel.reply.try_clone()?);
        json.set_len(0).and_then(|()| json.rewind())?;
        // As text, a result takes a few times the room that it does in memory.
        let fetched =
            queue.download(&object, (self.parcel.memory * 4).max(16 << 20), &mut json).await;
        queue.delete(&object).await;
        fetched.map(|()| json)
    }

    async fn clear_up(&mut self) {
        let queue = match self.sent.take() {
            Some((queue, place)) => {
                queue.remove(place, &self.job).await;
                self.link.say(self.link.subject(ENDED), &self.job).await;
                Ok(queue)
            }
            // Some of its files may be there even if its ticket never was.
            None => Queue::open(self.link).await,
        };
        let Ok(queue) = queue else { return };
        for number in 0..=self.parcel.files.len() {
            queue.delete(&input_of(&self.job, number)).await;
        }
    }
}
