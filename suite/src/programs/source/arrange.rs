//! How each language wants several files laid out, and which of them its compiler is given.

use std::cmp::Reverse;
use std::collections::BTreeSet;
use std::ffi::OsString;
use std::path::{Path, PathBuf};

use super::arrangement::Arrangement;
use super::file::{SourceFile, Syntax};
use super::names;
use crate::programs::languages::is_header;

/// Starts a Python module as `python -m` does, with every folder above it on the search path.
const PYTHON_LAUNCHER: &str = "\
import os, runpy, sys
*folders, name = PARTS
top = os.path.dirname(os.path.abspath(__file__))
sys.path[:1] = [os.path.join(top, *folders[:n]) for n in range(len(folders), -1, -1)]
package = []
while folders and '.' not in folders[-1]:
    package.insert(0, folders.pop())
runpy.run_module('.'.join(package + [name]), run_name='__main__', alter_sys=True)
";
/// Holds the hand-in below that launcher, so that even its top folder is a package.
const PYTHON_PACKAGE: &str = "handed_in";

pub fn arrange(entry: &SourceFile, others: &[SourceFile]) -> Arrangement {
    let versions = names::Versions::among(&Vec::from_iter(others.iter().chain([entry])));
    let mut others: Vec<_> = others.iter().collect();
    // Of files that clash, the best is no backup, lies nearest, and has nothing added to its name.
    others.sort_by_cached_key(|file| {
        let shared = file.folder().iter().zip(entry.folder()).take_while(|(a, b)| a == b);
        (versions.staleness(file), Reverse(shared.count()), file.name.as_os_str().len())
    });
    let needed = entry.with_needs(&others);
    let mut plan = Arrangement::default();
    match entry.syntax() {
        Syntax::C => arrange_c(&mut plan, &needed, &others),
        Syntax::Java => arrange_java(&mut plan, &needed),
        Syntax::Python => arrange_python(&mut plan, &needed, &others),
        Syntax::Rust | Syntax::Other => {
            let place = keep_layout(&mut plan, entry, &others);
            plan.attempt(&[], [place(entry)]);
        }
    }
    plan
}

/// Links first all that might belong, then what the includes lead to, then nothing.
fn arrange_c(plan: &mut Arrangement, needed: &[&SourceFile], others: &[&SourceFile]) {
    let entry = needed[0];
    let place = keep_layout(plan, entry, others);
    let includes: BTreeSet<_> = needed.iter().flat_map(|file| &file.outline().includes).collect();
    let is_unit = |file: &&&SourceFile| {
        file.syntax() == Syntax::C
            && !is_header(&file.name)
            && !includes.iter().any(|include| is_spelt(include, &file.name))
    };
    let is_spare = |file: &&&SourceFile| {
        let is_rival = needed.iter().any(|other| other.name.file_name() == file.name.file_name());
        !(is_rival || names::is_test(file) || names::sounds_like_backup(file))
    };
    let used = needed[1..].iter().filter(is_unit);
    let spare = others.iter().filter(is_unit).filter(is_spare);
    let all = used.clone().chain(spare).filter(|file| !file.outline().is_entry);

    let is_flat = others.iter().all(|file| file.folder() == entry.folder());
    let headers = others.iter().filter(|file| !is_flat && is_header(&file.name));
    let flags = search_flags(headers.map(|file| place(file)));
    for linked in [all.collect(), used.collect(), Vec::new()] {
        plan.attempt(&flags, [&entry].into_iter().chain(linked).map(|file| place(file)));
    }

    // On Windows and macOS, `Graph.h` finds graph.h.
    for include in includes {
        if let Some(meant) = others.iter().find(|file| is_spelt(include, &file.name)) {
            let real = place(meant);
            let text = format!("#include \"{}\"\n", real.file_name().unwrap_or_default().display());
            plan.supply(
                real.with_file_name(Path::new(include).file_name().unwrap_or_default()),
                text,
            );
        }
    }
}

/// Has the compiler look in every folder at or above a header. Unlike -I, these flags never hide
/// one of the system's headers.
fn search_flags(headers: impl Iterator<Item = PathBuf>) -> Vec<OsString> {
    let mut folders = Vec::new();
    for header in headers {
        for folder in header.ancestors().skip(1).map(|folder| Path::new(".").join(folder)) {
            folders.extend((!folders.contains(&folder)).then_some(folder));
        }
    }
    let flags =
        |folder: &PathBuf| ["-iquote".into(), folder.into(), "-idirafter".into(), folder.into()];
    folders.iter().flat_map(flags).collect()
}

/// Whether `include` names this file, as a system that ignores letter case would see it.
fn is_spelt(include: &str, file: &Path) -> bool {
    let name = include.rsplit('/').next().unwrap_or_default();
    file.file_name().is_some_and(|own| own.eq_ignore_ascii_case(name))
}

fn arrange_java(plan: &mut Arrangement, needed: &[&SourceFile]) {
    let mut places = Vec::new();
    for (index, file) in needed.iter().enumerate() {
        let place = file.outline().java.file(&if index == 0 { "Main".into() } else { file.stem() });
        plan.place(file, place.clone());
        places.push(place);
    }
    plan.entry = places[0].clone();
    plan.class = needed[0].outline().java.main();
    plan.attempt(&[], places);
    // Another file may only have had the name of one of its variables.
    plan.attempt(&[], [plan.entry.clone()]);
}

fn arrange_python(plan: &mut Arrangement, needed: &[&SourceFile], others: &[&SourceFile]) {
    let entry = needed[0];
    let names_a_folder = |file: &&SourceFile| {
        entry.folder().iter().any(|folder| file.outline().uses.contains(&*folder.to_string_lossy()))
    };
    let is_package = entry.outline().has_relative_import
        || needed.iter().any(|file| names_a_folder(file) || !file.name.starts_with(entry.folder()));
    if others.is_empty() || !is_package {
        let place = keep_layout(plan, entry, others);
        return plan.attempt(&[], needed.iter().map(|file| place(file)));
    }
    let place = |file: &SourceFile| Path::new(PYTHON_PACKAGE).join(file.proper_name());
    others.iter().chain([&entry]).for_each(|file| plan.place(file, place(file)));
    let module = place(entry).with_extension("");
    let parts: Vec<_> = module.iter().map(|part| part.to_string_lossy()).collect();
    let launcher = PYTHON_LAUNCHER.replace("PARTS", &serde_json::json!(parts).to_string());
    plan.entry = "main.py".into();
    plan.supply(plan.entry.clone(), launcher);
    plan.attempt(&[], needed.iter().map(|file| place(file)));
}

/// Places the files as they lay, less the folders that hold them all. Returns where each went.
fn keep_layout(
    plan: &mut Arrangement,
    entry: &SourceFile,
    others: &[&SourceFile],
) -> impl Fn(&SourceFile) -> PathBuf + use<> {
    let holds_all = |folder: &&Path| others.iter().all(|file| file.name.starts_with(folder));
    let top = entry.folder().ancestors().find(holds_all).unwrap_or(Path::new("")).to_owned();
    // A lone `random.py` must still be able to import Python's own.
    let lone = others.iter().all(|file| is_header(&file.name)).then(|| entry.name.clone());
    let place = move |file: &SourceFile| {
        let mut name = file.proper_name();
        if Some(&file.name) == lone.as_ref() {
            name = name.with_file_name("main").with_extension(name.extension().unwrap_or_default());
        }
        name.strip_prefix(&top).unwrap_or(&name).to_owned()
    };
    others.iter().chain([&entry]).for_each(|file| plan.place(file, place(file)));
    plan.entry = place(entry);
    place
}
