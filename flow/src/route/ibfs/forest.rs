//! The two forests. Code that serves both takes the `SIDE` as a constant.

use crate::int::{Int, NONE};
use crate::route::graph::Half;

/// The forest whose roots have a surplus. Flow runs down its trees.
pub(super) const SURPLUS: bool = true;
/// The forest whose roots have a need. Flow runs up its trees.
pub(super) const NEED: bool = false;

/// The depth that a level adds. The depths in between let an orphan sink without taking its subtree.
pub(super) const LEVEL: u32 = 4;

// Parents that are no node.
pub(super) const ROOT: u32 = NONE;
pub(super) const ORPHAN: u32 = NONE - 1;
pub(super) const LOOSE: u32 = NONE - 2;

#[derive(Clone, Copy, Default)]
pub(super) struct Node {
    /// One more than the depth: positive on the surpluses' side, negative on the needs', 0 if free.
    pub label: i32,
    pub parent: u32,
    /// The half that leads to the parent, or last did.
    pub upward: u32,
}

impl Node {
    #[inline(always)]
    pub fn new<const SIDE: bool>(depth: u32, parent: u32, upward: u32) -> Self {
        Self { label: if SIDE { depth as i32 + 1 } else { !(depth as i32) }, parent, upward }
    }

    /// More than its parent's. For a node outside this forest, more than any in it.
    #[inline(always)]
    pub fn depth<const SIDE: bool>(&self) -> u32 {
        (if SIDE { self.label - 1 } else { !self.label }) as u32
    }

    #[inline(always)]
    pub fn is_in<const SIDE: bool>(&self) -> bool {
        if SIDE { self.label > 0 } else { self.label < 0 }
    }
}

/// Whether the half's head could be a child of its tail.
#[inline(always)]
pub(super) fn leads_down<const SIDE: bool>(half: &Half<impl Int>) -> bool {
    if SIDE { half.has_room() } else { half.twin_has_room() }
}

/// Whether the half's head could be the parent of its tail.
#[inline(always)]
pub(super) fn leads_up<const SIDE: bool>(half: &Half<impl Int>) -> bool {
    if SIDE { half.twin_has_room() } else { half.has_room() }
}

/// Where one forest may still grow. From its other nodes, no half leads down and out of it.
#[derive(Default)]
pub(super) struct Frontier {
    /// No node is deeper, and those this deep are active.
    pub depth: u32,
    pub active: Vec<u32>,
    /// Nodes with a half that leads down and out of the region.
    pub postponed: Vec<u32>,
    /// The steps spent on this forest. The one with fewer grows next.
    pub spent: usize,
    /// How many nodes were active before these.
    pub grown: usize,
}

impl Frontier {
    /// Whether it is well wider than it has been on average, as a circle is and a strip is not.
    pub fn is_widening(&self) -> bool {
        5 * self.active.len() as u64 * u64::from(self.depth / LEVEL) > 7 * self.grown as u64
    }
}

/// What a search of one region hands on to the search of a larger one.
#[derive(Default)]
pub(super) struct Progress {
    /// By side.
    pub frontiers: [Frontier; 2],
    pub augmentations: usize,
    /// The steps that augmentation and adoption may still take.
    credit: i64,
    /// So many augmentations are charged at a fraction.
    few_paths: usize,
}

impl Progress {
    /// At most about what pseudoflow usually takes, so that giving up costs less than twice that.
    const CREDIT_PER_HALF: [usize; 2] = [2, 12];
    /// With few roots, all paths share the same few trees, and every augmentation fells one.
    const CREDIT_PER_ROOT: i64 = 1 << 15;
    /// A root that is used up never comes back, so the search is getting somewhere.
    const CREDIT_PER_USED_ROOT: i64 = 512;
    /// Pseudoflow gains by merging many paths, so the first ones here are charged at a fraction.
    const FEW_PATHS: usize = 512;
    const FEW_PATHS_PER_ROOT: usize = 16;
    const DISCOUNT: usize = 8;
    /// It gains the most where they are long, so the price of later ones grows past this length.
    const LONG_PATH: usize = 96;

    pub fn new(roots: [Vec<u32>; 2], halves: usize) -> Self {
        let [least, most] = Self::CREDIT_PER_HALF.map(|steps| (steps * halves) as i64);
        let count = roots[0].len() + roots[1].len();
        Self {
            frontiers: roots.map(|active| Frontier { active, ..Frontier::default() }),
            augmentations: 0,
            credit: most.min(least + count as i64 * Self::CREDIT_PER_ROOT),
            few_paths: Self::FEW_PATHS.min(count.saturating_mul(Self::FEW_PATHS_PER_ROOT)),
        }
    }

    pub fn merge(mut self, other: Self) -> Self {
        for (own, other) in self.frontiers.iter_mut().zip(other.frontiers) {
            own.depth = own.depth.max(other.depth);
            own.active.extend(other.active);
            own.active.extend(other.postponed);
        }
        self.augmentations += other.augmentations;
        self.credit += other.credit;
        self.few_paths = self.few_paths.max(other.few_paths);
        self
    }

    #[inline(always)]
    pub fn pay(&mut self, side: bool, length: usize, steps: usize, has_used_a_root: bool) {
        self.frontiers[usize::from(side)].spent += steps;
        let price = match self.augmentations < self.few_paths {
            true => steps / Self::DISCOUNT,
            false => steps * (1 + (length / Self::LONG_PATH).min(4).pow(2)),
        };
        self.credit += i64::from(has_used_a_root) * Self::CREDIT_PER_USED_ROOT - price as i64;
    }

    #[inline(always)]
    pub fn is_in_debt(&self) -> bool {
        self.credit < 0
    }
}
