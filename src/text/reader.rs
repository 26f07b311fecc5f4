//! The one reader of lines and fields that every kind uses.
//!
//! Fields are parted by spaces, tabs, commas or semicolons, and lines by any line ending. Blank
//! lines do not count. It tracks only an offset; lines are counted when there is a fault to report.

use std::fmt::Display;
use std::ops::Range;

use super::number::{self, NotWhole};
use super::{CTRL_Z, counted, quoted};
use crate::refusal::{Cause, Refusal};

#[derive(Clone, Copy)]
pub struct Reader<'t> {
    text: &'t str,
    at: usize,
    /// Where the latest field began, or was looked for.
    mark: usize,
    /// What parts fields, beside white space.
    separators: &'static [char],
}

pub struct Piece<'t> {
    pub start: Reader<'t>,
    end: usize,
}

fn is_line_end(letter: char) -> bool {
    matches!(letter, '\n' | '\r')
}

impl<'t> Reader<'t> {
    pub fn new(text: &'t str) -> Self {
        let unpadded = text.trim_end_matches(['\r', '\n']);
        let text =
            if unpadded.ends_with(CTRL_Z) { unpadded.trim_end_matches(CTRL_Z) } else { text };
        Self { text, at: 0, mark: 0, separators: &[',', ';'] }
    }

    /// For someone's output: to a judge, `1,500` is not `1 500`.
    pub fn strict(text: &'t str) -> Self {
        Self { separators: &[], ..Self::new(text) }
    }

    fn is_padding(&self, letter: char) -> bool {
        // A byte-order mark turns up inside files that were joined together.
        let is_blank = letter.is_whitespace() || letter == '\u{feff}';
        !is_line_end(letter) && (is_blank || self.separators.contains(&letter))
    }

