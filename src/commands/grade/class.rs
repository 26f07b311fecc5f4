//! `flowd grade --class` and `--gradescope`: from a platform's download to what it takes back.

use std::fs;
use std::path::{Path, PathBuf};

use anyhow::{Context, Result, ensure};
use problems::text::printable;
use suite::cases::suite::Suite;
use suite::cases::survey::Survey;
use suite::class::course::{self, HandedIn};
use suite::class::download::Download;
use suite::class::enrol::is_suite;
use suite::class::members::Class;
use suite::class::prepare::Request;
use suite::files::dir::parent;
use suite::gradebook::{self, CLASS_FILES, Gradebook, Results, gradescope};
use suite::progress;
use suite::report::Report;
use suite::settings::Settings;

use crate::commands::choice::one_of;

const HEADING: &str = "Grading a class";

const HANDED_IN: &[(&str, HandedIn, &str)] = &[
    ("programs", HandedIn::Programs, "each student's program is built and run"),
    ("outputs", HandedIn::Outputs, "each student handed in a file for each case"),
];

#[derive(clap::Args)]
pub struct ClassArgs {
    /// Grade a download from Moodle, Canvas, Blackboard, Brightspace, GitHub Classroom or
    /// Gradescope, or a folder or archive with an entry for each student
    #[arg(id = "class", long, value_name = "DOWNLOAD", conflicts_with_all = ["programs", "outputs"])]
    #[arg(help_heading = HEADING)]
    pub download: Option<PathBuf>,
    /// What the students handed in [default: programs]
    #[arg(long = "as", value_name = "WHAT", requires = "class", value_parser = one_of(HANDED_IN))]
    #[arg(help_heading = HEADING)]
    handed_in: Option<HandedIn>,
    /// Copy the platform's CSV sheet to the report's gradebook.csv, with the grades filled in
    #[arg(long, value_name = "FILE", requires_all = ["class", "report"])]
    #[arg(help_heading = HEADING)]
    gradebook: Option<PathBuf>,
    /// The sheet's column for the grades [default: the only one that could be meant]
    #[arg(long, value_name = "NAME", requires = "gradebook")]
    #[arg(help_heading = HEADING)]
    column: Option<String>,
    /// Write one submission's results.json, as a Gradescope autograder must
    #[arg(long, value_name = "FILE", conflicts_with = "class")]
    #[arg(help_heading = HEADING)]
    gradescope: Option<PathBuf>,
}

/// A download, and the sheet for its grades.
pub struct Course {
    handed_in: HandedIn,
    download: Download,
    gradebook: Option<Gradebook>,
}

impl Course {
    /// None without `--class`.
    pub fn open(args: &ClassArgs, request: &Request, settings: &Settings) -> Result<Option<Self>> {
        let Some(path) = &args.download else { return Ok(None) };
        let _spinner = progress::spinner("Reading the download");
        let suite = request.suite.canonicalize()?;
        let written = request.report.iter().flat_map(|folder| {
            ["", "feedback"].into_iter().chain(CLASS_FILES).map(|name| folder.join(name))
        });
        let sheet = args.gradebook.as_ref().and_then(|sheet| sheet.canonicalize().ok());
        ensure!(
            sheet.is_none() || written.clone().all(|file| file.canonicalize().ok() != sheet),
            "the report would overwrite your sheet; move the sheet, or name another folder with --report"
        );
        let teachers = written.chain(request.checker.clone()).chain(args.gradebook.clone());
        let teachers: Vec<_> = teachers.filter_map(|path| path.canonicalize().ok()).collect();
        let is_teachers = |entry: &Path| {
            is_suite(entry, &suite)
                || entry.canonicalize().is_ok_and(|real| teachers.contains(&real))
        };
        let mut download = Download::open(path, &is_teachers, settings)?;
        let Download { platform, students, .. } = &mut download;
        let open = |sheet| Gradebook::open(sheet, args.column.as_deref(), *platform, students);
        let gradebook = args.gradebook.as_deref().map(open).transpose()?;
        gradebook.iter().for_each(|gradebook| gradebook.complete(students, *platform));
        let handed_in = args.handed_in.unwrap_or_default();
        Ok(Some(Self { handed_in, download, gradebook }))
    }

    pub fn enrol(&self, mut request: Request, suite: &Suite, survey: &Survey) -> Result<Class> {
        request.class_files.push(self.download.scratch.path().into());
        course::enrol(&self.download, self.handed_in, &request, suite, survey)
    }

    pub fn write_results(&self, report: &Report, folder: Option<&Path>) -> Result<Results> {
        let results = gradebook::results(&self.download, self.gradebook.as_ref(), report, folder)?;
        if let Some(folder) = folder {
            results
                .files
                .iter()
                .try_for_each(|(name, content)| write(&folder.join(name), content))?;
        }
        Ok(results)
    }
}

impl ClassArgs {
    /// The files that hold the students' names and work.
    pub fn files(&self) -> impl Iterator<Item = &PathBuf> {
        self.download.iter().chain(&self.gradebook)
    }

    /// Any other run would replace the students' pages, and leave their grades beside its own report.
    pub fn admit_report_in(&self, folder: &Path) -> Result<()> {
        let [scores, ..] = CLASS_FILES;
        ensure!(
            self.download.is_some() || !folder.join(scores).exists(),
            "{} holds a class's results; give --report another folder",
            printable(folder)
        );
        Ok(())
    }

    /// Fails before a run whose results could not be written.
    pub fn admit(&self, class: &Class) -> Result<()> {
        ensure!(
            self.gradescope.is_none() || class.members.len() == 1,
            "--gradescope takes one submission, as in --programs /autograder/submission; found {}",
            class.members.len()
        );
        Ok(())
    }

    pub fn write_for_gradescope(&self, report: &Report) -> Result<()> {
        self.gradescope.iter().try_for_each(|path| write(path, &gradescope::render(report)))
    }
}

fn write(path: &Path, content: &[u8]) -> Result<()> {
    let written = fs::create_dir_all(parent(path)).and_then(|()| fs::write(path, content));
    written.with_context(|| format!("cannot write {}", printable(path)))
}
