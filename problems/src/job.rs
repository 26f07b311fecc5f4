//! One job: bytes → read → solve → check → result. It never knows where its bytes came from.

use std::io::{self, Write};
use std::time::{Duration, Instant};

use flow::Solver;
use serde::Deserialize;

use crate::input::InputFile;
use crate::kinds::{self, Kind, Naming, Read};
use crate::limits::Limits;
use crate::problem::{AnyAnswer, AnyProblem, answer::Seconds};
use crate::refusal::{Cause, Refusal};
use crate::table::{self, Summary};
use crate::{gzip, text};

/// gzip shrinks at most a thousandfold, so a file of this size is cheap to unpack whatever it holds.
const QUICKLY_UNPACKED: usize = 16 << 10;

/// Checking and writing cannot be interrupted, so time and work are set aside for them: this
/// much for each number of the result.
const SECONDS_TO_FINISH: f64 = 20e-9;
const NUMBERS_PER_POLL: u64 = 1 << 16;

/// The ways to write a result.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Deserialize)]
#[serde(rename_all = "lowercase")]
pub enum Format {
    Txt,
    /// The optimum alone, or `infeasible` or `unbounded`
    #[serde(skip)]
    Value,
    Json,
    Svg,
    /// A table's own rows, with their flows.
    Csv,
}

/// A problem that has been read and waits to be solved.
pub struct Job {
    kind: &'static Kind,
    problem: Box<dyn AnyProblem>,
    read_seconds: f64,
}

/// An answer that has passed its check. There is no other way to get one.
pub struct Proved {
    kind: &'static Kind,
    answer: Box<dyn AnyAnswer>,
    seconds: Seconds,
}

#[derive(Debug)]
pub enum Failure {
    /// The stop callback asked for it.
    Stopped,
    Refused(Refusal),
}

impl Job {
    /// Reads a file of any kind, or the tables of one problem. The results belong to the first.
    /// It takes the bytes so that they are freed before solving begins.
    pub fn read_files(
        mut files: Vec<InputFile>,
        naming: Naming,
        limits: &Limits,
    ) -> Result<Self, Refusal> {
        let (start, limits) = (Instant::now(), &limits.from_now());
        let read = match files.as_mut_slice() {
            [only] => read_unless_table(only, naming, limits),
            _ => None,
        };
        let (kind, problem) = match read {
            Some(read) => read?,
            None => (&kinds::TABLE, table::read(files, limits)?),
        };
        Ok(Self { kind, problem, read_seconds: start.elapsed().as_secs_f64() })
    }

    pub fn kind(&self) -> &'static Kind {
        self.kind
    }

    /// About how many bytes the job holds at its peak, the problem included.
    pub fn memory(&self) -> u64 {
        self.problem.memory()
    }

    /// `stop` is polled after each fixed amount of work, so counting its calls is a repeatable budget.
    /// That and the `time_limit` cover the result's check and writing too, and the latter the reading.
    pub fn solve(
        self,
        solver: &mut Solver,
        time_limit: Option<Duration>,
        mut stop: impl FnMut() -> bool,
    ) -> Result<Proved, Failure> {
        let start = Instant::now();
        let size = self.problem.result_size();
        let taken = Duration::from_secs_f64(self.read_seconds + size as f64 * SECONDS_TO_FINISH);
        let passed_limit = || time_limit.filter(|&limit| taken + start.elapsed() > limit);
        let mut stop = || stop() || passed_limit().is_some();
        // The result's size is charged first, so that one which is too large is never begun.
        let answer = match (0..size / NUMBERS_PER_POLL).any(|_| stop()) {
            true => Err(flow::Error::Stopped),
            false => self.problem.solve(solver, &mut stop),
        };
        let answer =
            answer.and_then(|it| passed_limit().map_or(Ok(it), |_| Err(flow::Error::Stopped)));
        let mut answer = answer.map_err(|error| match (error, passed_limit()) {
            (flow::Error::Stopped, Some(limit)) => Failure::Refused(Refusal::out_of_time(limit)),
            (flow::Error::Stopped, None) => Failure::Stopped,
            (other, _) => Failure::Refused(Refusal::of_file(Cause::PastLimit, other.to_string())),
        })?;
        if let Some(deadline) =
            time_limit.and_then(|it| start.checked_add(it.saturating_sub(taken)))
        {
            answer.keep_to(deadline);
        }
        let solved = Instant::now();
        answer.check().map_err(|flaw| {
            let message =
                format!("the answer failed its check ({flaw}); please report this file as a bug");
            Failure::Refused(Refusal::of_file(Cause::Internal, message))
        })?;
        let seconds = Seconds {
            read: self.read_seconds,
            solve: (solved - start).as_secs_f64(),
            check: solved.elapsed().as_secs_f64(),
        };
        Ok(Proved { kind: self.kind, answer, seconds })
    }

    /// Checks a stored result against this problem, without solving. The error says why it does not hold.
    pub fn verify(self, result_json: &[u8]) -> Result<Proved, String> {
        let (answer, seconds) = self.problem.restore(self.kind.name, &text::decode(result_json))?;
        answer.check()?;
        Ok(Proved { kind: self.kind, answer, seconds })
    }
}

