//! The files that a program is built from, found in whatever was handed in.

mod arrange;
mod arrangement;
mod entry;
mod file;
mod java;
mod names;
mod outline;
mod tokens;

use std::fs;
use std::path::{Path, PathBuf};

use problems::text::printable;
use walkdir::WalkDir;

pub use self::arrangement::Arrangement;
use self::entry::Sought;
pub use self::file::can_start;
use self::file::{SourceFile, Syntax};
use super::languages::{Languages, is_header};
use crate::files::bundle::Bundle;
use crate::files::listing::{Listing, Why, some_of};
use crate::files::{Role, role};

const PROGRAM: Sought = Sought { usual_names: &["main", "sol", "solution"], must_read_input: true };
/// A checker may be given all its files by name.
const TOOL: Sought = Sought {
    usual_names: &["main", "check", "checker", "validate", "validator"],
    must_read_input: false,
};

pub struct Source {
    /// The source file or executable that starts it. The error says why there is none.
    entry: Result<SourceFile, String>,
    /// What it may import, include or be linked with.
    others: Vec<SourceFile>,
    /// Other programs that could have been meant.
    pub rivals: Vec<PathBuf>,
    is_guess: bool,
    /// Keeps what was unpacked.
    bundle: Bundle,
}

/// Which of several programs in a hand-in ran.
#[derive(Clone)]
pub struct Choice {
    /// `ran main.py and passed over gen.py`
    pub told: String,
    /// Only its name spoke for the one that ran, or its name spoke against it.
    pub is_guess: bool,
}

impl Source {
    pub fn named(path: &Path, owns_headers: bool) -> Self {
        // A student's link could lead to anything that the teacher can read.
        Self::beside(path, |file| owns_headers && is_header(file) && !file.is_symlink())
    }

    /// The program in a folder or an archive, at any depth.
    pub fn within(bundle: Bundle, listing: Listing, languages: &Languages) -> Self {
        let Listing { inputs, answers, passed_over } = listing;
        let asides = passed_over.into_iter().filter(|file| file.why == Why::NotCase);
        let names = asides.map(|file| file.path).chain(inputs).chain(answers);
        let files = names.filter_map(|name| Some(SourceFile::new(bundle.real_path(&name)?, name)));
        let mut source = Self::among(files.collect(), languages, &PROGRAM);
        // The program is then likelier to be in an archive that could not be opened.
        let is_doubtful = source.entry.as_ref().map_or(true, |file| {
            !names::is_called(file, PROGRAM.usual_names)
                && (names::is_aid(file) || names::is_test(file) || names::sounds_like_backup(file))
        });
        if is_doubtful && let Some(refusal) = bundle.refusals.first() {
            source = Self::lacking(refusal.clone());
        }
        Self { bundle, ..source }
    }

    /// A checker or a validator, as a file or a folder. It is the teacher's, so links are followed.
    pub(super) fn of_tool(path: &Path, languages: &Languages) -> Self {
        if !path.is_dir() {
            // Tools come with a `testlib.h`, a `validate.h` or a `testlib.py` beside them.
            let is_module =
                |file: &Path| languages.of(file).is_some() && file.extension() == path.extension();
            return Self::beside(path, |file| is_header(file) || is_module(file));
        }
        let entries = WalkDir::new(path).follow_links(true).sort_by_file_name().into_iter();
        let paths = entries.flatten().map(|entry| entry.into_path()).filter(|file| file.is_file());
        let files: Vec<_> = paths
            .filter_map(|file| {
                Some(SourceFile::new(file.clone(), file.strip_prefix(path).ok()?.into()))
            })
            .collect();
        // Kattis's programs may bring scripts of these names, which then decide everything.
        let script = |name: &str| files.iter().find(|file| file.name.ends_with(name)).cloned();
        let entry = script("build").or_else(|| script("run"));
        let entry = entry.map_or_else(|| Self::among(files.clone(), languages, &TOOL).entry, Ok);
        Self::of(entry, files)
    }

