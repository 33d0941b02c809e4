//! What an XBoard engine says that it can do.

use std::sync::atomic::AtomicBool;
use std::time::Duration;

use super::stopwatch::Stopwatch;
use super::{Connection, Failure};
use crate::lines::excerpt;
use crate::offer::{self, Kind, Offer, Value};
use crate::xboard::{Feature, Reply};

/// An engine that never sends `done` has finished its list after this long a pause.
const LIST_PAUSE: Duration = Duration::from_secs(2);

/// The most that is written in answer to a list, however long that is.
const MAX_ANSWER_BYTES: usize = 4000;

pub(super) struct Features {
    pub(super) name: Option<String>,
    /// An engine that lists none is taken to play them all.
    pub(super) variants: Option<Vec<String>>,
    pub(super) offers: Vec<Offer>,
    pub(super) ping: bool,
    pub(super) setboard: bool,
    pub(super) san: bool,
    pub(super) usermove: bool,
    pub(super) time: bool,
    pub(super) reuse: bool,
    pub(super) nps: bool,
    memory: bool,
    smp: bool,
    done: Option<bool>,
}

impl Features {
    /// The protocol's defaults. It gives none for `nps`, which is not tried on the off chance:
    /// an engine that ignored it would play under another limit than the one reported.
    const ASSUMED: Features = Features {
        name: None,
        variants: None,
        offers: Vec::new(),
        ping: false,
        setboard: false,
        san: false,
        usermove: false,
        time: true,
        reuse: true,
        nps: false,
        memory: false,
        smp: false,
        done: None,
    };

    pub(super) fn ask(
        connection: &mut Connection,
        cancel: &AtomicBool,
    ) -> Result<Features, Failure> {
        let mut features = Features::ASSUMED;
        let (mut watch, limit) = (Stopwatch::start(), connection.startup_limit);
        let mut deadline = limit;
        connection.process.send("protover 2\n");
        // Answers wait for the end of the list: an engine that is still writing may not be reading.
        let mut answers = String::new();
        while features.done != Some(true) {
            let Some(line) = connection.process.receive(&mut watch, deadline, cancel)? else {
                if deadline < limit {
                    break;
                }
                return Err(connection.slow_to_start("feature done=1"));
            };
            if let Reply::Features(list) = Reply::parse(&line.text) {
                for feature in list {
                    let verdict = if features.adopt(&feature) { "accepted" } else { "rejected" };
                    if answers.len() < MAX_ANSWER_BYTES {
                        answers += &format!("{verdict} {}\n", excerpt(feature.name));
                    }
                }
                let pause = line.at + LIST_PAUSE;
                deadline = if features.done.is_none() { pause.min(limit) } else { limit };
            }
        }
        connection.process.send(&answers);
        Ok(features)
    }

    /// Takes note of a feature, and says whether it is honoured.
    fn adopt(&mut self, feature: &Feature<'_>) -> bool {
        let on = feature.value == "1";
        let mut offer_count = |name: &str| {
            let offer = Offer::new(name, Kind::Spin { min: 1, max: i32::MAX.into() });
            if on {
                offer::add(&mut self.offers, offer);
            }
            on
        };
        match feature.name {
            "memory" => self.memory = offer_count("Hash"),
            "smp" => self.smp = offer_count("Threads"),
            "myname" => self.name = Some(excerpt(feature.value)),
            "variants" => {
                self.variants = Some(feature.value.split(',').map(|n| n.trim().into()).collect());
            }
            "option" => match feature.offer() {
                Some(offer) => offer::add(&mut self.offers, offer),
                None => return false,
            },
            "ping" => self.ping = on,
            "setboard" => self.setboard = on,
            "san" => self.san = on,
            "usermove" => self.usermove = on,
            "time" => self.time = on,
            "reuse" => self.reuse = on,
            "nps" => self.nps = on,
            "done" => self.done = Some(on),
            // These concern commands and signals that are never sent, or output that is skipped.
            "sigint" | "sigterm" | "colors" | "analyze" | "draw" | "playother" | "debug" => {}
            _ => return false,
        }
        true
    }

    pub(super) fn set_option(&self, name: &str, value: &Value) -> String {
        match value {
            Value::Number(number) if self.memory && name == "Hash" => format!("memory {number}\n"),
            Value::Number(number) if self.smp && name == "Threads" => format!("cores {number}\n"),
            Value::Number(number) => format!("option {name}={number}\n"),
            Value::Flag(flag) => format!("option {name}={}\n", u8::from(*flag)),
            Value::Text(text) => format!("option {name}={text}\n"),
            Value::Press => format!("option {name}\n"),
        }
    }
}
