//! The marks of earlier runs, kept beside the report so that only what changed runs again.
//!
//! A mark is found by two fingerprints: the work's, and the case's with all that it is judged by.
//! Names and times play no part, and a JE is never kept.

use std::collections::{BTreeMap, HashSet};
use std::io::{self, BufWriter, Write};
use std::path::{Path, PathBuf};
use std::sync::atomic::{AtomicUsize, Ordering};
use std::{fs, mem};

use parking_lot::Mutex;
use serde::{Deserialize, Serialize};

use crate::files::dir::parent;
use crate::fingerprint::{Fingerprint, Hasher};
use crate::verdict::{Mark, Verdict};

/// Hidden, so that it is no case if the report lies in the suite.
pub const FILE_NAME: &str = ".flowd-regrade.json";

/// By default it knows nothing and keeps nothing.
#[derive(Default)]
pub struct Regrade {
    file: PathBuf,
    /// None for a case that cannot be read.
    cases: Vec<Option<Fingerprint>>,
    earlier: Records,
    new: Mutex<Records>,
    reused: AtomicUsize,
}

/// By the fingerprint of a program or an output.
type Records = BTreeMap<Fingerprint, Record>;

#[derive(Clone, Default, Serialize, Deserialize)]
struct Record {
    #[serde(skip_serializing_if = "Option::is_none")]
    build: Option<Build>,
    /// By the fingerprint of a case.
    marks: BTreeMap<Fingerprint, Mark>,
}

/// What the report says of a program apart from its marks.
#[derive(Clone, Serialize, Deserialize)]
pub struct Build {
    pub language: String,
    pub compiler_message: Option<String>,
}

impl Regrade {
    /// A file that is absent or damaged only means that everything runs.
    pub fn open(report: &Path, cases: &[Option<Fingerprint>], judges: Fingerprint) -> Self {
        // Another build of flowd may judge otherwise, whatever its version says.
        let Ok(flowd) = fs::metadata("/proc/self/exe") else { return Self::default() };
        let mut judge = Hasher::default();
        judge.add(format!("{} {:?} {judges:?}", flowd.len(), flowd.modified().ok()));
        let judged = |case: &Option<_>| Some(judge.clone().add(case.as_ref()?).finish());
        let file = report.join(FILE_NAME);
        Self {
            cases: cases.iter().map(judged).collect(),
            earlier: serde_json::from_slice(&fs::read(&file).unwrap_or_default())
                .unwrap_or_default(),
            file,
            ..Self::default()
        }
    }

    /// Some if the program has a mark for every case, and so need not even be compiled.
    pub fn finished(&self, program: &Fingerprint) -> Option<&Build> {
        let build = self.earlier.get(program)?.build.as_ref();
        let has_all = (0..self.cases.len()).all(|case| self.find(program, case).is_some());
        build.filter(|_| has_all && !self.cases.is_empty())
    }

    pub fn recall(&self, work: &Fingerprint, case: usize) -> Option<Mark> {
        let mark = self.find(work, case)?;
        self.reused.fetch_add(1, Ordering::Relaxed);
        Some(mark.clone())
    }

    /// How many marks were recalled.
    pub fn reused(&self) -> usize {
        self.reused.load(Ordering::Relaxed)
    }

    pub fn keep(&self, work: &Fingerprint, build: Option<Build>, case: usize, mark: &Mark) {
        if let Some(case) = self.case(case).filter(|_| mark.verdict != Verdict::JudgeError) {
            let mut new = self.new.lock();
            let record = new.entry(work.clone()).or_default();
            record.build = build;
            record.marks.insert(case.clone(), mark.clone());
        }
    }

    /// Work that was not in this run keeps its marks, but only for cases that still are.
    pub fn save(&self) -> io::Result<()> {
        let new = mem::take(&mut *self.new.lock());
        if new.is_empty() {
            return Ok(());
        }
        let mut records = self.earlier.clone();
        for (work, Record { build, marks }) in new {
            let record = records.entry(work).or_default();
            record.build = build;
            record.marks.extend(marks);
        }
        let cases: HashSet<_> = self.cases.iter().flatten().collect();
        records.values_mut().for_each(|record| record.marks.retain(|case, _| cases.contains(case)));
        records.retain(|_, record| !record.marks.is_empty());

        let mut file = BufWriter::new(tempfile::NamedTempFile::new_in(parent(&self.file))?);
        serde_json::to_writer(&mut file, &records)?;
        file.flush()?;
        file.into_parts().0.persist(&self.file).map(drop).map_err(|failure| failure.error)
    }

    fn case(&self, index: usize) -> Option<&Fingerprint> {
        self.cases.get(index)?.as_ref()
    }

    fn find(&self, work: &Fingerprint, case: usize) -> Option<&Mark> {
        self.earlier.get(work)?.marks.get(self.case(case)?)
    }
}
