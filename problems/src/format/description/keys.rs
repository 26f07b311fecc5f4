//! The `[format]` section as it is written. `docs/setting.md` explains each key.

use serde::Deserialize;
use toml::Spanned;

use super::bounds::Bounds;
use crate::settings::Question;

#[derive(Deserialize)]
#[serde(deny_unknown_fields)]
pub struct Keys {
    pub question: Question,
    #[serde(default = "one")]
    pub first_node: u32,
    pub input: Spanned<Vec<Spanned<String>>>,
    pub output: Spanned<Vec<Spanned<String>>>,
    pub undirected: Option<Spanned<bool>>,
    pub unlimited: Option<i64>,
    pub maximize: Option<Spanned<bool>>,
    pub right_after_left: Option<Spanned<bool>>,
    pub cases: Option<Cases>,
    pub unmatched: Option<i64>,
    pub infeasible: Option<Spanned<Answer>>,
    pub unbounded: Option<Spanned<Answer>>,
    #[serde(default)]
    pub zero_flows: bool,
    #[serde(default)]
    pub bounds: Bounds,
}

fn one() -> u32 {
    1
}

/// How many cases a file holds.
#[derive(Clone, Copy, PartialEq, Deserialize)]
#[serde(rename_all = "kebab-case")]
pub enum Cases {
    One,
    /// The input starts with the field `cases`.
    #[serde(skip)]
    Counted,
    UntilEnd,
    /// A line of zeros follows the last.
    UntilZero,
}

/// What stands for a whole answer, such as `-1` or `impossible`.
#[derive(Deserialize)]
#[serde(untagged, expecting = "expected the line to print, such as \"impossible\" or -1")]
pub enum Answer {
    Number(i64),
    Text(String),
}

/// A mistake in a description, at this byte of the settings.
pub struct Mistake {
    pub place: usize,
    pub message: String,
}

impl Mistake {
    pub fn in_key<T>(key: &Spanned<T>, message: impl Into<String>) -> Self {
        Self { place: key.span().start, message: message.into() }
    }
}

pub fn is_set(flag: &Option<Spanned<bool>>) -> bool {
    flag.as_ref().is_some_and(|flag| *flag.get_ref())
}

impl Keys {
    /// Whether the graph has two sides.
    pub fn is_pairing(&self) -> bool {
        self.question.is_pairing()
    }
}
