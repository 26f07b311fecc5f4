//! The problem: nodes, arcs and supplies.

use crate::error::Error;
use crate::numbers::Numbers;

const MOST_NODES: usize = 1 << 28;
/// Each arc has two halves in a residual network, and those are counted in 32 bits.
pub(crate) const MOST_ARCS: usize = 1 << 30;
/// The `room` of an arc that has no capacity.
pub(crate) const UNLIMITED: i128 = -1;

/// One arc of a [`Network`].
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct Arc {
    /// The node that flow leaves.
    pub from: usize,
    /// The node that flow enters.
    pub to: usize,
    /// The least flow allowed.
    pub lower: i64,
    /// The most flow allowed, or `None` for no limit.
    pub capacity: Option<i64>,
    /// The cost of each unit of flow.
    pub cost: i64,
}

impl Arc {
    /// An arc that carries from 0 to `capacity` at no cost.
    #[inline]
    pub fn new(from: usize, to: usize, capacity: i64) -> Self {
        Self { capacity: Some(capacity), ..Self::unlimited(from, to) }
    }

    /// An arc that carries any amount from 0 up at no cost.
    #[inline]
    pub fn unlimited(from: usize, to: usize) -> Self {
        Self { from, to, lower: 0, capacity: None, cost: 0 }
    }

    /// The same arc at this cost a unit.
    #[inline]
    #[must_use]
    pub fn cost(self, cost: i64) -> Self {
        Self { cost, ..self }
    }

    /// The same arc with this lower bound.
    #[inline]
    #[must_use]
    pub fn lower(self, lower: i64) -> Self {
        Self { lower, ..self }
    }
}

/// Many arcs, as a slice for each field of [`Arc`]. A field that is `None` is as in [`Arc::unlimited`].
#[derive(Clone, Copy, Debug)]
#[non_exhaustive]
pub struct ArcSlices<'a> {
    /// The nodes that flow leaves.
    pub from: &'a [usize],
    /// The nodes that flow enters.
    pub to: &'a [usize],
    /// The least flows allowed.
    pub lower: Option<&'a [i64]>,
    /// The most flows allowed.
    pub capacity: Option<&'a [i64]>,
    /// A mask of the arcs that have no limit, whatever their `capacity` says.
    pub unlimited: Option<&'a [bool]>,
    /// The costs of each unit of flow.
    pub cost: Option<&'a [i64]>,
}

impl<'a> ArcSlices<'a> {
    /// Arcs that carry any amount from 0 up at no cost.
    pub fn new(from: &'a [usize], to: &'a [usize]) -> Self {
        Self { from, to, lower: None, capacity: None, unlimited: None, cost: None }
    }
}

/// A directed network. Solving never changes it.
///
/// It takes 12 bytes an arc, 4 more with costs and 4 more with lower bounds, while those fit in
/// 32 bits. A node that no arc or supply names takes nothing.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Network {
    pub(crate) nodes: usize,
    pub(crate) ends: Vec<[u32; 2]>,
    pub(crate) lower: Numbers,
    /// Capacity less lower bound, or [`UNLIMITED`].
    pub(crate) room: Numbers,
    pub(crate) cost: Numbers,
    pub(crate) supplies: Vec<(u32, i64)>,
}

impl Network {
    /// A network of the nodes `0..nodes`, with no arcs or supplies yet. At most 2²⁸ nodes.
    pub fn new(nodes: usize) -> Result<Self, Error> {
        if nodes > MOST_NODES {
            return Err(Error::TooLarge);
        }
        let (ends, supplies, [lower, room, cost]) = Default::default();
        Ok(Self { nodes, ends, lower, room, cost, supplies })
    }

    /// A network with these arcs and no supplies yet. Fails where [`add_arc`](Self::add_arc) would.
    ///
    /// ```
    /// let mut arcs = flow::ArcSlices::new(&[0, 1], &[1, 2]);
    /// arcs.capacity = Some(&[5, 3]);
    /// let network = flow::Network::from_slices(3, arcs)?;
    /// assert_eq!(flow::max_flow(&network, 0, 2)?.value(), Some(3));
    /// # Ok::<(), flow::Error>(())
    /// ```
    pub fn from_slices(nodes: usize, arcs: ArcSlices) -> Result<Self, Error> {
        let ArcSlices { from, to, lower, capacity, unlimited, cost } = arcs;
        let lengths = [lower, capacity, cost].into_iter().flatten().map(<[_]>::len);
        if lengths.chain(unlimited.map(<[_]>::len)).chain([to.len()]).any(|len| len != from.len()) {
            return Err(Error::LengthsDiffer);
        }
        let mut network = Self::new(nodes)?;
        if from.len() > MOST_ARCS {
            return Err(Error::TooLarge);
        }
        // A column at a time, since those loops become vector instructions.
        network.ends = from.iter().zip(to).map(|(&from, &to)| [from as u32, to as u32]).collect();
        for &node in [from, to].iter().filter_map(|ends| ends.iter().max()) {
            network.node(node)?;
        }
        let column = |all: Option<_>| all.map_or(Numbers::zeros(from.len()), Numbers::of_slice);
        (network.lower, network.cost) = (column(lower), column(cost));
        match (capacity, lower, unlimited) {
            (Some(capacity), None, None) => {
                network.room = Numbers::of_slice(capacity);
                if network.room.span().0 < 0 {
                    return Err(Error::CapacityBelowLowerBound);
                }
            }
            _ => (0..from.len()).try_for_each(|number| {
                let capacity = capacity.filter(|_| !unlimited.is_some_and(|mask| mask[number]));
                let (lower, capacity) =
                    (lower.map_or(0, |all| all[number]), capacity.map(|all| all[number]));
                room(lower, capacity).map(|room| network.room.push(room))
            })?,
        }
        Ok(network)
    }

