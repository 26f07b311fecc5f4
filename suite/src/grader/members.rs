//! Marking what each member of the class handed in.

use problems::text::as_judges_send;
use rayon::prelude::*;

use super::exam::{Exam, Truth};
use crate::class::members::{Class, Member, Work};
use crate::compare::compare;
use crate::fingerprint::{Fingerprint, Hasher};
use crate::plan::Plan;
use crate::programs::{Runner, Runners};
use crate::verdict::{Mark, Stopped, Verdict};

pub struct Marker<'a> {
    pub class: &'a Class,
    plan: &'a Plan,
    stop: &'a (dyn Fn() -> bool + Sync),
    pub runners: Runners<'a>,
}

impl<'a> Marker<'a> {
    pub fn new(class: &'a Class, plan: &'a Plan, stop: &'a (dyn Fn() -> bool + Sync)) -> Self {
        Self { class, plan, stop, runners: Runners::new(stop) }
    }

    pub fn needs_input(&self, case: usize) -> bool {
        let Class { members, checker, solution, .. } = self.class;
        checker.is_some()
            || solution.is_some()
            || members.iter().any(|member| matches!(member.work, Work::Program(_)))
            || (self.plan.cases[case].is_shown && !members.is_empty())
    }

    /// One for each member. Idle cores help, since a whole class may be slow on the last case.
    pub fn marks(&self, exam: &Exam) -> Vec<Mark> {
        let input = as_judges_send(&exam.input);
        let mark = |member: &Member| {
            let mark = self.unless_known(member.fingerprint.as_ref(), member, exam, || {
                self.runners.lend(|runner| self.mark(member, exam, &input, runner))
            });
            mark.unwrap_or_else(|Stopped| Mark::interrupted())
        };
        self.class.members.par_iter().with_max_len(1).map(mark).collect()
    }

    /// The mark that this work got in an earlier run, or else a new one.
    fn unless_known(
        &self,
        work: Option<&Fingerprint>,
        member: &Member,
        exam: &Exam,
        mark: impl FnOnce() -> Result<Mark, Stopped>,
    ) -> Result<Mark, Stopped> {
        let (Some(work), regrade) = (work, &self.class.regrade) else { return mark() };
        match regrade.recall(work, exam.index) {
            Some(known) => Ok(known),
            None => mark().inspect(|new| regrade.keep(work, member.build(), exam.index, new)),
        }
    }

    fn mark(
        &self,
        member: &Member,
        exam: &Exam,
        input: &[u8],
        runner: &mut Runner,
    ) -> Result<Mark, Stopped> {
        if (self.stop)() {
            return Err(Stopped);
        }
        if let Some(mark) = exam.mark_for_all() {
            return Ok(mark);
        }
        let settings = &self.plan.cases[exam.index].settings;
        match &member.work {
            Work::Unreadable(why) => Ok(Verdict::JudgeError.because(why)),
            Work::Unchanged(_) => unreachable!("each of its marks is known"),
            Work::Outputs(outputs) => match outputs.read(exam.index, &self.plan.rules) {
                Ok(output) => {
                    // Only a checker is slower than looking a mark up.
                    let checker = self.class.checker.as_ref();
                    let work = checker.map(|_| Hasher::default().add(&output).finish());
                    let judge = || self.judge(&output, exam, input, runner);
                    self.unless_known(work.as_ref(), member, exam, judge)
                }
                Err(mark) => Ok(mark),
            },
            Work::Program(program) => match program.run(input, settings, runner)? {
                (Ok(output), usage) => {
                    let mut mark = self.judge(&output, exam, input, runner)?;
                    if mark.verdict == Verdict::Wrong && output.trim_ascii().is_empty() {
                        mark.reason = "printed nothing on standard output".into();
                    }
                    Ok(Mark { usage, ..mark })
                }
                (Err(mark), usage) => {
                    let is_kept = self.plan.cases[exam.index].is_shown && mark.verdict.is_fault();
                    Ok(Mark { usage, output: mark.output.filter(|_| is_kept), ..mark })
                }
            },
        }
    }

    pub fn judge(
        &self,
        output: &[u8],
        exam: &Exam,
        input: &[u8],
        runner: &mut Runner,
    ) -> Result<Mark, Stopped> {
        let terms = &self.plan.cases[exam.index];
        let answer = exam.answer.as_deref().ok();
        let mark = match (&exam.truth, self.class.checker.as_ref().zip(terms.checker.as_ref())) {
            (Truth::Proved(proved), _) => Mark::of(proved.judge(output, answer)),
            (_, Some((checker, choice))) => checker.judge(
                input,
                output,
                answer.unwrap_or_default(),
                &choice.arguments,
                runner,
            )?,
            (_, None) => Mark::of(compare(output, answer.unwrap_or_default(), &terms.settings)),
        };
        let is_kept = terms.is_shown && mark.verdict.is_fault();
        Ok(Mark { output: is_kept.then(|| exam.shown_output(output)), ..mark })
    }
}
