//! The result in words: the answer, how the files were read, the plan, and what holds it back.

use std::collections::BTreeMap;
use std::io::{self, BufWriter, Write};

use super::columns::Table;
use super::solved::{Gap, Solved};
use crate::settings::Question;
use crate::table::decimal::Decimal;
use crate::table::layout::{Part, Shape};
use crate::table::model::{Goal, Raise, Solution, strands};
use crate::table::posed::{Added, Posed};
use crate::table::settings::listed;
use crate::text::{counted, printable};

pub fn write(solved: &Solved, out: &mut dyn Write) -> io::Result<()> {
    let out = &mut BufWriter::new(out);
    let account = &solved.posed.read_as.account;
    writeln!(out, "{}", headline(solved))?;
    paragraph(out, "Please check", &account.warnings)?;
    paragraph(out, "How it was read", &[&account.tables[..], &account.notes].concat())?;
    paragraph(out, "Played no part", &account.unused)?;
    paragraph(out, "Why", &reason(solved))?;
    let (unfilled, left_over): (Vec<_>, _) =
        solved.left_over().into_iter().partition(|gap| is_needed(solved, gap.node));
    gaps(solved, &unfilled, "Short").write(out, "Not filled")?;
    gaps(solved, &solved.shortages(), "Short").write(out, "Who goes short")?;
    plan(solved)
        .write(out, if solved.is_infeasible() { "The best partial plan" } else { "Plan" })?;
    at_nodes(solved).write(out, "At the sites")?;
    choices(solved).write(out, "Choices")?;
    bottlenecks(solved).write(out, "Bottlenecks")?;
    gaps(solved, &left_over, "Unused").write(out, "Left over")?;
    out.flush()
}

/// The answer in a sentence.
pub fn headline(solved: &Solved) -> String {
    let posed = &solved.posed;
    let Some(plan) = solved.plan() else {
        return match solved.is_infeasible() {
            true => "The problem is infeasible: no plan keeps within all the bounds.".to_owned(),
            false => "The problem is unbounded: every plan can be bettered without end.".to_owned(),
        };
    };
    let (sent, total) = (posed.amount(plan.sent), posed.total(plan.cost));
    let (best, at_best) = match posed.maximizes {
        true => ("greatest total", format!("for a total of {total}")),
        false => ("least total cost", format!("at a cost of {total}")),
    };
    let [source, sink] = [&posed.read_as.source, &posed.read_as.sink]
        .map(|names| listed(names.iter().map(printable)));
    let route = if posed.read_as.source.is_empty() {
        String::new()
    } else {
        format!(" from {source} to {sink}")
    };
    if solved.is_infeasible() {
        let shortages = solved.shortages();
        let short = |gives| {
            shortages.iter().filter(|gap| gap.gives == gives).map(|gap| gap.missing).sum::<i128>()
        };
        let short = posed.amount(short(true).max(short(false)));
        let verb = if posed.is_pairing() { "places" } else { "delivers" };
        let start = if posed.allows_shortage { "The" } else { "The problem is infeasible. The" };
        return format!(
            "{start} best partial plan {verb} {sent} {at_best}, and falls {short} short."
        );
    }
    match posed.read_as.question {
        Question::MaxFlow => format!("The most that can flow{route} is {sent}."),
        Question::MinCostMaxFlow => {
            format!("The most that can flow{route} is {sent}, and its {best} is {total}.")
        }
        Question::MinCost => format!("The {best}{route} is {total}."),
        Question::Assignment => format!("The {best} of an assignment is {total}."),
        Question::Matching => {
            let unfilled = solved.left_over().into_iter().filter(|gap| is_needed(solved, gap.node));
            let short = match unfilled.map(|gap| gap.missing).sum::<i128>() {
                0 => String::new(),
                short => format!(", which is {} short of what is needed", posed.amount(short)),
            };
            format!("The largest matching has {}{short}.", counted(sent, "pair"))
        }
    }
}

fn is_needed(solved: &Solved, node: usize) -> bool {
    solved.posed.needed.binary_search(&node).is_ok()
}

