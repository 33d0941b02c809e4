//! The tuner, against data whose right answer is known.

mod evidence;
mod files;
mod fitting;
mod labels;
mod network;
mod support;
mod tables;
