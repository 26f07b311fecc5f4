//! Taking a file out of the inbox, and keeping the versions of one name in order.

use std::io;
use std::path::{Path, PathBuf};
use std::sync::Arc;

use suite::files::dir::{Dir, if_present, is_same, lineage, parent};

use super::claim_name::{ClaimId, Found, WORK, entry_for, list};
use super::register::Standing;
use super::temporary::Temporary;
use super::{Claim, Dropped, Input, Obstacle, Spool, Wait};

impl Spool {
    /// Moves an opened file out of the inbox, and notes the claim in `file` even if it then fails.
    pub fn claim(&self, file: &mut Dropped, input: &Input) -> Result<Claim, Obstacle> {
        let is_ours = |found: Option<_>| found.is_some_and(|found| is_same(&found, &input.stat));
        let found = input.inbox.stat(&file.name)?;
        if found.is_some() && !is_ours(found) {
            return self.rescue(file, input);
        }
        let claim = self.claims.add(&file.name, None, |id| self.take(&input.inbox, &file.name, id));
        let claim = if_present(claim).map_err(|error| self.not_taken(error))?;
        let claim = file.claim.insert(claim.ok_or(Obstacle::Gone)?);
        if !is_ours(claim.home.stat(&claim.entry)?) {
            return Err(Obstacle::being_written(Wait::Writer));
        }
        Ok(claim.clone())
    }

    /// Returns a claimed file to the inbox, where its writer or owner will look for it.
    /// False if it must stay claimed: its name is in use again, or it is already half published.
    pub fn put_back(&self, claim: &Claim) -> bool {
        let (inbox, outbox) = (self.inbox(), self.outbox());
        let mut held = self.claims.0.lock();
        let key = (claim.name.clone(), claim.id);
        let mut onwards =
            held.claims.range(&key..).take_while(|((name, _), _)| *name == claim.name);
        let is_newest = matches!(
            (onwards.next(), onwards.next()),
            (Some((_, Standing { is_late: false, sources: None })), None)
        );
        let is_placed = matches!(
            (claim.home.stat(&claim.entry), outbox.root.stat(&claim.name)),
            (Ok(Some(claimed)), Ok(Some(placed))) if is_same(&claimed, &placed)
        );
        let is_back = is_newest
            && !is_placed
            && claim.home.rename_if_free(&claim.entry, &inbox, &claim.name).is_ok();
        if is_back {
            held.claims.remove(&key);
            remove_empty_folders(&claim.home, parent(&claim.entry));
        }
        is_back
    }

    /// Deletes a claim whose file is safely in the outbox, or has vanished.
    pub fn release(&self, claim: &Claim) -> io::Result<()> {
        claim.home.remove_file(&claim.entry)?;
        remove_empty_folders(&claim.home, parent(&claim.entry));
        let held = self.claims.0.lock().claims.remove(&(claim.name.clone(), claim.id));
        if held.is_some_and(|held| held.is_late) {
            let _ = self.outbox().work.remove_file(&claim.id.late_marker());
        }
        Ok(())
    }

    /// How many files have left the inbox and are not yet published.
    pub fn claim_count(&self) -> usize {
        self.claims.0.lock().claims.len()
    }

    /// The claims that an earlier process left in the outbox, oldest first.
    pub fn claims_in_outbox(&self) -> Vec<Claim> {
        self.recover(&self.outbox().work, Path::new(""))
    }

    pub(super) fn recover(&self, home: &Arc<Dir>, folder: &Path) -> Vec<Claim> {
        let (work, (found, leftovers)) = (self.outbox().work.clone(), list(home, folder));
        leftovers.iter().for_each(|leftover| remove_empty_folders(home, leftover));
        let mut held = self.claims.0.lock();
        let mut claims = Vec::new();
        for Found { id, name, entry } in found {
            let name = Arc::<Path>::from(name);
            let is_new = !held.claims.contains_key(&(name.clone(), id));
            // Looked at again under the lock, since it may be one of ours that has just been released.
            if is_new && matches!(home.stat(&entry), Ok(Some(_))) {
                let is_late = matches!(work.stat(&id.late_marker()), Ok(Some(_)));
                held.claims.insert((name.clone(), id), Standing { is_late, sources: None });
                held.last = held.last.max(id);
                claims.push(Claim {
                    id,
                    name,
                    home: home.clone(),
                    entry: entry.into(),
                    redo: None,
                });
            }
        }
        claims.sort_by_key(|claim| claim.id);
        claims
    }

