//! What a source file offers and uses, from a glance at its text. It need not compile.

use std::collections::HashSet;

use super::java::Classes;
use super::tokens::{is_word, tokens};

const C_READERS: [&str; 9] = [
    "cin",
    "scanf",
    "scanf_s",
    "stdin",
    "getchar",
    "getchar_unlocked",
    "gets",
    "STDIN_FILENO",
    "wcin",
];
const PYTHON_READERS: [&str; 5] = ["stdin", "input(", "fileinput", "open(0", "read(0"];
const TEST_LIBRARIES: [&str; 5] = ["junit", "gtest", "catch", "doctest", "testng"];

#[derive(Clone, Default)]
pub struct Outline {
    /// It has a `main`, or is a script that does something.
    pub is_entry: bool,
    pub reads_input: bool,
    /// It uses a library for unit tests.
    pub is_test: bool,
    /// The names by which other files use it, and the names that it uses.
    pub declares: Vec<String>,
    pub uses: HashSet<String>,
    /// In C, the paths that it includes, as they are spelt.
    pub includes: Vec<String>,
    /// In Python, it works only as part of a package.
    pub has_relative_import: bool,
    pub java: Classes,
}

impl Outline {
    /// A header stands for the source file of its own name too.
    pub fn of_c(text: &str, stem: &str) -> Self {
        let tokens = tokens(text);
        let includes: Vec<_> = text.lines().filter_map(included_by).collect();
        let stem_of = |path: &String| {
            let name = path.rsplit(['/', '\\']).next().unwrap_or_default();
            name.rsplit_once('.').map(|(stem, _)| stem.to_lowercase())
        };
        let uses: HashSet<_> = includes.iter().filter_map(stem_of).collect();
        Self {
            is_entry: tokens.windows(2).any(|words| words == ["main", "("]),
            reads_input: tokens.iter().any(|token| C_READERS.contains(token))
                || tokens.windows(3).any(|words| matches!(words, ["read", "(", "0" | "fd"])),
            is_test: TEST_LIBRARIES.iter().any(|&library| uses.contains(library)),
            declares: vec![stem.to_lowercase()],
            uses,
            includes,
            ..Self::default()
        }
    }

    pub fn of_java(text: &str, stem: &str) -> Self {
        let tokens = tokens(text);
        let java = Classes::of(&tokens);
        let is_input = |words: &[&str]| matches!(words, ["System" | "FileDescriptor", ".", "in"]);
        let is_library = |words: &[&str]| words[0] == "org" && TEST_LIBRARIES.contains(&words[2]);
        Self {
            is_entry: java.with_main.is_some(),
            reads_input: tokens.windows(3).any(is_input),
            is_test: tokens.windows(3).any(is_library),
            declares: if java.all.is_empty() { vec![stem.into()] } else { java.all.clone() },
            uses: tokens.iter().map(|&token| token.into()).collect(),
            java,
            ..Self::default()
        }
    }

    pub fn of_python(text: &str, module: &str) -> Self {
        let lines = || text.lines().map(|line| line.split('#').next().unwrap_or_default());
        let is_import = |line: &&str| line.starts_with("import ") || line.starts_with("from ");
        let imports = || lines().map(str::trim_start).filter(is_import);
        let words = imports().flat_map(|line| line.split(|letter| !is_word(letter)));
        let uses: HashSet<_> = words.map(String::from).collect();
        Self {
            is_entry: lines().any(python_acts),
            reads_input: (lines().map(|line| line.replace(' ', "")))
                .any(|line| PYTHON_READERS.iter().any(|words| line.contains(words))),
            is_test: uses.contains("unittest") || uses.contains("pytest"),
            declares: vec![module.into()],
            uses,
            has_relative_import: imports().any(|line| line.starts_with("from .")),
            ..Self::default()
        }
    }

    pub fn of_rust(text: &str, module: &str) -> Self {
        let tokens = tokens(text);
        let modules = tokens.windows(2).filter(|words| words[0] == "mod");
        Self {
            is_entry: tokens.windows(2).any(|words| words == ["fn", "main"]),
            reads_input: tokens.contains(&"stdin"),
            declares: vec![module.into()],
            uses: modules.map(|words| words[1].into()).collect(),
            ..Self::default()
        }
    }
}

fn included_by(line: &str) -> Option<String> {
    let rest = line.trim_start().strip_prefix('#')?.trim_start().strip_prefix("include")?;
    rest.split(['"', '<', '>']).nth(1).map(String::from)
}

/// Whether this is a line at the top level that does more than define something.
fn python_acts(line: &str) -> bool {
    let name_ends = line.find(|letter| !is_word(letter) && letter != '.').unwrap_or(line.len());
    match line.split_at(name_ends) {
        ("if" | "for" | "while" | "with" | "try", _) => true,
        ("" | "sys.setrecursionlimit", _) => false,
        (_, rest) => {
            let rest = rest.replace(' ', "");
            rest.starts_with('(') || rest.starts_with("=main(")
        }
    }
}
