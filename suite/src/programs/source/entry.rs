//! Choosing the file that starts a program, as a teacher would: by ruling the others out.

use std::path::{Path, PathBuf};
use std::ptr;

use problems::text::printable;

use super::file::{SourceFile, Syntax};
use super::names::{self, Versions, original};

/// A student's program, or a setter's tool.
pub struct Sought {
    /// What people call the file that starts it.
    pub usual_names: &'static [&'static str],
    pub must_read_input: bool,
}

/// The files that may still be the one. There is always at least one.
struct Candidates<'a>(Vec<&'a SourceFile>);

/// `files` are all those of the hand-in. The error names the doubt that is left.
/// Also says whether that is a guess.
pub fn choose<'a>(
    candidates: Vec<&'a SourceFile>,
    files: &'a [SourceFile],
    &Sought { usual_names, must_read_input }: &Sought,
) -> Result<(&'a SourceFile, bool), String> {
    let mut files: Vec<_> = files.iter().collect();
    let versions = Versions::among(&files);
    files.sort_by_cached_key(|file| versions.staleness(file));
    let reads_input =
        |file: &SourceFile| file.with_needs(&files).iter().any(|part| part.outline().reads_input);
    let sounds_wrong = |file: &SourceFile| {
        versions.is_backup(file)
            || names::is_test(file)
            || names::sounds_like_backup(file)
            || names::is_aid(file) && !names::is_called(file, usual_names)
    };
    let has_likelier = candidates.iter().any(|file| !sounds_wrong(file));
    let mut left = Candidates(candidates);
    // What never reads the case cannot solve it, whatever its name. Some languages do not show that.
    if must_read_input {
        left.prefer(|file| {
            file.outline().is_entry && (file.syntax() == Syntax::Other || reads_input(file))
        });
    }
    left.prefer(|file| !versions.is_backup(file));
    left.prefer(|file| file.outline().is_entry);
    left.prefer(|file| !names::is_test(file));
    left.prefer(|file| !names::sounds_like_backup(file));
    left.prefer(|file| !names::is_aid(file) || names::is_called(file, usual_names));
    left.prefer(reads_input);
    left.drop_duplicates(&files);
    if let Some(named) = left.named(usual_names) {
        return Ok((named, !rivals(named, &left.0, &files).is_empty()));
    }
    // A module may have a `main` of its own, to try it with.
    let used: Vec<_> =
        left.0.iter().flat_map(|file| file.with_needs(&files).split_off(1)).collect();
    left.prefer(|file| !used.iter().any(|&other| ptr::eq(other, file)));

    match left.0[..] {
        [one, other, ..] if one.outline().is_entry => Err(format!(
            "expected one program, found {}, such as {} and {}; remove one, or call the right one `main`",
            left.0.len(),
            printable(&one.name),
            printable(&other.name)
        )),
        // If none has a `main`, building or running any of them says so.
        _ => Ok((left.0[0], has_likelier && sounds_wrong(left.0[0]))),
    }
}

/// The other programs among `candidates`: those that are neither a part nor a copy of `chosen`.
pub fn rivals(
    chosen: &SourceFile,
    candidates: &[&SourceFile],
    files: &[&SourceFile],
) -> Vec<PathBuf> {
    let (parts, text) = (chosen.with_needs(files), chosen.text());
    let is_part = |file: &SourceFile| {
        let name = file.name.file_name().unwrap_or_default().to_string_lossy();
        parts.iter().any(|part| part.name == file.name)
            || (chosen.syntax() == Syntax::Other && text.contains(&*name))
    };
    let is_program = |file: &SourceFile| {
        file.outline().is_entry || names::is_called(file, &["main"]) && file.outline().reads_input
    };
    let others = candidates.iter().filter(|file| is_program(file) && !is_part(file));
    others.filter(|file| file.text() != text).map(|file| file.name.clone()).collect()
}

impl<'a> Candidates<'a> {
    /// Keeps those that pass the test, unless none does.
    fn prefer(&mut self, test: impl Fn(&SourceFile) -> bool) {
        if self.0.len() > 1 && self.0.iter().any(|file| test(file)) {
            self.0.retain(|file| test(file));
        }
    }

    /// Students upload a file twice, as `a.py` and `a (1).py`, or both loose and in an archive.
    fn drop_duplicates(&mut self, files: &[&'a SourceFile]) {
        let has_one_version = |part: &&SourceFile| {
            let mut namesakes = files.iter().filter(|other| original(other) == original(part));
            namesakes.all(|other| other.text() == part.text())
        };
        let lies_in = |folder: &Path, part: &SourceFile| {
            files.iter().any(|other| other.folder() == folder && original(other) == original(part))
        };
        // The copy to keep is one that has what it needs beside it.
        self.0.sort_by_cached_key(|file| {
            let is_whole = file.with_needs(files).iter().all(|part| lies_in(file.folder(), part));
            (!is_whole, file.stem().ends_with(')'))
        });
        let mut kept = Vec::new();
        self.0.retain(|file| {
            let is_copy = kept.contains(&original(file))
                && file.with_needs(files).iter().all(has_one_version);
            kept.push(original(file));
            !is_copy
        });
    }

    /// The one with a usual name, if no other lies higher or could be another version of it.
    fn named(&self, usual_names: &[&str]) -> Option<&'a SourceFile> {
        let mut called = self.0.iter().filter(|file| names::is_called(file, usual_names));
        let (Some(&only), None) = (called.next(), called.next()) else { return None };
        let is_top = self.0.iter().all(|file| file.name.starts_with(only.folder()));
        let stem = only.stem().to_lowercase();
        (is_top && usual_names.contains(&stem.trim_matches('_'))).then_some(only)
    }
}
