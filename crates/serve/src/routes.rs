//! Every address that the server answers. `assets/types.js` describes the data from the page's side.

use std::borrow::Cow;
use std::sync::Arc;

use berolina_rules::Position;
use hyper::body::Bytes;
use hyper::{Method, Request};
use percent_encoding::percent_decode_str;
use serde::de::DeserializeOwned;
use serde_json::{Value, json};

use crate::error::Refusal;
use crate::game::{self, GameSoFar};
use crate::http::{MAX_BODY_BYTES, Reply};
use crate::runs::Runs;
use crate::search::{self, Job, Searches};
use crate::{Error, Site, assets};

#[derive(Debug)]
pub(crate) struct Routes {
    site: Arc<Site>,
    runs: Runs,
    searches: Searches,
}

impl Routes {
    pub(crate) fn new(site: Site) -> Result<Self, Error> {
        Ok(Self { runs: Runs::new(&site.runs)?, site: site.into(), searches: Searches::default() })
    }

    pub(crate) fn answer(&self, request: &Request<Bytes>) -> Result<Reply, Refusal> {
        let path = decoded(request.uri().path());
        let query = decoded(request.uri().query().unwrap_or_default());
        match *request.method() {
            Method::GET => self.get(&path),
            Method::POST => self.post(&path, &query, request.body()),
            _ => Err(Refusal::not_found()),
        }
    }

    fn get(&self, path: &str) -> Result<Reply, Refusal> {
        if let Some(id) = path.strip_prefix("/api/runs/") {
            return Ok(Reply::json(&self.runs.view(id)?));
        }
        if let Some(file) = path.strip_prefix("/runs/") {
            return Ok(Reply::run_file(file, self.runs.read(file)?));
        }
        match path {
            "/api/setup" => Ok(Reply::json(&self.setup())),
            "/api/searches" => Ok(Reply::json(&json!({ "running": self.searches.running() }))),
            "/api/runs" => Ok(Reply::json(&self.runs.list())),
            _ => assets::find(path).ok_or_else(Refusal::not_found),
        }
    }

    fn post(&self, path: &str, query: &str, body: &[u8]) -> Result<Reply, Refusal> {
        let site = &*self.site;
        Ok(match path {
            "/api/position" => Reply::json(&game::describe(&parse::<GameSoFar>(body)?.game)),
            "/api/insight" => Reply::json(&game::insight(site, &self.runs, &parse(body)?)),
            // The body is the user's file, byte for byte.
            "/api/import" => Reply::json(&game::import(site, &parse(query.as_bytes())?, body)?),
            "/api/export" => Reply::json(&json!({ "pgn": game::export(&parse(body)?)? })),
            "/api/move" => self.search::<search::ChooseMove>(body)?,
            "/api/analyse" => self.search::<search::Analyse>(body)?,
            "/api/review" => self.search::<search::Review>(body)?,
            _ => return Err(Refusal::not_found()),
        })
    }

    fn search<J: Job>(&self, body: &[u8]) -> Result<Reply, Refusal> {
        self.searches.start(parse::<J>(body)?, Arc::clone(&self.site))
    }

    fn setup(&self) -> Value {
        json!({
            "variant": self.site.variant,
            "pawns": self.site.all_pawns(),
            "start": Position::START_FEN,
            "levels": search::LEVELS.map(|level| level.name),
            "max_bytes": MAX_BODY_BYTES,
        })
    }
}

fn decoded(text: &str) -> Cow<'_, str> {
    percent_decode_str(text).decode_utf8_lossy()
}

fn parse<T: DeserializeOwned>(json: &[u8]) -> Result<T, Refusal> {
    // By way of a `Value`, so that the message on a bad FEN does not end in a place in the JSON.
    serde_json::from_slice(json).and_then(serde_json::from_value).map_err(Refusal::invalid)
}
