//! Turns the draft into a model, once the question is known.

use flow::{Arc, Network};

use super::draft::Draft;
use super::nodes::{Node, Nodes};
use crate::refusal::{Cause, Refusal};
use crate::settings::Question;
use crate::table::cells::At;
use crate::table::model::{Goal, Model, Range};
use crate::table::posed::Added;

pub struct Ask {
    pub question: Question,
    pub nodes: Nodes,
    pub terminals: [Vec<usize>; 2],
    pub maximizes: bool,
}

pub struct Built {
    pub model: Model,
    pub origins: Vec<At>,
    /// Each table's first arc.
    pub starts: Vec<usize>,
    /// The nodes that were added, each with the node that it leads into and what it stands for.
    pub added: Vec<(usize, Added)>,
}

impl Ask {
    pub fn new(question: Question, nodes: Nodes) -> Self {
        Self { question, nodes, terminals: Default::default(), maximizes: false }
    }
}

pub fn build(draft: &Draft, ask: &Ask) -> Result<Built, Refusal> {
    let goal = match ask.question {
        Question::MaxFlow | Question::Matching => Goal::Most,
        Question::MinCostMaxFlow => Goal::CheapestMost,
        Question::MinCost | Question::Assignment => Goal::Cheapest,
    };
    let network = Network::new(draft.positions.len()).map_err(too_large)?;
    let model = Model { network, ranges: Default::default(), goal, two_way: Vec::new() };
    let origins = Vec::with_capacity(draft.arcs.ends.len());
    let mut built = Built { model, origins, starts: Vec::new(), added: Vec::new() };
    let mut entrances: Vec<_> = (0..draft.positions.len()).collect();
    let is_paid_at_nodes = goal != Goal::Most && !ask.question.is_pairing();
    let mut inner_arcs = Vec::new();
    for (&number, &node) in &ask.nodes {
        let node = Node { cost: if is_paid_at_nodes { node.cost } else { 0 }, ..node };
        inner_arcs.extend(built.add_node(number, node, &mut entrances[number])?);
    }
    built.add_arcs(draft, ask, &entrances)?;
    for arc in inner_arcs {
        built.model.network.add_arc(arc).map_err(too_large)?;
    }
    built.model.ranges.retain(|_, range| *range != Range::NOTHING);
    if goal != Goal::Cheapest {
        built.model.ranges = built.model.relaxed_ranges();
    }
    Ok(built)
}

impl Built {
    /// A cost or a limit at a node is that of an arc into it, from a new node. Returns those arcs.
    fn add_node(
        &mut self,
        number: usize,
        mut node: Node,
        entrance: &mut usize,
    ) -> Result<Vec<Arc>, Refusal> {
        let mut arcs = Vec::new();
        let has_own_supply = node.gives.is_some_and(|it| !it.is_nothing());
        if node.passes.is_some() || node.cost != 0 && !has_own_supply {
            *entrance = self.add_before(number, Added::Entrance)?;
            let passes = node.passes.unwrap_or_default();
            let mut arc = Arc::unlimited(*entrance, number).lower(passes.least);
            arc.capacity = passes.most;
            arcs.push(arc.cost(if has_own_supply { 0 } else { node.cost }));
        }
        // What a node supplies itself counts against its limit too.
        if has_own_supply && (node.cost != 0 || node.passes.is_some()) {
            let maker = self.add_before(number, Added::Supply)?;
            self.model
                .ranges
                .insert(maker, Node { gives: node.gives.take(), ..Node::default() }.range());
            arcs.push(Arc::unlimited(maker, *entrance).cost(node.cost));
        }
        self.model.ranges.insert(number, node.range());
        Ok(arcs)
    }

    fn add_before(&mut self, node: usize, purpose: Added) -> Result<usize, Refusal> {
        self.added.push((node, purpose));
        self.model.network.add_node().map_err(too_large)
    }

    fn add_arcs(&mut self, draft: &Draft, ask: &Ask, entrances: &[usize]) -> Result<(), Refusal> {
        let arcs = &draft.arcs;
        let is_pairing = ask.question.is_pairing();
        let most = is_pairing.then(|| draft.one());
        let sign = if ask.maximizes { -1 } else { i64::from(self.model.goal != Goal::Most) };
        let is_undirected = draft.settings.undirected == Some(true) && !is_pairing;
        // Such a node would be served by a flow that goes along a link and straight back.
        let rewards_passing = |node: usize| {
            let is_rewarding =
                |it: &Node| it.passes.is_some_and(|it| it.least > 0) || it.cost * sign.abs() < 0;
            entrances[node] != node && ask.nodes.get(&node).is_some_and(is_rewarding)
        };
        for (table, part) in draft.chosen.networks.iter().enumerate() {
            self.starts.push(self.origins.len());
            let is_matrix = part.matrix().is_some();
            for place in
                arcs.starts[table]..arcs.starts.get(table + 1).copied().unwrap_or(arcs.ends.len())
            {
                let [from, to] = arcs.ends[place].map(|node| node as usize);
                let Some(cost) = arcs.cost.get(place, Some(0)).filter(|_| !is_matrix || from != to)
                else {
                    continue;
                };
                let wage = |node| ask.nodes.get(&node).map_or(0, |it| it.cost);
                let cost = if is_pairing && !part.has_costs() { wage(from) } else { cost };
                let lower = arcs.lower.get(place, Some(0)).unwrap_or(0);
                let mut arc = Arc::unlimited(from, entrances[to]).cost(sign * cost).lower(lower);
                arc.capacity = match (arcs.capacity.get(place, None), most) {
                    (Some(capacity), Some(most)) => Some(capacity.min(most)),
                    (capacity, most) => capacity.or(most),
                };
                let refuse = |message: &str| part.grid.sheet.refuse(arcs.origins[place], message);
                if arc.capacity.is_some_and(|capacity| capacity < lower) {
                    return Err(refuse(
                        "expected a capacity of at least the lower bound, found less; correct one of them",
                    ));
                }
                self.add_arc(arc, arcs.origins[place])?;
                if is_undirected || !arcs.two_way.is_empty() && arcs.two_way.contains(&place) {
                    if lower != 0 || arc.cost < 0 {
                        return Err(refuse(
                            "expected no lower bound, negative cost or profit on a link that runs both ways, found one; list each way as an arc",
                        ));
                    }
                    if [from, to].into_iter().any(rewards_passing) {
                        return Err(refuse(
                            "expected no minimum or negative cost at either end of a link that runs both ways, found one; list each way as an arc",
                        ));
                    }
                    self.model.two_way.push(self.origins.len() - 1);
                    (arc.from, arc.to) = (to, entrances[from]);
                    self.add_arc(arc, arcs.origins[place])?;
                }
            }
        }
        Ok(())
    }

    #[inline]
    fn add_arc(&mut self, arc: Arc, origin: At) -> Result<(), Refusal> {
        self.origins.push(origin);
        self.model.network.add_arc(arc).map(drop).map_err(too_large)
    }
}

fn too_large(error: flow::Error) -> Refusal {
    Refusal::of_file(Cause::PastLimit, error.to_string())
}
