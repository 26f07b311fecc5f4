//! `flowd grade`.

use std::fs::{self, File};
use std::io::{self, ErrorKind, Write};
use std::path::{Path, PathBuf};
use std::sync::Arc;
use std::sync::atomic::{AtomicBool, Ordering};
use std::time::{Duration, Instant};

use anyhow::{Context, Result, anyhow, bail, ensure};
use indicatif::{ProgressBar, ProgressDrawTarget, ProgressStyle};
use signal_hook::consts::{SIGINT, SIGTERM};
use tempfile::TempDir;

use super::class::Class;
use super::enrol::enrol;
use super::folder::{Folder, Scope};
use super::grader::Grader;
use super::programs::scratch_folder;
use super::survey::Survey;
use super::{Args, Report, Suite, UnpackError, archive, unpack};
use crate::cli::Exit;
use crate::config::Config;
use crate::job::{Failure, Job, Proved};
use crate::refusal::Refusal;
use crate::text::printable;

/// A run shorter than this shows no progress bar.
const PATIENCE: Duration = Duration::from_millis(500);

pub fn run(args: Args, mut config: Config) -> Result<Exit> {
    args.apply_to(&mut config.grade);
    let interrupted = catch_interrupts()?;
    let stop = || interrupted.load(Ordering::Relaxed);
    let threads = args.workers.unwrap_or(config.workers()).get();
    let survey =
        Survey { config: &config, choice: args.kind.unwrap_or_default(), threads, stop: &stop };

    let (mut suite, unpacked) = open_suite(&args, &config)?;
    if let Some(folder) = &args.report {
        fs::create_dir_all(folder)
            .with_context(|| format!("cannot create {}", printable(folder)))?;
    }
    survey.pass_over_strays(&mut suite)?;
    let class =
        if suite.cases.is_empty() { Class::default() } else { enrol(&args, &suite, &survey)? };
    let results = |_: &Path, job, solver: &mut _| solve(job, solver, &survey);
    let grader = Grader::new(&suite, survey, &results)?;

    let bar = progress_bar(suite.cases.len());
    let report = grader.grade(&class, args.write_missing, &|| advance(&bar));
    bar.finish_and_clear();
    let mut report = report?;

    let shown = report.for_terminal(unpacked.is_none().then_some(&args.suite));
    // A reader that has left must not change the exit status.
    io::stdout()
        .write_all(shown.as_bytes())
        .or_else(|e| if e.kind() == ErrorKind::BrokenPipe { Ok(()) } else { Err(e) })?;
    if let Some(folder) = &args.report {
        grader.illustrate(&mut report)?;
        write_files(&report, folder)?;
    }
    if let Some(why) = report.emptiness() {
        bail!("{}: {why}", printable(&args.suite));
    }
    Ok(if report.passes() { Exit::Well } else { Exit::Failed })
}

/// The first signal winds the run down, leaving no scratch file. The second ends it at once.
fn catch_interrupts() -> io::Result<Arc<AtomicBool>> {
    let interrupted = Arc::new(AtomicBool::new(false));
    for signal in [SIGINT, SIGTERM] {
        signal_hook::flag::register_conditional_default(signal, Arc::clone(&interrupted))?;
        signal_hook::flag::register(signal, Arc::clone(&interrupted))?;
    }
    Ok(interrupted)
}

/// An archive comes with the folder that it was unpacked in.
fn open_suite(args: &Args, config: &Config) -> Result<(Suite, Option<TempDir>)> {
    let shown = printable(&args.suite);
    let real = args.suite.canonicalize().with_context(|| format!("cannot read {shown}"))?;
    let name = args.suite.file_name().or(real.file_name()).unwrap_or_default();
    if real.is_dir() {
        let folder = Folder::open(&real).with_context(|| format!("cannot read {shown}"))?;
        let mut listing = folder.list(Scope::Tree)?;
        listing.leave_out(&submissions_inside(&real, args));
        return Ok((Suite::pair(folder, name, listing), None));
    }
    let Some(stem) = archive::stem(name).filter(|_| real.is_file()) else {
        bail!(
            "{shown}: expected a folder, .zip, .kpp or .tar.gz; `flowd solve` takes a single input"
        );
    };
    ensure!(
        !args.write_missing,
        "--write-missing cannot write into an archive; unpack {shown} first"
    );
    let file = File::open(&real).with_context(|| format!("cannot read {shown}"))?;
    let unpacked = scratch_folder().context("cannot create a temporary folder")?;
    unpack(&file, name.as_ref(), unpacked.path(), &config.grade).map_err(|error| match error {
        UnpackError::Refused(refusal) => anyhow!("{shown}: {}", refusal.message),
        UnpackError::Io(error) => anyhow!("cannot unpack {shown}: {error}"),
    })?;
    Ok((Suite::list(unpacked.path(), stem, Scope::Tree)?, Some(unpacked)))
}

/// Students' files are not cases, even where they lie in the suite's folder.
fn submissions_inside(suite: &Path, args: &Args) -> Vec<PathBuf> {
    let named = args.outputs.iter().chain(&args.programs).chain(&args.checker);
    let inside = named
        .filter_map(|path| Some(path.canonicalize().ok()?.strip_prefix(suite).ok()?.to_owned()));
    inside.filter(|path| path != Path::new("")).collect()
}

fn solve(job: Job, solver: &mut flow::Solver, survey: &Survey) -> Result<Proved, Failure> {
    let start = Instant::now();
    let is_late = || survey.config.time_limit.is_some_and(|limit| start.elapsed() > limit);
    match (job.solve(solver, &mut || (survey.stop)() || is_late()), survey.config.time_limit) {
        (Err(Failure::Stopped), Some(limit)) if is_late() => {
            Err(Failure::Refused(Refusal::out_of_time(limit)))
        }
        (result, _) => result,
    }
}

fn progress_bar(cases: usize) -> ProgressBar {
    let style = ProgressStyle::with_template("{wide_bar} {pos}/{len} cases, {eta} left");
    let bar = ProgressBar::with_draw_target(Some(cases as u64), ProgressDrawTarget::hidden());
    bar.with_style(style.expect("the template is valid"))
}

fn advance(bar: &ProgressBar) {
    if bar.is_hidden() && bar.elapsed() > PATIENCE && io::IsTerminal::is_terminal(&io::stderr()) {
        bar.set_draw_target(ProgressDrawTarget::stderr());
    }
    bar.inc(1);
}

fn write_files(report: &Report, folder: &Path) -> Result<()> {
    for (name, content) in report.files() {
        let path = folder.join(name);
        fs::write(&path, content).with_context(|| format!("cannot write {}", printable(&path)))?;
    }
    Ok(())
}
