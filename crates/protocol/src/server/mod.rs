//! This workspace's engine, behind either protocol.
//!
//! The calling thread reads, and one other thread obeys the commands in order, searches included.
//! The reader itself deals with what cannot wait, such as `stop`. Each command carries its own
//! flags, so a `stop` ends the searches asked for before it and never one asked for after. While the
//! other thread is idle, the reader also obeys what is too brief to be worth waking it.

mod inspect;
mod options;
mod output;
mod search_options;
mod state;
mod uci;
mod xboard;
mod xboard_clock;

use std::io::{self, BufRead, Write};
use std::sync::atomic::{AtomicBool, AtomicUsize, Ordering};
use std::sync::{Arc, Mutex, PoisonError, Weak, mpsc};
use std::thread;

use options::Options;
use output::Output;
pub use search_options::SearchOptions;
use state::State;

use crate::OptionError;
use crate::lines::{Line, MAX_LINE_BYTES, first_word, read_line};

const NAME: &str = concat!("Berolina ", env!("CARGO_PKG_VERSION"));

/// The engine that `berolina-engine` runs. It tells UCI from XBoard by the first command.
#[derive(Debug, Default)]
pub struct Server {
    options: Options,
}

impl Server {
    /// An engine with every option at its default.
    pub fn new() -> Server {
        Server::default()
    }

    /// Sets an option, as a GUI would.
    ///
    /// # Errors
    /// If there is no such option, or the value or the file that it names will not do.
    pub fn set_option(&mut self, name: &str, value: &str) -> Result<(), OptionError> {
        self.options.set(name, value)
    }

    /// Obeys `input` until it ends or says `quit`. A search in progress then stops at once.
    ///
    /// # Errors
    /// If reading or writing fails. A bad command is answered, and is no error.
    pub fn run(self, mut input: impl BufRead, output: impl Write + Send) -> io::Result<()> {
        let output = Output::new(output);
        let mut lines = std::iter::from_fn(|| read_line(&mut input).transpose())
            .filter(|line| !matches!(line, Ok(Line::Text(text)) if text.is_empty()))
            .peekable();
        let state = State::new(self.options);
        match lines.peek() {
            Some(Ok(Line::Text(first))) if opens_xboard(first) => {
                converse(
                    lines,
                    xboard::Reader::default(),
                    xboard::Session::new(state, &output),
                    &output,
                )?;
            }
            _ => {
                converse(lines, uci::Reader::default(), uci::Session::new(state, &output), &output)?
            }
        }
        output.finish()
    }

    /// Obeys UCI commands in turn, each to its end, until the list ends or says `quit`.
    ///
    /// ```
    /// let mut answers = Vec::new();
    /// berolina_protocol::Server::new().run_commands(["go perft 1"], &mut answers)?;
    /// assert!(String::from_utf8_lossy(&answers).contains("Nodes searched: 30"));
    /// # Ok::<(), berolina_protocol::CommandError>(())
    /// ```
    ///
    /// # Errors
    /// At the first command that cannot be obeyed, or if writing fails.
    pub fn run_commands(
        self,
        commands: impl IntoIterator<Item: AsRef<str>>,
        output: impl Write + Send,
    ) -> Result<(), CommandError> {
        let output = Output::new(output);
        let mut session = uci::Session::new(State::new(self.options), &output);
        for line in commands {
            if !session.run(line.as_ref()).map_err(CommandError::Refused)? {
                break;
            }
        }
        Ok(output.finish()?)
    }
}

/// Why [`Server::run_commands`] stopped.
#[derive(Debug, thiserror::Error)]
#[non_exhaustive]
pub enum CommandError {
    /// A command could not be obeyed, for this reason.
    #[error("{0}")]
    Refused(String),
    /// The answers could not be written.
    #[error(transparent)]
    Output(#[from] io::Error),
}

fn opens_xboard(line: &str) -> bool {
    matches!(first_word(line).0, "xboard" | "protover" | "new")
}

/// The half of a protocol that runs on the reading thread.
trait Listen {
    /// A command on its way to the other half.
    type Order: Send;

    fn hear(&mut self, line: &str, output: &Output<'_>) -> Heard<Self::Order>;

    /// Whether an order is sure to be over in a moment, so that no `stop` need be heard meanwhile.
    fn is_brief(_: &Self::Order) -> bool {
        false
    }

    /// Ends every search, since no more commands will come.
    fn hang_up(&mut self);
}

enum Heard<T> {
    Forward(T),
    Done,
    Quit,
}

/// The half of a protocol that holds the game and searches.
trait Obey<T>: Send {
    fn obey(&mut self, order: T);

    fn complain(&mut self, cause: &str);
}

fn converse<L: Listen>(
    mut lines: impl Iterator<Item = io::Result<Line>>,
    mut listener: L,
    session: impl Obey<L::Order>,
    output: &Output<'_>,
) -> io::Result<()> {
    let (orders, queue) = mpsc::channel();
    let (session, unfinished) = (Mutex::new(session), AtomicUsize::new(0));
    let obey = |order: Option<L::Order>| {
        let mut session = session.lock().unwrap_or_else(PoisonError::into_inner);
        match order {
            Some(order) => session.obey(order),
            None => {
                session.complain(&format!("a line is over the limit of {MAX_LINE_BYTES} bytes"));
            }
        }
        unfinished.fetch_sub(1, Ordering::SeqCst);
    };
    thread::scope(|scope| {
        thread::Builder::new().spawn_scoped(scope, || queue.into_iter().for_each(obey))?;
        let outcome = loop {
            let order = match lines.next() {
                Some(Ok(Line::Text(line))) => match listener.hear(&line, output) {
                    Heard::Forward(order) => Some(order),
                    Heard::Done => continue,
                    Heard::Quit => break Ok(()),
                },
                Some(Ok(Line::TooLong)) => None,
                Some(Err(error)) => break Err(error),
                None => break Ok(()),
            };
            let is_idle = unfinished.fetch_add(1, Ordering::SeqCst) == 0;
            if is_idle && order.as_ref().is_some_and(L::is_brief) {
                obey(order);
            } else if orders.send(order).is_err() {
                break Ok(());
            }
            if output.is_broken() {
                break Ok(());
            }
        };
        listener.hang_up();
        drop(orders);
        outcome
    })
}

/// How the reading thread ends one search.
#[derive(Default)]
struct Signal {
    stop: AtomicBool,
    /// The move is no longer wanted.
    discard: AtomicBool,
    /// The opponent has yet to make the move that the search assumes.
    pondering: AtomicBool,
}

/// The signals of the searches that have been asked for and are not over.
#[derive(Default)]
struct Searches(Vec<Weak<Signal>>);

impl Searches {
    fn add(&mut self) -> Arc<Signal> {
        self.0.retain(|signal| signal.strong_count() > 0);
        let signal = Arc::default();
        self.0.push(Arc::downgrade(&signal));
        signal
    }

    fn any(&self) -> bool {
        self.0.iter().any(|signal| signal.strong_count() > 0)
    }

    fn ponder_hit(&self) {
        for signal in self.0.iter().filter_map(Weak::upgrade) {
            signal.pondering.store(false, Ordering::SeqCst);
        }
    }

    fn stop(&mut self, discard: bool) {
        for signal in self.0.drain(..).filter_map(|signal| signal.upgrade()) {
            signal.discard.store(discard, Ordering::SeqCst);
            signal.stop.store(true, Ordering::SeqCst);
        }
    }
}
