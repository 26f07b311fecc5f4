//! The page that each student gets.

use std::fs;

use super::{assert_has, grade, write_script};
use crate::support::Sandbox;

fn suite() -> Sandbox {
    let sandbox = Sandbox::new();
    sandbox.write("suite/sample/1.in", "open <question>\n");
    sandbox.write("suite/sample/1.ans", "open-answer\n");
    sandbox.write("suite/secret/telling-name.in", "173\n");
    sandbox.write("suite/secret/telling-name.ans", "closed-answer\n");
    sandbox
}

/// Without the style sheet.
fn page(sandbox: &Sandbox, student: &str) -> String {
    let page = sandbox.read(format!("report/feedback/{student}.html"));
    page.split_once("</style>").unwrap().1.into()
}

#[test]
fn a_sample_is_shown_in_full_and_a_secret_case_by_its_verdict_alone() {
    let sandbox = suite();
    write_script(&sandbox, "parrot", "sed 's/^/said:/'");
    write_script(&sandbox, "mutterer", "cat >&2; exit 1");
    write_script(&sandbox, "signaller", "read n; [ \"$n\" = 173 ] && exit $n; echo open-answer");
    let students = ["parrot", "mutterer", "signaller"];
    grade(&sandbox, &[&["suite", "--programs"], &students[..]].concat(), 1);

    assert_has(&sandbox.read("report/flowd-report.html"), "said:173");
    for words in ["open &#60;question&#62;", "said:open", "open-answer", "line 1 says"] {
        assert_has(&page(&sandbox, "parrot"), words);
    }
    assert_has(&page(&sandbox, "signaller"), "<b>50</b> out of 100");
    for student in students {
        let page = page(&sandbox, student);
        assert_has(&page, "Secret case 2");
        let others = students.into_iter().filter(|other| *other != student);
        for secret in ["173", "closed-answer", "telling-name"].into_iter().chain(others) {
            assert!(!page.contains(secret), "{secret} in {page}");
        }
    }
}

#[test]
fn show_chooses_the_cases() {
    let sandbox = suite();
    write_script(&sandbox, "wrong", "echo no");
    sandbox.write("suite/flowd.toml", "grade.show = ['secret/*']");
    grade(&sandbox, &["suite", "--programs", "wrong"], 1);
    let shown = page(&sandbox, "wrong");
    assert!(shown.contains("closed-answer") && !shown.contains("open-answer"), "{shown}");
}

#[test]
fn a_small_network_is_drawn_only_if_it_may_be_shown() {
    let sandbox = Sandbox::new();
    for (case, capacity) in [("sample/1", 4), ("secret/2", 9173)] {
        let network = format!("p max 3 2\nn 1 s\nn 3 t\na 1 2 {capacity}\na 2 3 {capacity}\n");
        sandbox.write(format!("suite/{case}.max"), network);
        sandbox.write(format!("ann/{case}.out"), "s 1");
    }
    grade(&sandbox, &["suite", "--outputs", "ann"], 1);
    assert_eq!(sandbox.read("report/flowd-report.html").matches("<svg").count(), 2);
    let shown = page(&sandbox, "ann");
    assert_eq!(shown.matches("<svg").count(), 1);
    assert!(shown.contains("s 4") && !shown.contains("9173"), "{shown}");
}

#[test]
fn each_student_has_one_page_and_none_is_left_from_an_earlier_run() {
    let sandbox = suite();
    let students = ["Ann", "ann", "a:b", "gone"];
    students.iter().for_each(|name| sandbox.write(format!("{name}/1.out"), "no"));
    sandbox.write("report/feedback/teachers.html", "mine");
    for students in [&students[..], &students[..3]] {
        let args = [&["grade", "suite", "--report", "report", "--outputs"], students].concat();
        sandbox.run(&args).exits(1);
    }
    let files = fs::read_dir(sandbox.path("report/feedback")).unwrap();
    let mut names: Vec<_> = files.map(|file| file.unwrap().file_name()).collect();
    names.sort();
    assert_eq!(names, ["Ann.html", "a_b.html", "ann (2).html", "teachers.html"]);
}

#[test]
fn a_student_is_told_why_nothing_could_be_run() {
    let sandbox = suite();
    fs::rename(sandbox.path("suite/sample"), sandbox.path("suite/secret/more")).unwrap();
    sandbox.write("ann/essay.pdf", "%PDF");
    grade(&sandbox, &["suite", "--programs", "ann"], 1);
    assert_has(&page(&sandbox, "ann"), "found none; there is essay.pdf");
}

#[test]
fn a_program_that_crashes_is_shown_its_output_on_a_sample_alone() {
    let sandbox = suite();
    write_script(&sandbox, "crasher", "sed 's/^/said:/'; exit 1");
    grade(&sandbox, &["suite", "--programs", "crasher"], 1);
    let shown = page(&sandbox, "crasher");
    assert_has(&shown, "Your output</h3><pre><samp>said:open");
    assert!(!shown.contains("173"), "{shown}");
}
