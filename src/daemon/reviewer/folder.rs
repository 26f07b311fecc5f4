//! Finding the results in one folder of the outbox that are missing or out of date.

use std::collections::{HashMap, HashSet};
use std::ffi::{OsStr, OsString};
use std::io::{self, ErrorKind};
use std::panic::{self, AssertUnwindSafe};
use std::path::{Path, PathBuf};
use std::sync::Arc;

use problems::input::InputFile;
use problems::refusal::Refusal;
use problems::table::{self, Group, Standing};
use suite::files::dir::if_present;

use crate::daemon::settings::Settings;
use crate::daemon::shared::agenda::{Reach, Review};
use crate::daemon::shared::memory::QUICK_MEMORY;
use crate::daemon::shared::sources;
use crate::daemon::shared::tables::Table;
use crate::daemon::shared::{Memory, Tables, misbehave_on_request};
use crate::daemon::spool::{Claim, Coming, Fingerprint, Redo, Role, Spool, deaths_allowed};

#[derive(Clone, Copy)]
pub struct Inspector<'a> {
    pub settings: &'a Settings,
    pub spool: &'a Spool,
    pub memory: &'a Memory,
    pub tables: &'a Tables,
}

#[derive(Default)]
pub struct Findings {
    /// The files to solve again.
    pub claims: Vec<Claim>,
    /// The new tables that get no new results, each with the reason.
    pub only_moved: Vec<(PathBuf, &'static str)>,
    /// They are to be reviewed too.
    pub subfolders: Vec<PathBuf>,
    /// A new version of some file is on its way, and must be looked at once it has come.
    pub is_unfinished: bool,
    /// What cut the inspection short.
    pub trouble: Option<io::Error>,
}

impl Inspector<'_> {
    pub fn inspect(&self, folder: &Path, review: &Review, found: &mut Findings) -> io::Result<()> {
        let (mut inputs, mut tables, mut has_settings) = (Vec::new(), Vec::new(), false);
        for (name, is_folder) in self.spool.list_published(folder)? {
            let path = folder.join(name);
            match Role::of(&path) {
                Role::Temporary | Role::Own => {}
                _ if is_folder => {
                    found.subfolders.extend((review.reach == Reach::Tree).then_some(path))
                }
                Role::Input => inputs.push(Arc::from(path)),
                Role::Table => tables.push(Arc::<Path>::from(path)),
                Role::Settings => has_settings = true,
                _ => {}
            }
        }
        // Loose tables belong together only if their names match, unless settings say otherwise.
        if review.reach == Reach::NewTables && is_top(folder) && !has_settings {
            let families: HashSet<_> =
                review.new_tables.iter().map(|name| table::family(name)).collect();
            tables.retain(|name| families.contains(&table::family(name.as_os_str())));
        }
        misbehave_on_request(&folder.join("*"));
        self.inspect_tables(folder, &tables, review, found)?;
        if review.reach > Reach::NewTables
            && let Some(first) = inputs.first()
            && (has_settings || !self.spool.settings_for(first)?.is_empty())
        {
            inputs.iter().try_for_each(|input| self.inspect_input(input, found))?;
        }
        Ok(())
    }

    fn inspect_input(&self, name: &Arc<Path>, found: &mut Findings) -> io::Result<()> {
        let (coming, results) = (self.spool.coming_to(name), self.spool.results_of(name));
        let settings = self.spool.settings_for(name)?;
        // A slip of the pen in one file must not cost a whole outbox its results.
        if settings.section::<toml::Table>("format").is_err() && coming == Coming::Nothing {
            return Ok(());
        }
        let sources = sources::of_settings(&settings, true).unwrap_or_default();
        let is_current = match coming {
            Coming::Nothing => results.is_none_or(|results| {
                results.sources == sources::of_settings(&settings, results.heed_table_settings)
            }),
            coming => coming == Coming::ResultsFrom(sources),
        };
        if is_current || self.spool.has_given_up_on(name) {
            return Ok(());
        }
        self.redo(name, Redo { companions: Vec::new(), refusal: None, sources }, found)
    }

    fn inspect_tables(
        &self,
        folder: &Path,
        names: &[Arc<Path>],
        review: &Review,
        found: &mut Findings,
    ) -> io::Result<()> {
        let mut tables = HashMap::new();
        for name in names {
            let table = self.spool.is_readable(name).then(|| if_present(self.table(name)));
            match table.transpose()?.flatten() {
                Some(Ok(table)) => drop(tables.insert(name.file_name().unwrap_or_default(), table)),
                Some(Err(alone)) => self.require(name, Some(alone), found)?,
                None => {}
            }
        }
        let scope = if is_top(folder) { table::Scope::Loose } else { table::Scope::Folder };
        let groups = table::group(tables.values().map(|table| &table.summary), scope);
        let is_stray = |group: &Group| matches!(group.standing, Standing::NoProblem(_));
        let is_in_suite = groups.iter().any(is_stray)
            && self.spool.list_suite(folder.iter().next().unwrap_or_default())?.has_answers();
        let mut wanted: HashMap<&OsStr, _> = groups
            .iter()
            .filter(|group| !(is_in_suite && is_stray(group)))
            .map(|group| (group.files[0].as_os_str(), redo_of(folder, group, &tables)))
            .collect();
        for name in names {
            let Some(file_name) = name.file_name().filter(|name| tables.contains_key(name)) else {
                continue;
            };
            let redo = wanted.remove(file_name);
            if review.new_tables.contains(file_name) {
                let why = redo.as_ref().map_or(Some("it is no problem by itself"), |redo| {
                    self.has_results_of(name, redo).then_some("its results still hold")
                });
                found.only_moved.extend(why.map(|why| (name.to_path_buf(), why)));
            }
            self.require(name, redo, found)?;
        }
        Ok(())
    }

