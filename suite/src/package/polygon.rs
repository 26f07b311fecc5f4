//! A Polygon package's `problem.xml`.

use std::collections::{BTreeMap, HashMap};
use std::path::{Path, PathBuf};

use anyhow::{Result, anyhow, ensure};
use problems::text::{self, counted, printable, quoted};
use problems::units;

use super::contents::Package;
use super::keys::{number, parsed, with_unit};
use super::shelf::Shelf;
use super::xml::Element;
use crate::overrides::Overrides;
use crate::points::{Group, Item, Worth, cases_needed};
use crate::programs::Protocol;
use crate::settings::Tolerance;

/// testlib's checkers that only compare words, each with its case sensitivity and its tolerance.
/// flowd does the same with no compiler, and then a flag can change the tolerance.
const STANDARD_CHECKERS: [(&str, bool, Option<f64>); 7] = [
    ("std::wcmp.cpp", true, None),
    ("std::ncmp.cpp", true, None),
    ("std::yesno.cpp", false, None),
    ("std::nyesno.cpp", false, None),
    ("std::rcmp4.cpp", true, Some(1e-4)),
    ("std::rcmp6.cpp", true, Some(1e-6)),
    ("std::rcmp9.cpp", true, Some(1e-9)),
];

struct Test<'a> {
    case: usize,
    group: Option<&'a str>,
    points: f64,
}

pub fn read(shelf: &Shelf, package: &mut Package, cases: &[usize]) -> Result<()> {
    let file = package.root.join("problem.xml");
    let name = printable(&file);
    let document = Element::parse(&text::decode(&shelf.read(&file)?.unwrap_or_default()))
        .map_err(|error| anyhow!("{name}: {}", printable(error.to_string())))?;
    // Other judges have a `problem.xml` of their own.
    let Some(judging) = document.first("problem/judging") else { return Ok(()) };
    let is_interactive = document.first("problem/assets/interactor").is_some();
    ensure!(!is_interactive, "{name}: flowd cannot grade interactive problems");
    let runs_once = judging.get("run-count").is_none_or(|count| count == "1");
    ensure!(runs_once, "{name}: flowd cannot grade problems that run a program twice");
    package.files.push(file.clone());

    let mut testsets = judging.all("testset");
    testsets.sort_by_key(|testset| testset.get("name") != Some("tests"));
    let Some((testset, others)) = testsets.split_first() else { return Ok(()) };
    for what in not_honoured(judging, testset, others) {
        package.cannot_honour(&file, what);
    }
    let limit = |name| testset.first(name).map(|limit| &*limit.text);
    let milliseconds = |text: &str| with_unit(text, "ms", units::parse_time);
    let bytes = |text: &str| with_unit(text, "B", units::parse_memory);
    let whole = Overrides {
        time_limit: value(&file, "time-limit", limit("time-limit"), milliseconds)?,
        memory_limit: value(&file, "memory-limit", limit("memory-limit"), bytes)?,
        is_shown: Some(false),
        ..checking(&document, &package.root)
    };
    package.cases.extend(cases.iter().map(|&case| (case, whole.clone())));

    let by_path: HashMap<_, _> = cases.iter().map(|&case| (shelf.input(case), case)).collect();
    let pattern = testset.first("input-path-pattern").map_or("tests/%02d", |it| it.text.trim());
    let (listed, mut tests) = (testset.all("tests/test"), Vec::new());
    for (place, test) in (1..).zip(&listed) {
        let Some(&case) = by_path.get(&*package.root.join(numbered(pattern, place))) else {
            continue;
        };
        let is_shown = Some(test.get("sample") == Some("true"));
        package.cases.insert(case, Overrides { is_shown, ..whole.clone() });
        let points = value(&file, "points", test.get("points"), number)?.unwrap_or(0.0);
        tests.push(Test { case, group: test.get("group"), points });
    }
    if tests.len() < listed.len() {
        let (listed, found) = (counted(listed.len(), "test"), tests.len());
        package.notes.push(format!(
            "{name} lists {listed}, but the package holds {found}; Polygon's full package has them all"
        ));
    }
    package.points = Some(points(&file, testset, &tests)?).filter(|points| points.max() > 0.0);
    Ok(())
}

fn value<T>(
    file: &Path,
    key: &str,
    text: Option<&str>,
    parse: fn(&str) -> Result<T>,
) -> Result<Option<T>> {
    text.map(|text| parsed(file, key, text, parse)).transpose()
}

