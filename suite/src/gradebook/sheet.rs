//! A CSV file of which single cells can be changed, while every other byte stays as it was.

use std::borrow::Cow;
use std::ops::Range;

use csv_core::{ReadFieldResult, ReaderBuilder};
use encoding_rs::{Encoding, UTF_16BE, UTF_16LE};
use problems::text::without_byte_order_mark;

pub struct Sheet {
    /// What the byte-order mark says, if there is one.
    marked_as: Option<&'static Encoding>,
    /// Without a mark these are the file's own bytes, so any encoding that extends ASCII is kept.
    bytes: Vec<u8>,
    pub delimiter: u8,
    pub rows: Vec<Row>,
}

/// Never empty.
pub struct Row(Vec<Cell>);

struct Cell {
    text: String,
    /// Where it lies in the file, with its quotes.
    span: Range<usize>,
}

/// New text for the cell in this column of this row, which the row may lack.
pub struct Change {
    pub row: usize,
    pub column: usize,
    pub text: String,
}

impl Sheet {
    pub fn read(file: &[u8], delimiter: u8) -> Self {
        let bytes = without_byte_order_mark(file).into_owned();
        let mut reader = ReaderBuilder::new().delimiter(delimiter).build();
        let (mut rows, mut cells, mut unquoted) =
            (Vec::new(), Vec::new(), vec![0; bytes.len() + 1]);
        let (mut start, mut end, mut length) = (0, 0, 0);
        loop {
            let (result, read, written) = reader.read_field(&bytes[end..], &mut unquoted[length..]);
            (end, length) = (end + read, length + written);
            let record_end = match result {
                ReadFieldResult::Field { record_end } => record_end,
                ReadFieldResult::End => break,
                ReadFieldResult::InputEmpty | ReadFieldResult::OutputFull => continue,
            };
            // The reader also takes what ends the cell, and any empty lines before it.
            let skipped =
                bytes[start..end].iter().take_while(|b| cells.is_empty() && b"\r\n".contains(b));
            let span = start + skipped.count()..end - usize::from(read > 0);
            cells.push(Cell { text: String::from_utf8_lossy(&unquoted[..length]).into(), span });
            (start, length) = (end, 0);
            if record_end {
                rows.push(Row(std::mem::take(&mut cells)));
            }
        }
        Self {
            marked_as: Encoding::for_bom(file).map(|(encoding, _)| encoding),
            bytes,
            delimiter,
            rows,
        }
    }

    /// The rows after `header` that are not empty, with their places.
    pub fn below(&self, header: usize) -> impl Iterator<Item = (usize, &Row)> {
        self.rows.iter().enumerate().skip(header + 1).filter(|(_, row)| row.width() > 0)
    }

    /// The file with these changes, which are in the order of their rows and one to a row.
    pub fn changed(&self, changes: &[Change]) -> Vec<u8> {
        let (mut bytes, mut kept) = (Vec::new(), 0);
        for Change { row, column, text } in changes {
            let Row(cells) = &self.rows[*row];
            let nearest = &cells[(*column).min(cells.len() - 1)].span;
            let lacking = (column + 1).saturating_sub(cells.len());
            bytes.extend(&self.bytes[kept..if lacking > 0 { nearest.end } else { nearest.start }]);
            bytes.extend(std::iter::repeat_n(self.delimiter, lacking));
            let is_quoted = self.bytes[nearest.clone()].starts_with(b"\"");
            bytes.extend(self.as_cell(text, is_quoted).as_bytes());
            kept = nearest.end;
        }
        bytes.extend(&self.bytes[kept..]);
        self.encoded(bytes)
    }

    /// Whether a quote is never closed, so that the rows after it would count as one cell.
    pub fn has_open_quote(&self) -> bool {
        let last = self.rows.last().and_then(|Row(cells)| cells.last());
        last.map(|cell| &self.bytes[cell.span.clone()]).is_some_and(|cell| {
            cell.starts_with(b"\"") && cell.iter().filter(|&&byte| byte == b'"').count() % 2 == 1
        })
    }

