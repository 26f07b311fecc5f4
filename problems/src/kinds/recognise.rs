//! Decides which kind a file is, and reads it as that.

use super::kind::{Kind, Syntax};
use super::{CUSTOM, all, list, named};
use crate::dimacs;
use crate::format::{self, Description};
use crate::limits::Limits;
use crate::problem::{AnyProblem, Reading};
use crate::refusal::{Cause, Refusal};
use crate::settings::Layers;
use crate::text::Reader;

/// What is said of a file's kind from outside the file.
#[derive(Clone, Copy, Debug, Default)]
pub struct Naming {
    /// Beats everything.
    pub forced: Option<&'static Kind>,
    /// Beats all but a DIMACS `p` line and a `[format]` section.
    pub folder: Option<&'static Kind>,
    /// Beats a board's looks, if the file reads as this kind.
    pub likely: Option<&'static Kind>,
    /// For a file that is neither DIMACS nor a board.
    pub default: Option<&'static Kind>,
}

/// The kind that the file's DIMACS `p` line names, if it has one.
fn announced(mut reader: Reader) -> Option<&'static Kind> {
    named(&format!("dimacs-{}", dimacs::find_problem_line(&mut reader)?))
}

/// Refuses a file by its `start` alone, if that has a header which is past the limits.
pub fn admit_header(
    start: &str,
    naming: Naming,
    settings: &Layers,
    limits: &Limits,
) -> Result<(), Refusal> {
    match read_named(Reader::new(start), naming, settings, limits) {
        Some(Err(refusal)) if refusal.cause == Cause::PastLimit => Err(refusal),
        _ => Ok(()),
    }
}

pub type Read = Result<(&'static Kind, Box<dyn AnyProblem>), Refusal>;

/// Compressed files and spreadsheets have a zero byte sooner than this.
const BINARY_PREFIX: usize = 4096;

pub fn read(text: &str, naming: Naming, settings: &Layers, limits: &Limits) -> Read {
    let reader = Reader::new(text);
    let read = read_named(reader, naming, settings, limits);
    read.unwrap_or_else(|| read_unnamed(reader, naming, limits)).map_err(|refusal| {
        if !text.bytes().take(BINARY_PREFIX).any(|byte| byte == 0) {
            return refusal;
        }
        let message = "expected text, found binary data; save it as plain UTF-8 text, \
            and if it is compressed, unpack it or use gzip";
        Refusal::of_file(refusal.cause, message)
    })
}

fn as_kind(kind: &'static Kind, reading: Reading) -> Read {
    reading.map(|problem| (kind, problem)).map_err(|refusal| {
        let name = if *kind == CUSTOM { "its [format] says" } else { kind.name };
        Refusal { message: format!("{} (read as {name})", refusal.message), ..refusal }
    })
}

/// None if the kind is left to a guess or the default.
fn read_named(
    mut reader: Reader,
    naming: Naming,
    settings: &Layers,
    limits: &Limits,
) -> Option<Read> {
    let named = naming.forced.filter(|&kind| *kind != CUSTOM).or_else(|| announced(reader));
    if named.is_none() {
        match Description::of(settings) {
            Ok(Some(own)) => {
                return Some(as_kind(&CUSTOM, format::read(&own, &mut reader, limits)));
            }
            Ok(None) => {}
            Err(mistake) => return Some(Err(mistake.into())),
        }
    }
    named.or(naming.forced).or(naming.folder).map(|kind| as_kind(kind, kind.read(reader, limits)))
}

fn read_unnamed(reader: Reader, naming: Naming, limits: &Limits) -> Read {
    let read_as = |kind: &'static Kind| as_kind(kind, kind.read(reader, limits));
    if let Some(Ok(likely)) = naming.likely.map(read_as) {
        return Ok(likely);
    }
    let broken_board = match resembled_board(reader).map(|kind| (&kind.syntax, read_as(kind))) {
        Some((_, Ok(board))) => return Ok(board),
        Some((Syntax::Board { is_meant, .. }, Err(fault))) if is_meant(reader) => Some(fault),
        _ => None,
    };
    limits.admit_time()?;
    // Some edge lists begin like a board, so a broken board is one only if it is no edge list.
    let has_header = { reader }.find_header();
    let fits = || edge_lists().filter(|kind| has_header && kind.read(reader, limits).is_ok());
    match (broken_board, naming.default) {
        (Some(fault), _) if fits().next().is_none() => Err(fault),
        (_, Some(kind)) => read_as(kind),
        (_, None) => Err(unrecognised(reader, fits().collect())),
    }
}

fn edge_lists() -> impl Iterator<Item = &'static Kind> {
    all().filter(|kind| matches!(kind.syntax, Syntax::Judge { .. }))
}

