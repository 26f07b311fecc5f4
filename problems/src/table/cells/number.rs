//! Numbers as people write them, and the signs that stand in for one.

use crate::table::decimal::Decimal;
use crate::table::settings::DecimalMark::{self, Comma, Point};

/// What a workbook's cell holds here if it has a formula but no stored value.
pub const UNCALCULATED: &str = "#UNCALCULATED";

const CURRENCIES: [&str; 21] = [
    "US$", "R$", "A$", "C$", "$", "€", "£", "¥", "₹", "₩", "₽", "₺", "zł", "kr", "Kč", "Rs", "USD",
    "EUR", "GBP", "CHF", "INR",
];

/// Each may follow a number after a space, in the singular or the plural.
const UNITS: &str = "t ton tonne kg lb unit pc piece pallet truck truckload case l litre liter m3 m³ \
    MW MWh kW kWh Mbps Gbps km mi mile min minute h hr hour day";

/// What a cell looks like.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Class {
    Empty,
    /// A number, or a formula that failed to give one.
    Number,
    /// It may stand for a number, or be a name such as `M`.
    Sign,
    Relation,
    Text,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Sign {
    /// `inf` or `M`: no limit, or a cost that nobody would pay.
    Infinite,
    /// A dash or `n/a`.
    Nothing,
    /// An `x`, which forbids a pair among costs and allows it among blanks.
    Cross,
    Yes,
    No,
}

/// The middle of a constraint in a sheet made for a solver.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Relation {
    AtMost,
    Exactly,
    AtLeast,
}

pub struct Written<'t> {
    pub value: Decimal,
    /// A currency, or one of [`UNITS`].
    pub unit: Option<&'t str>,
}

#[derive(Clone, Copy, Debug, PartialEq)]
pub enum NotRead {
    NoNumber,
    /// As `1,000` is, until the decimal mark is known.
    Ambiguous,
}

impl Class {
    pub fn of(text: &str) -> Self {
        match text {
            "" => Self::Empty,
            _ if is_number(text) || is_error(text) => Self::Number,
            _ if Sign::of(text).is_some() => Self::Sign,
            _ if Relation::of(text).is_some() => Self::Relation,
            _ => Self::Text,
        }
    }

    /// `1st choice` is a heading at the top of a column, and a rank further down.
    pub fn below_header(text: &str) -> Self {
        match Self::of(text) {
            Self::Text if rank_of_choice(text).is_some() => Self::Number,
            Self::Text if Sign::below_header(text).is_some() => Self::Sign,
            class => class,
        }
    }
}

impl Sign {
    pub fn of(text: &str) -> Option<Self> {
        const LONGEST: usize = "not possible".len();
        match text.get(..LONGEST + 1).map_or_else(|| text.to_lowercase(), str::to_owned).as_str() {
            "inf" | "+inf" | "infinity" | "infinite" | "∞" | "unlimited" | "no limit" | "m"
            | "big m" => Some(Self::Infinite),
            "-" | "--" | "---" | "–" | "—" | "−" | "." | "n/a" | "na" | "n.a." => {
                Some(Self::Nothing)
            }
            "no route" | "not allowed" | "not possible" | "forbidden" => Some(Self::Nothing),
            // A reviewer's conflict of interest, and a swimmer with no time.
            "conflict" | "coi" | "nt" | "dq" => Some(Self::Nothing),
            "no bid" | "no quote" | "leave" | "on leave" | "a/l" | "off" => Some(Self::Nothing),
            "x" | "×" => Some(Self::Cross),
            "yes" | "y" | "true" | "✓" | "✔" => Some(Self::Yes),
            "no" | "n" | "false" => Some(Self::No),
            _ => None,
        }
    }

    /// `Available` is a heading at the top of a column, and a yes further down.
    pub fn below_header(text: &str) -> Option<Self> {
        let words = [("available", Self::Yes), ("unavailable", Self::No)];
        let word = words.into_iter().find(|(word, _)| text.eq_ignore_ascii_case(word));
        // `ON` is Ontario.
        let on = matches!(text, "on" | "On").then_some(Self::Yes);
        word.map(|(_, sign)| sign).or(on).or_else(|| Self::of(text))
    }
}

