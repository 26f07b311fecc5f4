//! Gzipped inputs, as benchmark sets ship them.

use std::io::{self, Read};

use flate2::bufread::MultiGzDecoder;

use crate::limits::Limits;
use crate::refusal::{Cause, Refusal};

/// Room for any header and the comments above it.
const START: u64 = 1 << 16;

/// Whether a file that starts with these bytes will be unpacked, and so may be far larger than it looks.
pub fn is_gzipped(start: &[u8]) -> bool {
    start.starts_with(&[0x1f, 0x8b])
}

/// The first of the unpacked bytes, as far as they can be read.
pub fn start(packed: &[u8]) -> Vec<u8> {
    let mut bytes = Vec::new();
    let _ = MultiGzDecoder::new(packed).take(START).read_to_end(&mut bytes);
    bytes
}

pub fn unpack(packed: &[u8], limits: &Limits) -> Result<Vec<u8>, Refusal> {
    let mut bytes = Vec::new();
    let one_too_many = limits.file_size.as_u64().saturating_add(1);
    MultiGzDecoder::new(packed).take(one_too_many).read_to_end(&mut bytes).map_err(|error| {
        let cut_off = error.kind() == io::ErrorKind::UnexpectedEof;
        let message =
            format!("expected a whole gzip file, found a damaged one ({error}); copy it again");
        Refusal::of_file(if cut_off { Cause::CutOff } else { Cause::Malformed }, message)
    })?;
    limits.admit_size(bytes.len() as u64)?;
    Ok(bytes)
}
