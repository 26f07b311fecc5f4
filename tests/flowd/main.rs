//! Drives the real binary in scratch folders.

mod boards;
mod daemon;
mod grade;
mod kinds;
mod reading;
mod support;
mod verify;
