//! Matrices of costs, with or without names.

use super::amounts::role_by_label;
use super::blocks::SAMPLE;
use super::chosen;
use super::grid::{Column, Grid};
use super::header::counts_up;
use super::heading::{Heading, per, words};
use super::legends;
use super::margins::{
    Axis, Line, has_open_corner, leading_margin, nodes_among_margins, opposite_margin, roughly,
    totals_as_margins,
};
use super::measures::sense;
use super::other_problems;
use super::part::{Amounts, Holds, Links, Matrix, Part, Role, Sense, Shape, Sides};
use super::vocabulary::Meaning::*;
use crate::settings::Question;
use crate::table::cells::{At, Class, Sign, bit};
use crate::table::settings::Settings;

/// Words over a matrix that are no cost, though they are not sure to be a gain.
const MAY_BE_GAINS: [&str; 12] = [
    "evaluations",
    "preferences",
    "ratings",
    "marks",
    "grades",
    "results",
    "aptitude",
    "match",
    "performance",
    "skill",
    "compatibility",
    "success",
];

/// The table as a matrix. With no rows of costs it may still give amounts, as one row of demands does.
pub fn read(grid: &Grid, settings: &Settings) -> Option<Part> {
    let names = name_column(grid);
    let mut columns = Some(columns(grid, names)).filter(|columns| !columns.body.is_empty())?;
    let mut rows = rows(grid, names, &columns.body, settings);
    if columns.body.len() < 2 && rows.margins.is_empty() {
        return None;
    }
    nodes_among_margins(grid, &mut rows, &mut columns);
    totals_as_margins(grid, &mut rows, &mut columns);
    find_unnamed_margins(grid, names.is_some(), [&mut rows, &mut columns], settings);
    let name_index = names.map(|names| names.index);
    if let Some(names) = names {
        leading_margin(grid, names, &rows, &mut columns);
        opposite_margin(grid, names.index, &mut rows, &mut columns);
    }
    let mut part = Part::idle(grid.clone());
    part.amounts.extend(columns.margins.iter().map(|it| it.amounts(true, &rows.body, name_index)));
    part.amounts
        .extend(rows.margins.iter().map(|it| it.amounts(false, &columns.body, grid.header)));
    if rows.body.is_empty() {
        // A label and one number, such as `Maximum flow, 6`, is a result or a remark.
        part.amounts.retain(|amounts| amounts.strip.along.len() > 1);
        part.amounts.iter_mut().for_each(|amounts| amounts.end = None);
        part.is_sure = part.amounts.iter().any(|amounts| amounts.role.is_goods());
        return Some(part);
    }
    let fixed_row = rows.fixed.map(|row| At { row, column: name_index.unwrap_or(0) });
    let fixed_column = columns.fixed.zip(grid.header).map(|(column, row)| At { row, column });
    part.trouble = fixed_column.or(fixed_row).map(|at| other_problems::fixed_costs(grid, at));
    let inner = columns.inner_margin().and_then(|index| grid.column(index));
    if let Some(column) = inner.filter(|it| !it.is_chosen && rows.margins.is_empty()) {
        let message = format!(
            "expected amounts at the edge of the matrix, found {} inside it; move it, or rename it if it is one of the others",
            column.called()
        );
        part.object(grid.sheet.refuse(grid.head(column), message));
    }
    let is_network = settings.question == Some(Question::MaxFlow) || settings.source.is_some();
    let is_one_set = is_network && names.is_none() && rows.body.len() == columns.body.len();
    let matrix = Matrix {
        rows: rows.body,
        columns: columns.body,
        names: name_index,
        holds: Holds::Unsaid,
        is_one_set,
    };
    part.is_sure =
        !part.amounts.is_empty() || matrix.rows.len() > 1 && !has_attributes(grid, &matrix);
    Some(Part { links: Some(links(grid, matrix, names, &part.amounts, settings)), ..part })
}

