//! Turning marks into a score. Every source of points is first put into one tree of groups.

use std::collections::{BTreeSet, HashSet};

use crate::verdict::{Credit, Mark, Verdict};

/// What a suite is worth when nothing says.
pub const USUAL_TOTAL: f64 = 100.0;

#[derive(Clone, Debug, Default)]
pub struct Group {
    /// Only a group with a name is listed in a score.
    pub name: Option<String>,
    pub items: Vec<Item>,
    pub rule: Rule,
    /// A ceiling on its points.
    pub most: Option<f64>,
    /// The cases that must all pass for it to give anything.
    pub needs: Vec<usize>,
    /// Whether the items after the first that fails give nothing.
    pub stops_at_failure: bool,
    pub passes_if: PassesIf,
}

#[derive(Clone, Debug)]
pub enum Item {
    /// By its place in the suite.
    Case(usize, Worth),
    Group(Group),
}

#[derive(Clone, Copy, Debug, Default)]
pub struct Worth {
    /// If not, a checker's points are on some other scale.
    pub is_stated: bool,
    pub right: f64,
    pub wrong: f64,
    /// The most that a checker may award.
    pub most: f64,
}

/// How a group's points come from those of its items.
#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub enum Rule {
    #[default]
    Sum,
    Mean,
    Least,
    Greatest,
    /// These points if every item passes, or else none.
    All(f64),
}

/// When a group counts as passed by the one around it.
#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub enum PassesIf {
    #[default]
    AllPass,
    AnyPasses,
    Always,
}

#[derive(Clone, Debug)]
pub struct Score {
    /// None if a case could not be judged, so that flowd's own failure never counts as a 0.
    pub points: Option<f64>,
    pub max: f64,
    pub groups: Vec<GroupScore>,
}

#[derive(Clone, Debug)]
pub struct GroupScore {
    pub name: String,
    pub points: Option<f64>,
    pub max: f64,
}

/// What an item came to.
#[derive(Clone, Copy)]
struct Total {
    max: f64,
    /// None if it has no usable case.
    points: Option<f64>,
    passes: bool,
    is_open: bool,
}

impl Worth {
    pub fn of(points: f64) -> Self {
        Self { right: points, wrong: 0.0, most: points, is_stated: true }
    }

    fn earned_by(self, mark: &Mark) -> f64 {
        match mark.credit {
            Some(Credit::Share(share)) => self.right * share.clamp(0.0, 1.0),
            Some(Credit::Points(_)) if !self.is_stated && mark.passes() => self.right,
            Some(Credit::Points(points)) => points.max(0.0).min(self.most),
            None if mark.passes() => self.right,
            None if mark.verdict.is_fault() => self.wrong,
            None => 0.0,
        }
    }
}

impl Group {
    /// The cases share the points equally.
    pub fn each(cases: &[usize], points: f64) -> Self {
        let worth = Worth::of(points / cases.len() as f64);
        let items = cases.iter().map(|&case| Item::Case(case, worth)).collect();
        Self { items, ..Self::default() }
    }

    /// For a suite that states no points.
    pub fn usual(cases: usize) -> Self {
        let worth = Worth { is_stated: false, ..Worth::of(USUAL_TOTAL / cases as f64) };
        Self { items: (0..cases).map(|case| Item::Case(case, worth)).collect(), ..Self::default() }
    }

    pub fn all(cases: &[usize], points: f64) -> Self {
        Self { rule: Rule::All(points), ..Self::each(cases, points) }
    }

    pub fn sum_of(groups: impl IntoIterator<Item = Self>) -> Self {
        Self { items: groups.into_iter().map(Item::Group).collect(), ..Self::default() }
    }

    /// Its cases at any depth.
    pub fn cases(&self) -> Vec<usize> {
        let of_item = |item: &Item| match item {
            Item::Case(case, _) => vec![*case],
            Item::Group(group) => group.cases(),
        };
        self.items.iter().flat_map(of_item).collect()
    }

    /// Infinite if a checker may award any number of points.
    pub fn max(&self) -> f64 {
        self.score(&|_| None).max
    }

    /// `marks` gives None for a case that the suite itself spoils. The rest of its group stands for it.
    pub fn score<'m>(&self, marks: &dyn Fn(usize) -> Option<&'m Mark>) -> Score {
        let mut groups = Vec::new();
        let total = self.total(marks, true, &mut groups);
        // The mean of the items before a failure can be more than the mean of them all.
        let points = total.settled().map(|points| points.min(total.max));
        Score { points, max: total.max, groups }
    }

    fn total<'m>(
        &self,
        marks: &dyn Fn(usize) -> Option<&'m Mark>,
        is_reached: bool,
        listed: &mut Vec<GroupScore>,
    ) -> Total {
        let needed = || self.needs.iter().filter_map(|&case| marks(case));
        let counts = is_reached && needed().all(Mark::passes);
        let (mut totals, mut reached) = (Vec::new(), 0);
        let mut goes_on = counts;
        for item in &self.items {
            let total = match item {
                Item::Case(case, worth) => Total::of_case(*worth, marks(*case)),
                Item::Group(group) => group.total(marks, goes_on, listed),
            };
            reached += usize::from(goes_on);
            goes_on &= total.passes || !self.stops_at_failure;
            totals.push(total);
        }

        let max = tidy(self.combine(totals.iter().map(|total| total.max)));
        let usable_max = self.combine(usable(&totals).map(|total| total.max));
        let judged = || usable(&totals[..reached]);
        let all_pass = judged().all(|total| total.passes);
        let points = match self.rule {
            _ if !counts => 0.0,
            Rule::All(_) if !all_pass => 0.0,
            _ => self.combine(judged().filter_map(|total| total.points)),
        };
        let scale = if usable_max > 0.0 && tidy(usable_max) < max { max / usable_max } else { 1.0 };
        let total = Total {
            max,
            points: usable(&totals).next().map(|_| tidy(points * scale)),
            passes: match self.passes_if {
                PassesIf::AllPass => counts && all_pass,
                PassesIf::AnyPasses => counts && (all_pass || judged().any(|total| total.passes)),
                PassesIf::Always => counts,
            },
            is_open: totals.iter().any(|total| total.is_open) || needed().any(is_open),
        };
        let list = |name: &String| GroupScore { name: name.clone(), points: total.settled(), max };
        listed.extend(self.name.as_ref().map(list));
        total
    }

    fn combine(&self, points: impl Iterator<Item = f64>) -> f64 {
        let points: Vec<_> = points.collect();
        let points = points.iter().copied();
        let combined = match self.rule {
            Rule::Sum => points.sum(),
            Rule::Mean => points.clone().sum::<f64>() / points.len().max(1) as f64,
            Rule::Least => points.reduce(f64::min).unwrap_or(0.0),
            Rule::Greatest => points.reduce(f64::max).unwrap_or(0.0),
            Rule::All(points) => points,
        };
        combined.min(self.most.unwrap_or(f64::INFINITY))
    }
}

