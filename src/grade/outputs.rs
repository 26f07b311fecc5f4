//! Matching the files that a student handed in to the suite's cases.

use std::collections::HashMap;
use std::path::{Path, PathBuf};

use super::compare::compare;
use super::folder::Folder;
use super::layout::{Name, Side};
use super::listing::{Listing, PassedOver, Why};
use super::suite::Case;
use super::verdict::{Mark, Verdict};
use crate::config::Config;
use crate::text::printable;

/// Words that people add to a case's name, or leave out of it.
const FILLERS: &str = "test case testcase out output res result ans answer";

/// One student's outputs.
pub struct Outputs {
    folder: Folder,
    /// For each case, the files with the best claim to be its output. Usually one.
    files: Vec<Vec<PathBuf>>,
    /// The reason for a MISSING.
    lack: String,
}

pub struct CaseIndex<'a> {
    cases: &'a [Case],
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

/// How good a file's claim is to be a case's output. The first field weighs most.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
struct Claim {
    looks: Looks,
    is_exact: bool,
    has_whole_path: bool,
}

/// Students also hand in copies of the suite's own files, which must not stand in for their work.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
enum Looks {
    LikeTheInput,
    LikeTheAnswer,
    Plain,
    LikeAnOutput,
}

impl Outputs {
    pub fn read(&self, case: usize, config: &Config) -> Result<Vec<u8>, Mark> {
        let read = |path: &PathBuf| {
            let output = self.folder.read(path, &config.limits);
            output.map_err(|refusal| Mark::of_refusal(path, &refusal, Verdict::Wrong))
        };
        let Some((first, rivals)) = self.files[case].split_first() else {
            return Err(Verdict::Missing.because(&self.lack));
        };
        let output = read(first)?;
        for rival in rivals {
            if compare(&read(rival)?, &output, &config.grade).is_err() {
                let (first, rival) = (printable(first), printable(rival));
                let reason = format!("either {first} or {rival} could be its output; remove one");
                return Err(Verdict::JudgeError.because(reason));
            }
        }
        Ok(output)
    }

    /// Two outputs for one case that lie in different folders, as a whole class's would.
    pub fn scattered(&self) -> Option<[&Path; 2]> {
        self.files.iter().find_map(|files| {
            let first = files.first()?;
            Some([&**first, files.iter().find(|other| !lie_together(first, other))?])
        })
    }
}

impl<'a> CaseIndex<'a> {
    pub fn of(cases: &'a [Case]) -> Self {
        let (mut exact, mut loose) = (Endings::default(), Endings::default());
        for (case, Case { input, .. }) in cases.iter().enumerate() {
            let keys = Name::of(input).keys();
            keys.iter().for_each(|key| exact.add(key, case));
            loose.add(&loosened(&keys[0]), case);
        }
        Self { cases, exact, loose }
    }

    /// Also returns the files that were not used.
    pub fn match_files(&self, folder: Folder, listing: Listing) -> (Outputs, Vec<PassedOver>) {
        let Listing { inputs, answers, mut passed_over } = listing;
        passed_over.retain(|file| file.why != Why::Unpacked);
        for file in passed_over.iter_mut().filter(|file| file.why == Why::NotCase) {
            file.why = Why::NoCase;
        }
        let mut claims = vec![Vec::new(); self.cases.len()];
        for path in answers.into_iter().chain(inputs) {
            match self.claim(&path) {
                Ok((case, claim)) => claims[case].push((claim, path)),
                Err(why) => passed_over.push(PassedOver { path, why }),
            }
        }
        let files: Vec<_> =
            claims.into_iter().map(|claims| strongest(claims, &mut passed_over)).collect();

        let unmatched = passed_over.iter().rfind(|file| !file.why.is_litter());
        let lack = match (folder.refusals.first(), unmatched) {
            (Some(refusal), _) => refusal.clone(),
            (None, Some(file)) if files.iter().all(Vec::is_empty) => {
                format!("found no output, only files like {} ({})", printable(&file.path), file.why)
            }
            _ => "no output file for this case".into(),
        };
        (Outputs { folder, files, lack }, passed_over)
    }

    fn claim(&self, path: &Path) -> Result<(usize, Claim), Why> {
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
            _ if path.file_name() == self.cases[case].input.file_name() => Looks::LikeTheInput,
            _ => Looks::Plain,
        };
        Ok((case, Claim { looks, is_exact: exact.is_some(), has_whole_path }))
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

/// The file with the best claim, then those that only their content can tell from it.
fn strongest(mut claims: Vec<(Claim, PathBuf)>, unused: &mut Vec<PassedOver>) -> Vec<PathBuf> {
    claims.sort_by_key(|&(claim, _)| std::cmp::Reverse(claim));
    let Some((best, first)) = claims.first().cloned() else { return Vec::new() };
    let (kept, beaten): (Vec<_>, Vec<_>) = claims.into_iter().partition(|(claim, path)| {
        let is_elsewhere = !best.has_whole_path && !lie_together(&first, path);
        *claim == best
            || (is_elsewhere && claim.looks >= Looks::Plain)
            || (claim.is_exact && !best.is_exact && claim.looks > Looks::LikeTheInput)
    });
    unused.extend(beaten.into_iter().map(|(_, path)| PassedOver { path, why: Why::SecondOutput }));
    kept.into_iter().map(|(_, path)| path).collect()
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
