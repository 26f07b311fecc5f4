//! Which settings and which other tables belong with a file. The caller does the reading and listing.
//!
//! Paths are relative to the root, where the search stops.

use std::borrow::Borrow;
use std::collections::{BTreeMap, HashMap};
use std::ffi::{OsStr, OsString};
use std::io::{self, ErrorKind, Read};
use std::path::{Path, PathBuf};

use crate::litter::is_litter;
use crate::settings::{FILE_NAME, Layers};
use crate::table::{self, Group, Scope, Standing, Summary};

/// Where a file's settings may be, the farthest first.
pub fn candidates(file: &Path) -> Vec<PathBuf> {
    let folder = file.parent().unwrap_or(Path::new(""));
    let mut paths: Vec<_> = folder.ancestors().map(|above| above.join(FILE_NAME)).collect();
    paths.reverse();
    paths.push(file.with_added_extension(FILE_NAME));
    paths
}

/// The folder or the file that a file of settings applies to.
pub fn scope_of(settings: &Path) -> PathBuf {
    match settings.parent() {
        Some(folder) if settings.ends_with(FILE_NAME) => folder.to_owned(),
        _ => settings.with_extension("").with_extension(""),
    }
}

pub fn for_file<R: Read>(
    file: &Path,
    mut open: impl FnMut(&Path) -> io::Result<R>,
) -> io::Result<Layers> {
    use ErrorKind::{InvalidFilename, IsADirectory, NotADirectory, NotFound};
    let mut layers = Layers::default();
    for path in candidates(file) {
        if let Err(error) = open(&path).and_then(|opened| layers.read_file(&path, opened))
            && !matches!(error.kind(), NotFound | InvalidFilename | IsADirectory | NotADirectory)
        {
            return Err(error);
        }
    }
    Ok(layers)
}

/// A folder's tables, by the family that their names put them in.
pub struct Families(HashMap<String, Vec<OsString>>);

impl Families {
    pub fn among(names: impl IntoIterator<Item = OsString>) -> Self {
        let mut families: HashMap<_, Vec<_>> = HashMap::new();
        let is_own_table = |name: &OsString| table::is_table(name) && !is_litter(name.as_ref());
        for name in names.into_iter().filter(is_own_table) {
            families.entry(table::family(&name)).or_default().push(name);
        }
        Self(families)
    }
}

/// The tables that could be one problem with a file, itself among them.
pub fn kin<F: Borrow<Families>>(
    name: &OsStr,
    settings: &Layers,
    families: impl FnOnce() -> F,
) -> Vec<OsString> {
    let listed = table::listed_with(name, settings);
    if !listed.is_empty() || !table::is_table(name) {
        return listed;
    }
    families().borrow().0.get(&table::family(name)).cloned().unwrap_or_default()
}

/// The problem that a file is part of, among loose tables. One that it leads comes first.
pub fn group_of(name: &OsStr, kin: &[Summary]) -> Option<Group> {
    let groups = table::group(kin, Scope::Loose).into_iter();
    let own = groups.filter(|group| group.files.iter().any(|file| file == name));
    own.min_by_key(|group| group.files[0] != name)
}

/// Whether a file in a folder of tables is worth reading.
pub fn could_be_table(file: &Path) -> bool {
    table::is_table(file.as_os_str())
        || file.extension().is_some_and(|it| it == "txt" || it == "dat")
}

/// What the tables in a folder, and in those below it, come to.
pub struct Found<'a> {
    /// Each with its folder. If no table is a flow problem, these are the groups that say why.
    pub groups: Vec<(&'a Path, Group)>,
    /// The tables that play no part in any problem.
    pub idle: Vec<PathBuf>,
}

pub fn groups_among<'a>(files: impl IntoIterator<Item = (&'a Path, Summary)>) -> Found<'a> {
    let mut folders: BTreeMap<_, Vec<_>> = BTreeMap::new();
    for (file, summary) in files {
        if table::is_table(summary.name()) || summary.is_table() {
            folders.entry(file.parent().unwrap_or(Path::new(""))).or_default().push(summary);
        }
    }
    let groups = folders.iter().flat_map(|(&folder, tables)| {
        table::group(tables, Scope::Folder).into_iter().map(move |group| (folder, group))
    });
    let (idle, problems): (Vec<_>, Vec<_>) =
        groups.partition(|(_, group)| matches!(group.standing, Standing::NoProblem(_)));
    if problems.is_empty() {
        return Found { groups: idle, idle: Vec::new() };
    }
    let idle = idle.iter().map(|(folder, group)| folder.join(&group.files[0])).collect();
    Found { groups: problems, idle }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn the_search_runs_from_the_root_to_the_file() {
        let expected = ["flowd.toml", "a/flowd.toml", "a/b/flowd.toml", "a/b/x.csv.flowd.toml"];
        assert_eq!(candidates(Path::new("a/b/x.csv")), expected.map(PathBuf::from));
        assert_eq!(candidates(Path::new("x")), ["flowd.toml", "x.flowd.toml"].map(PathBuf::from));
    }
}
