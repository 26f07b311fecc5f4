//! Odd names work or are clearly refused. Links are not followed, and pipes do not block.

use std::ffi::OsStr;
use std::fs::{self, Permissions};
use std::os::unix::ffi::OsStrExt;
use std::os::unix::fs::{PermissionsExt, symlink};
use std::os::unix::net::UnixListener;
use std::path::Path;

use rustix::fs::{CWD, Mode, mkfifoat};

use super::rig::{Spool, board};

#[test]
fn any_name_with_room_for_its_results_works() {
    let spool = Spool::new("");
    let (longest, deep) = ("n".repeat(243), format!("{0}/{0}/{0}/a.in", "d".repeat(255)));
    let texts = [
        "two words.in",
        "문제/보드.in",
        "棋盘.in",
        "-rf",
        "100%2F%25.in",
        "a\nFORGED\x1b[2J.in",
        &longest,
        &deep,
    ];
    let names = texts
        .map(str::as_bytes)
        .into_iter()
        .chain([&b"\xb9\xae\xff.in"[..]])
        .map(OsStr::from_bytes);
    names.clone().zip(1..).for_each(|(name, tiles)| spool.put(name, board(tiles)));
    let log = spool.run(&["--once"]).exits(0).stderr;
    names.zip(1..).for_each(|(name, tiles)| spool.expect(name, tiles));
    assert!(log.contains(r"a\nFORGED\u{1b}[2J.in") && !log.contains("\nFORGED"), "{log}");
}

#[test]
fn a_name_with_no_room_is_refused_and_kept() {
    let spool = Spool::new("");
    let (input, answer) = ("n".repeat(255), format!("{}.ans", "n".repeat(251)));
    spool.put(&input, board(1));
    spool.put(&answer, "1\n");
    spool.run(&["--once"]);
    let [error, kept] = &spool.files("outbox/.refused")[..] else {
        panic!("not an input and its error")
    };
    let read = |name| spool.read(Path::new("outbox/.refused").join(name));
    assert!(kept.ends_with(&input) && read(kept) == board(1));
    assert!(error.ends_with("error.txt") && read(error).contains("room"));
    assert_eq!(spool.read(format!("outbox/{answer}")), "1\n");
}

#[test]
fn links_pipes_and_sockets_stay_where_they_are_with_a_reason() {
    let spool = Spool::new("");
    spool.write("private/secret.in", board(7));
    fs::set_permissions(spool.path("private/secret.in"), Permissions::from_mode(0o600)).unwrap();
    let _daemon = spool.start();
    symlink(spool.path("private/secret.in"), spool.path("inbox/file-link.in")).unwrap();
    symlink(spool.path("private"), spool.path("inbox/folder-link")).unwrap();
    symlink("/dev/zero", spool.path("inbox/device-link.in")).unwrap();
    fs::hard_link(spool.path("private/secret.in"), spool.path("inbox/hard-link.in")).unwrap();
    mkfifoat(CWD, spool.path("inbox/pipe.in"), Mode::RWXU).unwrap();
    let _socket = UnixListener::bind(spool.path("inbox/socket.in")).unwrap();
    spool.put("good.in", board(1));
    spool.expect("good.in", 1);
    for name in
        ["file-link.in", "folder-link", "device-link.in", "hard-link.in", "pipe.in", "socket.in"]
    {
        spool.wait_until_waiting(name, "unfit");
        assert!(spool.read("log").contains(&format!("{name} stays in the inbox: ")));
    }
    assert_eq!(spool.files("outbox").len(), 3);
    assert!(spool.has("private/secret.in"));

    spool.put("pipe.in", board(2));
    spool.expect("pipe.in", 2);
}

#[test]
fn a_link_in_the_outbox_is_set_aside_and_not_written_through() {
    let spool = Spool::new("");
    spool.write("elsewhere/keep", "untouched");
    fs::create_dir(spool.path("outbox")).unwrap();
    symlink(spool.path("elsewhere"), spool.path("outbox/w")).unwrap();
    symlink(spool.path("elsewhere/keep"), spool.path("outbox/a.in.result.txt")).unwrap();
    spool.put("w/a.in", board(1));
    spool.put("a.in", board(2));
    spool.run(&["--once"]).exits(0);
    spool.expect("w/a.in", 1);
    spool.expect("a.in", 2);
    assert_eq!(spool.files("elsewhere"), [Path::new("keep")]);
    assert_eq!(spool.read("elsewhere/keep"), "untouched");
}

#[test]
fn a_made_up_claim_cannot_name_a_place_outside_the_outbox() {
    let spool = Spool::new("");
    spool.write("inbox/.flowd/claim-1 ..%2Fescaped.in", board(1));
    spool.write("inbox/.flowd/claim-2 .flowd%2Fdeaths", board(1));
    spool.run(&["--once"]).exits(0);
    assert!(!spool.has("escaped.in") && spool.files("outbox").is_empty());
    assert_eq!(spool.read("outbox/.flowd/deaths"), "");
}