    /// Adds a node and returns its number, in O(1).
    pub fn add_node(&mut self) -> Result<usize, Error> {
        if self.nodes == MOST_NODES {
            return Err(Error::TooLarge);
        }
        self.nodes += 1;
        Ok(self.nodes - 1)
    }

    /// Adds an arc and returns its number, in amortised O(1). At most 2³⁰ arcs.
    ///
    /// Fails if an end is not a node, or the capacity is below the lower bound.
    #[inline(always)]
    pub fn add_arc(&mut self, arc: Arc) -> Result<usize, Error> {
        let ends = [self.node(arc.from)?, self.node(arc.to)?];
        let room = room(arc.lower, arc.capacity)?;
        let number = self.ends.len();
        if number == MOST_ARCS {
            return Err(Error::TooLarge);
        }
        self.ends.push(ends);
        self.lower.push(arc.lower.into());
        self.room.push(room);
        self.cost.push(arc.cost.into());
        Ok(number)
    }

    /// Adds to a node's supply, in amortised O(1). A negative amount is a demand.
    pub fn add_supply(&mut self, node: usize, amount: i64) -> Result<(), Error> {
        let node = self.node(node)?;
        if amount != 0 {
            self.supplies.push((node, amount));
        }
        Ok(())
    }

    /// How many nodes there are.
    pub fn node_count(&self) -> usize {
        self.nodes
    }

    /// The arc with this number, if there is one.
    #[inline(always)]
    pub fn arc(&self, number: usize) -> Option<Arc> {
        (number < self.ends.len()).then(|| self.arc_at(number))
    }

    /// The arcs in the order they were added.
    #[inline]
    pub fn arcs(&self) -> impl ExactSizeIterator<Item = Arc> + '_ {
        (0..self.ends.len()).map(
            #[inline(always)]
            |number| self.arc_at(number),
        )
    }

    /// Nodes with amounts, in no promised order. A node's supply is the sum of its amounts.
    pub fn supplies(&self) -> impl Iterator<Item = (usize, i64)> + '_ {
        self.supplies.iter().map(|&(node, amount)| (node as usize, amount))
    }

    #[inline(always)]
    pub(crate) fn arc_at(&self, number: usize) -> Arc {
        let [from, to] = self.ends[number].map(|node| node as usize);
        let (lower, room) = (self.lower.at(number), self.room.at(number));
        let capacity = (room != UNLIMITED).then_some((lower + room) as i64);
        Arc { from, to, lower: lower as i64, capacity, cost: self.cost.at(number) as i64 }
    }

    #[inline]
    pub(crate) fn node(&self, node: usize) -> Result<u32, Error> {
        if node < self.nodes { Ok(node as u32) } else { Err(Error::NoSuchNode(node)) }
    }

    /// The source and sink, if they make a maximum-flow problem of this network.
    pub(crate) fn terminals(&self, source: usize, sink: usize) -> Result<[u32; 2], Error> {
        let terminals = [self.node(source)?, self.node(sink)?];
        if source == sink {
            Err(Error::SourceIsSink)
        } else if !self.supplies.is_empty() || !self.lower.all_zero() {
            Err(Error::SuppliesOrLowerBounds)
        } else {
            Ok(terminals)
        }
    }

    /// Whether so many nodes are unused that a table by node would dwarf the network.
    pub(crate) fn is_sparse(&self) -> bool {
        self.nodes > 16 + 4 * (self.ends.len() + self.supplies.len())
    }
}

#[inline(always)]
fn room(lower: i64, capacity: Option<i64>) -> Result<i128, Error> {
    match capacity {
        Some(capacity) if capacity < lower => Err(Error::CapacityBelowLowerBound),
        Some(capacity) => Ok(i128::from(capacity) - i128::from(lower)),
        None => Ok(UNLIMITED),
    }
}
