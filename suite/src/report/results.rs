//! What a run found: a mark for each submission and case, and a score for each submission.

use std::collections::BTreeMap;
use std::time::Duration;

use problems::text::{counted, printable};

use super::doubt::Doubt;
use super::row::Row;
use crate::cases::suite::Suite;
use crate::class::labels::ANSWERS;
use crate::class::members::{Class, Member};
use crate::files::listing::{PassedOver, natural_key};
use crate::plan::Plan;
use crate::points::Score;
use crate::programs::Choice;
use crate::verdict::{Mark, Verdict};

pub struct Report {
    pub(super) suite: String,
    /// The suite's own answers, unless they are left out, and then the members of the class.
    pub(super) submissions: Vec<Submission>,
    pub(super) first_member: usize,
    pub rows: Vec<Row>,
    pub doubt: Option<Doubt>,
    pub(super) passed_over: Vec<PassedOver>,
    pub(super) has_checker: bool,
    pub(super) states_points: bool,
    /// The suite's files that settings came from.
    pub(super) sources: Vec<String>,
    /// What is wrong with those settings.
    pub(super) faults: Vec<String>,
    pub(super) notes: Vec<String>,
    /// How many marks are from an earlier run.
    pub(super) reused: usize,
}

pub struct Submission {
    pub name: String,
    pub remark: Option<String>,
    pub choice: Option<Choice>,
    pub score: Score,
    /// On its slowest case. Only programs have one.
    pub time_limit: Option<Duration>,
    pub compiler_message: Option<String>,
}

impl Submission {
    /// Without a member, it is the suite's own answers.
    fn new(member: Option<&Member>, column: usize, rows: &[Row], plan: &Plan) -> Self {
        let mark = |case: usize| (!rows[case].is_spoilt).then(|| &rows[case].marks[column]);
        let slowest = rows.iter().max_by_key(|row| row.marks[column].usage.map(|usage| usage.cpu));
        let settings = slowest.map_or(&plan.rules.grade, |row| &plan.cases[row.index].settings);
        let build = member.and_then(Member::build);
        Self {
            name: member.map_or(ANSWERS, |member| &member.name).into(),
            remark: member.and_then(|member| member.remark.clone()),
            choice: member.and_then(|member| member.choice.clone()),
            score: plan.points.score(&mark),
            time_limit: build.as_ref().map(|build| settings.time_limit_for(&build.language)),
            compiler_message: build.and_then(|build| build.compiler_message),
        }
    }
}

impl Report {
    /// Each row has the mark of the suite's own answer, and then one for each member.
    pub fn new(
        suite: &Suite,
        plan: &Plan,
        class: &Class,
        mut rows: Vec<Row>,
        lists_answers: bool,
    ) -> Self {
        if !lists_answers {
            rows.iter_mut().for_each(|row| drop(row.marks.remove(0)));
        }
        let owners =
            lists_answers.then_some(None).into_iter().chain(class.members.iter().map(Some));
        let submission = |(column, member)| Submission::new(member, column, &rows, plan);
        let submissions: Vec<_> = owners.enumerate().map(submission).collect();
        let unused = suite.passed_over.iter().filter(|file| !plan.sources.contains(&file.path));
        let mut passed_over: Vec<_> = unused.chain(&class.passed_over).cloned().collect();
        passed_over.sort_by_cached_key(|file| (file.why, natural_key(&file.path)));
        let name = if suite.name.is_empty() { "loose files".as_ref() } else { &*suite.name };
        let runs_programs = submissions.iter().any(|submission| submission.time_limit.is_some());
        let time_note = plan.note_on_time_limit().filter(|_| runs_programs);
        Self {
            suite: printable(name),
            submissions,
            first_member: usize::from(lists_answers),
            doubt: Doubt::about(&rows),
            rows,
            passed_over,
            has_checker: plan.cases.iter().any(|terms| terms.checker.is_some()),
            reused: class.regrade.reused(),
            states_points: plan.states_points,
            sources: plan.sources.iter().map(printable).collect(),
            faults: [&plan.faults[..], &plan.obstacles].concat(),
            notes: plan.notes.iter().cloned().chain(time_note).collect(),
        }
    }

    /// By the member's place in the class.
    pub fn score(&self, member: usize) -> &Score {
        &self.members()[member].score
    }

    /// Which of the member's programs ran, if there are several.
    pub fn choice(&self, member: usize) -> Option<&Choice> {
        self.members()[member].choice.as_ref()
    }

    pub fn mark<'r>(&self, row: &'r Row, member: usize) -> &'r Mark {
        &row.marks[self.first_member + member]
    }

    /// That of the suite's own answer, unless the answers are left out.
    pub fn own_mark<'r>(&self, row: &'r Row) -> Option<&'r Mark> {
        row.marks[..self.first_member].first()
    }

    /// The reason for the member's first JE.
    pub fn why_unscored(&self, member: usize) -> Option<&str> {
        let mut marks = self.rows.iter().map(|row| self.mark(row, member));
        marks.find(|mark| mark.verdict == Verdict::JudgeError).map(|mark| &*mark.reason)
    }

    /// Whether the run was interrupted before every mark was given.
    pub fn is_partial(&self) -> bool {
        self.marks().any(Mark::is_interrupted)
    }

    /// One line, safe to print.
    pub fn summary(&self) -> String {
        let verdicts = if self.rows.is_empty() {
            "nothing graded".into()
        } else {
            spelled(&tally(self.marks()))
        };
        format!("{}: {}, {verdicts}", self.suite, counted(self.rows.len(), "case"))
    }

    pub fn passes(&self) -> bool {
        let will_do = |mark: &Mark| mark.passes() || (!mark.fails() && self.has_class());
        !self.rows.is_empty() && self.faults.is_empty() && self.marks().all(will_do)
    }

    pub(super) fn marks(&self) -> impl Iterator<Item = &Mark> {
        self.rows.iter().flat_map(|row| &row.marks)
    }

    pub(super) fn members(&self) -> &[Submission] {
        &self.submissions[self.first_member..]
    }

    pub(super) fn has_class(&self) -> bool {
        !self.members().is_empty()
    }

    /// What the report's files list.
    pub(super) fn passed_over_for_good(&self) -> impl Iterator<Item = &PassedOver> {
        self.passed_over.iter().filter(|file| !file.why.is_litter())
    }
}

pub fn tally<'a>(marks: impl Iterator<Item = &'a Mark>) -> BTreeMap<Verdict, usize> {
    let mut counts = BTreeMap::new();
    marks.for_each(|mark| *counts.entry(mark.verdict).or_default() += 1);
    counts
}

/// `3 WA, 1 TLE`.
pub fn spelled(counts: &BTreeMap<Verdict, usize>) -> String {
    let counts: Vec<_> =
        counts.iter().map(|(verdict, count)| format!("{count} {verdict}")).collect();
    counts.join(", ")
}
