//! Brightspace's `7100-55501 - Ann Lee - Oct 9, 2026 914 PM`, as a folder or as the start of each
//! file's name. The numbers are the student's and the assignment's, and no sheet holds them.

use std::ffi::OsStr;
use std::os::unix::ffi::OsStrExt;

use super::part::{Entry, Part, number, split_once, student};

const DASH: &[u8] = b" - ";
const MONTHS: [&str; 12] =
    ["Jan", "Feb", "Mar", "Apr", "May", "Jun", "Jul", "Aug", "Sep", "Oct", "Nov", "Dec"];

pub fn parts(entries: &[Entry]) -> Vec<Part> {
    entries.iter().filter_map(part).collect()
}

fn part(entry: &Entry) -> Option<Part> {
    let (numbers, rest) = split_once(entry.name.as_bytes(), DASH)?;
    let (id, assignment) = split_once(numbers, b"-")?;
    number(id).and(number(assignment))?;
    // Both the student's name and the file's may hold a dash.
    (0..rest.len()).find_map(|end| {
        let after = rest[end..].strip_prefix(DASH)?;
        let (time, file) = split_once(after, DASH).unwrap_or((after, b""));
        let attempt = sortable(str::from_utf8(time).ok()?)?;
        let student = student(OsStr::from_bytes(&rest[..end]), OsStr::from_bytes(id));
        Some(Part { attempt, ..entry.part_of(student, OsStr::from_bytes(file)) })
    })
}

/// `Oct 9, 2026 914 PM` and `9 October 2026 2114` are both `2026-10-09 2114`.
fn sortable(time: &str) -> Option<String> {
    let words: Vec<_> = time.split([' ', ',', '\u{202f}']).collect();
    let month =
        1 + MONTHS.iter().position(|month| words.iter().any(|word| word.starts_with(month)))?;
    let numbers: Vec<_> = words.iter().filter_map(|word| number(word.as_bytes())).collect();
    let [day @ 1..=31, year, clock] = numbers[..] else { return None };
    let clock = match &*words.last()?.replace('.', "").to_uppercase() {
        "AM" => clock % 1200,
        "PM" => clock % 1200 + 1200,
        _ => clock,
    };
    Some(format!("{year}-{month:02}-{day:02} {clock:04}"))
}
