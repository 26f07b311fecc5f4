//! Looking up a sheet's rows by name, for the downloads that have no id in common with it.

use std::collections::{BTreeSet, HashMap};

use unicode_normalization::UnicodeNormalization;

use super::shape::Shape;
use super::sheet::Sheet;

pub struct Names {
    rows: HashMap<Vec<String>, BTreeSet<usize>>,
    has_garbled: bool,
}

impl Names {
    /// A row is also known by what comes before the `@` of an address in it.
    pub fn of(sheet: &Sheet, shape: &Shape) -> Self {
        let (mut rows, mut has_garbled) = (HashMap::<_, BTreeSet<_>>::new(), false);
        for (place, row) in shape.students(sheet) {
            let name = shape.name_in(row);
            has_garbled |= name.contains(char::REPLACEMENT_CHARACTER);
            let logins = row.cells().filter_map(|cell| Some(cell.split_once('@')?.0));
            for key in logins.chain([&*name]).map(words).filter(|key| !key.is_empty()) {
                rows.entry(key).or_default().insert(place);
            }
        }
        Self { rows, has_garbled }
    }

    pub fn only_row_of(&self, name: &str) -> Result<Vec<usize>, String> {
        match self.rows.get(&words(name)) {
            Some(rows) if rows.len() == 1 => Ok(rows.iter().copied().collect()),
            Some(_) => Err("several rows have that name".into()),
            None if self.has_garbled && !name.is_ascii() => {
                Err("no row has that name; save the sheet as CSV UTF-8".into())
            }
            None => Err("no row has that name".into()),
        }
    }
}

/// `Ann_Lee` is `Lee, Ann`. A Mac writes an accent in a file's name as a letter of its own.
fn words(name: &str) -> Vec<String> {
    let name = String::from_iter(name.nfc()).to_lowercase();
    let words = name.split(|letter: char| letter.is_ascii() && !letter.is_ascii_alphanumeric());
    let mut words = Vec::from_iter(words.filter(|word| !word.is_empty()).map(str::to_owned));
    words.sort();
    words
}
