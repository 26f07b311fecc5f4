//! The source and the sink: as the settings say, as they are named, or where the arcs leave one choice.

use std::collections::BTreeSet;

use super::arcs::Arcs;
use super::draft::{Draft, Position};
use crate::refusal::Refusal;
use crate::table::names::folded;
use crate::table::settings::{ask, choice, listed};
use crate::text::quoted;

/// The names that say what a node is, the plainest first.
const NAMES: [[&[&str]; 2]; 2] = [
    [&["source", "src", "supersource"], &["s", "start", "origin"]],
    [&["sink", "snk", "supersink"], &["t", "end", "target", "destination"]],
];

impl Draft<'_> {
    pub fn terminals(&mut self) -> Result<[Vec<usize>; 2], Refusal> {
        let [sources, sinks] = [self.terminal(true)?, self.terminal(false)?];
        if let Some(&both) = sources.iter().find(|node| sinks.contains(node)) {
            return Err(ask(
                format!("{} is both the source and the sink", self.name(both)),
                &[self.line(false)],
            ));
        }
        let unknown: Vec<_> = [(&sources, true), (&sinks, false)]
            .iter()
            .filter(|it| it.0.is_empty())
            .map(|it| it.1)
            .collect();
        if unknown.is_empty() {
            return Ok([sources, sinks]);
        }
        let mut lines: Vec<_> = unknown.iter().map(|&is_source| self.line(is_source)).collect();
        if self
            .chosen
            .networks
            .iter()
            .any(|part| part.grid.header.is_none() && part.grid.columns[0].holds_numbers())
        {
            lines.push("# or, if this is a matrix of costs: question = \"assignment\"".to_owned());
        }
        let words = listed(unknown.iter().map(|&is_source| format!("the {}", key(is_source))));
        let companion = if self.has_costs() {
            ", and no companion table gives supplies and demands"
        } else {
            ""
        };
        Err(ask(format!("nothing says which node is {words}{companion}"), &lines))
    }

    /// None, if it cannot be told.
    pub fn terminal(&self, is_source: bool) -> Result<Vec<usize>, Refusal> {
        let Some(names) = (if is_source { &self.settings.source } else { &self.settings.sink })
        else {
            if self.stated.is_empty() {
                return Ok(Vec::from_iter(self.evident(is_source)));
            }
            // If only one end is stated, the other may be misspelt, so it is not guessed.
            let stated = self.stated.iter().filter(|it| it.is_source == is_source);
            return Ok(Vec::from_iter(BTreeSet::from_iter(stated.map(|it| it.node))));
        };
        let find = |name: &String| {
            let exact = self.arcs.names.find(name.trim()).map(|node| node as usize);
            exact.or_else(|| only(self.named(&[&folded(name)]))).ok_or_else(|| {
                ask(
                    format!("the {} {} is not among the nodes", key(is_source), quoted(name)),
                    &[self.line(is_source)],
                )
            })
        };
        names.0.iter().map(find).collect()
    }

    fn evident(&self, is_source: bool) -> Option<usize> {
        let [plain, usual] = NAMES[usize::from(!is_source)];
        let is_plain = self.settings.undirected != Some(true) && !self.has_two_way_spur();
        let at_edge = self.at_edge(is_source).filter(|_| is_plain);
        // Among nodes lettered from A on, S and T are just letters.
        let is_lettered = || self.named(&["q", "r"]).count() > 1;
        let named = only(self.named(usual)).filter(|_| !is_lettered());
        only(self.named(plain)).or(match (only(at_edge), named) {
            (Some(edge), Some(named)) => Some(edge).filter(|_| edge == named),
            (edge, named) => edge.or(named),
        })
    }

    /// A node whose only link runs both ways is as likely a source or sink as any.
    fn has_two_way_spur(&self) -> bool {
        let Arcs { ends, two_way, names, .. } = &self.arcs;
        if two_way.is_empty() {
            return false;
        }
        let mut links = vec![0_u32; names.list.len()];
        ends.iter().flatten().for_each(|&node| links[node as usize] += 1);
        two_way.iter().flat_map(|&arc| ends[arc]).any(|node| links[node as usize] == 1)
    }

    fn named(&self, names: &[&str]) -> impl Iterator<Item = usize> {
        let longest = names.iter().map(|name| name.len()).max().unwrap_or(0);
        let is_named = move |name: &String| {
            let could_be = name.len() <= 2 * longest + 2
                && names.iter().any(|it| {
                    !it.is_ascii()
                        || it.as_bytes().first()
                            == name.as_bytes().first().map(u8::to_ascii_lowercase).as_ref()
                });
            could_be && names.contains(&&*folded(name))
        };
        self.arcs
            .names
            .list
            .iter()
            .enumerate()
            .filter(move |(_, name)| is_named(name))
            .map(|(node, _)| node)
    }

    fn at_edge(&self, is_source: bool) -> impl Iterator<Item = usize> + Clone {
        self.nodes_at(if is_source { Position::START } else { Position::END })
    }

    /// The line of `flowd.toml` for the node that the tables point to, if there is just one.
    pub fn likeliest_line(&self, is_source: bool) -> String {
        match self.terminal(is_source).as_deref() {
            Ok(&[node]) => choice(key(is_source), [&*self.arcs.names.list[node]]),
            _ => self.line(is_source),
        }
    }

    /// The line of `flowd.toml`, with the nodes that would fit.
    fn line(&self, is_source: bool) -> String {
        let names = &self.arcs.names.list;
        match self.at_edge(is_source).count() {
            0 if is_source => choice(key(is_source), names.iter().map(String::as_str)),
            0 => choice(key(is_source), names.iter().rev().map(String::as_str)),
            1 => choice(key(is_source), self.at_edge(is_source).map(|node| &*names[node])),
            _ => {
                choice(key(is_source), self.at_edge(is_source).map(|node| &*names[node]))
                    + ", or a list"
            }
        }
    }
}

fn key(is_source: bool) -> &'static str {
    if is_source { "source" } else { "sink" }
}

fn only(mut nodes: impl Iterator<Item = usize>) -> Option<usize> {
    nodes.next().filter(|_| nodes.next().is_none())
}
