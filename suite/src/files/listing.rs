//! Sorting a folder's files into inputs, answers and the rest, never looking outside the folder.

use std::collections::HashSet;
use std::os::unix::ffi::OsStrExt;
use std::path::{Path, PathBuf};
use std::{fmt, io};

use problems::text::printable;
use walkdir::WalkDir;

use super::role::{Role, role};

/// Links to folders that hold such links would else list a file exponentially often.
const MOST_LINKED_FOLDERS: usize = 1000;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Scope {
    Tree,
    /// Only the files that lie directly in the folder.
    LooseFiles,
}

/// Paths are relative to the folder, in the order that people expect.
#[derive(Default)]
pub struct Listing {
    pub inputs: Vec<PathBuf>,
    pub answers: Vec<PathBuf>,
    pub passed_over: Vec<PassedOver>,
}

#[derive(Clone)]
pub struct PassedOver {
    pub path: PathBuf,
    pub why: Why,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub enum Why {
    NoInput,
    NoCase,
    SeveralCases,
    SecondOutput,
    Link,
    Special,
    Archive,
    Unpacked,
    NotCase,
    NotProgram,
    SecondProgram,
    NoStudent,
    Suite,
    Transient,
    Own,
}

impl Listing {
    pub fn of(root: &Path) -> io::Result<Self> {
        let mut listing = Self::default();
        listing.add(root, Scope::Tree, &[]).map(|()| listing)
    }

    /// Every plain file but the hidden ones, flowd's own, and archives that lie beside their folders.
    pub fn files(&self) -> impl Iterator<Item = &PathBuf> {
        let others =
            self.passed_over.iter().filter(|f| matches!(f.why, Why::NotCase | Why::Archive));
        self.inputs.iter().chain(&self.answers).chain(others.map(|file| &file.path))
    }

