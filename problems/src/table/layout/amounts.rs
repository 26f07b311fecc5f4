//! Tables of nodes: their supplies, demands and limits.

use std::collections::HashSet;

use super::grid::{Column, Grid};
use super::heading::{Heading, is_for_goods, words};
use super::legends::is_among;
use super::measures::which;
use super::other_problems;
use super::part::{Amounts, Ends, Part, Role, Strip};
use super::vocabulary::Meaning::*;
use crate::refusal::Refusal;
use crate::table::cells::{Class, Relation};

/// A column of amounts.
struct Found<'g> {
    column: &'g Column,
    role: Role,
    relation: Option<Relation>,
}

/// What a heading makes of the numbers under it, if it makes them amounts.
pub fn role(heading: &Heading) -> Option<(Role, Option<Relation>)> {
    let is_most = heading.has_word("max") || heading.has_word("maximum");
    let bound = if heading.has(Lower) {
        Some(Relation::AtLeast)
    } else {
        is_most.then_some(Relation::AtMost)
    };
    Some(match heading.meaning {
        Supply => (Role::Supply, bound),
        Demand => (Role::Demand, bound),
        Balance => (Role::Balance, None),
        Capacity => (Role::Limit, None),
        Lower => (Role::Limit, bound),
        Cost => (Role::Cost, None),
        _ => return None,
    })
}

/// Whether the rows are supplies or demands, by a caption or the name of the sheet or file.
pub fn role_by_label(grid: &Grid) -> Option<Role> {
    grid.labels().map(Heading::of).find_map(|label| match (label.has(Supply), label.has(Demand)) {
        (true, true) => Some(Role::Balance),
        (true, false) => Some(Role::Supply),
        (false, true) => Some(Role::Demand),
        _ => label.has(Capacity).then_some(Role::Limit),
    })
}

/// What a word such as `plant` or `demand` says of a node.
pub fn typed_role(word: &str) -> Option<Role> {
    match Heading::of(word).meaning {
        Supply | From | Site(0) => Some(Role::Supply),
        Demand | To | Site(2) => Some(Role::Demand),
        _ => None,
    }
}

/// A table with a row for each node. It is idle if it has no amounts.
pub fn read(mut grid: Grid) -> Part {
    drop_totals(&mut grid);
    let relations = grid.columns.iter().find(|it| it.content == Class::Relation);
    let mut found = match relations {
        Some(relations) => right_hand_side(&grid, relations).into_iter().collect(),
        None => titled(&grid),
    };
    if found.iter().all(|it| it.role == Role::Cost) {
        found.extend(untitled(&grid));
    }
    // Beside a stock and a need, a surplus is worked out from them.
    if [Role::Supply, Role::Demand].iter().all(|role| found.iter().any(|it| it.role == *role)) {
        found.retain(|it| it.role != Role::Balance || it.column.is_chosen);
    }
    let taken: HashSet<_> = found.iter().map(|it| it.column.index).collect();
    let others = grid.columns.iter().filter(|it| !taken.contains(&it.index));
    let others: Vec<_> = others.cloned().collect();
    let names = name_columns(&others);
    let lists_orders = others.iter().any(|it| it.heading.is_order_number());
    let amounts = |it: &Found| {
        let relations = relations.map(|column| column.index);
        let strip = Strip { relations, ..Strip::down(&grid.rows, it.column.index, names.clone()) };
        let adds_up = it.role == Role::Demand && lists_orders;
        Amounts { relation: it.relation, adds_up, ..Amounts::new(&it.column.key(), it.role, strip) }
    };
    let is_sited =
        others.iter().any(|it| matches!(it.meaning(), Site(_) | Party(2)) || it.is_titled("site"));
    let counts_tasks = |it: &Found| it.column.heading.has(Party(2));
    let is_nameless = names.is_empty() && grid.rows.len() < 2;
    Part {
        amounts: found.iter().map(amounts).collect(),
        is_sure: !is_nameless
            && found.iter().any(|it| {
                it.role.is_goods() || it.role == Role::Limit && (is_sited || counts_tasks(it))
            }),
        trouble: admit(&grid, &found, &others, &names).err(),
        ..Part::idle(grid.clone())
    }
}

fn drop_totals(grid: &mut Grid) {
    let is_total = |&&row: &&u32| {
        let mut cells = grid.columns.iter().map(|column| grid.cell(row, column));
        let label = cells.find(|cell| Class::of(cell) == Class::Text).map(Heading::of);
        label.is_some_and(|label| label.is_plain() && label.has(Total))
    };
    let totals = grid.rows.iter().skip(1).rev().take_while(is_total).count();
    grid.rows.truncate(grid.rows.len() - totals);
}

