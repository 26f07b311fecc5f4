//! `flowd worker`.

use std::num::NonZeroUsize;

use anyhow::Result;
use cluster::Worker;

use super::terminal::catch_interrupts;
use crate::config::Config;
use crate::daemon;
use crate::exit::Exit;

const EXAMPLES: &str = "\
Examples:
  flowd worker --nats nats://10.0.0.1:4222    solve the long jobs of the daemon on that server

It needs no folders and keeps nothing, so start and stop as many as you like.";

#[derive(clap::Args)]
#[command(after_help = EXAMPLES)]
pub struct WorkerArgs {
    /// The NATS server that the daemon uses [default: cluster.nats in the config]
    #[arg(long, value_name = "URL")]
    nats: Option<String>,
    /// How many jobs run at once [default: one per core]
    #[arg(long, value_name = "N")]
    workers: Option<NonZeroUsize>,
}

pub fn worker(args: WorkerArgs, config: Config) -> Result<Exit> {
    let worker = Worker {
        cores: args.workers.unwrap_or(config.workers()).get(),
        memory: daemon::memory_for_jobs(config.service.memory),
        limits: config.limits,
        stop: catch_interrupts()?,
        solve: |order, limits, stop| {
            daemon::misbehave_on_request(order.label.as_ref());
            order.solve(limits, stop)
        },
    };
    worker.run(&cluster::Settings { nats: args.nats.or(config.cluster.nats), ..config.cluster })?;
    Ok(Exit::Well)
}
