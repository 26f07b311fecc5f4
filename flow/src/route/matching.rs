//! Routing that is a bipartite matching, by FIFO push-relabel with double pushes and global
//! relabelling (Goldberg and Kennedy 1997; Kaya, Langguth, Manne and Uçar 2013). O(nm).
//!
//! Surpluses *bid* for needs, the *lots*. A lot's label never exceeds the number of owners who
//! must move on before one finds a free lot. A bidder takes its lowest lot from whoever owns it.

use std::hint::select_unpredictable;

use super::routed::Routed;
use crate::arcs::Arcs;
use crate::cores::join;
use crate::error::Error;
use crate::grouped::Grouped;
use crate::int::{Int, NONE};
use crate::prefetch::prefetch;
use crate::work::Work;

/// The label of a node that is no lot, or from which no free lot can be reached.
const DEAD: u32 = u32::MAX / 2;

/// How many nodes ahead the loops ask for memory.
const AHEAD: usize = 16;

/// Whether every balance is one unit at most, and the links [run across](runs_across).
pub(super) fn applies<A: Int>(arcs: &Arcs, rooms: &[A], balance: &[A::Sum]) -> bool {
    balance.iter().all(|amount| (-A::Sum::ONE..=A::Sum::ONE).contains(amount))
        && runs_across(arcs, rooms, balance)
}

/// Whether every link runs from a surplus to no surplus.
pub(crate) fn runs_across<S: Int>(arcs: &Arcs, rooms: &[impl Int], balance: &[S]) -> bool {
    // A table of flags is small enough for the cache.
    let is_bidder = Vec::from_iter(balance.iter().map(|&amount| amount > S::ZERO));
    arcs.links_with(rooms).all(|([from, to], _)| is_bidder[from as usize] & !is_bidder[to as usize])
}

pub(super) fn route<A: Int>(
    arcs: &Arcs,
    rooms: &[A],
    balance: &mut [A::Sum],
    work: &mut Work,
) -> Result<Routed<A>, Error> {
    work.charge(2 * arcs.count() + arcs.nodes())?;
    let mut market = Market::new(arcs, rooms, balance);
    let mut bidders = Vec::from_iter(
        (0..balance.len() as u32).filter(|&node| balance[node as usize] > A::Sum::ZERO),
    );
    let mut outbid = Vec::new();
    // This many bids cost about as much as one global relabelling.
    let bids_per_relabelling = bidders.len();
    let mut bids = 0;
    while !bidders.is_empty() {
        work.charge(4 * bidders.len())?;
        bids += bidders.len();
        for (turn, &bidder) in bidders.iter().enumerate() {
            if let Some(&[next, _, _, _, soon, .., later]) = bidders.get(turn + 4..turn + AHEAD) {
                market.prefetch([next, soon, later]);
            }
            outbid.extend(market.bid(bidder));
        }
        bidders.clear();
        std::mem::swap(&mut bidders, &mut outbid);
        if bids > bids_per_relabelling || bidders.is_empty() {
            market.relabel_globally(work)?;
            bids = 0;
        }
    }

    let is_dead = |lot: u32| lot == NONE || market.label[lot as usize] == DEAD;
    let cut_off = (0..balance.len())
        .map(|node| {
            is_dead(if balance[node] > A::Sum::ZERO { market.mate[node] } else { node as u32 })
        })
        .collect();
    for (amount, _) in balance.iter_mut().zip(&market.mate).filter(|&(_, &mate)| mate != NONE) {
        *amount = A::Sum::ZERO;
    }
    let flow_on = |(&ends @ [bidder, lot], &room): (&[u32; 2], &A)| {
        // A bidder that lets go of its lot here takes no parallel arc to it.
        let mate = &mut market.mate[bidder as usize];
        let is_taken = (*mate == lot) & arcs.is_link(ends, room);
        *mate = select_unpredictable(is_taken, NONE, *mate);
        A::of(is_taken)
    };
    let flow = arcs.network.ends.iter().zip(rooms).map(flow_on).collect();
    Ok(Routed { flow, cut_off })
}

struct Market {
    /// By bidder.
    lots: Grouped<u32>,
    /// By lot.
    bidders: Grouped<u32>,
    label: Vec<u32>,
    mate: Vec<u32>,
}

impl Market {
    fn new<A: Int>(arcs: &Arcs, rooms: &[A], balance: &[A::Sum]) -> Self {
        let by = |end: usize| {
            Grouped::new(
                arcs.nodes(),
                arcs.links_with(rooms).map(|(ends, _)| (ends[end], ends[1 - end])),
            )
        };
        let (lots, bidders) = join(arcs.count(), || by(0), || by(1));
        let label = Vec::from_iter(
            balance.iter().map(|&amount| if amount < A::Sum::ZERO { 0 } else { DEAD }),
        );
        Self { lots, bidders, label, mate: vec![NONE; arcs.nodes()] }
    }

    /// Asks for what three bids will need. Each request relies on the one before it.
    #[inline(always)]
    fn prefetch(&self, [next, soon, later]: [u32; 3]) {
        self.lots.prefetch(soon, later);
        for &lot in self.lots.of(next) {
            prefetch(&self.label, lot as usize);
            prefetch(&self.mate, lot as usize);
        }
    }

    /// Takes the lowest lot, and returns who had it.
    #[inline(always)]
    fn bid(&mut self, bidder: u32) -> Option<u32> {
        let (mut best, mut lowest, mut second) = (NONE, DEAD, DEAD);
        for &lot in self.lots.of(bidder) {
            let label = self.label[lot as usize];
            second = second.min(label.max(lowest));
            (best, lowest) = if label < lowest { (lot, label) } else { (best, lowest) };
        }
        self.mate[bidder as usize] = best;
        *self.label.get_mut(best as usize)? = (second + 1).min(DEAD);
        let outbid = std::mem::replace(&mut self.mate[best as usize], bidder);
        *self.mate.get_mut(outbid as usize)? = NONE;
        Some(outbid)
    }

    /// Makes the labels exact, by breadth-first search from the free lots, whose label is still 0.
    fn relabel_globally(&mut self, work: &mut Work) -> Result<(), Error> {
        let mut lots = Vec::from_iter(
            (0..self.label.len() as u32).filter(|&lot| self.label[lot as usize] == 0),
        );
        self.label.iter_mut().for_each(|label| *label = if *label == 0 { 0 } else { DEAD });
        let mut reached = Vec::<u32>::new();
        for level in 1.. {
            if lots.is_empty() {
                break;
            }
            // One short loop for each lookup lets their cache misses overlap.
            for (turn, &lot) in lots.iter().enumerate() {
                if let Some(&[soon, .., later]) = lots.get(turn + AHEAD / 2..turn + AHEAD) {
                    self.bidders.prefetch(soon, later);
                }
                reached.extend_from_slice(self.bidders.of(lot));
            }
            work.charge(reached.len())?;
            reached.iter_mut().for_each(|bidder| *bidder = self.mate[*bidder as usize]);
            reached.retain(|&lot| lot != NONE);
            lots.resize(reached.len(), 0);
            let mut fresh = 0;
            for lot in reached.drain(..) {
                let label = &mut self.label[lot as usize];
                lots[fresh] = lot;
                fresh += usize::from(*label == DEAD);
                *label = level.min(*label);
            }
            lots.truncate(fresh);
        }
        work.charge(self.label.len())
    }
}
