//! Which files must let another go first. An archive replaces its folder whole, so it must come after
//! the earlier drops into that folder and before the later ones. Settings say how to read what follows.

use std::borrow::Cow;
use std::collections::{BTreeMap, HashMap};
use std::ops::Bound::{Excluded, Unbounded};
use std::path::{Path, PathBuf};
use std::sync::Arc;

use problems::lookup::scope_of;

use crate::daemon::spool::{ClaimId, Dropped, Role, Wait, suite_of};

/// A name in the inbox, or one claimed version of it.
pub type Key = (Arc<Path>, Option<ClaimId>);

#[derive(Default)]
pub struct Precedence {
    /// The archives and settings that are on their way, by the folder or file that they bear on.
    leaders: HashMap<PathBuf, HashMap<Key, (u64, Rank)>>,
    /// When the files in the inbox's folders arrived. Once one is claimed, the spool keeps its order.
    unclaimed: BTreeMap<Arc<Path>, u64>,
}

/// The order of the files that arrived together and bear on one place.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
enum Rank {
    Archive,
    Settings,
    Other,
}

impl Precedence {
    /// Nothing waits for a file that has yet to be dropped whole, and may never be.
    pub fn note(&mut self, file: &Dropped, arrived: u64, wait: Option<&Wait>) {
        if matches!(wait, Some(Wait::Writer | Wait::Download | Wait::Unfit(_))) {
            return;
        }
        if is_unclaimed_in_folder(file) {
            self.unclaimed.insert(file.name.clone(), arrived);
        }
        let (place, rank) = place_of(file);
        if rank != Rank::Other && wait != Some(&Wait::Unfinished) {
            self.leaders.entry(place.into_owned()).or_default().insert(key(file), (arrived, rank));
        }
    }

    pub fn forget(&mut self, file: &Dropped) {
        if is_unclaimed_in_folder(file) {
            self.unclaimed.remove(&file.name);
        }
        let (place, _) = place_of(file);
        if let Some(leaders) = self.leaders.get_mut(&*place) {
            leaders.remove(&key(file));
            if leaders.is_empty() {
                self.leaders.remove(&*place);
            }
        }
    }

    /// A file that must go before this one. Among those that arrived together, the outer goes first.
    /// The order is total, so no two wait for each other.
    pub fn ahead_of(&self, file: &Dropped, arrived: u64) -> Option<Key> {
        if self.leaders.is_empty() || file.claim.is_some() {
            return None;
        }
        let (place, rank) = place_of(file);
        let own_turn = (arrived, &*place, rank, &key(file));
        let leader = place.ancestors().find_map(|above| {
            let mut leaders = self.leaders.get(above)?.iter();
            leaders.find(|&(key, &(time, rank))| (time, above, rank, key) < own_turn)
        });
        let earlier_drop = || (rank == Rank::Archive).then(|| self.last_in(&place, arrived))?;
        leader.map(|(key, _)| key.clone()).or_else(earlier_drop)
    }

    fn last_in(&self, folder: &Path, before: u64) -> Option<Key> {
        let onwards = self.unclaimed.range::<Path, _>((Excluded(folder), Unbounded));
        let inside = onwards.take_while(|(name, _)| name.starts_with(folder));
        let (name, _) = inside.filter(|&(_, &time)| time < before).max_by_key(|&(_, time)| time)?;
        Some((name.clone(), None))
    }
}

pub fn key(file: &Dropped) -> Key {
    (file.name.clone(), file.claim.as_ref().map(|claim| claim.id))
}

fn is_unclaimed_in_folder(file: &Dropped) -> bool {
    file.claim.is_none() && !suite_of(&file.name).is_empty()
}

fn place_of(file: &Dropped) -> (Cow<'_, Path>, Rank) {
    match &file.role {
        Role::Archive { folder } => (folder.into(), Rank::Archive),
        Role::Settings => (scope_of(&file.name).into(), Rank::Settings),
        _ => (Cow::Borrowed(&file.name), Rank::Other),
    }
}
