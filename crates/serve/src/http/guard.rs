//! Keeps other sites out. Any page in the user's browser can send requests to this machine.

use hyper::header::{HOST, ORIGIN};
use hyper::{HeaderMap, StatusCode};

use crate::error::Refusal;

const NAMES: [&str; 2] = ["127.0.0.1", "localhost"];
/// Browsers leave it out of both headers.
const USUAL_PORT: u16 = 80;

/// `Host` exposes a site that has pointed its own name at this machine, and `Origin` one that asks
/// in its own name. A request without `Origin` is a visit, or comes from no browser.
pub(super) fn check(headers: &HeaderMap, port: u16) -> Result<(), Refusal> {
    let suffix = if port == USUAL_PORT { String::new() } else { format!(":{port}") };
    let ours = NAMES.map(|name| format!("{name}{suffix}"));
    let forbidden = |message| Refusal::new(StatusCode::FORBIDDEN, message);

    let hosts: Vec<_> = headers.get_all(HOST).iter().collect();
    let host = ours.iter().find(|&name| hosts == [name]).ok_or_else(|| {
        forbidden(format!("this server answers only as {} or {}", ours[0], ours[1]))
    })?;
    if headers.get_all(ORIGIN).iter().any(|origin| *origin != format!("http://{host}")) {
        return Err(forbidden("this server answers only its own page".to_owned()));
    }
    Ok(())
}