    fn as_cell<'a>(&self, text: &'a str, is_quoted: bool) -> Cow<'a, str> {
        if is_quoted || text.contains([self.delimiter as char, '"', '\n', '\r']) {
            format!("\"{}\"", text.replace('"', "\"\"")).into()
        } else {
            text.into()
        }
    }

    /// `encoding_rs` reads UTF-16 but does not write it.
    fn encoded(&self, bytes: Vec<u8>) -> Vec<u8> {
        let marked = || format!("\u{feff}{}", String::from_utf8_lossy(&bytes));
        match self.marked_as {
            Some(e) if e == UTF_16LE => {
                marked().encode_utf16().flat_map(u16::to_le_bytes).collect()
            }
            Some(e) if e == UTF_16BE => {
                marked().encode_utf16().flat_map(u16::to_be_bytes).collect()
            }
            Some(_) => marked().into(),
            None => bytes,
        }
    }
}

impl Row {
    /// Trimmed, and empty if the row is too short.
    pub fn cell(&self, column: usize) -> &str {
        self.0.get(column).map_or("", |cell| cell.text.trim())
    }

    pub fn cells(&self) -> impl DoubleEndedIterator<Item = &str> + ExactSizeIterator {
        self.0.iter().map(|cell| cell.text.trim())
    }

    /// The first column that holds one of these titles, in any letter case.
    pub fn find(&self, titles: &[&str]) -> Option<usize> {
        titles
            .iter()
            .find_map(|title| self.cells().position(|cell| cell.eq_ignore_ascii_case(title)))
    }

    pub fn find_all(&self, titles: &[&str]) -> Vec<usize> {
        titles.iter().filter_map(|title| self.find(&[title])).collect()
    }

    /// How far its text reaches.
    pub fn width(&self) -> usize {
        self.cells().rposition(|cell| !cell.is_empty()).map_or(0, |last| last + 1)
    }
}

/// A number with a decimal point or a decimal comma.
pub fn number(cell: &str) -> Option<f64> {
    let (whole, fraction) = cell.rsplit_once(['.', ',']).unwrap_or((cell, ""));
    let whole = whole.replace(['.', ',', ' ', '\u{a0}', '\u{202f}'], "");
    let is_plain = whole.bytes().chain(fraction.bytes()).all(|byte| byte.is_ascii_digit());
    format!("{whole}.{fraction}").parse().ok().filter(|_| is_plain)
}

/// As `1,000`, which is a thousand or one.
pub fn could_be_grouped(cell: &str) -> bool {
    cell.split_once(['.', ',']).is_some_and(|(whole, rest)| {
        matches!(whole.parse(), Ok(1..1000)) && rest.len() == 3 && number(cell).is_some()
    })
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn only_the_changed_cells_differ() {
        for (before, row, column, after) in [
            ("a,b\r\n\r\nc,d\r\n", 1, 0, "a,b\r\n\r\n\"7,5\",d\r\n"),
            ("a,\"b\n\"\"\"\nc, d ", 1, 1, "a,\"b\n\"\"\"\nc,\"7,5\""),
            ("a,b\nc,", 1, 1, "a,b\nc,\"7,5\""),
            ("a,b\rc,\rd", 1, 1, "a,b\rc,\"7,5\"\rd"),
            ("\u{feff}a\nb\n", 0, 2, "\u{feff}a,,\"7,5\"\nb\n"),
        ] {
            let change = Change { row, column, text: "7,5".into() };
            assert_eq!(Sheet::read(before.as_bytes(), b',').changed(&[change]), after.as_bytes());
        }
        let change = Change { row: 0, column: 1, text: "7,5".into() };
        assert_eq!(Sheet::read(b"Jos\xe9;;\n", b';').changed(&[change]), b"Jos\xe9;7,5;\n");
    }
}
