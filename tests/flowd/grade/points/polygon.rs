//! Polygon packages.

use super::grade_failing;
use crate::grade::{assert_has, grade, write_script};
use crate::support::Sandbox;

const STEMS: &str = "01 02 03 04 05";
const GROUPS: &str = r#"
<tests>
  <test method="manual" sample="true" group="0" points="0.0"/>
  <test group="1" points="10.0"/><test group="1" points="20.0"/>
  <test cmd="gen &lt; 5" group="2" points="25.0"/><test group="2" points="45.0"/>
</tests>
<groups>
  <group name="0" points="0.0" points-policy="complete-group"/>
  <group name="1" points="30.0" points-policy="complete-group">
    <dependencies><dependency group="0"/></dependencies>
  </group>
  <group name="2" points-policy="each-test" feedback-policy="icpc">
    <dependencies><dependency group="1"/></dependencies>
  </group>
</groups>"#;

fn package(tests: &str, assets: &str) -> Sandbox {
    let sandbox = Sandbox::new();
    for stem in STEMS.split(' ') {
        sandbox.write(format!("suite/tests/{stem}"), format!("question {stem}\n"));
        sandbox.write(format!("suite/tests/{stem}.a"), "1\n");
    }
    let problem = format!(
        r#"<?xml version="1.0" encoding="utf-8" standalone="no"?>
<problem short-name="one"><judging input-file="" output-file=""><testset name="tests">
  <time-limit>7500</time-limit><memory-limit>268435456</memory-limit>
  <input-path-pattern>tests/%02d</input-path-pattern>{tests}
</testset></judging><assets>{assets}</assets></problem>"#
    );
    sandbox.write("suite/problem.xml", problem);
    sandbox
}

#[test]
fn groups_give_points_by_their_policy_and_dependencies() {
    let sandbox = package(GROUPS, "");
    for (wrong, groups) in [
        ("01", "0 0/0, 1 0/30, 2 0/70"),
        ("02", "0 0/0, 1 0/30, 2 0/70"),
        ("04", "0 0/0, 1 30/30, 2 45/70"),
    ] {
        assert_eq!(grade_failing(&sandbox, STEMS, wrong).group_scores("student"), groups);
    }
    let graded = grade_failing(&sandbox, STEMS, "01 05");
    assert_has(&graded.notes(), "feedback-policy");
    let page = sandbox.read("report/feedback/student.html");
    assert!(page.contains("question 01") && !page.contains("question 05"));
}

#[test]
fn tests_count_alike_unless_they_have_points() {
    let plain = package(&format!("<tests>{}</tests>", "<test/>".repeat(7)), "");
    let graded = grade_failing(&plain, STEMS, "02");
    assert_eq!(graded.score("student"), "80/100");
    assert_has(&graded.notes(), "lists 7 tests, but the package holds 5");

    let tests: String = (1..=5).map(|points| format!("<test points='{points}'/>")).collect();
    let weighted = package(&format!("<tests>{tests}</tests>"), "");
    assert_eq!(grade_failing(&weighted, STEMS, "02").score("student"), "13/15");
}

#[test]
fn an_error_of_just_the_tolerance_passes_as_in_testlib() {
    let sandbox = package(GROUPS, r#"<checker name="std::rcmp6.cpp" type="testlib"/>"#);
    STEMS.split(' ').for_each(|stem| sandbox.write(format!("suite/tests/{stem}.a"), "0.123456"));
    write_script(&sandbox, "near", "echo 0.123457");
    write_script(&sandbox, "far", "echo 0.1234571");
    let graded = grade(&sandbox, &["suite", "--programs", "near", "far"], 1);
    assert_eq!([graded.score("near"), graded.score("far")], ["100/100", "0/100"]);
}

#[test]
fn its_checker_and_time_limit_apply() {
    let standard = package(GROUPS, r#"<checker name="std::rcmp4.cpp" type="testlib"/>"#);
    let own =
        package(GROUPS, r#"<checker type="testlib"><source path="files/check.sh"/></checker>"#);
    write_script(&own, "suite/files/check.sh", r#"grep -qx '1\(.00001\)\?' "$2""#);
    for sandbox in [standard, own] {
        write_script(&sandbox, "near", "echo 1.00001");
        write_script(&sandbox, "far", "echo 1.001");
        let graded = grade(&sandbox, &["suite", "--programs", "near", "far"], 1);
        assert_eq!([graded.score("near"), graded.score("far")], ["100/100", "0/100"]);
        assert_has(&graded.run.stdout, "of 7.5 s on");
    }
}

#[test]
fn a_package_that_cannot_be_followed_grades_no_student() {
    for (assets, cause) in [
        ("<interactor/>", "cannot grade interactive problems"),
        ("<checker><source path='../outside.sh'/></checker>", "not in its folder"),
        ("<checker>", "problem.xml: "),
        (&"<a>".repeat(100_000), "nested too deeply"),
    ] {
        let sandbox = package(GROUPS, assets);
        write_script(&sandbox, "outside.sh", "exit 0");
        sandbox.write("student/01.out", "1");
        assert_has(&grade(&sandbox, &["suite", "--outputs", "student"], 2).run.stderr, cause);
    }
}
