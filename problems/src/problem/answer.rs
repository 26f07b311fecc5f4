//! An answer, and its form as result JSON. `docs/results.md` describes the format.

use std::fmt;
use std::io::{self, Write};

use flow::Numbers;
use serde::de::{DeserializeOwned, SeqAccess, Visitor};
use serde::{Deserialize, Deserializer, Serialize, Serializer};

use crate::text::{list, printable, quoted};

pub const FORMAT: u32 = 1;

pub struct Answer<Witness, Certificate> {
    pub outcome: Outcome,
    pub witness: Witness,
    pub certificate: Certificate,
}

#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Outcome {
    Optimal(i128),
    /// For the kinds that ask for both.
    FlowAndCost(i128, i128),
    Infeasible,
    Unbounded,
    /// Of a file whose cases each have their own.
    Several,
}

impl Outcome {
    pub fn value(self) -> Option<i128> {
        match self {
            Self::Optimal(value) | Self::FlowAndCost(_, value) => Some(value),
            Self::Infeasible | Self::Unbounded | Self::Several => None,
        }
    }

    pub fn flow_value(self) -> Option<i128> {
        if let Self::FlowAndCost(flow, _) = self { Some(flow) } else { None }
    }

    fn status(self) -> &'static str {
        match self {
            Self::Optimal(_) | Self::FlowAndCost(..) => "optimal",
            Self::Infeasible => "infeasible",
            Self::Unbounded => "unbounded",
            Self::Several => "several",
        }
    }

    /// The flaw of a result whose outcome its problem cannot have.
    pub fn impossible(self) -> String {
        format!("this problem's answer is never {} with these fields", self.status())
    }
}

impl fmt::Display for Outcome {
    fn fmt(&self, out: &mut fmt::Formatter) -> fmt::Result {
        match self.value() {
            Some(value) => value.fmt(out),
            None => out.write_str(self.status()),
        }
    }
}

#[derive(Clone, Copy, Default, Serialize, Deserialize)]
pub struct Seconds {
    pub read: f64,
    pub solve: f64,
    pub check: f64,
}

/// A whole result or, with no `format`, `kind` or `seconds`, one of its cases.
#[derive(Serialize, Deserialize)]
struct Record<Witness, Certificate> {
    #[serde(skip_serializing_if = "Option::is_none")]
    format: Option<u32>,
    #[serde(skip_serializing_if = "Option::is_none")]
    kind: Option<String>,
    status: String,
    value: Option<i128>,
    value_text: Option<String>,
    #[serde(skip_serializing_if = "Option::is_none")]
    flow_value: Option<i128>,
    witness: Witness,
    certificate: Certificate,
    #[serde(skip_serializing_if = "Option::is_none")]
    seconds: Option<Seconds>,
}

impl<Witness, Certificate> Record<Witness, Certificate> {
    fn into_answer(self) -> Result<Answer<Witness, Certificate>, String> {
        if self.value_text != self.value.map(|value| value.to_string()) {
            return Err("`value` and `value_text` differ".to_owned());
        }
        let outcome = match (self.status.as_str(), self.value, self.flow_value) {
            ("optimal", Some(value), None) => Outcome::Optimal(value),
            ("optimal", Some(cost), Some(flow)) => Outcome::FlowAndCost(flow, cost),
            ("infeasible", None, None) => Outcome::Infeasible,
            ("unbounded", None, None) => Outcome::Unbounded,
            ("several", None, None) => Outcome::Several,
            (status, ..) => {
                return Err(format!("the status {} does not go with the value", quoted(status)));
            }
        };
        Ok(Answer { outcome, witness: self.witness, certificate: self.certificate })
    }
}

impl<Witness: Serialize, Certificate: Serialize> Answer<Witness, Certificate> {
    fn record(&self) -> Record<&Witness, &Certificate> {
        Record {
            format: None,
            kind: None,
            status: self.outcome.status().to_owned(),
            value: self.outcome.value(),
            value_text: self.outcome.value().map(|value| value.to_string()),
            flow_value: self.outcome.flow_value(),
            witness: &self.witness,
            certificate: &self.certificate,
            seconds: None,
        }
    }

