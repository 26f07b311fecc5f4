//! What goes wrong with one hand-in costs that student alone, and never gives a 0.

use std::os::unix::fs::symlink;

use super::super::sandbox::has_sandbox;
use super::super::{assert_has, write_script};
use super::*;
use crate::support::{Run, has_tools};

#[test]
fn a_damaged_hand_in_gets_no_score_and_its_cause() {
    let (sandbox, whole) = (course(), nested(ALL));
    let config = sandbox.read("config.toml");
    let lacking = "[grade.languages.odd]\nextensions = ['odd']\nrun = ['no-such-tool', '{source}']";
    sandbox.write("config.toml", format!("[grade]\narchive_size = '1MiB'\n{config}{lacking}"));
    let mut bomb = ZipWriter::new(Cursor::new(Vec::new()));
    bomb.start_file("zeros", SimpleFileOptions::default()).unwrap();
    bomb.write_all(&vec![0; 600 << 10]).unwrap();
    let bomb = bomb.finish().unwrap().into_inner();
    let mut download = zip(&[
        ("ann/a.sh", ALL),
        ("ann/slides.rar", b"Rar!"),
        ("bomb/a.zip", &zip(&[("1.zip", &bomb), ("2.zip", &bomb)])),
        ("cut/a.zip", &whole[..60]),
        ("empty/.DS_Store", b""),
        ("flipped/a.sh", b"echo FLIP"),
        ("odd/a.odd", b""),
        ("rar/a.rar", b"Rar!"),
    ]);
    let at = download.windows(4).position(|bytes| bytes == b"FLIP").unwrap();
    download[at] ^= 1;
    sandbox.write("download.zip", download);
    let graded = grade_class(&sandbox, "download.zip", &[], 1);
    assert_eq!(scores(&sandbox, &["score"]), ["100", "", "", "", "", "", ""]);
    let causes = [
        "archive_size",
        "cut off",
        "no file",
        "a.sh: the archive is damaged",
        "no-such-tool",
        "a RAR",
    ];
    for (note, cause) in scores(&sandbox, &["note"])[1..].iter().zip(causes) {
        assert_has(note, cause);
        assert_has(&graded.run.stdout, cause);
    }
}

#[test]
fn what_lies_beside_a_program_does_not_take_its_place() {
    let sandbox = course();
    sandbox.write("class/ann/solution.rar", "Rar!");
    sandbox.write("class/ann/gen.sh", TWO);
    sandbox.write("class/bo/target/a.sh", ALL);
    sandbox.write("class/bo/README.md", "Run it.");
    grade_class(&sandbox, "class", &[], 1);
    assert_eq!(scores(&sandbox, &["score"]), ["", "100"]);
    assert_has(&scores(&sandbox, &["note"])[0], "a RAR");
}

#[test]
fn another_run_leaves_a_classs_results_alone() {
    let sandbox = course();
    sandbox.write("class/ann/a.sh", ALL);
    grade_class(&sandbox, "class", &[], 0);
    let run = sandbox.run(&["grade", "suite", "--report", "report", "--programs", "class/ann"]);
    assert_has(&run.exits(2).stderr, "holds a class's results");
}

#[test]
fn a_sync_tools_copy_in_the_download_is_listed() {
    let sandbox = course();
    sandbox.write("class/ann_1001_9001_main (conflicted copy).sh", ALL);
    sandbox.write("class/bo_1002_9002_main.sh", ALL);
    assert_has(&grade_class(&sandbox, "class", &[], 0).run.stdout, "main (conflicted copy).sh");
}

#[test]
fn a_program_that_loses_only_by_its_name_is_pointed_out() {
    let sandbox = course();
    sandbox.write("class/ann/main.sh", ALL);
    sandbox.write("class/ann/final.sh", TWO);
    let said = grade_class(&sandbox, "class", &[], 0).run.stdout;
    assert_eq!(scores(&sandbox, &["score"]), ["100"]);
    assert_has(&said, "a second program");
    assert_has(&said, "ann/final.sh");
}

