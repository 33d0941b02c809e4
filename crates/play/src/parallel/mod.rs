//! Many games at once, delivered as if they had been played one after another.

#[cfg(test)]
mod tests;

use std::collections::{HashMap, VecDeque};
use std::num::NonZero;
use std::ops::ControlFlow;
use std::sync::atomic::{AtomicBool, Ordering};
use std::sync::mpsc::{self, Receiver, RecvTimeoutError, Sender};
use std::sync::{Mutex, PoisonError};
use std::thread;
use std::time::Duration;

use berolina_io::{Cancelled, Control};

use crate::Error;

/// How far each thread may run ahead of the oldest unfinished item. It bounds the memory, and is
/// large enough that one very long game does not leave the other threads idle.
const LEAD_PER_THREAD: usize = 64;

const CANCEL_POLL: Duration = Duration::from_millis(20);

/// The number of cores that this process may use.
pub fn all_cores() -> usize {
    thread::available_parallelism().map_or(1, NonZero::get)
}

/// Runs `work` for each of the distinct `indices` on up to `threads` threads, and hands the results
/// to `deliver`, on the calling thread, in the order of the indices.
///
/// Each thread keeps a state, made by `new_state`, such as its players. When the job is cancelled,
/// fails, or is ended by `deliver`, the flag given to `work` is set and what it returns is dropped.
pub(crate) fn run_in_order<S, T, E>(
    indices: impl Iterator<Item = u64>,
    threads: usize,
    control: &Control,
    new_state: impl Fn() -> S + Sync,
    work: impl Fn(&mut S, u64, &AtomicBool) -> Result<T, E> + Sync,
    deliver: impl FnMut(u64, T) -> Result<ControlFlow<()>, E>,
) -> Result<(), E>
where
    T: Send,
    E: Send + From<Error>,
{
    let threads = threads.max(1);
    let pool = rayon::ThreadPoolBuilder::new().num_threads(threads).build();
    let pool = pool.map_err(|error| Error::Threads { threads, cause: error.to_string() })?;
    let (orders, order_queue) = mpsc::channel();
    let (results, result_queue) = mpsc::channel();
    let order_queue = Mutex::new(order_queue);
    let next_order = || order_queue.lock().unwrap_or_else(PoisonError::into_inner).recv().ok();
    let stop = AtomicBool::new(false);

    pool.in_place_scope(|scope| {
        scope.spawn_broadcast(|_, _| {
            // A worker ends early only by a panic, which must not leave the collector waiting.
            let _stop = StopOnDrop(&stop);
            let mut state = None;
            while let Some(index) = next_order().filter(|_| !stop.load(Ordering::Relaxed)) {
                let result = work(state.get_or_insert_with(&new_state), index, &stop);
                results.send((index, result)).expect("the queue outlives the workers");
            }
        });
        let _stop = StopOnDrop(&stop);
        let collector = Collector { orders, results: &result_queue, control, stop: &stop };
        collector.run(indices, threads * LEAD_PER_THREAD, deliver)
    })
}

struct StopOnDrop<'a>(&'a AtomicBool);

impl Drop for StopOnDrop<'_> {
    fn drop(&mut self) {
        self.0.store(true, Ordering::Relaxed);
    }
}

/// The calling thread's part. Dropping it closes the order queue, which releases idle workers.
struct Collector<'a, T, E> {
    orders: Sender<u64>,
    results: &'a Receiver<(u64, Result<T, E>)>,
    control: &'a Control,
    stop: &'a AtomicBool,
}

impl<T, E: From<Error>> Collector<'_, T, E> {
    fn run(
        self,
        indices: impl Iterator<Item = u64>,
        lead: usize,
        mut deliver: impl FnMut(u64, T) -> Result<ControlFlow<()>, E>,
    ) -> Result<(), E> {
        let mut indices = indices.fuse();
        let mut awaited = VecDeque::new();
        let mut early = HashMap::new();
        loop {
            for index in indices.by_ref().take(lead - awaited.len()) {
                self.orders.send(index).expect("the queue outlives the collector");
                awaited.push_back(index);
            }
            let Some(index) = awaited.pop_front() else { return Ok(()) };
            if deliver(index, self.wait_for(index, &mut early)?)?.is_break() {
                return Ok(());
            }
        }
    }

    fn wait_for(&self, index: u64, early: &mut HashMap<u64, Result<T, E>>) -> Result<T, E> {
        loop {
            // Checked first: the signal that cancelled the job may also have killed a player.
            if self.control.is_cancelled() || self.stop.load(Ordering::Relaxed) {
                return Err(Error::from(Cancelled).into());
            }
            if let Some(result) = early.remove(&index) {
                return result;
            }
            match self.results.recv_timeout(CANCEL_POLL) {
                Ok((index, result)) => drop(early.insert(index, result)),
                Err(RecvTimeoutError::Timeout) => {}
                Err(RecvTimeoutError::Disconnected) => return Err(Error::from(Cancelled).into()),
            }
        }
    }
}
