//! Reads a whole file of a described format, as one problem or as several.

use std::sync::Arc;

use super::fields::Case;
use super::lines::read_case;
use crate::format::answering::{Described, Listing};
use crate::format::description::{Cases, Description, Facts, Field, InputLine, Piece};
use crate::limits::Limits;
use crate::network::{Goal, NetworkProblem};
use crate::pairing::{Aim, Numbering, PairingProblem};
use crate::problem::several::Several;
use crate::problem::{Reading, posed};
use crate::refusal::Refusal;
use crate::settings::Question;
use crate::text::{Reader, counted};

/// A case takes a kilobyte however short its text is, so this many may take a gigabyte.
const MOST_CASES: usize = 1_000_000;

pub fn read(format: &Arc<Description>, reader: &mut Reader, limits: &Limits) -> Reading {
    if starts_with_numbers(format) && !reader.find_header() {
        return Err(
            reader.expected("a header of numbers", "start the file as its format describes")
        );
    }
    let cases = read_cases(format, reader, limits)?;
    if format.is_pairing { pose(format, cases, pairing) } else { pose(format, cases, network) }
}

/// Only then can a title above the header be told from it.
fn starts_with_numbers(format: &Description) -> bool {
    let is_number = |piece: &Piece| !matches!(piece, Piece::Text(_) | Piece::Field(Field::Skip));
    format.cases == Cases::Counted
        || matches!(&format.input.lines[0], InputLine::Once(words) if words.pieces.iter().all(is_number))
}

fn read_cases(
    format: &Description,
    reader: &mut Reader,
    limits: &Limits,
) -> Result<Vec<Case>, Refusal> {
    let mut promised = None;
    if format.cases == Cases::Counted {
        let count = reader.integer("the number of cases")?;
        promised = usize::try_from(count).ok().filter(|&count| count <= MOST_CASES);
        if promised.is_none() {
            return Err(reader.expected(
                format!("from 0 to {MOST_CASES} cases"),
                "correct the number, or split the file",
            ));
        }
        reader.end_line("cases")?;
    }
    let mut cases = Vec::new();
    while match format.cases {
        Cases::One => cases.is_empty(),
        Cases::Counted => Some(cases.len()) < promised,
        Cases::UntilEnd => reader.next_line().is_some(),
        Cases::UntilZero => !takes_zeros(reader)?,
    } {
        if cases.len() == MOST_CASES {
            let message =
                format!("expected at most {MOST_CASES} cases, found more; split the file");
            return Err(reader.refuse(message));
        }
        limits.admit_time()?;
        let mut case = read_case(format, reader, limits)?;
        case.facts.set(&Field::Case, cases.len() as i128 + 1);
        cases.push(case);
    }
    reader.end_file(match (format.cases, &cases[..]) {
        (Cases::One, [only]) => counted(only.facts.get(&Field::Arcs).unwrap_or(0), "edge"),
        _ => counted(cases.len(), "case"),
    })?;
    Ok(cases)
}

/// Steps over the line of zeros that follows the last case, if that comes next.
fn takes_zeros(reader: &mut Reader) -> Result<bool, Refusal> {
    if reader.next_line().is_none() {
        return Err(
            reader.expected("another case, or a line of zeros", "end the file with that line")
        );
    }
    let mut ahead = *reader;
    let is_last = std::iter::from_fn(|| ahead.field()).all(|field| field == "0");
    if is_last {
        *reader = ahead;
    }
    Ok(is_last)
}

fn pose<P: Listing>(
    format: &Arc<Description>,
    cases: Vec<Case>,
    problem: fn(&Description, Case) -> Result<P, flow::Error>,
) -> Reading {
    let facts: Vec<Facts> = cases.iter().map(|case| case.facts.clone()).collect();
    let problems =
        cases.into_iter().map(|case| problem(format, case)).collect::<Result<Vec<_>, _>>();
    let mut problems = problems.expect("the reader has checked every node");
    let dialect = Described { format: format.clone(), facts };
    Ok(match problems.pop_if(|_| format.cases == Cases::One) {
        Some(only) => posed(only, dialect),
        None => posed(Several(problems), dialect),
    })
}

fn network(format: &Description, case: Case) -> Result<NetworkProblem, flow::Error> {
    let Case { mut network, names, facts, .. } = case;
    let first_node = format.first_node;
    let node = |field| facts.get(&field).map_or(0, |node| node as usize - first_node);
    let (source, sink) = (node(Field::Source), node(Field::Sink));
    if let Some(amount) = facts.get(&Field::Amount) {
        network.add_supply(source, amount as i64)?;
        network.add_supply(sink, -amount as i64)?;
    }
    let goal = match format.question {
        Question::MaxFlow => Goal::MaxFlow { source, sink },
        Question::MinCostMaxFlow => Goal::MinCostMaxFlow { source, sink },
        _ => Goal::MinCost,
    };
    Ok(NetworkProblem { network, goal, first_node, is_undirected: format.is_undirected, names })
}

fn pairing(format: &Description, case: Case) -> Result<PairingProblem, flow::Error> {
    let left = case.sides.sides().left;
    let numbering = Numbering::left_first(format.first_node, left, !format.has_right_after_left);
    let aim = match format.question {
        Question::Matching => Aim::MostPairs,
        _ if format.maximizes => Aim::GreatestTotal,
        _ => Aim::LeastCost,
    };
    Ok(PairingProblem { graph: case.sides, numbering, aim })
}