/// `tests/%02d` as `tests/07`.
pub fn numbered(pattern: &str, place: usize) -> String {
    let (before, rest) = pattern.split_once('%').unwrap_or((pattern, ""));
    let (width, after) = rest.split_once('d').unwrap_or_default();
    let width = usize::from(width.parse::<u8>().unwrap_or(0));
    format!("{before}{place:0width$}{after}")
}

/// testlib adds a little, so that an error of exactly the tolerance passes.
fn as_testlib_allows(tolerance: f64) -> Tolerance {
    Tolerance(tolerance + 1e-15)
}

fn checking(document: &Element, root: &Path) -> Overrides {
    let checker = document.first("problem/assets/checker");
    let name = checker.and_then(|checker| checker.get("name"));
    match STANDARD_CHECKERS.iter().find(|(known, ..)| Some(*known) == name) {
        Some(&(_, case_sensitive, tolerance)) => Overrides {
            case_sensitive: Some(case_sensitive),
            absolute_tolerance: tolerance.map(as_testlib_allows),
            relative_tolerance: tolerance.map(as_testlib_allows),
            ..Overrides::default()
        },
        None => Overrides {
            checker: checker.map(|checker| source(checker).unwrap_or("check.cpp".into())),
            checker_folder: Some(root.to_owned()),
            checker_protocol: Some(Protocol::Testlib),
            ..Overrides::default()
        },
    }
}

pub fn source(program: &Element) -> Option<PathBuf> {
    program.first("source")?.get("path").map(Into::into)
}

fn not_honoured(judging: &Element, testset: &Element, others: &[&Element]) -> Vec<String> {
    let mut found = Vec::new();
    for (key, stream) in [("input-file", "stdin"), ("output-file", "stdout")] {
        if judging.get(key).is_some_and(|file| file != stream) {
            found.push(format!("`{key}`; programs use {stream}"));
        }
    }
    if judging.get("treat-points-from-checker-as-percent") == Some("true") {
        found.push("`treat-points-from-checker-as-percent`".into());
    }
    let hides = |group: &&Element| group.get("feedback-policy").is_some_and(|is| is != "complete");
    if testset.all("groups/group").iter().any(hides) {
        found.push("`feedback-policy`; feedback gives every verdict".into());
    }
    let names = others.iter().map(|other| quoted(other.get("name").unwrap_or_default()));
    found.extend(names.map(|name| format!("the settings of the testset {name}")));
    found
}

fn points(file: &Path, testset: &Element, tests: &[Test]) -> Result<Group> {
    let declared: HashMap<_, _> =
        testset.all("groups/group").into_iter().map(|group| (group.get("name"), group)).collect();
    let mut members: BTreeMap<_, Vec<&Test>> = BTreeMap::new();
    tests.iter().for_each(|test| members.entry(test.group).or_default().push(test));
    let cases = |name| members.get(&name).into_iter().flatten().map(|test| test.case).collect();
    let dependencies = |group: &Element| {
        let named = group.all("dependencies/dependency").into_iter();
        named.filter_map(|dependency| dependency.get("group").map(String::from)).collect()
    };
    let find = |name: &str| {
        let (&name, group) = declared.iter().find(|(known, _)| **known == Some(name))?;
        Some((cases(name), dependencies(group)))
    };

    let (mut groups, undeclared) = (Vec::new(), Element::default());
    for (&name, tests) in &members {
        let element = declared.get(&name).copied().unwrap_or(&undeclared);
        let stated = value(file, "points", element.get("points"), number)?;
        let sum: f64 = tests.iter().map(|test| test.points).sum();
        let cases: Vec<_> = cases(name);
        let group = match element.get("points-policy") {
            Some("complete-group") => Group::all(&cases, stated.unwrap_or(sum)),
            _ if sum == 0.0 => Group::each(&cases, stated.unwrap_or(0.0)),
            _ => {
                let items = tests.iter().map(|test| Item::Case(test.case, Worth::of(test.points)));
                Group { items: items.collect(), ..Group::default() }
            }
        };
        let needs = cases_needed(dependencies(element), find).map_err(|unknown| {
            anyhow!(
                "{}: a group depends on {}, which is no group",
                printable(file),
                quoted(&unknown)
            )
        })?;
        groups.push((cases[0], Group { name: name.map(printable), needs, ..group }));
    }
    groups.sort_by_key(|(first_case, _)| *first_case);
    Ok(Group::sum_of(groups.into_iter().map(|(_, group)| group)))
}
