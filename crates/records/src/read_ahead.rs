//! Checks the items of a file on all cores, and hands them on in the file's order.

use std::collections::VecDeque;
use std::panic::{self, AssertUnwindSafe};
use std::sync::Arc;
use std::sync::mpsc::{self, Receiver};
use std::{thread, vec};

use crate::error::Result;

/// The memory that fills a batch. Its work then far outweighs the waking of a thread.
const BATCH_BYTES: usize = 1 << 18;

/// The most batches under way, which bounds the memory on any number of cores.
const MAX_BATCHES: usize = 32;

/// The caller's thread reads raw items, and those of rayon's current pool work on batches of them.
pub(crate) struct ReadAhead<Raw, Done> {
    work: Arc<dyn Fn(Vec<Raw>) -> Vec<Done> + Send + Sync>,
    ready: vec::IntoIter<Done>,
    under_way: VecDeque<Receiver<thread::Result<Vec<Done>>>>,
    /// How the reading stopped, to be told after the items that came before.
    end: Option<Result<()>>,
}

impl<Raw: Send + 'static, Done: Send + 'static> ReadAhead<Raw, Done> {
    pub(crate) fn new(work: impl Fn(Vec<Raw>) -> Vec<Done> + Send + Sync + 'static) -> Self {
        let ready = Vec::new().into_iter();
        Self { work: Arc::new(work), ready, under_way: VecDeque::new(), end: None }
    }

    /// The next result. `read` gives a raw item, and the bytes that it holds on the heap. After an
    /// error, `read` is not called until that error has been returned.
    pub(crate) fn next(
        &mut self,
        mut read: impl FnMut() -> Result<Option<(Raw, usize)>>,
    ) -> Result<Option<Done>> {
        loop {
            if let Some(done) = self.ready.next() {
                return Ok(Some(done));
            }
            if self.end.is_none() && self.has_room() {
                let batch = self.gather(&mut read);
                self.start(batch);
            } else if let Some(oldest) = self.under_way.pop_front() {
                self.ready = wait_for(&oldest).into_iter();
            } else {
                return self.end.take().transpose().map(|_| None);
            }
        }
    }

    fn has_room(&self) -> bool {
        let most = || (2 * rayon::current_num_threads() + 2).min(MAX_BATCHES);
        self.under_way.is_empty() || self.under_way.len() < most()
    }

    fn gather(&mut self, read: &mut impl FnMut() -> Result<Option<(Raw, usize)>>) -> Vec<Raw> {
        let (mut batch, mut bytes) = (Vec::new(), 0);
        while bytes < BATCH_BYTES && self.end.is_none() {
            match read() {
                Ok(Some((raw, size))) => {
                    batch.push(raw);
                    bytes += size_of::<Raw>() + size;
                }
                end => self.end = Some(end.map(|_| ())),
            }
        }
        batch
    }

    fn start(&mut self, batch: Vec<Raw>) {
        // A small file needs no thread.
        if self.end.is_some() && self.under_way.is_empty() {
            self.ready = (self.work)(batch).into_iter();
            return;
        }
        let (work, (sender, receiver)) = (Arc::clone(&self.work), mpsc::sync_channel(1));
        rayon::spawn(move || {
            // Nobody listens once the caller has stopped reading.
            let _ = sender.send(panic::catch_unwind(AssertUnwindSafe(|| work(batch))));
        });
        self.under_way.push_back(receiver);
    }
}

fn wait_for<T>(receiver: &Receiver<thread::Result<T>>) -> T {
    let outcome = loop {
        if let Ok(outcome) = receiver.try_recv() {
            break outcome;
        }
        // A caller that is itself in the pool may be the only thread that can do the work.
        if rayon::yield_now() != Some(rayon::Yield::Executed) {
            break receiver.recv().expect("every batch sends its outcome");
        }
    };
    outcome.unwrap_or_else(|cause| panic::resume_unwind(cause))
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::Error;

    #[test]
    fn results_and_errors_keep_their_order_within_a_pool_of_any_size() {
        for threads in [1, 3] {
            let pool = rayon::ThreadPoolBuilder::new().num_threads(threads).build().unwrap();
            pool.install(|| {
                let mut ahead = ReadAhead::new(|batch| batch);
                let mut numbers = 0..1000;
                for expected in 0..=1000 {
                    let found = ahead.next(|| match numbers.next() {
                        Some(700) => Err(Error::invalid("bad")),
                        number => Ok(number.map(|number| (number, BATCH_BYTES / 10))),
                    });
                    let item = Some(expected).filter(|&it| it < 1000);
                    assert_eq!(found.ok(), (expected != 700).then_some(item));
                    assert!(numbers.start <= expected + 100, "the lead is bounded");
                }
            });
        }
    }
}
