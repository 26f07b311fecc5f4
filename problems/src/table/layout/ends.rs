//! Which columns of a table hold the two ends of an arc, if any do.

use std::collections::HashSet;

use super::blocks::SAMPLE;
use super::grid::{Column, Grid};
use super::heading::Heading;
use super::part::{Ends, Sides};
use super::vocabulary::Meaning::*;
use crate::table::cells::{Class, is_number, is_time};
use crate::table::names::folded;

/// Each with whether it runs both ways. The plain ones come last, since a name may hold them.
const ARROWS: [(&str, bool); 16] = [
    ("<->", true),
    ("↔", true),
    ("-->", false),
    ("->", false),
    ("=>", false),
    ("→", false),
    ("⟶", false),
    ("➔", false),
    (">", false),
    (" to ", false),
    (" - ", false),
    ("--", true),
    ("–", false),
    (",", false),
    ("-", false),
    ("_", false),
];
/// This many of [`ARROWS`] show an arc with no heading to say so.
const TRUE_ARROWS: usize = 9;

pub struct Found {
    pub ends: Ends,
    pub sides: Sides,
    pub is_sure: bool,
}

impl Found {
    pub fn in_first_columns(grid: &Grid) -> Option<Self> {
        let [from, to, ..] = grid.columns.as_slice() else { return None };
        Some(Self {
            ends: Ends::Apart([from.index, to.index]),
            sides: Sides::Network,
            is_sure: true,
        })
    }
}

impl Ends {
    pub fn columns(self) -> [u32; 2] {
        match self {
            Self::Apart(columns) => columns,
            Self::Together(column) => [column; 2],
        }
    }
}

/// The two names in `s->a` or `(1, 2)`, and whether the arc runs both ways.
pub fn split(cell: &str) -> Option<([&str; 2], bool)> {
    let cell = cell.strip_prefix('(').and_then(|rest| rest.strip_suffix(')')).unwrap_or(cell);
    let &(arrow, is_two_way) = ARROWS.iter().find(|(arrow, _)| cell.contains(arrow))?;
    let (from, to) = cell.split_once(arrow)?;
    let ends = [from, to].map(|name| name.trim().trim_matches('\''));
    (!to.contains(arrow) && !ends.contains(&"")).then_some((ends, is_two_way))
}

pub fn find(grid: &Grid) -> Option<Found> {
    let sure = |ends, sides| Found { ends, sides, is_sure: true };
    let apart = |[from, to]: [&Column; 2]| Ends::Apart([from.index, to.index]);
    if let Some(pair) = by_direction(grid) {
        // `From bus` and `To bus` are of one kind, and so no two sides.
        let is_pairing = pair.iter().all(|it| it.heading.has_party())
            && !(0..3).any(|side| pair.iter().all(|it| it.heading.has(Party(side))));
        return Some(sure(apart(pair), if is_pairing { Sides::Parties } else { Sides::Network }));
    }
    if let Some(column) = grid.columns.iter().find(|column| holds_arcs(grid, column)) {
        return Some(sure(Ends::Together(column.index), Sides::Network));
    }
    if let Some((pair, sides)) = by_kind(grid) {
        return Some(sure(apart(pair), sides));
    }
    let pair = by_content(grid)?;
    let is_network = shares_names(grid, pair);
    let sides = if is_network { Sides::Network } else { Sides::Unsaid };
    let has_measure =
        grid.header.is_none() || grid.columns.iter().any(|it| it.meaning().is_measure());
    Some(Found { ends: apart(pair), sides, is_sure: is_network && has_measure })
}

fn by_direction(grid: &Grid) -> Option<[&Column; 2]> {
    let chosen = |end| grid.with(end).find(|column| column.is_chosen);
    // A shift has a `Start` and an `End` too.
    let named = |end| grid.with(end).filter(|it| !grid.cells(it).take(SAMPLE).all(is_time));
    let pairs = || named(From).flat_map(|from| named(To).map(move |to| [from, to]));
    let is_alike = |[from, to]: &[&Column; 2]| from.heading.stem() == to.heading.stem();
    let is_plain = |pair: &[&Column; 2]| pair.iter().any(|it| it.heading.has_word("from"));
    if let (Some(from), Some(to)) = (chosen(From), chosen(To)) {
        return Some([from, to]);
    }
    let alike = || pairs().filter(is_alike);
    alike().find(is_plain).or_else(|| alike().next()).or_else(|| pairs().next())
}

