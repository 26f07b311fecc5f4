//! What is to be run, and what came of it.

use std::ffi::OsString;
use std::fs::File;
use std::io;
use std::os::unix::fs::FileExt;
use std::sync::Arc;

use tempfile::TempDir;

use super::limits::{End, Limits};
use super::sandbox::Sandbox;
use crate::verdict::Usage;

/// In a command, this stands for the memory limit, which may differ from case to case.
const MEMORY_MIB: &str = "{memory_mib}";
/// What a runtime that is told the limit may use on top of it. The JVM needs 35 to 70 MiB.
const RUNTIME_BYTES: u64 = 96 << 20;
const MESSAGE_BYTES_KEPT: u64 = 64 << 10;

/// A command that is ready to run.
pub struct Launch {
    pub command: Vec<OsString>,
    /// Holds the program's own files. A sandbox shows it as its program folder.
    pub folder: Arc<TempDir>,
    pub sandbox: Option<Arc<Sandbox>>,
}

pub struct Task<'a> {
    pub launch: &'a Launch,
    pub limits: Limits,
    /// Follow the launch's own command.
    pub arguments: &'a [&'a str],
    pub input: &'a [u8],
    /// Put in the working folder, by name. For tools, which run outside the sandbox.
    pub files: &'a [(&'a str, &'a [u8])],
    /// Read from the working folder afterwards, likewise.
    pub wanted: &'a [&'a str],
    /// It works in the launch's folder, as a compiler does, and not in a fresh one.
    pub is_build: bool,
}

pub struct Run {
    pub end: End,
    pub usage: Usage,
    /// Empty if a limit was passed.
    pub output: Vec<u8>,
    pub errors: Excerpt,
    /// The start of each wanted file, or nothing where it was not written.
    pub wanted: Vec<String>,
}

/// Both ends of a text that may be very long.
#[derive(Default)]
pub struct Excerpt {
    pub start: String,
    pub end: String,
}

impl<'a> Task<'a> {
    pub fn new(launch: &'a Launch, limits: Limits) -> Self {
        Self {
            launch,
            limits,
            arguments: &[],
            input: b"",
            files: &[],
            wanted: &[],
            is_build: false,
        }
    }

    /// The whole command, and the limits to hold it to.
    pub(super) fn spelt_out(&self) -> (Vec<OsString>, Limits) {
        let mut limits = self.limits;
        let fill_in = |word: &OsString| match word.to_str() {
            Some(word) if word.contains(MEMORY_MIB) => {
                limits.memory = self.limits.memory.saturating_add(RUNTIME_BYTES);
                word.replace(MEMORY_MIB, &(self.limits.memory >> 20).to_string()).into()
            }
            _ => word.clone(),
        };
        let words = self.launch.command.iter().map(fill_in);
        (words.chain(self.arguments.iter().map(Into::into)).collect(), limits)
    }
}

impl Excerpt {
    pub(super) fn of(file: &File) -> io::Result<Self> {
        let length = file.metadata()?.len();
        let kept = length.min(MESSAGE_BYTES_KEPT);
        let read = |offset| {
            let mut bytes = vec![0; kept as usize];
            file.read_exact_at(&mut bytes, offset)
                .map(|()| String::from_utf8_lossy(&bytes).into_owned())
        };
        Ok(Self { start: read(0)?, end: read(length - kept)? })
    }
}

impl Run {
    /// The line in which a runtime names a crash: the last, stack traces and hints aside.
    pub fn last_words(&self) -> &str {
        let is_aside = |line: &str| {
            line.is_empty()
                || line.starts_with(char::is_whitespace)
                || ["note: ", "stack backtrace:", "or a JavaFX "]
                    .iter()
                    .any(|start| line.starts_with(start))
        };
        self.errors.end.lines().rfind(|line| !is_aside(line)).unwrap_or_default()
    }

    /// What a tool had to say, on whichever stream it said it.
    pub fn message(&self) -> String {
        match self.errors.start.trim() {
            "" => String::from_utf8_lossy(&self.output).into_owned(),
            // Python names the error last.
            errors if errors.starts_with("Traceback") => self.last_words().into(),
            errors => errors.into(),
        }
    }
}
