//! The arcs of the chosen tables, with their ends numbered and their numbers scaled.

use std::sync::Arc;

use foldhash::{HashMap, HashSet};

use super::scaled::{Found, Scaled, is_unlimited, no_number};
use crate::limits::Limits;
use crate::refusal::{Cause, Refusal};
use crate::table::cells::{At, Sheet, Sign, bit, is_empty_or_zero};
use crate::table::layout::{Column, Holds, Matrix, Meaning, Part, Shape, bars};
use crate::table::names::{Names, folded};
use crate::table::settings::{Settings, SimilarNames, ask};
use crate::text::quoted;

#[derive(Default)]
pub struct Arcs {
    pub names: Names,
    pub ends: Vec<[u32; 2]>,
    pub origins: Vec<At>,
    /// Where each table's arcs start.
    pub starts: Vec<usize>,
    pub capacity: Scaled,
    pub lower: Scaled,
    /// An arc with no cost here is forbidden.
    pub cost: Scaled,
    pub two_way: HashSet<usize>,
}

#[derive(Clone, Copy, PartialEq)]
enum Measure {
    Capacity,
    Lower,
    Cost,
}

impl Arcs {
    pub fn read(
        networks: &[Part],
        overlays: &[Part],
        settings: &Settings,
        limits: &Limits,
    ) -> Result<Self, Refusal> {
        let names = Names::new(settings.similar_names == Some(SimilarNames::Same));
        let mut arcs = Self { names, ..Self::default() };
        let count = |part: &Part| {
            part.matrix().map_or(part.grid.rows.len(), |it| it.rows.len() * it.columns.len())
        };
        admit(networks.iter().map(count).sum(), limits.arcs, "arcs")?;
        for part in networks {
            arcs.add(part, settings)?;
        }
        for part in overlays {
            arcs.overlay(part, settings)?;
        }
        admit(arcs.names.list.len(), limits.nodes, "nodes")?;
        Ok(arcs)
    }

    #[inline]
    pub fn is_allowed(&self, arc: usize) -> bool {
        self.cost.get(arc, Some(0)).is_some()
    }

    /// Which of the tables an arc is from.
    pub fn table(&self, arc: usize) -> usize {
        self.starts.partition_point(|&start| start <= arc) - 1
    }

    fn add(&mut self, part: &Part, settings: &Settings) -> Result<(), Refusal> {
        let start = self.ends.len();
        self.starts.push(start);
        self.capacity.pad(start, None);
        self.lower.pad(start, Some(0));
        self.cost.pad(start, Some(0));
        if let Some(matrix) = part.matrix() {
            return self.add_matrix(part, matrix, settings);
        }
        self.ends.reserve(part.grid.rows.len());
        self.origins.reserve(part.grid.rows.len());
        part.each_listed_pair(|pair| {
            self.two_way.extend(pair.is_two_way.then_some(self.ends.len()));
            self.ends.push([self.names.number(pair.ends[0]), self.names.number(pair.ends[1])]);
            self.origins.push(pair.at);
        })?;
        let (sheet, origins) = (&part.grid.sheet, &self.origins[start..]);
        match part.shape() {
            Some(Shape::List { measures, .. }) => {
                for (column, measure, scaled) in [
                    (&measures.capacity, Measure::Capacity, &mut self.capacity),
                    (&measures.lower, Measure::Lower, &mut self.lower),
                    (&measures.cost, Measure::Cost, &mut self.cost),
                ] {
                    let Some(Column { index: column, .. }) = *column else { continue };
                    origins.iter().try_for_each(|&at| {
                        measure.read(scaled, sheet, At { column, ..at }, settings)
                    })?;
                }
                for column in &measures.more_costs {
                    self.add_to_costs(sheet, column.index, start, settings)?;
                }
                if let Some(Column { index: column, .. }) = measures.allowed {
                    for (arc, at) in self.origins.iter().enumerate().skip(start) {
                        if is_unmarked(sheet.cell(at.row, column)) {
                            self.cost.set(arc, None, Some(0));
                        }
                    }
                    self.cost.pad(self.ends.len(), Some(0));
                }
                measures
                    .direction
                    .iter()
                    .try_for_each(|column| self.read_directions(sheet, column, start))
            }
            Some(Shape::Choices { choices, .. }) if part.has_costs() => {
                origins.chunk_by(At::eq).try_for_each(|in_cell| {
                    let at = in_cell[0];
                    let before = choices.iter().take_while(|&&column| column != at.column).count();
                    (before + 1..=before + in_cell.len())
                        .try_for_each(|rank| self.cost.push(rank as i64, 0, sheet, at))
                })
            }
            _ => Ok(()),
        }
    }

