//! A file that is read and answered in pieces, on several cores, gives what a small one would.

use crate::support::{Run, Sandbox};

const ARCS: usize = 100_000;

/// Arc `k` runs from node 1 to node 2 and can carry `k`.
fn arc_lines(bounds_and_cost: impl Fn(usize) -> String) -> Vec<String> {
    (1..=ARCS).map(|k| format!("a 1 2 {}", bounds_and_cost(k))).collect()
}

fn solve(header: &str, lines: &[String], line_end: &str) -> Run {
    let sandbox = Sandbox::new();
    sandbox.write("a.in", [header, &lines.join(line_end)].join(line_end));
    sandbox.run(&["solve", "a.in"])
}

#[test]
fn every_arc_keeps_its_place() {
    let total = ARCS * (ARCS + 1) / 2;
    let all_full = (1..=ARCS).map(|k| format!("f 1 2 {k}\n")).collect::<String>();
    let max = (arc_lines(|k| k.to_string()), ["n 1 s".into(), "n 2 t".into()], "max", total);
    let supplies = [format!("n 1 {total}"), format!("n 2 -{total}")];
    let min = (arc_lines(|k| format!("0 {k} 3")), supplies, "min", 3 * total);
    for (mut lines, [first_node, second_node], problem, value) in [max, min] {
        lines[20_000] = lines[20_000].replace(' ', "\t").to_uppercase();
        lines.insert(90_000, second_node);
        lines.insert(60_000, "c a 1 2 7\n\n".repeat(20_000));
        lines.insert(30_000, first_node);
        for line_end in ["\n", "\r\n", "\r"] {
            let printed = solve(&format!("p {problem} 2 {ARCS}"), &lines, line_end).exits(0).stdout;
            assert!(printed == format!("s {value}\n{all_full}"), "{problem} {line_end:?}");
        }
    }
}

#[test]
fn an_assignment_has_its_sides_wherever_they_are_named() {
    let arcs = (1..=ARCS).map(|k| format!("a {k} {} {k}", ARCS + k));
    let lines: Vec<_> = arcs.chain((1..=ARCS).map(|k| format!("n {k}"))).collect();
    let printed = solve(&format!("p asn {} {ARCS}", 2 * ARCS), &lines, "\n").exits(0).stdout;
    assert_eq!(printed.lines().next().unwrap(), format!("s {}", ARCS * (ARCS + 1) / 2));
}

#[test]
fn the_first_fault_is_the_one_named() {
    for (promised, faults, refusal) in [
        (ARCS, &[(70_000, "a 1 3 5"), (99_000, "a 1 2 x")][..], "70004:5: expected the arc's end"),
        (ARCS, &[(50_000, "a 1 2 5 6"), (50_001, "q")], "50004:9: expected the end of the line"),
        (50_000, &[(80_000, "a 1 2 x")], "50004:1: expected 50000 arcs"),
        (ARCS + 1, &[], "100003:13: expected 100001 arcs"),
    ] {
        let mut lines = arc_lines(|k| k.to_string());
        faults.iter().for_each(|&(place, line)| lines[place] = line.into());
        let run = solve(&format!("p max 2 {promised}\nn 1 s\nn 2 t"), &lines, "\n").exits(1);
        assert!(run.stderr.starts_with(&format!("a.in:{refusal}")), "{}", run.stderr);
    }
}
