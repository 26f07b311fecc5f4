//! Gathering the class from a course platform's download.

use std::collections::{HashMap, HashSet};
use std::path::Path;

use anyhow::{Result, ensure};
use rayon::prelude::*;

use super::download::{Download, HandIn};
use super::labels::ANSWERS;
use super::members::{Class, Member, Work};
use super::outputs::CaseIndex;
use super::prepare::{Request, prepare};
use super::student::Student;
use crate::cases::suite::Suite;
use crate::cases::survey::Survey;
use crate::files::bundle::Bundle;
use crate::files::listing::{Listing, PassedOver, Why};
use crate::programs::{Builder, Source};
use crate::progress;
use crate::verdict::Stopped;

/// What the students were to hand in.
#[derive(Clone, Copy, Default, PartialEq)]
pub enum HandedIn {
    #[default]
    Programs,
    Outputs,
}

/// A student's files, or why they cannot be graded.
type Opened = Result<(Bundle, Listing), String>;

/// The class has a member for each of the download's students, in their order.
pub fn enrol(
    download: &Download,
    handed_in: HandedIn,
    request: &Request,
    suite: &Suite,
    survey: &Survey,
) -> Result<Class> {
    let mut class = Class::default();
    let stray = |path: &Path| PassedOver { path: path.into(), why: Why::NoStudent };
    class.passed_over.extend(download.strays.iter().map(|path| stray(path)));
    let mut builder = Builder::new(&survey.rules.grade);
    let names = distinct_names(&download.students).into_iter();
    let mut sources = Vec::new();
    match handed_in {
        HandedIn::Outputs => {
            let index = CaseIndex::of(suite, survey.rules);
            for (name, opened) in
                names.zip(open_all(download, &|file| index.expects(file), survey)?)
            {
                let work = outputs(&name, opened, &index, &mut class.passed_over);
                class.members.push(Member::new(name, work));
            }
        }
        HandedIn::Programs => {
            let opened = open_all(download, &|_| false, survey)?;
            sources.extend(names.zip(opened.into_iter().map(|files| source(files, &mut builder))));
        }
    }
    prepare(&mut class, sources, builder, request, suite, survey)?;
    for (member, student) in class.members.iter_mut().zip(&download.students) {
        member.remark = student.remark();
    }
    Ok(class)
}

fn open_all(
    download: &Download,
    is_expected: &(dyn Fn(&Path) -> bool + Sync),
    survey: &Survey,
) -> Result<Vec<Opened>> {
    let bar = progress::bar("Unpacking hand-ins", download.hand_ins.len());
    let open = |(place, hand_in): (usize, &HandIn)| {
        ensure!(!(survey.stop)(), Stopped);
        let folder = download.scratch.path().join(place.to_string());
        let opened = hand_in.lay_out(&folder, is_expected, &survey.rules.grade);
        bar.inc(1);
        Ok(opened.map_err(|error| format!("{error:#}")))
    };
    download.hand_ins.par_iter().enumerate().map(open).collect()
}

/// A file that flowd could not unpack or match must not cost points, so then it gives no score.
fn outputs(
    name: &str,
    opened: Opened,
    index: &CaseIndex,
    passed_over: &mut Vec<PassedOver>,
) -> Work {
    let (outputs, unused) = match opened {
        Ok((bundle, listing)) => index.match_files(bundle, listing),
        Err(cause) => return Work::Unreadable(cause),
    };
    passed_over.extend(unused.into_iter().map(|file| file.within(name)));
    outputs.doubt().map_or(Work::Outputs(outputs), Work::Unreadable)
}

/// One student's choice of a language that this machine lacks must not stop the class.
fn source(opened: Opened, builder: &mut Builder) -> Source {
    let source = match opened {
        Ok((bundle, listing)) => Source::within(bundle, listing, builder.languages()),
        Err(cause) => return Source::lacking(cause),
    };
    match builder.prepare(&source) {
        Err(error) => Source::lacking(format!("{error:#}")),
        _ => source,
    }
}

/// Namesakes are told apart by their ids, as in `Ann Lee (5100)`.
fn distinct_names(students: &[Student]) -> Vec<String> {
    let mut bearers = HashMap::from([(ANSWERS, 1), ("", 1)]);
    students.iter().for_each(|student| *bearers.entry(&student.name).or_default() += 1);
    let mut taken = HashSet::new();
    let name = |Student { name, id, .. }: &Student| {
        let mut name = if bearers[&**name] > 1 { format!("{name} ({id})") } else { name.clone() };
        while !taken.insert(name.clone()) {
            name.push('\'');
        }
        name
    };
    students.iter().map(name).collect()
}
