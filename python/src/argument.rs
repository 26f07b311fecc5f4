//! Reads an argument's numbers, and words the errors that name them.

use std::fmt;

use numpy::{PyArrayDyn, PyArrayMethods, PyReadonlyArrayDyn, PyUntypedArrayMethods};
use pyo3::exceptions::{PyOverflowError, PyTypeError, PyValueError};
use pyo3::prelude::*;
use pyo3::types::{PyFloat, PyList, PyString};

#[derive(Clone, Copy)]
pub enum Number {
    Integer(i64),
    Float(f64),
}

impl Number {
    #[inline(always)]
    pub fn float(self) -> f64 {
        match self {
            Self::Integer(integer) => integer as f64,
            Self::Float(float) => float,
        }
    }

    /// One of the nodes that have been [counted](Argument::count_nodes).
    #[inline(always)]
    pub fn node(self) -> usize {
        match self {
            Self::Integer(integer) => integer as usize,
            Self::Float(float) => float as usize,
        }
    }

    #[inline(always)]
    pub fn is_infinite(self) -> bool {
        matches!(self, Self::Float(float) if float.is_infinite())
    }
}

impl fmt::Display for Number {
    fn fmt(&self, out: &mut fmt::Formatter) -> fmt::Result {
        match self {
            Self::Integer(integer) => write!(out, "{integer}"),
            Self::Float(float) => write!(out, "{float:?}"),
        }
    }
}

/// What `flowd._arguments` makes of an argument: its name, its numbers, and its width if it is a
/// matrix. The numbers are a flat list or a contiguous array.
pub struct Passed<'py> {
    name: String,
    store: Store<'py>,
    width: Option<usize>,
}

enum Store<'py> {
    Int32(PyReadonlyArrayDyn<'py, i32>),
    Int64(PyReadonlyArrayDyn<'py, i64>),
    Float32(PyReadonlyArrayDyn<'py, f32>),
    Float64(PyReadonlyArrayDyn<'py, f64>),
    Listed(Vec<Number>),
}

impl<'py> FromPyObject<'_, 'py> for Passed<'py> {
    type Error = PyErr;

    fn extract(passed: Borrowed<'_, 'py, PyAny>) -> PyResult<Self> {
        let (name, numbers, width): (String, Bound<PyAny>, _) = passed.extract()?;
        let store = if let Ok(list) = numbers.cast::<PyList>() {
            let read = |(index, item)| listed(&item, Place { name: &name, width, index });
            Store::Listed(list.iter().enumerate().map(read).collect::<PyResult<_>>()?)
        } else if let Ok(array) = numbers.cast::<PyArrayDyn<i64>>() {
            Store::Int64(array.try_readonly()?)
        } else if let Ok(array) = numbers.cast::<PyArrayDyn<f64>>() {
            Store::Float64(array.try_readonly()?)
        } else if let Ok(array) = numbers.cast::<PyArrayDyn<i32>>() {
            Store::Int32(array.try_readonly()?)
        } else {
            Store::Float32(numbers.cast::<PyArrayDyn<f32>>()?.try_readonly()?)
        };
        Ok(Self { name, store, width })
    }
}

impl Passed<'_> {
    /// Fails if a number is NaN.
    pub fn read(&self) -> PyResult<Argument<'_>> {
        let (len, values) = match &self.store {
            Store::Int32(array) => (array.len(), Values::Int32(array.as_slice()?)),
            Store::Int64(array) => (array.len(), Values::Int64(array.as_slice()?)),
            Store::Float32(array) => (array.len(), Values::Float32(array.as_slice()?)),
            Store::Float64(array) => (array.len(), Values::Float64(array.as_slice()?)),
            Store::Listed(numbers) => (numbers.len(), Values::Listed(numbers)),
        };
        let argument = Argument { name: &self.name, width: self.width, len, values };
        let is_nan = |number| matches!(number, Number::Float(float) if f64::is_nan(float));
        argument.refuse(is_nan, "expected a number")?;
        Ok(argument)
    }
}

/// NumPy would turn a list such as `[2**60 + 1, inf]` into floats, so lists are read here.
fn listed(item: &Bound<PyAny>, place: Place) -> PyResult<Number> {
    if let Ok(float) = item.cast::<PyFloat>() {
        return Ok(Number::Float(float.value()));
    }
    let py = item.py();
    let is_numpy = |kind: &str| item.is_instance(&py.import("numpy")?.getattr(kind)?);
    match item.extract() {
        Ok(integer) => Ok(Number::Integer(integer)),
        Err(error) if error.is_instance_of::<PyOverflowError>(py) => Err(PyOverflowError::new_err(
            format!("{place} does not fit in a signed 64-bit integer; for no limit, use inf"),
        )),
        Err(_) if is_numpy("floating")? => item.extract().map(Number::Float),
        Err(_) if is_numpy("bool_")? => Ok(Number::Integer(item.is_truthy()?.into())),
        Err(_) if item.hasattr("__len__")? && !item.is_instance_of::<PyString>() => {
            Err(PyValueError::new_err(format!("{place} is a sequence; expected a single number")))
        }
        Err(_) => {
            Err(PyTypeError::new_err(format!("{place} is {item:?}; expected an int or a float")))
        }
    }
}

/// Displays as `costs[3]` or `matrix[1, 2]`.
struct Place<'a> {
    name: &'a str,
    width: Option<usize>,
    index: usize,
}