    /// An empty cell or a dash adds nothing.
    fn add_to_costs(
        &mut self,
        sheet: &Arc<Sheet>,
        column: u32,
        start: usize,
        settings: &Settings,
    ) -> Result<(), Refusal> {
        let (mut more, origins) = (Scaled::default(), &self.origins[start..]);
        for at in origins.iter().map(|&at| At { column, ..at }) {
            match more.read(sheet, at, "the cost", settings)? {
                Found::Number(units, places) => more.push(units, places, sheet, at)?,
                Found::Empty | Found::Sign(Sign::Nothing) => more.push(0, 0, sheet, at)?,
                Found::Sign(_) => return Err(no_number(sheet, at, "the cost")),
            }
        }
        Scaled::align(&mut [&mut self.cost, &mut more])?;
        self.cost.rounded += more.rounded;
        origins.iter().enumerate().try_for_each(|(place, &at)| {
            let extra = more.get(place, None).unwrap_or(0);
            self.cost.add(start + place, extra, sheet, At { column, ..at })
        })
    }

    fn read_directions(
        &mut self,
        sheet: &Sheet,
        column: &Column,
        start: usize,
    ) -> Result<(), Refusal> {
        let is_count = column.is_titled("direction") || column.is_titled("directions");
        for (arc, origin) in self.origins.iter().enumerate().skip(start) {
            let text = sheet.cell(origin.row, column.index);
            let unclear = || {
                let message = format!(
                    "expected yes or no in {}, or `one-way` or `both`, found {}; correct it",
                    column.called(),
                    quoted(text)
                );
                sheet.refuse(At { column: column.index, ..*origin }, message)
            };
            let is_so = match (&*folded(text).replace('-', ""), Sign::of(text)) {
                ("both" | "twoway" | "bidirectional", _) => column.meaning() == Meaning::TwoWay,
                ("oneway" | "forward", _) => column.meaning() != Meaning::TwoWay,
                ("2" | "2.0", _) if is_count => true,
                _ if let Some(bit) = bit(text) => match (bit, is_count) {
                    (0, true) => return Err(unclear()),
                    _ => bit == 1 && !is_count,
                },
                (_, Some(Sign::Yes | Sign::Cross)) => true,
                ("", _) | (_, Some(Sign::No)) => false,
                _ => return Err(unclear()),
            };
            self.two_way.extend((is_so == (column.meaning() == Meaning::TwoWay)).then_some(arc));
        }
        Ok(())
    }

    fn add_matrix(
        &mut self,
        part: &Part,
        matrix: &Matrix,
        settings: &Settings,
    ) -> Result<(), Refusal> {
        let sheet = &part.grid.sheet;
        let [rows, columns] = self.number_matrix(part, matrix)?;
        let [zero_bars, cross_bars] = ["0", "x"].map(|cell| bars(&part.grid, cell));
        for (&row, &from) in matrix.rows.iter().zip(&rows) {
            for (&column, &to) in matrix.columns.iter().zip(&columns) {
                let (at, text) = (At { row, column }, sheet.cell(row, column));
                let is_barred = match matrix.holds {
                    Holds::Marks if cross_bars => matches!(
                        Sign::below_header(text),
                        Some(Sign::Cross | Sign::No | Sign::Nothing)
                    ),
                    Holds::Marks | Holds::Capacities => is_unmarked(text),
                    _ => false,
                };
                match matrix.holds {
                    _ if is_barred => {
                        self.capacity.push_none();
                        self.cost.set(self.ends.len(), None, Some(0));
                    }
                    Holds::Marks => self.capacity.push_none(),
                    Holds::Capacities => {
                        Measure::Capacity.read(&mut self.capacity, sheet, at, settings)?
                    }
                    _ if text.is_empty() || zero_bars && bit(text) == Some(0) => {
                        self.cost.push_none()
                    }
                    _ => Measure::Cost.read(&mut self.cost, sheet, at, settings)?,
                }
                self.ends.push([from, to]);
                self.origins.push(at);
            }
        }
        Ok(())
    }

