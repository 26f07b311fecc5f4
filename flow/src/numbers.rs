//! A list of integers that pays only for the width it needs.

use std::fmt;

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
    Narrow(Vec<i32>),
    Wide(Vec<i64>),
    Widest(Vec<i128>),
}

use Storage::{Narrow, Wide, Widest, Zeros};

impl Numbers {
    /// How many numbers there are.
    pub fn len(&self) -> usize {
        match &self.0 {
            Zeros(len) => *len,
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
        (0..self.len()).map(|index| self.at(index))
    }

    pub(crate) fn zeros(len: usize) -> Self {
        Self(Zeros(len))
    }

    /// The least and the greatest of the numbers and zero.
    pub(crate) fn span(&self) -> (i128, i128) {
        fn span<T: Copy + Default + Ord + Into<i128>>(numbers: &[T]) -> (i128, i128) {
            let zero = T::default();
            let (low, high) = numbers.iter().fold((zero, zero), |(a, b), &x| (a.min(x), b.max(x)));
            (low.into(), high.into())
        }
        match &self.0 {
            Zeros(_) => (0, 0),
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
            Zeros(len) => *len += 1,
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
                (Zeros(len), ..) => Narrow(vec![0; *len]),
                (Narrow(numbers), ..) => Wide(numbers.iter().map(|&x| x.into()).collect()),
                (Wide(numbers), ..) => Widest(numbers.iter().map(|&x| x.into()).collect()),
            }
        }
    }
}

impl Default for Numbers {
    fn default() -> Self {
        Self::zeros(0)
    }
}

impl FromIterator<i128> for Numbers {
    fn from_iter<I: IntoIterator<Item = i128>>(source: I) -> Self {
        let mut numbers = Self::default();
        source.into_iter().for_each(|number| numbers.push(number));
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
