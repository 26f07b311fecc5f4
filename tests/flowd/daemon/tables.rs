//! Tables and settings may come in any order, and a change to one leaves no stale result.

use std::collections::BTreeMap;
use std::fs;
use std::path::PathBuf;

use serde_json::Value;

use super::crashes::kill_at_every_step;
use super::rig::{PATIENT, Spool, board, endless_board};
use super::suites::zip;
use crate::support::wait_until;

const LANES: &str = "from,to,capacity,cost\nMill,Shop,5,2\nMill,Depot,9,3\nDepot,Shop,9,1\n";
/// Without a source and a sink, nothing says which way anything should go.
const RING: &str = "from,to,capacity\nA,B,3\nB,C,5\nC,A,7\n";
const ROSTER: &str = "Name,Email\nAda,ada@example.org\nBo,bo@example.org\n";

/// The first five units cost 2 each on `LANES`, and the rest 4.
fn sites(amount: u32) -> String {
    format!("node,supply,demand\nMill,{amount},0\nDepot,0,0\nShop,0,{amount}\n")
}

fn ends(source: &str, sink: &str) -> String {
    format!("[table]\nsource = '{source}'\nsink = '{sink}'\n")
}

fn value(spool: &Spool, name: &str) -> Option<String> {
    let json = fs::read(spool.path(format!("outbox/{name}.result.json"))).ok()?;
    Some(serde_json::from_slice::<Value>(&json).unwrap()["value"].to_string().replace('"', ""))
}

#[track_caller]
fn expect_value(spool: &Spool, name: &str, expected: u32) {
    wait_until(&format!("{name} is {expected}"), || {
        value(spool, name) == Some(expected.to_string())
    });
    assert!(!spool.has(format!("outbox/{name}.error.txt")));
}

/// Every file but the JSON, which holds times.
fn outbox(spool: &Spool) -> BTreeMap<PathBuf, String> {
    let content = |name: &PathBuf| match name.extension().is_some_and(|ending| ending == "json") {
        true => String::new(),
        false => spool.read(spool.path("outbox").join(name)),
    };
    spool.files("outbox").iter().map(|name| (name.clone(), content(name))).collect()
}

#[test]
fn a_table_gets_a_plan_in_every_format() {
    let spool = Spool::new("");
    spool.put("roads.csv", "from,to,capacity\nOslo,Voss,3\nVoss,Bergen,2\n");
    spool.run(&["--once"]).exits(0);
    expect_value(&spool, "roads.csv", 2);
    for ending in ["txt", "csv", "svg"] {
        assert!(
            spool.read(format!("outbox/roads.csv.result.{ending}")).contains("Voss"),
            "{ending}"
        );
    }
}

#[test]
fn every_order_of_arrival_gives_the_same_outbox() {
    let files = [
        ("plan/lanes.csv", LANES.to_owned()),
        ("plan/sites.csv", sites(20)),
        ("plan/flowd.toml", "[table]\nshortage = 'allow'\n".into()),
    ];
    let together = Spool::new("");
    files.iter().for_each(|(name, content)| together.put(name, content));
    together.run(&["--once"]).exits(0);
    // The lanes carry only 5 + 9.
    expect_value(&together, "plan/lanes.csv", 5 * 2 + 9 * 4);
    for order in [[0, 1, 2], [0, 2, 1], [1, 0, 2], [1, 2, 0], [2, 0, 1], [2, 1, 0]] {
        let spool = Spool::new("");
        for index in order {
            spool.put(files[index].0, &files[index].1);
            spool.run(&["--once"]);
        }
        assert_eq!(outbox(&spool), outbox(&together), "{order:?}");
    }
}

#[test]
fn a_lone_companion_has_an_error_until_the_other_table_comes() {
    let spool = Spool::new("");
    let _daemon = spool.start();
    spool.put("x_nodes.csv", sites(7));
    spool.error("x_nodes.csv");
    spool.put("y_arcs.csv", LANES);
    spool.wait_for("outbox/y_arcs.csv.result.json");
    spool.wait_until_idle();
    assert!(spool.has("outbox/x_nodes.csv.error.txt"), "loose tables need matching names");
    spool.put("x_arcs.csv", LANES);
    expect_value(&spool, "x_arcs.csv", 18);
    spool.wait_until_idle();
    assert!(!spool.has("outbox/x_nodes.csv.error.txt"));
}

