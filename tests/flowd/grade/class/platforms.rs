//! For each platform, a class with late, repeated, nested, multi-file, non-ASCII and absent hand-ins.

use std::fs::File;
use std::io::read_to_string;

use zip::ZipArchive;

use super::super::utf16;
use super::*;

/// Each entry's name, and its text.
fn feedback_files(sandbox: &Sandbox) -> Vec<(String, String)> {
    let mut zip =
        ZipArchive::new(File::open(sandbox.path("report/feedback.zip")).unwrap()).unwrap();
    let entries = 0..zip.len();
    let entry = |at| {
        let file = zip.by_index(at).unwrap();
        (file.name().unwrap().into_owned(), read_to_string(file).unwrap())
    };
    entries.map(entry).collect()
}

#[test]
fn moodle() {
    let files: Files = &[
        ("Ann Lee_5100_assignsubmission_file/hw.sh", ALL),
        ("Ann Lee_5101_assignsubmission_file_/hw.sh", ONE),
        ("Bo Berg_5102_assignsubmission_file/hw4.zip", &nested(THREE)),
        ("Bo Berg_5102_assignsubmission_onlinetext/onlinetext.html", b"<p>Sorry</p>"),
        ("Cy O'Neil_5103_assignsubmission_file_main.sh", MAIN),
        ("Cy O'Neil_5103_assignsubmission_file_twice.sh", TWICE),
        ("Di Roy_5104_assignsubmission_onlinetext/onlinetext.html", ALL),
        ("Zoë 王_5106_assignsubmission_file/lösung.sh", TWO),
    ];
    let sheet = "\u{feff}\
Identifier,\"Full name\",Status,Grade,\"Maximum grade\",\"Last modified (grade)\",\"Feedback comments\"
\"Participant 5101\",\"Ann Lee\",\"Submitted for grading\",{9.00|2.5},10.00,\"Monday, 2 March 2026, 9:00 AM\",\"First try,\nsaid \"\"ok\"\"\"
\"Participant 5100\",\"Ann Lee\",\"Submitted for grading\",{|10},10.00,-,
\"Participant 5102\",\"Bo Berg\",\"Submitted for grading - 2 hours late\",{|7.5},10.00,-,
\"Participant 5103\",\"Cy O'Neil\",\"Submitted for grading\",{|10},10.00,-,
\"Participant 5104\",\"Di Roy\",\"Submitted for grading\",3.00,10.00,-,
\"Participant 5105\",\"Ed Fox\",\"No submission\",,10.00,-,
\"Participant 5106\",\"Zoë 王\",\"Submitted for grading\",{|5},10.00,-,
";
    let sandbox = check_sheet(files, sheet, &[], utf8);
    assert_eq!(
        scores(&sandbox, &["name", "id", "score", "maximum", "lateness"]),
        [
            "Ann Lee|5100|100|100|",
            "Ann Lee|5101|25|100|",
            "Bo Berg|5102|75|100|late",
            "Cy O'Neil|5103|100|100|",
            "Di Roy|5104||100|",
            "Zoë 王|5106|50|100|",
            "Ed Fox|5105||100|",
        ]
    );
    let pages = feedback_files(&sandbox);
    assert_eq!(pages.len(), 6);
    assert_eq!(pages[1].0, "Ann Lee_5101_assignsubmission_file/feedback.html");
    assert!(pages[1].1.contains("Ann Lee (5101)") && !pages[1].1.contains("Bo Berg"));
}

#[test]
fn moodle_in_german() {
    let sheet = "\
ID;Vollständiger Name;Status;Bewerter/in;Bewertung;Bestwertung;Bewertung kann geändert werden\r
Teilnehmer/in5100;Ann Lee;Zur Bewertung abgegeben - 5 Minuten zu spät;;{10,00|7,5};10,00;Ja\r
";
    let sandbox =
        check_sheet(&[("Ann Lee_5100_assignsubmission_file/a.sh", THREE)], sheet, &[], utf8);
    assert_eq!(scores(&sandbox, &["lateness"]), ["late"]);
}

