//! `flowd grade`.

mod args;
mod class;

pub use args::GradeArgs;

use std::fs;
use std::path::Path;
use std::sync::atomic::Ordering;

use anyhow::{Context, Result, bail, ensure};
use problems::job::Job;
use problems::text::printable;
use suite::cases::handmade;
use suite::cases::suite::Suite;
use suite::cases::survey::KindChoice;
use suite::class::enrol::enrol;
use suite::class::members::Class;
use suite::class::prepare::Request;
use suite::files::archive;
use suite::files::bundle::Bundle;
use suite::grader::{Grader, Solve};
use suite::package_check::PackageCheck;
use suite::plan::Plan;
use suite::progress;
use suite::report::Report;
use suite::settings::Rules;

use self::class::Course;
use super::terminal::{catch_interrupts, print};
use crate::config::Config;
use crate::exit::Exit;

pub fn grade(args: GradeArgs, config: Config) -> Result<Exit> {
    let interrupted = catch_interrupts()?;
    let stop = || interrupted.load(Ordering::Relaxed);
    let threads = args.workers.unwrap_or(config.workers()).get();
    rayon::ThreadPoolBuilder::new().num_threads(threads).build_global()?;

    let (suite, plan) = open_suite(&args, &config.rules(), &stop)?;
    suite.folder.refusals.iter().for_each(|refusal| eprintln!("flowd: {refusal}"));
    if let Some(folder) = &args.report {
        args.class.admit_report_in(folder)?;
        fs::create_dir_all(folder)
            .with_context(|| format!("cannot create {}", printable(folder)))?;
    }
    let solve = |_: &Path, job: Job, solver: &mut _| job.solve(solver, config.time_limit, stop);
    if args.check_package {
        return check_package(&args, &suite, plan, &solve, &stop);
    }
    let grader = Grader::new(&suite, &plan, &solve, &stop)?;
    let course = Course::open(&args.class, &args.request(), &config.grade)?;
    let (survey, request) = (plan.survey(&stop), || request(&args, &suite, &plan, &grader));
    let class = match &course {
        _ if suite.cases.is_empty() => Class::default(),
        Some(course) => course.enrol(request()?, &suite, &survey)?,
        None => enrol(&request()?, &suite, &survey)?,
    };
    args.class.admit(&class)?;

    let report = grade_and_report(&args, &suite, &grader, &class)?;
    if let Some(why) = report.emptiness() {
        bail!("{}: {why}", printable(&args.suite));
    }
    args.class.write_for_gradescope(&report)?;
    let mut passes = report.passes() && suite.folder.refusals.is_empty();
    if let Some(course) = course {
        let results = course.write_results(&report, args.report.as_deref())?;
        print(&results.summary)?;
        passes &= results.is_complete;
    } else {
        print(&report.choices())?;
    }
    Ok(if passes { Exit::Well } else { Exit::Failed })
}

fn check_package(
    args: &GradeArgs,
    suite: &Suite,
    mut plan: Plan,
    solve: &Solve,
    stop: &(dyn Fn() -> bool + Sync),
) -> Result<Exit> {
    let request = request(args, suite, &plan, &Grader::new(suite, &plan, solve, stop)?)?;
    let check = PackageCheck::begin(suite, &mut plan, &request, stop)?;
    let grader = Grader::new(suite, &plan, solve, stop)?;
    let report = grade_and_report(args, suite, &grader, &check.class)?;
    let findings = check.end(&report);
    print(&format!("\n{}", findings.text()))?;
    if let Some(path) = args.report.as_ref().map(|folder| folder.join("flowd-package-check.txt")) {
        fs::write(&path, findings.text())
            .with_context(|| format!("cannot write {}", printable(&path)))?;
    }
    Ok(if findings.passes() && suite.folder.refusals.is_empty() {
        Exit::Well
    } else {
        Exit::Failed
    })
}

