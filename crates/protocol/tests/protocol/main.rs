//! Our engine, driven through pipes as a GUI would drive it, and the client against mock engines.
//! The tournament crate tests what each fault of an engine does to a game.

#[cfg(unix)]
mod client;
mod gui;
mod nonsense;
mod uci;
mod xboard;
