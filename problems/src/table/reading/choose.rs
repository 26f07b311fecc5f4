//! Which of the tables hold the problem's arcs. If two could, it asks.

use std::cmp::Reverse;
use std::sync::Arc;

use super::refusals::{no_network, which_tables};
use crate::refusal::Refusal;
use crate::settings::Question;
use crate::table::cells::{Class, is_empty_or_zero};
use crate::table::layout::{
    Column, Footprint, Holds, Links, Meaning, Part, Sense, Shape, Sides, carried_stock, per, which,
};
use crate::table::settings::Settings;

/// No problem is spread over more tables of arcs than this.
const MOST_TABLES: usize = 200;
const MOST_FLOW: &[&str] = &["maximum flow", "maximal flow", "max flow"];

#[derive(Default)]
pub struct Chosen {
    /// Their arcs together are the network.
    pub networks: Vec<Part>,
    /// Each gives capacities to the arcs of one of those.
    pub overlays: Vec<Part>,
    /// They may still give amounts.
    pub others: Vec<Part>,
}

pub fn choose(mut parts: Vec<Part>, settings: &Settings) -> Result<Chosen, Refusal> {
    if !parts.iter().any(is_whole_or_list)
        && settings.question.is_none()
        && let Some(refusal) = parts.iter().find_map(|part| carried_stock(&part.grid))
    {
        return Err(refusal);
    }
    promote_matrices(&mut parts, settings);
    let best = parts.iter().filter(|part| part.links.is_some()).map(standing).max();
    let Some(best) = best else { return Err(no_network(&parts)) };
    let is_candidate =
        |part: &Part| part.links.is_some() && standing(part) >= best.min(Standing::Unsaid);
    let (candidates, others): (Vec<_>, Vec<_>) = parts.into_iter().partition(is_candidate);
    if candidates.len() > MOST_TABLES {
        return Err(which_tables(
            &candidates.iter().collect::<Vec<_>>(),
            &format!("there are more than {MOST_TABLES} tables of arcs"),
        ));
    }
    let mut chosen = Chosen { others, ..Chosen::default() };
    if candidates.len() == 1 {
        chosen.networks = candidates;
        return Ok(chosen);
    }
    let mut candidates: Vec<_> =
        candidates.into_iter().map(|part| (Footprint::of(&part), part)).collect();
    candidates.sort_by_key(|(_, part)| (!part.has_costs(), Reverse(standing(part))));
    let mut footprints: Vec<Footprint> = Vec::new();
    for (footprint, part) in candidates {
        let rival =
            footprints.iter().position(|it| it.rivals(&footprint)).map(|it| &chosen.networks[it]);
        match rival {
            Some(rival) if is_solution(&part, rival) => chosen.others.push(part),
            Some(rival) if is_overlay(&part, rival) => chosen.overlays.push(part),
            Some(rival) if !are_named([rival, &part], settings) => {
                return Err(which_tables(&[rival, &part], "two tables join the same nodes"));
            }
            _ => {
                footprints.push(footprint);
                chosen.networks.push(part);
            }
        }
    }
    keep_connected(&mut chosen, footprints, settings)?;
    chosen.networks.sort_by_key(|part| part.grid.sheet.is_companion);
    Ok(chosen)
}

/// A list of arcs, or a tableau with both its margins.
fn is_whole_or_list(part: &Part) -> bool {
    let has_margin = |runs_down| part.amounts.iter().any(|it| it.strip.runs_down == runs_down);
    part.measures().is_some() || has_margin(true) && has_margin(false)
}

/// How surely a table holds the problem's arcs.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
enum Standing {
    Unsure,
    /// A solver's variables, or pairs with no numbers.
    Bare,
    /// Numbers with no word for what they are.
    Unsaid,
    Measured,
}

fn standing(part: &Part) -> Standing {
    match part.matrix().map(|matrix| matrix.holds) {
        _ if !part.is_sure => Standing::Unsure,
        Some(Holds::Decisions | Holds::Demands) => Standing::Bare,
        Some(Holds::Unsaid | Holds::Marks) => Standing::Unsaid,
        _ if part.has_costs() || part.has_capacities() => Standing::Measured,
        _ if part.measures().is_some_and(|it| it.open.is_some())
            || part.trouble.is_some() && part.grid.header.is_none() =>
        {
            Standing::Unsaid
        }
        _ => Standing::Bare,
    }
}

/// A matrix with only one margin looks like a table of nodes, until something names its columns.
fn promote_matrices(parts: &mut [Part], settings: &Settings) {
    let has_links = parts.iter().any(|part| part.links.is_some() && part.is_sure);
    for place in 0..parts.len().min(MOST_TABLES) {
        let Some(matrix) = parts[place].as_matrix.take() else { continue };
        let [_, columns] = Footprint::of(&matrix).ends;
        if matrix.links.is_none() {
            continue;
        }
        let names_columns = |part: &Part| {
            let mut names = part.amounts.iter().flat_map(|amounts| amounts.name_sets(part));
            let is_next_stage =
                part.links.is_some() && Footprint::of(part).ends[0].overlaps(&columns);
            is_next_stage || names.any(|names| names.overlaps(&columns))
        };
        let is_alone =
            !has_links && (settings.question.is_some() || !matrix.grid.has_known_columns());
        let others = parts.iter().enumerate().filter(|&(other, _)| other != place);
        if is_alone || others.map(|(_, part)| part).any(names_columns) {
            parts[place] = *matrix;
        }
    }
}

