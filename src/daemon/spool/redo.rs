//! Claiming a published file again, because the tables or settings behind its results have changed.

use std::io;
use std::path::Path;
use std::sync::Arc;

use suite::files::dir::parent;

use super::beside::Beside;
use super::claim::file_claim;
use super::claim_name::WORK;
use super::temporary::Temporary;
use super::{Claim, Fingerprint, Redo, Spool};

/// It is in the work folder while some results may be out of date.
const REVIEW_DUE: &str = "review-due";

/// What is on its way to a name in the outbox.
#[derive(PartialEq)]
pub enum Coming {
    Nothing,
    NewVersion,
    ResultsFrom(Fingerprint),
}

impl Spool {
    /// Durable after the next `sync_placed`.
    pub fn mark_review_due(&self) -> io::Result<()> {
        self.outbox().changed(WORK.as_ref());
        self.outbox().work.create_file(REVIEW_DUE.as_ref()).map(drop)
    }

    pub fn mark_review_done(&self) {
        // A marker that stays costs only one needless review.
        let _ = self.outbox().work.remove_file(REVIEW_DUE.as_ref());
    }

    pub fn is_review_due(&self) -> bool {
        matches!(self.outbox().work.stat(REVIEW_DUE.as_ref()), Ok(Some(_)))
    }

    pub fn coming_to(&self, name: &Arc<Path>) -> Coming {
        match self.claims.0.lock().newest(name) {
            None => Coming::Nothing,
            Some(held) => held.sources.map_or(Coming::NewVersion, Coming::ResultsFrom),
        }
    }

    /// Fails with `AlreadyExists` if a new version of the file has been claimed meanwhile.
    pub fn claim_again(&self, name: &Arc<Path>, redo: Redo) -> io::Result<Claim> {
        let outbox = self.outbox();
        // Linked only once the claim is registered, so that any newer version overtakes it.
        let claim = self.claims.add(name, Some(redo), |id| {
            let twin = Temporary::new(&outbox.work);
            if outbox.root.link(name, &outbox.work, twin.path()).is_err() {
                twin.copy_from(&outbox.root.open_file(name)?)?.sync_data()?;
            }
            file_claim(&outbox.work, twin.path(), name, id)
        })?;
        // It is the placing of the newer one that counts; this only keeps stale results out meanwhile.
        let _ = self.overtake(name, claim.id);
        Ok(claim)
    }

    /// Deletes the results of a file that has been claimed again, unless a new version has come since.
    pub fn withdraw_outdated(&self, name: &Arc<Path>) -> io::Result<()> {
        let held = self.claims.0.lock();
        match held.newest(name).and_then(|newest| newest.sources) {
            Some(_) => self.withdraw_results(name),
            None => Ok(()),
        }
    }

    /// Deletes a file's results.
    pub fn withdraw_results(&self, name: &Arc<Path>) -> io::Result<()> {
        let outbox = self.outbox();
        outbox.changed(parent(name));
        Beside::ALL.iter().try_for_each(|file| outbox.root.remove_file(&file.path(name)))
    }
}
