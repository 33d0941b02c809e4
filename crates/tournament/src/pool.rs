//! The games of any files, taken together: their players, their pairs and what they show.

use std::collections::HashMap;
use std::hash::{DefaultHasher, Hash, Hasher};
use std::path::PathBuf;

use berolina_io::Control;
use berolina_io::toml_text;
use berolina_records::{GameSummary, ReadOptions, ResultFiles};
use berolina_rules::Color;
use berolina_stats::{Results, Sprt};
use serde::Serialize;

use crate::ratings::Tally;
use crate::{Error, Pairing, Ratings, tags};

/// PGN or record files of any variant, to be rated as one set of games.
///
/// Two games are a pair, wherever they stand, if the same players have changed colours and they
/// share their start and their `Round`, up to any full stop. Games that are left over pair by a
/// `FEN` tag alone.
///
/// ```no_run
/// use berolina_io::Control;
/// use berolina_stats::{EloModel, Sprt};
/// use berolina_tournament::Pool;
///
/// let mut pool = Pool::new(["shard-1/match.games", "shard-2/match.games"]);
/// pool.sprt = Some(Sprt::new(0.0, 5.0, EloModel::Normalized)?);
/// println!("{}", pool.rate(&Control::default())?);
/// # Ok::<(), Box<dyn std::error::Error>>(())
/// ```
#[derive(Clone, Debug)]
#[non_exhaustive]
pub struct Pool {
    /// The files.
    pub files: Vec<PathBuf>,
    /// A player whose rating is fixed, and that rating. Of two players, the other one's lead is given.
    pub anchor: Option<(String, f64)>,
    /// A test of the first of two players against the second.
    pub sprt: Option<Sprt>,
    /// How to read the files, such as whether to pass over bad games.
    pub read: ReadOptions,
}

/// What a [`Pool`] shows. It displays as the answer and a table of ratings.
#[derive(Clone, Debug, PartialEq, Serialize)]
#[non_exhaustive]
pub struct PoolResults {
    /// With two players, their pairing.
    #[serde(flatten)]
    pub duel: Option<Pairing>,
    /// Ratings fitted to all the games.
    #[serde(flatten)]
    pub ratings: Ratings,
    /// The unreadable games that were passed over.
    pub skipped: u64,
}

impl Pool {
    /// These files, with no anchor or test.
    pub fn new(files: impl IntoIterator<Item: Into<PathBuf>>) -> Pool {
        let files = files.into_iter().map(Into::into).collect();
        Pool { files, anchor: None, sprt: None, read: ReadOptions::default() }
    }

    /// Reads and rates the games. It leaves out, with a warning, games without a result, a player's
    /// games against itself, and copies of games in earlier files.
    ///
    /// # Errors
    /// If a file cannot be read, no game has a result, no player has the anchor's name, or a test
    /// is asked for without two players who have played pairs.
    pub fn rate(&self, control: &Control) -> Result<PoolResults, Error> {
        // Repeats are kept, as a match keeps them, so that its files give its own figures.
        let mut files = ResultFiles::new(&self.files, self.read.clone()).noting_duplicates();
        let mut reader = Reader::default();
        for game in files.by_ref() {
            control.check()?;
            reader.add(&game?)?;
        }
        files.take_notes().iter().for_each(|note| control.warn(note.to_string()));
        reader.warn(control);
        if reader.names.is_empty() {
            let paths: Vec<_> = self.files.iter().map(|path| path.to_string_lossy()).collect();
            return Err(Error::NoGames(paths.join(", ")));
        }
        let anchor = self.anchor.as_ref().map(|(name, elo)| reader.find(name).map(|it| (it, *elo)));
        let anchor = anchor.transpose()?;

        let tally = reader.into_tally();
        let (pairs, unpaired) = tally.pairs_and_single_games();
        if pairs > 0 && unpaired > 0 {
            control.warn(format!("{unpaired} of {} games are in no pair", 2 * pairs + unpaired));
        }
        let duel = tally.duel(usize::from(matches!(anchor, Some((0, _)))), self.sprt);
        let ratings = tally.fit_until(anchor, control)?;
        if self.sprt.is_some() && (duel.is_none() || pairs == 0) {
            return Err(Error::Settings(match ratings.players.len() {
                2 => {
                    "an SPRT needs pairs of games, and no two of these share a Round or a FEN tag \
                      with the colours reversed"
                        .into()
                }
                players => format!("an SPRT compares two players, and these games have {players}"),
            }));
        }
        Ok(PoolResults { duel, ratings, skipped: files.skipped() })
    }
}

/// Numbers the players of a stream of games, and keeps what is needed to find the pairs in it.
#[derive(Default)]
struct Reader {
    names: Vec<String>,
    numbers: HashMap<String, usize>,
    games: Vec<Leg>,
    /// Those of each player's first game.
    conditions: Vec<Option<String>>,
    /// The first sign that a player's games are not alike, in words.
    unlike: Option<String>,
    unfinished: u64,
    self_played: u64,
}

