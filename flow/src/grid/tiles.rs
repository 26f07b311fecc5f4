//! L-tile packing as a bipartite matching on the implicit grid.
//!
//! A tile is a path: odd-row white → black → even-row white. Let odd-row whites and blacks *bid*,
//! and blacks and even-row whites be *lots*. A white bids for a black beside it. A black bids for
//! an even-row white beside it, or for itself, which leaves it unused. With every black matched on
//! both sides, each matched odd-row white is one tile.
//!
//! The matching is found by FIFO push-relabel with global relabelling (Goldberg and Kennedy 1997;
//! Kaya, Langguth, Manne and Uçar 2013). O(n²) at worst for n squares.

use crate::int::NONE;
use crate::work::{Buffer, Work};
use crate::{Error, Solver};

pub struct Packing {
    /// Each tile's corner, then its odd-row arm, then its even-row arm.
    pub tiles: Vec<[u32; 3]>,
    /// As many squares as tiles, such that every possible tile covers one.
    pub blockers: Vec<u32>,
}

/// The label of a square that is no lot, or from which no free lot can be reached.
const DEAD: u32 = u32::MAX / 2;

pub fn pack_tiles(
    solver: &mut Solver,
    columns: usize,
    free: &[bool],
    stop: &mut dyn FnMut() -> bool,
) -> Result<Packing, Error> {
    let mut work = solver.work(stop);
    work.charge(free.len())?;
    let mut board = Board::new(columns, free, &work);
    let mut bidders = work.collect(board.squares_of(ODD_WHITE).map(|square| square as u32));
    let mut outbid = work.empty();
    let mut queue = work.empty();
    loop {
        board.relabel_globally(&mut queue, &mut work)?;
        let mut allowance = queue.len() / 2 + 1;
        if bidders.is_empty() {
            return Ok(board.packing());
        }
        while allowance > 0 && !bidders.is_empty() {
            work.charge(bidders.len())?;
            allowance = allowance.saturating_sub(bidders.len());
            outbid.extend(bidders.drain(..).filter_map(|bidder| board.bid(bidder as usize)));
            std::mem::swap(&mut bidders, &mut outbid);
        }
    }
}

// A square's class is twice its row's parity plus its column's.
const EVEN_BLACK: u8 = 0;
const EVEN_WHITE: u8 = 1;
const ODD_WHITE: u8 = 2;
const ODD_BLACK: u8 = 3;
const TAKEN: u8 = 4;

/// The board inside a frame of taken squares.
struct Board<'w> {
    width: usize,
    class: Buffer<'w, u8>,
    /// By class: the steps from a bidder to its lots, and from a lot to its bidders.
    to_lots: [[isize; 4]; 4],
    to_bidders: [[isize; 4]; 4],
    /// Of a lot: at most how many bidders must move on before one finds a free lot.
    label: Buffer<'w, u32>,
    owner: Buffer<'w, u32>,
    /// Of a bidder: the lot it owns.
    lot: Buffer<'w, u32>,
}

impl<'w> Board<'w> {
    fn new(columns: usize, free: &[bool], work: &Work<'w>) -> Self {
        let width = columns + 1;
        let mut class = work.filled(width, TAKEN);
        for (row, squares) in free.chunks(columns).enumerate() {
            let class_of = |(column, &is_free)| {
                if is_free { (row % 2 * 2 + column % 2_usize) as u8 } else { TAKEN }
            };
            class.extend(squares.iter().enumerate().map(class_of));
            class.push(TAKEN);
        }
        class.extend(std::iter::repeat_n(TAKEN, width));
        let down = width as isize;
        let (around, across, upright) = ([-down, -1, 1, down], [0, -1, 1, 0], [0, -down, down, 0]);
        let itself = |(square, &class)| {
            if matches!(class, EVEN_BLACK | ODD_BLACK) { square as u32 } else { NONE }
        };
        Self {
            width,
            to_lots: [across, [0; 4], around, upright],
            to_bidders: [upright, around, [0; 4], across],
            label: work.filled(class.len(), DEAD),
            owner: work.collect(class.iter().enumerate().map(itself)),
            lot: work.collect(class.iter().enumerate().map(itself)),
            class,
        }
    }

    fn squares_of(&self, class: u8) -> impl Iterator<Item = usize> {
        (0..self.class.len()).filter(move |&square| self.class[square] == class)
    }

    /// Takes the lowest lot, and returns who had it.
    fn bid(&mut self, bidder: usize) -> Option<u32> {
        let (mut best, mut lowest, mut second) = (0, DEAD, DEAD);
        let class = self.class[bidder];
        for &step in &self.to_lots[class as usize][..if class == ODD_WHITE { 4 } else { 3 }] {
            let lot = bidder.wrapping_add_signed(step);
            let label = self.label[lot];
            second = second.min(label.max(lowest));
            (best, lowest) = if label < lowest { (lot, label) } else { (best, lowest) };
        }
        self.lot[bidder] = NONE;
        if lowest == DEAD {
            return None;
        }
        self.label[best] = (second + 1).min(DEAD);
        self.lot[bidder] = best as u32;
        let outbid = std::mem::replace(&mut self.owner[best], bidder as u32);
        (outbid != NONE).then(|| {
            self.lot[outbid as usize] = NONE;
            outbid
        })
    }

    fn relabel_globally(&mut self, queue: &mut Vec<u32>, work: &mut Work) -> Result<(), Error> {
        self.label.fill(DEAD);
        queue.clear();
        queue.extend(
            self.squares_of(EVEN_WHITE)
                .filter(|&lot| self.owner[lot] == NONE)
                .map(|lot| lot as u32),
        );
        queue.iter().for_each(|&lot| self.label[lot as usize] = 0);
        let mut next = 0;
        while let Some(&lot) = queue.get(next) {
            next += 1;
            let lot = lot as usize;
            for step in self.to_bidders[self.class[lot] as usize] {
                let other = self.lot[lot.wrapping_add_signed(step)];
                if other != NONE && self.label[other as usize] == DEAD {
                    self.label[other as usize] = self.label[lot] + 1;
                    queue.push(other);
                }
            }
        }
        work.charge(queue.len() + self.label.len() / 8)
    }

    /// Reads off the tiles, and the blockers by König's theorem from exact labels.
    fn packing(&self) -> Packing {
        let unframed = |square: usize| (square - self.width - (square / self.width - 1)) as u32;
        let is_live = |lot: u32| lot != NONE && self.label[lot as usize] != DEAD;
        let mut packing = Packing { tiles: Vec::new(), blockers: Vec::new() };
        for (square, &class) in self.class.iter().enumerate() {
            let (owner, lot) = (self.owner[square], self.lot[square]);
            let is_black = matches!(class, EVEN_BLACK | ODD_BLACK);
            if is_black && owner != square as u32 && lot != NONE {
                packing.tiles.push([square, owner as usize, lot as usize].map(unframed));
            }
            let (covers_bids, covers_lot) = (is_live(lot), !is_live(square as u32));
            let blocks = match class {
                ODD_WHITE => covers_bids,
                EVEN_WHITE => covers_lot,
                _ => is_black && covers_bids && covers_lot,
            };
            if blocks {
                packing.blockers.push(unframed(square));
            }
        }
        packing
    }
}
