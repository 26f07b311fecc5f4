//! Says how the files were read, and what in them played no part.

use std::collections::HashSet;
use std::ptr;
use std::sync::Arc;

use super::build::Ask;
use super::draft::Draft;
use super::nodes::Node;
use super::stated::Stated;
use crate::refusal::Refusal;
use crate::settings::Question;
use crate::table::cells::{Class, Relation, Sheet, column_letters};
use crate::table::layout::{Column, Ends, Holds, Meaning, Part, Role, Shape, bars};
use crate::table::posed::Account;
use crate::table::settings::{TimeUnit, listed};
use crate::text::{counted, quoted};

impl Draft<'_> {
    pub fn give_account(&mut self, ask: &Ask, sheets: &[Arc<Sheet>]) -> Result<(), Refusal> {
        let has_costs = ask.question.has_costs();
        let (mut used, mut idle) = (Vec::new(), Vec::new());
        for (place, part) in self.chosen.all().enumerate() {
            let has_arcs = place < self.chosen.networks.len() + self.chosen.overlays.len();
            let mut usage = Usage::default();
            if has_arcs {
                usage.add_links(part, ask);
            }
            self.add_amounts(&mut usage, part, has_costs);
            let is_heeded = |it: &Stated| {
                it.is_in(&part.grid) && ask.terminals[usize::from(!it.is_source)].contains(&it.node)
            };
            if self.stated.iter().any(is_heeded) {
                usage.phrases.push("where the flow starts or ends".to_owned());
                usage.columns.extend(part.grid.columns.iter().map(|it| it.index));
            }
            if usage.phrases.is_empty() {
                idle.push(part);
                continue;
            }
            used.push(part);
            self.account.tables.push(format!(
                "{}: {}.",
                part.grid.called(),
                usage.phrases.join("; ")
            ));
            let is_unused = |it: &&Column| {
                !usage.columns.contains(&it.index)
                    && (it.content != Class::Empty || !it.title.is_empty())
            };
            let unused = part.grid.columns.iter().chain(&part.grid.ignored).filter(is_unused);
            let is_meant = |it: &&Column| {
                it.is_chosen
                    && self.settings.question.is_none()
                    && (it.meaning().is_measure()
                        || matches!(it.meaning(), Meaning::Supply | Meaning::Demand))
            };
            if let Some(column) = part.grid.columns.iter().filter(is_unused).find(is_meant) {
                let message = format!(
                    "the settings name {}, but such a column has no part in this sort of table; move it to a table of its own, beside the names that it belongs to",
                    column.called()
                );
                return Err(part.grid.sheet.refuse(part.grid.head(column), message));
            }
            self.account.unused.extend(
                unused.map(|it| format!("{} of {}", it.called(), part.grid.sheet.called())),
            );
        }
        let is_used = |sheet: &Arc<Sheet>| used.iter().any(|it| Arc::ptr_eq(&it.grid.sheet, sheet));
        self.account
            .unused
            .extend(idle.iter().filter(|it| is_used(&it.grid.sheet)).map(|it| it.grid.called()));
        self.account
            .unused
            .extend(sheets.iter().filter(|sheet| !is_used(sheet)).map(|sheet| sheet.called()));
        for sheet in sheets.iter().filter(|sheet| is_used(sheet)) {
            let is_caption = |note: &str| {
                self.chosen.all().any(|it| it.grid.captions.iter().any(|caption| caption == note))
            };
            let notes = sheet.notes().filter(|note| !is_caption(note));
            self.account.unused.extend(notes.map(|note| format!("the note {}", quoted(note))));
        }
        self.warn(ask, &used, &idle);
        self.note_choices(ask);
        self.note_times(&used);
        Ok(())
    }

    fn add_amounts(&self, usage: &mut Usage, part: &Part, has_costs: bool) {
        for (place, strip) in
            self.entries.strips.iter().enumerate().filter(|(_, it)| ptr::eq(it.part, part))
        {
            let first = self.entries.list.iter().find(|entry| entry.strip == place);
            let what = match strip.amounts.role {
                _ if first.is_some_and(|entry| entry.role == Role::Unknown) => continue,
                Role::Supply => "supplies",
                Role::Demand => "demands",
                Role::Limit if strip.amounts.relation == Some(Relation::AtLeast) => {
                    "the nodes' least amounts"
                }
                Role::Limit => "the nodes' limits",
                Role::Cost if has_costs => "the nodes' costs for each unit",
                Role::Cost | Role::Unknown => continue,
                Role::Balance => "supplies and demands",
                Role::Typed(column) => {
                    usage.columns.insert(column);
                    "supplies and demands"
                }
            };
            let what =
                if strip.amounts.adds_up { "demands, added up over the orders," } else { what };
            let line = &strip.amounts.strip;
            usage.phrases.push(match (line.runs_down, &*strip.amounts.title) {
                (true, "") => format!("{what} in column {}", column_letters(line.values)),
                (false, "") => format!("{what} in row {}", line.values + 1),
                (true, title) => format!("{what} in the column {}", quoted(title)),
                (false, title) => format!("{what} in the row {}", quoted(title)),
            });
            match line.runs_down {
                true => usage
                    .columns
                    .extend([Some(line.values), strip.names, line.relations].into_iter().flatten()),
                false => usage
                    .columns
                    .extend(line.along.iter().chain(part.grid.columns.first().map(|it| &it.index))),
            }
        }
    }

    fn note_times(&mut self, used: &[&Part]) {
        if let Some(unit) = used.iter().find_map(|part| part.grid.sheet.times) {
            let unit = if unit == TimeUnit::Minutes { "minutes" } else { "seconds" };
            self.note(format!("A time such as 1:05 counts as 65 {unit}."));
        }
    }

    fn note_choices(&mut self, ask: &Ask) {
        let [sources, sinks] =
            ask.terminals.each_ref().map(|nodes| listed(nodes.iter().map(|&node| self.name(node))));
        if !ask.terminals[0].is_empty() {
            let ways = if self.settings.undirected == Some(true) {
                "Every link runs both ways"
            } else if self.arcs.two_way.is_empty() {
                "Every arc runs one way"
            } else {
                "Some links run both ways"
            };
            self.note(format!("The flow runs from {sources} to {sinks}. {ways}."));
        }
        let is_length = |it: &&Column| it.meaning() == Meaning::Length && !it.is_chosen;
        let cost = self.only_table().and_then(|(part, _)| part.measures()?.cost.as_ref());
        if let Some(length) =
            cost.filter(is_length).filter(|_| ask.question == Question::MinCostMaxFlow)
        {
            self.note(format!("If {} is no cost, set `question = \"max-flow\"`.", length.called()));
        }
        let is_unsaid = |part: &Part| part.matrix().is_some_and(|it| it.holds == Holds::Unsaid);
        if ask.question == Question::Assignment
            && self.settings.maximize.is_none()
            && !ask.maximizes
            && self.chosen.networks.iter().any(is_unsaid)
        {
            // A title that flowd does not understand may well say that they are scores.
            let has_title = self.chosen.networks.iter().any(|part| !part.grid.captions.is_empty());
            let Account { notes, warnings, .. } = &mut self.account;
            let sentence =
                "The numbers were taken as costs. Set `maximize = true` if more is better.";
            (if has_title { warnings } else { notes }).push(sentence.to_owned());
        }
        let is_unlisted =
            |arc| self.arcs.is_allowed(arc) && self.arcs.capacity.get(arc, None).is_none();
        if !self.chosen.overlays.is_empty() && (0..self.arcs.ends.len()).any(is_unlisted) {
            self.note("A pair for which no capacity is given has no limit.");
        }
        let passing: Vec<_> = ask
            .nodes
            .iter()
            .filter(|(_, it)| it.passes.is_some())
            .map(|(&node, _)| self.name(node))
            .collect();
        if !passing.is_empty() {
            self.note(format!("At {}, the limit is on what passes through.", listed(passing)));
        }
        let is_both =
            |it: &Node| [it.gives, it.takes].iter().all(|it| it.is_some_and(|it| !it.is_nothing()));
        if ask.nodes.values().any(is_both) {
            self.note("A node's own supply serves its own demand first.");
        }
        let (arcs, entries) = (&self.arcs, &self.entries);
        let rounded: usize =
            [&arcs.capacity, &arcs.lower, &arcs.cost, &entries.amounts, &entries.costs]
                .iter()
                .map(|it| it.rounded)
                .sum();
        if let Some(places) = self.settings.decimals.filter(|_| rounded > 0) {
            self.note(format!(
                "The setting `decimals` rounded {} to {}.",
                counted(rounded, "number"),
                counted(places, "place")
            ));
        }
    }
}

