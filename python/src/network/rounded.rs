//! The network in integers that stands for the given one, and the way back from its answers.

use flow::{Arc, ArcSlices, Network, Numbers};
use numpy::PyArray1;
use pyo3::prelude::*;

use super::given::Given;
use super::outcome::Outcome;
use crate::argument::Number;
use crate::fields::integers;
use crate::grid::{Grid, Role};
use crate::proving::exception;

pub struct Rounded<'a> {
    pub given: Given<'a>,
    pub amounts: Grid,
    pub costs: Grid,
    pub network: Network,
    /// The steps by which supplies have been moved to make them balance.
    pub moved: i128,
}

impl<'a> Rounded<'a> {
    /// Solves the network in integers, and again on finer grids for as long as that helps.
    pub fn solve<T: Outcome>(
        given: Given<'a>,
        solve: impl Fn(&mut Self) -> PyResult<T>,
    ) -> PyResult<(Self, T)> {
        let amounts = Grid::fit(Role::Amounts, &given.amounts(), given.forced());
        let mut best = Self::new(given, amounts, Grid::fit(Role::Costs, &[given.costs], 0.0))?;
        let mut solution = solve(&mut best)?;
        while let Some((amounts, costs)) = solution.optimum().and_then(|flow| best.finer(flow)) {
            let mut finer = Self::new(given, amounts, costs)?;
            let next = solve(&mut finer)?;
            let has_clipped_cost = |&arc: &usize| costs.clips(given.costs.get(arc));
            if next.ray().iter().any(has_clipped_cost)
                || next.optimum().is_some_and(|flow| finer.feels_clipping(flow))
            {
                break;
            }
            (best, solution) = (finer, next);
        }
        Ok((best, solution))
    }

    fn new(given: Given<'a>, amounts: Grid, costs: Grid) -> PyResult<Self> {
        let mut network = arcs_in_steps(&given, &amounts, &costs).map_err(exception)?;
        for node in 0..given.supplies.len {
            network.add_supply(node, amounts.steps(given.supplies.get(node))).map_err(exception)?;
        }
        Ok(Self { given, amounts, costs, network, moved: 0 })
    }

    pub fn has_floats(&self) -> bool {
        self.amounts.has_floats() || self.costs.has_floats()
    }

    /// Each arc that is not forbidden, with its flow.
    pub fn carried<'s>(&'s self, flow: &'s Numbers) -> impl Iterator<Item = Carried> + 's {
        let all = self.network.arcs().zip(flow.iter()).enumerate();
        all.filter(|(number, _)| !self.given.is_forbidden(*number)).map(|(number, (arc, steps))| {
            let given = &self.given;
            let is_full = arc.capacity.map(i128::from) == Some(steps);
            Carried {
                number,
                arc,
                steps,
                cost: given.costs.get(number),
                floor: (steps == i128::from(arc.lower)).then(|| given.lower_bounds.get(number)),
                roof: is_full.then(|| given.capacities.get(number)),
            }
        })
    }

    /// The flow as a float. At a bound it is the very number that was given.
    pub fn amount(&self, carried: &Carried) -> f64 {
        let bound = carried.floor.or(carried.roof.filter(|&roof| !self.amounts.clips(roof)));
        bound.map_or_else(|| self.amounts.value(carried.steps), Number::float)
    }

    pub fn flow<'py>(&self, py: Python<'py>, flow: &Numbers) -> PyResult<Bound<'py, PyAny>> {
        if !self.amounts.has_floats() {
            return integers(py, flow.iter());
        }
        let mut amounts = vec![0.0; flow.len()];
        self.carried(flow).for_each(|carried| amounts[carried.number] = self.amount(&carried));
        Ok(PyArray1::from_vec(py, amounts).into_any())
    }

    /// How far, in all, rounding has moved the supplies and the bounds that the flow touches.
    ///
    /// The other bounds could be put back as they were given, and the flow would still be optimal.
    pub fn shift(&self, flow: &Numbers) -> f64 {
        let mut shift = self.amounts.value(self.moved);
        self.given.supplies.for_each(|supply| shift += self.amounts.slip(supply));
        for carried in self.carried(flow) {
            let touched = carried.floor.into_iter().chain(carried.roof);
            shift += touched.map(|bound| self.amounts.slip(bound)).sum::<f64>();
        }
        shift
    }

    fn finer(&self, flow: &Numbers) -> Option<(Grid, Grid)> {
        let amounts = self.amounts.finer(&self.given.amounts(), || {
            let largest = flow.iter().map(i128::abs).max().unwrap_or(0);
            self.given.forced() + self.amounts.value(largest) + self.shift(flow)
        });
        let costs = self.costs.finer(&[self.given.costs], || {
            let matters =
                |it: &Carried| it.steps != 0 || it.arc.lower != 0 || it.cost.float() < 0.0;
            self.carried(flow).filter(matters).map(|carried| carried.cost.float().abs()).sum()
        });
        (amounts.is_some() || costs.is_some())
            .then(|| (amounts.unwrap_or(self.amounts), costs.unwrap_or(self.costs)))
    }

    /// If not, the flow is also optimal with the clipped numbers at their full size.
    fn feels_clipping(&self, flow: &Numbers) -> bool {
        self.carried(flow).any(|carried| {
            carried.roof.is_some_and(|roof| self.amounts.clips(roof))
                || (carried.steps != 0 && self.costs.clips(carried.cost))
        })
    }
}

/// A forbidden arc stays, so that the numbers do, but can carry nothing.
fn arcs_in_steps(given: &Given, amounts: &Grid, costs: &Grid) -> Result<Network, flow::Error> {
    let [from, to] = [given.tails, given.heads].map(|ends| ends.map(Number::node));
    let [mut lower, mut capacity] =
        [given.lower_bounds, given.capacities].map(|it| amounts.all_steps(it));
    let (cost, mut unlimited) = (costs.all_steps(given.costs), given.capacities.infinities());
    let forbidden = given.costs.infinities().into_iter().flatten();
    for (arc, _) in forbidden.enumerate().filter(|&(_, is_forbidden)| is_forbidden) {
        capacity.to_mut()[arc] = 0;
        lower.to_mut().get_mut(arc).into_iter().for_each(|lower| *lower = 0);
        unlimited.iter_mut().for_each(|mask| mask[arc] = false);
    }
    let mut arcs = ArcSlices::new(&from, &to);
    [arcs.lower, arcs.capacity, arcs.cost] =
        [&lower, &capacity, &cost].map(|all| Some(&**all).filter(|all| !all.is_empty()));
    arcs.unlimited = unlimited.as_deref();
    Network::from_slices(given.nodes, arcs)
}

/// An arc in an answer.
pub struct Carried {
    pub number: usize,
    pub arc: Arc,
    /// Its flow.
    pub steps: i128,
    /// As given.
    pub cost: Number,
    /// Its lower bound as given, if the flow is at it.
    pub floor: Option<Number>,
    /// Its capacity as given, if the flow is at it.
    pub roof: Option<Number>,
}
