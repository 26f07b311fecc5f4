//! A claim is the dropped file itself, renamed to say when it was taken and what it was called:
//! `claim-1766680000123456 week1%2Fa.in`. So one atomic rename both protects and records it.

use std::ffi::{OsStr, OsString};
use std::fmt;
use std::os::unix::ffi::{OsStrExt, OsStringExt};
use std::path::{Component, Path, PathBuf};
use std::time::{Duration, SystemTime};

use suite::files::dir::Dir;

use super::Role;

/// The folder that holds the claims. It is hidden, so no dropped file can land in it.
pub(super) const WORK: &str = ".flowd";
const PREFIX: &str = "claim-";

/// Microseconds since 1970, made to rise, so it orders the versions of a name even across restarts.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub struct ClaimId(u64);

/// A claim on disk.
pub(super) struct Found {
    pub id: ClaimId,
    pub name: PathBuf,
    pub entry: PathBuf,
}

impl ClaimId {
    pub(super) const NEVER: Self = Self(u64::MAX);

    pub(super) fn next(self) -> Self {
        let now = SystemTime::UNIX_EPOCH.elapsed().unwrap_or_default().as_micros() as u64;
        Self(now.max(self.0 + 1))
    }

    pub(super) fn late_marker(self) -> PathBuf {
        format!("late-{}", self.0).into()
    }
}

/// As a folder's name in `.replaced` and `.refused`: `20261225T162640.123456Z`.
impl fmt::Display for ClaimId {
    fn fmt(&self, out: &mut fmt::Formatter) -> fmt::Result {
        let time = humantime::format_rfc3339_micros(
            SystemTime::UNIX_EPOCH + Duration::from_micros(self.0),
        );
        out.write_str(&time.to_string().replace(['-', ':'], ""))
    }
}

/// The claims in a work folder, and the empty folders that a crash has left there.
/// Anyone may write in the inbox, so names that flowd would not make are passed over.
pub(super) fn list(home: &Dir, folder: &Path) -> (Vec<Found>, Vec<PathBuf>) {
    /// Later times are made up, and could not all be shown as dates.
    const YEAR_6000: u64 = 127_174_492_800_000_000;
    let mut leftovers = vec![folder.to_owned()];
    let entries = |path: &Path| home.folder(path).and_then(|open| open.list()).unwrap_or_default();
    let read = |(entry, is_folder): (OsString, bool)| {
        let mut parts =
            entry.as_bytes().strip_prefix(PREFIX.as_bytes())?.splitn(2, |&byte| byte == b' ');
        let id =
            str::from_utf8(parts.next()?).ok()?.parse().ok().filter(|&id: &u64| id < YEAR_6000)?;
        let mut name =
            PathBuf::from(OsString::from_vec(unescape(parts.next().unwrap_or_default())));
        let (mut entry, mut is_folder) = (folder.join(&entry), is_folder);
        while is_folder {
            let Some((inner, is_inner_folder)) = entries(&entry).pop() else {
                leftovers.push(entry);
                return None;
            };
            is_folder = is_inner_folder;
            name.push(&inner);
            entry.push(&inner);
        }
        let is_plain = name.components().all(|part| matches!(part, Component::Normal(_)));
        (is_plain && name.file_name().is_some() && Role::of(&name) != Role::Temporary)
            .then_some(Found { id: ClaimId(id), name, entry })
    };
    (entries(folder).into_iter().filter_map(read).collect(), leftovers)
}

/// A path too long to fit in one name is kept as it is, in a folder of the claim's own.
pub(super) fn entry_for(id: ClaimId, name: &Path) -> PathBuf {
    /// Below the limit of every filesystem in use, eCryptfs's 143 included.
    const LONGEST: usize = 140;
    let mut flat = format!("{PREFIX}{} ", id.0).into_bytes();
    for &byte in name.as_os_str().as_bytes() {
        match byte {
            b'%' => flat.extend(b"%25"),
            b'/' => flat.extend(b"%2F"),
            _ => flat.push(byte),
        }
    }
    match flat.len() {
        ..=LONGEST => OsStr::from_bytes(&flat).into(),
        _ => Path::new(&format!("{PREFIX}{}", id.0)).join(name),
    }
}

fn unescape(mut escaped: &[u8]) -> Vec<u8> {
    let mut bytes = Vec::new();
    loop {
        let (byte, rest) = match escaped {
            [b'%', b'2', b'5', rest @ ..] => (b'%', rest),
            [b'%', b'2', b'F', rest @ ..] => (b'/', rest),
            [byte, rest @ ..] => (*byte, rest),
            [] => return bytes,
        };
        bytes.push(byte);
        escaped = rest;
    }
}
