//! How `flowd solve` and `flowd verify` find a problem's files and settings.

use serde_json::Value;

use super::workbooks::zipped;
use crate::support::Sandbox;

const ARCS: &str = "from,to,capacity,cost\na,b,9,2\n";
const RING: &str = "from,to,capacity\nOslo,Bergen,2\nBergen,7,3\n7,Oslo,4\n";

fn nodes(amount: u32) -> String {
    format!("node,supply\na,{amount}\nb,-{amount}\n")
}

#[track_caller]
fn values(sandbox: &Sandbox, args: &[&str]) -> String {
    sandbox.run(&[&["solve", "--table"], args].concat()).exits(0).stdout.replace('\t', " ")
}

#[test]
fn loose_files_join_only_if_their_names_match() {
    let sandbox = Sandbox::new();
    for (name, content) in [
        ("x_arcs", ARCS),
        ("y_arcs", ARCS),
        ("z_arcs", ARCS),
        ("x_nodes", &nodes(1)),
        ("y_nodes", &nodes(3)),
    ] {
        sandbox.write(format!("{name}.csv"), content);
    }
    let all = ["y_nodes.csv", "x_arcs.csv", "z_arcs.csv", "y_arcs.csv", "x_nodes.csv"];
    assert_eq!(values(&sandbox, &all), "x_arcs.csv 2\nz_arcs.csv 18\ny_arcs.csv 6\n");
    assert_eq!(values(&sandbox, &["y_arcs.csv"]), "y_arcs.csv 6\n");
    assert_eq!(values(&sandbox, &["."]), "./x_arcs.csv 2\n./y_arcs.csv 6\n./z_arcs.csv 18\n");
}

#[test]
fn two_plans_for_the_same_days_or_shops_stay_apart() {
    let sandbox = Sandbox::new();
    let days = "Name,Mon,Tue,Max shifts";
    sandbox.write("rotas/bar.csv", format!("{days}\nAnn,Y,Y,2\nBen,N,Y,1\nStaff needed,1,2,\n"));
    sandbox.write("rotas/shop.csv", format!("{days}\nCy,Y,N,1\nDi,Y,Y,1\nStaff needed,1,1,\n"));
    assert_eq!(values(&sandbox, &["rotas"]), "rotas/bar.csv 3\nrotas/shop.csv 2\n");
    let shops = "Cost,Hull,York,Capacity";
    sandbox.write("plans/own.csv", format!("{shops}\nA,1,2,50\nB,3,4,50\nDemand,10,20,\n"));
    sandbox.write("plans/hired.csv", format!("{shops}\nC,5,6,50\nD,7,8,50\nDemand,10,20,\n"));
    assert_eq!(values(&sandbox, &["plans"]), "plans/hired.csv 170\nplans/own.csv 50\n");
}

#[test]
fn an_archive_of_tables_is_one_problem() {
    let sandbox = Sandbox::new();
    sandbox.write(
        "net.zip",
        zipped(&[("net/one.csv".into(), ARCS.into()), ("net/two.csv".into(), nodes(4))]),
    );
    assert_eq!(values(&sandbox, &["net.zip"]), "net.zip/net/one.csv 8\n");
    sandbox.write("r.json", sandbox.run(&["solve", "--format", "json", "net.zip"]).exits(0).stdout);
    sandbox.run(&["verify", "net.zip", "r.json"]).exits(0);
}

#[test]
fn a_damaged_archive_beside_tables_is_named() {
    let sandbox = Sandbox::new();
    sandbox.write("plans/roads.csv", "from,to,capacity\ns,t,4\n");
    sandbox.write("plans/cut.zip", &zipped(&[("a.csv".into(), "from,to".into())])[..40]);
    let run = sandbox.run(&["solve", "--format", "value", "plans"]).exits(1);
    assert!(run.stdout.contains('4') && run.stderr.contains("cut.zip"), "{}", run.stderr);
}