/// `City 1` and `City 2` are no ends but head a matrix, if `City 3` follows or the rows have names.
pub fn unmark_series(grid: &mut Grid) {
    let is_end = |it: &Column| {
        matches!(it.meaning(), From | To) && it.heading.is_numbered() && !it.is_chosen
    };
    let Some(first) = grid.columns.iter().find(|it| is_end(it) && it.content != Class::Text) else {
        return;
    };
    let goes_on = |it: &Column| it.heading.is_numbered() && it.meaning() == Unknown;
    let names_rows =
        |it: &Column| it.content == Class::Text && it.index < first.index && it.meaning() != Arc;
    if grid.columns.iter().any(|it| goes_on(it) || names_rows(it)) {
        grid.columns.iter_mut().filter(|it| is_end(it)).for_each(|it| it.heading.meaning = Unknown);
    }
}

/// `Ash School` and `Elm School` are no ends but head a matrix, if they hold numbers beside names.
pub fn unmark_namesakes(grid: &mut Grid) {
    let is_sited = |it: &Column| {
        matches!(it.meaning(), Site(_) | Party(_)) && it.holds_numbers() && !it.is_chosen
    };
    let is_name = |it: &Column| it.heading.has(Unknown) && it.heading.ends_with(it.meaning());
    let sited = || grid.columns.iter().filter(|it| is_sited(it));
    let Some(first) = sited().find(|it| is_name(it)) else { return };
    let has_namesakes =
        sited().filter(|it| is_name(it) && it.meaning() == first.meaning()).count() > 1;
    // A list of arcs between numbered sites has a column of costs, and no row of amounts.
    let foot = grid.rows.last().map(|&row| Heading::of(grid.cell(row, &grid.columns[0])));
    let is_tableau = sited().count() > 1
        && foot.is_some_and(|it| it.is_amount())
        && !grid.columns.iter().any(|it| it.meaning().is_cost())
        && !grid.repeats(&grid.columns[0])
        && !sited().all(|it| grid.repeats(it));
    let names_rows = |it: &Column| it.content == Class::Text && it.index < first.index;
    if (has_namesakes || is_tableau) && grid.columns.iter().any(names_rows) {
        let named =
            grid.columns.iter_mut().filter(|it| is_sited(it) && (is_tableau || is_name(it)));
        named.for_each(|it| it.heading.meaning = Unknown);
    }
}

/// `source` and `sink` are no ends but nodes, in a square whose columns are called as its rows are.
pub fn unmark_square(grid: &mut Grid) {
    let [first, others @ ..] = grid.columns.as_slice() else { return };
    let is_end = |it: &Column| {
        matches!(it.meaning(), From | To | Site(_) | Party(_)) && it.content != Class::Text
    };
    if first.content != Class::Text || !others.iter().any(is_end) {
        return;
    }
    let rows: HashSet<_> = grid.cells(first).take(2 * others.len()).map(folded).collect();
    let is_node = |it: &Column| !it.is_chosen && rows.contains(&folded(&it.title));
    let nodes = others.iter().filter(|it| is_node(it)).count();
    if nodes >= 2 && 2 * nodes > others.len() {
        let named = grid.columns.iter_mut().skip(1).filter(|it| is_end(it) && is_node(it));
        named.for_each(|it| it.heading.meaning = Unknown);
    }
}

/// `Production` or `Demand` over names, at the start of a table, is a kind of site.
pub fn unmark_amounts(grid: &mut Grid) {
    for place in 0..grid.columns.len().min(2) {
        let column = &grid.columns[place];
        let is_name =
            |cell: &str| Class::of(cell) == Class::Text && !cell.starts_with(char::is_numeric);
        let site = match column.meaning() {
            _ if column.is_chosen || !grid.cells(column).take(SAMPLE).all(is_name) => continue,
            Supply => Site(0),
            Demand => Site(2),
            _ => continue,
        };
        grid.columns[place].heading.meaning = site;
    }
}

fn holds_arcs(grid: &Grid, column: &Column) -> bool {
    let cells = || grid.cells(column).take(SAMPLE).filter(|cell| !cell.is_empty());
    let has_arrow = |cell: &str| ARROWS[..TRUE_ARROWS].iter().any(|arrow| cell.contains(arrow.0));
    let is_arc = |cell: &&str| {
        let is_announced = column.meaning() == Arc && (column.is_chosen || !is_number(cell));
        (is_announced || has_arrow(cell)) && split(cell).is_some()
    };
    column.meaning() != Aside && cells().filter(is_arc).count() * 2 > cells().count()
}

