//! How a suite is graded: the [`terms`] of each case, and the points for the whole.
//!
//! Flags beat `flowd.toml`, which beats a package's own settings, which beat the config.

mod groups;
mod local;
mod patterns;
mod terms;

use std::collections::{BTreeSet, HashSet};
use std::path::PathBuf;
use std::time::Duration;

use anyhow::{Result, ensure};
use problems::settings::{Assignment, Layers};
use problems::text::{counted, printable, quoted};

pub use self::terms::{CheckerChoice, Terms};

use self::local::Locals;
use self::patterns::Patterns;
use crate::cases::suite::{Case, Suite};
use crate::cases::survey::{KindChoice, Survey};
use crate::files::listing::PassedOver;
use crate::overrides::Overrides;
use crate::package::Package;
use crate::points::Group;
use crate::programs::Languages;
use crate::settings::Rules;
use crate::verdict::Stopped;

/// The settings that come from outside the suite, the config aside.
#[derive(Default)]
pub struct Given {
    /// Those of the folders around it.
    pub above: Layers,
    /// `--set`, which counts as the nearest `flowd.toml`.
    pub assignments: Vec<Assignment>,
    pub flags: Overrides,
}

pub struct Plan {
    /// For what is done once for the whole suite, such as compiling. They are the first case's.
    pub rules: Rules,
    /// What every case is taken for, if that is the same.
    kind: KindChoice,
    pub cases: Vec<Terms>,
    pub points: Group,
    /// Whether they come from settings.
    pub states_points: bool,
    /// The suite's files that settings came from.
    pub sources: BTreeSet<PathBuf>,
    /// Whether the config's time limit stands in for one that a package does not state.
    lacks_time_limit: bool,
    pub notes: Vec<String>,
    /// What is wrong in a `flowd.toml`.
    pub faults: Vec<String>,
    /// Why no submission can be graded, though the answer files can still be audited.
    pub obstacles: Vec<String>,
}

impl Plan {
    /// Also passes over the suite's strays, since the kind that is named decides what they are.
    pub fn settle(
        suite: &mut Suite,
        rules: &Rules,
        given: &Given,
        stop: &(dyn Fn() -> bool + Sync),
    ) -> Result<Self, Stopped> {
        let Given { above, assignments, flags } = given;
        let locals = Locals::read(suite, above, assignments);
        let kind = flags.kind.or(locals.shared_kind()).unwrap_or_default();
        let is_described = |suite: &Suite, case: &Case| locals.describe(suite, case, &rules.limits);
        Survey { rules, choice: kind, stop }.pass_over_strays(suite, is_described)?;

        // The cases have new places now.
        let (locals, packages) = (Locals::read(suite, above, assignments), Package::all_in(suite));
        let patterns = Patterns::new(suite, &packages);
        let mut plan = Self {
            rules: rules.clone(),
            kind,
            cases: suite.cases.iter().map(|case| Terms::usual(case, rules)).collect(),
            points: Group::usual(suite.cases.len()),
            states_points: false,
            sources: BTreeSet::new(),
            lacks_time_limit: false,
            notes: Vec::new(),
            faults: locals.faults.clone(),
            obstacles: Vec::new(),
        };
        packages.iter().for_each(|package| plan.follow_package(package));
        plan.follow_locals(&locals, &patterns);
        plan.cases.iter_mut().for_each(|terms| terms.apply(flags));

        match groups::of(&locals, &patterns, &plan.cases, &mut plan.notes) {
            Ok(Some(points)) => plan.give(points),
            Ok(None) => plan.take_points_of(&packages),
            Err(fault) => plan.faults.push(fault),
        }
        let mut packaged = packages.iter().flat_map(|package| package.cases.keys());
        plan.lacks_time_limit = packaged.any(|&case| !plan.cases[case].states_time_limit);
        if let Some(first) = plan.cases.first() {
            plan.rules.grade = first.settings.clone();
        }
        plan.note_idle_settings(suite, &packages, flags);
        for remarks in [&mut plan.notes, &mut plan.faults] {
            let mut seen = HashSet::new();
            remarks.retain(|remark| seen.insert(remark.clone()));
        }
        Ok(plan)
    }

    pub fn survey<'a>(&'a self, stop: &'a (dyn Fn() -> bool + Sync)) -> Survey<'a> {
        Survey { rules: &self.rules, choice: self.kind, stop }
    }

