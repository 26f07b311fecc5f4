//! Compiling and running programs under limits.

use std::fs;
use std::os::unix::fs::PermissionsExt;
use std::os::unix::process::CommandExt;
use std::path::Path;
use std::process::Stdio;

use rustix::process::{Pid, Signal, kill_process_group};
use rustix::thread::{CpuSet, sched_getaffinity, sched_getcpu, sched_setaffinity};
use serde_json::json;

use super::archives::zip;
use super::{assert_has, grade, other_problem, text, utf16, write_script};
use crate::support::{Run, Sandbox, has_tools, wait_until};

/// Programs that double a number, a million calls deep where the language allows.
const DOUBLERS: [(&str, &str); 5] = [
    (
        "a b.c",
        r#"#include <stdio.h>
        int down(int n) { volatile char pad[64] = {0}; return n ? down(n - 1) + pad[1] : 0; }
        int main() { int n; scanf("%d", &n); printf("%d\n", 2 * n + down(1000000)); }"#,
    ),
    ("-b.cpp", "#include <cstdio>\nint main() { int n; std::scanf(\"%d\", &n); std::printf(\"%d\", 2 * n); }"),
    (
        "c d.rs",
        r#"fn main() { let line = std::io::stdin().lines().next().unwrap().unwrap();
        println!("{}", 2 * line.parse::<i32>().unwrap()); }"#,
    ),
    ("random.py", "import random\nprint(2 * int(input()))"),
    (
        "erin.java",
        "\u{feff}public class Solution {
        static int down(int n) { return n == 0 ? 0 : down(n - 1) * 2; }
        public static void main(String[] a) {
            System.out.println(2 * new java.util.Scanner(System.in).nextInt() + down(1000000)); } }",
    ),
];

pub fn check_languages(flags: &[&str]) -> Run {
    let sandbox = other_problem("21\n", "42\n");
    let mut doublers = DOUBLERS.to_vec();
    let compilers =
        [(".c", "gcc"), (".cpp", "g++"), (".rs", "rustc"), (".py", "python3"), (".java", "javac")];
    for (ending, compiler) in compilers {
        doublers.retain(|(name, _)| !name.ends_with(ending) || has_tools(&[compiler]));
    }
    let paths: Vec<_> = doublers.iter().map(|(name, _)| format!("my class/{name}")).collect();
    let mut args = [&["suite", "--time-limit", "20s"], flags, &["--programs"]].concat();
    for (path, (_, source)) in paths.iter().zip(&doublers) {
        sandbox.write(path, source);
        args.push(path);
    }
    let graded = grade(&sandbox, &args, 0);
    doublers.iter().for_each(|(name, _)| graded.gives(name, "AC", ""));
    assert_eq!(fs::read_dir(sandbox.path("my class")).unwrap().count(), doublers.len());
    graded.run
}

pub fn check_limits(flags: &[&str]) {
    if !has_tools(&["gcc", "python3"]) {
        return;
    }
    let sandbox = other_problem("21\n", "42\n");
    sandbox.write("config.toml", "grade.output_limit = '100KiB'");
    let main = |body| {
        format!(
            "#include <stdlib.h>\n#include <string.h>\n#include <stdio.h>\nint main() {{ {body} }}"
        )
    };
    sandbox.write(
        "greedy.c",
        main("for (;;) { char *volatile p = malloc(1 << 20); memset(p, 1, 1 << 20); }"),
    );
    sandbox.write("segv.c", main("puts(\"42\"); fflush(0); *(volatile int *)0 = 1;"));
    sandbox.write("refused.py", "bytearray(1 << 60)");
    write_script(&sandbox, "sleepy", "sleep 600");
    write_script(&sandbox, "chatty", "yes");
    write_script(&sandbox, "stubborn", "trap '' XFSZ; while :; do yes 2>/dev/null; done");
    write_script(&sandbox, "status", "echo 42; echo oops >&2; exit 3");
    write_script(&sandbox, "spinning", "while :; do :; done & wait");
    let expected = [
        ("greedy.c", "MLE", "needed more than 32.0 MiB"),
        ("refused.py", "MLE", "MemoryError"),
        ("segv.c", "RE", "SIGSEGV"),
        ("status", "RE", "exited with status 3: oops"),
        ("chatty", "OLE", "wrote more than 100.0 KiB"),
        ("stubborn", "OLE", ""),
        ("sleepy", "TLE", "wall time"),
        ("spinning", "TLE", ""),
    ];
    let limits = ["suite", "--time-limit", "500ms", "--memory-limit", "32MiB"];
    let graded =
        grade(&sandbox, &[&limits, flags, &["--programs"], &expected.map(|row| row.0)].concat(), 1);
    expected.iter().for_each(|(name, verdict, words)| graded.gives(name, verdict, words));
    let figure = |name, field: &str| graded.result(name, "1.in")[field].as_f64().unwrap();
    assert!(figure("sleepy", "cpu_seconds") < 0.1 && figure("spinning", "cpu_seconds") > 0.1);
    assert!(
        figure("greedy.c", "peak_memory_bytes") > 32e6
            && figure("segv.c", "peak_memory_bytes") < 16e6
    );
}

