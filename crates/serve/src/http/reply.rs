//! Responses, each with the headers that confine it.

use http_body_util::{Either, Full};
use hyper::body::Bytes;
use hyper::header::{CACHE_CONTROL, CONTENT_SECURITY_POLICY, CONTENT_TYPE, X_CONTENT_TYPE_OPTIONS};
use hyper::{Response, StatusCode};
use serde::Serialize;
use serde_json::json;

use super::feed::FeedBody;
use crate::error::Refusal;

/// The page runs only its own scripts, and talks only to this server.
const PAGE_POLICY: &str =
    "default-src 'self'; base-uri 'none'; form-action 'none'; frame-ancestors 'none'";
/// A run's report may run the script within it, but may send nothing anywhere.
const REPORT_POLICY: &str = "default-src 'none'; script-src 'unsafe-inline'; \
    style-src 'unsafe-inline'; img-src data:; form-action 'none'; frame-ancestors 'none'";

const MEDIA_TYPES: [(&str, &str); 9] = [
    ("html", "text/html; charset=utf-8"),
    ("css", "text/css; charset=utf-8"),
    ("js", "text/javascript; charset=utf-8"),
    ("svg", "image/svg+xml"),
    ("json", "application/json"),
    ("csv", "text/csv; charset=utf-8"),
    ("pgn", "text/plain; charset=utf-8"),
    ("epd", "text/plain; charset=utf-8"),
    ("toml", "text/plain; charset=utf-8"),
];

type Content = Either<Full<Bytes>, FeedBody>;

pub(crate) struct Reply {
    status: StatusCode,
    media_type: &'static str,
    policy: &'static str,
    content: Content,
}

impl Reply {
    fn new(media_type: &'static str, content: Content) -> Self {
        Self { status: StatusCode::OK, media_type, policy: PAGE_POLICY, content }
    }

    pub(crate) fn json(value: &impl Serialize) -> Self {
        let bytes = serde_json::to_vec(value).expect("replies are plain data");
        Self::new("application/json", Either::Left(bytes.into()))
    }

    pub(super) fn feed(body: FeedBody) -> Self {
        Self::new("application/x-ndjson", Either::Right(body))
    }

    /// A file of the page itself.
    pub(crate) fn asset(name: &str, content: impl Into<Bytes>) -> Self {
        let extension = name.rsplit('.').next();
        let known = MEDIA_TYPES.iter().find(|(known, _)| Some(*known) == extension);
        let media_type = known.map_or("application/octet-stream", |(_, media_type)| media_type);
        Self::new(media_type, Either::Left(Full::new(content.into())))
    }

    /// A file from a run's folder, which anybody may have written.
    pub(crate) fn run_file(name: &str, content: Vec<u8>) -> Self {
        Self { policy: REPORT_POLICY, ..Self::asset(name, content) }
    }

    pub(super) fn into_response(self) -> Response<Content> {
        Response::builder()
            .status(self.status)
            .header(CONTENT_TYPE, self.media_type)
            .header(CONTENT_SECURITY_POLICY, self.policy)
            .header(X_CONTENT_TYPE_OPTIONS, "nosniff")
            .header("cross-origin-resource-policy", "same-origin")
            .header(CACHE_CONTROL, "no-store")
            .body(self.content)
            .expect("the headers are constants")
    }
}

impl From<Refusal> for Reply {
    fn from(Refusal { status, message }: Refusal) -> Self {
        Self { status, ..Self::json(&json!({ "error": message })) }
    }
}
