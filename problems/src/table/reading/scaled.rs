//! A column of exact decimals, held as integers of one scale.

use std::sync::Arc;

use crate::refusal::{Cause, Refusal};
use crate::table::cells::{At, NotRead, Sheet, Sign, UNCALCULATED, is_time};
use crate::table::decimal::Decimal;
use crate::table::settings::{DecimalMark, Settings, ask, ask_for_time_unit};
use crate::text::quoted;

/// Stands for no number: no limit, or a pair that is forbidden.
const NONE: i64 = i64::MIN;
/// One whole unit must fit in 64 bits.
const MOST_PLACES: u32 = 18;

/// What a cell holds where a number belongs.
#[derive(Clone, Copy, PartialEq)]
pub enum Found {
    /// Units of 10^−places.
    Number(i64, u32),
    Empty,
    Sign(Sign),
}

#[derive(Default)]
pub struct Scaled {
    values: Vec<i64>,
    pub places: u32,
    /// The cell that has the most decimals.
    finest: Option<(Arc<Sheet>, At)>,
    unit: Option<String>,
    /// How many numbers the setting `decimals` changed.
    pub rounded: usize,
}

impl Scaled {
    /// `None` is no number. Past the end is `otherwise`, as for a table that lacks this column.
    #[inline]
    pub fn get(&self, index: usize, otherwise: Option<i64>) -> Option<i64> {
        self.values.get(index).map_or(otherwise, |&value| Some(value).filter(|_| value != NONE))
    }

    pub fn len(&self) -> usize {
        self.values.len()
    }

    /// Makes room up to `index`, and puts there a value that is on this scale already.
    pub fn set(&mut self, index: usize, value: Option<i64>, before: Option<i64>) {
        self.pad(index + 1, before);
        self.values[index] = value.unwrap_or(NONE);
    }

    /// Adds a value that is on this scale already, unless there is no number at `index`.
    pub fn add(&mut self, index: usize, more: i64, sheet: &Sheet, at: At) -> Result<(), Refusal> {
        if let Some(value) = self.get(index, None) {
            let sum = value.checked_add(more).filter(|&sum| sum != NONE);
            self.values[index] = sum.ok_or_else(|| out_of_range(sheet, at, self.places))?;
        }
        Ok(())
    }

    pub fn pad(&mut self, length: usize, value: Option<i64>) {
        self.values.resize(length.max(self.len()), value.unwrap_or(NONE));
    }

    pub fn truncate(&mut self, length: usize) {
        self.values.truncate(length);
    }

    pub fn push_none(&mut self) {
        self.values.push(NONE);
    }

    #[inline]
    pub fn push(
        &mut self,
        units: i64,
        places: u32,
        sheet: &Arc<Sheet>,
        at: At,
    ) -> Result<(), Refusal> {
        self.refine(places, sheet, at)?;
        let units = units.checked_mul(10i64.pow(self.places - places));
        self.values.push(
            units.ok_or_else(|| self.too_fine().unwrap_or_else(|| out_of_range(sheet, at, 0)))?,
        );
        Ok(())
    }

    /// Brings columns of the same unit to one scale.
    pub fn align(columns: &mut [&mut Self]) -> Result<u32, Refusal> {
        let mut units = columns.iter().filter_map(|column| column.unit.as_deref());
        if let Some(one) = units.next()
            && let Some(other) = units.find(|&unit| unit != one)
        {
            let message = format!(
                "expected one unit, found {} and {}; convert one of them",
                quoted(one),
                quoted(other)
            );
            return Err(Refusal::of_file(Cause::Malformed, message));
        }
        let finest = columns.iter().max_by_key(|column| column.places);
        let Some(Self { places, finest: Some((sheet, at)), .. }) = finest.map(|it| &**it) else {
            return Ok(0);
        };
        let (places, sheet, at) = (*places, sheet.clone(), *at);
        columns.iter_mut().try_for_each(|column| column.refine(places, &sheet, at))?;
        Ok(places)
    }

    fn too_fine(&self) -> Option<Refusal> {
        self.finest.as_ref().map(|(sheet, at)| out_of_range(sheet, *at, self.places))
    }

    /// Gives every value at least the `places` that this cell needs.
    #[inline]
    fn refine(&mut self, places: u32, sheet: &Arc<Sheet>, at: At) -> Result<(), Refusal> {
        if places > self.places {
            let factor = 10i64.pow(places - self.places);
            for value in self.values.iter_mut().filter(|value| **value != NONE) {
                *value =
                    value.checked_mul(factor).ok_or_else(|| out_of_range(sheet, at, places))?;
            }
            (self.places, self.finest) = (places, Some((sheet.clone(), at)));
        }
        Ok(())
    }

