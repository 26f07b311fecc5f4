//! Tables with a row for each person, and their options in several columns or together in one cell.

use std::collections::{HashMap, HashSet};

use super::blocks::SAMPLE;
use super::grid::{Column, Grid};
use super::legends::{is_among, rules_out};
use super::measures::is_allowing;
use super::part::{Amounts, Links, Part, Role, Sense, Shape, Sides, Strip};
use super::vocabulary::Meaning::{
    Aside, Capacity, Choice, Cost, Node, Party, Rank, Supply, Unknown, Weight,
};
use crate::settings::Question;
use crate::table::cells::Class;
use crate::table::settings::Settings;

pub fn read(grid: &Grid, settings: &Settings) -> Option<Part> {
    // Two columns that are said to be a pairing need no telling headings.
    let is_told = grid.columns.len() == 2 && settings.question.is_some_and(Question::is_pairing);
    let is_name = |it: &&Column| is_told || matches!(it.meaning(), Party(_) | Node);
    let names = || grid.columns.iter().filter(is_name);
    // A form puts its own `ID` before the `Name`.
    let titled = names().find(|it| it.content == Class::Text).or_else(|| names().next());
    let mut ranked: Vec<_> = grid.with(Choice).collect();
    let could_choose = |it: &&Column| {
        ranked.len() > 1
            && it.index < ranked[0].index
            && it.meaning() == Unknown
            && !it.is_titled("timestamp")
    };
    let person =
        titled.or_else(|| grid.worded().filter(could_choose).find(|it| !grid.repeats(it)))?;
    ranked.sort_by_key(|column| column.heading.ordinal());
    let is_reserve = |it: &&Column| it.is_titled("reserve") || it.is_titled("backup");
    let is_form = ranked.len() > 1;
    ranked.extend(grid.columns.iter().filter(is_reserve).filter(|_| is_form));
    let (columns, separator, is_ranked) = match ranked.len() {
        2.. => (ranked, None, true),
        _ => {
            let (column, separator) = column_of_lists(grid, person, is_told)?;
            let is_ranked = [Rank, Choice, Weight].iter().any(|&it| column.heading.has(it));
            (vec![column], Some(separator), is_ranked)
        }
    };
    let choices = columns.iter().map(|column| column.index).collect();
    let links = Links {
        shape: Shape::Choices { person: person.index, choices, separator },
        sense: is_ranked.then_some(Sense::Minimize),
        sides: Sides::Parties,
        ends: [person.title.clone(), "choice".to_owned()],
    };
    let of_person = |column: &Column| {
        let strip = Strip::down(&grid.rows, column.index, vec![person.index]);
        let amounts = Amounts::new(&column.key(), own_role(column)?, strip);
        Some(Amounts { end: Some(0), ..amounts })
    };
    let amounts = grid.columns.iter().filter_map(of_person).collect();
    Some(Part { links: Some(links), amounts, is_sure: true, ..Part::idle(grid.clone()) })
}

/// A person's `Max shifts`. A bare `Capacity` may be that of their first choice.
fn own_role(column: &Column) -> Option<Role> {
    let is_own = column.is_chosen || column.heading.has(Party(2));
    match column.meaning() {
        Capacity | Supply if is_own && column.holds_numbers() => Some(Role::Limit),
        Cost if column.is_chosen => Some(Role::Cost),
        _ => None,
    }
}

/// The options in a cell.
pub fn options(cell: &str, separator: Option<char>) -> impl Iterator<Item = &str> + Clone {
    let parts = cell.split(move |letter| Some(letter) == separator);
    parts.map(str::trim).filter(|option| !option.is_empty() && !is_among(option, "- none n/a"))
}

/// The one column whose cells are such as `Mon, Tue` or `Art;Chess;`, if nothing else could bear on them.
fn column_of_lists<'g>(
    grid: &'g Grid,
    person: &Column,
    is_told: bool,
) -> Option<(&'g Column, char)> {
    let offers = |it: &&Column| {
        let words = [Rank, Choice, Weight, Supply, Party(1), Party(2)];
        let is_text = it.content == Class::Text && it.index != person.index;
        // `Can't` is two words.
        let is_negated =
            rules_out(&it.title) || ["not", "t"].iter().any(|no| it.heading.has_word(no));
        let is_worded =
            it.heading.has_word("can") || words.iter().any(|&word| it.heading.has(word));
        is_text && !is_negated && (is_told && it.meaning() != Aside || is_worded || is_allowing(it))
    };
    let [column] = Vec::from_iter(grid.columns.iter().filter(offers))[..] else { return None };
    let is_measure = |it: &Column| {
        let is_worded = it.meaning().is_measure() || it.heading.is_amount();
        it.holds_numbers() && is_worded && own_role(it).is_none()
    };
    let has = |separator| grid.cells(column).take(SAMPLE).any(|cell| cell.contains(separator));
    let is_separator = |&it: &char| is_allowing(column) && has(it) || are_lists(grid, column, it);
    let separator = [';', ','].into_iter().find(is_separator)?;
    (!grid.columns.iter().any(is_measure)).then_some((column, separator))
}

/// An option moves about among lists, whereas each part of a name such as `Leeds, UK` keeps its place.
fn are_lists(grid: &Grid, column: &Column, separator: char) -> bool {
    let mut places: HashMap<_, HashSet<_>> = HashMap::new();
    for cell in grid.cells(column).take(SAMPLE) {
        let listed = options(cell, Some(separator));
        let count = listed.clone().count();
        for (place, option) in listed.enumerate() {
            places.entry(option).or_default().insert((place, count));
        }
    }
    places.values().any(|places| places.len() > 1)
}
