//! Lends the cores that no other job is using to a large one. What it computes never depends on them.

use std::num::NonZeroUsize;
use std::sync::atomic::{AtomicUsize, Ordering};
use std::thread;

use crossbeam_channel::bounded;

/// Fewer pieces than this are done before new threads would pay.
const FEWEST_PIECES: usize = 8;
/// The thread that takes the pieces in order keeps up with about this many.
const MOST_HELPERS: usize = 4;
/// A helper prepares about this many while the job takes them and does one piece itself.
const PIECES_A_ROUND: usize = 2;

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
/// That is `None` for a piece that `take` must do whole. Only a few pieces are prepared at a time.
pub fn work_ahead<Piece: Sync, Prepared: Send, E>(
    pieces: &[Piece],
    prepare: impl Fn(&Piece) -> Prepared + Sync,
    take: impl FnMut(&Piece, Option<Prepared>) -> Result<(), E>,
) -> Result<(), E> {
    let helpers = if pieces.len() < FEWEST_PIECES { 0 } else { idle_cores().min(MOST_HELPERS) };
    share_out(helpers, pieces, prepare, take)
}

fn share_out<Piece: Sync, Prepared: Send, E>(
    helpers: usize,
    pieces: &[Piece],
    prepare: impl Fn(&Piece) -> Prepared + Sync,
    mut take: impl FnMut(&Piece, Option<Prepared>) -> Result<(), E>,
) -> Result<(), E> {
    // A round is one piece that the job does itself, and then the helpers' in turn.
    let helper_of = |place: usize| {
        let turn = (place % (1 + PIECES_A_ROUND * helpers)).checked_sub(1)?;
        Some(turn % helpers)
    };
    thread::scope(|scope| {
        let start_helper = |helper: usize| {
            let (sender, receiver) = bounded(2 * PIECES_A_ROUND);
            let places = (0..pieces.len()).filter(move |&place| helper_of(place) == Some(helper));
            let mut share = places.map(|place| &pieces[place]).map(&prepare);
            let help = move || share.try_for_each(|prepared| sender.send(prepared).ok());
            // If the thread cannot start, its channel is closed.
            let _ = thread::Builder::new().spawn_scoped(scope, help);
            receiver
        };
        let lanes: Vec<_> = (0..helpers).map(start_helper).collect();
        pieces.iter().enumerate().try_for_each(|(place, piece)| {
            take(piece, helper_of(place).and_then(|helper| lanes[helper].recv().ok()))
        })
    })
}

fn idle_cores() -> usize {
    let cores = thread::available_parallelism().map_or(1, NonZeroUsize::get);
    cores.saturating_sub(JOBS_AT_WORK.load(Ordering::Relaxed))
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn any_number_of_helpers_keeps_the_order_and_stops_at_an_error() {
        let pieces = Vec::from_iter(0..500);
        for helpers in 0..=MOST_HELPERS {
            let (mut taken, mut helped) = (Vec::new(), 0);
            let take = |&piece: &i32, prepared: Option<i32>| {
                helped += usize::from(prepared.is_some());
                taken.push(prepared.unwrap_or(-piece));
                if piece == 99 { Err(piece) } else { Ok(()) }
            };
            assert_eq!(share_out(helpers, &pieces, |piece| -piece, take), Err(99));
            assert_eq!(taken, Vec::from_iter((0..100).map(|piece| -piece)));
            assert_eq!(helped > 50, helpers > 0);
        }
    }
}
