//! What a remark or a legend says: that something is out of use, or which end of a scale is best.

use super::grid::Grid;
use super::part::Sense;

const OUT_OF_USE: &str = "closed shut inactive blocked disabled cancelled canceled expired lapsed \
    suspended discontinued obsolete deleted withdrawn mothballed decommissioned proposed outage \
    unavailable forbidden prohibited cannot gesperrt geschlossen storniert cerrado fermé";
const OUT_OF_USE_PAIRS: [(&str, &str); 5] = [
    ("not", "use used available allowed active permitted possible trained qualified"),
    ("no", "longer quote route service"),
    ("on", "leave hold holiday"),
    ("of", "service"),
    ("days", "off"),
];
pub const ALLOWED: &str = "available qualified eligible trained certified";
const PRAISE: &str =
    "best first top preferred favourite favorite most highest expert excellent better love ideal";

fn spaced(text: &str) -> impl Iterator<Item = &str> + Clone {
    text.split(|letter: char| !letter.is_alphanumeric()).filter(|word| !word.is_empty())
}

/// Whether a word is in a list, in any case.
pub fn is_among(word: &str, list: &str) -> bool {
    list.split(' ').any(|listed| listed.eq_ignore_ascii_case(word))
}

/// As `Closed`, `Do not use` and `on leave` do.
pub fn rules_out(text: &str) -> bool {
    let is_pair = |(one, next): (&str, &str)| {
        OUT_OF_USE_PAIRS.iter().any(|pair| is_among(one, pair.0) && is_among(next, pair.1))
    };
    spaced(text).any(|word| is_among(word, OUT_OF_USE))
        || spaced(text).zip(spaced(text).skip(1)).any(is_pair)
}

/// As `max 20 pallets` and `at most` do.
pub fn sets_limit(text: &str) -> bool {
    let is_limit = |(one, next): (&str, &str)| {
        is_among(one, "max min maximum minimum") && next.starts_with(char::is_numeric)
            || is_among(one, "at") && is_among(next, "most least")
    };
    spaced(text).zip(spaced(text).skip(1)).any(is_limit)
}

/// The keys of `1 = best, 0 = no route`, each with the words after it.
fn entries(text: &str) -> impl Iterator<Item = (&str, &str)> {
    text.split([',', ';', '(', '[']).filter_map(|entry| {
        let (before, meaning) = entry.split_once('=')?;
        Some((spaced(before).last()?, meaning))
    })
}

/// As `1 = yes` and `1 = trained` do.
pub fn one_allows(text: &str) -> bool {
    let is_yes = |word| is_among(word, "yes") || is_among(word, ALLOWED);
    let allows = |meaning| spaced(meaning).next().is_some_and(is_yes);
    entries(text).any(|(key, meaning)| key == "1" && allows(meaning))
}

/// As `1 = meh, 5 = wow` is, whose numbers may run either way.
pub fn is_scale(text: &str) -> bool {
    entries(text).filter(|(key, _)| key.parse::<i32>().is_ok()).count() > 1
}

/// Whether more is better, by `5 = best` or `lower is better`.
pub fn sense(text: &str) -> Option<Sense> {
    let is_praise = |word: Option<&str>| word.is_some_and(|word| is_among(word, PRAISE));
    let number = |key: &str| key.parse::<i32>().ok();
    // `1 (poor) to 5 (excellent)`
    let bracketed = text.split(')').filter_map(|entry| {
        let (before, meaning) = entry.rsplit_once('(')?;
        Some((spaced(before).last().filter(|key| number(key).is_some())?, meaning))
    });
    let are_keys = bracketed.clone().count() > 1;
    let keys = entries(text).chain(bracketed.filter(|_| are_keys)).filter(|it| !is_denial(it.1));
    let keys = Vec::from_iter(
        keys.filter_map(|(key, meaning)| Some((number(key)?, spaced(meaning).next()))),
    );
    let praised = keys.iter().filter(|it| is_praise(it.1)).min_by_key(|it| it.1 != Some("best"));
    let by_key = praised.map(|&(best, _)| {
        let is_of_ranks = spaced(text).any(|word| is_among(word, "rank ranks"));
        match best {
            2.. if keys.iter().all(|it| it.0 <= best) => Sense::Maximize,
            ..=1 if is_of_ranks || keys.iter().all(|it| it.0 >= best) => Sense::Minimize,
            _ => Sense::Unsaid(text.to_owned()),
        }
    });
    let words: Vec<_> = spaced(text).filter(|word| !is_among(word, "is the")).collect();
    let by_phrase = words.windows(2).filter(|pair| is_among(pair[1], "better best"));
    let by_phrase = by_phrase.filter(|pair| is_among(pair[0], "high higher more low lower less"));
    let mut is_more = by_phrase.map(|pair| is_among(pair[0], "high higher more"));
    is_more.next().map(|is_more| if is_more { Sense::Maximize } else { Sense::Minimize }).or(by_key)
}

fn is_denial(meaning: &str) -> bool {
    rules_out(meaning) || spaced(meaning).next().is_some_and(|word| is_among(word, "not"))
}

/// Whether the words on a table's sheet say that this cell rules a pair out, as `0 = no route` does.
pub fn bars(grid: &Grid, cell: &str) -> bool {
    let mut entries = grid.remarks().flat_map(entries);
    entries.any(|(key, meaning)| is_among(key, cell) && is_denial(meaning))
}
