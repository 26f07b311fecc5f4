//! Pairing files that a person named, such as `test1.txt` and `test1_expected.txt`.
//!
//! Such a name does not show what a file is for: `expected_demand.txt` may be a problem. So it takes
//! a look at the content, and the daemon, which goes by names alone, does not pair these.

use std::collections::{HashMap, HashSet};
use std::path::Path;

use problems::kinds::{self, Kind, Likeness, Naming};
use problems::limits::Limits;
use problems::text;

use super::suite::Suite;
use crate::files::layout::{Name, Side};
use crate::files::listing::{PassedOver, Why};

const ANSWER_WORDS: &str = "expected output outputs out answer answers ans";
const INPUT_WORDS: &str = "input inputs in";
/// A folder of inputs may be called so, beside one of answers.
const FOLDER_WORDS: &str = "tests test cases testcases";

/// Gives an answer to each case that has none, if just that case and just one file fit each other.
pub fn pair(suite: &mut Suite, named: Option<&'static Kind>, limits: &Limits) {
    let folder = kinds::named_by_folder(&Path::new(&suite.name).join("case"));
    let naming = Naming { forced: named, folder, ..Naming::default() };
    let holds_problem = |path: &Path| {
        let likeness = |bytes: Vec<u8>| Likeness::of(&text::decode(&bytes), naming, limits);
        matches!(suite.folder.read(path, limits).map(likeness), Ok(Likeness::Ours(_)))
    };
    let unpaired = || suite.cases.iter().enumerate().filter(|(_, case)| case.answers.is_empty());
    // `no_answer.txt` is an input, if there is a `no_answer_expected.txt`.
    let answered: HashSet<_> =
        unpaired().filter_map(|(_, it)| without_last_mark(&it.input)).collect();
    let is_answer = |path: &Path| {
        sounds_like_answer(path) && !answered.contains(&all_words(path)) && !holds_problem(path)
    };
    let (mut inputs, mut answers) = (HashMap::<_, Vec<_>>::new(), HashMap::<_, Vec<_>>::new());
    for (index, case) in unpaired() {
        if is_answer(&case.input) {
            answers.entry(key(&case.input)).or_default().push(case.input.clone());
        } else {
            inputs.entry(key(&case.input)).or_default().push(index);
        }
    }
    for file in suite.passed_over.iter().filter(|file| file.why == Why::NoInput) {
        answers.entry(key(&file.path)).or_default().push(file.path.clone());
    }
    let (mut used, mut spare) = (HashSet::new(), HashSet::new());
    for (key, answers) in answers {
        match (inputs.get(&key).map(Vec::as_slice), &answers[..]) {
            (Some(&[case]), [answer]) => {
                suite.cases[case].answers.push(answer.clone());
                used.extend(answers);
            }
            _ => spare.extend(answers),
        }
    }
    // Without a single pair, nothing shows that these words mark the suite's answers.
    if used.is_empty() {
        return;
    }
    suite.cases.retain(|case| !used.contains(&case.input));
    suite.passed_over.retain(|file| !used.contains(&file.path));
    for case in suite.cases.extract_if(.., |case| spare.contains(&case.input)) {
        let why =
            if inputs.contains_key(&key(&case.input)) { Why::SeveralCases } else { Why::NoInput };
        suite.passed_over.push(PassedOver { path: case.input, why });
    }
}

fn sounds_like_answer(path: &Path) -> bool {
    let name = Name::of(path);
    let folder = words(name.folder.file_name().unwrap_or_default().as_encoded_bytes());
    let is_mark = |word: &Vec<u8>| is_among(word, &[ANSWER_WORDS]);
    // A bare number is an input only by Polygon's habit.
    let is_input = name.side == Some(Side::Input)
        && (name.has_case_extension() || !name.word.is_empty() || !name.side_folder.is_empty());
    !is_input
        && (words(name.stem).iter().any(is_mark)
            || (!folder.is_empty() && folder.iter().all(is_mark)))
}

fn all_words(path: &Path) -> Vec<Vec<u8>> {
    words(path.with_extension("").as_os_str().as_encoded_bytes())
}

fn without_last_mark(path: &Path) -> Option<Vec<Vec<u8>>> {
    let mut words = all_words(path);
    words.pop().filter(|last| is_among(last, &[ANSWER_WORDS])).map(|_| words)
}

/// What an input and its answer share: the words of each part of the path, less those for a side.
fn key(path: &Path) -> Vec<Vec<Vec<u8>>> {
    let name = Name::of(path);
    let mut parts: Vec<_> = name.folder.iter().map(|part| words(part.as_encoded_bytes())).collect();
    parts.retain(|part| {
        !part.iter().all(|word| is_among(word, &[ANSWER_WORDS, INPUT_WORDS, FOLDER_WORDS]))
    });
    let mut file = [words(name.bare_stem()), words(name.number)].concat();
    file.retain(|word| !is_among(word, &[ANSWER_WORDS, INPUT_WORDS]));
    parts.push(file);
    parts
}

fn is_among(word: &[u8], lists: &[&str]) -> bool {
    lists.iter().flat_map(|list| list.split(' ')).any(|known| known.as_bytes() == word)
}

/// `Test1_expectedOutput` is `test`, `1`, `expected` and `output`.
fn words(name: &[u8]) -> Vec<Vec<u8>> {
    let go_together = |a: &u8, b: &u8| {
        a.is_ascii_digit() == b.is_ascii_digit()
            && !(a.is_ascii_lowercase() && b.is_ascii_uppercase())
    };
    let parts = name.split(|byte| b" ._-".contains(byte));
    parts.flat_map(|part| part.chunk_by(go_together)).map(<[u8]>::to_ascii_lowercase).collect()
}
