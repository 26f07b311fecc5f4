//! flowd solves network-flow problem files and proves every answer. `docs/architecture.md` is the map.

mod cli;
mod commands;
mod config;
mod daemon;
mod exit;
mod logging;

use std::io;
use std::process::ExitCode;

use exit::Exit;

#[cfg(target_os = "linux")]
#[global_allocator]
static ALLOCATOR: pages::HugePages = pages::HugePages;

fn main() -> ExitCode {
    match cli::run() {
        Ok(Exit::Well) => ExitCode::SUCCESS,
        Ok(Exit::Failed) => ExitCode::from(1),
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
