//! Driving somebody else's engine.

mod connection;
mod fairy;
mod features;
mod log;
mod pipes;
#[cfg(unix)]
mod polled;
mod process;
mod request;
mod selection;
mod settings;
mod stopwatch;
mod thinking;
mod uci;
mod variations;
mod xboard;

use std::fmt;
use std::sync::atomic::AtomicBool;

use berolina_rules::{Game, Position, Variant};

use connection::Connection;
pub use log::TrafficLog;
pub use request::{BestMove, Failure, Request};
pub use settings::{EngineSettings, Protocol};
pub use variations::Variation;

use crate::offer::{self, IntegerOption, Offer, Value};

/// A running engine, set to one variant. Dropping it kills the process.
///
/// Every call returns within its limit, or soon after `cancel` is raised.
pub struct Engine {
    connection: Connection,
    dialect: Box<dyn Dialect + Send>,
    name: Option<String>,
    offers: Vec<Offer>,
    /// The position of the last search.
    root: Position,
}

/// What a handshake yields: the client's side of the protocol, and the engine's name and options.
type Handshake = (Box<dyn Dialect + Send>, Option<String>, Vec<Offer>);

/// What differs between the protocols.
trait Dialect {
    fn is_reusable(&self) -> bool {
        true
    }

    fn set_option(
        &mut self,
        connection: &mut Connection,
        name: &str,
        value: &Value,
        cancel: &AtomicBool,
    ) -> Result<(), Failure>;

    fn new_game(
        &mut self,
        connection: &mut Connection,
        opening: &Game,
        limits: &Request,
        cancel: &AtomicBool,
    ) -> Result<(), Failure>;

    fn go(
        &mut self,
        connection: &mut Connection,
        game: &Game,
        request: &Request,
        cancel: &AtomicBool,
    ) -> Result<BestMove, Failure>;

    fn ponder(&mut self, _link: &mut Connection, _game: &Game, _request: &Request) {}

    fn end_game(&mut self, connection: &mut Connection, result: &str);
}

impl Engine {
    /// Starts the program, sets its options and the variant, and waits until it is ready.
    ///
    /// # Errors
    /// If it is missing, does not answer, lacks the variant or an option, or cannot load its network.
    pub fn start(
        settings: &EngineSettings,
        variant: &Variant,
        cancel: &AtomicBool,
    ) -> Result<Engine, Failure> {
        let mut engine = Engine::launch(settings, variant, cancel)?;
        let is_fairy = offer::find(&engine.offers, fairy::VARIANT_PATH).is_ok();
        let Some(network) = fairy::given(settings, fairy::EVAL_FILE).filter(|_| is_fairy) else {
            return Ok(engine);
        };
        // Fairy-Stockfish owns up to a bad network only by exiting at its first search. The trial
        // has a process to itself, since its limit might outlast it.
        let (game, request) =
            (Game::new(variant.start()), Request { depth: Some(1), ..Request::default() });
        engine.new_game(&game, &request, cancel)?;
        if let Err(Failure::Exited(_)) = engine.go(&game, &request, cancel) {
            return Err(Failure::Unsupported(format!(
                "cannot load the network {network}: it is missing, damaged, or not for {variant}"
            )));
        }
        Engine::launch(settings, variant, cancel)
    }

    fn launch(
        settings: &EngineSettings,
        variant: &Variant,
        cancel: &AtomicBool,
    ) -> Result<Engine, Failure> {
        let mut connection = Connection::open(settings)?;
        let handshake = match settings.protocol {
            Protocol::Uci => uci::handshake(&mut connection, settings, variant, cancel),
            Protocol::Xboard => xboard::handshake(&mut connection, settings, variant, cancel),
        };
        connection.process.mark_started();
        let (dialect, name, offers) = match (handshake, connection.process.first_error_line()) {
            (Err(Failure::Exited(status)), Some(line)) => {
                return Err(Failure::Exited(format!("{status}; it wrote: {line}")));
            }
            (handshake, _) => handshake?,
        };
        Ok(Engine { connection, dialect, name, offers, root: variant.start() })
    }

    /// What the engine calls itself.
    pub fn name(&self) -> Option<&str> {
        self.name.as_deref()
    }

    /// Whether this process can play a further game after its first.
    pub fn is_reusable(&self) -> bool {
        self.dialect.is_reusable()
    }

