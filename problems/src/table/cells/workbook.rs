//! Workbooks: xlsx, xlsb, xls and ods. A formula counts as its stored value.

use std::io::{self, Cursor, Read};
use std::sync::Arc;

use calamine::{Data, DataRef, Dimensions, Font, Reader, SheetType, Sheets, Style};

use super::extent;
use super::number::UNCALCULATED;
use super::sheet::{At, Sheet};
use super::unseen::Unseen;
use crate::limits::Limits;
use crate::refusal::{Cause, Refusal};
use crate::table::decimal::Decimal;
use crate::text::printable;

const ZIP: &[u8] = b"PK\x03\x04";
const COMPOUND_FILE: &[u8] = b"\xd0\xcf\x11\xe0";
/// A workbook may fill this many cells and bytes, and some more for each byte that it unpacks to.
const FREE_ROOM: u64 = 4 << 20;
const ROOM_PER_BYTE: u64 = 8;

type Book<'b> = Sheets<Cursor<&'b [u8]>>;
type Cells = Vec<((u32, u32), Data)>;

pub fn is_workbook(bytes: &[u8]) -> bool {
    bytes.starts_with(ZIP) || bytes.starts_with(COMPOUND_FILE)
}

pub fn read(bytes: &[u8], limits: &Limits) -> Result<Vec<Sheet>, Refusal> {
    let (size, area) = match bytes.starts_with(ZIP) {
        true => (unpacked_size(bytes, limits)?, extent::of_ods(bytes)),
        false => (bytes.len() as u64, extent::of_xls(bytes)),
    };
    if area > FREE_ROOM / 4 + size {
        return Err(too_sparse());
    }
    let mut room = Room((FREE_ROOM + ROOM_PER_BYTE * size).min(u32::MAX.into()));
    let mut book = calamine::open_workbook_auto_from_rs(Cursor::new(bytes))
        .map_err(|_| damaged(&"it is of another type, or has a password"))?;
    let mut listed = book.sheets_metadata().to_vec();
    listed.retain(|sheet| sheet.typ == SheetType::WorkSheet);
    let unseen = Unseen::in_workbook(bytes);
    let read_sheet = |listed: calamine::Sheet| {
        let mut cells = cells(&mut book, &listed.name, room)?;
        cells.sort_by_key(|&(place, _)| place);
        repeat_merged_names(&mut cells, &merged(&mut book, &listed.name), room)?;
        let mut sheet = lay_out(cells, &mut room)?;
        note_styles(&mut book, &listed.name, &mut sheet);
        (sheet.name, sheet.unseen) = (Some(listed.name), unseen);
        Ok(sheet)
    };
    listed.into_iter().map(read_sheet).collect()
}

/// The sizes that a zip states refuse it at once. They may lie, so the true ones are counted too.
fn unpacked_size(bytes: &[u8], limits: &Limits) -> Result<u64, Refusal> {
    let mut zip = zip::ZipArchive::new(Cursor::new(bytes))
        .map_err(|error| Refusal { cause: Cause::CutOff, ..damaged(&error) })?;
    limits.admit_size(zip.decompressed_size().unwrap_or(0).try_into().unwrap_or(u64::MAX))?;
    let mut size = 0;
    for index in 0..zip.len() {
        let entry = zip.by_index(index).map_err(|error| damaged(&error))?;
        let one_too_many = (limits.file_size.as_u64() - size).saturating_add(1);
        size += io::copy(&mut entry.take(one_too_many), &mut io::sink())
            .map_err(|error| damaged(&error))?;
        limits.admit_size(size)?;
    }
    Ok(size)
}

/// What is left of the memory that a workbook's content justifies.
#[derive(Clone, Copy)]
struct Room(u64);

impl Room {
    fn take(&mut self, amount: usize) -> Result<(), Refusal> {
        self.0 = self.0.checked_sub(amount as u64).ok_or_else(too_sparse)?;
        Ok(())
    }
}

