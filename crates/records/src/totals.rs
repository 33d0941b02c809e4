//! Counts over many games.

use std::collections::BTreeMap;

use berolina_io::Control;
use berolina_rules::GameResult;
use serde::Serialize;

use crate::error::{ErrorKind, Result};
use crate::read_ahead::ReadAhead;
use crate::{Ending, GameFiles, GameRecord};

/// What a set of games comes to. Each game is a win, a draw, unfinished or stopped by length.
#[derive(Clone, Debug, Default, PartialEq, Eq, Serialize)]
#[non_exhaustive]
pub struct Totals {
    /// All the games, with a result or without.
    pub games: u64,
    /// Their moves, opening moves included.
    pub plies: u64,
    /// Their [quiet positions](GameRecord::quiet_positions).
    pub quiet_positions: u64,
    /// Games that White won.
    pub white_wins: u64,
    /// Drawn games.
    pub draws: u64,
    /// Games that Black won.
    pub black_wins: u64,
    /// Games without a result, other than those stopped by length.
    pub unfinished: u64,
    /// Games stopped by a limit on their length.
    pub length_limited: u64,
    /// Games that a player's fault ended. They count among the wins and draws, and give no labels.
    pub forfeits: u64,
    /// Games that repeat an earlier one, where a stream looked for them.
    pub duplicates: u64,
    /// Games that could not be read, and are in no other count.
    pub skipped: u64,
    /// The games by the [name](Ending::name) of their ending.
    pub endings: BTreeMap<&'static str, u64>,
    /// The games by the name of their variant.
    pub variants: BTreeMap<String, u64>,
}

impl Totals {
    /// Counts one game, and reports the progress.
    fn add(&mut self, game: &GameRecord, quiet_positions: usize, control: &Control) -> Result<()> {
        self.games += 1;
        self.plies += game.plies().len() as u64;
        self.quiet_positions += quiet_positions as u64;
        *match game.result() {
            Some(GameResult::WhiteWins) => &mut self.white_wins,
            Some(GameResult::Draw) => &mut self.draws,
            Some(GameResult::BlackWins) => &mut self.black_wins,
            None if game.ending() == Ending::LengthLimit => &mut self.length_limited,
            None => &mut self.unfinished,
        } += 1;
        self.forfeits += u64::from(game.is_forfeit());
        *self.endings.entry(game.ending().name()).or_default() += 1;
        *self.variants.entry(game.variant().to_string()).or_default() += 1;
        advance(control, "games read", self.games)
    }
}

impl GameFiles {
    /// Hands every game to `visit` and counts them, reporting progress and warnings to `control`.
    pub fn tally(
        &mut self,
        control: &Control,
        mut visit: impl FnMut(GameRecord, &Self) -> Result<()>,
    ) -> Result<Totals> {
        self.render(control, |game, files| visit(game.clone(), files), |_, _| (), Ok)
    }

    /// Like [`tally`](Self::tally), for the counts alone.
    pub fn totals(&mut self, control: &Control) -> Result<Totals> {
        let mut ahead = ReadAhead::new(|games: Vec<GameRecord>| {
            games.into_iter().map(|game| (game.count_quiet_positions(), game)).collect()
        });
        let mut totals = Totals::default();
        // Only a game that needs a replay is worth handing to another thread.
        while let Some((quiet_positions, game)) = ahead.next(|| {
            while let Some(game) = self.next().transpose()? {
                let Some(quiet_positions) = game.known_quiet_positions() else {
                    let bytes = size_of_val(game.plies());
                    return Ok(Some((game, bytes)));
                };
                totals.add(&game, quiet_positions, control)?;
            }
            Ok(None)
        })? {
            totals.add(&game, quiet_positions, control)?;
        }
        Ok(self.complete(totals, control))
    }

    /// Like [`tally`](Self::tally), with the work on all cores. Each game is shown to `check` as it
    /// is read, and then to `render` with its number. `write` gets the results in order.
    pub(crate) fn render<R: Send + 'static>(
        &mut self,
        control: &Control,
        mut check: impl FnMut(&GameRecord, &Self) -> Result<()>,
        render: impl Fn(&GameRecord, u64) -> R + Send + Sync + 'static,
        mut write: impl FnMut(R) -> Result<()>,
    ) -> Result<Totals> {
        let mut ahead = ReadAhead::new(move |games: Vec<(GameRecord, u64)>| {
            let work = |(game, number): (GameRecord, u64)| {
                (render(&game, number), game.count_quiet_positions(), game)
            };
            games.into_iter().map(work).collect()
        });
        let mut read = || {
            let Some(game) = self.next().transpose()? else { return Ok(None) };
            check(&game, self)?;
            let bytes = size_of_val(game.plies());
            Ok(Some(((game, self.number()), bytes)))
        };
        let mut totals = Totals::default();
        while let Some((rendered, quiet_positions, game)) = ahead.next(&mut read)? {
            write(rendered)?;
            totals.add(&game, quiet_positions, control)?;
        }
        Ok(self.complete(totals, control))
    }

    fn complete(&mut self, totals: Totals, control: &Control) -> Totals {
        self.take_notes().iter().for_each(|note| control.warn(note.to_string()));
        Totals { duplicates: self.duplicates(), skipped: self.skipped(), ..totals }
    }
}

/// Reports one more game of an unknown number, and stops if asked to.
pub(crate) fn advance(control: &Control, stage: &str, games: u64) -> Result<()> {
    // Small files are done at once, and need no progress line.
    if games.is_multiple_of(1000) {
        control.progress(stage, games, 0);
    }
    Ok(control.check().map_err(ErrorKind::Cancelled)?)
}
