//! The static server. It has one origin, on which one [`Site`] at a time is mounted.
//!
//! With an origin for each target, Chrome would start a process on going from A to B but not on
//! going from B to B, and the two halves of a block would differ.

use std::borrow::Cow;
use std::collections::BTreeMap;
use std::net::{Ipv4Addr, SocketAddr, UdpSocket};
use std::path::{Path, PathBuf};
use std::sync::{Arc, Mutex, MutexGuard, PoisonError};
use std::time::Duration;

use axum::body::Bytes;
use axum::extract::{Request, State};
use axum::http::StatusCode;
use axum::response::{IntoResponse, Response};
use axum::serve::ListenerExt;
use mime_guess::Mime;
use percent_encoding::percent_decode_str;
use tokio::net::TcpListener;
use tokio::sync::{mpsc, oneshot};
use tokio::time::Instant;
use tower_http::services::ServeFile;

use crate::site::{Content, Mount, Site};
use crate::{BrowserError, Options};

/// An empty page that is there whatever is mounted.
pub(crate) const BLANK: &str = "/.planlab/blank.html";

/// A request for this is answered only when the runner says so. A synchronous one holds a page
/// still without using its core.
const HOLD: &str = "/.planlab/hold";

/// Isolation gives a 5 µs timer and the memory API. `credentialless` grants it as `require-corp`
/// does, but still lets a page load from a CDN.
const HEADERS: [(&str, &str); 3] = [
    ("cache-control", "no-store"),
    ("cross-origin-opener-policy", "same-origin"),
    ("cross-origin-embedder-policy", "credentialless"),
];

pub(crate) struct Server {
    origin: String,
    shared: Shared,
    holds: tokio::sync::Mutex<mpsc::UnboundedReceiver<oneshot::Sender<()>>>,
}

#[derive(Clone, Default)]
struct Shared(Arc<Mutex<Mounted>>);

#[derive(Default)]
struct Mounted {
    site: Option<Arc<Site>>,
    /// The files that were sent since the site was mounted, by path.
    served: BTreeMap<String, Served>,
    last_request: Option<Instant>,
}

/// One file of a site.
#[derive(Clone)]
pub(crate) enum Served {
    Embedded(Bytes),
    OnDisk(PathBuf),
}

impl Served {
    /// The file at a URL's path, which has been percent-decoded.
    pub fn find(site: &Site, path: &str) -> Option<Self> {
        let embedded = site.mounts.iter().find_map(|mount| match &mount.content {
            Content::Bytes(bytes) if mount.path == path => Some(match bytes {
                Cow::Borrowed(bytes) => Bytes::from_static(bytes),
                Cow::Owned(bytes) => Bytes::copy_from_slice(bytes),
            }),
            _ => None,
        });
        let on_disk = |mount: &Mount| match &mount.content {
            Content::Folder(root) => inside(root, Path::new(path).strip_prefix(&mount.path).ok()?),
            Content::Bytes(_) => None,
        };
        let on_disk = || site.mounts.iter().find_map(on_disk).map(Self::OnDisk);
        embedded.map(Self::Embedded).or_else(on_disk)
    }

    pub fn read(&self) -> std::io::Result<Bytes> {
        match self {
            Self::Embedded(bytes) => Ok(bytes.clone()),
            Self::OnDisk(path) => std::fs::read(path).map(Bytes::from),
        }
    }
}

impl Shared {
    fn lock(&self) -> MutexGuard<'_, Mounted> {
        self.0.lock().unwrap_or_else(PoisonError::into_inner)
    }
}

impl Server {
    pub async fn start(options: &Options) -> Result<Self, BrowserError> {
        let address = options
            .listen
            .map_or((Ipv4Addr::LOCALHOST, 0).into(), |listen| listen.0);
        let refused = |cause| BrowserError::Listen { address, cause };
        let listener = TcpListener::bind(address).await.map_err(refused)?;
        let bound = listener.local_addr().map_err(refused)?;
        let origin = format!(
            "http://{}",
            as_seen_by_browser(bound, options).map_err(refused)?
        );
        let shared = Shared::default();
        let (held, holds) = mpsc::unbounded_channel();
        let hold = async move || {
            let (release, released) = oneshot::channel();
            let _ = held.send(release);
            let _ = released.await;
            // A page on the user's own server asks from another origin.
            [("access-control-allow-origin", "*"), HEADERS[0]]
        };
        let router = axum::Router::new()
            .route(HOLD, axum::routing::get(hold))
            .fallback(axum::routing::get(respond))
            .with_state(shared.clone());
        let listener = listener.tap_io(|stream| drop(stream.set_nodelay(true)));
        tokio::spawn(axum::serve(listener, router).into_future());
        Ok(Self {
            origin,
            shared,
            holds: holds.into(),
        })
    }

    pub fn origin(&self) -> &str {
        &self.origin
    }

    pub fn blank_url(&self) -> String {
        format!("{}{BLANK}", self.origin)
    }

    pub fn hold_url(&self) -> String {
        format!("{}{HOLD}", self.origin)
    }

    /// Waits until a page is held. Dropping the result lets it go on.
    pub async fn next_hold(&self) -> impl Sized + use<> {
        let mut holds = self.holds.lock().await;
        loop {
            // A browser that was killed may have left its request behind.
            match holds.recv().await {
                Some(hold) if hold.is_closed() => {}
                hold => return hold,
            }
        }
    }

    /// Replaces the site, and gives the URL of its entry.
    pub fn mount(&self, site: &Arc<Site>) -> String {
        *self.shared.lock() = Mounted {
            site: Some(site.clone()),
            ..Mounted::default()
        };
        format!("{}{}", self.origin, site.entry)
    }

    pub fn served(&self) -> BTreeMap<String, Served> {
        self.shared.lock().served.clone()
    }

