//! Drives the real binary in scratch folders.

mod daemon;
mod grade;
mod support;
