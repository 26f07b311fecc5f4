//! Suites that come through the inbox end in the report that `flowd grade` gives.

use std::fs;
use std::io::{Cursor, Write};

use serde_json::Value;

use super::rig::{IMPATIENT, PATIENT, Spool, board, endless_board, expect_at};
use crate::support::wait_until;

const REPORTS: [&str; 3] = ["flowd-report.json", "flowd-report.csv", "flowd-report.html"];

pub fn zip(files: &[(&str, &str)]) -> Vec<u8> {
    let mut zip = zip::ZipWriter::new(Cursor::new(Vec::new()));
    for (name, content) in files {
        zip.start_file(*name, zip::write::SimpleFileOptions::default()).unwrap();
        zip.write_all(content.as_bytes()).unwrap();
    }
    zip.finish().unwrap().into_inner()
}

/// `case verdict` for each row of a suite's report, or nothing while it has none.
fn verdicts(spool: &Spool, suite: &str) -> String {
    let json = fs::read(spool.path("outbox").join(suite).join(REPORTS[0])).unwrap_or_default();
    let report: Value = serde_json::from_slice(&json).unwrap_or_default();
    let row = |row: &Value| {
        format!("{} {}", row["case"].as_str().unwrap(), row["verdict"].as_str().unwrap())
    };
    let mut rows: Vec<_> = report["results"].as_array().into_iter().flatten().map(row).collect();
    rows.sort();
    rows.join(", ")
}

#[track_caller]
fn expect_verdicts(spool: &Spool, suite: &str, expected: &str) {
    wait_until(&format!("the report says {expected}"), || verdicts(spool, suite) == expected);
}

#[track_caller]
fn assert_same_as_command(spool: &Spool, source: &str, suite: &str) {
    spool.run(&["grade", source, "--report", "by-command"]);
    for name in REPORTS {
        assert_eq!(
            spool.read(format!("outbox/{suite}/{name}")),
            spool.read(format!("by-command/{name}"))
        );
    }
}

#[test]
fn any_order_of_arrival_and_any_restart_give_the_commands_report() {
    let (one, two, three) = (board(1), board(2), board(3));
    let mut files = [
        ("sample/1.in", &*one),
        ("sample/1.ans", "1\n"),
        ("secret/2.in", &two),
        ("secret/2.ans", "7\n"),
        ("secret/3.in", &three),
        ("secret/4.in", "2 2\n..\n.?\n"),
        ("secret/4.ans", "0\n"),
        ("README.md", "Week 1"),
    ];
    for seed in 0..4 {
        let (spool, mut random) = (Spool::new(IMPATIENT), fastrand::Rng::with_seed(seed));
        random.shuffle(&mut files);
        let mut daemon = spool.start();
        for (name, content) in files {
            spool.write(format!("source/week1/{name}"), content);
            spool.put(format!("week1/{name}"), content);
            spool.wait_for(format!("outbox/week1/{name}"));
            match random.u8(..3) {
                0 => spool.wait_until_idle(),
                1 => {
                    drop(daemon);
                    daemon = spool.start();
                }
                _ => {}
            }
        }
        expect_verdicts(
            &spool,
            "week1",
            "sample/1.in AC, secret/2.in WA, secret/3.in MISSING, secret/4.in BAD-INPUT",
        );
        spool.wait_until_idle();
        assert_same_as_command(&spool, "source/week1", "week1");
    }
}

#[test]
fn loose_files_are_a_suite_and_a_correction_updates_its_report() {
    let spool = Spool::new("");
    let _daemon = spool.start();
    spool.put("a.in", board(2));
    spool.put("unanswered/a.in", board(1));
    spool.expect("unanswered/a.in", 1);
    spool.wait_until_idle();
    assert!(
        !spool.has("outbox/flowd-report.json") && !spool.has("outbox/unanswered/flowd-report.json")
    );
    spool.put("a.ans", "3\n");
    expect_verdicts(&spool, "", "a.in WA");
    spool.put("a.ans", "2\n");
    expect_verdicts(&spool, "", "a.in AC");
    spool.put("b.in", board(1));
    expect_verdicts(&spool, "", "a.in AC, b.in MISSING");
}

#[test]
fn a_report_comes_from_the_stored_results() {
    let spool = Spool::new("time_limit = '50ms'");
    spool.put("s/slow.in", endless_board());
    spool.put("s/tampered.in", board(2));
    spool.put("s/pruned.in", board(3));
    spool.run(&["--once"]).exits(1);
    let other_result = spool.read("outbox/s/pruned.in.result.json");
    spool.write("outbox/s/tampered.in.result.json", other_result);
    fs::remove_file(spool.path("outbox/s/pruned.in.result.json")).unwrap();

    // With no limit now, solving the slow one again would never end.
    spool.write("config.toml", "");
    ["slow", "tampered", "pruned"]
        .iter()
        .for_each(|case| spool.put(format!("s/{case}.ans"), "3\n"));
    spool.run(&["--once"]).exits(1);
    assert_eq!(verdicts(&spool, "s"), "pruned.in AC, slow.in JE, tampered.in JE");
}

