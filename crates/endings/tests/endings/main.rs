//! The tests of `berolina-endings`.

mod folder;
mod solving;
mod three_men;
