//! `--solution`. The problem: double a number.

use super::{assert_has, grade, write_case, write_script};
use crate::support::Sandbox;

/// Case 1 has the right answer, 2 a wrong one, and 3 none.
fn doubling() -> Sandbox {
    let sandbox = Sandbox::new();
    (1..=3).for_each(|number| sandbox.write(format!("suite/{number}.in"), format!("{number}\r\n")));
    sandbox.write("suite/1.out", "2");
    sandbox.write("suite/2.out", "5");
    write_script(&sandbox, "suite/model", "read n; echo $((2 * n))");
    sandbox
}

#[test]
fn a_solution_audits_the_answers_and_writes_the_absent_ones() {
    let sandbox = doubling();
    let graded = grade(&sandbox, &["suite", "--solution", "suite/model"], 1);
    assert_eq!(graded.verdicts("answers"), "1.in AC, 2.in WA, 3.in MISSING");
    assert_has(&graded.run.stdout, "says `5`, but the answer is `4`");
    let graded = grade(&sandbox, &["suite", "--solution", "suite/model", "--write-missing"], 1);
    assert_eq!(graded.verdicts("answers"), "1.in AC, 2.in WA, 3.in AC");
    assert_eq!([sandbox.read("suite/2.out"), sandbox.read("suite/3.out")], ["5", "6\n"]);
}

#[test]
fn students_are_judged_by_the_solution_even_when_it_changes() {
    let sandbox = doubling();
    write_script(&sandbox, "student", "read n; echo $((n + n))");
    let args = ["suite", "--solution", "suite/model", "--programs", "student"];
    assert_eq!(grade(&sandbox, &args, 1).verdicts("student"), "1.in AC, 2.in AC, 3.in AC");
    write_script(&sandbox, "suite/model", "echo 2");
    let again = sandbox.run(&[&["grade", "--report", "report"], &args[..]].concat()).exits(1);
    assert_has(&again.stdout, "student: 2 cases not AC");
}

#[test]
fn a_solution_that_fails_writes_nothing_and_costs_no_student() {
    let sandbox = doubling();
    write_script(&sandbox, "crashing", "echo 0; exit 3");
    write_script(&sandbox, "student", "echo 2");
    let args = ["suite", "--solution", "crashing", "--write-missing", "--programs", "student"];
    let graded = grade(&sandbox, &args, 1);
    graded.gives("answers", "JE", "the solution got RE");
    assert_eq!(graded.verdicts("student"), "1.in AC, 2.in WA, 3.in JE");
    assert!(!sandbox.path("suite/3.out").exists());
    sandbox.write("essay.pdf", "");
    assert_has(
        &grade(&sandbox, &["suite", "--solution", "essay.pdf"], 2).run.stderr,
        "cannot build",
    );
}

#[test]
fn a_checker_needs_no_answer_files_beside_a_solution() {
    let sandbox = Sandbox::new();
    sandbox.write("suite/1.in", "21");
    write_script(&sandbox, "model", "echo 42");
    write_script(&sandbox, "at-least", "[ \"$(cat \"$2\")\" -ge \"$(cat \"$3\")\" ] || exit 1");
    sandbox.write("more/1.out", "43");
    sandbox.write("less/1.out", "41");
    let args =
        ["suite", "--solution", "model", "--checker", "at-least", "--outputs", "more", "less"];
    let graded = grade(&sandbox, &args, 1);
    graded.gives("more", "AC", "");
    graded.gives("less", "WA", "rejects");
}

#[test]
fn the_optimum_outranks_a_solution() {
    let sandbox = Sandbox::new();
    write_case(&sandbox, "suite/1", 3, 3);
    write_script(&sandbox, "model", "echo 2");
    assert_has(&grade(&sandbox, &["suite", "--solution", "model"], 0).run.stderr, "is not used");
}

#[test]
fn answers_that_the_solution_writes_are_counted() {
    let sandbox = Sandbox::new();
    sandbox.write("suite/1.in", "21\n");
    write_script(&sandbox, "model", "read n; echo $((2 * n))");
    let graded = grade(&sandbox, &["suite", "--solution", "model", "--write-missing"], 0);
    assert_has(&graded.run.stdout, "Wrote 1 answer file");
    assert_eq!(sandbox.read("suite/1.ans"), "42\n");
}
