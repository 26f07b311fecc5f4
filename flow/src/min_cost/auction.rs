//! The auction algorithm with ε-scaling (Bertsekas 1988), which is cost scaling specialised to
//! assignment (Goldberg and Kennedy 1995). O(nm log nC).
//!
//! Surpluses *bid* for needs, the *lots*. A bidder takes the lot that is cheapest to it from
//! whoever owns it, and makes it dearer until it is ε worse than the second cheapest. Along a chain
//! of bidders that takes quadratic time, so it runs on a budget.

use std::hint::select_unpredictable;

use super::exact::Precision;
use super::optimum::Optimum;
use crate::arcs::Arcs;
use crate::error::Error;
use crate::grouped::Grouped;
use crate::int::{Int, NONE};
use crate::numbers::Numbers;
use crate::prefetch::prefetch;
use crate::route::{matching, route};
use crate::work::Work;

/// Bidding never ends if there is no assignment, so after this many bids a node we find out.
const BIDS_BEFORE_DOUBT: usize = 16;

/// Memory takes a few bids to answer. So a bidder's offers are asked for this many bids ahead, and
/// once they have come, its lots.
const OFFERS_AHEAD: usize = 8;
const LOTS_AHEAD: usize = 2;
/// The loads for a longer list of lots overlap by themselves.
const MOST_EXPECTED: usize = 16;

/// Whether every node has one unit to give or to take, and every arc runs from a giver to a taker.
pub(super) fn applies(arcs: &Arcs, balance: &[i128]) -> bool {
    let units = Arcs { ceiling: 1, ..*arcs };
    balance.iter().all(|amount| amount.abs() == 1)
        && matching::runs_across(&units, &units.rooms::<i32>(), balance)
}

pub(super) fn solve<A: Int>(
    arcs: &Arcs,
    balance: &[i128],
    work: &mut Work,
) -> Result<Option<Optimum>, Error> {
    work.charge(2 * arcs.count() + arcs.nodes())?;
    let nodes = arcs.nodes();
    let offers = arcs.links::<A>().map(|link| (link.from, (link.to, arcs.cost(link.number))));
    let precision = Precision::coarsest(nodes, arcs.largest_cost());
    let mut auction = Auction::<A> {
        offers: Grouped::new(nodes, offers),
        price: vec![A::Sum::ZERO; nodes],
        owner: vec![(NONE, A::ZERO); nodes],
        largest_step: precision.epsilon,
        precision,
    };
    let everyone = || (0..nodes as u32).filter(|&node| balance[node as usize] > 0);
    if everyone().any(|bidder| auction.offers.of(bidder).is_empty()) {
        return Ok(None);
    }
    let mut bids_before_doubt = Some(BIDS_BEFORE_DOUBT * nodes);
    loop {
        auction.precision.sharpen();
        auction.owner.fill((NONE, A::ZERO));
        let mut bidders = Vec::from_iter(everyone());
        while !bidders.is_empty() {
            if let Some(left) = bids_before_doubt {
                bids_before_doubt = left.checked_sub(bidders.len());
                if bids_before_doubt.is_none() && !can_match_everyone(arcs, balance, work)? {
                    return Ok(None);
                }
            }
            auction.bid_once_each(&mut bidders, work)?;
        }
        bids_before_doubt = None;
        if let Some(potentials) = auction.exact_potentials(work)? {
            return Ok(Some(Optimum { flow: auction.into_flow(arcs), potentials }));
        }
    }
}

fn can_match_everyone(arcs: &Arcs, balance: &[i128], work: &mut Work) -> Result<bool, Error> {
    let mut left_over = Vec::from_iter(balance.iter().map(|&amount| i64::of(amount)));
    route::<i32>(&Arcs::new(arcs.network, 1), &mut left_over, work)?;
    Ok(left_over.iter().all(|&amount| amount == 0))
}

struct Auction<A: Int> {
    /// Each bidder's lots and what they cost it.
    offers: Grouped<(u32, A)>,
    /// As a potential: the lower, the dearer the lot.
    price: Vec<A::Sum>,
    /// Of a lot: its bidder, and the cost of the arc between them.
    owner: Vec<(u32, A)>,
    precision: Precision<A::Sum>,
    /// The most that one bid moves a price, besides ε. It stands in for a missing second choice.
    largest_step: A::Sum,
}

impl<A: Int> Auction<A> {
    /// Whoever is outbid takes the bidder's place in the list.
    fn bid_once_each(&mut self, bidders: &mut Vec<u32>, work: &mut Work) -> Result<(), Error> {
        let Precision { scale, epsilon } = self.precision;
        let mut kept = 0;
        for place in 0..bidders.len() {
            self.prefetch(&bidders[place..]);
            let (bidder, offers) = (bidders[place], self.offers.of(bidders[place]));
            work.charge(offers.len())?;
            let (mut best, mut lowest, mut second) = (0, A::Sum::MAX, A::Sum::MAX);
            for (index, &(lot, cost)) in offers.iter().enumerate() {
                let total = cost.widen() * scale - self.price[lot as usize];
                second = second.min(total.max(lowest));
                best = select_unpredictable(total < lowest, index, best);
                lowest = lowest.min(total);
            }
            let (lot, cost) = offers[best];
            self.price[lot as usize] -= second.min(lowest + self.largest_step) - lowest + epsilon;
            let (outbid, _) = std::mem::replace(&mut self.owner[lot as usize], (bidder, cost));
            bidders[kept] = outbid;
            kept += usize::from(outbid != NONE);
        }
        bidders.truncate(kept);
        Ok(())
    }

    #[inline(always)]
    fn prefetch(&self, coming: &[u32]) {
        if let Some(&bidder) = coming.get(OFFERS_AHEAD) {
            let offers = self.offers.of(bidder);
            [0, offers.len() / 2, offers.len() - 1].into_iter().for_each(|at| prefetch(offers, at));
        }
        let offers = coming.get(LOTS_AHEAD).map_or(&[][..], |&bidder| self.offers.of(bidder));
        for &(lot, _) in offers.iter().take(MOST_EXPECTED) {
            prefetch(&self.price, lot as usize);
            prefetch(&self.owner, lot as usize);
        }
    }

    fn exact_potentials(&mut self, work: &mut Work) -> Result<Option<Numbers>, Error> {
        for (lot, &(bidder, cost)) in
            self.owner.iter().enumerate().filter(|(_, (bidder, _))| *bidder != NONE)
        {
            self.price[bidder as usize] = self.price[lot] - cost.widen() * self.precision.scale;
        }
        let residual = |node: u32| {
            let (bidder, paid) = self.owner[node as usize];
            let refund = (bidder != NONE).then_some((bidder, -paid));
            self.offers
                .of(node)
                .iter()
                .copied()
                .chain(refund)
                .map(|(next, cost)| (next, cost.widen()))
        };
        self.precision.exact_potentials(&self.price, residual, work)
    }

    fn into_flow(mut self, arcs: &Arcs) -> Numbers {
        let mut flow = Numbers::zeros(arcs.count());
        arcs.links::<A>().for_each(|link| {
            let owner = &mut self.owner[link.to as usize];
            if *owner == (link.from, arcs.cost(link.number)) {
                flow.set(link.number, 1);
                owner.0 = NONE;
            }
        });
        flow
    }
}
