//! The `[grade]` table of the config.

use std::collections::BTreeMap;
use std::time::Duration;

use bytesize::ByteSize;
use serde::Deserialize;

use super::compare::Tolerance;
use super::programs::Language;

#[derive(Clone, Debug, Deserialize)]
#[serde(default, deny_unknown_fields)]
pub struct Settings {
    /// The most that one archive may unpack to.
    #[serde(deserialize_with = "crate::units::size")]
    pub archive_size: ByteSize,
    pub archive_entries: u64,

    pub case_sensitive: bool,
    pub absolute_tolerance: Option<Tolerance>,
    pub relative_tolerance: Option<Tolerance>,

    #[serde(deserialize_with = "crate::units::time")]
    pub time_limit: Duration,
    #[serde(deserialize_with = "crate::units::memory")]
    pub memory_limit: ByteSize,
    #[serde(deserialize_with = "crate::units::size")]
    pub output_limit: ByteSize,
    /// For compilers and checkers.
    #[serde(deserialize_with = "crate::units::time")]
    pub tool_time_limit: Duration,
    #[serde(deserialize_with = "crate::units::memory")]
    pub tool_memory_limit: ByteSize,
    /// Changes and additions to the built-in table.
    pub languages: BTreeMap<String, Language>,
}

impl Default for Settings {
    fn default() -> Self {
        Self {
            archive_size: ByteSize::gib(4),
            archive_entries: 500_000,
            case_sensitive: false,
            absolute_tolerance: None,
            relative_tolerance: None,
            time_limit: Duration::from_secs(2),
            memory_limit: ByteSize::mib(256),
            output_limit: ByteSize::mib(64),
            tool_time_limit: Duration::from_secs(30),
            tool_memory_limit: ByteSize::gib(2),
            languages: BTreeMap::new(),
        }
    }
}
