//! Whole studies, at a tiny size.

mod engines;
mod running;
