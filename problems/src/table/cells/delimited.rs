//! Tables in text: CSV with any separator, and columns lined up with spaces.

use encoding_rs::{Encoding, UTF_8};

use super::edge_list;
use super::number::{Class, is_number};
use super::sheet::{Dialect, Sheet};
use crate::refusal::{Cause, Refusal};
use crate::table::settings::{Settings, ask, choice};
use crate::text::quoted;

/// Of two that fit equally, the earlier wins: a comma is the likeliest to stand inside a cell.
const SEPARATORS: [u8; 4] = [b'\t', b';', b'|', b','];
/// The separator is chosen from the start of this many lines.
const SAMPLE_LINES: usize = 200;
const SAMPLE_BYTES: usize = 1000;

/// In a file that `is_named_csv`, the comma of `Plant 1,35` is no decimal mark.
pub fn read(bytes: Vec<u8>, is_named_csv: bool, settings: &Settings) -> Result<Sheet, Refusal> {
    let mut sheet = Sheet::default();
    sheet.has_byte_order_mark = Encoding::for_bom(&bytes).is_some();
    let mut text = decode(bytes, settings)?;
    if has_lone_return(&text) {
        text = text.replace("\r\n", "\n").replace('\r', "\n");
    }
    // Every cell is followed by a byte, and lining up may add an empty one.
    if text.len() >= u32::MAX as usize - 2 {
        let message = "expected a table of less than 4 GiB, found more; write it as DIMACS";
        return Err(Refusal::of_file(Cause::PastLimit, message));
    }
    if !text.ends_with('\n') {
        text.push('\n');
    }
    if edge_list::is_one(&text) {
        sheet.dialect = Dialect::Delimited(b',');
        edge_list::split(&text, &mut sheet);
        return Ok(sheet);
    }
    sheet.dialect = match *text.as_bytes() {
        [b's', b'e', b'p', b'=', separator @ ..0x80, b'\r' | b'\n', ..] => {
            text.replace_range(..5, "");
            Dialect::Delimited(separator)
        }
        _ => dialect(&text, is_named_csv),
    };
    match sheet.dialect {
        Dialect::Delimited(separator) if text.contains('"') => {
            if lacks_corner(&text, separator) {
                text.insert(0, separator.into());
            }
            split_quoted(&text, separator, &mut sheet)?
        }
        Dialect::Delimited(separator) => split_in_place(text, separator, &mut sheet),
        _ => split_aligned(&text, &mut sheet),
    }
    Ok(sheet)
}

/// Bytes that do not decode are refused, since replacing them could make two names one.
fn decode(bytes: Vec<u8>, settings: &Settings) -> Result<String, Refusal> {
    let encoding = match &settings.encoding {
        Some(label) => Encoding::for_label(label.as_bytes()),
        None => Some(UTF_8),
    };
    let encodings = ["windows-1252", "windows-1250", "windows-1251", "gbk", "shift_jis", "euc-kr"];
    let ask = |doubt: String| ask(doubt, &[choice("encoding", encodings)]);
    let label = quoted(settings.encoding.as_deref().unwrap_or("UTF-8"));
    let encoding = encoding.ok_or_else(|| ask(format!("no encoding is called {label}")))?;
    match encoding.decode(&bytes) {
        (text, _, true) => {
            let line = 1 + text.split('\u{fffd}').next().unwrap_or_default().matches('\n').count();
            let doubt = format!(
                "expected text in {label}, found other bytes; save it as CSV UTF-8, or name its encoding"
            );
            Err(Refusal { line, ..ask(doubt) })
        }
        // The bytes are the text already, and need no copy.
        (std::borrow::Cow::Borrowed(text), ..) if text.len() == bytes.len() => {
            Ok(String::from_utf8(bytes).unwrap_or_default())
        }
        (text, ..) => Ok(text.into_owned()),
    }
}

