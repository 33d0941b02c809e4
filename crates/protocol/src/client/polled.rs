//! An engine's output, read by the referee's own thread, which spares a wake-up at every move.

use std::collections::VecDeque;
use std::io::{self, Read};
use std::process::ChildStdout;
use std::time::{Duration, Instant};

use rustix::event::{PollFd, PollFlags, poll};

use super::pipes::{EngineOutput, Output};
use crate::lines::{MAX_LINE_BYTES, texts};

/// What a pipe holds, so that one read empties it.
const CHUNK_BYTES: usize = 1 << 16;

pub(super) struct PolledOutput {
    /// None once it is closed.
    pipe: Option<ChildStdout>,
    chunk: Box<[u8]>,
    /// The start of a line that has not ended.
    partial: Vec<u8>,
    lines: VecDeque<(String, Instant)>,
}

impl PolledOutput {
    pub(super) fn new(pipe: ChildStdout) -> PolledOutput {
        let (chunk, lines) = (vec![0; CHUNK_BYTES].into(), VecDeque::new());
        PolledOutput { pipe: Some(pipe), chunk, partial: Vec::new(), lines }
    }

    /// Waits at most `patience` for output, and keeps the lines that it completes.
    fn read(&mut self, patience: Duration) {
        let Some(pipe) = &mut self.pipe else { return };
        let timeout = patience.try_into().expect("no wait is longer than a tick");
        if !matches!(poll(&mut [PollFd::new(pipe, PollFlags::IN)], Some(&timeout)), Ok(1..)) {
            return;
        }
        let arrival = Instant::now();
        let whole = match pipe.read(&mut self.chunk) {
            Ok(count @ 1..) => {
                let (new, before) = (&self.chunk[..count], self.partial.len());
                self.partial.extend_from_slice(new);
                new.iter().rposition(|&byte| byte == b'\n').map_or(0, |last| before + last + 1)
            }
            Err(error) if error.kind() == io::ErrorKind::Interrupted => return,
            _ => {
                self.pipe = None;
                self.partial.len()
            }
        };
        self.lines.extend(texts(&self.partial[..whole]).map(|text| (text, arrival)));
        self.partial.drain(..whole);
        // So much shows that the line is too long.
        self.partial.truncate(MAX_LINE_BYTES + 1);
    }
}

impl EngineOutput for PolledOutput {
    fn take(&mut self, patience: Duration) -> Output {
        if self.lines.is_empty() {
            self.read(patience);
        }
        match self.lines.pop_front() {
            Some((text, arrival)) => Output::Line(text, arrival),
            None if self.pipe.is_none() => Output::Closed,
            None => Output::Nothing,
        }
    }

    fn catch_up(&mut self) {
        self.read(Duration::ZERO);
    }

    /// Whatever the engine wrote before it exited is in the pipe, so there is nothing to wait for.
    fn close(&mut self, _: Duration) {
        self.catch_up();
        let rest = std::mem::take(&mut self.partial);
        self.lines.extend(texts(&rest[..]).map(|text| (text, Instant::now())));
        self.pipe = None;
    }
}

#[cfg(test)]
mod tests {
    use std::process::{Command, Stdio};

    use super::*;

    #[test]
    fn split_lines_are_joined_and_one_past_the_limit_is_skipped() {
        let script = "printf 'best'; sleep 0.05; printf 'move\\r\\n\\n%0200000d\\nlast' 0";
        let mut child =
            Command::new("sh").args(["-c", script]).stdout(Stdio::piped()).spawn().unwrap();
        let (mut output, mut lines) = (PolledOutput::new(child.stdout.take().unwrap()), Vec::new());
        loop {
            match output.take(Duration::from_millis(10)) {
                Output::Line(text, _) => lines.push(text),
                Output::Nothing => {}
                Output::Closed => break,
            }
        }
        child.wait().unwrap();
        assert_eq!(lines, ["bestmove", "last"]);
    }
}
