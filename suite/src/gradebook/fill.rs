//! The platform's own sheet, with one column filled in.

use std::collections::HashSet;
use std::fs;
use std::path::Path;

use anyhow::{Context, Result, bail, ensure};
use problems::text::{printable, quoted};

use super::recognise::{choose_column, recognise};
use super::rows::{self, Found};
use super::shape::{Column, Maximum, Shape};
use super::sheet::{Change, Row, Sheet, could_be_grouped, number};
use super::worksheet;
use crate::class::student::{Platform, Student};
use crate::points::{self, Score};

/// What Canvas and Blackboard write for a student who does not owe the assignment.
const EXCUSED: [&str; 4] = ["EX", "N/A", "Excused", "Exempt"];

pub struct Gradebook {
    sheet: Sheet,
    shape: Shape,
    column: Column,
    /// One for each student.
    found: Vec<Found>,
}

/// The new sheet, and how it came out for each student.
pub struct Filled {
    pub file: Vec<u8>,
    /// How many cells were filled in.
    pub grades: usize,
    /// Why a student's grade is not in it.
    pub left_out: Vec<Option<String>>,
    /// A line for each earlier grade that gave way to another.
    pub replaced: Vec<String>,
}

impl Gradebook {
    /// Fails unless grades can go in, so that no class is graded in vain.
    pub fn open(
        path: &Path,
        column: Option<&str>,
        platform: Platform,
        students: &[Student],
    ) -> Result<Self> {
        let shown = printable(path);
        let file = fs::read(path).with_context(|| format!("cannot read {shown}"))?;
        Self::read(&file, column, platform, students)
            .with_context(|| format!("cannot fill in {shown}"))
    }

    fn read(
        file: &[u8],
        column: Option<&str>,
        platform: Platform,
        students: &[Student],
    ) -> Result<Self> {
        let (sheet, shape) = recognise(file, platform)?;
        let column = choose_column(&sheet, &shape, column)?;
        let found = rows::find(&sheet, &shape, &column, platform, students)?;
        let gradebook = Self { sheet, shape, column, found };
        if let (Some(Student { id, name, .. }), Some(Err(why))) =
            (students.first(), gradebook.found.first())
            && gradebook.found.iter().all(Result::is_err)
        {
            bail!(
                "no student has a row in it; {name} has the id {}, and {why}. \
                 Give the sheet of the same class, or leave out --gradebook \
                 and take the scores from flowd-scores.csv",
                quoted(id)
            );
        }
        gradebook.found.iter().flatten().flatten().try_for_each(|&row| gradebook.check(row))?;
        Ok(gradebook)
    }

    fn check(&self, row: usize) -> Result<()> {
        let (titles, cells) = (&self.sheet.rows[self.shape.header], &self.sheet.rows[row]);
        // Some tools end every row but the header with a delimiter.
        let length = |row: &Row| row.cells().len();
        let is_usual =
            || self.shape.students(&self.sheet).all(|(_, row)| length(row) == length(cells));
        ensure!(
            length(cells) <= length(titles) || (cells.width() <= length(titles) && is_usual()),
            "the row of {} has more cells than the header, so its columns may have shifted",
            quoted(cells.cell(0))
        );
        if let Some(maximum) = self.column.maximum_in(cells) {
            ensure!(
                number(maximum).is_some_and(|maximum| maximum > 0.0),
                "expected a maximum above 0 for {}, found {}; give the assignment points and download the sheet again, \
                 or name another column with --column",
                quoted(&self.column.title),
                if maximum.is_empty() { "none".into() } else { quoted(maximum) }
            );
            // A maximum in a column is padded like the grades beside it, and so is not grouped.
            ensure!(
                matches!(self.column.maximum, Maximum::InColumn(_)) || !could_be_grouped(maximum),
                "the maximum {} of {} could have thousands or decimals; write it without the mark",
                quoted(maximum),
                quoted(&self.column.title)
            );
        }
        Ok(())
    }

    pub fn title(&self) -> String {
        quoted(&self.column.title)
    }

    pub fn platform(&self) -> Platform {
        self.shape.platform
    }

    pub fn has_everyone(&self) -> bool {
        self.found.iter().all(Result::is_ok)
    }

    /// Adds what only the sheet knows: names as they are written, lateness and drafts.
    pub fn complete(&self, students: &mut [Student], platform: Platform) {
        for (student, rows) in students.iter_mut().zip(&self.found) {
            let Some(row) = rows.iter().flatten().next().map(|&row| &self.sheet.rows[row]) else {
                continue;
            };
            student.is_late |= self.says_late(row);
            student.is_draft = self.is_worksheet() && worksheet::says_draft(&self.shape, row);
            let name = self.shape.name_in(row);
            let has_only_login =
                matches!(platform, Platform::Canvas | Platform::Blackboard | Platform::GitHub);
            if has_only_login && !name.is_empty() && !name.contains(char::REPLACEMENT_CHARACTER) {
                student.name = name;
            }
        }
    }

    fn is_worksheet(&self) -> bool {
        self.shape.platform == Platform::Moodle
    }

