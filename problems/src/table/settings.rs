//! The `[table]` section of `flowd.toml`, and asking for a key of it.

use std::collections::BTreeMap;
use std::fmt;

use serde::{Deserialize, Serialize};

use crate::refusal::{Cause, Refusal};
use crate::settings::{Layers, Question};
use crate::text::{printable, quoted};

#[derive(Clone, Debug, Default, Serialize, Deserialize)]
#[serde(default, deny_unknown_fields)]
pub struct Settings {
    pub question: Option<Question>,
    pub source: Option<Words>,
    pub sink: Option<Words>,
    /// How much to send from the source to the sink.
    pub amount: Option<Word>,
    pub maximize: Option<bool>,
    pub undirected: Option<bool>,
    pub positive: Option<Positive>,
    pub shortage: Option<Shortage>,
    pub unlimited: Option<Word>,
    pub decimals: Option<u8>,
    pub decimal_mark: Option<DecimalMark>,
    pub times: Option<TimeUnit>,
    pub encoding: Option<String>,
    pub header: Option<bool>,
    pub similar_names: Option<SimilarNames>,
    pub files: Option<Words>,
    pub sheets: Option<Words>,
    /// Columns that play no part, whatever they are called.
    pub ignore: Option<Words>,
    #[serde(skip_serializing_if = "BTreeMap::is_empty")]
    pub ranges: BTreeMap<RangeKey, Words>,
    #[serde(skip_serializing_if = "BTreeMap::is_empty")]
    pub columns: BTreeMap<ColumnKey, Words>,
}

#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
#[serde(rename_all = "lowercase")]
pub enum Positive {
    Supply,
    Demand,
}

#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
#[serde(rename_all = "lowercase")]
pub enum Shortage {
    Allow,
    #[serde(alias = "refuse")]
    Forbid,
}

#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
pub enum DecimalMark {
    #[serde(rename = ".")]
    Point,
    #[serde(rename = ",")]
    Comma,
}

#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
#[serde(rename_all = "lowercase")]
pub enum TimeUnit {
    Minutes,
    Seconds,
}

#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
#[serde(rename_all = "lowercase")]
pub enum SimilarNames {
    Same,
    Different,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Serialize, Deserialize)]
#[serde(rename_all = "lowercase")]
pub enum RangeKey {
    Arcs,
    #[serde(alias = "cost", alias = "matrix")]
    Costs,
    Capacities,
    Nodes,
    Supply,
    Demand,
    Places,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Serialize, Deserialize)]
#[serde(rename_all = "lowercase")]
pub enum ColumnKey {
    From,
    To,
    Arc,
    #[serde(alias = "places")]
    Capacity,
    #[serde(alias = "low")]
    Lower,
    Cost,
    Node,
    Supply,
    Demand,
    Balance,
}

/// A name or a number, as a cell might hold it.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[serde(try_from = "toml::Value")]
pub struct Word(pub String);

/// One word, or a list of them.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[serde(try_from = "toml::Value", into = "toml::Value")]
pub struct Words(pub Vec<String>);

impl Settings {
    pub fn of(layers: &Layers) -> Result<Self, Refusal> {
        let settings: Self = layers.section("table")?.unwrap_or_default();
        let is_overfull =
            |(key, names): &(&ColumnKey, &Words)| **key != ColumnKey::Cost && names.0.len() > 1;
        if let Some((key, _)) = settings.columns.iter().find(is_overfull) {
            let message = format!(
                "expected one name for `columns.{}`, found a list; only costs add up",
                key.name()
            );
            return Err(Refusal::of_file(Cause::Malformed, message));
        }
        Ok(settings)
    }

    /// Each name under `columns`, with its key.
    pub fn named_columns(&self) -> impl Iterator<Item = (ColumnKey, &String)> {
        self.columns.iter().flat_map(|(&key, names)| names.0.iter().map(move |name| (key, name)))
    }

