//! Ways to use a second core that give the same result, and the same polls, without one.
//!
//! The second job gets a scoped thread of its own. It may run for minutes, and in a shared pool it
//! would hold up other callers' short tasks. The stop callback never leaves the caller's thread.

use std::panic::resume_unwind;
use std::sync::mpsc::{channel, sync_channel};
use std::thread::{self, Scope, ScopedJoinHandle};

use crate::error::Error;
use crate::work::{STEPS_PER_POLL, Work};

/// Starting a thread costs about as much as a tenth of this many steps.
const LEAST_STEPS: usize = 1 << 17;

/// Runners meet once in this many of the rival's polls. On one core, each meeting empties the cache.
const POLLS_PER_LAP: u64 = 16;

/// Runs two short jobs of about `steps` each, at once if that pays. The second is called once.
pub(crate) fn join<A, B: Send>(
    steps: usize,
    first: impl FnOnce() -> A,
    mut second: impl FnMut() -> B + Send,
) -> (A, B) {
    let (first, helped) = thread::scope(|scope| {
        let helper = pays(steps).then(|| start(scope, &mut second)).flatten();
        (first(), helper.map(finish))
    });
    (first, helped.unwrap_or_else(second))
}

/// As [`join`], for jobs that are long enough to charge their steps and be stopped.
///
/// How far each job got when it was stopped depends on the cores, so discard what they leave then.
pub(crate) fn both<A, B: Send>(
    steps: usize,
    work: &mut Work,
    first: impl FnOnce(&mut Work) -> Result<A, Error>,
    mut second: impl FnMut(&mut Work) -> Result<B, Error> + Send,
) -> Result<(A, B), Error> {
    let classic = work.classic;
    let mut second = |stop: &mut dyn FnMut() -> bool| second(&mut Work::new(classic, stop));
    let (first, helped) = thread::scope(|scope| {
        let (poll, polls) = channel();
        let second = &mut second;
        let job = move || second(&mut || poll.send(()).is_err());
        let helper = pays(steps).then(|| start(scope, job)).flatten();
        let first = first(work)?;
        polls.into_iter().try_for_each(|()| work.charge(STEPS_PER_POLL as usize))?;
        Ok((first, helper.map(finish)))
    })?;
    let alone = || second(&mut || work.charge(STEPS_PER_POLL as usize).is_err());
    Ok((first, helped.unwrap_or_else(alone)?))
}

/// How a [`race`] leans towards its favourite.
#[derive(Clone, Copy)]
pub(crate) struct Handicap {
    /// The favourite's steps before the rival starts. Until then the rival costs nothing.
    pub head_start: u64,
    /// The favourite's steps for each of the rival's from then on. At least 1.
    pub pace: u64,
}

/// Runs two algorithms in step, and gives the outcome of the one that needs fewer laps.
///
/// On one core they take turns, so a favourite that wins is at most `1 / pace` slower than alone.
/// If the system has no thread to give, the favourite runs alone.
pub(crate) fn race<T: Send>(
    handicap: Handicap,
    work: &mut Work,
    favourite: impl FnOnce(&mut Work) -> Result<T, Error>,
    rival: impl FnOnce(&mut Work) -> Result<T, Error> + Send,
) -> Result<T, Error> {
    let classic = work.classic;
    thread::scope(|scope| {
        let (lap, laps) = sync_channel(1);
        let mut waiting = Some(move || {
            let mut polls = 0;
            let mut is_beaten = || {
                polls += 1;
                polls % POLLS_PER_LAP == 0 && lap.send(()).is_err()
            };
            rival(&mut Work::new(classic, &mut is_beaten))
        });
        let (mut running, mut winner) = (None, None);
        let (mut polls, mut next_meeting) = (0, handicap.head_start / STEPS_PER_POLL);
        let mut referee = || {
            polls += 1;
            let mut steps = STEPS_PER_POLL;
            if polls > next_meeting {
                next_meeting += handicap.pace * POLLS_PER_LAP;
                match waiting.take() {
                    Some(rival) => running = start(scope, rival),
                    None if laps.recv().is_ok() => steps += POLLS_PER_LAP * STEPS_PER_POLL,
                    None => winner = running.take(),
                }
            }
            winner.is_some() || work.charge(steps as usize).is_err()
        };
        let outcome = favourite(&mut Work::new(classic, &mut referee));
        winner.map_or(outcome, finish)
    })
}

fn pays(steps: usize) -> bool {
    steps >= LEAST_STEPS && thread::available_parallelism().is_ok_and(|cores| cores.get() > 1)
}

/// `None` if the system has no thread to give.
fn start<'scope, T: Send + 'scope>(
    scope: &'scope Scope<'scope, '_>,
    job: impl FnOnce() -> T + Send + 'scope,
) -> Option<ScopedJoinHandle<'scope, T>> {
    thread::Builder::new().spawn_scoped(scope, job).ok()
}

fn finish<T>(helper: ScopedJoinHandle<T>) -> T {
    helper.join().unwrap_or_else(|panic| resume_unwind(panic))
}

#[cfg(test)]
mod tests {
    use super::*;

    const LAP: u64 = POLLS_PER_LAP * STEPS_PER_POLL;

    fn run(laps: u64, name: &'static str, work: &mut Work) -> Result<&'static str, Error> {
        (0..laps).try_for_each(|_| work.charge(LAP as usize)).map(|()| name)
    }

    /// The outcome and the number of polls, of which the first `allowed` say to go on.
    fn polled<T>(allowed: u64, job: impl FnOnce(&mut Work) -> T) -> (T, u64) {
        let mut polls = 0;
        let outcome = job(&mut Work::new(false, &mut || {
            polls += 1;
            polls > allowed
        }));
        (outcome, polls)
    }

    #[test]
    fn two_jobs_poll_as_often_with_a_thread_as_without() {
        for steps in [0, LEAST_STEPS] {
            let jobs = |second: u64, work: &mut Work| {
                both(steps, work, |work| run(2, "a", work), |work| run(second, "b", work))
            };
            assert_eq!(polled(1000, |work| jobs(3, work)), (Ok(("a", "b")), 5 * POLLS_PER_LAP));
            assert_eq!(polled(70, |work| jobs(u64::MAX, work)), (Err(Error::Stopped), 71));
            assert_eq!(join(steps, || 1, || 2), (1, 2));
        }
    }

    #[test]
    fn a_race_goes_by_steps_and_handicap_and_can_be_stopped() {
        let winner = |favourite, rival| {
            let handicap = Handicap { head_start: 10 * LAP, pace: 3 };
            let (favourite, rival) = (
                |work: &mut Work| run(favourite, "favourite", work),
                |work: &mut Work| run(rival, "rival", work),
            );
            polled(5000, |work| race(handicap, work, favourite, rival))
        };
        assert_eq!(winner(9, 0), (Ok("favourite"), 9 * POLLS_PER_LAP));
        assert_eq!(winner(40, 10).0, Ok("favourite"));
        assert_eq!(winner(50, 10).0, Ok("rival"));
        assert_eq!(winner(u64::MAX, 10), winner(50, 10));
        assert_eq!(winner(u64::MAX, u64::MAX), (Err(Error::Stopped), 5001));
    }
}
