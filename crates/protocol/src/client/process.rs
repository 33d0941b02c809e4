//! A child process that is spoken to in lines, and never waited on without a limit.

use std::io::{self, BufReader, Read, Write};
use std::process::{Child, ChildStdin, Command, Stdio};
use std::sync::atomic::{AtomicBool, Ordering};
use std::sync::mpsc::{self, Receiver, RecvTimeoutError};
use std::sync::{Arc, OnceLock};
use std::thread;
use std::time::{Duration, Instant};

use super::log::{Direction, Tap};
use super::{EngineSettings, Failure};
use crate::lines::{Line, excerpt, read_line};

/// How often a wait looks at the cancel flag.
const CANCEL_POLL: Duration = Duration::from_millis(20);
/// How long a process may take to exit by itself before it is killed.
const EXIT_GRACE: Duration = Duration::from_millis(500);
/// Unread lines held in memory. An engine that writes more must wait.
const BACKLOG: usize = 256;

/// A line, and when it arrived: the clock stops then, however busy the referee is.
pub(super) struct Received {
    pub(super) text: String,
    pub(super) at: Instant,
}

pub(super) struct Process {
    child: Child,
    input: Option<ChildStdin>,
    output: Receiver<Received>,
    first_complaint: Arc<OnceLock<String>>,
    tap: Tap,
}

impl Process {
    pub(super) fn spawn(settings: &EngineSettings) -> io::Result<Process> {
        let mut command = Command::new(settings.locate()?);
        command.args(&settings.args);
        command.stdin(Stdio::piped()).stdout(Stdio::piped()).stderr(Stdio::piped());
        if let Some(folder) = &settings.folder {
            command.current_dir(folder);
        }
        // In a group of its own the engine is spared the terminal's Ctrl-C, which would look like
        // a crash, and can be killed together with whatever a wrapper script has started.
        #[cfg(unix)]
        std::os::unix::process::CommandExt::process_group(&mut command, 0);
        let mut child = command.spawn()?;

        let (stdout, stderr) = (child.stdout.take(), child.stderr.take());
        let (sender, output) = mpsc::sync_channel(BACKLOG);
        let tap = Tap::new(settings, child.id());
        let first_complaint = Arc::new(OnceLock::new());
        let complaint = Arc::clone(&first_complaint);
        let process = Process { input: child.stdin.take(), child, output, first_complaint, tap };
        process.listen(stdout, Direction::FromEngine, move |text| {
            sender.send(Received { text, at: Instant::now() }).is_ok()
        })?;
        process.listen(stderr, Direction::StandardError, move |text| {
            complaint.get_or_init(|| excerpt(&text));
            true
        })?;
        Ok(process)
    }

    /// Hands each line of a pipe to `take`, on a new thread, until it closes or `take` declines.
    fn listen(
        &self,
        pipe: Option<impl Read + Send + 'static>,
        direction: Direction,
        mut take: impl FnMut(String) -> bool + Send + 'static,
    ) -> io::Result<()> {
        let mut pipe = BufReader::new(pipe.ok_or(io::ErrorKind::BrokenPipe)?);
        let tap = self.tap.clone();
        let listener = move || {
            while let Ok(Some(line)) = read_line(&mut pipe) {
                let Line::Text(text) = line else { continue };
                tap.record(direction, &text);
                if !text.is_empty() && !take(text) {
                    break;
                }
            }
        };
        thread::Builder::new().spawn(listener).map(drop)
    }

    /// Sends whole lines in one write.
    pub(super) fn send(&mut self, lines: &str) {
        self.tap.record(Direction::ToEngine, lines);
        // A closed pipe shows in `receive`, after whatever the engine said before it exited.
        if let Some(input) = &mut self.input {
            let _ = input.write_all(lines.as_bytes());
        }
    }

    /// The next line, or `None` if none had arrived by the deadline.
    pub(super) fn receive(
        &mut self,
        deadline: Instant,
        cancel: &AtomicBool,
    ) -> Result<Option<Received>, Failure> {
        loop {
            let left = deadline.saturating_duration_since(Instant::now());
            let outcome = self.output.recv_timeout(left.min(CANCEL_POLL));
            if cancel.load(Ordering::Relaxed) {
                return Err(Failure::Cancelled);
            }
            match outcome {
                Ok(line) => return Ok(Some(line).filter(|line| line.at <= deadline)),
                Err(RecvTimeoutError::Timeout) if left.is_zero() => return Ok(None),
                Err(RecvTimeoutError::Timeout) => {}
                Err(RecvTimeoutError::Disconnected) => {
                    let status = self.await_exit().unwrap_or_else(|| "output closed".into());
                    // A signal sent to every process of a job may reach the engine first.
                    thread::sleep(CANCEL_POLL);
                    let cancelled = cancel.load(Ordering::Relaxed);
                    return Err(if cancelled {
                        Failure::Cancelled
                    } else {
                        Failure::Exited(status)
                    });
                }
            }
        }
    }

    /// The first thing that the engine wrote to standard error.
    pub(super) fn first_complaint(&self) -> Option<&str> {
        self.first_complaint.get().map(String::as_str)
    }

    /// Asks the engine to quit, and gives it a moment to save its state.
    pub(super) fn quit(&mut self) {
        self.send("quit\n");
        self.input = None;
        self.await_exit();
    }

    fn await_exit(&mut self) -> Option<String> {
        let deadline = Instant::now() + EXIT_GRACE;
        while Instant::now() < deadline {
            if let Some(status) = self.child.try_wait().ok()? {
                return Some(status.to_string());
            }
            thread::sleep(Duration::from_millis(1));
        }
        None
    }
}

impl Drop for Process {
    fn drop(&mut self) {
        // Each of these fails only if there is nothing left to end.
        #[cfg(unix)]
        {
            use rustix::process::{Pid, Signal, kill_process_group};
            let _ = kill_process_group(Pid::from_child(&self.child), Signal::KILL);
        }
        let _ = self.child.kill();
        let _ = self.child.wait();
    }
}
