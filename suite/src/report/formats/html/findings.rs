//! Grouping failures that are the same.

use std::cmp::Reverse;
use std::collections::HashMap;
use std::hash::Hash;

use crate::report::results::Report;
use crate::report::row::Row;
use crate::report::standing::Standing;
use crate::verdict::{Mark, Verdict};

/// The submissions or the cases that share a verdict and its reason.
pub struct Finding<'a, T> {
    pub mark: &'a Mark,
    pub sharers: Vec<T>,
}

/// By the submissions' columns.
pub fn by_case(row: &Row) -> Vec<Finding<'_, usize>> {
    findings(row.marks.iter().zip(0..))
}

pub fn by_student(report: &Report, column: usize) -> Vec<Finding<'_, &Row>> {
    findings(report.rows.iter().map(|row| (&row.marks[column], row)))
}

/// The sets of students who fail the same cases with the same verdicts, and so may share a mistake.
pub fn alike<'s, 'r>(report: &Report, members: &'s [Standing<'r>]) -> Vec<Vec<&'s Standing<'r>>> {
    let verdicts = |standing: &&Standing| -> Vec<Verdict> {
        report.rows.iter().map(|row| row.marks[standing.column].verdict).collect()
    };
    let failing = members.iter().filter(|standing| standing.smallest_failure.is_some());
    let mut sets = grouped(failing, verdicts);
    sets.retain(|set| set.len() > 1);
    sets
}

/// The compiler's message stands elsewhere, once.
fn findings<'a, T>(marks: impl Iterator<Item = (&'a Mark, T)>) -> Vec<Finding<'a, T>> {
    let failures = marks.filter(|(mark, _)| mark.fails() && mark.verdict != Verdict::CompileError);
    let groups = grouped(failures, |&(mark, _)| (mark.verdict, &mark.reason));
    let finding = |group: Vec<(&'a Mark, T)>| Finding {
        mark: group[0].0,
        sharers: group.into_iter().map(|(_, sharer)| sharer).collect(),
    };
    groups.into_iter().map(finding).collect()
}

/// The largest group first, and otherwise in the items' order.
fn grouped<T, K: Hash + Eq>(items: impl Iterator<Item = T>, key: impl Fn(&T) -> K) -> Vec<Vec<T>> {
    let (mut groups, mut places) = (Vec::<Vec<T>>::new(), HashMap::new());
    for item in items {
        let place = *places.entry(key(&item)).or_insert(groups.len());
        groups.resize_with(groups.len().max(place + 1), Vec::new);
        groups[place].push(item);
    }
    groups.sort_by_key(|group| Reverse(group.len()));
    groups
}
