//! The `results.json` of a Gradescope autograder. Students read it, so it holds only their feedback.

use serde::Serialize;

use crate::points::{GroupScore, rounded, shown};
use crate::report::{CaseFeedback, Report};
use crate::verdict::Verdict;

#[derive(Serialize)]
struct Results {
    /// Absent if flowd could not judge, so that Gradescope reports a failure and not a 0.
    #[serde(skip_serializing_if = "Option::is_none")]
    score: Option<f64>,
    output: String,
    output_format: &'static str,
    test_output_format: &'static str,
    test_name_format: &'static str,
    /// What flowd prints for the teacher can hold a secret case.
    stdout_visibility: &'static str,
    tests: Vec<Test>,
}

#[derive(Serialize)]
struct Test {
    name: String,
    #[serde(skip_serializing_if = "Option::is_none")]
    score: Option<f64>,
    #[serde(skip_serializing_if = "Option::is_none")]
    max_score: Option<f64>,
    status: &'static str,
    output: String,
    visibility: &'static str,
}

/// For a report with one member.
pub fn render(report: &Report) -> Vec<u8> {
    let (score, feedback) = (report.score(0), report.feedback(0));
    let mut output = match score.points {
        Some(points) => format!("{} of {} points", shown(points), shown(score.max)),
        None => "This submission could not be judged, and has no score. Please tell your teacher."
            .into(),
    };
    output.extend(feedback.choice.map(|choice| format!("\n\nThe grader {choice}.")));
    output.extend(
        feedback.compiler_message.map(|message| format!("\n\nThe compiler says:\n{message}")),
    );
    output.extend(feedback.obstacle.map(|reason| format!("\n\nThe cause: {reason}")));
    let groups = score.groups.iter().filter(|_| score.points.is_some()).map(of_group);
    let results = Results {
        score: score.points.map(rounded),
        output,
        output_format: "text",
        test_output_format: "text",
        test_name_format: "text",
        stdout_visibility: "hidden",
        tests: groups
            .chain(feedback.cases.iter().filter(|case| !case.is_spoilt).map(of_case))
            .collect(),
    };
    serde_json::to_vec_pretty(&results).expect("writing to memory cannot fail")
}

fn of_group(group: &GroupScore) -> Test {
    Test {
        name: group.name.clone(),
        score: group.points.map(rounded),
        max_score: Some(rounded(group.max)),
        status: status(group.points == Some(group.max)),
        output: String::new(),
        visibility: "after_published",
    }
}

fn of_case(case: &CaseFeedback) -> Test {
    Test {
        name: case.title.clone(),
        score: None,
        max_score: None,
        status: status(case.verdict == Verdict::Accepted),
        output: format!("{}\n{}", case.verdict, case.text()).trim_end().into(),
        // Else a student could learn a secret case by handing in again and again.
        visibility: if case.is_shown { "visible" } else { "after_published" },
    }
}

fn status(passes: bool) -> &'static str {
    if passes { "passed" } else { "failed" }
}
