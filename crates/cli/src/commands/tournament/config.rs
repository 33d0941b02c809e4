//! The config file of `berolina match`.

use std::path::PathBuf;
use std::str::FromStr;
use std::time::Duration;

use berolina_protocol::Protocol;
use berolina_selfplay::{DrawRule, Limit, RandomOpenings, ResignRule, TimeControl};
use berolina_tournament::Format;
use serde::Deserialize;
use serde_json::{Map, Value};

use crate::flags::SprtConfig;

#[derive(Default, Deserialize)]
#[serde(default, deny_unknown_fields)]
pub(super) struct Config {
    pub(super) variant: Option<String>,
    pub(super) pawns: Vec<PathBuf>,
    pub(super) seed: Option<u64>,
    #[serde(alias = "concurrency")]
    pub(super) threads: Option<usize>,
    pub(super) games: Option<u64>,
    pub(super) format: Format,
    pub(super) tc: Option<TimeControl>,
    pub(super) move_time: Option<Seconds>,
    pub(super) nodes: Option<u64>,
    pub(super) depth: Option<u32>,
    pub(super) book: Option<PathBuf>,
    pub(super) shuffle: bool,
    pub(super) margin: Option<Seconds>,
    pub(super) hash: Option<usize>,
    pub(super) startup_limit: Option<Seconds>,
    pub(super) silence_limit: Option<Seconds>,
    pub(super) log: Option<PathBuf>,
    pub(super) openings: RandomOpenings,
    pub(super) sprt: Option<SprtConfig>,
    pub(super) resign: Option<ResignRule>,
    pub(super) draw: Option<DrawRule>,
    pub(super) players: Vec<PlayerConfig>,
}

/// One `[[players]]` table.
#[derive(Clone, Default, Deserialize)]
#[serde(default, deny_unknown_fields)]
pub(super) struct PlayerConfig {
    pub(super) name: Option<String>,
    pub(super) weights: Option<PathBuf>,
    pub(super) cmd: Option<PathBuf>,
    pub(super) protocol: Option<ProtocolName>,
    pub(super) args: Vec<String>,
    pub(super) folder: Option<PathBuf>,
    /// In the order written, which matters to some engines.
    pub(super) options: Map<String, Value>,
    pub(super) files: Option<Vec<PathBuf>>,
    pub(super) tc: Option<TimeControl>,
    pub(super) move_time: Option<Seconds>,
    pub(super) nodes: Option<u64>,
    pub(super) depth: Option<u32>,
}

#[derive(Clone, Copy, Deserialize)]
#[serde(rename_all = "lowercase")]
pub(super) enum ProtocolName {
    Uci,
    Xboard,
}

impl From<ProtocolName> for Protocol {
    fn from(name: ProtocolName) -> Protocol {
        match name {
            ProtocolName::Uci => Protocol::Uci,
            ProtocolName::Xboard => Protocol::Xboard,
        }
    }
}

/// The limit with these parts, unless there is none.
pub(super) fn limit(
    clock: Option<TimeControl>,
    move_time: Option<Seconds>,
    nodes: Option<u64>,
    depth: Option<u32>,
) -> Option<Limit> {
    let mut limit = Limit::default();
    (limit.clock, limit.move_time) = (clock, move_time.map(Duration::from));
    (limit.nodes, limit.depth) = (nodes, depth);
    (limit != Limit::default()).then_some(limit)
}

/// A time written in seconds, and kept to the millisecond.
#[derive(Clone, Copy, Deserialize)]
#[serde(try_from = "f64")]
pub(super) struct Seconds(Duration);

impl TryFrom<f64> for Seconds {
    type Error = &'static str;

    fn try_from(seconds: f64) -> Result<Seconds, Self::Error> {
        if !(0.0..=1e6).contains(&seconds) {
            return Err("a time is a number of seconds from 0 to 1,000,000");
        }
        Ok(Seconds(Duration::from_millis((seconds * 1000.0).round() as u64)))
    }
}

impl FromStr for Seconds {
    type Err = &'static str;

    fn from_str(text: &str) -> Result<Seconds, Self::Err> {
        text.parse().unwrap_or(f64::NAN).try_into()
    }
}

impl From<Seconds> for Duration {
    fn from(Seconds(time): Seconds) -> Duration {
        time
    }
}
