//! Finding the cases, and writing the answers that are absent.

use std::ffi::OsStr;
use std::fs;
use std::io::Write;
use std::os::unix::ffi::OsStrExt;
use std::os::unix::fs::symlink;

use flate2::write::GzEncoder;
use rustix::fs::{CWD, Mode, mkfifoat};

use super::{assert_has, grade, other_problem, rooms, text, utf16, write_case, write_script};
use crate::support::Sandbox;

const ONE_ARC: &str = "p max 2 1\nn 1 s\nn 2 t\na 1 2 5\n";

fn gzipped(text: &str) -> Vec<u8> {
    let mut packed = GzEncoder::new(Vec::new(), flate2::Compression::fast());
    packed.write_all(text.as_bytes()).unwrap();
    packed.finish().unwrap()
}

#[track_caller]
pub fn run_repair(sandbox: &Sandbox, command: &str, folder: &str) {
    let script = format!("flowd() {{ \"$0\" \"$@\"; }}; {command}");
    let mut shell = std::process::Command::new("sh");
    shell.args(["-c", &script, env!("CARGO_BIN_EXE_flowd")]).current_dir(sandbox.path(folder));
    assert!(shell.status().unwrap().success(), "{command}");
}

/// Three cases, numbered in place of `#`: one right, one wrong, and one whose answer is absent
/// until flowd writes it in the layout's own naming.
#[track_caller]
fn check_layout(input: &str, answer: &str) {
    let sandbox = Sandbox::new();
    let name = |pattern: &str, number: usize| pattern.replace('#', &number.to_string());
    for number in [1, 2, 10] {
        sandbox.write(format!("suite/{}", name(input, number)), rooms(number));
    }
    sandbox.write(format!("suite/{}", name(answer, 1)), "1\n");
    sandbox.write(format!("suite/{}", name(answer, 2)), "7\n");
    let [first, second, tenth] = [1, 2, 10].map(|number| name(input, number));

    let graded = grade(&sandbox, &["suite"], 1);
    assert_eq!(graded.verdicts("answers"), format!("{first} AC, {second} WA, {tenth} MISSING"));
    assert_eq!(graded.passed_over(), [""; 0]);

    for _ in 0..2 {
        let graded = grade(&sandbox, &["suite", "--write-missing"], 1);
        assert_eq!(graded.verdicts("answers"), format!("{first} AC, {second} WA, {tenth} AC"));
        assert_eq!(sandbox.read(format!("suite/{}", name(answer, 10))), "10\n");
        assert_eq!(sandbox.read(format!("suite/{}", name(answer, 2))), "7\n");
    }
}

#[test]
fn oj() {
    check_layout("sample-#.in", "sample-#.out");
    check_layout("#.in", "#.ans");
    check_layout("GAME#.IN", "GAME#.OUT");
}

#[test]
fn kattis() {
    check_layout("wrapper/data/secret/group/#.in", "wrapper/data/secret/group/#.ans");
}

#[test]
fn polygon() {
    check_layout("tests/0#", "tests/0#.a");
}

#[test]
fn cms() {
    check_layout("input/input#.txt", "output/output#.txt");
}

#[test]
fn hydro() {
    check_layout("input#.txt", "output#.txt");
    check_layout("x#.in.txt", "x#.out.txt");
    check_layout("x.in#", "x.ou#");
}

#[test]
fn library_checker_and_atcoder() {
    check_layout("in/random_#.in", "out/random_#.out");
    check_layout("in/#.txt", "out/#.txt");
}

#[test]
fn home_made() {
    check_layout("board#.txt", "board#.ans");
    check_layout("board#.dat", "board#.out");
    check_layout("v1.#.in", "v1.#.in.ans");
}

#[test]
fn dimacs() {
    let max = "p max 3 2\nn 1 s\nn 3 t\na 1 2 5\na 2 3 4\n";
    let sandbox = Sandbox::new();
    sandbox.write("suite/a.max", max);
    sandbox.write("suite/a.sol", "s 4\nf 1 2 4\nf 2 3 4\n");
    sandbox.write("suite/b.min", "p min 2 1\nn 1 2\nn 2 -2\na 1 2 0 5 3\n");
    sandbox.write("suite/b.ans", "s 6\n");
    sandbox.write("suite/c.asn", "p asn 2 1\nn 1\na 1 2 9\n");
    sandbox.write("suite/c.out", "9\n");
    sandbox.write("suite/d.max.gz", gzipped(max));
    sandbox.write("suite/d.sol", "5\n");
    let graded = grade(&sandbox, &["suite"], 1);
    assert_eq!(graded.verdicts("answers"), "a.max AC, b.min AC, c.asn AC, d.max.gz WA");
}

