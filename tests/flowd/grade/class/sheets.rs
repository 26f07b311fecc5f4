//! Sheets as teachers save them, and sheets that must be refused before anything runs.

use super::super::{assert_has, utf16};
use super::*;

const CANVAS: Files = &[("leeann_1001_90001_a.sh", THREE), ("bergbo_1002_90002_a.sh", ONE)];
const PLAIN: Files = &[("1/a.sh", THREE), ("2/a.sh", ONE)];
const WORKSHEET: &str = "Identifier,Full name,Grade,Maximum grade\nParticipant 1001,Ann Lee,,10\n";

#[test]
fn the_sheets_dialect_is_kept() {
    let semicolons = "sep=;\r\nStudent;ID;Section;HW (7)\r\nPoints Possible;;;10\r\n\r\n\
        Lée, Ann;1001;A;{|7,5}\r\nBerg, Bo;1002;A{|;2,5}";
    let latin1: fn(&str) -> Vec<u8> = |text| text.chars().map(|letter| letter as u8).collect();
    for save in [utf8, utf16, latin1] {
        check_sheet(CANVAS, semicolons, &[], save);
    }
    let commas = "Spring term\nStudent,ID,Section,HW (7)\nPoints Possible,,,\"1.000,00\"\n\
        Ann, 1001 ,A,{|750}\nBo,1002.0,A,{|250}\n";
    check_sheet(CANVAS, commas, &[], utf8);
    let quoted = "Student,ID,Section,HW (7)\nPoints Possible,,,\"1,00\"\nAnn,1001,A,{|\"0,75\"}\n";
    check_sheet(CANVAS, quoted, &[], utf8);
    let reordered = "Grade,Maximum grade,Full name,Identifier\n{|2.5},10,Ann Lee,Participant 7\n";
    check_sheet(&[("Ann Lee_7_assignsubmission_file/a.sh", ONE)], reordered, &[], utf8);
}

#[test]
fn an_assignment_may_be_named_by_its_first_words() {
    let sheet =
        "Student,ID,HW3 Flow (7),HW30 (8)\nPoints Possible,,100,100\nAnn,1001,,\nBo,1002,,\n";
    let sandbox = course();
    sandbox.write("download.zip", zip(CANVAS));
    sandbox.write("grades.csv", sheet);
    let more = ["--gradebook", "grades.csv", "--column", "hw3"];
    assert_has(&grade_class(&sandbox, "download.zip", &more, 1).run.stdout, "in `HW3 Flow`");
}

#[test]
fn a_teachers_own_sheet_takes_any_column() {
    check_sheet(PLAIN, "No.,Student ID,HW3,HW4\n1,2,7,{|25}\n2,1,8,{|75}\n", &[], utf8);
    check_sheet(PLAIN, "id,HW3,HW4\n2,{7|25},\n1,{8|75},\n", &["--column", "HW3"], utf8);
    check_sheet(PLAIN, "id{|,Week 4}\n2{|,25}\n1{|,75}\n", &["--column", "Week 4"], utf8);
    let like_a_worksheet = "login,name,HW1,HW2,HW3,grade\nst101,Ann,7,10,9,{|25}\n";
    check_sheet(&[("st101.sh", ONE)], like_a_worksheet, &[], utf8);
}

#[test]
fn no_earlier_grade_is_lost_without_a_word() {
    let sandbox = check_sheet(PLAIN, "id,grade\n1,{75.0|75}\n2,{90|25}\n", &[], utf8);
    let said = grade_class(&sandbox, "unpacked", &["--gradebook", "grades.csv"], 1).run.stdout;
    assert_has(&said, "are replaced for\n  2: 90 is now 25\nImport");
    let in_place = "grade suite --class unpacked --gradebook report/gradebook.csv --report report";
    let refused = sandbox.run(&Vec::from_iter(in_place.split(' '))).exits(2);
    assert_has(&refused.stderr, "would overwrite your sheet");
    let locked = "Identifier,Full name,Grade,Maximum grade,Grade can be changed\nParticipant 7,Ann Lee,9,10,No\n";
    check_sheet(&[("Ann Lee_7_assignsubmission_file/a.sh", ONE)], locked, &[], utf8);
}

