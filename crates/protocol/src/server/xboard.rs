//! The engine's side of the XBoard protocol.

use std::sync::Arc;
use std::sync::atomic::Ordering;
use std::thread;
use std::time::{Duration, Instant};

use berolina_engine::{Limits, SearchInfo};
use berolina_rules::{Color, Game, Move, Position, Score};

use super::options::{PONDER, SHOW_WDL, TABLES_PATH, VARIANT};
use super::search_options::{HASH, THREADS};
use super::state::{State, expected_reply, line_of, nodes_a_second};
use super::xboard_clock::Timing;
use super::{Heard, Listen, NAME, Obey, Output, Searches, Signal};
use crate::lines::excerpt;
use crate::names;
use crate::offer::{Kind, Offer, Value};
use crate::xboard::{Command, MATE_BASE, describe_variant, move_text};

/// Cute Chess sends this before a `setboard` with Black to move, whatever the pawns, and forfeits
/// an engine that calls it illegal. So the complaint waits to see what follows.
const DUMMY_MOVE: &str = "b2b3";
const DUMMY_PATIENCE: Duration = Duration::from_millis(500);

pub(super) struct Order {
    command: Command,
    /// For a move that the command leaves the engine to make.
    thinking: Arc<Signal>,
    /// For the analysis or pondering that follows the command, which any further command ends.
    analysis: Arc<Signal>,
}

#[derive(Default)]
pub(super) struct Reader {
    thoughts: Searches,
    analyses: Searches,
}

impl Listen for Reader {
    type Order = Order;

    fn hear(&mut self, line: &str, _: &Output<'_>) -> Heard<Order> {
        let command = Command::parse(line);
        match command {
            Command::Ignored => return Heard::Done,
            Command::MoveNow => {
                self.thoughts.stop(false);
                return Heard::Done;
            }
            Command::Quit => {
                self.thoughts.stop(true);
                return Heard::Quit;
            }
            Command::New
            | Command::Force
            | Command::SetBoard(_)
            | Command::Undo(_)
            | Command::Analyze(true) => {
                self.thoughts.stop(true);
            }
            _ => {}
        }
        self.analyses.stop(true);
        Heard::Forward(Order {
            command,
            thinking: self.thoughts.add(),
            analysis: self.analyses.add(),
        })
    }

    fn hang_up(&mut self) {
        self.thoughts.stop(false);
        self.analyses.stop(true);
    }
}

pub(super) struct Session<'a, 'w> {
    state: State,
    output: &'a Output<'w>,
    timing: Timing,
    /// The side that the engine plays: none in force mode.
    side: Option<Color>,
    /// The answer that it expects to its last move, while that is the last of the game.
    expected: Option<Move>,
    analysing: bool,
    post: bool,
    /// Whether `new` has come, before which the variant is not known.
    in_game: bool,
    /// Whether the GUI's board is one that was refused, so that no move on it can be trusted.
    lost: bool,
    /// Whether the last command was an illegal [`DUMMY_MOVE`], which is still unanswered.
    dummy_pending: bool,
}

impl Obey<Order> for Session<'_, '_> {
    fn obey(&mut self, Order { command, thinking, analysis }: Order) {
        if std::mem::take(&mut self.dummy_pending) && !matches!(command, Command::SetBoard(_)) {
            self.refuse_move(DUMMY_MOVE);
        }
        if self.is_illegal_dummy(&command) && comes_soon(&analysis) {
            self.dummy_pending = true;
            return;
        }
        let may_think = matches!(command, Command::Go | Command::Move(_));
        // The clock comes just before the opponent's move, so pondering does not resume after it.
        if !matches!(command, Command::Ping(_) | Command::Post(_) | Command::Ponder(_)) {
            self.expected = None;
        }
        self.execute(command);
        if self.lost {
            return;
        }
        if self.analysing {
            if !analysis.stop.load(Ordering::SeqCst) && self.prepare() {
                self.state.search(Limits::default(), &analysis, self.output, |info| {
                    Some(describe_info(info))
                });
                self.output.flush();
            }
        } else if may_think && self.side == Some(self.state.game.position().turn()) {
            self.think(&thinking);
        }
        if let Some(guess) = self.expected.filter(|_| self.state.options().ponder) {
            self.state.think_ahead(guess, &analysis, self.output);
        }
    }

