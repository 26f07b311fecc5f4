//! Works out what the lines of `input` mean, and refuses those that could not be read for certain.

use super::field::Field::{self, *};
use super::keys::{Keys, Mistake, is_set};
use super::line::{self, Line, List, Piece, Words};
use crate::settings::Question;

pub enum InputLine {
    Once(Words),
    List(List, Subject),
    /// A matrix, or each node's list of edges. An edge with no `from` starts at its row, and one
    /// with no `to` ends at its column.
    Rows {
        count: line::Count,
        head: Words,
        row: List,
    },
}

/// What each item of a list is about.
#[derive(Clone, Copy, PartialEq)]
pub enum Subject {
    Edge,
    Node,
    Nothing,
}

pub struct Input {
    /// Those of one case.
    pub lines: Vec<InputLine>,
    /// Every field that they have, and `cases` if that comes before them.
    pub fields: Vec<Field>,
}

impl Input {
    pub fn parse(keys: &Keys) -> Result<Self, Mistake> {
        let mut input = Self { lines: Vec::new(), fields: Vec::new() };
        let texts = keys.input.get_ref().iter().filter(|text| !text.get_ref().trim().is_empty());
        let mut places = Vec::new();
        for text in texts {
            if input.fields.is_empty() && text.get_ref().trim() == Cases.word() {
                input.fields.push(Cases);
                continue;
            }
            let line = Line::parse(text.get_ref()).and_then(|line| input.interpret(keys, line));
            input.lines.push(line.map_err(|message| Mistake::in_key(text, message))?);
            places.push(text);
        }
        for (number, text) in places.into_iter().enumerate() {
            input.require_use(number).map_err(|message| Mistake::in_key(text, message))?;
        }
        input.require_all(keys).map_err(|message| Mistake::in_key(&keys.input, message))?;
        Ok(input)
    }

    pub fn has(&self, field: &Field) -> bool {
        self.fields.contains(field)
    }

    /// The list or the rows that hold the edges.
    pub fn edges(&self) -> Option<&InputLine> {
        self.lines
            .iter()
            .find(|it| matches!(it, InputLine::List(_, Subject::Edge) | InputLine::Rows { .. }))
    }

    fn has_nodes(&self) -> bool {
        self.has(&Nodes) || (self.has(&Left) && self.has(&Right))
    }

    fn interpret(&mut self, keys: &Keys, line: Line) -> Result<InputLine, String> {
        if let Some(InputLine::List(List { count: line::Count::Rest, .. }, _)) = self.lines.last() {
            return Err(
                "expected nothing after a list with no count, which runs to the end of the file"
                    .to_owned(),
            );
        }
        match line {
            Line::Once(words) => {
                let own = words.iter().filter(|field| matches!(field, Count(_))).cloned();
                let allowed =
                    Vec::from_iter(header_fields(keys.question).iter().cloned().chain(own));
                words.allow(&allowed, "in a line that is not repeated")?;
                self.take(&words)?;
                Ok(InputLine::Once(words))
            }
            Line::List(list) => self.list(keys, list),
            Line::Rows { count, head, row } => self.rows(keys, count, head, row),
        }
    }

    fn list(&mut self, keys: &Keys, list: List) -> Result<InputLine, String> {
        self.require_known(&list.count)?;
        let has = |field| list.item.has(&field);
        let is_counted_by_nodes = list.count == line::Count::Of(Nodes);
        let subject = if has(From) || has(To) || has(Capacity) || has(Cost) {
            list.item.allow(&edge_fields(keys, [From, To]), "in a list of edges")?;
            let is_free =
                matches!(list.count, line::Count::Rest | line::Count::Of(Arcs | Count(_)));
            require(has(From) && has(To), "both `from` and `to` in a list of edges")?;
            require(is_free, "`arcs` or a count of their own before a list of edges")?;
            require(self.edges().is_none(), "only one list or matrix of edges")?;
            Subject::Edge
        } else if list.item.iter().any(|field| *field != Skip) {
            let allowed: &[_] = if keys.question == Question::MinCost {
                &[Node, Name, Supply, Demand]
            } else {
                &[Name]
            };
            require(!keys.is_pairing(), "`from` and `to`, or only `_`, in a list for two sides")?;
            list.item.allow(allowed, "in a list with no `from` and `to`")?;
            require(
                has(Node) || is_counted_by_nodes,
                "`nodes *` before a list that gives no `node`",
            )?;
            require(
                !has(Name) || (is_counted_by_nodes && !has(Node)),
                "names in order, as in \"nodes * name\"",
            )?;
            Subject::Node
        } else {
            require(!list.item.pieces.is_empty(), "a field after `*`")?;
            Subject::Nothing
        };
        require(
            !(list.is_one_line && list.count == line::Count::Rest),
            "a count for a list on one line",
        )?;
        self.take(&list.item)?;
        Ok(InputLine::List(list, subject))
    }

