//! The small pieces of state that several threads use.

pub mod agenda;
pub mod ledger;
pub mod memory;
mod pace;
pub mod progress;
pub mod sources;
pub mod tables;

use std::sync::Arc;
use std::sync::atomic::{AtomicBool, Ordering};

pub use {
    agenda::Agenda, ledger::Ledger, memory::Memory, pace::Pace, progress::Progress, tables::Tables,
};

/// Set by the first SIGINT, SIGTERM or SIGHUP.
#[derive(Default)]
pub struct Stop(pub Arc<AtomicBool>);

impl Stop {
    pub fn is_asked(&self) -> bool {
        self.0.load(Ordering::Relaxed)
    }
}

/// No input is known to cause a panic or an abort, so the tests of debug builds name one.
pub fn misbehave_on_request(name: &std::path::Path) {
    let is_named_by = |variable| std::env::var_os(variable).is_some_and(|named| named == name);
    if cfg!(debug_assertions) {
        assert!(!is_named_by("FLOWD_PANIC_ON"), "asked to panic");
        if is_named_by("FLOWD_ABORT_ON") {
            std::process::abort();
        }
    }
}