    fn number_matrix(&mut self, part: &Part, matrix: &Matrix) -> Result<[Vec<u32>; 2], Refusal> {
        let mut numbers = [Vec::new(), Vec::new()];
        for (names, numbers) in matrix.names(&part.grid).into_iter().zip(&mut numbers) {
            let mut seen = HashSet::default();
            for (name, at) in names {
                let number = self.names.number(&name);
                if name.is_empty() || !seen.insert(number) {
                    let found = if name.is_empty() {
                        "an empty cell".to_owned()
                    } else {
                        format!("{} again", quoted(&name))
                    };
                    let message = format!(
                        "expected a name of its own for each row and column, found {found}; correct it"
                    );
                    return Err(part.grid.sheet.refuse(at, message));
                }
                numbers.push(number);
            }
        }
        Ok(numbers)
    }

    /// Gives arcs the capacities that a table of their own lists.
    fn overlay(&mut self, part: &Part, settings: &Settings) -> Result<(), Refusal> {
        let mut other = Self { names: std::mem::take(&mut self.names), ..Self::default() };
        other.add(part, settings)?;
        self.names = std::mem::take(&mut other.names);
        Scaled::align(&mut [&mut self.capacity, &mut other.capacity])?;
        Scaled::align(&mut [&mut self.lower, &mut other.lower])?;
        let mut by_ends: HashMap<_, Vec<_>> = HashMap::default();
        self.ends
            .iter()
            .enumerate()
            .for_each(|(arc, &ends)| by_ends.entry(ends).or_default().push(arc));
        for (place, (ends, &at)) in other.ends.iter().zip(&other.origins).enumerate() {
            // Beside a cost, an empty capacity is unlimited, and any other blank is none.
            let is_closed =
                !other.is_allowed(place) && !part.grid.sheet.cell(at.row, at.column).is_empty();
            match by_ends.remove(ends).as_deref() {
                Some(&[arc]) => {
                    self.capacity.set(
                        arc,
                        if is_closed { Some(0) } else { other.capacity.get(place, None) },
                        None,
                    );
                    self.lower.set(arc, other.lower.get(place, Some(0)), Some(0));
                    self.two_way.extend(other.two_way.contains(&place).then_some(arc));
                }
                None if !other.is_allowed(place) => {}
                _ => {
                    let message = "expected a capacity for a pair that has just one cost, found none or several; \
                        list each pair once in both tables";
                    return Err(part.grid.sheet.refuse(at, message));
                }
            }
        }
        Ok(())
    }
}

impl Measure {
    #[inline]
    fn read(
        self,
        scaled: &mut Scaled,
        sheet: &Arc<Sheet>,
        at: At,
        settings: &Settings,
    ) -> Result<(), Refusal> {
        let what = match self {
            Self::Capacity => "the capacity",
            Self::Lower => "the lower bound",
            Self::Cost => "the cost",
        };
        let is_unlimited = self != Self::Cost && is_unlimited(sheet, at, settings);
        let found =
            if is_unlimited { Found::Empty } else { scaled.read(sheet, at, what, settings)? };
        match (self, found) {
            (Self::Capacity, Found::Number(..0, _)) | (Self::Lower, Found::Number(-1, 0))
                if settings.unlimited.is_none() =>
            {
                let text = sheet.cell(at.row, at.column);
                let doubt = format!("{what} is {}, which may stand for no bound", quoted(text));
                let value = sheet.number(at).map(|it| it.value).unwrap_or_default();
                Err(sheet.locate(
                    at,
                    ask(
                        doubt,
                        &[format!("unlimited = {value}  # or \"inf\", if it is a true bound")],
                    ),
                ))
            }
            (_, Found::Number(units, places)) => scaled.push(units, places, sheet, at),
            (Self::Lower, Found::Empty | Found::Sign(Sign::Nothing)) => {
                scaled.push(0, 0, sheet, at)
            }
            (Self::Capacity, Found::Empty | Found::Sign(Sign::Infinite))
            | (Self::Cost, Found::Sign(Sign::Infinite | Sign::Nothing | Sign::Cross | Sign::No)) => {
                scaled.push_none();
                Ok(())
            }
            _ => Err(no_number(sheet, at, what)),
        }
    }
}

fn is_unmarked(cell: &str) -> bool {
    is_empty_or_zero(cell) || matches!(Sign::below_header(cell), Some(Sign::Nothing | Sign::No))
}

fn admit(count: usize, most: u64, what: &str) -> Result<(), Refusal> {
    if count as u64 <= most {
        return Ok(());
    }
    let message =
        format!("expected at most {most} {what}, found {count}; raise limits.{what} in the config");
    Err(Refusal::of_file(Cause::PastLimit, message))
}