    /// Waits until no request has come for `quiet`.
    pub async fn idle(&self, quiet: Duration) {
        loop {
            let last_request = self.shared.lock().last_request;
            match last_request {
                Some(last) if last.elapsed() < quiet => {
                    tokio::time::sleep_until(last + quiet).await
                }
                _ => return,
            }
        }
    }
}

/// A server on all interfaces is reached through the one that faces the driver.
fn as_seen_by_browser(bound: SocketAddr, options: &Options) -> std::io::Result<SocketAddr> {
    if !bound.ip().is_unspecified() {
        return Ok(bound);
    }
    let Some(driver) = &options.webdriver else {
        return Ok((Ipv4Addr::LOCALHOST, bound.port()).into());
    };
    // Connecting a UDP socket looks the route up and sends nothing.
    let socket = UdpSocket::bind((bound.ip(), 0))?;
    socket.connect(&*driver.socket_addrs(|| None)?)?;
    Ok((socket.local_addr()?.ip(), bound.port()).into())
}

async fn respond(State(shared): State<Shared>, request: Request) -> Response {
    // One target's service worker would answer for the next, since they share the origin.
    if request.headers().contains_key("service-worker") {
        return StatusCode::FORBIDDEN.into_response();
    }
    let mut path = percent_decode_str(request.uri().path())
        .decode_utf8_lossy()
        .into_owned();
    if path.ends_with('/') {
        path.push_str("index.html");
    }
    let file = if path == BLANK {
        // The icon spares the request for /favicon.ico.
        Some(Served::Embedded(
            "<!doctype html><link rel=icon href=data:,>".into(),
        ))
    } else {
        shared.lock().take_request(&path)
    };
    let kind = content_type(&path);
    match file {
        None => StatusCode::NOT_FOUND.into_response(),
        Some(Served::Embedded(bytes)) => {
            (HEADERS, [("content-type", kind.as_ref())], bytes).into_response()
        }
        Some(Served::OnDisk(path)) => {
            match ServeFile::new_with_mime(path, &kind)
                .try_call(request)
                .await
            {
                Ok(response) => (HEADERS, response).into_response(),
                Err(_) => StatusCode::INTERNAL_SERVER_ERROR.into_response(),
            }
        }
    }
}

impl Mounted {
    fn take_request(&mut self, path: &str) -> Option<Served> {
        self.last_request = Some(Instant::now());
        let file = Served::find(self.site.as_deref()?, path)?;
        self.served.insert(path.to_owned(), file.clone());
        Some(file)
    }
}

fn content_type(path: &str) -> Mime {
    let mime = mime_guess::from_path(path).first_or_octet_stream();
    match mime.type_().as_str() {
        "text" => format!("{mime}; charset=utf-8").parse().unwrap_or(mime),
        _ => mime,
    }
}

/// A file that is still below `root` once `..` and symbolic links are resolved. tower-http's
/// `ServeDir` follows links out of its folder, so its `ServeFile` is given the result of this.
fn inside(root: &Path, relative: &Path) -> Option<PathBuf> {
    let root = root.canonicalize().ok()?;
    let path = root.join(relative).canonicalize().ok()?;
    (path.starts_with(&root) && path.is_file()).then_some(path)
}

#[cfg(test)]
mod tests {
    use std::fs;
    use std::os::unix::fs::symlink;

    use tokio::io::{AsyncReadExt, AsyncWriteExt};
    use tokio::net::TcpStream;

    use super::*;

    /// Sends the path as it is. A real client would resolve `..` first.
    async fn get(server: &Server, path: &str) -> String {
        let address = server.origin().trim_start_matches("http://");
        let mut stream = TcpStream::connect(address).await.unwrap();
        let request = format!("GET {path} HTTP/1.0\r\n\r\n");
        stream.write_all(request.as_bytes()).await.unwrap();
        let mut response = String::new();
        stream.read_to_string(&mut response).await.unwrap();
        response
    }

    #[tokio::test]
    async fn serves_its_root_on_loopback_and_nothing_outside_it() {
        let parent = tempfile::tempdir().unwrap();
        let at = |path| parent.path().join(path);
        fs::create_dir(at("root")).unwrap();
        fs::write(at("root/index.html"), "inside").unwrap();
        fs::write(at("root/a b.wasm"), "inside").unwrap();
        fs::write(at("root-sibling"), "outside").unwrap();
        symlink(at("root/index.html"), at("root/inner-link")).unwrap();
        symlink(at("root-sibling"), at("root/file-link")).unwrap();
        symlink(parent.path(), at("root/folder-link")).unwrap();
        let server = Server::start(&Options::default()).await.unwrap();
        let mount = Mount {
            path: "/app".into(),
            content: Content::Folder(at("root")),
        };
        let entry = server.mount(&Arc::new(Site {
            entry: "/app/".into(),
            mounts: vec![mount],
        }));
        assert!(entry.starts_with("http://127.0.0.1:"));

        for path in ["/app/", "/app/a%20b.wasm", "/app/inner-link"] {
            assert!(get(&server, path).await.ends_with("inside"), "{path}");
        }
        assert!(
            get(&server, "/app/a%20b.wasm")
                .await
                .contains("application/wasm")
        );
        let absolute = format!("/app/{}", at("root-sibling").display());
        for path in [
            "/app/../root-sibling",
            "/app/%2e%2e%2froot-sibling",
            "/app/file-link",
            "/app/folder-link/root-sibling",
            "/app/index.html%00",
            "/app-sibling",
            "/index.html",
            &absolute,
        ] {
            assert!(
                get(&server, path).await.starts_with("HTTP/1.0 404"),
                "{path}"
            );
        }
        assert_eq!(server.served().len(), 3);
    }
}
