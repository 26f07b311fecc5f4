//! What results are made from, besides their own input: other tables, and settings.
//!
//! Results carry a fingerprint of their sources, so the reviewer can tell when they are out of date.

use std::fs::File;
use std::io::{self, Read, Seek};
use std::path::Path;

use problems::input::InputFile;
use problems::kinds::{self, Kind, Naming};
use problems::limits::Limits;
use problems::refusal::Refusal;
use problems::settings::Layers;
use problems::{gzip, table};
use suite::settings::Rules;

use crate::daemon::spool::{Fingerprint, Spool};

/// The settings that a file was read with.
#[derive(Clone)]
pub struct ReadWith {
    pub layers: Layers,
    /// As it was before they were read.
    pub edition: u64,
    /// Its results depend on `[table]`.
    pub with_table: bool,
}

impl ReadWith {
    pub fn sources(&self) -> Option<Fingerprint> {
        of_settings(&self.layers, self.with_table)
    }

    /// Whether the settings that are published now would give the same results.
    pub fn still_holds(&self, spool: &Spool, name: &Path) -> io::Result<bool> {
        Ok(self.edition == spool.settings_edition()
            || self.sources() == of_settings(&spool.settings_for(name)?, self.with_table))
    }
}

/// About how much memory it takes to read a file into a problem.
pub fn memory_to_read(name: &Path, mut file: &File, size: u64, limits: &Limits) -> u64 {
    /// A workbook is packed, and its cells take more room than their text.
    const WORKBOOK: u64 = 60;
    let is_text =
        |ending: &str| ["csv", "tsv", "tab", "gz"].contains(&&*ending.to_ascii_lowercase());
    let ending = name.extension().unwrap_or_default().to_string_lossy();
    match limits.admit_size(size).ok().and(file.rewind().ok()) {
        None => 0,
        Some(()) if table::is_table(name.as_os_str()) && !is_text(&ending) => size * WORKBOOK,
        Some(()) => gzip::memory_to_read(file, size, limits),
    }
}

pub fn read(mut file: &File, size: u64, limits: &Limits) -> io::Result<Result<Vec<u8>, Refusal>> {
    file.rewind()?;
    limits.read(file.take(size), size)
}

/// A suite's `[grade] kind` counts as its folder's name would, so that results and report agree.
pub fn naming(name: &Path, settings: &Layers, rules: &Rules) -> Naming {
    let graded_as = graded_kind(settings).filter(|_| !table::is_table(name.as_os_str()));
    let folder = graded_as.or_else(|| kinds::named_by_folder(name));
    Naming { folder, default: rules.default_kind, ..Naming::default() }
}

fn graded_kind(settings: &Layers) -> Option<&'static Kind> {
    kinds::named(settings.section::<toml::Table>("grade").ok()??.get("kind")?.as_str()?)
}

pub fn of_table(file: &InputFile) -> Fingerprint {
    let name = Fingerprint::of(&[], file.name.as_encoded_bytes());
    let settings = of_settings(&file.settings, true).unwrap_or_default();
    Fingerprint::of_all([name, Fingerprint::of(&[], &file.bytes), settings])
}

/// None if the settings say nothing that would change the results.
pub fn of_settings(settings: &Layers, with_table: bool) -> Option<Fingerprint> {
    let section = |name| settings.section::<toml::Table>(name).transpose();
    let sections = [section("format"), with_table.then(|| section("table")).flatten()];
    let kind = graded_kind(settings).map(|kind| kind.name);
    let say_something = kind.is_some() || sections.iter().any(Option::is_some);
    say_something.then(|| Fingerprint::of(&[], format!("{sections:?} {kind:?}").as_bytes()))
}