#[test]
fn a_changed_companion_or_setting_changes_the_result() {
    let spool = Spool::new("");
    let _daemon = spool.start();
    spool.put("plan/lanes.csv", LANES);
    for (amount, cost) in [(7, 18), (3, 6), (7, 18)] {
        spool.put("plan/sites.csv", sites(amount));
        expect_value(&spool, "plan/lanes.csv", cost);
    }
    spool.put("deep/down/ring.csv", RING);
    assert!(spool.error("deep/down/ring.csv").contains("source = "));
    let settings = [
        ("flowd.toml", ends("A", "B"), 3),
        ("deep/flowd.toml", ends("B", "C"), 5),
        ("deep/down/ring.csv.flowd.toml", ends("C", "A"), 7),
    ];
    for (name, text, flow) in settings {
        spool.put(name, text);
        expect_value(&spool, "deep/down/ring.csv", flow);
    }
}

#[test]
fn what_a_drop_does_not_bear_on_is_not_solved_again() {
    let spool = Spool::new("");
    spool.put("week/lanes.csv", LANES);
    spool.put("week/sites.csv", sites(7));
    spool.put("week/board.in", board(2));
    spool.run(&["--once"]).exits(0);
    let results = || {
        ["lanes.csv", "board.in"].map(|name| spool.read(format!("outbox/week/{name}.result.json")))
    };
    let before = results();
    spool.put("week/sites.csv", sites(7));
    spool.put("week/ring.csv", RING);
    spool.put("week/ring.csv.flowd.toml", ends("A", "B"));
    spool.run(&["--once"]).exits(0);
    expect_value(&spool, "week/ring.csv", 3);
    assert_eq!(results(), before);
}

#[test]
fn a_review_after_a_crash_never_puts_an_old_version_over_a_claimed_one() {
    let spool = Spool::new("");
    spool.write("outbox/net.csv", "from,to,capacity\ns,t,1\n");
    spool.write("outbox/.flowd/claim-1 net.csv", "from,to,capacity\ns,t,2\n");
    spool.write("outbox/.flowd/review-due", "");
    // The claim is found while a review that had not waited would be linking the old version.
    let work = format!("-P{}", spool.path("outbox/.flowd").display());
    let delays = ["-einject=getdents64:delay_enter=200ms", "-einject=linkat:delay_enter=700ms"];
    let strace = [&["strace", "-fo/dev/null", &work][..], &delays].concat();
    let Some(mut slowed) = spool.through(&strace, &["--once"]) else { return };
    assert_eq!(spool.spawn(&mut slowed).wait().code(), Some(0));
    assert_eq!(value(&spool, "net.csv").as_deref(), Some("2"));
}

#[test]
fn kills_during_reviews_do_not_add_up_against_a_table() {
    let spool = Spool::new("");
    spool.put("plan/lanes.csv", LANES);
    spool.put("plan/sites.csv", sites(7));
    spool.run(&["--once"]).exits(0);
    let table = format!("-P{}", spool.path("outbox/plan/lanes.csv").display());
    let strace = ["strace", "-fo/dev/null", &table, "-einject=read:signal=KILL:when=2"];
    for _ in 0..3 {
        spool.write("outbox/.flowd/review-due", "");
        for _ in 0..3 {
            let Some(mut doomed) = spool.through(&strace, &["--once"]) else { return };
            assert_eq!(spool.spawn(&mut doomed).wait().code(), None);
        }
        spool.run(&["--once"]).exits(0);
        expect_value(&spool, "plan/lanes.csv", 18);
    }
}

#[test]
fn settings_that_come_during_a_solve_apply_to_it() {
    let spool = Spool::new("time_limit = '3s'");
    let _daemon = spool.start();
    spool.put("a.in", endless_board());
    wait_until("it is being solved", || spool.status()["jobs"][0]["stage"] == "solving");
    spool.put("flowd.toml", "[grade]\nkind = 'dimacs-max'");
    spool.wait_for("outbox/flowd.toml");
    spool.wait_for("outbox/a.in.error.txt");
    spool.wait_until_idle();
    assert!(spool.error("a.in").contains("`p max"), "{}", spool.error("a.in"));
}

#[test]
fn broken_settings_get_an_error_and_cost_other_kinds_nothing() {
    let spool = Spool::new("");
    spool.put("a.in", board(2));
    spool.run(&["--once"]).exits(0);
    spool.put("flowd.toml", "[table]\nsource = Oslo\n");
    spool.run(&["--once"]).exits(1);
    assert!(spool.error("flowd.toml").starts_with("flowd.toml:2:"));
    spool.expect("a.in", 2);
}