    pub fn rest(&self) -> &'t str {
        &self.text[self.at..]
    }

    #[inline(always)]
    fn bytes<const N: usize>(&self) -> Option<[u8; N]> {
        self.text.as_bytes().get(self.at..)?.first_chunk().copied()
    }

    fn skip_while(&mut self, skipped: impl Fn(&Self, char) -> bool) {
        self.at += self.rest().find(|letter| !skipped(self, letter)).unwrap_or(self.rest().len());
    }

    /// Moves to the next field, on this line or a later one, and returns its first byte.
    #[inline(always)]
    pub fn next_line(&mut self) -> Option<u8> {
        match self.bytes() {
            Some([b'\n', b'0'..=b'9' | b'a'..=b'z']) => self.at += 1,
            Some([b'\r', b'\n']) => return self.skip_blank_lines(2),
            _ => return self.skip_blank_lines(0),
        }
        self.mark = self.at;
        Some(self.text.as_bytes()[self.at])
    }

    fn skip_blank_lines(&mut self, known: usize) -> Option<u8> {
        self.at += known;
        self.skip_while(|this, letter| is_line_end(letter) || this.is_padding(letter));
        self.mark = self.at;
        self.bytes().map(|[first]| first)
    }

    pub fn skip_line(&mut self) {
        self.at = self.line_end_from(self.at);
    }

    fn line_end_from(&self, offset: usize) -> usize {
        let rest = self.text.as_bytes().get(offset..).unwrap_or_default();
        let length = rest.iter().position(|&byte| is_line_end(byte.into()));
        length.map_or(self.text.len(), |length| offset + length)
    }

    /// Cuts the rest into runs of whole lines, of about `size` bytes.
    pub fn pieces(mut self, size: usize) -> Vec<Piece<'t>> {
        let mut pieces = Vec::new();
        while self.at < self.text.len() {
            let end = self.line_end_from(self.at + size);
            pieces.push(Piece { start: self, end });
            self.at = end;
        }
        pieces
    }

    /// As `next_line`, but a line past this `piece` counts as none.
    #[inline(always)]
    pub fn next_line_in(&mut self, piece: &Piece) -> Option<u8> {
        self.next_line().filter(|_| self.at < piece.end)
    }

    /// Moves to the header, past any `#` comments and titles. False if there is none.
    ///
    /// A line of numbers with a stray letter, or one that starts with two numbers, is a mistyped
    /// header, and must not pass for a title.
    pub fn find_header(&mut self) -> bool {
        while self.next_line().is_some() {
            let mut line = *self;
            let fields =
                std::iter::from_fn(|| line.field()).take_while(|field| !field.starts_with('#'));
            let (mut numbers, mut has_word) = (0, false);
            for field in fields {
                numbers += usize::from(number::whole(field) != Err(NotWhole::NotANumber));
                if numbers == 2 && !has_word {
                    return true;
                }
                let letters =
                    field.chars().filter(|letter| letter.is_alphabetic() || *letter == '\u{fffd}');
                let length: usize = letters.map(char::len_utf8).sum();
                has_word |= length > 1 || (numbers == 0 && length == field.len());
            }
            if numbers > 0 && !has_word {
                return true;
            }
            self.skip_line();
        }
        false
    }

    /// The next field on this line.
    pub fn field(&mut self) -> Option<&'t str> {
        self.skip_while(Self::is_padding);
        self.mark = self.at;
        self.skip_while(|this, letter| !is_line_end(letter) && !this.is_padding(letter));
        (self.at > self.mark).then(|| &self.text[self.mark..self.at])
    }

    /// The next field, on whichever line.
    pub fn token(&mut self) -> Option<&'t str> {
        self.next_line()?;
        self.field()
    }

    /// The next letter on this line that is not padding.
    pub fn letter(&mut self) -> Option<char> {
        self.skip_while(Self::is_padding);
        self.mark = self.at;
        let letter = self.rest().chars().next().filter(|&letter| !is_line_end(letter))?;
        self.at += letter.len_utf8();
        Some(letter)
    }

    /// Steps over the next `count` bytes if each is ASCII and `accepted`.
    #[inline(always)]
    pub fn take_bytes(&mut self, count: usize, accepted: impl Fn(u8) -> bool) -> Option<&'t [u8]> {
        let bytes = self.text.as_bytes()[self.at..].get(..count)?;
        bytes.iter().fold(true, |all, &byte| all & byte.is_ascii() & accepted(byte)).then(|| {
            self.at += count;
            bytes
        })
    }

    /// Steps over a one-letter field, such as the `a` that starts a DIMACS arc, if a space follows it.
    #[inline(always)]
    pub fn take_tag(&mut self, tag: u8) -> bool {
        let is_there = self.bytes() == Some([tag, b' ']);
        self.at += usize::from(is_there);
        is_there
    }

    /// The next field on this line as a 64-bit number. `what` names it, as in "the capacity".
    #[inline(always)]
    pub fn integer(&mut self, what: &str) -> Result<i64, Refusal> {
        if let Some([first, bytes @ ..]) = self.bytes::<9>()
            && first == b' '
            && let Some((number, length)) = number::short_digits(bytes)
            && matches!(self.text.as_bytes()[self.at + 1 + length], b' ' | b'\n' | b'\r')
        {
            self.mark = self.at + 1;
            self.at += 1 + length;
            return Ok(number.into());
        }
        self.any_integer(what)
    }

    #[inline(never)]
    fn any_integer(&mut self, what: &str) -> Result<i64, Refusal> {
        if let Some(number) = self.plain_integer() {
            return Ok(number);
        }
        let Some(field) = self.field() else {
            let if_last = ", or copy the file again if it was cut off";
            let if_last = if self.rest().is_empty() { if_last } else { "" };
            return Err(self.expected(what, format!("add it to this line{if_last}")));
        };
        let remedy = match number::whole(field).map(i64::try_from) {
            Ok(Ok(number)) => return Ok(number),
            Err(NotWhole::NotANumber) => "write it as a whole number",
            Err(NotWhole::Fraction) => {
                "fractions are never rounded, so scale the numbers up to whole ones"
            }
            _ => "numbers must fit in 64 bits with their sign, so scale them down",
        };
        Err(self.expected(what, remedy))
    }

    /// Reads up to 18 digits with ASCII around them, which cannot overflow.
    #[inline(always)]
    fn plain_integer(&mut self) -> Option<i64> {
        let bytes = self.text.as_bytes();
        let is_gap = |&byte: &u8| byte == b' ' || (byte.is_ascii() && self.is_padding(byte.into()));
        let start = self.at + bytes[self.at..].iter().take_while(|byte| is_gap(byte)).count();
        let is_negative = bytes.get(start) == Some(&b'-');
        let (mut end, mut size) = (start + usize::from(is_negative), 0);
        for digit in bytes[end..].iter().take(18).take_while(|byte| byte.is_ascii_digit()) {
            (end, size) = (end + 1, size * 10 + i64::from(digit - b'0'));
        }
        let is_whole_field =
            bytes.get(end).is_none_or(|byte| is_gap(byte) || matches!(byte, b'\n' | b'\r'));
        (is_whole_field && end > start + usize::from(is_negative)).then(|| {
            (self.mark, self.at) = (start, end);
            if is_negative { -size } else { size }
        })
    }

    /// A node's number, which must lie in `nodes`. Returns its place there, from 0.
    #[inline(always)]
    pub fn node(&mut self, what: &str, nodes: &Range<usize>) -> Result<usize, Refusal> {
        match usize::try_from(self.integer(what)?) {
            Ok(node) if nodes.contains(&node) => Ok(node - nodes.start),
            _ => Err(self.no_such_node(what, nodes)),
        }
    }

    #[cold]
    fn no_such_node(&self, what: &str, nodes: &Range<usize>) -> Refusal {
        let Some(last) = nodes.clone().last() else {
            return self.expected(what, "the header says that there are no nodes, so correct that");
        };
        let what = format!("{what} from {} to {last}", nodes.start);
        self.expected(
            what,
            format!("check the header's node count, and that nodes count from {}", nodes.start),
        )
    }

    /// A count in a header. One above `limit`, which the config key `limits.KEY` sets, is refused.
    pub fn count(&mut self, noun: &str, limit: u64, key: &str) -> Result<usize, Refusal> {
        let what = format!("the number of {noun}s");
        let count = self.integer(&what)?;
        let count =
            u64::try_from(count).map_err(|_| self.expected(&what, "a count cannot be negative"))?;
        self.within_limit(count.into(), noun, limit, key)
    }

    pub fn within_limit(
        &self,
        count: u128,
        noun: &str,
        limit: u64,
        key: &str,
    ) -> Result<usize, Refusal> {
        usize::try_from(count).ok().filter(|_| count <= limit.into()).ok_or_else(|| {
            let (most, found) = (counted(limit, noun), counted(count, noun));
            let message = format!("expected at most {most}, found a header that promises {found}; correct it, or raise limits.{key} in the config");
            Refusal { cause: Cause::PastLimit, ..self.refuse(message) }
        })
    }

    /// Requires that nothing more is on this line, whose right `shape` is like `u v capacity`.
    #[inline(always)]
    pub fn end_line(&mut self, shape: &str) -> Result<(), Refusal> {
        if matches!(self.bytes(), Some([b'\n' | b'\r'])) {
            Ok(())
        } else {
            self.end_padded_line(shape)
        }
    }

    #[inline(never)]
    fn end_padded_line(&mut self, shape: &str) -> Result<(), Refusal> {
        let Some(_) = self.field() else { return Ok(()) };
        let has_comma = self.text[..self.mark].ends_with(',');
        let hint = if has_comma { ", and write each number with no comma inside it" } else { "" };
        Err(self.expected(
            format!("the end of the line after `{shape}`"),
            format!("remove the extra field{hint}"),
        ))
    }

    /// Requires that the file ends here, after the `last` thing that its header promised.
    pub fn end_file(&mut self, last: impl Display) -> Result<(), Refusal> {
        match self.next_line() {
            None => Ok(()),
            Some(_) => Err(self.expected(
                format!("the end of the file after {last}"),
                "remove the rest, or correct the header",
            )),
        }
    }

    /// Refuses the field at the mark: `expected WHAT, found FIELD; REMEDY`.
    #[cold]
    pub fn expected(&self, what: impl Display, remedy: impl Display) -> Refusal {
        let mut ahead = Self { at: self.mark, ..*self };
        let found = match ahead.field() {
            Some(field) => quoted(field),
            None if ahead.rest().is_empty() => "the end of the file".to_owned(),
            None => "the end of the line".to_owned(),
        };
        self.refuse(format!("expected {what}, found {found}; {remedy}"))
    }

    /// Refuses the file at the mark.
    #[cold]
    pub fn refuse(&self, message: String) -> Refusal {
        let (before, after) = self.text.split_at(self.mark);
        let bytes = before.as_bytes();
        let lone_returns = before
            .match_indices('\r')
            .filter(|(at, _)| self.text.as_bytes().get(at + 1) != Some(&b'\n'));
        let line = 1 + bytes.iter().filter(|&&byte| byte == b'\n').count() + lone_returns.count();
        let column = 1 + before.chars().rev().take_while(|&letter| !is_line_end(letter)).count();
        let cause = if after.contains(is_line_end) { Cause::Malformed } else { Cause::CutOff };
        Refusal { line, column, message, cause }
    }
}