    /// Adds what lies in `root`, less everything at or below any of `left_out`.
    pub fn add(&mut self, root: &Path, scope: Scope, left_out: &[PathBuf]) -> io::Result<()> {
        let left_out: HashSet<_> = left_out.iter().map(PathBuf::as_path).collect();
        let real_root = root.canonicalize().unwrap_or_else(|_| root.to_owned());
        let stays_inside = |link: &Path| {
            link.canonicalize().is_ok_and(|real| {
                let mut below_root = real.ancestors().take_while(|up| *up != real_root);
                real.starts_with(&real_root) && !below_root.any(|up| left_out.contains(up))
            })
        };
        let relative = |path: &Path| path.strip_prefix(root).unwrap_or(path).to_owned();
        let mut linked_folders = 0;
        let mut entries = WalkDir::new(root).min_depth(1).follow_links(true).into_iter();
        while let Some(entry) = entries.next() {
            let entry = match entry {
                Ok(entry) => entry,
                // It dangles, or leads round in a circle.
                Err(ref error)
                    if let Some(link) = error.path().filter(|path| path.is_symlink()) =>
                {
                    let is_hidden = role(&relative(link)) == Role::Transient;
                    let why = if is_hidden { Why::Transient } else { Why::Link };
                    self.passed_over.push(PassedOver { path: relative(link), why });
                    continue;
                }
                Err(error) => return Err(unlistable(error)),
            };
            let path = relative(entry.path());
            let (role, file_type) = (role(&path), entry.file_type());
            let is_left_out = left_out.contains(entry.path());
            let is_litter = matches!(role, Role::Transient | Role::Own);
            linked_folders += usize::from(entry.path_is_symlink() && file_type.is_dir());
            let is_one_too_many = file_type.is_dir() && linked_folders > MOST_LINKED_FOLDERS;
            let is_bad_link =
                entry.path_is_symlink() && (is_one_too_many || !stays_inside(entry.path()));
            let is_closed = is_left_out || is_litter || is_bad_link || scope == Scope::LooseFiles;
            if file_type.is_dir() && is_closed {
                entries.skip_current_dir();
            }
            let why = match role {
                _ if is_left_out => continue,
                Role::Transient => Why::Transient,
                Role::Own => Why::Own,
                _ if is_bad_link => Why::Link,
                _ if file_type.is_dir() => continue,
                // Archives beside loose files are suites of their own.
                Role::Archive { .. } if scope == Scope::LooseFiles => continue,
                _ if !file_type.is_file() => Why::Special,
                Role::Archive { folder } if root.join(&folder).is_dir() => Why::Unpacked,
                Role::Archive { .. } => Why::Archive,
                Role::Aside => Why::NotCase,
                Role::Answer | Role::Input => {
                    let Self { inputs, answers, .. } = self;
                    if role == Role::Answer { answers } else { inputs }.push(path);
                    continue;
                }
            };
            self.passed_over.push(PassedOver { path, why });
        }
        self.inputs.sort_by_cached_key(|path| natural_key(path));
        self.answers.sort_by_cached_key(|path| natural_key(path));
        self.passed_over.sort_by_cached_key(|file| natural_key(&file.path));
        Ok(())
    }
}

fn unlistable(error: walkdir::Error) -> io::Error {
    let path = printable(error.path().unwrap_or(Path::new("the folder")));
    let cause = error.into_io_error().unwrap_or(io::ErrorKind::Other.into());
    io::Error::new(cause.kind(), format!("cannot list {path}: {cause}"))
}

impl PassedOver {
    /// As the report lists a submission's file.
    pub fn within(self, submission: &str) -> Self {
        Self { path: Path::new(submission).join(self.path), ..self }
    }
}

impl Why {
    /// Such files come and go, so a report that listed them would differ from run to run.
    pub fn is_litter(self) -> bool {
        matches!(self, Self::Transient | Self::Own)
    }
}

impl fmt::Display for Why {
    fn fmt(&self, out: &mut fmt::Formatter) -> fmt::Result {
        out.write_str(match self {
            Self::NoInput => "an answer with no input",
            Self::NoCase => "matches no case",
            Self::SeveralCases => "matches several cases",
            Self::SecondOutput => "its case has another output",
            Self::Link => "a link that leads outside, nowhere or in a circle",
            Self::Special => "not a plain file",
            Self::Archive => "an archive that was not unpacked",
            Self::Unpacked => "an archive, for which the folder of its name stands",
            Self::NotCase => "not a case",
            Self::NotProgram => "not a program",
            Self::SecondProgram => "a second program, beside the one that ran",
            Self::NoStudent => "no student's hand-in",
            Self::Suite => "the suite itself",
            Self::Transient => "hidden or temporary",
            Self::Own => "written by flowd",
        })
    }
}

/// `a, b, c, d, e and 7 more`.
pub fn some_of<'a>(paths: impl ExactSizeIterator<Item = &'a Path>) -> String {
    const NAMES_SHOWN: usize = 5;
    let more = paths.len().saturating_sub(NAMES_SHOWN);
    let names = paths.take(NAMES_SHOWN).map(printable).collect::<Vec<_>>().join(", ");
    if more > 0 { format!("{names} and {more} more") } else { names }
}

/// Sorts folder by folder, whatever the letter case, with 2 before 10.
pub fn natural_key(path: &Path) -> Vec<u8> {
    let bytes = path.as_os_str().as_bytes();
    let mut key = Vec::with_capacity(2 * bytes.len() + 8);
    for run in bytes.chunk_by(|a, b| a.is_ascii_digit() && b.is_ascii_digit()) {
        match run {
            [b'/'] => key.push(1),
            [b'0'..=b'9', ..] => {
                let digits = &run[run.iter().take_while(|&&digit| digit == b'0').count()..];
                // A name has at most 255 bytes, so the count fits.
                key.extend([b'0', digits.len() as u8]);
                key.extend(digits);
            }
            _ => key.push(run[0].to_ascii_lowercase()),
        }
    }
    key.push(0);
    key.extend(bytes);
    key
}