fn has_lone_return(text: &str) -> bool {
    let after = |at: usize| text.as_bytes().get(at + 1);
    text.contains('\r')
        && text.match_indices('\r').any(|(at, _)| !matches!(after(at), Some(b'\r' | b'\n') | None))
}

fn dialect(text: &str, is_named_csv: bool) -> Dialect {
    let lines = text.lines().map(|line| &line[..line.floor_char_boundary(SAMPLE_BYTES)]);
    let lines = lines.filter(|line| !line.trim().is_empty() && !line.starts_with("# "));
    let outside_quotes = |line: &str| line.split('"').step_by(2).collect::<Vec<_>>().join("q");
    let lines: Vec<_> = lines.take(SAMPLE_LINES).map(outside_quotes).collect();
    let count = |has: &dyn Fn(&str) -> bool| lines.iter().filter(|line| has(line)).count();
    let with = |separator: u8| count(&|line| line.contains(char::from(separator)));
    let surely_with = |separator| match separator {
        b',' => count(&has_comma_outside_numbers),
        _ => with(separator),
    };
    let most = SEPARATORS.map(with).into_iter().max().unwrap_or(0);
    let common = SEPARATORS.into_iter().filter(|&separator| 2 * with(separator) >= most);
    let best = common.rev().max_by_key(|&separator| surely_with(separator)).unwrap_or(b',');
    let is_doubtful = surely_with(best) == 0 && !is_named_csv || 2 * with(best) < lines.len();
    if most == 0 || is_doubtful && 2 * count(&ends_in_number) >= lines.len() {
        Dialect::Aligned
    } else {
        Dialect::Delimited(best)
    }
}

fn has_comma_outside_numbers(line: &str) -> bool {
    let is_figure = |at: usize| line.as_bytes().get(at).is_some_and(u8::is_ascii_digit);
    line.match_indices(',').any(|(at, _)| at == 0 || !is_figure(at - 1) || !is_figure(at + 1))
}

/// With no quotes the text is already a sheet's, and only the cells' ends need finding.
fn split_in_place(text: String, separator: u8, sheet: &mut Sheet) {
    let bytes = text.as_bytes();
    let is_end = |byte: u8| byte == separator || byte == b'\n';
    // A mask of the ends in each stretch spares a branch for every byte.
    for (stretch, start) in bytes.chunks(32).zip((0..).step_by(32)) {
        let bits = stretch.iter().enumerate().map(|(at, &byte)| u32::from(is_end(byte)) << at);
        let mut ends = bits.fold(0, |mask, bit| mask | bit);
        while ends != 0 {
            let end: u32 = start + ends.trailing_zeros();
            sheet.cell_ends.push(end);
            if bytes[end as usize] == b'\n' {
                sheet.end_row();
            }
            ends &= ends - 1;
        }
    }
    sheet.text = text;
}

fn split_quoted(text: &str, separator: u8, sheet: &mut Sheet) -> Result<(), Refusal> {
    let mut reader = csv::ReaderBuilder::new()
        .delimiter(separator)
        .terminator(csv::Terminator::Any(b'\n'))
        .has_headers(false)
        .flexible(true)
        .from_reader(text.as_bytes());
    let mut record = csv::StringRecord::new();
    let mut start = 0;
    while reader.read_record(&mut record).map_err(|error| unreadable(sheet, &error))? {
        // The reader passes over empty lines, but they part one table from the next.
        text[start..].bytes().take_while(|&byte| byte == b'\n').for_each(|_| sheet.end_row());
        let end = reader.position().byte() as usize;
        let swallows_lines = record.iter().next_back().is_some_and(|last| last.ends_with('\n'));
        if end == text.len() && swallows_lines && text[start..].matches('"').count() % 2 == 1 {
            return Err(unreadable(sheet, &"a quote that is never closed"));
        }
        if record.iter().any(|cell| lies_between_dittos(cell, separator.into(), record.len())) {
            let found = "a lone quote, which would swallow the rows up to the next one";
            return Err(Refusal { cause: Cause::Malformed, ..unreadable(sheet, &found) });
        }
        record.iter().for_each(|cell| sheet.push_cell(unquoted(cell)));
        sheet.end_row();
        start = end;
    }
    Ok(())
}

