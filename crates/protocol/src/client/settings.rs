//! How to start an outside engine.

use std::path::{Path, PathBuf};
use std::time::Duration;
use std::{env, fmt, io};

use serde::{Deserialize, Serialize};

use super::TrafficLog;

/// The language that an engine speaks.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "lowercase")]
#[non_exhaustive]
pub enum Protocol {
    /// The Universal Chess Interface.
    Uci,
    /// The XBoard protocol, version 2.
    Xboard,
}

impl fmt::Display for Protocol {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.pad(match self {
            Protocol::Uci => "uci",
            Protocol::Xboard => "xboard",
        })
    }
}

/// An engine's program, and what to tell it before it plays.
#[derive(Clone, Debug)]
#[non_exhaustive]
pub struct EngineSettings {
    /// The language it speaks.
    pub protocol: Protocol,
    /// The program. See [`EngineSettings::locate`].
    pub program: PathBuf,
    /// The program's arguments. No shell reads them.
    pub args: Vec<String>,
    /// The folder it runs in, if not the current one.
    pub folder: Option<PathBuf>,
    /// Names and values to set, in order. An option that the engine lacks is an error.
    /// For XBoard engines `Hash` and `Threads` stand for `memory` and `cores`.
    pub options: Vec<(String, String)>,
    /// Options to set first, and only if the engine has them.
    pub options_if_offered: Vec<(String, String)>,
    /// Whether it plays the variant without being told, as an engine with no other variant does.
    pub assume_variant: bool,
    /// Whether it thinks on its opponent's time. See [`Engine::ponder`](super::Engine::ponder).
    pub ponder: bool,
    /// How long it may take to start, and to get ready for each game.
    pub startup_limit: Duration,
    /// How long it may print nothing during a move that no time limit ends. Such a move may last
    /// twenty times this in all.
    pub silence_limit: Duration,
    /// Where to record the traffic.
    pub log: Option<TrafficLog>,
    /// Its name in the log.
    pub label: String,
}

impl EngineSettings {
    /// The program with no arguments or options, and 30 seconds for each limit.
    pub fn new(protocol: Protocol, program: impl Into<PathBuf>) -> EngineSettings {
        let program = program.into();
        EngineSettings {
            protocol,
            label: program.file_name().unwrap_or_default().to_string_lossy().into_owned(),
            program,
            args: Vec::new(),
            folder: None,
            options: Vec::new(),
            options_if_offered: Vec::new(),
            assume_variant: false,
            ponder: false,
            startup_limit: Duration::from_secs(30),
            silence_limit: Duration::from_secs(30),
            log: None,
        }
    }

    /// Finds the program: in the engine's folder, the current folder and then, for a bare name,
    /// on the `PATH`.
    ///
    /// # Errors
    /// If there is no such program, or no such folder.
    pub fn locate(&self) -> io::Result<PathBuf> {
        let missing = |what: String| io::Error::new(io::ErrorKind::NotFound, what);
        if let Some(folder) = self.folder.as_ref().filter(|folder| !folder.is_dir()) {
            return Err(missing(format!("there is no folder {}", folder.display())));
        }
        let mut folders: Vec<PathBuf> = self.folder.iter().cloned().chain([".".into()]).collect();
        if self.program.parent() == Some(Path::new("")) {
            folders.extend(env::split_paths(&env::var_os("PATH").unwrap_or_default()));
        }
        let mut with_suffix = self.program.clone().into_os_string();
        with_suffix.push(env::consts::EXE_SUFFIX);
        let found = folders
            .iter()
            .flat_map(|folder| [folder.join(&self.program), folder.join(&with_suffix)])
            .find(|path| path.is_file());
        std::path::absolute(found.ok_or_else(|| missing("there is no such program".into()))?)
    }
}