#[test]
fn a_moodle_teams_number_is_no_participants() {
    let files: Files = &[
        ("Red Team_12_assignsubmission_file/a.sh", THREE),
        ("Gone_13_assignsubmission_file/a.sh", ALL),
        ("Default group_assignsubmission_file/a.sh", ONE),
    ];
    let sheet = "\
Identifier,Full name,Status,Group,Grade,Maximum grade
Participant 11,Ann Lee,Submitted,Red_Team,{|75},100
Participant 12,Bo Berg,No submission,Blue,,100
Participant 13,Cy Ode,No submission,Blue,,100
Participant 14,Di Roy,Submitted,Red_Team,{|75},100
Participant 15,Ed Fox,Submitted,Default group,{|25},100
";
    let pages = feedback_files(&check_sheet(files, sheet, &[], utf8));
    let readers: Vec<_> =
        pages.iter().map(|(name, _)| name.split("_assign").next().unwrap()).collect();
    assert_eq!(readers, ["Ed Fox_15", "Ann Lee_11", "Di Roy_14"]);
}

#[test]
fn canvas() {
    let files: Files = &[
        ("leeann_1001_90001_hw.sh", ALL),
        ("leeann_1002_90002_hw.sh", ONE),
        ("bergbo_LATE_1003_90003_hw4-1.zip", &nested(THREE)),
        ("odecy_1004_90004_main-2.sh", MAIN),
        ("odecy_1004_90005_twice-1.sh", TWICE),
        ("roydi_1005_90006_hw.sh", NONE),
        ("roydi_1005_90017_hw-1.sh", TWO),
        ("王zoë_2_1006_90007_1_lösung.sh", THREE),
        ("foxed_1007_90008_hw.sh", NONE),
        ("kimjo_1009_text.html", ALL),
    ];
    let sheet = "\
Student,ID,SIS User ID,SIS Login ID,Section,HW3 (76),HW4 (77),Current Score (2026)
,,,,,,Manual Posting,
\"    Points Possible\",,,,,5.00,20.00,(read only)
\"Lee, Ann\",1002,1001,alee2,A,4.00,{|5},80.00
\"Lee, Ann\",1001,1002,alee,A,5.00,{|20},100.00
\"Berg, Bo\",1003,003,bo,A,,{|15},
\"Ode, Cy\",1004,004,cy,A,,{1.00|20},
\"Roy, Di\",1005,005,di,A,,{|10},
\"王, Zoë\",1006,006,zoe,A,,{|15},
\"Fox, Ed\",1007,007,ed,A,,EX,
\"Gray, Al\",1008,008,al,A,,2.00,
\"Kim, Jo\",1009,009,jo,A,,,
";
    let sandbox = check_sheet(files, sheet, &["--column", "hw4"], utf8);
    let rows = scores(&sandbox, &["name", "lateness", "note"]);
    for row in ["Berg, Bo|late|", "Fox, Ed||the sheet says EX", "Gray, Al||handed in nothing"] {
        assert!(rows.iter().any(|other| other == row), "{row} in {rows:#?}");
    }
    let unsure = grade_class(&sandbox, "download.zip", &["--gradebook", "grades.csv"], 2);
    assert!(unsure.run.stderr.contains("`HW3 (76)`, `HW4 (77)`; name one with --column"));
}

