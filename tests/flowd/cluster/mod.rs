//! Long jobs on other machines. Whatever fails, every input gets exactly one right result.

mod rig;

use std::io::Write;
use std::net::TcpStream;

use cluster::Solve;
use problems::job::Failure;
use problems::refusal::{Cause, Refusal};
use serde_json::Value;

use crate::daemon::rig::{Spool, board, drifting_board};
use crate::support::{Sandbox, wait_until};
use rig::{LONG, Server, wait_for_workers, wait_until_held, worker};

#[track_caller]
fn expect_one_result(spool: &Spool, name: &str) {
    spool.expect(name, LONG);
    spool.wait_until_idle();
    assert!(spool.files("outbox/.replaced").is_empty());
    assert_eq!(spool.status()["totals"]["solved"], 1);
}

#[test]
fn long_jobs_go_to_a_worker_and_the_outbox_is_the_same() {
    let Some(server) = Server::start(&[]) else { return };
    let lanes: String =
        (0..30_000).map(|via| format!("Oslo,n{via},2\nn{via},Bergen,1\n")).collect();
    let files = [
        ("large.in", board(LONG)),
        ("slow.in", drifting_board(150)),
        ("small.in", board(1)),
        ("lanes.csv", format!("from,to,capacity\n{lanes}Bergen,Oslo,1\n")),
        ("lanes.csv.flowd.toml", "[table]\nsource = 'Oslo'\nsink = 'Bergen'".into()),
    ];
    let (alone, spool) = (Spool::new(""), server.spool());
    let (_daemon, _worker) = (spool.start(), worker(&spool));
    wait_for_workers(&spool, 1);
    for (name, content) in files.iter().rev() {
        alone.put(name, content);
        spool.put(name, content);
    }
    alone.run(&["--once"]).exits(0);
    wait_until("all are solved", || spool.status()["totals"]["solved"] == 4);
    wait_until("three were solved by the worker", || spool.status()["workers"][0]["solved"] == 3);
    assert!(!spool.read("log").contains("solving it here"));
    assert_eq!(spool.files("outbox"), alone.files("outbox"));
    for name in alone.files("outbox") {
        let timeless = |spool: &Spool| {
            let text = spool.read(spool.path("outbox").join(&name));
            let Ok(Value::Object(mut result)) = serde_json::from_str(&text) else { return text };
            result.remove("seconds");
            Value::Object(result).to_string()
        };
        assert!(timeless(&spool) == timeless(&alone), "{name:?} differs");
    }
}

#[test]
fn without_a_worker_or_a_server_the_daemon_solves_and_says_so() {
    let Some(mut server) = Server::start(&[]) else { return };
    let spool = server.spool();
    let _daemon = spool.start();
    spool.put("a.in", board(LONG));
    spool.expect("a.in", LONG);
    assert!(spool.run(&["status"]).exits(0).stdout.contains("solving locally, since no worker"));
    let _staller = server.staller();
    wait_for_workers(&spool, 1);
    spool.put("b.in", board(LONG));
    wait_until_held(&spool, "b.in");
    spool.wait_until_waiting("b.in", "cluster");
    server.kill();
    spool.expect("b.in", LONG);
    assert!(spool.run(&["status"]).stdout.contains("solving locally, since the server"));
}

#[test]
fn a_job_outlives_its_server_and_the_store() {
    for loses_store in [false, true] {
        let Some(mut server) = Server::start(&[]) else { return };
        let spool = server.spool();
        let (_daemon, staller) = (spool.start(), server.staller());
        wait_for_workers(&spool, 1);
        spool.put("a.in", board(LONG));
        wait_until_held(&spool, "a.in");
        let _worker = worker(&spool);
        wait_for_workers(&spool, 2);
        if loses_store {
            server.lose_store();
        }
        server.restart();
        drop(staller);
        expect_one_result(&spool, "a.in");
        spool.put("b.in", board(LONG + 1));
        spool.expect("b.in", LONG + 1);
    }
}

#[test]
fn a_job_outlives_its_daemon() {
    let Some(server) = Server::start(&[]) else { return };
    let spool = server.spool();
    let (daemon, staller) = (spool.start(), server.staller());
    wait_for_workers(&spool, 1);
    spool.put("a.in", board(LONG));
    wait_until_held(&spool, "a.in");
    drop((daemon, staller));
    let (_worker, _daemon) = (worker(&spool), spool.start());
    expect_one_result(&spool, "a.in");
}

#[test]
#[cfg(debug_assertions)]
fn a_dead_workers_job_goes_to_another() {
    let Some(server) = Server::start(&[]) else { return };
    let spool = server.spool();
    let _daemon = spool.start();
    let mut doomed = spool.spawn(spool.command(&["worker"]).env("FLOWD_ABORT_ON", "a.in"));
    wait_for_workers(&spool, 1);
    spool.put("a.in", board(LONG));
    assert_eq!(doomed.wait().code(), None);
    let _worker = worker(&spool);
    expect_one_result(&spool, "a.in");
}