#[test]
fn teacher_and_student_are_told_which_program_ran() {
    let sandbox = course();
    sandbox.write("class/ann/a.sh", TWO);
    sandbox.write("class/ann/a - Copy.sh", ALL);
    sandbox.write("class/bo/main.sh", MAIN);
    sandbox.write("class/bo/twice.sh", TWICE);
    sandbox.write("class/cy/a.sh", ALL);
    sandbox.write("class/cy/a (1).sh", ALL);
    let choice = "ran a.sh and passed over a - Copy.sh";
    let said = grade_class(&sandbox, "class", &[], 1).run.stdout;
    assert_has(&said, &format!("programs for\n  ann: {choice}\nThe scores"));
    assert_eq!(scores(&sandbox, &["score", "note"]), [&format!("50|{choice}"), "100|", "100|"]);
    assert_has(&sandbox.read("report/feedback/ann.html"), &format!("The grader {choice}."));
    assert_has(&grade(&sandbox, &["suite", "--programs", "class/ann"], 1).run.stdout, choice);
}

#[test]
fn archives_may_be_three_deep_and_no_deeper() {
    let sandbox = course();
    let three = zip(&[("b.zip", &nested(ALL))]);
    sandbox.write("class/ann/a.zip", &three);
    sandbox.write("class/bo/a.zip", zip(&[("c.zip", &three)]));
    grade_class(&sandbox, "class", &[], 1);
    assert_eq!(scores(&sandbox, &["score"]), ["100", ""]);
    assert_has(&scores(&sandbox, &["note"])[1], "at most 3 deep");
}

#[test]
fn a_link_brings_in_nobody_elses_work() {
    let sandbox = course();
    sandbox.write("class/ann/a.sh", ALL);
    sandbox.write("class/bo/README", "");
    symlink("../ann/a.sh", sandbox.path("class/bo/a.sh")).unwrap();
    let mut project = ZipWriter::new(Cursor::new(Vec::new()));
    project
        .add_symlink("venv/bin/python", "/usr/bin/python3", SimpleFileOptions::default())
        .unwrap();
    project.start_file("a.sh", SimpleFileOptions::default()).unwrap();
    project.write_all(TWO).unwrap();
    sandbox.write("class/cy.zip", project.finish().unwrap().into_inner());
    grade_class(&sandbox, "class", &[], 1);
    assert_eq!(scores(&sandbox, &["id", "score"]), ["ann|100", "bo|", "cy|50"]);
}

#[test]
fn outputs_are_graded_under_their_own_names() {
    let sandbox = course();
    sandbox.write("suite/big-1.in", "5\n");
    sandbox.write("suite/big-1.ans", "10\n");
    let all = zip(&[("out/1.out", b"2"), ("out/2.out", b"4"), ("out/3.out", b"6")]);
    sandbox.write(
        "download.zip",
        zip(&[
            ("ann_1001_90001_1.out", b"2"),
            ("ann_1001_90002_2-1.out", b"4"),
            ("ann_1001_90003_big-1.out", b"10"),
            ("ann_1001_90004_4.out", b"9"),
            ("bo_1002_90005_big-1-1.txt", b"10"),
            ("cy_1003_90006_out.zip", &all),
            ("di_1004_90007_1.out", b"2"),
            ("di_1004_90008_rest.zip", &all[..50]),
            ("ed_1005_90009_answers.pdf", b"%PDF"),
        ]),
    );
    grade_class(&sandbox, "download.zip", &["--as", "outputs"], 1);
    assert_eq!(scores(&sandbox, &["name", "score"]), ["ann|60", "bo|20", "cy|60", "di|", "ed|"]);
}

#[test]
fn a_name_that_another_file_uses_keeps_its_number() {
    let sandbox = course();
    let main = r#". "$(dirname "$0")"/"twice-2.sh"; read n; twice $n"#;
    sandbox.write("class/ann_1001_90001_main-1.sh", main);
    sandbox.write("class/ann_1001_90002_twice-2.sh", TWICE);
    grade_class(&sandbox, "class", &[], 0);
}

