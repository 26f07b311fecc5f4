//! The problems that a command names: files, tables with their companions, folders and archives.

use std::collections::HashMap;
use std::ffi::OsString;
use std::fs::{self, File};
use std::io;
use std::path::{Path, PathBuf};
use std::rc::Rc;

use anyhow::{Context, Result, ensure};
use problems::input::InputFile;
use problems::job::{self, Job};
use problems::kinds::{self, Kind, Naming};
use problems::litter::is_litter;
use problems::lookup::{self, Families, Found};
use problems::refusal::{Cause, Refusal};
use problems::settings::{Assignment, Layers};
use problems::table::{self, Group, Standing, Summary};
use problems::text::printable;
use suite::files::archive;
use suite::files::bundle::Bundle;

use crate::config::Config;

/// What applies to every file of a command.
pub struct Inputs<'a> {
    pub config: &'a Config,
    pub kind: Option<&'static Kind>,
    pub set: &'a [Assignment],
    /// Beneath every file's own settings.
    pub fallback: Layers,
}

/// One problem, not yet read.
pub struct Task {
    /// How messages name it.
    pub path: PathBuf,
    place: Place,
    /// Within the place. The first is the one that the result is for.
    pub files: Vec<PathBuf>,
    refusal: Option<Refusal>,
}

/// Where files lie, and where the search for their settings stops.
#[derive(Clone)]
enum Place {
    Folder(PathBuf),
    Bundle(Rc<Bundle>),
}

/// The tables of each folder that has been listed.
type Neighbours = HashMap<PathBuf, Families>;