impl Relation {
    pub fn of(text: &str) -> Option<Self> {
        match text.trim_start_matches('\'') {
            "<=" | "=<" | "≤" | "<" => Some(Self::AtMost),
            "=" | "==" => Some(Self::Exactly),
            ">=" | "=>" | "≥" | ">" => Some(Self::AtLeast),
            _ => None,
        }
    }
}

/// `#DIV/0!` and its like, or a formula that a program wrote out as text.
fn is_error(text: &str) -> bool {
    let is_shouted = text.starts_with('#') && text.ends_with(['!', '?']) && !text.contains(' ');
    let is_formula = text.starts_with('=') && text.contains(char::is_alphanumeric);
    is_shouted || is_formula || matches!(text, UNCALCULATED | "#N/A" | "NaN" | "nan")
}

pub fn is_number(text: &str) -> bool {
    let figures = text.bytes().filter(u8::is_ascii_digit).count();
    let is_zero = || text.contains('-') && CURRENCIES.iter().any(|sign| text.contains(sign));
    (figures > 0 || is_zero())
        && (figures == text.len() || !matches!(read(text, None), Err(NotRead::NoNumber)))
}

/// A cell that is 0 or 1, with any zeros after its decimal mark. `1.000` may be a thousand.
pub fn bit(text: &str) -> Option<u8> {
    match text.as_bytes() {
        [b'1', _, b'0', b'0', b'0'] => None,
        [figure @ (b'0' | b'1')] => Some(figure - b'0'),
        [figure @ (b'0' | b'1'), b'.' | b',', zeros @ ..] => {
            zeros.iter().all(|&zero| zero == b'0').then_some(figure - b'0')
        }
        _ => None,
    }
}

pub fn is_empty_or_zero(text: &str) -> bool {
    text.is_empty() || bit(text) == Some(0)
}

/// A number that fits only one decimal mark is read with that, whatever `mark` is.
pub fn read(text: &str, mark: Option<DecimalMark>) -> Result<Written<'_>, NotRead> {
    let dressed = Dressed::of(text);
    let value = match (dressed.value(Point), dressed.value(Comma), mark) {
        (Some(point), Some(comma), None) if point != comma => return Err(NotRead::Ambiguous),
        (_, Some(value), Some(Comma)) | (Some(value), ..) | (_, Some(value), _) => value,
        (None, None, _) => return Err(NotRead::NoNumber),
    };
    Ok(Written { value, unit: dressed.unit })
}

/// The `2nd` of `2nd choice`.
pub fn rank_of_choice(text: &str) -> Option<&str> {
    let (rank, word) = text.split_once(' ')?;
    (word.eq_ignore_ascii_case("choice") && is_number(rank)).then_some(rank)
}

/// The decimal mark of whoever wrote this, if it is a number that fits only one.
pub fn mark_shown(text: &str) -> Option<DecimalMark> {
    let dressed = Some(text).filter(|text| text.contains(['.', ','])).map(Dressed::of)?;
    match (dressed.value(Point), dressed.value(Comma)) {
        (Some(_), None) => Some(Point),
        (None, Some(_)) => Some(Comma),
        (Some(_), Some(_)) if text.starts_with(['$', '£']) && text.contains(',') => Some(Point),
        _ => None,
    }
}

/// A number's figures, apart from what stands around them.
struct Dressed<'t> {
    figures: &'t str,
    is_negative: bool,
    is_percent: bool,
    unit: Option<&'t str>,
}

impl<'t> Dressed<'t> {
    fn of(figures: &'t str) -> Self {
        let mut number = Self { figures, is_negative: false, is_percent: false, unit: None };
        if figures.starts_with(|first: char| first.is_ascii_digit())
            && figures.ends_with(|last: char| last.is_ascii_digit())
        {
            return number;
        }
        number.take_minus();
        number.unit =
            CURRENCIES.into_iter().find(|sign| number.take(sign, "") || number.take("", sign));
        number.take_minus();
        // A spreadsheet's accounting format shows zero as `$ -`.
        if number.unit.is_some() && number.is_negative && number.figures.is_empty() {
            number.figures = "0";
        }
        number.unit = number.unit.or_else(|| number.take_unit());
        number.is_percent = number.take("", "%");
        let rank =
            ["st", "nd", "rd", "th"].iter().find_map(|ending| number.figures.strip_suffix(ending));
        number.figures = rank.filter(|rank| rank.len() < 3).unwrap_or(number.figures);
        number
    }

