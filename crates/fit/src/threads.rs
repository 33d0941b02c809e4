//! The threads of a fit.

use rayon::{ThreadPool, ThreadPoolBuilder};

use crate::Error;

pub(crate) fn pool(threads: usize) -> Result<ThreadPool, Error> {
    let pool = ThreadPoolBuilder::new().num_threads(threads.max(1)).build();
    pool.map_err(|error| Error::Threads { threads, cause: error.to_string() })
}