#[test]
fn every_language_compiles_and_runs() {
    assert_eq!(check_languages(&[]).stderr.matches("your own rights").count(), 1);
}

#[test]
fn limits_and_crashes_are_told_apart() {
    check_limits(&[]);
}

/// Searches every position that the swaps can reach. `{impossible}` is what it prints if none is the goal.
const SWAPS_BY_SEARCH: &str = "
import sys
n, m, *rows = sys.stdin.read().split()
n, m = int(n), int(m)
start, goal, limit = (tuple(map(int, ''.join(rows[k * n:k * n + n]))) for k in range(3))
near = [(a, b) for a in range(n * m) for b in range(a) if a // m - b // m < 2 and abs(a % m - b % m) < 2]
level, moves = {(start, limit)}, 0
while level and all(board != goal for board, _ in level):
    level = {(tuple(board[{a: b, b: a}.get(i, i)] for i in range(n * m)),
              tuple(left[i] - (i in (a, b)) for i in range(n * m)))
             for board, left in level for a, b in near if left[a] and left[b]}
    moves += 1
print(moves if level else {impossible})
";

#[test]
fn a_class_gets_the_right_verdicts_in_one_run() {
    if !has_tools(&["g++", "python3"]) {
        return;
    }
    let sandbox = Sandbox::new();
    sandbox.write("swaps/1.in", "1 3\n100\n001\n121\n");
    sandbox.write("swaps/2.in", "1 4\n1000\n0001\n1111\n");
    sandbox.write("swaps/3.in", "1 2\n01\n10\n03\n");
    sandbox.write("class/right.py", SWAPS_BY_SEARCH.replace("{impossible}", "-1"));
    sandbox.write("class/forgetful.py", SWAPS_BY_SEARCH.replace("{impossible}", "0"));
    sandbox.write("class/README.md", "Hand in by Friday.");
    sandbox.write("class/broken.cpp", "int main() { return undeclared; }");
    let on_one_row =
        |then| format!("import sys\nif sys.stdin.read().split()[1] == '3': print(2)\nelse: {then}");
    sandbox.write("class/slow.py", on_one_row("\n  while True: pass"));
    sandbox.write("class/crashing.py", on_one_row("1 / 0"));
    let names = ["right.py", "forgetful.py", "slow.py", "crashing.py", "broken.cpp", "README.md"];
    let paths = names.map(|name| format!("class/{name}"));
    let args = [
        &["swaps", "--time-limit", "700ms", "--programs"],
        &paths.each_ref().map(String::as_str)[..],
    ];
    let graded = grade(&sandbox, &args.concat(), 1);

    assert_eq!(graded.verdicts("right.py"), "1.in AC, 2.in AC, 3.in AC");
    assert_eq!(graded.verdicts("forgetful.py"), "1.in AC, 2.in WA, 3.in WA");
    assert_eq!(graded.verdicts("slow.py"), "1.in AC, 2.in TLE, 3.in TLE");
    assert_eq!(graded.verdicts("crashing.py"), "1.in AC, 2.in RE, 3.in RE");
    assert_eq!(graded.verdicts("broken.cpp"), "1.in CE, 2.in CE, 3.in CE");
    graded.gives("broken.cpp", "CE", "undeclared");
    assert_has(text(&graded.result("crashing.py", "2.in")["reason"]), "ZeroDivisionError");
    assert_eq!(graded.passed_over(), ["class/README.md"]);

    assert_eq!(graded.report["submissions"][1]["smallest_failing_case"], "3.in");
    assert_ne!(text(&graded.report["submissions"][2]["slowest_case"]), "1.in");
    assert_eq!(graded.report["cases_no_wrong_program_fails"], json!(["1.in"]));
    for words in [
        "the smallest being\n  WA  3.in",
        "No wrong program fails 1.in",
        "s of 0.7 s on ",
        "undeclared",
    ] {
        assert_has(&graded.run.stdout, words);
    }
}

#[test]
fn a_program_is_found_in_whatever_was_handed_in() {
    if !has_tools(&["gcc", "python3"]) {
        return;
    }
    let sandbox = other_problem("21", "42");
    let (main, header) = (
        "#include \"my.h\"\nint main() { puts(SAYS); }",
        "#include <stdio.h>\n#define SAYS \"42\"",
    );
    let packed = zip(&[("hw/a.c", main), ("hw/my.h", header), ("__MACOSX/hw/._a.c", "")]);
    sandbox.write("packed.zip", &packed);
    sandbox.write("inside/hw.zip", &packed);
    sandbox.write("cut.zip", &packed[..60]);
    for folder in ["nested/src", "named"] {
        sandbox.write(format!("{folder}/named.c"), main);
        sandbox.write(format!("{folder}/my.h"), header);
    }
    sandbox.write("notepad.py.txt", "print(42)");
    sandbox.write("two/a.py", "print(42)");
    sandbox.write("two/old/b.py", "print(42)");
    sandbox.write("blank.py", "");
    sandbox.write("modules/src/main.py", "import flow");
    sandbox.write("modules/src/flow.py", "print(42)");
    sandbox.write("helper/sol.c", format!("{header}\nint main() {{ puts(SAYS); }}"));
    sandbox.write("helper/gen.c", "int main() {}");
    sandbox.write("linked/main.c", "int run(void); int main() { return run(); }");
    sandbox.write("linked/run.c", "int run(void) { return 0; }");
    for file in ["versions/main.py", "versions/main_v2.py", "buried/old/main.py", "buried/a.py"] {
        sandbox.write(file, "print(42)");
    }
    sandbox.write("essay/hw.pdf", "echo 42");
    fs::set_permissions(sandbox.path("essay/hw.pdf"), fs::Permissions::from_mode(0o777)).unwrap();
    let expected = [
        ("packed.zip", "AC", ""),
        ("inside", "AC", ""),
        ("nested", "AC", ""),
        ("notepad.py.txt", "AC", ""),
        ("cut.zip", "JE", "cut off"),
        ("two", "JE", "found 2, such as a.py and old/b.py"),
        ("blank.py", "WA", "printed nothing"),
        ("modules", "AC", ""),
        ("helper", "AC", ""),
        ("linked", "WA", "printed nothing"),
        ("versions", "JE", "found 2"),
        ("buried", "JE", "found 2"),
        ("essay", "JE", "there is hw.pdf"),
    ];
    let args = ["suite", "--programs", "named/named.c", "named/my.h", "essay/hw.pdf"];
    let graded = grade(&sandbox, &[&args[..], &expected.map(|row| row.0)].concat(), 1);
    expected.iter().for_each(|(name, verdict, words)| graded.gives(name, verdict, words));
    graded.gives("named.c", "AC", "");
    assert_has(&sandbox.read("report/flowd-report.csv"), "\ncut.zip,0,1,,JE\n");
    graded.gives("hw.pdf", "JE", "not an executable");
    assert_eq!(graded.passed_over(), ["helper/gen.c", "named/my.h"]);
}

#[test]
fn waiting_for_a_core_is_not_held_against_a_program() {
    if !has_tools(&["gcc"]) {
        return;
    }
    // Together they need more of the one core than any has wall time.
    let sandbox = Sandbox::new();
    for number in 0..7 {
        sandbox.write(format!("suite/{number}.in"), "21");
        sandbox.write(format!("suite/{number}.ans"), "42");
    }
    let body = "while (clock() < CLOCKS_PER_SEC / 4) {} puts(\"42\");";
    sandbox.write("a.c", format!("#include <stdio.h>\n#include <time.h>\nint main() {{ {body} }}"));
    let mut one_core = CpuSet::new();
    one_core.set(sched_getcpu());
    let every_core = sched_getaffinity(None).unwrap();
    sched_setaffinity(None, &one_core).unwrap();
    grade(&sandbox, &["suite", "--workers", "7", "--time-limit", "300ms", "--programs", "a.c"], 0);
    sched_setaffinity(None, &every_core).unwrap();
}

#[test]
fn a_program_gets_a_clean_case_and_a_fresh_folder() {
    let sandbox = other_problem(utf16("a\r\nb"), "61 0a 62 0a");
    sandbox.write("suite/2.in", "\u{feff}a\rb\r\n\x1a");
    sandbox.write("suite/2.ans", "61 0a 62 0a");
    write_script(&sandbox, "dump", "ls -A; od -An -tx1; mkdir left; touch left/over; chmod 0 left");
    fs::create_dir(sandbox.path("tmp")).unwrap();
    let mut command = sandbox.command(&["grade", "suite", "--workers", "1", "--programs", "dump"]);
    Run::of(command.env("TMPDIR", sandbox.path("tmp"))).exits(0);
    assert_eq!(fs::read_dir(sandbox.path("tmp")).unwrap().count(), 0);
}

#[test]
fn a_program_starts_as_it_would_from_a_shell() {
    // `yes` dies of SIGPIPE, which is 141 to a shell, unless that signal is ignored.
    let sandbox = other_problem("21", "141 own");
    let body = "(yes; echo $? > status) | true; cat status; [ \"$TMPDIR\" = \"$PWD\" ] && echo own";
    write_script(&sandbox, "plain", body);
    sandbox.write("lost", "#!/no/such/interpreter\n");
    fs::set_permissions(sandbox.path("lost"), PermissionsExt::from_mode(0o755)).unwrap();
    let graded = grade(&sandbox, &["suite", "--programs", "plain", "lost"], 1);
    graded.gives("plain", "AC", "");
    graded.gives("lost", "JE", "No such file");
}

#[test]
fn java_may_use_the_whole_limit_and_its_garbage_does_not_count() {
    if !has_tools(&["javac"]) {
        return;
    }
    let sandbox = other_problem("21", "42");
    sandbox.write(
        "a.java",
        "class A { static int[] kept; public static void main(String[] a) {
            for (int i = 0; i < 4000; i++) kept = new int[1 << 16];
            System.out.println(42); } }",
    );
    sandbox.write(
        "b.java",
        "class B { public static void main(String[] a) {
            System.out.println(42 + (new int[48 << 20])[0]); } }",
    );
    for (program, limit) in [("a.java", "128MiB"), ("b.java", "256MiB")] {
        let limits = ["--time-limit", "20s", "--memory-limit", limit];
        grade(&sandbox, &[&["suite", "--programs", program], &limits[..]].concat(), 0);
    }
}