#[test]
fn a_row_in_doubt_is_left_alone() {
    let files: Files = &[("ann/a.sh", ALL), ("bo/a.sh", ALL), ("Bo/a.sh", NONE), ("cy/a.sh", ONE)];
    let sandbox = check_sheet(files, "login,grade\nann,\nann,\nbo,\ncy,{|25}\n", &[], utf8);
    assert_eq!(
        scores(&sandbox, &["note"])[..3],
        [
            "several rows have that id",
            "another hand-in has the same row",
            "another hand-in has the same row"
        ]
    );
}

#[test]
fn a_sheet_that_cannot_take_the_grades_is_refused_with_the_cause() {
    let canvas = |points: &str, row: &str| {
        format!("Student,ID,Section,HW (7)\nPoints Possible,,,{points}\n{row}\n")
    };
    let moodle: Files = &[("Ann Lee_1001_assignsubmission_file/a.sh", ALL)];
    for (files, sheet, more, cause) in [
        (CANVAS, canvas("10", "Ann,7,A,"), &[][..], "no student has a row"),
        (CANVAS, canvas("0.00", "Ann,1001,A,"), &[], "expected a maximum above 0 for `HW`"),
        (CANVAS, canvas("10", "Ann,1001,A,B,\nBo,1002,A,"), &[], "more cells than the header"),
        (CANVAS, canvas("\"1,000\"", "Ann,1001,A,"), &[], "could have thousands or decimals"),
        (CANVAS, canvas("10", "Ann,1001,A,B,3"), &[], "more cells than the header"),
        (CANVAS, canvas("10", "Ann,1001,A,\n\"Bo,1002,A,"), &[], "never closed"),
        (
            CANVAS,
            canvas("10", "Ann,1001,A,"),
            &["--column", "ID"],
            "no assignment `ID`, but has `HW (7)`",
        ),
        (CANVAS, WORKSHEET.into(), &[], "it comes from Moodle, but the download comes from Canvas"),
        (CANVAS, "PK\x03\x04".into(), &[], "save the sheet as CSV"),
        (CANVAS, String::new(), &[], "expected a header"),
        (moodle, "Name,ID number,HW\nBo,1001,-\n".into(), &[], "grading worksheet"),
        (moodle, "Name,ID number,Institution,HW\nBo,1001,,-\n".into(), &[], "grading worksheet"),
        (
            moodle,
            WORKSHEET.replace("Maximum grade", "Scale").replace(",10\n", ",Pass\n"),
            &[],
            "found `Pass`",
        ),
        (PLAIN, "No.,Name,Grade\n1,Ann,\n2,Bo,\n".into(), &[], "no student has a row"),
        (PLAIN, "id,HW3,HW4\n1,,\n".into(), &[], "name one with --column"),
    ] {
        let sandbox = course();
        sandbox.write("download.zip", zip(files));
        sandbox.write("grades.csv", &sheet);
        let more = [&["--gradebook", "grades.csv"], more].concat();
        assert_has(&grade_class(&sandbox, "download.zip", &more, 2).run.stderr, cause);
        assert!(!sandbox.path("report/gradebook.csv").exists());
    }
}

#[test]
fn names_stay_text() {
    let sandbox = course();
    let name = "=HYPERLINK(1)<img src=x>\x1b[2J";
    sandbox.write(format!("class/{name}_7_assignsubmission_file/a.sh"), ONE);
    let graded = grade_class(&sandbox, "class", &[], 1);
    assert_eq!(scores(&sandbox, &["name"]), [r"'=HYPERLINK(1)<img src=x>\u{1b}[2J"]);
    assert!(!graded.run.stdout.contains('\x1b'));
    assert!(!sandbox.read("report/flowd-report.html").contains("<img src=x>"));
}

