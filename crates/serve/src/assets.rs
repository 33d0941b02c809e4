//! Files as responses: the page's own, which are built into the program, and those of runs.

use axum::body::Body;
use axum::http::header::{CONTENT_SECURITY_POLICY, CONTENT_TYPE};
use axum::response::{IntoResponse, Response};
use berolina_report::replay::shared;

use crate::error::Refusal;

/// A run's report may run the script within it, but may send nothing anywhere.
const REPORT_POLICY: &str = "default-src 'none'; script-src 'unsafe-inline'; \
    style-src 'unsafe-inline'; img-src data:; form-action 'none'; frame-ancestors 'none'";

#[derive(rust_embed::Embed)]
#[folder = "assets"]
struct Assets;

pub(crate) fn page_file(name: &str) -> Result<Response, Refusal> {
    Ok(match name {
        "" => {
            let page = Assets::get("index.html").ok_or_else(Refusal::not_found)?.data;
            let page = String::from_utf8_lossy(&page);
            file("index.html", page.replace("<!-- pieces -->", shared::PIECES_SVG))
        }
        "shared/board.css" => file(name, shared::BOARD_CSS),
        "shared/board.js" => file(name, shared::BOARD_JS),
        "shared/dom.js" => file(name, shared::DOM_JS),
        "index.html" => return page_file(""),
        _ => file(name, Assets::get(name).ok_or_else(Refusal::not_found)?.data),
    })
}

/// A file from a run's folder, which anybody may have written.
pub(crate) fn run_file(name: &str, content: Vec<u8>) -> Response {
    ([(CONTENT_SECURITY_POLICY, REPORT_POLICY)], file(name, content)).into_response()
}

fn file(name: &str, content: impl Into<Body>) -> Response {
    let media_type = match name.rsplit('.').next().unwrap_or_default() {
        "html" => "text/html; charset=utf-8",
        "css" => "text/css; charset=utf-8",
        "js" => "text/javascript; charset=utf-8",
        "svg" => "image/svg+xml",
        "json" => "application/json",
        "csv" => "text/csv; charset=utf-8",
        "pgn" | "epd" | "toml" => "text/plain; charset=utf-8",
        _ => "application/octet-stream",
    };
    ([(CONTENT_TYPE, media_type)], content.into()).into_response()
}