    pub fn write_json(&self, kind: &str, seconds: Seconds, out: &mut dyn Write) -> io::Result<()> {
        let (format, kind, seconds) = (Some(FORMAT), Some(kind.to_owned()), Some(seconds));
        crate::text::write_json(&Record { format, kind, seconds, ..self.record() }, out)
    }
}

impl<Witness: DeserializeOwned, Certificate: DeserializeOwned> Answer<Witness, Certificate> {
    pub fn from_json(kind: &str, json: &str) -> Result<(Self, Seconds), String> {
        let mut record: Record<Witness, Certificate> = parse(json)?;
        let said = kind_in_format(
            *needed(&record.format, "format")?,
            record.kind.take().unwrap_or_default(),
        )?;
        if !said.eq_ignore_ascii_case(kind) {
            return Err(format!("the result is for {}, but the input is {kind}", printable(said)));
        }
        let seconds = record.seconds.unwrap_or_default();
        Ok((record.into_answer()?, seconds))
    }
}

impl<Witness: Serialize, Certificate: Serialize> Serialize for Answer<Witness, Certificate> {
    fn serialize<S: Serializer>(&self, out: S) -> Result<S::Ok, S::Error> {
        self.record().serialize(out)
    }
}

impl<'de, W: Deserialize<'de>, C: Deserialize<'de>> Deserialize<'de> for Answer<W, C> {
    fn deserialize<D: Deserializer<'de>>(source: D) -> Result<Self, D::Error> {
        Record::deserialize(source)?.into_answer().map_err(serde::de::Error::custom)
    }
}

/// The kind that a result file says it is for.
pub fn kind_of_result(json: &str) -> Result<String, String> {
    #[derive(Deserialize)]
    struct Heading {
        format: u32,
        kind: String,
    }
    if !json.trim_start().starts_with('{') {
        return Err("this is not JSON; give the input first, and then its .result.json or the output of `flowd solve --format json`".to_owned());
    }
    let heading: Heading = parse(json)?;
    kind_in_format(heading.format, heading.kind)
}

fn kind_in_format(format: u32, kind: String) -> Result<String, String> {
    match format {
        FORMAT => Ok(kind),
        _ => Err(format!("the result has format {format}, and this flowd reads format {FORMAT}")),
    }
}

pub fn parse<T: DeserializeOwned>(json: &str) -> Result<T, String> {
    serde_json::from_str(json).map_err(|error| {
        let error: String = error.to_string().chars().take(200).collect();
        format!("this is not a whole result in JSON: {}", printable(error))
    })
}

/// A part of a witness or certificate that this outcome needs.
pub fn needed<'a, T>(part: &'a Option<T>, name: &str) -> Result<&'a T, String> {
    part.as_ref().ok_or_else(|| format!("the result lacks `{name}`"))
}

/// Requires that each part which `is_given` is among those `used`, so that none goes unchecked.
pub fn only(used: &[&str], is_given: &[(&str, bool)]) -> Result<(), String> {
    match is_given.iter().find(|(name, is_given)| *is_given && !used.contains(name)) {
        Some((name, _)) => {
            Err(format!("the result has `{name}`, which does not go with its status"))
        }
        None => Ok(()),
    }
}

/// [`Numbers`] as a JSON array.
pub struct Array(pub Numbers);

impl Serialize for Array {
    fn serialize<S: Serializer>(&self, out: S) -> Result<S::Ok, S::Error> {
        list(self.0.iter(), out)
    }
}

impl<'de> Deserialize<'de> for Array {
    fn deserialize<D: Deserializer<'de>>(source: D) -> Result<Self, D::Error> {
        source.deserialize_seq(Self(Numbers::default()))
    }
}

impl<'de> Visitor<'de> for Array {
    type Value = Self;

    fn expecting(&self, out: &mut fmt::Formatter) -> fmt::Result {
        out.write_str("an array of whole numbers")
    }

    fn visit_seq<A: SeqAccess<'de>>(self, mut items: A) -> Result<Self, A::Error> {
        std::iter::from_fn(|| items.next_element::<i128>().transpose())
            .collect::<Result<_, _>>()
            .map(Self)
    }
}
