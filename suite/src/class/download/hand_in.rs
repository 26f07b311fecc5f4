//! Putting one student's files into a folder of their own, as they were before the platform had them.

use std::collections::BTreeMap;
use std::ffi::{OsStr, OsString};
use std::fs::{self, File};
use std::io;
use std::path::{Path, PathBuf};

use anyhow::{Context, Result, anyhow, bail, ensure};
use bytesize::ByteSize;
use problems::litter::is_litter;
use problems::refusal::Cause;
use problems::text::printable;

use super::canvas::without_repeat_mark;
use super::part::{Content, Part};
use crate::files::archive::{self, UnpackError};
use crate::files::bundle::Bundle;
use crate::files::dir::parent;
use crate::files::listing::{Listing, Why};
use crate::settings::Settings;

/// Students zip a folder that holds last week's zip. Nothing deeper is their work.
const DEEPEST_ARCHIVE: usize = 3;

/// One student's last attempt.
pub struct HandIn {
    pub(super) parts: Vec<Part>,
    /// Why some of it is missing from the download.
    pub(super) damage: Option<String>,
    /// Some of the files that only earlier attempts have. Students upload just what they forgot.
    pub left_behind: Option<String>,
}

impl HandIn {
    /// Fills the new folder `into`. A name for which `is_expected` holds is kept as it is.
    pub fn lay_out(
        &self,
        into: &Path,
        is_expected: &dyn Fn(&Path) -> bool,
        settings: &Settings,
    ) -> Result<(Bundle, Listing)> {
        if let Some(damage) = &self.damage {
            bail!("{damage}");
        }
        fs::create_dir(into)?;
        for part in self.parts.iter().filter(|part| matches!(part.content, Content::Folder)) {
            copy_folder(&part.path, into).with_context(|| cannot_read(&part.path))?;
        }
        for (name, file) in self.files(is_expected) {
            copy_file(file, &into.join(name)).with_context(|| cannot_read(file))?;
        }
        let (listing, refusals) = unpack_archives(into, settings)?;
        let is_empty = listing.files().next().is_none() && refusals.is_empty();
        ensure!(!is_empty, "handed in no file, or only text that was typed into the platform");
        let mut bundle = Bundle::at(into);
        bundle.refusals = refusals;
        Ok((bundle, listing))
    }

    /// Each loose file by its own name. Of two uploads of one name, the later counts.
    fn files(&self, is_expected: &dyn Fn(&Path) -> bool) -> BTreeMap<OsString, &Path> {
        let own_name = |name: &OsString| {
            let unmarked = without_repeat_mark(name);
            let is_own = unmarked == *name || is_expected(name.as_ref()) || self.mentions(name);
            if is_own { name.clone() } else { unmarked }
        };
        let named = self.parts.iter().filter_map(|part| match &part.content {
            Content::File(name) => Some((0, name.clone(), &*part.path)),
            Content::Upload { name, number } => Some((*number, own_name(name), &*part.path)),
            Content::Folder | Content::NoWork => None,
        });
        let mut named: Vec<_> = named.collect();
        named.sort();
        named.into_iter().map(|(_, name, path)| (usable(name, path), path)).collect()
    }

    /// Whether one of the files uses this name, as in `#include "sum-2.h"`.
    fn mentions(&self, name: &OsStr) -> bool {
        const LONGEST_SOURCE: u64 = 1 << 20;
        let quoted = format!("\"{}\"", name.display());
        let is_source = |part: &&Part| {
            part.path.metadata().is_ok_and(|file| file.is_file() && file.len() <= LONGEST_SOURCE)
        };
        let mut sources =
            self.parts.iter().filter(is_source).filter_map(|p| fs::read(&p.path).ok());
        sources.any(|source| String::from_utf8_lossy(&source).contains(&quoted))
    }
}