    /// Reads a cell without keeping it. `what` is how a refusal calls it.
    #[inline]
    pub fn read(
        &mut self,
        sheet: &Sheet,
        at: At,
        what: &str,
        settings: &Settings,
    ) -> Result<Found, Refusal> {
        match plain_number(sheet.cell(at.row, at.column)) {
            Some((units, places)) if is_settled(places, sheet, settings) => {
                Ok(Found::Number(units, places))
            }
            _ => self.read_any(sheet, at, what, settings),
        }
    }

    #[inline(never)]
    fn read_any(
        &mut self,
        sheet: &Sheet,
        at: At,
        what: &str,
        settings: &Settings,
    ) -> Result<Found, Refusal> {
        let text = sheet.cell(at.row, at.column);
        let written = match sheet.number(at) {
            _ if text.is_empty() => return Ok(Found::Empty),
            Ok(written) => written,
            Err(NotRead::NoNumber) => {
                return Sign::of(text).map(Found::Sign).ok_or_else(|| no_number(sheet, at, what));
            }
            Err(NotRead::Ambiguous) => {
                let doubt = format!("{} could have thousands or decimals", quoted(text));
                let line = "decimal_mark = \".\"  # or \",\"".to_owned();
                return Err(sheet.locate(at, ask(doubt, &[line])));
            }
        };
        if let Some(unit) = written.unit
            && self.unit.get_or_insert_with(|| unit.to_owned()) != unit
        {
            let earlier = quoted(self.unit.as_deref().unwrap_or_default());
            let message = format!(
                "expected {what} in {earlier}, as before, found {}; convert it",
                quoted(text)
            );
            return Err(sheet.refuse(at, message));
        }
        let value =
            settings.decimals.map_or(written.value, |places| written.value.rounded(places.into()));
        self.rounded += usize::from(value != written.value);
        let units = value.units(value.places()).and_then(|units| i64::try_from(units).ok());
        match units.filter(|&units| units != NONE && value.places() <= MOST_PLACES) {
            Some(units) => Ok(Found::Number(units, value.places())),
            None => Err(out_of_range(sheet, at, value.places())),
        }
    }
}

/// Figures and at most one point, as nearly every cell of a large table has.
#[inline]
fn plain_number(text: &str) -> Option<(i64, u32)> {
    if !(1..=MOST_PLACES as usize).contains(&text.len()) {
        return None;
    }
    let (mut units, mut places) = (0, 0);
    for (place, byte) in text.bytes().enumerate() {
        match byte {
            b'0'..=b'9' => units = units * 10 + i64::from(byte - b'0'),
            b'.' if places == 0 && place + 1 < text.len() => {
                places = (text.len() - place - 1) as u32
            }
            _ => return None,
        }
    }
    // Only three places could be thousands, and the slow way settles those that end in 0.
    while places > 0 && units % 10 == 0 {
        if places == 3 {
            return None;
        }
        (units, places) = (units / 10, places - 1);
    }
    Some((units, places))
}

/// Whether a plain number with so many decimals needs no second look.
#[inline]
fn is_settled(places: u32, sheet: &Sheet, settings: &Settings) -> bool {
    let is_unrounded = settings.decimals.is_none_or(|most| places <= most.into());
    let has_one_meaning = places != 3 || sheet.decimal_mark() == Some(DecimalMark::Point);
    is_unrounded && has_one_meaning
}

/// Whether a cell holds what the settings say stands for no limit.
#[inline]
pub fn is_unlimited(sheet: &Sheet, at: At, settings: &Settings) -> bool {
    let Some(unlimited) = &settings.unlimited else { return false };
    unlimited.0 == sheet.cell(at.row, at.column)
        || sheet.number(at).is_ok_and(|it| Decimal::parse(&unlimited.0) == Some(it.value))
}

pub fn no_number(sheet: &Sheet, at: At, what: &str) -> Refusal {
    let (found, remedy) = match sheet.cell(at.row, at.column) {
        "" => ("an empty cell".to_owned(), "fill it in"),
        UNCALCULATED => (
            "a formula with no stored value".to_owned(),
            "open the workbook in a spreadsheet and save it",
        ),
        text if is_time(text) && sheet.times.is_none() => {
            return sheet.locate(at, ask_for_time_unit(text, &[]));
        }
        text if what == "the cost" && !text.contains(char::is_numeric) => {
            (quoted(text), "write one, or `-` to forbid the pair")
        }
        text => (quoted(text), "write the number alone"),
    };
    sheet.refuse(at, format!("expected a number for {what}, found {found}; {remedy}"))
}

fn out_of_range(sheet: &Sheet, at: At, places: u32) -> Refusal {
    let text = quoted(sheet.cell(at.row, at.column));
    if places == 0 {
        let message = format!(
            "expected a number of at most 18 figures, found {text}; write `inf` for no limit, or count in larger units (`decimals` rounds only fractions)"
        );
        return sheet.refuse(at, message);
    }
    let doubt = format!(
        "with the {places} decimals of {text}, the numbers pass 18 figures and must be rounded"
    );
    sheet.locate(at, ask(doubt, &[format!("decimals = {}", (places - 1).min(6))]))
}
