//! When a run that cannot use forfeited games has had too many of them.

use std::collections::VecDeque;

use berolina_io::Control;
use berolina_records::GameRecord;

use crate::Error;

const MOST_IN_A_ROW: usize = 2;
const MOST_RECENT: usize = 9;
const RECENT_GAMES: usize = 100;

/// The games of a file that have no result because of a fault.
#[derive(Default)]
pub(crate) struct Forfeits {
    games: usize,
    count: usize,
    /// Whether each of the latest games is one, the last first.
    recent: VecDeque<bool>,
    /// The last one, in words.
    last: String,
}

impl Forfeits {
    pub(crate) fn add(&mut self, game: &GameRecord) {
        let is_void = game.is_forfeit() && game.result().is_none();
        self.games += 1;
        self.recent.truncate(RECENT_GAMES - 1);
        self.recent.push_front(is_void);
        if is_void {
            self.count += 1;
            self.last =
                format!("{}: {}", game.ending(), game.detail().replace(char::is_control, " "));
        }
    }

    /// Warns if the game just added is a forfeit, and fails if it is one too many.
    pub(crate) fn check_latest(&self, index: u64, control: &Control) -> Result<(), Error> {
        let in_a_row = self.recent.iter().take_while(|&&forfeit| forfeit).count();
        if in_a_row == 0 {
            return Ok(());
        }
        let forfeits = self.recent.iter().filter(|&&forfeit| forfeit).count();
        if in_a_row > MOST_IN_A_ROW || forfeits > MOST_RECENT {
            return Err(self.error(forfeits, self.recent.len()));
        }
        control.warn(format!(
            "game {} is a forfeit, and is counted apart ({})",
            index + 1,
            self.last
        ));
        Ok(())
    }

    /// Neither a short run nor one that was restarted again and again may pass for a sound one.
    pub(crate) fn check_all(&self) -> Result<(), Error> {
        if 2 * self.count > self.games { Err(self.error(self.count, self.games)) } else { Ok(()) }
    }

    fn error(&self, forfeits: usize, games: usize) -> Error {
        Error::RepeatedForfeits { forfeits, games, last: self.last.clone() }
    }
}
