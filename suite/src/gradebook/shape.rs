//! What a sheet's rows and columns hold, whichever platform made it.

use problems::text::printable;

use super::sheet::{Row, Sheet};
use crate::class::student::Platform;

/// Words in the title of a column that holds ids.
const ID_WORDS: &str = "id identifier sid uid netid userid username user login email mail \
    student matrikelnummer orgdefinedid";

pub struct Shape {
    pub platform: Platform,
    pub header: usize,
    /// The columns of the ids by which the platform's own download knows students.
    pub ids: Vec<usize>,
    /// The columns that make up a student's name.
    pub names: Vec<usize>,
    /// The columns that could take the grades.
    pub grades: Vec<Column>,
}

#[derive(Clone)]
pub struct Column {
    pub index: usize,
    /// Its header less what the platform adds to it.
    pub title: String,
    pub maximum: Maximum,
}

#[derive(Clone)]
pub enum Maximum {
    /// The score goes in as it is.
    Unscaled,
    Written(String),
    /// Each row has it in this column.
    InColumn(usize),
}

impl Shape {
    /// The other platforms would not import a column that they did not make.
    pub fn may_gain_a_column(&self) -> bool {
        matches!(self.platform, Platform::GitHub | Platform::None)
    }

    /// Safe to print, and empty if the sheet has no names.
    pub fn name_in(&self, row: &Row) -> String {
        let parts: Vec<_> = self.names.iter().map(|&column| row.cell(column)).collect();
        printable(parts.join(" ").trim())
    }

    /// The rows below the header, with their places. Canvas's rows of settings have no id.
    pub fn students<'a>(&'a self, sheet: &'a Sheet) -> impl Iterator<Item = (usize, &'a Row)> {
        let is_settings =
            |row: &Row| self.platform == Platform::Canvas && row.cell(self.ids[0]).is_empty();
        sheet.below(self.header).filter(move |(_, row)| !is_settings(row))
    }
}

impl Column {
    pub fn new(index: usize, title: &str, maximum: Maximum) -> Self {
        Self { index, title: title.trim().into(), maximum }
    }

    /// None if it takes scores as they are.
    pub fn maximum_in<'a>(&'a self, row: &'a Row) -> Option<&'a str> {
        match &self.maximum {
            Maximum::Unscaled => None,
            Maximum::Written(maximum) => Some(maximum),
            Maximum::InColumn(column) => Some(row.cell(*column)),
        }
    }
}

pub fn promises_ids(title: &str) -> bool {
    id_words(title).any(|is_id| is_id)
}

/// As `Student ID` is, and `Partner username` is not.
pub fn is_own_id(title: &str) -> bool {
    promises_ids(title) && id_words(title).all(|is_id| is_id)
}

fn id_words(title: &str) -> impl Iterator<Item = bool> {
    let words = title.split(|letter: char| !letter.is_alphabetic()).filter(|word| !word.is_empty());
    words.map(|word| ID_WORDS.split(' ').any(|known| word.eq_ignore_ascii_case(known)))
}
