//! The lines of a DIMACS file: its `p` line, its comments, and its count of arcs.

use std::collections::HashSet;
use std::ops::Range;

use crate::kinds::network;
use crate::limits::Limits;
use crate::refusal::Refusal;
use crate::text::{Reader, counted, whole};

/// What a comment starts with.
pub const COMMENT: [char; 3] = ['c', 'C', '#'];

/// Moves past the `p` line's second field and returns it, or else to the first line of data.
/// Anything above those is a title.
pub fn find_problem_line<'t>(reader: &mut Reader<'t>) -> Option<&'t str> {
    while reader.next_line().is_some() {
        let mut line = *reader;
        let [first, second, third] = [(); 3].map(|()| line.field().unwrap_or_default());
        let is =
            |field: &str, words: &[&str]| words.iter().any(|word| field.eq_ignore_ascii_case(word));
        let is_number = |field| whole(field).is_ok();
        let names_a_problem = is(second, &["max", "min", "asn"])
            || (is_number(third) && line.field().is_some_and(is_number));
        if is(first, &["p"]) && names_a_problem {
            reader.field();
            return reader.field();
        }
        let ends_as_data = is_number(third) || is(third, &["", "s", "t"]);
        if (is(first, &["a", "n"]) || is_number(first)) && is_number(second) && ends_as_data {
            return None;
        }
        reader.skip_line();
    }
    None
}

/// What follows the `p` line.
#[derive(Clone)]
pub struct Body<'t> {
    pub reader: Reader<'t>,
    pub nodes: Range<usize>,
    promised_arcs: usize,
    arcs: usize,
}

pub enum Line {
    Node,
    Arc,
}

impl<'t> Body<'t> {
    pub fn open(reader: &mut Reader<'t>, problem: &str, limits: &Limits) -> Result<Self, Refusal> {
        let shape = format!("p {problem} nodes arcs");
        if !find_problem_line(reader).is_some_and(|found| found.eq_ignore_ascii_case(problem)) {
            return Err(reader.expected(
                format!("the line `{shape}`"),
                "put it above the nodes and arcs, or choose another kind",
            ));
        }
        let nodes = reader.count("node", limits.nodes, "nodes")?;
        let promised_arcs = reader.count("arc", limits.arcs, "arcs")?;
        reader.end_line(&shape)?;
        Ok(Self { reader: *reader, nodes: 1..nodes + 1, promised_arcs, arcs: 0 })
    }

    /// Moves past the tag of the next `n` or `a` line.
    #[inline(always)]
    pub fn next(&mut self) -> Result<Option<Line>, Refusal> {
        if self.reader.next_line().is_some()
            && self.arcs < self.promised_arcs
            && self.reader.take_tag(b'a')
        {
            self.arcs += 1;
            return Ok(Some(Line::Arc));
        }
        self.next_of_any_form()
    }

    #[inline(never)]
    fn next_of_any_form(&mut self) -> Result<Option<Line>, Refusal> {
        while self.reader.next_line().is_some_and(|first| COMMENT.contains(&first.into())) {
            self.reader.skip_line();
        }
        let miscount = |reader: &Reader, found: String| {
            let promised = counted(self.promised_arcs, "arc");
            reader.refuse(format!("expected {promised} as the `p` line says, found {found}; correct the count or the arcs"))
        };
        match self.reader.field() {
            Some("a" | "A") if self.arcs == self.promised_arcs => {
                Err(miscount(&self.reader, "more".to_owned()))
            }
            Some("a" | "A") => {
                self.arcs += 1;
                Ok(Some(Line::Arc))
            }
            Some("n" | "N") => Ok(Some(Line::Node)),
            Some(_) => Err(self.reader.expected(
                "a line that starts with `a`, `n` or `c`",
                "start a comment with `c`, and give one problem a file",
            )),
            None if self.arcs < self.promised_arcs => {
                Err(miscount(&self.reader, format!("only {}", self.arcs)))
            }
            None => Ok(None),
        }
    }

    #[inline(always)]
    pub fn node(&mut self, what: &str) -> Result<usize, Refusal> {
        self.reader.node(what, &self.nodes)
    }

    /// The node of an `n` line, which must not be `listed` already.
    pub fn new_node(&mut self, listed: &mut HashSet<usize>) -> Result<usize, Refusal> {
        let node = self.node("a node")?;
        if listed.insert(node) {
            return Ok(node);
        }
        let message = format!(
            "expected one `n` line a node, found node {} given twice; keep one of its lines",
            node + 1
        );
        Err(self.reader.refuse(message))
    }

    #[inline(always)]
    pub fn built<T>(&self, step: Result<T, flow::Error>) -> Result<T, Refusal> {
        network::built(&self.reader, step)
    }
}
