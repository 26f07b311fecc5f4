//! Matching the files in a student's folder to the suite's cases.

use std::collections::HashMap;
use std::io;
use std::path::{Path, PathBuf};

use super::folder::{Folder, Listing, PassedOver, Scope, Why};
use super::layout::{Name, Side};
use super::suite::Case;

/// One student's outputs.
pub struct Outputs {
    pub folder: Folder,
    /// For each case, in order.
    pub files: Vec<Option<PathBuf>>,
}

/// The cases by every ending of their keys: `data/secret/1`, `secret/1` and `1`.
pub struct CaseIndex {
    endings: HashMap<Vec<u8>, Vec<Ending>>,
    cases: usize,
}

struct Ending {
    case: usize,
    /// In its own letter case.
    text: Vec<u8>,
    is_whole: bool,
}

impl CaseIndex {
    pub fn of(cases: &[Case]) -> Self {
        let mut index: HashMap<_, Vec<_>> = HashMap::new();
        for (case, Case { input, .. }) in cases.iter().enumerate() {
            for key in Name::of(input).keys() {
                for (position, text) in endings(&key).enumerate() {
                    let ending = Ending { case, text: text.to_vec(), is_whole: position == 0 };
                    index.entry(text.to_ascii_lowercase()).or_default().push(ending);
                }
            }
        }
        Self { endings: index, cases: cases.len() }
    }

    /// Also returns the files that were not used.
    pub fn match_folder(&self, path: &Path) -> io::Result<(Outputs, Vec<PassedOver>)> {
        let folder = Folder::open(path)?;
        let Listing { inputs, answers, mut passed_over } = folder.list(Scope::Tree)?;
        for file in passed_over.iter_mut().filter(|f| matches!(f.why, Why::NotCase | Why::Archive))
        {
            file.why = Why::NoCase;
        }
        let mut chosen: Vec<Option<(_, PathBuf)>> = vec![None; self.cases];
        for path in answers.into_iter().chain(inputs) {
            let name = Name::of(&path);
            let Some((case, closeness)) = self.find(&name).filter(|_| may_be_output(&path, &name))
            else {
                passed_over.push(PassedOver { path, why: Why::NoCase });
                continue;
            };
            // Beside a `.out`, a `.ans` is likely a copy of the suite's own.
            let merit = (closeness, name.side == Some(Side::Answer), name.rank());
            let loser = match &chosen[case] {
                Some((best, _)) if *best >= merit => Some(path),
                _ => chosen[case].replace((merit, path)).map(|(_, earlier)| earlier),
            };
            passed_over.extend(loser.map(|path| PassedOver { path, why: Why::SecondOutput }));
        }
        let files = chosen.into_iter().map(|file| file.map(|(_, path)| path)).collect();
        Ok((Outputs { folder, files }, passed_over))
    }

    /// The one case whose path ends most like this output's, and how close the match is.
    fn find(&self, output: &Name) -> Option<(usize, (usize, bool))> {
        let keys = [output.key(), Name { stem: output.bare_stem(), ..*output }.key()];
        let (text, is_whole, candidates) = keys.iter().find_map(|key| {
            endings(key).enumerate().find_map(|(position, text)| {
                Some((text, position == 0, self.endings.get(&text.to_ascii_lowercase())?))
            })
        })?;
        let strength = |ending: &Ending| (is_whole && ending.is_whole, ending.text == text);
        let best = candidates.iter().map(strength).max()?;
        let mut strongest = candidates.iter().filter(|ending| strength(ending) == best);
        let only = strongest.next().filter(|_| strongest.next().is_none())?;
        Some((only.case, (text.len(), best.0)))
    }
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

/// The longest first.
fn endings(key: &[u8]) -> impl Iterator<Item = &[u8]> {
    let key = key.strip_prefix(b"/").unwrap_or(key);
    let starts = (0..=key.len()).filter(|&at| at == 0 || key[at - 1] == b'/');
    starts.map(|at| &key[at..])
}
