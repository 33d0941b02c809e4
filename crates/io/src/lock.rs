//! What came of asking the system for a file's lock.

use std::fs::TryLockError;

/// The outcome of `File::try_lock` or `File::try_lock_shared`.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Lock {
    /// This process has the lock until it closes the file.
    Held,
    /// Another process has it.
    Taken,
    /// The file system has no locks. A run there is better than none, but deserves a warning.
    Unavailable,
}

impl From<Result<(), TryLockError>> for Lock {
    fn from(outcome: Result<(), TryLockError>) -> Self {
        match outcome {
            Ok(()) => Self::Held,
            Err(TryLockError::WouldBlock) => Self::Taken,
            // Clusters say so with ENOLCK, ENOSYS, EOPNOTSUPP or the kernel's own ENOTSUPP.
            Err(TryLockError::Error(_)) => Self::Unavailable,
        }
    }
}

#[cfg(test)]
mod tests {
    use std::io;

    use super::*;

    #[test]
    fn any_failure_but_a_rival_means_that_there_are_no_locks() {
        for errno in [37, 38, 95, 524] {
            let failure = TryLockError::Error(io::Error::from_raw_os_error(errno));
            assert_eq!(Lock::from(Err(failure)), Lock::Unavailable);
        }
        assert_eq!(Lock::from(Err(TryLockError::WouldBlock)), Lock::Taken);
    }
}
