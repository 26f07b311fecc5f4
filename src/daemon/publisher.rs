//! The thread that puts staged jobs in place. It takes all that are ready at once, so that one sync
//! serves many under load, and a lone file waits for nothing.

use std::iter;

use crossbeam_channel::{Receiver, Sender};

use super::Daemon;
use super::spool::{Claim, Staged};
use super::task::{News, Setback};
use super::worker::Finished;

/// `changed` wakes the reporter.
pub fn publish(daemon: &Daemon, finished: &Receiver<Finished>, changed: &Sender<()>) {
    while let Ok(first) = finished.recv() {
        daemon.pace.nap_if_busy();
        let batch = iter::once(first).chain(finished.try_iter().take(finished.len())).collect();
        publish_batch(daemon, batch);
        if daemon.suites.stale_count() > 0 {
            let _ = changed.try_send(());
        }
    }
}

fn publish_batch(daemon: &Daemon, batch: Vec<Finished>) {
    let spool = &daemon.spool;
    let ready = spool
        .follow_outbox()
        .map_err(|error| Setback::Trouble(format!("{error:#}").into()))
        .and_then(|()| Ok(spool.sync_staged(batch.iter().map(|job| &job.staged))?));
    let placed: Vec<_> = batch
        .into_iter()
        .map(|Finished { task, staged, verdict, took }| {
            let mut members = Vec::new();
            let placed = ready.clone().and_then(|()| place(daemon, staged, &mut members));
            (task, verdict, took, members, placed)
        })
        .collect();
    let synced = spool.sync_placed().map_err(Setback::from);
    for (task, verdict, took, members, placed) in placed {
        let release = |()| Ok(task.claim.iter().try_for_each(|claim| spool.release(claim))?);
        match placed.and(synced.clone()).and_then(release) {
            Ok(()) => {
                daemon.ledger.note_published(&task.name, verdict, took);
                if !members.is_empty() {
                    daemon.tell(News::Unpacked(members));
                }
                daemon.tell(News::Published(task));
            }
            Err(setback) => {
                // The next try unpacks them again.
                members.iter().for_each(|member| drop(spool.release(member)));
                daemon.tell(News::Returned(task, setback));
            }
        }
    }
}

fn place(daemon: &Daemon, staged: Staged, members: &mut Vec<Claim>) -> Result<(), Setback> {
    // A writer can follow a file that has been moved.
    staged.input().require_unchanged()?;
    let changes = daemon.spool.place(staged, members)?;
    Ok(changes.iter().try_for_each(|change| daemon.suites.touch(&daemon.spool, change))?)
}
