//! Judges a cut that someone lists. It is a minimum if it parts source from sink at the flow's price.

use std::collections::{BTreeMap, HashMap, HashSet};

use flow::Arc;

use super::model::{NetworkAnswer, NetworkProblem};

/// An edge's ends, and its capacity if the output gives that.
pub type CutLine = ([i128; 2], Option<i128>);

impl NetworkProblem {
    /// Our own cut's arcs, from the source's side.
    pub fn cut_arcs<'a>(&'a self, answer: &'a NetworkAnswer) -> impl Iterator<Item = Arc> {
        let side: HashSet<_> = answer.certificate.cut.iter().flatten().collect();
        self.network
            .arcs()
            .filter(move |&arc| self.ends(arc).map(|node| side.contains(&node)) == [true, false])
    }

    /// Checks the nodes on the source's side.
    pub fn check_cut_side(&self, answer: &NetworkAnswer, nodes: &[i128]) -> Result<(), String> {
        let mut side = HashSet::new();
        for &node in nodes {
            let place = usize::try_from(node).ok().and_then(|it| it.checked_sub(self.first_node));
            let place = place.filter(|&place| place < self.network.node_count());
            if !side.insert(place.ok_or_else(|| format!("there is no node {node}"))?) {
                return Err(format!("node {node} is listed twice"));
            }
        }
        let sides = |ends: [usize; 2]| ends.map(|node| side.contains(&node));
        if self.goal.terminals().map(sides) != Some([true, false]) {
            return Err("the cut's nodes must include the source and not the sink".to_owned());
        }
        let leaving = self.network.arcs().filter(|arc| sides([arc.from, arc.to]) == [true, false]);
        check_price(answer, leaving)
    }

    /// Checks the edges of a cut. Parallel edges have a line each, or one line between them.
    pub fn check_cut_edges(&self, answer: &NetworkAnswer, lines: &[CutLine]) -> Result<(), String> {
        let pair = |[from, to]: [i128; 2]| {
            if self.is_undirected && to < from { [to, from] } else { [from, to] }
        };
        let mut listed = BTreeMap::<_, Vec<_>>::new();
        lines
            .iter()
            .for_each(|&(ends, capacity)| listed.entry(pair(ends)).or_default().push(capacity));
        let (by_ends, mut cut) = (self.by_ends(), Vec::new());
        for (&[from, to], said) in &listed {
            let numbers = by_ends.for_lines([from, to], said.len())?;
            let arcs = Vec::from_iter(numbers.iter().filter_map(|&(_, arc)| self.network.arc(arc)));
            if !lists_all(said, &arcs) {
                return Err(format!("{from}→{to} is not listed with the capacity that it has"));
            }
            cut.extend(arcs);
        }
        let is_open = |&arc: &Arc| {
            arc.capacity != Some(0)
                && !listed.contains_key(&pair(self.ends(arc).map(|it| it as i128)))
        };
        if self
            .goal
            .terminals()
            .is_some_and(|ends| is_joined(ends, self.network.arcs().filter(is_open)))
        {
            return Err(
                "without the edges of its cut, the source still reaches the sink".to_owned()
            );
        }
        check_price(answer, cut.into_iter())
    }
}

/// Whether what is `said` stands for all these parallel arcs. One of capacity 0 may be left out.
fn lists_all(said: &[Option<i128>], arcs: &[Arc]) -> bool {
    let sorted = |capacities: Vec<i128>| {
        let mut positive = Vec::from_iter(capacities.into_iter().filter(|&it| it != 0));
        positive.sort_unstable();
        positive
    };
    let Some(real) = arcs.iter().map(|arc| arc.capacity.map(i128::from)).collect() else {
        // The cut's price will tell against an unlimited arc.
        return true;
    };
    let real = sorted(real);
    match said {
        [only] => only.is_none_or(|capacity| capacity == real.iter().sum::<i128>()),
        [None, ..] => said.len() >= real.len(),
        _ => sorted(said.iter().flatten().copied().collect()) == real,
    }
}

fn is_joined([source, sink]: [usize; 2], arcs: impl Iterator<Item = Arc>) -> bool {
    let mut onward = HashMap::<_, Vec<_>>::new();
    arcs.for_each(|arc| onward.entry(arc.from).or_default().push(arc.to));
    let mut reached = vec![source];
    while let Some(node) = reached.pop() {
        if node == sink {
            return true;
        }
        reached.extend(onward.remove(&node).unwrap_or_default());
    }
    false
}

fn check_price(answer: &NetworkAnswer, cut: impl Iterator<Item = Arc>) -> Result<(), String> {
    let least = answer.outcome.flow_value().or(answer.outcome.value()).unwrap_or(0);
    match cut.map(|arc| arc.capacity.map(i128::from)).sum::<Option<i128>>() {
        Some(price) if price == least => Ok(()),
        Some(price) => {
            Err(format!("its cut has the capacity {price}, but a minimum cut has {least}"))
        }
        None => Err(format!(
            "its cut has an unlimited edge, but a minimum cut has the capacity {least}"
        )),
    }
}
