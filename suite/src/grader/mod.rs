//! Turning each case of a suite into a row of marks.
//!
//! The [`examiner`] finds a case's truth, which makes it an [`exam`]. The suite's own [`answers`]
//! are marked against that, and so are the [`members`] of the class.

mod answers;
mod exam;
mod examiner;
mod members;
mod solution;

use flow::Solver;
use problems::job::Format;
use problems::kinds::Kind;
use problems::settings::Layers;
use rayon::prelude::*;

pub use self::examiner::Solve;

use self::answers::Writing;
use self::exam::Truth;
use self::examiner::Examiner;
use self::members::Marker;
use self::solution::Reference;
use crate::cases::form::Form;
use crate::cases::missing::AnswerNames;
use crate::cases::suite::Suite;
use crate::class::members::Class;
use crate::fingerprint::Fingerprint;
use crate::plan::{Given, Plan};
use crate::report::{Basis, Doubt, Report, Row};
use crate::settings::Rules;
use crate::verdict::{Mark, Stopped};

/// Audits the suite's own answer files. `above` are the settings of the folders around the suite.
/// `None` if `solve` was stopped.
pub fn audit(mut suite: Suite, rules: &Rules, above: Layers, solve: &Solve) -> Option<Report> {
    let (given, never) = (Given { above, ..Given::default() }, || false);
    let plan = Plan::settle(&mut suite, rules, &given, &never).ok()?;
    let grader = Grader::new(&suite, &plan, solve, &never).ok()?;
    let mut report = grader.grade(&Class::default(), false, &|| ());
    grader.illustrate(&mut report).ok()?;
    (!report.is_partial()).then_some(report)
}

pub struct Grader<'a> {
    suite: &'a Suite,
    plan: &'a Plan,
    stop: &'a (dyn Fn() -> bool + Sync),
    examiner: Examiner<'a>,
}

impl<'a> Grader<'a> {
    pub fn new(
        suite: &'a Suite,
        plan: &'a Plan,
        solve: &'a Solve,
        stop: &'a (dyn Fn() -> bool + Sync),
    ) -> Result<Self, Stopped> {
        Ok(Self { suite, plan, stop, examiner: Examiner::new(suite, plan, solve, stop)? })
    }

    /// Whether flowd solves the suite's problem itself, so that no checker will be asked.
    pub fn solves_all(&self) -> bool {
        self.examiner.solves_all()
    }

    /// None for a case that cannot be read.
    pub fn case_fingerprints(&self) -> Vec<Option<Fingerprint>> {
        (0..self.suite.cases.len())
            .into_par_iter()
            .map(|case| self.examiner.fingerprint(case))
            .collect()
    }

    /// Calls `tick` after each case. Once it is stopped, what is left gets JE.
    pub fn grade(&self, class: &Class, write_missing: bool, tick: &(dyn Fn() + Sync)) -> Report {
        let marker = Marker::new(class, self.plan, self.stop);
        // A bridge hands out one case at a time, and gives each thread about one solver.
        let grade = |indices: &[usize], writing: Option<Writing>| -> Vec<Row> {
            let rows = indices.iter().par_bridge().map_init(Solver::new, |solver, &index| {
                let row = self.row(index, &marker, writing, solver).inspect(|_| tick());
                row.unwrap_or_else(|Stopped| self.unfinished_row(index, class))
            });
            rows.collect()
        };
        // The answers that exist come first: if they cast doubt on the kind, none may be written.
        let cases = &self.suite.cases;
        let (answered, unanswered): (Vec<_>, Vec<_>) =
            (0..cases.len()).partition(|&index| !cases[index].answers.is_empty());
        let mut rows = grade(&answered, None);
        let is_in_doubt = Doubt::about(&rows).is_some_and(|doubt| doubt.is_strong());
        let names = (write_missing && !is_in_doubt).then(|| AnswerNames::learn(self.suite));
        let form = Form::commonest(rows.iter().filter_map(|row| row.form));
        for row in rows.iter_mut().filter(|row| row.kind().is_some_and(Kind::is_dimacs)) {
            row.form.get_or_insert(form);
        }
        rows.extend(grade(&unanswered, names.as_ref().map(|names| Writing { names, form })));
        rows.sort_by_key(|row| row.index);

        // Grading a class needs no answer files.
        let lists_answers = !class.has_members() || write_missing || !answered.is_empty();
        Report::new(self.suite, self.plan, class, rows, lists_answers)
    }

    /// Draws some of the failing cases. They are solved again, so that no result need be kept.
    pub fn illustrate(&self, report: &mut Report) -> Result<(), Stopped> {
        const MOST_PICTURES: usize = 100;
        const MOST_PICTURE_BYTES: usize = 2 << 20;
        let (mut solver, mut bytes) = (Solver::new(), 0);
        for index in report.cases_to_draw().into_iter().take(MOST_PICTURES) {
            if let Truth::Proved(proved) = self.examiner.exam(index, false, &mut solver)?.truth {
                let picture = proved.to_bytes(Format::Svg);
                bytes += picture.len();
                report.rows[index].picture = String::from_utf8(picture).ok();
            }
            if bytes > MOST_PICTURE_BYTES {
                break;
            }
        }
        Ok(())
    }

    fn row(
        &self,
        index: usize,
        marker: &Marker,
        writing: Option<Writing>,
        solver: &mut Solver,
    ) -> Result<Row, Stopped> {
        let (case, terms) = (&self.suite.cases[index], &self.plan.cases[index]);
        let mut exam = self.examiner.exam(index, marker.needs_input(index), solver)?;
        let is_dimacs = matches!(exam.basis, Basis::Solved { kind, .. } if kind.is_dimacs());
        let form = exam.answer.as_deref().ok().filter(|_| is_dimacs).and_then(Form::of);
        let own = match (&exam.truth, &marker.class.solution) {
            (Truth::AnswerFile, Some(program)) => {
                Reference { program, suite: self.suite, terms, marker }
                    .mark(&mut exam, writing.map(|it| it.names))?
            }
            _ => answers::mark(self.suite, &mut exam, writing),
        };
        let members = marker.marks(&exam);
        let is_wanted = terms.is_shown && members.iter().any(|mark| mark.verdict.is_fault());
        Ok(Row {
            form,
            rival: answers::rival(self.suite, &exam, self.plan),
            size: exam.size,
            is_spoilt: exam.is_spoilt(),
            can_be_drawn: exam.can_be_drawn(),
            sample: is_wanted.then(|| exam.sample(own.passes())),
            marks: [vec![own], members].concat(),
            basis: exam.basis,
            ..Row::new(index, case, terms)
        })
    }

    fn unfinished_row(&self, index: usize, class: &Class) -> Row {
        let row = Row::new(index, &self.suite.cases[index], &self.plan.cases[index]);
        Row { marks: vec![Mark::interrupted(); 1 + class.members.len()], ..row }
    }
}
