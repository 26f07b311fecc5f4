//! The lines that networkx writes for a graph, as `a b {'capacity': 4, 'weight': 3}`.

use super::sheet::Sheet;

/// Only this many keys get a column, so that the sheet stays in step with the file's size.
const MOST_KEYS: usize = 64;

pub fn is_one(text: &str) -> bool {
    let first = text.lines().map(str::trim).find(|line| !is_skipped(line));
    first.is_some_and(|line| edge(line).is_some())
}

/// Puts a header above the lines. A faulty line keeps its words, so that it is refused as a row.
pub fn split(text: &str, sheet: &mut Sheet) {
    let lines = || text.lines().map(str::trim).filter(|line| !is_skipped(line));
    let mut keys = Vec::new();
    for (key, _) in lines().filter_map(edge).flat_map(|(_, fields)| fields) {
        if keys.len() < MOST_KEYS && !keys.contains(&key) {
            keys.push(key);
        }
    }
    ["from", "to"].iter().chain(&keys).for_each(|title| sheet.push_cell(title));
    sheet.end_row();
    for line in lines() {
        match edge(line) {
            Some((ends, fields)) => {
                let value = |key| fields.clone().find(|field| field.0 == key).unwrap_or_default().1;
                let values = keys.iter().copied().map(value);
                ends.into_iter().chain(values).for_each(|cell| sheet.push_cell(cell));
            }
            None => line.splitn(3, ' ').for_each(|cell| sheet.push_cell(cell)),
        }
        sheet.end_row();
    }
}

fn is_skipped(line: &str) -> bool {
    line.is_empty() || line.starts_with('#')
}

/// The two ends, and each key with its value.
fn edge(line: &str) -> Option<([&str; 2], impl Iterator<Item = (&str, &str)> + Clone)> {
    let (ends, fields) = line.strip_suffix('}')?.split_once('{')?;
    let ends = Vec::from_iter(ends.split_whitespace()).try_into().ok()?;
    let field = |field| {
        let (key, value) = str::split_once(field, "': ")?;
        Some((key.trim_start_matches('\''), value.trim_matches('\'')))
    };
    (fields.is_empty() || fields.starts_with('\''))
        .then(|| (ends, fields.split(", '").filter_map(field)))
}
