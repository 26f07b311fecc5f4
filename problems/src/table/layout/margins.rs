//! The edges of a matrix: which rows and columns are supplies, demands or sums, and not costs.

use super::amounts::{hinted_role, role, typed_role};
use super::grid::{Column, Grid};
use super::heading::{Heading, per, words};
use super::part::{Amounts, Role, Strip};
use super::vocabulary::Meaning;
use crate::table::cells::{At, Relation};

/// Margins are looked for among this many lines at each end.
const EDGE: usize = 8;

/// A row or a column of the table.
pub struct Line<'g> {
    pub index: u32,
    pub title: &'g str,
    /// What the settings say that it is.
    pub chosen: Option<Meaning>,
    pub is_relations: bool,
}

/// The rows or the columns, sorted by what they are.
#[derive(Default)]
pub struct Axis {
    pub body: Vec<u32>,
    pub margins: Vec<Margin>,
    totals: Vec<u32>,
    /// One that gives fixed costs.
    pub fixed: Option<u32>,
}

pub struct Margin {
    index: u32,
    title: String,
    role: Role,
    relation: Option<Relation>,
    /// The line of relations before it.
    relations: Option<u32>,
}

impl Axis {
    pub fn of(lines: &[Line]) -> Self {
        let mut axis = Self::default();
        let mut relations = None;
        for (place, line) in lines.iter().enumerate() {
            if line.is_relations {
                // What stands before a relation is the solver's sum, whatever it is called.
                if axis.totals.is_empty() && axis.margins.is_empty() {
                    axis.body.pop();
                }
                relations = Some(line.index);
                continue;
            }
            let heading = telling_heading(line, place, lines.len());
            let must_equal =
                heading.has_word("must").then_some((Role::Limit, Some(Relation::Exactly)));
            match role(&heading).or(must_equal).or(relations.map(|_| (Role::Limit, None))) {
                Some((role, relation)) => {
                    let (index, title) = (line.index, line.title.to_owned());
                    axis.margins.push(Margin {
                        index,
                        title,
                        role,
                        relation,
                        relations: relations.take(),
                    });
                }
                // A row's minimum is worked out too, but is no sum.
                None if heading.meaning == Meaning::Total && !heading.has(Meaning::Total) => {}
                None if heading.meaning == Meaning::Total => axis.totals.push(line.index),
                None if heading.meaning == Meaning::Fixed => axis.fixed = Some(line.index),
                None => axis.body.push(line.index),
            }
        }
        axis
    }

    pub fn take_last_as(&mut self, role: Role, title: &str) {
        let margin = |index| Margin { title: title.to_owned(), ..Margin::untitled(index, role) };
        self.margins.extend(self.body.pop().map(margin));
    }

    /// A margin with costs on both sides of it, which may be a job that is called `Stock`.
    pub fn inner_margin(&self) -> Option<u32> {
        let inside = *self.body.first()?..*self.body.last()?;
        let mut goods = self.margins.iter().filter(|it| it.role.is_goods());
        goods.find(|it| inside.contains(&it.index)).map(|it| it.index)
    }
}

/// A line's heading, unless that is a name. A name may hold any word, as `Total Logistics` does.
fn telling_heading(line: &Line, place: usize, count: usize) -> Heading {
    let name = Heading::known(Meaning::Unknown);
    let from_edge = place.min(count - 1 - place);
    if line.chosen.is_none() && (line.title.len() < 3 || from_edge >= EDGE) {
        return name;
    }
    let mut heading = Heading::of(line.title);
    if let Some(meaning) = line.chosen {
        heading.meaning = meaning;
        return heading;
    }
    let is_outermost = place == 0 || place + 2 >= count;
    let is_telling = heading.is_plain()
        || is_outermost && heading.is_amount()
        || is_outermost
            && heading.meaning == Meaning::Lower
            && (heading.has_word("minimum") || heading.has_word("cover"))
        || heading.has_word("must")
        || heading.meaning == Meaning::Supply && heading.has_word("hand")
        || heading.meaning == Meaning::Total && heading.has_word("column")
        || heading.has_word("assigned");
    let is_first_name = heading.is_first_name() && per(line.title).is_empty();
    let is_name = heading.is_numbered() || is_first_name || heading.is_place_name();
    if is_telling && !is_name { heading } else { name }
}

impl Margin {
    fn untitled(index: u32, role: Role) -> Self {
        Self { index, title: String::new(), role, relation: None, relations: None }
    }

    /// Its numbers, at the places `along` it, whose names are in the line `names`.
    pub fn amounts(&self, runs_down: bool, along: &[u32], names: Option<u32>) -> Amounts {
        let (along, names) = (along.to_vec(), names.into_iter().collect());
        let strip =
            Strip { runs_down, along, values: self.index, names, relations: self.relations };
        let end = Some(usize::from(!runs_down));
        Amounts { relation: self.relation, end, ..Amounts::new(&self.title, self.role, strip) }
    }
}

