//! Signs that the tables do not say what was meant: similar names, stray rows, nodes with no arcs.

use std::ptr;
use std::sync::Arc;

use foldhash::HashMap;

use super::draft::{Draft, Position};
use super::entries::Entry;
use crate::refusal::Refusal;
use crate::table::cells::{At, Class};
use crate::table::layout::{Ends, Holds, Part, Role, Shape, split_arc};
use crate::table::names::{fingerprint, folded};
use crate::table::settings::{ColumnKey, SimilarNames, ask, choice, listed};
use crate::text::quoted;

impl Draft<'_> {
    pub fn look_for_slips(&mut self) -> Result<(), Refusal> {
        self.point_out_similar_names()?;
        self.require_chosen_columns()?;
        self.refuse_blank_margins()?;
        for part in &self.chosen.others {
            self.refuse_matrix_of_demands(part)?;
            self.chosen
                .networks
                .iter()
                .try_for_each(|network| self.refuse_stray_arcs(part, network))?;
        }
        let nodes = self.entries.nonzero().map(|entry| entry.node as usize);
        let mut apart: Vec<_> =
            nodes.filter(|&node| self.positions[node] == Position::default()).collect();
        apart.dedup();
        if !apart.is_empty() {
            let names = listed(apart.into_iter().map(|node| self.name(node)));
            self.account.warnings.push(format!("No arc reaches {names}."));
        }
        Ok(())
    }

    /// Two spellings are two nodes. If one of them is then a dead end, that is likely a slip, so it asks.
    fn point_out_similar_names(&mut self) -> Result<(), Refusal> {
        let names = &self.arcs.names.list;
        let mut has_amount = vec![false; names.len()];
        // An amount on an arc's own row comes with any misspelling on that row.
        let is_own = |entry: &&Entry| !self.entries.strips[entry.strip].amounts.repeats;
        self.entries
            .list
            .iter()
            .filter(is_own)
            .for_each(|entry| has_amount[entry.node as usize] = true);
        let is_matrix = self.is_one_matrix();
        let is_dead_end = |node: usize| match self.positions[node] {
            Position::MIDDLE => false,
            Position::START | Position::END => !has_amount[node] && !is_matrix,
            _ => true,
        };
        let mut first = HashMap::with_capacity_and_hasher(names.len(), Default::default());
        let mut similar = Vec::new();
        for (node, name) in names.iter().enumerate() {
            let earlier = *first.entry(fingerprint(name)).or_insert(node);
            if earlier == node || folded(name) != folded(&names[earlier]) {
                continue;
            }
            let both = format!("{} and {}", self.name(earlier), self.name(node));
            if self.settings.similar_names.is_none() && (is_dead_end(earlier) || is_dead_end(node))
            {
                let doubt = format!("the names {both} differ only in case or spacing");
                return Err(ask(
                    doubt,
                    &["similar_names = \"same\"  # or \"different\"; or correct the table"
                        .to_owned()],
                ));
            }
            similar.push(both);
        }
        if !similar.is_empty() {
            let pairs = listed(similar);
            self.account.warnings.push(format!("These names differ only in case or spacing, and were taken as different nodes: {pairs}."));
        }
        if self.settings.similar_names == Some(SimilarNames::Same) {
            self.note("Names that differ only in case or spacing are one node.");
        }
        Ok(())
    }

    /// In a tableau a blank is a supply or demand that was left out, unless goods only pass through there.
    fn refuse_blank_margins(&self) -> Result<(), Refusal> {
        let is_missing = |it: &&Entry| {
            (it.role.is_goods() || it.role == Role::Limit && it.relation.is_none())
                && self.positions[it.node as usize] != Position::MIDDLE
        };
        let Some(&blank) = self.entries.blanks.iter().find(is_missing) else { return Ok(()) };
        let (name, key) = (&self.arcs.names.list[blank.node as usize], blank.role.key());
        let is_start = self.positions[blank.node as usize] == Position::START;
        let is_of_givers = key == "supply" || blank.role == Role::Limit && is_start;
        let other = if is_of_givers { "demand" } else { "supply" };
        let doubt = format!(
            "{} has no {key}: fill it in if that is a node, but it may be the {other} or a cost",
            quoted(name)
        );
        let lines = [
            choice(&format!("columns.{other}"), [name.as_str()]),
            format!("# or {}", choice("columns.cost", [name.as_str()])),
            format!("# or {}", choice("ignore", [name.as_str()])),
        ];
        Err(self.entries.sheet(blank).locate(blank.at, ask(doubt, &lines)))
    }

    /// A column that the settings name must be somewhere, or a slip of the pen would drop it.
    fn require_chosen_columns(&self) -> Result<(), Refusal> {
        let columns = || self.chosen.all().flat_map(|part| &part.grid.columns);
        let has_matrix = self.chosen.networks.iter().any(|part| part.matrix().is_some());
        for (key, name) in self.settings.named_columns() {
            let is_column =
                columns().any(|it| it.is_chosen && (it.is_titled(name) || it.is_at(name)));
            let is_row =
                self.entries.strips.iter().any(|it| folded(&it.amounts.title) == folded(name))
                    || key == ColumnKey::From && has_matrix && self.is_node(name);
            if !is_column && !is_row {
                let titles: Vec<_> = columns().map(|column| column.key()).collect();
                let line =
                    choice(&format!("columns.{}", key.name()), titles.iter().map(String::as_str));
                return Err(ask(format!("no column is called {}", quoted(name)), &[line]));
            }
        }
        Ok(())
    }

    fn is_node(&self, name: &str) -> bool {
        self.arcs.names.find(name).is_some()
    }

    fn refuse_matrix_of_demands(&self, other: &Part) -> Result<(), Refusal> {
        let demands =
            other.matrix().filter(|it| it.holds == Holds::Demands && other.amounts.is_empty());
        let mut names = demands.into_iter().flat_map(|it| it.names(&other.grid)).flatten();
        if !names.any(|(name, _)| self.is_node(&name)) {
            return Ok(());
        }
        let message = "this matrix gives demands for several commodities or periods, which make a \
            different problem from any that flowd solves; keep one column of them";
        Err(other.grid.sheet.refuse(other.grid.corners()[0], message))
    }

    /// A faulty row after a gap looks like a table of its own, which must not be passed over.
    fn refuse_stray_arcs(&self, other: &Part, network: &Part) -> Result<(), Refusal> {
        let (grid, Some(Shape::List { ends, .. })) = (&other.grid, network.shape()) else {
            return Ok(());
        };
        let column = ends.columns()[0];
        let is_in_line = Arc::ptr_eq(&grid.sheet, &network.grid.sheet)
            && grid.columns.iter().any(|it| it.index == column);
        let is_explained = network.is_ranged
            || self.entries.strips.iter().any(|strip| ptr::eq(strip.part, other))
            || grid.columns.iter().filter(|it| it.heading.is_plain() && it.title.len() > 1).count()
                > 1
            || other.matrix().is_some_and(|matrix| matrix.rows.len() > 1);
        let is_arc =
            |&row: &u32| match (ends, ends.columns().map(|column| grid.sheet.cell(row, column))) {
                (Ends::Together(_), [cell, _]) => split_arc(cell)
                    .is_some_and(|(ends, _)| ends.iter().any(|end| self.is_node(end))),
                (_, [from, to]) if Class::of(to) == Class::Text => {
                    !from.is_empty() && (self.is_node(from) || self.is_node(to))
                }
                (_, [from, to]) => self.is_node(from) && self.is_node(to),
            };
        let mut rows =
            grid.header.iter().chain(&grid.rows).copied().filter(|_| is_in_line && !is_explained);
        let is_stated = |row| self.stated.iter().any(|it| it.at.row == row && it.is_in(grid));
        let is_stray = |row: &u32| is_arc(row) && !is_stated(*row);
        let Some(row) = rows.find(is_stray) else { return Ok(()) };
        let message = format!(
            "expected this row to fit the arcs in {}, found one that does not; correct it, or give their range as `ranges.arcs` in flowd.toml",
            network.grid.range()
        );
        Err(grid.sheet.refuse(At { row, column }, message))
    }
}
