//! Telling which platform made a sheet, and which of its columns is to take the grades.

use std::cmp::Reverse;

use anyhow::{Result, bail, ensure};
use problems::text::{printable, quoted};

use super::shape::{Column, Maximum, Shape, promises_ids};
use super::sheet::{Row, Sheet, number};
use super::worksheet;
use crate::class::student::Platform;

const DELIMITERS: [u8; 3] = *b",;\t";
/// People put a title above the header, but not many.
const LOWEST_HEADER: usize = 20;
/// The title of the column that a roster gains.
const NEW_COLUMN: &str = "score";
const NO_GRADES: &[&str] = &[
    "comment", "comments", "note", "notes", "remarks", "feedback", "section", "group", "team",
    "email", "id",
];
const FIRST_NAMES: &[&str] = &["first name", "firstname", "first", "given name", "vorname"];
const LAST_NAMES: &[&str] =
    &["last name", "lastname", "last", "surname", "family name", "nachname"];

pub fn recognise(file: &[u8], download: Platform) -> Result<(Sheet, Shape)> {
    let is_workbook = file.starts_with(b"PK\x03\x04") || file.starts_with(b"\xd0\xcf\x11\xe0");
    ensure!(!is_workbook, "it is a workbook; download or save the sheet as CSV");
    // Names hold commas, but only the delimiter splits every row.
    let mut sheets = DELIMITERS.map(|delimiter| Sheet::read(file, delimiter));
    sheets.sort_by_cached_key(|sheet| {
        let widths = sheet.rows.iter().map(|row| row.cells().len()).filter(|&width| width > 1);
        Reverse((widths.clone().count(), widths.sum::<usize>()))
    });
    let [sheet, ..] = sheets;
    ensure!(sheet.rows.len() > 1, "expected a header and a row for each student");
    ensure!(!sheet.has_open_quote(), "a quotation mark in it is never closed");

    let platforms = [canvas, brightspace, blackboard, github, gradescope, worksheet::shape];
    // Without its English titles, a worksheet looks like any list of logins such as `st101`.
    let is_certain = |shape: &Shape| {
        let is_english = sheet.rows[shape.header].find(&["Identifier"]).is_some();
        shape.platform != Platform::Moodle || download == Platform::Moodle || is_english
    };
    let shape = (0..sheet.rows.len().min(LOWEST_HEADER))
        .find_map(|header| platforms.iter().find_map(|shape| shape(&sheet, header)))
        .filter(is_certain)
        .unwrap_or_else(|| teachers_own(&sheet));
    ensure!(
        download != Platform::Moodle || shape.platform == Platform::Moodle,
        "expected Moodle's grading worksheet, which alone has the download's ids; turn on the \
         assignment's feedback type \"Offline grading worksheet\", and download it from the submissions"
    );
    Ok((sheet, shape))
}

/// `wanted` is a column's header, with or without what the platform adds to it, or its first words.
pub fn choose_column(sheet: &Sheet, shape: &Shape, wanted: Option<&str>) -> Result<Column> {
    let titles = &sheet.rows[shape.header];
    let wanted = wanted.map(str::trim);
    let is_wanted =
        |name: &str| wanted.is_none_or(|wanted| wanted.to_lowercase() == name.to_lowercase());
    let mut fitting = shape.grades.clone();
    fitting.retain(|column| is_wanted(&column.title) || is_wanted(titles.cell(column.index)));
    if let Some(wanted) = wanted.filter(|_| fitting.is_empty() && !shape.may_gain_a_column()) {
        // `HW3` is short for `HW3 Max flow`.
        let start = format!("{} ", wanted.to_lowercase());
        fitting = shape.grades.clone();
        fitting.retain(|column| column.title.to_lowercase().starts_with(&start));
    }
    let listed = |columns: &[Column]| {
        let header = |column: &Column| format!("`{}`", printable(titles.cell(column.index)));
        columns.iter().map(header).collect::<Vec<_>>().join(", ")
    };
    let title = wanted.unwrap_or(NEW_COLUMN);
    match &fitting[..] {
        [only] => Ok(only.clone()),
        [] if shape.may_gain_a_column() => {
            let widest = sheet.rows[shape.header..].iter().map(|row| row.cells().len()).max();
            let index = titles.find(&[title]).or(widest).unwrap_or_default();
            ensure!(!shape.ids.contains(&index), "{} holds the students' ids", quoted(title));
            Ok(Column::new(index, title, out_of(title).unwrap_or(Maximum::Unscaled)))
        }
        [] if shape.grades.is_empty() => bail!("it has no column for an assignment"),
        [] => bail!("it has no assignment {}, but has {}", quoted(title), listed(&shape.grades)),
        several => bail!("the grades could go in {}; name one with --column", listed(several)),
    }
}