#[test]
fn blackboard() {
    let receipt = "Name: Cy Øde (s_cy)\nAssignment: HW_4\n\nFiles:\n\tOriginal filename: twice.sh\n\
        \tFilename: HW_4_s_cy_attempt_2026-03-01-10-00-00_74776963.sh\n";
    let files: Files = &[
        ("HW_4_s_ann_attempt_2026-03-01-09-00-00.txt", b"Name: Ann Lee (s_ann)\n"),
        ("HW_4_s_ann_attempt_2026-03-01-09-00-00_first.sh", ALL),
        ("HW_4_s_ann_attempt_2026-03-04-23-59-01.txt", b"Name: Ann Lee (s_ann)\n"),
        ("HW_4_s_ann_attempt_2026-03-04-23-59-01_second.sh", ONE),
        ("HW_4_s_bo_attempt_2026-03-01-09-00-00_hw4.zip", &nested(THREE)),
        ("HW_4_s_cy_attempt_2026-03-01-10-00-00.txt", receipt.as_bytes()),
        ("HW_4_s_cy_attempt_2026-03-01-10-00-00_main.sh", MAIN),
        ("HW_4_s_cy_attempt_2026-03-01-10-00-00_74776963.sh", TWICE),
        ("HW_4_s_di_attempt_2026-03-01-09-00-00.txt", b"Name: Di Roy (s_di)\n"),
    ];
    let sheet = r#""Last Name","First Name","Username","Total [Total Pts: up to 10 Score] |1","HW_4 [Total Pts: 10 Score] |664617"
"Lee","Ann","s_ann","","{Needs Grading|2.5}"
"Berg","Bo","S_BO","","{|7.5}"
"Øde","Cy","s_cy","","{|10}"
"Roy","Di","s_di","","Needs Grading"
"Fox","Ed","s_ed","",""
"#;
    check_sheet(files, sheet, &[], utf8);
    let sandbox = check_sheet(files, &sheet.replace(',', "\t").replace('\n', "\r\n"), &[], utf16);
    let graded = grade_class(&sandbox, "download.zip", &[], 1);
    assert_eq!(graded.results("Cy Øde").count(), 4);
}

#[test]
fn github_classroom() {
    let files: Files = &[
        ("hw-4-submissions/hw-4-ann-lee/hw.sh", ALL),
        ("hw-4-submissions/hw-4-ann-lee/.git/hooks/main.sh", NONE),
        ("hw-4-submissions/hw-4-ann-lee/README.md", b"# HW 4"),
        ("hw-4-submissions/hw-4-lee/deep/er/lösung.sh", ONE),
        ("hw-4-submissions/hw-4-Bo/hw4.zip", &nested(THREE)),
        ("hw-4-submissions/hw-4-cy/src/main.sh", MAIN),
        ("hw-4-submissions/hw-4-cy/src/twice.sh", TWICE),
        ("hw-4-submissions/hw-4-di/README.md", b"# HW 4"),
        ("hw-4-submissions/hw-4-stranger/hw.sh", ALL),
    ];
    let sheet = r#""identifier","github_username","github_id","name"{|,"score"}
"Zoë Lee","lee","7","ann-lee"{|,"25"}
"Ann Lee","ann-lee","8",""{|,"100"}
"Bo Berg","bo","9",""{|,"75"}
"Cy Ode","cy","10",""{|,"100"}
"Di Roy","di","11",""{|,""}
"Ed Fox","","",""{|,""}
"#;
    let sandbox = check_sheet(files, sheet, &[], utf8);
    assert!(
        scores(&sandbox, &["id", "score", "note"])
            .contains(&"stranger|100|no row has that id".into())
    );
}

#[test]
fn gradescope() {
    let metadata = "---
submission_98:
  :submitters:
  - {':name': Ann Lee, ':sid': '0042', ':email': ann@example.edu}
submission_101:
  :submitters:
  - :name: Ann Lee
    :sid: '0042'
    :email: ann@example.edu
  - :name: Zoë 王
    :sid:
    :email: zoe@example.edu
  :created_at: 2026-03-01 23:59:01.000000000 Z
...
submission_102:
  :submitters:
  - :name: Ann Lee
    :sid: 43
    :email: lee@example.edu
submission_103:
  :submitters:
  - :name: Cy Ode
    :sid: '44'
    :email: cy@example.edu
submission_104:
  :submitters:
  - :name: Di Roy
    :sid: '45'
    :email: di@example.edu
";
    let files: Files = &[
        ("assignment_7_export/submission_metadata.yml", metadata.as_bytes()),
        ("assignment_7_export/submission_98/hw.sh", NONE),
        ("assignment_7_export/submission_101/hw.sh", TWO),
        ("assignment_7_export/submission_102/hw4.zip", &nested(THREE)),
        ("assignment_7_export/submission_103/main.sh", MAIN),
        ("assignment_7_export/submission_103/twice.sh", TWICE),
    ];
    let sheet = "\
First Name,Last Name,SID,Email,Total Score,Max Points,Status,Lateness (H:M:S)
Ann,Lee,43,lee@example.edu,{|6},8.0,Ungraded,02:10:00
Ann,Lee,42,ann@example.edu,{0.0|4},8.0,Graded,00:00:00
Zoë,王,,zoe@example.edu,{|4},8.0,Ungraded,00:00:00
Cy,Ode,44,cy@example.edu,{|8},8.0,Ungraded,00:00:00
Di,Roy,45,di@example.edu,,8.0,Ungraded,00:00:00
Ed,Fox,46,ed@example.edu,,8.0,Missing
";
    let sandbox = check_sheet(files, sheet, &[], utf8);
    assert_eq!(
        scores(&sandbox, &["id", "lateness"])[..3],
        ["0042|", "zoe@example.edu|", "43|late"]
    );
}

