//! Our engine, driven through pipes as a GUI would drive it. The client is tested against mock
//! engines in the tournament crate, where each fault's effect on a game can be seen.

#[cfg(unix)]
mod client;
mod gui;
mod nonsense;
mod uci;
mod xboard;
