//! The solvers take integers, so floats are counted in steps of a grid.
//!
//! Whole numbers and short decimals lie on a decimal grid, and lose nothing. Other floats are
//! rounded to a binary grid, as fine as their largest allows.

use std::borrow::Cow;

use crate::argument::{Argument, Number};

/// Up to here, a float holds every integer.
const EXACT_IN_FLOATS: f64 = (1_u64 << 53) as f64;
/// With more steps than this, floats would begin to pass for decimals by chance.
const MOST_DECIMAL_STEPS: f64 = 1e13;
/// The largest power of ten that a float holds exactly.
const FINEST_DECIMAL_SCALE: f64 = 1e22;
/// A finer grid clips numbers at this many times the most that the last answer used.
const HEADROOM: f64 = 16.0;
/// Solving again is worth while only on a grid that is this many times finer.
const LEAST_GAIN: f64 = 16.0;

#[derive(Clone, Copy)]
pub enum Role {
    /// Capacities, lower bounds and supplies. They go to the nearest step.
    Amounts,
    /// These are rounded up, so that rounding makes no cycle negative.
    Costs,
    /// Costs to be maximised. They are counted with the other sign.
    Profits,
}

impl Role {
    /// Amounts times costs, summed over 2²⁶ arcs, then fit in 128 bits.
    fn bits(self) -> i32 {
        match self {
            Self::Amounts => 52,
            Self::Costs | Self::Profits => 48,
        }
    }

    pub fn sign(self) -> i64 {
        if let Self::Profits = self { -1 } else { 1 }
    }
}

#[derive(Clone, Copy, PartialEq)]
enum Spacing {
    /// There are no floats.
    Integers,
    Decimal {
        places: i32,
    },
    Binary,
}

#[derive(Clone, Copy)]
pub struct Grid {
    pub role: Role,
    spacing: Spacing,
    /// The steps in one unit.
    scale: f64,
    /// Larger numbers are clipped to this.
    ceiling: f64,
}

impl Grid {
    /// The finest grid for the arguments' finite numbers, and for totals up to `total`.
    pub fn fit(role: Role, arguments: &[Argument], total: f64) -> Self {
        if !arguments.iter().any(Argument::has_floats) {
            return Self { role, spacing: Spacing::Integers, scale: 1.0, ceiling: f64::INFINITY };
        }
        let mut ceiling = total.min(f64::MAX);
        for argument in arguments {
            argument.for_each(|number| {
                let size = number.float().abs();
                if size > ceiling && size.is_finite() {
                    ceiling = size;
                }
            });
        }
        Self::below(ceiling, role, arguments)
    }

    /// A much finer grid, if an answer on this one was rounded and used no number above `used`.
    ///
    /// So a stand-in for infinity, such as 1e30, does not swamp the numbers that matter.
    pub fn finer(&self, arguments: &[Argument], used: impl FnOnce() -> f64) -> Option<Self> {
        let ceiling = (self.spacing == Spacing::Binary).then(used)? * HEADROOM;
        let pays = ceiling > 0.0 && ceiling * LEAST_GAIN < self.ceiling;
        pays.then(|| Self::below(ceiling, self.role, arguments))
    }

    fn below(ceiling: f64, role: Role, arguments: &[Argument]) -> Self {
        if let Some(places) = decimal_places(arguments, ceiling) {
            let scale = 10_u128.pow(places as u32) as f64;
            return Self { role, spacing: Spacing::Decimal { places }, scale, ceiling };
        }
        let exponent = (ceiling.to_bits() >> 52) as i32 - 1022;
        let scale = 2_f64.powi((role.bits() - exponent).min(f64::MAX_EXP - 2));
        Self { role, spacing: Spacing::Binary, scale, ceiling }
    }

    pub fn has_floats(&self) -> bool {
        self.spacing != Spacing::Integers
    }

    /// Whether all the numbers are whole, whatever their type.
    pub fn is_whole(&self) -> bool {
        matches!(self.spacing, Spacing::Integers | Spacing::Decimal { places: 0 })
    }

