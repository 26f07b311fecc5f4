//! What a suite is taken for, and so what counts as the truth.

use super::{assert_has, grade, other_problem, rooms, text, write_case};
use crate::support::Sandbox;

/// A square of four nodes: two routes, of which the flow of 1 may take either.
const DIAMOND: &str = "p max 5 5\nn 1 s\nn 5 t\na 1 2 1\na 1 3 1\na 2 4 1\na 3 4 1\na 4 5 1\n";

fn mazes() -> Sandbox {
    let sandbox = Sandbox::new();
    for (name, maze) in [("1", "2 2\n..\n..\n"), ("2", "2 2\n.#\n..\n"), ("3", "2 2\n..\n#.\n")] {
        sandbox.write(format!("suite/{name}.in"), maze);
        sandbox.write(format!("suite/{name}.ans"), "2\n");
        sandbox.write(format!("alice/{name}.out"), "2\n");
    }
    sandbox
}

#[test]
fn a_wrong_answer_is_explained_in_the_problems_words() {
    let sandbox = Sandbox::new();
    write_case(&sandbox, "tiles/1", 4, 3);
    let graded = grade(&sandbox, &["tiles"], 1);
    graded.gives("answers", "WA", "says 3, but 4 tiles fit");
    assert_eq!(graded.report["taken_for"], "tiles");
}

#[test]
fn any_valid_optimum_is_right_and_an_invalid_one_is_wrong() {
    let sandbox = Sandbox::new();
    sandbox.write("suite/1.in", DIAMOND);
    sandbox.write("suite/1.ans", "s 1\nf 1 2 1\nf 2 4 1\nf 4 5 1\n");
    sandbox.write("other/1.out", "s 1\nf 1 3 1\nf 3 4 1\nf 4 5 1\n");
    sandbox.write("leaky/1.out", "s 1\nf 1 2 1\nf 3 4 1\nf 4 5 1\n");
    sandbox.write("bare/1.out", "s 1\n");
    let args = ["suite", "--outputs", "other", "leaky", "bare"];
    let graded = grade(&sandbox, &args, 1);
    for (submission, verdict) in
        [("answers", "AC"), ("other", "AC"), ("leaky", "WA"), ("bare", "WA")]
    {
        graded.gives(submission, verdict, "");
    }
    sandbox.write("suite/1.ans", "1\n");
    grade(&sandbox, &args, 1).gives("bare", "AC", "");
}

#[test]
fn an_output_with_the_right_value_must_still_be_well_formed() {
    let (edge, parallel) = ("2 1 1 2\n1 2 1 500\n", "p asn 2 2\nn 1\na 1 2 9\na 1 2 1\n");
    for (kind, input, output, verdict, reason) in [
        ("luogu-p3381", edge, "1 500", "AC", ""),
        ("luogu-p3381", edge, "1,500", "WA", "found `1,500`"),
        ("luogu-p3381", edge, "1 500\n7", "WA", "goes on after the answer, with `7`"),
        ("dimacs-asn", parallel, "s 1\ns 1", "WA", "goes on after the answer, with `s`"),
        ("dimacs-asn", parallel, "1\nf 1 2 1\n7", "WA", "goes on after the answer, with `7`"),
        ("dimacs-asn", parallel, "c cheap, and done\ns 1\nf 1 2 1", "AC", ""),
        ("dimacs-asn", parallel, "s 1\nf 1 2 0\nf 1 2 1", "AC", ""),
        ("dimacs-asn", parallel, "s 1\nf 1 2 1\nf 1 2 0", "WA", "come to 9"),
        ("dimacs-asn", parallel, "s 1\nf 1 2 1\nf 77 99 0", "WA", "no arc 77→99"),
    ] {
        let sandbox = Sandbox::new();
        sandbox.write(format!("{kind}/1.in"), input);
        sandbox.write(format!("{kind}/1.ans"), output);
        grade(&sandbox, &[kind], (verdict == "WA").into()).gives("answers", verdict, reason);
    }
}

#[test]
fn the_optimum_is_the_truth_even_against_the_answer_file() {
    let sandbox = Sandbox::new();
    write_case(&sandbox, "tiles/1", 4, 3);
    sandbox.write("right/1.out", "4");
    sandbox.write("copied/1.out", "3");
    let graded = grade(&sandbox, &["tiles", "--outputs", "right", "copied"], 1);
    graded.gives("right", "AC", "");
    graded.gives("copied", "WA", "4 tiles fit");
}

#[test]
fn among_our_problems_any_other_input_is_bad() {
    let sandbox = Sandbox::new();
    for number in 1..=3 {
        write_case(&sandbox, &format!("suite/{number}"), 1, 1);
    }
    sandbox.write("suite/4.in", "hello\n");
    sandbox.write("suite/4.ans", "1\n");
    sandbox.write("suite/5.in", "3 3\n...\n..\n...\n");
    let graded = grade(&sandbox, &["suite", "--write-missing"], 1);
    assert_eq!(
        graded.verdicts("answers"),
        "1.in AC, 2.in AC, 3.in AC, 4.in BAD-INPUT, 5.in BAD-INPUT"
    );
    assert_has(text(&graded.result("answers", "5.in")["reason"]), "5.in:3:");
    assert!(!sandbox.path("suite/5.ans").exists());
}

