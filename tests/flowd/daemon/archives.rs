//! An archive and the folder that it becomes, among other drops and through failures.

use std::fs;

use super::rig::{BRIEF_JOBS, PATIENT, Spool, board, endless_board, expect_at};
use super::suites::zip;

#[test]
fn a_tar_that_is_cut_off_anywhere_waits_for_the_rest() {
    let (mut tar, content) = (tar::Builder::new(Vec::new()), board(1));
    tar.append_pax_extensions([("path", &b"a.in"[..])]).unwrap();
    let mut header = tar::Header::new_ustar();
    header.set_size(content.len() as u64);
    tar.append_data(&mut header, "short", content.as_bytes()).unwrap();
    let whole = tar.into_inner().unwrap();

    let spool = Spool::new(PATIENT);
    let _daemon = spool.start();
    for length in (512..=whole.len() - 512).step_by(256) {
        spool.put(format!("{length}.tar"), &whole[..length]);
        spool.wait_until_waiting(&format!("{length}.tar"), "unfinished");
    }
    spool.put("1024.tar", &whole);
    spool.expect("1024/a.in", 1);
}

#[test]
fn a_failing_disk_is_not_taken_for_a_damaged_zip() {
    for call in ["read", "lseek"] {
        for count in 1.. {
            let spool = Spool::new("service.patience = '1ms'");
            spool.put("hw.zip", zip(&[("a.in", &board(1))]));
            let only =
                format!("-P{}", fs::canonicalize(spool.path("inbox/hw.zip")).unwrap().display());
            let inject = format!("-einject={call}:error=EIO:when={count}+");
            let strace = ["strace", "-fo/dev/null", &only, &inject];
            let Some(mut failing) = spool.through(&strace, &["--once"]) else { return };
            if spool.spawn(&mut failing).wait().success() {
                assert!(count > 1, "no {call} failed");
                break;
            }
            assert!(spool.has("inbox/hw.zip"), "{call} {count}: {}", spool.read("log"));
        }
    }
}

#[test]
fn an_archive_whose_folder_would_be_temporary_gets_an_error() {
    let spool = Spool::new("");
    spool.put("hw.tmp.zip", zip(&[("a.in", &board(1))]));
    spool.run(&["--once"]).exits(1);
    assert!(spool.error("hw.tmp.zip").contains("rename") && !spool.has("outbox/hw.tmp"));
}

#[test]
fn a_failed_try_leaves_no_copy_of_the_inputs() {
    let lock = "mkdir -p outbox/w && mount -t tmpfs -o ro none outbox/w && exec \"$0\" --once";
    let unwritable = ["unshare", "-Urm", "sh", "-c", lock];
    let unsyncable = ["strace", "-fo/dev/null", "-einject=fsync:error=EIO"];
    for wrapper in [&unwritable[..], &unsyncable] {
        let spool = Spool::new("");
        spool.put("w/hw.zip", zip(&[("a.in", &board(1))]));
        for _ in 0..3 {
            let Some(mut failing) = spool.through(wrapper, &["--once"]) else { return };
            assert_eq!(spool.spawn(&mut failing).wait().code(), Some(2));
        }
        let log = spool.run(&["--once"]).exits(0).stderr;
        spool.expect("w/hw/a.in", 1);
        assert!(log.contains("done: 1 solved") && !spool.has("outbox/.replaced"), "{log}");
    }
}

#[test]
fn a_refused_archive_sets_aside_its_predecessors_folder_and_no_other() {
    let spool = Spool::new("");
    spool.put("hw.zip", zip(&[("a.in", &board(1)), ("a.ans", "1\n")]));
    spool.put("own/a.in", board(2));
    spool.run(&["--once"]).exits(0);
    let refuse = |name| {
        spool.put(name, "this is no archive");
        spool.run(&["--once"]).exits(1);
        spool.error(name);
    };
    ["own.zip", "own.zip", "hw.tar"].into_iter().for_each(refuse);
    assert!(spool.has("outbox/own/a.in") && spool.has("outbox/hw/a.in"));
    refuse("hw.zip");
    assert!(!spool.has("outbox/hw"));
    expect_at(&spool.replaced("hw/a.in")[0], 1);
}

