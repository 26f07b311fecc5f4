//! The names of the files that flowd puts beside an input.

use std::ffi::OsString;
use std::path::{Path, PathBuf};

use problems::litter::RESULT_ENDINGS;

#[derive(Clone, Copy, PartialEq)]
pub enum Beside {
    Json,
    Error,
    Txt,
    Csv,
    Svg,
    /// The JSON under a hidden name, where it was not asked for but would be slow to make again.
    Proof,
}

impl Beside {
    /// The first two tell users that the rest are there, so they are the first to go.
    pub const ALL: [Self; 6] =
        [Self::Json, Self::Error, Self::Txt, Self::Csv, Self::Svg, Self::Proof];

    /// None is longer than that of `Json`.
    pub fn path(self, input: &Path) -> PathBuf {
        let [json, error, txt, svg, csv] = RESULT_ENDINGS;
        let (start, ending) = match self {
            Self::Json => ("", json),
            Self::Error => ("", error),
            Self::Txt => ("", txt),
            Self::Csv => ("", csv),
            Self::Svg => ("", svg),
            Self::Proof => (".", ".proof.json"),
        };
        let mut name = OsString::from(start);
        name.extend([input.file_name().unwrap_or_default(), ending.as_ref()]);
        input.with_file_name(name)
    }
}