/// The board that the line after the header could be a row of.
fn resembled_board(mut reader: Reader) -> Option<&'static Kind> {
    if !reader.find_header() {
        return None;
    }
    reader.skip_line();
    reader.next_line()?;
    all().find(|kind| matches!(kind.syntax, Syntax::Board { resembles, .. } if resembles(reader)))
}

fn unrecognised(mut reader: Reader, fits: Vec<&'static Kind>) -> Refusal {
    const EXPECTED: &str = "a board, a DIMACS `p` line, a table or an edge list of a named kind";
    let start = reader;
    let refusal = if let Some(example) = fits.first() {
        reader.find_header();
        reader.refuse(format!(
            "expected the file's kind to be named, found an edge list that could be {}; \
             put it in a folder named after its kind, such as `{}/`, or use --kind with `flowd solve`, or default_kind in the config",
            list(fits.iter().copied()),
            example.name
        ))
    } else if let Some(refusal) = dimacs::unannounced(reader) {
        refusal
    } else if reader.find_header() {
        reader.refuse(format!(
            "expected {EXPECTED}, found numbers that fit no kind, or too few lines for their header; \
             to see the faulty line, name the kind with a folder or --kind (`flowd kinds` lists them, \
             and `table` reads bare rows of from, to and capacity), or describe its [format] in a flowd.toml beside it"
        ))
    } else {
        reader = start;
        match reader.next_line() {
            Some(_) => reader
                .expected(EXPECTED, "start the file with its header, as `flowd kinds KIND` shows"),
            None => start.refuse(format!(
                "expected {EXPECTED}, found an empty file; write the problem into it"
            )),
        }
    };
    Refusal {
        cause: Cause::Unrecognised { fits: fits.iter().map(|kind| kind.name).collect() },
        ..refusal
    }
}

/// What a file's content shows of its kind, for deciding what a whole suite is.
#[derive(Clone, Copy, PartialEq)]
pub enum Likeness {
    /// It reads as this kind, or names it in a DIMACS `p` line.
    Ours(&'static Kind),
    /// It has only this board's marks, in the wrong shape or past the limits. A grid or a graph of
    /// some other problem may too.
    Misshapen(&'static Kind),
    /// It may be a case of some problem, as a maze or an edge list may.
    Similar,
    Foreign,
}

impl Likeness {
    pub fn of(text: &str, naming: Naming, limits: &Limits) -> Self {
        let reader = Reader::new(text);
        if let Some(kind) = announced(reader) {
            return Self::Ours(kind);
        }
        let reads_as = |kind: &&Kind| kind.read(reader, limits).is_ok();
        let board = resembled_board(reader);
        let candidates = [naming.forced.or(naming.folder), board, naming.default];
        match (candidates.into_iter().flatten().find(reads_as), board) {
            (Some(kind), _) => Self::Ours(kind),
            (None, Some(kind)) if has_only_marks(kind, reader) => Self::Misshapen(kind),
            (None, None) if edge_lists().find(reads_as).is_none() => Self::Foreign,
            (None, _) => Self::Similar,
        }
    }
}

fn has_only_marks(kind: &Kind, mut reader: Reader) -> bool {
    let Syntax::Board { is_mark, .. } = kind.syntax else { return false };
    reader.find_header();
    reader.skip_line();
    let next_letter = || reader.letter().or_else(|| reader.next_line().and(reader.letter()));
    std::iter::from_fn(next_letter).all(|letter| u8::try_from(letter).is_ok_and(is_mark))
}
