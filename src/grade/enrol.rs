//! Gathering the class that the flags name: folders of outputs, programs and the checker.

use std::collections::HashSet;
use std::path::{Path, PathBuf};

use anyhow::{Context, Result, ensure};

use super::Args;
use super::class::{Class, Member, Work};
use super::folder::{PassedOver, Why};
use super::labels::labels;
use super::outputs::CaseIndex;
use super::parallel;
use super::programs::{Builder, Checker, Runner, Sandbox};
use super::role::{Role, role};
use super::suite::Suite;
use super::survey::Survey;
use crate::text::printable;

/// How many cases a checker is tried on, in case the first have empty answers.
const CHECKER_TRIALS: usize = 5;

pub fn enrol(args: &Args, suite: &Suite, survey: &Survey) -> Result<Class> {
    let mut class = Class::default();
    let mut builder = Builder::new(&survey.config.grade);
    let mut pass_over =
        |path: &Path, why| class.passed_over.push(PassedOver { path: path.into(), why });

    let (mut folders, mut programs) = (Vec::new(), Vec::new());
    for (given, real) in distinct(&args.outputs)? {
        if real.is_dir() {
            folders.push(real);
        } else {
            let is_clutter = matches!(
                role(real.file_name().unwrap_or_default().as_ref()),
                Role::Aside | Role::Transient | Role::Own
            );
            ensure!(
                is_clutter,
                "--outputs takes a folder for each student, and {} is a file",
                printable(given)
            );
            pass_over(given, Why::NoCase);
        }
    }
    for (given, real) in distinct(&args.programs)? {
        match builder.locate(&real)? {
            Some(program) => programs.push((real, program)),
            None => pass_over(given, Why::NotProgram),
        }
    }
    ensure!(folders.is_empty() == args.outputs.is_empty(), "--outputs names no folder");
    ensure!(programs.is_empty() == args.programs.is_empty(), "--programs names no program");
    programs
        .iter()
        .map(|(_, program)| program)
        .chain(&args.checker)
        .try_for_each(|path| builder.prepare(path))?;

    let paths = folders.iter().chain(programs.iter().map(|(named, _)| named));
    let mut names = labels(&paths.map(AsRef::as_ref).collect::<Vec<_>>()).into_iter();
    if !folders.is_empty() {
        let index = CaseIndex::of(&suite.cases);
        for (folder, name) in folders.iter().zip(&mut names) {
            let (outputs, unused) = index.match_folder(folder)?;
            let in_folder =
                |file: PassedOver| PassedOver { path: Path::new(&name).join(file.path), ..file };
            class.passed_over.extend(unused.into_iter().map(in_folder));
            class.members.push(Member { name, work: Work::Outputs(outputs) });
        }
    }

    let sandbox = if programs.is_empty() { None } else { sandbox(args, suite)? };
    let mut runners: Vec<_> = (0..survey.threads).map(|_| Runner::new(survey.stop)).collect();
    if let Some(path) = &args.checker {
        let checker = Checker::build(path, args.checker_protocol, &builder, &mut runners[0])?;
        class.checker = Some(tried_on(suite, checker, survey, &mut runners[0])?);
    }
    let built = parallel::try_map(&mut runners, &programs, |runner, (_, program)| {
        builder.program(program, sandbox.as_ref(), runner)
    })?;
    class.members.extend(
        names.zip(built).map(|(name, program)| Member { name, work: Work::Program(program) }),
    );
    Ok(class)
}

/// Each path once, as given and made absolute. A link keeps its own name, which may be a student's.
fn distinct(paths: &[PathBuf]) -> Result<Vec<(&Path, PathBuf)>> {
    let mut seen = HashSet::new();
    let mut found = Vec::new();
    for given in paths {
        let real =
            given.canonicalize().with_context(|| format!("cannot read {}", printable(given)))?;
        let absolute = if given.file_name().is_some() { std::path::absolute(given)? } else { real };
        found.extend(seen.insert(absolute.clone()).then_some((given.as_path(), absolute)));
    }
    Ok(found)
}

fn sandbox(args: &Args, suite: &Suite) -> Result<Option<Sandbox>> {
    if !args.sandbox {
        eprintln!("flowd: the programs run with your own rights; --sandbox confines them");
        return Ok(None);
    }
    let named =
        [&args.suite, &suite.folder.path].into_iter().chain(&args.report).chain(&args.checker);
    let secrets: Vec<_> =
        named.chain(&args.outputs).chain(&args.programs).map(AsRef::as_ref).collect();
    Sandbox::new(&secrets).map(Some)
}

fn tried_on(
    suite: &Suite,
    mut checker: Checker,
    survey: &Survey,
    runner: &mut Runner,
) -> Result<Checker> {
    let read = |path| suite.folder.read(path, &survey.config.limits).ok();
    let samples = suite
        .cases
        .iter()
        .filter_map(|case| Some((read(case.answers.first()?)?, read(&case.input)?)));
    for (answer, input) in samples.take(CHECKER_TRIALS) {
        if checker.learn_protocol(&input, &answer, runner)? {
            break;
        }
    }
    Ok(checker)
}
