//! Programs of several files, as students really hand them in. Each must double its input.

use super::{grade, other_problem};
use crate::support::has_tools;

/// A student's name, their files, and the verdict with some words of its reason.
type HandIn<'a> = (&'a str, &'a [(&'a str, &'a [u8])], &'a str, &'a str);

#[track_caller]
fn check(hand_ins: &[HandIn]) {
    let sandbox = other_problem("21\n", "42\n");
    let mut args = vec!["suite", "--time-limit", "20s", "--programs"];
    for (student, files, ..) in hand_ins {
        files.iter().for_each(|(name, text)| sandbox.write(format!("{student}/{name}"), text));
        args.push(student);
    }
    let exit = hand_ins.iter().any(|hand_in| hand_in.2 != "AC").into();
    let graded = grade(&sandbox, &args, exit);
    hand_ins.iter().for_each(|(student, _, verdict, words)| graded.gives(student, verdict, words));
}

#[test]
fn c_and_cpp_are_linked_from_their_entry_point() {
    if !has_tools(&["gcc", "g++"]) {
        return;
    }
    let main: &[u8] = b"#include <stdio.h>\n#include \"twice.h\"
        int main() { int n; scanf(\"%d\", &n); printf(\"%d\", twice(n)); }";
    let header = ("twice.h", &b"int twice(int);"[..]);
    let twice: &[u8] = b"#include \"twice.h\"\nint twice(int n) { return 2 * n; }";
    let thrice: &[u8] = b"int twice(int n) { return 3 * n; }";
    let other_main: &[u8] = b"#include <stdio.h>\nint main() { return getchar(); }";
    let self_test = [twice, b"\n#ifdef TEST\nint main() {}\n#endif"].concat();
    check(&[
        ("plain", &[("hw4.cpp", main), header, ("-util.cpp", twice)], "AC", ""),
        (
            "clion",
            &[
                ("p/src/hw4.c", main),
                ("p/src/twice.c", twice),
                ("p/include/twice.h", header.1),
                ("p/tests/all.c", other_main),
                ("p/main.c", b"int main() { return 0; }"),
                ("p/cmake-build-debug/CMakeFiles/id.c", other_main),
            ],
            "AC",
            "",
        ),
        (
            "backups",
            &[
                ("hw4.c", main),
                header,
                ("twice.c", twice),
                ("hw4 - Copy.c", other_main),
                ("twice_old.c", thrice),
                ("old/twice.c", thrice),
                ("old/hw4.c", other_main),
                ("gen.py", b"print(input())"),
            ],
            "AC",
            "",
        ),
        ("scraps", &[("a.c", main), header, ("twice.c", twice), ("ideas.c", b"maybe?")], "AC", ""),
        (
            "included",
            &[
                ("a.c", main),
                ("twice.h", b"#include \"b.c\""),
                ("b.c", b"int twice(int n) { return n + n; }"),
            ],
            "AC",
            "",
        ),
        (
            "twice",
            &[("a.c", main), header, ("twice.c", twice), ("z/a.c", main), ("z/twice.c", twice)],
            "AC",
            "",
        ),
        ("windows", &[("a.c", main), ("Twice.H", header.1), ("Twice.c", twice)], "AC", ""),
        ("self-test", &[("a.c", main), header, ("twice.c", &self_test)], "AC", ""),
        (
            "typo",
            &[("a.c", main), header, ("twice.c", b"int twice(int n) { n n }")],
            "CE",
            "twice.c",
        ),
        ("forgotten", &[("a.c", main), header], "CE", "undefined reference"),
        ("no-main", &[("a.c", thrice), ("b.c", b"int b;")], "CE", "main"),
        ("two", &[("a.c", other_main), ("b.c", other_main)], "JE", "such as a.c and b.c"),
    ]);
}

#[test]
fn java_is_built_from_the_classes_that_it_uses() {
    if !has_tools(&["javac"]) {
        return;
    }
    let main: &[u8] = b"package hw; import hw.util.Twice; // Gr\xf6\xdfe
        public class Flows { public static void main(String[] a) {
            int gr\xf6\xdfe = new java.util.Scanner(System.in).nextInt();
            System.out.println(Twice.of(gr\xf6\xdfe) + '\xe9' - 233); } }";
    let twice: &[u8] = b"package hw.util; public class Twice {
        public static int of(int n) { return 2 * n; }
        public static void main(String[] a) throws Exception { System.in.read(); } }";
    check(&[
        (
            "maven",
            &[
                ("src/main/java/hw/Flows.java", main),
                ("src/main/java/hw/util/Twice-1.java", twice),
                ("src/main/java/module-info.java", b"module hw { requires junit; }"),
                (
                    "src/main/java/Main.java",
                    b"class Main { public static void main(String[] a) {} }",
                ),
                ("src/test/java/hw/FlowsTest.java", b"import org.junit.Test; class FlowsTest {}"),
                ("backup/Twice.java", b"package hw.util; public class Twice {}"),
            ],
            "AC",
            "",
        ),
        (
            "typo",
            &[("Flows.java", main), ("Twice.java", b"package hw.util; class Twice { ( }")],
            "CE",
            "Twice.java",
        ),
    ]);
}

#[test]
fn python_finds_its_modules_and_packages() {
    if !has_tools(&["python3"]) {
        return;
    }
    let script = |import: &str| {
        format!("{import}\nif __name__ == '__main__':\n  print(twice(int(input())))")
    };
    let [flat, nested, rooted, relative] = ["util", "lib.util", "src.util", ".util"]
        .map(|module| script(&format!("from {module} import twice")));
    let util: &[u8] =
        b"# caf\xe9\nINF = float('inf')\ndef twice(n):\n  return 2 * n + ord('\xe9') - 233";
    let tried = [util, b"\nif __name__ == '__main__':\n  print(twice(input()))"].concat();
    let cyrillic = b"# coding: cp1251\nprint(2 * int(input()) + ord('\xe9') - 1081)";
    let test: &[u8] = b"import unittest, flows\nunittest.main()";
    check(&[
        (
            "flat",
            &[("flows.py", flat.as_bytes()), ("util.py", &tried), ("unit.py", test)],
            "AC",
            "",
        ),
        ("nested", &[("hw/flows.py", nested.as_bytes()), ("hw/lib/util.py", util)], "AC", ""),
        (
            "rooted",
            &[("hw.1/src/flows.py", rooted.as_bytes()), ("hw.1/src/util.py", util)],
            "AC",
            "",
        ),
        ("relative", &[("__main__.py", relative.as_bytes()), ("util.py", util)], "AC", ""),
        (
            "pycharm",
            &[
                ("flows.py", flat.as_bytes()),
                ("flows (1).py", flat.as_bytes()),
                ("util.py", util),
                ("main.py", b"print('Hi, PyCharm')"),
                ("notes.py", b"not Python at all"),
                ("env/pyvenv.cfg", b""),
                ("env/bin/tool.py", b"print(input())"),
            ],
            "AC",
            "",
        ),
        (
            "twice",
            &[
                ("flows.py", flat.as_bytes()),
                ("zip/flows.py", flat.as_bytes()),
                ("zip/util.py", util),
            ],
            "AC",
            "",
        ),
        (
            "pair",
            &[
                ("a/f.py", flat.as_bytes()),
                ("a/util.py", util),
                ("b/f.py", flat.as_bytes()),
                ("b/util.py", b""),
            ],
            "JE",
            "found 2",
        ),
        ("declared", &[("a.py", cyrillic)], "AC", ""),
        ("typo", &[("flows.py", flat.as_bytes()), ("util.py", b"def twice(")], "CE", "SyntaxError"),
    ]);
}

#[test]
fn rust_keeps_its_modules() {
    if !has_tools(&["rustc"]) {
        return;
    }
    let main = b"mod util; fn main() { println!(\"{}\", util::twice(21)); }";
    let util = b"pub fn twice<'a>(n: i32) -> i32 { 2 * n }";
    let files: [(&str, &[u8]); 3] =
        [("src/my flows.rs", main), ("src/util/mod.rs", util), ("build.rs", b"fn main() {}")];
    check(&[("cargo", &files, "AC", "")]);
}

#[test]
fn a_program_that_reads_its_input_beats_one_that_does_not_whatever_their_names() {
    if !has_tools(&["python3"]) {
        return;
    }
    let (right, deaf): (&[u8], &[u8]) = (b"print(2 * int(input()))", b"print(7)");
    let kept = b"def main():\n    print(2 * int(input()))\nresult = main()";
    check(&[
        ("test", &[("test.py", right), ("gen.py", deaf)], "AC", ""),
        ("folder", &[("tests/flow.py", right), ("draw.py", deaf)], "AC", ""),
        ("aid", &[("naive.py", right), ("main.py", deaf)], "AC", ""),
        ("copy", &[("a - Copy.py", right), ("a.py", deaf)], "AC", ""),
        ("spaced", &[("main.py", b"print(2 * int(input ()))"), ("brute.py", b"input()")], "AC", ""),
        ("kept", &[("main.py", kept), ("main_old.py", b"input()")], "AC", ""),
    ]);
}
