//! Reads the fields of one case, and builds its graph from them.

use std::ops::Range;

use flow::{Arc, Bipartite, Network};

use crate::format::description::{Description, Facts, Field, Piece, Subject, Words};
use crate::limits::Limits;
use crate::network::{self, built};
use crate::refusal::{Cause, Refusal};
use crate::settings::Question;
use crate::text::{Reader, counted, quoted};

/// Items between looks at the clock.
const ITEMS_PER_POLL: usize = 1 << 14;

/// What a case holds. Only one of its two graphs is used.
pub struct Case {
    pub network: Network,
    pub sides: Bipartite,
    pub names: Vec<String>,
    pub facts: Facts,
}

pub struct CaseReader<'a, 't> {
    format: &'a Description,
    pub limits: &'a Limits,
    pub reader: &'a mut Reader<'t>,
    /// Where the latest count stands, which is to blame if the case is too large.
    pub at_count: Reader<'t>,
    pub case: Case,
    /// The numbers that an edge's start and its end may have.
    ends: [Range<usize>; 2],
    /// Since the last look at the clock.
    items: usize,
    edges: usize,
}

/// The fields of one item of a list.
#[derive(Clone, Copy)]
pub struct Item {
    /// An item about a node has it as `from`.
    pub arc: Arc,
    is_edge: bool,
    supply: i64,
}

impl<'a, 't> CaseReader<'a, 't> {
    pub fn new(
        format: &'a Description,
        reader: &'a mut Reader<'t>,
        limits: &'a Limits,
    ) -> Result<Self, Refusal> {
        let (network, sides) =
            (built(reader, Network::new(0))?, built(reader, Bipartite::new(0, 0))?);
        let case = Case { network, sides, names: Vec::new(), facts: Facts::default() };
        Ok(Self {
            format,
            limits,
            at_count: *reader,
            reader,
            case,
            ends: [0..0, 0..0],
            items: 0,
            edges: 0,
        })
    }

    pub fn finish(mut self) -> Case {
        self.case.facts.set(&Field::Arcs, self.edges as i128);
        self.case
    }

    /// Reads one line or cell. `from` and `to` stand unless the `words` give their own.
    #[inline(always)]
    pub fn item(
        &mut self,
        words: &Words,
        [from, to]: [usize; 2],
        is_cell: bool,
    ) -> Result<Item, Refusal> {
        let mut item = Item { arc: Arc::unlimited(from, to), is_edge: true, supply: 0 };
        item.arc.capacity = self.format.unstated_capacity();
        let [start, end] = match self.format.is_pairing {
            true => ["a left node", "a right node"],
            false => ["the edge's start", "the edge's end"],
        };
        for piece in &words.pieces {
            match piece {
                Piece::Space => {}
                Piece::Field(Field::From) => {
                    item.arc.from = self.reader.node(start, &self.ends[0])?
                }
                Piece::Field(Field::To) => item.arc.to = self.reader.node(end, &self.ends[1])?,
                Piece::Field(Field::Capacity) => {
                    item.arc.capacity = self.capacity(item.arc.lower, words)?
                }
                Piece::Field(Field::Cost) => {
                    item.arc.cost = self.cost(if is_cell { "a cost" } else { "the cost" })?
                }
                Piece::Field(field) => item = self.rarer_field(field, item)?,
                Piece::Text(text) => self.text(text)?,
            }
        }
        self.count_items(1)?;
        Ok(item)
    }

    /// Reads the costs of these pairs as far as the line goes, and returns how many. They are nearly
    /// all of an assignment's matrix, so they get a loop of their own. A limit is left for [`Self::add`].
    #[inline(never)]
    pub fn pairs_on_line(
        &mut self,
        pairs: impl Iterator<Item = [usize; 2]>,
    ) -> Result<usize, Refusal> {
        let room = (self.limits.arcs - self.edges as u64).min(ITEMS_PER_POLL as u64);
        let mut count = 0;
        for [left, right] in pairs.take(if self.format.is_pairing { room as usize } else { 0 }) {
            if self.reader.is_at_line_end() {
                break;
            }
            let cost = self.cost("a cost")?;
            built(self.reader, self.case.sides.add_edge(left, right, cost))?;
            count += 1;
        }
        self.edges += count;
        self.count_items(count).map(|()| count)
    }

    #[inline(always)]
    fn count_items(&mut self, count: usize) -> Result<(), Refusal> {
        self.items += count;
        if self.items < ITEMS_PER_POLL {
            return Ok(());
        }
        self.items = 0;
        self.limits.admit_time()
    }

    #[inline(always)]
    fn capacity(&mut self, lower: i64, words: &Words) -> Result<Option<i64>, Refusal> {
        let capacity = self.reader.integer("the capacity")?;
        if Some(capacity) == self.format.unlimited {
            return Ok(None);
        }
        // A lower bound that comes later in the line may yet be negative.
        if capacity < lower && (lower != 0 || !words.has(&Field::Low)) {
            return Err(network::capacity_too_low(self.reader, lower, ""));
        }
        Ok(Some(capacity))
    }

    #[inline(always)]
    fn cost(&mut self, what: &str) -> Result<i64, Refusal> {
        match self.reader.integer(what)? {
            ..0 if self.format.is_undirected => {
                Err(self.reader.expected(what, "an undirected edge cannot have a negative cost"))
            }
            cost if self.format.maximizes => self.negated(cost, what),
            cost => Ok(cost),
        }
    }

    fn negated(&self, number: i64, what: &str) -> Result<i64, Refusal> {
        number
            .checked_neg()
            .ok_or_else(|| self.reader.expected(what, "its size must fit in 63 bits"))
    }

