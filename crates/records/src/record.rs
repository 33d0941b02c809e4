//! A game as every part of the project keeps it.

use berolina_rules::{ByColor, Color, GameResult, Position, Variant};

use crate::error::{Error, Result, past_limit};
use crate::labels::CalmPlies;
use crate::{Ending, Ply};

/// The longest game that is read or written, in plies. The fifty-move rule ends games sooner.
pub(crate) const MAX_PLIES: usize = 20_000;

/// The most tags in one game.
const MAX_TAGS: usize = 256;

/// One game: its moves, what the players thought of them, and how it ended.
#[derive(Clone, Debug, PartialEq)]
pub struct GameRecord {
    variant: Variant,
    start: Position,
    plies: Vec<Ply>,
    opening_plies: usize,
    result: Option<GameResult>,
    ending: Ending,
    detail: String,
    index: u64,
    nodes: u64,
    players: ByColor<String>,
    tags: Vec<(String, String)>,
    comments: Vec<(usize, String)>,
    pub(crate) calm: CalmPlies,
}

impl GameRecord {
    /// An unfinished game with no moves. `start` must be a position of `variant`.
    pub fn new(variant: Variant, start: Position) -> Self {
        Self {
            variant,
            start,
            plies: Vec::new(),
            opening_plies: 0,
            result: None,
            ending: Ending::Unfinished,
            detail: String::new(),
            index: 0,
            nodes: 0,
            players: ByColor::default(),
            tags: Vec::new(),
            comments: Vec::new(),
            calm: CalmPlies::default(),
        }
    }

    /// Adds a move, which must be legal in the final position.
    pub fn push(&mut self, ply: Ply) {
        self.plies.push(ply);
    }

    /// Says how the game ended. A result of `None` is PGN's `*`.
    pub fn finish(&mut self, result: Option<GameResult>, ending: Ending) {
        self.result = result;
        self.ending = ending;
    }

    /// The pawns that the two sides play with.
    pub fn variant(&self) -> &Variant {
        &self.variant
    }

    /// The position before the first move.
    pub fn start(&self) -> &Position {
        &self.start
    }

    /// The moves, opening moves included.
    pub fn plies(&self) -> &[Ply] {
        &self.plies
    }

    pub(crate) fn plies_mut(&mut self) -> &mut Vec<Ply> {
        &mut self.plies
    }

    /// Each move, with the position in which it was played.
    pub fn positions(&self) -> impl Iterator<Item = (Position, &Ply)> {
        self.plies.iter().scan(self.start, |position, ply| {
            let after = position.play(ply.mv);
            Some((std::mem::replace(position, after), ply))
        })
    }

    /// Like [`positions`](Self::positions), but faster, since it copies no position.
    pub(crate) fn visit_positions(&self, mut visit: impl FnMut(usize, &Position, &Ply)) {
        let mut position = self.start;
        for (index, ply) in self.plies.iter().enumerate() {
            visit(index, &position, ply);
            position.play_in_place(ply.mv);
        }
    }

    /// The position after the last move.
    pub fn final_position(&self) -> Position {
        self.plies.iter().fold(self.start, |position, ply| position.play(ply.mv))
    }

    /// The result, or `None` for a game that belongs in no statistics and gives no labels.
    pub fn result(&self) -> Option<GameResult> {
        self.result
    }

    /// Why the game ended.
    pub fn ending(&self) -> Ending {
        self.ending
    }

    /// Whether a player's fault ended the game, so that its result says nothing of its positions.
    pub fn is_forfeit(&self) -> bool {
        matches!(self.ending, Ending::Fault(..))
    }

    /// How many of the first moves were given to the players, not chosen by them.
    pub fn opening_plies(&self) -> usize {
        self.opening_plies.min(self.plies.len())
    }

    /// Sets [`opening_plies`](Self::opening_plies).
    pub fn set_opening_plies(&mut self, plies: usize) {
        self.opening_plies = plies;
    }

    /// More about the ending, such as the illegal move. Usually empty.
    pub fn detail(&self) -> &str {
        &self.detail
    }

    /// Sets [`detail`](Self::detail). It may quote an engine, so only 500 characters are kept.
    pub fn set_detail(&mut self, detail: impl AsRef<str>) {
        self.detail = detail.as_ref().chars().take(500).collect();
    }

    /// The game's place in its run, counted from 0.
    pub fn index(&self) -> u64 {
        self.index
    }

    /// Sets [`index`](Self::index).
    pub fn set_index(&mut self, index: u64) {
        self.index = index;
    }

    /// The nodes that both players searched in the whole game, or 0 if that is not known.
    pub fn nodes(&self) -> u64 {
        self.nodes
    }

    /// Sets [`nodes`](Self::nodes).
    pub fn set_nodes(&mut self, nodes: u64) {
        self.nodes = nodes;
    }

    /// The name of a player. It is empty in self-play.
    pub fn player(&self, color: Color) -> &str {
        &self.players[color]
    }

    /// Names a player.
    pub fn set_player(&mut self, color: Color, name: impl Into<String>) {
        self.players[color] = name.into();
    }

    /// The value of one of the [`tags`](Self::tags).
    pub fn tag(&self, name: &str) -> Option<&str> {
        self.tags().find(|&(key, _)| key == name).map(|(_, value)| value)
    }

    /// PGN tags for what has no field here, such as `Event` and `TimeControl`.
    pub fn tags(&self) -> impl Iterator<Item = (&str, &str)> {
        self.tags.iter().map(|(name, value)| (name.as_str(), value.as_str()))
    }

    /// Adds or replaces a tag.
    pub fn set_tag(&mut self, name: impl Into<String>, value: impl Into<String>) {
        let (name, value) = (name.into(), value.into());
        match self.tags.iter_mut().find(|(key, _)| *key == name) {
            Some((_, old)) => *old = value,
            None => self.tags.push((name, value)),
        }
    }

    /// The prose of a PGN game that was read [with its comments](crate::ReadOptions::with_comments),
    /// each after so many plies. No format writes it.
    pub fn comments(&self) -> impl Iterator<Item = (usize, &str)> {
        self.comments.iter().map(|(plies, text)| (*plies, text.as_str()))
    }

    /// Adds a comment after so many plies, unless it is empty.
    pub(crate) fn add_comment(&mut self, plies: usize, text: String) {
        if !text.is_empty() {
            self.comments.push((plies, text));
        }
    }

    /// The FEN of the start, unless it is the usual one.
    pub(crate) fn unusual_start(&self) -> Option<String> {
        // Other programs expect a FEN with every game of Chess960, and wherever rights are lacking.
        let is_960 = self.variant.start_count() > 1;
        Some(self.start.fen()).filter(|fen| is_960 || fen != Position::START_FEN)
    }

    /// Refuses a game past the limits, in any format.
    #[inline]
    pub(crate) fn check_size(plies: usize, tags: usize) -> Result<()> {
        if plies > MAX_PLIES {
            Err(Error::invalid(past_limit(MAX_PLIES, "plies in a game")))
        } else if tags > MAX_TAGS {
            Err(Error::invalid(past_limit(MAX_TAGS, "tags in a game")))
        } else {
            Ok(())
        }
    }

    /// PGN's `Round`: the tag of that name, or else the index counted from 1.
    pub(crate) fn round(&self) -> String {
        self.tag("Round").map_or_else(|| self.index.saturating_add(1).to_string(), str::to_owned)
    }
}