#[test]
fn an_answer_that_fits_two_inputs_is_not_given_to_both() {
    let sandbox = Sandbox::new();
    sandbox.write("suite/a.max", ONE_ARC);
    sandbox.write("suite/a.min", "p min 2 1\nn 1 2\nn 2 -2\na 1 2 0 5 3\n");
    sandbox.write("suite/a.sol", "s 5\n");
    let graded = grade(&sandbox, &["suite"], 1);
    assert_eq!(graded.verdicts("answers"), "a.max MISSING, a.min MISSING");
    assert_has(&graded.run.stdout, "(matches several cases): a.sol");

    sandbox.write("suite/a.min.sol", "s 6\n");
    sandbox.write("suite/a.max.gz", gzipped(ONE_ARC));
    let graded = grade(&sandbox, &["suite"], 0);
    assert_eq!(graded.verdicts("answers"), "a.max AC, a.max.gz AC, a.min AC");
}

#[test]
fn written_and_repaired_dimacs_answers_keep_the_suites_form() {
    for right in ["5\n", "s 5\n", "s 5\nf 1 2 5\n"] {
        let sandbox = Sandbox::new();
        for name in ["wrong", "empty", "absent"] {
            sandbox.write(format!("suite/{name}.max"), ONE_ARC);
        }
        sandbox.write("suite/wrong.sol", format!("c found by hand\n{}", right.replace('5', "4")));
        sandbox.write("suite/empty.sol", "");
        let graded = grade(&sandbox, &["suite", "--write-missing"], 1);
        for case in ["wrong.max", "empty.max"] {
            run_repair(&sandbox, text(&graded.result("answers", case)["repair"]), "suite");
        }
        for name in ["wrong", "empty", "absent"] {
            assert_eq!(sandbox.read(format!("suite/{name}.sol")), right, "{name}");
        }
    }
}

#[test]
fn letter_case_matters_only_where_it_must() {
    let sandbox = Sandbox::new();
    write_case(&sandbox, "suite/a", 1, 1);
    write_case(&sandbox, "suite/A", 2, 2);
    sandbox.write("suite/Big.IN", rooms(3));
    sandbox.write("suite/big.out", "3");
    assert_eq!(grade(&sandbox, &["suite"], 0).verdicts("answers"), "A.in AC, a.in AC, Big.IN AC");
}

#[test]
fn says_what_it_passed_over() {
    let sandbox = Sandbox::new();
    write_case(&sandbox, "suite/1", 1, 1);
    let others = ["1.txt", "README", "__MACOSX/._1.in", "lost.ans", "problem.yaml", "sol.cpp"];
    for name in others.iter().chain(&[".DS_Store", "1.in~", "1.in.result.txt", "flowd-report.csv"])
    {
        sandbox.write(format!("suite/{name}"), "words");
    }
    let graded = grade(&sandbox, &["suite"], 0);
    assert_eq!(graded.verdicts("answers"), "1.in AC");
    assert_eq!(graded.passed_over(), others);
    assert_has(&graded.run.stdout, "(an answer with no input): lost.ans");
    assert_has(&graded.run.stdout, ".DS_Store");
}

#[test]
fn a_package_is_graded_on_its_test_data_alone() {
    for (marker, case, extra) in [
        ("problem.yaml", "data/secret/1", "data/invalid_input/1"),
        ("problem.xml", "tests/1", "files/tests/validator-tests/1"),
    ] {
        let sandbox = Sandbox::new();
        sandbox.write(format!("suite/p/{marker}"), "");
        write_case(&sandbox, &format!("suite/p/{case}"), 1, 1);
        sandbox.write(format!("suite/p/{extra}.in"), "0 0 invalid");
        assert_eq!(grade(&sandbox, &["suite"], 0).verdicts("answers"), format!("p/{case}.in AC"));
    }
}

#[test]
fn links_and_pipes_are_not_opened() {
    let sandbox = Sandbox::new();
    sandbox.write("suite/1.in", rooms(1));
    write_case(&sandbox, "elsewhere/2", 1, 1);
    symlink("../elsewhere/2.ans", sandbox.path("suite/1.ans")).unwrap();
    symlink("../elsewhere", sandbox.path("suite/more")).unwrap();
    mkfifoat(CWD, sandbox.path("suite/3.in"), Mode::RWXU).unwrap();
    let graded = grade(&sandbox, &["suite", "--write-missing"], 1);
    assert_eq!(graded.verdicts("answers"), "1.in MISSING");
    assert_eq!(graded.passed_over(), ["1.ans", "3.in", "more"]);
    assert!(sandbox.path("suite/1.ans").is_symlink());
}

#[test]
fn ans_wins_over_out_and_their_disagreement_is_told() {
    let sandbox = Sandbox::new();
    for (stem, out) in [("suite/1", "5"), ("suite/2", "1 \r\n")] {
        write_case(&sandbox, stem, 1, 1);
        sandbox.write(format!("{stem}.out"), out);
    }
    let graded = grade(&sandbox, &["suite"], 0);
    assert_eq!(graded.report["notes"].as_array().unwrap().len(), 1);
    assert_has(&graded.run.stdout, "1.ans and 1.out disagree");
}

