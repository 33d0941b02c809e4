//! Whole studies, at a tiny size.

mod running;
