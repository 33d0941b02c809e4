//! Games from any list of files, whatever their format.

use std::collections::hash_map::Entry as Slot;
use std::collections::{BTreeMap, HashMap};
use std::fs::File;
use std::hash::{DefaultHasher, Hash, Hasher};
use std::path::{Path, PathBuf};

use berolina_rules::{ByColor, Color, GameResult, Pawn, Variant};

use crate::binary::MAGIC;
use crate::epd::looks_like_position;
use crate::error::{Result, about};
use crate::pgn::{self, MAX_TITLE_LINES, starts_with_move_number, tag_opening};
use crate::text::{Lines, Peeked, peek};
use crate::{GameRecord, GamesReader, Note};

/// What a file holds.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub enum FileKind {
    /// Binary game records.
    Games,
    /// Games as text. A text file with nothing recognisable in it counts as this.
    Pgn,
    /// A position on each line, with or without a label.
    Positions,
}

impl FileKind {
    /// Tells a file's kind from its content.
    pub fn of(path: impl AsRef<Path>) -> Result<Self> {
        let path = path.as_ref();
        let (is_binary, source) = open(path)?;
        if is_binary {
            return Ok(Self::Games);
        }
        let mut lines = Lines::new(source, path)?;
        let mut titles = 0;
        while let Some(line) = lines.next_line()?.map(str::trim) {
            if line.is_empty() || line.starts_with('#') {
                continue;
            }
            if tag_opening(line).is_some()
                || starts_with_move_number(line)
                || titles == MAX_TITLE_LINES
            {
                break;
            }
            if looks_like_position(line) {
                return Ok(Self::Positions);
            }
            titles += 1;
        }
        Ok(Self::Pgn)
    }
}

/// Opens a file, and tells whether it is meant as a record file, sound or not.
fn open(path: &Path) -> Result<(bool, Peeked<File>)> {
    let (head, source) = about(path, || Ok(peek(File::open(path)?, 4)?))?;
    let named_so =
        path.extension().is_some_and(|extension| extension.eq_ignore_ascii_case("games"));
    Ok((named_so || head == MAGIC[..4], source))
}

/// How to read PGN that does not say everything itself.
#[derive(Clone, Debug, Default)]
pub struct ReadOptions {
    pub(crate) variant: Option<Variant>,
    pub(crate) pawns: Vec<Pawn>,
}

impl ReadOptions {
    /// The variant of games that name none. Without one, they are orthodox chess.
    #[must_use]
    pub fn with_variant(self, variant: Option<Variant>) -> Self {
        Self { variant, ..self }
    }

    /// The variant given to [`with_variant`](Self::with_variant).
    pub fn variant(&self) -> Option<&Variant> {
        self.variant.as_ref()
    }

    /// The user's own pawns, for games that name one without defining it.
    #[must_use]
    pub fn with_pawns(self, pawns: &[Pawn]) -> Self {
        Self { pawns: pawns.to_vec(), ..self }
    }
}

/// Streams the games of record and PGN files, with every move checked.
///
/// A game that an earlier file also holds, with the same moves, players and round, is left out
/// and noted. Games that happen to repeat within one file, or in other rounds, are kept, as are
/// PGN games of under ten plies.
pub struct GameFiles {
    files: Files,
    options: ReadOptions,
}

impl GameFiles {
    /// Each file is opened when its turn comes.
    pub fn new(paths: &[impl AsRef<Path>], options: ReadOptions) -> Self {
        Self { files: Files::new(paths), options }
    }

    /// The file that the last game came from.
    pub fn path(&self) -> Option<&Path> {
        self.files.paths.get(self.files.turn).map(PathBuf::as_path)
    }

    /// The warnings since the last call, about the files that have been read to their end.
    pub fn take_notes(&mut self) -> Vec<Note> {
        std::mem::take(&mut self.files.notes)
    }
}

impl Iterator for GameFiles {
    type Item = Result<GameRecord>;

    fn next(&mut self) -> Option<Self::Item> {
        let convert = |game| match game {
            Stored::Binary(game) => Ok(*game),
            Stored::Pgn(entry) => entry.replay(&self.options),
        };
        self.files.next(convert, |game, hasher| {
            (game.round(), Color::ALL.map(|color| game.player(color)), game.result()).hash(hasher);
            (game.variant().to_string(), game.start().hash()).hash(hasher);
            game.plies().iter().for_each(|ply| ply.mv.hash(hasher));
        })
    }
}

/// Who played a game and how it ended.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct GameSummary {
    players: ByColor<String>,
    result: Option<GameResult>,
    tags: Vec<(String, String)>,
    moves_hash: u64,
}

impl GameSummary {
    /// The name of a player. It is empty if the file gives none, or `?`.
    pub fn player(&self, color: Color) -> &str {
        &self.players[color]
    }

    /// The result, or `None` for `*`.
    pub fn result(&self) -> Option<GameResult> {
        self.result
    }

    /// The value of a PGN tag, whatever the case of its name.
    pub fn tag(&self, name: &str) -> Option<&str> {
        self.tags
            .iter()
            .find(|(key, _)| key.eq_ignore_ascii_case(name))
            .map(|(_, value)| value.as_str())
    }

