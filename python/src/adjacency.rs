//! Numbers a networkx graph's edges. Walking its dicts from Python would take longer than the solve.

use numpy::PyArray1;
use pyo3::exceptions::PyKeyError;
use pyo3::prelude::*;
use pyo3::types::{PyDict, PyList};

type Nodes<'py> = Bound<'py, PyArray1<i64>>;

/// For each neighbour in each row, the row's place and the neighbour's number.
#[pyfunction]
pub fn ends<'py>(
    neighbours: &Bound<'py, PyList>,
    numbers: &Bound<'py, PyDict>,
) -> PyResult<(Nodes<'py>, Nodes<'py>)> {
    let (mut tails, mut names) = (Vec::new(), Vec::new());
    for (row, tail) in neighbours.iter().zip(0..) {
        for name in row.try_iter()? {
            names.push(name?);
            tails.push(tail);
        }
    }
    // In a loop of their own, the lookups wait for memory side by side.
    let number = |name: Bound<PyAny>| match numbers.get_item(&name)? {
        Some(number) => number.extract(),
        None => Err(PyKeyError::new_err((name.unbind(),))),
    };
    let heads = names.into_iter().map(number).collect::<PyResult<_>>()?;
    Ok((PyArray1::from_vec(numbers.py(), tails), PyArray1::from_vec(numbers.py(), heads)))
}
