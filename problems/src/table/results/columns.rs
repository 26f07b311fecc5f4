//! Columns lined up with spaces.

use std::io::{self, Write};

/// A column that is empty throughout is left out.
pub struct Table {
    /// The first so many columns hold names, and the rest numbers.
    names: usize,
    pub rows: Vec<Vec<Option<String>>>,
}

impl Table {
    /// One long name must not widen every line.
    const WIDEST: usize = 60;

    pub fn new<const N: usize>(names: usize, header: [&str; N]) -> Self {
        Self { names, rows: vec![header.map(|title| Some(title.to_owned())).into()] }
    }

    pub fn write(&self, out: &mut dyn Write, title: &str) -> io::Result<()> {
        let [header, body @ ..] = self.rows.as_slice() else { return Ok(()) };
        let width = |column: usize| {
            let widths =
                self.rows.iter().filter_map(|row| Some(row[column].as_ref()?.chars().count()));
            (column, widths.max().unwrap_or(0).min(Self::WIDEST))
        };
        let columns =
            (0..header.len()).filter(|&column| body.iter().any(|row| row[column].is_some()));
        let columns: Vec<_> = columns.map(width).collect();
        if !columns.is_empty() {
            writeln!(out, "\n{title}")?;
        }
        for row in self.rows.iter().filter(|_| !columns.is_empty()) {
            let cells = columns.iter().map(|&(column, width)| {
                match row[column].as_deref().unwrap_or_default() {
                    name if column < self.names => format!("  {name:<width$}"),
                    number => format!("  {number:>width$}"),
                }
            });
            writeln!(out, "{}", cells.collect::<String>().trim_end())?;
        }
        Ok(())
    }
}
