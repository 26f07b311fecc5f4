//! `flowd verify` accepts what flowd wrote, and rejects what does not hold.

use serde_json::{Value, json};

use crate::kinds::{ANSWERS, example, result};
use crate::support::{Run, Sandbox};

fn verify(sandbox: &Sandbox, result: &Value) -> Run {
    sandbox.write("result.json", result.to_string());
    sandbox.run(&["verify", "input", "result.json"])
}

fn with_value(mut result: Value, value: i64) -> Value {
    (result["value"], result["value_text"]) = (json!(value), json!(value.to_string()));
    result
}

/// Adds to the first number found.
fn nudge(part: &mut Value, by: i64) {
    match part {
        Value::Array(items) => nudge(&mut items[0], by),
        Value::Object(fields) => {
            nudge(fields.values_mut().find(|field| *field != &json!([])).unwrap(), by)
        }
        number => *number = json!(number.as_i64().unwrap() + by),
    }
}

#[test]
fn every_kind_rejects_a_tampered_value_witness_or_certificate() {
    let sandbox = Sandbox::new();
    for (kind, _) in ANSWERS {
        let honest = result(&sandbox, kind, &example(&sandbox, kind));
        assert!(verify(&sandbox, &honest).exits(0).stdout.starts_with("proved"));
        let value = honest["value"].as_i64().unwrap();
        let mut forgeries =
            vec![with_value(honest.clone(), value - 1), with_value(honest.clone(), value + 1)];
        let mut forge = |change: &dyn Fn(&mut Value)| {
            forgeries.push(honest.clone());
            change(forgeries.last_mut().unwrap());
        };
        forge(&|result| result["value"] = json!(value + 1));
        forge(&|result| result["value_text"] = json!("77"));
        forge(&|result| result["format"] = json!(2));
        forge(&|result| nudge(&mut result["witness"], 1));
        forge(&|result| nudge(&mut result["certificate"], 1000));
        forge(&|result| result["certificate"] = json!({}));
        for status in ["infeasible", "unbounded"] {
            forge(&|result| {
                (result["status"], result["value"], result["value_text"]) =
                    (json!(status), Value::Null, Value::Null)
            });
        }
        for forgery in forgeries {
            assert_eq!(verify(&sandbox, &forgery).code, Some(1), "{forgery}");
        }
    }
}

#[test]
fn a_legal_witness_that_is_not_optimal_is_rejected() {
    let sandbox = Sandbox::new();
    let mut fewer = with_value(result(&sandbox, "tiles", "2 2\n..\n..\n"), 0);
    (fewer["witness"]["tiles"], fewer["certificate"]["blockers"]) = (json!([]), json!([]));
    assert!(verify(&sandbox, &fewer).exits(1).stderr.contains("would miss every blocker"));

    let mut longer = with_value(result(&sandbox, "swaps", "1 2\n01\n10\n33\n"), 3);
    longer["witness"]["swaps"] = json!([[[1, 1], [1, 2]], [[1, 1], [1, 2]], [[1, 1], [1, 2]]]);
    assert!(verify(&sandbox, &longer).exits(1).stderr.contains("the prices prove only 1"));
    longer["certificate"]["prices"] = json!({"in": [[0, 3]], "out": [[0, 3]]});
    assert!(verify(&sandbox, &longer).exits(1).stderr.contains("the price rises by more than 1"));
}

#[test]
fn a_part_that_the_status_does_not_use_is_rejected() {
    let sandbox = Sandbox::new();
    for (kind, input, [field, part]) in [
        ("swaps", "1 2\n01\n10\n03\n", ["witness", "swaps"]),
        ("dimacs-min", "p min 1 0\nn 1 5\n", ["witness", "flow"]),
        ("dimacs-min", "p min 1 0\n", ["certificate", "stranded"]),
        ("dimacs-asn", "p asn 2 0\nn 1\n", ["witness", "flow"]),
        ("aoj-grl-7a", "1 1 0\n", ["certificate", "potentials"]),
    ] {
        let mut forged = result(&sandbox, kind, input);
        forged[field][part] = json!([]);
        assert!(verify(&sandbox, &forged).exits(1).stderr.contains(part), "{forged}");
    }
    assert!(verify(&sandbox, &json!(3)).exits(1).stderr.contains("its .result.json"));
}

#[test]
fn an_illegal_tile_is_rejected() {
    let sandbox = Sandbox::new();
    let mut forged = result(&sandbox, "tiles", "2 3\n...\n..X\n");
    for (tile, flaw) in [
        (json!([[1, 2], [1, 1], [2, 2]]), "white square"),
        (json!([[1, 1], [1, 2], [1, 3]]), "not an L"),
        (json!([[1, 3], [2, 3], [1, 2]]), "is taken"),
        (json!([[1, 1], [0, 1], [1, 2]]), "off the board"),
    ] {
        forged["witness"]["tiles"] = json!([tile]);
        assert!(verify(&sandbox, &forged).exits(1).stderr.contains(flaw), "{flaw}");
    }
}

#[test]
fn a_result_is_rejected_for_an_input_that_it_does_not_fit() {
    let sandbox = Sandbox::new();
    for (kind, solved, other) in [
        ("tiles", "2 2\n..\n.X\n", "2 2\n..\nXX\n"),
        ("tiles", "2 2\n..\n.X\n", "2 4\n....\n....\n"),
        ("tiles", "2 2\n..\n.X\n", "1 2\n01\n10\n11\n"),
        ("swaps", "1 3\n011\n110\n121\n", "1 3\n011\n110\n111\n"),
        ("swaps", "1 3\n011\n110\n111\n", "1 3\n011\n110\n121\n"),
        ("swaps", "1 2\n01\n10\n03\n", "1 2\n01\n10\n13\n"),
        ("swaps", "1 2\n01\n11\n33\n", "1 2\n01\n10\n33\n"),
        ("dimacs-max", "p max 2 1\nn 1 s\nn 2 t\na 1 2 3\n", "p max 2 1\nn 1 s\nn 2 t\na 1 2 4\n"),
        ("dimacs-max", "p max 2 1\nn 1 s\nn 2 t\na 1 2 -1\n", "p max 2 1\nn 1 s\nn 2 t\na 1 2 4\n"),
        (
            "dimacs-min",
            "p min 2 1\nn 1 2\nn 2 -2\na 1 2 0 1 1\n",
            "p min 2 1\nn 1 2\nn 2 -2\na 1 2 0 2 1\n",
        ),
        ("dimacs-min", "p min 1 1\na 1 1 0 -1 -1\n", "p min 1 1\na 1 1 0 -1 0\n"),
        (
            "dimacs-asn",
            "p asn 4 2\nn 1\nn 2\na 1 3 1\na 2 3 1\n",
            "p asn 4 2\nn 1\nn 2\na 1 3 1\na 2 4 1\n",
        ),
    ] {
        let result = result(&sandbox, kind, solved);
        verify(&sandbox, &result).exits(0);
        sandbox.write("input", other);
        assert!(verify(&sandbox, &result).exits(1).stderr.contains("does not hold"), "{other}");
    }
}
