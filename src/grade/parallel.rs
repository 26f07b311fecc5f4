//! Sharing a list of independent pieces of work between threads.

use std::sync::atomic::{AtomicUsize, Ordering};
use std::{panic, thread};

/// Maps `items` in order, on one thread for each of the `workers`, which hold the scratch state.
/// The first error ends the work.
pub fn try_map<W: Send, T: Sync, R: Send, E: Send>(
    workers: &mut [W],
    items: &[T],
    work: impl Fn(&mut W, &T) -> Result<R, E> + Sync,
) -> Result<Vec<R>, E> {
    let next = AtomicUsize::new(0);
    let drain = |worker: &mut W| {
        let mut done = Vec::new();
        loop {
            let index = next.fetch_add(1, Ordering::Relaxed);
            let Some(item) = items.get(index) else { return Ok(done) };
            let give_up = |_: &E| next.store(items.len(), Ordering::Relaxed);
            done.push((index, work(worker, item).inspect_err(give_up)?));
        }
    };
    let shares: Result<Vec<_>, E> = thread::scope(|scope| {
        let needed = workers.iter_mut().take(items.len());
        let threads: Vec<_> = needed.map(|worker| scope.spawn(|| drain(worker))).collect();
        let joined = threads.into_iter().map(|thread| thread.join());
        joined.map(|share| share.unwrap_or_else(|panic| panic::resume_unwind(panic))).collect()
    });
    let mut done: Vec<_> = shares?.into_iter().flatten().collect();
    done.sort_by_key(|&(index, _)| index);
    Ok(done.into_iter().map(|(_, result)| result).collect())
}