    /// The options that take a whole number, as the engine announced them.
    pub fn integer_options(&self) -> Vec<IntegerOption> {
        self.offers.iter().filter_map(Offer::as_integer).collect()
    }

    /// Sets an option between games, and waits until the engine has taken it.
    ///
    /// # Errors
    /// If it lacks the option, the value does not suit it, or the engine does not answer.
    pub fn set_option(
        &mut self,
        name: &str,
        value: &str,
        cancel: &AtomicBool,
    ) -> Result<(), Failure> {
        let offer = offer::find(&self.offers, name)?;
        self.dialect.set_option(&mut self.connection, &offer.name, &offer.read(value)?, cancel)
    }

    /// Sets up a game and waits until the engine is ready, so that no clock need run meanwhile.
    /// In `limits`, the clock is as it stands before the game's first move.
    ///
    /// # Errors
    /// If the engine cannot take this opening or these limits, or does not answer.
    pub fn new_game(
        &mut self,
        opening: &Game,
        limits: &Request,
        cancel: &AtomicBool,
    ) -> Result<(), Failure> {
        self.dialect.new_game(&mut self.connection, opening, limits, cancel)
    }

    /// Asks for a move. `game` must continue the opening and include the engine's earlier moves.
    ///
    /// # Errors
    /// If anything but a legal move in time comes back.
    pub fn go(
        &mut self,
        game: &Game,
        request: &Request,
        cancel: &AtomicBool,
    ) -> Result<BestMove, Failure> {
        self.root = *game.position();
        self.dialect.go(&mut self.connection, game, request, cancel)
    }

    /// Like [`go`](Self::go), and gives `report` the [`lines`](Self::lines) and the nodes so
    /// far whenever the engine has printed something.
    ///
    /// # Errors
    /// As for `go`.
    pub fn go_with_info(
        &mut self,
        game: &Game,
        request: &Request,
        cancel: &AtomicBool,
        mut report: impl FnMut(Vec<Variation>, u64) + Send + 'static,
    ) -> Result<BestMove, Failure> {
        let root = *game.position();
        self.connection.listener =
            Some(Box::new(move |lines, nodes| report(lines.read(&root), nodes)));
        let answer = self.go(game, request, cancel);
        self.connection.listener = None;
        answer
    }

    /// The lines of the last [`go`](Self::go), best first. An engine reports several when its
    /// option `MultiPV` is set.
    pub fn lines(&self) -> Vec<Variation> {
        self.connection.variations.read(&self.root)
    }

    /// Lets the engine think on its opponent's time, if [`EngineSettings::ponder`] is set. `game`
    /// ends with the engine's own move, and `request.clock` is its own clock after that move.
    ///
    /// It does not wait. The next [`go`](Self::go) is timed from the opponent's move.
    pub fn ponder(&mut self, game: &Game, request: &Request) {
        self.dialect.ponder(&mut self.connection, game, request);
    }

    /// Tells the engine how its game ended.
    pub fn end_game(&mut self, result: Option<berolina_rules::GameResult>) {
        let result = result.map_or_else(|| "*".into(), |result| result.to_string());
        self.dialect.end_game(&mut self.connection, &result);
    }

    /// Asks the engine to quit, and kills it if it has not done so in half a second.
    pub fn quit(mut self) {
        self.connection.process.quit();
    }
}

impl fmt::Debug for Engine {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_struct("Engine").field("name", &self.name()).finish_non_exhaustive()
    }
}

/// The options to send, under the engine's own spelling of their names.
fn chosen_options<'a>(
    settings: &EngineSettings,
    offers: &'a [Offer],
) -> Result<Vec<(&'a str, Value)>, Failure> {
    let wanted = |name: &str| settings.options.iter().any(|(n, _)| n.eq_ignore_ascii_case(name));
    let offered = |name: &str| offer::find(offers, name).is_ok();
    let optional = settings.options_if_offered.iter();
    let optional = optional.filter(|(name, _)| offered(name) && !wanted(name));
    let read = |(name, value): &(String, String)| {
        let offer = offer::find(offers, name)?;
        Ok((offer.name.as_str(), offer.read(value)?))
    };
    optional.chain(&settings.options).map(read).collect()
}
