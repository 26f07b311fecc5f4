//! Times that are written with a colon, as `1:05` is.

use super::sheet::Sheet;
use crate::table::decimal::Decimal;
use crate::table::settings::TimeUnit::{self, Minutes, Seconds};

/// The figures before and between the colons, and the decimals after the last.
struct Time<'t> {
    parts: Vec<u32>,
    decimals: &'t str,
}

pub fn is_time(text: &str) -> bool {
    Time::of(text).is_some()
}

/// Makes each time a number of the `chosen` unit. Without one, only such times as `1:05.2` show that
/// they count seconds, and are no times of day.
pub fn count(sheet: &mut Sheet, chosen: Option<TimeUnit>) {
    const LOOKED_AT: usize = 10_000;
    let is_from_stopwatch = |text: &str| {
        Time::of(text).is_some_and(|time| {
            !time.decimals.is_empty() && matches!(time.parts[..], [_, _] | [0, _, _])
        })
    };
    let shown = || sheet.texts().take(LOOKED_AT).any(is_from_stopwatch).then_some(Seconds);
    if let Some(unit) = chosen.or_else(shown)
        && sheet.texts().any(is_time)
    {
        // Beside a stopwatch's times, `1:10` is one too, but `9:00` or `10:30` may name a heat.
        let is_on_clock = |time: Time| {
            time.decimals.is_empty()
                && matches!(time.parts[..], [6..=23, minutes] if minutes % 5 == 0)
        };
        let counts = |text: &str| chosen.is_some() || !Time::of(text).is_some_and(is_on_clock);
        sheet.put_numbers(|text| Time::of(text).filter(|_| counts(text))?.counted_in(unit));
        sheet.times = Some(unit);
    }
}

impl<'t> Time<'t> {
    fn of(text: &'t str) -> Option<Self> {
        let (first, rest) = text.split_once(':')?;
        let (rest, decimals) = rest.split_once(['.', ',']).unwrap_or((rest, ""));
        let are_figures = |text: &str| text.bytes().all(|byte| byte.is_ascii_digit());
        let sixtieths = |part: &str| part.parse().ok().filter(|&it| part.len() == 2 && it < 60);
        let parts = [first.parse().ok()].into_iter().chain(rest.split(':').map(sixtieths));
        let parts: Vec<_> = parts.collect::<Option<_>>()?;
        (parts.len() <= 3 && are_figures(first) && are_figures(decimals))
            .then_some(Self { parts, decimals })
    }

    fn counted_in(&self, unit: TimeUnit) -> Option<Decimal> {
        let parts = match (unit, &self.parts[..]) {
            (Minutes, [hours_and_minutes @ .., 0]) if self.parts.len() == 3 => hours_and_minutes,
            (Minutes, [_, _, _]) => return None,
            (_, parts) => parts,
        };
        let whole = parts.iter().fold(0, |sum, &part| sum * 60 + u64::from(part));
        let is_exact = parts.len() == self.parts.len() || self.decimals.is_empty();
        Decimal::parse(&format!("{whole}.{}", self.decimals)).filter(|_| is_exact)
    }
}
