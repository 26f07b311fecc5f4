//! Finding what a case's outputs must be judged against: the proved optimum, or the answer file.

use std::panic::{self, AssertUnwindSafe};
use std::path::Path;

use flow::Solver;
use problems::input::InputFile;
use problems::job::{Failure, Job, Proved};
use problems::refusal::{Cause, Refusal};

use super::exam::{Exam, Truth};
use crate::cases::suite::{Case, Suite};
use crate::cases::survey::{KindChoice, Survey};
use crate::fingerprint::{Fingerprint, Hasher};
use crate::plan::{Plan, Terms};
use crate::report::Basis;
use crate::verdict::{Mark, Stopped, Verdict};

/// Gives the result of the job that was read from this path within the suite.
pub type Solve<'a> = dyn Fn(&Path, Job, &mut Solver) -> Result<Proved, Failure> + Sync + 'a;

pub struct Examiner<'a> {
    suite: &'a Suite,
    plan: &'a Plan,
    survey: Survey<'a>,
    solve: &'a Solve<'a>,
    is_mostly_ours: bool,
}

impl<'a> Examiner<'a> {
    pub fn new(
        suite: &'a Suite,
        plan: &'a Plan,
        solve: &'a Solve,
        stop: &'a (dyn Fn() -> bool + Sync),
    ) -> Result<Self, Stopped> {
        let survey = plan.survey(stop);
        Ok(Self { suite, plan, survey, solve, is_mostly_ours: survey.is_mostly_ours(suite)? })
    }

    pub fn solves_all(&self) -> bool {
        let is_solved = |terms: &Terms| {
            terms.kind != KindChoice::None && (self.is_mostly_ours || terms.has_format())
        };
        self.plan.cases.iter().all(is_solved)
    }

    pub fn exam(
        &self,
        index: usize,
        keeps_input: bool,
        solver: &mut Solver,
    ) -> Result<Exam, Stopped> {
        if (self.survey.stop)() {
            return Err(Stopped);
        }
        let (case, limits) = (&self.suite.cases[index], &self.plan.rules.limits);
        let input = self.suite.read_input(case, limits);
        let size = input.as_ref().map_or(0, |input| input.len() as u64);
        let kept = input.as_ref().ok().filter(|_| keeps_input).cloned().unwrap_or_default();
        let (truth, basis) = match input {
            Ok(input) => self.establish(index, input, solver)?,
            Err(refusal) => void(case, &refusal),
        };
        let answer = match case.answers.first() {
            Some(path) => (self.suite.folder.read(path, limits))
                .map_err(|refusal| Mark::of_refusal(path, &refusal, Verdict::Wrong)),
            None => Err(Verdict::Missing.because("the suite has no answer file for this case")),
        };
        Ok(Exam { index, input: kept, size, truth, basis, answer })
    }

    /// Of all that a mark on this case depends on, but for the work and the checker's program.
    /// The case's name counts only as far as it names a kind, and its points not at all.
    pub fn fingerprint(&self, index: usize) -> Option<Fingerprint> {
        let (case, terms) = (&self.suite.cases[index], &self.plan.cases[index]);
        let (survey, limits) = (self.survey_of(terms), &self.plan.rules.limits);
        let mut hasher = Hasher::default();
        hasher.add(self.suite.read_input(case, limits).ok()?);
        if let Some(answer) = case.answers.first() {
            hasher.add(self.suite.folder.read(answer, limits).ok()?);
        }
        let reading = ["format", "table"].map(|name| terms.layers.section::<toml::Table>(name));
        let naming = (survey.naming(self.suite, case), survey.is_named(self.suite, case));
        let truth =
            (naming, case.input.extension(), terms.kind == KindChoice::None, self.is_mostly_ours);
        let arguments = terms.checker.as_ref().map(|checker| &checker.arguments);
        let judging = (&terms.settings, limits, arguments, terms.is_shown);
        Some(hasher.add(format!("{reading:?} {truth:?} {judging:?}")).finish())
    }

    fn survey_of(&self, terms: &Terms) -> Survey<'a> {
        Survey { choice: terms.kind, ..self.survey }
    }

    fn establish(
        &self,
        index: usize,
        input: Vec<u8>,
        solver: &mut Solver,
    ) -> Result<(Truth, Basis), Stopped> {
        let (case, terms) = (&self.suite.cases[index], &self.plan.cases[index]);
        let unsolved = |fits| Ok((Truth::AnswerFile, Basis::AnswerFile { fits }));
        if terms.kind == KindChoice::None {
            return unsolved(Vec::new());
        }
        let survey = self.survey_of(terms);
        let naming = survey.naming(self.suite, case);
        let is_named = survey.is_named(self.suite, case) || terms.has_format();
        let must_be_ours = self.is_mostly_ours || is_named;
        let attempt = || {
            let name = case.input.file_name().unwrap_or_default().into();
            let file = InputFile { name, bytes: input, settings: terms.layers.clone() };
            let job = match Job::read_files(vec![file], naming, &self.plan.rules.limits) {
                Ok(job) => job,
                Err(refusal) if must_be_ours => return Ok(void(case, &refusal)),
                Err(Refusal { cause: Cause::Unrecognised { fits }, .. }) => return unsolved(fits),
                Err(_) => return unsolved(Vec::new()),
            };
            let kind = job.kind();
            let guessed = !is_named && !kind.is_dimacs();
            if guessed && !self.is_mostly_ours {
                return unsolved(vec![kind.name]);
            }
            match (self.solve)(&case.input, job, solver) {
                Ok(proved) => Ok((Truth::Proved(proved), Basis::Solved { kind, guessed })),
                Err(Failure::Refused(refusal)) => Ok(void(case, &refusal)),
                Err(Failure::Stopped) => Err(Stopped),
            }
        };
        panic::catch_unwind(AssertUnwindSafe(attempt)).unwrap_or_else(|_| {
            *solver = Solver::new();
            let message = "flowd crashed on this case; please report it as a bug";
            Ok(void(case, &Refusal::of_file(Cause::Internal, message)))
        })
    }
}

fn void(case: &Case, refusal: &Refusal) -> (Truth, Basis) {
    (Truth::Void(Mark::of_refusal(&case.input, refusal, Verdict::BadInput)), Basis::Nothing)
}
