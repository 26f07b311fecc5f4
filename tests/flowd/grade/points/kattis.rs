//! Kattis packages in both formats, and DOMjudge's.

use super::{grade_failing, write_cases};
use crate::grade::{assert_has, grade, write_script};
use crate::support::Sandbox;

const GROUPED: &str = "sample/1 secret/a/1 secret/a/2 secret/b/1 secret/b/2 secret/c/1";

/// Each file is given by its path in the package.
fn package(stems: &str, files: &[(&str, &str)]) -> Sandbox {
    let sandbox = Sandbox::new();
    write_cases(&sandbox, "suite/data", stems);
    files.iter().for_each(|(name, content)| sandbox.write(format!("suite/{name}"), content));
    sandbox
}

#[track_caller]
fn check_scores(sandbox: &Sandbox, stems: &str, expected: &[(&str, &str)]) {
    for (wrong, score) in expected {
        assert_eq!(grade_failing(sandbox, stems, wrong).score("student"), *score, "{wrong}");
    }
}

/// The problem is to echo every other word, and the first subtask always has five.
#[test]
fn a_program_that_solves_one_subtask_of_two_gets_half() {
    let subtask = "on_reject: break\naccept_score: 50\nrange: 0 50\ngrader_flags: min\n";
    let secret =
        "on_reject: continue\nrange: 0 100\ngrader_flags: first_error accept_if_any_accepted";
    for version in ["", "problem_format_version: 2023-07-draft"] {
        let sandbox = Sandbox::new();
        sandbox.write("echo/problem.yaml", format!("name: Echo\ntype: scoring\n{version}"));
        sandbox
            .write("echo/data/testdata.yaml", "on_reject: continue\ngrader_flags: ignore_sample");
        sandbox.write("echo/data/secret/testdata.yaml", secret);
        for (group, sizes) in [
            ("sample", &[5, 10][..]),
            ("secret/five", &[5, 5]),
            ("secret/any", &[5, 1, 2, 7, 8, 9]),
        ] {
            sandbox.write(format!("echo/data/{group}/testdata.yaml"), subtask);
            for (case, &size) in sizes.iter().enumerate() {
                let words = |step| (0..size).step_by(step).map(|n| format!("w{n}\n")).collect();
                let (all, odd): (String, String) = (words(1), words(2));
                sandbox.write(format!("echo/data/{group}/{case}.in"), format!("{size}\n{all}"));
                sandbox.write(format!("echo/data/{group}/{case}.ans"), odd);
            }
        }
        write_script(&sandbox, "right", "sed -n 'n;p'");
        write_script(&sandbox, "five", "read n; [ $n = 5 ] && sed -n '1p;3p;5p'");
        let graded = grade(&sandbox, &["echo", "--programs", "right", "five"], 1);
        assert_eq!(graded.submission("five")["passed"], 4);
        assert_eq!([graded.score("right"), graded.score("five")], ["100/100", "50/100"]);
        assert_eq!(graded.group_scores("five"), "secret/any 0/50, secret/five 50/50");
        assert_has(&graded.run.stdout, "five        50/100");
        assert_has(&graded.notes(), "states no time limit");
    }
}

#[test]
fn in_the_older_format_samples_count_and_judging_stops_at_the_first_failure() {
    let stems = "sample/1 secret/1 secret/2 secret/10";
    let sandbox = package(stems, &[("problem.yaml", "type: scoring")]);
    check_scores(&sandbox, stems, &[("", "4/4"), ("sample/1", "0/4"), ("secret/10", "2/4")]);
    sandbox.write("suite/data/testdata.yaml", "on_reject: continue\naccept_score: 5");
    sandbox.write("suite/data/secret/testdata.yaml", "grader_flags: avg\nreject_score: 2");
    check_scores(&sandbox, stems, &[("sample/1", "5/10"), ("secret/10", "9/10")]);
}

#[test]
fn in_the_newer_format_samples_give_nothing_and_groups_may_need_others() {
    let problem = ("problem.yaml", "problem_format_version: 2025-09\ntype: [scoring]");
    let stems = "sample/1 secret/1 secret/2 secret/3 secret/4";
    let flat = package(stems, &[problem]);
    check_scores(&flat, stems, &[("sample/1", "100/100"), ("secret/1", "75/100")]);

    for [a, b, c] in [
        [
            "max_score: 20\nrequire_pass: sample",
            "max_score: 30\nscore_aggregation: sum",
            "max_score: 50\nrequire_pass: [secret/a]",
        ],
        [
            "scoring: {score: 20, require_pass: sample}",
            "scoring: {score: 30, aggregation: sum}",
            "scoring: {require_pass: secret/a}",
        ],
    ] {
        let sandbox = package(GROUPED, &[problem]);
        for (group, keys) in [("a", a), ("b", b), ("c", c)] {
            sandbox.write(format!("suite/data/secret/{group}/test_group.yaml"), keys);
        }
        let expected = [("secret/b/1", "85/100"), ("secret/a/2", "30/100"), ("sample/1", "30/100")];
        check_scores(&sandbox, GROUPED, &expected);
    }
}

#[test]
fn a_pass_fail_package_counts_cases_out_of_domjudges_points() {
    let stems = "sample/1 secret/1 secret/2 secret/3";
    let sandbox = package(stems, &[("problem.yaml", "name: One")]);
    check_scores(&sandbox, stems, &[("secret/1", "75/100")]);
    sandbox.write("suite/domjudge-problem.ini", "name = 'One'\r\npoints = \"8\"\r\n");
    check_scores(&sandbox, stems, &[("secret/1", "6/8")]);
}