/// A margin has nothing where it meets the other. So of two, one that has a number there is a node
/// whose name has such a word, as `Stock Street` does, unless that number is a sum.
pub fn nodes_among_margins(grid: &Grid, rows: &mut Axis, columns: &mut Axis) {
    let take_back = |axis: &mut Axis, across: &Axis, cell: &dyn Fn(u32, u32) -> Option<f64>| {
        let Some(other) = across.margins.last() else { return };
        let corner = |margin: &Margin| cell(margin.index, other.index);
        let other_sum: f64 = axis.body.iter().filter_map(|&along| cell(along, other.index)).sum();
        let is_node = |margin: &mut Margin| {
            let sum = across.body.iter().filter_map(|&along| cell(margin.index, along)).sum();
            let is_amount = corner(margin).is_some_and(|it| ![sum, other_sum].contains(&it));
            is_amount && !Heading::of(&margin.title).is_plain()
        };
        if axis.margins.iter().any(|margin| corner(margin).is_none()) {
            axis.body.extend(axis.margins.extract_if(.., is_node).map(|margin| margin.index));
            axis.body.sort_unstable();
        }
    };
    take_back(columns, rows, &|column, row| roughly(grid, row, column));
    take_back(rows, columns, &|row, column| roughly(grid, row, column));
}

/// Textbooks head their supplies and demands `Total`. Those are told from sums by not adding up.
pub fn totals_as_margins(grid: &Grid, rows: &mut Axis, columns: &mut Axis) {
    let (&[bottom], &[right]) = (&rows.totals[..], &columns.totals[..]) else { return };
    let adds_up = |&row: &u32| {
        let numbers = columns.body.iter().filter_map(|&column| roughly(grid, row, column));
        let both = numbers.reduce(|sum, number| sum + number).zip(roughly(grid, row, right));
        both.is_none_or(|(sum, total)| (total - sum).abs() <= 0.01 * sum.abs())
    };
    if rows.margins.is_empty() && columns.margins.is_empty() && !rows.body.iter().all(adds_up) {
        columns.margins.push(Margin::untitled(right, Role::Supply));
        rows.margins.push(Margin::untitled(bottom, Role::Demand));
    }
}

/// As `Weekly pallets` is between the shops' names and their costs.
pub fn leading_margin(grid: &Grid, names: &Column, rows: &Axis, columns: &mut Axis) {
    let ([], &[first, _, _, ..]) = (&columns.margins[..], &columns.body[..]) else { return };
    let Some(first) = grid.column(first) else { return };
    let role = match (typed_role(&names.title), &rows.margins[..]) {
        (Some(role), []) => role,
        (role, [known]) if grid.cell(known.index, first).is_empty() => role.unwrap_or(Role::Supply),
        _ => return,
    };
    let is_plain = Heading::of(first.title.split('/').next().unwrap_or_default()).is_plain();
    if first.meaning() == Meaning::Quantity
        && is_plain
        && rows.margins.iter().all(|it| it.role != role)
    {
        let title = first.title.clone();
        columns.margins.push(Margin { title, ..Margin::untitled(columns.body.remove(0), role) });
    }
}

/// A last line such as `Allocation` or `Students` is the other margin, if it has nothing in the first.
pub fn opposite_margin(grid: &Grid, names: u32, rows: &mut Axis, columns: &mut Axis) {
    let (Some(&bottom), Some(&right), Some(header)) =
        (rows.body.last(), columns.body.last(), grid.header)
    else {
        return;
    };
    let (axis, known, [title, corner]) = match (&rows.margins[..], &columns.margins[..]) {
        ([], [it]) => (rows, it, [(bottom, names), (bottom, it.index)]),
        ([it], []) => (columns, it, [(header, right), (it.index, right)]),
        _ => return,
    };
    let role = match known.role {
        Role::Supply => Role::Demand,
        Role::Limit if title.0 == bottom => Role::Demand,
        Role::Demand | Role::Limit => Role::Supply,
        _ => return,
    };
    let [title, corner] = [title, corner].map(|(row, column)| grid.sheet.cell(row, column));
    let heading = Heading::of(title);
    let counts =
        matches!(heading.meaning, Meaning::Decision | Meaning::Quantity | Meaning::Party(0));
    // As `Classes` is beneath `Max classes`.
    let repeats = words(&known.title).last().is_some_and(|last| words(title) == [&**last]);
    // Opposite a mere limit, nothing says whether all of a harvest must go.
    let is_hinted = known.role.is_goods() && hinted_role(&heading) == Some(role);
    if (repeats || is_hinted || counts && heading.is_plain())
        && corner.is_empty()
        && axis.body.len() > 1
    {
        axis.take_last_as(role, title);
    }
}

/// Whether the last row and column could be demands and supplies: they are full, and where they
/// meet is nothing, or their sum.
pub fn has_open_corner(grid: &Grid, rows: &[u32], columns: &[u32]) -> bool {
    let ([rows @ .., bottom], [columns @ .., right]) = (rows, columns) else { return false };
    let down: Option<f64> = rows.iter().map(|&row| roughly(grid, row, *right)).sum();
    let across: Option<f64> = columns.iter().map(|&column| roughly(grid, *bottom, column)).sum();
    let corner = roughly(grid, *bottom, *right).filter(|&corner| corner != 0.0);
    let are_full = rows.len() > 1 && columns.len() > 1 && down.is_some() && across.is_some();
    are_full && (corner.is_none() || corner == down || corner == across)
}

/// A cell's number, near enough to judge a layout by. No answer is worked out from it.
pub fn roughly(grid: &Grid, row: u32, column: u32) -> Option<f64> {
    grid.sheet.number(At { row, column }).ok()?.value.to_string().parse().ok()
}
