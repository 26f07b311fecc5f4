//! Moodle's grading worksheet. Its words are in the teacher's language, but its columns keep their
//! order: `Participant 5100`, the name, the status, perhaps the team, the grade, and the maximum.

use std::collections::{HashMap, HashSet};

use super::ids::Ids;
use super::shape::{Column, Maximum, Shape};
use super::sheet::{Row, Sheet, number};
use crate::class::student::{Platform, Student};

/// In the status of a late hand-in, in some of Moodle's languages.
const LATE_WORDS: [&str; 7] = ["late", "spät", "retard", "tarde", "ritardo", "laat", "atrasado"];
/// Start the status of a hand-in that was uploaded and never submitted.
const DRAFT_WORDS: [&str; 7] =
    ["Draft", "Entwurf", "Brouillon", "Borrador", "Bozza", "Concept", "Rascunho"];
const NO_WORDS: &str = "No Nein Non Nee Não Nej Nei Ei Nie Ne Nem Nu Hayır Tidak Không \
    Όχι Нет Ні Не לא لا 否 いいえ 아니오 아니요";

pub fn shape(sheet: &Sheet, header: usize) -> Option<Shape> {
    let titles = &sheet.rows[header];
    let first = titles.cells().position(|title| !title.is_empty())?;
    let id = titles.find(&["Identifier"]).unwrap_or(first);
    let word = |row| Some(participant(Row::cell(row, id))?.0);
    let mut rows: Vec<_> = sheet.below(header).map(|(_, row)| row).collect();
    let (all, first_word) = (rows.len(), rows.iter().find_map(|row| word(row))?);
    rows.retain(|row| word(row) == Some(first_word));
    if 2 * rows.len() <= all || word(titles).is_some() {
        return None;
    }
    let in_english = titles.find(&["Grade"]).zip(titles.find(&["Maximum grade", "Scale"]));
    let (grade, maximum) = in_english.or_else(|| {
        // `Grade can be changed` follows the maximum, so those two are never the last.
        let mut places = id + 2..titles.width().saturating_sub(2);
        places.rfind(|&column| precedes_maximum(column, &rows)).map(|grade| (grade, grade + 1))
    })?;
    // With anonymous marking there is no name.
    let follows_id = (grade > id + 2 && titles.cell(id + 1) != "Status").then_some(id + 1);
    Some(Shape {
        platform: Platform::Moodle,
        header,
        ids: vec![id],
        names: Vec::from_iter(titles.find(&["Full name"]).or(follows_id)),
        grades: vec![Column::new(grade, titles.cell(grade), Maximum::InColumn(maximum))],
    })
}

/// Whether the column holds only numbers, and the next holds one and the same in every row.
fn precedes_maximum(column: usize, rows: &[&Row]) -> bool {
    let maximum = |row: &Row| number(row.cell(column + 1)).filter(|&maximum| maximum > 0.0);
    let is_grade = |cell: &str| cell.is_empty() || number(cell).is_some();
    maximum(rows[0]).is_some()
        && rows.iter().all(|row| is_grade(row.cell(column)) && maximum(row) == maximum(rows[0]))
}

/// `Participant 5100` as its word and its number. German has no space between them.
pub fn participant(cell: &str) -> Option<(&str, &str)> {
    let word = cell.trim_end_matches(|letter: char| letter.is_ascii_digit());
    let is_word = word.chars().filter(|letter| letter.is_alphabetic()).count() > 1;
    (is_word && word.len() < cell.len()).then(|| (word.trim(), &cell[word.len()..]))
}

/// As in `Submitted for grading - 2 hours late`.
pub fn says_late(shape: &Shape, row: &Row) -> bool {
    let remarks = details(shape, row).filter_map(|cell| Some(cell.split_once(" - ")?.1));
    remarks.flat_map(str::split_whitespace).any(|word| is_among(word, LATE_WORDS))
}

/// As in `Draft (not submitted)`.
pub fn says_draft(shape: &Shape, row: &Row) -> bool {
    let mut starts = details(shape, row).filter_map(|cell| Some(cell.split_once(" (")?.0));
    starts.any(|word| is_among(word, DRAFT_WORDS))
}

