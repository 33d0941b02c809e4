//! A running match's boards and standings, for its live file.

use std::sync::atomic::{AtomicUsize, Ordering};
use std::sync::{Arc, Mutex, PoisonError};
use std::time::{Duration, Instant};

use berolina_play::LiveBoard;
use berolina_play::job::Job;
use berolina_rules::Variant;
use serde_json::{Map, Value, json};

use crate::Error;
use crate::standings::Standings;

/// A match on more threads shows the games of the first so many.
const BOARDS: usize = 12;
/// Fresh standings may take one part in so many of one core's time.
const REST_FACTOR: u32 = 1000;

pub(crate) struct Broadcast {
    boards: [LiveBoard; BOARDS],
    boards_taken: AtomicUsize,
    standings: Mutex<Value>,
    started: Instant,
    spent: Mutex<Duration>,
}

impl Broadcast {
    pub(crate) fn new() -> Arc<Self> {
        let (boards, boards_taken, standings, spent) = Default::default();
        Arc::new(Self { boards, boards_taken, standings, started: Instant::now(), spent })
    }

    /// Shows the boards and the standings in the job's live file.
    pub(crate) fn go_live(self: &Arc<Self>, variant: &Variant, job: &mut Job) {
        let (this, variant) = (Arc::clone(self), json!(variant));
        job.show(move || {
            let boards = json!(this.boards.iter().filter_map(LiveBoard::look).collect::<Vec<_>>());
            let standings = this.standings.lock().unwrap_or_else(PoisonError::into_inner).clone();
            let details =
                [("variant", variant.clone()), ("boards", boards), ("summary", standings)];
            Map::from_iter(details.map(|(key, value)| (key.to_owned(), value)))
        });
    }

    /// A board for one thread's games, while there are any left.
    pub(crate) fn take_board(&self) -> Option<&LiveBoard> {
        self.boards.get(self.boards_taken.fetch_add(1, Ordering::Relaxed))
    }

    /// Shows the standings, unless games end so fast that doing it for each would slow the match.
    pub(crate) fn update(&self, standings: &Standings<'_>) -> Result<(), Error> {
        let mut spent = self.spent.lock().unwrap_or_else(PoisonError::into_inner);
        // The extra seconds pay for the first games.
        if *spent * REST_FACTOR <= self.started.elapsed() + Duration::from_secs(10) {
            let (started, mut summary) = (Instant::now(), standings.summary()?);
            // These lists can be long, and the report has them.
            let forfeits = std::mem::take(&mut summary.forfeits).len();
            summary.pairings.clear();
            let mut shown = json!(summary);
            shown["forfeits"] = forfeits.into();
            *self.standings.lock().unwrap_or_else(PoisonError::into_inner) = shown;
            *spent += started.elapsed();
        }
        Ok(())
    }
}