/// A range that the settings name as a matrix.
pub fn holding(holds: Holds, grid: Grid, settings: &Settings) -> Part {
    let mut part = read(&grid, settings).unwrap_or_else(|| Part::idle(grid));
    if let Some(Links { shape: Shape::Matrix(matrix), sense, .. }) = &mut part.links {
        matrix.holds = holds;
        *sense = Some(sense.take().unwrap_or(Sense::Cost)).filter(|_| holds == Holds::Costs);
    }
    part
}

/// The rows' names stand nearest to the numbers. They are numbers themselves only under a corner cell.
fn name_column(grid: &Grid) -> Option<&Column> {
    let first_numbers = grid.columns.iter().skip(1).find(|it| it.holds_numbers())?;
    let is_full = |column: &Column| {
        let filled = grid.cells(column).take(SAMPLE).filter(|cell| !cell.is_empty());
        2 * filled.count() > grid.rows.len().min(SAMPLE)
    };
    let words = || grid.worded().filter(|it| is_full(it));
    let before_numbers = || words().filter(|it| it.index < first_numbers.index);
    let titled = |title| before_numbers().find(|it| it.is_titled(title));
    let has_weekdays = titled("day").or(titled("weekday")).is_some();
    let is_of_moments = |it: &Column| grid.cells(it).take(SAMPLE).all(|cell| cell.contains(':'));
    let first = &grid.columns[0];
    let is_corner = first.title.is_empty()
        || first.heading.is_plain() && first.title.len() > 1
        || first.title.contains(['/', '\\'])
        || first.content == Class::Sign
        || grid.rows.len() > 2 && counts_up(grid.cells(first));
    (grid.with(Node).find(|it| it.is_chosen))
        .or_else(|| before_numbers().find(|it| it.meaning().names_nodes()))
        .or_else(|| titled("date").filter(|it| has_weekdays && !grid.repeats(it)))
        .or_else(|| before_numbers().rfind(|it| !grid.repeats(it) && !is_of_moments(it)))
        .or_else(|| before_numbers().next_back())
        .or_else(|| words().find(|it| it.meaning() != Aside))
        .or((grid.header.is_some() && is_corner).then_some(first))
}

/// Numbers to the left of the names are an index, unless all the numbers are.
fn columns(grid: &Grid, names: Option<&Column>) -> Axis {
    let is_after = |it: &Column| names.is_none_or(|names| it.index > names.index);
    let has_numbers_after = grid.columns.iter().any(|it| is_after(it) && it.holds_numbers());
    let is_data = |it: &&Column| {
        // Amounts such as `35 crates` must be refused, and not passed over.
        let is_amounts = || {
            it.heading.is_amount()
                && grid.cells(it).take(SAMPLE).any(|cell| cell.starts_with(char::is_numeric))
        };
        let is_void = it.content == Class::Text && !is_amounts()
            || it.content == Class::Empty && it.title.is_empty();
        !is_void && (is_after(it) || !has_numbers_after && !it.title.is_empty())
    };
    let is_of_marks = grid.holds_marks();
    let is_of_pay =
        |word: &String| legends::is_among(word, "rate per day daily hour hourly shift night");
    let is_wage = |it: &Column| {
        is_of_marks && it.heading.has_word("rate") && words(&it.title).iter().all(is_of_pay)
    };
    let lines = grid.columns.iter().filter(is_data).map(|it| Line {
        index: it.index,
        title: &it.title,
        chosen: it.is_chosen.then(|| it.meaning()).or_else(|| is_wage(it).then_some(Cost)),
        is_relations: it.content == Class::Relation,
    });
    Axis::of(&lines.collect::<Vec<_>>())
}

fn rows(grid: &Grid, names: Option<&Column>, columns: &[u32], settings: &Settings) -> Axis {
    let line = |&index: &u32| {
        let title = names.map_or("", |names| grid.cell(index, names));
        let is_empty = columns.iter().all(|&column| grid.sheet.cell(index, column).is_empty());
        let is_relations = grid.sheet.class(index, columns[0]) == Class::Relation;
        let chosen = chosen::meaning(title, settings);
        let is_left_out = is_empty && is_remark(title) || chosen::is_ignored(title, settings);
        (!is_left_out).then_some(Line { index, title, chosen, is_relations })
    };
    Axis::of(&grid.rows.iter().filter_map(line).collect::<Vec<_>>())
}

