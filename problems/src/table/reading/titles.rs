//! A title may ask for something that the columns do not show. Solving those alone would mislead.

use std::cmp::Ordering;

use foldhash::HashSet;

use super::draft::Draft;
use crate::refusal::Refusal;
use crate::table::layout::{Column, Heading, Links, Part, Sense};
use crate::table::settings::{ask, choice};
use crate::text::quoted;

const SHORTEST: &[&str] = &["shortest path", "shortest route", "shortest way"];
const TWO_WAY: &[&str] = &[
    "two way",
    "both ways",
    "both directions",
    "either direction",
    "undirected",
    "bidirectional",
    "full duplex",
];

impl Draft<'_> {
    pub fn heed_titles(&self) -> Result<(), Refusal> {
        let (settings, tables) = (self.settings, &self.chosen.networks);
        let title = |phrases| tables.iter().find_map(|part| part.grid.title_with(phrases));
        let lacks_direction =
            |part: &Part| part.measures().is_some_and(|it| it.direction.is_none());
        let may_run_both_ways = settings.undirected.is_none()
            && self.arcs.two_way.is_empty()
            && tables.iter().any(lacks_direction);
        let two_way = title(TWO_WAY).filter(|_| may_run_both_ways);
        let direction = match two_way {
            Some(_) => "undirected = true  # or false, if each row is one way",
            None => "undirected = false  # or true, if each link runs both ways",
        };
        let is_open = settings.question.is_none() && settings.amount.is_none();
        if let Some(title) = title(SHORTEST)
            && is_open
            && self.has_costs()
            && self.entries.list.is_empty()
        {
            let mut lines = self.ends_in(title).to_vec();
            lines.push("amount = 1".to_owned());
            lines.extend(may_run_both_ways.then(|| direction.to_owned()));
            return Err(ask(format!("{} asks for a shortest path", quoted(title)), &lines));
        }
        if settings.undirected.is_none() && self.is_half_of_chart() {
            let doubt = "only one half of this chart of distances is filled";
            return Err(ask(
                doubt,
                &["undirected = true  # or false, if each is one way".to_owned()],
            ));
        }
        if let Some(column) = self.direction_of_mirrored_rows() {
            let line = choice("ignore", [&*column.key()])
                + "  # if each row is one way; or keep one row of each";
            return Err(ask(
                "two-way links are listed in both directions, and would count twice",
                &[line],
            ));
        }
        let has_buses = |(_, links): (_, &Links)| {
            links.ends.iter().all(|title| Heading::of(title).has_word("bus"))
        };
        if may_run_both_ways && self.only_table().is_some_and(has_buses) && !self.is_two_sided() {
            let line = "undirected = true  # or false, if each row is one way".to_owned();
            return Err(ask("power may run either way on a line between buses", &[line]));
        }
        two_way.map_or(Ok(()), |title| {
            let doubt = format!("{} says that links run both ways", quoted(title));
            Err(ask(doubt, &[direction.to_owned()]))
        })
    }

    /// OSMnx writes a row for each direction, and says in both that the street is not one way.
    fn direction_of_mirrored_rows(&self) -> Option<&Column> {
        let (part, _) = self.only_table().filter(|_| self.has_capacities())?;
        let links: HashSet<_> = self.arcs.two_way.iter().map(|&arc| self.arcs.ends[arc]).collect();
        let mirrored =
            links.iter().filter(|&&[from, to]| from != to && links.contains(&[to, from]));
        let are_mirrored = 2 * mirrored.count() > links.len();
        part.measures()?.direction.as_ref().filter(|_| are_mirrored)
    }

    /// A road atlas gives the distance between two towns once.
    fn is_half_of_chart(&self) -> bool {
        let Some((part, links)) = self.only_table() else { return false };
        let (arcs, nodes) = (&self.arcs, self.arcs.names.list.len());
        let filled =
            || (0..arcs.ends.len()).filter(|&arc| arcs.is_allowed(arc)).map(|arc| arcs.ends[arc]);
        let is_half = |side| filled().all(|[from, to]| from.cmp(&to) != side);
        part.matrix().is_some_and(|it| it.rows.len() == nodes && it.columns.len() == nodes)
            && links.sense == Some(Sense::Minimize)
            && !self.entries.list.is_empty()
            && (is_half(Ordering::Less) || is_half(Ordering::Greater))
    }

    /// The lines for the source and the sink, which `from Leeds to Hull` may give.
    fn ends_in(&self, title: &str) -> [String; 2] {
        let node = |text: &str| {
            let name = text.trim_start_matches("node ").trim_end_matches(['.', '?']);
            self.arcs.names.find(name).map(|node| &*self.arcs.names.list[node as usize])
        };
        let named = title.rsplit_once(" from ").and_then(|(_, ends)| ends.split_once(" to "));
        match named.and_then(|(source, sink)| node(source).zip(node(sink))) {
            Some((source, sink)) => [choice("source", [source]), choice("sink", [sink])],
            None => [true, false].map(|is_source| self.likeliest_line(is_source)),
        }
    }
}
