//! Settings that travel with the files: `flowd.toml`, `NAME.flowd.toml` and `--set`.
//!
//! This module only merges named texts. Each section's type belongs to the part that uses it.

use std::ffi::OsStr;
use std::fmt;
use std::io::{self, Read};
use std::path::{Path, PathBuf};
use std::str::FromStr;
use std::sync::Arc;

use serde::de::DeserializeOwned;
use serde::{Deserialize, Serialize};
use toml::de::{DeTable, DeValue, ValueDeserializer};

use crate::refusal::{Cause, Refusal};
use crate::text::{self, printable, quoted};

pub const FILE_NAME: &str = "flowd.toml";
/// The most that one file of settings may hold.
pub const MOST_BYTES: usize = 1 << 20;
const SECTIONS: [&str; 3] = ["table", "format", "grade"];

/// Whether a file of this name holds settings.
pub fn is_settings(name: &OsStr) -> bool {
    let owner = name.as_encoded_bytes().strip_suffix(FILE_NAME.as_bytes());
    matches!(owner, Some([] | [.., b'.']))
}

/// What is asked of a network.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "kebab-case")]
pub enum Question {
    MaxFlow,
    MinCost,
    MinCostMaxFlow,
    Assignment,
    Matching,
}

impl Question {
    pub fn is_pairing(self) -> bool {
        matches!(self, Self::Assignment | Self::Matching)
    }

    pub fn has_costs(self) -> bool {
        !matches!(self, Self::MaxFlow | Self::Matching)
    }
}

/// Texts of settings, the farthest first. The nearest wins, key by key.
#[derive(Clone, Debug, Default, PartialEq, Eq, Hash)]
pub struct Layers(Vec<Arc<Layer>>);

#[derive(Debug, PartialEq, Eq, Hash)]
struct Layer {
    /// None for the command line.
    file: Option<PathBuf>,
    text: String,
    is_too_long: bool,
}

/// `table.source=Oslo`, as a line of TOML.
#[derive(Clone, Debug)]
pub struct Assignment(String);

#[derive(Clone, Debug)]
pub struct SettingsError {
    /// None for the command line.
    pub file: Option<PathBuf>,
    pub line: usize,
    pub column: usize,
    pub message: String,
}

impl Layers {
    /// Adds a file that is nearer than all before it. Its faults show in [`Self::section`].
    pub fn add_file(&mut self, name: &Path, bytes: &[u8]) {
        let text = text::decode(&text::as_judges_send(bytes)).into_owned();
        let is_too_long = bytes.len() > MOST_BYTES;
        self.0.push(Arc::new(Layer { file: Some(name.to_owned()), text, is_too_long }));
    }

    /// As [`Self::add_file`], reading only enough to tell a file that is too long.
    pub fn read_file(&mut self, name: &Path, file: impl Read) -> io::Result<()> {
        let mut bytes = Vec::new();
        file.take(MOST_BYTES as u64 + 1).read_to_end(&mut bytes)?;
        self.add_file(name, &bytes);
        Ok(())
    }

    pub fn add_assignments(&mut self, assignments: &[Assignment]) {
        let layer =
            |line: &Assignment| Layer { file: None, text: line.0.clone(), is_too_long: false };
        self.0.extend(assignments.iter().map(layer).map(Arc::new));
    }

    /// Takes in the layers that only a neighbouring file has, beneath those that only this one has.
    pub fn add_neighbour(&mut self, other: &Self) {
        let shared = self.0.iter().zip(&other.0).take_while(|(ours, its)| ours == its).count();
        let its_own: Vec<_> = other.0.iter().filter(|its| !self.0.contains(its)).cloned().collect();
        self.0.splice(shared..shared, its_own);
    }

    /// Puts `farther` beneath every layer here.
    pub fn fall_back_on(&mut self, farther: &Self) {
        self.0.splice(..0, farther.0.iter().cloned());
    }

    /// The name and text of each layer that is a file.
    pub fn files(&self) -> impl Iterator<Item = (&Path, &str)> {
        self.0.iter().filter_map(|layer| Some((layer.file.as_deref()?, &*layer.text)))
    }

