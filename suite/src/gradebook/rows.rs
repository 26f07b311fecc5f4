//! Finding each student's row. In any doubt a student gets no row, and never another's.

use std::collections::HashMap;

use anyhow::{Result, bail, ensure};

use super::ids::Ids;
use super::names::Names;
use super::shape::{Column, Shape, promises_ids};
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
        (Platform::None, _) => {
            let [likely, others] = ids_by_title(sheet, shape, grades, platform);
            let (names, logins) = (Names::of(sheet, shape), logins(sheet, shape));
            // Another column may hold a partner's name, so the row's own name and address go first.
            let has_own =
                |it: &Student| likely.knows(it) || names.knows(&it.name) || logins.knows(it);
            let is_by_other = !students.iter().any(has_own);
            let find = |student: &Student| match names.knows(&student.name) {
                _ if likely.knows(student) => likely.only_row_of(student),
                false if logins.knows(student) => logins.only_row_of(student),
                false if is_by_other && others.knows(student) => others.only_row_of(student),
                _ => names.only_row_of(&student.name),
            };
            students.iter().map(|student| Ok(vec![find(student)?])).collect()
        }
        (ours, theirs) if ours == theirs => by(Ids::of(cells(sheet, shape, &shape.ids))),
        (Platform::Canvas, other) if other != Platform::None => {
            bail!("it comes from {other}, but the download comes from Canvas")
        }
        _ => {
            let [likely, others] = ids_by_title(sheet, shape, grades, platform);
            by(if students.iter().any(|student| likely.knows(student)) { likely } else { others })
        }
    };
    Ok(without_shared_rows(found))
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

/// Those whose titles promise ids, and those in any other column.
fn ids_by_title(sheet: &Sheet, shape: &Shape, grades: &Column, platform: Platform) -> [Ids; 2] {
    let titles = &sheet.rows[shape.header];
    let mut columns: Vec<_> = (0..titles.width()).filter(|&at| at != grades.index).collect();
    if shape.platform == Platform::Canvas && platform != Platform::None {
        columns.retain(|column| !shape.ids.contains(column));
    }
    let (likely, others): (Vec<_>, Vec<_>) =
        columns.into_iter().partition(|&at| promises_ids(titles.cell(at)));
    // A number in some other column may be a row's number or a score.
    let worded =
        cells(sheet, shape, &others).filter(|(cell, _)| cell.contains(char::is_alphabetic));
    [Ids::of(cells(sheet, shape, &likely)), Ids::of(worded)]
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
