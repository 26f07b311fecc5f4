//! Points in the `legacy` format: every folder is a group, and inherits each key that it lacks.

use std::path::Path;

use anyhow::{Result, bail};
use problems::text::{printable, quoted};

use super::folders::{Entry, Folders};
use crate::package::keys::number;
use crate::points::{Group, Item, PassesIf, Rule, Worth};

pub fn read(folders: &Folders, cases: &[usize], validator_scores: bool) -> Result<Group> {
    group(folders, &folders.data, cases, validator_scores)
}

fn group(
    folders: &Folders,
    folder: &Path,
    cases: &[usize],
    validator_scores: bool,
) -> Result<Group> {
    let value = |key, parse| folders.nearest(folder, key).value(key, parse);
    let mut group = Group {
        most: value("range", top_of_range)?,
        stops_at_failure: !folders.nearest(folder, "on_reject").says("on_reject", "continue"),
        ..Group::default()
    };
    let grader = folders.nearest(folder, "grader_flags");
    for flag in grader.words("grader_flags") {
        match flag.as_str() {
            "sum" => group.rule = Rule::Sum,
            "avg" => group.rule = Rule::Mean,
            "min" => group.rule = Rule::Least,
            "max" => group.rule = Rule::Greatest,
            "worst_error" | "first_error" | "no_errors" => group.passes_if = PassesIf::AllPass,
            "always_accept" => group.passes_if = PassesIf::Always,
            "accept_if_any_accepted" | "ignore_sample" => {}
            // They are a custom grader's, which has its own note.
            _ if folders.nearest(folder, "grading").says("grading", "custom") => {}
            other => bail!("{}: unknown grader flag {}", printable(&grader.file), quoted(other)),
        }
    }
    if group.passes_if == PassesIf::AllPass && grader.says("grader_flags", "accept_if_any_accepted")
    {
        group.passes_if = PassesIf::AnyPasses;
    }

    let right = value("accept_score", number)?.unwrap_or(1.0);
    let worth = Worth {
        is_stated: true,
        right,
        wrong: value("reject_score", number)?.unwrap_or(0.0),
        most: if validator_scores { group.most.unwrap_or(f64::INFINITY) } else { right },
    };
    let ignored = grader.says("grader_flags", "ignore_sample").then(|| folders.data.join("sample"));
    for entry in folders.entries(folder, cases) {
        match entry {
            Entry::Case(case) => {
                group.name = Some(folders.name(folder));
                group.items.push(Item::Case(case, worth));
            }
            Entry::Folder(inner, _) if Some(&inner) == ignored.as_ref() => {}
            Entry::Folder(inner, cases) => group.items.push(Item::Group(self::group(
                folders,
                &inner,
                &cases,
                validator_scores,
            )?)),
        }
    }
    Ok(group)
}

fn top_of_range(range: &str) -> Result<f64> {
    match range.split_once(' ').and_then(|(_, top)| top.parse::<f64>().ok()) {
        Some(top) if top >= 0.0 => Ok(top),
        _ => bail!("expected two numbers, such as `0 100`"),
    }
}