    /// Claims a file of the work folder as if it had been dropped as `name`.
    pub(super) fn adopt(
        &self,
        work: &Arc<Dir>,
        path: &Path,
        name: &Arc<Path>,
    ) -> io::Result<Claim> {
        self.claims.add(name, None, |id| file_claim(work, path, name, id))
    }

    pub(super) fn is_late(&self, claim: &Claim) -> bool {
        self.claims
            .0
            .lock()
            .claims
            .get(&(claim.name.clone(), claim.id))
            .is_some_and(|held| held.is_late)
    }

    /// Marks as late the claims made before `before` that would take `path`, a folder above it or a
    /// place inside it. So a slow job never displaces what was dropped after it, even after a crash.
    pub(super) fn overtake(&self, path: &Path, before: ClaimId) -> io::Result<()> {
        let mut held = self.claims.0.lock();
        for place in lineage(path) {
            let onwards = held.claims.range_mut((Arc::from(place), ClaimId::default())..);
            let rivals =
                onwards.take_while(|((name, _), _)| **name == *place || name.starts_with(path));
            for ((_, id), held) in rivals.filter(|((_, id), held)| *id < before && !held.is_late) {
                self.outbox().work.create_file(&id.late_marker())?;
                held.is_late = true;
            }
        }
        Ok(())
    }

    /// A rename cannot leave a mount. If the outbox is on another, the claim goes into a work folder
    /// at the top of the file's own.
    fn take(&self, inbox: &Arc<Dir>, name: &Path, id: ClaimId) -> io::Result<(Arc<Dir>, PathBuf)> {
        let (work, entry) = (self.outbox().work.clone(), entry_for(id, name));
        let mut taken = move_into(inbox, name, &work, &entry).map(|()| (work, entry.clone()));
        for folder in name.ancestors().skip(1).collect::<Vec<_>>().into_iter().rev() {
            if taken.as_ref().is_err_and(|error| error.kind() == io::ErrorKind::CrossesDevices) {
                let entry = folder.join(WORK).join(&entry);
                taken = move_into(inbox, name, inbox, &entry).map(|()| (inbox.clone(), entry));
            }
        }
        taken
    }

    /// A read-only folder in the inbox, as `cp -r` makes of one, is its owner's to mend, and no trouble
    /// of the daemon's.
    fn not_taken(&self, error: io::Error) -> Obstacle {
        use io::ErrorKind::{PermissionDenied, ReadOnlyFilesystem};
        let is_forbidden = matches!(error.kind(), PermissionDenied | ReadOnlyFilesystem);
        if is_forbidden && self.outbox().work.is_writable() {
            return Obstacle::Unfit("flowd may not move it; make its folder writable".into());
        }
        error.into()
    }

    /// Another file took the name while this one was being read, so all that is left of it is open.
    fn rescue(&self, file: &mut Dropped, input: &Input) -> Result<Claim, Obstacle> {
        if rustix::fs::fstat(input.file()).map_err(io::Error::from)?.st_nlink > 0 {
            return Err(Obstacle::Gone);
        }
        input.require_unchanged()?;
        let work = self.outbox().work.clone();
        let copy = Temporary::new(&work);
        copy.copy_from(input.file())?.sync_data()?;
        Ok(file.claim.insert(self.adopt(&work, copy.path(), &file.name)?).clone())
    }
}

/// Gives a file of the work folder the name of a claim.
pub(super) fn file_claim(
    work: &Arc<Dir>,
    path: &Path,
    name: &Path,
    id: ClaimId,
) -> io::Result<(Arc<Dir>, PathBuf)> {
    let entry = entry_for(id, name);
    move_into(work, path, work, &entry).map(|()| (work.clone(), entry))
}

/// Renames, making the folders that `entry` needs. Another thread may remove those while they are empty.
fn move_into(from: &Dir, path: &Path, home: &Dir, entry: &Path) -> io::Result<()> {
    let mut moved = from.rename(path, home, entry);
    for _ in 0..8 {
        let is_missing = moved.as_ref().is_err_and(|error| error.kind() == io::ErrorKind::NotFound);
        if !is_missing || from.stat(path)?.is_none() {
            break;
        }
        moved = home.make_folder(parent(entry)).and_then(|_| from.rename(path, home, entry));
    }
    moved.inspect_err(|_| remove_empty_folders(home, parent(entry)))
}

/// Removes the folders that were made for a claim, up to and including a work folder in the inbox.
fn remove_empty_folders(home: &Dir, deepest: &Path) {
    for folder in lineage(deepest) {
        if home.remove_empty_folder(folder).is_err() || folder.ends_with(WORK) {
            break;
        }
    }
}