#[test]
fn the_report_never_reads_a_file_that_was_refused_for_killing_flowd() {
    let spool = Spool::new("");
    // Were it read, it would be BAD-INPUT.
    spool.put("s/deadly.in", "p max 2 1\nnonsense\n");
    let run = || spool.command(&["--once"]).env("FLOWD_ABORT_ON", "s/deadly.in").output().unwrap();
    assert_eq!((0..10).find_map(|_| run().status.code()), Some(1));
    spool.put("s/good.in", board(2));
    spool.put("s/good.ans", "2\n");
    spool.run(&["--once"]);
    assert_eq!(verdicts(&spool, "s"), "deadly.in JE, good.in AC");
}

#[test]
fn an_archive_is_moved_unpacked_and_graded_and_replaces_its_folder_whole() {
    let spool = Spool::new("");
    let _daemon = spool.start();
    spool.put(
        "hw.zip",
        zip(&[("old.in", &board(1)), ("old.ans", "1\n"), ("old.in.result.txt", "9\n")]),
    );
    expect_verdicts(&spool, "hw", "old.in AC");
    spool.expect("hw/old.in", 1);
    spool.wait_until_idle();
    assert_eq!(spool.files("outbox/.refused").len(), 2);

    let second = zip(&[("data/new.in", &board(2)), ("data/new.ans", "5\n"), ("notes.md", "")]);
    spool.write("inbox/hw.zip", &second);
    expect_verdicts(&spool, "hw", "data/new.in WA");
    spool.wait_until_idle();
    assert_eq!(fs::read(spool.path("outbox/hw.zip")).unwrap(), second);
    assert!(!spool.has("outbox/hw/old.in") && !spool.has("outbox/hw.zip.error.txt"));
    expect_at(&spool.replaced("hw/old.in")[0], 1);
    assert_same_as_command(&spool, "outbox/hw.zip", "hw");
}

#[test]
fn an_archive_that_is_cut_off_waits_for_the_rest() {
    let spool = Spool::new(PATIENT);
    let _daemon = spool.start();
    let archive = zip(&[("a.in", &board(1))]);
    spool.write("inbox/w/hw.zip", &archive[..50]);
    spool.wait_until_waiting("w/hw.zip", "unfinished");
    spool.write("inbox/w/hw.zip", &archive);
    spool.expect("w/hw/a.in", 1);
}

#[test]
fn a_bad_archive_gets_an_error_and_is_kept() {
    let spool = Spool::new(IMPATIENT);
    spool.put("fake.zip", "Rar!\x1a\x07\x00 and so on");
    spool.put("escape.zip", zip(&[("../../../escaped.in", &board(1))]));
    spool.run(&["--once"]).exits(1);
    assert!(spool.error("fake.zip").starts_with("fake.zip:"));
    spool.error("escape.zip");
    assert_eq!(spool.files("outbox").len(), 4);
    assert!(!spool.has("escaped.in"));
}

#[test]
fn a_suite_of_another_problem_gets_errors_and_still_a_report() {
    let spool = Spool::new("[service]\npatience = '1s'");
    spool.put("sums/1.in", "1 2\n");
    spool.put("sums/1.ans", "3\n");
    let log = spool.run(&["--once"]).exits(1).stderr;
    assert_eq!(log.matches("graded sums").count(), 1, "the report did not wait for the input");
    spool.error("sums/1.in");
    assert_eq!(verdicts(&spool, "sums"), "1.in UNCHECKED");
}

#[test]
fn a_large_drop_is_not_graded_once_for_each_file() {
    let spool = Spool::new("");
    for case in 0..300 {
        spool.write(format!("big/{case}.in"), board(2));
        spool.write(format!("big/{case}.ans"), "2\n");
    }
    let _daemon = spool.start();
    fs::rename(spool.path("big"), spool.path("inbox/big")).unwrap();
    wait_until("all pass", || verdicts(&spool, "big").matches("AC").count() == 300);
    spool.wait_until_idle();
    assert!((1..30).contains(&spool.read("log").matches("graded big").count()));
}

#[test]
#[cfg(debug_assertions)]
fn a_panic_in_grading_costs_one_report() {
    let spool = Spool::new("");
    spool.put("cursed/a.in", board(1));
    spool.put("cursed/a.ans", "1\n");
    spool.run(&["--once"]).exits(0);
    let _daemon = spool.spawn(spool.command(&[]).env("FLOWD_PANIC_ON", "cursed")).ready();
    spool.put("cursed/a.ans", "2\n");
    spool.wait_for_log("the suite cursed has no report");
    spool.put("next/a.in", board(1));
    spool.put("next/a.ans", "1\n");
    expect_verdicts(&spool, "next", "a.in AC");
    assert_eq!(verdicts(&spool, "cursed"), "");
}
