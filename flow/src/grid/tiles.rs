//! L-tile packing as a bipartite matching on the implicit grid.
//!
//! A tile is a path: odd-row white → black → even-row white. Let odd-row whites and blacks *bid*,
//! and blacks and even-row whites be *lots*. A white bids for a black beside it. A black bids for
//! an even-row white beside it, or for itself, which leaves it unused. With every black matched on
//! both sides, each matched odd-row white is one tile.
//!
//! The matching is found by FIFO push-relabel with global relabelling (Goldberg and Kennedy 1997;
//! Kaya, Langguth, Manne and Uçar 2013). O(n²) at worst for n squares.

use crate::error::Error;
use crate::prefetch::prefetch;
use crate::solver::Solver;

pub struct Packing {
    /// Each tile's corner, then its odd-row arm, then its even-row arm.
    pub tiles: Vec<[u32; 3]>,
    /// As many squares as tiles, such that every possible tile covers one.
    pub blockers: Vec<u32>,
}

/// The label of a square that is no lot, or from which no free lot can be reached.
const DEAD: u32 = u32::MAX / 2;
/// Bids wander once labels are stale, so a relabelling earns only one bid for this many of its steps.
const STEPS_PER_BID: usize = 4;

/// How many squares ahead the loops ask for memory.
const AHEAD: usize = 12;

pub fn pack_tiles(
    solver: &mut Solver,
    columns: usize,
    free: &[bool],
    stop: &mut dyn FnMut() -> bool,
) -> Result<Packing, Error> {
    let mut work = solver.work(stop);
    work.charge(free.len())?;
    let mut board = Board::new(columns, free);
    let mut bidders = board.place_greedily();
    let mut queue = vec![0; board.label.len() + 1];
    let mut free_lots = Vec::from_iter(board.squares_of(EVEN_WHITE).map(|square| square as u32));
    loop {
        free_lots.retain(|&lot| board.owner[lot as usize] == NOWHERE);
        let steps = board.relabel_globally(&free_lots, &mut queue) + free.len() / 16;
        work.charge(steps)?;
        if bidders.is_empty() {
            return Ok(board.packing());
        }
        let mut allowance = 1 + steps / STEPS_PER_BID;
        while allowance > 0 && !bidders.is_empty() {
            work.charge(bidders.len())?;
            allowance = allowance.saturating_sub(bidders.len());
            board.bid_once_each(&mut bidders);
        }
    }
}

// A square's class is twice its row's parity plus its column's.
const EVEN_BLACK: u8 = 0;
const EVEN_WHITE: u8 = 1;
const ODD_WHITE: u8 = 2;
const ODD_BLACK: u8 = 3;
const TAKEN: u8 = 4;

/// The way from one square to another. One byte for that keeps a large board in the cache.
type Way = u8;

const NOWHERE: Way = 0;
const UP: Way = 1;
const LEFT: Way = 2;
const HERE: Way = 3;
const RIGHT: Way = 4;
const DOWN: Way = 5;

/// Every square looks all five ways. Where the rules allow no bid, it finds no lot or no bidder.
const WAYS: [Way; 5] = [HERE, UP, LEFT, RIGHT, DOWN];

fn opposite(way: Way) -> Way {
    2 * HERE - way
}

/// By way: what it adds to a square's number.
#[derive(Clone, Copy)]
struct Steps([isize; 8]);

impl Steps {
    fn new(width: usize) -> Self {
        Self([0, -(width as isize), -1, 0, 1, width as isize, 0, 0])
    }

    /// Going nowhere stays put, which saves the searches a branch.
    #[inline(always)]
    fn go(&self, square: usize, way: Way) -> usize {
        square.wrapping_add_signed(self.0[usize::from(way & 7)])
    }
}

/// The board inside a frame of taken squares.
struct Board {
    width: usize,
    class: Vec<u8>,
    /// Of a lot: at least how many owners must move on before one finds a free lot.
    label: Vec<u32>,
    owner: Vec<Way>,
    /// Of a bidder: the lot it owns.
    lot: Vec<Way>,
    /// As `lot`, but a search wipes out those that it has reached.
    unreached: Vec<Way>,
}

// Kept apart, each loop has the registers to itself.
impl Board {
    fn new(columns: usize, free: &[bool]) -> Self {
        let width = columns + 1;
        let mut class = vec![TAKEN; width + 1];
        for (row, squares) in free.chunks(columns).enumerate() {
            let class_of = |(column, &is_free)| {
                if is_free { (row % 2 * 2 + column % 2_usize) as u8 } else { TAKEN }
            };
            class.extend(squares.iter().enumerate().map(class_of));
            class.push(TAKEN);
        }
        class.extend(std::iter::repeat_n(TAKEN, width));
        let itself = |&class| if matches!(class, EVEN_BLACK | ODD_BLACK) { HERE } else { NOWHERE };
        let lot = Vec::from_iter(class.iter().map(itself));
        let label = vec![DEAD; class.len()];
        Self { width, class, label, owner: lot.clone(), lot, unreached: Vec::new() }
    }

    fn squares_of(&self, class: u8) -> impl Iterator<Item = usize> {
        (0..self.class.len()).filter(move |&square| self.class[square] == class)
    }

