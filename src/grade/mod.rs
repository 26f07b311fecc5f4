//! Grading test suites.

use anyhow::{Result, bail};

use crate::cli::Exit;
use crate::config::Config;

/// The `[grade]` table of the config.
#[derive(Clone, Debug, Default, serde::Deserialize)]
#[serde(default, deny_unknown_fields)]
pub struct Settings {}

#[derive(clap::Args)]
pub struct Args {}

pub fn run(_: Args, _: Config) -> Result<Exit> {
    bail!("this build cannot grade")
}

pub fn warden() -> Result<Exit> {
    bail!("this build cannot grade")
}
