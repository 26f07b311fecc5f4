//! Judges the pairs that someone lists. They are checked, never compared with ours.

use super::model::{PairingAnswer, PairingProblem};
use crate::problem::output::ByEnds;

impl PairingProblem {
    pub fn by_ends(&self) -> ByEnds {
        ByEnds::new(self.graph.edges().map(|edge| self.ends(edge)))
    }

    /// A pair stands for the cheapest of its parallel edges.
    pub fn check_pairs(
        &self,
        answer: &PairingAnswer,
        pairs: impl IntoIterator<Item = [i128; 2]>,
    ) -> Result<(), String> {
        let by_ends = self.by_ends();
        let mut is_listed = vec![false; self.graph.edges().len()];
        let mut edges = Vec::new();
        for [left, right] in pairs {
            let edge = self.cheapest(by_ends.between([left, right]));
            let edge = edge.ok_or_else(|| format!("there is no edge {left}–{right}"))?;
            if std::mem::replace(&mut is_listed[edge], true) {
                return Err(format!("pair {left}–{right} is listed twice"));
            }
            edges.push(edge);
        }
        self.check_edges(answer, edges)
    }

    /// Checks lines `left right flow`. Parallel edges that all have a line take theirs in order.
    pub fn check_lines(
        &self,
        answer: &PairingAnswer,
        mut lines: Vec<[i128; 3]>,
    ) -> Result<(), String> {
        lines.sort_by_key(|&[left, right, _]| [left, right]);
        let (by_ends, mut edges) = (self.by_ends(), Vec::new());
        for lines in lines.chunk_by(|a, b| a[..2] == b[..2]) {
            let [left, right, _] = lines[0];
            let parallel = by_ends.for_lines([left, right], lines.len())?;
            for (&[.., amount], &(_, in_order)) in lines.iter().zip(parallel) {
                match amount {
                    0 => {}
                    1 if lines.len() == parallel.len() => edges.push(in_order),
                    1 => edges.extend(self.cheapest(parallel)),
                    _ => {
                        return Err(format!(
                            "arc {left}→{right} carries {amount}, but a pair carries 1"
                        ));
                    }
                }
            }
        }
        self.check_edges(answer, edges)
    }

    fn cheapest(&self, parallel: &[([usize; 2], usize)]) -> Option<usize> {
        let edges = parallel.iter().map(|&(_, edge)| edge);
        edges.min_by_key(|&edge| self.graph.edge(edge).map(|edge| edge.cost))
    }
}
