//! A child process that is spoken to in lines, and never waited on without a limit.

use std::io::{self, BufReader, Read};
use std::process::{Child, ChildStdout, Command, Stdio};
use std::sync::atomic::{AtomicBool, Ordering};
use std::sync::{Arc, OnceLock};
use std::thread;
use std::time::{Duration, Instant};

use super::log::{Direction, ProcessLog};
use super::pipes::{EngineOutput, InputPipe, Output, OutputQueue};
use super::stopwatch::{Stopwatch, TICK};
use super::{EngineSettings, Failure, Protocol};
use crate::lines::{excerpt, texts};
use crate::xboard;

/// How long a process may take to exit by itself before it is killed.
const EXIT_GRACE: Duration = Duration::from_millis(500);
/// The pause between two tries at a full pipe, or at a process that is about to exit.
const RETRY: Duration = Duration::from_millis(1);

/// A line, and when it arrived: the clock stops then, however busy the referee is.
pub(super) struct Received {
    pub(super) text: String,
    pub(super) at: Duration,
}

pub(super) struct Process {
    child: Child,
    input: Option<InputPipe>,
    output: Box<dyn EngineOutput>,
    first_error_line: Arc<OnceLock<String>>,
    log: ProcessLog,
    role: Role,
    last_seen_running: Instant,
}

/// What the child is. A launcher starts the engine on the same pipes, and exits with success.
#[derive(Clone, Copy, PartialEq, Eq)]
enum Role {
    Unknown,
    Engine,
    Launcher,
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

        let (stdin, stdout, stderr) =
            (child.stdin.take(), child.stdout.take(), child.stderr.take());
        let mut process = Process {
            log: ProcessLog::new(settings, child.id()),
            child,
            input: None,
            output: Box::new(Arc::<OutputQueue>::default()),
            first_error_line: Arc::default(),
            role: Role::Unknown,
            last_seen_running: Instant::now(),
        };
        process.input = stdin.map(InputPipe::new).transpose()?;
        process.read_output(stdout.ok_or(io::ErrorKind::BrokenPipe)?, settings)?;
        let first_line = Arc::clone(&process.first_error_line);
        let stderr = stderr.ok_or(io::ErrorKind::BrokenPipe)?;
        process.listen(stderr, Direction::StandardError, move |lines| {
            lines.for_each(|text| _ = first_line.get_or_init(|| excerpt(&text)));
        })?;
        Ok(process)
    }

    fn read_output(&mut self, pipe: ChildStdout, settings: &EngineSettings) -> io::Result<()> {
        // Only pondering and the log need an engine to be heard between its moves.
        #[cfg(unix)]
        if !settings.ponder && settings.log.is_none() {
            self.output = Box::new(super::polled::PolledOutput::new(pipe));
            return Ok(());
        }
        let (mut queue, protocol) = (Arc::<OutputQueue>::default(), settings.protocol);
        self.output = Box::new(Arc::clone(&queue));
        self.listen(pipe, Direction::FromEngine, move |lines| {
            for text in lines {
                let urgent = !is_progress(protocol, &text);
                if !queue.put(text, urgent) {
                    break;
                }
            }
            queue.close(Duration::ZERO);
        })
    }

    /// Hands the lines of a pipe to `read`, on a new thread.
    fn listen(
        &self,
        pipe: impl Read + Send + 'static,
        direction: Direction,
        read: impl FnOnce(&mut dyn Iterator<Item = String>) + Send + 'static,
    ) -> io::Result<()> {
        let log = self.log.clone();
        let mut lines = texts(BufReader::new(pipe)).inspect(move |it| log.record(direction, it));
        thread::Builder::new().spawn(move || read(&mut lines)).map(drop)
    }

    /// Starts a stopwatch by which all that the engine has written so far came at zero.
    pub(super) fn start_watch(&mut self) -> Stopwatch {
        self.output.catch_up();
        Stopwatch::start()
    }

    /// Sends whole lines, in one write if the engine is reading. It never waits.
    pub(super) fn send(&mut self, lines: &str) {
        self.log.record(Direction::ToEngine, lines);
        if let Some(input) = &mut self.input {
            input.send(lines);
        }
    }

    /// The next line, or `None` if none had arrived when `watch` showed `limit`.
    pub(super) fn receive(
        &mut self,
        watch: &mut Stopwatch,
        limit: Duration,
        cancel: &AtomicBool,
    ) -> Result<Option<Received>, Failure> {
        loop {
            let left = limit.saturating_sub(watch.read());
            if left.is_zero() || self.last_seen_running.elapsed() >= TICK {
                self.notice_exit();
            }
            let all_sent = self.input.as_mut().is_none_or(InputPipe::flush);
            let output = self.output.take(left.min(if all_sent { TICK } else { RETRY }));
            watch.read();
            if cancel.load(Ordering::Relaxed) {
                return Err(Failure::Cancelled);
            }
            match output {
                Output::Line(text, arrival) => {
                    let at = watch.showed(arrival);
                    return Ok((at <= limit).then_some(Received { text, at }));
                }
                Output::Nothing if left.is_zero() => return Ok(None),
                Output::Nothing => {}
                Output::Closed => return Err(self.explain_exit(cancel)),
            }
        }
    }

    /// Says that the engine has answered, so that from now on any exit is its own.
    pub(super) fn mark_started(&mut self) {
        self.notice_exit();
        if self.role == Role::Unknown {
            self.role = Role::Engine;
        }
    }

    /// Ends the output of an engine that has exited, since a child of its own may keep the pipe open.
    fn notice_exit(&mut self) {
        match (self.child.try_wait(), self.role) {
            (Ok(Some(status)), Role::Unknown) if status.success() => self.role = Role::Launcher,
            (Ok(Some(_)), Role::Unknown | Role::Engine) => self.output.close(EXIT_GRACE),
            _ => self.last_seen_running = Instant::now(),
        }
    }

    fn explain_exit(&mut self, cancel: &AtomicBool) -> Failure {
        let status = self.await_exit().unwrap_or_else(|| "output closed".into());
        // A signal sent to every process of a job may reach the engine first.
        thread::sleep(TICK);
        if cancel.load(Ordering::Relaxed) { Failure::Cancelled } else { Failure::Exited(status) }
    }

    /// The first thing that the engine wrote to standard error.
    pub(super) fn first_error_line(&self) -> Option<&str> {
        self.first_error_line.get().map(String::as_str)
    }

    /// Asks the engine to quit, and gives it a moment to save its state.
    pub(super) fn quit(&mut self) {
        self.send("quit\n");
        self.input = None;
        self.await_exit();
    }

    fn await_exit(&mut self) -> Option<String> {
        let mut watch = Stopwatch::start();
        while watch.read() < EXIT_GRACE {
            if let Some(status) = self.child.try_wait().ok()? {
                return Some(status.to_string());
            }
            thread::sleep(RETRY);
        }
        None
    }
}

/// Whether a line only tells how a search is going.
fn is_progress(protocol: Protocol, line: &str) -> bool {
    match protocol {
        Protocol::Uci => line.starts_with("info "),
        Protocol::Xboard => matches!(xboard::Reply::parse(line), xboard::Reply::Thinking { .. }),
    }
}

impl Drop for Process {
    fn drop(&mut self) {
        self.output.close(Duration::ZERO);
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
