//! A problem as it was read: the model, and all that is needed to speak of it in the user's terms.

use serde::Serialize;

use super::cells::At;
use super::decimal::Decimal;
use super::layout::Part;
use super::model::Model;
use crate::settings::Question;

pub struct Posed {
    pub model: Model,
    pub names: Vec<String>,
    /// The model counts amounts and costs in units of 10^−places.
    pub amount_places: u32,
    pub cost_places: u32,
    /// The model's costs are the user's, negated.
    pub maximizes: bool,
    pub allows_shortage: bool,
    /// The tables of arcs, each with the number of its first arc.
    pub tables: Vec<(usize, Part)>,
    /// The cell of each arc that a table lists. Any later arc stands for a node's limit or cost.
    pub origins: Vec<At>,
    /// For each of the last nodes, the user's node that it stands before, and what for.
    pub added: Vec<(usize, Added)>,
    /// In a largest matching, the options whose places should all be filled. In order.
    pub needed: Vec<usize>,
    pub read_as: ReadAs,
}

/// The arc out of such a node holds the limit or the cost of a user's node.
#[derive(Clone, Copy, PartialEq)]
pub enum Added {
    Entrance,
    Supply,
}

#[derive(Clone, Debug, Serialize)]
pub struct ReadAs {
    pub question: Question,
    /// The first is the one that the results stand beside.
    pub files: Vec<String>,
    #[serde(skip_serializing_if = "Vec::is_empty")]
    pub source: Vec<String>,
    #[serde(skip_serializing_if = "Vec::is_empty")]
    pub sink: Vec<String>,
    #[serde(flatten)]
    pub account: Account,
    /// The lines of `[table]` that were in force.
    pub settings: Vec<String>,
}

/// How the files were read, in sentences.
#[derive(Clone, Debug, Default, Serialize)]
pub struct Account {
    pub tables: Vec<String>,
    pub notes: Vec<String>,
    /// The columns, tables and sheets that played no part.
    pub unused: Vec<String>,
    /// What may be a slip in the files.
    pub warnings: Vec<String>,
}

impl Posed {
    pub fn is_pairing(&self) -> bool {
        self.read_as.question.is_pairing()
    }

    pub fn amount(&self, units: impl Into<i128>) -> Decimal {
        Decimal::new(units.into(), self.amount_places)
    }

    /// The user's cost of one unit.
    pub fn unit_cost(&self, units: impl Into<i128>) -> Decimal {
        self.signed(Decimal::new(units.into(), self.cost_places))
    }

    /// The user's cost, or profit, of a flow.
    pub fn total(&self, units: i128) -> Decimal {
        self.signed(self.gain(units))
    }

    /// What the model saves, which is a gain whichever way the user counts.
    pub fn gain(&self, units: i128) -> Decimal {
        Decimal::new(units, self.amount_places + self.cost_places)
    }

    fn signed(&self, number: Decimal) -> Decimal {
        if self.maximizes { number.negated() } else { number }
    }

    /// The user's node that an added one stands before.
    pub fn added(&self, node: usize) -> Option<(usize, Added)> {
        Some(self.added[node.checked_sub(self.names.len() - self.added.len())?])
    }

    /// The user's name for a node, or for the one that it stands before.
    pub fn own_name(&self, node: usize) -> &str {
        &self.names[self.added(node).map_or(node, |(own, _)| own)]
    }

    /// `Oslo → Bergen` or `through Hamar`, not yet safe to print.
    pub fn arc_name(&self, number: usize) -> String {
        let Some(arc) = self.model.network.arc(number) else { return String::new() };
        let [from, to] = [arc.from, arc.to].map(|node| self.own_name(node));
        match self.added(arc.from) {
            Some((_, Added::Entrance)) => format!("through {to}"),
            Some((_, Added::Supply)) => format!("supplied by {to}"),
            None => format!("{from} → {to}"),
        }
    }
}
