//! Files as people save them give the clean file's result, and broken ones a refusal with the cause.

use crate::kinds::{ANSWERS, example};
use crate::support::Sandbox;

fn saved_in_many_ways(clean: &str) -> Vec<Vec<u8>> {
    let marked = format!("\u{feff}{}", clean.replace('\n', "\r\n"));
    let is_board = !clean.lines().nth(1).unwrap().contains(' ')
        && !clean.lines().last().unwrap().contains(' ');
    let spaced = |(number, line): (usize, &str)| match number > 0 && is_board {
        true => line.chars().flat_map(|square| [square, ' ']).chain(['\n']).collect(),
        false => format!("{line}\n"),
    };
    let texts = [
        clean.replace('\n', "\r"),
        clean.trim_end().to_owned(),
        format!("{clean}\x1a"),
        format!("\n{}", clean.replace('\n', "\n \n\n")),
        clean.replace(' ', "\t"),
        clean.replace(' ', "  ").replace('\n', " \n  "),
        clean.replace(' ', ", "),
        clean.replace(' ', ",").replace('\n', ",,\n"),
        clean.replace(' ', "\u{a0}"),
        format!("A 3 node network\nP 1\n{clean}"),
        format!("Round 2, 2026\n# 3 3\nA case of our own\n第1题\n{clean}"),
        clean.to_uppercase(),
        clean.to_lowercase(),
        clean.lines().enumerate().map(spaced).collect(),
        marked.clone(),
    ];
    let utf16 = [u16::to_le_bytes, u16::to_be_bytes]
        .map(|bytes| marked.encode_utf16().flat_map(bytes).collect());
    texts.into_iter().map(String::into_bytes).chain(utf16).collect()
}

#[test]
fn every_kind_reads_the_same_however_it_was_saved() {
    let sandbox = Sandbox::new();
    for (place, (kind, _)) in ANSWERS.into_iter().enumerate() {
        // The first five must be known by their content alone.
        let name = if place < 5 { "input".to_owned() } else { format!("{kind}/input") };
        let clean = example(&sandbox, kind);
        sandbox.write(&name, &clean);
        let expected = sandbox.run(&["solve", &name]).exits(0).stdout;
        for saved in saved_in_many_ways(&clean) {
            sandbox.write(&name, &saved);
            let run = sandbox.run(&["solve", &name]);
            assert_eq!(
                run.stdout,
                expected,
                "{:?}: {}",
                String::from_utf8_lossy(&saved),
                run.stderr
            );
        }
    }
}

#[test]
fn a_number_of_any_length_is_read_exactly() {
    let sandbox = Sandbox::new();
    let plain =
        (1..=19).map(|length| &"8765432109876543210"[..length]).map(|digits| (digits, digits));
    let spelt = [
        ("+7", "7"),
        ("007", "7"),
        ("7.", "7"),
        ("0.7E1", "7"),
        ("700e-2", "7"),
        ("-0", "0"),
        ("9007199254740993.0", "9007199254740993"),
    ];
    for (written, value) in plain.chain(spelt) {
        sandbox.write("input", format!("p max 2 1\na 1 2 {written}\nn 1 s\nn 2 t\n"));
        assert_eq!(sandbox.run(&["solve", "--format", "value", "input"]).stdout.trim_end(), value);
    }
}