/// Refuses columns that would make it another problem.
fn admit(grid: &Grid, found: &[Found], others: &[Column], names: &[u32]) -> Result<(), Refusal> {
    let is_spare = |it: &&Column| names != [it.index];
    other_problems::in_columns(grid, &others.iter().filter(is_spare).cloned().collect::<Vec<_>>())?;
    for column in others.iter().filter(|it| it.holds_numbers()) {
        let problem = match column.meaning() {
            Profit if !column.heading.has_word("score") => "earnings at the nodes",
            Length if column.heading.is_amount() => "limits on a sum of costs",
            _ => continue,
        };
        return Err(other_problems::refuse(grid, column, problem));
    }
    if let Some(fixed) = found.iter().find(|it| it.role == Role::Cost && is_periodic(it.column)) {
        return Err(other_problems::refuse(grid, fixed.column, "fixed costs"));
    }
    for (place, one) in found.iter().enumerate() {
        if let Some(twin) =
            found[..place].iter().find(|it| (it.role, it.relation) == (one.role, one.relation))
        {
            let [first, second] = [twin.column, one.column].map(Column::called);
            let doubt = format!(
                "{first} and {second} look like several commodities or periods, and flowd solves one at a time"
            );
            return Err(which(grid, &doubt, &[one.role.key()], &[twin.column, one.column]));
        }
    }
    Ok(())
}

/// As `Cost per month` is, which a site pays whatever it ships.
fn is_periodic(cost: &Column) -> bool {
    let is_period = |word: &String| is_among(word, "day week month year annual monthly weekly");
    let is_per_unit = is_for_goods(&cost.title) || cost.heading.has_word("unit");
    !cost.is_chosen && !is_per_unit && words(&cost.title).iter().any(is_period)
}

fn titled(grid: &Grid) -> Vec<Found<'_>> {
    // A solver's `Net flow` stands beside the balance that it must equal.
    let rank = |it: &Column| (it.is_chosen, !it.heading.has(Decision));
    // A matrix has thousands of columns, but of few sorts.
    let mut sorts = Vec::new();
    for column in &grid.columns {
        let sort = (column.meaning(), column.heading.is_amount(), rank(column));
        if !sorts.contains(&sort) {
            sorts.push(sort);
        }
    }
    let is_outranked = |it: &Column| {
        sorts.iter().any(|&(meaning, is_amount, other_rank)| {
            let is_rival = meaning == it.meaning() || it.meaning() == Balance && is_amount;
            is_rival && other_rank > rank(it)
        })
    };
    let columns = grid.columns.iter().filter(|it| !is_outranked(it));
    columns
        .filter_map(|column| {
            let is_price = column.meaning() == Currency && is_for_goods(&column.title);
            let (role, relation) =
                role(&column.heading).or(is_price.then_some((Role::Cost, None)))?;
            Some(Found { column, role, relation })
        })
        .collect()
}

/// In a solver's constraints the amount follows the relation.
fn right_hand_side<'g>(grid: &'g Grid, relations: &Column) -> Option<Found<'g>> {
    let column = grid.columns.iter().find(|it| it.index > relations.index && it.holds_numbers())?;
    let by_caption = grid.captions.first().and_then(|_| role_by_label(grid));
    let role = role(&column.heading).map(|(role, _)| role).or(by_caption).unwrap_or(Role::Limit);
    Some(Found { column, role, relation: None })
}

/// A column of numbers under a heading that says too little. The words around it may say more.
fn untitled(grid: &Grid) -> Option<Found<'_>> {
    let is_names = |it: &Column| it.content == Class::Text || it.meaning().names_nodes();
    let is_first_names = grid.columns.len() > 1 && !grid.columns.iter().any(is_names);
    let is_only_numbers = |it: &Column| {
        grid.columns[1..].iter().all(|other| other.index == it.index || !other.holds_numbers())
    };
    let could_be = |it: &&Column| {
        let is_vague = matches!(it.meaning(), Quantity | Weight | Unknown | Filler)
            || it.heading.has_word("population") && is_only_numbers(it);
        it.content == Class::Number && (is_vague || hinted_role(&it.heading).is_some())
    };
    let mut columns = grid.columns.iter().skip(usize::from(is_first_names)).filter(could_be);
    let column = columns.next()?;
    let mut types = grid.columns.iter().filter(|it| it.meaning() == Type || it.is_titled("role"));
    let types = types.find(|it| grid.cells(it).any(|cell| typed_role(cell).is_some()));
    let by_site = grid.columns.iter().find_map(|it| typed_role(&it.title));
    let is_staffed = column.heading.has_word("headcount") && grid.columns[0].meaning() == Party(2);
    let by_site = is_staffed.then_some(Role::Demand).or(by_site);
    let role = (types.map(|types| Role::Typed(types.index)))
        .or_else(|| hinted_role(&column.heading))
        .or_else(|| role_by_label(grid))
        .or(by_site.filter(|_| column.meaning() == Quantity))
        .filter(|_| columns.next().is_none());
    Some(Found { column, role: role.unwrap_or(Role::Unknown), relation: None })
}

/// These words name amounts only where no plainer one does.
pub fn hinted_role(heading: &Heading) -> Option<Role> {
    let hints = [
        ("hand", Role::Supply),
        ("harvest", Role::Supply),
        ("generated", Role::Supply),
        ("forecast", Role::Demand),
        ("requested", Role::Demand),
        ("load", Role::Demand),
        ("inflow", Role::Balance),
    ];
    hints.into_iter().find(|(word, _)| heading.has_word(word)).map(|(_, role)| role)
}