#[test]
fn each_place_for_a_time_limit_is_read_and_beaten_by_flowd_toml_and_flags() {
    for file in [
        ("problem.yaml", "limits:\n  time_limit: 7.5"),
        ("domjudge-problem.ini", "timelimit='7.5'"),
        (".timelimit", "7.5\n"),
    ] {
        let sandbox = package("secret/1", &[("problem.yaml", ""), file]);
        sandbox.write("config.toml", "grade.time_limit = '6s'");
        write_script(&sandbox, "one", "echo 1");
        let table = |flags: &[&str]| {
            grade(&sandbox, &[&["suite", "--programs", "one"], flags].concat(), 0).run.stdout
        };
        assert_has(&table(&[]), "of 7.5 s on");
        sandbox.write("suite/flowd.toml", "grade.time_limit = '8s'");
        assert_has(&table(&[]), "of 8 s on");
        assert_has(&table(&["--time-limit", "9s"]), "of 9 s on");
    }
}

#[test]
fn the_default_validators_flags_apply_group_by_group() {
    let sandbox = package(
        "secret/loose/1 secret/tight/1 secret/tight/2",
        &[
            ("problem.yaml", "validator_flags: float_tolerance 1e-3"),
            ("data/secret/loose/testdata.yaml", "output_validator_flags: float_tolerance 0.1"),
            ("data/secret/tight/2.yaml", "output_validator_args: [float_absolute_tolerance, 0.1]"),
        ],
    );
    write_script(&sandbox, "near", "echo 1.01");
    let expected =
        "data/secret/loose/1.in AC, data/secret/tight/1.in WA, data/secret/tight/2.in AC";
    assert_eq!(grade(&sandbox, &["suite", "--programs", "near"], 1).verdicts("near"), expected);
    grade(&sandbox, &["suite", "--programs", "near", "--absolute-tolerance", "0.02"], 0);
}

#[test]
fn its_validator_judges_with_its_arguments_and_may_give_the_score() {
    let accepts_up_to =
        "read n; [ \"$n\" -le \"$4\" ] || exit 43; echo $n > \"$3/score.txt\"; exit 42";
    let older = "type: scoring\nvalidation: custom score\nvalidator_flags: 30";
    let newer = "problem_format_version: 2025-09\ntype: scoring";
    for (problem, group, validator) in [
        (older, "range: 0 50", "output_validators/most/run"),
        (newer, "max_score: 50\noutput_validator_args: ['30']", "output_validator/run"),
    ] {
        let files = [("problem.yaml", problem), ("data/secret/testdata.yaml", group)];
        let sandbox = package("secret/1", &files);
        write_script(&sandbox, &format!("suite/{validator}"), accepts_up_to);
        sandbox.write("low/1.out", "20");
        sandbox.write("high/1.out", "31");
        let graded = grade(&sandbox, &["suite", "--outputs", "low", "high"], 1);
        assert_eq!([graded.score("low"), graded.score("high")], ["20/50", "0/50"]);
    }
}

#[test]
fn a_validators_score_with_no_scale_is_not_counted() {
    let problem = "type: scoring\nvalidation: custom score";
    let sandbox = package("secret/1", &[("problem.yaml", problem)]);
    write_script(&sandbox, "suite/output_validators/one/run", "echo 1 > \"$3/score.txt\"; exit 42");
    sandbox.write("ann/1.out", "20");
    assert_eq!(grade(&sandbox, &["suite", "--outputs", "ann"], 0).score("ann"), "100/100");
}

#[test]
fn what_flowd_cannot_honour_is_named() {
    let problem = "type: scoring\nlimits: {code: 64}\nvalidator_flags: space_change_sensitive";
    let sandbox = package(
        "secret/1",
        &[
            ("problem.yaml", problem),
            ("domjudge-problem.ini", "special_compare = float"),
            ("include/cpp/driver.cpp", ""),
            ("data/secret/testdata.yaml", "grading: custom\nargs: [x]"),
        ],
    );
    let notes = grade_failing(&sandbox, "secret/1", "").notes();
    let page = sandbox.read("report/flowd-report.html");
    for named in
        ["limits.code", "space_change_sensitive", "special_compare", "include", "custom", "`args`"]
    {
        assert_has(&notes, named);
        assert_has(&page, named);
    }
    let data_alone = grade(&sandbox, &["suite/data", "--outputs", "student"], 0);
    assert_has(&data_alone.notes(), "secret/testdata.yaml was not read");
}

#[test]
fn a_package_that_cannot_be_followed_grades_no_student() {
    let laughs: String = (1..30).map(|n| format!("\nk{n}: &k{n} [*k{0}, *k{0}]", n - 1)).collect();
    for (problem, cause) in [
        ("validation: custom interactive", "cannot grade interactive problems"),
        ("type: [scoring, multi-pass]", "cannot grade multi-pass problems"),
        ("validation: custom", "output_validators, which is not in its folder"),
        ("limits: {memory: lots}", "problem.yaml: limits.memory is `lots`"),
        ("name: [", "problem.yaml: "),
        (&"- ".repeat(100_000), "at most 32 levels"),
        (&format!("k0: &k0 ha{laughs}"), "8 aliases"),
    ] {
        let sandbox = package("secret/1", &[("problem.yaml", problem)]);
        sandbox.write("student/1.out", "1");
        assert_has(&grade(&sandbox, &["suite", "--outputs", "student"], 2).run.stderr, cause);
    }
}
