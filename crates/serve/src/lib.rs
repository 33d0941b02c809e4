//! The local web page on which to play, analyse and watch.
//!
//! The page, in `assets/`, holds the game and knows no rules. The server knows the rules and holds
//! no game: each request brings its own. So a reload or a second tab needs no care here.
//!
//! ```
//! use berolina_io::Control;
//! use berolina_rules::Variant;
//! use berolina_serve::{Server, Site};
//!
//! let server = Server::bind(Site::new(Variant::berolina()), 0)?;
//! assert!(server.address().starts_with("http://127.0.0.1:"));
//!
//! let control = Control::default();
//! control.cancel(); // Otherwise it would serve for ever.
//! server.run(&control)?;
//! # Ok::<(), berolina_serve::Error>(())
//! ```

mod assets;
mod error;
mod game;
mod guard;
mod routes;
mod search;
mod server;
mod site;
mod watch;

pub use error::Error;
pub use server::Server;
pub use site::Site;
