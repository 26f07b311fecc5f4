//! One file's tables.

use std::ffi::{OsStr, OsString};
use std::path::Path;
use std::sync::Arc;

use super::cells::{self, Sheet};
use super::settings::Settings;
use crate::input::InputFile;
use crate::limits::Limits;
use crate::refusal::{Cause, Refusal};
use crate::settings::{FILE_NAME, Layers};
use crate::text::printable;

pub fn sheets(
    file: InputFile,
    is_companion: bool,
    settings: &Settings,
    limits: &Limits,
) -> Result<Vec<Arc<Sheet>>, Refusal> {
    let sheets = cells::sheets(&file.name, file.bytes, settings, limits).map_err(|refusal| {
        match is_companion {
            true => Refusal {
                line: 1,
                message: format!(
                    "in {}:{}: {}",
                    printable(&file.name),
                    refusal.line,
                    refusal.message
                ),
                ..refusal
            },
            false => refusal,
        }
    })?;
    let share = |mut sheet: Sheet| {
        sheet.is_companion = is_companion;
        Arc::new(sheet)
    };
    Ok(sheets.into_iter().map(share).collect())
}

/// The files that `files` in the settings makes one problem with this one, itself among them.
/// A folder's list says nothing of a file that it leaves out.
pub fn listed_with(name: &OsStr, layers: &Layers) -> Vec<OsString> {
    let listed = Settings::of(layers).ok().and_then(|settings| settings.files);
    let mut names: Vec<OsString> =
        listed.into_iter().flat_map(|names| names.0).map(OsString::from).collect();
    if !names.is_empty() && !names.iter().any(|listed| listed == name) {
        match layers.origin("table", "files").and_then(Path::file_name) {
            Some(origin) if origin == FILE_NAME => names.clear(),
            _ => names.insert(0, name.into()),
        }
    }
    let mut seen = foldhash::HashSet::default();
    names.retain(|name| seen.insert(name.clone()));
    names
}

pub fn lacks_listed(name: &OsString) -> Refusal {
    let message = format!(
        "this table lacks its companion: expected {} in the same folder, as `files` in flowd.toml says, found no such table; add it, or correct the list",
        printable(name)
    );
    Refusal::of_file(Cause::Malformed, message)
}
