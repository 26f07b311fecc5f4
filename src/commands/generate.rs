//! `flowd generate`: writes a seeded suite of cases, each with its proved answer.

use std::fs::{self, File};
use std::io::{self, Write};
use std::path::{Path, PathBuf};

use anyhow::{Context, Result, anyhow, bail};
use problems::generate::{Caps, Generator};
use problems::job::Format;
use problems::kinds;
use problems::settings::{self, Layers};
use problems::text::{counted, printable};

use crate::exit::Exit;

#[derive(clap::Args)]
#[command(after_help = "\
Examples:
  flowd generate cses-1694 --out suite/
  flowd generate course/flowd.toml --out suite/ --seed 7 --nodes 50

The suite has corner cases, shapes that break the usual wrong solutions, and random cases. Each is \
named for what it tests. No file is overwritten.")]
pub struct GenerateArgs {
    #[command(flatten)]
    cases_of: CaseArgs,
    /// The folder to write NAME.in and NAME.ans into
    #[arg(long, value_name = "FOLDER")]
    out: PathBuf,
    /// How many cases to write [default: one of each shape, and 16 random ones]
    #[arg(long, value_name = "N", value_parser = clap::value_parser!(u32).range(1..=100_000))]
    cases: Option<u32>,
}

/// Which cases to make.
#[derive(clap::Args)]
pub struct CaseArgs {
    /// A kind (see `flowd kinds`), or a flowd.toml that describes a format
    #[arg(value_name = "KIND|flowd.toml")]
    kind: PathBuf,
    /// The same seed gives the same cases
    #[arg(long, value_name = "N", default_value = "1")]
    pub seed: u64,
    /// The most nodes, or nodes on each side, or squares of a board [default: the judge's bound]
    #[arg(long, value_name = "N", value_parser = clap::value_parser!(u32).range(1..=4_000_000))]
    nodes: Option<u32>,
    /// The most arcs [default: the judge's bound]
    #[arg(long, value_name = "N", value_parser = clap::value_parser!(u32).range(1..=20_000_000))]
    arcs: Option<u32>,
    /// The largest capacity, cost, supply or limit [default: the judge's bounds]
    #[arg(long, value_name = "N", value_parser = clap::value_parser!(i64).range(1..))]
    max_number: Option<i64>,
}

impl CaseArgs {
    pub fn generator(&self) -> Result<Generator> {
        let caps = Caps { nodes: self.nodes, arcs: self.arcs, number: self.max_number };
        let generator = match self.settings()? {
            Some(settings) => Generator::of_settings(settings, caps),
            None => kinds::parse_name(&self.kind.to_string_lossy())
                .and_then(|it| Generator::of_kind(it, caps)),
        };
        generator.map_err(|cause| anyhow!(cause))
    }

    /// The flowd.toml that stands in place of a kind, if one does.
    pub fn settings_file(&self) -> Option<&Path> {
        let is_kind = self.kind.to_str().and_then(kinds::named).is_some();
        let is_file = self.kind.is_file() || self.kind.extension().is_some_and(|it| it == "toml");
        (is_file && !is_kind).then_some(&self.kind)
    }

    pub fn settings(&self) -> Result<Option<Layers>> {
        let Some(path) = self.settings_file() else { return Ok(None) };
        let mut layers = Layers::default();
        File::open(path)
            .and_then(|file| layers.read_file(path, file))
            .with_context(|| format!("cannot read {}", printable(path)))?;
        Ok(Some(layers))
    }
}

pub fn generate(args: &GenerateArgs) -> Result<Exit> {
    let generator = args.cases_of.generator()?;
    let cases =
        Vec::from_iter(generator.suite(args.cases_of.seed, args.cases.map(|it| it as usize)));
    let digits = cases.len().to_string().len().max(2);
    let path = |place: usize, ending| {
        args.out.join(format!("{:0digits$}-{}.{ending}", place + 1, cases[place].0))
    };
    let mut paths = (0..cases.len()).flat_map(|place| [path(place, "in"), path(place, "ans")]);
    if let Some(taken) = paths.find(|path| path.symlink_metadata().is_ok()) {
        bail!(
            "{} is there already, so nothing was written; choose another folder with --out",
            printable(taken)
        );
    }
    fs::create_dir_all(&args.out)
        .with_context(|| format!("cannot make {}", printable(&args.out)))?;
    for (place, (name, case)) in cases.iter().enumerate() {
        let proved =
            generator.prove(case).with_context(|| format!("cannot prove the case {name}"))?;
        write_new(&path(place, "in"), case.input().as_bytes())?;
        write_new(&path(place, "ans"), &proved.to_bytes(Format::Txt))?;
    }
    let flag = match args.cases_of.settings()? {
        Some(settings) => copy_settings(&settings, &args.out).map(|()| String::new())?,
        None => format!(" --kind {}", printable(&args.cases_of.kind)),
    };
    let (count, out) = (counted(cases.len(), "case"), printable(&args.out));
    writeln!(
        io::stdout(),
        "Wrote {count} to {out}. To grade with them: flowd grade {out}{flag} --programs FILE"
    )?;
    Ok(Exit::Well)
}

/// Puts the format and the rules for grading beside the cases, unless they have settings already.
fn copy_settings(settings: &Layers, folder: &Path) -> Result<()> {
    let path = folder.join(settings::FILE_NAME);
    if path.symlink_metadata().is_ok() {
        return Ok(());
    }
    let mut sections = toml::Table::new();
    for name in ["format", "grade"] {
        sections.extend(settings.section(name)?.map(|keys| (name.to_owned(), keys)));
    }
    write_new(&path, sections.to_string().as_bytes())
}

fn write_new(path: &Path, content: &[u8]) -> Result<()> {
    suite::cases::missing::write_new(path, content)
        .with_context(|| format!("cannot write {}", printable(path)))
}
