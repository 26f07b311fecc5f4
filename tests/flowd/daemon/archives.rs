//! An archive and the folder that it becomes, among other drops and through failures.

use std::fs;

use super::rig::{PATIENT, Spool, board};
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
