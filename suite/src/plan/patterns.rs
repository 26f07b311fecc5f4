//! Choosing cases by patterns such as `secret/small/*`.

use std::collections::{BTreeMap, BTreeSet};
use std::ops::Bound;
use std::path::Path;

use glob::{MatchOptions, Pattern};
use problems::text::{printable, quoted};

use crate::cases::suite::Suite;
use crate::files::dir::{lineage, parent};
use crate::package::Package;

pub struct Patterns<'a> {
    suite: &'a Suite,
    package_roots: Vec<&'a Path>,
}

/// Some cases under every name that a pattern in `file` may give them.
pub struct Names<'a> {
    file: &'a Path,
    cases: BTreeMap<String, Vec<usize>>,
}

impl<'a> Patterns<'a> {
    pub fn new(suite: &'a Suite, packages: &'a [Package]) -> Self {
        Self { suite, package_roots: packages.iter().map(|package| &*package.root).collect() }
    }

    pub fn input(&self, case: usize) -> &Path {
        &self.suite.cases[case].input
    }

    /// A name starts from the file's folder or a package's, or from the `data` folder in either.
    /// It is an input, with or without its extension, or a folder above it.
    pub fn names<'f>(&self, file: &'f Path, cases: &[usize]) -> Names<'f> {
        let roots = self.package_roots.iter().copied().chain([parent(file)]);
        let starts: Vec<_> = roots.flat_map(|root| [root.to_owned(), root.join("data")]).collect();
        let mut names = Names { file, cases: BTreeMap::new() };
        for &case in cases {
            for path in starts.iter().filter_map(|start| self.input(case).strip_prefix(start).ok())
            {
                for name in lineage(path).chain([&*path.with_extension("")]) {
                    names.cases.entry(name.to_string_lossy().into_owned()).or_default().push(case);
                }
            }
        }
        names
    }
}

impl Names<'_> {
    /// The cases that any of the patterns match. One that matches none gets a note.
    pub fn select(&self, patterns: &[String], notes: &mut Vec<String>) -> Vec<usize> {
        let mut selected = BTreeSet::new();
        for pattern in patterns {
            let matching = self.matching(pattern);
            if matching.is_empty() {
                notes.push(format!(
                    "{}: {} matches no case",
                    printable(self.file),
                    quoted(pattern)
                ));
            }
            selected.extend(matching);
        }
        selected.into_iter().collect()
    }

    pub fn matching(&self, pattern: &str) -> BTreeSet<usize> {
        let text = pattern.trim_start_matches("./").trim_end_matches('/');
        let Ok(pattern) = Pattern::new(text) else { return BTreeSet::new() };
        let options = MatchOptions { require_literal_separator: true, ..MatchOptions::new() };
        // Only names that start as the pattern does are tried, so that many groups stay quick.
        let start = text.split(['*', '?', '[']).next().unwrap_or_default();
        let later = self.cases.range::<str, _>((Bound::Included(start), Bound::Unbounded));
        (later.take_while(|(name, _)| name.starts_with(start)))
            .filter(|(name, _)| pattern.matches_with(name, options))
            .flat_map(|(_, cases)| cases.iter().copied())
            .collect()
    }
}