    pub fn is_empty(&self) -> bool {
        self.0.is_empty()
    }

    /// One section of all the layers together, if any of them has it.
    pub fn section<T: DeserializeOwned>(&self, name: &str) -> Result<Option<T>, SettingsError> {
        // Each text is indented past those before it, so that a place in the merger tells its layer.
        let texts: Vec<_> =
            self.starts().map(|(start, layer)| " ".repeat(start) + &layer.text).collect();
        let mut merged = DeTable::new();
        for ((start, layer), text) in self.starts().zip(&texts) {
            if layer.is_too_long {
                return Err(self.error(start, "expected at most 1 MiB of settings, found more"));
            }
            let fault = |error| self.toml_error(&error, start);
            let sections = DeTable::parse(text).map_err(fault)?.into_inner();
            if let Some(key) = sections.keys().find(|key| !SECTIONS.contains(&&**key.get_ref())) {
                let key_name = quoted(key.get_ref());
                let message = format!(
                    "unknown key {key_name}; each key belongs under [table], [format] or [grade]"
                );
                return Err(self.error(key.span().start, &message));
            }
            merge(&mut merged, sections);
        }
        let Some(section) = merged.remove(name) else { return Ok(None) };
        let start = section.span().start;
        let read = T::deserialize(ValueDeserializer::from(section));
        read.map(Some).map_err(|error| self.toml_error(&error, start))
    }

    /// The file whose value of a key wins, unless that is the command line.
    pub fn origin(&self, section: &str, key: &str) -> Option<&Path> {
        let has_key = |layer: &&Arc<Layer>| {
            let sections = layer.text.parse::<toml::Table>().unwrap_or_default();
            sections.get(section).is_some_and(|keys| keys.get(key).is_some())
        };
        self.0.iter().rfind(has_key)?.file.as_deref()
    }

    /// Each layer, and where it would start if they were all one text.
    fn starts(&self) -> impl Iterator<Item = (usize, &Layer)> {
        self.0.iter().scan(0, |next, layer| {
            let start = *next;
            *next += layer.text.len() + 1;
            Some((start, &**layer))
        })
    }

    fn toml_error(&self, error: &toml::de::Error, otherwise: usize) -> SettingsError {
        let message = error.message().replace("unknown field", "unknown key");
        let message = message.replace("duplicate key", "this heading or key comes twice; keep one");
        let message = message.replace(
            "cannot extend value of type inline table with a dotted key",
            "this key also has a line with braces; put this inside those",
        );
        self.error(error.span().map_or(otherwise, |span| span.start), &message)
    }

    /// A fault at a place that a `toml::Spanned` in a section gave.
    pub fn error(&self, place: usize, message: &str) -> SettingsError {
        let holder = self.starts().take_while(|&(start, _)| start <= place).last();
        let before = holder.and_then(|(start, layer)| layer.text.get(..place - start));
        let before = before.unwrap_or_default();
        SettingsError {
            file: holder.and_then(|(_, layer)| layer.file.clone()),
            line: 1 + before.matches('\n').count(),
            column: 1 + before.chars().rev().take_while(|&letter| letter != '\n').count(),
            message: printable(message),
        }
    }
}

/// Merges sections and the tables in them. Anything deeper is replaced whole.
fn merge<'t>(farther: &mut DeTable<'t>, nearer: DeTable<'t>) {
    overlay(farther, nearer, |section, nearer| {
        overlay(section, nearer, |table, nearer| table.extend(nearer))
    });
}

fn overlay<'t>(
    farther: &mut DeTable<'t>,
    nearer: DeTable<'t>,
    merge_tables: impl Fn(&mut DeTable<'t>, DeTable<'t>),
) {
    for (key, mut value) in nearer {
        match (farther.get_mut(&key).map(toml::Spanned::get_mut), value.get_mut()) {
            (Some(DeValue::Table(old)), DeValue::Table(new)) => {
                merge_tables(old, std::mem::take(new))
            }
            _ => drop(farther.insert(key, value)),
        }
    }
}