/// A game that may be half of a pair.
struct Leg {
    players: [u16; 2],
    white_points: f32,
    /// Hashes of what its twin would share with it, the surest sign first.
    signs: [Option<u64>; 2],
}

impl Reader {
    fn add(&mut self, game: &GameSummary) -> Result<(), Error> {
        let Some(result) = game.result() else {
            self.unfinished += 1;
            return Ok(());
        };
        if game.player(Color::White) == game.player(Color::Black) {
            self.self_played += 1;
            return Ok(());
        }
        let round = game.tag("Round").unwrap_or_default();
        let (round, leg) = round.split_once('.').unwrap_or((round, ""));
        // A match's first player has White in the first game of a pair, whichever game comes first.
        if leg == "2" {
            self.number(game.player(Color::Black))?;
        }
        let [white, black] = Color::ALL.map(|color| self.number(game.player(color)));
        let (white, black) = (white?, black?);
        self.compare_conditions(game, [white, black]);
        let (variant, start) = (game.tag("Variant"), game.tag("FEN"));
        let sign = |round: Option<u64>| {
            let mut hasher = DefaultHasher::new();
            (variant, start, round).hash(&mut hasher);
            hasher.finish()
        };
        self.games.push(Leg {
            players: [white as u16, black as u16],
            white_points: result.points(Color::White) as f32,
            signs: [round.parse().ok().map(Some).map(sign), start.map(|_| sign(None))],
        });
        Ok(())
    }

    fn compare_conditions(&mut self, game: &GameSummary, players: [usize; 2]) {
        self.conditions.resize(self.names.len(), None);
        for (color, player) in Color::ALL.into_iter().zip(players) {
            let now = tags::conditions(game, color);
            let first = self.conditions[player].get_or_insert_with(|| now.clone());
            if *first != now && self.unlike.is_none() {
                self.unlike = Some(format!(
                    "{:?} played under {first:?} and under {now:?}",
                    self.names[player]
                ));
            }
        }
    }

    fn number(&mut self, name: &str) -> Result<usize, berolina_stats::Error> {
        let name = if name.is_empty() { "?" } else { name };
        if let Some(&number) = self.numbers.get(name) {
            return Ok(number);
        }
        let (number, limit) = (self.names.len(), Results::MAX_PLAYERS);
        if number == limit {
            return Err(berolina_stats::Error::TooManyPlayers { players: limit + 1, limit });
        }
        self.numbers.insert(name.into(), number);
        self.names.push(name.into());
        Ok(number)
    }

    fn find(&self, name: &str) -> Result<usize, Error> {
        self.numbers.get(name).copied().ok_or_else(|| {
            let nearest = toml_text::nearest(name, self.names.iter().map(String::as_str));
            Error::UnknownAnchor { name: name.into(), nearest: nearest.unwrap_or_default().into() }
        })
    }

    fn warn(&self, control: &Control) {
        let left_out = [
            (self.unfinished, "that have no result"),
            (self.self_played, "whose players have the same name"),
        ];
        for (games, cause) in left_out.into_iter().filter(|&(games, _)| games > 0) {
            control.warn(format!("left out {games} games {cause}"));
        }
        if let Some(unlike) = &self.unlike {
            control.warn(format!("unlike games are pooled, which no figure allows for: {unlike}"));
        }
    }

    fn into_tally(self) -> Tally {
        let mut tally = Tally::new(self.names);
        let mut single = self.games;
        for sign in 0..2 {
            single = take_pairs(single, sign, &mut tally);
        }
        for Leg { players: [white, black], white_points, .. } in single {
            tally.add_game(white.into(), black.into(), white_points.into());
        }
        tally
    }
}

/// Counts each game with the latest one before it that has the colours reversed and the same sign.
/// Returns the rest, in order.
fn take_pairs(games: Vec<Leg>, sign: usize, tally: &mut Tally) -> Vec<Leg> {
    let mut rest: Vec<Option<Leg>> = Vec::new();
    let mut waiting = HashMap::<_, Vec<usize>>::new();
    for game in games {
        let [white, black] = game.players;
        if let Some(sign) = game.signs[sign] {
            let place = waiting.get_mut(&(black, white, sign)).and_then(Vec::pop);
            if let Some(twin) = place.and_then(|place| rest[place].take()) {
                let points = [twin.white_points, 1.0 - game.white_points].map(f64::from);
                tally.add_pair([black.into(), white.into()], points[0], points[1]);
                continue;
            }
            waiting.entry((white, black, sign)).or_default().push(rest.len());
        }
        rest.push(Some(game));
    }
    rest.into_iter().flatten().collect()
}
