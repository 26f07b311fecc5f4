//! What a heading such as `Cost ($/t)` or `from_node_id` says of its cells.

use unicode_normalization::UnicodeNormalization;
use unicode_normalization::char::is_combining_mark;

use super::vocabulary::Meaning::{self, *};
use super::vocabulary::meaning;

/// Only this much of a text is read for its words.
const LONGEST: usize = 120;
const CURRENCY_SIGNS: [char; 4] = ['$', '€', '£', '¥'];

#[derive(Clone, Debug)]
pub struct Heading {
    pub meaning: Meaning,
    /// Without the units.
    words: Vec<(String, Meaning)>,
}

impl Heading {
    pub fn of(text: &str) -> Self {
        let text: String =
            text.nfkd().filter(|&letter| !is_combining_mark(letter)).take(LONGEST).collect();
        let (name, units) = text.split_once(['(', '[']).unwrap_or((&text, ""));
        let mut heading = Self::of_words(words(name));
        let has_currency = || {
            text.contains(CURRENCY_SIGNS) || words(units).iter().any(|it| meaning(it) == Currency)
        };
        if is_price_per_unit(name) {
            heading.meaning = Currency;
        } else if heading.is_rate() && (has_currency() || is_for_goods(&text)) {
            heading.meaning = Cost;
        } else if let Some(meaning) = heading.of_power(units) {
            heading.meaning = meaning;
        } else if heading.meaning == Unknown {
            let by_units = Self::of_words(words(units)).meaning;
            if has_currency() {
                heading.meaning = Currency;
            } else if heading.words.is_empty() || by_units == Length {
                heading.meaning = by_units;
            }
        }
        heading
    }

    /// On a power grid, these words are plain.
    fn of_power(&self, units: &str) -> Option<Meaning> {
        let known = [("rating", Capacity), ("generation", Supply), ("load", Demand)];
        let (_, meaning) = known.into_iter().find(|(word, _)| self.has_word(word))?;
        let is_power = |unit: &String| matches!(&**unit, "mw" | "mva" | "kw" | "kva");
        let is_open = matches!(self.meaning, Unknown | Weight | Party(_))
            || self.meaning == Capacity && meaning == Supply;
        (is_open && words(units).iter().any(is_power)).then_some(meaning)
    }

    /// `From` or `To`, for a label such as `Start` or `Sink:`. A lone letter is a name.
    pub fn end_named(label: &str) -> Option<Meaning> {
        let heading = Self::of(label);
        let is_end = label.len() > 1 && heading.is_plain() && matches!(heading.meaning, From | To);
        is_end.then_some(heading.meaning)
    }

    pub fn known(meaning: Meaning) -> Self {
        Self { meaning, words: Vec::new() }
    }

    fn of_words(words: Vec<String>) -> Self {
        let before_units = words.into_iter().take_while(|word| word != "per" && word != "je");
        let words = before_units.map(|word| (meaning(&word), word)).map(|(it, word)| (word, it));
        let mut heading = Self { meaning: Unknown, words: words.collect() };
        heading.meaning = heading.weigh();
        heading
    }

