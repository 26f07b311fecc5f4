//! Writes a result's JSON.

use std::io::{self, BufWriter, Write};

use serde::Serialize;

/// On one line. The buffer spares each of its many short pieces a dynamic call.
pub fn write_json(value: &impl Serialize, out: &mut dyn Write) -> io::Result<()> {
    let mut out = BufWriter::with_capacity(1 << 15, out);
    serde_json::to_writer(&mut out, value)?;
    out.write_all(b"\n")?;
    out.flush()
}
