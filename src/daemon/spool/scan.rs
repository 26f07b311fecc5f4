//! Listing the inbox, and removing its empty folders.

use std::io;
use std::path::{Path, PathBuf};
use std::time::Duration;

use suite::files::dir::{Dir, if_present, parent};

use super::claim_name::WORK;
use super::{Claim, Role, Spool, claim_name, input};

/// Paths are relative to the inbox.
#[derive(Default)]
pub struct Listing {
    /// Whatever is not a folder, and each folder that cannot be read.
    pub files: Vec<PathBuf>,
    /// Hidden and temporary names. Such folders are not entered.
    pub temporaries: Vec<PathBuf>,
    /// The folders that hold only folders, each after its parent.
    pub bare_folders: Vec<PathBuf>,
    work_folders: Vec<PathBuf>,
}

impl Spool {
    /// Lists everything under one of the inbox's folders.
    pub fn scan(&self, top: &Path) -> Listing {
        Listing::of(&self.inbox(), top)
    }

    /// The claims in the listed folders that this process does not know yet.
    pub fn claims_among(&self, listing: &Listing) -> Vec<Claim> {
        let inbox = self.inbox();
        listing.work_folders.iter().flat_map(|folder| self.recover(&inbox, folder)).collect()
    }

    /// Whether something in the inbox has not changed for `quiet`.
    pub fn is_quiet(&self, path: &Path, quiet: Duration) -> bool {
        matches!(self.inbox().stat(path), Ok(Some(stat)) if input::age(&stat) >= quiet)
    }

    /// Those that hold something stay.
    pub fn remove_empty_folders<'a>(&self, folders: impl Iterator<Item = &'a PathBuf>) {
        let inbox = self.inbox();
        folders.for_each(|folder| drop(inbox.remove_empty_folder(folder)));
    }

    /// The files that a daemon would take up if it started now.
    pub fn unfinished(inbox: &Path, outbox: &Path) -> io::Result<Vec<PathBuf>> {
        let mut names = Vec::new();
        if let Some(outbox) = if_present(Dir::open(outbox))? {
            names.extend(
                claim_name::list(&outbox, WORK.as_ref()).0.into_iter().map(|found| found.name),
            );
        }
        if let Some(inbox) = if_present(Dir::open(inbox))? {
            let listing = Listing::of(&inbox, Path::new(""));
            let claims =
                listing.work_folders.iter().flat_map(|folder| claim_name::list(&inbox, folder).0);
            names.extend(claims.map(|found| found.name).chain(listing.files));
        }
        Ok(names)
    }
}

impl Listing {
    fn of(inbox: &Dir, top: &Path) -> Self {
        let mut listing = Self::default();
        let mut unlisted = vec![top.to_owned()];
        while let Some(folder) = unlisted.pop() {
            let entries = match if_present(inbox.folder(&folder).and_then(|open| open.list())) {
                Ok(Some(entries)) => entries,
                Err(_) if folder != top => {
                    listing.files.push(folder);
                    continue;
                }
                _ => continue,
            };
            if entries.iter().all(|&(_, is_folder)| is_folder) && parent(&folder) != folder {
                listing.bare_folders.push(folder.clone());
            }
            for (name, is_folder) in entries {
                let path = folder.join(&name);
                match (Role::of(&path), is_folder) {
                    (_, true) if name == WORK => listing.work_folders.push(path),
                    (Role::Temporary, _) => listing.temporaries.push(path),
                    (_, true) => unlisted.push(path),
                    (_, false) => listing.files.push(path),
                }
            }
        }
        listing
    }
}
