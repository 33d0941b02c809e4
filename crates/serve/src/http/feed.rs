//! A response that goes on for as long as a search does, with one JSON object a line.

use std::convert::Infallible;
use std::pin::Pin;
use std::task::{Context, Poll};

use berolina_io::Control;
use hyper::body::{Body, Bytes, Frame};
use serde::Serialize;
use tokio::sync::mpsc::{self, Receiver, Sender};

use super::Reply;

/// A search waits for a reader that is so many lines behind.
const BACKLOG: usize = 256;

/// The search's end of the response, which is over once every clone is dropped.
#[derive(Clone)]
pub(crate) struct Feed {
    lines: Sender<Bytes>,
    /// Cancelled as soon as nobody is reading.
    pub(crate) control: Control,
}

/// The connection's end. It is dropped when the tab closes, or the page gives up the request.
pub(super) struct FeedBody {
    lines: Receiver<Bytes>,
    control: Control,
}

impl Feed {
    pub(crate) fn open() -> (Self, Reply) {
        let ((sender, receiver), control) = (mpsc::channel(BACKLOG), Control::default());
        let body = FeedBody { lines: receiver, control: control.clone() };
        (Self { lines: sender, control }, Reply::feed(body))
    }

    pub(crate) fn send(&self, value: &impl Serialize) {
        let line = serde_json::to_string(value).expect("replies are plain data") + "\n";
        // It fails only without a reader, which `control` tells the search.
        let _ = self.lines.blocking_send(line.into());
    }
}

impl Body for FeedBody {
    type Data = Bytes;
    type Error = Infallible;

    fn poll_frame(
        mut self: Pin<&mut Self>,
        context: &mut Context<'_>,
    ) -> Poll<Option<Result<Frame<Bytes>, Infallible>>> {
        self.lines.poll_recv(context).map(|line| line.map(|line| Ok(Frame::data(line))))
    }
}

impl Drop for FeedBody {
    fn drop(&mut self) {
        self.control.cancel();
    }
}