/// A table may have both numbers and names for its nodes. The arcs show which is meant.
fn name_columns(others: &[Column]) -> Vec<u32> {
    if let Some(chosen) = others.iter().find(|it| it.is_chosen && it.meaning() == Node) {
        return vec![chosen.index];
    }
    let could_be = |&(place, it): &(usize, &Column)| {
        let is_index = place == 0 && (it.heading.has(Aside) || it.meaning() == Unknown);
        it.meaning().names_nodes() || it.content == Class::Text && it.meaning() != Type || is_index
    };
    let mut columns: Vec<_> =
        others.iter().enumerate().filter(could_be).map(|(_, it)| it).collect();
    columns.sort_by_key(|it| !it.meaning().names_nodes());
    columns.iter().take(4).map(|it| it.index).collect()
}

/// Takes out of `others` a column such as `Plant capacity`, which limits each plant and not its arcs.
pub fn limits_of_ends(
    part: &mut Part,
    ends: Ends,
    mut others: Vec<Column>,
    arcs: usize,
) -> Vec<Column> {
    let sites = ends.columns().map(|end| part.grid.column(end).map(Column::meaning));
    others.retain(|column| {
        let limits =
            |site| matches!(site, Some(site @ (Site(_) | From | To)) if column.heading.has(site));
        let is_limit = column.meaning() == Capacity && !column.is_chosen;
        let end = match sites.map(limits) {
            [true, false] if is_limit => 0,
            [false, true] if is_limit => 1,
            _ => return true,
        };
        let strip = Strip::down(&part.grid.rows[..arcs], column.index, vec![ends.columns()[end]]);
        let amounts = Amounts::new(&column.key(), Role::Limit, strip);
        part.amounts.push(Amounts { end: Some(end), repeats: true, ..amounts });
        false
    });
    others
}

/// Supplies and demands in a list whose first `arcs` rows are arcs: on each arc of their node,
/// or beside a column of nodes.
pub fn beside_arcs(part: &mut Part, ends: Ends, others: &[Column], arcs: usize) {
    for column in others {
        let Some((role, relation)) = role(&column.heading).filter(|it| it.0.is_goods()) else {
            continue;
        };
        let is_between = |it: &&Column| (ends.columns()[1] + 2..column.index).contains(&it.index);
        let own_names = others.iter().filter(is_between).rfind(|it| it.meaning().names_nodes());
        let end = usize::from(role == Role::Demand);
        let (names, end, rows) = match (own_names, ends) {
            (Some(names), _) => (names.index, None, &part.grid.rows[..]),
            (None, Ends::Apart(ends)) if role != Role::Balance => {
                (ends[end], Some(end), &part.grid.rows[..arcs])
            }
            _ => {
                part.object(other_problems::refuse(
                    &part.grid,
                    column,
                    "amounts for arcs and not for nodes",
                ));
                continue;
            }
        };
        let amounts =
            Amounts::new(&column.key(), role, Strip::down(rows, column.index, vec![names]));
        part.amounts.push(Amounts { relation, end, repeats: end.is_some(), ..amounts });
    }
}

/// A range that the settings name: a table of nodes, or else names and numbers in either direction.
pub fn in_range(role: Option<Role>, grid: Grid) -> Part {
    let mut part = read(grid);
    let is_wanted = |found: Role| role.map_or(found.is_goods(), |role| role == found);
    if let Some(role) = role.filter(|_| !part.amounts.iter().any(|it| is_wanted(it.role))) {
        let limits = part.amounts.iter_mut().filter(|it| it.role == Role::Limit);
        limits.take(1).for_each(|amounts| amounts.role = role);
    }
    let is_titled = part.amounts.iter().any(|it| is_wanted(it.role));
    part.amounts
        .retain(|it| role.is_none() || is_wanted(it.role) || is_titled && it.role == Role::Cost);
    let grid = &part.grid;
    let numbers: Vec<_> =
        grid.columns.iter().filter(|it| it.holds_numbers()).map(|it| it.index).collect();
    let relations = grid.columns.iter().find(|it| it.content == Class::Relation).map(|it| it.index);
    let has_names = grid.columns[0].meaning().names_nodes();
    let strip = match (&grid.rows[..], &numbers[..]) {
        (&[row], [_, _, ..]) if relations.is_none() && !(is_titled && has_names) => {
            let names = grid.header.into_iter().collect();
            Strip { runs_down: false, along: numbers, values: row, names, relations }
        }
        (rows, &[.., last]) if !is_titled => {
            let before: Vec<_> =
                grid.columns.iter().filter(|it| it.index < last).cloned().collect();
            Strip { relations, ..Strip::down(rows, last, name_columns(&before)) }
        }
        _ => return part,
    };
    let role = role.unwrap_or(Role::Balance);
    Part { amounts: vec![Amounts::new(role.key(), role, strip)], trouble: None, ..part }
}
