//! Assignments and matchings: who must be placed, and how many places each option has.

use foldhash::HashMap;

use super::build::Ask;
use super::draft::{Draft, Position};
use super::entries::Strip;
use super::nodes::{Bounds, Nodes};
use crate::refusal::{Cause, Refusal};
use crate::settings::Question::{Assignment, Matching};
use crate::table::cells::Relation::{AtLeast, AtMost};
use crate::table::layout::{Holds, Role};
use crate::table::settings::ask;

const SIDES: [(Position, bool); 2] = [(Position::START, true), (Position::END, false)];

impl Draft<'_> {
    pub fn pairing(&mut self, mut nodes: Nodes) -> Result<Ask, Refusal> {
        if !self.is_two_sided() {
            let message = "expected an assignment in one table with two sides, found a network; correct `question`";
            return Err(Refusal::of_file(Cause::Malformed, message));
        }
        self.require_more_than_marks()?;
        self.refuse_lists_of_options()?;
        self.drop_repeated_pairs()?;
        self.take_places_from_pairs(&mut nodes);
        let mut is_listed = [false; 2];
        for (is_listed, (position, gives)) in is_listed.iter_mut().zip(SIDES) {
            *is_listed = self
                .nodes_at(position)
                .any(|node| nodes.entry(node).or_default().way(gives).is_some());
            for node in self.nodes_at(position) {
                let bounds = nodes.entry(node).or_default().way(gives);
                if *is_listed && bounds.is_none() {
                    let message = format!(
                        "expected a number of places for {}, as the others have, found none; add it",
                        self.name(node)
                    );
                    return Err(Refusal::of_file(Cause::Malformed, message));
                }
                bounds.get_or_insert(Bounds::new(AtMost, Some(self.one())));
            }
        }
        if !is_listed[0] && is_listed[1] {
            self.note(
                "Each name gets at most one place. For more, add a column such as `Max shifts`.",
            );
        }
        if is_listed == [true; 2] && self.settings.question.is_none() && self.has_costs() {
            self.note("Each pair is used at most once. If it may be used more often, set `question = \"min-cost\"`.");
        }
        if !is_listed[1] {
            self.note("No table gives places, so each option has one.");
        }
        let has_costs = self.has_costs() || self.entries.has(Role::Cost);
        let question =
            self.settings.question.unwrap_or(if has_costs { Assignment } else { Matching });
        if question == Matching {
            self.staff_to_minimum(&mut nodes);
        }
        let mut side = |gives: bool| -> Vec<Bounds> {
            nodes.values_mut().filter_map(|it| *it.way(gives)).collect()
        };
        let sides = [side(true), side(false)];
        let is_fixed = |side: &Vec<Bounds>| {
            side.iter().any(|it| it.least > 0)
                && side.iter().all(|it| it.most.is_none_or(|most| most == it.least))
        };
        let total = |side: &Vec<Bounds>| {
            side.iter().map(|it| it.most.map_or(i128::from(i64::MAX), i128::from)).sum::<i128>()
        };
        if question == Matching
            && sides.iter().flatten().any(|it| it.least > 0 && it.most != Some(it.least))
        {
            let message = "expected only upper limits in a largest matching, found a least number of places; add a column of costs";
            return Err(Refusal::of_file(Cause::Malformed, message));
        }
        if question == Assignment && !sides.iter().any(is_fixed) {
            // With places on one side, the other is placed in full. Otherwise the smaller side is.
            let gives = if is_listed[0] == is_listed[1] {
                total(&sides[0]) <= total(&sides[1])
            } else {
                is_listed[1]
            };
            for bounds in nodes.values_mut().filter_map(|it| it.way(gives).as_mut()) {
                bounds.least = bounds.most.unwrap_or(bounds.least);
            }
        }
        Ok(Ask::new(question, nodes))
    }

    /// A rota of marks has no cost to keep a shift from taking all who can work it.
    fn staff_to_minimum(&mut self, nodes: &mut Nodes) {
        let has_minimum = |strip: &Strip| strip.amounts.relation == Some(AtLeast);
        let shifts = nodes.values_mut().filter_map(|it| it.takes.as_mut());
        let mut open = shifts.filter(|it| it.most.is_none()).peekable();
        if self.is_one_matrix()
            && self.entries.strips.iter().any(has_minimum)
            && open.peek().is_some()
        {
            open.for_each(|bounds| bounds.most = Some(bounds.least));
            self.note("Each column gets no more than its minimum, since no most is given.");
        }
    }

    /// Nothing but 0 and 1 is more often who can do what than a matrix of costs.
    fn require_more_than_marks(&self) -> Result<(), Refusal> {
        let is_unsaid = |holds| matches!(holds, Holds::Unsaid | Holds::Decisions);
        let is_bare = self
            .only_table()
            .and_then(|(part, _)| part.matrix())
            .is_some_and(|it| is_unsaid(it.holds));
        let is_mark = |arc| {
            matches!(self.arcs.cost.get(arc, None), None | Some(0 | 1))
                && self.arcs.cost.places == 0
        };
        if !is_bare
            || self.settings.question.is_some()
            || self.settings.maximize.is_some()
            || !(0..self.arcs.ends.len()).all(is_mark)
        {
            return Ok(());
        }
        let doubt =
            "the matrix has only 0 and 1, which could be costs or mark the pairs that are allowed";
        Err(ask(
            doubt,
            &["question = \"matching\"  # or \"assignment\", if they are costs".to_owned()],
        ))
    }

    /// As `Mon; Tue` is, in one cell.
    fn refuse_lists_of_options(&self) -> Result<(), Refusal> {
        let names = &self.arcs.names;
        let is_list = |&node: &usize| {
            let name = &names.list[node];
            name.contains(';')
                || name.contains(',') && name.split(',').any(|it| names.find(it.trim()).is_some())
        };
        let Some(node) = self.nodes_at(Position::END).find(is_list) else { return Ok(()) };
        let message = format!(
            "expected one option in each cell, found {}; give each a row of its own",
            self.name(node)
        );
        Err(Refusal::of_file(Cause::Malformed, message))
    }

    fn drop_repeated_pairs(&mut self) -> Result<(), Refusal> {
        if self.is_one_matrix() {
            return Ok(());
        }
        let mut first = HashMap::default();
        for arc in 0..self.arcs.ends.len() {
            let earlier = *first.entry(self.arcs.ends[arc]).or_insert(arc);
            if self.arcs.cost.get(earlier, Some(0)) != self.arcs.cost.get(arc, Some(0)) {
                let [from, to] = self.arcs.ends[arc].map(|node| self.name(node as usize));
                let cell = self.chosen.networks[self.arcs.table(earlier)]
                    .grid
                    .sheet
                    .reference(self.arcs.origins[earlier]);
                let message = format!(
                    "expected one cost for the pair {from} and {to}, found it repeated from cell {cell} with another; keep one"
                );
                return Err(self.chosen.networks[self.arcs.table(arc)]
                    .grid
                    .sheet
                    .refuse(self.arcs.origins[arc], message));
            }
            if earlier != arc {
                self.arcs.cost.set(arc, None, Some(0));
            }
        }
        Ok(())
    }

    /// A capacity that is the same on all of an option's rows is its number of places.
    fn take_places_from_pairs(&mut self, nodes: &mut Nodes) {
        if !self.has_capacities() || nodes.values().any(|it| it.takes.is_some()) {
            return;
        }
        let mut places = HashMap::default();
        let mut arcs = self
            .arcs
            .ends
            .iter()
            .enumerate()
            .map(|(arc, ends)| (ends[1] as usize, self.arcs.capacity.get(arc, None)));
        if arcs.all(|(option, capacity)| *places.entry(option).or_insert(capacity) == capacity) {
            for (option, places) in places {
                nodes.entry(option).or_default().takes = Some(Bounds::new(AtMost, places));
            }
            self.note("The capacity on an option's rows is its number of places.");
        }
    }
}