#[test]
fn grades_by_a_kind_that_most_answers_contradict_are_not_for_import() {
    let sandbox = Sandbox::new();
    for n in 1..=3 {
        // Undirected, the flow is `n`. Directed, nothing leaves the source.
        sandbox.write(format!("suite/{n}.in"), format!("3 2\n2 1 9\n2 3 {n}\n"));
        sandbox.write(format!("suite/{n}.ans"), format!("{n}\n"));
        sandbox.write(format!("class/Ann Lee_1001_assignsubmission_file/{n}.out"), format!("{n}"));
    }
    sandbox.write("grades.csv", WORKSHEET);
    let more = ["--as", "outputs", "--gradebook", "grades.csv"];
    let said = grade_class(&sandbox, "class", &more, 0).run.stdout;
    for words in ["only if it is your problem", "network is directed", "Import report/"] {
        assert_has(&said, words);
    }

    let named = [&more[..], &["--kind", "cses-1694"]].concat();
    let by_kind = grade_class(&sandbox, "class", &named, 1);
    let format = "[format]\nquestion = 'max-flow'\noutput = ['value']\n\
        input = ['nodes arcs', 'arcs * from to capacity']\n";
    sandbox.write("suite/flowd.toml", format);
    let by_format = grade_class(&sandbox, "class", &more, 1);
    for (graded, suspect) in [(by_kind, "The kind cses-1694"), (by_format, "The [format]")] {
        let said = &graded.run.stdout;
        assert!(said.starts_with(suspect), "{said}");
        assert_has(said, "at odds with 3 of 3 answer files. Are the edges undirected?");
        assert_has(said, "Do not use these grades yet");
        assert!(!["repair", "Import", "Upload"].iter().any(|word| said.contains(word)), "{said}");
        assert!(graded.result("answers", "1.in").get("repair").is_none());
    }
    sandbox.write("suite/flowd.toml", format!("{format}undirected = true"));
    assert_has(&grade_class(&sandbox, "class", &more, 0).run.stdout, "Import report/");
}

#[test]
fn only_a_sheet_that_can_be_imported_is_said_to_be() {
    for (sheet, words) in [
        ("id,grade\n1,EX\n2,EX\n", "nothing to import"),
        ("SID,Email,Total Score,Max Points\n1,a,,4\n2,b,,4\n", "Gradescope does not import"),
        ("identifier,github_username\nAnn,1\nBo,2\n", "GitHub Classroom does not import"),
    ] {
        let sandbox = course();
        sandbox.write("download.zip", zip(PLAIN));
        sandbox.write("grades.csv", sheet);
        let run = grade_class(&sandbox, "download.zip", &["--gradebook", "grades.csv"], 1).run;
        assert_has(&run.stdout, words);
        assert!(!run.stdout.contains("Import"), "{}", run.stdout);
    }
}

#[test]
fn a_worksheet_tells_of_locks_lateness_and_drafts_in_other_languages_and_encodings() {
    let files: Files = &[
        ("Ann Lee_1_assignsubmission_file/a.sh", ALL),
        ("Bo Berg_2_assignsubmission_file/a.sh", ALL),
        ("Cy Ode_3_assignsubmission_file/a.sh", TWO),
    ];
    let latin1: fn(&str) -> Vec<u8> = |text| text.chars().map(|letter| letter as u8).collect();
    for (late, draft, workflow, yes, no) in [
        ("Abgegeben - 2 Stunden zu spät", "Entwurf (nicht abgegeben)", "", "Ja", "Nein"),
        ("Enviado - 2 horas atrasado", "Rascunho (não enviado)", "Liberado;", "Sim", "Não"),
        ("Submitted - 2 hours late", "Draft (not submitted)", "", "Yes", "No"),
    ] {
        let sheet = format!(
            "ID;Name;Status;Note;Max;{workflow}Offen;Datum\n\
             Person 1;Ann Lee;{late};{{|10}};10,00;{workflow}{yes};-\n\
             Person 2;Bo Berg;-;;10,00;{workflow}{no};-\n\
             Person 3;Cy Ode;{draft};{{|5}};10,00;{workflow}{yes};-\n"
        );
        for save in [utf8, latin1] {
            let sandbox = check_sheet(files, &sheet, &[], save);
            let locked = "|the sheet says that this grade cannot be changed";
            let notes = scores(&sandbox, &["lateness", "note"]);
            assert_eq!(notes, ["late|", locked, "|a draft, not submitted"]);
            let run = grade_class(&sandbox, "unpacked", &["--gradebook", "grades.csv"], 1).run;
            assert_has(&run.stdout, "never submitted is graded for\n  Cy Ode (3)\n");
        }
    }
}