fn is_remark(text: &str) -> bool {
    text.is_empty()
        || text.contains(':')
        || text.starts_with(['#', '*', '`', '('])
        || text.split(' ').count() > 3
}

/// With no words, only the question or a caption can say that a line is amounts.
fn find_unnamed_margins(
    grid: &Grid,
    has_names: bool,
    [rows, columns]: [&mut Axis; 2],
    settings: &Settings,
) {
    let is_untitled = grid.columns.last().is_some_and(|last| last.title.is_empty());
    let is_tableau =
        is_untitled && columns.margins.is_empty() && settings.question == Some(Question::MinCost);
    if is_tableau && has_open_corner(grid, &rows.body, &columns.body) {
        columns.take_last_as(Role::Supply, "");
        rows.take_last_as(Role::Demand, "");
    } else if rows.body.len() == 1
        && !has_names
        && let Some(role) = role_by_label(grid)
    {
        rows.take_last_as(role, "");
    }
}

/// Whether its columns are such things as `age` and `score`, as in a roster.
fn has_attributes(grid: &Grid, matrix: &Matrix) -> bool {
    let is_in_body =
        |it: &&Column| it.title.len() > 1 && matrix.columns.binary_search(&it.index).is_ok();
    let body = || grid.columns.iter().filter(is_in_body);
    let known = body().filter(|it| it.heading.is_plain() && !it.meaning().names_nodes()).count();
    let worded = grid.worded().count();
    let options = body().filter(|it| it.heading.is_numbered() && it.heading.has_party()).count();
    // One such column among `Job 1` and `Job 2` is asked about.
    let is_odd_one = options > 1 && options + 1 == matrix.columns.len();
    let tells = |it: &Column| it.heading.is_telltale() && (!is_odd_one || it.heading.is_numbered());
    2 * known >= matrix.columns.len() || worded > 3 || body().any(tells)
}

fn links(
    grid: &Grid,
    mut matrix: Matrix,
    names: Option<&Column>,
    margins: &[Amounts],
    settings: &Settings,
) -> Links {
    let corner = names.map_or("", |names| &names.title);
    let (holds, sense) = measure(grid, corner);
    let has_limits = margins.iter().any(|margin| margin.role == Role::Limit);
    let asks_for_most = |note: &&str| note.to_lowercase().contains("maximi");
    let legends = || [corner].into_iter().chain(grid.remarks());
    let doubted = |text: Option<&str>| {
        text.filter(|_| holds == Holds::Unsaid).map(|text| Sense::Unsaid(text.to_owned()))
    };
    let sense = doubted(grid.sheet.notes().find(asks_for_most))
        .or_else(|| legends().find_map(legends::sense))
        .or_else(|| doubted(legends().find(|text| legends::is_scale(text))))
        .unwrap_or(sense);
    let is_sign = |cell: &str| cell.is_empty() || Sign::below_header(cell).is_some();
    let is_mark = |cell: &str| is_sign(cell) || bit(cell).is_some();
    let one_is_yes =
        |label: &str| legends::one_allows(label) || Heading::of(label).has_word("availability");
    let is_of_shifts = |margin: &Amounts| Heading::of(&margin.title).has_word("shifts");
    let may_deny = |label: &str| legends::rules_out(label) || label.contains('=');
    let labels = || grid.labels().chain([corner]);
    let is_rota =
        holds == Holds::Unsaid && margins.iter().any(is_of_shifts) && !labels().any(may_deny);
    let means_marks = match settings.question {
        Some(question) => question == Question::Matching,
        None => is_rota || labels().any(one_is_yes),
    };
    matrix.holds = match holds {
        _ if matrix.cells(grid).all(str::is_empty) => Holds::Decisions,
        _ if means_marks && matrix.cells(grid).all(is_mark) => Holds::Marks,
        _ if matrix.cells(grid).all(is_sign) && (has_limits || holds != Holds::Capacities) => {
            Holds::Marks
        }
        // A file or sheet that is named for capacities means those in the margin.
        Holds::Capacities if has_limits && Heading::of(corner).meaning != Capacity => Holds::Unsaid,
        Holds::Capacities => holds,
        Holds::Unsaid if matrix.is_one_set => Holds::Capacities,
        _ => holds,
    };
    let first_name = names.map_or("", |names| grid.cell(matrix.rows[0], names));
    let first_title = grid.column(matrix.columns[0]).map_or("", |column| &column.title);
    let mut labels = [corner, first_name, first_title]
        .into_iter()
        .chain(grid.captions.iter().map(String::as_str));
    // If more are needed than there are rows, a row is no one person.
    let counts_people = margins.iter().any(|Amounts { title, strip, .. }| {
        let needed = strip.along.iter().filter_map(|&column| roughly(grid, strip.values, column));
        !strip.runs_down
            && Heading::of(title).has(Party(0))
            && needed.sum::<f64>() <= matrix.rows.len() as f64
    });
    let is_pairing = counts_people || labels.any(|label| Heading::of(label).has_party());
    Links {
        sense: Some(sense).filter(|_| !matches!(matrix.holds, Holds::Capacities | Holds::Marks)),
        sides: if is_pairing { Sides::Parties } else { Sides::Unsaid },
        ends: ["row", "column"].map(String::from),
        shape: Shape::Matrix(matrix),
    }
}