/// A matrix of a solver's variables follows its costs, and is blank, or summed at its edges.
fn is_solution(part: &Part, costs: &Part) -> bool {
    let Some(matrix) =
        part.matrix().filter(|it| matches!(it.holds, Holds::Unsaid | Holds::Decisions))
    else {
        return false;
    };
    let (grid, above) = (&part.grid, &costs.grid);
    let is_constrained = grid.columns.iter().any(|column| column.content == Class::Relation);
    let is_summed = is_constrained || grid.has_totals() && !above.has_totals();
    let follows = Arc::ptr_eq(&grid.sheet, &above.sheet) && grid.rows[0] >= above.rows[0];
    matrix.cells(grid).all(is_empty_or_zero) || follows && is_summed
}

fn is_overlay(part: &Part, costs: &Part) -> bool {
    part.has_capacities() && !part.has_costs() && costs.has_costs() && !costs.has_capacities()
}

/// Tables that the settings list by name are all meant.
fn are_named(parts: [&Part; 2], settings: &Settings) -> bool {
    let [one, other] = parts.map(|part| &part.grid.sheet);
    match (one.file == other.file, one.name == other.name) {
        _ if parts.iter().all(|part| part.is_ranged) => true,
        (false, _) => settings.files.is_some(),
        (true, false) => settings.sheets.is_some(),
        (true, true) => false,
    }
}

/// Tables that share no node are not one network. Beside one that says what it is, a bare matrix plays no part.
fn keep_connected(
    chosen: &mut Chosen,
    footprints: Vec<Footprint>,
    settings: &Settings,
) -> Result<(), Refusal> {
    let first = (0..footprints.len()).rev().max_by_key(|&it| {
        (standing(&chosen.networks[it]), !chosen.networks[it].amounts.is_empty())
    });
    let mut reached = Vec::from_iter(first);
    let mut next = 0;
    while let Some(&known) = reached.get(next) {
        let touching: Vec<_> = (0..footprints.len())
            .filter(|it| !reached.contains(it) && footprints[known].touches(&footprints[*it]))
            .collect();
        reached.extend(touching);
        next += 1;
    }
    let main = &chosen.networks[reached[0]];
    let mut aside = Vec::new();
    for (place, part) in
        chosen.networks.iter().enumerate().filter(|(place, _)| !reached.contains(place))
    {
        if standing(part) < standing(main) && part.matrix().is_some() && part.amounts.is_empty() {
            aside.push(place);
        } else if !are_named([main, part], settings) {
            return Err(which_tables(&[main, part], "two tables share no node"));
        }
    }
    for place in aside.into_iter().rev() {
        chosen.others.push(chosen.networks.remove(place));
    }
    Ok(())
}

/// As `Vehicles per hour` is.
fn is_throughput(column: &Column) -> bool {
    let is_period = |unit: &String| matches!(&**unit, "minute" | "hour" | "h" | "day" | "week");
    column.meaning() == Meaning::Quantity && per(&column.title).iter().any(is_period)
}

impl Chosen {
    pub fn all(&self) -> impl Iterator<Item = &Part> {
        self.networks.iter().chain(&self.overlays).chain(&self.others)
    }

    /// Makes a lone column of numbers the capacity or the cost, where only one of them makes sense.
    pub fn settle_open_columns(&mut self, settings: &Settings) -> Result<(), Refusal> {
        let has_goods = self.all().flat_map(|part| &part.amounts).any(|it| it.role.is_goods());
        for Part { grid, links, .. } in &mut self.networks {
            let Some(Links { shape: Shape::List { measures, .. }, sides, sense, .. }) = links
            else {
                continue;
            };
            let Some(column) = measures.open.take() else { continue };
            let is_bare = grid.header.is_none();
            let is_cost = match settings.question {
                Some(Question::MaxFlow) => false,
                Some(Question::Matching) => continue,
                Some(Question::MinCost | Question::Assignment) => true,
                _ if settings.maximize.is_some() || settings.amount.is_some() => true,
                _ if *sides == Sides::Parties || has_goods && column.meaning().is_cost() => true,
                _ if !has_goods
                    && (*sides == Sides::Network && (is_bare || is_throughput(&column))
                        || settings.source.is_some()
                        || grid.title_with(MOST_FLOW).is_some()) =>
                {
                    false
                }
                _ => {
                    let doubt = format!(
                        "nothing says whether {} is the capacity or the cost",
                        column.called()
                    );
                    return Err(which(grid, &doubt, &["capacity", "cost"], &[&column]));
                }
            };
            if !is_cost {
                measures.capacity = Some(column);
                continue;
            }
            let is_minimised = is_bare || settings.question == Some(Question::MinCost);
            *sense = Some(if is_minimised { Sense::Cost } else { Sense::Unsaid(column.key()) });
            measures.cost = Some(column);
        }
        Ok(())
    }
}
