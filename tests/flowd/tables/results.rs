//! The results for a person, and `flowd verify` on them.

use fastrand::Rng;
use serde_json::{Value, json};

use super::oracle::{self, Arc, decimal};
use crate::support::Sandbox;

const TABLEAU: &str = ",Ash,Birch,Supply\nNorth,2,4,20\nSouth,3,1.5,30\nDemand,10,25,\n";
const SHORT: &str = ",Ash,Birch,Supply\nNorth,2,-,20\nSouth,3,1,5\nDemand,10,25,\n";

fn solved(content: &str, format: &str) -> String {
    let sandbox = Sandbox::new();
    sandbox.write("t.csv", content);
    sandbox.run(&["solve", "--format", format, "t.csv"]).exits(0).stdout
}

#[track_caller]
fn has_lines(text: &str, lines: &[&str]) {
    let words = |line: &str| line.split_whitespace().collect::<Vec<_>>().join(" ");
    for line in lines {
        assert!(text.lines().any(|found| words(found).contains(line)), "no `{line}` in\n{text}");
    }
}

#[test]
fn the_text_gives_the_plan_by_name_and_what_is_left() {
    let lines = [
        "The least total cost is 57.5.",
        "North Ash 10 2 20",
        "South Birch 25 1.5 37.5",
        "Left over",
        "North 10 20",
        "South 5 30",
    ];
    has_lines(&solved(TABLEAU, "txt"), &lines);
}

#[test]
fn the_plan_has_only_the_users_own_nodes() {
    let sheet = "from,to,cost\nMill,Hub,1\nHub,Shop,1\nMill,Shop,5\n\n\
        node,supply,demand,capacity\nMill,9,,\nHub,,,4\nShop,,6,\n";
    let text = solved(sheet, "txt");
    has_lines(&text, &["Mill Hub 4 1 4", "Hub handles 4 4", "through Hub 4 3"]);
    assert!(!text.contains("(in)"), "{text}");
}

#[test]
fn a_rota_says_what_it_leaves_unfilled() {
    let text = solved("Name,Mon,Tue,Max shifts\nAna,Y,N,2\nBen,Y,N,2\nStaff needed,2,1,\n", "txt");
    has_lines(&text, &["2 pairs, which is 1 short of what is needed.", "Not filled", "Tue 1 1"]);
}

#[test]
fn the_text_counts_who_got_which_choice() {
    let text = solved("Name,Choice 1,Choice 2\nAl,Art,Go\nBo,Art,Judo\nCy,Judo,Art\n", "txt");
    has_lines(&text, &["Al Go 2", "Choice Got it", "1 2", "2 1"]);
}

#[test]
fn more_flow_is_shown_with_what_it_costs() {
    let text = solved("from,to,capacity,km\ns,a,2,3\na,t,5,4\n", "txt");
    has_lines(&text, &["One more unit sends and costs", "s → a 2 1 7", "column `km` is no cost"]);
}

#[test]
fn the_text_names_the_cut_and_what_played_no_part() {
    let text = solved(
        "from,to,capacity,colour\nOslo,a,2,red\na,Bergen,3,red\nOslo,A,1,red\nA,Bergen,9,red\n",
        "txt",
    );
    has_lines(
        &text,
        &["from Oslo to Bergen is 3.", "column `colour`", "Oslo → a 2 1", "`a` and `A`"],
    );
}

#[test]
fn the_text_points_out_what_may_have_been_meant_otherwise() {
    let text = solved("from,to,capacity,lanes\ns,t,2,3\n\nRoad 7 is closed\n", "txt");
    has_lines(&text, &["the note `Road 7 is closed`"]);
    let text = solved("from,to,capacity,Maut\ns,t,2,3\n", "txt");
    has_lines(&text, &["column `Maut` played no part. If they are the cost"]);
    let text = solved(",Ash,Birch,Supply (t)\nNorth,2,4,20\nDemand (kg),10,5,\n", "txt");
    has_lines(&text, &["The amounts are in `kg` and `t`"]);
}

#[test]
fn a_shortage_says_who_and_why_and_gives_the_best_partial_plan() {
    let lines = [
        "infeasible",
        "delivers 15 at a cost of 25",
        "Birch must get 25 in all, but at most 5",
        "Birch 20 25",
        "South Birch 5 1 5",
    ];
    has_lines(&solved(SHORT, "txt"), &lines);
}

#[test]
fn the_csv_keeps_the_dialect_and_makes_no_formula() {
    let input = "von;nach;Kapazität;Notiz\r\n=A1;@b;1,5;\"x; y\"\r\n@b;-c;2;+1 day\r\n";
    let expected = "\u{feff}von;nach;Kapazität;Notiz;flow;one_more_unit\n'=A1;'@b;1,5;\"x; y\";1,5;0,5\n'@b;'-c;2;'+1 day;1,5;\n";
    assert_eq!(solved(input, "csv"), expected);
}