#[test]
fn clones_are_recognised_in_a_folder_of_any_name() {
    let sandbox = course();
    for login in ["ann-lee", "ann-kim", "bo"] {
        sandbox.write(format!("week4/hw-4-{login}/.git/HEAD"), "");
        sandbox.write(format!("week4/hw-4-{login}/a.sh"), ALL);
    }
    grade_class(&sandbox, "week4", &[], 0);
    assert_eq!(scores(&sandbox, &["id"]), ["ann-kim", "ann-lee", "bo"]);
}

#[test]
fn the_teachers_own_files_are_no_students() {
    let sandbox = course();
    sandbox.write("ann/main.sh", MAIN);
    sandbox.write("ann/twice.sh", TWICE);
    sandbox.write("grades.txt", "id,grade\nann,\n");
    grade_class(&sandbox, ".", &["--gradebook", "grades.txt"], 0);
    assert_eq!(scores(&sandbox, &["name", "score"]), ["ann|100"]);
}

#[test]
fn an_entry_that_is_nobodys_is_listed() {
    let sandbox = course();
    sandbox.write("class/Ann_7_assignsubmission_file/a.sh", ALL);
    sandbox.write("class/from bo by mail.sh", ALL);
    let graded = grade_class(&sandbox, "class", &[], 0);
    assert_eq!(graded.passed_over(), ["from bo by mail.sh"]);
    assert_has(&graded.run.stdout, "from bo by mail.sh");
}

#[test]
fn the_sandbox_is_on_unless_it_is_turned_off() {
    let sandbox = course();
    sandbox.write("class/ann/a.sh", ALL);
    sandbox
        .write("class/bo/a.sh", format!("exec sh '{}'", sandbox.path("class/ann/a.sh").display()));
    grade_class(&sandbox, "class", &[], 0);
    if has_sandbox() {
        grade(&sandbox, &["suite", "--class", "class"], 1);
        assert_eq!(scores(&sandbox, &["score"]), ["100", "0"]);
    }
    write_script(&sandbox, "broken/bwrap", "exit 1");
    let path = format!("{}:/bin", sandbox.path("broken").display());
    let run = Run::of(sandbox.command(&["grade", "suite", "--class", "class"]).env("PATH", path));
    assert_has(&run.exits(2).stderr, "--no-sandbox");
}

#[test]
fn the_sample_class_gets_its_grades() {
    if !has_tools(&["python3"]) {
        return;
    }
    let (sandbox, checkout) = (Sandbox::new(), env!("CARGO_MANIFEST_DIR"));
    let [suite, class, sheet] = ["samples/suite", "docs/class/download", "docs/class/grades.csv"]
        .map(|name| format!("{checkout}/{name}"));
    grade(&sandbox, &[&suite, "--class", &class, "--gradebook", &sheet, "--no-sandbox"], 1);
    let filled = sandbox.read("report/gradebook.csv");
    let grades: Vec<_> =
        filled.lines().skip(2).map(|row| row.rsplit(',').next().unwrap()).collect();
    assert_eq!(grades, ["8", "", "10", "2"]);
}

#[test]
fn an_answer_file_that_nobody_matches_is_pointed_out() {
    let sandbox = course();
    sandbox.write("class/ann.sh", ALL);
    sandbox.write("class/bo.sh", ALL);
    assert!(!grade_class(&sandbox, "class", &[], 0).run.stdout.contains("nobody matches"));
    sandbox.write("suite/3.ans", "7\n");
    let said = grade_class(&sandbox, "class", &[], 1).run.stdout;
    assert_has(&said, "check 3.ans, which nobody matches, though 2 get all the rest right");
}

#[test]
fn no_grade_is_filled_in_if_most_cases_are_left_out() {
    let sandbox = course();
    (2..=4).for_each(|n| std::fs::remove_file(sandbox.path(format!("suite/{n}.ans"))).unwrap());
    sandbox.write("class/ann.sh", ONE);
    sandbox.write("grades.csv", "id,grade\nann,\n");
    let said = grade_class(&sandbox, "class", &["--gradebook", "grades.csv"], 1).run.stdout;
    assert_has(&said, "ann: most of the cases have a bad input or no answer");
    assert_eq!(sandbox.read("report/gradebook.csv"), "id,grade\nann,\n");
}
