//! Sending a long job to the cluster, and checking what comes back.

use std::fs::File;
use std::io::{self, Read, Seek};
use std::path::Path;
use std::sync::Arc;

use cluster::{Ending, Parcel, ParcelFile};
use problems::job::{Job, Proved};
use problems::text::printable;

use super::work::{Bench, Work};
use crate::daemon::shared::sources;
use crate::daemon::task::{Remote, Task};

impl Work<'_> {
    /// A job that was in hand when this process died stays, so that its next death is counted.
    pub fn is_for_cluster(&self) -> bool {
        matches!(self.task.remote, Remote::Untried)
            && self.deaths == 0
            && self.bench.cluster.is_some_and(|cluster| cluster.has_workers())
    }

    pub fn parcel(&self, memory: u64) -> io::Result<Parcel> {
        let (Bench { settings, spool, .. }, file) = (self.bench, &self.task.file);
        let pack = |path: &Path, content: File| {
            Ok(ParcelFile { path: path.into(), content, settings: spool.settings_for(path)? })
        };
        let companions = file
            .companions()
            .iter()
            .filter_map(|name| Some(pack(name, spool.open_published(name).ok()?)));
        let files =
            [pack(&file.name, self.input.file().try_clone()?)].into_iter().chain(companions);
        Ok(Parcel {
            files: files.collect::<io::Result<_>>()?,
            naming: sources::naming(&file.name, &spool.settings_for(&file.name)?, &settings.rules),
            time_limit: settings.time_limit,
            memory,
            reply: spool.scratch_file()?,
        })
    }

    /// A worker is believed no more than a result that is given to `flowd verify`.
    pub fn check_reply(
        &mut self,
        job: Job,
        worker: &str,
        mut reply: &File,
    ) -> io::Result<Option<Proved>> {
        let mut json = Vec::new();
        reply.rewind().and_then(|()| reply.read_to_end(&mut json))?;
        self.task.remote = Remote::RuledOut;
        let warn = |flaw: &String| {
            let (name, flaw) = (printable(&*self.task.file.name), printable(flaw));
            log::warn!(
                "{name}: the reply of the worker {worker} does not hold ({flaw}); solving it here"
            );
        };
        Ok(job.verify(&json).inspect_err(warn).ok())
    }
}

/// The task as it comes back from the cluster.
pub fn after(task: Task, ending: Ending) -> Task {
    let remote = match ending {
        Ending::Replied { worker, json } => {
            Remote::Replied { worker: worker.into(), json: Arc::new(json) }
        }
        Ending::Declined(why) | Ending::Unheld(why) => {
            log::warn!("{}: {why}; solving it here", printable(&*task.file.name));
            Remote::RuledOut
        }
        Ending::Deadly => Remote::Deadly,
        Ending::Deserted => {
            log::info!("{}: taken back, since no worker answers", printable(&*task.file.name));
            Remote::Untried
        }
    };
    Task { remote, ..task }
}
