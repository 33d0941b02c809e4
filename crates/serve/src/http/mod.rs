//! HTTP: the socket, the limits on a request, and handing it to [`Routes`].

mod feed;
mod guard;
mod reply;

use std::convert::Infallible;
use std::net::{Ipv4Addr, TcpListener};
use std::sync::Arc;
use std::time::Duration;

use berolina_io::Control;
use http_body_util::{BodyExt, LengthLimitError, Limited};
use hyper::body::{Body, Bytes, Incoming};
use hyper::server::conn::http1;
use hyper::service::service_fn;
use hyper::{Request, StatusCode};
use hyper_util::rt::{TokioIo, TokioTimer};
use tokio::net::TcpStream;
use tokio::time::{sleep, timeout};

pub(crate) use feed::Feed;
pub(crate) use reply::Reply;

use crate::error::Refusal;
use crate::routes::Routes;
use crate::{Error, Site};

pub(crate) const MAX_BODY_BYTES: usize = 1 << 20;
const MAX_HEAD_BYTES: usize = 64 << 10;
/// How long a client may take over a request's head, and again over its body.
const PATIENCE: Duration = Duration::from_secs(30);
const CANCEL_POLL: Duration = Duration::from_millis(100);

/// The page's server. Only this machine can reach it.
#[derive(Debug)]
pub struct Server {
    listener: TcpListener,
    port: u16,
    routes: Arc<Routes>,
}

impl Server {
    /// Takes a port on the loopback address, or any free one for port 0.
    pub fn bind(site: Site, port: u16) -> Result<Self, Error> {
        let routes = Arc::new(Routes::new(site)?);
        let listener = TcpListener::bind((Ipv4Addr::LOCALHOST, port));
        let listener = listener.map_err(|cause| Error::Listen { port, cause })?;
        Ok(Self { port: listener.local_addr()?.port(), listener, routes })
    }

    /// The page's address.
    pub fn address(&self) -> String {
        let address = self.listener.local_addr().expect("the listener is bound");
        format!("http://{address}/")
    }

    /// Serves until `control` is cancelled, and then stops every search.
    pub fn run(self, control: &Control) -> Result<(), Error> {
        let runtime = tokio::runtime::Builder::new_current_thread().enable_all().build()?;
        self.listener.set_nonblocking(true)?;
        runtime.block_on(async {
            let listener = tokio::net::TcpListener::from_std(self.listener)?;
            while !control.is_cancelled() {
                match timeout(CANCEL_POLL, listener.accept()).await {
                    Ok(Ok((stream, _))) => {
                        tokio::spawn(converse(stream, self.port, Arc::clone(&self.routes)));
                    }
                    // Such as too many open files, which passes as connections end.
                    Ok(Err(_)) => sleep(CANCEL_POLL).await,
                    Err(_no_visitor) => {}
                }
            }
            Ok(())
        })
    }
}

async fn converse(stream: TcpStream, port: u16, routes: Arc<Routes>) {
    // A line of analysis must not wait for a fuller packet.
    let _ = stream.set_nodelay(true);
    let service = service_fn(|request| {
        let routes = Arc::clone(&routes);
        async move {
            let reply = answer(request, port, routes).await.unwrap_or_else(Reply::from);
            Ok::<_, Infallible>(reply.into_response())
        }
    });
    let mut http = http1::Builder::new();
    http.timer(TokioTimer::new()).header_read_timeout(PATIENCE).max_buf_size(MAX_HEAD_BYTES);
    // A broken connection is how a browser says that it has lost interest.
    let _ = http.serve_connection(TokioIo::new(stream), service).await;
}

async fn answer(
    request: Request<Incoming>,
    port: u16,
    routes: Arc<Routes>,
) -> Result<Reply, Refusal> {
    guard::check(request.headers(), port)?;
    let (head, body) = request.into_parts();
    let request = Request::from_parts(head, read(body).await?);
    let work = tokio::task::spawn_blocking(move || routes.answer(&request));
    work.await.map_err(Refusal::failed)?
}

async fn read(body: Incoming) -> Result<Bytes, Refusal> {
    let too_large = || {
        let message = format!("the request is past the limit of {MAX_BODY_BYTES} bytes");
        Refusal::new(StatusCode::PAYLOAD_TOO_LARGE, message)
    };
    if body.size_hint().lower() > MAX_BODY_BYTES as u64 {
        return Err(too_large());
    }
    match timeout(PATIENCE, Limited::new(body, MAX_BODY_BYTES).collect()).await {
        Ok(Ok(whole)) => Ok(whole.to_bytes()),
        Ok(Err(error)) if error.is::<LengthLimitError>() => Err(too_large()),
        Ok(Err(error)) => Err(Refusal::invalid(error)),
        Err(late) => Err(Refusal::new(StatusCode::REQUEST_TIMEOUT, late)),
    }
}