impl Proved {
    pub fn kind(&self) -> &'static Kind {
        self.kind
    }

    /// The optimum, or `infeasible` or `unbounded`.
    pub fn value(&self) -> String {
        self.answer.value()
    }

    pub fn is_table(&self) -> bool {
        *self.kind == kinds::TABLE
    }

    /// What may be a slip in the input, though it could be solved.
    pub fn warnings(&self) -> &[String] {
        self.answer.warnings()
    }

    /// Only boards and small networks have a picture, and only tables a CSV.
    pub fn offers(&self, format: Format) -> bool {
        match format {
            Format::Svg => self.answer.has_picture(),
            Format::Csv => self.is_table(),
            Format::Txt | Format::Value | Format::Json => true,
        }
    }

    pub fn write(&self, format: Format, out: &mut dyn Write) -> io::Result<()> {
        match format {
            Format::Txt => self.answer.write_text(out),
            Format::Value => writeln!(out, "{}", self.value()),
            Format::Json => self.answer.write_json(self.kind.name, self.seconds, out),
            Format::Csv => self.answer.write_csv(out),
            Format::Svg => out.write_all(self.answer.picture().unwrap_or_default().as_bytes()),
        }
    }

    pub fn to_bytes(&self, format: Format) -> Vec<u8> {
        let mut bytes = Vec::new();
        self.write(format, &mut bytes).expect("writing to memory cannot fail");
        bytes
    }

    /// Judges someone's output for this problem. The error is the reason for a WA.
    ///
    /// `suite_answer` is the suite's own answer file, which decides whether a DIMACS output owes its flows.
    pub fn judge(&self, output: &[u8], suite_answer: Option<&[u8]>) -> Result<(), String> {
        self.answer.judge(&text::decode(output), suite_answer.map(text::decode).as_deref())
    }
}

/// What [`table::group`] needs to know of a file.
pub fn summarise(mut file: InputFile, naming: Naming, limits: &Limits) -> Summary {
    let limits = &limits.from_now();
    match read_unless_table(&mut file, naming, limits) {
        Some(_) => Summary::of_other_kind(file.name),
        None => Summary::of(file, limits),
    }
}

/// A file that reads as another kind is that kind, whatever it is called.
fn read_unless_table(file: &mut InputFile, naming: Naming, limits: &Limits) -> Option<Read> {
    let is_named_table = table::is_table(&file.name);
    let is_workbook = table::is_workbook(&file.bytes) && (is_named_table || file.name.is_empty());
    if naming.forced.map_or(is_workbook, |kind| *kind == kinds::TABLE) {
        return None;
    }
    if is_named_table && naming.forced.is_none() && starts_as_table(file, naming, limits) {
        return None;
    }
    let refusal = match read_text(file, naming, limits) {
        Err(refusal) if naming.forced.is_none() && refusal.cause != Cause::PastLimit => refusal,
        read => return Some(read),
    };
    // Bare numbers are a table only if nothing else lays claim to them.
    let is_unclaimed = is_unclaimed(&refusal);
    let may_be_table = is_named_table || is_unclaimed || naming.default.is_some();
    let is_table =
        is_named_table && is_unclaimed || may_be_table && table::is_evident(file, limits);
    (!is_table).then_some(Err(refusal))
}

/// The other kinds would search all of a large table for their header, so its start decides.
fn starts_as_table(file: &InputFile, naming: Naming, limits: &Limits) -> bool {
    let Some(start) = file.bytes.get(..table::START) else { return false };
    let refusal = kinds::read(&text::decode(start), naming, &file.settings, limits).err();
    refusal.is_some_and(|refusal| is_unclaimed(&refusal)) && table::is_evident(file, limits)
}

fn is_unclaimed(refusal: &Refusal) -> bool {
    matches!(&refusal.cause, Cause::Unrecognised { fits } if fits.is_empty())
}

/// Leaves a gzipped file unpacked.
fn read_text(file: &mut InputFile, naming: Naming, limits: &Limits) -> Read {
    let InputFile { bytes, settings, .. } = file;
    limits.admit_text(bytes)?;
    if gzip::is_gzipped(bytes) {
        if bytes.len() > QUICKLY_UNPACKED {
            kinds::admit_header(&text::decode(&gzip::start(bytes)), naming, settings, limits)?;
        }
        *bytes = gzip::unpack(bytes, limits)?;
    }
    kinds::read(&text::decode(bytes), naming, settings, limits)
}
