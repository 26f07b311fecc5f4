//! Listing and reading a folder without following a link or waiting on a pipe.

use std::fmt;
use std::fs::{self, File};
use std::io::{self, Read};
use std::os::unix::ffi::OsStrExt;
use std::path::{Path, PathBuf};

use rustix::fs::{Mode, OFlags, ResolveFlags};

use super::role::{Role, role};
use crate::job;
use crate::limits::Limits;
use crate::refusal::{Cause, Refusal};

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Scope {
    Tree,
    /// Only the files that lie directly in the folder.
    LooseFiles,
}

pub struct Folder {
    pub path: PathBuf,
    handle: File,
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
    SecondOutput,
    Link,
    Special,
    Archive,
    NotCase,
    NotProgram,
    Transient,
    Own,
}

impl Folder {
    pub fn open(path: &Path) -> io::Result<Self> {
        let handle = rustix::fs::open(path, OFlags::DIRECTORY | OFlags::CLOEXEC, Mode::empty())?;
        Ok(Self { path: path.to_owned(), handle: handle.into() })
    }

    pub fn list(&self, scope: Scope) -> io::Result<Listing> {
        let mut listing = Listing::default();
        let mut unlisted = vec![PathBuf::new()];
        while let Some(folder) = unlisted.pop() {
            let in_context = |error: io::Error| {
                let path = crate::text::printable(self.path.join(&folder));
                io::Error::new(error.kind(), format!("cannot list {path}: {error}"))
            };
            for entry in fs::read_dir(self.path.join(&folder)).map_err(in_context)? {
                let entry = entry.map_err(in_context)?;
                let path = folder.join(entry.file_name());
                let file_type = entry.file_type().map_err(in_context)?;
                let why = match role(&path) {
                    Role::Transient => Why::Transient,
                    Role::Own => Why::Own,
                    // Folders and archives beside loose files are suites of their own.
                    Role::Archive { .. } if scope == Scope::LooseFiles => continue,
                    _ if file_type.is_dir() => {
                        unlisted.extend((scope == Scope::Tree).then_some(path));
                        continue;
                    }
                    _ if file_type.is_symlink() => Why::Link,
                    _ if !file_type.is_file() => Why::Special,
                    Role::Archive { .. } => Why::Archive,
                    Role::Aside => Why::NotCase,
                    role => {
                        let Listing { inputs, answers, .. } = &mut listing;
                        if role == Role::Answer { answers } else { inputs }.push(path);
                        continue;
                    }
                };
                listing.passed_over.push(PassedOver { path, why });
            }
        }
        listing.inputs.sort_by_cached_key(|path| natural_key(path));
        listing.answers.sort_by_cached_key(|path| natural_key(path));
        Ok(listing)
    }

    /// The file's bytes, unpacked if it is gzipped.
    pub fn read(&self, path: &Path, limits: &Limits) -> Result<Vec<u8>, Refusal> {
        let unreadable = |error: io::Error| {
            Refusal::of_file(Cause::Internal, format!("cannot read the file: {error}"))
        };
        let (file, size) = self.open_file(path).map_err(unreadable)?;
        limits.admit_size(size)?;
        let mut bytes = Vec::with_capacity(size as usize);
        file.take(size).read_to_end(&mut bytes).map_err(unreadable)?;
        if job::is_gzipped(&bytes) { job::unpack(&bytes, limits) } else { Ok(bytes) }
    }

    /// What was listed as a plain file may since have been replaced by anything.
    fn open_file(&self, path: &Path) -> io::Result<(File, u64)> {
        let flags = OFlags::RDONLY | OFlags::NONBLOCK | OFlags::NOCTTY | OFlags::CLOEXEC;
        let beneath = ResolveFlags::BENEATH | ResolveFlags::NO_SYMLINKS;
        let file =
            File::from(rustix::fs::openat2(&self.handle, path, flags, Mode::empty(), beneath)?);
        let metadata = file.metadata()?;
        if !metadata.is_file() {
            return Err(io::Error::other("it is not a plain file"));
        }
        Ok((file, metadata.len()))
    }
}

impl Listing {
    /// Forgets everything at or below any of `paths`.
    pub fn leave_out(&mut self, paths: &[PathBuf]) {
        let stays = |path: &PathBuf| !paths.iter().any(|left_out| path.starts_with(left_out));
        self.inputs.retain(stays);
        self.answers.retain(stays);
        self.passed_over.retain(|file| stays(&file.path));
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
            Self::SecondOutput => "its case has another output",
            Self::Link => "a link, which is not followed",
            Self::Special => "not a plain file",
            Self::Archive => "an archive, to be graded by itself",
            Self::NotCase => "not a case",
            Self::NotProgram => "not a program",
            Self::Transient => "hidden or temporary",
            Self::Own => "written by flowd",
        })
    }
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