    /// The checker that some or all of the cases use.
    pub fn checker(&self) -> Result<Option<&CheckerChoice>> {
        let mut checkers = self.cases.iter().filter_map(|terms| terms.checker.as_ref());
        let Some(first) = checkers.next() else { return Ok(None) };
        ensure!(
            checkers.all(|other| other.is_same_program(first)),
            "the suite has several checkers; grade each problem's folder on its own"
        );
        Ok(Some(first))
    }

    /// For each case, unless it has no checker.
    pub fn checker_arguments(&self) -> Vec<Option<Vec<String>>> {
        self.cases.iter().map(|terms| Some(terms.checker.as_ref()?.arguments.clone())).collect()
    }

    /// The longest that any case states.
    pub fn stated_time_limit(&self) -> Option<Duration> {
        let stating = self.cases.iter().filter(|terms| terms.states_time_limit);
        stating.map(|terms| terms.settings.time_limit).max()
    }

    /// For the cases that state none, in place of the config's.
    pub fn fall_back_on_time_limit(&mut self, limit: Duration) {
        let silent = self.cases.iter_mut().filter(|terms| !terms.states_time_limit);
        silent.for_each(|terms| terms.settings.time_limit = limit);
        self.lacks_time_limit = false;
    }

    /// For a run of programs.
    pub fn note_on_time_limit(&self) -> Option<String> {
        self.lacks_time_limit.then(|| {
            format!(
                "the package states no time limit, and flowd derives none from its solutions; \
                 the config's {:?} applies unless you give --time-limit",
                self.rules.grade.time_limit
            )
        })
    }

    fn follow_package(&mut self, package: &Package) {
        package.cases.iter().for_each(|(&case, overrides)| self.cases[case].apply(overrides));
        self.sources.extend(package.files.iter().cloned());
        self.notes.extend_from_slice(&package.notes);
        self.obstacles.extend(package.obstacle.clone());
    }

    fn follow_locals(&mut self, locals: &Locals, patterns: &Patterns) {
        self.sources.extend(locals.files.iter().cloned());
        for local in &locals.all {
            for &case in &local.cases {
                self.cases[case].apply(&local.grade);
                self.cases[case].layers = local.layers.clone();
            }
        }
        for (file, show, cases) in locals.by_origin("show", |grade| grade.show.as_deref()) {
            cases.iter().for_each(|&case| self.cases[case].is_shown = false);
            let shown = patterns.names(file, &cases).select(show, &mut self.notes);
            shown.into_iter().for_each(|case| self.cases[case].is_shown = true);
        }
    }

    fn note_idle_settings(&mut self, suite: &Suite, packages: &[Package], flags: &Overrides) {
        for PassedOver { path, .. } in &suite.passed_over {
            let is_kattis =
                ["testdata.yaml", "test_group.yaml"].iter().any(|name| path.ends_with(name));
            if is_kattis && !packages.iter().any(|package| path.starts_with(&package.root)) {
                let path = printable(path);
                self.notes
                    .push(format!("{path} was not read; grade the folder that holds problem.yaml"));
            }
        }
        let languages = Languages::with(&self.rules.grade.languages);
        let known = languages.names();
        let named = self.cases.iter().flat_map(|terms| terms.settings.time_factor.keys());
        for name in named
            .collect::<BTreeSet<_>>()
            .into_iter()
            .filter(|name| !known.contains(&name.as_str()))
        {
            let (name, known) = (quoted(name), known.join(", "));
            self.notes.push(format!("time_factor names {name}, but the languages are {known}"));
        }
        let compares = flags.case_sensitive.is_some()
            || flags.absolute_tolerance.or(flags.relative_tolerance).is_some();
        if compares && self.cases.iter().all(|terms| terms.checker.is_some()) {
            self.notes
                .push("the checker decides, so flags for comparing text have no effect".into());
        }
    }

    fn give(&mut self, points: Group) {
        (self.points, self.states_points) = (points, true);
    }

    fn take_points_of(&mut self, packages: &[Package]) {
        let Some(points) = packages.iter().find_map(|package| package.points.as_ref()) else {
            return;
        };
        let why_not = match (packages, points.max()) {
            ([_, _, ..], _) => format!("the suite holds {}", counted(packages.len(), "package")),
            (_, 0.0) => "they come to 0".into(),
            (_, f64::INFINITY) => "they have no maximum".into(),
            _ => return self.give(points.clone()),
        };
        self.notes.push(format!(
            "flowd does not honour the package's points, since {why_not}; each case is worth the same"
        ));
    }
}
