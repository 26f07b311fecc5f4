//! Lends the cores that no other job is using to a large one. What it computes never depends on them.

use std::num::NonZeroUsize;
use std::sync::atomic::{AtomicUsize, Ordering};
use std::thread;

use crossbeam_channel::bounded;

/// Fewer pieces than this are done before new threads would pay.
const FEWEST_PIECES: usize = 8;
/// The thread that takes the pieces in order keeps up with about this many.
const MOST_HELPERS: usize = 4;

static JOBS_AT_WORK: AtomicUsize = AtomicUsize::new(0);

/// Counts one core as taken, until it is dropped.
pub struct Occupied(());

pub fn occupy() -> Occupied {
    JOBS_AT_WORK.fetch_add(1, Ordering::Relaxed);
    Occupied(())
}

impl Drop for Occupied {
    fn drop(&mut self) {
        JOBS_AT_WORK.fetch_sub(1, Ordering::Relaxed);
    }
}

/// Hands `pieces` to `take` in order, each with what `prepare` has made of it on another thread.
/// That is `None` where no thread was to be had. Only a few pieces are prepared at a time.
pub fn work_ahead<Piece: Sync, Prepared: Send, E>(
    pieces: &[Piece],
    prepare: impl Fn(&Piece) -> Prepared + Sync,
    mut take: impl FnMut(&Piece, Option<Prepared>) -> Result<(), E>,
) -> Result<(), E> {
    let helpers = if pieces.len() < FEWEST_PIECES { 0 } else { helpers() };
    if helpers == 0 {
        return pieces.iter().try_for_each(|piece| take(piece, None));
    }
    thread::scope(|scope| {
        let start_helper = |first: usize| {
            let (sender, receiver) = bounded(2);
            let mut share = pieces.iter().skip(first).step_by(helpers).map(&prepare);
            let help = move || share.try_for_each(|prepared| sender.send(prepared).ok());
            // If the thread cannot start, its channel is closed.
            let _ = thread::Builder::new().spawn_scoped(scope, help);
            receiver
        };
        let lanes: Vec<_> = (0..helpers).map(start_helper).collect();
        let mut turns = pieces.iter().zip(lanes.iter().cycle());
        turns.try_for_each(|(piece, lane)| take(piece, lane.recv().ok()))
    })
}

/// One for each idle core, and one for the job's own, since taking the pieces is light work.
fn helpers() -> usize {
    let cores = thread::available_parallelism().map_or(1, NonZeroUsize::get);
    match cores.saturating_sub(JOBS_AT_WORK.load(Ordering::Relaxed)) {
        0 => 0,
        idle => MOST_HELPERS.min(idle + 1),
    }
}
