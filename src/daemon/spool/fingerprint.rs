//! Short hashes that the spool keeps, of files and of what results were made from.

use std::ffi::OsStr;
use std::hash::Hasher;
use std::os::unix::ffi::OsStrExt;
use std::path::Path;

use rustix::fs::Stat;
use siphasher::sip::SipHasher13;

/// Stands for one version of one file, whatever it is renamed to. Never zero, which is an empty slot.
#[derive(Clone, Copy, Default, PartialEq, Eq)]
pub struct Fingerprint(pub(super) [u8; 8]);

/// Spools keep fingerprints, so neither the hash nor the bytes that it is given may ever change.
impl Fingerprint {
    pub fn of_file(stat: &Stat) -> Self {
        let (size, time) = (stat.st_size as u64, stat.st_mtime as u64);
        Self::of(&[stat.st_ino, size, time, stat.st_mtime_nsec as _], &[])
    }

    /// Stands for a published file, which may be a copy of the one that was dropped.
    pub(super) fn of_published(name: &Path, stat: &Stat) -> Self {
        Self::of(&[stat.st_size as u64, stat.st_mtime as u64], name.as_os_str().as_bytes())
    }

    pub fn of_suite(name: &OsStr) -> Self {
        Self::of(&[name.len() as u64], name.as_bytes())
    }

    pub fn of_all(parts: impl IntoIterator<Item = Self>) -> Self {
        Self::of(&parts.into_iter().map(|part| u64::from_le_bytes(part.0)).collect::<Vec<_>>(), &[])
    }

    pub fn of(numbers: &[u64], text: &[u8]) -> Self {
        let mut hasher = SipHasher13::new();
        numbers.iter().for_each(|number| hasher.write(&number.to_le_bytes()));
        hasher.write(text);
        Self((hasher.finish() | 1).to_le_bytes())
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    /// The values are those of Rust 1.95's `DefaultHasher`, which wrote the first spools.
    #[test]
    fn fingerprints_are_those_that_spools_already_hold() {
        assert_eq!(Fingerprint::of_suite("week1".as_ref()).0, u64::to_le_bytes(0x5df0a4315edda9d5));
        assert_eq!(
            Fingerprint::of(&[7, 12, 1_700_000_000, 5], &[]).0,
            u64::to_le_bytes(0x7e982386cbd527fd)
        );
    }
}
