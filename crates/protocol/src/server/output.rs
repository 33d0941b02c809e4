//! The engine's output, which both of its threads write to.

use std::fmt::Display;
use std::io::{self, Write};
use std::sync::{Mutex, MutexGuard, PoisonError};

pub(super) struct Output<'a>(Mutex<Sink<'a>>);

struct Sink<'a> {
    writer: Box<dyn Write + Send + 'a>,
    unsent: Vec<u8>,
    error: Option<io::Error>,
}

impl<'a> Output<'a> {
    pub(super) fn new(writer: impl Write + Send + 'a) -> Self {
        Self(Mutex::new(Sink { writer: Box::new(writer), unsent: Vec::new(), error: None }))
    }

    /// Sends a line now, after any that were held.
    pub(super) fn say(&self, line: impl Display) {
        self.hold(line);
        self.flush();
    }

    pub(super) fn flush(&self) {
        let Sink { writer, unsent, error } = &mut *self.sink();
        if error.is_none() {
            *error = writer.write_all(unsent).and_then(|()| writer.flush()).err();
        }
        unsent.clear();
    }

    /// Keeps a line to go with the next, so that the GUI is woken once for both.
    pub(super) fn hold(&self, line: impl Display) {
        writeln!(self.sink().unsent, "{line}").expect("a vector takes any bytes");
    }

    pub(super) fn is_broken(&self) -> bool {
        self.sink().error.is_some()
    }

    pub(super) fn finish(&self) -> io::Result<()> {
        self.sink().error.take().map_or(Ok(()), Err)
    }

    fn sink(&self) -> MutexGuard<'_, Sink<'a>> {
        self.0.lock().unwrap_or_else(PoisonError::into_inner)
    }
}
