//! Matching the files that a student handed in to the suite's cases.

use std::collections::HashMap;
use std::path::{Path, PathBuf};

use problems::text::printable;

use crate::cases::suite::{Case, Suite};
use crate::compare::compare;
use crate::files::bundle::Bundle;
use crate::files::layout::{Name, Side};
use crate::files::listing::{Listing, PassedOver, Why};
use crate::settings::Rules;
use crate::verdict::{Mark, Verdict};

/// Words that people add to a case's name, or leave out of it.
const FILLERS: &str = "test case testcase in input out output res result ans answer";

/// One student's outputs.
pub struct Outputs {
    folder: Bundle,
    /// For each case, the files that fit it best. Usually one.
    files: Vec<Candidates>,
    /// The reason for a MISSING.
    lack: String,
}

pub struct CaseIndex<'a> {
    suite: &'a Suite,
    rules: &'a Rules,
    exact: Endings,
    /// By their names less fillers and leading zeros.
    loose: Endings,
}

/// The cases by every ending of their keys: `data/secret/1`, `secret/1` and `1`.
#[derive(Default)]
struct Endings(HashMap<Vec<u8>, Vec<Ending>>);

struct Ending {
    case: usize,
    /// In its own letter case.
    text: Vec<u8>,
    is_whole: bool,
}

/// How well a file fits as a case's output. The first field weighs most.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
struct Fit {
    looks: Looks,
    is_exact: bool,
    has_whole_path: bool,
}

type Candidates = Vec<(Fit, PathBuf)>;

/// Students also hand in copies of the suite's own files, which must not stand in for their work.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
enum Looks {
    TheInput,
    LikeTheAnswer,
    Plain,
    LikeAnOutput,
}

impl Outputs {
    pub fn read(&self, case: usize, rules: &Rules) -> Result<Vec<u8>, Mark> {
        let read = |path: &PathBuf| {
            let output = self.folder.read(path, &rules.limits);
            output.map_err(|refusal| Mark::of_refusal(path, &refusal, Verdict::Wrong))
        };
        let Some(((_, first), rivals)) = self.files[case].split_first() else {
            return Err(Verdict::Missing.because(&self.lack));
        };
        let output = read(first)?;
        for (_, rival) in rivals {
            if compare(&read(rival)?, &output, &rules.grade).is_err() {
                let (first, rival) = (printable(first), printable(rival));
                let reason = format!("either {first} or {rival} could be its output; remove one");
                return Err(Verdict::JudgeError.because(reason));
            }
        }
        Ok(output)
    }

    /// Why outputs may be missing through no fault of the student's: an archive was refused, or
    /// no name could be matched at all.
    pub fn doubt(&self) -> Option<String> {
        let missing = self.files.iter().filter(|files| files.is_empty()).count();
        let is_doubtful =
            missing == self.files.len() || (missing > 0 && !self.folder.refusals.is_empty());
        is_doubtful.then(|| self.lack.clone())
    }

    /// Two outputs for one case that lie in different folders, as a whole class's would.
    pub fn scattered(&self) -> Option<[&Path; 2]> {
        self.files.iter().find_map(|files| {
            let mut in_subfolders = files.iter().filter(|(fit, _)| !fit.has_whole_path);
            let (_, first) = in_subfolders.next()?;
            Some([&**first, &in_subfolders.find(|(_, other)| !lie_together(first, other))?.1])
        })
    }
}

impl<'a> CaseIndex<'a> {
    pub fn of(suite: &'a Suite, rules: &'a Rules) -> Self {
        let (mut exact, mut loose) = (Endings::default(), Endings::default());
        for (case, Case { input, .. }) in suite.cases.iter().enumerate() {
            let keys = Name::of(input).keys();
            keys.iter().for_each(|key| exact.add(key, case));
            loose.add(&loosened(&keys[0]), case);
        }
        Self { suite, rules, exact, loose }
    }

    /// Whether a file of this name would be some case's output.
    pub fn expects(&self, file: &Path) -> bool {
        self.fit(file).is_ok()
    }

    /// Also returns the files that were not used.
    pub fn match_files(&self, folder: Bundle, listing: Listing) -> (Outputs, Vec<PassedOver>) {
        let Listing { inputs, answers, mut passed_over } = listing;
        passed_over.retain(|file| file.why != Why::Unpacked);
        for file in passed_over.iter_mut().filter(|file| file.why == Why::NotCase) {
            file.why = Why::NoCase;
        }
        let mut found = vec![Vec::new(); self.suite.cases.len()];
        for path in answers.into_iter().chain(inputs) {
            match self.fit(&path) {
                Ok((case, fit)) => found[case].push((fit, path)),
                Err(why) => passed_over.push(PassedOver { path, why }),
            }
        }
        let mut files = Vec::new();
        for (case, found) in self.suite.cases.iter().zip(found) {
            let (kept, beaten) = self.strongest(case, found, &folder);
            let unused = |(_, path)| PassedOver { path, why: Why::SecondOutput };
            passed_over.extend(beaten.into_iter().map(unused));
            files.push(kept);
        }

        let unmatched = passed_over.iter().rfind(|file| file.why != Why::Transient);
        let lack = match (folder.refusals.first(), unmatched) {
            (Some(refusal), _) => refusal.clone(),
            (None, Some(file)) if files.iter().all(Vec::is_empty) => {
                format!("found no output, only files like {} ({})", printable(&file.path), file.why)
            }
            _ => "no output file for this case".into(),
        };
        (Outputs { folder, files, lack }, passed_over)
    }