#[test]
fn a_roster_is_only_moved_in_a_suite_whichever_comes_first() {
    let spool = Spool::new("");
    spool.put("hw/roster.csv", ROSTER);
    spool.run(&["--once"]).exits(1);
    spool.error("hw/roster.csv");
    spool.put("hw/data/a.in", board(1));
    spool.put("hw/data/a.ans", "1\n");
    spool.put("hw/data/names.csv", ROSTER);
    spool.run(&["--once"]).exits(0);
    assert!(spool.has("outbox/hw/data/names.csv"));
    assert!(spool.files("outbox").iter().all(|name| !name.to_str().unwrap().contains(".error.")));
}

#[test]
fn the_tables_of_an_archive_are_one_problem() {
    let spool = Spool::new("");
    for (amount, cost) in [(7, 18), (7, 18), (3, 6)] {
        spool.put("plan.zip", zip(&[("lanes.csv", LANES), ("sites.csv", &sites(amount))]));
        spool.run(&["--once"]).exits(0);
        expect_value(&spool, "plan/lanes.csv", cost);
    }
}

#[test]
fn a_workbook_that_is_cut_off_waits_for_the_rest() {
    let spool = Spool::new(PATIENT);
    let _daemon = spool.start();
    spool.put("plan.xlsx", &zip(&[("xl/workbook.xml", "<workbook/>")])[..50]);
    spool.wait_until_waiting("plan.xlsx", "unfinished");
}

#[test]
fn a_changed_companion_survives_a_kill_at_every_step() {
    let prepare = |spool: &Spool| {
        spool.put("plan/lanes.csv", LANES);
        spool.put("plan/sites.csv", sites(3));
        spool.run(&["--once"]).exits(0);
        spool.put("plan/sites.csv", sites(7));
    };
    kill_at_every_step(prepare, |spool| {
        assert_eq!(value(spool, "plan/lanes.csv").as_deref(), Some("18"));
        assert_eq!(spool.read("outbox/plan/sites.csv"), sites(7));
        assert!(spool.replaced("lanes.csv").is_empty() && !spool.replaced("sites.csv").is_empty());
    });
}

#[test]
#[cfg(debug_assertions)]
fn a_table_that_kills_flowd_ends_with_an_error() {
    let spool = Spool::new("");
    spool.put("lanes.csv", LANES);
    let run = || spool.command(&["--once"]).env("FLOWD_ABORT_ON", "lanes.csv").output().unwrap();
    assert_eq!((0..10).find_map(|_| run().status.code()), Some(1));
    assert!(spool.error("lanes.csv").contains("killed"));
}

#[test]
fn a_link_in_the_outbox_keeps_no_table_from_its_result() {
    let spool = Spool::new("");
    fs::create_dir_all(spool.path("outbox/plan")).unwrap();
    std::os::unix::fs::symlink("lanes.csv", spool.path("outbox/plan/latest.csv")).unwrap();
    spool.put("plan/lanes.csv", LANES);
    spool.put("plan/sites.csv", sites(7));
    spool.run(&["--once"]).exits(0);
    expect_value(&spool, "plan/lanes.csv", 18);
}

#[test]
fn an_identical_table_is_logged_and_counted() {
    let spool = Spool::new("");
    let publish = || {
        spool.put("lanes.csv", LANES);
        spool.run(&["--once"]).exits(0).stderr
    };
    assert!(publish().contains("1 solved, 0 refused, 0 moved"));
    let again = publish();
    assert!(again.contains("results still hold") && again.contains("1 moved"), "{again}");
}

#[test]
fn once_ends_though_a_review_waits_for_a_file_that_cannot_be_published() {
    let spool = Spool::new("");
    spool.put("plan/ring.csv", RING);
    spool.run(&["--once"]).exits(1);
    spool.put("flowd.toml", ends("A", "C"));
    let script = "mount --bind -o ro outbox/plan outbox/plan && exec \"$0\" --once";
    let claim = spool.path("outbox/.flowd/claim-1 plan%2Fring.csv");
    fs::hard_link(spool.path("outbox/plan/ring.csv"), claim).unwrap();
    for _ in 0..2 {
        let Some(mut once) = spool.through(&["unshare", "-Urm", "sh", "-c", script], &[]) else {
            return;
        };
        assert_eq!(spool.spawn(&mut once).wait().code(), Some(2));
    }
    spool.run(&["--once"]).exits(0);
    expect_value(&spool, "plan/ring.csv", 3);
}

#[test]
#[cfg(debug_assertions)]
fn a_panic_in_a_review_is_an_error_and_does_not_come_again() {
    let spool = Spool::new("");
    spool.put("plan/lanes.csv", LANES);
    let run = || spool.command(&["--once"]).env("FLOWD_PANIC_ON", "plan/*").output().unwrap();
    assert_eq!([run(), run()].map(|run| run.status.code()), [Some(1), Some(0)]);
}
