//! Which node each number of a strip of amounts belongs to.

use std::cell::OnceCell;

use foldhash::HashSet;

use super::arcs::Arcs;
use super::choose::Chosen;
use crate::refusal::Refusal;
use crate::table::cells::{At, is_empty_or_zero};
use crate::table::layout::{Amounts, Part, Role};
use crate::table::names::{Names, folded};
use crate::text::quoted;

/// A label is searched for the names of this many nodes.
const MOST_SEARCHED: usize = 1000;

/// The nodes along a strip.
pub struct Owners {
    /// The line that holds their names.
    pub line: Option<u32>,
    pub nodes: Vec<Option<u32>>,
}

/// Nothing if the strip has nothing to do with the arcs. A name that they lack becomes a new node.
pub fn owners(
    part: &Part,
    amounts: &Amounts,
    chosen: &Chosen,
    arcs: &mut Arcs,
) -> Result<Option<Owners>, Refusal> {
    let strip = &amounts.strip;
    let cells = |line: u32| strip.cells(&part.grid, line);
    let is_constraint = strip.relations.is_some();
    let known = Known { names: &arcs.names, is_constraint, folded: OnceCell::new() };
    let named = strip.names.iter().rev().map(|&line| {
        (line, cells(line).map(|(label, _)| known.name_in(label)).collect::<Vec<_>>())
    });
    let Some((line, names)) = named.max_by_key(|(_, names)| names.iter().flatten().count()) else {
        return by_position(part, amounts, chosen, &arcs.names);
    };
    let count = names.iter().flatten().count();
    let mut strangers =
        cells(line).zip(&names).filter(|(cell, name)| name.is_none() && !cell.0.is_empty());
    let has_amounts = cells(strip.values).any(|(amount, _)| !is_empty_or_zero(amount));
    if has_amounts
        && (is_constraint || part.is_sure && count == 0)
        && let Some((cell, _)) = strangers.next()
    {
        return Err(stranger(part, cell));
    }
    if count == 0 || !part.is_sure && !is_constraint && 2 * count <= names.len() {
        return Ok(None);
    }
    let places = cells(line).zip(names).zip(cells(strip.values));
    let nodes = places.map(|(((label, _), name), (amount, _))| {
        let is_given = !label.is_empty() && !amount.is_empty() && amounts.role != Role::Unknown;
        let name = name.unwrap_or(label);
        if is_given { Some(arcs.names.number(name)) } else { arcs.names.find(name) }
    });
    Ok(Some(Owners { line: Some(line), nodes: nodes.collect() }))
}

struct Known<'n> {
    names: &'n Names,
    /// A solver's constraint has a label such as `W1 out`, and not just the name.
    is_constraint: bool,
    folded: OnceCell<HashSet<String>>,
}

impl Known<'_> {
    /// A spelling that is only similar to a node's counts, so that it gets pointed out.
    fn name_in<'l>(&self, label: &'l str) -> Option<&'l str> {
        let all_folded =
            || self.folded.get_or_init(|| self.names.list.iter().map(|it| folded(it)).collect());
        if self.names.find(label).is_some() || all_folded().contains(&folded(label)) {
            return Some(label);
        }
        if !self.is_constraint {
            return None;
        }
        let is_gap = |letter: char| " :(),".contains(letter);
        let within = |name: &String| {
            let (start, _) = label.match_indices(name.as_str()).find(|&(start, _)| {
                let (before, after) = (&label[..start], &label[start + name.len()..]);
                before.chars().next_back().is_none_or(is_gap)
                    && after.chars().next().is_none_or(is_gap)
            })?;
            Some(&label[start..start + name.len()])
        };
        let found: Vec<_> = self.names.list.iter().take(MOST_SEARCHED).filter_map(within).collect();
        let longest = found.iter().copied().max_by_key(|name| name.len())?;
        // A label that names two nodes is a constraint on something else.
        found.iter().all(|name| longest.contains(name)).then_some(longest)
    }
}

/// Numbers with no names follow the rows of the only matrix if they are supplies, and else its columns.
fn by_position(
    part: &Part,
    amounts: &Amounts,
    chosen: &Chosen,
    names: &Names,
) -> Result<Option<Owners>, Refusal> {
    let end = amounts.end.unwrap_or(usize::from(amounts.role != Role::Supply));
    let mut nodes = Vec::new();
    if let [only] = chosen.networks.as_slice()
        && let Some(matrix) = only.matrix()
    {
        nodes.extend(matrix.names(&only.grid)[end].iter().map(|(name, _)| names.find(name)));
    }
    if nodes.len() == amounts.strip.along.len() {
        return Ok(Some(Owners { line: None, nodes }));
    }
    if !part.is_sure {
        return Ok(None);
    }
    let message = format!(
        "expected a name beside each {}, or one number for each {} of a matrix, found neither; add the names",
        amounts.role.key(),
        ["row", "column"][end]
    );
    Err(part.grid.sheet.refuse(part.grid.corners()[0], message))
}

fn stranger(part: &Part, (name, at): (&str, At)) -> Refusal {
    let message = format!(
        "expected a node that the arcs name, found {}; flowd solves no other constraints, \
         so correct the name, or give the data as `ranges` in flowd.toml",
        quoted(name)
    );
    part.grid.sheet.refuse(at, message)
}