impl fmt::Display for Place<'_> {
    fn fmt(&self, out: &mut fmt::Formatter) -> fmt::Result {
        let Self { name, width, index } = self;
        match width {
            Some(width) => write!(out, "{name}[{}, {}]", index / width, index % width),
            None => write!(out, "{name}[{index}]"),
        }
    }
}

/// An argument's numbers, none of them NaN.
#[derive(Clone, Copy)]
pub struct Argument<'a> {
    name: &'a str,
    width: Option<usize>,
    pub len: usize,
    values: Values<'a>,
}

#[derive(Clone, Copy)]
enum Values<'a> {
    /// Stands for an argument that a problem lacks. It has a 0 at any index, and no length.
    Zeros,
    Int32(&'a [i32]),
    Int64(&'a [i64]),
    Float32(&'a [f32]),
    Float64(&'a [f64]),
    Listed(&'a [Number]),
}

impl<'a> Argument<'a> {
    pub const ABSENT: Self = Self { name: "", width: None, len: 0, values: Values::Zeros };

    #[inline(always)]
    pub fn get(&self, index: usize) -> Number {
        match self.values {
            Values::Zeros => Number::Integer(0),
            Values::Int32(numbers) => Number::Integer(numbers[index].into()),
            Values::Int64(numbers) => Number::Integer(numbers[index]),
            Values::Float32(numbers) => Number::Float(numbers[index].into()),
            Values::Float64(numbers) => Number::Float(numbers[index]),
            Values::Listed(numbers) => numbers[index],
        }
    }

    /// The first index whose number passes the test. Each type of array gets a tight loop of its own.
    #[inline(always)]
    pub fn position(&self, mut test: impl FnMut(Number) -> bool) -> Option<usize> {
        use Number::{Float, Integer};
        match self.values {
            Values::Zeros => None,
            Values::Int32(numbers) => numbers.iter().position(|&it| test(Integer(it.into()))),
            Values::Int64(numbers) => numbers.iter().position(|&it| test(Integer(it))),
            Values::Float32(numbers) => numbers.iter().position(|&it| test(Float(it.into()))),
            Values::Float64(numbers) => numbers.iter().position(|&it| test(Float(it))),
            Values::Listed(numbers) => numbers.iter().position(|&it| test(it)),
        }
    }

    #[inline(always)]
    pub fn for_each(&self, mut visit: impl FnMut(Number)) {
        self.position(|number| {
            visit(number);
            false
        });
    }

    /// What each number becomes, again by a tight loop for each type.
    #[inline(always)]
    pub fn map<T>(&self, change: impl Fn(Number) -> T) -> Vec<T> {
        use Number::{Float, Integer};
        match self.values {
            Values::Zeros => Vec::new(),
            Values::Int32(numbers) => {
                numbers.iter().map(|&it| change(Integer(it.into()))).collect()
            }
            Values::Int64(numbers) => numbers.iter().map(|&it| change(Integer(it))).collect(),
            Values::Float32(numbers) => {
                numbers.iter().map(|&it| change(Float(it.into()))).collect()
            }
            Values::Float64(numbers) => numbers.iter().map(|&it| change(Float(it))).collect(),
            Values::Listed(numbers) => numbers.iter().map(|&it| change(it)).collect(),
        }
    }

    /// Which numbers are infinite, if any is.
    pub fn infinities(&self) -> Option<Vec<bool>> {
        self.position(Number::is_infinite).map(|_| self.map(Number::is_infinite))
    }

    /// The sum of the numbers, each without its sign.
    pub fn magnitude(&self) -> f64 {
        let mut sum = 0.0;
        self.for_each(|number| sum += number.float().abs());
        sum
    }

    /// Whether there are floats. An infinity in a list of integers does not count.
    pub fn has_floats(&self) -> bool {
        match self.values {
            Values::Zeros | Values::Int32(_) | Values::Int64(_) => false,
            Values::Float32(_) | Values::Float64(_) => self.len > 0,
            Values::Listed(numbers) => {
                numbers.iter().any(|number| matches!(number, Number::Float(it) if it.is_finite()))
            }
        }
    }

    /// The numbers as they lie, if that is how `flow` takes them.
    pub fn as_int64(&self) -> Option<&'a [i64]> {
        if let Values::Int64(numbers) = self.values { Some(numbers) } else { None }
    }

    pub fn is_float32(&self) -> bool {
        matches!(self.values, Values::Float32(_))
    }

    /// Fails at the first number that is bad.
    #[inline(always)]
    pub fn refuse(&self, is_bad: impl FnMut(Number) -> bool, expected: &str) -> PyResult<()> {
        self.position(is_bad).map_or(Ok(()), |index| Err(self.fault(index, expected)))
    }

    #[cold]
    pub fn fault(&self, index: usize, expected: &str) -> PyErr {
        let place = Place { name: self.name, width: self.width, index };
        PyValueError::new_err(format!("{place} is {}; {expected}", self.get(index)))
    }

    /// Checks that these are nodes below `limit`, and gives one more than the highest.
    pub fn count_nodes(&self, limit: usize) -> PyResult<usize> {
        let mut count = 0;
        let stranger = self.position(|number| {
            let node = match number {
                Number::Integer(integer) => integer,
                Number::Float(float) if float as i64 as f64 == float => float as i64,
                Number::Float(_) => return true,
            };
            count = count.max((node as usize).wrapping_add(1));
            node as u64 >= limit as u64
        });
        let expected = || format!("expected a whole number that is at least 0 and below {limit}");
        stranger.map_or(Ok(count), |index| Err(self.fault(index, &expected())))
    }
}
