//! Which columns of a list are the capacity, the lower bound and the cost.

use super::blocks::SAMPLE;
use super::grid::{Column, Grid};
use super::header::counts_up;
use super::heading::{Heading, words};
use super::legends;
use super::part::{Measures, Sense, Sides};
use super::vocabulary::Meaning::{self, *};
use super::vocabulary::meaning;
use crate::refusal::Refusal;
use crate::settings::Question;
use crate::table::cells::{Class, Dialect, Sign, bit};
use crate::table::settings::{Settings, ask, choice, literal};
use crate::text::quoted;

/// `others` are the columns that are not the ends.
pub fn find(
    grid: &Grid,
    others: &[Column],
    sides: Sides,
    settings: &Settings,
) -> Result<Measures, Refusal> {
    let one_of = |key, meanings: &[Meaning]| only(grid, others, key, meanings);
    let mut chosen = others.iter().filter(|it| it.is_chosen && it.meaning().is_cost()).cloned();
    let (mut cost, more_costs) = (chosen.next(), Vec::from_iter(chosen));
    let is_gain = |column: &Column| column.meaning() == Profit;
    if let Some(odd) = more_costs.iter().find(|it| Some(is_gain(it)) != cost.as_ref().map(is_gain))
    {
        let message =
            "expected costs or gains to add up, found both; make one column of their difference";
        return Err(grid.sheet.refuse(grid.head(odd), message));
    }
    let least_telling: &[_] = if sides == Sides::Parties { &[Weight, Choice] } else { &[] };
    let is_asked = settings.question.is_none_or(Question::has_costs);
    for meanings in [&[Cost, Profit, Rank], &[Currency][..], &[Length], least_telling] {
        if cost.is_none() && is_asked {
            cost = one_of("cost", meanings)?;
        }
    }
    if let Some(length) = cost.as_ref().filter(|it| it.meaning() == Length && !it.is_chosen)
        && let Some(rate) = others.iter().find(|it| it.meaning() == Weight && it.holds_numbers())
    {
        return Err(which(grid, "several columns could be the cost", &["cost"], &[rate, length]));
    }
    let mut charges =
        Vec::from_iter(cost.iter().filter(|it| !it.is_chosen && !is_added_charge(it)));
    charges.extend(others.iter().filter(|it| is_added_charge(it)));
    if charges.len() > 1 && !is_added_charge(charges[0]) {
        return Err(which(grid, "several columns could be the cost", &["cost"], &charges));
    }
    let measures = Measures {
        capacity: one_of("capacity", &[Capacity])?,
        lower: one_of("lower", &[Lower])?,
        cost,
        more_costs,
        direction: others.iter().find(|it| matches!(it.meaning(), TwoWay | OneWay)).cloned(),
        allowed: None,
        open: None,
    };
    let is_spare = |it: &&Column| {
        let is_index = it.index == grid.columns[0].index && counts_up(grid.cells(it).take(SAMPLE));
        it.content == Class::Number
            && !is_index
            && measures.cost.as_ref().is_none_or(|cost| cost.index != it.index)
    };
    let spare: Vec<_> = others.iter().filter(is_spare).collect();
    refuse_untitled(grid, &spare)?;
    let is_settled =
        others.iter().any(|it| it.is_chosen) || !is_asked && measures.capacity.is_some();
    if is_settled { Ok(measures) } else { with_doubtful(grid, &spare, sides, measures) }
}

/// As `Available` or `Subjects qualified`, with no other word such as `not` or `parking`.
pub fn is_allowing(column: &Column) -> bool {
    let allows =
        |word: &String| word == "availability" || legends::is_among(word, legends::ALLOWED);
    let is_option = |word: &String| {
        matches!(meaning(word), Party(1 | 2) | Arc)
            || is_plural(word)
            || legends::is_among(word, "is to work for y n yes no")
    };
    let words = words(&column.title);
    words.first().is_some_and(|first| first != "no")
        && words.iter().any(allows)
        && words.iter().all(|word| allows(word) || is_option(word))
}

fn is_plural(word: &str) -> bool {
    word.len() > 3 && word.ends_with('s') && !word.ends_with("us")
}

/// A cross beside a yes, or a gap with no yes, may mean either.
pub fn allows_pairs(grid: &Grid, column: &Column) -> bool {
    let has = |test: &dyn Fn(&str) -> bool| grid.cells(column).any(test);
    let has_yes = has(&|cell| Sign::of(cell) == Some(Sign::Yes) || bit(cell) == Some(1));
    let has_cross = has(&|cell| Sign::of(cell) == Some(Sign::Cross));
    let is_of_things =
        words(&column.title).iter().any(|word| is_plural(word) && meaning(word) == Unknown);
    !column.is_chosen
        && !is_of_things
        && is_allowing(column)
        && grid.holds_flags(column)
        && has_yes != has_cross
}

/// In a rota a duty is a shift, and it is a charge only where it holds numbers beside another.
fn is_added_charge(column: &Column) -> bool {
    let is_handling = column.heading.has_word("handling") && column.meaning() == Unknown;
    column.holds_numbers() && (column.heading.has_word("duty") || is_handling)
}

