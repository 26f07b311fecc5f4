//! How large a problem may be. These are the `[limits]` table of the config.

use std::io::{self, Read};
use std::time::{Duration, Instant};

use bytesize::ByteSize;
use serde::{Deserialize, Deserializer};

use crate::refusal::{Cause, Refusal};

/// A larger network cannot be read as a picture.
pub const MOST_DRAWN_NODES: usize = 40;
pub const MOST_DRAWN_ARCS: usize = 100;

/// A file is read in parts of this size, and can be refused after each.
const PART: u64 = 4 << 20;

#[derive(Clone, Debug, Deserialize)]
#[serde(default, deny_unknown_fields)]
pub struct Limits {
    /// Of a file, and of what a gzipped file unpacks to.
    #[serde(deserialize_with = "crate::units::size")]
    pub file_size: ByteSize,
    #[serde(deserialize_with = "crate::units::size")]
    pub line_size: ByteSize,
    pub nodes: u64,
    #[serde(deserialize_with = "within_the_solvers_reach")]
    pub arcs: u64,
    pub tiles_squares: u64,
    pub swaps_squares: u64,
    /// The config's `time_limit`, which reading must keep to as well.
    #[serde(skip)]
    pub time: Option<Duration>,
    /// When the reading in hand began.
    #[serde(skip)]
    pub began: Option<Instant>,
}

/// So a header that promises more is refused at once, whatever the config allows.
fn within_the_solvers_reach<'de, D: Deserializer<'de>>(source: D) -> Result<u64, D::Error> {
    u64::deserialize(source).map(|arcs| arcs.min(1 << 30))
}

impl Default for Limits {
    fn default() -> Self {
        Self {
            file_size: ByteSize::gib(4),
            line_size: ByteSize::mib(64),
            nodes: 100_000_000,
            arcs: 100_000_000,
            tiles_squares: 5000 * 5000,
            swaps_squares: 2000 * 2000,
            time: None,
            began: None,
        }
    }
}

impl Limits {
    /// The same limits, for a reading that begins now.
    pub fn from_now(&self) -> Self {
        Self { began: Some(Instant::now()), ..self.clone() }
    }

    pub fn admit_time(&self) -> Result<(), Refusal> {
        match self.time.zip(self.began) {
            Some((limit, began)) if began.elapsed() > limit => Err(Refusal::out_of_time(limit)),
            _ => Ok(()),
        }
    }

    /// Lets a caller refuse a file by its size alone, before reading it.
    pub fn admit_size(&self, bytes: u64) -> Result<(), Refusal> {
        if bytes <= self.file_size.as_u64() {
            return Ok(());
        }
        let size = self.file_size;
        Err(past_limit(format!(
            "expected at most {size} of text, found more; raise limits.file_size in the config"
        )))
    }

    /// Refuses a text that is too large, or has a line that is.
    pub fn admit_text(&self, bytes: &[u8]) -> Result<(), Refusal> {
        self.admit_size(bytes.len() as u64)?;
        let mut parts = bytes.chunks(self.part_size() as usize);
        parts.try_fold(0, |line, part| self.admit_part(line, part)).map(drop)
    }

    /// Reads all of a `source` of about this `size`, but stops as soon as it is past a limit.
    pub fn read(&self, mut source: impl Read, size: u64) -> io::Result<Result<Vec<u8>, Refusal>> {
        if let Err(refusal) = self.admit_size(size) {
            return Ok(Err(refusal));
        }
        let (mut bytes, mut line) = (Vec::new(), 0);
        loop {
            // Room is made first, since `read_to_end` may abort where it has to make its own.
            let start = bytes.len();
            let room = if start == 0 { size } else { self.part_size() };
            if (start == 0 || start as u64 >= size) && bytes.try_reserve(room as usize + 1).is_err()
            {
                return Ok(Err(out_of_memory()));
            }
            let count = source.by_ref().take(self.part_size()).read_to_end(&mut bytes)?;
            let admitted = self.admit_size(bytes.len() as u64).and_then(|()| self.admit_time());
            match admitted.and_then(|()| self.admit_part(line, &bytes[start..])) {
                Ok(open) if count as u64 == self.part_size() => line = open,
                ended => return Ok(ended.map(|_| bytes)),
            }
        }
    }

    /// No larger than a line may be, so that a line which is too long always spans parts.
    fn part_size(&self) -> u64 {
        PART.min(self.line_size.as_u64()).min(self.file_size.as_u64().saturating_add(1))
    }

    /// Takes the length of the line that is `open` before a part, and gives that of the one after it.
    fn admit_part(&self, open: usize, part: &[u8]) -> Result<usize, Refusal> {
        let mut lines = part.split(|byte| matches!(byte, b'\n' | b'\r')).map(<[u8]>::len);
        let first = open + lines.next().unwrap_or(0);
        if first as u64 <= self.line_size.as_u64() {
            return Ok(lines.next_back().unwrap_or(first));
        }
        let size = self.line_size;
        Err(past_limit(format!(
            "expected lines of at most {size}, found a longer one; check that this is a problem's text, or raise limits.line_size in the config"
        )))
    }
}

fn past_limit(message: impl Into<String>) -> Refusal {
    Refusal::of_file(Cause::PastLimit, message)
}

fn out_of_memory() -> Refusal {
    past_limit(
        "expected a text that fits in memory, found a larger one; give flowd more memory, or split the problem",
    )
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn an_endless_line_is_refused_after_reading_little_of_it() {
        let limits = Limits { line_size: ByteSize(1000), ..Limits::default() };
        let mut endless = io::repeat(b'7').take(u64::MAX);
        let refusal = limits.read(&mut endless, 0).unwrap().unwrap_err();
        assert!(refusal.message.contains("limits.line_size"));
        assert!(u64::MAX - endless.limit() <= 2000);
    }

    #[test]
    fn a_line_is_measured_exactly_wherever_it_starts() {
        let limits = Limits { line_size: ByteSize(10), ..Limits::default() };
        for (start, length) in (0..25).flat_map(|start| [(start, 10), (start, 11)]) {
            let text = format!("{}{}\r\n1", "\n".repeat(start), "7".repeat(length));
            assert_eq!(limits.admit_text(text.as_bytes()).is_ok(), length == 10);
            assert_eq!(limits.read(text.as_bytes(), 0).unwrap().is_ok(), length == 10);
        }
    }
}
