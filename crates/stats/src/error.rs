/// Why a statistic cannot be set up or computed.
#[derive(Clone, Debug, PartialEq, thiserror::Error)]
#[non_exhaustive]
pub enum Error {
    /// The hypotheses of a sequential test are equal, reversed or not numbers.
    #[error("the SPRT's first bound must be below its second, but they are {0} and {1}")]
    BoundsOutOfOrder(f64, f64),
    /// A hypothesis lies further from zero than the solver can take.
    #[error("the SPRT bound {bound} is outside the limit of ±{limit} for {model} Elo")]
    BoundTooWide {
        /// The bound given.
        bound: f64,
        /// The largest size of bound.
        limit: f64,
        /// The model that has this limit.
        model: crate::EloModel,
    },
    /// An error rate of a sequential test is not between 0 and ½.
    #[error("the SPRT's error rates must be above 0 and below 0.5, but one is {0}")]
    ErrorRate(f64),
    /// Text that names no Elo model.
    #[error("unknown Elo model `{0}`: use `normalized` or `logistic`")]
    UnknownModel(String),
    /// More players than can be rated together.
    #[error("there are {players} players, and the limit for ratings is {limit}")]
    TooManyPlayers {
        /// The number of players given.
        players: usize,
        /// The most that can be rated.
        limit: usize,
    },
    /// The data do not determine the model's parameters.
    #[error("the games are too few or too one-sided to fit the model")]
    Undetermined,
    /// The cancel flag was raised.
    #[error("interrupted")]
    Cancelled,
}