#[test]
fn files_as_people_save_them_get_the_same_verdict() {
    let sandbox = Sandbox::new();
    let saved =
        [b"\xef\xbb\xbf2\n".to_vec(), utf16("2\r\n"), b"2 \r\n\r\n".to_vec(), b"2\x1a".to_vec()];
    for (number, answer) in saved.iter().enumerate() {
        sandbox.write(format!("suite/{number}.in"), utf16(&rooms(2).replace('\n', "\r\n")));
        sandbox.write(format!("suite/{number}.ans"), answer);
    }
    assert_eq!(grade(&sandbox, &["suite"], 0).results("answers").count(), 4);
}

#[test]
fn no_cases_is_no_pass() {
    let sandbox = Sandbox::new();
    sandbox.write("suite/notes.txt", "to do");
    assert_has(
        &grade(&sandbox, &["suite"], 2).run.stderr,
        "found no cases; looked in every folder for NAME.in",
    );
    assert_has(&grade(&sandbox, &["absent"], 2).run.stderr, "cannot read absent");
    assert_has(&grade(&sandbox, &["suite/notes.txt"], 2).run.stderr, "expected a folder");
}

#[test]
fn a_suite_without_answers_gets_ans_files() {
    let sandbox = Sandbox::new();
    sandbox.write("suite/a.in", rooms(2));
    sandbox.write("suite/b.max", ONE_ARC);
    sandbox.write("suite/b.in", rooms(3));
    grade(&sandbox, &["suite", "--write-missing"], 0);
    assert_eq!(sandbox.read("suite/a.ans"), "2\n");
    assert_eq!(sandbox.read("suite/b.in.ans"), "3\n");
    assert_eq!(sandbox.read("suite/b.max.ans"), "s 5\nf 1 2 5\n");
    grade(&sandbox, &["suite"], 0);
}

#[test]
fn the_repair_command_repairs_whatever_the_name() {
    let sandbox = Sandbox::new();
    let names: [&[u8]; 4] = [b"-1", b"it's $(touch planted) *", b"\xca\xfd\xbe\xdd", b"two\nlines"];
    for name in names {
        let path = sandbox.path("suite").join(OsStr::from_bytes(name));
        sandbox.write(path.with_extension("in"), rooms(4));
        sandbox.write(path.with_extension("ans"), "3\n");
    }
    let graded = grade(&sandbox, &["suite", "--kind", "tiles"], 1);
    let in_report = graded.results("answers").map(|result| (text(&result["repair"]), "suite"));
    let on_terminal =
        graded.run.stdout.lines().filter_map(|line| Some((line.split_once("repair: ")?.1, ".")));
    for (command, folder) in in_report.take(2).chain(on_terminal.skip(2)) {
        run_repair(&sandbox, command, folder);
    }
    grade(&sandbox, &["suite"], 0);
    assert_eq!(fs::read_dir(sandbox.path("suite")).unwrap().count(), 8);
}

#[test]
fn the_sample_suite_is_right() {
    let graded =
        grade(&Sandbox::new(), &[concat!(env!("CARGO_MANIFEST_DIR"), "/samples/suite")], 0);
    assert_eq!(graded.results("answers").count(), 5);
}

#[test]
fn other_words_for_input_and_answer() {
    check_layout("#.indata", "#.utdata");
    check_layout("indata/#.txt", "utdata/#.txt");
    check_layout("#.input", "#.output");
    check_layout("#.in", "#.expected");
}

#[test]
fn links_that_stay_inside_the_suite_are_cases() {
    let sandbox = Sandbox::new();
    write_case(&sandbox, "suite/a/1", 1, 1);
    write_case(&sandbox, "suite/b/2", 2, 3);
    for (leads_to, link) in [
        ("../a/1.in", "b/1.in"),
        (sandbox.path("suite/a/1.ans").to_str().unwrap(), "b/1.ans"),
        ("b", "c"),
        ("..", "a/up"),
        ("gone", "a/dangling.in"),
        ("self.in", "a/self.in"),
    ] {
        symlink(leads_to, sandbox.path("suite").join(link)).unwrap();
    }
    let graded = grade(&sandbox, &["suite"], 1);
    assert_eq!(graded.verdicts("answers"), "a/1.in AC, b/1.in AC, b/2.in WA, c/1.in AC, c/2.in WA");
    assert_eq!(graded.passed_over(), ["a/dangling.in", "a/self.in", "a/up"]);
}

