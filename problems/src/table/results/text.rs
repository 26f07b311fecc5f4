//! The result in words: the answer, how the files were read, the plan, and what holds it back.

use std::io::{self, BufWriter, Write};

use super::solved::{Gap, Solved};
use crate::settings::Question;
use crate::table::decimal::Decimal;
use crate::table::model::{Goal, Raise, Solution, strands};
use crate::table::posed::Posed;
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
    gaps(solved, &solved.shortages(), "Short").write(out, "Who goes short")?;
    plan(solved)
        .write(out, if solved.is_infeasible() { "The best partial plan" } else { "Plan" })?;
    bottlenecks(solved).write(out, "Bottlenecks")?;
    gaps(solved, &solved.left_over(), "Unused").write(out, "Left over")?;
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
        Question::Matching => format!("The largest matching has {}.", counted(sent, "pair")),
    }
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
    let names = |sign| listed(with_sign(sign).map(|node| printable(&posed.names[node])));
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
        false => format!(
            "{who} must pass on {needed} in all, but there is room for at most {available}{by}."
        ),
    }
}

fn plan(solved: &Solved) -> Table {
    let posed = &solved.posed;
    let mut table = Table::new(2, ["From", "To", "Flow", "Capacity", "Each", "Total"]);
    let has_costs = posed.model.goal != Goal::Most;
    let is_each_one = posed.is_pairing();
    for (_, arc, flow) in solved.used_arcs() {
        let cost = |number: Decimal| Some(number.to_string()).filter(|_| has_costs);
        table.rows.push(vec![
            Some(printable(&posed.names[arc.from])),
            Some(printable(&posed.names[arc.to])),
            Some(posed.amount(flow).to_string()).filter(|_| !is_each_one),
            arc.capacity
                .map(|capacity| posed.amount(capacity).to_string())
                .filter(|_| !is_each_one),
            cost(posed.unit_cost(arc.cost)).filter(|_| !is_each_one),
            cost(posed.total(flow.saturating_mul(arc.cost.into()))),
        ]);
    }
    table
}

/// The arcs of the cut, and every other limit whose raising would gain something.
fn bottlenecks(solved: &Solved) -> Table {
    let (posed, model) = (&solved.posed, &solved.posed.model);
    let gains = match model.goal {
        Goal::Most => "One more unit adds",
        _ if posed.maximizes => "One more unit gains",
        _ => "One more unit saves",
    };
    let mut table = Table::new(1, ["Limit", "Now", gains, "and sends more"]);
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
                let ending = format!(" ({what})");
                let name = &posed.names[node];
                (
                    name.strip_suffix(&ending).unwrap_or(name).to_owned() + &ending,
                    limit.map(i64::abs),
                    false,
                )
            }
        };
        if is_cut || worth != Some(Default::default()) {
            table.rows.push(vec![
                Some(printable(name)),
                limit.map(|limit| posed.amount(limit).to_string()),
                Some(
                    worth.map_or("not worked out".to_owned(), |worth| {
                        solved.gain(worth).to_string()
                    }),
                ),
                worth
                    .filter(|_| solved.has_two_values())
                    .map(|worth| posed.amount(worth.more_sent).to_string()),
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
            .push([Some(printable(&posed.names[gap.node]))].into_iter().chain(amounts).collect());
    }
    table
}

fn paragraph(out: &mut dyn Write, title: &str, lines: &[String]) -> io::Result<()> {
    if !lines.is_empty() {
        writeln!(out, "\n{title}")?;
    }
    lines.iter().try_for_each(|line| writeln!(out, "  {line}"))
}

/// Columns lined up with spaces. One that is empty throughout is left out.
struct Table {
    /// The first so many columns hold names, and the rest numbers.
    names: usize,
    rows: Vec<Vec<Option<String>>>,
}

impl Table {
    /// One long name must not widen every line.
    const WIDEST: usize = 60;

    fn new<const N: usize>(names: usize, header: [&str; N]) -> Self {
        Self { names, rows: vec![header.map(|title| Some(title.to_owned())).into()] }
    }

    fn write(&self, out: &mut dyn Write, title: &str) -> io::Result<()> {
        let [header, body @ ..] = self.rows.as_slice() else { return Ok(()) };
        let width = |column: usize| {
            let widths =
                self.rows.iter().filter_map(|row| Some(row[column].as_ref()?.chars().count()));
            (column, widths.max().unwrap_or(0).min(Self::WIDEST))
        };
        let columns =
            (0..header.len()).filter(|&column| body.iter().any(|row| row[column].is_some()));
        let columns: Vec<_> = columns.map(width).collect();
        if !columns.is_empty() {
            writeln!(out, "\n{title}")?;
        }
        for row in self.rows.iter().filter(|_| !columns.is_empty()) {
            let cells = columns.iter().map(|&(column, width)| {
                match row[column].as_deref().unwrap_or_default() {
                    name if column < self.names => format!("  {name:<width$}"),
                    number => format!("  {number:>width$}"),
                }
            });
            writeln!(out, "{}", cells.collect::<String>().trim_end())?;
        }
        Ok(())
    }
}
