//! Whether the amounts count pairs, each used once as in a rota, or goods that any pair may carry.

use super::draft::{Draft, Position};
use super::entries::Strip;
use super::nodes::Nodes;
use crate::refusal::Refusal;
use crate::table::layout::{Heading, Holds, Meaning, Role, Sides, words};
use crate::table::settings::ask;

impl Draft<'_> {
    pub fn is_pairing(&self, nodes: &Nodes) -> bool {
        if let Some(question) = self.settings.question {
            return question.is_pairing();
        }
        let Some((part, links)) = self.only_table().filter(|_| self.is_two_sided()) else {
            return false;
        };
        let says_supply = self
            .entries
            .strips
            .iter()
            .any(|it| Heading::of(&it.amounts.title).has_word("supply") || it.has_negative);
        let [has_givers, has_takers] = [
            nodes.values().any(|it| it.gives.is_some()),
            nodes.values().any(|it| it.takes.is_some()),
        ];
        let has_goods = self.entries.has(Role::Supply) || self.entries.has(Role::Demand);
        let are_ones =
            self.entries.iter().all(|(_, amount)| amount == Some(self.one())) && !has_goods;
        let has_places_only = !has_givers && !has_goods;
        match (part.matrix().map(|matrix| matrix.holds), links.sides) {
            _ if says_supply || self.settings.source.is_some() => false,
            (Some(Holds::Capacities), _) => false,
            (Some(Holds::Marks), _) => true,
            (Some(_), _) | (None, Sides::Parties) if self.counts_shifts(nodes) => true,
            (None, Sides::Parties) => {
                !(has_goods && self.has_costs() && self.are_past_pairs(nodes))
            }
            (Some(_), Sides::Parties) => are_ones || !(has_givers && has_takers),
            (Some(_), _) if has_givers && !has_takers && !has_goods => {
                let [(largest, pairs), _] = self.largest_and_pairs(nodes);
                largest <= pairs
            }
            (Some(_), _) => are_ones || has_places_only || !has_givers && self.rows_can_fill(nodes),
            (None, Sides::Unsaid) => has_places_only && has_takers,
            (None, _) => false,
        }
    }

    /// Each name has so many shifts or tasks, and each of those so many people. So both count pairs.
    fn counts_shifts(&self, nodes: &Nodes) -> bool {
        let strips = self.entries.strips.iter().filter(|it| it.amounts.role != Role::Cost);
        let headings: Vec<_> =
            strips.map(|it| (Heading::of(&it.amounts.title), it.amounts.end)).collect();
        let is_of_people = |it: &Heading| it.has(Meaning::Party(0));
        let is_of_tasks =
            |it: &Heading| (it.has(Meaning::Party(2)) || it.has_word("days")) && !is_of_people(it);
        let of_shifts =
            headings.iter().filter(|(it, _)| it.has_word("shifts") && !is_of_people(it));
        // `Job requirement` names its own side, whereas `Max jobs` counts the other.
        let counts_tasks = |(it, end): &(Heading, _)| {
            is_of_tasks(it) && (*end != Some(1) || !it.has_singular_party())
        };
        of_shifts.count() == 1
            || headings.iter().any(counts_tasks)
                && headings.iter().any(|(it, _)| is_of_people(it))
                && !self.are_past_pairs(nodes)
    }

    /// The largest amount on each side, and the most pairs that a node there can be in.
    fn largest_and_pairs(&self, nodes: &Nodes) -> [(i64, i64); 2] {
        [(true, Position::END), (false, Position::START)].map(|(gives, across)| {
            let amounts = nodes.values().filter_map(|it| if gives { it.gives } else { it.takes });
            let largest = amounts.map(|it| it.most.unwrap_or(i64::MAX)).max().unwrap_or(0);
            (largest, self.one().saturating_mul(self.nodes_at(across).count() as i64))
        })
    }

    /// Whether one from each row would meet all the demands.
    fn rows_can_fill(&self, nodes: &Nodes) -> bool {
        let needed: i128 =
            nodes.values().filter_map(|it| it.takes).map(|it| i128::from(it.least)).sum();
        let rows = self.nodes_at(Position::START).count() as i128;
        let says_demand = |strip: &Strip| Heading::of(&strip.amounts.title).has_word("demand");
        (1..=rows).contains(&needed)
            && self.one() == 1
            && !self.entries.strips.iter().any(says_demand)
    }

    /// As the hours of machines and of jobs are. A rota that is short of staff is not so far past.
    fn are_past_pairs(&self, nodes: &Nodes) -> bool {
        let is_time = |strip: &Strip| Heading::of(&strip.amounts.title).has(Meaning::Length);
        self.entries.strips.iter().filter(|it| is_time(it)).count() > 1
            || self.largest_and_pairs(nodes).iter().all(|(largest, pairs)| largest / 2 > *pairs)
    }

    /// Whether each name's and each option's amount could be a count of pairs, and it would matter.
    pub fn may_count_pairs(&self, nodes: &Nodes) -> bool {
        let fits = |(largest, pairs)| largest > self.one() && largest <= pairs;
        let may_be_rota = self.only_table().is_some_and(|(part, links)| {
            part.matrix().is_some() || links.sides != Sides::Sites && !self.has_capacities()
        });
        let is_of_goods = |strip: &Strip| {
            let heading = Heading::of(&strip.amounts.title);
            heading.has_word("supply")
                || heading.has_word("demand")
                || strip.amounts.title.is_empty()
        };
        may_be_rota
            && self.settings.question.is_none()
            && self.is_two_sided()
            && !self.entries.strips.iter().any(is_of_goods)
            && self.largest_and_pairs(nodes).into_iter().all(fits)
    }

    /// As with `Max days` and `Cover required`, which count different things.
    pub fn ask_if_rota(&self, nodes: &Nodes) -> Result<(), Refusal> {
        let titles = || self.entries.strips.iter().map(|strip| words(&strip.amounts.title));
        let is_unshared = |noun| titles().filter(|it| it.contains(&noun)).count() == 1;
        let counts_its_own = |limit: Vec<String>| match &limit[..] {
            [most, noun] => most == "max" && is_unshared(noun.clone()),
            _ => false,
        };
        if !titles().any(counts_its_own) || !self.may_count_pairs(nodes) {
            return Ok(());
        }
        let pairing = if self.has_costs() { "assignment" } else { "matching" };
        let line = format!("question = \"{pairing}\"  # each pair at most once; or \"min-cost\"");
        Err(ask("nothing says whether one name may fill several places of one option", &[line]))
    }
}
