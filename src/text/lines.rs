//! Writes lines of numbers several times faster than `writeln!`, for answers with millions of them.

use std::io::{self, BufWriter, Write};

pub struct Lines<'o>(BufWriter<&'o mut dyn Write>);

impl<'o> Lines<'o> {
    pub fn new(out: &'o mut dyn Write) -> Self {
        Self(BufWriter::with_capacity(1 << 15, out))
    }

    /// One line: `prefix`, then the numbers with spaces between.
    pub fn line(
        &mut self,
        prefix: &str,
        numbers: impl IntoIterator<Item = i128>,
    ) -> io::Result<()> {
        let mut digits = itoa::Buffer::new();
        self.0.write_all(prefix.as_bytes())?;
        for (place, number) in numbers.into_iter().enumerate() {
            if place > 0 {
                self.0.write_all(b" ")?;
            }
            let digits = match i64::try_from(number) {
                Ok(narrow) => digits.format(narrow),
                Err(_) => digits.format(number),
            };
            self.0.write_all(digits.as_bytes())?;
        }
        self.0.write_all(b"\n")
    }

    pub fn numbers(&mut self, numbers: impl IntoIterator<Item = i128>) -> io::Result<()> {
        self.line("", numbers)
    }

    pub fn finish(mut self) -> io::Result<()> {
        self.0.flush()
    }
}
