//! The unit of training data.

use berolina_records::{GameRecord, LabelledPosition};
use berolina_rules::{ByColor, Color, Score, Variant};

use super::lookahead::look_ahead;
use super::order::lookahead_for;
use super::scores::ScoreFilter;
use super::sides::{self, Sides};
use crate::Error;

/// A game whose positions are held out or fitted together.
pub(crate) struct TrainingGame {
    source: Source,
    lookahead: f64,
    /// Whether each side's scores are its opponent's.
    reversed: ByColor<bool>,
    pub(super) filter: ScoreFilter,
}

pub(super) enum Source {
    Played(Box<GameRecord>),
    Labelled(Vec<LabelledPosition>),
}

impl TrainingGame {
    pub(super) fn new(source: Source, lookahead: f64) -> Self {
        Self { source, lookahead, reversed: ByColor::default(), filter: ScoreFilter::default() }
    }

    /// At least as many as it has positions, and known without replaying it.
    pub(crate) fn size(&self) -> usize {
        match &self.source {
            Source::Played(game) => game.plies().len(),
            Source::Labelled(positions) => positions.len(),
        }
    }

    /// Turns the scores that were given from the wrong side, and says whether there are any.
    pub(super) fn correct_sides(&mut self, sides: &Sides) -> bool {
        if let Source::Played(game) = &self.source {
            self.reversed = sides.reversed(game);
        }
        self.reversed != ByColor::default()
    }

    fn corrected(&self, score: i32, mover: Color) -> i32 {
        if self.reversed[mover] { -score } else { score }
    }

    /// Each score with the result, both for White.
    pub(super) fn labels(&self) -> impl Iterator<Item = (i32, f64)> {
        let (game, lines) = match &self.source {
            Source::Played(game) => (game.label().map(|result| (game, result)), &[][..]),
            Source::Labelled(lines) => (None, &lines[..]),
        };
        let played = game.into_iter().flat_map(move |(game, result)| {
            sides::scores(game).filter_map(move |(mover, score)| {
                let Score::Centipawns(score) = score else { return None };
                Some((self.corrected(score, mover) * mover.pick(1, -1), result))
            })
        });
        played.chain(lines.iter().filter_map(|line| Some((line.score?, line.result))))
    }

    /// Adds its quiet positions, which must be of `variant`, with their scores looked ahead. This
    /// replays the game, so leave it to another thread than the one that reads.
    pub(crate) fn append_to(
        &self,
        positions: &mut Vec<LabelledPosition>,
        variant: &Variant,
    ) -> Result<(), Error> {
        let (first, rules) = (positions.len(), variant.rules());
        let lookahead = match &self.source {
            Source::Played(game) => {
                game.quiet_positions().for_each(|position| positions.push(position));
                self.lookahead
            }
            Source::Labelled(run) => {
                positions.extend_from_slice(run);
                lookahead_for(run, self.lookahead)
            }
        };
        for line in &mut positions[first..] {
            let kept = line.score.filter(|&score| self.filter.keeps(score));
            line.score = kept.map(|score| self.corrected(score, line.position.turn()));
        }
        look_ahead(&mut positions[first..], lookahead);
        for &LabelledPosition { ref position, result, .. } in &positions[first..] {
            if !rules.same_but_for_colours(position.rules()) {
                return Err(Error::OtherPawns { weights: variant.to_string() });
            }
            if !(0.0..=1.0).contains(&result) {
                return Err(Error::Label { fen: position.fen(), result });
            }
        }
        Ok(())
    }
}

/// A stream of games, which any one thread may read.
pub(crate) trait Games: Iterator<Item = Result<TrainingGame, Error>> + Send {}

impl<T: Iterator<Item = Result<TrainingGame, Error>> + Send> Games for T {}

/// Games that are each given as their labelled positions.
pub(crate) fn in_memory(games: impl Iterator<Item = Vec<LabelledPosition>> + Send) -> impl Games {
    games.map(|positions| Ok(TrainingGame::new(Source::Labelled(positions), 0.0)))
}

/// The next games, of about so many plies in all.
pub(crate) fn take(games: &mut impl Games, plies: usize) -> Result<Vec<TrainingGame>, Error> {
    let (mut taken, mut size) = (Vec::new(), 0);
    while size < plies
        && let Some(game) = games.next().transpose()?
    {
        size += game.size() + 1;
        taken.push(game);
    }
    Ok(taken)
}
