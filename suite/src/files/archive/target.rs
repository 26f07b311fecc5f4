//! Writing an archive's entries, within their folder and the limits.

use std::cmp::Ordering;
use std::collections::{BTreeMap, HashSet};
use std::ffi::OsStr;
use std::fs::{self, File};
use std::io::{self, BufWriter, ErrorKind, Read, Write};
use std::os::unix::ffi::OsStrExt;
use std::path::{Component, Path, PathBuf};

use problems::refusal::Cause;
use walkdir::WalkDir;

use super::error::{
    REPACK, UnpackError, Unpacked, damaged, malformed, not_plain, refused, shown, unreadable,
};
use crate::files::dir::parent;
use crate::settings::Settings;

/// Far within PATH_MAX, so that the files can still be opened after their folder has moved.
pub const LONGEST_NAME: usize = 1024;

/// The folder being filled. It starts empty and never gets a link, so plain paths stay inside it.
pub struct Target<'a> {
    into: &'a Path,
    settings: &'a Settings,
    /// Without this list, the first entry that is at fault refuses the whole archive.
    losses: Option<&'a mut Vec<Loss>>,
    folders: HashSet<PathBuf>,
    /// Each link's path, and the path within the archive that it leads to.
    links: BTreeMap<PathBuf, PathBuf>,
    pub entries: u64,
    pub bytes: u64,
}

/// An entry that could not be unpacked.
pub struct Loss {
    pub path: PathBuf,
    pub cause: String,
}

impl<'a> Target<'a> {
    pub fn new(into: &'a Path, settings: &'a Settings, losses: Option<&'a mut Vec<Loss>>) -> Self {
        let (folders, links) = (HashSet::from([PathBuf::new()]), BTreeMap::new());
        Self { into, settings, losses, folders, links, entries: 0, bytes: 0 }
    }

    pub fn salvages(&self) -> bool {
        self.losses.is_some()
    }

    /// Notes how adding an entry went. The error ends the unpacking.
    pub fn settle(&mut self, name: &[u8], outcome: Unpacked) -> Unpacked {
        match (outcome, &mut self.losses) {
            (Err(UnpackError::Refused(refusal)), Some(losses))
                if !matches!(refusal.cause, Cause::PastLimit) =>
            {
                losses.push(Loss { path: as_path(name).into(), cause: refusal.message });
                Ok(())
            }
            (outcome, _) => outcome,
        }
    }

    /// `leads_to` is relative to the link's folder if it `is_symbolic`, and else to the archive.
    pub fn add_link(&mut self, name: &[u8], leads_to: &[u8], is_symbolic: bool) -> Unpacked {
        let path = enclosed(name)?;
        self.count(0)?;
        let start = if is_symbolic { parent(&path) } else { Path::new("") };
        match resolved(&start.join(as_path(leads_to))) {
            Some(original) if !path.starts_with(&original) => self.links.insert(path, original),
            _ => return self.leave_out(name),
        };
        Ok(())
    }

    /// For a special file, or a link that leads to nothing in the archive.
    pub fn leave_out(&self, name: &[u8]) -> Unpacked {
        if self.salvages() { Ok(()) } else { Err(not_plain(name)) }
    }

    /// Puts a copy of its original in each link's place.
    pub fn copy_linked(&mut self) -> Unpacked {
        // Each round copies one more step of a chain. Linux follows this many, too.
        const LONGEST_CHAIN: usize = 40;
        for _ in 0..LONGEST_CHAIN {
            let waits = |original: &Path| {
                let next = self.links.range(original.to_owned()..).next();
                next.is_some_and(|(link, _)| link.starts_with(original))
            };
            let is_ready = |original: &Path| !waits(original) && self.into.join(original).exists();
            let mut ready = self.links.clone();
            ready.retain(|_, original| is_ready(original));
            if ready.is_empty() {
                break;
            }
            for (link, original) in ready {
                let copied = self.copy(&original, &link);
                self.settle(link.as_os_str().as_bytes(), copied)?;
                self.links.remove(&link);
            }
        }
        self.links.keys().try_for_each(|link| self.leave_out(link.as_os_str().as_bytes()))
    }