    fn of(game: Stored) -> Self {
        let mut hasher = DefaultHasher::new();
        let (result, tags) = match game {
            Stored::Binary(game) => {
                game.positions().for_each(|(position, ply)| position.san(ply.mv).hash(&mut hasher));
                (game.result(), pgn::tags_of(&game))
            }
            Stored::Pgn(entry) => {
                entry.moves().for_each(|word| word.hash(&mut hasher));
                (
                    entry.result(),
                    entry.tags().map(|(name, value)| (name.to_owned(), value.to_owned())).collect(),
                )
            }
        };
        let mut summary =
            Self { players: ByColor::default(), result, tags, moves_hash: hasher.finish() };
        for color in Color::ALL {
            summary.players[color] =
                pgn::known(summary.tag(pgn::player_tag(color))).unwrap_or_default().to_owned();
        }
        summary
    }
}

/// Streams the players and results of record and PGN files of any variant, checking no PGN move.
///
/// A game that an earlier file also holds, with the same moves and tags, is left out and noted.
pub struct ResultFiles(Files);

impl ResultFiles {
    /// Each file is opened when its turn comes.
    pub fn new(paths: &[impl AsRef<Path>]) -> Self {
        Self(Files::new(paths))
    }

    /// The warnings since the last call, about the files that have been read to their end.
    pub fn take_notes(&mut self) -> Vec<Note> {
        std::mem::take(&mut self.0.notes)
    }
}

impl Iterator for ResultFiles {
    type Item = Result<GameSummary>;

    fn next(&mut self) -> Option<Self::Item> {
        let identify = |game: &GameSummary, hasher: &mut _| {
            (&game.tags, game.result, game.moves_hash).hash(hasher)
        };
        self.0.next(|game| Ok(GameSummary::of(game)), identify)
    }
}

enum Stored {
    Binary(Box<GameRecord>),
    Pgn(pgn::Entry),
}

impl Stored {
    /// Forfeits and lists of bare results look alike without being the same game.
    fn is_distinctive(&self) -> bool {
        const FEWEST_PLIES: usize = 10;
        match self {
            Self::Binary(_) => true,
            Self::Pgn(entry) => entry.moves().len() >= FEWEST_PLIES,
        }
    }
}

enum Source {
    Binary(GamesReader<Peeked<File>>),
    Pgn(pgn::Reader<Peeked<File>>),
}

impl Source {
    fn open(path: &Path) -> Result<Self> {
        match open(path)? {
            (true, source) => GamesReader::new(source, path).map(Self::Binary),
            (false, source) => Ok(Self::Pgn(pgn::Reader::new(Lines::new(source, path)?))),
        }
    }

    fn next(&mut self) -> Option<Result<Stored>> {
        match self {
            Self::Binary(reader) => Some(reader.next()?.map(|game| Stored::Binary(Box::new(game)))),
            Self::Pgn(reader) => Some(reader.next()?.map(Stored::Pgn)),
        }
    }
}

/// A walk through several files that meets each game once.
#[derive(Default)]
struct Files {
    paths: Vec<PathBuf>,
    turn: usize,
    source: Option<Source>,
    met_game: bool,
    /// The file in which each game was first met, by the game's hash.
    origins: HashMap<u64, usize>,
    /// How many of this file's games each earlier file held.
    repeats: BTreeMap<usize, u64>,
    notes: Vec<Note>,
}

impl Files {
    fn new(paths: &[impl AsRef<Path>]) -> Self {
        Self {
            paths: paths.iter().map(|path| path.as_ref().to_owned()).collect(),
            ..Self::default()
        }
    }

    fn next<T>(
        &mut self,
        convert: impl Fn(Stored) -> Result<T>,
        identify: impl Fn(&T, &mut DefaultHasher),
    ) -> Option<Result<T>> {
        loop {
            let stored = self.next_stored()?;
            let comparable =
                self.paths.len() > 1 && stored.as_ref().is_ok_and(Stored::is_distinctive);
            let game = stored.and_then(|game| about(&self.paths[self.turn], || convert(game)));
            let mut is_repeat = |game| self.is_repeat(|hasher| identify(game, hasher));
            if !(comparable && game.as_ref().is_ok_and(&mut is_repeat)) {
                return Some(game);
            }
        }
    }

    fn next_stored(&mut self) -> Option<Result<Stored>> {
        loop {
            match self.source.as_mut().map(Source::next) {
                Some(Some(game)) => {
                    self.met_game = true;
                    return Some(game);
                }
                Some(None) => {
                    if !std::mem::take(&mut self.met_game) {
                        self.notes
                            .push(Note::new(&self.paths[self.turn], "this file holds no games"));
                    }
                    self.close();
                }
                None => match Source::open(self.paths.get(self.turn)?) {
                    Ok(source) => self.source = Some(source),
                    Err(error) => {
                        self.close();
                        return Some(Err(error));
                    }
                },
            }
        }
    }

    fn is_repeat(&mut self, identify: impl FnOnce(&mut DefaultHasher)) -> bool {
        let mut hasher = DefaultHasher::new();
        identify(&mut hasher);
        match self.origins.entry(hasher.finish()) {
            Slot::Occupied(origin) if *origin.get() != self.turn => {
                *self.repeats.entry(*origin.get()).or_default() += 1;
                true
            }
            slot => {
                slot.or_insert(self.turn);
                false
            }
        }
    }

    fn close(&mut self) {
        if let Some(Source::Pgn(mut reader)) = self.source.take() {
            self.notes.extend(reader.take_notes());
        }
        for (origin, games) in std::mem::take(&mut self.repeats) {
            let origin = self.paths[origin].display();
            let text = format_args!("duplicate games: {games} also in {origin}; each counts once");
            self.notes.push(Note::new(&self.paths[self.turn], text));
        }
        self.turn += 1;
    }
}