    fn complain(&mut self, cause: &str) {
        self.output.say(format_args!("tellusererror {}", cause.replace('\n', " ")));
    }
}

impl<'a, 'w> Session<'a, 'w> {
    pub(super) fn new(state: State, output: &'a Output<'w>) -> Self {
        let (timing, side) = (Timing::default(), Some(Color::Black));
        Self {
            state,
            output,
            timing,
            side,
            expected: None,
            analysing: false,
            post: false,
            in_game: false,
            lost: false,
            dummy_pending: false,
        }
    }

    fn execute(&mut self, command: Command) {
        let turn = self.state.game.position().turn();
        match command {
            Command::Protover => self.introduce(),
            Command::New => {
                self.set_variant("chess");
                self.state.new_game();
                self.timing.new_game();
                (self.side, self.in_game) = (Some(Color::Black), true);
            }
            Command::Variant(name) => {
                self.set_variant(&name);
                self.prepare_between_moves();
            }
            Command::SetBoard(fen) => self.set_board(&fen),
            Command::Move(text) => match self.state.game.position().parse_move(&text) {
                Ok(mv) if !self.lost => self.state.game.play(mv),
                _ => self.refuse_move(&text),
            },
            Command::Undo(plies) => (0..plies).for_each(|_| _ = self.state.game.undo()),
            Command::Force => self.side = None,
            Command::Go => self.side = Some(turn),
            Command::PlayOther => self.side = Some(!turn),
            // These two come last before a game, while no clock runs.
            Command::Level(level) => {
                self.timing.set_level(level, self.state.game.moves().len());
                self.prepare_between_moves();
            }
            Command::MoveTime(time) => {
                self.timing.set_move_time(time);
                self.prepare_between_moves();
            }
            Command::Depth(depth) => self.timing.depth = Some(depth),
            Command::NodeRate(rate) => self.timing.node_rate = Some(rate).filter(|&rate| rate > 0),
            Command::Time(time) => self.timing.remaining = time,
            Command::Ping(number) => {
                self.prepare_between_moves();
                self.output.say(format_args!("pong {number}"));
            }
            Command::Post(post) => self.post = post,
            Command::Ponder(allowed) => self.state.set_pondering(allowed),
            Command::Analyze(analysing) => (self.analysing, self.side) = (analysing, None),
            Command::SetOption { name, value } => {
                self.state
                    .set_option(&name, &value)
                    .unwrap_or_else(|error| self.complain(&error.to_string()));
            }
            Command::Invalid(kind, line) => {
                self.output.say(format_args!("Error ({kind}): {}", excerpt(&line)))
            }
            Command::MoveNow | Command::Quit | Command::Ignored => {}
        }
    }

    fn is_illegal_dummy(&self, command: &Command) -> bool {
        let game = &self.state.game;
        matches!(command, Command::Move(text) if text == DUMMY_MOVE)
            && self.side.is_none()
            && game.moves().is_empty()
            && game.position().parse_move(DUMMY_MOVE).is_err()
    }

    fn refuse_move(&self, text: &str) {
        self.output.say(format_args!("Illegal move: {}", excerpt(text)));
    }

    fn introduce(&self) {
        let options = self.state.options();
        let mut variants: Vec<_> = options.variants().iter().map(names::for_xboard).collect();
        variants.push(names::FISCHER_RANDOM.into());
        self.output.hold(format_args!(
            "feature done=0 myname=\"{NAME}\" ping=1 setboard=1 playother=1 usermove=1 analyze=1\n\
             feature memory=1 smp=1 nps=1 colors=0 draw=0 sigint=0 sigterm=0\n\
             feature variants=\"{}\"",
            variants.join(",")
        ));
        for (offer, value) in options.list() {
            // The protocol has commands of its own for these, and no place for the chances.
            if ![VARIANT, names::CHESS960, HASH, THREADS, PONDER, SHOW_WDL].contains(&&*offer.name)
            {
                self.output.hold(describe_option(&offer, &value));
            }
        }
        self.output.say("feature done=1");
    }

