//! Users' text: decoding it, reading and writing its fields, and showing it safely.

mod clean;
mod json;
mod lines;
mod number;
mod reader;

use std::borrow::Cow;
use std::ffi::OsStr;
use std::fmt::Write;

pub use clean::{as_judges_send, without_byte_order_mark};
pub(crate) use json::{list, write_json};
pub(crate) use lines::Lines;
pub use number::whole;
pub use reader::{Piece, Reader};

/// DOS programs end a file with this.
const CTRL_Z: char = '\x1a';

/// UTF-8, or whatever a byte-order mark says. A trailing Ctrl-Z is dropped by the reader, not here.
pub fn decode(bytes: &[u8]) -> Cow<'_, str> {
    encoding_rs::UTF_8.decode(bytes).0
}

/// A name or snippet that cannot forge a log line or steer a terminal.
pub fn printable(name: impl AsRef<OsStr>) -> String {
    let mut shown = String::new();
    for chunk in name.as_ref().as_encoded_bytes().utf8_chunks() {
        for letter in chunk.valid().chars() {
            let reorders_text = matches!(letter, '\u{2028}'..='\u{202e}' | '\u{2066}'..='\u{2069}');
            if letter.is_control() || reorders_text || letter == '\u{feff}' {
                shown.extend(letter.escape_default());
            } else {
                shown.push(letter);
            }
        }
        for byte in chunk.invalid() {
            let _ = write!(shown, "\\x{byte:02x}");
        }
    }
    shown
}

/// The start of a user's text in backquotes, short enough for a one-line message.
pub fn quoted(text: &str) -> String {
    const SHOWN: usize = 40;
    match text.char_indices().nth(SHOWN) {
        Some((end, _)) => format!("`{}…`", printable(&text[..end])),
        None => format!("`{}`", printable(text)),
    }
}

/// `1 tile`, `2 tiles`.
pub fn counted<N: std::fmt::Display>(count: N, noun: &str) -> String {
    let count = count.to_string();
    let ending = if count == "1" { "" } else { "s" };
    format!("{count} {noun}{ending}")
}
