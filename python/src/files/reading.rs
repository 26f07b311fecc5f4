//! Reads from the disk what [`lookup`] says belongs to a problem.

use std::ffi::OsString;
use std::fs::{self, File};
use std::io;
use std::path::{Path, PathBuf};

use problems::input::InputFile;
use problems::job::{self, Job};
use problems::kinds::{self, Kind, Naming};
use problems::limits::Limits;
use problems::litter::is_litter;
use problems::lookup::{self, Families, Found};
use problems::refusal::{Cause, Refusal};
use problems::settings::{Assignment, Layers};
use problems::table::{Group, Standing, Summary};
use problems::text::printable;
use pyo3::exceptions::{PyOSError, PyRuntimeError, PyValueError};
use pyo3::prelude::*;
use walkdir::WalkDir;

/// Its methods take paths that are relative to the root.
pub struct Reader {
    /// The folder where the search for settings stops.
    root: PathBuf,
    /// What messages call the root.
    shown: PathBuf,
    /// The file that was named, or `None` for the whole root.
    named: Option<OsString>,
    kind: Option<&'static Kind>,
    assignments: Vec<Assignment>,
    limits: Limits,
}

impl Reader {
    pub fn new(
        mut root: PathBuf,
        mut shown: PathBuf,
        kind: Option<&'static Kind>,
        assignments: Vec<Assignment>,
    ) -> Self {
        let named = root.file_name().filter(|_| !root.is_dir()).map(OsString::from);
        if named.is_some() {
            root.pop();
            shown.pop();
        }
        Self { root, shown, named, kind, assignments, limits: Limits::default() }
    }

    /// The problem, with the path that messages give it.
    pub fn job(&self, warnings: &mut Vec<String>) -> PyResult<(PathBuf, Job)> {
        let (folder, group) = match &self.named {
            Some(name) => (PathBuf::new(), self.with_companions(name)?),
            None => self.only_problem(warnings)?,
        };
        let first = folder.join(&group.files[0]);
        let path = self.shown.join(&first);
        if let Standing::Refused(refusal) | Standing::NoProblem(refusal) = group.standing {
            return Err(refused(&path, refusal));
        }
        let files = group.files.iter().map(|name| self.read(&folder.join(name)));
        let job =
            Job::read_files(files.collect::<PyResult<_>>()?, self.naming(&first), &self.limits);
        let job = job.map_err(|refusal| refused(&path, refusal))?;
        Ok((path, job))
    }

    fn with_companions(&self, name: &OsString) -> PyResult<Group> {
        let kin = lookup::kin(name, &self.settings(name.as_ref())?, || {
            let neighbours = fs::read_dir(self.root.join(".")).into_iter().flatten().flatten();
            Families::among(neighbours.map(|entry| entry.file_name()))
        });
        let summaries = kin.iter().filter_map(|name| self.summary(name.as_ref()).ok());
        let group = (kin.len() > 1).then(|| lookup::group_of(name, &Vec::from_iter(summaries)));
        Ok(match group.flatten() {
            // Of two sets that fit, naming one chooses it.
            Some(group) if group.files[0] == *name => {
                Group { standing: Standing::Problem, ..group }
            }
            Some(group) => group,
            None => Group { files: vec![name.clone()], standing: Standing::Problem },
        })
    }

    fn only_problem(&self, warnings: &mut Vec<String>) -> PyResult<(PathBuf, Group)> {
        let mut files = Vec::new();
        let entries = WalkDir::new(&self.root).min_depth(1).into_iter();
        for entry in entries.filter_entry(|entry| !is_litter(entry.file_name().as_ref())) {
            let entry = entry.map_err(io::Error::from)?;
            let file = entry.path().strip_prefix(&self.root).unwrap_or(entry.path());
            files.extend(
                (lookup::could_be_table(file) && entry.path().is_file()).then(|| file.to_owned()),
            );
        }
        let summaries = files.iter().map(|file| Ok((file.as_path(), self.summary(file)?)));
        let Found { mut groups, idle } =
            lookup::groups_among(summaries.collect::<PyResult<Vec<_>>>()?);
        for file in idle {
            warnings
                .push(format!("{}: this table played no part", printable(self.shown.join(file))));
        }
        if groups.len() == 1 {
            let (folder, group) = groups.remove(0);
            return Ok((folder.to_owned(), group));
        }
        let firsts = groups.iter().map(|(folder, group)| printable(folder.join(&group.files[0])));
        let found = match groups.len() {
            0 => "no tables".to_owned(),
            _ => format!("several ({})", Vec::from_iter(firsts).join(", ")),
        };
        Err(PyValueError::new_err(format!(
            "{}: expected the tables of one problem, found {found}; name one file",
            printable(&self.shown)
        )))
    }

    fn summary(&self, file: &Path) -> PyResult<Summary> {
        Ok(job::summarise(self.read(file)?, self.naming(file), &self.limits))
    }

    fn naming(&self, file: &Path) -> Naming {
        let likely = kinds::named_by_folder(&self.shown.join(file));
        Naming { forced: self.kind, folder: None, likely, default: likely }
    }

    fn read(&self, file: &Path) -> PyResult<InputFile> {
        let (opened, shown) = (File::open(self.root.join(file)), self.shown.join(file));
        let read = opened.and_then(|opened| self.limits.read(&opened, opened.metadata()?.len()));
        let bytes = read.map_err(|error| unreadable(&shown, error))?;
        Ok(InputFile {
            name: file.file_name().unwrap_or_default().to_owned(),
            bytes: bytes.map_err(|refusal| refused(&shown, refusal))?,
            settings: self.settings(file)?,
        })
    }

    fn settings(&self, file: &Path) -> PyResult<Layers> {
        let mut layers = lookup::for_file(file, |candidate| File::open(self.root.join(candidate)))?;
        layers.add_assignments(&self.assignments);
        Ok(layers)
    }
}

/// From the error's number, Python picks a subclass such as `FileNotFoundError`.
fn unreadable(path: &Path, error: io::Error) -> PyErr {
    let Some(number) = error.raw_os_error() else { return error.into() };
    PyOSError::new_err((number, error.kind().to_string(), path.as_os_str().to_owned()))
}

pub fn refused(path: &Path, refusal: Refusal) -> PyErr {
    let message = format!("{}:{refusal}", printable(path));
    match refusal.cause {
        Cause::Internal => PyRuntimeError::new_err(message),
        _ => PyValueError::new_err(message),
    }
}
