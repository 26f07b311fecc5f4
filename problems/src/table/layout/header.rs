//! Which of a table's first rows is its header.

use std::cmp::Reverse;
use std::collections::HashSet;

use super::heading::Heading;
use super::row::Row;
use super::vocabulary::Meaning::{Cost, Demand, From, Length, Profit, Supply};
use crate::table::cells::Class::{self, Empty, Number, Text};

pub fn first_data(top: &[Row]) -> Option<usize> {
    top.iter().position(|row| row.has_number())
}

/// The header is the row above the first numbers that has the most words over them.
pub fn find_header(top: &[Row]) -> Option<usize> {
    let Some(first) = first_data(top) else { return wordiest(top) };
    let data = &top[first..top.len().min(first + 3)];
    let has_numbers =
        |&column: &u32| data.iter().any(|row| row.sheet.class(row.number, column) == Number);
    let numeric: Vec<_> = top[first].columns.iter().copied().filter(has_numbers).collect();
    // Units repeat, and titles do not.
    let titles = |place: usize| {
        let over = Row { columns: &numeric, ..top[place] };
        let has_word = over.classes().any(|class| class == Text);
        if has_word { over.filled().collect::<HashSet<_>>().len() } else { 0 }
    };
    let could_be_header = |&place: &usize| {
        let has_corner = top[place].cells().next() == Some("");
        let covers_most = 2 * titles(place) + usize::from(has_corner) > numeric.len();
        match top[place].lone_text() {
            Some(_) => covers_most && (has_corner || numeric.len() == 1),
            None => covers_most || top[place].known_headings() > 1,
        }
    };
    let best =
        (0..first).filter(could_be_header).max_by_key(|&it| (titles(it), top[it].known_headings()));
    match best {
        Some(place) if top.get(place + 1).is_some_and(|&row| splits(top[place], row)) => {
            Some(place + 1)
        }
        Some(place) if titles(place) + 1 >= numeric.len() => best,
        _ if is_numbered_header(&top[first..]) => Some(first),
        _ => best,
    }
}

/// As `AM` and `PM` do beneath each day, whose merged cell leaves a gap.
fn splits(over: Row, under: Row) -> bool {
    let in_gaps = over.classes().zip(under.classes()).filter(|&pair| pair == (Empty, Text));
    let corner = under.cells().next();
    (corner == Some("") || corner == over.cells().next())
        && !under.has_number()
        && in_gaps.count() > 1
        && !over.filled().any(|it| Heading::of(it).meaning == From)
}

/// The header of a table with no numbers.
fn wordiest(top: &[Row]) -> Option<usize> {
    let words = |row: Row| row.classes().filter(|&class| class == Text).count();
    let full_rows = top.iter().enumerate().filter(|(_, row)| row.lone_text().is_none()).take(3);
    let fit = |&(place, &row): &(usize, &Row)| {
        (words(row) > 1 && row.known_headings() > 1, words(row), Reverse(place))
    };
    full_rows.max_by_key(fit).map(|(place, _)| place)
}

/// Whether the first of these rows names a matrix's columns with numbers.
fn is_numbered_header(rows: &[Row]) -> bool {
    let [header, below, ..] = rows else { return false };
    let first_number = header.classes().position(|class| class == Number);
    let Some(corner) = first_number.and_then(|first| first.checked_sub(1)) else { return false };
    let is_number = |cell: &&str| Class::of(cell) == Number;
    let across = header.cells().filter(is_number);
    let mut down = rows[1..].iter().filter_map(|row| row.cells().nth(corner));
    match header.cells().nth(corner).unwrap_or_default() {
        "" if below.classes().nth(corner) != Some(Number) => down.any(|name| !name.is_empty()),
        "" => counts_up(across) && counts_up(down.filter(is_number)),
        corner => {
            let heading = Heading::of(corner);
            let is_name = corner.len() < 3 || heading.is_first_name() || !heading.is_plain();
            match heading.meaning {
                _ if is_name => corner.contains('\\') && counts_up(across),
                Cost | Length | Profit => true,
                Supply | Demand => false,
                _ => counts_up(across),
            }
        }
    }
}

/// Whether these are two or more whole numbers, each one more than the last.
pub fn counts_up<'t>(cells: impl Iterator<Item = &'t str>) -> bool {
    let numbers: Option<Vec<u32>> =
        cells.map(|cell| cell.trim_end_matches(".0").parse().ok()).collect();
    let follows = |pair: &[u32]| pair[1].checked_sub(pair[0]) == Some(1);
    numbers.is_some_and(|numbers| numbers.len() > 1 && numbers.windows(2).all(follows))
}

/// Units stand over the numbers, and nothing over the names.
pub fn is_row_of_units(units: Row, data: Row) -> bool {
    let mut over_names =
        units.classes().zip(data.classes()).filter(|pair| pair.1 == Text).peekable();
    let is_nameless = match over_names.peek() {
        Some(_) => over_names.all(|(class, _)| class == Empty),
        None => matches!(units.cells().next(), Some("" | "-")),
    };
    !units.has_number() && data.has_number() && is_nameless
}
