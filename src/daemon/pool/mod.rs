//! The workers. Each takes a task from a lane, and passes it on: to the publisher, to the long lane,
//! or from there to the cluster.

mod handle;
mod lanes;
mod remote;
mod solve;
mod work;

use std::time::Duration;

use cluster::{Cluster, Parcel};
use crossbeam_channel::{Receiver, Sender, never, select_biased, unbounded};
use flow::Solver;

pub use work::Bench;

use super::task::{Finished, News, Task};
use handle::{Next, handle};

pub struct Worker<'a> {
    bench: Bench<'a>,
    quick: Receiver<Task>,
    long: Lane,
    /// Jobs that are back from the cluster. They go first, since they are nearly done.
    back: Lane,
    finished: Sender<Finished>,
}

/// It holds only tasks that the watcher's backlog holds too, so it needs no bound of its own.
type Lane = (Sender<Task>, Receiver<Task>);

/// A worker for each slot. The last is reserved for the quick lane.
pub fn workers(
    bench: Bench,
    quick: Receiver<Task>,
    finished: Sender<Finished>,
) -> impl Iterator<Item = Worker> {
    let (long, back): (Lane, Lane) = (unbounded(), unbounded());
    (0..=bench.settings.workers).map(move |slot| Worker {
        bench: Bench { slot, ..bench },
        quick: quick.clone(),
        long: long.clone(),
        back: back.clone(),
        finished: finished.clone(),
    })
}

impl Worker<'_> {
    pub fn run(self) {
        let (bench, mut solver) = (self.bench, Solver::new());
        while let Some(mut task) = self.take().filter(|_| !bench.stop.is_asked()) {
            let next = handle(bench, &mut task, &mut solver);
            let took = bench.progress.end(bench.slot);
            match next {
                Ok(Next::Publish(staged, read_with, verdict)) => {
                    let staged = *staged;
                    drop(self.finished.send(Finished { task, staged, read_with, verdict, took }))
                }
                Ok(Next::LongLane { memory }) => {
                    drop(self.long.0.send(Task { memory: Some(memory), ..task }))
                }
                Ok(Next::Cluster(parcel)) => self.send_away(task, parcel),
                Err(obstacle) => drop(bench.news.send(News::Returned(task, obstacle))),
            }
        }
    }

    fn take(&self) -> Option<Task> {
        /// More workers may join a cluster that is full.
        const LOOK_AGAIN: Duration = Duration::from_millis(250);
        let closed = never();
        loop {
            let (is_reserved, is_full) =
                (self.bench.is_reserved(), self.bench.cluster.is_some_and(Cluster::is_full));
            let back = if is_reserved { &closed } else { &self.back.1 };
            let long = if is_reserved || is_full { &closed } else { &self.long.1 };
            select_biased! {
                recv(back) -> task => return task.ok(),
                recv(long) -> task => return task.ok(),
                recv(self.quick) -> task => return task.ok(),
                default(if is_full { LOOK_AGAIN } else { Duration::MAX }) => {}
            }
        }
    }

    fn send_away(&self, task: Task, parcel: Parcel) {
        let (back, sent) = (self.back.0.clone(), task.clone());
        let on_end = move |ending| drop(back.send(remote::after(sent, ending)));
        if let Some(Err(error)) = self.bench.cluster.map(|cluster| cluster.send(parcel, on_end)) {
            let _ = self.bench.news.send(News::Returned(task, error.into()));
        }
    }
}
