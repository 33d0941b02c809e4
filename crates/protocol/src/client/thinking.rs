//! Which of an XBoard engine's thinking lines are about the position that it is asked to move in.
//!
//! The protocol does not mark the lines of pondering. They count if the engine guessed its
//! opponent's move, and otherwise are of a position that never arose.

use std::time::Duration;

use berolina_rules::{Game, Move, Position, Score};

use super::connection::Search;
use super::variations::{Variations, legal_moves};

pub(super) struct Thinking {
    position: Position,
    /// The position before the opponent's move, and that move, if the engine may have pondered.
    pondered: Option<(Position, Move)>,
    guess: Option<Move>,
    /// Whether the engine has been seen to start a new search.
    has_restarted: bool,
    /// The moves of the line that gave the score.
    line: String,
}

impl Thinking {
    /// `before` is the position in which the engine may have pondered, expecting `guess`.
    pub(super) fn new(game: &Game, before: Option<Position>, guess: Option<Move>) -> Self {
        let pondered = before.zip(game.moves().last().copied());
        Self { position: *game.position(), pondered, guess, has_restarted: false, line: "".into() }
    }

    /// Takes note of the move that the engine says it ponders on.
    pub(super) fn hint(&mut self, text: &str) {
        let named = self.pondered.and_then(|(before, _)| before.parse_move(text).ok());
        self.guess = named.or(self.guess);
    }

    fn is_hit(&self) -> bool {
        self.pondered.is_some_and(|(_, played)| self.guess == Some(played))
    }

    pub(super) fn add(
        &mut self,
        (depth, score, time, nodes): (u32, Option<Score>, Duration, u64),
        mut line: &str,
        search: &mut Search,
        variations: &mut Variations,
    ) {
        if self.pondered.is_some() {
            // Many engines start such a line with the guess in brackets.
            if let Some((guess, rest)) = line.strip_prefix('(').and_then(|it| it.split_once(')')) {
                self.hint(guess);
                line = rest;
            }
            if nodes < search.nodes {
                (search.depth, search.score, self.has_restarted) = (None, None, true);
                *variations = Variations::default();
            }
        }
        // A line of pondering may cross the opponent's move on its way. Only a first line is judged by
        // its time, since some engines count in other units.
        let has_crossed =
            self.pondered.is_some() && search.nodes == 0 && search.is_younger_than(time);
        if (search.is_in_backlog() || has_crossed) && !self.is_hit() {
            return;
        }
        search.nodes = nodes;
        let Some(score) = score else { return };
        variations.add_thinking(score, depth, line);
        // Lines of one depth are either improvements or lesser variations, so keep the best.
        if (Some(depth), Some(score.to_centipawns()))
            > (search.depth, search.score.map(Score::to_centipawns))
        {
            (search.depth, search.score) = (Some(depth), Some(score));
            line.clone_into(&mut self.line);
        }
    }

    /// Drops a score that may be of pondering, from a line that crossed the opponent's move on its
    /// way and does not lead to the move played. Gives the reply that the engine now expects.
    pub(super) fn conclude(&self, played: &str, search: &mut Search) -> Option<Move> {
        let moves = legal_moves(self.position, &self.line);
        let fits = moves.first().copied() == Some(self.position.parse_move(played).ok()?);
        let is_sure = self.pondered.is_none() || self.is_hit() || self.has_restarted;
        if !(is_sure || fits || self.line.trim().is_empty()) {
            (search.depth, search.score, search.nodes) = (None, None, 0);
        }
        moves.get(1).copied().filter(|_| fits)
    }
}
