//! The short report that the command prints.

use std::fmt::{self, Write};
use std::path::Path;

use problems::litter::REPORT_FILES;
use problems::text::{counted, printable};
use unicode_width::UnicodeWidthStr;

use crate::class::labels::ANSWERS;
use crate::files::listing::some_of;
use crate::points::{Score, shown};
use crate::regrade;
use crate::report::{
    Basis, Report, Row,
    results::{Submission, spelled},
    standing::Standing,
};
use crate::verdict::{Mark, Verdict};

/// About how many failures are shown in all. Each submission gets its share, and at least one.
const FAILURES_SHOWN: usize = 10;
/// In a larger class, the rest have only their line in the table.
const SUBMISSIONS_EXPLAINED: usize = 20;
const NOTES_SHOWN: usize = 5;
const COMPILER_LINES_SHOWN: usize = 6;

impl Report {
    /// The paths are the suite's as the user named it, and the folder that the report's files are in.
    pub fn for_terminal(&self, suite: &Path, files: Option<&Path>) -> String {
        let mut out = String::new();
        self.write(&mut out, suite, files).expect("writing to memory cannot fail");
        out
    }

    /// Which file ran, for each submission that holds several programs.
    pub fn choices(&self) -> String {
        let line = |member: &Submission| {
            Some(format!("  {}: {}\n", member.name, member.choice.as_ref()?.told))
        };
        let lines: String = self.members().iter().filter_map(line).collect();
        if lines.is_empty() {
            lines
        } else {
            format!("Check the choice between programs for\n{lines}")
        }
    }

    fn write(&self, out: &mut String, suite: &Path, files: Option<&Path>) -> fmt::Result {
        for warning in self.reservations() {
            writeln!(out, "{warning}\n")?;
        }
        let standings = self.standings();
        if !self.rows.is_empty() {
            let cases = counted(self.rows.len(), "case");
            writeln!(out, "{}: {cases}, taken for {}\n", self.suite, self.taken_for())?;
            self.write_table(out, &standings)?;
        }
        let failures = standings.iter().map(|standing| (standing, self.failures(standing)));
        let failing: Vec<_> = failures.filter(|(_, rows)| !rows.is_empty()).collect();
        let mut is_abridged = failing.len() > SUBMISSIONS_EXPLAINED;
        for (standing, rows) in failing.iter().take(SUBMISSIONS_EXPLAINED) {
            let share =
                if standing.is_program() { 1 } else { FAILURES_SHOWN.div_ceil(failing.len()) };
            is_abridged |= rows.len() > share;
            self.write_failures(out, standing, rows, share, suite)?;
        }
        let mut remarks = self.remarks(&standings);
        if let Some(folder) = files {
            remarks.push(format!("The full report is {}", printable(folder.join(REPORT_FILES[0]))));
        } else if is_abridged {
            remarks.push("Every failure is in the files that --report DIR writes".into());
        }
        if !remarks.is_empty() {
            writeln!(out, "\n{}", remarks.join("\n"))?;
        }
        Ok(())
    }

    fn write_table(&self, out: &mut String, standings: &[Standing]) -> fmt::Result {
        let heading =
            ["submission", "score", "AC", "other verdicts", "slowest case", "peak memory"];
        // Otherwise the count of AC says the same.
        let shows_scores = self.states_points && self.has_class();
        let line = |standing: &Standing| {
            [
                standing.submission.name.clone(),
                if shows_scores { out_of(&standing.submission.score) } else { String::new() },
                format!("{}/{}", standing.passed, self.rows.len()),
                spelled(&standing.others),
                standing.slowest_case(),
                standing.peak_memory(),
            ]
        };
        let lines: Vec<_> =
            [heading.map(String::from)].into_iter().chain(standings.iter().map(line)).collect();
        let is_used = |&column: &usize| lines[1..].iter().any(|line| !line[column].is_empty());
        let width =
            |column: usize| lines.iter().map(|line| line[column].width()).max().unwrap_or(0);
        let columns: Vec<_> =
            (0..heading.len()).filter(is_used).map(|column| (column, width(column))).collect();
        for line in &lines {
            let cells: Vec<_> = columns
                .iter()
                .map(|&(at, width)| line[at].clone() + &" ".repeat(width - line[at].width()))
                .collect();
            writeln!(out, "{}", cells.join("  ").trim_end())?;
        }
        Ok(())
    }

