//! A record of every line that passes between the referee and its engines.

use std::fmt::{self, Write as _};
use std::io::{self, Write};
use std::sync::{Arc, Mutex, PoisonError};
use std::time::Instant;

use super::EngineSettings;

/// A log that any number of engines share. Clones write to the same place.
///
/// Each line reads `SECONDS NAME[PID] MARK TEXT`, where the mark is `<` for a line sent to the
/// engine, `>` for its output and `!` for its standard error.
#[derive(Clone)]
pub struct TrafficLog {
    opened: Instant,
    sink: Arc<Mutex<Sink>>,
}

struct Sink {
    writer: Box<dyn Write + Send>,
    error: Option<io::Error>,
}

impl TrafficLog {
    /// A log that writes to `writer`, a line at a time.
    pub fn new(writer: impl Write + Send + 'static) -> TrafficLog {
        let sink = Sink { writer: Box::new(writer), error: None };
        TrafficLog { opened: Instant::now(), sink: Arc::new(Mutex::new(sink)) }
    }

    /// Takes the error that stopped the log, if there was one. Games go on without their log.
    pub fn take_error(&self) -> Option<io::Error> {
        self.sink.lock().unwrap_or_else(PoisonError::into_inner).error.take()
    }
}

impl fmt::Debug for TrafficLog {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_struct("TrafficLog").finish_non_exhaustive()
    }
}

#[derive(Clone, Copy)]
pub(super) enum Direction {
    ToEngine,
    FromEngine,
    StandardError,
}

/// One process's way into the log, if there is a log.
#[derive(Clone)]
pub(super) struct ProcessLog(Option<(TrafficLog, String)>);

impl ProcessLog {
    pub(super) fn new(settings: &EngineSettings, process_id: u32) -> ProcessLog {
        ProcessLog(
            settings.log.clone().map(|log| (log, format!("{}[{process_id}]", settings.label))),
        )
    }

    pub(super) fn record(&self, direction: Direction, lines: &str) {
        let Some((log, label)) = &self.0 else { return };
        let mark = match direction {
            Direction::ToEngine => '<',
            Direction::FromEngine => '>',
            Direction::StandardError => '!',
        };
        let seconds = log.opened.elapsed().as_secs_f64();
        let mut text = String::new();
        for line in lines.lines() {
            let _ = writeln!(text, "{seconds:.4} {label} {mark} {line}");
        }
        let mut sink = log.sink.lock().unwrap_or_else(PoisonError::into_inner);
        if sink.error.is_none() {
            sink.error = sink.writer.write_all(text.as_bytes()).err();
        }
    }
}
