//! `flowd solve`: runs the daemon's job on each file, and prints the result.

use std::io::{self, ErrorKind, IsTerminal, Write};
use std::path::{Path, PathBuf};

use anyhow::{Result, anyhow, bail};
use flow::Solver;
use problems::job::{Failure, Format, Job, Proved};
use problems::kinds::{self, Kind};
use problems::refusal::Refusal;
use problems::settings::{Assignment, Layers};
use problems::table;

use super::choice::one_of;
use super::input::{Inputs, shown};
use crate::config::Config;
use crate::exit::Exit;

const FORMATS: &[(&str, Format, &str)] = &[
    ("txt", Format::Txt, "What the problem's judge expects; for a table, the plan in words"),
    ("value", Format::Value, "The optimum alone, or `infeasible` or `unbounded`"),
    ("json", Format::Json, "The full result, with its witness and certificate"),
    ("svg", Format::Svg, "A picture of a solved board or small network"),
    ("csv", Format::Csv, "A table's own rows, with their flows"),
];

#[derive(clap::Args)]
#[command(after_help = "\
Examples:
  flowd solve plan.xlsx                         the plan by name
  flowd solve --format csv network/             a folder of tables is one problem
  flowd solve roads.csv --set table.source=Oslo --set table.sink=Bergen
  flowd solve board.in                          the judge's answer
  flowd solve --format json network.max.gz      with the witness and certificate
  flowd solve --format svg board.in > board.svg
  flowd solve --kind cses-1694 < edges.txt      an edge list's kind must be named
  flowd solve --table cases/*.min               each file's name and optimum")]
pub struct SolveArgs {
    /// Read the files as this kind (see `flowd kinds`)
    #[arg(long, value_parser = kinds::parse_name)]
    kind: Option<&'static Kind>,
    /// What to print
    #[arg(long, default_value = "txt", value_parser = one_of(FORMATS))]
    format: Format,
    /// Print a line for each file: its name, a tab, and its optimum or `refused`
    #[arg(long, conflicts_with = "format")]
    table: bool,
    /// Which algorithms to use
    #[arg(long, default_value = "auto")]
    solver: Algorithms,
    /// A key of flowd.toml, such as table.source=Oslo
    #[arg(long, value_name = "KEY=VALUE")]
    set: Vec<Assignment>,
    /// The problem files, or folders or archives of tables; with none, or `-`, standard input
    #[arg(value_name = "FILE", default_value = "-", hide_default_value = true)]
    files: Vec<PathBuf>,
}

#[derive(Clone, Copy, clap::ValueEnum)]
enum Algorithms {
    /// The fastest for each problem
    Auto,
    /// Dinic and successive shortest paths: slow and plain, for a second opinion
    Classic,
}

/// A bad file is named, and the rest go on.
pub fn solve(args: &SolveArgs, config: &Config) -> Result<Exit> {
    let mut solver = match args.solver {
        Algorithms::Auto => Solver::new(),
        Algorithms::Classic => Solver::classic(),
    };
    let mut set = Layers::default();
    set.add_assignments(&args.set);
    table::admit_settings(&set).map_err(|refusal| anyhow!(refusal.message))?;
    let inputs = Inputs { config, kind: args.kind, set: &args.set, fallback: Layers::default() };
    let tasks = inputs.tasks(&args.files);
    let (count, mut exit, mut unreadable) = (tasks.len(), Exit::Well, 0);
    for task in tasks {
        if task.as_ref().is_ok_and(|task| task.path == Path::new("-")) && io::stdin().is_terminal()
        {
            eprintln!("Type or paste a problem, then press Ctrl-D.");
        }
        let (job, file) = match task.and_then(|task| Ok((inputs.job(&task)?, task.path))) {
            Ok(read) => read,
            Err(error) if count == 1 => return Err(error),
            Err(error) => {
                eprintln!("flowd: {error:#}");
                unreadable += 1;
                continue;
            }
        };
        let answer = job.and_then(|job| prove(job, config, &mut solver));
        let proved = admit(answer, &file, args);
        if proved.is_none() {
            exit = Exit::Failed;
        }
        match print(&file, proved, args, count > 1) {
            // A reader that has left must not change the exit status.
            Err(error) if error.kind() == ErrorKind::BrokenPipe => break,
            printed => printed?,
        }
    }
    if unreadable > 0 {
        bail!("{unreadable} of the {count} files could not be read");
    }
    Ok(exit)
}

fn prove(job: Job, config: &Config, solver: &mut Solver) -> Result<Proved, Refusal> {
    job.solve(solver, config.time_limit, || false).map_err(|failure| match failure {
        Failure::Refused(refusal) => refusal,
        Failure::Stopped => unreachable!("nothing asks it to stop"),
    })
}

/// The answer, if there is one in the format that is asked for. Says what is amiss.
fn admit(answer: Result<Proved, Refusal>, file: &Path, args: &SolveArgs) -> Option<Proved> {
    let file = shown(file);
    match answer {
        Ok(proved) if proved.offers(args.format) => {
            // The text has its warnings in it.
            if args.format != Format::Txt || args.table {
                proved
                    .warnings()
                    .iter()
                    .for_each(|warning| eprintln!("{file}: warning: {warning}"));
            }
            return Some(proved);
        }
        Ok(_) if args.format == Format::Svg => {
            let (nodes, arcs) =
                (problems::limits::MOST_DRAWN_NODES, problems::limits::MOST_DRAWN_ARCS);
            eprintln!(
                "{file}: too large to draw; a picture holds one network of up to {nodes} nodes and {arcs} arcs"
            )
        }
        Ok(proved) => {
            eprintln!("{file}: only tables have a CSV, and this is {}", proved.kind().name)
        }
        Err(refusal) => eprintln!("{file}:{refusal}"),
    }
    None
}

fn print(
    file: &Path,
    proved: Option<Proved>,
    args: &SolveArgs,
    is_one_of_several: bool,
) -> io::Result<()> {
    let mut out = io::stdout().lock();
    match proved {
        Some(proved) if args.table => writeln!(out, "{}\t{}", shown(file), proved.value())?,
        None if args.table => writeln!(out, "{}\trefused", shown(file))?,
        Some(proved) if is_one_of_several && args.format == Format::Json => {
            write!(out, "{{\"file\":{},", serde_json::Value::from(file.to_string_lossy()))?;
            proved.write(args.format, &mut WithinObject { out: &mut out, is_open: false })?
        }
        Some(proved) => proved.write(args.format, &mut out)?,
        None => {}
    }
    out.flush()
}

/// Goes on with a JSON object that has been begun, by dropping the first brace.
struct WithinObject<W> {
    out: W,
    is_open: bool,
}

impl<W: Write> Write for WithinObject<W> {
    fn write(&mut self, bytes: &[u8]) -> io::Result<usize> {
        if self.is_open || bytes.is_empty() {
            return self.out.write(bytes);
        }
        self.is_open = true;
        Ok(1)
    }

    fn flush(&mut self) -> io::Result<()> {
        self.out.flush()
    }
}
