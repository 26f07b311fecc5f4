//! Reads one case, line by line as its description says. A lost field never shifts the rest.

use super::fields::{Case, CaseReader};
use crate::format::description::{
    Count, Description, Field, InputLine, List, Piece, Subject, Words,
};
use crate::limits::Limits;
use crate::refusal::Refusal;
use crate::text::{Reader, counted};

pub fn read_case(
    format: &Description,
    reader: &mut Reader,
    limits: &Limits,
) -> Result<Case, Refusal> {
    let mut case = CaseReader::new(format, reader, limits)?;
    for line in &format.input.lines {
        match line {
            InputLine::Once(words) => case.once(words)?,
            InputLine::List(list, subject) => case.list(list, *subject)?,
            InputLine::Rows { count, head, row } => case.rows(count, head, row)?,
        }
    }
    Ok(case.finish())
}

impl CaseReader<'_, '_> {
    fn once(&mut self, words: &Words) -> Result<(), Refusal> {
        self.reader.next_line();
        self.item(words, [0, 0], false)?;
        if [Field::Nodes, Field::Source, Field::Sink].iter().any(|field| words.has(field)) {
            self.settle_terminals()?;
        }
        self.reader.end_line(&words.shape)
    }

    fn list(&mut self, list: &List, subject: Subject) -> Result<(), Refusal> {
        let (count, noun) =
            (self.count(&list.count), if subject == Subject::Edge { "edge" } else { "line" });
        let is_a_name = list.item.pieces == [Piece::Field(Field::Name)] && !list.is_one_line;
        let may_share_a_line = list.item.width() == 1 && !is_a_name;
        if list.is_one_line || (may_share_a_line && self.reader.next_line_width() == count) {
            return self.lines_of_cells(list, subject, [1, count], |_, column| [column, 0]);
        }
        for found in 0..count {
            if self.reader.next_line().is_none() {
                return if list.count == Count::Rest {
                    Ok(())
                } else {
                    Err(self.too_few(count, noun, found))
                };
            }
            if is_a_name {
                self.case.names.push(self.reader.rest_of_line().to_owned());
                continue;
            }
            let item = self.item(&list.item, [found, 0], false)?;
            self.add(item, subject)?;
            self.reader.end_line(&list.item.shape)?;
        }
        Ok(())
    }

    fn rows(&mut self, count: &Count, head: &Words, row: &List) -> Result<(), Refusal> {
        let rows = self.count(count);
        if !row.item.has(&Field::To) {
            let cells = rows as u128 * self.count(&row.count) as u128;
            let noun = row.item.iter().next().map_or("cell", Field::word);
            self.at_count.within_limit(cells, noun, self.limits.arcs, "arcs")?;
            if head.pieces.is_empty() {
                return self.lines_of_cells(
                    row,
                    Subject::Edge,
                    [rows, self.count(&row.count)],
                    |row, column| [row, column],
                );
            }
        }
        for found in 0..rows {
            if self.reader.next_line().is_none() {
                return Err(self.too_few(rows, "row", found));
            }
            let from = self.item(head, [found, 0], false)?.arc.from;
            self.cells(row, Subject::Edge, [1, self.count(&row.count)], |_, column| {
                [from, column]
            })?;
        }
        Ok(())
    }

    /// As [`Self::cells`], from a new line. No cells take no line.
    fn lines_of_cells(
        &mut self,
        list: &List,
        subject: Subject,
        size: [usize; 2],
        ends: impl Fn(usize, usize) -> [usize; 2],
    ) -> Result<(), Refusal> {
        if size.contains(&0) {
            return Ok(());
        }
        self.reader.next_line();
        self.cells(list, subject, size, ends)
    }

    /// Reads rows of items, each row on a line. Lines may break elsewhere if the fields then come out even.
    fn cells(
        &mut self,
        list: &List,
        subject: Subject,
        [rows, columns]: [usize; 2],
        ends: impl Fn(usize, usize) -> [usize; 2],
    ) -> Result<(), Refusal> {
        let (width, shape) = (list.item.width(), format!("{columns} * {}", list.item.shape));
        let are_costs = subject == Subject::Edge && list.item.pieces == [Piece::Field(Field::Cost)];
        let mut is_wrapped = false;
        for row in 0..rows {
            let mut unread = 0..columns;
            while let Some(column) = unread.next() {
                let (starts_row, is_at_break) =
                    (column == 0 && row > 0, self.reader.is_at_line_end());
                if starts_row != is_at_break && !is_wrapped {
                    is_wrapped =
                        self.reader.has_whole_lines_of(((rows - row) * columns - column) * width);
                }
                if starts_row && !is_wrapped {
                    self.reader.end_line(&shape)?;
                }
                if (starts_row || is_wrapped) && is_at_break && self.reader.next_line().is_none() {
                    return Err(self.too_few(rows, "row", row));
                }
                let item = self.item(&list.item, ends(row, column), true)?;
                // In a matrix, a capacity of 0 says that there is no edge.
                if item.arc.capacity != Some(0) || list.item.has(&Field::To) {
                    self.add(item, subject)?;
                }
                if are_costs {
                    unread.start +=
                        self.pairs_on_line(unread.clone().map(|column| ends(row, column)))?;
                }
            }
        }
        self.reader.end_line(&shape)
    }

    fn count(&self, count: &Count) -> usize {
        match count {
            Count::Fixed(count) => *count,
            Count::Of(field) => self.case.facts.get(field).unwrap_or(0) as usize,
            Count::Rest => usize::MAX,
        }
    }

    fn too_few(&self, count: usize, noun: &str, found: usize) -> Refusal {
        let promised = counted(count, noun);
        self.reader.refuse(format!(
            "expected {promised} as the header says, found only {found}; add the rest, or correct the header"
        ))
    }
}