    fn says_late(&self, row: &Row) -> bool {
        match self.shape.platform {
            Platform::Moodle => worksheet::says_late(&self.shape, row),
            Platform::Gradescope => {
                let own = format!("{} - Lateness (H:M:S)", self.column.title);
                let column = self.sheet.rows[self.shape.header].find(&[&own, "Lateness (H:M:S)"]);
                column.is_some_and(|column| {
                    row.cell(column).contains(|digit| matches!(digit, '1'..='9'))
                })
            }
            _ => false,
        }
    }

    /// Those who have a row of this student's: the student, or a team's members.
    pub fn owners(&self, student: usize) -> Vec<Student> {
        self.found[student]
            .iter()
            .flatten()
            .map(|&row| self.student_in(&self.sheet.rows[row]))
            .collect()
    }

    /// Those whose rows no hand-in has.
    pub fn absent(&self) -> Vec<Student> {
        let taken: HashSet<_> = self.found.iter().flatten().flatten().collect();
        let rows = self.shape.students(&self.sheet).filter(|(place, _)| !taken.contains(place));
        rows.map(|(_, row)| self.student_in(row)).collect()
    }

    fn student_in(&self, row: &Row) -> Student {
        let ids = self.shape.ids.iter().map(|&column| row.cell(column));
        let id = ids.chain(row.cells()).find(|id| !id.is_empty()).unwrap_or_default();
        let participant = worksheet::participant(id).filter(|_| self.is_worksheet());
        let id = printable(participant.map_or(id, |(_, number)| number));
        let name = Some(self.shape.name_in(row)).filter(|name| !name.is_empty());
        Student { name: name.unwrap_or_else(|| id.clone()), id, ..Student::default() }
    }

    /// Takes a score for each student, and any reason to keep it out of the sheet.
    pub fn fill(&self, scores: &[&Score], doubts: &[Option<String>]) -> Filled {
        let (column, header) = (self.column.index, self.shape.header);
        let has_comma = self.has_decimal_comma();
        let (mut changes, mut left_out) = (Vec::new(), Vec::new());
        for ((rows, score), doubt) in self.found.iter().zip(scores).zip(doubts) {
            let mut why = rows.as_ref().err().cloned();
            for &row in rows.iter().flatten() {
                let grade = self.grade(&self.sheet.rows[row], score);
                match grade.and_then(|text| doubt.clone().map_or(Ok(text), Err)) {
                    Ok(text) if has_comma => {
                        changes.push(Change { row, column, text: text.replace('.', ",") })
                    }
                    Ok(text) => changes.push(Change { row, column, text }),
                    Err(reason) => why = Some(reason),
                }
            }
            left_out.push(why);
        }
        let grades = changes.len();
        let replaced = changes.iter().filter_map(|change| self.replacement(change)).collect();
        if self.sheet.rows[header].cell(column).is_empty() {
            changes.push(Change { row: header, column, text: self.column.title.clone() });
            let short =
                self.shape.students(&self.sheet).filter(|(_, row)| row.cells().len() <= column);
            changes.extend(short.map(|(row, _)| Change { row, column, text: String::new() }));
        }
        // The sort is stable, so a row keeps its grade.
        changes.sort_by_key(|change| change.row);
        changes.dedup_by_key(|change| change.row);
        Filled { file: self.sheet.changed(&changes), grades, left_out, replaced }
    }

    fn replacement(&self, change: &Change) -> Option<String> {
        let row = &self.sheet.rows[change.row];
        let (earlier, new) = (row.cell(change.column), &change.text);
        let line = || format!("{}: {} is now {new}", self.student_in(row).name, printable(earlier));
        (Some(number(earlier)?) != number(new)).then(line)
    }

    fn grade(&self, row: &Row, score: &Score) -> Result<String, String> {
        let cell = row.cell(self.column.index);
        if EXCUSED.iter().any(|excused| cell.eq_ignore_ascii_case(excused)) {
            return Err(format!("the sheet says {cell}"));
        }
        if self.is_worksheet() && worksheet::says_locked(&self.sheet, &self.shape, row) {
            return Err("the sheet says that this grade cannot be changed".into());
        }
        let points = score.points.filter(|_| score.max > 0.0).ok_or("there is no score")?;
        let maximum = self.column.maximum_in(row).and_then(number);
        Ok(points::shown(maximum.map_or(points, |maximum| points * maximum / score.max)))
    }

    /// As its maximum or its grades show. Failing those, semicolons go with decimal commas.
    fn has_decimal_comma(&self) -> bool {
        let cells = self.shape.students(&self.sheet).flat_map(|(_, row)| {
            let grades = self.shape.grades.iter().map(|column| row.cell(column.index));
            self.column.maximum_in(row).into_iter().chain(grades)
        });
        let mark = cells
            .filter(|cell| !could_be_grouped(cell))
            .find_map(|cell| number(cell).and(cell.chars().rfind(|mark| ".,".contains(*mark))));
        mark.map_or(self.sheet.delimiter == b';', |mark| mark == ',')
    }
}