#[test]
fn no_platform() {
    let files: Files = &[
        ("class/README.txt", b"Week 4"),
        ("class/ann/hw.sh", ALL),
        ("class/ann.zip", &zip(&[("hw.sh", NONE)])),
        ("class/bo.zip", &nested(THREE)),
        ("class/cy/main.sh", MAIN),
        ("class/cy/twice.sh", TWICE),
        ("class/zoë.sh", TWO),
    ];
    let sheet = "\
No.;Name;Login;Partner;Grade
1;Ann Lee;ann;bo;{|100}
2;Bo Berg;bo;ann;{|75}
3;Cy Ode;cy;;{|100}
4;Ed Fox;ed;cy;
5;Zoë 王;Zoë;;{|50}";
    check_sheet(files, sheet, &[], utf8);
}

#[test]
fn brightspace() {
    let files: Files = &[
        ("index.html", b"<html>"),
        ("70-55 - Ann Lee - Oct 9, 2026 914 PM - a.sh", ALL),
        ("70-55 - Ann Lee - Oct 10, 2026 1002 AM - a - final.sh", THREE),
        ("71-55 - Zoë Muñoz-Roy - Dec 31, 2026 1159 PM/a.sh", ONE),
        ("71-55 - Zoë Muñoz-Roy - Jan 1, 2027 1201 AM/a.sh", TWO),
        ("71-55 - Zoë Muñoz-Roy - Jan 1, 2027 105 AM/main.sh", MAIN),
        ("71-55 - Zoë Muñoz-Roy - Jan 1, 2027 105 AM/twice.sh", TWICE),
        ("72-55 - Berg, Bo - 9 October 2026 1230 PM - hw.zip", &nested(ALL)),
        ("72-55 - Berg, Bo - 9 October 2026 115 PM - hw.zip", &nested(TWO)),
        ("73-55 - Cy Ode - Oct 9, 2026 914 PM - a.sh", ALL),
        ("74-55 - Di Roy - Oct 9, 2026 914 PM - a.sh", ALL),
    ];
    let sheet = "\
OrgDefinedId,Username,Last Name,First Name,HW5 Points Grade <Numeric MaxPoints:20 Weight:10>,End-of-Line Indicator
#074,#alee,Lee,Ann,{|15},#
#070,#zoe,Muñoz-Roy,Zoë,{|20},#
#071,#bo,Berg,Bo,{|10},#
#072,#cy1,Ode,Cy,,#
#073,#cy2,Ode,Cy,,#
";
    let sandbox = check_sheet(files, sheet, &[], utf8);
    assert_eq!(
        scores(&sandbox, &["name", "note"])[3..5],
        ["Cy Ode|several rows have that name", "Di Roy|no row has that name"]
    );
    let nameless = "Username,HW5 Points Grade <Numeric MaxPoints:20>\n#alee,{|15}\n";
    check_sheet(&[("alee.sh", THREE)], nameless, &[], utf8);
    sandbox.write("grades.csv", nameless);
    let refused = grade_class(&sandbox, "unpacked", &["--gradebook", "grades.csv"], 2).run;
    assert!(refused.stderr.contains("export the grades again"), "{}", refused.stderr);
}

