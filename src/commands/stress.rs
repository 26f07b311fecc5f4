//! `flowd stress`: finds the smallest input on which a program fails.

use std::fmt::Write;
use std::fs;
use std::io::ErrorKind;
use std::num::NonZeroUsize;
use std::path::{Path, PathBuf};
use std::sync::atomic::Ordering;
use std::time::Duration;

use anyhow::{Context, Result, ensure};
use bytesize::ByteSize;
use problems::job::Format;
use problems::text::{counted, printable};
use problems::units;
use suite::overrides::Overrides;
use suite::programs::{Builder, Runner, Sandbox};
use suite::settings::Settings;
use suite::stress::{Failure, Outcome, Stress};
use suite::verdict::excerpt;

use super::generate::CaseArgs;
use super::terminal::{catch_interrupts, print};
use crate::config::Config;
use crate::exit::Exit;

/// Of a text, in bytes. The files hold all of it.
const MOST_SHOWN: usize = 1000;

#[derive(clap::Args)]
#[command(after_help = "\
Examples:
  flowd stress cses-1694 solution.cpp --out found/
  flowd stress course/flowd.toml solution.py --out found/ --for 10s --seed 7

The program runs on ever larger cases until it fails one, which is then shrunk until nothing more \
can go. The exit status is 1 if it failed, and 0 if the time ran out first.")]
pub struct StressArgs {
    #[command(flatten)]
    cases_of: CaseArgs,
    /// A source file or an executable, or a folder or archive that holds one
    program: PathBuf,
    /// The folder to write smallest.in, smallest.ans and smallest.svg into
    #[arg(long, value_name = "FOLDER", default_value = "found")]
    out: PathBuf,
    /// How long to look for a failure
    #[arg(long = "for", value_name = "TIME", default_value = "60s", value_parser = units::parse_time)]
    time: Duration,
    /// CPU time for each run [default: flowd.toml's, or 2s]
    #[arg(long, value_name = "TIME", value_parser = units::parse_time)]
    time_limit: Option<Duration>,
    /// Peak memory for each run [default: flowd.toml's, or 256MiB]
    #[arg(long, value_name = "SIZE", value_parser = units::parse_memory)]
    memory_limit: Option<ByteSize>,
    /// Compile and run under bubblewrap: no network, and none of your files
    #[arg(long)]
    sandbox: bool,
    /// How many cases to run at once [default: one per core]
    #[arg(long, value_name = "N")]
    workers: Option<NonZeroUsize>,
}

pub fn stress(args: &StressArgs, config: &Config) -> Result<Exit> {
    let interrupted = catch_interrupts()?;
    let stop = || interrupted.load(Ordering::Relaxed);
    let threads = args.workers.unwrap_or(config.workers()).get();
    rayon::ThreadPoolBuilder::new().num_threads(threads).build_global()?;

    let (generator, settings) = (&args.cases_of.generator()?, &args.settings(config)?);
    let mut builder = Builder::new(settings);
    if args.sandbox {
        builder.confine_to(Sandbox::new(&[&args.out])?);
    }
    let (program, _) = &builder.own_program(&args.program, &mut Runner::new(&stop))?;
    let stress = Stress { generator, program, settings, seed: args.cases_of.seed, time: args.time };
    let name = printable(&args.program);
    match stress.run(&stop)? {
        Outcome::Passed { cases, largest } => {
            ensure!(!stop(), "interrupted after {} passed", counted(cases, "case"));
            let largest = largest.context("no case ended in that time; give --for a longer one")?;
            print(&format!(
                "{name} passed {}, the largest with {largest}\n",
                counted(cases, "case")
            ))?;
            Ok(Exit::Well)
        }
        Outcome::Failed { smallest, first, is_minimal } => {
            let mut heading = format!("{name} fails on {}", smallest.case.summary());
            if first != smallest.case.summary() {
                write!(heading, ", shrunk from {first}")?;
            }
            if !is_minimal {
                heading += "; shrinking was cut short";
            }
            print(&format!("{heading}\n{}", story(&smallest)?))?;
            print(&save(&smallest, &args.out)?)?;
            Ok(Exit::Failed)
        }
    }
}

impl StressArgs {
    fn settings(&self, config: &Config) -> Result<Settings> {
        let mut settings = config.grade.clone();
        let layers = self.cases_of.settings()?.unwrap_or_default();
        layers.section::<Overrides>("grade")?.unwrap_or_default().apply_to(&mut settings);
        let Self { time_limit, memory_limit, .. } = *self;
        Overrides { time_limit, memory_limit, ..Overrides::default() }.apply_to(&mut settings);
        Ok(settings)
    }
}

/// The input, what the program printed, why that is wrong, and what is right.
fn story(failure: &Failure) -> Result<String> {
    let section = |title: &str, text: &[u8]| {
        let text = if text.trim_ascii().is_empty() {
            "(nothing)".into()
        } else {
            excerpt(text, MOST_SHOWN)
        };
        format!("\n{title}:\n  {}\n", text.replace('\n', "\n  "))
    };
    let mut story = section("Input", failure.case.input().as_bytes());
    story.extend(failure.output.as_ref().map(|output| section("It printed", output)));
    story += &section("A right answer", &failure.proved.to_bytes(Format::Txt));
    writeln!(story, "\n{}: {}", failure.mark.verdict, failure.mark.reason)?;
    Ok(story)
}

/// Replaces what an earlier run found. Returns the words for where it all is.
fn save(failure: &Failure, folder: &Path) -> Result<String> {
    let [input, answer, picture] =
        ["in", "ans", "svg"].map(|ending| folder.join(format!("smallest.{ending}")));
    let cannot = || format!("cannot write in {}", printable(folder));
    fs::create_dir_all(folder).with_context(cannot)?;
    fs::write(&input, failure.case.input()).with_context(cannot)?;
    fs::write(&answer, failure.proved.to_bytes(Format::Txt)).with_context(cannot)?;
    let mut words =
        format!("The case is {}, and its answer {}\n", printable(input), printable(answer));
    if failure.proved.offers(Format::Svg) {
        fs::write(&picture, failure.proved.to_bytes(Format::Svg)).with_context(cannot)?;
        writeln!(words, "Its picture is {}", printable(picture))?;
    } else if let Err(error) = fs::remove_file(picture) {
        ensure!(error.kind() == ErrorKind::NotFound, "{}: {error}", cannot());
    }
    Ok(words)
}
