//! Exact decimals. No float is ever added or compared.

use std::fmt;

use serde::{Deserialize, Deserializer, Serialize, Serializer, de, ser};
use serde_json::value::RawValue;

/// `i128` holds any number of this many digits, and one more.
const MOST_DIGITS: usize = 37;
/// Far past any float's, and still few enough zeros to write out.
const LARGEST_EXPONENT: i32 = 10_000;

/// `digits` × 10^`exponent`, with no zero at the end of `digits`, so that equal numbers compare equal.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub struct Decimal {
    digits: i128,
    exponent: i32,
}

impl Decimal {
    /// A whole number of units of 10^−`places`.
    pub fn new(units: i128, places: u32) -> Self {
        Self::shortened(units, -(places as i32))
    }

    fn shortened(mut digits: i128, mut exponent: i32) -> Self {
        if digits == 0 {
            return Self::default();
        }
        while digits % 10 == 0 {
            (digits, exponent) = (digits / 10, exponent + 1);
        }
        Self { digits, exponent }
    }

    /// Reads `-12.5` or `1.25e1`.
    pub fn parse(text: &str) -> Option<Self> {
        let (mantissa, exponent) = match text.split_once(['e', 'E']) {
            Some((mantissa, exponent)) => (mantissa, exponent.parse::<i16>().ok()?),
            None => (text, 0),
        };
        let unsigned = mantissa.strip_prefix(['-', '+']).unwrap_or(mantissa);
        let (whole, fraction) = unsigned.split_once('.').unwrap_or((unsigned, ""));
        let figures = || whole.bytes().chain(fraction.bytes());
        if figures().next().is_none() || !figures().all(|figure| figure.is_ascii_digit()) {
            return None;
        }
        let mut exponent = i32::from(exponent) - i32::from(i16::try_from(fraction.len()).ok()?);
        let mut digits: i128 = 0;
        for (count, figure) in figures().skip_while(|&figure| figure == b'0').enumerate() {
            let figure = i128::from(figure - b'0');
            match digits.checked_mul(10).and_then(|digits| digits.checked_add(figure)) {
                Some(longer) => digits = longer,
                // The tail is dropped, but must still show, so that the number cannot pass for a short one.
                None if count < MOST_DIGITS * 100 => {
                    digits |= i128::from(figure != 0);
                    exponent += 1;
                }
                None => return None,
            }
        }
        let number =
            Self::shortened(if mantissa.starts_with('-') { -digits } else { digits }, exponent);
        (number.exponent.abs() <= LARGEST_EXPONENT).then_some(number)
    }

    /// How many figures follow the point.
    pub fn places(self) -> u32 {
        self.exponent.min(0).unsigned_abs()
    }

    pub fn is_negative(self) -> bool {
        self.digits < 0
    }

    pub fn negated(self) -> Self {
        Self { digits: -self.digits, ..self }
    }

    pub fn percent(self) -> Self {
        Self::shortened(self.digits, self.exponent - 2)
    }

    /// As a whole number of units of 10^−`places`, if it is one and that fits.
    pub fn units(self, places: u32) -> Option<i128> {
        let shift = u32::try_from(self.exponent + places as i32).ok()?;
        if self.digits == 0 { Some(0) } else { self.digits.checked_mul(10i128.checked_pow(shift)?) }
    }

    /// Halves round away from zero, as in a spreadsheet.
    pub fn rounded(self, places: u32) -> Self {
        let Some(dropped @ 1..) = self.places().checked_sub(places) else { return self };
        let tenths = 10i128.checked_pow(dropped - 1).map_or(0, |divisor| self.digits / divisor);
        Self::new(tenths / 10 + tenths % 10 / 5, places)
    }
}

impl fmt::Display for Decimal {
    fn fmt(&self, out: &mut fmt::Formatter) -> fmt::Result {
        let sign = if self.is_negative() { "-" } else { "" };
        let mut buffer = itoa::Buffer::new();
        let figures = buffer.format(self.digits.unsigned_abs());
        let (whole, fraction) =
            figures.split_at(figures.len().saturating_sub(self.places() as usize));
        match self.exponent {
            zeros @ 0.. => write!(out, "{sign}{whole}{:0<1$}", "", zeros as usize),
            _ => write!(out, "{sign}{whole:0>1}.{fraction:0>0$}", self.places() as usize),
        }
    }
}

/// As a JSON number with every figure.
impl Serialize for Decimal {
    fn serialize<S: Serializer>(&self, out: S) -> Result<S::Ok, S::Error> {
        match self.units(0).map(i64::try_from) {
            Some(Ok(whole)) => out.serialize_i64(whole),
            _ => {
                RawValue::from_string(self.to_string()).map_err(ser::Error::custom)?.serialize(out)
            }
        }
    }
}

impl<'de> Deserialize<'de> for Decimal {
    fn deserialize<D: Deserializer<'de>>(source: D) -> Result<Self, D::Error> {
        let text = <&RawValue>::deserialize(source)?.get();
        Self::parse(text).ok_or_else(|| de::Error::custom("expected a number"))
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    fn decimal(text: &str) -> Decimal {
        Decimal::parse(text).unwrap()
    }

    #[test]
    fn a_decimal_is_shown_plainly() {
        for (typed, shown) in [
            ("1200", "1200"),
            ("-0.0", "0"),
            (".050", "0.05"),
            ("-1.25E+1", "-12.5"),
            ("3e-4", "0.0003"),
            ("170141183460469231731687303715884105727", "170141183460469231731687303715884105727"),
        ] {
            assert_eq!(decimal(typed).to_string(), shown);
        }
        assert!(
            ["", ".", "-", "1e", "1.2.3", "e5", "--1"].iter().all(|t| Decimal::parse(t).is_none())
        );
    }

    #[test]
    fn halves_round_away_from_zero() {
        for (typed, shown) in [
            ("0.125", "0.13"),
            ("-0.125", "-0.13"),
            ("0.1249", "0.12"),
            ("9.999", "10"),
            ("1e-90", "0"),
        ] {
            assert_eq!(decimal(typed).rounded(2).to_string(), shown);
        }
    }

    #[test]
    fn a_long_tail_is_never_lost() {
        let long = decimal(&format!("1.{}1", "0".repeat(60)));
        assert_eq!((long.units(18), long.rounded(18)), (None, decimal("1")));
    }
}
