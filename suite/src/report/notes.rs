//! What the report says in words: what it took the suite for, and why to distrust the marks.

use std::collections::BTreeMap;

use problems::kinds;
use problems::text::{counted, printable};

use super::{Basis, Report, Row};
use crate::files::listing::some_of;
use crate::verdict::Verdict;

const NO_CASES: &str = "found no cases; looked in every folder for NAME.in, NAME.max, \
    NAME.min, NAME.asn, inputN.txt, in/NAME.txt, tests/NN, boards and DIMACS files";

impl Report {
    pub fn warnings(&self) -> Vec<String> {
        self.reservations().into_iter().chain(self.emptiness()).collect()
    }

    /// The warnings about a run that did check something.
    pub(super) fn reservations(&self) -> Vec<String> {
        let unfinished = self.marks().filter(|mark| mark.is_interrupted()).count();
        let partial = (unfinished > 0).then(|| {
            format!(
                "This report is partial: the run was interrupted with {unfinished} of {} to go, \
                 which stand as JE. Run the same command again to finish it.",
                counted(self.marks().count(), "verdict")
            )
        });
        let doubt = self.doubt.as_ref().map(ToString::to_string);
        partial.into_iter().chain(doubt).chain(self.faults.iter().cloned()).collect()
    }

    /// Why the run proves nothing, if that is so.
    pub fn emptiness(&self) -> Option<String> {
        let is_unchecked = |row: &Row| {
            matches!(row.basis, Basis::AnswerFile { .. })
                && (row.answer.is_none() || !self.has_class())
        };
        if self.rows.is_empty() {
            return Some(NO_CASES.into());
        } else if !self.rows.iter().all(is_unchecked) {
            return None;
        }
        let (fitting, total) = (self.fitting_kinds(), self.rows.len());
        let fits = fitting.iter().map(|(kind, count)| format!("{kind} ({count} of {total})"));
        let fits_all = fitting.values().any(|&count| count == total);
        let advice = match fits.collect::<Vec<_>>().join(", ") {
            fits if !fits.is_empty() => format!(
                "Kinds that fit the inputs: {fits}. Name one with --kind, or name the folder after it{}. {}",
                if fits_all { "" } else { ", to grade those and see what is wrong with the rest" },
                caution(fitting.keys().copied())
            ),
            _ if self.has_class() => "Add the answer files, or name the problem with --kind".into(),
            _ => "If it is one, --kind shows what is wrong with the inputs; if not, its answer files can still grade --outputs or --programs, and --solution checks or writes them".into(),
        };
        Some(format!(
            "could check nothing: flowd does not take this for a problem that it solves. {advice}"
        ))
    }

