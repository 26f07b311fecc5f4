//! What a file's name says of it: that a tool wrote it, or that it is a backup, a test or an aid.

use std::collections::HashMap;
use std::ffi::{OsStr, OsString};
use std::path::{Path, PathBuf};

use super::file::SourceFile;
use crate::programs::languages::extension_of;

/// Folders that build tools and package managers fill.
const GENERATED: [&str; 7] =
    ["CMakeFiles", "_deps", "target", "venv", "site-packages", "node_modules", "__pycache__"];
/// With the words that file managers add to a copy in some common languages.
const BACKUP: [&str; 10] =
    ["backup", "backups", "bak", "copy", "kopie", "copie", "copia", "副本", "old", "orig"];
const TEST: [&str; 5] = ["test", "tests", "tester", "testing", "conftest"];
/// What students write to try, time or draw their program.
const AID: [&str; 20] = [
    "gen",
    "generate",
    "generator",
    "brute",
    "bruteforce",
    "naive",
    "stress",
    "check",
    "checker",
    "validator",
    "bench",
    "benchmark",
    "plot",
    "visualize",
    "setup",
    "build",
    "demo",
    "example",
    "scratch",
    "template",
];

/// Leaves out what lies in generated folders, unless every source does.
pub fn drop_generated(files: &mut Vec<SourceFile>, is_source: impl Fn(&SourceFile) -> bool) {
    let environments = files.iter().filter(|file| file.name.ends_with("pyvenv.cfg"));
    let environments: Vec<PathBuf> = environments.map(|file| file.folder().into()).collect();
    let is_own = |file: &SourceFile| {
        !file.folder().iter().any(|folder| GENERATED.iter().any(|&name| folder == name))
            && !environments.iter().any(|root| root != Path::new("") && file.name.starts_with(root))
    };
    let has_sources = files.iter().any(&is_source);
    if files.iter().any(|file| is_own(file) && is_source(file) == has_sources) {
        files.retain(is_own);
    }
}

/// For each name without its marks of a backup, the fewest marks that a file of that name has.
pub struct Versions(HashMap<Unmarked, usize>);

type Unmarked = (Vec<String>, Option<OsString>);

impl Versions {
    pub fn among(files: &[&SourceFile]) -> Self {
        let mut fewest = HashMap::new();
        for file in files {
            let least = fewest.entry(unmarked(file)).or_insert(usize::MAX);
            *least = marks(file).min(*least);
        }
        Self(fewest)
    }

    /// It is marked as a backup, and the file that it is a backup of is there too.
    pub fn is_backup(&self, file: &SourceFile) -> bool {
        self.0.get(&unmarked(file)).is_some_and(|&fewest| fewest < marks(file))
    }

    /// Least for a file that is surely no backup.
    pub fn staleness(&self, file: &SourceFile) -> impl Ord + use<> {
        (self.is_backup(file), sounds_like_backup(file))
    }
}

fn marks(file: &SourceFile) -> usize {
    path_words(file).filter(|word| BACKUP.contains(&&**word)).count()
}

fn unmarked(file: &SourceFile) -> Unmarked {
    let mut words = words(&file.stem());
    let is_mark = |word: &String| BACKUP.contains(&&**word);
    // What follows the mark only numbers or dates it.
    let end = words.iter().skip(1).position(is_mark).map_or(words.len(), |at| at + 1);
    words.truncate(end);
    words.retain(|word| !is_mark(word));
    (words, file.name.extension().map(ToOwned::to_owned))
}

/// It is marked as a backup of something. A folder called `old` may hold other work altogether.
pub fn sounds_like_backup(file: &SourceFile) -> bool {
    let folders = words(&file.folder().to_string_lossy()).into_iter().filter(|word| word != "old");
    folders.chain(words(&file.stem())).any(|word| BACKUP.contains(&&*word))
}

/// `a (1).py` as `a.py`, which is its name before a browser saved it a second time.
pub fn original(file: &SourceFile) -> String {
    let stem = file.stem();
    let numbered = stem.strip_suffix(')').and_then(|stem| stem.rsplit_once('('));
    let stem = numbered.map_or(&*stem, |(stem, _)| stem.trim_end());
    format!("{stem}.{}", extension_of(&file.name).unwrap_or_default())
}

pub fn is_test(file: &SourceFile) -> bool {
    let is_test_folder = |folder: &OsStr| TEST.iter().any(|name| folder.eq_ignore_ascii_case(name));
    file.folder().iter().any(is_test_folder) || is_called(file, &TEST) || file.outline().is_test
}

pub fn is_aid(file: &SourceFile) -> bool {
    is_called(file, &AID)
}

/// Whether one of the words of its name is among `names`.
pub fn is_called(file: &SourceFile, names: &[&str]) -> bool {
    words(&file.stem()).iter().any(|word| names.contains(&&**word))
}

fn path_words(file: &SourceFile) -> impl Iterator<Item = String> {
    words(&file.folder().to_string_lossy()).into_iter().chain(words(&file.stem()))
}

/// `GraphTest_v2` is `graph`, `test`, `v` and `2`.
fn words(name: &str) -> Vec<String> {
    let letters: Vec<_> = name.chars().collect();
    let go_together = |&a: &char, &b: &char| {
        (a.is_numeric() && b.is_numeric())
            || (a.is_alphabetic() && b.is_alphabetic() && !(a.is_lowercase() && b.is_uppercase()))
    };
    let words = letters.chunk_by(go_together).filter(|word| word[0].is_alphanumeric());
    words.map(|word| String::from_iter(word).to_lowercase()).collect()
}