    /// Whether they speak of a problem, so that a table with no telling words is still one.
    pub fn is_told(&self) -> bool {
        self.question.is_some()
            || self.source.is_some()
            || self.maximize.is_some()
            || !self.columns.is_empty()
    }

    /// The keys that say how to read the tables, as lines of `[table]`.
    pub fn lines(&self) -> Vec<String> {
        let keys = toml::Table::try_from(Self { files: None, ..self.clone() }).unwrap_or_default();
        keys.iter().map(|(key, value)| format!("{key} = {value}")).collect()
    }
}

impl ColumnKey {
    pub fn name(self) -> String {
        format!("{self:?}").to_lowercase()
    }
}

impl TryFrom<toml::Value> for Word {
    type Error = &'static str;

    fn try_from(value: toml::Value) -> Result<Self, Self::Error> {
        match value {
            toml::Value::String(text) => Ok(Self(text)),
            toml::Value::Integer(_) | toml::Value::Float(_) => Ok(Self(value.to_string())),
            _ => Err("expected a name in quotes, or a number"),
        }
    }
}

impl TryFrom<toml::Value> for Words {
    type Error = &'static str;

    fn try_from(value: toml::Value) -> Result<Self, Self::Error> {
        let values = match value {
            toml::Value::Array(values) if values.is_empty() => return Err("expected a name"),
            toml::Value::Array(values) => values,
            one => vec![one],
        };
        values
            .into_iter()
            .map(|value| Ok(Word::try_from(value)?.0))
            .collect::<Result<_, _>>()
            .map(Self)
    }
}

impl From<Words> for toml::Value {
    fn from(Words(words): Words) -> Self {
        <[_; 1]>::try_from(words).map_or_else(Self::from, |[only]| only.into())
    }
}

/// A refusal that shows the lines of `flowd.toml` which would settle it.
pub fn ask(doubt: impl fmt::Display, lines: &[String]) -> Refusal {
    let keys: Vec<_> = lines.iter().filter_map(|line| line.split_once(" = ")).collect();
    let keys: Vec<_> = keys.iter().map(|pair| pair.0).filter(|key| !key.starts_with('#')).collect();
    let message = format!("{doubt}; set {} in flowd.toml", listed(keys.into_iter().map(quoted)));
    let lines = lines.iter().map(printable).collect();
    Refusal::of_file(Cause::Unsettled { lines }, message)
}

pub fn ask_for_time_unit(time: &str, more: &[String]) -> Refusal {
    let line = "times = \"minutes\"  # if 1:05 is 65 minutes; or \"seconds\"".to_owned();
    ask(
        format!("times such as {} could be counted in minutes or in seconds", quoted(time)),
        &[&[line], more].concat(),
    )
}

/// `key = "first"  # or "second", "third"`
pub fn choice<'a>(key: &str, values: impl IntoIterator<Item = &'a str>) -> String {
    let mut values = values.into_iter().map(literal);
    let first = values.next().unwrap_or_else(|| literal("NAME"));
    match values.collect::<Vec<_>>() {
        others if others.is_empty() => format!("{key} = {first}"),
        others => format!("{key} = {first}  # or {}", shortened(others.into_iter()).join(", ")),
    }
}

/// A TOML string on one line. JSON's escapes are all TOML's too.
pub fn literal(text: &str) -> String {
    serde_json::Value::from(text).to_string()
}

/// `a, b and c`, cut short if there are many.
pub fn listed(items: impl IntoIterator<Item = String>) -> String {
    match shortened(items.into_iter()).as_slice() {
        [] => "none".to_owned(),
        [only] => only.clone(),
        [others @ .., last] => format!("{} and {last}", others.join(", ")),
    }
}

fn shortened(mut items: impl Iterator<Item = String>) -> Vec<String> {
    const SHOWN: usize = 12;
    let mut shown: Vec<_> = items.by_ref().take(SHOWN).collect();
    shown.extend(Some(items.count()).filter(|&more| more > 0).map(|more| format!("{more} more")));
    shown
}