    pub fn lacking(reason: String) -> Self {
        Self::of(Err(reason), Vec::new())
    }

    pub fn file(&self) -> Option<&Path> {
        self.entry.as_ref().ok().map(|entry| &*entry.path)
    }

    pub fn choice(&self) -> Option<Choice> {
        let entry = self.entry.as_ref().ok().filter(|_| !self.rivals.is_empty())?;
        let rivals = some_of(self.rivals.iter().map(AsRef::as_ref));
        let told = format!("ran {} and passed over {rivals}", printable(&entry.name));
        Some(Choice { told, is_guess: self.is_guess })
    }

    /// Its files last only as long as this does.
    pub(super) fn came_packed(&self) -> bool {
        let is_packed = |entry: &SourceFile| self.bundle.holding(&entry.name).is_none();
        self.bundle.roots().next().is_some() && self.entry.as_ref().is_ok_and(is_packed)
    }

    /// How its files are to lie in the folder where it is built.
    pub(super) fn arrangement(&self, languages: &Languages) -> Result<Arrangement, String> {
        let entry = self.entry.as_ref()?;
        Ok(match languages.of(&entry.path) {
            Some(_) => arrange::arrange(entry, &self.others),
            None => Arrangement::as_it_is(entry, &self.others),
        })
    }

    fn of(entry: Result<SourceFile, String>, mut others: Vec<SourceFile>) -> Self {
        others.retain(|other| entry.as_ref().is_ok_and(|entry| entry.name != other.name));
        Self { entry, others, rivals: Vec::new(), is_guess: false, bundle: Bundle::default() }
    }

    fn beside(path: &Path, is_wanted: impl Fn(&Path) -> bool) -> Self {
        let folder = fs::read_dir(Path::new(".").join(path).with_file_name(""));
        let paths = folder.into_iter().flatten().flatten().map(|file| file.path());
        let mut paths: Vec<_> = paths.filter(|file| is_wanted(file) && can_read(file)).collect();
        paths.sort();
        let flat = |path: PathBuf| {
            SourceFile::new(path.clone(), path.file_name().unwrap_or_default().into())
        };
        Self::of(Ok(flat(path.into())), paths.into_iter().map(flat).collect())
    }

    fn among(mut files: Vec<SourceFile>, languages: &Languages, sought: &Sought) -> Self {
        let is_litter = |name: &Path| matches!(role(name), Role::Transient | Role::Own);
        files.retain(|file| !is_litter(Path::new(file.name.file_name().unwrap_or_default())));
        let is_source = |file: &SourceFile| languages.of(&file.name).is_some();
        names::drop_generated(&mut files, is_source);
        let mut candidates: Vec<_> = files.iter().filter(|file| is_source(file)).collect();
        if candidates.is_empty() {
            candidates.extend(files.iter().filter(|file| can_start(&file.path)));
        }
        let chosen = match files.iter().find(|file| !languages.is_clutter(&file.name)) {
            _ if !candidates.is_empty() => entry::choose(candidates.clone(), &files, sought),
            Some(other) => Err(format!(
                "expected a source file in a language that the grader knows, found none; there is {}",
                printable(&other.name)
            )),
            None => Err("expected a program, found none".into()),
        };
        let is_guess = matches!(chosen, Ok((_, true)));
        let entry = chosen.map(|(file, _)| file.clone());
        let rivals =
            entry.as_ref().map(|it| entry::rivals(it, &candidates, &Vec::from_iter(&files)));
        let rivals = rivals.unwrap_or_default();
        let language = entry.as_ref().ok().and_then(|entry| languages.of(&entry.name));
        let syntax = entry.as_ref().ok().map(SourceFile::syntax).filter(|&it| it != Syntax::Other);
        files.retain(|file| {
            language.is_some()
                && (languages.of(&file.name) == language || Some(file.syntax()) == syntax)
        });
        Self { rivals, is_guess, ..Self::of(entry, files) }
    }
}

fn can_read(path: &Path) -> bool {
    path.is_file() && fs::File::open(path).is_ok()
}
