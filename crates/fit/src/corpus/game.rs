//! The unit of training data.

use berolina_records::{GameRecord, LabelledPosition};
use berolina_rules::Variant;

use super::lookahead::look_ahead;
use crate::Error;

/// A game whose positions are held out or fitted together.
pub(crate) enum TrainingGame {
    Played { game: Box<GameRecord>, lookahead: f64 },
    Labelled(Vec<LabelledPosition>),
}

impl TrainingGame {
    /// At least as many as it has positions, and known without replaying it.
    pub(crate) fn size(&self) -> usize {
        match self {
            Self::Played { game, .. } => game.plies().len(),
            Self::Labelled(positions) => positions.len(),
        }
    }

    /// Adds its quiet positions, which must be of `variant`, with their scores looked ahead. This
    /// replays the game, so leave it to another thread than the one that reads.
    pub(crate) fn append_to(
        &self,
        positions: &mut Vec<LabelledPosition>,
        variant: &Variant,
    ) -> Result<(), Error> {
        let (first, rules) = (positions.len(), variant.rules());
        match self {
            Self::Played { game, lookahead } => {
                game.quiet_positions().for_each(|position| positions.push(position));
                look_ahead(&mut positions[first..], *lookahead);
            }
            Self::Labelled(run) => positions.extend_from_slice(run),
        }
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
    games.map(|positions| Ok(TrainingGame::Labelled(positions)))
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
