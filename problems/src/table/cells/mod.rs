//! From a file's bytes to sheets of cells. Nothing here knows what a cell is for.

mod delimited;
mod edge_list;
mod extent;
mod number;
mod sheet;
mod times;
mod unseen;
mod workbook;

use std::ffi::OsStr;

pub use number::{Class, NotRead, Relation, Sign, UNCALCULATED, bit, is_empty_or_zero, is_number};
pub use sheet::{At, Dialect, Sheet, column_letters};
pub use times::is_time;
pub use workbook::is_workbook;

use super::settings::Settings;
use crate::gzip;
use crate::limits::Limits;
use crate::litter::has_ending;
use crate::refusal::Refusal;

const TEXT_ENDINGS: [&str; 5] = [".csv", ".tsv", ".tab", ".csv.gz", ".tsv.gz"];
const WORKBOOK_ENDINGS: [&str; 5] = [".xlsx", ".xlsm", ".xlsb", ".xls", ".ods"];

/// Whether a file of this name is a table. Other text files may turn out to be.
pub fn is_table(name: &OsStr) -> bool {
    [TEXT_ENDINGS, WORKBOOK_ENDINGS]
        .iter()
        .any(|endings| has_ending(name.as_encoded_bytes(), endings))
}

/// The content decides between a workbook and text, since exports often have the wrong ending.
pub fn sheets(
    name: &OsStr,
    mut bytes: Vec<u8>,
    settings: &Settings,
    limits: &Limits,
) -> Result<Vec<Sheet>, Refusal> {
    limits.admit_size(bytes.len() as u64)?;
    if gzip::is_gzipped(&bytes) {
        bytes = gzip::unpack(&bytes, limits)?;
    }
    let mut sheets = if workbook::is_workbook(&bytes) {
        workbook::read(&bytes, limits)?
    } else {
        let is_named_csv = name.to_string_lossy().to_lowercase().contains(".csv");
        vec![delimited::read(bytes, is_named_csv, settings)?]
    };
    for sheet in &mut sheets {
        sheet.file = name.to_string_lossy().into_owned();
        sheet.chosen_mark = settings.decimal_mark;
        times::count(sheet, settings.times);
    }
    Ok(sheets)
}