#[test]
fn peak_memory_is_the_programs_own() {
    // The grader holds this input while the program runs.
    let sandbox = other_problem(vec![b'\n'; 48 << 20], "42");
    write_script(&sandbox, "small", "echo 42");
    grade(
        &sandbox,
        &["suite", "--kind", "none", "--memory-limit", "16MiB", "--programs", "small"],
        0,
    );
}

/// Starts a child and a detached grandchild that ignore SIGTERM and hold standard output, notes
/// their numbers in the file `pids`, and goes on with `then`.
fn write_parent(sandbox: &Sandbox, then: &str) {
    let pids = sandbox.path("pids");
    let body =
        "trap '' TERM INT; sleep 600 & echo $$ $! > list; (setsid sleep 600 & echo $! >> list)";
    write_script(
        sandbox,
        "parent",
        &format!("{body}; cp list '{0}~'; mv '{0}~' '{0}'; {then}", pids.display()),
    );
}

fn survivors(sandbox: &Sandbox) -> usize {
    let pids = sandbox.read("pids");
    assert_eq!(pids.split_whitespace().count(), 3);
    pids.split_whitespace().filter(|pid| Path::new("/proc").join(pid).exists()).count()
}

#[test]
fn nothing_survives_a_run() {
    for (then, verdict, exit) in [("echo 42", "AC", 0), ("wait", "TLE", 1)] {
        let sandbox = other_problem("21", "42");
        write_parent(&sandbox, then);
        grade(&sandbox, &["suite", "--time-limit", "500ms", "--programs", "parent"], exit)
            .gives("parent", verdict, "");
        assert_eq!(survivors(&sandbox), 0);
    }
}

