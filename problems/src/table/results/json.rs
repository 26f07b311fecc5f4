//! The result as JSON, format 1, with nodes by name and numbers as exact decimals.

use std::borrow::Cow;
use std::io::{self, Write};

use flow::Numbers;
use foldhash::HashMap;
use serde::{Deserialize, Serialize};

use super::solved::{Gap, Solved};
use crate::problem::answer::{FORMAT, Seconds, parse};
use crate::table::decimal::Decimal;
use crate::table::model::{Plan, Solution};
use crate::table::posed::{Posed, ReadAs};
use crate::text::quoted;

type Name<'n> = Cow<'n, str>;

#[derive(Serialize)]
struct Record<'r> {
    format: u32,
    kind: &'r str,
    #[serde(flatten)]
    claim: Claim<'r>,
    read_as: &'r ReadAs,
    seconds: Seconds,
}

/// All that `flowd verify` checks.
#[derive(PartialEq, Serialize, Deserialize)]
struct Claim<'c> {
    status: Name<'c>,
    value: Option<Decimal>,
    value_text: Option<String>,
    #[serde(default, skip_serializing_if = "Option::is_none")]
    flow_value: Option<Decimal>,
    nodes: Vec<Name<'c>>,
    witness: Witness<'c>,
    certificate: Certificate<'c>,
}

#[derive(Default, PartialEq, Serialize, Deserialize)]
#[serde(default, deny_unknown_fields)]
struct Witness<'w> {
    #[serde(skip_serializing_if = "Option::is_none")]
    flow: Option<Vec<Decimal>>,
    #[serde(skip_serializing_if = "Vec::is_empty")]
    plan: Vec<Shipment<'w>>,
    #[serde(skip_serializing_if = "Vec::is_empty")]
    left_over: Vec<Amount<'w>>,
    #[serde(skip_serializing_if = "Vec::is_empty")]
    short: Vec<Amount<'w>>,
    /// Of a partial plan.
    #[serde(skip_serializing_if = "Option::is_none")]
    delivered: Option<Decimal>,
    #[serde(skip_serializing_if = "Option::is_none")]
    cost: Option<Decimal>,
}

#[derive(PartialEq, Serialize, Deserialize)]
struct Shipment<'s> {
    from: Name<'s>,
    to: Name<'s>,
    flow: Decimal,
}

#[derive(PartialEq, Serialize, Deserialize)]
struct Amount<'a> {
    node: Name<'a>,
    amount: Decimal,
}

#[derive(Default, PartialEq, Serialize, Deserialize)]
#[serde(default, deny_unknown_fields)]
struct Certificate<'c> {
    #[serde(skip_serializing_if = "Option::is_none")]
    cut: Option<Vec<Name<'c>>>,
    #[serde(skip_serializing_if = "Option::is_none")]
    potentials: Option<Vec<Decimal>>,
    #[serde(skip_serializing_if = "Option::is_none")]
    stranded: Option<Vec<Name<'c>>>,
    #[serde(skip_serializing_if = "Option::is_none")]
    ray: Option<Vec<usize>>,
}

/// What a stored result says of the files and settings that it was made from.
#[derive(Default, Deserialize)]
#[serde(default)]
pub struct StoredReading {
    pub files: Vec<String>,
    /// Lines of `[table]`.
    pub settings: Vec<String>,
}

impl StoredReading {
    pub fn of(json: &str) -> Result<Self, String> {
        #[derive(Deserialize)]
        struct Stored {
            #[serde(default)]
            read_as: StoredReading,
        }
        parse::<Stored>(json).map(|stored| stored.read_as)
    }
}

pub fn write(solved: &Solved, kind: &str, seconds: Seconds, out: &mut dyn Write) -> io::Result<()> {
    let record = Record {
        format: FORMAT,
        kind,
        claim: claim(solved),
        read_as: &solved.posed.read_as,
        seconds,
    };
    crate::text::write_json(&record, out)
}