    pub fn clips(&self, number: Number) -> bool {
        !number.is_infinite() && number.float().abs() > self.ceiling
    }

    /// A finite number in steps.
    #[inline(always)]
    pub fn steps(&self, number: Number) -> i64 {
        if let (Spacing::Integers, Number::Integer(integer)) = (self.spacing, number) {
            return integer * self.role.sign();
        }
        let signed = number.float() * self.role.sign() as f64;
        let scaled = if signed > self.ceiling { self.ceiling } else { signed } * self.scale;
        // `round` and `ceil` would each be a call, on processors of the oldest kind that a wheel serves.
        let whole = scaled as i64;
        let rest = scaled - whole as f64;
        match (self.spacing, self.role) {
            (Spacing::Binary, Role::Costs | Role::Profits) => whole + i64::from(rest > 0.0),
            _ => whole + i64::from(rest >= 0.5) - i64::from(rest <= -0.5),
        }
    }

    /// All the numbers in steps, with 0 for an infinite one.
    pub fn all_steps<'a>(&self, numbers: Argument<'a>) -> Cow<'a, [i64]> {
        match numbers.as_int64().filter(|_| !self.has_floats() && self.role.sign() > 0) {
            Some(as_they_lie) => as_they_lie.into(),
            None => numbers
                .map(
                    #[inline(always)]
                    |it| if it.is_infinite() { 0 } else { self.steps(it) },
                )
                .into(),
        }
    }

    /// How many steps make up `size`.
    pub fn steps_in(&self, size: f64) -> i64 {
        (size * self.scale) as i64
    }

    /// The number that so many steps stand for.
    #[inline]
    pub fn value(&self, steps: i128) -> f64 {
        let steps = i64::try_from(steps).map_or_else(|_| steps as f64, |narrow| narrow as f64);
        steps * self.role.sign() as f64 / self.scale + 0.0
    }

    /// A bound on how far a number lies from its steps. It is a flow, or was given and not clipped.
    pub fn slip(&self, number: Number) -> f64 {
        let float = number.float();
        let last_place = float.abs() * f64::EPSILON;
        if float.abs() * self.scale.max(1.0) >= EXACT_IN_FLOATS {
            return last_place + self.worst_slip();
        }
        match self.spacing {
            Spacing::Integers => 0.0,
            Spacing::Decimal { places } if is_whole(float * 2_f64.powi(places)) => 0.0,
            Spacing::Decimal { .. } => last_place,
            Spacing::Binary if self.clips(number) => 0.0,
            Spacing::Binary => (self.value(self.steps(number).into()) - float).abs(),
        }
    }

    /// A bound on the slip of all the numbers that the grid was fitted to.
    pub fn worst_slip(&self) -> f64 {
        match self.spacing {
            Spacing::Integers | Spacing::Decimal { places: 0 } => 0.0,
            Spacing::Decimal { .. } => self.ceiling * f64::EPSILON,
            Spacing::Binary => 1.0 / self.scale,
        }
    }
}

/// The fewest decimal places that spell every number up to `ceiling`, if that takes few digits.
fn decimal_places(arguments: &[Argument], ceiling: f64) -> Option<i32> {
    let (mut places, mut scale) = (0, 1.0);
    let mut is_too_long = |number: Number| {
        let size = number.float().abs();
        while size <= ceiling && nearest_whole(size * scale) / scale != size {
            (places, scale) = (places + 1, scale * 10.0);
            if ceiling * scale > MOST_DECIMAL_STEPS || scale > FINEST_DECIMAL_SCALE {
                return true;
            }
        }
        false
    };
    let all_fit = ceiling < EXACT_IN_FLOATS
        && arguments.iter().all(|argument| argument.position(&mut is_too_long).is_none());
    all_fit.then_some(places)
}

#[inline(always)]
fn nearest_whole(size: f64) -> f64 {
    if is_whole(size) { size } else { (size + 0.5) as i64 as f64 }
}

#[inline(always)]
fn is_whole(float: f64) -> bool {
    float as i64 as f64 == float
}
