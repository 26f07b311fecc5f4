//! A name that is dropped again loses neither version.

use std::fs::{self, Permissions};
use std::os::unix::fs::PermissionsExt;

use super::rig::{BRIEF_JOBS, IMPATIENT, Spool, beside, board, endless_board, expect_at};
use crate::support::wait_until;

#[test]
fn the_newest_version_has_the_name_and_the_others_are_kept() {
    let spool = Spool::new("");
    let _daemon = spool.start();
    for tiles in 1..=3 {
        spool.write("inbox/w/a.in", board(tiles));
        spool.expect("w/a.in", tiles);
    }
    spool.wait_for_log("w/a.in: the earlier version is now in .replaced/");
    spool.write("inbox/w/README.md", "Week 1");
    spool.wait_for_log("w/README.md: moved");
    let earlier = spool.replaced("w/a.in");
    assert_eq!(earlier.len(), 2);
    earlier.iter().zip(1..).for_each(|(version, tiles)| expect_at(version, tiles));
}

#[test]
fn versions_dropped_as_fast_as_they_are_taken_keep_their_order() {
    let spool = Spool::new("");
    let _daemon = spool.start();
    for tiles in (1..=40).rev() {
        spool.put("a.in", board(tiles));
        wait_until("it is taken", || !spool.has("inbox/a.in"));
    }
    spool.wait_until_idle();
    spool.expect("a.in", 1);
    let tiles_of = |version| fs::read_to_string(version).unwrap().matches("..").count() / 2;
    let mut earlier: Vec<_> =
        spool.replaced("a.in").into_iter().map(|path| (tiles_of(path.clone()), path)).collect();
    earlier.sort();
    assert_eq!(earlier.len(), 39);
    earlier.iter().zip(2..).for_each(|((_, version), tiles)| expect_at(version, tiles));
}

#[test]
fn an_identical_input_is_not_kept_twice_and_loses_its_stale_results() {
    let spool = Spool::new("[limits]\ntiles_squares = 4");
    spool.write("inbox/a.in", board(2));
    spool.run(&["--once"]).exits(1);
    spool.error("a.in");
    spool.write("config.toml", "");
    spool.write("inbox/a.in", board(2));
    spool.run(&["--once"]).exits(0);
    spool.expect("a.in", 2);
    assert!(!spool.has("outbox/.replaced"));
}

#[test]
fn an_input_moved_back_to_the_inbox_leaves_no_stale_result() {
    let spool = Spool::new(IMPATIENT);
    let _daemon = spool.start();
    spool.put("a.in", "nonsense");
    spool.error("a.in");
    spool.wait_until_idle();
    spool.write("outbox/a.in", board(1));
    fs::rename(spool.path("outbox/a.in"), spool.path("inbox/a.in")).unwrap();
    spool.expect("a.in", 1);
}

#[test]
fn a_slow_version_never_displaces_a_newer_one_even_across_a_crash() {
    let spool = Spool::new("");
    let (slow, daemon) = (endless_board(), spool.start());
    spool.put("a.in", slow);
    spool.wait_until_running("a.in");
    spool.write("inbox/a.in", board(2));
    spool.expect("a.in", 2);
    wait_until("the newer one is done", || spool.status()["totals"]["solved"] == 1);
    drop(daemon);

    spool.write("config.toml", "time_limit = '50ms'");
    spool.run(&["--once"]).exits(1);
    spool.expect("a.in", 2);
    let [earlier] = &spool.replaced("a.in")[..] else { panic!("not one earlier version") };
    assert!(fs::read_to_string(earlier).unwrap() == slow && beside(earlier, ".error.txt").exists());
}

#[test]
fn a_file_and_a_folder_can_take_each_others_place() {
    let spool = Spool::new("");
    for (name, tiles) in [("a/b/c.in", 1), ("a", 2), ("a/b", 3)] {
        spool.write(format!("inbox/{name}"), board(tiles));
        spool.run(&["--once"]).exits(0);
        spool.expect(name, tiles);
    }
    expect_at(&spool.replaced("a/b/c.in")[0], 1);
    expect_at(&spool.replaced("a")[0], 2);
    assert_eq!(spool.files("outbox").len(), 9);
}

#[test]
fn a_file_named_like_a_result_is_refused_and_kept() {
    let spool = Spool::new("");
    let _daemon = spool.start();
    spool.put("a.in", board(1));
    spool.expect("a.in", 1);
    let names =
        ["a.in.result.txt", "a.in.error.txt", "flowd-report.json", "b.result.json/error.txt"];
    names.iter().for_each(|name| spool.put(name, format!("my own {name}")));
    wait_until("all are refused", || spool.status()["totals"]["refused"] == names.len());
    spool.expect("a.in", 1);
    let kept: Vec<_> = spool
        .files("outbox/.refused")
        .iter()
        .map(|path| spool.read(spool.path("outbox/.refused").join(path)))
        .collect();
    for name in names {
        assert!(kept.contains(&format!("my own {name}")), "{name} was lost");
        assert!(
            kept.iter()
                .any(|text| text.starts_with(&format!("{name}:1:1: ")) && text.contains("rename"))
        );
    }
}

#[test]
fn a_version_that_is_open_but_not_yet_claimed_is_saved() {
    let spool = Spool::new(&format!("{BRIEF_JOBS}\nworkers = 2\nservice.memory = '20 MB'"));
    let _daemon = spool.start();
    spool.put("hog.in", endless_board());
    spool.wait_until_running("hog.in");
    let large = board(2) + &"\n".repeat(300_000);
    spool.put("a.in", &large);
    spool.wait_until_waiting("a.in", "memory");
    spool.put("a.in", board(1));
    spool.expect("a.in", 1);
    spool.wait_until_idle();
    let [earlier] = &spool.replaced("a.in")[..] else { panic!("not one earlier version") };
    assert!(fs::read_to_string(earlier).unwrap() == large);
    assert_eq!(fs::read_to_string(beside(earlier, ".result.txt")).unwrap(), "2\n");
}

#[test]
fn editing_the_original_of_a_hard_link_leaves_the_outbox_alone() {
    let spool = Spool::new("");
    spool.write("mine.in", board(1));
    fs::set_permissions(spool.path("mine.in"), Permissions::from_mode(0o644)).unwrap();
    fs::hard_link(spool.path("mine.in"), spool.path("inbox/a.in")).unwrap();
    spool.run(&["--once"]).exits(0);
    fs::write(spool.path("mine.in"), board(2)).unwrap();
    assert_eq!(spool.read("outbox/a.in"), board(1));
    spool.expect("a.in", 1);
}
