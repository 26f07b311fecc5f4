//! Moving pieces at least cost, by the primal-dual method on the implicit grid.
//!
//! Each square is two nodes, *in* and *out*, joined by an arc for the pieces that pass through.
//! Unlimited arcs of cost 1 run from each *out* to the *in* of its eight neighbours.
//!
//! A round reprices by Dijkstra's algorithm on buckets (Dial 1969), then moves pieces along arcs of
//! zero reduced cost by depth-first search. Rounds alternate in direction: repricing from the pieces
//! gives every hole a free path, and repricing from the holes gives every piece one. That takes far
//! fewer rounds than there are distinct path lengths. O(n) a round for n squares.

use crate::work::{Buffer, Work};
use crate::{Error, Solver};

/// The steps to a square's neighbours as (rows, columns). Step `7 − k` undoes step `k`.
pub const KING_STEPS: [(isize, isize); 8] =
    [(0, 1), (1, 0), (1, 1), (1, -1), (-1, 1), (-1, -1), (-1, 0), (0, -1)];

/// For each square, how many pieces leave it by each of [`KING_STEPS`].
pub type Moves = Vec<[u8; 8]>;
/// For each square, the potentials of *in* and *out*.
pub type Prices = Vec<[i32; 2]>;

/// `surplus` is 1 where a piece leaves and −1 where one arrives, and must sum to zero. `through`
/// is how many pieces may pass over each square. Without moves, the prices prove that none exist.
pub fn move_pieces(
    solver: &mut Solver,
    columns: usize,
    surplus: &[i8],
    through: &[u8],
    stop: &mut dyn FnMut() -> bool,
) -> Result<(Option<Moves>, Prices), Error> {
    let mut work = solver.work(stop);
    work.charge(surplus.len())?;
    let mut board = Board::new(columns, surplus, through, &work);
    while !board.ends[OUT].is_empty() {
        if !board.round::<IN>(&mut work)? {
            return Ok((None, board.prices(|node| i32::from(board.is_seen(node)))));
        }
        if !board.round::<OUT>(&mut work)? {
            return Ok((None, board.prices(|node| i32::from(!board.is_seen(node)))));
        }
    }
    let moves = board.squares().map(|square| board.moves[square]).collect();
    Ok((Some(moves), board.prices(|node| node.price)))
}

// Square `s` has the nodes `2s + IN` and `2s + OUT`. A search is named for the side that it starts
// on: from the pieces' *out* it follows the arcs, and from the holes' *in* it runs against them.
const IN: usize = 0;
const OUT: usize = 1;

#[derive(Clone, Copy, Default)]
struct Node {
    price: i32,
    /// The latest search to come here.
    seen: u32,
    distance: i32,
    /// How much can still go from this node to the square's other one.
    room: u8,
    /// Bit `k` is set if the arc shared with the neighbour at step `k` carries flow.
    carrying: u8,
    /// Whether a piece has yet to leave this *out*, or to reach this *in*.
    is_end: bool,
}

/// The board inside a frame of squares that nothing can pass through.
struct Board<'w> {
    columns: usize,
    /// Each of [`KING_STEPS`] as a difference between squares.
    steps: [isize; 8],
    nodes: Buffer<'w, Node>,
    moves: Buffer<'w, [u8; 8]>,
    /// By side, the nodes that are still ends.
    ends: [Buffer<'w, u32>; 2],
    search: u32,
    buckets: Vec<Vec<u32>>,
    /// The depth-first search's nodes, each with the ways out of it that are yet to try.
    path: Buffer<'w, (u32, u16)>,
}

/// Beside the eight steps, the way to a square's other node.
const ACROSS: usize = 8;

impl<'w> Board<'w> {
    fn new(columns: usize, surplus: &[i8], through: &[u8], work: &Work<'w>) -> Self {
        let width = columns + 2;
        let framed = width * (surplus.len() / columns + 2);
        let mut board = Self {
            columns,
            steps: KING_STEPS.map(|(down, right)| down * width as isize + right),
            nodes: work.filled(2 * framed, Node::default()),
            moves: work.filled(framed, [0; 8]),
            ends: [work.empty(), work.empty()],
            search: 0,
            buckets: Vec::new(),
            path: work.empty(),
        };
        for (square, (&surplus, &through)) in board.squares().zip(surplus.iter().zip(through)) {
            board.nodes[2 * square + IN].room = through;
            if surplus != 0 {
                let side = if surplus > 0 { OUT } else { IN };
                board.nodes[2 * square + side].is_end = true;
                board.ends[side].push((2 * square + side) as u32);
            }
        }
        board
    }

    fn squares(&self) -> impl Iterator<Item = usize> + use<> {
        let (columns, width) = (self.columns, self.columns + 2);
        (1..self.moves.len() / width - 1)
            .flat_map(move |row| row * width + 1..=row * width + columns)
    }

    fn prices(&self, price: impl Fn(&Node) -> i32) -> Prices {
        self.squares()
            .map(|square| [IN, OUT].map(|side| price(&self.nodes[2 * square + side])))
            .collect()
    }

    fn is_seen(&self, node: &Node) -> bool {
        node.seen == self.search
    }

    /// Reprices from one side's ends and searches from the other's. False if an end is out of reach.
    fn round<const FROM: usize>(&mut self, work: &mut Work) -> Result<bool, Error> {
        if !self.reprice::<FROM>(work)? {
            return Ok(false);
        }
        loop {
            let before = self.ends[IN].len();
            if FROM == IN {
                self.move_freely::<OUT>(work)?
            } else {
                self.move_freely::<IN>(work)?
            };
            // Another search is worth its cost only while searches make real progress.
            if (before - self.ends[IN].len()) * 8 <= before {
                return Ok(true);
            }
        }
    }

