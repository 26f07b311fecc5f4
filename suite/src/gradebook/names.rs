//! Looking up a sheet's rows by name, for the downloads that have no id in common with it.

use std::collections::HashMap;

use unicode_normalization::UnicodeNormalization;
use unicode_normalization::char::is_combining_mark;

use super::shape::Shape;
use super::sheet::Sheet;

pub struct Names {
    rows: HashMap<Vec<String>, Vec<usize>>,
    has_garbled: bool,
}

impl Names {
    pub fn of(sheet: &Sheet, shape: &Shape) -> Self {
        let (mut rows, mut has_garbled) = (HashMap::<_, Vec<_>>::new(), false);
        for (place, row) in shape.students(sheet) {
            let name = shape.name_in(row);
            has_garbled |= name.contains(char::REPLACEMENT_CHARACTER);
            rows.entry(words(&name)).or_default().push(place);
        }
        rows.remove(&Vec::new());
        Self { rows, has_garbled }
    }

    pub fn knows(&self, name: &str) -> bool {
        self.rows.contains_key(&words(name))
    }

    pub fn only_row_of(&self, name: &str) -> Result<usize, String> {
        match self.rows.get(&words(name)).map(Vec::as_slice) {
            Some(&[row]) => Ok(row),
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
    let words = name.split(|letter: char| !letter.is_alphanumeric() && !is_combining_mark(letter));
    let mut words = Vec::from_iter(words.filter(|word| !word.is_empty()).map(str::to_owned));
    words.sort();
    words
}