/// `Student, ID, …, Section, HW4 (77), …`, and then a row `Points Possible`.
fn canvas(sheet: &Sheet, header: usize) -> Option<Shape> {
    let titles = &sheet.rows[header];
    let names = titles.find_all(&["Student", "FirstName", "LastName"]);
    let id = titles.find(&["ID"])?;
    let points = sheet.rows[header..].iter().find(|row| row.find(&["Points Possible"]).is_some());
    if points.is_none() && titles.find(&["SIS Login ID", "SIS User ID"]).is_none() {
        return None;
    }
    let assignment = |(index, title): (usize, &str)| {
        let (title, assignment_id) = title.strip_suffix(')')?.rsplit_once('(')?;
        let maximum = points.map_or("", |points| points.cell(index));
        // Totals say `(read only)`.
        let is_assignment =
            number(assignment_id).is_some() && (maximum.is_empty() || number(maximum).is_some());
        is_assignment.then(|| Column::new(index, title, Maximum::Written(maximum.into())))
    };
    let grades = titles.cells().enumerate().filter_map(assignment).collect();
    Some(Shape { platform: Platform::Canvas, header, ids: vec![id], names, grades })
}

/// `Last Name, First Name, Username, …, HW4 [Total Pts: 10 Score] |664617`, in any language.
fn blackboard(sheet: &Sheet, header: usize) -> Option<Shape> {
    const USERNAME: usize = 2;
    let titles = &sheet.rows[header];
    let assignment = |(index, title): (usize, &str)| {
        let (title, settings) = title.rsplit_once('[')?;
        let (settings, _column_id) = settings.split_once(']')?;
        let maximum = settings.split_once(':')?.1.split_whitespace().next()?;
        // Totals say `up to 100`.
        number(maximum).map(|_| Column::new(index, title, Maximum::Written(maximum.into())))
    };
    let grades: Vec<_> = titles.cells().enumerate().filter_map(assignment).collect();
    let by_place = (grades.first()?.index > USERNAME).then_some(USERNAME);
    let id = titles.find(&["Username"]).or(by_place)?;
    let names = if id == USERNAME { vec![1, 0] } else { Vec::new() };
    Some(Shape { platform: Platform::Blackboard, header, ids: vec![id], names, grades })
}

/// `OrgDefinedId, Username, …, HW4 Points Grade <Numeric MaxPoints:10 Weight:5>`.
fn brightspace(sheet: &Sheet, header: usize) -> Option<Shape> {
    let titles = &sheet.rows[header];
    let assignment = |(index, title): (usize, &str)| {
        let (title, settings) = title.split_once(" Points Grade <Numeric MaxPoints:")?;
        let maximum = settings.split([' ', '>']).next()?;
        Some(Column::new(index, title, Maximum::Written(maximum.into())))
    };
    let grades: Vec<_> = titles.cells().enumerate().filter_map(assignment).collect();
    let ids = titles.find_all(&["OrgDefinedId", "Username"]);
    let names = titles.find_all(&["First Name", "Last Name"]);
    (!grades.is_empty()).then_some(Shape {
        platform: Platform::Brightspace,
        header,
        ids,
        names,
        grades,
    })
}

/// The roster, which has no column for grades, or the download of an assignment's grades.
fn github(sheet: &Sheet, header: usize) -> Option<Shape> {
    let titles = &sheet.rows[header];
    let ids = vec![titles.find(&["github_username"])?];
    let names = titles.find_all(&["identifier", "roster_identifier"]);
    let grades = titles.find_all(&["points_awarded", "score", "grade"]);
    let grades = columns(titles, grades, &["points_available"]);
    Some(Shape { platform: Platform::GitHub, header, ids, names, grades })
}

