//! Counting how often the process has died with a file in hand.
//!
//! Each thread notes what it is working on in its own slot of the file `in-hand`, and wipes the slot
//! afterwards. What is still there at the next start was in hand at a death, and is added to `deaths`.

use std::fs::File;
use std::io::{self, Read};
use std::os::unix::fs::FileExt;
use std::path::Path;

use parking_lot::Mutex;
use suite::files::dir::Dir;

use super::Fingerprint;

/// How often the process may die with a job in hand. A large job's first death may be another's doing;
/// at the other two it ran alone. A small job cannot exhaust the memory, so it was likely a bystander.
pub fn deaths_allowed(is_large: bool) -> usize {
    if is_large { 3 } else { 6 }
}

pub struct Deaths {
    in_hand: File,
    log: File,
    /// One entry for each death.
    blamed: Mutex<Vec<Fingerprint>>,
}

/// Blames a file if the process dies before this is dropped.
pub struct InHand<'a> {
    slots: &'a File,
    offset: u64,
}

// A full disk must not stop the work that would be noted here, so failed writes are passed over.
impl Deaths {
    /// Files that were deleted before their next turn are never forgiven, so only the latest are kept.
    const KEPT: usize = 4096;

    pub(super) fn count(work: &Dir) -> io::Result<Self> {
        let in_hand = work.create_file(Path::new("in-hand"))?;
        let log = work.create_file(Path::new("deaths"))?;
        let (mut blamed, latest) = (read(&log)?, read(&in_hand)?);
        if !latest.is_empty() {
            blamed.drain(..blamed.len().saturating_sub(Self::KEPT));
            blamed.extend(latest);
            let _ = in_hand
                .set_len(0)
                .and_then(|()| overwrite(&log, &blamed))
                .and_then(|()| log.sync_data());
        }
        Ok(Self { in_hand, log, blamed: Mutex::new(blamed) })
    }

    /// `slot` is the calling thread's own number.
    pub fn take_in_hand(&self, slot: usize, file: Fingerprint) -> InHand<'_> {
        let offset = (slot * size_of::<Fingerprint>()) as u64;
        let _ = self.in_hand.write_all_at(&file.0, offset);
        InHand { slots: &self.in_hand, offset }
    }

    /// Makes the slots outlast the machine too, before a job that is large enough to bring it down.
    pub fn sync_hands(&self) {
        let _ = self.in_hand.sync_data();
    }

    /// Blames nobody for the exit that follows.
    pub fn empty_hands(&self) {
        let _ = self.in_hand.set_len(0);
    }

    pub fn with(&self, file: Fingerprint) -> usize {
        self.blamed.lock().iter().filter(|&&blamed| blamed == file).count()
    }

    pub(super) fn blame(&self, file: Fingerprint) {
        let mut blamed = self.blamed.lock();
        blamed.push(file);
        let _ = overwrite(&self.log, &blamed);
    }

    /// Clears the record of a file that has been dealt with.
    pub fn forgive(&self, file: Fingerprint) {
        let mut blamed = self.blamed.lock();
        if blamed.contains(&file) {
            blamed.retain(|&other| other != file);
            let _ = overwrite(&self.log, &blamed);
        }
    }
}

impl Drop for InHand<'_> {
    fn drop(&mut self) {
        let _ = self.slots.write_all_at(&[0; size_of::<Fingerprint>()], self.offset);
    }
}

fn read(mut file: &File) -> io::Result<Vec<Fingerprint>> {
    let mut bytes = Vec::new();
    file.read_to_end(&mut bytes)?;
    Ok(bytes
        .as_chunks()
        .0
        .iter()
        .filter(|&&slot| slot != [0; 8])
        .copied()
        .map(Fingerprint)
        .collect())
}

fn overwrite(file: &File, fingerprints: &[Fingerprint]) -> io::Result<()> {
    let bytes: Vec<u8> = fingerprints.iter().flat_map(|fingerprint| fingerprint.0).collect();
    file.write_all_at(&bytes, 0)?;
    file.set_len(bytes.len() as u64)
}
