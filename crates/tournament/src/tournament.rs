//! What a tournament is: its players, schedule and conditions, and the checks on them.

use std::path::{Path, PathBuf};

use berolina_engine::search_signature;
use berolina_job::{ContentHash, Control, Settings};
use berolina_records::Book;
use berolina_rules::{Game, Variant};
use berolina_selfplay::{Limit, OpeningSource, Openings, RandomOpenings, Referee, all_cores};
use berolina_stats::Sprt;

use crate::entrant::Brain;
use crate::schedule::{MAX_PLAYERS, Schedule};
use crate::{Entrant, Error, Format, Summary};

/// A match or a tournament, ready to [`run`](Self::run).
#[derive(Clone, Debug)]
#[non_exhaustive]
pub struct Tournament {
    /// The pawns played with.
    pub variant: Variant,
    /// The players. Those that share a name are numbered.
    pub players: Vec<Entrant>,
    /// The games of each pairing: an even number, since each opening is played with both colours.
    pub games: u64,
    /// Which players meet.
    pub format: Format,
    /// For two players, a test that ends the match at its first verdict.
    pub sprt: Option<Sprt>,
    /// An EPD or PGN file of openings.
    pub book: Option<PathBuf>,
    /// Whether to shuffle the book.
    pub shuffle: bool,
    /// How openings are made without a book.
    pub random_openings: RandomOpenings,
    /// The seed of the shuffle or of the random openings.
    pub seed: u64,
    /// Adjudication and the time margin. Times are also recorded in any game with a time limit.
    pub referee: Referee,
    /// How many games are played at once.
    pub threads: usize,
}

/// The openings of a run.
pub(crate) struct Repertoire {
    pub(crate) openings: Openings,
    /// An opening that not every engine can take, if there is one.
    pub(crate) hardest: Game,
}

impl Tournament {
    /// The most players.
    pub const MAX_PLAYERS: usize = MAX_PLAYERS;
    /// The most games of a pairing. For an SPRT it stands for no limit.
    pub const MAX_GAMES: u64 = 1_000_000_000;

    /// A round robin from random openings, with seed 1, no adjudication and a game on each core.
    pub fn new(variant: Variant, players: Vec<Entrant>, games: u64) -> Tournament {
        Tournament {
            variant,
            players,
            games,
            format: Format::default(),
            sprt: None,
            book: None,
            shuffle: false,
            random_openings: RandomOpenings::default(),
            seed: 1,
            referee: Referee::default(),
            threads: all_cores(),
        }
    }

    /// Plays the games that `folder` lacks, and writes `games.pgn`, `report.html` and
    /// `summary.json` there. A folder begun with fewer games or players is extended.
    ///
    /// # Errors
    /// Before any game, if an engine cannot play or the folder holds another run; later, if a file
    /// cannot be written or `control` cancels the run. No finished game is lost.
    pub fn run(&self, folder: impl AsRef<Path>, control: &Control) -> Result<Summary, Error> {
        self.check()?;
        crate::run::run(self, folder.as_ref(), control)
    }

    /// Checks that the settings make sense together, without reading a file or starting an engine.
    ///
    /// # Errors
    /// With the first setting that does not.
    pub fn check(&self) -> Result<(), Error> {
        let refuse = |message: String| Err(Error::Settings(message));
        let (players, games) = (self.players.len(), self.games);
        if !(2..=MAX_PLAYERS).contains(&players) {
            return refuse(format!("a match takes from 2 to {MAX_PLAYERS} players, not {players}"));
        }
        if !(2..=Self::MAX_GAMES).contains(&games) || games % 2 == 1 {
            return refuse(format!(
                "games must be an even number from 2 to {}, not {games}: each opening is played with both colours",
                Self::MAX_GAMES
            ));
        }
        if self.sprt.is_some() && players > 2 {
            return refuse(format!("an SPRT compares two players, not {players}"));
        }
        if self.referee.max_plies.is_some() {
            return refuse(
                "a match takes no limit on a game's length, since every game needs a result".into(),
            );
        }
        for Entrant { name, limit, brain, .. } in &self.players {
            if name.trim().is_empty() {
                return refuse("a player's name is empty".into());
            }
            if *limit == Limit::default() {
                return refuse(format!(
                    "{name} has no limit: give a clock, a move time, nodes or a depth"
                ));
            }
            if limit.nodes == Some(0)
                || limit.depth == Some(0)
                || limit.move_time.is_some_and(|t| t.as_millis() == 0)
            {
                return refuse(format!("{name} has a limit of zero: {limit}"));
            }
            if let Brain::Builtin { weights, .. } = brain
                && !weights.fits(&self.variant)
            {
                return refuse(format!(
                    "{name} has weights for {}, not {}",
                    weights.variant(),
                    self.variant
                ));
            }
        }
        Ok(())
    }

    /// A hash of the players and of all else that decides the games, apart from their number.
    ///
    /// # Errors
    /// If the book or a player's file cannot be read.
    pub fn fingerprint(&self) -> Result<ContentHash, Error> {
        let openings = self.repertoire(&Control::default())?.openings;
        Ok(self.settings(&openings)?.fingerprint())
    }

    pub(crate) fn schedule(&self) -> Schedule {
        Schedule::new(self.format, self.players.len(), self.games)
    }

    pub(crate) fn repertoire(&self, control: &Control) -> Result<Repertoire, Error> {
        let Some(path) = &self.book else {
            let openings = Openings::random(&self.variant, self.seed, self.random_openings);
            return Ok(Repertoire { hardest: openings.get(0), openings });
        };
        let book = Book::read(path, &self.variant)?;
        book.notes().iter().for_each(|note| control.warn(note.to_string()));
        let openings = Openings::book(&book, self.shuffle.then_some(self.seed));
        let usual = self.variant.start();
        let set_up = book.openings().iter().find(|opening| *opening.start() != usual);
        let hardest = set_up.map_or_else(|| openings.get(0), |opening| opening.game());
        Ok(Repertoire { openings, hardest })
    }

    /// What a resume compares. The caller decides whether `players` may grow.
    pub(crate) fn settings(&self, openings: &Openings) -> Result<Settings, Error> {
        let mut settings = Settings::new()
            .with("variant", self.variant.to_string())
            .with("pawns", &self.variant)
            .with("search_signature", search_signature())
            .with("seed", self.seed)
            .with("format", self.format)
            .with("games", self.games)
            .extendable("games")
            .with("sprt", self.sprt)
            .with("shuffle", self.shuffle)
            .with("openings", openings.description())
            .with("margin_ms", self.referee.time_margin.as_millis() as u64)
            .with("resign", self.referee.resign)
            .with("draw", self.referee.draw);
        if let Some(book) = &self.book {
            settings = settings.read_from("openings", book);
        }
        let mut players = Vec::new();
        for (number, entrant) in self.players.iter().enumerate() {
            let (identity, files) = entrant.identity()?;
            players.push(identity);
            for (place, file) in files.iter().enumerate() {
                settings = settings.read_from(&format!("players.{number}.contents.{place}"), file);
            }
        }
        Ok(settings.with("players", players))
    }
}