/// What the numbers are, by the corner cell, a caption, or the name of the sheet or file.
fn measure(grid: &Grid, corner: &str) -> (Holds, Sense) {
    let labels = || [corner].into_iter().chain(grid.labels());
    let said = labels().enumerate().find_map(|(place, label)| Some((place, said_by(label, grid)?)));
    let (place, (holds, sense)) = said.unwrap_or((usize::MAX, (Holds::Unsaid, Sense::Cost)));
    // A file or a sheet may be named after a sales team or a profit centre.
    let name = labels().nth(place).filter(|_| place > grid.captions.len());
    let is_chance = |name: &&str| {
        let heading = Heading::of(name);
        sense == Sense::Maximize && heading.has(Profit) && !heading.ends_with(Profit)
    };
    let sense = name.filter(is_chance).map_or(sense, |name| Sense::Unsaid(name.to_owned()));
    let speaks_of_decisions = |label| {
        let heading = Heading::of(label);
        matches!(heading.meaning, Decision | Quantity)
            && (heading.is_plain() || heading.is_about(Decision))
    };
    let near = place.min(1 + grid.captions.len().min(2));
    (if labels().take(near).any(speaks_of_decisions) { Holds::Decisions } else { holds }, sense)
}

fn said_by(label: &str, grid: &Grid) -> Option<(Holds, Sense)> {
    let heading = Heading::of(label);
    let cost = [Profit, Cost, Rank, Length]
        .into_iter()
        .find(|&it| heading.has(it) || heading.meaning == it);
    let is_maximised = heading.has_word("maximize") || heading.has_word("maximise");
    let is_output =
        (heading.has_word("units") || heading.has_word("pieces") || heading.has_word("output"))
            && (["produced", "sold"].iter().any(|it| heading.has_word(it))
                || per(label).iter().any(|it| it == "hour"));
    Some(match (heading.meaning, cost) {
        _ if is_maximised && !heading.has_word("flow") => (Holds::Costs, Sense::Maximize),
        (Weight, _) if heading.is_about(Weight) || cost.is_some() => {
            (Holds::Costs, sense(Weight, label, grid))
        }
        (Capacity, _)
            if heading.has_word("flow") || heading.is_about(Capacity) && !heading.has(Decision) =>
        {
            (Holds::Capacities, Sense::Cost)
        }
        (Gain, None) => (Holds::Costs, Sense::Unsaid(label.to_owned())),
        (_, None) if is_output || MAY_BE_GAINS.iter().any(|word| heading.has_word(word)) => {
            (Holds::Costs, Sense::Unsaid(label.to_owned()))
        }
        (_, Some(cost)) => (Holds::Costs, sense(cost, label, grid)),
        (Demand, _) if heading.is_about(Demand) => (Holds::Demands, Sense::Cost),
        _ => return None,
    })
}
