//! What a format can say, and what its judge promises: all that a generated graph must keep to.

use std::sync::Arc;

use super::graph::Graph;
use crate::format::{Bounds, Cases, Description, Field, InputLine, Span};
use crate::generate::shape::Caps;
use crate::settings::Question;

/// Bounds past these would only exhaust the memory.
const MOST_NODES: i64 = 10_000_000;
const MOST_ARCS: i64 = 20_000_000;
const MOST_CASES: i64 = 10_000;
/// So that the sum of two numbers never overflows.
const LARGEST: i64 = 1 << 61;

#[derive(Clone)]
pub struct Rules {
    pub question: Question,
    /// None for DIMACS.
    pub format: Option<Arc<Description>>,
    /// A number that the format has no field for is bound to the value that it then has.
    pub bounds: Bounds,
    pub has_capacities: bool,
    pub has_amount: bool,
    pub has_supplies: bool,
    /// Whether the input names its source and its sink. If not, they are the first and last nodes.
    pub names_terminals: [bool; 2],
    pub is_undirected: bool,
    /// Whether both sides have as many nodes.
    pub is_square: bool,
    /// Whether the input is a matrix that has an edge in every cell.
    pub is_complete: bool,
    pub allows_unlimited: bool,
    pub allows_infeasible: bool,
}

impl Rules {
    pub fn of_format(format: &Arc<Description>, caps: Caps) -> Result<Self, String> {
        let has = |field| format.input.has(&field);
        let is_matrix =
            matches!(format.input.edges(), Some(InputLine::Rows { .. })) && !has(Field::To);
        let mut rules = Self {
            question: format.question,
            format: Some(format.clone()),
            bounds: capped(format.bounds.clone(), caps),
            has_capacities: has(Field::Capacity),
            has_amount: has(Field::Amount),
            has_supplies: has(Field::Supply) || has(Field::Demand),
            names_terminals: [has(Field::Source), has(Field::Sink)],
            is_undirected: format.is_undirected,
            is_square: format.is_pairing && has(Field::Nodes),
            is_complete: is_matrix && !has(Field::Edge) && !has(Field::Capacity),
            allows_unlimited: format.unlimited.is_some() && has(Field::Capacity),
            allows_infeasible: format.may_be_infeasible,
        };
        let bounds = &mut rules.bounds;
        if is_matrix {
            let most_cells = if rules.is_complete { bounds.arcs.most } else { MOST_ARCS };
            bounds.nodes = bounds.nodes.within(Span::new(0, most_cells.isqrt()));
            bounds.capacity = bounds.capacity.within(Span::new(1, LARGEST));
            bounds.parallel = false;
        }
        // The capacity that stands for none is not drawn by chance.
        if let Some(mark) = format.unlimited.filter(|&mark| bounds.capacity.contains(mark)) {
            let (below, above) = (Span::new(-LARGEST, mark - 1), Span::new(mark + 1, LARGEST));
            bounds.capacity = bounds.capacity.within(if mark > 1 { below } else { above });
        }
        for (span, stays, fixed) in [
            (&mut bounds.capacity, has(Field::Capacity), 1),
            (&mut bounds.low, has(Field::Low), 0),
            (&mut bounds.cost, has(Field::Cost), 0),
            (&mut bounds.cases, format.cases != Cases::One, 1),
        ] {
            *span = if stays { *span } else { Span::new(fixed, fixed) };
        }
        rules.settled()
    }

    pub fn of_dimacs(kind: &str, caps: Caps) -> Result<Self, String> {
        let question = match kind {
            "dimacs-max" => Question::MaxFlow,
            "dimacs-min" => Question::MinCost,
            "dimacs-asn" => Question::Assignment,
            _ => {
                return Err(format!(
                    "cases of the kind {kind} cannot be generated; give a flowd.toml that has a [format]"
                ));
            }
        };
        let mut bounds = capped(Bounds { cases: Span::new(1, 1), ..Bounds::default() }, caps);
        let (zero, is_min_cost) = (Span::new(0, 0), question == Question::MinCost);
        match question {
            Question::MaxFlow => (bounds.low, bounds.cost) = (zero, zero),
            // Its header counts both sides.
            Question::Assignment => (bounds.low, bounds.nodes.most) = (zero, bounds.nodes.most / 2),
            _ => {}
        }
        let rules = Self {
            question,
            format: None,
            bounds,
            has_capacities: true,
            has_amount: false,
            has_supplies: is_min_cost,
            names_terminals: [true; 2],
            is_undirected: false,
            is_square: question == Question::Assignment,
            is_complete: false,
            allows_unlimited: false,
            allows_infeasible: true,
        };
        rules.settled()
    }

    /// Narrows the bounds to what any input needs, and refuses those that leave no case.
    fn settled(mut self) -> Result<Self, String> {
        let ends_at_zero = self.format.as_ref().is_some_and(|it| it.cases == Cases::UntilZero);
        let may_be_empty = self.has_supplies && !ends_at_zero;
        let fewest = if self.has_terminals() { 2 } else { i64::from(!may_be_empty) };
        let bounds = &mut self.bounds;
        if bounds.nodes.most < fewest.max(1) {
            return Err("the bounds leave too few nodes for any case".to_owned());
        }
        bounds.nodes = bounds.nodes.within(Span::new(fewest, MOST_NODES));
        bounds.cases = bounds.cases.within(Span::new(1, MOST_CASES));
        bounds.amount = bounds.amount.within(Span::new(0, LARGEST));
        bounds.capacity = bounds.capacity.within(Span::new(bounds.low.least, LARGEST));
        if self.is_undirected {
            bounds.cost = bounds.cost.within(Span::new(0, LARGEST));
        }
        Ok(self)
    }

    pub fn is_pairing(&self) -> bool {
        self.question.is_pairing()
    }

    pub fn has_costs(&self) -> bool {
        self.question.has_costs()
    }

    pub fn has_terminals(&self) -> bool {
        self.has_amount || matches!(self.question, Question::MaxFlow | Question::MinCostMaxFlow)
    }

    pub fn most_nodes(&self) -> usize {
        self.bounds.nodes.most as usize
    }

    pub fn most_arcs(&self) -> usize {
        self.bounds.arcs.most as usize
    }

    pub fn has_room_for(&self, graph: &Graph) -> bool {
        graph.nodes.max(graph.right) <= self.most_nodes() && graph.edges.len() <= self.most_arcs()
    }
}

fn capped(mut bounds: Bounds, caps: Caps) -> Bounds {
    let up_to = |span: Span, most: i64| Span::new(span.least.min(most), most);
    bounds.nodes = caps.nodes.map_or(bounds.nodes, |most| up_to(bounds.nodes, most.into()));
    bounds.arcs = caps.arcs.map_or(bounds.arcs, |most| up_to(bounds.arcs, most.into()));
    bounds.arcs = bounds.arcs.within(Span::new(0, MOST_ARCS));
    if caps.number > Some(bounds.capacity.most) {
        bounds.total = None;
    }
    for span in [&mut bounds.capacity, &mut bounds.low, &mut bounds.cost, &mut bounds.amount] {
        if let Some(most) = caps.number {
            *span = if span.least < 0 { Span::new(-most, most) } else { up_to(*span, most) };
        }
        *span = span.within(Span::new(-LARGEST, LARGEST));
    }
    bounds
}