    /// The meaning of the words together. The more telling word wins: `cost to ship` is a cost.
    fn weigh(&self) -> Meaning {
        let has = |meaning| self.has(meaning);
        let first_of = |meanings: &[Meaning]| meanings.iter().copied().find(|&it| has(it));
        let words: Vec<_> = self.words.iter().map(|(word, _)| word.as_str()).collect();
        match words.as_slice() {
            ["i" | "u"] => return From,
            ["j" | "v"] => return To,
            [.., "a" | "1"] if self.is_numbered() && self.words[0].1 == Node => return From,
            [.., "b" | "2"] if self.is_numbered() && self.words[0].1 == Node => return To,
            ["start" | "end" | "departure" | "arrival", ..] if has(Length) => return Aside,
            ["valid" | "effective" | "date", "from" | "to" | "until"] => return Aside,
            ["qualified" | "trained" | "certified", "for" | "in"] => return Party(2),
            ["speed", "limit"] => return Aside,
            ["week" | "month"] => return Commodity,
            ["net", "flow"] => return Balance,
            ["min" | "minimum", "charge"] => return Fixed,
            ["max" | "maximum", "sales"] | ["sales", "limit" | "potential"] => return Demand,
            [.., "at", "most"] if self.has(Party(2)) => return Capacity,
            [.., "on", "hand"] => return Supply,
            ["safety", "stock"] => return Unknown,
            ["supply", "chain", ..] if !has(Cost) => return Unknown,
            ["committed" | "contracted", "volume" | "quantity" | "qty"] => return Lower,
            [.., "transit", "days"] => return Length,
            _ if self.is_order_number() => return Aside,
            ["row" | "col" | "column", "min" | "max" | "minimum" | "maximum" | "penalty"] => {
                return Total;
            }
            [_, "way" | "ways", ..] => return meaning(&words[..2].concat()),
            _ => {}
        }
        // A pivot table heads its amounts `Sum of Demand`.
        let is_summed = matches!(words[..], ["total", ..] | ["sum", "of", ..]);
        let is_derived = has(Total) && !(is_summed && self.count(Total) == 1 && self.is_amount());
        let is_of_bid_points =
            || words.contains(&"points") && words.iter().any(|it| it.starts_with("bid"));
        match first_of(&[Fixed, Cost, Rank, Profit, Gain]) {
            _ if is_derived => Total,
            Some(Cost) if has(Profit) || is_of_bid_points() => Weight,
            Some(meaning) => meaning,
            None if has(Supply) && has(Demand) => Balance,
            None if has(Choice) || has(Weight) && self.ordinal().is_some() => Choice,
            None if has(Capacity) && words.contains(&"production") => Supply,
            None if has(Aside)
                && self.words.last().is_some_and(|last| last.1 == Aside && last.0 != "no") =>
            {
                Aside
            }
            None => first_of(&[Supply, Demand]).unwrap_or_else(|| self.weigh_weaker_words()),
        }
    }

    fn weigh_weaker_words(&self) -> Meaning {
        let is_bound =
            self.words.iter().any(|(word, it)| *it == Capacity && !word.starts_with("max"));
        let first_of = |meanings: &[Meaning]| meanings.iter().copied().find(|&it| self.has(it));
        let side = self.words.iter().map(|word| word.1).find(|it| matches!(it, Site(_) | Party(_)));
        let is_series = self.is_numbered() && !self.has(Capacity);
        match first_of(&[Length, Lower, Capacity, Currency, Weight, TwoWay, OneWay, Type]) {
            Some(Length) if is_bound => Capacity,
            _ if is_series => first_of(&[Aside, Commodity]).unwrap_or(Unknown),
            Some(Type) if self.has(Commodity) => Commodity,
            Some(meaning) => meaning,
            None if self.has(From) && self.has(To) => Arc,
            None => first_of(&[From, To, Balance, Decision, Commodity, Quantity])
                .or(side)
                .or_else(|| first_of(&[Arc, Node, Aside]))
                .unwrap_or(if self.has_word("units") { Quantity } else { Unknown }),
        }
    }

    fn count(&self, meaning: Meaning) -> usize {
        self.words.iter().filter(|word| word.1 == meaning).count()
    }

    pub fn has(&self, meaning: Meaning) -> bool {
        self.count(meaning) > 0
    }

    pub fn has_word(&self, wanted: &str) -> bool {
        self.words.iter().any(|(word, _)| word == wanted)
    }

    /// As `Order No` or `Sales order ID`, which is no amount.
    pub fn is_order_number(&self) -> bool {
        let [.., (before, _), (last, _)] = self.words.as_slice() else { return false };
        before == "order" && (self.is_reference() || last == "line")
            || last == "order" && matches!(&**before, "sales" | "purchase")
    }

