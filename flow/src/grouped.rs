//! Packed adjacency: items grouped by node, with a counting sort.

use crate::work::{Buffer, Work};

pub(crate) struct Grouped<'w, T: Send + 'static> {
    starts: Buffer<'w, u32>,
    items: Buffer<'w, T>,
}

impl<'w, T: Copy + Default + Send> Grouped<'w, T> {
    pub fn new(
        nodes: usize,
        pairs: impl Iterator<Item = (u32, T)> + Clone,
        work: &Work<'w>,
    ) -> Self {
        // Counts stand two places late, so that using them as cursors leaves each start in place.
        let mut starts = work.filled(nodes + 2, 0);
        pairs.clone().for_each(|(node, _)| starts[node as usize + 2] += 1);
        let mut items = work.filled(running_sums(&mut starts), T::default());
        pairs.for_each(|(node, item)| {
            items[advance(&mut starts[node as usize + 1]) as usize] = item
        });
        Self { starts, items }
    }

    /// A node's items, in the order they were given.
    #[inline(always)]
    pub fn of(&self, node: u32) -> &[T] {
        let starts = &self.starts[node as usize..][..2];
        &self.items[starts[0] as usize..starts[1] as usize]
    }
}

/// Replaces each count by the sum up to and including it, and returns the total.
pub(crate) fn running_sums(counts: &mut [u32]) -> usize {
    let mut total = 0;
    for count in counts {
        total += *count;
        *count = total;
    }
    total as usize
}

/// Takes the place that a cursor points to.
#[inline(always)]
pub(crate) fn advance(cursor: &mut u32) -> u32 {
    *cursor += 1;
    *cursor - 1
}
