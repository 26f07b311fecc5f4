//! A suite's cases: pairing inputs with answers, telling what problem they pose, and writing answers.

mod extras;
pub mod form;
pub mod handmade;
pub mod missing;
pub mod suite;
pub mod survey;