#[test]
#[cfg(debug_assertions)]
fn a_job_that_kills_its_workers_ends_with_an_error() {
    let Some(server) = Server::start(&[]) else { return };
    let spool = server.spool();
    let _daemon = spool.start();
    let start = |_| spool.spawn(spool.command(&["worker"]).env("FLOWD_ABORT_ON", "a.in"));
    let _workers: Vec<_> = (0..cluster::DEATHS + 2).map(start).collect();
    wait_for_workers(&spool, cluster::DEATHS + 2);
    spool.put("a.in", board(LONG));
    assert!(spool.error("a.in").contains("workers were killed"));
}

#[test]
fn a_worker_that_lies_only_wastes_time() {
    let lies: [Solve; 3] = [
        |order, limits, stop| {
            let truth = String::from_utf8(order.solve(limits, stop)?).unwrap();
            Ok(truth.replacen(&LONG.to_string(), &(LONG + 1).to_string(), 1).into())
        },
        |_, _, _| Ok(b"\xff{".into()),
        |_, _, _| Err(Failure::Refused(Refusal::of_file(Cause::Malformed, "it is no board"))),
    ];
    for lie in lies {
        let Some(server) = Server::start(&[]) else { return };
        let spool = server.spool();
        let (_liar, _daemon) = (server.impostor(lie), spool.start());
        wait_for_workers(&spool, 1);
        let name = spool.status()["workers"][0]["name"].as_str().unwrap().to_owned();
        spool.put("a.in", board(LONG));
        expect_one_result(&spool, "a.in");
        assert!(
            spool
                .read("log")
                .lines()
                .any(|line| line.contains(&name) && line.ends_with("solving it here"))
        );
    }
}

#[test]
fn a_job_that_the_server_cannot_hold_leaves_room_for_the_next() {
    let folder = Sandbox::new();
    folder.write("small.conf", "jetstream { max_file_store: 2MB }");
    let Some(mut server) = Server::start(&["-c", folder.path("small.conf").to_str().unwrap()])
    else {
        return;
    };
    let spool = server.spool();
    let (_daemon, _worker) = (spool.start(), worker(&spool));
    wait_for_workers(&spool, 1);
    spool.put("wide.in", "# a comment\n".repeat(200_000) + &board(1));
    spool.wait_for_log("the server cannot hold a job");
    assert!(
        spool.run(&["status"]).stdout.contains("solving locally, since the server cannot hold")
    );
    spool.wait_for("outbox/wide.in.result.json");
    // Server 2.9.10 counts what was purged until it restarts.
    server.restart();
    let mut names = (0..).map(|number| format!("{number}.in"));
    wait_until("a job reaches the worker again", || {
        let name = names.next().unwrap();
        spool.put(&name, board(LONG));
        spool.expect(&name, LONG);
        spool.status()["workers"][0]["solved"].as_u64() > Some(0)
    });
}

#[test]
fn a_worker_declines_a_job_of_another_version() {
    let Some(server) = Server::start(&[]) else { return };
    let spool = server.spool();
    let _worker = worker(&spool);
    let ticket = r#"{"version":99,"job":"a","shape":"new"}"#;
    let mut daemon = TcpStream::connect(("127.0.0.1", server.port)).unwrap();
    daemon.write_all(b"CONNECT {\"verbose\":false}\r\n").unwrap();
    // It is sent until the worker has made the queue.
    wait_until("it is declined", || {
        write!(daemon, "PUB flowd.jobs {}\r\n{ticket}\r\n", ticket.len()).unwrap();
        spool.read("log").contains("declined a job from another version")
    });
}

#[test]
fn a_password_is_used_and_never_shown() {
    let Some(server) = Server::start(&["--user", "ada", "--pass", "hush@hush"]) else { return };
    let url = |password: &str| server.url().replace("//", &format!("//ada:{password}@"));
    let spool = Spool::new(&format!("[cluster]\nnats = '{}'", url("hush%40hush")));
    let (_daemon, _worker) = (spool.start(), worker(&spool));
    let _stranger = spool.spawn(&mut spool.command(&["worker", "--nats", &url("hush-wrong")]));
    spool.wait_for_log("cannot be reached");
    wait_for_workers(&spool, 1);
    let malformed = spool.run(&["worker", "--nats", "nats://ada:hush@[:"]).exits(2);
    // However this is parsed, it names the test's own server.
    let slashed = format!("{}/hush@127.0.0.1:{}", server.url(), server.port);
    let slashed = spool.run(&["worker", "--nats", &slashed]).exits(2);
    let mut outputs =
        vec![spool.read("log"), spool.status().to_string(), malformed.stderr, slashed.stderr];
    for slip in
        ["[cluster]\nnats = URL", "[cluster]\nurl = 'URL'", "cluster = 'URL'", "password = 'hush'"]
    {
        spool.write("slip.toml", slip.replace("URL", &url("hush")));
        outputs.push(spool.run(&["worker", "--config", "slip.toml"]).exits(2).stderr);
    }
    for shown in outputs {
        assert!(!shown.contains("hush"), "{shown}");
    }
}
