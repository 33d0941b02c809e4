//! An engine's input and output, neither of which can hold up the referee.

use std::collections::VecDeque;
use std::io::{self, Write};
use std::process::ChildStdin;
use std::sync::{Arc, Condvar, Mutex, MutexGuard, PoisonError};
use std::time::{Duration, Instant};

/// Unread output held in memory, enough for a long spell of pondering. An engine that writes more
/// must wait.
const BACKLOG_BYTES: usize = 1 << 22;

/// The lines that an engine has written, each with the moment of its arrival.
pub(super) trait EngineOutput: Send {
    /// The oldest line, after waiting at most `patience` for one.
    fn take(&mut self, patience: Duration) -> Output;

    /// Makes all that has been written so far count as having arrived.
    fn catch_up(&mut self) {}

    /// Takes no more lines after `grace`. Those that it holds can still be read.
    fn close(&mut self, grace: Duration);
}

/// Output that a thread of its own reads at all times, even while the referee is busy with the
/// other engine.
#[derive(Default)]
pub(super) struct OutputQueue {
    queue: Mutex<Queue>,
    changed: Condvar,
}

#[derive(Default)]
struct Queue {
    lines: VecDeque<(String, Instant)>,
    bytes: usize,
    closed: bool,
}

pub(super) enum Output {
    Line(String, Instant),
    Nothing,
    Closed,
}

impl OutputQueue {
    /// Adds a line, unless the queue is closed. Only an `urgent` one wakes the referee, which
    /// otherwise finds it later: each wake-up takes a core from an engine.
    pub(super) fn put(&self, text: String, urgent: bool) -> bool {
        let arrival = Instant::now();
        let waited = self.changed.wait_while(self.queue(), |queue| queue.is_full());
        let mut queue = waited.unwrap_or_else(PoisonError::into_inner);
        if queue.closed {
            return false;
        }
        queue.bytes += footprint(&text);
        queue.lines.push_back((text, arrival));
        let wake = urgent || queue.is_full();
        drop(queue);
        if wake {
            self.changed.notify_all();
        }
        true
    }

    fn wait(&self, patience: Duration, until: fn(&Queue) -> bool) -> MutexGuard<'_, Queue> {
        let waiting = |queue: &mut Queue| !queue.closed && !until(queue);
        let waited = self.changed.wait_timeout_while(self.queue(), patience, waiting);
        waited.unwrap_or_else(PoisonError::into_inner).0
    }

    fn queue(&self) -> MutexGuard<'_, Queue> {
        self.queue.lock().unwrap_or_else(PoisonError::into_inner)
    }
}

impl EngineOutput for Arc<OutputQueue> {
    fn take(&mut self, patience: Duration) -> Output {
        let mut queue = self.wait(patience, |queue| !queue.lines.is_empty());
        if queue.is_full() {
            self.changed.notify_all();
        }
        match queue.lines.pop_front() {
            Some((text, arrival)) => {
                queue.bytes -= footprint(&text);
                Output::Line(text, arrival)
            }
            None if queue.closed => Output::Closed,
            None => Output::Nothing,
        }
    }

    fn close(&mut self, grace: Duration) {
        self.wait(grace, |_| false).closed = true;
        self.changed.notify_all();
    }
}

impl Queue {
    fn is_full(&self) -> bool {
        self.bytes >= BACKLOG_BYTES && !self.closed
    }
}

fn footprint(text: &str) -> usize {
    size_of::<(String, Instant)>() + text.len()
}

/// An engine's input. What the engine is not ready to read is kept for later.
pub(super) struct InputPipe {
    pipe: Box<dyn Write + Send>,
    unsent: Vec<u8>,
}

impl InputPipe {
    pub(super) fn new(pipe: ChildStdin) -> io::Result<InputPipe> {
        Ok(InputPipe { pipe: Box::new(never_blocking(pipe)?), unsent: Vec::new() })
    }

    pub(super) fn send(&mut self, lines: &str) {
        self.unsent.extend_from_slice(lines.as_bytes());
        self.flush();
    }

    /// Writes what the pipe will take, and says whether that was all.
    pub(super) fn flush(&mut self) -> bool {
        use io::ErrorKind::{Interrupted, WouldBlock};
        while !self.unsent.is_empty() {
            match self.pipe.write(&self.unsent) {
                Ok(written @ 1..) => drop(self.unsent.drain(..written)),
                Err(error) if matches!(error.kind(), WouldBlock | Interrupted) => return false,
                // A closed pipe shows in the queue, after whatever the engine said last.
                _ => self.unsent.clear(),
            }
        }
        true
    }
}

#[cfg(unix)]
fn never_blocking(pipe: ChildStdin) -> io::Result<impl Write + Send> {
    rustix::io::ioctl_fionbio(&pipe, true)?;
    Ok(pipe)
}

/// Here a pipe always blocks, so a thread does the writing.
#[cfg(not(unix))]
fn never_blocking(mut pipe: ChildStdin) -> io::Result<impl Write + Send> {
    struct Relay(std::sync::mpsc::Sender<Vec<u8>>);

    impl Write for Relay {
        fn write(&mut self, bytes: &[u8]) -> io::Result<usize> {
            self.0.send(bytes.to_vec()).map_err(|_| io::ErrorKind::BrokenPipe)?;
            Ok(bytes.len())
        }

        fn flush(&mut self) -> io::Result<()> {
            Ok(())
        }
    }

    let (sender, queue) = std::sync::mpsc::channel::<Vec<u8>>();
    let write = move || queue.iter().try_for_each(|bytes| pipe.write_all(&bytes));
    std::thread::Builder::new().spawn(write)?;
    Ok(Relay(sender))
}