/// `Grade can be changed` follows the maximum, or the state of the marking workflow after that.
pub fn says_locked(sheet: &Sheet, shape: &Shape, row: &Row) -> bool {
    let grade = shape.grades[0].index;
    let titled = sheet.rows[shape.header].find(&["Grade can be changed"]);
    let mut columns = titled.map_or(grade + 2..=grade + 3, |column| column..=column);
    columns.any(|column| is_among(row.cell(column), NO_WORDS.split(' ')))
}

/// In a sheet that is not UTF-8, `spät` is read with a replacement character for its `ä`.
fn is_among<'a>(word: &str, known: impl IntoIterator<Item = &'a str>) -> bool {
    let garbled = |known: &str| known.replace(|letter: char| !letter.is_ascii(), "\u{fffd}");
    let has_ascii = word.contains(|letter: char| letter.is_ascii());
    known.into_iter().any(|known| word == known || (has_ascii && word == garbled(known)))
}

/// The cells between the name and the grade, which include the status and the team.
fn details<'a>(shape: &Shape, row: &'a Row) -> impl Iterator<Item = &'a str> + use<'a> {
    let name = shape.names.first().unwrap_or(&shape.ids[0]);
    (name + 1..shape.grades[0].index).map(|column| row.cell(column))
}

/// Each student's row, or each team's rows. A team's folder has the team's own number, which may
/// by chance be some participant's too, so a number counts only if the name does not speak against it.
pub fn find_rows(
    sheet: &Sheet,
    shape: &Shape,
    students: &[Student],
) -> Vec<Result<Vec<usize>, String>> {
    let participant_in = |row| participant(Row::cell(row, shape.ids[0]));
    let ids =
        Ids::of(shape.students(sheet).filter_map(|(at, row)| Some((participant_in(row)?.1, at))));
    let mut teams: HashMap<_, Vec<_>> = HashMap::new();
    for (place, row) in shape.students(sheet) {
        let names: HashSet<_> =
            details(shape, row).map(letters).filter(|name| !name.is_empty()).collect();
        names.into_iter().for_each(|name| teams.entry(name).or_default().push(place));
    }
    let has_teams = sheet.rows[shape.header].find(&["Group"]).is_some()
        || students.iter().any(|student| teams.contains_key(&letters(&student.name)));

    let find = |student: &Student| {
        let (folder, place) = (letters(&student.name), ids.only_row_of(student));
        let row = place.as_ref().ok().map(|&place| &sheet.rows[place]);
        let name = row.map(|row| shape.name_in(row)).unwrap_or_default();
        let is_anonymous =
            row.and_then(participant_in).is_some_and(|(word, _)| letters(word) == folder);
        if letters(&name) != folder
            && let Some(members) = teams.get(&folder)
        {
            return Ok(members.clone());
        }
        // Older versions give a team a folder for each member, as in `Red-Ann Lee`.
        let is_named = !letters(&name).is_empty() && folder.ends_with(&letters(&name));
        let place = place?;
        match is_named || is_anonymous || (!has_teams && may_be_one(&name, &student.name)) {
            true => Ok(vec![place]),
            false => Err("the row with that number has another name, so this may be a team".into()),
        }
    };
    students.iter().map(find).collect()
}

/// Moodle drops some punctuation from a folder's name.
fn letters(name: &str) -> String {
    name.chars().filter(|letter| letter.is_alphanumeric()).flat_map(char::to_lowercase).collect()
}

/// False only if a row's name and a folder's plainly have no word in common. Zip tools garble
/// letters that are not ASCII, so those prove nothing.
fn may_be_one(in_row: &str, on_folder: &str) -> bool {
    let words = |name: &str| -> Vec<String> {
        let words = name.split(|letter: char| !letter.is_ascii_alphabetic());
        words.filter(|word| word.len() > 1).map(str::to_lowercase).collect()
    };
    let is_garbled = !on_folder.is_ascii() || on_folder.contains('\\');
    let (in_row, on_folder) = (words(in_row), words(on_folder));
    let fits = |word: &String| {
        on_folder.iter().any(|other| other == word || (is_garbled && other.contains(word)))
    };
    in_row.is_empty() || in_row.iter().any(fits)
}
