//! Questions about a variant, answered by experiment.
//!
//! | module | asks |
//! |---|---|
//! | [`balance`] | Is the variant balanced, and what are its pieces worth? |
//! | [`handicap`] | Which start makes two unequal armies even? |
//! | [`openings`] | Which first moves are best? |
//! | [`atlas`] | How do the solved endings of several pawns differ? |

mod adaptation;
pub mod atlas;
pub mod balance;
mod error;
mod explorer;
pub mod handicap;
pub mod openings;
mod playouts;
mod sentence;

pub use adaptation::Adaptation;
pub use error::Error;
