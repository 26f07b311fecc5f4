//! The drop-folder service.

use anyhow::{Result, bail};

use crate::cli::Exit;
use crate::config::Config;

/// The `[service]` table of the config.
#[derive(Clone, Debug, Default, serde::Deserialize)]
#[serde(default, deny_unknown_fields)]
pub struct Settings {}

#[derive(clap::Args, Default, PartialEq)]
pub struct RunArgs {}

#[derive(clap::Args)]
pub struct StatusArgs {}

pub fn start_logging() {
    env_logger::init();
}

pub fn run(_: RunArgs, _: Config) -> Result<Exit> {
    bail!("this build has no daemon")
}

pub fn status(_: StatusArgs, _: Config) -> Result<Exit> {
    bail!("this build has no daemon")
}