#[test]
fn a_malformed_input_is_a_case_if_its_like_are() {
    let sandbox = Sandbox::new();
    sandbox.write("tiles/a.txt", rooms(1));
    sandbox.write("tiles/a.ans", "1");
    sandbox.write("tiles/b.txt", "");
    assert_eq!(grade(&sandbox, &["tiles"], 1).verdicts("answers"), "a.txt AC, b.txt BAD-INPUT");
}

#[test]
fn one_open_maze_is_not_graded_as_tiles() {
    let sandbox = mazes();
    let graded = grade(&sandbox, &["suite", "--outputs", "alice"], 0);
    assert_eq!(graded.verdicts("answers"), "1.in UNCHECKED, 2.in UNCHECKED, 3.in UNCHECKED");
    assert_eq!(graded.verdicts("alice"), "1.in AC, 2.in AC, 3.in AC");
    assert_has(&grade(&sandbox, &["suite"], 2).run.stderr, "could check nothing");
}

#[test]
fn inputs_that_only_begin_like_a_board_are_another_problem() {
    for islands_or_graph in ["3 3\n010\n110\n001\n", "3000 3000\n0 1\n", "2 2\n..\n"] {
        let sandbox = other_problem(islands_or_graph, "2\n");
        sandbox.write("alice/1.out", "2\n");
        grade(&sandbox, &["suite", "--outputs", "alice"], 0).gives("alice", "AC", "");
    }
    let cut_off = other_problem("p max 2 1\nn 1 s\nn 2 t\na 1", "2\n");
    grade(&cut_off, &["suite"], 1).gives("answers", "BAD-INPUT", "read as dimacs-max");
}

#[test]
fn half_is_most_only_beside_misshapen_boards_of_its_kind() {
    let sandbox = Sandbox::new();
    write_case(&sandbox, "suite/1", 1, 1);
    for misshapen in ["3 3\n...\n..\n...\n", "3 3\n...\n.X"] {
        sandbox.write("suite/2.in", misshapen);
        assert_eq!(grade(&sandbox, &["suite"], 1).verdicts("answers"), "1.in AC, 2.in BAD-INPUT");
    }
    for maze_or_islands in ["2 2\n..\n#.\n", "2 2\n01\n10\n"] {
        sandbox.write("suite/2.in", maze_or_islands);
        let advice = grade(&sandbox, &["suite"], 2).run.stderr;
        assert_has(&advice, "tiles (1 of 2)");
        assert_has(&advice, "see what is wrong with the rest");
    }
    let graded = grade(&sandbox, &["suite", "--kind", "tiles"], 1);
    assert_eq!(graded.verdicts("answers"), "1.in AC, 2.in BAD-INPUT");
}

#[test]
fn a_guess_that_most_answers_contradict_is_doubted() {
    let sandbox = mazes();
    for name in ["2", "3", "4"] {
        sandbox.write(format!("suite/{name}.in"), rooms(1));
    }
    let graded = grade(&sandbox, &["suite", "--write-missing"], 1);
    assert!(graded.run.stdout.starts_with("This may not be tiles"), "{}", graded.run.stdout);
    assert!(!sandbox.path("suite/4.ans").exists());

    let graded = grade(&sandbox, &["suite", "--kind", "none", "--outputs", "alice"], 1);
    assert_eq!(graded.verdicts("alice"), "1.in AC, 2.in AC, 3.in AC, 4.in MISSING");
}

#[test]
fn edge_lists_are_never_guessed() {
    let sandbox = Sandbox::new();
    for folder in ["suite", "cses-1694", "course/cses-1694/week1"] {
        sandbox.write(format!("{folder}/1.in"), "3 2\n1 2 5\n2 3 4\n");
        sandbox.write(format!("{folder}/1.out"), "4\n");
    }
    assert_has(&grade(&sandbox, &["suite"], 2).run.stderr, "cses-1694");
    sandbox.write("alice/1.out", "4");
    let by_text = grade(&sandbox, &["suite", "--outputs", "alice"], 0).run.stdout;
    assert_has(&by_text, "the inputs fit cses-1694");
    grade(&sandbox, &["suite", "--kind", "cses-1694"], 0);
    grade(&sandbox, &["cses-1694"], 0);
    grade(&sandbox, &["course"], 0);
    // Folders above the suite have no say.
    grade(&sandbox, &["course/cses-1694/week1"], 2);
    sandbox.write("config.toml", "default_kind = 'cses-1694'");
    grade(&sandbox, &["suite"], 0);
}

#[test]
fn a_case_past_the_limits_is_our_failure() {
    let sandbox = Sandbox::new();
    write_case(&sandbox, "tiles/1", 5, 5);
    sandbox.write("config.toml", "[limits]\ntiles_squares = 4");
    grade(&sandbox, &["tiles"], 1).gives("answers", "JE", "tiles_squares");
}
