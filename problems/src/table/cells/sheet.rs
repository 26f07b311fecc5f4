//! A grid of text, packed into one string.

use std::sync::{Arc, OnceLock};

use super::number::{self, Class, NotRead, Written};
use super::unseen::Unseen;
use crate::refusal::{Cause, Refusal};
use crate::table::decimal::Decimal;
use crate::table::settings::{DecimalMark, TimeUnit};
use crate::text::printable;

/// A cell's place, counted from 0.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub struct At {
    pub row: u32,
    pub column: u32,
}

#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub enum Dialect {
    Delimited(u8),
    /// Lined up with spaces, so that an empty cell cannot be seen.
    Aligned,
    #[default]
    Workbook,
}

#[derive(Debug, Default)]
pub struct Sheet {
    pub file: String,
    /// Only a workbook's sheets have one.
    pub name: Option<String>,
    /// It is not in the file that the results stand beside.
    pub is_companion: bool,
    pub dialect: Dialect,
    pub has_byte_order_mark: bool,
    /// The cells of an xlsx that are struck out.
    pub struck: Vec<At>,
    /// The cells of an xlsx whose format adds a currency's sign, if it has more than one such sign.
    pub currencies: Vec<(At, Arc<str>)>,
    /// In any sheet of its workbook.
    pub unseen: Unseen,
    /// What its times were counted in, if any were.
    pub times: Option<TimeUnit>,
    pub(super) chosen_mark: Option<DecimalMark>,
    /// Every cell, each followed by one byte that belongs to none.
    pub(super) text: String,
    /// Where in `text` each cell ends.
    pub(super) cell_ends: Vec<u32>,
    /// Where in `cell_ends` each row ends.
    pub(super) row_ends: Vec<u32>,
    /// Which cells a workbook stores as numbers, and so in no notation.
    pub(super) is_typed: Vec<bool>,
    shown_mark: OnceLock<Option<DecimalMark>>,
    companions_mark: OnceLock<DecimalMark>,
}

impl Sheet {
    pub(super) fn push_cell(&mut self, text: &str) {
        self.text.push_str(text);
        self.cell_ends.push(self.text.len() as u32);
        self.text.push('\n');
    }

    pub(super) fn end_row(&mut self) {
        self.row_ends.push(self.cell_ends.len() as u32);
    }

    /// Stores a number in place of each text for which there is one.
    pub(super) fn put_numbers(&mut self, number_for: impl Fn(&str) -> Option<Decimal>) {
        let mut new = Self::default();
        self.is_typed.resize(self.cell_count(), false);
        for cell in 0..self.cell_count() {
            let number = number_for(self.nth(cell)).map(|number| number.to_string());
            new.push_cell(number.as_deref().unwrap_or(self.nth(cell)));
            self.is_typed[cell] |= number.is_some();
        }
        (self.text, self.cell_ends) = (new.text, new.cell_ends);
    }

    pub fn rows(&self) -> u32 {
        self.row_ends.len() as u32
    }

    pub fn cell_count(&self) -> usize {
        self.cell_ends.len()
    }

    pub fn is_ascii(&self) -> bool {
        self.text.is_ascii()
    }

    pub fn memory(&self) -> usize {
        self.text.len() + 4 * (self.cell_ends.len() + self.row_ends.len()) + self.is_typed.len()
    }

    #[inline]
    fn cells_of(&self, row: u32) -> std::ops::Range<usize> {
        let start = row.checked_sub(1).map_or(0, |above| self.row_ends[above as usize]);
        start as usize..self.row_ends[row as usize] as usize
    }

    /// How many cells a row has, empty ones too.
    #[inline]
    pub fn width(&self, row: u32) -> u32 {
        self.cells_of(row).len() as u32
    }

    /// A cell's text without the space around it.
    #[inline]
    pub fn cell(&self, row: u32, column: u32) -> &str {
        self.cells_of(row).nth(column as usize).map_or("", |cell| self.nth(cell))
    }

    pub fn text_at(&self, at: At) -> &str {
        self.cell(at.row, at.column)
    }

    #[inline]
    fn nth(&self, cell: usize) -> &str {
        let start = cell.checked_sub(1).map_or(0, |before| self.cell_ends[before] + 1);
        let text = &self.text[start as usize..self.cell_ends[cell] as usize];
        match text.as_bytes() {
            [b'!'..=b'~'] | [b'!'..=b'~', .., b'!'..=b'~'] => text,
            _ => trimmed(text),
        }
    }

    /// The rows near the top that hold just one cell of words: titles and remarks.
    pub fn notes(&self) -> impl Iterator<Item = &str> {
        const LOOKED_AT: u32 = 500;
        (0..self.rows().min(LOOKED_AT)).filter_map(|row| {
            let mut filled =
                self.cells_of(row).map(|cell| self.nth(cell)).filter(|it| !it.is_empty());
            filled.next().filter(|text| text.contains(' ') && filled.next().is_none())
        })
    }

