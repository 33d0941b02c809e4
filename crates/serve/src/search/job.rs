//! A search as a response with one JSON object a line, and the limit on how many run at once.

use std::convert::Infallible;
use std::sync::Arc;
use std::time::Duration;

use axum::body::Body;
use axum::http::StatusCode;
use axum::http::header::CONTENT_TYPE;
use axum::response::{IntoResponse, Response};
use berolina_io::Control;
use futures_util::stream;
use serde::Serialize;
use serde::de::DeserializeOwned;
use serde_json::json;
use tokio::sync::{Semaphore, mpsc};

use crate::error::Refusal;
use crate::site::Site;

/// Fewer than the six connections that a browser opens to one server, so that the page still answers.
const MAX_SEARCHES: usize = 4;
/// A page gives up one search and asks for the next at once, and the first needs a moment to stop.
const HANDOVER: Duration = Duration::from_millis(500);
/// A search waits for a reader that is so many lines behind.
const BACKLOG: usize = 256;

/// A request that searches.
pub(crate) trait Job: DeserializeOwned + Send + 'static {
    /// Refuses what cannot be done, before any engine is started.
    fn check(&self) -> Result<(), Refusal> {
        Ok(())
    }

    /// Sends its findings to `feed`, and ends soon after that is cancelled.
    fn run(self, site: &Site, feed: &Feed) -> Result<(), Refusal>;
}

/// The search's end of the response, which is over once every clone is dropped.
#[derive(Clone)]
pub(crate) struct Feed {
    lines: mpsc::Sender<String>,
    /// Cancelled as soon as nobody is reading.
    pub(super) control: Control,
}

impl Feed {
    pub(super) fn send(&self, value: &impl Serialize) {
        let line = serde_json::to_string(value).expect("findings are plain data") + "\n";
        // It fails only without a reader, which `control` tells the search.
        let _ = self.lines.blocking_send(line);
    }
}

/// The connection's end. It is dropped when the tab closes, or the page gives up the request.
struct Reader(mpsc::Receiver<String>, Control);

impl Drop for Reader {
    fn drop(&mut self) {
        self.1.cancel();
    }
}

pub(crate) struct Searches(Arc<Semaphore>);

impl Searches {
    pub(crate) fn new() -> Self {
        Self(Semaphore::new(MAX_SEARCHES).into())
    }

    pub(crate) async fn start(&self, job: impl Job, site: Arc<Site>) -> Result<Response, Refusal> {
        job.check()?;
        let permit = tokio::time::timeout(HANDOVER, Arc::clone(&self.0).acquire_owned()).await;
        let permit = permit.map_err(|_| {
            let limit = format!("the limit of {MAX_SEARCHES} searches at once is reached");
            Refusal::new(StatusCode::TOO_MANY_REQUESTS, limit + "; close another tab, or wait")
        })?;
        let ((lines, receiver), control) = (mpsc::channel(BACKLOG), Control::default());
        let (mut reader, feed) = (Reader(receiver, control.clone()), Feed { lines, control });
        tokio::task::spawn_blocking(move || {
            let outcome = job.run(&site, &feed);
            drop(permit);
            if let Err(refusal) = outcome {
                feed.send(&json!({ "error": refusal.message }));
            }
        });
        let lines = stream::poll_fn(move |context| {
            reader.0.poll_recv(context).map(|line| line.map(Ok::<_, Infallible>))
        });
        Ok(([(CONTENT_TYPE, "application/x-ndjson")], Body::from_stream(lines)).into_response())
    }

    pub(crate) fn running(&self) -> usize {
        MAX_SEARCHES - self.0.available_permits()
    }
}
