//! The claims that this process holds. A claim is a file that has left the inbox and is not yet published.

use std::collections::BTreeMap;
use std::io;
use std::path::{Path, PathBuf};
use std::sync::Arc;

use parking_lot::Mutex;
use problems::refusal::Refusal;
use suite::files::dir::Dir;

use super::claim_name::WORK;
use super::{ClaimId, Fingerprint};

#[derive(Clone)]
pub struct Claim {
    pub id: ClaimId,
    /// The path that it was dropped under.
    pub name: Arc<Path>,
    /// The outbox's work folder, or the inbox if the file is on another filesystem.
    pub(super) home: Arc<Dir>,
    pub(super) entry: Arc<Path>,
    /// None for a file that was dropped. A crash forgets this, and a review then finds it anew.
    pub redo: Option<Arc<Redo>>,
}

/// How to make the results of a file that is in the outbox already.
#[derive(Clone)]
pub struct Redo {
    /// The other tables of its problem.
    pub companions: Vec<PathBuf>,
    /// Why there is nothing to solve, as when a companion is missing.
    pub refusal: Option<Refusal>,
    /// Stands for all that the results are to be made from.
    pub sources: Fingerprint,
}

#[derive(Default)]
pub(super) struct Register(pub Mutex<Held>);

#[derive(Default)]
pub(super) struct Held {
    pub last: ClaimId,
    pub claims: BTreeMap<(Arc<Path>, ClaimId), Standing>,
}

#[derive(Clone, Copy)]
pub(super) struct Standing {
    /// A newer drop has been published in its place.
    pub is_late: bool,
    /// Those of its `Redo`.
    pub sources: Option<Fingerprint>,
}

impl Claim {
    pub(super) fn is_in_inbox(&self) -> bool {
        self.entry.iter().any(|name| name == WORK)
    }
}

impl Held {
    /// The claim that will have the last word on a name.
    pub fn newest(&self, name: &Arc<Path>) -> Option<Standing> {
        let versions = (name.clone(), ClaimId::default())..=(name.clone(), ClaimId::NEVER);
        self.claims.range(versions).map(|(_, &standing)| standing).rfind(|held| !held.is_late)
    }
}

impl Register {
    /// Registers a claim before `make` puts it on disk, so that a scan never takes it for a leftover.
    pub fn add(
        &self,
        name: &Arc<Path>,
        redo: Option<Redo>,
        make: impl FnOnce(ClaimId) -> io::Result<(Arc<Dir>, PathBuf)>,
    ) -> io::Result<Claim> {
        let mut held = self.0.lock();
        if redo.is_some() && held.newest(name).is_some_and(|newest| newest.sources.is_none()) {
            return Err(io::ErrorKind::AlreadyExists.into());
        }
        let (id, sources) = (held.last.next(), redo.as_ref().map(|redo| redo.sources));
        held.last = id;
        held.claims.insert((name.clone(), id), Standing { is_late: false, sources });
        drop(held);
        let (home, entry) = make(id).inspect_err(|_| {
            self.0.lock().claims.remove(&(name.clone(), id));
        })?;
        Ok(Claim { id, name: name.clone(), home, entry: entry.into(), redo: redo.map(Arc::new) })
    }
}
