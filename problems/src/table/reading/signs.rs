//! Which way the numbers count: what a positive balance is, and whether more is better.

use super::build::{Ask, build};
use super::draft::{Draft, Position};
use super::entries::Entry;
use crate::refusal::{Cause, Refusal};
use crate::settings::Question::{self, Matching, MaxFlow, MinCost, MinCostMaxFlow};
use crate::table::layout::{Heading, Role, Sense, is_for_goods};
use crate::table::model::{Goal, Model, Solution};
use crate::table::names::folded;
use crate::table::settings::{Positive, ask, choice};
use crate::text::quoted;

impl Draft<'_> {
    /// People use both signs. Only a maximum flow can tell which one these are.
    pub fn feasible_sign(&mut self) -> Result<Positive, Refusal> {
        let mut feasible = Vec::new();
        for positive in [Positive::Supply, Positive::Demand] {
            let ask = Ask::new(MinCost, self.nodes(positive)?);
            feasible.push(is_feasible(&build(self, &ask)?.model));
        }
        let (positive, word) = match feasible[..] {
            [Some(true), Some(false)] => (Positive::Supply, "supply"),
            [Some(false), Some(true)] => (Positive::Demand, "demand"),
            _ => {
                let how_many = if feasible.contains(&Some(true)) {
                    "both are"
                } else {
                    "neither is known to be"
                };
                let doubt = format!(
                    "a positive balance could be a supply or a demand, and {how_many} feasible"
                );
                return Err(ask(doubt, &["positive = \"supply\"  # or \"demand\"".to_owned()]));
            }
        };
        self.note(format!(
            "A positive balance is a {word}, since the other sign has no feasible plan."
        ));
        Ok(positive)
    }

    fn senses(&self) -> impl Iterator<Item = &Sense> {
        self.chosen.networks.iter().filter_map(|part| part.links.as_ref()?.sense.as_ref())
    }

    pub fn maximizes(&self) -> Result<bool, Refusal> {
        if let Some(maximize) = self.settings.maximize {
            return Ok(maximize);
        }
        if let Some(Sense::Unsaid(title)) = self.senses().find(|it| matches!(it, Sense::Unsaid(_)))
        {
            let doubt = format!("nothing says whether more {} is better", quoted(title));
            let seems_spent = ["rate", "rates", "weight"].contains(&&*folded(title))
                || title.ends_with(" rates")
                || is_for_goods(title)
                || title.contains("(min");
            let line = match seems_spent {
                true => "maximize = false  # or true, if more is better",
                false => "maximize = true  # or false, if less is better",
            };
            return Err(ask(doubt, &[line.to_owned()]));
        }
        let maximized = self.senses().filter(|sense| **sense == Sense::Maximize).count();
        if maximized > 0 && maximized < self.senses().count() {
            let message = "expected costs in every table or profits in every table, found both; \
                write the costs as negative profits";
            return Err(Refusal::of_file(Cause::Malformed, message));
        }
        Ok(maximized > 0)
    }

    /// A cost at a node is added to those of the arcs, which makes sense only if both are money for
    /// each unit. At a node where goods end, it may be a price that they fetch.
    pub fn require_node_costs_add_up(&self, question: Question) -> Result<(), Refusal> {
        let is_money = self.senses().all(|sense| matches!(sense, Sense::Cost | Sense::Maximize));
        let is_end = |entry: &Entry| self.positions[entry.node as usize] == Position::END;
        let is_paid = |entry: &Entry| {
            let title = &self.entries.strips[entry.strip].amounts.title;
            let is_named =
                self.settings.named_columns().any(|(_, name)| folded(name) == folded(title));
            is_named || Heading::of(title).has_word("fee")
        };
        let is_doubtful = |entry: &Entry| match question {
            _ if entry.role != Role::Cost => false,
            MaxFlow | Matching => false,
            MinCost | MinCostMaxFlow => !is_money || is_end(entry) && !is_paid(entry),
            Question::Assignment => self.has_costs() || is_end(entry),
        };
        let Some(entry) = self.entries.nonzero().find(is_doubtful) else { return Ok(()) };
        let strip = &self.entries.strips[entry.strip];
        let doubt =
            format!("{} gives the nodes a cost that may not add to the arcs' own", strip.called);
        let title = [&*strip.amounts.title];
        let mut lines = vec![choice("ignore", title) + "  # or add it into the arcs' costs"];
        if is_money && !question.is_pairing() {
            lines.push(format!(
                "# or, if it is paid for each unit: {}",
                choice("columns.cost", title)
            ));
        }
        if strip.part.matrix().is_some() {
            let key = if strip.amounts.strip.runs_down { "columns.to" } else { "columns.from" };
            lines.push(format!("# or, if it is a name like the others: {}", choice(key, title)));
        }
        Err(self.entries.sheet(entry).locate(entry.at, ask(doubt, &lines)))
    }
}

/// Nothing, if that takes too long to find out.
fn is_feasible(model: &Model) -> Option<bool> {
    let mut polls = 1000 + model.network.arcs().len() / 10;
    let mut stop = || {
        polls = polls.saturating_sub(1);
        polls == 0
    };
    let most = Model { goal: Goal::Most, ..model.partial() };
    let Solution::Optimal(plan) = most.solve_in_full(&mut flow::Solver::new(), &mut stop).ok()?
    else {
        return Some(false);
    };
    let given = model.given(&plan.flow)?;
    Some(model.ranges.iter().all(|(&node, range)| range.has(given[node])))
}
