//! Finding each student's row. In any doubt a student gets no row, and never another's.

use std::collections::HashMap;

use anyhow::{Result, bail, ensure};

use super::ids::Ids;
use super::names::Names;
use super::shape::{Column, Shape, is_own_id, promises_ids};
use super::sheet::Sheet;
use super::worksheet;
use crate::class::student::{Platform, Student};

/// A student's row or a team's rows, or why there is none.
pub type Found = Result<Vec<usize>, String>;

/// One for each of the students, who come from a download of `platform`.
pub fn find(
    sheet: &Sheet,
    shape: &Shape,
    grades: &Column,
    platform: Platform,
    students: &[Student],
) -> Result<Vec<Found>> {
    let by =
        |ids: Ids| students.iter().map(|student| Ok(vec![ids.only_row_of(student)?])).collect();
    // Moodle and Canvas number students in their own way, and other numbers would match by chance.
    let found = match (platform, shape.platform) {
        (Platform::Moodle, Platform::Moodle) => worksheet::find_rows(sheet, shape, students),
        (Platform::Brightspace, _) => {
            ensure!(
                !shape.names.is_empty(),
                "it has no names, which are all that Brightspace's download is matched by; \
                 export the grades again with \"First Name\" and \"Last Name\""
            );
            let names = Names::of(sheet, shape);
            students.iter().map(|student| Ok(vec![names.only_row_of(&student.name)?])).collect()
        }
        (Platform::None, _) => of_plain_folder(sheet, shape, grades, students),
        (ours, theirs) if ours == theirs => by(Ids::of(cells(sheet, shape, &shape.ids))),
        (Platform::Canvas, other) if other != Platform::None => {
            bail!("it comes from {other}, but the download comes from Canvas")
        }
        _ => by(ids_in_any_column(sheet, shape, grades, platform, students)),
    };
    Ok(without_shared_rows(found))
}

/// Another column may name a partner, so the row's own id, name and address go first.
fn of_plain_folder(
    sheet: &Sheet,
    shape: &Shape,
    grades: &Column,
    students: &[Student],
) -> Vec<Found> {
    let titles = &sheet.rows[shape.header];
    let own_columns = Vec::from_iter((0..titles.width()).filter(|&at| is_own_id(titles.cell(at))));
    let (ids, names) = (Ids::of(cells(sheet, shape, &own_columns)), Names::of(sheet, shape));
    let logins = logins(sheet, shape);
    let own_row = |student: &Student| match names.knows(&student.name) {
        _ if ids.knows(student) => Some(ids.only_row_of(student)),
        true => Some(names.only_row_of(&student.name)),
        false => logins.knows(student).then(|| logins.only_row_of(student)),
    };
    let others = ids_in_any_column(sheet, shape, grades, Platform::None, students);
    let agrees = |student: &Student| match (own_row(student), others.only_row_of(student)) {
        (Some(Ok(own)), Ok(other)) => own == other,
        _ => true,
    };
    let are_sound = students.iter().all(agrees);
    let find = |student: &Student| match own_row(student) {
        Some(row) => row,
        None if are_sound && others.knows(student) => others.only_row_of(student),
        None => names.only_row_of(&student.name),
    };
    students.iter().map(|student| Ok(vec![find(student)?])).collect()
}

/// What comes before the `@` of each student's own address.
fn logins(sheet: &Sheet, shape: &Shape) -> Ids {
    let titles = [
        "email",
        "e-mail",
        "mail",
        "email address",
        "e-mail address",
        "student email",
        "sis login id",
    ];
    let column = Vec::from_iter(sheet.rows[shape.header].find(&titles));
    Ids::of(
        cells(sheet, shape, &column).filter_map(|(cell, row)| Some((cell.split_once('@')?.0, row))),
    )
}

/// Those whose titles promise ids come first.
fn ids_in_any_column(
    sheet: &Sheet,
    shape: &Shape,
    grades: &Column,
    platform: Platform,
    students: &[Student],
) -> Ids {
    let titles = &sheet.rows[shape.header];
    let mut columns: Vec<_> = (0..titles.width()).filter(|&at| at != grades.index).collect();
    if shape.platform == Platform::Canvas && platform != Platform::None {
        columns.retain(|column| !shape.ids.contains(column));
    }
    let (likely, others): (Vec<_>, Vec<_>) =
        columns.into_iter().partition(|&at| promises_ids(titles.cell(at)));
    let ids = Ids::of(cells(sheet, shape, &likely));
    if students.iter().any(|student| ids.knows(student)) {
        return ids;
    }
    // A number in some other column may be a row's number or a score.
    Ids::of(cells(sheet, shape, &others).filter(|(cell, _)| cell.contains(char::is_alphabetic)))
}

/// Each with its row.
fn cells<'a>(
    sheet: &'a Sheet,
    shape: &'a Shape,
    columns: &'a [usize],
) -> impl Iterator<Item = (&'a str, usize)> {
    let rows = shape.students(sheet);
    rows.flat_map(|(place, row)| columns.iter().map(move |&column| (row.cell(column), place)))
}

fn without_shared_rows(mut found: Vec<Found>) -> Vec<Found> {
    let mut takers: HashMap<usize, usize> = HashMap::new();
    found.iter().flatten().flatten().for_each(|&row| *takers.entry(row).or_default() += 1);
    for rows in &mut found {
        if rows.iter().flatten().any(|row| takers[row] > 1) {
            *rows = Err("another hand-in has the same row".into());
        }
    }
    found
}