impl Inputs<'_> {
    /// The problems at these paths, in order. Tables that belong together are one.
    pub fn tasks(&self, paths: &[PathBuf]) -> Vec<Result<Task>> {
        let mut tasks: Vec<Result<Task>> = Vec::new();
        let mut neighbours = Neighbours::new();
        for path in paths {
            let is_archive = path.file_name().and_then(archive::stem).is_some() && path.is_file();
            if path.is_dir() || is_archive {
                match self.within(path) {
                    Ok(found) => tasks.extend(found.into_iter().map(Ok)),
                    Err(error) => tasks.push(Err(error)),
                }
                continue;
            }
            tasks.extend(self.with_companions(path, paths, &mut neighbours).map(Ok));
        }
        tasks
    }

    /// The outer error is a file that cannot be read at all.
    pub fn job(&self, task: &Task) -> Result<Result<Job, Refusal>> {
        if let Some(refusal) = &task.refusal {
            return Ok(Err(refusal.clone()));
        }
        let files = task.files.iter().map(|file| self.read(&task.place, file));
        let files = files.collect::<Result<Result<Vec<_>, _>>>()?;
        Ok(files
            .and_then(|files| Job::read_files(files, self.naming(&task.path), &self.config.limits)))
    }

    /// With no inbox to count folders from, a folder's name may be chance, so it refuses no board.
    fn naming(&self, path: &Path) -> Naming {
        let likely = kinds::named_by_folder(path);
        Naming {
            forced: self.kind,
            folder: None,
            likely,
            default: likely.or(self.config.default_kind),
        }
    }

    /// A file past the limits is refused without reading it all.
    fn read(&self, place: &Place, file: &Path) -> Result<Result<InputFile, Refusal>> {
        let (limits, path) = (&self.config.limits, place.path_of(file));
        let name =
            file.file_name().filter(|_| path != Path::new("-")).unwrap_or_default().to_owned();
        let read = || match name.is_empty() {
            true if path == Path::new("-") => limits.read(io::stdin(), 0),
            _ => File::open(&path).and_then(|file| limits.read(&file, file.metadata()?.len())),
        };
        let bytes = read().with_context(|| format!("cannot read {}", printable(&path)))?;
        let settings = self.settings(place, file)?;
        Ok(bytes.map(|bytes| InputFile { name, bytes, settings }))
    }

    fn settings(&self, place: &Place, file: &Path) -> Result<Layers> {
        let mut layers = match place.path_of(file) == Path::new("-") {
            true => Layers::default(),
            false => lookup::for_file(file, |candidate| File::open(place.path_of(candidate)))
                .with_context(|| format!("cannot read the settings of {}", printable(file)))?,
        };
        layers.fall_back_on(&self.fallback);
        layers.add_assignments(self.set);
        Ok(layers)
    }

    /// Nothing for a file that cannot be read. Its own task will say why.
    fn summary(&self, place: &Place, file: &Path) -> Option<Summary> {
        let input = self.read(place, file).ok()?.ok()?;
        Some(job::summarise(input, self.naming(&place.path_of(file)), &self.config.limits))
    }

    /// A file with the tables beside it that it needs. Nothing if it is the companion of another that is `named`.
    fn with_companions(
        &self,
        path: &Path,
        named: &[PathBuf],
        neighbours: &mut Neighbours,
    ) -> Option<Task> {
        let name = path.file_name().unwrap_or_default();
        let place = Place::Folder(path.parent().unwrap_or(Path::new("")).to_owned());
        let alone = Task { path: path.to_owned(), place, files: vec![name.into()], refusal: None };
        let settings = self.settings(&alone.place, name.as_ref()).unwrap_or_default();
        let mut kin = lookup::kin(name, &settings, || {
            &*neighbours.entry(alone.place.path_of(Path::new("."))).or_insert_with_key(|folder| {
                let entries = fs::read_dir(folder).into_iter().flatten().flatten();
                Families::among(entries.map(|entry| entry.file_name()))
            })
        });
        let is_named = |name: &OsString| named.contains(&path.with_file_name(name));
        let are_several_named = kin.iter().filter(|name| is_named(name)).count() > 1;
        if are_several_named && table::listed_with(name, &settings).is_empty() {
            kin.retain(is_named);
        }
        if kin.len() < 2 {
            return Some(alone);
        }
        let summaries: Vec<_> =
            kin.iter().filter_map(|name| self.summary(&alone.place, name.as_ref())).collect();
        let Some(group) = lookup::group_of(name, &summaries) else {
            return Some(alone);
        };
        if group.files[0] != name && is_named(&group.files[0]) {
            return None;
        }
        let task =
            Task::of(group, &alone.place, Path::new(""), path.parent().unwrap_or(Path::new("")));
        // Of two sets that fit, naming just one chooses it.
        Some(Task {
            refusal: task.refusal.filter(|_| are_several_named || task.files[0] != name),
            ..task
        })
    }

    /// The problems among the tables of a folder or an archive, and of the folders in it.
    fn within(&self, path: &Path) -> Result<Vec<Task>> {
        let (bundle, listing) = Bundle::open(path, &[], &self.config.grade)
            .with_context(|| format!("cannot read {}", printable(path)))?;
        let mut complaints = bundle.refusals.clone();
        let place = Place::Bundle(Rc::new(bundle));
        let mut summaries = Vec::new();
        for file in listing.files().filter(|file| lookup::could_be_table(file) && !is_litter(file))
        {
            let input = self
                .read(&place, file)?
                .map_err(|refusal| anyhow::anyhow!("{}:{refusal}", printable(path.join(file))))?;
            let summary = job::summarise(input, self.naming(&path.join(file)), &self.config.limits);
            summaries.push((file.as_path(), summary));
        }
        let Found { groups, idle } = lookup::groups_among(summaries);
        for file in idle {
            eprintln!("{}: this table played no part", printable(path.join(file)));
        }
        if groups.is_empty() && complaints.is_empty() {
            ensure!(
                !path.is_dir(),
                "cannot read {}: it is a folder with no tables; name the files in it, or use `flowd grade`",
                printable(path)
            );
            complaints.push(
                "expected tables in this archive, found none; unpack it, or use `flowd grade`"
                    .into(),
            );
        }
        let refused = complaints.into_iter().map(|message| Task {
            path: path.to_owned(),
            place: place.clone(),
            files: Vec::new(),
            refusal: Some(Refusal::of_file(Cause::Malformed, message)),
        });
        let tasks = groups.into_iter();
        let tasks =
            tasks.map(|(folder, group)| Task::of(group, &place, folder, &path.join(folder)));
        Ok(tasks.chain(refused).collect())
    }
}

impl Task {
    /// `folder` is where the group lies within the place, and `shown` how the user would name that.
    fn of(group: Group, place: &Place, folder: &Path, shown: &Path) -> Self {
        let refusal = match group.standing {
            Standing::Problem => None,
            Standing::Refused(refusal) | Standing::NoProblem(refusal) => Some(refusal),
        };
        let files = group.files.iter().map(|name| folder.join(name)).collect();
        Self { path: shown.join(&group.files[0]), place: place.clone(), files, refusal }
    }

    /// The same first file, with these companions beside it.
    pub fn with(self, companions: &[String]) -> Self {
        let beside =
            |name: &String| Some(self.files.first()?.with_file_name(Path::new(name).file_name()?));
        let files = self
            .files
            .first()
            .cloned()
            .into_iter()
            .chain(companions.iter().filter_map(beside))
            .collect();
        Self { files, refusal: None, ..self }
    }
}

impl Place {
    fn path_of(&self, file: &Path) -> PathBuf {
        match self {
            Self::Folder(folder) => folder.join(file),
            Self::Bundle(bundle) => bundle.real_path(file).unwrap_or_default(),
        }
    }
}

/// How messages name an input.
pub fn shown(path: &Path) -> String {
    if path == "-" { "stdin".to_owned() } else { printable(path) }
}
