//! Dial's priority queue: a stack for each small whole key, where keys never fall below the last one taken.

use std::hint::select_unpredictable;

use crate::int::NONE;

pub(super) struct Buckets {
    /// By key, the entry on top of its stack.
    tops: Vec<u32>,
    /// An item, and the entry below it.
    entries: Vec<(u32, u32)>,
    used: usize,
    key: usize,
}

impl Buckets {
    pub fn new() -> Self {
        Self { tops: Vec::new(), entries: Vec::new(), used: 0, key: 0 }
    }

    pub fn clear(&mut self) {
        self.tops.fill(NONE);
        (self.used, self.key) = (0, 0);
    }

    /// Takes no branch on `wanted`.
    #[inline(always)]
    pub fn push_if(&mut self, wanted: bool, item: usize, key: usize) {
        let key = select_unpredictable(wanted, key, 0);
        let used = self.used;
        loop {
            if let (Some(top), Some(entry)) = (self.tops.get_mut(key), self.entries.get_mut(used)) {
                *entry = (item as u32, *top);
                *top = select_unpredictable(wanted, used as u32, *top);
                self.used = used + usize::from(wanted);
                return;
            }
            self.make_room(key);
        }
    }

    #[cold]
    fn make_room(&mut self, key: usize) {
        const SPARE: usize = 1024;
        self.tops.resize(self.tops.len().max(key + 1), NONE);
        self.entries.resize(self.entries.len().max(self.used + SPARE), (0, 0));
    }

    /// An item of the least key, and that key.
    #[inline(always)]
    pub fn pop(&mut self) -> Option<(usize, usize)> {
        while *self.tops.get(self.key)? == NONE {
            self.key += 1;
        }
        let (item, below) = self.entries[self.tops[self.key] as usize];
        self.tops[self.key] = below;
        Some((item as usize, self.key))
    }
}
