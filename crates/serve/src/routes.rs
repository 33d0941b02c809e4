//! Every address that the server answers. `assets/types.js` describes the data from the page's side.

use std::sync::Arc;

use axum::Router;
use axum::body::Bytes;
use axum::extract::{Path, RawQuery, State};
use axum::http::Uri;
use axum::http::header::CONTENT_TYPE;
use axum::response::{IntoResponse, Response};
use axum::routing::{MethodRouter, get, post};
use berolina_rules::{Change, Pawn, Position};
use percent_encoding::percent_decode_str;
use serde::Serialize;
use serde::de::DeserializeOwned;
use serde_json::{Value, json};
use tokio::task::spawn_blocking;

use crate::assets;
use crate::error::{Error, Refusal};
use crate::game::{self, GameSoFar};
use crate::guard::MAX_BODY_BYTES;
use crate::search::{self, Job, Searches};
use crate::site::Site;
use crate::watch::{Games, Runs};

struct App {
    site: Arc<Site>,
    runs: Runs,
    games: Games,
    searches: Searches,
}

type Shared = State<Arc<App>>;
type Reply = Result<Response, Refusal>;

pub(crate) fn router(site: Site) -> Result<Router, Error> {
    let (runs, games) = (Runs::new(&site.runs)?, Games::default());
    let app = App { site: site.into(), runs, games, searches: Searches::new() };
    let running = |app: &App| Ok(json!({ "running": app.searches.running() }));
    let router = Router::new()
        .route("/api/setup", get(|app| reply(app, setup)))
        .route("/api/position", question(|_, it: GameSoFar| Ok(game::describe(&it.game))))
        .route("/api/rules", question(|app, it| game::explain_rules(&app.site, it)))
        .route("/api/start", question(|_, it| Ok(game::draw_start(&it))))
        .route("/api/steps", question(|_, it: GameSoFar| Ok(game::steps(&it.game))))
        .route("/api/attempt", question(|_, it| game::read_move(&it)))
        .route("/api/insight", question(|app, it| Ok(game::insight(&app.site, &app.runs, &it))))
        .route("/api/import", post(import))
        .route("/api/export", question(|_, tree| Ok(json!({ "pgn": game::export(&tree)? }))))
        .route("/api/move", post(search::<search::ChooseMove>))
        .route("/api/analyse", post(search::<search::Analyse>))
        .route("/api/review", post(search::<search::Review>))
        .route("/api/searches", get(move |app| reply(app, running)))
        .route("/api/runs", get(|app| reply(app, |app| Ok(app.runs.list()))))
        .route("/api/runs/{*id}", get(run))
        .route("/api/games", question(|app, it| app.games.page(&app.runs, &it)))
        .route("/api/game", question(|app, it| game::stored(&app.games.find(&app.runs, &it)?)))
        .route("/runs/{*file}", get(run_file))
        .fallback(get(async |uri: Uri| assets::page_file(uri.path().trim_start_matches('/'))));
    Ok(router.with_state(Arc::new(app)))
}

fn setup(App { site, .. }: &App) -> Result<Value, Refusal> {
    let change = |it: Change| json!({ "name": it.name(), "description": it.description(), "is_of_pawns": it.is_of_pawns() });
    Ok(json!({
        "variant": site.variant,
        "pawns": site.all_pawns(),
        "builtin": Pawn::builtin().map(|pawn| pawn.name().to_owned()),
        "changes": Change::ALL.map(change),
        "start": Position::START_FEN,
        "levels": search::LEVELS.map(|level| level.name),
        "max_bytes": MAX_BODY_BYTES,
    }))
}

/// The body is the user's file, byte for byte.
async fn import(app: Shared, RawQuery(query): RawQuery, text: Bytes) -> Reply {
    let wanted = parse(&Vec::from_iter(percent_decode_str(&query.unwrap_or_default())))?;
    reply(app, move |app| game::import(&app.site, &wanted, &text)).await
}

async fn search<J: Job>(app: Shared, body: Bytes) -> Reply {
    app.searches.start(parse::<J>(&body)?, Arc::clone(&app.site)).await
}

async fn run(app: Shared, id: Path<String>) -> Reply {
    reply(app, move |app| app.runs.view(&id)).await
}

async fn run_file(app: Shared, file: Path<String>) -> Reply {
    let work = spawn_blocking(move || Ok(assets::run_file(&file, app.runs.read(&file)?)));
    work.await.map_err(Refusal::failed)?
}

/// An address that takes JSON and gives JSON.
fn question<Q: DeserializeOwned + 'static, A: Serialize + 'static>(
    answer: fn(&App, Q) -> Result<A, Refusal>,
) -> MethodRouter<Arc<App>> {
    post(move |app, body: Bytes| reply(app, move |app| answer(app, parse(&body)?)))
}

/// The work may read files or solve an ending, so it gets a thread of its own.
async fn reply<A: Serialize>(
    app: Shared,
    work: impl FnOnce(&App) -> Result<A, Refusal> + Send + 'static,
) -> Reply {
    let json = spawn_blocking(move || serde_json::to_vec(&work(&app)?).map_err(Refusal::failed));
    let json = json.await.map_err(Refusal::failed)??;
    Ok(([(CONTENT_TYPE, "application/json")], json).into_response())
}

fn parse<T: DeserializeOwned>(json: &[u8]) -> Result<T, Refusal> {
    // By way of a `Value`, so that the message on a bad FEN does not end in a place in the JSON.
    serde_json::from_slice(json).and_then(serde_json::from_value).map_err(Refusal::invalid)
}
