//! The points that `[[grade.groups]]` give.

use std::collections::{HashMap, HashSet};

use problems::text::{counted, printable, quoted};

use super::local::Locals;
use super::patterns::{Names, Patterns};
use super::terms::Terms;
use crate::overrides::{GroupSetting, Scoring};
use crate::points::{Group, cases_needed};

const MOST_POINTS: f64 = 1e6;

/// None if no file has groups. The error says what is wrong in one.
pub fn of(
    locals: &Locals,
    patterns: &Patterns,
    terms: &[Terms],
    notes: &mut Vec<String>,
) -> Result<Option<Group>, String> {
    let mut groups = Vec::new();
    for (file, settings, cases) in locals.by_origin("groups", |grade| grade.groups.as_deref()) {
        let found = in_file(settings, &patterns.names(file, &cases), notes);
        groups.extend(found.map_err(|fault| format!("{}: {fault}", printable(file)))?);
    }
    if groups.is_empty() {
        return Ok(None);
    }
    let points = Group::sum_of(groups);
    if points.max() == 0.0 {
        return Err("flowd.toml: expected `points` in at least one group".into());
    }
    let grouped: HashSet<_> = points.cases().into_iter().collect();
    let is_left_out = |case: &usize| !grouped.contains(case) && !terms[*case].is_shown;
    let left_out: Vec<_> = (0..terms.len()).filter(is_left_out).collect();
    if let Some(&first) = left_out.first() {
        let (cases, first) = (counted(left_out.len(), "case"), printable(patterns.input(first)));
        notes.push(format!("no group gives points for {cases}, such as {first}"));
    }
    Ok(Some(points))
}

fn in_file(
    settings: &[GroupSetting],
    names: &Names,
    notes: &mut Vec<String>,
) -> Result<Vec<Group>, String> {
    let mut by_name = HashMap::new();
    for setting in settings {
        let name = quoted(&setting.name);
        let members = names.select(&setting.cases, notes);
        if members.is_empty() {
            return Err(format!("the group {name} matches no case"));
        } else if !(0.0..=MOST_POINTS).contains(&setting.points) {
            return Err(format!("expected 0 to {MOST_POINTS} points for the group {name}"));
        } else if by_name.insert(&*setting.name, (members, setting.needs.clone())).is_some() {
            return Err(format!("two groups are called {name}"));
        }
    }
    let find = |name: &str| {
        let by_pattern = || (Vec::from_iter(names.matching(name)), Vec::new());
        Some(by_name.get(name).cloned().unwrap_or_else(by_pattern))
            .filter(|(all, _)| !all.is_empty())
    };
    let group = |setting: &GroupSetting| {
        let needs = cases_needed(setting.needs.clone(), find).map_err(|name| {
            format!("`needs` names {}, which is no group or case", quoted(&name))
        })?;
        let (members, _) = &by_name[&*setting.name];
        let group = match setting.scoring {
            Scoring::All => Group::all(members, setting.points),
            Scoring::Each => Group::each(members, setting.points),
        };
        Ok(Group { name: Some(printable(&setting.name)), needs, ..group })
    };
    settings.iter().map(group).collect()
}
