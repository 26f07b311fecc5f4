//! The files that a class adds to its report, and what the teacher must know about them.

use std::fmt::Write;
use std::io;
use std::path::Path;

use problems::text::{counted, printable};

use super::feedback;
use super::fill::Gradebook;
use super::scores::{self, Line};
use crate::class::download::Download;
use crate::class::student::{Platform, Student};
use crate::points::shown;
use crate::report::Report;

pub const CLASS_FILES: [&str; 3] = ["flowd-scores.csv", "gradebook.csv", "feedback.zip"];

pub struct Results {
    pub files: Vec<(&'static str, Vec<u8>)>,
    /// For the terminal.
    pub summary: String,
    /// False if some student has no row in the sheet.
    pub is_complete: bool,
}

/// The report's members are the download's students. `folder` is where the files will go.
pub fn results(
    download: &Download,
    gradebook: Option<&Gradebook>,
    report: &Report,
    folder: Option<&Path>,
) -> io::Result<Results> {
    let [scores_file, gradebook_file, feedback_file] = CLASS_FILES;
    let students = &download.students;
    let scores: Vec<_> = (0..students.len()).map(|member| report.score(member)).collect();
    let doubts = Vec::from_iter((0..students.len()).map(|member| doubt(download, report, member)));
    let filled = gradebook.map(|gradebook| gradebook.fill(&scores, &doubts));
    let absent = gradebook.map(Gradebook::absent).unwrap_or_default();

    let graded = students.iter().zip(&scores).enumerate().map(|(member, (student, &score))| {
        let failure = report.why_unscored(member).map(|cause| format!("JE: {cause}"));
        let left_out = filled.as_ref().and_then(|filled| filled.left_out[member].clone());
        Line {
            student,
            score: Some(score),
            note: match (failure, &doubts[member], &download.hand_ins[member].left_behind) {
                (Some(failure), _, Some(files)) => {
                    Some(format!("{failure}; an earlier attempt had {files}"))
                }
                (failure, doubt, _) => failure.or(left_out).or(doubt.clone()),
            },
            choice: report.choice(member).map(|choice| &*choice.told),
        }
    });
    let nothing = |student| Line {
        student,
        score: None,
        note: Some("handed in nothing".into()),
        choice: None,
    };
    let lines: Vec<_> = graded.chain(absent.iter().map(nothing)).collect();

    let mut summary = format!("\n{}\n", describe(download));
    let mut files = vec![(scores_file, scores::render(&lines))];
    let path_of = |file| printable(folder.unwrap_or(Path::new("")).join(file));
    summary += &list_ungraded(&lines, gradebook.is_some());
    summary += &list_drafts(students);
    summary += &report.choices();
    if folder.is_some() {
        summary += &format!("The scores are in {}\n", path_of(scores_file));
    }
    if let Some((gradebook, filled)) = gradebook.zip(filled) {
        let column = gradebook.title();
        if !filled.replaced.is_empty() {
            summary += &format!(
                "Earlier grades in {column} are replaced for\n  {}\n",
                filled.replaced.join("\n  ")
            );
        }
        summary += &next_step(gradebook, &path_of(gradebook_file), filled.grades, report);
        files.push((gradebook_file, filled.file));
    }
    if download.platform == Platform::Moodle && folder.is_some() {
        let page = |(member, student): (usize, &Student)| {
            let readers =
                gradebook.map_or_else(|| vec![student.clone()], |sheet| sheet.owners(member));
            (readers, report.feedback_page(member))
        };
        files.push((feedback_file, feedback::render(students.iter().enumerate().map(page))?));
        let caution =
            if gradebook.is_none() { "; for teams, make it again with --gradebook" } else { "" };
        if report.doubt.is_none() {
            summary += &format!("Upload {} as feedback files{caution}\n", path_of(feedback_file));
        }
    }
    summary
        .extend(report.doubt.iter().map(|doubt| format!("Do not use these grades yet. {doubt}\n")));
    let is_complete = gradebook.is_none_or(Gradebook::has_everyone);
    Ok(Results { files, summary, is_complete })
}

/// Why a score may well be flowd's mistake, so that it must not go into a sheet unseen.
fn doubt(download: &Download, report: &Report, member: usize) -> Option<String> {
    if report.is_mostly_spoilt() {
        return Some("most of the cases have a bad input or no answer".into());
    }
    let score = report.score(member);
    let points = score.points.filter(|&points| points < score.max)?;
    let scored = format!("scores {} of {}", shown(points), shown(score.max));
    match (&download.hand_ins[member].left_behind, report.choice(member)) {
        (Some(files), _) if points == 0.0 => {
            Some(format!("the last attempt {scored}, but lacks {files} of an earlier one"))
        }
        (_, Some(choice)) if choice.is_guess => {
            Some(format!("{scored}, but another of the programs may be the one that was meant"))
        }
        _ => None,
    }
}

/// What to do with the sheet `file`, in which so many `grades` were filled in.
fn next_step(gradebook: &Gradebook, file: &str, grades: usize, report: &Report) -> String {
    let holds = format!("has {} in {}", counted(grades, "grade"), gradebook.title());
    match gradebook.platform() {
        _ if grades == 0 => format!("No grade went into {file}, so there is nothing to import\n"),
        _ if report.doubt.is_some() => format!("{file} {holds}\n"),
        platform @ (Platform::Gradescope | Platform::GitHub) => {
            format!("{file} {holds}, for your own records: {platform} does not import grades\n")
        }
        _ => format!("Import {file}, which {holds}\n"),
    }
}

/// `A download from Canvas: 28 students handed in, 3 of them late`.
fn describe(download: &Download) -> String {
    let source = match download.platform {
        Platform::None => "A folder or file for each student".into(),
        platform => format!("A download from {platform}"),
    };
    let late = match download.students.iter().filter(|student| student.is_late).count() {
        0 => String::new(),
        late => format!(", {late} of them late"),
    };
    format!("{source}: {} handed in{late}", counted(download.students.len(), "student"))
}

fn list_drafts(students: &[Student]) -> String {
    let drafts = students.iter().filter(|student| student.is_draft);
    let list: String =
        drafts.map(|Student { name, id, .. }| format!("  {name} ({id})\n")).collect();
    if list.is_empty() {
        list
    } else {
        format!("A draft that was never submitted is graded for\n{list}")
    }
}

fn list_ungraded(lines: &[Line], has_sheet: bool) -> String {
    let mut list = String::new();
    for Line { student: Student { name, id, .. }, note, .. } in lines {
        let id = if id == name { String::new() } else { format!(" ({id})") };
        if let Some(note) = note {
            let _ = writeln!(list, "  {name}{id}: {note}");
        }
    }
    match (list.is_empty(), has_sheet) {
        (true, _) => list,
        (false, true) => format!("No grade is filled in for\n{list}"),
        (false, false) => format!("There is no sure score for\n{list}"),
    }
}