impl FromStr for Assignment {
    type Err = &'static str;

    /// A value that is not TOML is text, so that a name needs no quotes.
    fn from_str(assignment: &str) -> Result<Self, Self::Err> {
        let (key, value) = assignment
            .split_once('=')
            .filter(|(key, _)| key.contains('.'))
            .ok_or("expected SECTION.KEY=VALUE, as in table.source=Oslo")?;
        let value = value.trim();
        Ok(Self(match value.parse::<toml::Value>() {
            Ok(parsed) if !parsed.is_datetime() => format!("{key} = {value}"),
            _ => format!("{key} = {}", toml::Value::from(value)),
        }))
    }
}

impl fmt::Display for SettingsError {
    fn fmt(&self, out: &mut fmt::Formatter) -> fmt::Result {
        let Self { line, column, message, .. } = self;
        match &self.file {
            Some(file) => write!(out, "{}:{line}:{column}: {message}", printable(file)),
            None => write!(out, "--set: {message}"),
        }
    }
}

impl std::error::Error for SettingsError {}

impl From<SettingsError> for Refusal {
    fn from(error: SettingsError) -> Self {
        Self::of_file(Cause::Malformed, format!("in {error}"))
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    fn layers(files: &[(&str, &str)], set: &[&str]) -> Layers {
        let mut layers = Layers::default();
        files.iter().for_each(|(name, text)| layers.add_file(Path::new(name), text.as_bytes()));
        layers.add_assignments(&set.iter().map(|line| line.parse().unwrap()).collect::<Vec<_>>());
        layers
    }

    #[test]
    fn the_nearest_layer_wins_key_by_key() {
        let far = "[table]\na = 1\nb = [1, 2]\nc = { x = 1, y = 1 }\n[grade]\nz = 0";
        let near = "\u{feff}[table]\r\nb = [3]\r\nc.y = 2\r\nd = 2";
        let all = layers(&[("far", far), ("near", near)], &["table.d=New York", "table.e=-1"]);
        let expected = "a = 1\nb = [3]\nc = { x = 1, y = 2 }\nd = 'New York'\ne = -1";
        assert_eq!(all.section("table").unwrap(), expected.parse::<toml::Table>().ok());
        assert_eq!(all.section::<toml::Table>("format").unwrap(), None);
        let origins = ["a", "b", "d"].map(|key| all.origin("table", key));
        assert_eq!(origins, [Some(Path::new("far")), Some(Path::new("near")), None]);
    }

    #[test]
    fn a_file_past_the_limit_is_refused_and_never_cut_short() {
        for mark in ["", "\u{feff}"] {
            let text = format!("{mark}[table]\n#{}\nsink = 'C'", " ".repeat(MOST_BYTES));
            let mut layers = Layers::default();
            layers.read_file(Path::new("long"), text.as_bytes()).unwrap();
            let fault = layers.section::<toml::Table>("table").unwrap_err();
            assert!(fault.message.contains("at most 1 MiB"), "{fault}");
        }
    }

    #[test]
    fn an_error_names_its_file_line_and_key() {
        #[derive(Debug, Deserialize)]
        #[serde(deny_unknown_fields)]
        struct Keys {
            #[serde(rename = "a")]
            _a: u8,
        }
        let error = |far, near, set: &[&str]| {
            let all = layers(&[("far", far), ("near", near)], set);
            all.section::<Keys>("table").unwrap_err().to_string()
        };
        let good = "[table]\na = 1\n";
        for (message, start) in [
            (error("[table]\n\n b = 1", good, &[]), "far:3:2: unknown key `b`"),
            (error(good, "[table]\nb = 1", &[]), "near:2:1: unknown key `b`"),
            (error(good, "[table]\na = 'x'", &[]), "near:2:5: invalid type"),
            (error(good, "\n[tabel]", &[]), "near:2:2: unknown key `tabel`"),
            (error(good, "[table]\na = Oslo", &[]), "near:2:5: "),
            (error(good, good, &["table.b=1"]), "--set: unknown key `b`"),
        ] {
            assert!(message.starts_with(start), "{message}");
        }
    }
}