    pub fn class(&self, row: u32, column: u32) -> Class {
        Class::of(self.cell(row, column))
    }

    pub fn number(&self, at: At) -> Result<Written<'_>, NotRead> {
        let text = self.cell(at.row, at.column);
        let cell = self.cells_of(at.row).nth(at.column as usize);
        if cell.is_some_and(|cell| self.is_typed.get(cell) == Some(&true)) {
            let value = Decimal::parse(text).ok_or(NotRead::NoNumber)?;
            return Ok(Written { value, unit: None });
        }
        let text = number::rank_of_choice(text).unwrap_or(text);
        match number::read(text, self.chosen_mark) {
            Err(NotRead::Ambiguous) => number::read(text, self.decimal_mark()),
            read => read,
        }
    }

    /// The mark that the settings name, or that the sheet's own numbers show, or its companions'.
    pub fn decimal_mark(&self) -> Option<DecimalMark> {
        let own = self.chosen_mark.or_else(|| *self.shown_mark.get_or_init(|| self.mark_shown()));
        own.or(self.companions_mark.get().copied())
    }

    /// Sheets of one problem that were saved alike share the mark that the first of their numbers show.
    pub fn share_mark(sheets: &[Arc<Self>]) {
        const LOOKED_AT: usize = 1000;
        let texts = sheets.iter().flat_map(|sheet| sheet.texts().take(LOOKED_AT));
        if let [first, _, ..] = sheets
            && sheets.iter().all(|sheet| sheet.dialect == first.dialect)
            && let mut marks = texts.filter_map(number::mark_shown)
            && let Some(mark) = marks.next().filter(|&mark| marks.all(|other| other == mark))
        {
            sheets.iter().for_each(|sheet| _ = sheet.companions_mark.set(mark));
        }
    }

    /// The cells that a workbook does not store as numbers.
    pub(super) fn texts(&self) -> impl Iterator<Item = &str> {
        let is_text = |cell: &usize| self.is_typed.get(*cell) != Some(&true);
        (0..self.cell_count()).filter(is_text).map(|cell| self.nth(cell))
    }

    fn mark_shown(&self) -> Option<DecimalMark> {
        let has_comma = |text: &str| text.contains(',') && number::is_number(text);
        // Those who write a decimal comma separate their cells with a semicolon or a tab.
        let suggests_point = matches!(self.dialect, Dialect::Delimited(b',') | Dialect::Aligned);
        if suggests_point && !self.texts().any(has_comma) {
            return Some(DecimalMark::Point);
        }
        let mut marks = self.texts().filter_map(number::mark_shown);
        let is_in_dollars = || self.texts().any(|text| text.starts_with(['$', '£']));
        let first = marks
            .next()
            .or_else(|| (suggests_point && is_in_dollars()).then_some(DecimalMark::Point))?;
        marks.all(|mark| mark == first).then_some(first)
    }

    /// `lanes.csv`, or `sheet Plan of plan.xlsx`.
    pub fn called(&self) -> String {
        match &self.name {
            Some(name) => printable(format!("sheet {name} of {}", self.file)),
            None => printable(&self.file),
        }
    }

    /// `B4`, or `Plan!B4`.
    pub fn reference(&self, at: At) -> String {
        let sheet = self.name.as_ref().map(|name| format!("{name}!")).unwrap_or_default();
        printable(format!("{sheet}{}{}", column_letters(at.column), at.row + 1))
    }

    pub fn refuse(&self, at: At, message: impl Into<String>) -> Refusal {
        self.locate(at, Refusal::of_file(Cause::Malformed, message))
    }

    /// Makes a refusal point at a cell.
    pub fn locate(&self, at: At, refusal: Refusal) -> Refusal {
        let (cell, message) = (self.reference(at), &refusal.message);
        if self.is_companion {
            let message = format!("in cell {cell} of {}: {message}", printable(&self.file));
            return Refusal { message, ..refusal };
        }
        let (line, column) = (at.row as usize + 1, at.column as usize + 1);
        Refusal { line, column, message: format!("in cell {cell}: {message}"), ..refusal }
    }
}

#[inline(never)]
fn trimmed(text: &str) -> &str {
    text.trim_matches(|letter: char| {
        letter.is_whitespace() || matches!(letter, '\0' | '\x1a' | '\u{200b}' | '\u{feff}')
    })
}

/// `A` for column 0, and `AA` for column 26.
pub fn column_letters(column: u32) -> String {
    let numbers = std::iter::successors(Some(column), |number| (number / 26).checked_sub(1));
    let letters: Vec<_> = numbers.map(|number| char::from(b'A' + (number % 26) as u8)).collect();
    letters.into_iter().rev().collect()
}