/// The cells that hold something. Where the format allows, the empty ones are never made.
fn cells(book: &mut Book, name: &str, mut room: Room) -> Result<Cells, Refusal> {
    let mut cells = Vec::new();
    let mut add = |place, value: Data| {
        room.take(if let Data::String(text) = &value { text.len() } else { 0 })?;
        cells.extend((value != Data::Empty).then_some((place, value)));
        Ok::<_, Refusal>(())
    };
    match book {
        Sheets::Xlsx(book) => {
            let mut reader = book.worksheet_cells_reader(name).map_err(|error| damaged(&error))?;
            let mut next = || reader.next_cell_with_formula_metadata();
            while let Some(cell) = next().map_err(|error| damaged(&error))? {
                match (cell.value, cell.formula) {
                    (DataRef::Empty, Some(_)) => add(cell.pos, Data::String(UNCALCULATED.into()))?,
                    (value, _) => add(cell.pos, value.into())?,
                }
            }
        }
        Sheets::Xlsb(book) => {
            let mut reader = book.worksheet_cells_reader(name).map_err(|error| damaged(&error))?;
            while let Some(cell) = reader.next_cell().map_err(|error| damaged(&error))? {
                add(cell.get_position(), cell.get_value().clone().into())?;
            }
        }
        _ => {
            let range = book.worksheet_range(name).map_err(|error| damaged(&error))?;
            let (top, left) = range.start().unwrap_or_default();
            for (row, column, value) in range.used_cells() {
                add((top + row as u32, left + column as u32), value.clone())?;
            }
        }
    }
    Ok(cells)
}

/// calamine tells only those of an xlsx.
fn note_styles(book: &mut Book, name: &str, sheet: &mut Sheet) {
    let Sheets::Xlsx(book) = book else { return };
    let Ok(mut reader) = book.worksheet_cells_reader(name) else { return };
    let is_struck = |style: &Style| style.font.as_ref().is_some_and(Font::has_strikethrough);
    let are_struck: Vec<_> = reader.styles().iter().map(is_struck).collect();
    let currencies: Vec<_> = reader.styles().iter().map(currency).collect();
    let mut signs = currencies.iter().flatten();
    let has_several = signs.next().is_some_and(|first| signs.any(|sign| sign != first));
    let has_any = has_several || are_struck.contains(&true);
    while has_any && let Ok(Some((row, column, style))) = reader.next_style_id() {
        let at = At { row, column };
        sheet.struck.extend(are_struck[style].then_some(at));
        if has_several && let Some(sign) = &currencies[style] {
            sheet.currencies.push((at, sign.clone()));
        }
    }
}

/// As in `"$"#,##0` or `0.00 [$€-407]`. `[$-409]` names only a language.
fn currency(style: &Style) -> Option<Arc<str>> {
    const SIGNS: [(&str, &str); 4] = [("$", "USD"), ("€", "EUR"), ("£", "GBP"), ("¥", "JPY")];
    let code = &style.number_format.as_ref()?.format_code;
    let sign = match code.split_once("[$") {
        Some((_, rest)) => rest.split(['-', ']']).next(),
        None => SIGNS.into_iter().map(|(sign, _)| sign).find(|sign| code.contains(sign)),
    };
    let sign = sign.filter(|sign| !sign.is_empty())?;
    let usual = SIGNS.into_iter().find(|(usual, code)| sign.contains(*usual) || sign == *code);
    Some(usual.map_or(sign, |(usual, _)| usual).into())
}

/// calamine does not tell those of an ods.
fn merged(book: &mut Book, name: &str) -> Vec<Dimensions> {
    match book {
        Sheets::Xlsx(book) => book.merge_cells_by_sheet_name(name).unwrap_or_default(),
        Sheets::Xlsb(book) => book.merge_cells_by_sheet_name(name).unwrap_or_default(),
        Sheets::Xls(book) => book.merge_cells_by_sheet_name(name).unwrap_or_default(),
        Sheets::Ods(_) => Vec::new(),
    }
}

