//! Keeps other sites out. Any page in the user's browser can send requests to this machine.

use std::time::Duration;

use axum::body::{HttpBody, to_bytes};
use axum::extract::{Request, State};
use axum::http::header::{CONTENT_SECURITY_POLICY, HOST, ORIGIN};
use axum::http::{HeaderMap, HeaderValue, StatusCode};
use axum::middleware::Next;
use axum::response::IntoResponse;

use crate::error::Refusal;

pub(crate) const MAX_BODY_BYTES: usize = 1 << 20;
const MAX_HEAD_BYTES: usize = 64 << 10;
/// How long a client may take over a request's body.
const PATIENCE: Duration = Duration::from_secs(30);

const NAMES: [&str; 2] = ["127.0.0.1", "localhost"];
/// Browsers leave it out of both headers.
const USUAL_PORT: u16 = 80;

/// The page runs only its own scripts, and talks only to this server.
const PAGE_POLICY: &str =
    "default-src 'self'; base-uri 'none'; form-action 'none'; frame-ancestors 'none'";
const CONFINEMENT: [(&str, &str); 3] = [
    ("x-content-type-options", "nosniff"),
    ("cross-origin-resource-policy", "same-origin"),
    ("cache-control", "no-store"),
];

pub(crate) async fn guard(port: State<u16>, request: Request, next: Next) -> impl IntoResponse {
    let mut response = match admit(request, *port).await {
        Ok(request) => next.run(request).await,
        Err(refusal) => refusal.into_response(),
    };
    let policy = response.headers_mut().entry(CONTENT_SECURITY_POLICY);
    policy.or_insert(HeaderValue::from_static(PAGE_POLICY));
    (CONFINEMENT, response)
}

async fn admit(request: Request, port: u16) -> Result<Request, Refusal> {
    let (head, body) = request.into_parts();
    check_sender(&head.headers, port)?;
    let past = |status, part, limit| {
        Refusal::new(status, format_args!("the {part} is past the limit of {limit} bytes"))
    };
    let lines = head.headers.iter().map(|(name, value)| name.as_str().len() + value.len() + 4);
    if head.uri.to_string().len() + lines.sum::<usize>() > MAX_HEAD_BYTES {
        return Err(past(StatusCode::REQUEST_HEADER_FIELDS_TOO_LARGE, "header", MAX_HEAD_BYTES));
    }
    let too_large = || past(StatusCode::PAYLOAD_TOO_LARGE, "request", MAX_BODY_BYTES);
    if body.size_hint().lower() > MAX_BODY_BYTES as u64 {
        return Err(too_large());
    }
    let body = tokio::time::timeout(PATIENCE, to_bytes(body, MAX_BODY_BYTES)).await;
    let body = body.map_err(|late| Refusal::new(StatusCode::REQUEST_TIMEOUT, late))?;
    Ok(Request::from_parts(head, body.map_err(|_| too_large())?.into()))
}

/// `Host` exposes a site that has pointed its own name at this machine, and `Origin` one that asks
/// in its own name. A request without `Origin` is a visit, or comes from no browser.
fn check_sender(headers: &HeaderMap, port: u16) -> Result<(), Refusal> {
    let suffix = if port == USUAL_PORT { String::new() } else { format!(":{port}") };
    let ours = NAMES.map(|name| format!("{name}{suffix}"));
    let forbidden = |message| Refusal::new(StatusCode::FORBIDDEN, message);
    let values = |name| headers.get_all(name).iter().map(|it| it.as_bytes().to_ascii_lowercase());

    let host = ours.iter().find(|name| values(HOST).eq([name.as_bytes()])).ok_or_else(|| {
        forbidden(format!("this server answers only as {} or {}", ours[0], ours[1]))
    })?;
    if values(ORIGIN).any(|origin| origin != format!("http://{host}").as_bytes()) {
        return Err(forbidden("this server answers only its own page".to_owned()));
    }
    Ok(())
}