    fn copy(&mut self, original: &Path, link: &Path) -> Unpacked {
        let original = self.into.join(original);
        for entry in WalkDir::new(&original) {
            let entry = entry.map_err(io::Error::from)?;
            let below = entry.path().strip_prefix(&original).map_err(io::Error::other)?;
            let path = link.join(below);
            let name = path.as_os_str().as_bytes();
            if entry.file_type().is_dir() {
                self.add_folder(name)?;
            } else {
                let mut file = File::open(entry.path())?;
                self.add_file(name, file.metadata()?.len(), &mut file)?;
            }
        }
        Ok(())
    }

    pub fn add_folder(&mut self, name: &[u8]) -> Unpacked {
        // Some cloud drives' zips list their root as `/`.
        let path = if name == b"/" { PathBuf::new() } else { enclosed(name)? };
        if self.folders.contains(&path) { self.count(0) } else { self.make_folders(&path, name) }
    }

    pub fn add_file(&mut self, name: &[u8], size: u64, content: &mut dyn Read) -> Unpacked {
        let path = enclosed(name)?;
        self.count(size)?;
        self.make_folders(path.parent().unwrap_or(&path), name)?;
        let file = File::create_new(self.into.join(path)).map_err(|e| not_created(name, e))?;
        let (mut content, mut file) = (content.take(size.saturating_add(1)), BufWriter::new(file));
        match io::copy(&mut content, &mut file).map_err(unreadable)?.cmp(&size) {
            Ordering::Equal => Ok(file.flush()?),
            Ordering::Less => Err(unreadable(ErrorKind::UnexpectedEof.into())),
            Ordering::Greater => Err(damaged(Cause::Malformed, &"a file is larger than it says")),
        }
    }

    fn make_folders(&mut self, path: &Path, name: &[u8]) -> Unpacked {
        let absent: Vec<_> = path.ancestors().take_while(|f| !self.folders.contains(*f)).collect();
        for folder in absent.into_iter().rev() {
            self.count(0)?;
            fs::create_dir(self.into.join(folder)).map_err(|error| not_created(name, error))?;
            self.folders.insert(folder.to_owned());
        }
        Ok(())
    }

    pub fn count(&mut self, size: u64) -> Unpacked {
        self.entries += 1;
        self.bytes = self.bytes.saturating_add(size);
        self.check_limits(self.entries, self.bytes)
    }

    pub fn check_limits(&self, entries: u64, bytes: u64) -> Unpacked {
        let Settings { archive_entries, archive_size, .. } = self.settings;
        let (limit, key) = if entries > *archive_entries {
            (format!("{archive_entries} entries"), "archive_entries")
        } else if bytes > archive_size.as_u64() {
            (format!("{archive_size} unpacked"), "archive_size")
        } else {
            return Ok(());
        };
        let advice = format!("raise grade.{key} in the config");
        Err(refused(Cause::PastLimit, format!("expected at most {limit}, found more; {advice}")))
    }
}

fn as_path(name: &[u8]) -> &Path {
    OsStr::from_bytes(name).as_ref()
}

/// Without `.` and `..`. None if it leads outside.
fn resolved(path: &Path) -> Option<PathBuf> {
    let mut plain = PathBuf::new();
    for part in path.components() {
        match part {
            Component::Normal(name) => plain.push(name),
            Component::CurDir => {}
            Component::ParentDir if plain.pop() => {}
            _ => return None,
        }
    }
    Some(plain)
}

fn enclosed(name: &[u8]) -> Unpacked<PathBuf> {
    if name.len() > LONGEST_NAME {
        let name = shown(name);
        return Err(malformed(format!(
            "{name} is too long, at over {LONGEST_NAME} bytes; {REPACK}"
        )));
    }
    let parts = as_path(name).components();
    let enclose = |part| match part {
        Component::Normal(part) => Ok(part),
        _ => Err(malformed(format!("{} would land outside its folder; {REPACK}", shown(name)))),
    };
    parts.filter(|part| *part != Component::CurDir).map(enclose).collect()
}

fn not_created(name: &[u8], error: io::Error) -> UnpackError {
    let fault = match error.kind() {
        ErrorKind::AlreadyExists | ErrorKind::IsADirectory => "is in the archive twice",
        ErrorKind::InvalidFilename | ErrorKind::InvalidInput => "is too long or not a valid name",
        _ => return error.into(),
    };
    malformed(format!("{} {fault}; {REPACK}", shown(name)))
}
