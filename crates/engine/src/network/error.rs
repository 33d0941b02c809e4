//! What can be wrong with a network.

use thiserror::Error;

/// Why some bytes or numbers are not a network.
#[derive(Clone, Debug, Error, PartialEq, Eq)]
#[non_exhaustive]
#[allow(missing_docs, reason = "each message says what its fields are")]
pub enum NetworkError {
    #[error("this is not a Berolina network: it does not begin with `BEROLNET`")]
    Foreign,

    #[error("the network has format {0}, which needs a newer program")]
    Version(u32),

    #[error("the network is damaged or cut short: its checksum is wrong")]
    Checksum,

    #[error("the network's {part} is invalid: {cause}")]
    Invalid { part: &'static str, cause: String },
}

impl NetworkError {
    pub(super) fn invalid(part: &'static str, cause: impl ToString) -> NetworkError {
        NetworkError::Invalid { part, cause: cause.to_string() }
    }
}
