//! Finding the folder that holds the hand-ins, and the platform that named them.

use std::collections::HashSet;
use std::ffi::OsStr;
use std::fs;
use std::path::{Path, PathBuf};

use anyhow::{Context, Result};
use problems::litter::{is_conflict_copy, is_litter};
use problems::text::printable;

use super::part::{Entry, Part};
use super::{blackboard, brightspace, canvas, github, gradescope, moodle, plain};
use crate::class::student::Platform;
use crate::files::archive::{self, Loss};
use crate::files::listing::natural_key;

pub struct Layout {
    pub platform: Platform,
    pub parts: Vec<Part>,
    /// The entries that are nobody's.
    pub strays: Vec<Entry>,
}

pub struct Search<'a> {
    /// Whether the download is an archive. Its tools often wrap it in a folder.
    pub came_packed: bool,
    pub is_left_out: &'a dyn Fn(&Path) -> bool,
    pub losses: &'a [Loss],
}

impl Search<'_> {
    /// Looks in `root`, which is called `title`, and through any folders that merely wrap another.
    pub fn layout(&self, root: &Path, title: &OsStr) -> Result<Layout> {
        let mut entries = self.entries(root)?;
        let outermost = Layout::of(&entries, title)?;
        let mut layout = Layout::of(&entries, title)?;
        while let (Platform::None, [only]) = (layout.platform, &layout.parts[..])
            && only.path.symlink_metadata().is_ok_and(|found| found.is_dir())
        {
            entries = self.entries(&only.path)?;
            layout = Layout::of(&entries, only.path.file_name().unwrap_or_default())?;
        }
        // Else they wrap a class of one, whose files must not be taken for students.
        let is_bundle = |entry: &&Entry| entry.is_folder || archive::stem(&entry.name).is_some();
        let has_bundles = 2 * entries.iter().filter(is_bundle).count() >= layout.parts.len();
        let is_class = layout.parts.len() > 1 && (has_bundles || self.came_packed);
        Ok(if is_class || layout.platform != Platform::None { layout } else { outermost })
    }

    fn entries(&self, folder: &Path) -> Result<Vec<Entry>> {
        let listed = fs::read_dir(folder).and_then(|all| all.map(|e| Ok(e?.path())).collect());
        let mut paths: Vec<PathBuf> =
            listed.with_context(|| format!("cannot list {}", printable(folder)))?;
        // A student whose only file could not be unpacked still handed something in.
        let below = self.losses.iter().filter_map(|loss| loss.path.strip_prefix(folder).ok());
        paths.extend(
            below.filter_map(|path| Some(folder.join(path.file_name().and(path.iter().next())?))),
        );
        paths.sort_by_cached_key(|path| natural_key(path));
        paths.dedup();
        let entry = |path: PathBuf| {
            let name = path.file_name()?.to_owned();
            let is_work = (!is_litter(name.as_ref()) || is_conflict_copy(&name))
                && !(self.is_left_out)(&path);
            is_work.then(|| Entry { is_folder: path.is_dir(), path, name })
        };
        Ok(paths.into_iter().filter_map(entry).collect())
    }
}

impl Layout {
    /// A sync tool's copy is not graded, but it may be all that a student sent, so it is listed.
    fn of(entries: &[Entry], title: &OsStr) -> Result<Self> {
        let (copies, entries): (Vec<_>, Vec<_>) =
            entries.iter().cloned().partition(|entry| is_conflict_copy(&entry.name));
        let mut layout = Self::recognise(&entries, title)?;
        layout.strays.extend(copies);
        Ok(layout)
    }

    fn recognise(entries: &[Entry], title: &OsStr) -> Result<Self> {
        if let Some(metadata) = entries.iter().find(|entry| entry.name == gradescope::METADATA) {
            let mut layout =
                Self::new(Platform::Gradescope, gradescope::parts(entries, metadata)?, entries);
            layout.strays.retain(|stray| stray.name != gradescope::METADATA);
            return Ok(layout);
        }
        let plain = plain::parts(entries);
        let readings = [
            (Platform::Moodle, moodle::parts(entries)),
            (Platform::Brightspace, brightspace::parts(entries)),
            (Platform::Blackboard, blackboard::parts(entries)),
            (Platform::Canvas, canvas::parts(entries)),
            (Platform::GitHub, github::parts(entries, title)),
        ];
        let names_most = |parts: &[Part]| !parts.is_empty() && 2 * parts.len() >= plain.len();
        let found = readings.into_iter().find(|(_, parts)| names_most(parts));
        let (platform, parts) = found.unwrap_or((Platform::None, plain));
        Ok(Self::new(platform, parts, entries))
    }

    fn new(platform: Platform, parts: Vec<Part>, entries: &[Entry]) -> Self {
        let owned: HashSet<_> = parts.iter().map(|part| &part.path).collect();
        let strays = entries.iter().filter(|entry| !owned.contains(&entry.path)).cloned().collect();
        Self { platform, parts, strays }
    }
}
