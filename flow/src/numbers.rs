//! A list of integers that pays only for the width it needs.

use std::any::Any;
use std::fmt;

use multiversion::multiversion;

use crate::int::Int;

/// A list of `i128`, stored in as few bits each as its largest member needs.
///
/// ```
/// let numbers: flow::Numbers = [3, -1].into_iter().collect();
/// assert_eq!(numbers.get(1), Some(-1));
/// assert_eq!(numbers.iter().collect::<Vec<i128>>(), [3, -1]);
/// ```
#[derive(Clone)]
pub struct Numbers(Storage);

#[derive(Clone)]
enum Storage {
    Zeros(usize),
    /// The length, and the few that are not zero by increasing index. Changing it makes it dense.
    Scattered(usize, Vec<(usize, i128)>),
    Narrow(Vec<i32>),
    Wide(Vec<i64>),
    Widest(Vec<i128>),
}

use Storage::{Narrow, Scattered, Wide, Widest, Zeros};

/// A list is scattered if at most one number in this many is not zero. Reading one takes a search.
const SCATTERED: usize = 256;

impl Numbers {
    /// How many numbers there are.
    pub fn len(&self) -> usize {
        match &self.0 {
            Zeros(len) | Scattered(len, _) => *len,
            Narrow(numbers) => numbers.len(),
            Wide(numbers) => numbers.len(),
            Widest(numbers) => numbers.len(),
        }
    }

    /// Whether there are none.
    pub fn is_empty(&self) -> bool {
        self.len() == 0
    }

    /// The number at `index`, if the list is that long.
    #[inline]
    pub fn get(&self, index: usize) -> Option<i128> {
        (index < self.len()).then(|| self.at(index))
    }