    fn fit(&self, path: &Path) -> Result<(usize, Fit), Why> {
        let name = Name::of(path);
        if !may_be_output(path, &name) {
            return Err(Why::NoCase);
        }
        let keys = [name.key(), Name { stem: name.bare_stem(), ..name }.key()];
        let exact = keys.iter().find_map(|key| self.exact.find(key));
        let loose = || keys.iter().find_map(|key| self.loose.find(&loosened(key)));
        let (case, has_whole_path) = exact.or_else(loose).unwrap_or(Err(Why::NoCase))?;
        let looks = match name.side {
            Some(Side::Answer) if name.is_reference() => Looks::LikeTheAnswer,
            Some(Side::Answer) => Looks::LikeAnOutput,
            _ => Looks::Plain,
        };
        Ok((case, Fit { looks, is_exact: exact.is_some(), has_whole_path }))
    }

    /// The file that fits best and those that only their content can tell from it; then the rest.
    fn strongest(
        &self,
        case: &Case,
        mut found: Candidates,
        folder: &Bundle,
    ) -> (Candidates, Candidates) {
        if found.len() < 2 {
            return (found, Vec::new());
        }
        for (fit, path) in &mut found {
            if self.is_copy(folder, path, &case.input) {
                fit.looks = Looks::TheInput;
            }
        }
        found.sort_by_key(|&(fit, _)| std::cmp::Reverse(fit));
        let (best, first) = found[0].clone();
        // A right output may be just like the suite's `1.out`, so this neither wins nor loses.
        let may_be_copy = case.answers.iter().any(|answer| self.is_copy(folder, &first, answer));
        found.into_iter().partition(|(fit, path)| {
            let is_elsewhere = !best.has_whole_path && !lie_together(&first, path);
            *fit == best
                || ((may_be_copy || is_elsewhere) && fit.looks >= Looks::Plain)
                || (fit.is_exact && !best.is_exact && fit.looks > Looks::TheInput)
        })
    }

    /// Whether a student's file has the name and the content of the suite's `original`.
    fn is_copy(&self, folder: &Bundle, file: &Path, original: &Path) -> bool {
        let Rules { limits, grade, .. } = self.rules;
        file.file_name() == original.file_name()
            && match (folder.read(file, limits), self.suite.folder.read(original, limits)) {
                (Ok(file), Ok(original)) => compare(&file, &original, grade).is_ok(),
                _ => false,
            }
    }
}

impl Endings {
    fn add(&mut self, key: &[u8], case: usize) {
        for (position, text) in endings(key).enumerate() {
            let ending = Ending { case, text: text.to_vec(), is_whole: position == 0 };
            self.0.entry(text.to_ascii_lowercase()).or_default().push(ending);
        }
    }

    /// The case whose key ends most like this one, and whether all of both agree.
    fn find(&self, key: &[u8]) -> Option<Result<(usize, bool), Why>> {
        let (text, is_whole, candidates) =
            endings(key).enumerate().find_map(|(position, text)| {
                Some((text, position == 0, self.0.get(&text.to_ascii_lowercase())?))
            })?;
        let strength = |ending: &Ending| (is_whole && ending.is_whole, ending.text == text);
        let best = candidates.iter().map(strength).max()?;
        let mut strongest = candidates.iter().filter(|ending| strength(ending) == best);
        let only = strongest.next().filter(|_| strongest.next().is_none());
        Some(only.map(|only| (only.case, best.0)).ok_or(Why::SeveralCases))
    }
}

fn lie_together(one: &Path, other: &Path) -> bool {
    Name::of(one).folder == Name::of(other).folder
}

/// Students also leave copies of the inputs, and their programs' logs.
fn may_be_output(path: &Path, name: &Name) -> bool {
    let is_bare_number =
        !name.has_case_extension() && name.word.is_empty() && name.side_folder.is_empty();
    let is_log = path
        .extension()
        .is_some_and(|ending| ending == "err" || ending == "stderr" || ending == "log");
    !is_log && (name.side != Some(Side::Input) || is_bare_number)
}

/// `secret/test_07` and `secret/7-output` are both `secret/7`.
fn loosened(key: &[u8]) -> Vec<u8> {
    let (folder, name) = key.split_at(key.iter().rposition(|&b| b == b'/').map_or(0, |at| at + 1));
    let words = name
        .split(|byte| b" ._-".contains(byte))
        .flat_map(|part| part.chunk_by(|a, b| a.is_ascii_digit() == b.is_ascii_digit()))
        .filter(|word| {
            !FILLERS.split(' ').any(|filler| word.eq_ignore_ascii_case(filler.as_bytes()))
        })
        .map(|word| &word[word.iter().position(|&byte| byte != b'0').unwrap_or(word.len() - 1)..]);
    [folder, &words.collect::<Vec<_>>().join(&b'-')].concat()
}

/// The longest first.
fn endings(key: &[u8]) -> impl Iterator<Item = &[u8]> {
    let key = key.strip_prefix(b"/").unwrap_or(key);
    let starts = (0..=key.len()).filter(|&at| at == 0 || key[at - 1] == b'/');
    starts.map(|at| &key[at..])
}
