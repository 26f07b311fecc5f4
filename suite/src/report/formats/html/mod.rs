//! One self-contained page. The templates escape all text, and the script only sorts and filters.
//!
//! A few submissions get a grid of cases with the reasons beside them. A class gets a table of
//! cases, each with a view of its own. Every student has a view too.

mod findings;
mod spread;

use std::collections::BTreeMap;

use askama::Template;
use problems::text::{counted, printable};

use self::findings::{Finding, alike, by_case, by_student};
use self::spread::Spread;
use crate::points::{GroupScore, shown};
use crate::report::results::{Report, tally};
use crate::report::row::Row;
use crate::report::standing::Standing;
use crate::verdict::{Mark, Verdict};

const MOST_GRID_COLUMNS: usize = 6;
/// A browser lays out only the open section, which keeps a grid of any length quick.
const ROWS_PER_SECTION: usize = 200;
/// Past this many marks, only the failures are shown one by one.
const MOST_DETAILED_MARKS: usize = 60_000;
/// More would push the grid's rows too far apart, so each then takes a click.
const MOST_PICTURES_UNFOLDED: usize = 5;
const MOST_NAMES_LISTED: usize = 1000;

#[derive(Template)]
#[template(path = "report.html", whitespace = "suppress")]
struct Page<'a> {
    report: &'a Report,
    standings: Vec<Standing<'a>>,
    spread: Option<Spread>,
    groups: &'a [GroupScore],
    failing: Vec<&'a Row>,
    passing: Vec<&'a Row>,
    has_programs: bool,
    is_grid: bool,
    is_detailed: bool,
}

/// A heading that unfolds.
struct Section<T> {
    title: String,
    items: Vec<T>,
}

pub fn render(report: &Report) -> Vec<u8> {
    let (failing, passing) = report.rows.iter().partition(|row| row.fails());
    let standings = report.standings();
    let page = Page {
        report,
        spread: Spread::of(report.members()),
        groups: report.submissions.first().map_or(&[], |first| &first.score.groups),
        failing,
        passing,
        has_programs: standings.iter().any(Standing::is_program),
        is_grid: standings.len() <= MOST_GRID_COLUMNS,
        is_detailed: report.rows.len() * standings.len() <= MOST_DETAILED_MARKS,
        standings,
    };
    page.render().expect("writing to memory cannot fail").into_bytes()
}

impl<'a> Page<'a> {
    fn headline(&self) -> String {
        let report = self.report;
        let cases = counted(report.rows.len(), "case");
        match self.failing.len() {
            _ if report.is_partial() => "Grading was interrupted".into(),
            _ if report.emptiness().is_some() => "Nothing was checked".into(),
            _ if !self.is_grid => {
                format!("{} on {cases}", counted(report.members().len(), "submission"))
            }
            0 if report.passes() => format!("No failures in {cases}"),
            0 => format!("Some of {cases} could not be checked"),
            count => format!("Failures in {count} of {cases}"),
        }
    }

    fn members(&self) -> &[Standing<'a>] {
        &self.standings[self.report.first_member..]
    }

    fn grid(&self) -> Vec<Section<&'a Row>> {
        let mut sections = Vec::new();
        for (title, rows) in
            [("Cases with failures", &self.failing), ("Cases without failures", &self.passing)]
        {
            sections.extend(rows.chunks(ROWS_PER_SECTION).map(|chunk| {
                let title = match chunk {
                    [first, .., last] if chunk.len() < rows.len() => {
                        format!("{title}: {} to {}", first.name(), last.name())
                    }
                    _ => title.to_owned(),
                };
                Section { title, items: chunk.to_vec() }
            }));
        }
        sections
    }

    fn unfolds_pictures(&self) -> bool {
        self.failing.len() <= MOST_PICTURES_UNFOLDED
    }

    fn lists(&self) -> Vec<Section<String>> {
        let report = self.report;
        let strength = report.strength(&self.standings);
        let weak = strength.iter().flat_map(|strength| &strength.weak_cases).map(|row| row.name());
        let unused = report.passed_over_for_good();
        let unused = unused.map(|file| format!("{}: {}", printable(&file.path), file.why));
        let lists = [
            list("Notes", report.notes()),
            strength
                .as_ref()
                .and_then(|strength| list(&(strength.heading() + " these"), weak.collect())),
            list("Settings come from", report.sources.clone()),
            list("Files passed over", unused.collect()),
        ];
        lists.into_iter().flatten().collect()
    }

    fn findings(&self, row: &'a Row) -> Vec<Finding<'a, usize>> {
        by_case(row)
    }

    /// The verdicts side by side, as the stops of one CSS gradient.
    fn strip(&self, column: usize) -> String {
        let rows = &self.report.rows;
        let runs = rows.chunk_by(|a, b| a.marks[column].verdict == b.marks[column].verdict);
        let stop = |run: &[Row]| {
            let end = 100.0 * (run[0].index + run.len()) as f64 / rows.len() as f64;
            format!("var(--{}) 0 {end:.1}%", run[0].marks[column].verdict)
        };
        runs.map(stop).collect::<Vec<_>>().join(",")
    }

    fn class_marks(&self, row: &'a Row) -> &'a [Mark] {
        &row.marks[self.report.first_member..]
    }

    fn passes(&self, row: &'a Row) -> usize {
        self.class_marks(row).iter().filter(|mark| mark.passes()).count()
    }

    fn failures(&self, row: &'a Row) -> BTreeMap<Verdict, usize> {
        tally(self.class_marks(row).iter().filter(|mark| !mark.passes()))
    }

    fn figures(&self, mark: &Mark) -> Option<String> {
        let usage = mark.usage.filter(|_| self.is_detailed || !mark.passes())?;
        Some(format!("{:.3} s, {}", usage.cpu.as_secs_f64(), bytesize::ByteSize(usage.peak_bytes)))
    }
}

fn list(title: &str, mut items: Vec<String>) -> Option<Section<String>> {
    let count = items.len();
    if count > MOST_NAMES_LISTED {
        items.truncate(MOST_NAMES_LISTED);
        items.push(format!("and {} more, in the JSON report", count - MOST_NAMES_LISTED));
    }
    (count > 0).then(|| Section { title: format!("{title} ({count})"), items })
}
