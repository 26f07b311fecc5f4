//! One job's trouble, time or size is its own.

use std::fs;

use rustix::process::Signal;

use super::rig::{Spool, board, drifting_board, endless_board};
use crate::support::wait_until;

#[test]
fn a_time_limit_costs_one_job() {
    let spool = Spool::new("time_limit = '300ms'\nworkers = 1");
    spool.put("slow.in", endless_board());
    spool.put("quick.in", board(1));
    spool.run(&["--once"]).exits(1);
    assert!(spool.error("slow.in").contains("time limit of 300ms"));
    spool.expect("quick.in", 1);
}

#[test]
#[cfg(debug_assertions)]
fn a_panic_costs_one_job() {
    let spool = Spool::new("workers = 1");
    let _daemon = spool.spawn(spool.command(&[]).env("FLOWD_PANIC_ON", "cursed.in"));
    // More panics than there are workers.
    for tiles in 1..=3 {
        spool.put("cursed.in", board(tiles));
        wait_until("it is refused", || spool.status()["totals"]["refused"] == tiles);
    }
    assert!(spool.error("cursed.in").contains("bug"));
    spool.put("next.in", board(1));
    spool.expect("next.in", 1);
}

#[test]
#[cfg(debug_assertions)]
fn a_file_that_aborts_the_process_ends_with_an_error() {
    let spool = Spool::new("");
    (1..=20).for_each(|tiles| spool.put(format!("{tiles}.in"), board(tiles)));
    let run =
        || spool.spawn(spool.command(&["--once"]).env("FLOWD_ABORT_ON", "7.in")).wait().code();
    assert_eq!([(); 7].map(|()| run()), [None, None, None, None, None, None, Some(1)]);
    assert!(spool.error("7.in").contains("killed 6 times"));
    (1..=20)
        .filter(|&tiles| tiles != 7)
        .for_each(|tiles| spool.expect(format!("{tiles}.in"), tiles));

    spool.put("7.in", board(7));
    spool.run(&["--once"]).exits(0);
    spool.expect("7.in", 7);
}

#[test]
fn only_kills_count_against_a_file_and_a_suspect_runs_alone() {
    let spool = Spool::new("workers = 2");
    spool.put("a.in", endless_board());
    spool.put("b.in", endless_board());
    for signal in [Signal::TERM, Signal::INT, Signal::TERM, Signal::KILL] {
        let mut daemon = spool.start();
        ["a.in", "b.in"].iter().for_each(|name| spool.wait_until_running(name));
        daemon.signal(signal);
        assert_eq!(daemon.wait().success(), signal != Signal::KILL);
    }
    // As the kernel does to a process that takes too much memory. Each file needs two deaths more.
    for _ in 0..4 {
        let _killed_on_drop = spool.start();
        wait_until("one has been running for a while", || {
            spool.status()["jobs"][0]["seconds"].as_f64() > Some(0.3)
        });
        assert_eq!(spool.status()["jobs"].as_array().unwrap().len(), 1);
    }
    spool.run(&["--once"]).exits(1);
    assert!(spool.error("a.in").contains("killed") && spool.error("b.in").contains("killed"));
}

#[test]
fn a_small_file_is_answered_while_every_worker_is_on_a_long_job() {
    let spool = Spool::new("workers = 1");
    let _daemon = spool.start();
    spool.put("large.in", endless_board());
    spool.wait_until_running("large.in");
    // Small enough for the reserved worker to try, and far too slow for it.
    let sly = drifting_board(280);
    spool.put("sly.in", &sly);
    wait_until("it has been tried", || !spool.has("inbox/sly.in"));
    spool.wait_until_waiting("sly.in", "turn");
    spool.put("small.in", board(10));
    spool.expect("small.in", 10);
    assert!(!spool.has("outbox/large.in") && !spool.has("outbox/sly.in"));
}

#[test]
fn large_jobs_take_turns_with_the_memory() {
    let spool = Spool::new("workers = 2\nservice.memory = '20 MB'");
    let daemon = spool.start();
    spool.put("first.in", endless_board());
    spool.wait_until_running("first.in");
    spool.put("second.in", endless_board());
    spool.wait_until_waiting("second.in", "memory");
    spool.put("small.in", board(1));
    spool.expect("small.in", 1);
    daemon.stop();

    spool.write("config.toml", "workers = 2\nservice.memory = '20 MB'\ntime_limit = '200ms'");
    assert_eq!(spool.spawn(&mut spool.command(&["--once"])).wait().code(), Some(1));
    assert!(["first.in", "second.in"].iter().all(|name| spool.error(name).contains("time limit")));
}

#[test]
fn a_worker_gives_back_the_memory_of_a_large_job() {
    let spool = Spool::new("");
    let daemon = spool.start();
    let megabytes = |field: &str| {
        let status = fs::read_to_string(format!("/proc/{}/status", daemon.pid())).unwrap();
        let line = status.lines().find_map(|line| line.strip_prefix(field)).unwrap();
        line.trim_end_matches("kB").trim().parse::<u64>().unwrap() / 1024
    };
    const NODES: usize = 500_000;
    let arcs: String = (1..NODES).map(|node| format!("a {node} {} 7\n", node + 1)).collect();
    let path = format!("p max {NODES} {}\nn 1 s\nn {NODES} t\n{arcs}", NODES - 1);
    for version in 1..=2 {
        spool.put("large.max", &path);
        wait_until("it is done", || spool.status()["totals"]["solved"] == version);
    }
    assert!(megabytes("VmHWM:") > 40, "the job was not large");
    assert!(megabytes("RssAnon:") < 10, "{} MB were kept", megabytes("RssAnon:"));
}
