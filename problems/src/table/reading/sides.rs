//! Whether a name means one node or two, as `1` does in a matrix whose rows and columns both count from 1.

use super::draft::{Draft, Position};
use crate::refusal::Refusal;
use crate::settings::Question;
use crate::table::cells::is_number;
use crate::table::layout::{Holds, Links, Part, Role, Sides};
use crate::table::names::{Names, folded};
use crate::table::settings::ask;

impl Draft<'_> {
    pub fn settle_sides(&mut self) -> Result<(), Refusal> {
        if !self.is_two_sided() {
            match self.only_table() {
                Some((part, links)) if self.names_two_sides(part, links)? => {
                    self.split_sides(links)
                }
                Some(_) => self.place_nodes(|arcs, arc| {
                    arcs.is_allowed(arc) && arcs.ends[arc][0] != arcs.ends[arc][1]
                }),
                None => self.refuse_reused_numbers()?,
            }
        }
        self.point_from_supplies();
        self.open_both_ways();
        Ok(())
    }

    fn names_two_sides(&self, part: &Part, links: &Links) -> Result<bool, Refusal> {
        let settings = self.settings;
        match settings.question {
            Some(Question::Assignment | Question::Matching) => return Ok(true),
            Some(Question::MaxFlow | Question::MinCostMaxFlow) => return Ok(false),
            _ if settings.source.is_some() || settings.undirected == Some(true) => {
                return Ok(false);
            }
            _ if self.entries.are_signed() => {
                return Ok(false);
            }
            _ if links.sides == Sides::Network && self.entries.list.is_empty() => return Ok(false),
            _ => {}
        }
        let are_numbers = self.arcs.names.list.iter().all(|name| is_number(name));
        let has_goods = self.entries.has(Role::Supply) || self.entries.has(Role::Demand);
        let has_loop = self.loops().next().is_some();
        let has_dear_loop =
            self.loops().any(|arc| self.arcs.cost.get(arc, None).is_some_and(|cost| cost != 0));
        Ok(match (part.matrix().map(|matrix| matrix.holds), links.sides) {
            (Some(Holds::Capacities), _) => false,
            (Some(_), _) if has_goods => are_numbers && has_dear_loop || self.serves_both_sides(),
            (Some(holds), sides)
                if has_dear_loop
                    || holds == Holds::Marks && sides == Sides::Parties
                    || !self.is_square() =>
            {
                true
            }
            (Some(_), _) => {
                let doubt = "the rows and columns have the same names, so this may be a network and no assignment";
                let line = "question = \"assignment\"  # or \"max-flow\" if the numbers are capacities; costs need a table of supplies";
                return Err(ask(doubt, &[line.to_owned()]));
            }
            (None, Sides::Parties) => {
                has_loop && !part.has_capacities()
                    || are_numbers && (has_loop || !part.has_capacities())
            }
            (None, Sides::Sites) => {
                self.serves_both_sides() || are_numbers && has_loop && has_goods
            }
            (None, _) => has_dear_loop && self.serves_both_sides(),
        })
    }

    fn loops(&self) -> impl Iterator<Item = usize> {
        (0..self.arcs.ends.len()).filter(|&arc| self.arcs.ends[arc][0] == self.arcs.ends[arc][1])
    }

    fn is_square(&self) -> bool {
        self.positions.iter().all(|&it| it == Position::MIDDLE || it == Position::default())
    }

    /// Every node that starts an arc has a supply, and every node that ends one has a demand.
    fn serves_both_sides(&self) -> bool {
        let mut served = vec![Position::default(); self.positions.len()];
        for (entry, _) in self
            .entries
            .iter()
            .filter(|&(entry, amount)| amount != Some(0) && entry.role != Role::Cost)
        {
            let end = self.entries.strips[entry.strip]
                .amounts
                .end
                .unwrap_or(usize::from(entry.role == Role::Demand));
            let served = &mut served[entry.node as usize];
            *[&mut served.has_way_out, &mut served.has_way_in][end] = true;
        }
        served.iter().zip(&self.positions).all(|(served, position)| {
            served.has_way_in >= position.has_way_in && served.has_way_out >= position.has_way_out
        })
    }

    /// Makes each name two nodes, told apart by the heading of their side.
    fn split_sides(&mut self, links: &Links) {
        let old = std::mem::take(&mut self.arcs.names).list;
        let mut names = Names::default();
        let mut numbers = [vec![None; old.len()], vec![None; old.len()]];
        let mut renumber = |end: usize, node: u32| {
            let side = Some(&*links.ends[end])
                .filter(|_| links.ends[0] != links.ends[1])
                .unwrap_or(["from", "to"][end]);
            let name = || names.add_distinct(format!("{side} {}", old[node as usize]));
            *numbers[end][node as usize].get_or_insert_with(name)
        };
        for end in [0, 1] {
            self.arcs.ends.iter_mut().for_each(|ends| ends[end] = renumber(end, ends[end]));
        }
        for entry in &mut self.entries.list {
            let strip = &self.entries.strips[entry.strip];
            let column = strip.names.and_then(|index| strip.part.grid.column(index));
            let is_left = entry.role == Role::Supply
                || entry.role != Role::Demand
                    && column.is_some_and(|it| folded(&it.title) == folded(&links.ends[0]));
            let end = strip.amounts.end.unwrap_or(usize::from(!is_left));
            // A table with both columns has a 0 for the side that a node is not on.
            let position = self.positions[entry.node as usize];
            let is_on_other = [position == Position::END, position == Position::START][end];
            entry.node = renumber(if is_on_other { 1 - end } else { end }, entry.node);
        }
        self.arcs.names = names;
        self.place_nodes(|_, _| true);
        self.note("A name that stands on both sides means two different nodes.");
    }

    /// Across several tables a name is one node, which is surely wrong if plant 1 ships to depot 1.
    fn refuse_reused_numbers(&self) -> Result<(), Refusal> {
        let is_reused = |&arc: &usize| {
            is_number(&self.arcs.names.list[self.arcs.ends[arc][0] as usize])
                && self.arcs.cost.get(arc, None).is_some_and(|cost| cost != 0)
        };
        let Some(arc) = self.loops().find(is_reused) else { return Ok(()) };
        let name = self.name(self.arcs.ends[arc][0] as usize);
        let message = format!(
            "expected each node to have a name of its own, found {name} at both ends; rename them, as `P1` and `W1`"
        );
        Err(self.chosen.networks[self.arcs.table(arc)]
            .grid
            .sheet
            .refuse(self.arcs.origins[arc], message))
    }

    /// A link that runs both ways is a way in and a way out at each of its ends.
    fn open_both_ways(&mut self) {
        let is_pairing = self.settings.question.is_some_and(Question::is_pairing);
        let is_undirected = self.settings.undirected == Some(true) && !is_pairing;
        let all = (0..self.arcs.ends.len()).filter(|_| is_undirected);
        for arc in all.chain(self.arcs.two_way.iter().copied()) {
            for node in self.arcs.ends[arc] {
                self.positions[node as usize] = Position::MIDDLE;
            }
        }
    }

    /// A matrix may have the shops down its side and the plants along its top.
    fn point_from_supplies(&mut self) {
        let has_direction =
            |part: &Part| part.links.as_ref().is_some_and(|it| it.sides == Sides::Network);
        if !self.is_two_sided() || self.chosen.networks.iter().any(has_direction) {
            return;
        }
        let stands_backwards = self.entries.iter().filter_map(|(entry, amount)| {
            let position = self.positions[entry.node as usize];
            let is_backwards = match entry.role {
                _ if amount == Some(0) || position == Position::default() => return None,
                Role::Supply => position == Position::END,
                Role::Demand => position == Position::START,
                _ => return None,
            };
            Some(is_backwards != amount.is_some_and(|amount| amount < 0))
        });
        if stands_backwards.reduce(|all, next| all && next) == Some(true) {
            self.arcs.ends.iter_mut().for_each(|ends| ends.reverse());
            self.place_nodes(|_, _| true);
        }
    }
}
