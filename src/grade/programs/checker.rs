//! A problem's own checker, in testlib's or Kattis's protocol. It is the teacher's, so it is trusted.

use std::fs;
use std::path::Path;

use anyhow::{Result, anyhow};

use super::build::{Builder, Launch};
use super::one_line;
use super::runner::{Run, Runner, Task};
use super::source::headers_beside;
use super::warden::{Budget, End};
use crate::grade::verdict::{Mark, Stopped, Verdict};
use crate::text::{as_judges_send, printable};

#[derive(Clone, Copy, Debug, PartialEq, clap::ValueEnum)]
pub enum Protocol {
    /// `checker input output answer`; 0 is right
    Testlib,
    /// `checker input answer feedback_dir/ < output`; 42 is right, 43 wrong
    Kattis,
}

pub struct Checker {
    launch: Launch,
    budget: Budget,
    /// Unknown if the checker made no sense in either.
    protocol: Option<Protocol>,
    mentions_testlib: bool,
}

impl Checker {
    pub fn build(
        path: &Path,
        protocol: Option<Protocol>,
        builder: &Builder,
        runner: &mut Runner,
    ) -> Result<Self> {
        let unusable = |why: String| anyhow!("cannot use the checker {}: {why}", printable(path));
        let content = fs::read(path).map_err(|error| unusable(error.to_string()))?;
        // Checkers come with a `testlib.h` or a `validate.h` beside them.
        let headers = headers_beside(path);
        let budget = builder.tool_budget();
        let launch = builder.build(path, &headers, &budget, None, runner)?;
        let launch = launch
            .map_err(|unbuilt| unusable(unbuilt.compiler_message.unwrap_or(unbuilt.mark.reason)))?;
        let mentions_testlib = content.windows(7).any(|word| word == b"testlib");
        Ok(Self { launch, budget, protocol, mentions_testlib })
    }

    /// Tries to tell the protocol from how the checker judges a case's own answer. Returns whether it is known.
    pub fn learn_protocol(
        &mut self,
        input: &[u8],
        answer: &[u8],
        runner: &mut Runner,
    ) -> Result<bool, Stopped> {
        if self.protocol.is_some() {
            return Ok(true);
        }
        let input = as_judges_send(input);
        let mut status = |protocol, output| {
            Ok(self.run(protocol, &input, output, answer, runner)?.ok().map(|run| run.end))
        };
        let accepts = Some(End::Exited(0));
        // Exiting 0 whatever it is given is how a broken Kattis checker behaves.
        self.protocol = if matches!(status(Protocol::Kattis, answer)?, Some(End::Exited(42 | 43))) {
            Some(Protocol::Kattis)
        } else if self.mentions_testlib
            || (status(Protocol::Testlib, answer)? == accepts
                && status(Protocol::Testlib, b"")? != accepts)
        {
            Some(Protocol::Testlib)
        } else {
            None
        };
        Ok(self.protocol.is_some())
    }

    pub fn judge(
        &self,
        input: &[u8],
        output: &[u8],
        answer: &[u8],
        runner: &mut Runner,
    ) -> Result<Mark, Stopped> {
        let Some(protocol) = self.protocol else {
            let reason = "the checker works in neither testlib's protocol nor Kattis's; name one with --checker-protocol";
            return Ok(Verdict::JudgeError.because(reason));
        };
        let run = match self.run(protocol, input, output, answer, runner)? {
            Ok(run) => run,
            Err(error) => return Ok(Verdict::JudgeError.because(format!("the checker: {error}"))),
        };
        let (verdict, finding) = match (protocol, run.end) {
            (Protocol::Testlib, End::Exited(0)) | (Protocol::Kattis, End::Exited(42)) => {
                return Ok(Mark::of(Ok(())));
            }
            (Protocol::Testlib, End::Exited(1 | 2 | 4 | 8))
            | (Protocol::Kattis, End::Exited(43)) => {
                (Verdict::Wrong, "the checker rejects it".into())
            }
            (Protocol::Testlib, End::Exited(7)) => {
                (Verdict::Wrong, "the checker gives partial points".into())
            }
            (_, end) => {
                (Verdict::JudgeError, format!("the checker {}", end.describe(&self.budget)))
            }
        };
        let printed = String::from_utf8_lossy(&run.output);
        let messages = [&run.feedback.start, &run.errors.start, &*printed];
        Ok(match messages.into_iter().find(|message| !message.trim().is_empty()) {
            Some(message) => verdict.because(format!("{finding}: {}", one_line(message))),
            None => verdict.because(finding),
        })
    }

    fn run(
        &self,
        protocol: Protocol,
        input: &[u8],
        output: &[u8],
        answer: &[u8],
        runner: &mut Runner,
    ) -> Result<Result<Run, String>, Stopped> {
        let (output, answer) = (as_judges_send(output), as_judges_send(answer));
        let files = [("input", input), ("answer", &answer), ("output", &output)];
        let (arguments, files, input) = match protocol {
            Protocol::Testlib => (["input", "output", "answer"], &files[..], &[][..]),
            Protocol::Kattis => (["input", "answer", "./"], &files[..2], &*output),
        };
        runner.run(Task {
            launch: &self.launch,
            arguments: &arguments,
            input,
            files,
            budget: self.budget,
        })
    }
}
