//! The last row of a matrix, which may say how many each column takes under a word that is no amount.

use foldhash::HashSet;

use super::heading::{Heading, per};
use super::legends::is_among;
use super::margins::roughly;
use super::part::{Matrix, Part};
use super::vocabulary::{Meaning, meaning};
use crate::refusal::Refusal;
use crate::table::cells::At;
use crate::table::settings::{ask, choice};
use crate::text::quoted;

/// Costs this many times the greatest count are of another kind.
const FAR: f64 = 4.0;

/// As `Headcount, 2, 1` is beneath people's wages, or `Beds, 2, 2, 3` beneath their ranks.
pub fn doubt(part: &Part, matrix: &Matrix) -> Option<Refusal> {
    let (grid, (&last, others)) = (&part.grid, matrix.rows.split_last()?);
    let at = At { row: last, column: matrix.names.filter(|_| others.len() > 1)? };
    let name = grid.sheet.text_at(at);
    let heading = Heading::of(name);
    let has_none = part.amounts.iter().all(|amounts| amounts.strip.runs_down);
    if !has_none || heading.is_numbered() || heading.has_word("dummy") {
        return None;
    }
    let numbers = |row| matrix.columns.iter().map(move |&column| roughly(grid, row, column));
    let is_count = |number: &f64| number.fract() == 0.0;
    let counts: Vec<_> = numbers(last).map(|it| it.filter(is_count)).collect::<Option<_>>()?;
    let most = counts.into_iter().reduce(f64::max).filter(|&most| most > 0.0)?;

    let is_ranking = |&row: &u32| {
        let (mut seen, ranks) = (HashSet::default(), 1.0..=matrix.columns.len() as f64);
        numbers(row).flatten().all(|it| ranks.contains(&it) && seen.insert(it.to_bits()))
    };
    let are_ranks = others.iter().all(is_ranking);
    let ends_ranks = are_ranks && others.len() > 2 && !is_ranking(&last);
    let mut costs = others.iter().flat_map(|&row| numbers(row).flatten()).peekable();
    let mut is_small = || costs.peek().is_some() && costs.all(|cost| cost > FAR * most);
    let is_worded = names_count(name, &heading, grid.sheet.cell(others[0], at.column));
    let is_odd = ends_ranks || most <= others.len() as f64 && (is_worded || is_small());
    is_odd.then(|| {
        let line = |key| choice(key, [name]);
        let (places, needs) = (line("columns.capacity"), line("columns.demand"));
        let (likelier, other) = match are_ranks {
            true => (&places, format!("if each must be filled: {needs}")),
            false => (&needs, format!("if fewer will do: {places}")),
        };
        let lines = [
            format!("{likelier}  # remove this line if they are costs"),
            format!("# or, {other}"),
            "question = \"assignment\"".to_owned(),
        ];
        let doubt =
            format!("the row {} could be costs, or how many each column needs", quoted(name));
        grid.sheet.locate(at, ask(doubt, &lines))
    })
}

/// `Drivers` is a count beneath `Ann`, but one more trade beneath `Welders`.
fn names_count(name: &str, heading: &Heading, first_name: &str) -> bool {
    let is_plural = heading.has_party() && !heading.has_singular_party();
    heading.has_word("headcount")
        || per(name).iter().any(|unit| matches!(meaning(unit), Meaning::Party(_)))
        || is_among(name, "posts intake beds teams staff people number size count")
        || is_plural && heading.is_plain() && !first_name.ends_with('s')
}
