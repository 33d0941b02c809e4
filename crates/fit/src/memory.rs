//! The threads and the memory of a fit. A request that is denied aborts the process, so a fit asks
//! ahead for what it will need.

use berolina_io::has_room;
use rayon::{ThreadPool, ThreadPoolBuilder};

use crate::Error;

/// Enough for the games that are being read and replayed at any time.
pub(crate) const READING_BYTES: usize = 64 << 20;

/// A thread's stack and its own tables.
const THREAD_BYTES: usize = 4 << 20;

/// Fails unless so many more bytes can be had. It does not touch them.
pub(crate) fn check_room(bytes: usize) -> Result<(), Error> {
    has_room(bytes, 0).then_some(()).ok_or(Error::Memory)
}

/// The threads of a fit that needs these `bytes` besides its data.
pub(crate) fn pool(threads: usize, bytes: usize) -> Result<ThreadPool, Error> {
    check_room(bytes + threads * THREAD_BYTES)?;
    let pool = ThreadPoolBuilder::new().num_threads(threads.max(1)).build();
    let pool = pool.map_err(|error| Error::Threads { threads, cause: error.to_string() })?;
    // An allocator may reserve a heap for each thread at its first request.
    pool.broadcast(|_| drop(std::hint::black_box(Box::new(0))));
    check_room(bytes)?;
    Ok(pool)
}
