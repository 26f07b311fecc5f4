//! What each platform's reader takes and gives: the entries of a download, and whose they are.

use std::ffi::{OsStr, OsString};
use std::path::PathBuf;

use problems::text::printable;

use crate::class::student::Student;
use crate::files::listing::Listing;

/// A file or folder at the top of a download.
#[derive(Clone)]
pub struct Entry {
    pub path: PathBuf,
    pub name: OsString,
    pub is_folder: bool,
}

/// One entry as a part of one student's hand-in.
pub struct Part {
    pub student: Student,
    /// Sorts a student's attempts from the first to the last.
    pub attempt: String,
    pub path: PathBuf,
    pub content: Content,
}

pub enum Content {
    /// A folder of the student's files.
    Folder,
    /// A file, with the name that the student gave it.
    File(OsString),
    /// A file from Canvas, whose name may have gained a `-1`. Later uploads have higher numbers.
    Upload { name: OsString, number: u64 },
    /// What the platform itself wrote, such as a receipt.
    NoWork,
}

impl Entry {
    /// `own_name` counts only if this is a file.
    pub fn part_of(&self, student: Student, own_name: &OsStr) -> Part {
        let content = if self.is_folder { Content::Folder } else { Content::File(own_name.into()) };
        Part { student, attempt: String::new(), path: self.path.clone(), content }
    }
}

impl Part {
    /// The names that the student gave to its files.
    pub fn names(&self) -> Vec<PathBuf> {
        match &self.content {
            Content::File(name) | Content::Upload { name, .. } => vec![name.into()],
            Content::Folder => Listing::of(&self.path)
                .map_or(Vec::new(), |it| it.files().map(Into::into).collect()),
            Content::NoWork => Vec::new(),
        }
    }
}

pub fn student(name: impl AsRef<OsStr>, id: impl AsRef<OsStr>) -> Student {
    Student { name: printable(name), id: printable(id), ..Student::default() }
}

/// Names are bytes, since a zip may hold them in any encoding.
pub fn split_once<'a>(name: &'a [u8], separator: &[u8]) -> Option<(&'a [u8], &'a [u8])> {
    let at = name.windows(separator.len()).position(|part| part == separator)?;
    Some((&name[..at], &name[at + separator.len()..]))
}

pub fn split_last(name: &[u8], separator: u8) -> Option<(&[u8], &[u8])> {
    let at = name.iter().rposition(|&byte| byte == separator)?;
    Some((&name[..at], &name[at + 1..]))
}

pub fn number(digits: &[u8]) -> Option<u64> {
    str::from_utf8(digits).ok().filter(|_| digits.iter().all(u8::is_ascii_digit))?.parse().ok()
}

/// In `pattern` a `0` is any digit, a `1` any but zero, and an `x` any hexadecimal digit.
pub fn starts_like(name: &[u8], pattern: &[u8]) -> bool {
    let fits = |(byte, shape): (&u8, &u8)| match shape {
        b'0' | b'1' => (*shape..=b'9').contains(byte),
        b'x' => byte.is_ascii_hexdigit(),
        _ => byte == shape,
    };
    name.len() >= pattern.len() && name.iter().zip(pattern).all(fits)
}

/// The longest start that all `names` share and that ends in `separator`.
pub fn shared_start<'a>(mut names: impl Iterator<Item = &'a [u8]>, separator: u8) -> &'a [u8] {
    let first = names.next().unwrap_or_default();
    let shared = names.fold(first, |start, name| {
        &start[..start.iter().zip(name).take_while(|(one, other)| one == other).count()]
    });
    split_last(shared, separator).map_or(&[], |(start, _)| &shared[..=start.len()])
}
