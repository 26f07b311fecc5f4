//! Flow problems as people keep them: in spreadsheets, with names and decimals. See `docs/tables.md`.
//!
//! ```text
//! bytes → cells → layout → reading → model → results
//!                    └───→ grouping
//! ```
//!
//! [`cells`] gives sheets of text, [`layout`] finds the tables on them and what each could be, and
//! [`reading`] makes one problem of those or asks what is meant. The [`model`] solves and checks it,
//! and [`results`] speaks of it by name. [`grouping`] says which files of a folder belong together.

mod cells;
mod decimal;
mod file;
mod grouping;
mod layout;
mod model;
mod names;
mod posed;
mod reading;
mod results;
mod settings;

pub use cells::is_table;
pub(crate) use cells::is_workbook;
pub use file::listed_with;
pub use grouping::{Group, Scope, Standing, Summary, family, group};
pub use results::StoredReading;

use self::settings::Settings;
use crate::input::InputFile;
use crate::limits::Limits;
use crate::problem::Reading;
use crate::refusal::Refusal;
use crate::settings::Layers;

/// A text is taken for a table by this much of its start.
pub(crate) const START: usize = 1 << 16;

/// The problem that these files hold together.
pub(crate) fn read(files: Vec<InputFile>, limits: &Limits) -> Reading {
    let mut layers = files.first().map(|file| file.settings.clone()).unwrap_or_default();
    files.iter().skip(1).for_each(|file| layers.add_neighbour(&file.settings));
    let mut settings = Settings::of(&layers)?;
    let listed = files
        .iter()
        .map(|file| listed_with(&file.name, &file.settings))
        .find(|names| !names.is_empty())
        .unwrap_or_default();
    if let Some(missing) = listed.iter().find(|&name| files.iter().all(|file| file.name != *name)) {
        return Err(file::lacks_listed(missing));
    }
    settings.files = settings.files.filter(|_| !listed.is_empty());
    let mut sheets = Vec::new();
    for (place, file) in files.into_iter().enumerate() {
        let own = Settings::of(&file.settings)?;
        let notation = Settings {
            encoding: own.encoding.or(settings.encoding.clone()),
            decimal_mark: own.decimal_mark.or(settings.decimal_mark),
            times: own.times.or(settings.times),
            ..Settings::default()
        };
        sheets.extend(file::sheets(file, place > 0, &notation, limits)?);
        limits.admit_time()?;
    }
    cells::Sheet::share_mark(&sheets);
    let parts = layout::parts(&sheets, &settings)?;
    limits.admit_time()?;
    Ok(Box::new(reading::pose(parts, &sheets, &settings, limits)?))
}

/// Whether a file that could be something else has the words or the settings of a table.
pub(crate) fn is_evident(file: &InputFile, limits: &Limits) -> bool {
    let Ok(settings) = Settings::of(&file.settings) else { return is_table(&file.name) };
    if settings.is_told() {
        return true;
    }
    let start = &file.bytes[..file.bytes.len().min(START)];
    let start = crate::text::decode(start).into_owned().into_bytes();
    let start = InputFile { bytes: start, ..InputFile::default() };
    let parts = file::sheets(start, false, &Settings::default(), limits)
        .and_then(|sheets| layout::parts(&sheets, &settings));
    parts.is_ok_and(|parts| parts.iter().any(layout::Part::is_evident))
}

/// Refuses settings whose `[table]` has a mistake.
pub fn admit_settings(layers: &Layers) -> Result<(), Refusal> {
    Settings::of(layers).map(drop)
}