    /// As `Rate`, which is a cost once anything says that it is money, or is paid for goods.
    pub fn is_rate(&self) -> bool {
        self.meaning == Weight
            && self.is_plain()
            && (self.has_word("rate") || self.has_word("rates"))
    }

    pub fn is_amount(&self) -> bool {
        self.has(Supply) || self.has(Demand) || self.has(Capacity)
    }

    /// As `Job 3` or `Store B`, which name one of a series.
    pub fn is_numbered(&self) -> bool {
        let [_, .., (last, _)] = self.words.as_slice() else { return false };
        let is_symbol = matches!(last.as_str(), "i" | "j") && self.has(Node);
        last.len() == 1 && !is_symbol || last.bytes().all(|byte| byte.is_ascii_digit())
    }

    /// The 2 of `2nd choice` or `second choice`.
    pub fn ordinal(&self) -> Option<usize> {
        let spelt = ["zeroth", "first", "second", "third", "fourth", "fifth", "sixth"];
        let ordinal =
            |word: &str| word.parse().ok().or_else(|| spelt.iter().position(|it| *it == word));
        self.words.iter().find_map(|(word, _)| ordinal(word))
    }

    /// Max and Min are people, too.
    pub fn is_first_name(&self) -> bool {
        self.words.len() == 1 && (self.has_word("max") || self.has_word("min"))
    }

    /// As `High Wycombe` or `Lower Mill`, whose first word bounds nothing.
    pub fn is_place_name(&self) -> bool {
        let [(first, _), others @ ..] = self.words.as_slice() else { return false };
        let is_name =
            |word: &(_, Meaning)| word.1 == Unknown || word.1.names_nodes() || word.1 == Arc;
        matches!(&**first, "high" | "upper" | "low" | "lower")
            && !others.is_empty()
            && others.iter().all(is_name)
    }

    /// Every word is known, so it is no name such as `Total Logistics Ltd`.
    pub fn is_plain(&self) -> bool {
        self.meaning != Unknown && !self.has(Unknown) && !self.is_numbered()
    }

    /// Whether it starts or ends with a word of this meaning.
    pub fn is_about(&self, meaning: Meaning) -> bool {
        let mut telling = self.words.iter().map(|word| word.1).filter(|&it| it != Filler);
        telling.next() == Some(meaning) || telling.next_back() == Some(meaning)
    }

    /// As `match_scores_2` does with a profit, and `Sales team` does not.
    pub fn ends_with(&self, meaning: Meaning) -> bool {
        let words = self.words.iter().take_while(|(word, _)| !matches!(&**word, "by" | "for"));
        let words = words.filter(|(word, it)| {
            let is_version =
                matches!(&**word, "sheet" | "final" | "copy" | "new" | "old" | "draft")
                    || word.len() == 1
                    || word.starts_with(char::is_numeric);
            !is_version && !matches!(it, Filler | Aside)
        });
        words.map(|word| word.1).last() == Some(meaning)
    }

    /// As `Age` or `ID`, which a roster has and a matrix has not.
    pub fn is_telltale(&self) -> bool {
        self.meaning == Aside || self.has_word("id")
    }

    /// As `Staff no` or `Employee ID`.
    pub fn is_reference(&self) -> bool {
        let [_, .., (last, _)] = self.words.as_slice() else { return false };
        matches!(&**last, "no" | "nr" | "number" | "id" | "ref")
    }

    /// Whether it speaks of people or of what they are given.
    pub fn has_party(&self) -> bool {
        self.words.iter().any(|word| matches!(word.1, Party(_)))
    }

    pub fn has_singular_party(&self) -> bool {
        self.words.iter().any(|(word, it)| matches!(it, Party(_)) && !word.ends_with('s'))
    }