/// Why there is no optimum, from the certificate.
fn reason(solved: &Solved) -> Vec<String> {
    let posed = &solved.posed;
    match &solved.solution {
        Solution::Optimal(_) => Vec::new(),
        Solution::Infeasible { stranded, .. } => vec![why_stranded(posed, stranded)],
        Solution::Unbounded { ray, .. } => {
            let arcs = listed(ray.iter().map(|&arc| printable(posed.arc_name(arc))));
            vec![format!("Nothing limits the flow along {arcs}, and more of it is always better.")]
        }
    }
}

fn why_stranded(posed: &Posed, stranded: &[usize]) -> String {
    let (model, is_inside) = (&posed.model, posed.model.marks(stranded));
    let is_starved = strands(model, &is_inside) == Some(true);
    // What each node must take, or must give. If that is negative, it helps the others.
    let need = |node: usize| match is_starved {
        true => -i128::from(model.range(node).most.unwrap_or(0)),
        false => i128::from(model.range(node).least.unwrap_or(0)),
    };
    let with_sign =
        |sign: i128| stranded.iter().copied().filter(move |&node| need(node).signum() == sign);
    let names = |sign| listed(with_sign(sign).map(|node| printable(posed.own_name(node))));
    let [mut needed, mut available] =
        [1, -1].map(|sign| sign * with_sign(sign).map(need).sum::<i128>());
    let mut means: Vec<_> = (available > 0).then(|| names(-1)).into_iter().collect();
    let mut crossing = Vec::new();
    let is_forced = needed == 0;
    for (number, arc) in
        model.network.arcs().enumerate().filter(|(_, arc)| is_inside[arc.from] != is_inside[arc.to])
    {
        if is_inside[arc.to] == is_starved {
            available += i128::from(arc.capacity.unwrap_or(0));
            crossing.push(printable(posed.arc_name(number)));
        } else {
            needed += i128::from(arc.lower);
        }
    }
    means.extend((!crossing.is_empty()).then(|| listed(crossing)));
    let who = if is_forced {
        listed(stranded.iter().map(|&node| printable(&posed.names[node])))
    } else {
        names(1)
    };
    let (needed, available) = (posed.amount(needed), posed.amount(available));
    let by = if means.is_empty() {
        String::new()
    } else {
        format!(", by way of {}", means.join(" and of "))
    };
    match is_starved {
        true => {
            format!("{who} must get {needed} in all, but at most {available} can get there{by}.")
        }
        false => {
            let verb = if posed.is_pairing() { "fill" } else { "pass on" };
            format!(
                "{who} must {verb} {needed} in all, but there is room for at most {available}{by}."
            )
        }
    }
}

fn plan(solved: &Solved) -> Table {
    let posed = &solved.posed;
    let total = match (is_of_choices(posed), posed.is_pairing(), posed.maximizes) {
        (true, ..) => "Choice",
        (_, true, true) => "Gain",
        (_, true, false) => "Cost",
        _ => "Total",
    };
    let mut table = Table::new(2, ["From", "To", "Flow", "Capacity", "Each", total]);
    for (_, arc, flow) in solved.used_arcs().filter(|(_, arc, _)| posed.added(arc.from).is_none()) {
        let ends = [arc.from, arc.to].map(|node| Some(printable(posed.own_name(node))));
        table.rows.push([&ends[..], &numbers(posed, arc, flow)].concat());
    }
    table
}

/// What is supplied or passed on where that has a limit or a cost.
fn at_nodes(solved: &Solved) -> Table {
    let posed = &solved.posed;
    let mut table = Table::new(2, ["Name", "What", "Flow", "Capacity", "Each", "Total"]);
    for (_, arc, flow) in solved.used_arcs() {
        let Some((node, added)) = posed.added(arc.from) else { continue };
        let what = if added == Added::Supply { "supplies" } else { "handles" };
        let names = [printable(&posed.names[node]), what.to_owned()].map(Some);
        table.rows.push([&names[..], &numbers(posed, arc, flow)].concat());
    }
    table
}

