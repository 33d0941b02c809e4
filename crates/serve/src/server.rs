//! The socket, from binding it to the last request.

use std::net::{Ipv4Addr, SocketAddr, TcpListener};
use std::time::Duration;

use axum::serve::ListenerExt;
use axum::{Router, middleware};
use berolina_io::Control;

use crate::error::Error;
use crate::site::Site;
use crate::{guard, routes};

const CANCEL_POLL: Duration = Duration::from_millis(100);

/// The page's server. Only this machine can reach it.
#[derive(Debug)]
pub struct Server {
    listener: TcpListener,
    address: SocketAddr,
    router: Router,
}

impl Server {
    /// Takes a port on the loopback address, or any free one for port 0.
    pub fn bind(site: Site, port: u16) -> Result<Self, Error> {
        let router = routes::router(site)?;
        let listener = TcpListener::bind((Ipv4Addr::LOCALHOST, port));
        let listener = listener.map_err(|cause| Error::Listen { port, cause })?;
        let address = listener.local_addr()?;
        let router = router.layer(middleware::from_fn_with_state(address.port(), guard::guard));
        Ok(Self { listener, address, router })
    }

    /// The page's address.
    pub fn address(&self) -> String {
        format!("http://{}/", self.address)
    }

    /// Serves until `control` is cancelled, and then stops every search.
    pub fn run(self, control: &Control) -> Result<(), Error> {
        let runtime = tokio::runtime::Builder::new_current_thread().enable_all().build()?;
        self.listener.set_nonblocking(true)?;
        runtime.block_on(async {
            // A line of analysis must not wait for a fuller packet.
            let listener = tokio::net::TcpListener::from_std(self.listener)?
                .tap_io(|stream| drop(stream.set_nodelay(true)));
            // A graceful shutdown would wait for the searches, which end when the runtime does.
            tokio::spawn(axum::serve(listener, self.router).into_future());
            while !control.is_cancelled() {
                tokio::time::sleep(CANCEL_POLL).await;
            }
            Ok(())
        })
    }
}
