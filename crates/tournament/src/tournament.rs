//! What a tournament is: its players, schedule and conditions, and the checks on them.

use std::collections::BTreeMap;
use std::path::{Path, PathBuf};

use berolina_engine::Tables;
use berolina_io::{ContentHash, Control};
use berolina_play::job::Identity;
use berolina_play::{OpeningSource, Openings, PlayerSpec, RandomOpenings, Referee, all_cores};
use berolina_records::{Book, Shard};
use berolina_rules::Variant;
use berolina_stats::Sprt;
use serde::Deserialize;
use serde_json::json;

use crate::schedule::{MAX_PLAYERS, Schedule};
use crate::{Error, Format, Prepared, Summary, tags};

/// A match or a tournament, ready to [`run`](Self::run).
///
/// Its plain settings deserialize from the keys of a config file.
#[derive(Clone, Debug, Deserialize)]
#[serde(default = "Tournament::empty", deny_unknown_fields)]
#[non_exhaustive]
pub struct Tournament {
    /// The pawns played with.
    #[serde(skip)]
    pub variant: Variant,
    /// The players. Those that share a name are numbered.
    #[serde(skip)]
    pub players: Vec<PlayerSpec>,
    /// The games of each pairing: an even number, since each opening is played with both colours.
    pub games: u64,
    /// Which players meet.
    pub format: Format,
    /// For two players, a test that ends the match at its first verdict.
    #[serde(skip)]
    pub sprt: Option<Sprt>,
    /// An EPD or PGN file of openings.
    #[serde(skip)]
    pub book: Option<PathBuf>,
    /// Whether to shuffle the book.
    pub shuffle: bool,
    /// The most plies to take from each line of the book.
    pub book_plies: Option<usize>,
    /// How openings are made without a book.
    #[serde(rename = "openings")]
    pub random_openings: RandomOpenings,
    /// The seed of the shuffle or of the random openings.
    #[serde(skip)]
    pub seed: u64,
    /// Adjudication, the time margin and the limit on length. Times are also recorded in any game
    /// with a time limit.
    #[serde(skip)]
    pub referee: Referee,
    /// Endgame tables, which end a game that reaches them and which built-in players probe; none
    /// by default.
    #[serde(skip)]
    pub tables: Tables,
    /// How many games are played at once.
    #[serde(skip)]
    pub threads: usize,
    /// Which openings to play, by their number; all by default. Each shard needs its own folder.
    #[serde(skip)]
    pub shard: Shard,
    /// PGN tags for every game, such as `Event` and `Site`.
    pub tags: BTreeMap<String, String>,
}

impl Tournament {
    /// The most players.
    pub const MAX_PLAYERS: usize = MAX_PLAYERS;
    /// The most games of a pairing. For an SPRT it stands for no limit.
    pub const MAX_GAMES: u64 = 1_000_000_000;

    /// A round robin from random openings, with seed 1, no adjudication, and as many games at once
    /// as the cores can take.
    pub fn new(variant: Variant, players: Vec<PlayerSpec>, games: u64) -> Tournament {
        let mut tournament = Tournament {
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
            tables: Tables::default(),
            threads: 1,
            book_plies: None,
            shard: Shard::WHOLE,
            tags: BTreeMap::new(),
        };
        tournament.threads = tournament.suitable_threads();
        tournament
    }

    /// The most games at once with which no player has to wait for a core.
    pub fn suitable_threads(&self) -> usize {
        (all_cores() / self.cores_a_game()).max(1)
    }

    pub(crate) fn cores_a_game(&self) -> usize {
        let searchers = self.players.iter().map(PlayerSpec::threads).fold(1, usize::max);
        searchers.saturating_mul(if self.players.iter().any(PlayerSpec::ponders) { 2 } else { 1 })
    }

    fn empty() -> Tournament {
        Tournament::new(Variant::default(), Vec::new(), 0)
    }

    /// Plays the games that `folder` lacks, and writes `games.pgn`, `report.html` and
    /// `summary.json` there. A folder begun with fewer games or players is extended.
    ///
    /// # Errors
    /// Before any game, if an engine cannot play or the folder holds another run; later, if a file
    /// cannot be written or `control` cancels the run. No finished game is lost.
    pub fn run(&self, folder: impl AsRef<Path>, control: &Control) -> Result<Summary, Error> {
        self.check()?;
        self.prepare(control)?.run(folder.as_ref(), control)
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
        if self.sprt.is_some() && self.shard != Shard::WHOLE {
            return refuse(
                "a shard is part of a match of fixed length, so it takes no SPRT; `rate --sprt` tests the shards together".into(),
            );
        }
        self.referee.check().or_else(|error| refuse(error.to_string()))?;
        for name in self.tags.keys() {
            if let Some(fault) = tags::fault_in_name(name) {
                return refuse(format!("the tag `{name}` {fault}"));
            }
        }
        for player in &self.players {
            if player.name().trim().is_empty() {
                return refuse("a player's name is empty".into());
            }
            match player.check(&self.variant) {
                Err(berolina_play::Error::ForeignWeights { weights, variant }) => {
                    return refuse(format!(
                        "{} has weights for {weights}, not {variant}",
                        player.name()
                    ));
                }
                other => other.or_else(|error| refuse(error.to_string()))?,
            }
        }
        Ok(())
    }

    /// A hash of all that decides the games, apart from their number.
    ///
    /// # Errors
    /// If the book or a player's file cannot be read.
    pub fn fingerprint(&self) -> Result<ContentHash, Error> {
        Ok(self.prepare(&Control::default())?.fingerprint())
    }

    /// Reads the book and the players' files, once for both the fingerprint and the run.
    pub fn prepare(&self, control: &Control) -> Result<Prepared<'_>, Error> {
        let openings = match &self.book {
            None => Openings::random(&self.variant, self.seed, self.random_openings),
            Some(path) => {
                let variant = std::slice::from_ref(&self.variant);
                let book = Book::read_for(path, variant, self.book_plies)?.remove(0);
                book.notes().iter().for_each(|note| control.warn(note.to_string()));
                Openings::book(&book, self.shuffle.then_some(self.seed))
            }
        };
        let mut identity = self.identity(&openings)?;
        let whole = (self.shard != Shard::WHOLE).then(|| identity.fingerprint());
        if whole.is_some() {
            identity = identity.with("shard", self.shard.to_string());
        }
        Ok(Prepared { tournament: self, identity, whole, openings })
    }

    pub(crate) fn schedule(&self) -> Schedule {
        Schedule::new(self.format, self.players.len(), self.games).part(self.shard)
    }

    /// What a resume compares. The caller decides whether `players` may grow.
    fn identity(&self, openings: &Openings) -> Result<Identity, Error> {
        let Referee { time_margin, resign, draw, max_plies, .. } = self.referee;
        let conditions = json!({
            "variant": self.variant.to_string(),
            "pawns": self.variant,
            "seed": self.seed,
            "format": self.format,
            "games": self.games,
            "sprt": self.sprt,
            "shuffle": self.shuffle,
            "openings": openings.description(),
            "margin_ms": time_margin.as_millis() as u64,
            "resign": resign,
            "draw": draw,
            "players": vec![(); self.players.len()],
        });
        let mut identity = Identity::new("match", &conditions)
            .extendable(["games"])
            .read_from("openings", self.book.as_deref())
            .with_search()
            .with_tables(&self.tables);
        if let Some(plies) = max_plies {
            identity = identity.with("max_plies", plies);
        }
        for (number, player) in self.players.iter().enumerate() {
            identity = identity.with_player(&format!("players.{number}"), player)?;
        }
        Ok(identity)
    }
}
