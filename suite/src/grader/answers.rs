//! Marking the suite's own answer files, and writing those that are absent.

use std::path::{Path, PathBuf};

use problems::job::{Format, Proved};
use problems::text::printable;

use super::exam::{Exam, Truth};
use crate::cases::form::Form;
use crate::cases::missing::{self, AnswerNames};
use crate::cases::suite::Suite;
use crate::compare::compare;
use crate::plan::Plan;
use crate::verdict::{Mark, Verdict};

/// How an absent answer is to be written.
#[derive(Clone, Copy)]
pub struct Writing<'a> {
    pub names: &'a AnswerNames<'a>,
    pub form: Form,
}

/// An answer that this writes becomes the exam's.
pub fn mark(suite: &Suite, exam: &mut Exam, writing: Option<Writing>) -> Mark {
    match (&exam.truth, &exam.answer, writing) {
        (Truth::Void(mark), ..) => mark.clone(),
        (Truth::Proved(proved), _, Some(Writing { names, form })) => {
            let answer = answer_in(form, proved);
            let mark = write(suite, exam.index, names.for_case(exam.index).as_deref(), &answer);
            exam.answer = Ok(answer);
            mark
        }
        (_, Err(mark), _) => mark.clone(),
        (Truth::Proved(proved), Ok(answer), _) => Mark::of(proved.judge(answer, None)),
        (Truth::AnswerFile, Ok(_), _) => {
            Verdict::Unchecked.because("flowd does not solve this problem")
        }
    }
}

/// A further answer file that disagrees with the one that counts. Two right ones never do.
pub fn rival(suite: &Suite, exam: &Exam, plan: &Plan) -> Option<PathBuf> {
    let answer = exam.answer.as_ref().ok()?;
    let is_right = |text: &[u8]| match &exam.truth {
        Truth::Proved(proved) => proved.judge(text, None).is_ok(),
        _ => false,
    };
    let agrees = |other: Vec<u8>| {
        compare(&other, answer, &plan.cases[exam.index].settings).is_ok()
            || (is_right(&other) && is_right(answer))
    };
    let mut others = suite.cases[exam.index].answers.iter().skip(1);
    others.find(|path| !suite.folder.read(path, &plan.rules.limits).is_ok_and(agrees)).cloned()
}

fn answer_in(form: Form, proved: &Proved) -> Vec<u8> {
    match (proved.kind().is_dimacs(), form) {
        (true, Form::Number) => proved.to_bytes(Format::Value),
        (true, Form::ValueLine) => format!("s {}\n", proved.value()).into(),
        _ => proved.to_bytes(Format::Txt),
    }
}

pub fn write(suite: &Suite, case: usize, name: Option<&Path>, answer: &[u8]) -> Mark {
    let Some(folder) = suite.folder.holding(&suite.cases[case].input) else {
        return Verdict::Missing.because("cannot write into its archive; unpack that first");
    };
    let Some(name) = name else {
        return Verdict::Missing.because("any name for its answer would also be another case's");
    };
    let shown = printable(name);
    match missing::write_new(&folder.join(name), answer) {
        Ok(()) => Verdict::Accepted.because(format!("wrote {shown}")),
        Err(error) => Verdict::Missing.because(format!("cannot write {shown}: {error}")),
    }
}