    /// It takes the item by value, so that the commoner fields can stay in registers.
    fn rarer_field(&mut self, field: &Field, mut item: Item) -> Result<Item, Refusal> {
        match field {
            Field::Low => item.arc.lower = self.reader.integer("the lower bound")?,
            Field::Node => item.arc.from = self.reader.node("a node", &self.ends[0])?,
            Field::Supply | Field::Demand => {
                let what =
                    if *field == Field::Demand { "a node's demand" } else { "a node's supply" };
                let amount = self.reader.integer(what)?;
                let amount =
                    if *field == Field::Demand { self.negated(amount, what)? } else { amount };
                item.supply = item.supply.checked_add(amount).ok_or_else(|| {
                    self.reader.expected(what, "with the supply, it must fit in 64 bits")
                })?;
            }
            Field::Edge => match self.reader.integer("a 0 or a 1")? {
                mark @ (0 | 1) => item.is_edge = mark == 1,
                _ => return Err(self.reader.expected(field, "write 1 for an edge and 0 for none")),
            },
            Field::Name | Field::Skip => {
                let word = self
                    .reader
                    .field()
                    .ok_or_else(|| self.reader.expected(field, "add it to this line"))?;
                self.case.names.extend((*field == Field::Name).then(|| word.to_owned()));
            }
            _ => self.header_field(field)?,
        }
        Ok(item)
    }

    fn header_field(&mut self, field: &Field) -> Result<(), Refusal> {
        let (what, limits) = (field.to_string(), self.limits);
        let number = match field {
            Field::Source | Field::Sink => {
                self.reader.node(&what, &self.ends[0])? + self.format.first_node
            }
            Field::Amount => usize::try_from(self.reader.integer(&what)?)
                .map_err(|_| self.reader.expected(&what, "it cannot be negative"))?,
            Field::Nodes | Field::Left | Field::Right => {
                self.reader.count(&what, "node", limits.nodes, "nodes")?
            }
            _ => self.reader.count(&what, "edge", limits.arcs, "arcs")?,
        };
        self.case.facts.set(field, number as i128);
        if matches!(field, Field::Nodes | Field::Left | Field::Right) {
            self.at_count = *self.reader;
            self.make_graph()?;
        }
        Ok(())
    }

    fn text(&mut self, text: &str) -> Result<(), Refusal> {
        match self.reader.field() {
            Some(word) if word.eq_ignore_ascii_case(text) => Ok(()),
            _ => {
                Err(self.reader.expected(quoted(text), "write the line as the format describes it"))
            }
        }
    }

    /// Makes the graph once its size is known.
    fn make_graph(&mut self) -> Result<(), Refusal> {
        let (facts, first) = (&mut self.case.facts, self.format.first_node);
        let side = |field| facts.get(&field).or(facts.get(&Field::Nodes)).map(|it| it as usize);
        let Some((left, right)) = side(Field::Left).zip(side(Field::Right)) else { return Ok(()) };
        let first_right = if self.format.has_right_after_left { first + left } else { first };
        self.ends = [first..first + left, first_right..first_right + right];
        if !self.format.is_pairing {
            return built(self.reader, Network::new(left))
                .map(|network| self.case.network = network);
        }
        facts.set(&Field::Left, left as i128);
        facts.set(&Field::Right, right as i128);
        self.reader.within_limit(
            left as u128 + right as u128,
            "node",
            self.limits.nodes,
            "nodes",
        )?;
        built(self.reader, Bipartite::new(left, right)).map(|sides| self.case.sides = sides)
    }

    /// Flow runs from the first node to the last, unless the file says otherwise.
    pub fn settle_terminals(&mut self) -> Result<(), Refusal> {
        let (format, facts, nodes) = (self.format, &mut self.case.facts, &self.ends[0]);
        if format.is_pairing
            || (format.question == Question::MinCost && !format.input.has(&Field::Amount))
        {
            return Ok(());
        }
        let last = nodes.start + nodes.len().saturating_sub(1);
        for (field, node) in [(Field::Source, nodes.start), (Field::Sink, last)] {
            if !format.input.has(&field) {
                facts.set(&field, node as i128);
            }
        }
        match facts.get(&Field::Source) {
            Some(source) if Some(source) == facts.get(&Field::Sink) => {
                Err(network::source_is_sink(self.reader, source as usize))
            }
            _ => Ok(()),
        }
    }

    #[inline(always)]
    pub fn add(
        &mut self,
        Item { mut arc, is_edge, supply }: Item,
        subject: Subject,
    ) -> Result<(), Refusal> {
        if subject == Subject::Node {
            return built(self.reader, self.case.network.add_supply(arc.from, supply));
        } else if subject == Subject::Nothing || !is_edge {
            return Ok(());
        }
        self.edges += 1;
        if self.edges as u64 > self.limits.arcs {
            let most = counted(self.limits.arcs, "edge");
            let message =
                format!("expected at most {most}, found more; raise limits.arcs in the config");
            return Err(Refusal { cause: Cause::PastLimit, ..self.reader.refuse(message) });
        } else if self.format.is_pairing {
            return built(
                self.reader,
                self.case.sides.add_edge(arc.from, arc.to, arc.cost).map(drop),
            );
        } else if let Some(capacity) = arc.capacity.filter(|&capacity| capacity < arc.lower) {
            let message = format!(
                "expected a capacity of at least {}, found {capacity}; raise it to the lower bound",
                arc.lower
            );
            return Err(self.reader.refuse(message));
        }
        built(self.reader, self.case.network.add_arc(arc))?;
        if self.format.is_undirected {
            (arc.from, arc.to) = (arc.to, arc.from);
            built(self.reader, self.case.network.add_arc(arc))?;
        }
        Ok(())
    }
}