#[test]
fn a_plain_folder_is_matched_by_name_where_no_cell_is_its_id() {
    let files: Files = &[
        ("Ann_Lee.sh", ALL),
        ("Berg Bo/a.sh", THREE),
        ("Zoe\u{308} Roy.sh", TWO),
        ("dfox.sh", ONE),
        ("Cy Ode.sh", ALL),
    ];
    let sheet = "\
Last name,First name,Email,Grade
Lee,Ann,a@example.edu,{|100}
Berg,Bo,b@example.edu,{|75}
Roy,Zoë,z@example.edu,{|50}
Fox,Di,dfox@example.edu,{|25}
Ode,Cy,c1@example.edu,
Ode,Cy,c2@example.edu,
";
    check_sheet(files, sheet, &[], utf8);
    let files: Files = &[("Ann O’Neil.sh", ALL), ("Bo Berg.sh", TWO), ("cy.sh", ONE)];
    let others = "\
First name,Last name,Partner,Tutor,Grade
Ann,O'Neil,Bo Berg,cy@example.edu,{|100}
Bo,Berg,Ann O’Neil,,{|50}
Di,Fox,,,
";
    check_sheet(files, others, &[], utf8);
    let namesake = "Name,Username,Grade\nJohnny Smith,john.smith,{|75}\nJohn Smith,js2,\n";
    check_sheet(&[("john.smith.sh", THREE)], namesake, &[], utf8);
    let partners =
        "Name,Email,Partner,Grade\nA L,al@example.edu,cy,{|100}\nC O,cy@example.edu,al,{|50}\n";
    check_sheet(&[("al.sh", ALL), ("cy.sh", TWO)], partners, &[], utf8);
}

#[test]
fn a_sheet_of_ones_own_may_state_its_maximum_and_keep_a_column_for_remarks() {
    let sheet = "Name,HW3,HW4 (out of 20)\nAnn Lee,7,{|15}\nBo Berg,9,\n";
    check_sheet(&[("Ann Lee.sh", THREE)], sheet, &[], utf8);
    let remarks = "Name,Late days,Comments{|,score}\nAnn Lee,2,{|,75}\nBo Berg,,{|,}\n";
    check_sheet(&[("Ann Lee.sh", THREE)], remarks, &[], utf8);
    let dated = "Name,Student mentor,Lab 3 / 2025\nAnn Lee,Bo Berg,{|75}\nBo Berg,Ann Lee,{|50}\n";
    check_sheet(&[("Ann Lee.sh", THREE), ("Bo Berg.sh", TWO)], dated, &[], utf8);
}

#[test]
fn a_score_that_may_be_the_graders_mistake_stays_out_of_the_sheet() {
    let files: Files = &[
        ("70-55 - Ann Lee - Oct 9, 2026 914 PM - twice.sh", TWICE),
        ("70-55 - Ann Lee - Oct 9, 2026 915 PM - main.sh", MAIN),
        ("71-55 - Bo Berg - Oct 9, 2026 914 PM - a.sh", ALL),
        ("71-55 - Bo Berg - Oct 9, 2026 915 PM - a.sh", NONE),
        ("72-55 - Cy Ode - Oct 9, 2026 914 PM/solution.sh", ONE),
        ("72-55 - Cy Ode - Oct 9, 2026 914 PM/ode.sh", ALL),
        ("73-55 - Di Roy - Oct 9, 2026 914 PM/solution.sh", TWO),
        ("73-55 - Di Roy - Oct 9, 2026 914 PM/gen.sh", ONE),
    ];
    let sheet = "\
Username,Last Name,First Name,HW5 Points Grade <Numeric MaxPoints:20>
#alee,Lee,Ann,
#bo,Berg,Bo,{|0}
#cy,Ode,Cy,
#di,Roy,Di,{|10}
";
    let notes = scores(&check_sheet(files, sheet, &[], utf8), &["note"]);
    assert_eq!(notes[0], "the last attempt scores 0 of 100, but lacks twice.sh of an earlier one");
    assert!(notes[2].starts_with("scores 25 of 100, but another of the programs"), "{notes:?}");
}
