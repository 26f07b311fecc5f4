//! Moving pieces at least cost, by the primal-dual method on the implicit grid.
//!
//! Each square is two nodes, *in* and *out*, joined by an arc for the pieces that pass through.
//! Unlimited arcs of cost 1 run from each *out* to the *in* of its eight neighbours.
//!
//! A round reprices by Dijkstra's algorithm on buckets (Dial 1969), then moves pieces along arcs of
//! zero reduced cost by depth-first search. Rounds alternate in direction: repricing from the pieces
//! gives every hole a free path, and repricing from the holes gives every piece one. That takes far
//! fewer rounds than there are distinct path lengths, and fewer still from [guessed](super::guess)
//! prices. O(n) a round for n squares.

use std::hint::select_unpredictable;

use super::buckets::Buckets;
use super::guess;
use crate::error::Error;
use crate::solver::Solver;
use crate::work::Work;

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
    let mut board = Board::new(columns, surplus, through);
    board.set_prices(guess::prices(columns, surplus, &mut work)?);
    board.move_freely::<OUT>(&mut work)?;
    while !board.ends[OUT].is_empty() {
        if !board.round::<IN>(&mut work)? {
            return Ok((None, board.prices(|node| i32::from(board.mark[node] != FAR))));
        }
        if !board.round::<OUT>(&mut work)? {
            return Ok((None, board.prices(|node| i32::from(board.mark[node] == FAR))));
        }
    }
    let moves = board.squares().map(|square| board.moves[square]).collect();
    Ok((Some(moves), board.prices(|node| board.price[node])))
}

// Square `s` has the nodes `2s + IN` and `2s + OUT`. A search is named for the side that it starts
// on: from the pieces' *out* it follows the arcs, and from the holes' *in* it runs against them.
const IN: usize = 0;
const OUT: usize = 1;

/// Beside the eight steps, the way to a square's other node.
const ACROSS: usize = 8;
const FAR: i32 = i32::MAX;

#[derive(Clone, Copy, Default)]
struct Node {
    /// How much can still go from this node to the square's other one.
    room: u8,
    /// Bit `k` is set if the arc shared with the neighbour at step `k` carries flow.
    carrying: u8,
    /// Whether a piece has yet to leave this *out*, or to reach this *in*.
    is_end: bool,
}

/// The board inside a frame of squares that nothing can pass through.
struct Board {
    columns: usize,
    /// Each way as a difference between nodes of one side.
    ways: [isize; 9],
    nodes: Vec<Node>,
    price: Vec<i32>,
    /// For repricing, the lowest height found. For moving, the height of a node that is still open.
    mark: Vec<i32>,
    moves: Vec<[u8; 8]>,
    /// By side, the nodes that are still ends.
    ends: [Vec<u32>; 2],
    buckets: Buckets,
    path: Vec<(u32, u8)>,
    searches: u32,
}

/// A price as a search sees it: an arc that it follows at no reduced cost climbs by its own cost.
#[inline(always)]
fn height<const FROM: usize>(price: i32) -> i32 {
    if FROM == OUT { price } else { -price }
}

#[inline(always)]
fn bits(mut set: u32) -> impl Iterator<Item = usize> {
    std::iter::from_fn(move || {
        let lowest = (set != 0).then_some(set.trailing_zeros() as usize);
        set &= set.wrapping_sub(1);
        lowest
    })
}

