//! A row of cells, and whether it belongs with the row above.

use super::heading::Heading;
use super::vocabulary::Meaning;
use crate::table::cells::Class::{self, Empty, Number, Relation, Text};
use crate::table::cells::Sheet;

/// A row within some columns.
#[derive(Clone, Copy)]
pub struct Row<'s> {
    pub sheet: &'s Sheet,
    pub number: u32,
    pub columns: &'s [u32],
}

impl<'s> Row<'s> {
    pub fn cells(self) -> impl DoubleEndedIterator<Item = &'s str> + Clone {
        self.columns.iter().map(move |&column| self.sheet.cell(self.number, column))
    }

    pub fn filled(self) -> impl Iterator<Item = &'s str> {
        self.cells().filter(|cell| !cell.is_empty())
    }

    pub fn classes(self) -> impl DoubleEndedIterator<Item = Class> + Clone {
        self.cells().map(Class::of)
    }

    pub fn has_number(self) -> bool {
        self.classes().rev().any(|class| class == Number)
    }

    /// Something at its start and a figure at its end, as nearly every row of a large table has.
    #[inline]
    pub fn is_plainly_data(self) -> bool {
        let [first, .., last] = *self.columns else { return false };
        let is_figure = |byte: u8| byte.is_ascii_digit() || byte == b'.';
        let last = self.sheet.cell(self.number, last);
        !last.is_empty()
            && last.bytes().all(is_figure)
            && !self.sheet.cell(self.number, first).is_empty()
    }

    /// Its text, if that is all in one cell or is a comment.
    pub fn lone_text(self) -> Option<&'s str> {
        let mut filled = self.filled();
        let first = filled.next()?;
        let is_lone = filled.next().is_none() && Class::of(first) == Text;
        let is_comment = first.starts_with("# ") && !self.has_number() && self.known_headings() < 2;
        (is_lone || is_comment).then_some(first)
    }

    pub fn known_headings(self) -> usize {
        self.filled().filter(|cell| Heading::of(cell).meaning != Meaning::Unknown).count()
    }

    /// Nothing, or only a line drawn with dashes.
    pub fn is_blank(self) -> bool {
        self.filled()
            .all(|cell| cell.len() > 2 && cell.bytes().all(|byte| b"-=:_+".contains(&byte)))
    }

    /// Whether it has words where the row right above it has numbers, as a new header has.
    pub fn starts_table(self, above: Self) -> bool {
        if self.has_number() || self.classes().any(|class| class == Relation) {
            return false;
        }
        let under_numbers = self.cells().zip(above.classes()).filter(|pair| pair.1 == Number);
        let words: Vec<_> =
            under_numbers.map(|pair| pair.0).filter(|it| Class::of(it) == Text).collect();
        let corner = self.cells().nth(above.first_filled().unwrap_or(0)).unwrap_or_default();
        words.iter().any(|word| Heading::of(word).is_plain())
            || words.len() > 1 && (corner.is_empty() || is_title(corner))
    }

    /// Whether it goes on with the table that has come as far as `above`, in spite of a gap.
    pub fn continues(self, above: Self) -> bool {
        let pairs = || above.classes().zip(self.classes());
        match (above.has_number(), self.has_number()) {
            // The first row of data, under its header.
            (false, true) => pairs().skip(1).all(|(above, class)| above != Empty || class == Empty),
            (false, false) => {
                let is_same_shape =
                    pairs().all(|(above, class)| (above == Empty) == (class == Empty));
                is_same_shape && self.known_headings() < 2
            }
            (true, false)
                if self.filled().any(|cell| cell.len() > 2 && Heading::of(cell).is_plain()) =>
            {
                false
            }
            (true, false) if self.heads_other_columns(above) => false,
            (true, _) => self.is_shaped_like(above) && !self.is_headed_by_measure(),
        }
    }

    /// The row below it has numbers where `above` has names.
    fn heads_other_columns(self, above: Self) -> bool {
        let below = Self { number: self.number + 1, ..self };
        below.number < self.sheet.rows()
            && above.classes().zip(below.classes()).skip(1).any(|pair| pair == (Text, Number))
    }

    fn is_shaped_like(self, above: Self) -> bool {
        let pairs = || above.classes().zip(self.classes());
        let is_shared = |(above, class): (Class, Class)| above != Empty && class != Empty;
        let shared = pairs().filter(|&pair| is_shared(pair)).count();
        // A node may be called `1` in one row and `s` in the next.
        let has_ends = shared > 2 && pairs().take(2).all(is_shared) && self.has_number();
        let clashes = |pair| {
            matches!(
                pair,
                (Number, Text) | (Empty | Number | Text, Relation) | (Relation, Number | Text)
            )
        };
        self.first_filled() == above.first_filled()
            && 2 * shared > above.filled().count()
            && !pairs().skip(if has_ends { 2 } else { 0 }).any(clashes)
    }

    /// As the header `Cost, 1, 2, 3` is.
    fn is_headed_by_measure(self) -> bool {
        let label = self.filled().next().map(Heading::of);
        label.is_some_and(|label| label.is_plain() && heads_matrix(label.meaning))
    }

    fn first_filled(self) -> Option<usize> {
        self.cells().position(|cell| !cell.is_empty())
    }
}

fn heads_matrix(meaning: Meaning) -> bool {
    matches!(meaning, Meaning::Cost | Meaning::Length | Meaning::Profit | Meaning::Decision)
}

/// Whether a lone cell announces a table, as `Demand` does and `Northern region` does not.
pub fn is_title(text: &str) -> bool {
    let heading = Heading::of(text);
    let is_telling =
        heading.is_amount() || heading.has(Meaning::Total) || heads_matrix(heading.meaning);
    is_telling && !text.starts_with('#')
}
