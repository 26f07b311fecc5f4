//! A block with its header found: captions, titled columns and rows of data.

use std::collections::HashSet;
use std::sync::Arc;

use super::blocks::{Block, SAMPLE};
use super::header::{find_header, first_data, is_row_of_units};
use super::heading::Heading;
use super::row::Row;
use super::vocabulary::Meaning;
use crate::table::cells::{At, Class, Sheet, Sign, bit, column_letters};
use crate::table::names::folded;
use crate::table::settings::Settings;
use crate::text::quoted;

/// A header is looked for among this many rows.
const DEEPEST_HEADER: usize = 30;

#[derive(Clone, Debug)]
pub struct Grid {
    pub sheet: Arc<Sheet>,
    /// The nearest first.
    pub captions: Vec<String>,
    pub header: Option<u32>,
    pub rows: Vec<u32>,
    pub columns: Vec<Column>,
    /// Those that the settings leave out.
    pub ignored: Vec<Column>,
}

#[derive(Clone, Debug)]
pub struct Column {
    pub index: u32,
    pub title: String,
    pub heading: Heading,
    /// What most of its cells are. Signs count only if there is nothing else.
    pub content: Class,
    /// The settings say what it means.
    pub is_chosen: bool,
}

impl Grid {
    pub fn new(sheet: &Arc<Sheet>, block: Block, settings: &Settings) -> Self {
        let Block { mut rows, columns } = block;
        let row = |&number: &u32| Row { sheet, number, columns: &columns };
        let top: Vec<_> = rows.iter().take(DEEPEST_HEADER).map(row).collect();
        let first_full = top.iter().position(|row| row.lone_text().is_none()).unwrap_or(0);
        let header = match settings.header {
            Some(false) => None,
            Some(true) => find_header(&top).or(Some(first_full)),
            None => find_header(&top),
        };
        let above = &top[..header.unwrap_or_else(|| first_data(&top).unwrap_or(first_full))];
        let mut captions: Vec<_> =
            above.iter().rev().flat_map(|row| row.filled()).map(str::to_owned).collect();
        let mut start = header.map_or(above.len(), |header| header + 1);
        if let (Some(_), [units, data, ..]) = (header, &top[start.min(top.len())..]) {
            start += usize::from(is_row_of_units(*units, *data));
        }
        let title = |column| match header.map(|header| &top[..=header]) {
            Some([.., over, titles])
                if sheet.cell(titles.number, column).is_empty() && column != columns[0] =>
            {
                sheet.cell(over.number, column)
            }
            // `Supply` over `(tons)`
            Some([.., over, titles])
                if sheet.cell(titles.number, column).starts_with('(')
                    && Heading::of(sheet.cell(over.number, column)).is_amount() =>
            {
                sheet.cell(over.number, column)
            }
            Some([.., titles]) => sheet.cell(titles.number, column),
            _ => "",
        };
        let over = header.and_then(|header| top[..header].last().map(|row| row.number));
        let header = header.map(|header| rows[header]);
        rows.drain(..start.min(rows.len()));
        let question = form_question(columns.iter().map(|&column| title(column)));
        captions.splice(..0, question.map(|question| question.trim_end().to_owned()));
        let title = |column| match in_brackets(title(column)) {
            Some((asked, option)) if Some(asked) == question => option,
            _ => title(column),
        };
        let shared = shared_measure(columns.iter().map(|&column| title(column)));
        captions.splice(..0, shared.map(|words| words.trim_end().to_owned()));
        let title = |column| {
            let whole = title(column);
            shared.and_then(|words| whole.strip_prefix(words)).unwrap_or(whole)
        };
        let column = |&index: &u32| Column {
            index,
            title: title(index).to_owned(),
            heading: Heading::of(title(index)),
            content: content(
                rows.iter().take(SAMPLE).map(|&row| Class::below_header(sheet.cell(row, index))),
            ),
            is_chosen: false,
        };
        let columns = columns.iter().map(column).collect();
        let mut grid =
            Self { sheet: sheet.clone(), captions, header, rows, columns, ignored: Vec::new() };
        grid.take_side_label();
        over.into_iter().for_each(|over| grid.join_titles(over));
        grid
    }

    /// Titles that repeat, as `AM` and `PM` do, are told apart by the words over them, such as the days.
    fn join_titles(&mut self, over: u32) {
        let mut seen = HashSet::new();
        let titles = self
            .columns
            .iter()
            .filter(|it| !it.title.is_empty() && it.meaning() == Meaning::Unknown);
        let repeats = titles.filter(|it| !seen.insert(&it.title)).count();
        let groups = self.columns.iter().filter(|it| !self.cell(over, it).is_empty()).count();
        if groups < 2 || repeats == 0 {
            return;
        }
        let mut group = "";
        for column in self.columns.iter_mut().filter(|it| it.meaning() == Meaning::Unknown) {
            group = Some(self.sheet.cell(over, column.index))
                .filter(|it| !it.is_empty())
                .unwrap_or(group);
            column.title = format!("{group} {}", column.title).trim().to_owned();
        }
    }

