//! Reading a course platform's download: who is in the class, and which files are whose.

mod blackboard;
mod brightspace;
mod canvas;
mod github;
mod gradescope;
mod hand_in;
mod moodle;
mod part;
mod plain;
mod recognise;

use std::collections::{BTreeSet, HashMap};
use std::fs::{self, File};
use std::path::{Path, PathBuf};

use anyhow::{Context, Result, bail, ensure};
use problems::litter::is_litter;
use problems::text::printable;
use tempfile::TempDir;

pub use self::hand_in::HandIn;
use self::part::Part;
use self::recognise::{Layout, Search};
use super::student::{Platform, Student};
use crate::files::archive::{self, Loss, UnpackError};
use crate::files::dir::scratch_folder;
use crate::files::listing::some_of;
use crate::settings::Settings;

pub struct Download {
    pub platform: Platform,
    pub students: Vec<Student>,
    /// One for each student.
    pub hand_ins: Vec<HandIn>,
    /// The names of the entries that are nobody's.
    pub strays: Vec<PathBuf>,
    /// Holds the unpacked download, and has room for each student's folder.
    pub scratch: TempDir,
}

impl Download {
    /// Opens a folder or an archive. An entry that `is_left_out`, such as the suite, is nobody's.
    pub fn open(
        path: &Path,
        is_left_out: &dyn Fn(&Path) -> bool,
        settings: &Settings,
    ) -> Result<Self> {
        let shown = printable(path);
        let real = path.canonicalize().with_context(|| format!("cannot read {shown}"))?;
        let mut title = path.file_name().or(real.file_name()).unwrap_or_default();
        let scratch = scratch_folder().context("cannot make a scratch folder")?;
        let (mut root, mut losses) = (real.clone(), Vec::new());
        if !real.is_dir() {
            title = archive::stem(title).filter(|_| real.is_file()).with_context(|| {
                format!("{shown}: expected the platform's download as an archive or a folder")
            })?;
            root = scratch.path().join("download");
            losses =
                unpack(path, &root, settings).with_context(|| format!("cannot unpack {shown}"))?;
        }
        let search = Search { came_packed: !real.is_dir(), is_left_out, losses: &losses };
        let Layout { platform, parts, strays } = search.layout(&root, title)?;
        ensure!(!parts.is_empty(), "{shown} holds no hand-in");
        let (students, hand_ins) =
            by_student(parts).into_iter().map(|parts| last_attempt(parts, &losses)).unzip();
        let strays = strays.into_iter().map(|stray| stray.name.into()).collect();
        Ok(Self { platform, students, hand_ins, strays, scratch })
    }
}

/// Returns the entries that were lost, by the paths that they would have had.
fn unpack(archive: &Path, into: &Path, settings: &Settings) -> Result<Vec<Loss>> {
    fs::create_dir(into)?;
    let losses = match archive::salvage(&File::open(archive)?, archive, into, settings) {
        Ok(salvaged) => salvaged.losses.into_iter().filter(|loss| !is_litter(&loss.path)),
        Err(UnpackError::Refused(refusal)) => bail!("{}", refusal.message),
        Err(UnpackError::Io(error)) => return Err(error.into()),
    };
    Ok(losses.map(|loss| Loss { path: into.join(loss.path), ..loss }).collect())
}

/// In the order of each student's first part.
fn by_student(parts: Vec<Part>) -> Vec<Vec<Part>> {
    let (mut places, mut groups) = (HashMap::new(), Vec::new());
    for part in parts {
        // Gradescope lets two students have one student id, but not one address.
        let key = (part.student.id.clone(), part.student.email.clone());
        let place = *places.entry(key).or_insert(groups.len());
        groups.resize_with(groups.len().max(place + 1), Vec::new);
        groups[place].push(part);
    }
    groups
}

fn last_attempt(parts: Vec<Part>, losses: &[Loss]) -> (Student, HandIn) {
    let attempts: BTreeSet<_> = parts.iter().map(|part| part.attempt.clone()).collect();
    let (parts, earlier): (Vec<_>, Vec<_>) =
        parts.into_iter().partition(|part| Some(&part.attempt) == attempts.last());
    let left_behind = left_behind(&earlier, &parts);
    let student = Student { attempts: attempts.len(), ..parts[0].student.clone() };
    let loss =
        losses.iter().find(|loss| parts.iter().any(|part| loss.path.starts_with(&part.path)));
    let damage = loss.map(|loss| {
        format!("{}: {}", printable(loss.path.file_name().unwrap_or_default()), loss.cause)
    });
    (student, HandIn { parts, damage, left_behind })
}

fn left_behind(earlier: &[Part], last: &[Part]) -> Option<String> {
    let mut names = BTreeSet::from_iter(earlier.iter().flat_map(Part::names));
    if !names.is_empty() {
        last.iter().flat_map(Part::names).for_each(|name| _ = names.remove(&name));
    }
    (!names.is_empty()).then(|| some_of(names.iter().map(AsRef::as_ref)))
}
