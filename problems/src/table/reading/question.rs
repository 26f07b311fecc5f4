//! What is asked, and so what each node may give or take.

use super::build::Ask;
use super::draft::Draft;
use super::nodes::{Bounds, Nodes};
use super::refusals::lacks;
use crate::refusal::{Cause, Refusal};
use crate::settings::Question::{self, *};
use crate::table::cells::Relation::{AtMost, Exactly};
use crate::table::decimal::Decimal;
use crate::table::layout::Role;
use crate::table::settings::{Positive, ask};
use crate::text::quoted;

impl Draft<'_> {
    pub fn ask(&mut self) -> Result<Ask, Refusal> {
        let settings = self.settings;
        if settings.question == Some(MaxFlow)
            && settings.source.is_some()
            && settings.sink.is_some()
        {
            self.forget_goods();
        }
        let positive = match settings.positive {
            None if self.has_unsaid_sign() => self.feasible_sign()?,
            positive => positive.unwrap_or(Positive::Supply),
        };
        let nodes = self.nodes(positive)?;
        let mut ask =
            if self.is_pairing(&nodes) { self.pairing(nodes)? } else { self.network(nodes)? };
        ask.maximizes = ask.question.has_costs() && self.maximizes()?;
        if ask.maximizes && settings.maximize.is_none() {
            self.note("The total is maximised. Set `maximize = false` if less is better.");
        } else if ask.maximizes && ask.question == MinCost {
            self.note("The total is maximised.");
        }
        self.require_node_costs_add_up(ask.question)?;
        Ok(ask)
    }

    fn forget_goods(&mut self) {
        for entry in self.entries.list.iter_mut().filter(|entry| entry.role != Role::Limit) {
            entry.role = Role::Unknown;
        }
    }

    fn network(&mut self, mut nodes: Nodes) -> Result<Ask, Refusal> {
        self.ask_if_rota(&nodes)?;
        let settings = self.settings;
        let has_givers = nodes.values().filter_map(|it| it.gives).any(|it| !it.is_nothing());
        let has_takers = nodes.values().filter_map(|it| it.takes).any(|it| !it.is_nothing());
        let has_terminals = settings.source.is_some() || settings.sink.is_some();
        let has_goods = is_any_required(&nodes)
            || self.entries.has(Role::Supply)
            || self.entries.has(Role::Demand);
        if self.has_costs()
            && !has_terminals
            && settings.amount.is_none()
            && self.has_only_zero_goods()
        {
            return Ok(Ask::new(MinCost, nodes));
        }
        if !has_goods && (has_terminals || !has_givers || !has_takers) {
            return self.between_terminals(nodes);
        }
        if settings.amount.is_some() {
            let message = "expected either the setting `amount` or supplies and demands, found both; remove one";
            return Err(Refusal::of_file(Cause::Malformed, message));
        }
        if has_givers && has_takers && has_terminals && settings.question.is_none() {
            let doubt = "there are supplies and demands, and also a source or sink in the settings";
            return Err(ask(doubt, &["question = \"min-cost\"  # or \"max-flow\"".to_owned()]));
        }
        if !has_givers {
            self.open_terminal(&mut nodes, true)?;
        }
        if !has_takers {
            self.open_terminal(&mut nodes, false)?;
        }
        let question = match settings.question {
            Some(MinCost) if self.has_only_supplies() => self.question_of_amounts(&mut nodes)?,
            Some(question) => question,
            None => self.question_of_amounts(&mut nodes)?,
        };
        if question == MinCost && !self.has_costs() && !self.entries.has(Role::Cost) {
            self.note(
                "No arc has a cost, so any plan that meets the demands is as good as another.",
            );
        }
        Ok(Ask::new(question, nodes))
    }

    /// With demands alone, the source in the settings gives all that is needed, and likewise for a sink.
    fn open_terminal(&self, nodes: &mut Nodes, is_source: bool) -> Result<(), Refusal> {
        let named = if is_source { &self.settings.source } else { &self.settings.sink };
        match named {
            Some(_) => {
                for node in self.terminal(is_source)? {
                    *nodes.entry(node).or_default().way(is_source) = Some(Bounds::default());
                }
                Ok(())
            }
            None if self.lists_both_goods() => Ok(()),
            None => Err(lacks(if is_source { "supplies" } else { "demands" })),
        }
    }

    fn question_of_amounts(&mut self, nodes: &mut Nodes) -> Result<Question, Refusal> {
        if is_any_required(nodes) || self.lists_both_goods() || self.maximizes()? {
            return Ok(MinCost);
        }
        if !self.has_costs() {
            return Ok(MaxFlow);
        }
        if !self.has_only_supplies() {
            let doubt = "the nodes have limits, but no demand that must be met";
            let line = "question = \"min-cost-max-flow\"  # to send the most; or \"assignment\"";
            return Err(ask(doubt, &[line.to_owned()]));
        }
        for supply in nodes.values_mut().filter_map(|node| node.gives.as_mut()) {
            supply.least = supply.most.unwrap_or(0);
        }
        self.note("Nothing is demanded, so the whole supply is shipped, within the capacities.");
        Ok(MinCost)
    }

    fn has_only_supplies(&self) -> bool {
        self.has_costs() && self.entries.has(Role::Supply) && !self.entries.has(Role::Demand)
    }

    /// A table of nodes says that nothing starts or ends anywhere.
    fn has_only_zero_goods(&self) -> bool {
        let zeros = self.entries.iter().filter(|&(entry, _)| entry.role.is_goods());
        zeros.clone().all(|(_, amount)| amount == Some(0)) && zeros.count() >= self.positions.len()
    }

    /// Both are listed, though one of them may be all 0.
    fn lists_both_goods(&self) -> bool {
        let lists = |role| {
            self.entries.list.iter().any(|entry| entry.role == role && entry.relation.is_none())
        };
        lists(Role::Supply) && lists(Role::Demand)
    }

    fn between_terminals(&mut self, mut nodes: Nodes) -> Result<Ask, Refusal> {
        let settings = self.settings;
        let has_limits = self.has_capacities()
            || nodes.values().any(|it| it.gives.or(it.takes).or(it.passes).is_some());
        let question = match settings.question {
            _ if settings.amount.is_some() => MinCost,
            Some(MinCost) => return Err(lacks("supplies and demands")),
            Some(question) => question,
            None if self.has_costs() && !has_limits => return Err(lacks("supplies and demands")),
            None if !has_limits => {
                let doubt = "the arcs have no capacities and no costs";
                return Err(ask(
                    doubt,
                    &["question = \"matching\"  # if they are pairs; or name the column of numbers, as columns.capacity"
                        .to_owned()],
                ));
            }
            None if self.has_costs() => MinCostMaxFlow,
            None => MaxFlow,
        };
        let terminals = self.terminals()?;
        let amount = settings
            .amount
            .as_ref()
            .map(|amount| self.amount_to_send(&amount.0, &terminals[1]))
            .transpose()?;
        // Any other limit at the edge of the network is on what passes through, which is nothing.
        for (number, node) in &mut nodes {
            node.gives = node.gives.filter(|_| terminals[0].contains(number));
            node.takes = node.takes.filter(|_| terminals[1].contains(number));
        }
        for (ends, is_source) in terminals.iter().zip([true, false]) {
            for &number in ends {
                let node = nodes.entry(number).or_default();
                let limit =
                    node.way(is_source).take().or(node.passes.take()).and_then(|it| it.most);
                *node.way(is_source) = Some(match amount {
                    Some(_) if !is_source => Bounds::new(Exactly, amount),
                    _ => Bounds::new(AtMost, limit),
                });
            }
        }
        Ok(Ask { terminals, ..Ask::new(question, nodes) })
    }

    fn amount_to_send(&self, amount: &str, sinks: &[usize]) -> Result<i64, Refusal> {
        let units =
            Decimal::parse(amount).and_then(|it| i64::try_from(it.units(self.places)?).ok());
        units.filter(|&units| units >= 0 && sinks.len() == 1).ok_or_else(|| {
            let message = format!("expected `amount` to be a number of 0 or more with no more decimals than the capacities, for one sink, found {}; correct it", quoted(amount));
            Refusal::of_file(Cause::Malformed, message)
        })
    }
}

fn is_any_required(nodes: &Nodes) -> bool {
    nodes.values().flat_map(|node| [node.gives, node.takes]).flatten().any(|it| it.least > 0)
}