/// What one table gave.
#[derive(Default)]
struct Usage {
    phrases: Vec<String>,
    columns: HashSet<u32>,
}

impl Usage {
    fn add_links(&mut self, part: &Part, ask: &Ask) {
        let Some(links) = &part.links else { return };
        let has_costs = ask.question.has_costs();
        let costs = if ask.maximizes { "gains" } else { "costs" };
        let called = |index| part.grid.column(index).map(Column::called).unwrap_or_default();
        self.columns = part.link_columns(has_costs);
        match &links.shape {
            Shape::List { ends, measures } => {
                self.phrases.push(match *ends {
                    Ends::Apart([from, to]) => {
                        format!("a list from {} to {}", called(from), called(to))
                    }
                    Ends::Together(column) => {
                        format!("a list with both ends in {}", called(column))
                    }
                });
                self.phrases.extend(
                    part.fills_down()
                        .then(|| "a start that is left out is the one above".to_owned()),
                );
                let cost = measures.cost.as_ref().filter(|_| has_costs);
                let added = measures.more_costs.iter().filter(|_| has_costs);
                let measures = [
                    ("capacities", measures.capacity.as_ref()),
                    ("lower bounds", measures.lower.as_ref()),
                    (costs, cost),
                    ("directions", measures.direction.as_ref()),
                    ("allowed pairs", measures.allowed.as_ref()),
                ];
                let measures =
                    measures.into_iter().filter_map(|(what, column)| Some((what, column?)));
                for (what, column) in
                    measures.chain(added.map(|column| ("added to the costs, those", column)))
                {
                    self.phrases.push(format!("{what} in {}", column.called()));
                }
            }
            Shape::Matrix(matrix) => {
                let what = match matrix.holds {
                    Holds::Capacities => "capacities",
                    Holds::Marks if bars(&part.grid, "x") => "pairs that are ruled out",
                    Holds::Marks => "allowed pairs",
                    _ => costs,
                };
                self.phrases.push(format!(
                    "a matrix of {what}, {} by {}",
                    matrix.rows.len(),
                    matrix.columns.len()
                ));
            }
            Shape::Choices { person, choices, separator } => {
                let options = match separator {
                    Some(_) => format!("a list of options in {}", called(choices[0])),
                    None => counted(choices.len(), "choice"),
                };
                let ranks = if links.sense.is_some() { ", which count 1, 2 and so on" } else { "" };
                self.phrases.push(format!("{options} for each name in {}{ranks}", called(*person)));
            }
        }
    }
}
