//! Files go in, and results come out as the outbox's contract says.

use std::fs;
use std::io::Write;
use std::path::PathBuf;

use flate2::write::GzEncoder;

use super::rig::{IMPATIENT, Spool, board};
use crate::support::wait_until;

#[test]
fn takes_what_was_there_and_what_comes_later() {
    let spool = Spool::new("");
    spool.write("inbox/early.in", board(1));
    spool.write("inbox/week1/day2/early.in", board(2));
    let _daemon = spool.start();
    spool.write("inbox/late.in", board(3));
    spool.put("week2/late.in", board(4));
    for (name, tiles) in
        [("early.in", 1), ("week1/day2/early.in", 2), ("late.in", 3), ("week2/late.in", 4)]
    {
        spool.expect(name, tiles);
    }
    assert!(spool.files("inbox").is_empty());
}

#[test]
fn once_gives_each_name_its_role_and_exits() {
    let spool = Spool::new("results = ['txt', 'json', 'svg']");
    for name in ["w/a.in", "w/README.md", "w/.hidden", "w/b.part", "w/c.in~", "x.tmp/a.in"] {
        spool.write(format!("inbox/{name}"), board(1));
    }
    spool.run(&["--once"]).exits(0);
    let published =
        ["w/README.md", "w/a.in", "w/a.in.result.json", "w/a.in.result.svg", "w/a.in.result.txt"];
    assert_eq!(spool.files("outbox"), published.map(PathBuf::from));
    assert_eq!(
        spool.files("inbox"),
        ["w/.hidden", "w/b.part", "w/c.in~", "x.tmp/a.in"].map(PathBuf::from)
    );
    spool.run(&["verify", "outbox/w/a.in", "outbox/w/a.in.result.json"]).exits(0);
}

#[test]
fn a_bad_file_gets_an_error_and_the_others_go_on() {
    let spool = Spool::new(IMPATIENT);
    let bad = "2 2\n..\n.?\n";
    spool.write("inbox/tiles/bad.in", bad);
    spool.write("inbox/foreign.in", "3\n1 2 3\n");
    spool.write("inbox/good.in", board(2));
    spool.run(&["--once"]).exits(1);
    assert!(spool.error("tiles/bad.in").starts_with("bad.in:3:2: "));
    assert!(spool.error("foreign.in").starts_with("foreign.in:"));
    assert_eq!(spool.read("outbox/tiles/bad.in"), bad);
    spool.expect("good.in", 2);
}

#[test]
fn flags_beat_the_config_and_absent_folders_are_made() {
    let spool = Spool::new("inbox = 'unused'\nresults = ['txt']\nsync = false");
    spool.write("drop/a.in", board(1));
    let run = spool
        .run(&["run", "--once", "--inbox", "drop", "--outbox", "new/solved", "--workers", "3"])
        .exits(0);
    assert_eq!(spool.files("new/solved"), ["a.in", "a.in.result.txt"].map(PathBuf::from));
    assert!(run.stderr.contains("3 workers and the config config.toml"), "{run:?}");
    assert!(!spool.has("unused") && run.stdout.is_empty());
}

#[test]
fn large_and_gzipped_files_take_the_long_lane_to_the_same_end() {
    let spool = Spool::new("");
    let wall = format!("{}\n", "X".repeat(600)).repeat(598);
    let rooms = format!("{}\n", "..XX".repeat(150)).repeat(2);
    let large = format!("600 600\n{rooms}{wall}");
    spool.write("inbox/large.in", &large);
    for (name, text) in [("inbox/large.in.gz", &large), ("inbox/small.in.gz", &board(150))] {
        let mut packed = GzEncoder::new(Vec::new(), Default::default());
        packed.write_all(text.as_bytes()).unwrap();
        spool.write(name, packed.finish().unwrap());
    }
    spool.run(&["--once"]).exits(0);
    for name in ["large.in", "large.in.gz", "small.in.gz"] {
        assert_eq!(spool.read(format!("outbox/{name}.result.txt")), "150\n");
    }
}

#[test]
fn a_file_past_the_size_limit_is_refused_unread() {
    let spool = Spool::new("sync = false");
    fs::File::create(spool.path("inbox/huge.in")).unwrap().set_len(1 << 40).unwrap();
    spool.run(&["--once"]).exits(1);
    assert!(spool.error("huge.in").contains("limits.file_size"));
}

#[test]
fn only_the_folders_that_flowd_emptied_are_removed() {
    let spool = Spool::new(IMPATIENT);
    fs::create_dir(spool.path("inbox/waiting")).unwrap();
    for side in ["inbox", "outbox"] {
        fs::create_dir_all(spool.path(side).join("emptied-before")).unwrap();
    }
    spool.write("inbox/tiles/a.in", board(1));
    spool.write("inbox/week1/deep/a.in", board(1));
    let _daemon = spool.start();
    spool.expect("tiles/a.in", 1);
    wait_until("they are gone", || !spool.has("inbox/week1") && !spool.has("inbox/emptied-before"));
    assert!(spool.has("inbox/waiting") && spool.has("inbox/tiles"));
}

#[test]
fn an_empty_folder_stays_while_the_one_beside_it_is_being_filled() {
    let spool = Spool::new("[service]\npatience = '1s'");
    fs::create_dir_all(spool.path("inbox/week1/next")).unwrap();
    spool.put("week1/now/a.in", board(1));
    spool.put("week2/a.in", board(1));
    let mut upload = fs::File::create(spool.path("inbox/week1/now/.b.in.X7fQ2a")).unwrap();
    let _daemon = spool.start();
    wait_until("the quiet folder is gone", || {
        upload.write_all(b"1").unwrap();
        !spool.has("inbox/week2")
    });
    spool.expect("week1/now/a.in", 1);
    assert!(spool.has("inbox/week1/next"));
    fs::remove_file(spool.path("inbox/week1/now/.b.in.X7fQ2a")).unwrap();
    wait_until("the other is gone", || !spool.has("inbox/week1"));
}