    /// The most telling first: faults before missing files, and a program's smallest case.
    fn failures(&self, standing: &Standing) -> Vec<&Row> {
        let is_found = |mark: &Mark| mark.fails() && !mark.is_interrupted();
        let mut rows: Vec<_> =
            self.rows.iter().filter(|row| is_found(&row.marks[standing.column])).collect();
        let size = |row: &Row| standing.is_program().then_some(row.size);
        rows.sort_by_key(|row| (!row.marks[standing.column].verdict.is_fault(), size(row)));
        rows
    }

    fn write_failures(
        &self,
        out: &mut String,
        standing: &Standing,
        rows: &[&Row],
        shown: usize,
        suite: &Path,
    ) -> fmt::Result {
        let Standing { submission, column, .. } = *standing;
        if let Some(message) = &submission.compiler_message {
            writeln!(out, "\n{} does not compile:", submission.name)?;
            let mut lines = message.lines().take(COMPILER_LINES_SHOWN);
            return lines.try_for_each(|line| writeln!(out, "  {line}"));
        }
        let which = match rows.len() > shown {
            true if standing.is_program() && standing.smallest_failure.is_some() => {
                ", the smallest being"
            }
            true => ", such as",
            false => "",
        };
        writeln!(out, "\n{}: {} not AC{which}", submission.name, counted(rows.len(), "case"))?;
        for row in rows.iter().take(shown) {
            let (Mark { verdict, reason, .. }, case) = (&row.marks[column], printable(&row.case));
            match reason.starts_with(&format!("{case}:")) {
                true => writeln!(out, "  {verdict}  {reason}")?,
                false => writeln!(out, "  {verdict}  {case}  {reason}")?,
            }
            let folder = if suite.is_dir() { suite } else { Path::new("") };
            if let Some(command) = self.repair(row, column, folder) {
                let place = match suite.is_dir() {
                    true if suite.join(&row.case).exists() => "",
                    true => " once its archive is unpacked",
                    false => " in the unpacked archive",
                };
                writeln!(out, "      repair{place}: {command}")?;
            }
        }
        Ok(())
    }

    fn remarks(&self, standings: &[Standing]) -> Vec<String> {
        let notes = self.notes();
        let mut remarks: Vec<_> =
            notes.iter().take(NOTES_SHOWN).map(|note| format!("Note: {note}")).collect();
        if notes.len() > NOTES_SHOWN {
            remarks.push(format!("and {} more notes", notes.len() - NOTES_SHOWN));
        }
        if self.submissions[0].name == ANSWERS {
            let unanswered = |verdict| {
                let is_solved =
                    |row: &Row| matches!(row.basis, Basis::Solved { .. } | Basis::Solution);
                let rows = self.rows.iter().filter(|row| row.answer.is_none() && is_solved(row));
                rows.filter(|row| row.marks[0].verdict == verdict).count()
            };
            if let written @ 1.. = unanswered(Verdict::Accepted) {
                remarks.push(format!("Wrote {}", counted(written, "answer file")));
            } else if unanswered(Verdict::Missing) > 0 && self.doubt.is_none() {
                remarks.push("--write-missing writes a folder's absent answer files".into());
            }
        }
        if let Some(strength) = self.strength(standings) {
            let names = some_of(strength.weak_cases.iter().map(|row| &*row.case));
            remarks.push(format!("{} {names}", strength.heading()).trim_end().into());
        }
        if !self.sources.is_empty() {
            remarks.push(format!(
                "Settings come from {}",
                some_of(self.sources.iter().map(Path::new))
            ));
        }
        if self.reused > 0 {
            remarks.push(format!(
                "Kept {} from the last run; delete the report's {} to run everything again",
                counted(self.reused, "verdict"),
                regrade::FILE_NAME
            ));
        }
        for files in self.passed_over.chunk_by(|a, b| a.why == b.why) {
            let names = some_of(files.iter().map(|file| &*file.path));
            remarks.push(format!("Passed over ({}): {names}", files[0].why));
        }
        remarks
    }
}

/// `40/100`.
fn out_of(score: &Score) -> String {
    format!("{}/{}", score.points.map_or("?".into(), shown), shown(score.max))
}