    /// Its words other than `from` and `to`, which `from_id` and `to_id` share.
    pub fn stem(&self) -> Vec<&str> {
        let others = self.words.iter().filter(|word| !matches!(word.1, From | To));
        others.map(|word| word.0.as_str()).collect()
    }
}

/// As `£/pallet` or `EUR/t`.
fn is_price_per_unit(name: &str) -> bool {
    name.split_once('/').is_some_and(|(money, _)| match &words(money)[..] {
        [] => money.contains(CURRENCY_SIGNS),
        [code] => meaning(code) == Currency,
        _ => false,
    })
}

/// What follows each `per` or stroke, as `t` and `km` do in `Cost per t/km`.
pub fn per(title: &str) -> Vec<String> {
    let words = words(&title.replace('/', " per "));
    words.windows(2).filter(|pair| pair[0] == "per").map(|pair| pair[1].clone()).collect()
}

/// Whether it is paid for each unit of goods.
pub fn is_for_goods(title: &str) -> bool {
    per(title).iter().any(|it| meaning(it) == Quantity || matches!(&**it, "unit" | "case" | "kg"))
}

/// Splits at spaces, signs, capitals and figures, and within words that were run together.
pub fn words(text: &str) -> Vec<String> {
    let mut spaced = String::new();
    let mut previous = ' ';
    for letter in text.chars() {
        let starts_word = letter.is_uppercase() && previous.is_lowercase();
        if starts_word || letter.is_numeric() != previous.is_numeric() {
            spaced.push(' ');
        }
        spaced.extend(letter.to_lowercase());
        previous = letter;
    }
    let words: Vec<_> = spaced
        .split(|letter: char| !letter.is_alphanumeric())
        .filter(|word| !word.is_empty())
        .collect();
    match words.as_slice() {
        [symbol, index @ ("i" | "ij")] if symbol.len() == 1 => vec![format!("{symbol}{index}")],
        _ => words.into_iter().flat_map(apart).map(str::to_owned).collect(),
    }
}

/// `upperbound` as `upper` and `bound`.
fn apart(word: &str) -> Vec<&str> {
    let is_known = |part: &str| meaning(part) != Unknown;
    let is_half = |part: &str| (part.len() > 2 || matches!(part, "to" | "id")) && is_known(part);
    let mut halves = (1..word.len()).take(LONGEST).filter_map(|at| word.split_at_checked(at));
    match halves.find(|&(first, second)| !is_known(word) && is_half(first) && is_half(second)) {
        Some((first, second)) => vec![first, second],
        None => vec![word],
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn headings_have_their_meanings() {
        for (meaning, headings) in [
            (From, "source|Start|StartNode|STARTNODE|from_node_id|Origin|tail|Station_A|node1"),
            (To, "target|End|EndNode|to_node_id|Destination city|head|Station_B|ship to"),
            (
                Capacity,
                "cap|UpperBound|upperbound|u_ij|Max Size|Kapazität|max flow|Capacity (t/h)|Rating (MW)",
            ),
            (Lower, "LowerBound|Min Size|l_ij|min_capacity"),
            (Cost, "Cost ($/t)|c_ij|Unit price|Cost/unit|cost to ship|Rate ($/pallet)|Cost（$）"),
            (Currency, "£/pallet|EUR/t|$ / truck|USD"),
            (Length, "distance|Time (min)|time_min|Drive (km)"),
            (Supply, "supply|Total supply|Available|Production capacity|net supply"),
            (Balance, "Imbalance|SupplyDemand|Supply/Demand|b_i"),
            (Total, "Total cost|Total shipped|row sum|Supply used|Reduced cost"),
            (Fixed, "Fixed cost|setup_cost"),
            (Aside, "from_lat|start_time|max_speed|Valid To|Effective from|Unnamed: 0|hw1"),
            (Unknown, "Attackable|Destination 3|Store B|Oslo"),
        ] {
            for heading in headings.split('|') {
                assert_eq!(Heading::of(heading).meaning, meaning, "{heading}");
            }
        }
    }
}
