//! `flowd-scores.csv`: a row for each student, the same for every platform.

use crate::class::student::Student;
use crate::points::{Score, shown};
use crate::report::{as_text, csv_file};

/// How it went for one student.
pub struct Line<'a> {
    pub student: &'a Student,
    /// None if they handed in nothing.
    pub score: Option<&'a Score>,
    /// Why they have no grade.
    pub note: Option<String>,
    /// Which of their programs ran, if they have several.
    pub choice: Option<&'a str>,
}

pub fn render(lines: &[Line]) -> Vec<u8> {
    let Some(model) = lines.iter().find_map(|line| line.score) else { return Vec::new() };
    let groups = model.groups.iter().map(|group| as_text(group.name.clone()));
    let header = ["name", "id", "score", "maximum"].map(String::from).into_iter().chain(groups);
    let header = header.chain(["lateness", "note"].map(String::from)).collect();
    let row = |Line { student, score, note, choice }: &Line| {
        let points = |points: Option<f64>| points.map(shown).unwrap_or_default();
        let mut cells = vec![as_text(student.name.clone()), as_text(student.id.clone())];
        cells.extend([points(score.and_then(|score| score.points)), shown(model.max)]);
        let in_group =
            |group: usize| points(score.and_then(|score| score.groups.get(group)?.points));
        cells.extend((0..model.groups.len()).map(in_group));
        cells.push(if student.is_late { "late".into() } else { String::new() });
        let notes =
            [note.as_deref(), student.is_draft.then_some("a draft, not submitted"), *choice];
        cells.push(as_text(Vec::from_iter(notes.into_iter().flatten()).join("; ")));
        cells
    };
    csv_file([header].into_iter().chain(lines.iter().map(row)))
}
