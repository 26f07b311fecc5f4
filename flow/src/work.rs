//! What every algorithm is handed: scratch memory, and a meter that polls the stop callback.

use std::any::Any;
use std::cell::RefCell;
use std::mem;
use std::ops::{Deref, DerefMut};

use crate::Error;

/// Steps between polls: a fraction of a millisecond, yet long enough to hide a clock's cost.
const STEPS_PER_POLL: u64 = 1 << 16;
/// A larger buffer is freed after use: filling it costs far more than allocating it.
const LARGEST_KEPT_BYTES: usize = 1 << 18;
const MOST_KEPT_OF_A_TYPE: usize = 32;

pub(crate) struct Work<'a> {
    scratch: &'a Scratch,
    stop: &'a mut dyn FnMut() -> bool,
    steps: u64,
    next_poll: u64,
    deadline: u64,
    pub classic: bool,
}

impl<'a> Work<'a> {
    pub fn new(scratch: &'a Scratch, classic: bool, stop: &'a mut dyn FnMut() -> bool) -> Self {
        Self { scratch, stop, steps: 0, next_poll: STEPS_PER_POLL, deadline: u64::MAX, classic }
    }

    /// Counts elementary steps, such as looking at one arc.
    #[inline]
    pub fn charge(&mut self, steps: usize) -> Result<(), Error> {
        self.steps += steps as u64;
        if self.steps < self.next_poll { Ok(()) } else { self.poll() }
    }

    #[cold]
    fn poll(&mut self) -> Result<(), Error> {
        while self.steps >= self.next_poll {
            self.next_poll += STEPS_PER_POLL;
            if self.steps > self.deadline || (self.stop)() {
                return Err(Error::Stopped);
            }
        }
        Ok(())
    }

    /// Runs an `attempt`, or gives `None` if it takes more than about `budget` steps.
    pub fn within<T>(
        &mut self,
        budget: u64,
        attempt: impl FnOnce(&mut Self) -> Result<T, Error>,
    ) -> Result<Option<T>, Error> {
        let deadline = self.steps + budget;
        self.deadline = deadline;
        let outcome = attempt(self);
        self.deadline = u64::MAX;
        match outcome {
            Err(Error::Stopped) if self.steps > deadline => Ok(None),
            outcome => outcome.map(Some),
        }
    }

    pub fn empty<T: Send + 'static>(&self) -> Buffer<'a, T> {
        let items = self.scratch.with_shelf(Vec::pop).unwrap_or_default();
        Buffer { items, home: self.scratch }
    }

    pub fn filled<T: Clone + Send + 'static>(&self, len: usize, value: T) -> Buffer<'a, T> {
        self.collect(std::iter::repeat_n(value, len))
    }

    pub fn collect<T: Send + 'static>(&self, items: impl IntoIterator<Item = T>) -> Buffer<'a, T> {
        let mut buffer = self.empty();
        buffer.extend(items);
        buffer
    }
}

/// Emptied vectors that wait to be used again, on one shelf per type of item.
#[derive(Default)]
pub(crate) struct Scratch(RefCell<Vec<Box<dyn Any + Send>>>);

impl Scratch {
    fn with_shelf<T: Send + 'static, R>(&self, visit: impl FnOnce(&mut Vec<Vec<T>>) -> R) -> R {
        let mut shelves = self.0.borrow_mut();
        if let Some(shelf) = shelves.iter_mut().find_map(|shelf| shelf.downcast_mut()) {
            return visit(shelf);
        }
        let mut shelf = Vec::new();
        let result = visit(&mut shelf);
        shelves.push(Box::new(shelf));
        result
    }
}

/// A vector that goes back to its [`Scratch`] when dropped.
pub(crate) struct Buffer<'a, T: Send + 'static> {
    items: Vec<T>,
    home: &'a Scratch,
}

impl<T: Send> Deref for Buffer<'_, T> {
    type Target = Vec<T>;

    #[inline(always)]
    fn deref(&self) -> &Vec<T> {
        &self.items
    }
}

impl<T: Send> DerefMut for Buffer<'_, T> {
    #[inline(always)]
    fn deref_mut(&mut self) -> &mut Vec<T> {
        &mut self.items
    }
}

impl<T: Send> Drop for Buffer<'_, T> {
    fn drop(&mut self) {
        if self.items.capacity() * size_of::<T>() <= LARGEST_KEPT_BYTES {
            self.items.clear();
            self.home.with_shelf(|shelf| {
                if shelf.len() < MOST_KEPT_OF_A_TYPE {
                    shelf.push(mem::take(&mut self.items));
                }
            });
        }
    }
}