/// A platform may leave nothing of a name but its extension, which would hide the file.
fn usable(name: OsString, entry: &Path) -> OsString {
    let is_bare = Path::new(&name).extension().is_none()
        && name.as_encoded_bytes().first().is_none_or(|&b| b == b'.');
    if is_bare { entry.file_name().map_or(name, OsStr::to_owned) } else { name }
}

fn cannot_read(path: &Path) -> String {
    format!("cannot read {}", printable(path.file_name().unwrap_or_default()))
}

/// The listing leaves out `.git` and the like, and links that lead out of the folder.
fn copy_folder(folder: &Path, into: &Path) -> io::Result<()> {
    let listing = Listing::of(&folder.canonicalize()?)?;
    listing.files().try_for_each(|file| {
        fs::create_dir_all(into.join(parent(file)))?;
        copy_file(&folder.join(file), &into.join(file))
    })
}

fn copy_file(file: &Path, to: &Path) -> io::Result<()> {
    // Reading a pipe would never end.
    if !file.metadata()?.is_file() {
        return Err(io::Error::other("it is not a plain file"));
    }
    fs::copy(file, to).map(drop)
}

/// Replaces each archive by a folder of its name. Also returns why some could not be.
fn unpack_archives(folder: &Path, settings: &Settings) -> Result<(Listing, Vec<String>)> {
    // All of a student's archives share the limits of one.
    let mut room = settings.clone();
    let (mut listing, mut refusals) = (Listing::of(folder)?, Vec::new());
    for depth in 0.. {
        let archives = listing.passed_over.iter().filter(|file| file.why == Why::Archive);
        let archives: Vec<_> = archives.map(|file| folder.join(&file.path)).collect();
        let Some(first) = archives.first() else { break };
        if depth == DEEPEST_ARCHIVE {
            let name = printable(first.file_name().unwrap_or_default());
            refusals.push(format!("{name}: archives may be at most {DEEPEST_ARCHIVE} deep"));
            break;
        }
        for archive in archives {
            let name = printable(archive.file_name().unwrap_or_default());
            let context = match room.archive_entries == settings.archive_entries {
                true => name.clone(),
                false => format!("{name}, in the room that the student's other archives left"),
            };
            if let Some(cause) = unpack(&archive, &mut room).context(context)? {
                refusals.push(format!("{name}: {cause}"));
            }
            fs::remove_file(archive)?;
        }
        listing = Listing::of(folder)?;
    }
    Ok((listing, refusals))
}

/// Gives the cause if the archive is damaged, and then leaves none of it: half a program must not be graded.
fn unpack(archive: &Path, room: &mut Settings) -> Result<Option<String>> {
    let into = free_folder_for(archive);
    fs::create_dir(&into)?;
    let cause = match archive::salvage(&File::open(archive)?, archive, &into, room) {
        Ok(salvaged) => {
            room.archive_entries -= salvaged.entries;
            room.archive_size = ByteSize(room.archive_size.as_u64() - salvaged.bytes);
            salvaged.losses.into_iter().find(|loss| !is_litter(&loss.path)).map(|loss| loss.cause)
        }
        Err(UnpackError::Refused(refusal)) if !matches!(refusal.cause, Cause::PastLimit) => {
            Some(refusal.message)
        }
        Err(UnpackError::Refused(refusal)) => bail!("{}", refusal.message),
        Err(UnpackError::Io(error)) => return Err(anyhow!(error)),
    };
    if cause.is_some() {
        fs::remove_dir_all(into)?;
    }
    Ok(cause)
}

/// The archive's name less its ending, unless that is taken or would hide the folder.
fn free_folder_for(archive: &Path) -> PathBuf {
    let mut name = archive.file_name().and_then(archive::stem).unwrap_or_default().to_owned();
    while archive.with_file_name(&name).exists()
        || (is_litter(name.as_ref()) && !name.as_encoded_bytes().ends_with(b"_"))
    {
        name.push("_");
    }
    archive.with_file_name(name)
}
