//! Judges the flows that someone lists. They are checked, never compared with ours.

use std::collections::BTreeSet;
use std::ops::RangeInclusive;

use super::model::{Certificate, NetworkAnswer, NetworkProblem};
use crate::problem::answer::Array;
use crate::problem::output::ByEnds;

/// What one line may stand for, where several arcs join its two nodes.
#[derive(Clone, Copy, PartialEq)]
pub enum Parallel {
    OneArc,
    /// If it is their only line, all of them together.
    OneOrAll,
}

type Allowed = RangeInclusive<i128>;

impl NetworkProblem {
    /// Any optimal flow fits our certificate, so any flaw is the flow's own.
    pub fn check_flow(&self, answer: &NetworkAnswer, flow: Vec<i128>) -> Result<(), String> {
        self.check_parts(
            answer.outcome,
            &Some(Array(flow.into_iter().collect())),
            &answer.certificate,
        )
    }

    /// Any optimal potentials fit our flow, likewise.
    pub fn check_potentials(
        &self,
        answer: &NetworkAnswer,
        potentials: Vec<i128>,
    ) -> Result<(), String> {
        let potentials = Some(Array(potentials.into_iter().collect()));
        let cut = answer.certificate.cut.clone();
        let proof = Certificate { cut, potentials, ..Certificate::default() };
        self.check_parts(answer.outcome, &answer.witness.flow, &proof)
    }

    pub fn by_ends(&self) -> ByEnds {
        ByEnds::new(self.network.arcs().map(|arc| self.ends(arc)))
    }

    /// Checks lines `from to flow`, where an arc with no line carries 0. A line does not say which
    /// of several parallel arcs it means, so the lines are right if any reading of them is.
    pub fn check_lines(
        &self,
        answer: &NetworkAnswer,
        mut lines: Vec<[i128; 3]>,
        parallel: Parallel,
    ) -> Result<(), String> {
        lines.sort_by_key(|&[from, to, _]| [from, to]);
        let (by_ends, mut flow) = (self.by_ends(), vec![0; self.network.arcs().len()]);
        for lines in lines.chunk_by(|a, b| a[..2] == b[..2]) {
            let [from, to, first] = lines[0];
            let arcs = by_ends.for_lines([from, to], lines.len())?;
            if let [(_, only)] = arcs {
                flow[*only] = first;
                continue;
            }
            let mut amounts = Vec::from_iter(lines.iter().map(|&[.., amount]| amount));
            let is_total = lines.len() == 1 && parallel == Parallel::OneOrAll;
            amounts.resize(arcs.len(), 0);
            let read = |potentials| {
                let allowed = Vec::from_iter(arcs.iter().map(|it| self.allowed(it.1, potentials)));
                if is_total { share_out(first, &allowed) } else { deal(&amounts, &allowed) }
            };
            // Failing an optimal reading, a feasible one lets the check name the real fault.
            let shares = match read(answer.certificate.potentials.as_ref()).or_else(|| read(None)) {
                None if is_total => {
                    return Err(format!("the arcs {from}→{to} cannot carry {first} between them"));
                }
                shares => shares.unwrap_or(amounts),
            };
            arcs.iter().zip(shares).for_each(|(&(_, arc), share)| flow[arc] = share);
        }
        self.check_flow(answer, flow)
    }

    /// What an arc may carry in a feasible flow or, given optimal potentials, in a cheapest one.
    fn allowed(&self, number: usize, potentials: Option<&Array>) -> Allowed {
        let arc = self.network.arc(number).expect("the number is from this network");
        let (lower, capacity) = (arc.lower.into(), arc.capacity.map_or(i128::MAX, i128::from));
        let reduced_cost = potentials
            .and_then(|p| Some(i128::from(arc.cost) + p.0.get(arc.from)? - p.0.get(arc.to)?));
        match reduced_cost.unwrap_or(0) {
            1.. => lower..=lower,
            0 => lower..=capacity,
            _ => capacity..=capacity,
        }
    }
}

/// Gives each arc one of the amounts. The arc whose range ends first takes the least that it can,
/// which finds a way whenever there is one.
fn deal(amounts: &[i128], allowed: &[Allowed]) -> Option<Vec<i128>> {
    let mut left: BTreeSet<(i128, usize)> = amounts.iter().copied().zip(0..).collect();
    let mut arcs = Vec::from_iter(0..allowed.len());
    arcs.sort_by_key(|&arc| allowed[arc].end());
    let mut shares = vec![0; arcs.len()];
    for arc in arcs {
        let least = *left.range((*allowed[arc].start(), 0)..).next()?;
        left.remove(&least);
        shares[arc] = Some(least.0).filter(|amount| allowed[arc].contains(amount))?;
    }
    Some(shares)
}

fn share_out(total: i128, allowed: &[Allowed]) -> Option<Vec<i128>> {
    let mut left =
        allowed.iter().try_fold(total, |left, range| left.checked_sub(*range.start()))?;
    let share = |range: &Allowed| {
        let extra = left.clamp(0, range.end().saturating_sub(*range.start()));
        left -= extra;
        range.start().checked_add(extra)
    };
    allowed.iter().map(share).collect::<Option<_>>().filter(|_| left == 0)
}
