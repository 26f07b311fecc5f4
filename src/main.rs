//! flowd solves network-flow problem files and proves every answer. `docs/architecture.md` is the map.

mod cli;
mod commands;
mod config;
mod cores;
mod daemon;
mod grade;
mod gzip;
mod job;
mod kinds;
mod limits;
mod refusal;
mod text;
mod units;

use std::io;
use std::process::ExitCode;

fn main() -> ExitCode {
    match cli::run() {
        Ok(cli::Exit::Well) => ExitCode::SUCCESS,
        Ok(cli::Exit::Failed) => ExitCode::from(1),
        Err(error) if is_closed_pipe(&error) => ExitCode::SUCCESS,
        Err(error) => {
            eprintln!("flowd: {error:#}");
            ExitCode::from(2)
        }
    }
}

fn is_closed_pipe(error: &anyhow::Error) -> bool {
    let cause = error.downcast_ref::<io::Error>();
    cause.is_some_and(|cause| cause.kind() == io::ErrorKind::BrokenPipe)
}
