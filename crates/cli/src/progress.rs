//! Shows a job's events: a bar on a terminal, and a plain line now and then anywhere else.

use std::io::{self, IsTerminal, Write};
use std::sync::{Mutex, MutexGuard, PoisonError};
use std::time::{Duration, Instant};

use berolina_io::Event;
use indicatif::{ProgressBar, ProgressStyle};

/// Plain lines come often at first and seldom later, so that a night's log stays short.
const SHORTEST_GAP: Duration = Duration::from_secs(5);
const LONGEST_GAP: Duration = Duration::from_secs(300);

pub(crate) struct Progress {
    on_terminal: bool,
    stage: Mutex<Option<Stage>>,
    last_warning: Mutex<String>,
}

struct Stage {
    name: String,
    started: Instant,
    /// What an earlier run had done, which says nothing about this run's speed.
    done_before: u64,
    last_line: Option<Instant>,
    status: String,
    bar: Option<ProgressBar>,
}

impl Progress {
    pub(crate) fn new() -> Self {
        let dumb = std::env::var_os("TERM").is_none_or(|term| term == "dumb") && cfg!(unix);
        let on_terminal = io::stderr().is_terminal() && !dumb;
        Self { on_terminal, stage: Mutex::new(None), last_warning: Mutex::default() }
    }

    pub(crate) fn show(&self, event: Event<'_>) {
        let mut current = self.current();
        match event {
            Event::Progress { stage: name, done, total } => {
                current.take_if(|stage| stage.name != name || done < stage.done_before);
                current
                    .get_or_insert_with(|| Stage::new(name, done, self.on_terminal))
                    .advance(done, total);
            }
            Event::Status(text) => {
                if let Some(stage) = current.as_mut() {
                    stage.set_status(text);
                }
            }
            Event::Note(text) => print_above(current.as_ref(), text),
            Event::Warning(text) if self.is_new(text) => {
                print_above(current.as_ref(), &format!("warning: {text}"));
            }
            _ => {}
        }
    }

    pub(crate) fn clear(&self) {
        self.current().take();
    }

    /// A job of many steps may give one warning at each of them.
    fn is_new(&self, warning: &str) -> bool {
        let mut last = self.last_warning.lock().unwrap_or_else(PoisonError::into_inner);
        std::mem::replace(&mut *last, warning.to_owned()) != warning
    }

    fn current(&self) -> MutexGuard<'_, Option<Stage>> {
        self.stage.lock().unwrap_or_else(PoisonError::into_inner)
    }
}

impl Stage {
    fn new(name: &str, done_before: u64, on_terminal: bool) -> Self {
        let bar = on_terminal.then(|| {
            let style = ProgressStyle::with_template("{prefix} [{wide_bar}]{msg}");
            let bar = ProgressBar::no_length();
            bar.set_style(style.expect("the template is valid").progress_chars("=> "));
            bar
        });
        let (name, status) = (name.to_owned(), String::new());
        Self { name, started: Instant::now(), done_before, last_line: None, status, bar }
    }

    fn advance(&mut self, done: u64, total: u64) {
        let elapsed = self.started.elapsed();
        let line = || describe(&self.name, self.done_before, done, total, elapsed);
        let gap = (elapsed / 4).clamp(SHORTEST_GAP, LONGEST_GAP);
        if let Some(bar) = &self.bar {
            bar.set_length(if total == 0 { u64::MAX } else { total });
            bar.set_position(done);
            bar.set_prefix(line());
        } else if self.last_line.is_none_or(|last| last.elapsed() >= gap) {
            print(&(line() + &self.status));
            self.last_line = Some(Instant::now());
        }
    }

    fn set_status(&mut self, text: &str) {
        self.status = format!("\n{}", text.trim_end());
        if let Some(bar) = &self.bar {
            bar.set_message(self.status.clone());
        }
    }
}

impl Drop for Stage {
    fn drop(&mut self) {
        if let Some(bar) = &self.bar {
            bar.finish_and_clear();
        }
    }
}

fn describe(name: &str, done_before: u64, done: u64, total: u64, elapsed: Duration) -> String {
    if total == 0 {
        return format!("{name} {done}");
    }
    if done <= done_before || done >= total {
        return format!("{name} {done}/{total}");
    }
    let left = elapsed.as_secs_f64() * (total - done) as f64 / (done - done_before) as f64;
    format!("{name} {done}/{total}, {} left", rough_duration(left))
}

/// A number of seconds in its two largest units.
pub(crate) fn rough_duration(seconds: f64) -> String {
    match seconds.ceil() as u64 {
        s @ ..60 => format!("{s}s"),
        s @ ..3600 => format!("{}m {:02}s", s / 60, s % 60),
        s @ ..86_400 => format!("{}h {:02}m", s / 3600, s / 60 % 60),
        s => format!("{}d {:02}h", s / 86_400, s / 3600 % 24),
    }
}

fn print_above(stage: Option<&Stage>, text: &str) {
    match stage.and_then(|stage| stage.bar.as_ref()) {
        Some(bar) => bar.suspend(|| print(text)),
        None => print(text),
    }
}

fn print(text: &str) {
    // A job goes on when its log is closed or full. One write keeps shards' lines whole.
    let _ = io::stderr().write_all(format!("{text}\n").as_bytes());
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn time_left_ignores_what_an_earlier_run_did() {
        let minute = Duration::from_secs(60);
        assert_eq!(describe("Playing", 0, 20, 100, minute), "Playing 20/100, 4m 00s left");
        assert_eq!(describe("Playing", 70, 90, 100, minute), "Playing 90/100, 30s left");
        assert_eq!(describe("Playing", 70, 70, 100, minute), "Playing 70/100");
        assert_eq!(describe("Reading", 0, 70, 0, minute), "Reading 70");
    }

    #[test]
    fn durations_show_two_units() {
        assert_eq!(rough_duration(3725.0), "1h 02m");
        assert_eq!(rough_duration(180_000.0), "2d 02h");
    }
}
