//! Sheets as people lay them out, from `sheets/*.txt`. Each gives its answer or a clear refusal.
//!
//! A case starts with `=== its name`. Each `--- FILE` starts a file, or with `--- FILE SHEET` a sheet
//! of a workbook, written as CSV. `>>> 125` is the optimum, `??? words` must be in its warnings, and
//! `!!! words` must be in the refusal. An empty `???` allows no warning.
//! The head of each file works out the answers that its cases share.

use std::collections::BTreeMap;
use std::fs;

use serde_json::Value;

use super::workbooks::{self, Rows};
use crate::support::Sandbox;

fn run_cases(topic: &str) {
    let path = format!("{}/tests/flowd/tables/sheets/{topic}.txt", env!("CARGO_MANIFEST_DIR"));
    let text = fs::read_to_string(path).unwrap();
    let cases: Vec<_> = text.split("\n=== ").skip(1).collect();
    let failures: Vec<_> = cases.iter().filter_map(|case| run_case(case).err()).collect();
    assert!(!cases.is_empty() && failures.is_empty(), "\n{}", failures.join("\n"));
}

fn run_case(case: &str) -> Result<(), String> {
    let (name, rest) = case.split_once('\n').unwrap();
    let (files, expected) = rest.split_at(rest.find("\n>>> ").or(rest.find("\n!!! ")).unwrap() + 1);
    let sandbox = Sandbox::new();
    write_files(&sandbox, files);
    let run = sandbox.run(&["solve", "--format", "json", "case"]);
    let warnings = || {
        let result: Value = serde_json::from_str(&run.stdout).unwrap_or_default();
        result["read_as"]["warnings"].to_string()
    };
    let is_met = |line: &str| match line.split_at(4.min(line.len())) {
        (">>> ", value) => {
            sandbox.write("result.json", &run.stdout);
            let verified = sandbox.run(&["verify", "case", "result.json"]).stdout;
            run.code == Some(0) && verified.contains(&format!(" is {value}\n"))
        }
        ("???", _) => warnings() == "[]",
        ("??? ", words) => warnings().contains(words),
        (_, words) => run.code == Some(1) && run.stderr.contains(words),
    };
    match expected.lines().find(|line| !line.is_empty() && !is_met(line)) {
        Some(line) => Err(format!(
            "{name}: expected {line}, found {:.120}{}{}",
            run.stdout,
            warnings(),
            run.stderr
        )),
        None => Ok(()),
    }
}

fn write_files(sandbox: &Sandbox, files: &str) {
    let mut books: BTreeMap<_, Vec<_>> = BTreeMap::new();
    for file in format!("\n{files}").split("\n--- ").skip(1) {
        let (title, content) = file.split_once('\n').unwrap();
        match title.split_once(' ') {
            Some((book, sheet)) => {
                books.entry(book.to_owned()).or_default().push((sheet.to_owned(), rows(content)))
            }
            None => sandbox.write(format!("case/{title}"), content),
        }
    }
    for (name, sheets) in books {
        let write = if name.ends_with(".ods") { workbooks::ods } else { workbooks::xlsx };
        sandbox.write(format!("case/{name}"), write(&sheets));
    }
}

pub fn rows(csv: &str) -> Rows {
    csv.lines().map(|line| line.split(',').map(str::to_owned).collect()).collect()
}

#[test]
fn arc_lists() {
    run_cases("arcs");
}

#[test]
fn tableaux() {
    run_cases("tableaux");
}

#[test]
fn assignments() {
    run_cases("assignments");
}

#[test]
fn sheets_made_for_a_solver() {
    run_cases("solver");
}

#[test]
fn several_files_and_sheets() {
    run_cases("several");
}

#[test]
fn columns_and_words_beside_the_numbers() {
    run_cases("beside");
}