    fn has_results_of(&self, name: &Path, redo: &Redo) -> bool {
        self.spool.results_of(name).is_some_and(|results| results.sources == Some(redo.sources))
    }

    /// Sees to it that a table gets the results of `wanted`, or none.
    fn require(
        &self,
        name: &Arc<Path>,
        wanted: Option<Redo>,
        found: &mut Findings,
    ) -> io::Result<()> {
        let is_current = |sources| wanted.as_ref().map(|redo| redo.sources) == sources;
        match (self.spool.coming_to(name), self.spool.results_of(name), &wanted) {
            (Coming::Nothing, None, None) => {}
            (Coming::Nothing, Some(results), Some(_)) if is_current(results.sources) => {}
            (Coming::ResultsFrom(sources), ..) if is_current(Some(sources)) => {}
            (Coming::Nothing, ..) if self.spool.has_given_up_on(name) => {}
            (Coming::Nothing, _, None) => self.spool.withdraw_results(name)?,
            (_, _, None) => found.is_unfinished = true,
            (_, _, Some(redo)) => self.redo(name, redo.clone(), found)?,
        }
        Ok(())
    }

    fn redo(&self, name: &Arc<Path>, redo: Redo, found: &mut Findings) -> io::Result<()> {
        match if_present(self.spool.claim_again(name, redo)) {
            Ok(Some(claim)) => {
                found.claims.push(claim);
                self.spool.withdraw_outdated(name)?;
            }
            Ok(None) => {}
            Err(error) if error.kind() == ErrorKind::AlreadyExists => found.is_unfinished = true,
            Err(error) => return Err(error),
        }
        Ok(())
    }

    /// A table that cannot be read here stands alone, and a worker says what is wrong with it.
    fn table(&self, name: &Arc<Path>) -> io::Result<Result<Arc<Table>, Redo>> {
        let (file, settings) = (self.spool.open_published(name)?, self.spool.settings_for(name)?);
        let stat = rustix::fs::fstat(&file)?;
        let (version, size) = (Fingerprint::of_file(&stat), stat.st_size as u64);
        if let Some(table) = self.tables.recall(name, version, &settings) {
            return Ok(Ok(table));
        }
        let alone = Redo { companions: Vec::new(), refusal: None, sources: version };
        let (rules, deaths) = (&self.settings.rules, self.spool.deaths());
        let memory = sources::memory_to_read(name, &file, size, &rules.limits);
        let tries = deaths_allowed(memory > QUICK_MEMORY);
        if deaths.with(version) >= tries || self.spool.has_given_up_on(name) {
            return Ok(Err(alone));
        }
        let _share = (memory > QUICK_MEMORY).then(|| self.memory.reserve(memory));
        let _in_hand = deaths.take_in_hand(self.settings.reviewer_slot(), version);
        let Ok(bytes) = sources::read(&file, size, &rules.limits)? else { return Ok(Err(alone)) };
        let file = InputFile { name: name.file_name().unwrap_or_default().into(), bytes, settings };
        let read = AssertUnwindSafe(|| self.tables.read(name, version, file, rules));
        let table = panic::catch_unwind(read).map_err(|_| alone);
        // Every restart may read it again, so kills that were not its doing must not add up.
        deaths.forgive(version);
        Ok(table)
    }
}

fn redo_of(folder: &Path, group: &Group, tables: &HashMap<&OsStr, Arc<Table>>) -> Redo {
    let refusal: Option<Refusal> = match &group.standing {
        Standing::Problem => None,
        Standing::Refused(refusal) | Standing::NoProblem(refusal) => Some(refusal.clone()),
    };
    let of_file = |name: &OsString| tables[name.as_os_str()].fingerprint;
    let of_refusal =
        refusal.iter().map(|refusal| Fingerprint::of(&[], refusal.to_string().as_bytes()));
    Redo {
        companions: group.files[1..].iter().map(|name| folder.join(name)).collect(),
        sources: Fingerprint::of_all(group.files.iter().map(of_file).chain(of_refusal)),
        refusal,
    }
}

fn is_top(folder: &Path) -> bool {
    folder.as_os_str().is_empty()
}