// Kept apart, each search has the registers to itself.
impl Board {
    fn new(columns: usize, surplus: &[i8], through: &[u8]) -> Self {
        let width = columns + 2;
        let framed = width * (surplus.len() / columns + 2);
        let way = |way| {
            KING_STEPS
                .get(way)
                .map_or(0, |(down, right): &(isize, isize)| 2 * (down * width as isize + right))
        };
        let mut board = Self {
            columns,
            ways: std::array::from_fn(way),
            nodes: vec![Node::default(); 2 * framed],
            price: vec![0; 2 * framed],
            mark: vec![0; 2 * framed],
            moves: vec![[0; 8]; framed],
            ends: [Vec::new(), Vec::new()],
            buckets: Buckets::new(),
            path: Vec::new(),
            searches: 0,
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

    /// Gives each *in* the highest price allowed, so that a step to it has no reduced cost.
    fn set_prices(&mut self, guessed: Vec<i32>) {
        self.price.fill(FAR / 2);
        self.squares()
            .zip(guessed)
            .for_each(|(square, price)| self.price[2 * square + OUT] = price);
        for node in self.squares().map(|square| 2 * square + IN) {
            let around = (0..ACROSS).map(|way| self.price[self.neighbour(node, way)]);
            self.price[node] = around.fold(self.price[node ^ 1], i32::min) + 1;
        }
    }

    fn squares(&self) -> impl Iterator<Item = usize> + use<> {
        let (columns, width) = (self.columns, self.columns + 2);
        (1..self.moves.len() / width - 1)
            .flat_map(move |row| row * width + 1..row * width + 1 + columns)
    }

    fn prices(&self, price: impl Fn(usize) -> i32) -> Prices {
        self.squares().map(|square| [IN, OUT].map(|side| price(2 * square + side))).collect()
    }

    /// Reprices from one side's ends and searches from the other's. False if an end is out of reach.
    fn round<const FROM: usize>(&mut self, work: &mut Work) -> Result<bool, Error> {
        if !self.reprice::<FROM>(work)? {
            return Ok(false);
        }
        if FROM == IN {
            self.move_freely::<OUT>(work)?
        } else {
            self.move_freely::<IN>(work)?
        };
        Ok(true)
    }

    #[inline(always)]
    fn neighbour(&self, node: usize, way: usize) -> usize {
        (node ^ 1).wrapping_add_signed(self.ways[way])
    }

    #[inline(always)]
    fn can_cross<const FROM: usize>(&self, node: usize) -> bool {
        self.nodes[if FROM == OUT { node } else { node ^ 1 }].room > 0
    }

    /// As bits, the residual arcs at `node` whose far mark passes a `test` against the height that they
    /// climb to. Testing all nine without branching beats guessing which matter.
    #[inline(always)]
    fn ways_where<const FROM: usize>(
        &self,
        node: usize,
        height: i32,
        test: impl Fn(i32, i32) -> bool,
    ) -> u32 {
        let residual = if node & 1 == FROM { u8::MAX } else { self.nodes[node].carrying };
        let mut ways =
            u32::from(self.can_cross::<FROM>(node) & test(self.mark[node ^ 1], height)) << ACROSS;
        if residual != 0 {
            let climbed = height + if node & 1 == FROM { 1 } else { -1 };
            let passing = (0..ACROSS)
                .map(|way| u32::from(test(self.mark[self.neighbour(node, way)], climbed)) << way);
            ways |= passing.sum::<u32>() & u32::from(residual);
        }
        ways
    }

    /// Shifts prices by the distance from one side's ends, until all the other side's are settled.
    #[inline(never)]
    fn reprice<const FROM: usize>(&mut self, work: &mut Work) -> Result<bool, Error> {
        self.mark.fill(FAR);
        self.buckets.clear();
        for index in 0..self.ends[FROM].len() {
            let end = self.ends[FROM][index] as usize;
            self.lower::<FROM>(end, height::<FROM>(self.price[end]), true);
        }
        let (mut unsettled, mut distance) = (self.ends[FROM].len(), 0);
        while unsettled > 0 {
            let Some((node, key)) = self.buckets.pop() else { return Ok(false) };
            let here = self.mark[node];
            distance = key as i32;
            if here - height::<FROM>(self.price[node]) != distance {
                continue;
            }
            work.charge(4)?;
            if node & 1 == FROM {
                for way in
                    bits(self.ways_where::<FROM>(node, here, |known, climbed| climbed < known))
                {
                    self.step_onto::<FROM>(
                        self.neighbour(node, way),
                        here + i32::from(way != ACROSS),
                    );
                }
            } else {
                unsettled -= usize::from(self.nodes[node].is_end);
                for way in bits(self.nodes[node].carrying.into()) {
                    let next = self.neighbour(node, way);
                    self.lower::<FROM>(next, here - 1, here - 1 < self.mark[next]);
                }
            }
        }
        for (price, &mark) in self.price.iter_mut().zip(self.mark.iter()) {
            *price = height::<FROM>(height::<FROM>(*price).min(mark - distance));
        }
        Ok(true)
    }

    /// Most squares can only be crossed, so this crosses at once and spares the queue their first node.
    #[inline(always)]
    fn step_onto<const FROM: usize>(&mut self, node: usize, climbed: i32) {
        let Node { carrying, is_end, .. } = self.nodes[node];
        // All is read before anything is written, so that no read waits for a write.
        let (near, far, known) = (self.price[node], self.price[node ^ 1], self.mark[node ^ 1]);
        let crosses = self.can_cross::<FROM>(node) & (climbed < known);
        (self.mark[node], self.mark[node ^ 1]) =
            (climbed, select_unpredictable(crosses, climbed, known));
        self.buckets.push_if(
            (carrying != 0) | is_end,
            node,
            (climbed - height::<FROM>(near)) as usize,
        );
        self.buckets.push_if(crosses, node ^ 1, (climbed - height::<FROM>(far)) as usize);
    }

    /// Marks and queues a node if `wanted`, which is too even a bet to branch on.
    #[inline(always)]
    fn lower<const FROM: usize>(&mut self, node: usize, climbed: i32, wanted: bool) {
        self.mark[node] = select_unpredictable(wanted, climbed, self.mark[node]);
        self.buckets.push_if(wanted, node, (climbed - height::<FROM>(self.price[node])) as usize);
    }

    /// Searches from each of one side's ends along arcs of zero reduced cost, and moves a piece
    /// wherever that finds an end of the other side.
    #[inline(never)]
    fn move_freely<const FROM: usize>(&mut self, work: &mut Work) -> Result<(), Error> {
        self.mark
            .iter_mut()
            .zip(self.price.iter())
            .for_each(|(mark, &price)| *mark = height::<FROM>(price));
        // Searches that always favour the same step crowd one edge of the board.
        self.searches += 1;
        let favourite = self.searches * 3 % 8;
        for index in 0..self.ends[FROM].len() {
            let (mut node, mut steps) = (self.ends[FROM][index] as usize, 0);
            loop {
                self.mark[node] = FAR;
                if self.nodes[node].is_end && node & 1 != FROM {
                    self.move_along_path::<FROM>(node);
                    break;
                }
                steps += 4;
                let ways = self.ways_where::<FROM>(
                    node,
                    height::<FROM>(self.price[node]),
                    |open, climbed| open == climbed,
                );
                if ways != 0 {
                    let way = self.choose::<FROM>(node, ways, favourite);
                    self.path.push((node as u32, way as u8));
                    node = self.neighbour(node, way);
                } else if let Some((before, _)) = self.path.pop() {
                    node = before as usize;
                } else {
                    break;
                }
            }
            work.charge(steps)?;
        }
        self.ends.iter_mut().for_each(|ends| ends.retain(|&end| self.nodes[end as usize].is_end));
        Ok(())
    }

    /// A way to an end if there is one, else the first from the `favourite` on.
    #[inline(always)]
    fn choose<const FROM: usize>(&self, node: usize, ways: u32, favourite: u32) -> usize {
        let to_end = |&way: &usize| self.nodes[self.neighbour(node, way)].is_end;
        let first = (ways.rotate_right(favourite).trailing_zeros() + favourite) as usize % 32;
        if node & 1 == FROM { bits(ways).find(to_end).unwrap_or(first) } else { first }
    }

    /// Moves one piece, and opens the path's nodes to the searches that follow.
    fn move_along_path<const FROM: usize>(&mut self, mut far: usize) {
        self.nodes[far].is_end = false;
        self.mark[far] = height::<FROM>(self.price[far]);
        while let Some((near, way)) = self.path.pop() {
            let (near, way) = (near as usize, way as usize);
            let (tail, head) = if FROM == OUT { (near, far) } else { (far, near) };
            if way == ACROSS {
                self.nodes[tail].room -= 1;
                self.nodes[head].room += 1;
            } else {
                let (out, into, way) =
                    if near & 1 == OUT { (near, far, way) } else { (far, near, 7 - way) };
                let count = &mut self.moves[out / 2][way];
                let was_carrying = *count > 0;
                *count = if tail == out { *count + 1 } else { *count - 1 };
                let changed = u8::from(was_carrying != (*count > 0));
                self.nodes[out].carrying ^= changed << way;
                self.nodes[into].carrying ^= changed << (7 - way);
            }
            self.mark[near] = height::<FROM>(self.price[near]);
            far = near;
        }
        self.nodes[far].is_end = false;
    }
}