fn grade_and_report(
    args: &GradeArgs,
    suite: &Suite,
    grader: &Grader,
    class: &Class,
) -> Result<Report> {
    let bar = progress::bar("Grading cases", suite.cases.len());
    let mut report = grader.grade(class, args.write_missing, &|| bar.inc(1));
    let written = args.report.as_deref().map_or(Ok(()), |folder| {
        // A run that was stopped still gets its report, with fewer pictures.
        let _ = grader.illustrate(&mut report);
        write_files(&report, folder)?;
        class.regrade.save().with_context(|| format!("cannot write in {}", printable(folder)))
    });
    drop(bar);

    let report_folder = args.report.as_deref().filter(|_| written.is_ok());
    print(&report.for_terminal(&args.suite, report_folder))?;
    written?;
    ensure!(!report.is_partial(), "interrupted, so the report is partial");
    Ok(report)
}

fn open_suite(
    args: &GradeArgs,
    rules: &Rules,
    stop: &(dyn Fn() -> bool + Sync),
) -> Result<(Suite, Plan)> {
    let _spinner = progress::spinner("Reading the suite");
    let shown = printable(&args.suite);
    let real = args.suite.canonicalize().with_context(|| format!("cannot read {shown}"))?;
    let mut name = args.suite.file_name().or(real.file_name()).unwrap_or_default();
    if !real.is_dir() {
        name = archive::stem(name).filter(|_| real.is_file()).with_context(|| {
            format!(
                "{shown}: expected a folder, .zip, .kpp or .tar.gz; `flowd solve` takes a single input"
            )
        })?;
        ensure!(
            !args.write_missing,
            "--write-missing cannot write into an archive; unpack {shown} first"
        );
    }
    // Students' files are not cases, even where they lie in the suite's folder.
    let handed_in = args.outputs.iter().chain(&args.programs).chain(&args.checker);
    let handed_in = handed_in.chain(&args.solution).chain(args.class.files());
    let handed_in: Vec<_> = handed_in.filter_map(|path| path.canonicalize().ok()).collect();
    let (folder, listing) = Bundle::open(&args.suite, &handed_in, &rules.grade)?;
    if let (None, [refusal]) = (&folder.path, &folder.refusals[..]) {
        bail!("{refusal}");
    }
    let mut suite = Suite::pair(folder, name, listing);
    let named = if let Some(KindChoice::Named(kind)) = args.kind { Some(kind) } else { None };
    handmade::pair(&mut suite, named, &rules.limits);
    let plan = Plan::settle(&mut suite, rules, &args.settings(), stop)?;
    ensure!(plan.faults.is_empty(), "{}", plan.faults.join("\n"));
    ensure!(
        args.checker_protocol.is_none() || plan.checker()?.is_some(),
        "--checker-protocol needs --checker, or a suite that names a checker"
    );
    Ok((suite, plan))
}

/// The suite's own checker is built only if it will be asked.
fn request(args: &GradeArgs, suite: &Suite, plan: &Plan, grader: &Grader) -> Result<Request> {
    let mut request = args.request();
    if args.names_submissions() {
        ensure!(plan.obstacles.is_empty(), "{}", plan.obstacles.join("\n"));
        if !grader.solves_all()
            && let Some(checker) = plan.checker()?
        {
            request.checker = Some(checker.find(suite)?);
            request.checker_protocol = checker.protocol;
        }
        request.checker_arguments = plan.checker_arguments();
        if grader.solves_all() && request.solution.take().is_some() {
            eprintln!(
                "flowd: the solution is not used, because flowd solves this problem; --kind none uses it"
            );
        }
        // An answer that is written on the way would be missing from its case's fingerprint, and a
        // package's solutions must be timed afresh.
        if args.report.is_some() && !args.write_missing && !args.check_package {
            request.case_fingerprints = grader.case_fingerprints();
        }
    }
    Ok(request)
}

fn write_files(report: &Report, folder: &Path) -> Result<()> {
    for (name, content) in report.files() {
        let path = folder.join(name);
        fs::write(&path, content).with_context(|| format!("cannot write {}", printable(&path)))?;
    }
    let pages = folder.join("feedback");
    report.write_feedback(&pages).with_context(|| format!("cannot write {}", printable(&pages)))
}
