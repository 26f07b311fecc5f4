//! What may be a slip in the files, though one reading is still the likeliest.

use std::collections::BTreeSet;

use foldhash::HashSet;

use super::build::Ask;
use super::draft::{Draft, Position};
use crate::table::cells::Class;
use crate::table::layout::{
    Column, Grid, Heading, Holds, Meaning, Part, Role, Sense, Sides, per, rules_out, sets_limit,
};
use crate::table::names::folded;
use crate::table::settings::listed;
use crate::text::{printable, quoted};

/// A table that plays no part is searched for conditions in this many rows.
const LOOKED_AT: usize = 50;

impl Draft<'_> {
    pub fn warn(&mut self, ask: &Ask, used: &[&Part], idle: &[&Part]) {
        let mut warnings = Vec::new();
        warnings.extend(self.of_units());
        warnings.extend(used.iter().flat_map(|part| self.of_spare_columns(part)));
        warnings.extend(self.of_conditions(used, idle));
        warnings.extend(idle.iter().filter_map(|part| self.of_idle_numbers(part)));
        warnings.extend(of_unseen(used));
        warnings.extend(self.of_maximised_costs());
        warnings.extend(self.of_dead_ends(ask));
        warnings.extend(self.of_repeated_pairs(ask));
        warnings.extend(self.of_direction(ask));
        self.account.warnings.extend(warnings);
    }

    fn of_units(&self) -> Option<String> {
        let unit = |title: &str| match title.split_once('(') {
            Some((_, unit)) => Some(folded(unit.trim_end_matches(')'))),
            None => per(title).first().map(|period| format!("per {period}")),
        };
        let strips = self.entries.strips.iter().map(|strip| strip.amounts);
        let goods = strips.filter(|it| it.role.is_goods() || it.role == Role::Limit);
        let units: BTreeSet<_> = goods.filter_map(|it| unit(&it.title)).collect();
        (units.len() > 1).then(|| {
            let units = listed(units.iter().map(|unit| quoted(unit)));
            format!("The amounts are in {units}, and were taken to be in one unit.")
        })
    }

    /// Numbers under an unknown word may be a measure that is missing, and a yes or no may close a row.
    fn of_spare_columns(&self, part: &Part) -> Vec<String> {
        let (grid, used) = (&part.grid, part.used_columns());
        let advice = match (part.measures(), part.has_capacities(), part.has_costs()) {
            (Some(_), true, false) if self.settings.question.is_none() => {
                Some(" If they are the cost, set `columns.cost`.")
            }
            (Some(_), false, true) => Some(" If they are the capacity, set `columns.capacity`."),
            (Some(_), ..) => None,
            (None, ..) => Some(""),
        };
        let warning = |column: &Column| {
            let called = column.called();
            let is_unknown = matches!(column.meaning(), Meaning::Unknown | Meaning::Currency);
            let ends = ["valid", "expiry", "expires"].iter().any(|it| column.heading.has_word(it));
            let is_flag =
                |cell: &str| ["yes", "off"].iter().any(|it| cell.eq_ignore_ascii_case(it));
            if is_unknown && (grid.holds_flags(column) || grid.cells(column).any(is_flag)) || ends {
                grid.varies(column).then(|| format!("Every row was used, whatever {called} says."))
            } else if column.content == Class::Number {
                let is_index = column.index == grid.columns[0].index;
                let may_count = matches!(column.meaning(), Meaning::Quantity | Meaning::Weight)
                    || column.heading.has_party() && !column.heading.is_plain();
                let advice = advice.filter(|_| (is_unknown || may_count) && !is_index)?;
                Some(format!("The numbers in {called} played no part.{advice}"))
            } else {
                let mut seen = HashSet::default();
                let mut remarks = grid.cells(column).filter(|cell| seen.insert(*cell));
                if let Some(condition) = remarks.find(|cell| is_condition(cell)) {
                    return Some(unheeded(condition));
                }
                let may_be_option = is_unknown && part.matrix()?.names? < column.index;
                may_be_option.then(|| {
                    format!("The matrix was read without {called}, which holds only words.")
                })
            }
        };
        let is_spare = |it: &&Column| it.title.len() > 1 && !used.contains(&it.index);
        grid.columns.iter().filter(is_spare).filter_map(warning).collect()
    }

    /// Words beside the tables, or in brackets after a name, may close a way or limit it.
    fn of_conditions(&self, used: &[&Part], idle: &[&Part]) -> Vec<String> {
        let in_names = self.arcs.names.list.iter().map(String::as_str);
        let in_names =
            in_names.filter(|name| name.split_once('(').is_some_and(|it| rules_out(it.1)));
        let notes =
            used.iter().flat_map(|part| part.grid.sheet.notes()).filter(|it| is_condition(it));
        let beside = idle.iter().filter_map(|part| {
            let is_charge = |text: &&str| {
                let heading = Heading::of(text);
                heading.meaning == Meaning::Cost && !per(text).is_empty() && !text.ends_with('.')
            };
            first_cells(&part.grid).find(is_charge).or_else(|| {
                part.grid.labels().chain(first_cells(&part.grid)).find(|it| is_condition(it))
            })
        });
        let conditions: BTreeSet<_> = in_names.chain(notes).chain(beside).take(LOOKED_AT).collect();
        conditions.into_iter().map(unheeded).collect()
    }

    /// A table of numbers beside the names of nodes that have no amounts may be meant to give them.
    fn of_idle_numbers(&self, part: &Part) -> Option<String> {
        let grid = &part.grid;
        let lacks_amounts = |&node: &u32| self.entries.list.iter().all(|it| it.node != node);
        let nodes = first_cells(grid).filter_map(|name| self.arcs.names.find(name));
        let is_empty = self.entries.list.is_empty();
        let may_count = |it: &Column| {
            it.holds_numbers()
                && (is_empty && self.has_costs()
                    || it.meaning() != Meaning::Aside && it.index != grid.columns[0].index)
        };
        let is_of_nodes =
            (!part.is_sure || part.links.is_none()) && grid.columns.iter().any(may_count);
        (is_of_nodes && nodes.filter(lacks_amounts).nth(1).is_some()).then(|| {
            format!(
                "{} played no part. If it gives supplies or demands, head them so.",
                grid.called()
            )
        })
    }

    /// A table with small amounts on both sides may be a rota.
    fn of_repeated_pairs(&self, ask: &Ask) -> Option<String> {
        (!ask.question.is_pairing() && self.may_count_pairs(&ask.nodes)).then(|| {
            "One name may fill several places of one option. If each pair can be used only once, set `question = \"assignment\"`.".to_owned()
        })
    }

    /// A folder's settings may have been meant for another of its tables.
    fn of_maximised_costs(&self) -> Option<String> {
        let is_worded = |part: &Part| part.matrix().is_none_or(|it| it.holds != Holds::Unsaid);
        let has_costs = |part: &Part| {
            let sense = part.links.as_ref().and_then(|links| links.sense.as_ref());
            matches!(sense, Some(Sense::Cost | Sense::Minimize)) && is_worded(part)
        };
        let is_told =
            self.settings.maximize == Some(true) && self.settings.named_columns().next().is_none();
        (is_told && self.chosen.networks.iter().any(has_costs)).then(|| {
            "The settings say `maximize = true`, so this is the plan that costs the most."
                .to_owned()
        })
    }

    /// A misspelt name makes an arc that nothing can use.
    fn of_dead_ends(&self, ask: &Ask) -> Option<String> {
        let is_unlisted = |node: &usize| !ask.nodes.contains_key(node);
        let ends = self.nodes_at(Position::START).chain(self.nodes_at(Position::END));
        let mut dead = ends.filter(is_unlisted).map(|node| self.name(node)).peekable();
        let has_amounts = ask.terminals[0].is_empty() && !self.entries.list.is_empty();
        (has_amounts && dead.peek().is_some()).then(|| {
            format!(
                "Nothing passes through {}, and no supply or demand is given there.",
                listed(dead)
            )
        })
    }

    /// `City 1` and `City 2` are as likely to be the ends of a road as a start and an end.
    /// A road that is listed once, with its length, may well run both ways too.
    fn of_direction(&self, ask: &Ask) -> Option<String> {
        let (part, links) = self.only_table()?;
        let has_column = part.measures().is_some_and(|it| it.direction.is_some());
        let is_unsaid =
            self.settings.undirected.is_none() && self.arcs.two_way.is_empty() && !has_column;
        let ends = links.ends.each_ref().map(|title| Heading::of(title));
        let says_way = ends[0].meaning == Meaning::From && ends[1].meaning == Meaning::To;
        let are_alike = ends.iter().all(Heading::is_numbered)
            || links.sides == Sides::Network && !says_way && links.ends[0] != links.ends[1];
        let cost = part.measures().and_then(|it| it.cost.as_ref());
        let is_of_roads = cost.is_some_and(|it| it.meaning() == Meaning::Length) && {
            let some: HashSet<_> = self.arcs.ends.iter().take(10_000).collect();
            !some.iter().any(|&&[from, to]| some.contains(&[to, from]))
        };
        let may_run_back = !ask.terminals[0].is_empty() && (are_alike || is_of_roads);
        (is_unsaid && may_run_back).then(|| {
            let [from, to] = links.ends.each_ref().map(|title| quoted(title));
            format!(
                "Each link was taken to run only from {from} to {to}. If it runs both ways, set `undirected = true`."
            )
        })
    }
}

fn of_unseen(used: &[&Part]) -> BTreeSet<String> {
    let mut warnings = BTreeSet::new();
    for sheet in used.iter().map(|part| &part.grid.sheet) {
        let file = printable(&sheet.file);
        if sheet.unseen.has_hidden_rows {
            warnings.insert(format!("{file} has hidden rows, which count like any other."));
        }
        if sheet.unseen.has_comments {
            warnings.insert(format!("{file} has comments on cells, which were not acted on."));
        }
    }
    warnings
}

fn first_cells(grid: &Grid) -> impl Iterator<Item = &str> {
    let rows = grid.header.iter().chain(&grid.rows).take(LOOKED_AT);
    rows.filter_map(|&row| Some(grid.cell(row, grid.columns.first()?)))
}

/// A legend such as `x = closed` is none.
fn is_condition(text: &str) -> bool {
    (rules_out(text) || sets_limit(text)) && !text.contains('=')
}

fn unheeded(text: &str) -> String {
    format!("The words {} were not acted on. To apply them, change the tables.", quoted(text))
}