    /// Gives each odd-row white in turn the topmost tile that still fits, and lists those left without.
    #[inline(never)]
    fn place_greedily(&mut self) -> Vec<u32> {
        const TILES: [[Way; 2]; 8] = [
            [UP, LEFT],
            [LEFT, UP],
            [UP, RIGHT],
            [RIGHT, UP],
            [LEFT, DOWN],
            [DOWN, LEFT],
            [RIGHT, DOWN],
            [DOWN, RIGHT],
        ];
        let (steps, mut bidders) = (Steps::new(self.width), Vec::new());
        for white in (0..self.class.len()).filter(|&square| self.class[square] == ODD_WHITE) {
            let fits = |&[first, second]: &[Way; 2]| {
                let black = steps.go(white, first);
                let arm = steps.go(black, second);
                (self.lot[black] == HERE)
                    & (self.class[arm] == EVEN_WHITE)
                    & (self.owner[arm] == NOWHERE)
            };
            let Some(ways) = TILES.into_iter().find(fits) else {
                bidders.push(white as u32);
                continue;
            };
            let mut square = white;
            for way in ways {
                self.lot[square] = way;
                square = steps.go(square, way);
                self.owner[square] = opposite(way);
            }
        }
        bidders
    }

    /// Each bidder takes its lowest lot, and whoever had that takes the bidder's place in the list.
    #[inline(never)]
    fn bid_once_each(&mut self, bidders: &mut Vec<u32>) {
        let (steps, label) = (Steps::new(self.width), self.label.as_mut_slice());
        let (owner, lot) = (self.owner.as_mut_slice(), self.lot.as_mut_slice());
        let mut kept = 0;
        for place in 0..bidders.len() {
            if let Some(&later) = bidders.get(place + AHEAD) {
                for square in [UP, HERE, DOWN].map(|way| steps.go(later as usize, way)) {
                    prefetch(label, square);
                    prefetch(owner, square);
                    prefetch(lot, square);
                }
            }
            let bidder = bidders[place] as usize;
            // With the label in the high bits, comparing offers compares labels and carries the way along.
            let (mut lowest, mut second) = (u64::MAX, u64::MAX);
            for way in WAYS {
                let offer = u64::from(label[steps.go(bidder, way)]) << 8 | u64::from(way);
                (lowest, second) = (lowest.min(offer), second.min(lowest.max(offer)));
            }
            if (lowest >> 8) as u32 == DEAD {
                continue;
            }
            let way = lowest as Way;
            let best = steps.go(bidder, way);
            label[best] = DEAD.min((second >> 8) as u32 + 1);
            let to_outbid = std::mem::replace(&mut owner[best], opposite(way));
            let outbid = steps.go(best, to_outbid);
            (lot[outbid], lot[bidder]) = (NOWHERE, way);
            bidders[kept] = outbid as u32;
            kept += usize::from(to_outbid != NOWHERE);
        }
        bidders.truncate(kept);
    }

    /// Makes the labels exact by breadth-first search, and returns how many lots are live.
    #[inline(never)]
    fn relabel_globally(&mut self, free_lots: &[u32], queue: &mut [u32]) -> usize {
        self.unreached.clone_from(&self.lot);
        let (label, unreached) = (self.label.as_mut_slice(), self.unreached.as_mut_slice());
        let steps = Steps::new(self.width);
        label.fill(DEAD);
        queue[..free_lots.len()].copy_from_slice(free_lots);
        let (mut next, mut end, mut level) = (0, free_lots.len(), 0);
        while next < end {
            let places = std::mem::replace(&mut next, end)..end;
            for place in places {
                if let Some(&later) = queue.get(place + AHEAD) {
                    prefetch(label, later as usize);
                    for way in [UP, HERE, DOWN] {
                        prefetch(unreached, steps.go(later as usize, way));
                    }
                }
                let wanted = queue[place] as usize;
                label[wanted] = level;
                for bidder in WAYS.map(|way| steps.go(wanted, way)) {
                    let to_given_up = std::mem::replace(&mut unreached[bidder], NOWHERE);
                    queue[end] = steps.go(bidder, to_given_up) as u32;
                    end += usize::from(to_given_up != NOWHERE);
                }
            }
            level += 1;
        }
        end
    }

    /// Reads off the tiles, and the blockers by König's theorem from exact labels.
    #[inline(never)]
    fn packing(&self) -> Packing {
        let (steps, width) = (Steps::new(self.width), self.width as u32);
        let unframed = |square: usize| square as u32 - width - (square as u32 - 1) / width;
        let owner = |lot: usize| steps.go(lot, self.owner[lot]);
        let is_live = |lot: usize| self.label[lot] != DEAD;
        let most = self.class.len() / 4;
        let mut packing =
            Packing { tiles: Vec::with_capacity(most), blockers: Vec::with_capacity(most) };
        for even in self.squares_of(EVEN_WHITE).filter(|&arm| self.owner[arm] != NOWHERE) {
            let corner = owner(even);
            let odd = owner(corner);
            // Liveness ends once along each tile's path, and the square where it does is the blocker.
            let blocker = match (is_live(corner), is_live(even)) {
                (true, _) => odd,
                (false, true) => corner,
                (false, false) => even,
            };
            packing.tiles.push([corner, odd, even].map(unframed));
            packing.blockers.push(unframed(blocker));
        }
        packing
    }
}