    fn take_unit(&mut self) -> Option<&'static str> {
        let (figures, word) = self
            .figures
            .rsplit_once(' ')
            .filter(|(figures, _)| figures.ends_with(char::is_numeric))?;
        let unit =
            UNITS.split(' ').find(|&unit| word == unit || word.strip_suffix('s') == Some(unit))?;
        self.figures = figures;
        Some(unit)
    }

    fn take_minus(&mut self) {
        let minuses = [("-", ""), ("−", ""), ("–", ""), ("(", ")"), ("", "-")];
        self.is_negative =
            self.is_negative || minuses.iter().any(|(before, after)| self.take(before, after));
    }

    fn take(&mut self, before: &str, after: &str) -> bool {
        let inside = self.figures.strip_prefix(before).and_then(|rest| rest.strip_suffix(after));
        self.figures = inside.map_or(self.figures, str::trim);
        inside.is_some()
    }

    fn value(&self, mark: DecimalMark) -> Option<Decimal> {
        let (mark, between_thousands) = if mark == Point { ('.', ',') } else { (',', '.') };
        let figures = self.figures.strip_prefix('+').unwrap_or(self.figures);
        if !figures.starts_with(|first: char| first.is_ascii_digit() || first == mark) {
            return None;
        }
        let (whole, fraction) = figures.split_once(mark).unwrap_or((figures, ""));
        let gaps = [between_thousands, ' ', '\u{a0}', '\u{202f}', '\'', '’'];
        let value = match whole.contains(gaps) {
            true if !is_grouped(whole.split(gaps)) => return None,
            false if mark == '.' || whole == figures => Decimal::parse(figures)?,
            _ => Decimal::parse(&format!("{}.{fraction}", whole.replace(gaps, "")))?,
        };
        let value = if self.is_percent { value.percent() } else { value };
        Some(if self.is_negative { value.negated() } else { value })
    }
}

/// In thousands as `1,234,567`, or in lakhs as `12,34,567`.
fn is_grouped<'t>(groups: impl Iterator<Item = &'t str>) -> bool {
    let groups: Vec<_> = groups.collect();
    let [first, middle @ .., last] = groups.as_slice() else { return false };
    let all_have = |figures| middle.iter().all(|group| group.len() == figures);
    let starts_well = (1..=3).contains(&first.len()) && !first.starts_with('0');
    starts_well && last.len() == 3 && (all_have(3) || all_have(2) && first.len() < 3)
}

#[cfg(test)]
mod tests {
    use super::*;

    fn shown(text: &str, mark: Option<DecimalMark>) -> Result<String, NotRead> {
        read(text, mark).map(|number| number.value.to_string())
    }

    #[test]
    fn a_number_with_one_meaning_is_read() {
        for (typed, meant) in [
            ("1,234.5", "1234.5"),
            ("1.234,5", "1234.5"),
            ("1\u{a0}234,5", "1234.5"),
            ("1'234'567", "1234567"),
            ("12,34,567", "1234567"),
            ("0,125", "0.125"),
            ("1234.567", "1234.567"),
            ("-$4.50", "-4.5"),
            ("$ (4.50)", "-4.5"),
            ("4,5 €", "4.5"),
            ("−3", "-3"),
            ("3-", "-3"),
            ("12.5%", "0.125"),
            ("1,5E+3", "1500"),
            ("$ -", "0"),
            ("35 tons", "35"),
            ("2nd", "2"),
        ] {
            assert_eq!(shown(typed, None).as_deref(), Ok(meant), "{typed}");
        }
        for typed in [
            "1-2",
            "5k",
            "1.2.2024",
            "1 2",
            "$",
            "--3",
            "2024-01-02",
            "1,23.4",
            ",",
            "5 Main",
            "5 st",
        ] {
            assert_eq!(shown(typed, None), Err(NotRead::NoNumber), "{typed}");
        }
    }

    #[test]
    fn a_number_with_two_meanings_needs_the_mark() {
        assert_eq!(shown("1,250", None), Err(NotRead::Ambiguous));
        assert_eq!(shown("1.000", None), Err(NotRead::Ambiguous));
        assert_eq!(shown("1,250", Some(Point)).as_deref(), Ok("1250"));
        assert_eq!(shown("1,250", Some(Comma)).as_deref(), Ok("1.25"));
    }
}