/// An arc's flow, capacity, cost for each unit and cost in all, where they say anything.
fn numbers(posed: &Posed, arc: flow::Arc, flow: i128) -> [Option<String>; 4] {
    let (has_costs, has_amounts) = (posed.model.goal != Goal::Most, !posed.is_pairing());
    [
        has_amounts.then(|| posed.amount(flow)),
        arc.capacity.filter(|_| has_amounts).map(|capacity| posed.amount(capacity)),
        (has_amounts && has_costs).then(|| posed.unit_cost(arc.cost)),
        has_costs.then(|| posed.total(flow.saturating_mul(arc.cost.into()))),
    ]
    .map(|number| number.as_ref().map(Decimal::to_string))
}

fn is_of_choices(posed: &Posed) -> bool {
    let is_ranked =
        |part: &Part| matches!(part.shape(), Some(Shape::Choices { .. })) && part.has_costs();
    posed.model.goal != Goal::Most && posed.tables.iter().all(|(_, part)| is_ranked(part))
}

/// How many get their first choice, their second and so on.
fn choices(solved: &Solved) -> Table {
    let (posed, mut counts) = (&solved.posed, BTreeMap::new());
    if is_of_choices(posed) {
        solved.used_arcs().for_each(|(_, arc, _)| *counts.entry(arc.cost).or_insert(0) += 1);
    }
    let mut table = Table::new(0, ["Choice", "Got it"]);
    for (cost, count) in counts {
        table.rows.push(vec![Some(posed.unit_cost(cost).to_string()), Some(count.to_string())]);
    }
    table
}

/// The arcs of the cut, and every other limit whose raising would gain something.
fn bottlenecks(solved: &Solved) -> Table {
    let (posed, model) = (&solved.posed, &solved.posed.model);
    let has_two = solved.has_two_values();
    let gains = match (model.goal, has_two, posed.maximizes) {
        (Goal::Most, ..) => "One more unit adds",
        (_, true, true) => "and gains",
        (_, true, false) => "and costs",
        (_, false, true) => "One more unit gains",
        (_, false, false) => "One more unit saves",
    };
    let mut table = Table::new(1, ["Limit", "Now", "One more unit sends", gains]);
    let gain = |worth| match solved.gain(worth) {
        gain if has_two && !posed.maximizes => gain.negated(),
        gain => gain,
    };
    let is_near =
        model.marks(solved.plan().and_then(|plan| plan.cut.as_deref()).unwrap_or_default());
    for (&raise, &worth) in solved.worths() {
        let (name, limit, is_cut) = match raise {
            Raise::Capacity(number) => {
                let Some(arc) = model.network.arc(number) else { continue };
                (posed.arc_name(number), arc.capacity, is_near[arc.from] && !is_near[arc.to])
            }
            Raise::Limit(_) if worth.is_none() => continue,
            Raise::Limit(node) => {
                let range = model.range(node);
                let (what, limit) = if range.may_give() {
                    ("supply", range.most)
                } else {
                    (if posed.is_pairing() { "places" } else { "demand" }, range.least)
                };
                (format!("{} ({what})", posed.own_name(node)), limit.map(i64::abs), false)
            }
        };
        if is_cut || worth != Some(Default::default()) {
            table.rows.push(vec![
                Some(printable(name)),
                limit.map(|limit| posed.amount(limit).to_string()),
                worth.filter(|_| has_two).map(|worth| posed.amount(worth.more_sent).to_string()),
                Some(worth.map_or("not worked out".to_owned(), |worth| gain(worth).to_string())),
            ]);
        }
    }
    table
}

fn gaps(solved: &Solved, gaps: &[Gap], missing: &'static str) -> Table {
    let posed = &solved.posed;
    let mut table = Table::new(1, ["Name", missing, "Of"]);
    for gap in gaps {
        let amounts = [gap.missing, gap.limit].map(|amount| Some(posed.amount(amount).to_string()));
        table
            .rows
            .push([Some(printable(posed.own_name(gap.node)))].into_iter().chain(amounts).collect());
    }
    table
}

fn paragraph(out: &mut dyn Write, title: &str, lines: &[String]) -> io::Result<()> {
    if !lines.is_empty() {
        writeln!(out, "\n{title}")?;
    }
    lines.iter().try_for_each(|line| writeln!(out, "  {line}"))
}
