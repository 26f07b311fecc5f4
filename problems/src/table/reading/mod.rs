//! From parts to one problem. Where two readings fit, it asks.
//!
//! It [`choose`]s the tables, reads their [`arcs`] and the [`entries`] at their nodes, looks for
//! [`slips`], settles the [`sides`] and the [`question`], and [`build`]s the model.

mod account;
mod arcs;
mod build;
mod choose;
mod draft;
mod entries;
mod nodes;
mod pairing;
mod question;
mod refusals;
mod rota;
mod scaled;
mod sides;
mod signs;
mod slips;
mod stated;
mod strips;
mod terminals;
mod titles;
mod warnings;

use std::sync::Arc;

pub use refusals::{lacks_arcs, no_problem};

use self::arcs::Arcs;
use self::choose::Chosen;
use self::draft::Draft;
use self::entries::Entries;
use self::scaled::Scaled;
use super::cells::Sheet;
use super::layout::{Holds, Part, Shape};
use super::posed::{Account, Added, Posed, ReadAs};
use super::settings::{Settings, Shortage};
use crate::limits::Limits;
use crate::refusal::Refusal;
use crate::settings::Question;

pub fn pose(
    mut parts: Vec<Part>,
    sheets: &[Arc<Sheet>],
    settings: &Settings,
    limits: &Limits,
) -> Result<Posed, Refusal> {
    refuse_several_problems(&parts, settings, limits)?;
    if matches!(settings.question, Some(Question::MaxFlow)) {
        read_matrices_as_capacities(&mut parts);
    }
    let mut chosen = choose::choose(parts, settings)?;
    if !settings.is_told() && !chosen.all().any(|part| part.is_sure) {
        return Err(no_problem(&chosen.networks));
    }
    if let Some(trouble) = chosen
        .networks
        .iter()
        .chain(&chosen.overlays)
        .chain(chosen.others.iter().filter(|it| it.is_ranged))
        .find_map(|part| part.trouble.clone())
    {
        return Err(trouble);
    }
    chosen.settle_open_columns(settings)?;

    let mut draft = draft(&chosen, settings, limits)?;
    draft.place_nodes(|_, _| true);
    draft.look_for_slips()?;
    draft.heed_titles()?;
    draft.settle_sides()?;
    let ask = draft.ask()?;
    let built = build::build(&draft, &ask)?;
    draft.give_account(&ask, sheets)?;

    let Draft { arcs: Arcs { mut names, cost, .. }, places, account, .. } = draft;
    for &(node, added) in &built.added {
        let purpose = if added == Added::Entrance { "in" } else { "supply" };
        names.add_distinct(format!("{} ({purpose})", names.list[node]));
    }
    let needs = ask.nodes.iter().filter(|(_, it)| it.takes.is_some_and(|it| it.least > 0));
    let needed =
        needs.map(|(&node, _)| node).filter(|_| ask.question == Question::Matching).collect();
    let [source, sink] =
        ask.terminals.map(|nodes| nodes.iter().map(|&node| names.list[node].clone()).collect());
    let mut files: Vec<_> = sheets.iter().map(|sheet| sheet.file.clone()).collect();
    files.dedup();
    Ok(Posed {
        model: built.model,
        names: names.list,
        amount_places: places,
        cost_places: cost.places,
        maximizes: ask.maximizes,
        allows_shortage: settings.shortage == Some(Shortage::Allow),
        tables: built.starts.into_iter().zip(chosen.networks).collect(),
        origins: built.origins,
        added: built.added,
        needed,
        read_as: ReadAs {
            question: ask.question,
            files,
            source,
            sink,
            account,
            settings: settings.lines(),
        },
    })
}

fn draft<'p>(
    chosen: &'p Chosen,
    settings: &'p Settings,
    limits: &Limits,
) -> Result<Draft<'p>, Refusal> {
    let mut arcs = Arcs::read(&chosen.networks, &chosen.overlays, settings, limits)?;
    if arcs.ends.is_empty() {
        return Err(no_problem(&[]));
    }
    let mut entries = Entries::read(chosen, &mut arcs, settings)?;
    let places = Scaled::align(&mut [&mut arcs.capacity, &mut arcs.lower, &mut entries.amounts])?;
    Scaled::align(&mut [&mut arcs.cost, &mut entries.costs])?;
    Ok(Draft {
        settings,
        chosen,
        stated: stated::find(chosen, &arcs),
        arcs,
        entries,
        positions: Vec::new(),
        places,
        account: Account::default(),
    })
}

fn read_matrices_as_capacities(parts: &mut [Part]) {
    if parts.iter().any(Part::has_capacities) {
        return;
    }
    for links in parts.iter_mut().filter_map(|part| part.links.as_mut()) {
        if let Shape::Matrix(matrix) = &mut links.shape
            && matches!(matrix.holds, Holds::Unsaid | Holds::Decisions)
        {
            matrix.holds = Holds::Capacities;
            links.sense = None;
        }
    }
}

/// The sheets of a workbook are one problem, unless each that has arcs is whole by itself.
fn refuse_several_problems(
    parts: &[Part],
    settings: &Settings,
    limits: &Limits,
) -> Result<(), Refusal> {
    let has_arcs =
        |part: &&Part| part.links.is_some() && part.is_sure && part.grid.sheet.name.is_some();
    let sheets: Vec<_> =
        parts.chunk_by(|one, next| Arc::ptr_eq(&one.grid.sheet, &next.grid.sheet)).collect();
    let firsts: Vec<_> = sheets.iter().filter_map(|sheet| sheet.iter().find(has_arcs)).collect();
    let needs_arcs = |sheet: &&[Part]| {
        !sheet.iter().any(|it| has_arcs(&it)) && sheet.iter().any(|it| it.is_sure)
    };
    let is_whole = |sheet: &&[Part]| {
        let is_data = sheet
            .iter()
            .filter(has_arcs)
            .any(|it| it.matrix().is_none_or(|it| it.holds != Holds::Decisions));
        !sheet.iter().any(|it| has_arcs(&it))
            || is_data && pose(sheet.to_vec(), &[], settings, limits).is_ok()
    };
    let is_told = settings.sheets.is_some() || !settings.ranges.is_empty();
    if firsts.len() < 2 || is_told || sheets.iter().any(needs_arcs) || !sheets.iter().all(is_whole)
    {
        return Ok(());
    }
    Err(refusals::which_tables(&firsts, "each of these sheets is whole by itself"))
}