/// A name that is merged down a column, with words beside it, belongs to each of those rows.
/// `cells` must be in order.
fn repeat_merged_names(
    cells: &mut Cells,
    merged: &[Dimensions],
    mut room: Room,
) -> Result<(), Refusal> {
    let word_at = |place| match &cells[cells.binary_search_by_key(&place, |cell| cell.0).ok()?].1 {
        Data::String(word) => Some(word),
        _ => None,
    };
    let mut copies = Vec::new();
    for &Dimensions { start: (top, column), end } in
        merged.iter().filter(|it| it.start.1 == it.end.1)
    {
        let has_neighbour = |row: &u32| word_at((*row, column.saturating_add(1))).is_some();
        let Some(name) = word_at((top, column)).filter(|_| has_neighbour(&top)) else { continue };
        for row in (top..=end.0).skip(1).take_while(has_neighbour) {
            room.take(name.len() + 1)?;
            copies.push(((row, column), Data::String(name.clone())));
        }
    }
    cells.append(&mut copies);
    Ok(())
}

fn lay_out(mut cells: Cells, room: &mut Room) -> Result<Sheet, Refusal> {
    cells.sort_by_key(|&(place, _)| place);
    cells.dedup_by_key(|&mut (place, _)| place);
    let mut sheet = Sheet::default();
    for in_row in cells.chunk_by(|(one, _), (next, _)| one.0 == next.0) {
        let row = in_row[0].0.0;
        room.take((row - sheet.rows()) as usize)?;
        (sheet.rows()..row).for_each(|_| sheet.end_row());
        let first = sheet.cell_count();
        for ((_, column), value) in in_row {
            let (text, gap) = (shown(value), first + *column as usize - sheet.cell_count());
            room.take(gap + text.len() + 1)?;
            (0..gap).for_each(|_| sheet.push_cell(""));
            sheet.is_typed.resize(sheet.cell_count(), false);
            sheet.is_typed.push(matches!(value, Data::Int(_) | Data::Float(_)));
            sheet.push_cell(&text);
        }
        sheet.end_row();
    }
    Ok(sheet)
}

fn shown(value: &Data) -> String {
    /// Floats hold every whole number below this.
    const EXACT: f64 = (1u64 << 53) as f64;
    match value {
        Data::Float(whole) if whole.fract() == 0.0 && whole.abs() < EXACT => whole.to_string(),
        // A spreadsheet shows fifteen figures.
        Data::Float(number) => Decimal::parse(&format!("{number:.14e}"))
            .map_or_else(|| "#NUM!".to_owned(), |decimal| decimal.to_string()),
        // A date is stored as a count of days, which must not pass for a cost.
        Data::DateTime(moment) => {
            let (year, month, day, hour, minute, second, milli) = moment.to_ymd_hms_milli();
            match moment.as_f64() {
                days if days < 1.0 || moment.is_duration() => {
                    let hour = days.trunc() * 24.0 + f64::from(hour);
                    let decimals = if milli > 0 { format!(".{milli:03}") } else { String::new() };
                    format!("{hour}:{minute:02}:{second:02}{decimals}")
                }
                days if days.fract() == 0.0 => format!("{year}-{month:02}-{day:02}"),
                _ => format!("{year}-{month:02}-{day:02} {hour}:{minute:02}:{second:02}"),
            }
        }
        other => other.to_string(),
    }
}

fn damaged(detail: &dyn ToString) -> Refusal {
    let detail = printable(detail.to_string());
    let message = format!(
        "expected a workbook, found a file that does not open as one ({detail}); save it again as .xlsx"
    );
    Refusal::of_file(Cause::Malformed, message)
}

fn too_sparse() -> Refusal {
    let message = "expected a workbook whose cells lie together, found one that spans far more \
        than it holds; delete the cells far from the tables, or save the tables as CSV";
    Refusal::of_file(Cause::PastLimit, message)
}