#[test]
fn the_picture_shows_names_as_text() {
    let picture = solved("from,to,capacity\n<b>&,Bergen,2.5\n", "svg");
    assert!(
        picture.contains("&lt;b&gt;&amp;")
            && picture.contains("2.5/2.5")
            && !picture.contains("<b>")
    );
}

#[test]
fn one_more_unit_is_what_the_optimum_really_gains() {
    let (mut rng, mut full_arcs, mut gains) = (Rng::with_seed(7), 0, 0);
    for _ in 0..12 {
        // Capacities are in halves, so one more unit is two of them and may not all be of use.
        let mut arcs: Vec<Arc> = (0..16)
            .map(|_| (rng.usize(..5), rng.usize(1..6), 5 * rng.i64(1..5), rng.i64(0..9)))
            .collect();
        arcs.push((0, 5, 1000, 50));
        let supplies = [60, 0, 0, 0, 0, -60];
        let rows: String = arcs
            .iter()
            .map(|arc| format!("n{},n{},{},{}\n", arc.0, arc.1, decimal(arc.2, 1), arc.3))
            .collect();
        let csv =
            solved(&format!("from,to,capacity,cost\n{rows}\nnode,supply\nn0,6\nn5,-6\n"), "csv");
        for (number, line) in csv.lines().skip(1).enumerate() {
            let cells: Vec<_> = line.split(',').collect();
            let mut raised = arcs.clone();
            raised[number].2 += 10;
            let gain = oracle::cheapest(&arcs, &supplies).unwrap()
                - oracle::cheapest(&raised, &supplies).unwrap();
            let is_full = cells[4] == cells[2];
            assert_eq!(cells[5], if is_full { decimal(gain, 1) } else { String::new() }, "{line}");
            (full_arcs, gains) =
                (full_arcs + usize::from(is_full), gains + usize::from(is_full && gain > 0));
        }
    }
    assert!(gains > 10 && full_arcs > gains + 5, "{gains} of {full_arcs}");
}

#[test]
fn the_json_has_exact_decimals_and_names() {
    let text = solved("from,to,capacity\nOslo,Bergen,123456789.123456789\n", "json");
    assert!(
        text.contains(r#""value":123456789.123456789,"value_text":"123456789.123456789""#),
        "{text}"
    );
    let result: Value = serde_json::from_str(&text).unwrap();
    assert_eq!((&result["format"], &result["kind"]), (&json!(1), &json!("table")));
    assert_eq!(
        (&result["certificate"]["cut"], &result["read_as"]["sink"]),
        (&json!(["Oslo"]), &json!(["Bergen"]))
    );
}

#[test]
fn verify_refuses_a_result_that_was_changed() {
    let network = "from,to,capacity\ns,a,2\na,t,3\n";
    let dearer = json!({"flow": [5, 0, 5, 25], "plan": []});
    for (input, pointer, wrong, complaint) in [
        (TABLEAU, "/value", json!(57), "value"),
        (TABLEAU, "/value_text", json!("57"), "value_text"),
        (TABLEAU, "/witness/flow/0", json!(9), "`Ash`"),
        (TABLEAU, "/witness", dearer, "reduced cost"),
        (TABLEAU, "/witness/plan/0/to", json!("Birch"), "witness"),
        (TABLEAU, "/certificate/potentials", json!([0, -0.5, 2, 1]), "should give more"),
        (TABLEAU, "/status", json!("infeasible"), "status"),
        (SHORT, "/certificate/stranded", json!(["Ash"]), "stranded"),
        (SHORT, "/witness/delivered", json!(16), "amount"),
        (network, "/certificate/cut", json!(["s", "a"]), "cut"),
        (network, "/certificate/cut", json!([]), "cut"),
        (network, "/witness/flow", json!([3, 3]), "bounds"),
    ] {
        let sandbox = Sandbox::new();
        sandbox.write("t.csv", input);
        let mut result: Value = serde_json::from_str(&solved(input, "json")).unwrap();
        sandbox.write("r.json", result.to_string());
        sandbox.run(&["verify", "t.csv", "r.json"]).exits(0);
        *result.pointer_mut(pointer).unwrap() = wrong;
        sandbox.write("r.json", result.to_string());
        let run = sandbox.run(&["verify", "t.csv", "r.json"]).exits(1);
        assert!(run.stderr.contains(complaint), "{pointer}: {}", run.stderr);
    }
}
