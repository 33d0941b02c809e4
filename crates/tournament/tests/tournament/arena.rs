//! A folder to play in, and what a run leaves there.

use std::fs;
use std::path::PathBuf;
use std::sync::{Arc, Mutex};

use berolina_engine::Weights;
use berolina_io::{Control, Event};
use berolina_play::{Limit, PlayerSpec};
use berolina_protocol::{EngineSettings, Protocol, TrafficLog};
use berolina_records::{GameFiles, GameRecord, ReadOptions};
use berolina_rules::Variant;
use berolina_tournament::{Error, Summary, Tournament};
use tempfile::TempDir;

use crate::mock;

pub(crate) const PROTOCOLS: [Protocol; 2] = [Protocol::Uci, Protocol::Xboard];
/// A book from which any moves draw by the fifty-move rule in four plies, with no capture or mate.
pub(crate) const SHORT_DRAW: &str = "k7/n7/8/8/8/8/7N/7K w - - 96 80";

pub(crate) struct Arena {
    folder: TempDir,
    warnings: Arc<Mutex<Vec<String>>>,
}

pub(crate) fn builtin(name: &str, nodes: u64) -> PlayerSpec {
    PlayerSpec::builtin(name, Weights::material(&Variant::berolina()), Limit::nodes(nodes))
}

pub(crate) fn clock(control: &str) -> Limit {
    Limit::clock(control.parse().unwrap())
}

/// A round robin on one thread.
pub(crate) fn tournament(players: impl Into<Vec<PlayerSpec>>, games: u64) -> Tournament {
    let mut tournament = Tournament::new(Variant::berolina(), players.into(), games);
    tournament.threads = 1;
    tournament
}

impl Arena {
    pub(crate) fn new() -> Arena {
        Arena { folder: TempDir::new().unwrap(), warnings: Arc::default() }
    }

    pub(crate) fn path(&self, name: &str) -> PathBuf {
        self.folder.path().join(name)
    }

    pub(crate) fn write(&self, name: &str, text: &str) -> PathBuf {
        fs::write(self.path(name), text).unwrap();
        self.path(name)
    }

    pub(crate) fn text(&self, name: &str) -> String {
        fs::read_to_string(self.path(name)).unwrap()
    }

    /// A mock whose traffic goes to the file `traffic`.
    pub(crate) fn mock(&self, protocol: Protocol, orders: &[&str]) -> EngineSettings {
        let mut settings = mock::settings(protocol, orders);
        let file = fs::File::options().append(true).create(true).open(self.path("traffic"));
        settings.log = Some(TrafficLog::new(file.unwrap()));
        settings
    }

    /// One pair of games between an engine and a built-in player, from a book of one line.
    pub(crate) fn pair(&self, engine: EngineSettings, limit: Limit, opening: &str) -> Tournament {
        let mut pair =
            tournament([PlayerSpec::engine("mock", engine, limit), builtin("steady", 50)], 2);
        pair.book = Some(self.write("book.txt", opening));
        pair
    }

    pub(crate) fn control(&self) -> Control {
        let warnings = Arc::clone(&self.warnings);
        Control::new(move |event| {
            if let Event::Warning(text) = event {
                warnings.lock().unwrap().push(text.into());
            }
        })
    }

    pub(crate) fn try_run(&self, tournament: &Tournament) -> Result<Summary, Error> {
        tournament.run(self.path("out"), &self.control())
    }

    #[track_caller]
    pub(crate) fn run(&self, tournament: &Tournament) -> Summary {
        self.try_run(tournament).unwrap_or_else(|error| panic!("{error}"))
    }

    #[track_caller]
    pub(crate) fn refuses(&self, tournament: &Tournament, phrases: &[&str]) {
        assert_contains(&self.try_run(tournament).unwrap_err().to_string(), phrases);
    }

    /// The games, as read back from the PGN.
    pub(crate) fn games(&self) -> Vec<GameRecord> {
        GameFiles::new(&[self.path("out/games.pgn")], ReadOptions::default())
            .map(Result::unwrap)
            .collect()
    }

    pub(crate) fn warnings(&self) -> String {
        self.warnings.lock().unwrap().join("\n")
    }

    /// The files that people read.
    pub(crate) fn published(&self) -> [String; 4] {
        ["games.pgn", "summary.json", "report.html", "games.html"]
            .map(|name| self.text(&format!("out/{name}")))
    }
}

#[track_caller]
pub(crate) fn assert_contains(text: &str, phrases: &[&str]) {
    for phrase in phrases {
        assert!(text.contains(phrase), "{phrase:?} is not in:\n{text}");
    }
}