fn only(
    grid: &Grid,
    columns: &[Column],
    key: &str,
    meanings: &[Meaning],
) -> Result<Option<Column>, Refusal> {
    let mut found: Vec<_> = columns.iter().filter(|it| meanings.contains(&it.meaning())).collect();
    // `Bid ref` is no rival of `Bid amount`.
    if found.iter().any(|it| it.holds_numbers()) {
        let is_words = |it: &Column| {
            it.content == Class::Text
                && !grid.cells(it).any(|cell| cell.starts_with(char::is_numeric))
        };
        found.retain(|it| it.is_chosen || !is_words(it));
    }
    match (found.iter().find(|it| it.is_chosen), found.as_slice()) {
        (Some(&column), _) | (None, &[column]) => Ok(Some(column.clone())),
        (None, []) => Ok(None),
        (None, _) => {
            Err(which(grid, &format!("several columns could be the {key}"), &[key], &found))
        }
    }
}

/// In text, numbers past the header are most often the decimals of an unquoted `1,5`.
fn refuse_untitled(grid: &Grid, spare: &[&Column]) -> Result<(), Refusal> {
    let is_untitled =
        |it: &&&Column| it.title.is_empty() && !it.is_chosen && it.index > grid.columns[0].index;
    match spare.iter().find(is_untitled) {
        Some(column) if grid.header.is_some() && grid.sheet.dialect != Dialect::Workbook => {
            let message = "expected a heading above these numbers, found none; add one, \
                and put a number that has a comma in quotes";
            Err(grid.sheet.refuse(grid.head(column), message))
        }
        _ => Ok(()),
    }
}

/// Numbers under words that say too little play no part, unless they could be a measure that is missing.
fn with_doubtful(
    grid: &Grid,
    spare: &[&Column],
    sides: Sides,
    mut measures: Measures,
) -> Result<Measures, Refusal> {
    let (lacks_capacity, lacks_cost) = (measures.capacity.is_none(), measures.cost.is_none());
    let lacks_both = lacks_capacity && lacks_cost;
    let is_flag = |it: &Column| {
        grid.cells(it).take(SAMPLE).all(|cell| cell.is_empty() || bit(cell).is_some())
    };
    let could_matter = |it: &&Column| match it.meaning() {
        Weight => lacks_cost,
        Quantity => lacks_capacity,
        Total => lacks_cost && (it.heading.has(Cost) || it.heading.has(Length)),
        Decision => lacks_both && !is_flag(it),
        // A symbol such as `u` or `c` is there for a reason.
        Unknown | From if it.title.chars().count() == 1 => lacks_capacity || lacks_cost,
        Unknown => lacks_both,
        _ => false,
    };
    match spare.iter().copied().filter(could_matter).collect::<Vec<_>>()[..] {
        [] => {}
        [only]
            if lacks_both && only.meaning() == Weight && is_labelled_cost(grid)
                || sides == Sides::Sites && only.heading.is_rate() && !only.title.contains('(') =>
        {
            measures.cost = Some(Column { heading: Heading::known(Cost), ..only.clone() })
        }
        [only] if only.meaning() == Weight && !lacks_capacity => measures.cost = Some(only.clone()),
        [only] if lacks_both && only.meaning() != Decision => measures.open = Some(only.clone()),
        ref doubtful => {
            let keys = [lacks_capacity.then_some("capacity"), lacks_cost.then_some("cost")];
            let keys: Vec<_> = keys.into_iter().flatten().collect();
            let doubt = format!(
                "nothing says whether {} is the {}",
                doubtful[0].called(),
                keys.join(" or the ")
            );
            return Err(which(grid, &doubt, &keys, doubtful));
        }
    }
    Ok(measures)
}

/// As a file `cost.csv` is, whose numbers stand under `value`.
fn is_labelled_cost(grid: &Grid) -> bool {
    grid.labels().map(Heading::of).any(|label| label.meaning == Cost && label.is_plain())
}

/// Whether more is better, under a title of this meaning.
pub fn sense(meaning: Meaning, title: &str, grid: &Grid) -> Sense {
    legends::sense(title).unwrap_or_else(|| match meaning {
        Profit => Sense::Maximize,
        Length | Rank => Sense::Minimize,
        Cost => Sense::Cost,
        Currency if !grid.labels().any(|label| Heading::of(label).has(Profit)) => Sense::Cost,
        _ => Sense::Unsaid(title.to_owned()),
    })
}

/// Asks which of the `columns` each key means.
pub fn which(grid: &Grid, doubt: &str, keys: &[&str], columns: &[&Column]) -> Refusal {
    let names: Vec<_> = columns.iter().map(|column| column.key()).collect();
    let line = |(turn, key): (usize, &&str)| {
        let in_turn = names.iter().cycle().skip(turn).take(names.len()).map(String::as_str);
        let line = choice(&format!("columns.{key}"), in_turn);
        if turn < names.len() { line } else { format!("# or {line}") }
    };
    let mut lines: Vec<_> = keys.iter().enumerate().map(line).collect();
    let is_charge = |column: &&Column| {
        (column.meaning() == Cost || is_added_charge(column)) && !grid.holds_shares(column)
    };
    if keys == ["cost"] && columns.len() > 1 && columns.iter().all(is_charge) {
        let all: Vec<_> = names.iter().map(|name| literal(name)).collect();
        lines.push(format!("# or, to add them up: columns.cost = [{}]", all.join(", ")));
    }
    let ignore = choice("ignore", [&*names[0]]);
    lines.push(format!("# or, if {} plays no part: {ignore}", quoted(&names[0])));
    grid.sheet.locate(grid.head(columns[0]), ask(doubt, &lines))
}