/// Two ditto marks that were typed into the text enclose all that stands between them.
fn lies_between_dittos(cell: &str, separator: char, width: usize) -> bool {
    let edges = [separator, '\r', '\n'];
    cell.starts_with(edges)
        && cell.ends_with(edges)
        && cell.contains('\n')
        && cell.split(separator).count() >= width.max(2)
}

/// R quotes its headings and its rows' names, and writes nothing above those names.
fn lacks_corner(text: &str, separator: u8) -> bool {
    let separators = |line: &str| {
        let outside_quotes = line.split('"').step_by(2).flat_map(str::bytes);
        let is_full = line.starts_with('"') && !line.ends_with(char::from(separator));
        is_full.then(|| outside_quotes.filter(|&byte| byte == separator).count())
    };
    let mut counts = text.lines().take(SAMPLE_LINES).map(separators);
    let header = counts.next().flatten().filter(|&count| count > 0);
    header.is_some_and(|header| counts.all(|count| count == Some(header + 1)))
}

/// The reader keeps the quotes of a cell that has a space before them.
fn unquoted(cell: &str) -> &str {
    let inside = cell.strip_prefix(" \"").and_then(|rest| rest.trim_end().strip_suffix('"'));
    inside.unwrap_or(cell)
}

fn unreadable(sheet: &Sheet, found: &dyn std::fmt::Display) -> Refusal {
    let message = format!("expected a row of CSV, found {found}; mend it, or save the table again");
    Refusal { line: sheet.rows() as usize + 1, ..Refusal::of_file(Cause::CutOff, message) }
}

fn by_spaces(line: &str) -> Vec<&str> {
    line.split_ascii_whitespace().collect()
}

fn by_gaps(line: &str) -> Vec<&str> {
    line.split("  ").map(str::trim).filter(|cell| !cell.is_empty()).collect()
}

fn ends_in_number(line: &str) -> bool {
    line.trim().rsplit_once(' ').is_some_and(|(_, last)| Class::of(last) == Class::Number)
}

/// Names may hold spaces, if wider gaps part every row into as many cells, and each number from the next.
fn has_wide_gaps(text: &str) -> bool {
    let rows: Vec<_> =
        text.lines().take(SAMPLE_LINES).filter(|line| ends_in_number(line)).map(by_gaps).collect();
    let is_one_cell =
        |cell: &&str| by_spaces(cell).into_iter().filter(|word| is_number(word)).count() < 2;
    let is_parted = |row: &Vec<&str>| {
        let is_even = row.len() + 1 >= rows[0].len() && row.len() <= rows[0].len() + 1;
        is_even && row.iter().all(is_one_cell) && row.last().is_some_and(|last| !last.contains(' '))
    };
    // A heading as wide as its column stands one space from the next.
    let is_plain = |row: &Vec<&str>| row.iter().all(|cell| !cell.contains(' '));
    let header = text.lines().next().map(by_spaces).unwrap_or_default();
    rows.iter().all(is_parted)
        && (rows.is_empty() || !rows.iter().all(|row| is_plain(row) && row.len() == header.len()))
}

fn split_aligned(text: &str, sheet: &mut Sheet) {
    let split = if has_wide_gaps(text) { by_gaps } else { by_spaces };
    let mut lines = text.lines().peekable();
    let mut may_be_header = true;
    while let Some(line) = lines.next() {
        let cells = if line.starts_with('#') { vec![line] } else { split(line) };
        let is_indented = may_be_header && line.starts_with(' ');
        if is_indented && lines.peek().is_some_and(|next| split(next).len() == cells.len() + 1) {
            sheet.push_cell("");
        }
        cells.iter().for_each(|cell| sheet.push_cell(cell));
        sheet.end_row();
        may_be_header = cells.len() < 2;
    }
}
