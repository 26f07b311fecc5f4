//! A student's program, and the verdict on a run that did not end well.

use std::path::PathBuf;
use std::sync::Arc;
use std::time::Duration;

use super::compiler::{BuildFailure, Compiler, Stage};
use super::run::{End, Launch, Limit, Limits, Run, Runner, Task};
use super::tools::one_line;
use crate::settings::Settings;
use crate::verdict::{Mark, Stopped, Usage, Verdict, excerpt};

/// What runtimes say when they are refused something, which they then never came to use.
const REFUSALS: [(&str, Limit); 6] = [
    ("std::bad_alloc", Limit::Memory),
    ("MemoryError", Limit::Memory),
    ("memory allocation of", Limit::Memory),
    ("OutOfMemory", Limit::Memory),
    ("File too large", Limit::Output),
    ("No space left on device", Limit::Files),
];

/// Of the output of a run that failed, which may be a flood.
const OUTPUT_BYTES_KEPT: usize = 16 << 10;

pub struct Program(pub(super) Result<Built, BuildFailure>);

pub struct Built {
    pub launch: Launch,
    pub compiler: Arc<Compiler>,
    /// The name of the file that starts it.
    pub entry: PathBuf,
}

/// The output of a run that ended well, or else its mark; and what the run cost.
type Attempt = (Result<Vec<u8>, Mark>, Option<Usage>);

impl Program {
    pub fn time_limit(&self, settings: &Settings) -> Duration {
        settings.time_limit_for(self.language())
    }

    /// Empty if it could not be built.
    pub fn language(&self) -> &str {
        self.0.as_ref().map_or("", |built| &built.compiler.language)
    }

    pub fn compiler_message(&self) -> Option<&str> {
        self.0.as_ref().err()?.compiler_message.as_deref()
    }

    pub fn run(
        &self,
        input: &[u8],
        settings: &Settings,
        runner: &mut Runner,
    ) -> Result<Attempt, Stopped> {
        let Built { launch, compiler, entry } = match &self.0 {
            Ok(built) => built,
            Err(failure) => return Ok((Err(failure.mark.clone()), None)),
        };
        let limits = Limits::for_programs(settings, &compiler.language);
        let run = match runner.run(Task { input, ..Task::new(launch, limits) })? {
            Ok(run) if run.end == End::Exited(0) => return Ok((Ok(run.output), Some(run.usage))),
            Ok(run) => run,
            Err(error) => return Ok((Err(Verdict::JudgeError.because(error)), None)),
        };
        let mark = match compiler.own_fault(Stage::Run, &run, entry, limits, runner)? {
            Some(reason) => Verdict::JudgeError.because(reason),
            None => mark_of_failure(&run, &limits),
        };
        let output = Some(excerpt(&run.output, OUTPUT_BYTES_KEPT));
        Ok((Err(Mark { output, ..mark }), Some(run.usage)))
    }
}

fn mark_of_failure(run: &Run, limits: &Limits) -> Mark {
    let last_words = run.last_words();
    let refused = REFUSALS.iter().find(|(words, _)| last_words.contains(words));
    let exceeded = match run.end {
        End::Exceeded(limit) => Some(limit),
        _ => refused.map(|&(_, limit)| limit),
    };
    let mut reason = exceeded.map_or(run.end, End::Exceeded).describe(limits);
    if !matches!(run.end, End::Exceeded(_)) && !last_words.is_empty() {
        reason = format!("{reason}: {}", one_line(last_words));
    }
    // The JVM reports on standard output that it could not get memory for itself.
    let is_starved =
        String::from_utf8_lossy(&run.output).contains("insufficient memory for the Java");
    if let Some(flag) =
        limits.ulimit_to_blame(exceeded.or(is_starved.then_some(Limit::Memory)), run.usage)
    {
        return Verdict::JudgeError
            .because(format!("flowd runs under `ulimit {flag}`, which may be why it {reason}"));
    }
    let verdict = match exceeded {
        Some(Limit::Cpu | Limit::Wall) => Verdict::TimeLimit,
        Some(Limit::Memory) => Verdict::MemoryLimit,
        Some(Limit::Output | Limit::Files) => Verdict::OutputLimit,
        None if last_words.contains("error while loading shared libraries") => Verdict::JudgeError,
        None => Verdict::RuntimeError,
    };
    verdict.because(reason)
}