/// Under `Warehouse` and `Customer`, or `Worker` and `Shift`.
fn by_kind(grid: &Grid) -> Option<([&Column; 2], Sides)> {
    let stage = |column: &Column| match column.meaning() {
        _ if grid.cells(column).take(SAMPLE).all(is_time) && !column.heading.has_party() => None,
        From => Some(-1),
        Site(stage) | Party(stage) => Some(stage as i8),
        To => Some(3),
        _ => None,
    };
    // A column of numbers holds names only if they repeat, or another such column does.
    let is_matrix = |pair: [&Column; 2]| {
        let is_named_once = |it: &Column| {
            grid.cells(it).take(SAMPLE).collect::<HashSet<_>>().len() == grid.rows.len().min(SAMPLE)
        };
        let is_rota = grid.columns.iter().filter(|it| it.content == Class::Sign).count() > 2;
        // A list of staff gives each one's role beside their `Max shifts`.
        let is_of_staff = grid.with(Capacity).any(|it| it.heading.has_word("shifts"));
        is_of_staff && is_named_once(pair[0])
            || (is_rota || pair[1].holds_numbers() != pair[0].holds_numbers())
                && pair.iter().any(|it| !it.holds_numbers() && is_named_once(it))
    };
    let staged = || grid.columns.iter().filter(|it| stage(it).is_some());
    let from = staged().min_by_key(|it| stage(it))?;
    let to = staged().rev().max_by_key(|it| stage(it))?;
    let pair = match stage(from) < stage(to) {
        true => [from, to],
        // `Name` and `Project`
        false if from.meaning() == Party(2) => {
            [grid.with(Node).find(|it| it.content == Class::Text && grid.repeats(it))?, to]
        }
        false => return None,
    };
    let is_pairing = matches!(pair[0].meaning(), Party(_) | Node);
    (!is_matrix(pair)).then_some((pair, if is_pairing { Sides::Parties } else { Sides::Sites }))
}

/// The first two columns of names, if their rows could not be those of a table of nodes.
fn by_content(grid: &Grid) -> Option<[&Column; 2]> {
    if grid.header.is_none() {
        let [from, to, ..] = grid.columns.as_slice() else { return None };
        let has_words = |it: &Column| grid.cells(it).any(|cell| Class::of(cell) == Class::Text);
        let is_named = to.content == Class::Text
            || has_words(from) && has_words(to) && shares_names(grid, [from, to]);
        return is_named.then_some([from, to]);
    }
    let is_names = |it: &&Column| {
        it.content == Class::Text
            && (!matches!(it.meaning(), Aside | Type | Commodity | TwoWay | OneWay)
                || it.is_titled("index")
                || it.is_titled("exam"))
    };
    let names_links = |it: &&Column| {
        it.heading.has(Arc)
            || ["circuit", "cable", "line"].iter().any(|word| it.heading.has_word(word))
    };
    let lists_orders = grid.columns.iter().any(|it| it.heading.is_order_number());
    let pair = match Vec::from_iter(grid.columns.iter().filter(is_names))[..] {
        _ if lists_orders => return None,
        [own, from, to, ..] if names_links(&own) && shares_names(grid, [from, to]) => [from, to],
        [from, to, ..] => [from, to],
        _ => return None,
    };
    let is_full = |it: &Column| {
        grid.cells(it).take(SAMPLE).filter(|cell| cell.is_empty()).count() * 4
            < grid.rows.len().min(SAMPLE)
    };
    let is_list = pair.iter().all(|it| is_full(it) && grid.repeats(it))
        || shares_names(grid, pair) && pair.iter().all(|it| is_full(it));
    is_list.then_some(pair)
}

/// Whether some name ends one arc and starts another.
fn shares_names(grid: &Grid, [from, to]: [&Column; 2]) -> bool {
    const LOOKED_AT: usize = 10_000;
    let pairs =
        || grid.cells(from).zip(grid.cells(to)).take(LOOKED_AT).filter(|(from, to)| from != to);
    let starts: HashSet<_> = pairs().map(|(from, _)| from).collect();
    pairs().any(|(_, to)| !to.is_empty() && starts.contains(to))
}