    /// How many of the inputs that were not solved each kind could read.
    fn fitting_kinds(&self) -> BTreeMap<&'static str, usize> {
        let mut fitting = BTreeMap::new();
        for row in &self.rows {
            if let Basis::AnswerFile { fits } = &row.basis {
                fits.iter().for_each(|kind| *fitting.entry(*kind).or_default() += 1);
            }
        }
        fitting
    }

    pub fn taken_for(&self) -> String {
        let mut bases = BTreeMap::new();
        for row in &self.rows {
            let basis = match row.basis {
                Basis::Solved { kind, guessed } => Some((kind.name, guessed)),
                Basis::AnswerFile { .. } | Basis::Solution => None,
                Basis::Nothing => continue,
            };
            *bases.entry(basis).or_insert(0) += 1;
        }
        let describe = |(basis, &count): (&Option<(&str, bool)>, &usize)| {
            let what = match basis {
                Some((kind, true)) => format!("{kind} (a guess)"),
                Some((kind, false)) => (*kind).to_owned(),
                None => "a problem that flowd does not solve".into(),
            };
            if bases.len() > 1 { format!("{what} in {}", counted(count, "case")) } else { what }
        };
        let described: Vec<_> = bases.iter().map(describe).collect();
        if described.is_empty() {
            "nothing that flowd can read".into()
        } else {
            described.join(", ")
        }
    }

    pub fn notes(&self) -> Vec<String> {
        let rivals = self.rows.iter().filter_map(|row| {
            let (answer, rival) = (printable(row.answer.as_ref()?), printable(row.rival.as_ref()?));
            Some(format!("{answer} and {rival} disagree; {answer} is the one that counts"))
        });
        let idle_checker = (self.has_checker
            && !self.rows.iter().any(Row::is_compared)
            && !self.is_partial())
        .then(|| {
            "the checker was not used, because flowd solves this problem; --kind none uses it"
                .into()
        });
        let fitting =
            self.fitting_kinds().into_iter().filter(|&(_, count)| count == self.rows.len());
        let fitting: Vec<_> = fitting.map(|(kind, _)| kind).collect();
        let is_by_text = self.has_class() && !self.has_checker && self.emptiness().is_none();
        let unnamed = (is_by_text && !fitting.is_empty()).then(|| {
            format!(
                "outputs were only compared with the answer files, but the inputs fit {}; \
                 with --kind, flowd checks the answers too and accepts any right output. {}",
                fitting.join(", "),
                caution(fitting.iter().copied())
            )
        });
        let has_wrong = self.rows.iter().filter(|row| row.is_compared()).any(|row| {
            (0..self.members().len()).any(|member| self.mark(row, member).verdict == Verdict::Wrong)
        });
        let unnamed = unnamed.or((is_by_text && has_wrong).then(|| {
            "outputs were only compared with the answers; if a case has several right ones, \
             use --checker or describe the problem in a [format]"
                .into()
        }));
        let spoilt = self.rows.iter().filter(|row| row.is_spoilt && self.has_class()).count();
        let uncounted = (spoilt > 0).then(|| {
            format!(
                "the scores leave out {} with a bad input or no answer",
                counted(spoilt, "case")
            )
        });
        let found =
            [idle_checker, unnamed, uncounted, self.unmatched_answers()].into_iter().flatten();
        self.notes.iter().cloned().chain(found).chain(rivals).collect()
    }

    /// A wrong `--kind` may leave only the cases that everyone passes.
    pub fn is_mostly_spoilt(&self) -> bool {
        2 * self.rows.iter().filter(|row| row.is_spoilt).count() > self.rows.len()
    }

    /// An answer file is suspect if nobody matches it, though some are right everywhere else.
    fn unmatched_answers(&self) -> Option<String> {
        let members = || 0..self.members().len();
        let has = |row, member, verdict| self.mark(row, member).verdict == verdict;
        let (suspect, others): (Vec<_>, Vec<_>) =
            self.rows.iter().filter(|row| !row.is_spoilt).partition(|row| {
                matches!(row.basis, Basis::AnswerFile { .. })
                    && !members().any(|member| has(row, member, Verdict::Accepted))
            });
        let is_witness = |&member: &usize| {
            others.iter().all(|row| has(row, member, Verdict::Accepted))
                && suspect.iter().all(|row| has(row, member, Verdict::Wrong))
        };
        let witnesses = members().filter(is_witness).count();
        (!suspect.is_empty() && suspect.len() < others.len() && witnesses > 1).then(|| {
            let files =
                some_of(suspect.iter().map(|row| &**row.answer.as_ref().unwrap_or(&row.case)));
            format!(
                "check {files}, which nobody matches, though {witnesses} get all the rest right"
            )
        })
    }
}

/// That a kind can read the inputs does not show that it asks the same question.
fn caution<'a>(fitting: impl Iterator<Item = &'a str>) -> String {
    let fitting: Vec<_> = fitting.filter_map(kinds::named).collect();
    let asked = fitting.iter().map(|kind| format!("{} asks for {}", kind.name, kind.about));
    let mut text =
        format!("Name a kind only if it is your problem: {}", Vec::from_iter(asked).join("; "));
    if fitting.iter().any(|kind| kind.description_text().is_some()) {
        text += ". A judge's flow network is directed, so an undirected one needs a [format]";
    }
    text
}