/// One assignment's `Total Score` and `Max Points`, or a course's `HW4` and `HW4 - Max Points`.
fn gradescope(sheet: &Sheet, header: usize) -> Option<Shape> {
    let titles = &sheet.rows[header];
    let ids = vec![titles.find(&["SID"])?, titles.find(&["Email"])?];
    let names = titles.find_all(&["Name", "First Name", "Last Name"]);
    let assignment = |(index, title): (usize, &str)| {
        let maximum = match title {
            "Total Score" => titles.find(&["Max Points"])?,
            _ => titles.find(&[&format!("{title} - Max Points")])?,
        };
        Some(Column::new(index, title, Maximum::InColumn(maximum)))
    };
    let grades: Vec<_> = titles.cells().enumerate().filter_map(assignment).collect();
    (!grades.is_empty()).then_some(Shape {
        platform: Platform::Gradescope,
        header,
        ids,
        names,
        grades,
    })
}

/// Its grades go in a column that is called so, or else in one that is still empty.
fn teachers_own(sheet: &Sheet) -> Shape {
    let has_titles = |row: &Row| row.cells().filter(|cell| !cell.is_empty()).count() > 1;
    let header = sheet.rows.iter().take(LOWEST_HEADER).position(has_titles).unwrap_or(0);
    let titles = &sheet.rows[header];
    let mut grades = titles.find_all(&["grade", "score", "points", "mark"]);
    if grades.is_empty() {
        grades = open_columns(sheet, header);
    }
    let names = match [FIRST_NAMES, LAST_NAMES].map(|known| titles.find(known)) {
        [Some(first), Some(last)] => vec![first, last],
        _ => Vec::from_iter(titles.find(&["name", "full name", "student name", "student"])),
    };
    Shape {
        platform: Platform::None,
        header,
        ids: Vec::from_iter(titles.cells().position(promises_ids)),
        names,
        grades: columns(
            titles,
            grades,
            &["maximum", "maximum grade", "max", "max points", "max_score"],
        ),
    }
}

/// The empty columns of a teacher's own sheet, and those that make the choice among them doubtful.
fn open_columns(sheet: &Sheet, header: usize) -> Vec<usize> {
    let titles = &sheet.rows[header];
    let titled = || (0..titles.width()).filter(|&at| !titles.cell(at).is_empty());
    let filled = |at| sheet.below(header).filter(|(_, row)| !row.cell(at).is_empty()).count();
    let empty = Vec::from_iter(titled().filter(|&at| filled(at) == 0));
    let &[only] = &empty[..] else { return empty };
    if titles.find_all(NO_GRADES).contains(&only) {
        return Vec::new();
    }
    // `HW4` may have its first grades already, and `HW5` none.
    let is_begun = |at| {
        titles.cell(at).contains(char::is_numeric) && 2 * filled(at) <= sheet.below(header).count()
    };
    titled().filter(|&at| at == only || is_begun(at)).collect()
}

/// They are scaled if the sheet has a column with one of the titles `maximum`.
fn columns(titles: &Row, indices: Vec<usize>, maximum: &[&str]) -> Vec<Column> {
    let maximum = titles.find(maximum).map_or(Maximum::Unscaled, Maximum::InColumn);
    let column =
        |at| Column::new(at, titles.cell(at), out_of(titles.cell(at)).unwrap_or(maximum.clone()));
    indices.into_iter().map(column).collect()
}

/// As in `HW4 (out of 20)`, `HW4 (20 pts)` and `HW4 (/20)`.
fn out_of(title: &str) -> Option<Maximum> {
    let title = title.to_lowercase();
    let title = title.trim_end_matches([')', ']', ' ']);
    let counted =
        ["pts", "points"].iter().find_map(|unit| title.strip_suffix(unit)?.rsplit_once(['(', '[']));
    let (_, maximum) =
        counted.or(["out of", "(/"].iter().find_map(|words| title.rsplit_once(words)))?;
    number(maximum.trim()).map(|_| Maximum::Written(maximum.trim().into()))
}