#[test]
fn the_nearest_setting_wins_and_the_search_stops_at_what_was_named() {
    let sandbox = Sandbox::new();
    sandbox.write("top/net/ring.csv", RING);
    sandbox.write("top/flowd.toml", "[table]\nsource = 'Oslo'\nsink = 'Bergen'\n");
    assert_eq!(values(&sandbox, &["top"]), "top/net/ring.csv 2\n");
    sandbox.run(&["solve", "top/net/ring.csv"]).exits(1);
    sandbox.write("top/net/ring.csv.flowd.toml", "[table]\nsource = 'Bergen'\nsink = 7\n");
    assert_eq!(values(&sandbox, &["top"]), "top/net/ring.csv 3\n");
    assert_eq!(
        values(&sandbox, &["top", "--set", "table.source=7", "--set", "table.sink=Oslo"]),
        "top/net/ring.csv 4\n"
    );
    let run = sandbox.run(&["solve", "top", "--set", "table.sorce=7"]).exits(2);
    assert!(run.stderr.contains("unknown key `sorce`"), "{run:?}");
}

#[test]
fn the_lines_that_a_question_shows_settle_it() {
    let sandbox = Sandbox::new();
    sandbox.write("ring.csv", RING);
    let asked = sandbox.run(&["solve", "ring.csv"]).exits(1).stderr;
    sandbox.write("flowd.toml", &asked[asked.find("[table]").unwrap()..]);
    assert_eq!(values(&sandbox, &["ring.csv"]), "ring.csv 2\n");
}

#[test]
fn verify_finds_the_companions_and_settings_that_a_result_names() {
    let sandbox = Sandbox::new();
    sandbox.write("net/one.csv", ARCS);
    sandbox.write("net/two.csv", nodes(4));
    let solve = ["solve", "--format", "json", "net", "--set", "table.maximize=true"];
    sandbox.write("r.json", sandbox.run(&solve).exits(0).stdout);
    let said = sandbox.run(&["verify", "net/one.csv", "r.json"]).exits(0).stdout;
    assert!(
        said.contains("is 8\n") && said.contains("two.csv") && said.contains("maximize = true"),
        "{said}"
    );
    sandbox.write("net/two.csv", nodes(5));
    sandbox.run(&["verify", "net/one.csv", "r.json"]).exits(1);
}

#[test]
fn a_file_of_another_kind_stays_that_kind_under_a_tables_name() {
    let sandbox = Sandbox::new();
    sandbox.write("cses-1694/edges.csv", "3,2\n1,2,4\n2,3,3\n");
    sandbox.write("dimacs.csv", "p max 2 1\nn 1 s\nn 2 t\na 1 2 5\n");
    assert_eq!(
        values(&sandbox, &["cses-1694/edges.csv", "dimacs.csv"]),
        "cses-1694/edges.csv 3\ndimacs.csv 5\n"
    );
    sandbox.write("cses-1694/cut.csv", "3,3\n1,2,4\n2,3,3\n");
    assert!(
        sandbox.run(&["solve", "cses-1694/cut.csv"]).exits(1).stderr.contains("read as cses-1694")
    );
}

#[test]
fn json_for_several_files_names_each() {
    let sandbox = Sandbox::new();
    sandbox.write("a \"b\".max", "p max 2 1\nn 1 s\nn 2 t\na 1 2 5\n");
    sandbox.write("t.csv", ARCS);
    let lines = sandbox.run(&["solve", "--format", "json", "a \"b\".max", "t.csv"]).exits(0).stdout;
    let results: Vec<Value> =
        lines.lines().map(|line| serde_json::from_str(line).unwrap()).collect();
    let found: Vec<_> = results
        .iter()
        .map(|it| (it["file"].as_str().unwrap(), it["value"].as_i64().unwrap()))
        .collect();
    assert_eq!(found, [("a \"b\".max", 5), ("t.csv", 18)]);
}

#[test]
fn bytes_that_are_not_utf_8_need_their_encoding() {
    let sandbox = Sandbox::new();
    sandbox.write(
        "t.csv",
        b"from,to,capacity\ns,Malm\xf6,1\ns,Malm\xf8,5\nMalm\xf6,t,9\nMalm\xf8,t,2\n",
    );
    assert!(
        sandbox.run(&["solve", "t.csv"]).exits(1).stderr.contains("encoding = \"windows-1252\"")
    );
    assert_eq!(values(&sandbox, &["t.csv", "--set", "table.encoding=windows-1252"]), "t.csv 3\n");
}

#[test]
fn the_sample_workbook_has_its_answer() {
    // As SciPy's linear programming finds it.
    let sample = concat!(env!("CARGO_MANIFEST_DIR"), "/samples/tables/plan.xlsx");
    assert_eq!(
        Sandbox::new().run(&["solve", "--format", "value", sample]).exits(0).stdout,
        "858.5\n"
    );
}
