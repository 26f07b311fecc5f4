//! Making the programs and the checker ready to run.

use std::path::PathBuf;

use anyhow::{Result, anyhow, bail};
use problems::text::{as_judges_send, printable};
use rayon::prelude::*;

use super::members::{Class, Member, Work};
use crate::cases::suite::Suite;
use crate::cases::survey::Survey;
use crate::files::listing::{PassedOver, Why};
use crate::fingerprint::{Fingerprint, Hasher};
use crate::programs::{Builder, Checker, Program, Protocol, Runner, Sample, Sandbox, Source};
use crate::progress;
use crate::regrade::Regrade;

/// What is to be graded, and with what.
pub struct Request {
    pub suite: PathBuf,
    pub outputs: Vec<PathBuf>,
    pub programs: Vec<PathBuf>,
    pub solution: Option<PathBuf>,
    pub checker: Option<PathBuf>,
    pub checker_protocol: Option<Protocol>,
    /// For each case, unless the checker is not for it.
    pub checker_arguments: Vec<Option<Vec<String>>>,
    /// For regrading.
    pub case_fingerprints: Vec<Option<Fingerprint>>,
    pub sandbox: bool,
    /// The folder for the report, which the sandbox hides too.
    pub report: Option<PathBuf>,
    /// With `--class`, all that holds the students' names and work, which it hides as well.
    pub class_files: Vec<PathBuf>,
}

pub fn prepare(
    class: &mut Class,
    sources: Vec<(String, Source)>,
    mut builder: Builder,
    request: &Request,
    suite: &Suite,
    survey: &Survey,
) -> Result<()> {
    let runs_programs = !sources.is_empty() || request.solution.is_some();
    if let Some(sign) = suite.sign_of_interaction().filter(|_| runs_programs) {
        bail!(
            "{} shows that the problem is interactive, and flowd cannot run programs on such a problem",
            printable(sign)
        );
    }
    for (name, source) in &sources {
        builder.prepare(source)?;
        let rival = |path: &PathBuf| PassedOver { path: path.clone(), why: Why::SecondProgram };
        class.passed_over.extend(source.rivals.iter().map(|path| rival(path).within(name)));
    }
    if runs_programs && let Some(sandbox) = sandbox(request, suite)? {
        builder.confine_to(sandbox);
    }
    // Of the programs that decide what is right.
    let mut judges = Hasher::default();
    if let Some(path) = &request.solution {
        let _spinner = progress::spinner("Compiling the solution");
        let (solution, fingerprint) = builder.own_program(path, &mut Runner::new(survey.stop))?;
        judges.add(fingerprint);
        class.solution = Some(solution);
    }
    if let Some(path) = &request.checker {
        let _spinner = progress::spinner("Preparing the checker");
        let runner = &mut Runner::new(survey.stop);
        let mut checker = Checker::build(path, request.checker_protocol, &builder, runner)?;
        checker.try_on(samples(request, class.solution.as_ref(), suite, survey), runner)?;
        judges.add(checker.fingerprint());
        class.checker = Some(checker);
    }
    if let Some(folder) = &request.report {
        class.regrade = Regrade::open(folder, &request.case_fingerprints, judges.finish());
    }
    let bar = progress::bar("Compiling", sources.len());
    let build = |(name, source)| {
        let fingerprint = builder.fingerprint(&source);
        let work = match fingerprint.as_ref().and_then(|known| class.regrade.finished(known)) {
            Some(build) => Work::Unchanged(build.clone()),
            None => Work::Program(builder.program(&source, &mut Runner::new(survey.stop))?),
        };
        bar.inc(1);
        Ok(Member { fingerprint, choice: source.choice(), ..Member::new(name, work) })
    };
    let built: Result<Vec<_>> = sources.into_par_iter().with_max_len(1).map(build).collect();
    class.members.extend(built?);
    Ok(())
}

fn sandbox(request: &Request, suite: &Suite) -> Result<Option<Sandbox>> {
    if !request.sandbox {
        eprintln!("flowd: the programs run with your own rights; --sandbox confines them");
        return Ok(None);
    }
    let named = [&request.suite].into_iter().chain(&request.report).chain(&request.checker);
    let named = named
        .chain(&request.outputs)
        .chain(&request.programs)
        .chain(&request.solution)
        .chain(&request.class_files)
        .map(AsRef::as_ref);
    let secrets: Vec<_> = named.chain(suite.folder.roots()).collect();
    Sandbox::new(&secrets).map(Some).map_err(|error| match request.class_files.is_empty() {
        true => error,
        false => anyhow!("{error:#}; --no-sandbox runs the programs with your own rights"),
    })
}

/// Cases to try the checker on. The solution gives the answers that the suite lacks.
fn samples(
    request: &Request,
    solution: Option<&Program>,
    suite: &Suite,
    survey: &Survey,
) -> impl Iterator<Item = Sample> {
    let read = |path| suite.folder.read(path, &survey.rules.limits).ok();
    let mut runner = Runner::new(survey.stop);
    suite.cases.iter().zip(&request.checker_arguments).filter_map(move |(case, arguments)| {
        let (arguments, input) = (arguments.clone()?, read(&case.input)?);
        let answer = match case.answers.first() {
            Some(path) => read(path)?,
            None => solution?
                .run(&as_judges_send(&input), &survey.rules.grade, &mut runner)
                .ok()?
                .0
                .ok()?,
        };
        Some(Sample { input, answer, arguments })
    })
}