impl Total {
    fn of_case(worth: Worth, mark: Option<&Mark>) -> Self {
        Self {
            max: worth.most,
            points: mark.map(|mark| worth.earned_by(mark)),
            passes: mark.is_none_or(Mark::passes),
            is_open: mark.is_some_and(is_open),
        }
    }

    fn settled(self) -> Option<f64> {
        self.points.filter(|_| !self.is_open)
    }
}

/// The cases of the named groups, and of those that they need in turn. `find` gives a group's
/// cases and what it needs. The error is a name that it does not know.
pub fn cases_needed(
    mut names: Vec<String>,
    find: impl Fn(&str) -> Option<(Vec<usize>, Vec<String>)>,
) -> Result<Vec<usize>, String> {
    let (mut seen, mut needed) = (HashSet::new(), BTreeSet::new());
    while let Some(name) = names.pop() {
        if seen.insert(name.clone()) {
            let (cases, further) = find(&name).ok_or(name)?;
            needed.extend(cases);
            names.extend(further);
        }
    }
    Ok(needed.into_iter().collect())
}

fn usable(totals: &[Total]) -> impl Iterator<Item = &Total> {
    totals.iter().filter(|total| total.points.is_some())
}

fn is_open(mark: &Mark) -> bool {
    matches!(mark.verdict, Verdict::JudgeError | Verdict::Unchecked)
}

/// Three thirds of 100 must make 100 exactly, and an empty sum must not be -0.
fn tidy(points: f64) -> f64 {
    (points * 1e7).round() / 1e7 + 0.0
}

/// To two decimals, but never up into the next tenth. So 99.999 is no full score, and the figure
/// starts with the CSV's `percent`, which has one decimal and is rounded down.
pub fn rounded(points: f64) -> f64 {
    let tenths = tidy(points * 10.0).floor();
    (points * 100.0).round().min(tenths * 10.0 + 9.0) / 100.0
}

/// The one way in which points are printed.
pub fn shown(points: f64) -> String {
    rounded(points).to_string()
}

#[cfg(test)]
mod tests {
    use super::*;

    /// One letter a case: `+` right, `-` wrong, `?` a judge error, `h` half credit, `x` spoilt.
    fn points(group: &Group, letters: &str) -> Option<f64> {
        let mark = |letter| match letter {
            '+' => Some(Verdict::Accepted.because("")),
            '-' => Some(Verdict::Wrong.because("")),
            '?' => Some(Verdict::JudgeError.because("")),
            'h' => Some(Mark { credit: Some(Credit::Share(0.5)), ..Verdict::Wrong.because("") }),
            _ => None,
        };
        let marks: Vec<_> = letters.chars().map(mark).collect();
        group.score(&|case| marks[case].as_ref()).points
    }

    #[test]
    fn groups_give_all_or_each_if_what_they_need_passes() {
        let large = Group { needs: vec![0, 1], ..Group::each(&[2, 3, 4], 60.0) };
        let both = Group::sum_of([Group::all(&[0, 1], 40.0), large]);
        for (marks, expected) in [
            ("+++++", Some(100.0)),
            ("++-+h", Some(70.0)),
            ("+h+++", Some(0.0)),
            ("++++?", None),
            ("x++-x", Some(70.0)),
            ("xx++-", Some(66.6666667)),
            ("xxxxx", None),
        ] {
            assert_eq!(points(&both, marks), expected, "{marks}");
        }
    }

    #[test]
    fn any_number_of_equal_cases_makes_a_whole() {
        for count in 1..200 {
            let group = Group::usual(count);
            assert_eq!((points(&group, &"+".repeat(count)), group.max()), (Some(100.0), 100.0));
        }
    }

    #[test]
    fn a_score_starts_with_its_percentage_rounded_down() {
        for (passed, cases) in (1..=150).flat_map(|cases| (0..=cases).map(move |n| (n, cases))) {
            let (permille, exact) = (1000 * passed / cases, 100.0 * passed as f64 / cases as f64);
            let percent = format!("{}.{}", permille / 10, permille % 10);
            assert!(format!("{:.2}", rounded(exact)).starts_with(&percent), "{passed}/{cases}");
            assert!((rounded(exact) - exact).abs() < 0.01);
        }
        assert_eq!([200.0 / 3.0, 99.999, 50.0].map(shown), ["66.67", "99.99", "50"]);
    }
}