#[test]
fn nothing_survives_the_grader() {
    for signal in [Signal::INT, Signal::KILL] {
        let sandbox = other_problem("21", "42");
        write_parent(&sandbox, "wait");
        fs::create_dir(sandbox.path("tmp")).unwrap();
        let mut command =
            sandbox.command(&["grade", "suite", "--time-limit", "5min", "--programs", "parent"]);
        command.env("TMPDIR", sandbox.path("tmp")).process_group(0).stderr(Stdio::null());
        let mut grader = command.spawn().unwrap();
        wait_until("the program has started", || sandbox.path("pids").exists());
        assert_eq!(survivors(&sandbox), 3);
        kill_process_group(Pid::from_child(&grader), signal).unwrap();
        let status = grader.wait().unwrap();
        if signal == Signal::INT {
            assert_eq!((status.code(), survivors(&sandbox)), (Some(2), 0));
            assert_eq!(fs::read_dir(sandbox.path("tmp")).unwrap().count(), 0);
        }
        wait_until("its processes are gone", || survivors(&sandbox) == 0);
    }
}

#[test]
fn the_config_adds_a_language_which_is_compiled_once() {
    let sandbox = other_problem("21", "42");
    sandbox.write("suite/2.in", "2");
    sandbox.write("suite/2.ans", "4");
    sandbox.write("class/alice/double.shell", "read n; echo $((2 * n))");
    sandbox.write("class/alice/essay.pdf", "");
    sandbox.write("class/bob/main.go", "package main");
    let log = sandbox.path("log");
    let row = format!(
        "[grade.languages.shell]\nextensions = ['shell']\nrun = ['sh', '{{program}}']\n\
         compile = ['sh', '-c', 'echo compiled >> \"$0\"; cp {{source}} {{program}}', {log:?}]"
    );
    sandbox.write("config.toml", row);
    let graded = grade(&sandbox, &["suite", "--programs", "class/alice", "class/bob/main.go"], 1);
    assert_eq!(graded.verdicts("alice"), "1.in AC, 2.in AC");
    graded.gives("main.go", "JE", "no language");
    assert_eq!(sandbox.read("log"), "compiled\n");
}

#[test]
fn a_compiler_runs_under_limits_and_its_absence_is_our_error() {
    let sandbox = other_problem("21", "42");
    sandbox.write("a.c", "");
    sandbox.write(
        "config.toml",
        "[grade]\ntool_time_limit = '100ms'\nlanguages.c.compile = ['sleep', '600']",
    );
    grade(&sandbox, &["suite", "--programs", "a.c"], 1).gives(
        "a.c",
        "CE",
        "the compiler had not ended",
    );
    sandbox.write("config.toml", "grade.languages.c.compile = ['no-such-compiler']");
    assert_has(
        &grade(&sandbox, &["suite", "--programs", "a.c"], 2).run.stderr,
        "no-such-compiler was not found",
    );
}

#[test]
fn a_limit_needs_its_unit() {
    let sandbox = other_problem("21", "42");
    assert_has(
        &grade(&sandbox, &["suite", "--memory-limit", "256"], 2).run.stderr,
        "a size with its unit",
    );
    assert_has(&grade(&sandbox, &["suite", "--memory-limit", "256K"], 2).run.stderr, "at least 4");
    assert_has(
        &grade(&sandbox, &["suite", "--time-limit", "2"], 2).run.stderr,
        "a time with its unit",
    );
}
