//! Names that a system, a tool or flowd itself gave, and no person. Such a file is never an input.

use std::ffi::OsStr;
use std::path::Path;

/// What is added to an input's name for its results.
pub const RESULT_ENDINGS: [&str; 5] =
    [".result.json", ".error.txt", ".result.txt", ".result.svg", ".result.csv"];
pub const REPORT_FILES: [&str; 3] = ["flowd-report.html", "flowd-report.csv", "flowd-report.json"];

#[rustfmt::skip]
const TEMPORARY_ENDINGS: &[&str] = &[
    "~", ".tmp", ".temp", ".part", ".partial", ".filepart", ".crdownload", ".opdownload",
    ".download", ".swp", ".swx", ".!qb", ".!ut", ".!sync", ".aria2", ".bts", ".rsls", ".rslsi",
];
/// Folders that systems and NAS boxes keep for themselves, in any folder that they serve.
#[rustfmt::skip]
const SYSTEM_FOLDERS: &[&str] = &[
    "$RECYCLE.BIN", "RECYCLER", "System Volume Information", "lost+found",
    "Network Trash Folder", "Temporary Items", "TheVolumeSettingsFolder", "@eaDir", "@tmp",
    "#recycle", "#snapshot", "@Recycle", "@Recently-Snapshot", "@Transcode", "@__thumb",
    "~snapshot",
];
/// Found in the names of a file's metadata.
#[rustfmt::skip]
const METADATA_MARKS: &[&str] = &[
    "Zone.Identifier", ":com.apple.", ":com.dropbox.", ":AFP_", ":$DATA", ":encryptable",
    "@SynoEAStream", "@SynoResource",
];
/// Found in the names of the copies that sync tools make in a conflict.
const CONFLICT_MARKS: &[&str] =
    &[".sync-conflict-", "conflicted copy", "(Case Conflict", "_conflict-20"];

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Litter {
    /// Hidden, or still being written under a temporary name.
    Transient,
    /// Metadata, or a sync tool's copy, which will not go away by itself.
    Lasting,
    /// One of flowd's results or reports.
    Own,
}

impl Litter {
    /// Everything in a folder of litter is litter too.
    pub fn of(path: &Path) -> Option<Self> {
        path.iter().find_map(Self::named)
    }

    fn named(name: &OsStr) -> Option<Self> {
        match name.as_encoded_bytes() {
            b"__MACOSX" | b"Icon\r" | b"PaxHeader" | b"pax_global_header" => Some(Self::Lasting),
            [b'.', ..] | [b'~', b'$', ..] | [b'#', .., b'#'] => Some(Self::Transient),
            name if has_ending(name, TEMPORARY_ENDINGS) => Some(Self::Transient),
            name if is_system_folder(name) => Some(Self::Transient),
            name if is_own(name) => Some(Self::Own),
            name if has_mark(name, METADATA_MARKS) => Some(Self::Lasting),
            name => has_mark(name, CONFLICT_MARKS).then_some(Self::Lasting),
        }
    }
}

pub fn is_litter(path: &Path) -> bool {
    path.iter().any(|name| name != "." && Litter::named(name).is_some())
}

fn is_system_folder(name: &[u8]) -> bool {
    SYSTEM_FOLDERS.iter().any(|folder| name.eq_ignore_ascii_case(folder.as_bytes()))
}

pub fn is_conflict_copy(name: &OsStr) -> bool {
    has_mark(name.as_encoded_bytes(), CONFLICT_MARKS)
}

fn has_mark(name: &[u8], marks: &[&str]) -> bool {
    let holds = |mark: &[u8]| name.windows(mark.len()).any(|part| part.eq_ignore_ascii_case(mark));
    marks.iter().any(|mark| holds(mark.as_bytes()))
}

pub fn is_own(name: &[u8]) -> bool {
    has_ending(name, &RESULT_ENDINGS) || REPORT_FILES.iter().any(|own| own.as_bytes() == name)
}

pub fn has_ending(name: &[u8], endings: &[&str]) -> bool {
    endings.iter().any(|ending| strip_ending(name, ending).is_some())
}

/// `name` less `ending`, in any letter case.
pub fn strip_ending<'a>(name: &'a [u8], ending: &str) -> Option<&'a [u8]> {
    let (stem, end) = name.split_at(name.len().checked_sub(ending.len())?);
    end.eq_ignore_ascii_case(ending.as_bytes()).then_some(stem)
}