    fn set_variant(&mut self, name: &str) {
        self.lost = self.state.set_variant(name).is_err();
        if self.lost {
            self.output.say(format_args!("Error (unknown variant): variant {}", excerpt(name)));
        } else if let Some(lines) = describe_variant(&self.state.options().variant) {
            self.output.say(lines);
        }
    }

    fn set_board(&mut self, fen: &str) {
        let start = Position::from_fen(&self.state.options().variant, fen);
        self.lost = start.is_err();
        match start {
            Ok(start) => self.state.game = Game::new(start),
            Err(error) => self.complain(&format!("Illegal position: {error}")),
        }
    }

    fn prepare_between_moves(&mut self) {
        if self.in_game {
            self.prepare();
        }
    }

    /// Whether the engine can play as it was asked to.
    fn prepare(&mut self) -> bool {
        self.state.prepare().map_err(|cause| self.complain(&cause)).is_ok()
    }

    fn think(&mut self, signal: &Signal) {
        if self.announce_result() {
            return;
        }
        let started = Instant::now();
        if !self.prepare() {
            return self.output.say("resign");
        }
        let limits = self.timing.limits(self.state.game.moves().len());
        let (post, mut nodes) = (self.post, 0);
        let result = self.state.search(limits, signal, self.output, |info| {
            nodes = info.nodes;
            post.then(|| describe_info(info))
        });
        let Some(best) = result.best_move.filter(|_| !signal.discard.load(Ordering::SeqCst)) else {
            return self.output.flush();
        };
        self.timing.charge(self.state.game.moves().len(), started.elapsed(), nodes);
        self.state.game.play(best);
        self.output.say(format_args!("move {}", move_text(best)));
        let is_over = self.announce_result();
        self.expected = expected_reply(&result).filter(|_| !is_over);
    }

    /// Says so if the game is over.
    fn announce_result(&self) -> bool {
        let outcome = self.state.game.outcome();
        outcome
            .inspect(|outcome| self.output.say(format_args!("{} {{{outcome}}}", outcome.result())))
            .is_some()
    }
}

/// Whether another command arrives, and so ends this `analysis`, as if sent with the last one.
fn comes_soon(analysis: &Signal) -> bool {
    let deadline = Instant::now() + DUMMY_PATIENCE;
    while !analysis.stop.load(Ordering::SeqCst) && Instant::now() < deadline {
        thread::sleep(Duration::from_millis(1));
    }
    analysis.stop.load(Ordering::SeqCst)
}

fn describe_option(Offer { name, kind, .. }: &Offer, value: &Value) -> String {
    let details = match (kind, value) {
        (Kind::Spin { min, max }, Value::Number(number)) => format!("spin {number} {min} {max}"),
        (_, Value::Flag(flag)) => format!("check {}", u8::from(*flag)),
        (_, Value::Text(path)) => {
            let kind = match name.as_str() {
                TABLES_PATH => "path",
                names::RULE_CHANGES => "string",
                _ => "file",
            };
            format!("{kind} {}", path.replace('"', "'"))
        }
        _ => "button".into(),
    };
    format!("feature option=\"{name} -{details}\"")
}

fn describe_info(info: &SearchInfo) -> String {
    let SearchInfo { depth, selective_depth, nodes, .. } = info;
    let score = match info.score {
        Score::Centipawns(centipawns) => centipawns,
        Score::Mate(moves @ 1..) => MATE_BASE + moves,
        Score::Mate(moves) => -MATE_BASE + moves,
    };
    let (speed, centiseconds, line) =
        (nodes_a_second(info), info.elapsed.as_millis() / 10, line_of(info));
    // The last of the optional numbers is always read as tablebase hits.
    format!("{depth} {score} {centiseconds} {nodes} {selective_depth} {speed} 0\t{line}")
}
