//! Cost scaling (Goldberg and Tarjan 1990) with speculative arc fixing (Goldberg 1997). O(n²m log nC).
//!
//! A flow is ε-optimal if no residual arc has a reduced cost below −ε. Each phase divides ε, fills
//! or empties every arc by the sign of its reduced cost, and has [`refine`] restore the balances.
//! Arcs whose reduced cost is far from zero seldom change again, so a phase sees only the *live*
//! rest. The next phase mends whatever that guess got wrong, and keeps more arcs live.

use super::exact::Precision;
use super::optimum::Optimum;
use super::refine::refine;
use crate::arcs::{Arcs, Link};
use crate::error::Error;
use crate::int::Int;
use crate::numbers::Numbers;
use crate::residual::Residual;
use crate::work::Work;

/// An arc is live within this many times the last ε of zero: a phase seldom moves one further.
const LIVE_WIDTH: i32 = 8;
/// Fewer live arcs than this to two nodes leave no way round, and prices run away.
const LIVE_ARCS_TO_TWO_NODES: usize = 5;
/// A phase may start from a flow that is this many times further from optimal than its ε.
const WORST_START: i32 = 64;

/// Fails with [`Error::Overflow`] if prices drift too near the end of their range.
pub(super) fn solve<A: Int>(
    arcs: &Arcs,
    balance: &[i128],
    work: &mut Work,
) -> Result<Option<Optimum>, Error> {
    let mut scaling = Scaling::<A> {
        arcs: *arcs,
        flow: vec![A::ZERO; arcs.count()],
        balance: Vec::from_iter(balance.iter().map(|&amount| A::Sum::of(amount))),
        price: vec![A::Sum::ZERO; arcs.nodes()],
        precision: Precision::coarsest(arcs.nodes(), arcs.largest_cost()),
        fewest_live: arcs.nodes() * LIVE_ARCS_TO_TWO_NODES / 2,
    };
    loop {
        work.charge(3 * arcs.count())?;
        let reach = scaling.plan_phase();
        let live = scaling.saturate(reach);
        let links = live.iter().map(|&number| arcs.link::<A>(number as usize));
        let mut graph = Residual::of(arcs, links.clone(), |number| scaling.flow[number], work)?;
        // Only the first phase can fail, and in that every arc is live.
        if !refine(&mut graph, &mut scaling.balance, &mut scaling.price, scaling.precision, work)? {
            return Ok(None);
        }
        let residual = |node| {
            let open = graph.halves[graph.leaving(node)].iter().filter(|half| half.room > A::ZERO);
            open.map(|half| (half.head, half.cost.widen()))
        };
        let potentials = scaling.precision.exact_potentials(&scaling.price, residual, work)?;
        graph.report(links, |number, amount| scaling.flow[number] = amount);
        if let Some(potentials) = potentials.filter(|potentials| scaling.is_proved_by(potentials)) {
            return Ok(Some(Optimum {
                flow: scaling.flow.iter().map(|&amount| amount.into()).collect(),
                potentials,
            }));
        }
    }
}

struct Scaling<'n, A: Int> {
    arcs: Arcs<'n>,
    flow: Vec<A>,
    balance: Vec<A::Sum>,
    price: Vec<A::Sum>,
    precision: Precision<A::Sum>,
    fewest_live: usize,
}

impl<A: Int> Scaling<'_, A> {
    #[inline(always)]
    fn reduced(&self, link: &Link<A>) -> A::Sum {
        let cost = self.arcs.cost::<A>(link.number).widen() * self.precision.scale;
        cost + self.price[link.from as usize] - self.price[link.to as usize]
    }

    /// The flow that the sign of a reduced cost calls for.
    #[inline(always)]
    fn wanted<S: Int>(&self, link: &Link<A>, reduced: S) -> A {
        match reduced.cmp(&S::ZERO) {
            std::cmp::Ordering::Less => link.room,
            std::cmp::Ordering::Equal => self.flow[link.number],
            std::cmp::Ordering::Greater => A::ZERO,
        }
    }

    /// Sets the next ε, and returns how far from zero a live arc's reduced cost may be.
    fn plan_phase(&mut self) -> A::Sum {
        let mut worst = A::Sum::ZERO;
        let mut sizes = Vec::new();
        self.arcs.links().for_each(|link| {
            let reduced = self.reduced(&link);
            sizes.push(reduced.max(-reduced));
            if self.wanted(&link, reduced) != self.flow[link.number] {
                worst = worst.max(reduced.max(-reduced));
            }
        });
        let last = self.precision.epsilon;
        if worst > last || last == A::Sum::ONE {
            self.fewest_live += self.fewest_live / 2;
        }
        self.precision.sharpen();
        self.precision.epsilon = self.precision.epsilon.max(worst / A::Sum::of(WORST_START));
        if sizes.len() <= self.fewest_live {
            return A::Sum::MAX;
        }
        (last * A::Sum::of(LIVE_WIDTH)).max(*sizes.select_nth_unstable(self.fewest_live).1)
    }

    /// Makes the flow 0-optimal at the balances' expense, and returns the live arcs. Those that it
    /// changes are live too, so that a feasible flow can always be restored.
    fn saturate(&mut self, reach: A::Sum) -> Vec<u32> {
        let mut live = Vec::new();
        self.arcs.links().for_each(|link| {
            let reduced = self.reduced(&link);
            let change = self.wanted(&link, reduced) - self.flow[link.number];
            if change != A::ZERO || reduced.max(-reduced) <= reach {
                self.flow[link.number] += change;
                self.balance[link.from as usize] -= change.widen();
                self.balance[link.to as usize] += change.widen();
                live.push(link.number as u32);
            }
        });
        live
    }

    /// Whether potentials that fit the live arcs fit the others too.
    fn is_proved_by(&self, potentials: &Numbers) -> bool {
        self.arcs.links().all(|link| {
            let drop = potentials.at(link.from as usize) - potentials.at(link.to as usize);
            self.wanted(&link, self.arcs.cost::<i128>(link.number) + drop) == self.flow[link.number]
        })
    }
}