    /// The residual arcs at `node`, as bits: one for each step, and [`ACROSS`].
    #[inline(always)]
    fn ways<const FROM: usize>(&self, node: usize) -> u16 {
        let steps = if node & 1 == FROM { u8::MAX } else { self.nodes[node].carrying };
        let room = self.nodes[if FROM == OUT { node } else { node ^ 1 }].room;
        u16::from(steps) | u16::from(room > 0) << ACROSS
    }

    /// The node at the far end of a way, and the way's reduced cost.
    #[inline(always)]
    fn follow<const FROM: usize>(&self, node: usize, way: usize) -> (usize, i32) {
        let (step, cost) = match self.steps.get(way) {
            Some(&step) => (step, if node & 1 == FROM { 1 } else { -1 }),
            None => (0, 0),
        };
        let next = node.wrapping_add_signed(2 * step) ^ 1;
        let drop = self.nodes[node].price - self.nodes[next].price;
        (next, if FROM == OUT { cost + drop } else { cost - drop })
    }

    /// Shifts prices by the distance from one side's ends, until all the other side's are settled.
    fn reprice<const FROM: usize>(&mut self, work: &mut Work) -> Result<bool, Error> {
        self.search += 1;
        let mut buckets = std::mem::take(&mut self.buckets);
        buckets.iter_mut().for_each(Vec::clear);
        let search = self.search;
        let reach =
            |nodes: &mut [Node], buckets: &mut Vec<Vec<u32>>, node: usize, distance: i32| {
                let entry = &mut nodes[node];
                if entry.seen != search || distance < entry.distance {
                    (entry.seen, entry.distance) = (search, distance);
                    if buckets.len() <= distance as usize {
                        buckets.resize(distance as usize + 1, Vec::new());
                    }
                    buckets[distance as usize].push(node as u32);
                }
            };
        self.ends[FROM]
            .iter()
            .for_each(|&end| reach(&mut self.nodes, &mut buckets, end as usize, 0));
        let (mut unsettled, mut distance) = (self.ends[FROM].len(), 0);
        while unsettled > 0 {
            let Some(bucket) = buckets.get_mut(distance as usize) else { return Ok(false) };
            let Some(node) = bucket.pop().map(|node| node as usize) else {
                distance += 1;
                continue;
            };
            if self.nodes[node].distance == distance {
                work.charge(4)?;
                unsettled -= usize::from(self.nodes[node].is_end && node & 1 != FROM);
                let mut ways = self.ways::<FROM>(node);
                while ways != 0 {
                    let (next, cost) = self.follow::<FROM>(node, ways.trailing_zeros() as usize);
                    ways &= ways - 1;
                    reach(&mut self.nodes, &mut buckets, next, distance + cost);
                }
            }
        }
        for node in self.nodes.iter_mut().filter(|node| node.seen == self.search) {
            let nearer_by = (distance - node.distance).max(0);
            node.price += if FROM == OUT { -nearer_by } else { nearer_by };
        }
        self.buckets = buckets;
        Ok(true)
    }

    /// Searches from each of one side's ends along arcs of zero reduced cost, and moves a piece
    /// wherever that finds an end of the other side.
    fn move_freely<const FROM: usize>(&mut self, work: &mut Work) -> Result<(), Error> {
        self.search += 1;
        for index in 0..self.ends[FROM].len() {
            self.enter::<FROM>(self.ends[FROM][index] as usize);
            while let Some((node, ways)) = self.path.last_mut() {
                if *ways == 0 {
                    self.path.pop();
                    continue;
                }
                let (node, way) = (*node as usize, ways.trailing_zeros() as usize);
                *ways &= *ways - 1;
                let (next, cost) = self.follow::<FROM>(node, way);
                if cost == 0 && self.nodes[next].seen != self.search {
                    work.charge(4)?;
                    self.enter::<FROM>(next);
                    if self.nodes[next].is_end && next & 1 != FROM {
                        self.move_along_path::<FROM>();
                    }
                }
            }
        }
        self.ends.iter_mut().for_each(|ends| ends.retain(|&end| self.nodes[end as usize].is_end));
        Ok(())
    }

    #[inline(always)]
    fn enter<const FROM: usize>(&mut self, node: usize) {
        let ways = self.ways::<FROM>(node);
        self.nodes[node].seen = self.search;
        self.path.push((node as u32, ways));
    }

    /// Moves one piece, and opens the path's nodes to the searches that follow.
    fn move_along_path<const FROM: usize>(&mut self) {
        for index in 1..self.path.len() {
            let (near, far) = (self.path[index - 1].0 as usize, self.path[index].0 as usize);
            let (tail, head) = if FROM == OUT { (near, far) } else { (far, near) };
            self.push(tail, head);
        }
        for index in [0, self.path.len() - 1] {
            self.nodes[self.path[index].0 as usize].is_end = false;
        }
        self.path.drain(..).for_each(|(node, _)| self.nodes[node as usize].seen = 0);
    }

    fn push(&mut self, tail: usize, head: usize) {
        let (out, into) = if tail & 1 == OUT { (tail, head) } else { (head, tail) };
        let step = (into / 2) as isize - (out / 2) as isize;
        let Some(way) = self.steps.iter().position(|&other| other == step) else {
            self.nodes[tail].room -= 1;
            self.nodes[head].room += 1;
            return;
        };
        let count = &mut self.moves[out / 2][way];
        let was_carrying = *count > 0;
        *count = if tail == out { *count + 1 } else { *count - 1 };
        if was_carrying != (*count > 0) {
            self.nodes[out].carrying ^= 1 << way;
            self.nodes[into].carrying ^= 1 << (7 - way);
        }
    }
}