fn claim(solved: &Solved) -> Claim<'_> {
    let posed = &solved.posed;
    let name = |node: usize| Name::from(&posed.names[node]);
    let names = |nodes: &Vec<usize>| nodes.iter().map(|&node| name(node)).collect();
    let flows = |flow: &Numbers| flow.iter().map(|flow| posed.amount(flow)).collect();
    let amounts = |gaps: Vec<Gap>| {
        gaps.iter()
            .map(|gap| Amount { node: name(gap.node), amount: posed.amount(gap.missing) })
            .collect()
    };
    let shipment = |(_, arc, flow): (_, flow::Arc, i128)| Shipment {
        from: name(arc.from),
        to: name(arc.to),
        flow: posed.amount(flow),
    };
    let (mut witness, mut certificate) = (Witness::default(), Certificate::default());
    if let Some(plan) = solved.plan() {
        let partial = Some(plan).filter(|_| solved.is_infeasible());
        witness = Witness {
            flow: Some(flows(&plan.flow)),
            plan: solved.used_arcs().map(shipment).collect(),
            left_over: amounts(solved.left_over()),
            short: amounts(solved.shortages()),
            delivered: partial.map(|plan| posed.amount(plan.sent)),
            cost: partial.map(|plan| posed.total(plan.cost)),
        };
        certificate.cut = plan.cut.as_ref().map(names);
        let potential = |units| Decimal::new(units, posed.cost_places);
        certificate.potentials =
            plan.potentials.as_ref().map(|all| all.iter().map(potential).collect());
    }
    match &solved.solution {
        Solution::Optimal(_) => {}
        Solution::Infeasible { stranded, .. } => certificate.stranded = Some(names(stranded)),
        Solution::Unbounded { flow, ray } => {
            (witness.flow, certificate.ray) = (Some(flows(flow)), Some(ray.clone()))
        }
    }
    Claim {
        status: solved.status().into(),
        value: solved.optimum(),
        value_text: solved.optimum().map(|value| value.to_string()),
        flow_value: solved
            .answer()
            .filter(|_| solved.has_two_values())
            .map(|plan| posed.amount(plan.sent)),
        nodes: (0..posed.names.len()).map(name).collect(),
        witness,
        certificate,
    }
}

/// Takes the flow and the certificate from a result, and requires every other field to follow from those.
pub fn restore(posed: Posed, json: &str) -> Result<(Solved, Seconds), String> {
    let stored: Claim = parse(json)?;
    if stored.nodes != posed.names {
        return Err("the result has other nodes than the input".to_owned());
    }
    let solution = solution(&posed, &stored)?;
    let solved = Solved::new(posed, solution);
    solved.check()?;
    let true_claim = claim(&solved);
    let fields = [
        ("status", stored.status == true_claim.status),
        ("value", stored.value == true_claim.value),
        ("value_text", stored.value_text == true_claim.value_text),
        ("flow_value", stored.flow_value == true_claim.flow_value),
        ("witness", stored.witness == true_claim.witness),
        ("certificate", stored.certificate == true_claim.certificate),
    ];
    match fields.iter().find(|(_, agrees)| !agrees) {
        Some((field, _)) => Err(format!("its `{field}` does not follow from its flow")),
        None => Ok((solved, Seconds::default())),
    }
}

fn solution(posed: &Posed, stored: &Claim) -> Result<Solution, String> {
    let Claim { witness, certificate, .. } = stored;
    let numbers: HashMap<_, _> = posed.names.iter().map(String::as_str).zip(0..).collect();
    let nodes = |names: &Vec<Name>| -> Result<Vec<usize>, String> {
        let node = |name: &Name| {
            numbers
                .get(&**name)
                .copied()
                .ok_or_else(|| format!("there is no node {}", quoted(name)))
        };
        let nodes: Vec<usize> = names.iter().map(node).collect::<Result<_, _>>()?;
        nodes
            .is_sorted_by(|one, next| one < next)
            .then_some(nodes)
            .ok_or("a list of nodes is not in their order".to_owned())
    };
    let units = |number: &Decimal, places| {
        number.units(places).ok_or_else(|| format!("{number} does not fit the input's decimals"))
    };
    let all_units = |numbers: &Vec<Decimal>, places| {
        numbers.iter().map(|it| units(it, places)).collect::<Result<Numbers, _>>()
    };
    let flow =
        witness.flow.as_ref().map(|flow| all_units(flow, posed.amount_places)).transpose()?;
    let lacks_flow = || "the result lacks `flow`".to_owned();
    if let Some(ray) = certificate.ray.clone() {
        return Ok(Solution::Unbounded { flow: flow.ok_or_else(lacks_flow)?, ray });
    }
    let plan = |flow| -> Result<Plan, String> {
        let has_cut = certificate.cut.is_some();
        let cost = witness
            .cost
            .or(stored.value)
            .filter(|_| certificate.potentials.is_some())
            .unwrap_or_default();
        let sent = witness
            .delivered
            .or(stored.flow_value)
            .or(stored.value)
            .filter(|_| has_cut)
            .unwrap_or_default();
        Ok(Plan {
            flow,
            sent: units(&sent, posed.amount_places)?,
            cost: units(
                &if posed.maximizes { cost.negated() } else { cost },
                posed.amount_places + posed.cost_places,
            )?,
            cut: certificate.cut.as_ref().map(nodes).transpose()?,
            potentials: certificate
                .potentials
                .as_ref()
                .map(|all| all_units(all, posed.cost_places))
                .transpose()?,
        })
    };
    let plan = flow.map(plan).transpose()?;
    match &certificate.stranded {
        Some(stranded) => Ok(Solution::Infeasible { stranded: nodes(stranded)?, partial: plan }),
        None => plan.map(Solution::Optimal).ok_or_else(lacks_flow),
    }
}