#[test]
fn what_lies_around_the_cases_is_no_case() {
    let sandbox = Sandbox::new();
    sandbox.write("suite/in/1.in", rooms(1));
    sandbox.write("suite/out/1.out", "1");
    for name in [
        "gen/example_00.in",
        "in/1.in.statement",
        "in/1.in:Zone.Identifier",
        "in/1 (Ann's conflicted copy 2026-03-01).in",
        "in/1.sync-conflict-20260301-101500-ABCDEFG.in",
        "in/@eaDir/1.in@SynoEAStream",
        "in/Icon\r",
        "in/desktop.ini",
        "#recycle/2.in",
        "$RECYCLE.BIN/S-1-5/$R1.in",
    ] {
        sandbox.write(format!("suite/{name}"), rooms(2));
    }
    assert_eq!(grade(&sandbox, &["suite"], 0).verdicts("answers"), "in/1.in AC");
}

#[test]
fn no_program_is_run_on_an_interactive_problem() {
    for sign in ["interactor.cpp", "sample/1.interaction"] {
        let sandbox = other_problem("1", "1");
        sandbox.write(format!("suite/{sign}"), "");
        write_script(&sandbox, "guess", "echo 1");
        let run = grade(&sandbox, &["suite", "--programs", "guess"], 2).run;
        assert_has(&run.stderr, &format!("{sign} shows that the problem is interactive"));
    }
}

#[test]
fn names_made_by_hand_are_paired() {
    for (input, answer) in [
        ("input#.txt", "expected#.txt"),
        ("input#.txt", "expected_output#.txt"),
        ("input_#.txt", "expectedOutput_#.txt"),
        ("test#/input.txt", "test#/expected_output.txt"),
        ("test#_input.txt", "test#_output.txt"),
        ("in#.txt", "out#.txt"),
        ("in#.txt", "output#.txt"),
        ("tests/test#.txt", "expected/test#.txt"),
        ("tests/0#", "tests/expected/0#"),
        ("test#.txt", "test#_expected.txt"),
        ("test#.in", "test#-answer.txt"),
    ] {
        let sandbox = Sandbox::new();
        let name = |pattern: &str, n: usize| pattern.replace('#', &n.to_string());
        (1..=3).for_each(|n| sandbox.write(format!("tiles/{}", name(input, n)), rooms(n)));
        for (n, says) in [(1, "1"), (2, "7"), (4, "4")] {
            sandbox.write(format!("tiles/{}", name(answer, n)), says);
        }
        let [first, second, third] = [1, 2, 3].map(|n| name(input, n));
        for more in [&["tiles", "--write-missing"][..], &["tiles"]] {
            let graded = grade(&sandbox, more, 1);
            assert_eq!(graded.verdicts("answers"), format!("{first} AC, {second} WA, {third} AC"));
            assert_eq!(graded.passed_over(), [name(answer, 4)]);
        }
    }
}

#[test]
fn an_output_is_matched_to_an_input_named_by_hand() {
    let sandbox = Sandbox::new();
    sandbox.write("suite/test1_input.txt", "?");
    sandbox.write("suite/test1_output.txt", "yes");
    sandbox.write("ann/test1_output.txt", "yes");
    let graded = grade(&sandbox, &["suite", "--outputs", "ann"], 0);
    assert_eq!(graded.verdicts("ann"), "test1_input.txt AC");
}

#[test]
fn a_problem_is_no_answer_whatever_its_name() {
    let sandbox = Sandbox::new();
    for name in ["demand.txt", "expected_demand.txt"] {
        sandbox.write(format!("suite/{name}"), ONE_ARC);
        sandbox.write(format!("inbox/week/{name}"), ONE_ARC);
    }
    let graded = grade(&sandbox, &["suite"], 1);
    assert_eq!(graded.verdicts("answers"), "demand.txt MISSING, expected_demand.txt MISSING");
    sandbox.run(&["--once"]).exits(0);
    assert!(sandbox.read("outbox/week/expected_demand.txt.result.txt").starts_with("s 5\n"));
}

#[test]
fn an_input_may_have_an_answers_word_in_its_name() {
    let sandbox = Sandbox::new();
    for name in ["fan_in.txt", "fan_out.txt"] {
        sandbox.write(format!("edges/{name}"), "2 1\n1 2 5\n");
    }
    let graded = grade(&sandbox, &["edges", "--kind", "cses-1694"], 1);
    assert_eq!(graded.verdicts("answers"), "fan_in.txt MISSING, fan_out.txt MISSING");
    for name in ["no_answer", "out_of_range"] {
        sandbox.write(format!("suite/{name}.txt"), "?");
        sandbox.write(format!("suite/{name}_expected.txt"), "yes");
        sandbox.write(format!("ann/{name}.out"), "yes");
    }
    let graded = grade(&sandbox, &["suite", "--outputs", "ann"], 0);
    assert_eq!(graded.verdicts("ann"), "no_answer.txt AC, out_of_range.txt AC");
}