    /// A textbook writes `Machine` once, to the left of the rows' names. That is a caption.
    fn take_side_label(&mut self) {
        let [first, _, _, ..] = self.columns.as_slice() else { return };
        let filled = self.cells(first).take(SAMPLE).filter(|cell| !cell.is_empty());
        if let [label] = Vec::from_iter(filled)[..]
            && let heading = Heading::of(label)
            && heading.is_plain()
            && heading.meaning.names_nodes()
            && first.title.is_empty()
            && (3..=SAMPLE).contains(&self.rows.len())
        {
            self.captions.push(label.to_owned());
            self.columns.remove(0);
        }
    }

    /// A title or remark on its sheet that has one of these phrases, in any case and with any hyphens.
    pub fn title_with(&self, phrases: &[&str]) -> Option<&str> {
        let has_phrase = |title: &&str| {
            let plain = title.to_lowercase().replace('-', " ");
            phrases.iter().any(|phrase| plain.contains(phrase))
        };
        self.remarks().find(has_phrase)
    }

    /// Its captions, and the lone words on its sheet.
    pub fn remarks(&self) -> impl Iterator<Item = &str> {
        self.captions.iter().map(String::as_str).chain(self.sheet.notes())
    }

    /// Whether a column holds only such things as yes and no, or 1 and 0.
    pub fn holds_flags(&self, column: &Column) -> bool {
        self.cells(column)
            .all(|cell| cell.is_empty() || bit(cell).is_some() || Sign::of(cell).is_some())
    }

    /// Whether most of its columns hold mostly signs, as those of who can work when do.
    pub fn holds_marks(&self) -> bool {
        let numeric = self.columns.iter().filter(|it| it.holds_numbers());
        let (marked, numbered): (Vec<_>, Vec<_>) = numeric.partition(|it| self.is_marked(it));
        marked.len() > 1 && marked.len() >= numbered.len()
    }

    /// Whether a column has more signs than numbers. A count may stand beneath them.
    pub fn is_marked(&self, column: &Column) -> bool {
        let count =
            |class| self.cells(column).take(SAMPLE).filter(move |&it| Class::of(it) == class);
        count(Class::Sign).count() > count(Class::Number).count()
    }

    pub fn holds_shares(&self, column: &Column) -> bool {
        column.title.contains('%')
            || ["share", "percent", "pct"].iter().any(|word| column.heading.has_word(word))
            || self.cells(column).take(SAMPLE).any(|cell| cell.ends_with('%'))
    }

    /// Whether a column's cells differ. An empty one counts only among flags.
    pub fn varies(&self, column: &Column) -> bool {
        let counts_empty = self.holds_flags(column);
        let mut cells = self.cells(column).filter(|cell| counts_empty || !cell.is_empty());
        cells.next().is_some_and(|first| cells.any(|cell| !cell.eq_ignore_ascii_case(first)))
    }

    pub fn repeats(&self, column: &Column) -> bool {
        let mut seen = HashSet::new();
        !self.cells(column).all(|cell| seen.insert(cell))
    }

    pub fn column(&self, index: u32) -> Option<&Column> {
        let place = self.columns.binary_search_by_key(&index, |column| column.index).ok()?;
        Some(&self.columns[place])
    }

    pub fn cell(&self, row: u32, column: &Column) -> &str {
        self.sheet.cell(row, column.index)
    }

    pub fn cells<'g>(&'g self, column: &'g Column) -> impl Iterator<Item = &'g str> + Clone {
        self.rows.iter().map(|&row| self.cell(row, column))
    }

    pub fn with(&self, meaning: Meaning) -> impl Iterator<Item = &Column> + Clone {
        self.columns.iter().filter(move |column| column.heading.meaning == meaning)
    }

    pub fn worded(&self) -> impl DoubleEndedIterator<Item = &Column> {
        self.columns.iter().filter(|column| column.content == Class::Text)
    }

    /// Whether a column is known to be something other than a node, as `latitude` is.
    pub fn has_known_columns(&self) -> bool {
        self.with(Meaning::Aside)
            .any(|column| column.holds_numbers() && column.index != self.columns[0].index)
    }

    pub fn has_totals(&self) -> bool {
        self.with(Meaning::Total).next().is_some()
    }

