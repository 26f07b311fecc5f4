//! Writing JSON, with a short cut for the long lists of numbers that make up most of a result.

use std::io::{self, BufWriter, Write};

use serde::ser::SerializeSeq;
use serde::{Serialize, Serializer};
use serde_json::ser::Formatter;

/// A list is written in stretches of about this many bytes.
const STRETCH: usize = 1024;
/// No item is longer.
const LONGEST: usize = 128;

/// On one line. The buffer spares each of its many short pieces a dynamic call.
pub fn write_json(value: &impl Serialize, out: &mut dyn Write) -> io::Result<()> {
    let mut out = BufWriter::with_capacity(1 << 15, out);
    value.serialize(&mut serde_json::Serializer::with_formatter(&mut out, BytesAreJson))?;
    out.write_all(b"\n")?;
    out.flush()
}

/// Gives what serde would, several times as fast, but only within [`write_json`].
pub fn list<S: Serializer>(
    items: impl IntoIterator<Item = impl Item>,
    out: S,
) -> Result<S::Ok, S::Error> {
    let (mut list, mut text, mut end) = (out.serialize_seq(None)?, [0; STRETCH + LONGEST], 0);
    for item in items {
        if end > STRETCH {
            list.serialize_element(&Stretch(&text[..end - 1]))?;
            end = 0;
        }
        end = item.put(&mut text, end);
    }
    if end > 0 {
        list.serialize_element(&Stretch(&text[..end - 1]))?;
    }
    list.end()
}

/// A number, or a few in brackets.
pub trait Item {
    /// Writes itself and a comma from `start` on, and gives the place after them.
    fn put(&self, text: &mut [u8], start: usize) -> usize;
}

impl<T: Item> Item for &T {
    #[inline(always)]
    fn put(&self, text: &mut [u8], start: usize) -> usize {
        T::put(self, text, start)
    }
}

impl<T: Item, const N: usize> Item for [T; N] {
    #[inline(always)]
    fn put(&self, text: &mut [u8], start: usize) -> usize {
        text[start] = b'[';
        let end = self.iter().fold(start + 1, |at, item| item.put(text, at));
        text[end - 1..=end].copy_from_slice(b"],");
        end + 1
    }
}

impl Item for u32 {
    #[inline(always)]
    fn put(&self, text: &mut [u8], start: usize) -> usize {
        i128::from(*self).put(text, start)
    }
}

impl Item for i64 {
    #[inline(always)]
    fn put(&self, text: &mut [u8], start: usize) -> usize {
        i128::from(*self).put(text, start)
    }
}

impl Item for i128 {
    /// Most numbers have one or two figures, and those take no branch on their length or sign.
    #[inline(always)]
    fn put(&self, text: &mut [u8], start: usize) -> usize {
        if !(-99..100).contains(self) {
            return put_long(*self, text, start);
        }
        let size = self.unsigned_abs() as u8;
        let (start_of_figures, is_short) = (start + usize::from(*self < 0), size < 10);
        let figures = u32::from_le_bytes([b'0' + size / 10, b'0' + size % 10, b',', 0]);
        text[start] = b'-';
        text[start_of_figures..][..4]
            .copy_from_slice(&(figures >> (8 * u32::from(is_short))).to_le_bytes());
        start_of_figures + 3 - usize::from(is_short)
    }
}

#[inline(never)]
fn put_long(number: i128, text: &mut [u8], start: usize) -> usize {
    let mut buffer = itoa::Buffer::new();
    let figures = match i32::try_from(number) {
        Ok(narrow) => buffer.format(narrow),
        Err(_) => buffer.format(number),
    };
    let end = start + figures.len();
    text[start..end].copy_from_slice(figures.as_bytes());
    text[end] = b',';
    end + 1
}

/// Some items of a list, with the commas between them.
struct Stretch<'a>(&'a [u8]);

impl Serialize for Stretch<'_> {
    fn serialize<S: Serializer>(&self, out: S) -> Result<S::Ok, S::Error> {
        out.serialize_bytes(self.0)
    }
}

/// Nothing but a [`Stretch`] is serialised as bytes.
struct BytesAreJson;

impl Formatter for BytesAreJson {
    fn write_byte_array<W: Write + ?Sized>(&mut self, out: &mut W, json: &[u8]) -> io::Result<()> {
        out.write_all(json)
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    fn assert_as_serde<T: Item + Serialize>(items: Vec<T>) {
        #[derive(Serialize)]
        struct Listed<'a, T: Item>(#[serde(serialize_with = "listed")] &'a [T]);
        fn listed<S: Serializer>(items: &[impl Item], out: S) -> Result<S::Ok, S::Error> {
            list(items, out)
        }
        let mut json = Vec::new();
        write_json(&Listed(&items), &mut json).unwrap();
        assert_eq!(String::from_utf8(json).unwrap(), serde_json::to_string(&items).unwrap() + "\n");
    }

    #[test]
    fn a_list_is_what_serde_writes() {
        let mut rng = fastrand::Rng::with_seed(1);
        assert_as_serde(Vec::from_iter(-1100_i64..1100));
        assert_as_serde(vec![[[u32::MAX; 2]; 3]; 100]);
        assert_as_serde(vec![i128::MIN; 100]);
        for length in (0..600).step_by(7) {
            assert_as_serde(Vec::from_iter((0..length).map(|_| rng.i128(..) >> rng.u32(..128))));
            assert_as_serde(Vec::from_iter((0..length).map(|_| [rng.u32(..20), rng.u32(..200)])));
        }
    }
}