#[test]
fn a_broken_file_is_refused_with_its_place_and_cause() {
    let huge = i64::MAX;
    let past_128_bits = format!("p min 1 3\n{}", format!("a 1 1 {huge} {huge} {huge}\n").repeat(3));
    let sandbox = Sandbox::new();
    for (kind, input, place, cause) in [
        ("", "", "1:1", "an empty file"),
        ("", "Dear flowd,\n", "1:1", "found `Dear`"),
        ("", "BZh91AY&SY\x14\0\0\n", "1:1", "found binary data"),
        ("tiles", "1\0 \x001\0\n\0.\0", "1:1", "plain UTF-8 text"),
        ("", "2 3\n...\n..\n", "3:3", "expected 3 squares in row 2 of the board, found 2"),
        ("", "2 3\r\n....\r\n...\r\n", "2:4", "found 4"),
        ("", "2 3\r...\r.#.\r", "3:2", "found `#`"),
        ("", "2 3\n...\n", "3:1", "expected row 2 of the board, found the end of the file"),
        ("", "1 3\n...\n...\n", "3:1", "expected the end of the file after 1 row"),
        ("", "0 3\n...\n", "1:1", "at least one row"),
        ("", "2 3 4\n...\n...\n", "1:5", "extra field"),
        ("", "900000 900000\n...\n", "1:1", "limits.tiles_squares"),
        ("", "4000 4000\n...\n", "2:4", "expected 4000 squares"),
        ("", "1 2\n01\n12\n11\n", "3:2", "`0` (black) or `1` (white) in row 1 of the goal"),
        ("", "1 2\n0 1\n1 0\n1 10\n", "4:4", "row 1 of the limits, found 3"),
        ("", "1 2\n.\x1b\n", "2:2", "`\\u{1b}`"),
        ("", "p max 2000000000 1\n", "1:7", "limits.nodes"),
        ("", "p max 2 90000000\nn 1 s\nn 2 t\n", "4:1", "found only 0"),
        ("", "p max 2 0\nn 1 s\nn 2 t\na 1 2 1\n", "4:1", "found more"),
        ("", "p max 2 0\nn 1 s\n", "3:1", "`n ID t`"),
        ("", "p max 2 0\nn 1 s\nn 1 t\n", "3:5", "both are node 1"),
        ("", "p max 3 0\nn 1 s\nn 2 s\n", "3:5", "given twice"),
        ("", "p max 2 1\na 0 2 1\n", "2:3", "from 1 to 2, found `0`"),
        ("", "p max 2 1\na 1 2 0.5\n", "2:7", "scale the numbers up"),
        ("", "p max 2 1\na 1 2 1,000\n", "2:9", "no comma inside it"),
        ("", "p max 2 1\na 1 2 9223372036854775808\n", "2:7", "64 bits"),
        ("", "p max 2 1\na 1 2 12x4\nn 1 s\nn 2 t\n", "2:7", "found `12x4`"),
        ("", "p max 2 1\na 1 2 -2\n", "2:7", "write -1 for no limit"),
        ("", "p min 2 1\na 1 2 0 5\n", "2:10", "expected the cost, found the end of the line"),
        ("", "p min 2 9\na 1 2 0", "2:8", "if it was cut off"),
        ("", "p min 2 0\nn 1 1\nn 1 1\n", "3:3", "node 1 given twice"),
        ("", "p asn 2 1\nn 1\na 2 1 5\n", "3:3", "a node of the left side"),
        ("", &past_128_bits, "1:1", "passes 128 bits"),
        ("", "p sp 3 2\n", "1:3", "expected `max`, `min` or `asn`, found `sp`"),
        ("", "c flows\nn 1 s\nn 2 t\na 1 2 3\n", "2:1", "expected a `p` line"),
        ("", "p min 2 1\na 1 2 5 3\n", "2:10", "add the missing number"),
        ("luogu-p3381", "4 3 1 4 header\n3 2 1 3\n1 2 4 1\n2 3 5 1\n", "1:9", "found `header`"),
        ("dimacs-min", "p max 2 0\n", "1:3", "`p min nodes arcs`"),
        ("luogu-p3381", "2 2 1 Z\n2 1 1 2\n1 2 3 4\n", "1:7", "expected the sink, found `Z`"),
        ("cses-1694", "2 2\n1 2\n3 1 2 3\n", "2:4", "expected the capacity"),
        ("cses-1694", "1 0\n", "1:3", "both are node 1"),
        ("aoj-grl-6a", "2 1\n1 2 3\n", "2:3", "nodes count from 0"),
        ("aoj-grl-6a", "2 1\n0 1 -1\n", "2:5", "at least 0"),
        ("lc-assignment", "2\n1 2\n3\n", "3:2", "expected a cost"),
        ("lc-assignment", "100000\n", "1:1", "limits.arcs"),
    ] {
        sandbox.write("a.in", input);
        let args = if kind.is_empty() {
            vec!["solve", "a.in"]
        } else {
            vec!["solve", "--kind", kind, "a.in"]
        };
        let run = sandbox.run(&args).exits(1);
        let is_right =
            run.stderr.starts_with(&format!("a.in:{place}: ")) && run.stderr.contains(cause);
        assert!(
            is_right && run.stdout.is_empty() && run.stderr.lines().count() == 1,
            "{input:?}: {}",
            run.stderr
        );
    }
}

#[test]
fn no_config_admits_more_arcs_than_the_solvers_can_number() {
    let sandbox = Sandbox::new();
    sandbox.write("config.toml", "[limits]\narcs = 9_000_000_000");
    sandbox.write("a.max", format!("p max 2 {}\nn 1 s\nn 2 t\n", (1 << 30) + 1));
    let said = sandbox.run(&["solve", "a.max"]).exits(1).stderr;
    assert!(said.contains("a.max:1:") && said.contains("expected at most"), "{said}");
}