    fn rows(
        &mut self,
        keys: &Keys,
        count: line::Count,
        head: Words,
        row: List,
    ) -> Result<InputLine, String> {
        let counts_side = |count: &_, side| [Nodes, side].map(line::Count::Of).contains(count);
        self.require_known(&count)?;
        require(self.edges().is_none(), "only one list or matrix of edges")?;
        require(counts_side(&count, Left), "a row for each node, as in \"left * right * edge\"")?;
        require(
            !is_set(&keys.undirected),
            "a list of edges with `undirected`, since rows would give each twice",
        )?;
        if let line::Count::Of(length @ Count(_)) = &row.count {
            head.allow(&[From, length.clone()], "before a row's edges")?;
            require(
                head.has(length) && row.item.has(&To),
                "each row's count and ends, as in \"left * k k * to\"",
            )?;
            row.item.allow(&edge_fields(keys, [To]), "in a row of edges")?;
        } else {
            self.require_known(&row.count)?;
            require(
                counts_side(&row.count, Right),
                "a column for each node, as in \"left * right * edge\"",
            )?;
            head.allow(&[From], "before a row's cells")?;
            row.item.allow(&edge_fields(keys, [Edge]), "in the cells of a matrix")?;
            require(
                row.item.iter().any(|field| *field != Skip),
                "`edge`, `capacity` or `cost` in each cell",
            )?;
        }
        self.take(&head)?;
        self.take(&row.item)?;
        Ok(InputLine::Rows { count, head, row })
    }

    /// Notes the fields as read.
    fn take(&mut self, words: &Words) -> Result<(), String> {
        let is_joined = words.pieces.windows(2).any(|pair| !pair.contains(&Piece::Space));
        require(!is_joined, "a space on either side of each field of the input")?;
        for field in words.iter().filter(|&field| *field != Skip) {
            let (word, is_side) = (field.word(), matches!(field, Nodes | Left | Right));
            if (self.has(field) && *field != Node) || (is_side && self.has_nodes()) {
                return Err(format!("expected the input to give {field} once, found `{word}` too"));
            } else if !field.is_count() && *field != Amount && !self.has_nodes() {
                return Err(format!("expected `nodes`, or `left` and `right`, before `{word}`"));
            }
            self.fields.push(field.clone());
        }
        Ok(())
    }

    fn require_known(&self, count: &line::Count) -> Result<(), String> {
        match count {
            line::Count::Of(field) if !field.is_count() || !self.has(field) => Err(format!(
                "expected a count that an earlier line gives, found `{}`",
                field.word()
            )),
            _ => Ok(()),
        }
    }

    /// A word of one's own that counts nothing is most likely a misspelt field.
    fn require_use(&self, line: usize) -> Result<(), String> {
        let InputLine::Once(words) = &self.lines[line] else { return Ok(()) };
        let counts = |field: &Field, line: &InputLine| matches!(line, InputLine::List(List { count: line::Count::Of(own), .. }, _) if own == field);
        let is_idle = |field: &&Field| {
            matches!(field, Count(_)) && !self.lines.iter().any(|line| counts(field, line))
        };
        words.iter().find(is_idle).map_or(Ok(()), |idle| {
            Err(format!(
                "expected a field such as `nodes`, `source` or `sink`, found `{}`, which counts no list; write `_` if it plays no part",
                idle.word()
            ))
        })
    }

    fn require_all(&self, keys: &Keys) -> Result<(), String> {
        require(self.edges().is_some(), "the edges, as in \"arcs * from to capacity\"")?;
        let needs_costs = keys.question.has_costs();
        require(self.has(&Cost) || !needs_costs, "a `cost` on each edge, for this question")?;
        let has_ends = self.has(&Source) || self.has(&Sink);
        let is_idle = keys.question == Question::MinCost && has_ends && !self.has(&Amount);
        require(
            !is_idle,
            "an `amount` to send from source to sink, or the question \"min-cost-max-flow\"",
        )
    }
}

pub fn require(holds: bool, expected: &str) -> Result<(), String> {
    if holds { Ok(()) } else { Err(format!("expected {expected}")) }
}

fn header_fields(question: Question) -> &'static [Field] {
    match question {
        Question::MaxFlow | Question::MinCostMaxFlow => &[Nodes, Arcs, Source, Sink],
        Question::MinCost => &[Nodes, Arcs, Source, Sink, Amount],
        Question::Matching | Question::Assignment => &[Nodes, Left, Right, Arcs],
    }
}

fn edge_fields<const N: usize>(keys: &Keys, first: [Field; N]) -> Vec<Field> {
    let numbers: &[Field] = match keys.question {
        Question::MaxFlow => &[Capacity],
        Question::MinCost if !is_set(&keys.undirected) => &[Low, Capacity, Cost],
        Question::MinCost | Question::MinCostMaxFlow => &[Capacity, Cost],
        Question::Matching => &[],
        Question::Assignment => &[Cost],
    };
    [&first, numbers].concat()
}
