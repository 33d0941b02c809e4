//! Noticing that the whole process stood still, as it does when it is suspended.

use std::sync::{Arc, Mutex, PoisonError};
use std::thread;
use std::time::{Duration, Instant};

const BEAT: Duration = Duration::from_millis(25);
/// A sleeping thread wakes well within this, even on a busy machine.
const SHORTEST_PAUSE: Duration = Duration::from_millis(150);

/// A thread with a regular beat, which ends when this is dropped.
pub(crate) struct Pauses(Arc<Mutex<Heartbeat>>);

struct Heartbeat {
    last: Instant,
    lost: Duration,
}

impl Pauses {
    pub(crate) fn watch() -> std::io::Result<Self> {
        let heartbeat = Heartbeat { last: Instant::now(), lost: Duration::ZERO };
        let pauses = Self(Arc::new(Mutex::new(heartbeat)));
        let watched = Arc::downgrade(&pauses.0);
        thread::Builder::new().spawn(move || {
            while watched.upgrade().map(|heartbeat| Self(heartbeat).total()).is_some() {
                thread::sleep(BEAT);
            }
        })?;
        Ok(pauses)
    }

    /// The length of all pauses so far. Asking is a beat too, so that a pause just ended counts.
    pub(crate) fn total(&self) -> Duration {
        let mut heartbeat = self.0.lock().unwrap_or_else(PoisonError::into_inner);
        let gap = std::mem::replace(&mut heartbeat.last, Instant::now()).elapsed();
        if gap >= SHORTEST_PAUSE {
            heartbeat.lost += gap;
        }
        heartbeat.lost
    }
}
