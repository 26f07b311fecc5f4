//! One line a message on standard error, in the journal's own form when that is where it goes.

use std::io::{self, Write};
use std::time::SystemTime;

use log::Level;

/// `RUST_LOG` chooses how much is said.
pub fn start() {
    /// `notify` warns of watches that the kernel has already removed, which is no news.
    const USUAL: &str = "warn,flowd=info,cluster=info,notify=error";
    let to_journal = is_journal();
    env_logger::Builder::from_env(env_logger::Env::default().default_filter_or(USUAL))
        .format(move |out, record| {
            if to_journal {
                writeln!(out, "<{}>{}", syslog_priority(record.level()), record.args())
            } else {
                let now = humantime::format_rfc3339_seconds(SystemTime::now());
                writeln!(out, "{now} {:5} {}", record.level(), record.args())
            }
        })
        .init();
}

/// systemd names the journal's stream by device and inode, since a child may have been redirected.
fn is_journal() -> bool {
    let stream =
        rustix::fs::fstat(io::stderr()).map(|stat| format!("{}:{}", stat.st_dev, stat.st_ino));
    stream.is_ok_and(|stream| std::env::var("JOURNAL_STREAM") == Ok(stream))
}

fn syslog_priority(level: Level) -> u8 {
    match level {
        Level::Error => 3,
        Level::Warn => 4,
        Level::Info => 6,
        Level::Debug | Level::Trace => 7,
    }
}
