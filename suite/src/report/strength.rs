//! How well the cases tell wrong programs from right ones.

use problems::text::counted;

use super::results::Report;
use super::row::Row;
use super::standing::Standing;

pub(super) struct Strength<'a> {
    /// The cases that every wrong program passes, those `set_aside` apart.
    pub weak_cases: Vec<&'a Row>,
    /// How many wrong programs pass no case. Just one would make every case look strong.
    pub set_aside: usize,
}

impl Report {
    /// `None` unless some program ran and was wrong.
    pub(super) fn strength(&self, standings: &[Standing]) -> Option<Strength<'_>> {
        let wrong = standings.iter().filter(|s| s.is_program() && s.smallest_failure.is_some());
        let (telling, hopeless): (Vec<_>, Vec<_>) = wrong.partition(|standing| standing.passed > 0);
        if telling.is_empty() {
            return (!hopeless.is_empty())
                .then(|| Strength { weak_cases: Vec::new(), set_aside: 0 });
        }
        let is_weak =
            |row: &&Row| telling.iter().all(|standing| row.marks[standing.column].passes());
        let weak_cases = self.rows.iter().filter(is_weak).collect();
        Some(Strength { weak_cases, set_aside: hopeless.len() })
    }
}

impl Strength<'_> {
    /// A whole sentence if no case is weak, and otherwise one that their names complete.
    pub fn heading(&self) -> String {
        match self.set_aside {
            _ if self.weak_cases.is_empty() => "Every case is failed by some wrong program".into(),
            0 => "No wrong program fails".into(),
            count => {
                format!(
                    "Apart from {} with no AC, no wrong program fails",
                    counted(count, "program")
                )
            }
        }
    }
}