    /// The top cell of a column.
    pub fn head(&self, column: &Column) -> At {
        At { row: self.header.or(self.rows.first().copied()).unwrap_or(0), column: column.index }
    }

    pub fn corners(&self) -> [At; 2] {
        let first = self.columns.first().map(|column| self.head(column)).unwrap_or_default();
        let row = self.rows.last().copied().unwrap_or(first.row);
        [first, At { row, column: self.columns.last().map_or(0, |column| column.index) }]
    }

    pub fn overlaps(&self, other: &Self) -> bool {
        let ([first, last], [other_first, other_last]) = (self.corners(), other.corners());
        let rows_meet = first.row <= other_last.row && other_first.row <= last.row;
        let columns_meet = first.column <= other_last.column && other_first.column <= last.column;
        Arc::ptr_eq(&self.sheet, &other.sheet) && rows_meet && columns_meet
    }

    /// `Plan!A4:C9`
    pub fn range(&self) -> String {
        let [first, last] = self.corners();
        format!("{}:{}{}", self.sheet.reference(first), column_letters(last.column), last.row + 1)
    }

    /// `Plan!A4:C9 of plan.xlsx`
    pub fn called(&self) -> String {
        format!("{} of {}", self.range(), crate::text::printable(&self.sheet.file))
    }

    /// What is said of the table from outside it, the nearest first.
    pub fn labels(&self) -> impl Iterator<Item = &str> {
        let stem = self.sheet.file.split('.').next();
        self.captions.iter().map(String::as_str).chain(self.sheet.name.as_deref()).chain(stem)
    }
}

impl Column {
    pub fn meaning(&self) -> Meaning {
        self.heading.meaning
    }

    pub fn holds_numbers(&self) -> bool {
        matches!(self.content, Class::Number | Class::Sign)
    }

    pub fn is_titled(&self, name: &str) -> bool {
        folded(&self.title) == folded(name)
    }

    /// Whether this is its letter, or its number from 1.
    pub fn is_at(&self, place: &str) -> bool {
        place == column_letters(self.index) || place.parse() == Ok(self.index + 1)
    }

    /// How the settings name it: by its title, or else its letter.
    pub fn key(&self) -> String {
        if self.title.is_empty() { column_letters(self.index) } else { self.title.clone() }
    }

    pub fn called(&self) -> String {
        format!("column {}", quoted(&self.key()))
    }
}

/// A form's grid repeats its question in each heading, as `Rank the projects [Robots]`.
fn form_question<'t>(titles: impl Iterator<Item = &'t str>) -> Option<&'t str> {
    let questions: Vec<_> = titles.filter_map(in_brackets).map(|(question, _)| question).collect();
    let repeated = questions.windows(2).find(|pair| pair[0] == pair[1])?[0];
    let heading = Heading::of(repeated);
    [Meaning::Rank, Meaning::Weight, Meaning::Choice]
        .into_iter()
        .any(|it| heading.has(it))
        .then_some(repeated)
}

/// The start of `Cost from Leeds` and `Cost from Hull`, which head a matrix.
fn shared_measure<'t>(titles: impl Iterator<Item = &'t str> + Clone) -> Option<&'t str> {
    let start = |title: &'t str| {
        let (at, word) =
            [" from ", " to "].iter().find_map(|word| Some((title.find(word)?, word)))?;
        let (measure, name) = (Heading::of(&title[..at]), Heading::of(&title[at + word.len()..]));
        (measure.is_plain() && measure.meaning.is_cost() && !name.is_plain())
            .then(|| &title[..at + word.len()])
    };
    let starts: Vec<_> = titles.clone().filter_map(start).collect();
    let has = |end| titles.clone().any(|it| start(it).is_none() && Heading::of(it).meaning == end);
    let is_list = has(Meaning::From) && has(Meaning::To) || has(Meaning::Arc);
    let is_shared = starts.len() > 1 && starts.iter().all(|it| *it == starts[0]);
    (is_shared && !is_list).then(|| starts[0])
}

fn in_brackets(title: &str) -> Option<(&str, &str)> {
    title.strip_suffix(']')?.rsplit_once('[')
}

fn content(classes: impl Iterator<Item = Class> + Clone) -> Class {
    let count = |wanted| classes.clone().filter(|&class| class == wanted).count();
    let commonest =
        [Class::Text, Class::Number, Class::Relation].into_iter().max_by_key(|&it| count(it));
    let only_signs = if count(Class::Sign) > 0 { Class::Sign } else { Class::Empty };
    commonest.filter(|&class| count(class) > 0).unwrap_or(only_signs)
}
