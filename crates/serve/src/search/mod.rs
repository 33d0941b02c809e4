//! The requests that set an engine thinking, and the limit on how many do at once.

mod analyse;
mod evaluation;
mod levels;
mod review;
mod thinker;

use std::sync::{Arc, Condvar, Mutex, MutexGuard, PoisonError};
use std::time::Duration;

use hyper::StatusCode;
use serde::de::DeserializeOwned;
use serde_json::json;

pub(crate) use analyse::Analyse;
pub(crate) use levels::{ChooseMove, LEVELS};
pub(crate) use review::{Judgement, Review};

use crate::Site;
use crate::error::Refusal;
use crate::http::{Feed, Reply};

/// Fewer than the six connections that a browser opens to one server, so that the page still answers.
const MAX_SEARCHES: usize = 4;
/// A page gives up one search and asks for the next at once, and the first needs a moment to stop.
const HANDOVER: Duration = Duration::from_millis(500);

/// A request that searches.
pub(crate) trait Job: DeserializeOwned + Send + 'static {
    /// Refuses what cannot be done, before any engine is started.
    fn check(&self) -> Result<(), Refusal> {
        Ok(())
    }

    /// Sends its findings to `feed`, and ends soon after that is cancelled.
    fn run(self, site: &Site, feed: &Feed) -> Result<(), Refusal>;
}

#[derive(Clone, Debug, Default)]
pub(crate) struct Searches(Arc<(Mutex<usize>, Condvar)>);

/// One of the [`MAX_SEARCHES`], until it is dropped.
struct Permit(Searches);

impl Searches {
    pub(crate) fn start(&self, job: impl Job, site: Arc<Site>) -> Result<Reply, Refusal> {
        job.check()?;
        let permit = self.permit()?;
        let (feed, reply) = Feed::open();
        tokio::task::spawn_blocking(move || {
            let outcome = job.run(&site, &feed);
            drop(permit);
            if let Err(refusal) = outcome {
                feed.send(&json!({ "error": refusal.message }));
            }
        });
        Ok(reply)
    }

    pub(crate) fn running(&self) -> usize {
        *self.count()
    }

    fn permit(&self) -> Result<Permit, Refusal> {
        let (_, freed) = &*self.0;
        let waited =
            freed.wait_timeout_while(self.count(), HANDOVER, |count| *count == MAX_SEARCHES);
        let (mut count, _) = waited.unwrap_or_else(PoisonError::into_inner);
        if *count == MAX_SEARCHES {
            let message = format!(
                "the limit of {MAX_SEARCHES} searches at once is reached; close another tab, or wait"
            );
            return Err(Refusal::new(StatusCode::TOO_MANY_REQUESTS, message));
        }
        *count += 1;
        Ok(Permit(self.clone()))
    }

    fn count(&self) -> MutexGuard<'_, usize> {
        let (count, _) = &*self.0;
        count.lock().unwrap_or_else(PoisonError::into_inner)
    }
}

impl Drop for Permit {
    fn drop(&mut self) {
        let (_, freed) = &*self.0.0;
        *self.0.count() -= 1;
        freed.notify_one();
    }
}

fn check_has_moves(game: &berolina_rules::Game) -> Result<(), Refusal> {
    match game.position().legal_moves().is_empty() {
        true => Err(Refusal::invalid("there is no legal move")),
        false => Ok(()),
    }
}
