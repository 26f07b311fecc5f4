//! `flowd._native`: takes the arguments that the Python package has shaped, and hands them to `flow`.

#![forbid(unsafe_code)]

mod adjacency;
mod argument;
mod estimate;
mod fields;
mod files;
mod grid;
mod network;
mod pairing;
mod proving;

#[cfg(target_os = "linux")]
#[global_allocator]
static ALLOCATOR: pages::HugePages = pages::HugePages;

#[pyo3::pymodule]
mod _native {
    #[pymodule_export]
    use crate::adjacency::ends;
    #[pymodule_export]
    use crate::files::solve;
    #[pymodule_export]
    use crate::network::{max_flow, min_cost_flow, min_cost_max_flow};
    #[pymodule_export]
    use crate::pairing::{assignment, matching, sparse_assignment};

    #[pymodule_export]
    const VERSION: &str = env!("CARGO_PKG_VERSION");
    #[pymodule_export]
    const MOST_NODES: usize = crate::network::MOST_NODES;
}
