//! After a kill at any moment and a restart, every file is in the outbox with one whole result.

use std::fs;
use std::path::Path;
use std::time::Duration;

use super::rig::{Spool, beside, board, expect_at};
use super::suites::zip;
use crate::support::{can_run, wait_until};

/// Where a result's JSON stands, the input beside it is the one that it answers.
fn assert_consistent(spool: &Spool) {
    for result in spool.files("outbox") {
        if let Some(input) = result.to_str().unwrap().strip_suffix(".result.json")
            && !input.ends_with(".csv")
        {
            let input = spool.path("outbox").join(input);
            // Only `.replaced` may show results whose input is still on its way there.
            if input.exists() || !result.starts_with(".replaced") {
                let tiles = fs::read_to_string(&input).unwrap().matches("..").count() / 2;
                assert_eq!(
                    fs::read_to_string(beside(&input, ".result.txt")).unwrap(),
                    format!("{tiles}\n")
                );
                expect_at(&input, tiles);
            }
        }
    }
}

fn assert_no_leftovers(spool: &Spool) {
    for entry in fs::read_dir(spool.path("outbox/.flowd")).unwrap() {
        let name = entry.unwrap().file_name().into_string().unwrap();
        assert!(!name.starts_with("claim-") && !name.starts_with("staged-"), "{name} was left");
    }
    assert!(spool.files("inbox").is_empty());
}

/// Kills flowd at its first call that changes a folder, then in a new spool at its second, and so on.
pub fn kill_at_every_step(prepare: impl Fn(&Spool), check: impl Fn(&Spool)) {
    let mut kills = 0;
    for call in ["?renameat,renameat2", "linkat", "unlinkat", "mkdirat"] {
        for count in 1.. {
            let spool = Spool::new("");
            prepare(&spool);
            let inject = format!("-einject={call}:signal=KILL:when={count}");
            let Some(mut doomed) = spool.through(&["strace", "-fo/dev/null", &inject], &["--once"])
            else {
                return;
            };
            if spool.spawn(&mut doomed).wait().code().is_some() {
                break;
            }
            kills += 1;
            assert_consistent(&spool);
            spool.run(&["--once"]).exits(0);
            assert_consistent(&spool);
            assert_no_leftovers(&spool);
            check(&spool);
        }
    }
    assert!(kills >= 10, "only {kills} kills");
}

#[test]
fn a_name_dropped_again_survives_a_kill_at_every_step() {
    // Too long for a claim to hold in one name.
    let name = format!("{}%/a.in", "w".repeat(150));
    let prepare = |spool: &Spool| {
        spool.put(&name, board(1));
        spool.run(&["--once"]).exits(0);
        spool.put(&name, board(2));
    };
    kill_at_every_step(prepare, |spool| {
        spool.expect(&name, 2);
        let [earlier] = &spool.replaced("a.in")[..] else { panic!("not one earlier version") };
        expect_at(earlier, 1);
    });
}

#[test]
fn an_archive_and_its_report_survive_a_kill_at_every_step() {
    let archive = zip(&[("a%2F.in", &board(2)), ("a%2F.ans", "2\n")]);
    kill_at_every_step(
        |spool| spool.put("suite.zip", &archive),
        |spool| {
            assert_eq!(fs::read(spool.path("outbox/suite.zip")).unwrap(), archive);
            spool.expect("suite/a%2F.in", 2);
            assert!(spool.read("outbox/suite/flowd-report.json").contains("\"AC\""));
        },
    );
}

#[test]
fn random_kills_under_load_lose_nothing() {
    const ROUNDS: usize = 12;
    const FILES: usize = 40;
    let (spool, mut random) = (Spool::new(""), fastrand::Rng::with_seed(5));
    let name = |round, tiles| format!("{}/{round}-{tiles}.in", tiles % 3);
    for round in 0..ROUNDS {
        (1..=FILES).for_each(|tiles| spool.put(name(round, tiles), board(tiles)));
        let daemon = spool.spawn(&mut spool.command(&[]));
        let watched = Path::new("inbox").join(name(round, random.usize(1..=FILES)));
        wait_until("work is under way", || !spool.has(&watched));
        std::thread::sleep(Duration::from_micros(random.u64(..5000)));
        drop(daemon);
        assert_consistent(&spool);
    }
    spool.run(&["--once"]).exits(0);
    (0..ROUNDS)
        .for_each(|round| (1..=FILES).for_each(|tiles| spool.expect(name(round, tiles), tiles)));
    assert_eq!(spool.files("outbox").len(), ROUNDS * FILES * 3);
    assert_no_leftovers(&spool);
}

/// A power cut cannot be had in a test, but the order of calls that makes one harmless can be seen.
#[test]
fn files_are_synced_before_they_appear_and_their_folder_before_the_claim_goes() {
    let spool = Spool::new("");
    spool.put("w/a.in", board(1));
    let trace = ["strace", "-fyotrace", "-etrace=fsync,fdatasync,?renameat,renameat2,unlinkat"];
    let Some(mut traced) = spool.through(&trace, &["--once"]) else { return };
    assert!(spool.spawn(&mut traced).wait().success());
    let trace = spool.read("trace");
    let find = |words: &[&str]| {
        let found = trace
            .lines()
            .enumerate()
            .find(|(_, line)| words.iter().all(|word| line.contains(word)));
        found.unwrap_or_else(|| panic!("no {words:?} in {trace}"))
    };
    let renames = ["a.in", "a.in.result.txt", "a.in.result.json"].map(|name| {
        let (renamed, line) = find(&["rename", "staged-", &format!("\"{name}\"")]);
        let staged = line.split('"').nth(1).unwrap();
        assert!(find(&["fdatasync", &format!("/{staged}>")]).0 < renamed, "{name} was not synced");
        renamed
    });
    assert!(renames.is_sorted());
    let released = find(&["unlinkat", "claim-"]).0;
    for folder in ["/outbox>", "/outbox/w>"] {
        assert!(
            (renames[2]..released).contains(&find(&["fsync", folder]).0),
            "{folder} was not synced"
        );
    }
}

#[test]
fn a_claim_on_the_inboxs_own_filesystem_is_synced_before_its_result_appears() {
    let spool = Spool::new("");
    spool.write("a.in", board(1));
    let script = "mount -t tmpfs none inbox && cp a.in inbox && \
        exec strace -fyotrace -etrace=fdatasync,?renameat,renameat2 \"$0\" --once";
    let unshared = spool.through(&["unshare", "-Urm", "sh", "-c", script], &[]);
    let Some(mut traced) = unshared.filter(|_| can_run(&["strace", "true"])) else { return };
    assert!(spool.spawn(&mut traced).wait().success());
    let trace = spool.read("trace");
    let (before, _) = trace.split_once("a.in.result.txt").unwrap();
    let syncs_claim = |line: &str| line.contains("fdatasync") && line.contains("/claim-");
    assert!(before.lines().any(syncs_claim), "{trace}");
}
