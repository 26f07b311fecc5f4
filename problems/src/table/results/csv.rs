//! The user's own rows with their flows, in the dialect of the input.

use std::io::{self, Write};

use super::solved::Solved;
use crate::table::cells::{At, Dialect, Sheet, UNCALCULATED, is_number};
use crate::table::decimal::Decimal;
use crate::table::layout::{Column, Ends, Grid, Measures, Shape};
use crate::table::model::{Goal, Raise};
use crate::table::settings::DecimalMark;

const ADDED: [&str; 3] = ["flow", "one_more_unit", "one_more_unit_flow"];

struct Writer<'s> {
    solved: &'s Solved,
    out: csv::Writer<&'s mut dyn Write>,
    has_decimal_comma: bool,
}

pub fn write<'s>(solved: &'s Solved, out: &'s mut dyn Write) -> io::Result<()> {
    let tables = &solved.posed.tables;
    let (part, sheet) = (&tables[0].1, &tables[0].1.grid.sheet);
    let separator =
        if let Dialect::Delimited(separator) = sheet.dialect { separator } else { b',' };
    // Without the mark, a spreadsheet takes the text for its system's old encoding.
    if sheet.has_byte_order_mark || tables.iter().any(|(_, part)| !part.grid.sheet.is_ascii()) {
        out.write_all("\u{feff}".as_bytes())?;
    }
    let has_decimal_comma = match sheet.dialect {
        Dialect::Delimited(_) => {
            sheet.decimal_mark().map_or(separator == b';', |mark| mark == DecimalMark::Comma)
        }
        _ => false,
    };
    let out = csv::WriterBuilder::new().delimiter(separator).from_writer(out);
    let mut writer = Writer { solved, out, has_decimal_comma };
    match part.shape() {
        Some(Shape::List { ends, measures }) if tables.len() == 1 => {
            writer.own_rows(&part.grid, *ends, measures)?
        }
        _ => writer.row_for_each_arc()?,
    }
    writer.out.flush()
}

impl Writer<'_> {
    fn own_rows(&mut self, grid: &Grid, ends: Ends, measures: &Measures) -> io::Result<()> {
        let mut columns: Vec<_> = grid.columns.iter().chain(&grid.ignored).collect();
        columns.sort_by_key(|column| column.index);
        self.header(columns.iter().map(|column| title(column, ends, measures)))?;
        let mut arcs = self.solved.posed.origins.iter().enumerate().peekable();
        for &row in &grid.rows {
            columns
                .iter()
                .try_for_each(|column| self.cell(&grid.sheet, At { row, column: column.index }))?;
            let on_row: Vec<_> = std::iter::from_fn(|| arcs.next_if(|(_, at)| at.row == row))
                .map(|(arc, _)| arc)
                .collect();
            self.end_row(&on_row)?;
        }
        Ok(())
    }

    /// A matrix, or several tables, as one list.
    fn row_for_each_arc(&mut self) -> io::Result<()> {
        let posed = &self.solved.posed;
        let arcs = || posed.model.network.arcs().take(posed.origins.len());
        let has_capacities = !posed.is_pairing() && arcs().any(|arc| arc.capacity.is_some());
        let has_costs = posed.model.goal != Goal::Most;
        let cost = if posed.maximizes { "gain" } else { "cost" };
        let titles =
            [("from", true), ("to", true), ("capacity", has_capacities), (cost, has_costs)];
        self.header(titles.into_iter().filter(|title| title.1).map(|title| title.0.to_owned()))?;
        for (number, arc) in arcs().enumerate() {
            self.text(&posed.names[arc.from])?;
            self.text(posed.own_name(arc.to))?;
            if has_capacities {
                self.number(arc.capacity.map(|capacity| posed.amount(capacity)))?;
            }
            if has_costs {
                self.number(Some(posed.unit_cost(arc.cost)))?;
            }
            self.end_row(&[number])?;
        }
        Ok(())
    }

    fn header(&mut self, titles: impl Iterator<Item = String>) -> io::Result<()> {
        for title in titles {
            let is_taken = ADDED.iter().any(|added| added.eq_ignore_ascii_case(&title));
            self.text(&if is_taken { format!("{title} (input)") } else { title })?;
        }
        Ok(self.out.write_record(&ADDED[..2 + usize::from(self.solved.has_two_values())])?)
    }

    /// A row has no arc if it is forbidden, and two if it runs both ways. Flow the second way is negative.
    fn end_row(&mut self, arcs: &[usize]) -> io::Result<()> {
        let (solved, posed) = (self.solved, &self.solved.posed);
        let flow = solved.plan().map(|plan| {
            arcs.iter()
                .zip([1, -1])
                .map(|(&arc, sign)| sign * plan.flow.get(arc).unwrap_or(0))
                .sum::<i128>()
        });
        let worth = arcs.iter().find_map(|&arc| *solved.worths().get(&Raise::Capacity(arc))?);
        self.number(flow.map(|flow| posed.amount(flow)))?;
        self.number(worth.map(|worth| solved.gain(worth)))?;
        if solved.has_two_values() {
            self.number(worth.map(|worth| posed.amount(worth.more_sent)))?;
        }
        Ok(self.out.write_record(None::<&[u8]>)?)
    }

    fn cell(&mut self, sheet: &Sheet, at: At) -> io::Result<()> {
        match sheet.cell(at.row, at.column) {
            UNCALCULATED => self.text(""),
            text => self.text(text),
        }
    }

    /// An apostrophe keeps a spreadsheet from running text as a formula.
    fn text(&mut self, text: &str) -> io::Result<()> {
        let is_bare_number = || is_number(text) && !text.ends_with(char::is_alphabetic);
        let is_formula = text.starts_with(['=', '+', '-', '@']) && text != "-" && !is_bare_number();
        Ok(if is_formula {
            self.out.write_field(format!("'{text}"))
        } else {
            self.out.write_field(text)
        }?)
    }

    fn number(&mut self, number: Option<Decimal>) -> io::Result<()> {
        let text = number.map(|number| number.to_string()).unwrap_or_default();
        Ok(self.out.write_field(if self.has_decimal_comma {
            text.replace('.', ",")
        } else {
            text
        })?)
    }
}

/// A column with no heading is called after its use.
fn title(column: &Column, ends: Ends, measures: &Measures) -> String {
    let index = |measure: &Option<Column>| measure.as_ref().map(|it| it.index);
    let [from, to] = ends.columns().map(Some);
    let uses = [
        (from, "from"),
        (to, "to"),
        (index(&measures.capacity), "capacity"),
        (index(&measures.lower), "lower"),
        (index(&measures.cost), "cost"),
    ];
    let used_as = uses.iter().find(|it| it.0 == Some(column.index) && column.title.is_empty());
    used_as.map_or(&*column.title, |it| it.1).to_owned()
}