#[test]
fn an_identical_archive_sets_aside_only_what_has_changed_in_its_folder() {
    let spool = Spool::new("");
    let archive = zip(&[("d/a.in", &board(1)), ("d/a.ans", "1\n"), ("b.in", &board(2))]);
    let publish = |name: &str, content: &[u8]| {
        spool.put(name, content);
        spool.run(&["--once"]);
    };
    publish("hw.zip", &archive);
    let first = spool.files("outbox");
    publish("hw.zip", &archive);
    assert!(!spool.has("outbox/.replaced"));
    assert_eq!(spool.files("outbox"), first);

    publish("hw/d/added.in", board(3).as_bytes());
    spool.write("outbox/hw/d/a.ans", "9\n");
    publish("hw.zip", &archive);
    spool.expect("hw/d/a.in", 1);
    assert_eq!(spool.read("outbox/hw/d/a.ans"), "1\n");
    expect_at(&spool.replaced("hw/d/added.in")[0], 3);
    assert_eq!(spool.read(&spool.replaced("hw/d/a.ans")[0]), "9\n");
    assert_eq!(spool.files("outbox/.replaced").len(), 4);
}

#[test]
fn a_file_dropped_after_an_archive_has_the_plain_name() {
    let spool = Spool::new(&format!("{BRIEF_JOBS}\nworkers = 1"));
    let _daemon = spool.start();
    spool.put("hog.in", endless_board());
    spool.wait_until_running("hog.in");
    spool.put("hw/before.in", board(4));
    spool.expect("hw/before.in", 4);
    spool.put("hw.zip", zip(&[("a.in", &board(1))]));
    spool.put("hw/a.in", board(2));
    spool.put("elsewhere/a.in", board(3));
    spool.expect("elsewhere/a.in", 3);
    spool.wait_for("outbox/hw.zip");
    spool.wait_until_idle();
    assert_eq!(spool.read("outbox/hw/a.in"), board(2));
    expect_at(&spool.replaced("hw/a.in")[0], 1);
    expect_at(&spool.replaced("hw/before.in")[0], 4);
}

#[test]
fn archives_that_are_found_with_their_folders_files_go_first() {
    let spool = Spool::new("");
    spool.put("w.zip", zip(&[("hw/a.in", &board(1))]));
    spool.put("w/hw.zip", zip(&[("a.in", &board(2)), ("b.in", &board(2))]));
    spool.put("w/hw/a.in", board(3));
    spool.run(&["--once"]).exits(0);
    assert_eq!(spool.read("outbox/w/hw/a.in"), board(3));
    spool.expect("w/hw/b.in", 2);
}

#[test]
fn an_unfinished_archive_holds_nothing_back() {
    let spool = Spool::new(PATIENT);
    let _daemon = spool.start();
    spool.put("hw.zip", &zip(&[("a.in", &board(1))])[..50]);
    spool.put("hw/a.in", board(2));
    spool.expect("hw/a.in", 2);
}

#[test]
fn a_tiny_archive_does_not_wait_for_long_jobs_but_one_that_only_looks_tiny_does() {
    let spool = Spool::new("workers = 1");
    let _daemon = spool.start();
    spool.put("slow.in", endless_board());
    spool.wait_until_running("slow.in");
    let names: Vec<_> = (0..300).map(|number| format!("{number}.md")).collect();
    spool.put("many.zip", zip(&names.iter().map(|name| (name.as_str(), "")).collect::<Vec<_>>()));
    spool.put("tiny.zip", zip(&[("a.in", &board(1))]));
    spool.expect("tiny/a.in", 1);
    spool.wait_until_waiting("many.zip", "turn");
}

#[test]
fn an_archive_waits_for_an_earlier_file_that_may_still_grow() {
    let spool = Spool::new(PATIENT);
    let _daemon = spool.start();
    spool.put("hw/a.in", &board(2)[..8]);
    spool.wait_until_waiting("hw/a.in", "unfinished");
    spool.put("hw.zip", zip(&[("a.in", &board(1))]));
    spool.wait_until_waiting("hw.zip", "turn");
    spool.put("elsewhere.in", board(3));
    spool.expect("elsewhere.in", 3);
    assert!(!spool.has("outbox/hw.zip"));
    fs::remove_file(spool.path("inbox/hw/a.in")).unwrap();
    spool.expect("hw/a.in", 1);
}

#[test]
fn an_archive_replaces_a_file_that_waited_for_a_worker() {
    let spool = Spool::new(&format!("{BRIEF_JOBS}\nworkers = 1"));
    let _daemon = spool.start();
    spool.put("hog.in", endless_board());
    spool.wait_until_running("hog.in");
    let large = board(2) + &"\n".repeat(300_000);
    spool.put("hw/a.in", &large);
    spool.wait_until_waiting("hw/a.in", "turn");
    spool.put("hw.zip", zip(&[("a.in", &board(1))]));
    spool.wait_for("outbox/hw.zip");
    spool.wait_until_idle();
    assert_eq!(spool.read("outbox/hw/a.in"), board(1));
    assert!(spool.read(&spool.replaced("hw/a.in")[0]) == large);
}