    /// The numbers in order.
    #[inline]
    pub fn iter(&self) -> impl ExactSizeIterator<Item = i128> + Clone + '_ {
        let mut passed = 0;
        (0..self.len()).map(
            #[inline(always)]
            move |index| match &self.0 {
                Scattered(_, entries) => {
                    let entry = entries.get(passed).filter(|entry| entry.0 == index);
                    passed += usize::from(entry.is_some());
                    entry.map_or(0, |entry| entry.1)
                }
                _ => self.at(index),
            },
        )
    }

    pub(crate) fn zeros(len: usize) -> Self {
        Self(Zeros(len))
    }

    /// Takes over narrow numbers as they lie.
    pub(crate) fn of<A: Int>(mut numbers: Vec<A>) -> Self {
        match (&mut numbers as &mut dyn Any).downcast_mut() {
            Some(narrow) => Self(Narrow(std::mem::take(narrow))),
            None => numbers.into_iter().map(A::into).collect(),
        }
    }

    pub(crate) fn of_slice(numbers: &[i64]) -> Self {
        let mut all_fit = true;
        let narrow = Vec::from_iter(numbers.iter().map(|&number| {
            all_fit &= i64::from(number as i32) == number;
            number as i32
        }));
        Self(if all_fit { Narrow(narrow) } else { Wide(numbers.to_vec()) })
    }

    /// The numbers as they lie, if that is as `A`.
    pub(crate) fn as_slice<A: Int>(&self) -> Option<&[A]> {
        let stored: &dyn Any = match &self.0 {
            Narrow(numbers) => numbers,
            Wide(numbers) => numbers,
            _ => return None,
        };
        stored.downcast_ref::<Vec<A>>().map(Vec::as_slice)
    }

    /// Zeros but for these `entries`, which go by increasing index.
    pub(crate) fn scattered(len: usize, entries: Vec<(usize, i128)>) -> Self {
        let is_dense = entries.is_empty() || entries.len() * SCATTERED > len;
        if is_dense { Self::dense(len, &entries) } else { Self(Scattered(len, entries)) }
    }

    /// Zeros but for these `entries`, in any order.
    pub(crate) fn of_entries(len: usize, mut entries: impl Iterator<Item = (usize, i128)>) -> Self {
        let mut first = Vec::from_iter(entries.by_ref().take(len / SCATTERED + 1));
        first.sort_unstable();
        let mut numbers = Self::scattered(len, first);
        entries.for_each(|(index, number)| numbers.set(index, number));
        numbers
    }

    /// A 1 at each of these `indexes` and otherwise 0. It serves the `flowd` binary and is not promised.
    #[doc(hidden)]
    pub fn ones_at(len: usize, indexes: &[usize]) -> Self {
        Self::of_entries(len, indexes.iter().map(|&index| (index, 1)))
    }

    /// The numbers that are not zero, each after its index, in order.
    pub fn nonzero(&self) -> impl Iterator<Item = (usize, i128)> + '_ {
        let (listed, unlisted) = match &self.0 {
            Zeros(_) => (&[][..], 0),
            Scattered(_, entries) => (entries.as_slice(), 0),
            _ => (&[][..], self.len()),
        };
        let unlisted = (0..unlisted).map(|index| (index, self.at(index)));
        listed.iter().copied().chain(unlisted).filter(|&(_, number)| number != 0)
    }

    /// The same numbers, stored so that reading one takes no search.
    pub(crate) fn into_dense(self) -> Self {
        if let Scattered(len, entries) = &self.0 { Self::dense(*len, entries) } else { self }
    }

    fn dense(len: usize, entries: &[(usize, i128)]) -> Self {
        let mut numbers = Self::zeros(len);
        entries.iter().for_each(|&(index, number)| numbers.set(index, number));
        numbers
    }

    /// The least and the greatest of the numbers and zero.
    pub(crate) fn span(&self) -> (i128, i128) {
        match &self.0 {
            Zeros(_) => (0, 0),
            Scattered(_, entries) => span(&Vec::from_iter(entries.iter().map(|entry| entry.1))),
            Narrow(numbers) => span(numbers),
            Wide(numbers) => span(numbers),
            Widest(numbers) => span(numbers),
        }
    }

    pub(crate) fn all_zero(&self) -> bool {
        self.span() == (0, 0)
    }

    #[inline(always)]
    pub(crate) fn at(&self, index: usize) -> i128 {
        if let Narrow(numbers) = &self.0 {
            return numbers[index].into();
        }
        match &self.0 {
            Wide(numbers) => numbers[index].into(),
            Widest(numbers) => numbers[index],
            Scattered(_, entries) => search(entries, index),
            _ => 0,
        }
    }

    #[inline(always)]
    pub(crate) fn push(&mut self, number: i128) {
        match (&mut self.0, i32::try_from(number)) {
            (Narrow(numbers), Ok(number)) => numbers.push(number),
            (Zeros(len), Ok(0)) => *len += 1,
            _ => self.push_wide(number),
        }
    }

    #[inline(never)]
    fn push_wide(&mut self, number: i128) {
        match &mut self.0 {
            Zeros(len) | Scattered(len, _) => *len += 1,
            Narrow(numbers) => numbers.push(0),
            Wide(numbers) => numbers.push(0),
            Widest(numbers) => numbers.push(0),
        }
        self.set_wide(self.len() - 1, number);
    }

    #[inline(always)]
    pub(crate) fn set(&mut self, index: usize, number: i128) {
        match (&mut self.0, i32::try_from(number)) {
            (Narrow(numbers), Ok(number)) => numbers[index] = number,
            _ => self.set_wide(index, number),
        }
    }

    #[inline(never)]
    fn set_wide(&mut self, index: usize, number: i128) {
        loop {
            self.0 = match (&mut self.0, i32::try_from(number), i64::try_from(number)) {
                (Zeros(_), Ok(0), _) => return,
                (Narrow(numbers), Ok(number), _) => return numbers[index] = number,
                (Wide(numbers), _, Ok(number)) => return numbers[index] = number,
                (Widest(numbers), ..) => return numbers[index] = number,
                (Scattered(len, entries), ..) => Self::dense(*len, entries).0,
                (Zeros(len), ..) => Narrow(vec![0; *len]),
                (Narrow(numbers), ..) => Wide(numbers.iter().map(|&x| x.into()).collect()),
                (Wide(numbers), ..) => Widest(numbers.iter().map(|&x| x.into()).collect()),
            }
        }
    }
}

#[multiversion(targets("x86_64+avx2"))]
fn span<A: Int>(numbers: &[A]) -> (i128, i128) {
    let (mut low, mut high) = (A::ZERO, A::ZERO);
    for &number in numbers {
        (low, high) = (low.min(number), high.max(number));
    }
    (low.into(), high.into())
}

#[inline(never)]
fn search(entries: &[(usize, i128)], index: usize) -> i128 {
    entries.binary_search_by_key(&index, |entry| entry.0).map_or(0, |place| entries[place].1)
}

impl Default for Numbers {
    fn default() -> Self {
        Self::zeros(0)
    }
}

impl FromIterator<i128> for Numbers {
    fn from_iter<I: IntoIterator<Item = i128>>(source: I) -> Self {
        /// So many entries are held back, in case the list turns out to be scattered.
        const UNDECIDED: usize = 4096;
        let (mut source, mut len, mut entries) = (source.into_iter().fuse(), 0, Vec::new());
        while entries.len() <= UNDECIDED + len / SCATTERED
            && let Some(number) = source.next()
        {
            entries.extend((number != 0).then_some((len, number)));
            len += 1;
        }
        let mut numbers = Self::scattered(len, entries);
        source.for_each(|number| numbers.push(number));
        numbers
    }
}

impl PartialEq for Numbers {
    fn eq(&self, other: &Self) -> bool {
        self.iter().eq(other.iter())
    }
}

impl Eq for Numbers {}

impl fmt::Debug for Numbers {
    fn fmt(&self, out: &mut fmt::Formatter) -> fmt::Result {
        out.debug_list().entries(self.iter()).finish()
    }
}
