//! Looking up a sheet's rows by the ids in them.

use std::collections::{BTreeSet, HashMap};

use crate::class::student::Student;

pub struct Ids(HashMap<String, BTreeSet<usize>>);

impl Ids {
    /// Takes each id with its row.
    pub fn of<'a>(ids: impl Iterator<Item = (&'a str, usize)>) -> Self {
        let mut rows: HashMap<_, BTreeSet<_>> = HashMap::new();
        for (id, row) in ids.filter(|(id, _)| !id.is_empty()) {
            rows.entry(key(id)).or_default().insert(row);
        }
        Self(rows)
    }

    pub fn knows(&self, student: &Student) -> bool {
        !self.rows_of(student).is_empty()
    }

    pub fn only_row_of(&self, student: &Student) -> Result<usize, String> {
        match Vec::from_iter(self.rows_of(student))[..] {
            [] => Err("no row has that id".into()),
            [row] => Ok(row),
            _ => Err("several rows have that id".into()),
        }
    }

    fn rows_of(&self, student: &Student) -> BTreeSet<usize> {
        let ids = [&student.id].into_iter().chain(&student.email);
        ids.filter_map(|id| self.0.get(&key(id))).flatten().copied().collect()
    }
}

/// Logins ignore letter case, and a spreadsheet drops a number's leading zeros or adds decimals.
/// Brightspace puts a `#` before each id.
fn key(id: &str) -> String {
    let id = id.strip_prefix('#').unwrap_or(id);
    let whole =
        id.split_once(['.', ',']).filter(|(_, zeros)| zeros.bytes().all(|byte| byte == b'0'));
    let number = whole.map_or(id, |(whole, _)| whole).parse::<u128>();
    number.map_or_else(|_| id.trim().to_lowercase(), |number| number.to_string())
}
