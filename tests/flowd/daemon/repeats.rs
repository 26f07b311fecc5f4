//! What has been solved once is not solved again. A result's `seconds` tell one solving from another.

use super::rig::{BRIEF_JOBS, Spool, board, drifting_board, endless_board};
use super::suites::zip;
use crate::support::wait_until;

#[test]
fn an_identical_file_or_archive_keeps_its_result() {
    let archive = zip(&[("b.in", &board(3))]);
    let spool = Spool::new("");
    let drop_both = || {
        spool.put("a.in", board(2));
        spool.put("hw.zip", &archive);
        spool.run(&["--once"]).exits(0);
        (
            spool.read("outbox/a.in.result.json"),
            spool.read("outbox/hw/b.in.result.json"),
            spool.files("outbox"),
        )
    };
    assert_eq!(drop_both(), drop_both());
}

#[test]
fn a_stored_result_that_does_not_hold_is_replaced() {
    let spool = Spool::new("");
    spool.put("a.in", board(2));
    spool.put("b.in", board(3));
    spool.run(&["--once"]).exits(0);
    spool.write("outbox/a.in.result.json", spool.read("outbox/b.in.result.json"));
    spool.put("a.in", board(2));
    spool.run(&["--once"]).exits(0);
    spool.expect("a.in", 2);
}

#[test]
fn a_report_solves_nothing_slow_again_when_only_text_is_kept() {
    let spool = Spool::new("results = ['txt']");
    spool.put("s/slow.in", drifting_board(150));
    spool.run(&["--once"]).exits(0);
    assert!(!spool.has("outbox/s/slow.in.result.json"));
    // Under this limit, solving it again would give JE.
    spool.write("config.toml", "results = ['txt']\ntime_limit = '20ms'");
    spool.put("s/slow.ans", spool.read("outbox/s/slow.in.result.txt"));
    spool.run(&["--once"]).exits(0);
    assert!(spool.read("outbox/s/flowd-report.csv").contains("AC"));
}

#[test]
fn a_hidden_proof_does_not_outlive_its_input() {
    let spool = Spool::new("results = ['txt']");
    spool.put("s/a.in", drifting_board(150));
    spool.run(&["--once"]).exits(0);
    for name in ["a.in", "a.in.result.txt"] {
        std::fs::remove_file(spool.path("outbox/s").join(name)).unwrap();
    }
    assert!(spool.has("outbox/s/.a.in.proof.json"));
    spool.put("s/a.in", board(2));
    spool.put("s/a.ans", "2\n");
    spool.run(&["--once"]).exits(0);
}

#[test]
fn settings_that_do_not_bear_on_a_running_job_leave_it_running() {
    let spool = Spool::new(BRIEF_JOBS);
    let _daemon = spool.start();
    spool.put("a.in", endless_board());
    spool.wait_until_running("a.in");
    let claims = || {
        let names = std::fs::read_dir(spool.path("outbox/.flowd")).unwrap().flatten();
        let names = names.map(|entry| entry.file_name().into_string().unwrap());
        names.filter(|name| name.starts_with("claim-") && name.ends_with(" a.in")).collect()
    };
    let first: Vec<_> = claims();
    spool.put("flowd.toml", "# For the depots\n[grade]\npoints = 10");
    wait_until("it has ended", || claims() != first);
    assert!(spool.has("outbox/a.in.error.txt"));
}