#[test]
fn a_cell_that_is_struck_out_is_refused() {
    let sandbox = Sandbox::new();
    let arcs = workbooks::xlsx_rows(&rows("from,to,capacity,note\ns,a,5,old\na,t,3"));
    for (cell, code) in [("C3", 1), ("D2", 0)] {
        let place = format!("r=\"{cell}\"");
        let sheet = arcs.replace(&place, &format!("{place} s=\"1\""));
        sandbox.write("net.xlsx", workbooks::xlsx_of_xml(&[("Arcs", sheet)]));
        let run = sandbox.run(&["solve", "net.xlsx"]).exits(code);
        assert_eq!(run.stderr.contains("Arcs!C3: expected a cell that counts"), code == 1);
    }
}

#[test]
fn costs_that_are_shown_in_two_currencies_are_refused() {
    let sandbox = Sandbox::new();
    let arcs = workbooks::xlsx_rows(&rows("from,to,capacity,cost,old\ns,a,5,1,1\na,t,3,2,2"));
    let styled = |xml: &str, cell, style| {
        xml.replace(&format!("r=\"{cell}\""), &format!("r=\"{cell}\" s=\"{style}\""))
    };
    for (cell, style, code) in [("D3", 3, 1), ("E3", 3, 0), ("D3", 4, 0)] {
        let sheet = styled(&styled(&arcs, "D2", 2), cell, style);
        sandbox.write("net.xlsx", workbooks::xlsx_of_xml(&[("Arcs", sheet)]));
        let run = sandbox.run(&["solve", "net.xlsx"]).exits(code);
        assert_eq!(run.stderr.contains("D3: expected an amount in `$`"), code == 1);
    }
}

#[test]
fn hidden_rows_and_comments_are_pointed_out() {
    let sandbox = Sandbox::new();
    let plan = rows("from,to,capacity\ns,a,5\na,t,3");
    let xlsx = |sheet: String| workbooks::xlsx_of_xml(&[("Arcs", sheet)]);
    let ods = |row: &str, inside: &str| {
        let cell = |text| {
            format!(
                "<table:table-cell office:value-type=\"string\">{inside}<text:p>{text}</text:p></table:table-cell>"
            )
        };
        let line = |cells: &Vec<String>| {
            format!(
                "<table:table-row {row}>{}</table:table-row>",
                String::from_iter(cells.iter().cloned().map(cell))
            )
        };
        workbooks::ods_of_xml(&[("Arcs", plan.iter().map(line).collect())])
    };
    let arcs = workbooks::xlsx_rows(&plan);
    for (workbook, warnings) in [
        (xlsx(arcs.replace("r=\"3\"", "r=\"3\" hidden=\"1\"")), [true, false]),
        (xlsx(arcs + "<row r=\"9\" hidden=\"1\"/>"), [false, false]),
        (ods("table:visibility=\"filter\"", ""), [true, false]),
        (ods("", "<office:annotation></office:annotation>"), [false, true]),
    ] {
        sandbox.write("net.xlsx", workbook);
        let said = sandbox.run(&["solve", "net.xlsx"]).exits(0).stdout;
        assert_eq!(["has hidden rows", "has comments"].map(|words| said.contains(words)), warnings);
    }
}

#[test]
fn a_number_with_thousands_of_zeros_is_no_number() {
    let sandbox = Sandbox::new();
    sandbox.write("plan.csv", format!("0.{}1e-32768%,X,Y\nA,1,2\nB,3,1\n", "0".repeat(32_766)));
    assert_eq!(sandbox.run(&["solve", "--format", "value", "plan.csv"]).exits(0).stdout, "2\n");
}

#[test]
fn numbers_and_faults() {
    run_cases("faults");
}

#[test]
fn a_name_merged_down_a_column_belongs_to_each_row() {
    let sandbox = Sandbox::new();
    let arcs = workbooks::xlsx_rows(&rows("from,to,capacity\ns,a,5\n,t,2\na,t,3"));
    let sheet = arcs + "<mergeCells><mergeCell ref=\"A2:A3\"/></mergeCells>";
    sandbox.write("net.xlsx", workbooks::xlsx_of_xml(&[("Arcs", sheet)]));
    assert_eq!(sandbox.run(&["solve", "--format", "value", "net.xlsx"]).exits(0).stdout, "5\n");
}
