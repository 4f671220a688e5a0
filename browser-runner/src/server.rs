//! The static server. It has one origin, on which one [`Site`] at a time is mounted.
//!
//! With an origin for each target, Chrome would start a process on going from A to B but not on
//! going from B to B, and the two halves of a block would differ.

use std::collections::BTreeMap;
use std::net::{Ipv4Addr, SocketAddr, UdpSocket};
use std::path::Path;
use std::sync::{Arc, Mutex, MutexGuard, PoisonError};
use std::time::Duration;

use axum::body::Bytes;
use axum::extract::State;
use axum::http::{HeaderMap, StatusCode, Uri};
use axum::response::{IntoResponse, Response};
use axum::serve::ListenerExt;
use percent_encoding::percent_decode_str;
use tokio::net::TcpListener;
use tokio::time::Instant;

use crate::site::{Content, Site};
use crate::{BrowserError, Options};

/// An empty page that is there whatever is mounted.
pub(crate) const BLANK: &str = "/.planlab/blank.html";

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
}

#[derive(Clone, Default)]
struct Shared(Arc<Mutex<Mounted>>);

#[derive(Default)]
struct Mounted {
    site: Option<Arc<Site>>,
    /// The files that were sent since the site was mounted, by path.
    served: BTreeMap<String, Bytes>,
    last_request: Option<Instant>,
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
        let router = axum::Router::new()
            .fallback(axum::routing::get(respond))
            .with_state(shared.clone());
        let listener = listener.tap_io(|stream| drop(stream.set_nodelay(true)));
        tokio::spawn(axum::serve(listener, router).into_future());
        Ok(Self { origin, shared })
    }

    pub fn origin(&self) -> &str {
        &self.origin
    }

    pub fn blank_url(&self) -> String {
        format!("{}{BLANK}", self.origin)
    }

    /// Replaces the site, and gives the URL of its entry.
    pub fn mount(&self, site: &Arc<Site>) -> String {
        *self.shared.lock() = Mounted {
            site: Some(site.clone()),
            ..Mounted::default()
        };
        format!("{}{}", self.origin, site.entry)
    }

    pub fn served(&self) -> BTreeMap<String, Bytes> {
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

async fn respond(State(shared): State<Shared>, uri: Uri, headers: HeaderMap) -> Response {
    // One target's service worker would answer for the next, since they share the origin.
    if headers.contains_key("service-worker") {
        return StatusCode::FORBIDDEN.into_response();
    }
    let mut path = percent_decode_str(uri.path())
        .decode_utf8_lossy()
        .into_owned();
    if path.ends_with('/') {
        path.push_str("index.html");
    }
    if path == BLANK {
        // The icon spares the request for /favicon.ico.
        return file(&path, "<!doctype html><link rel=icon href=data:,>".into());
    }
    let mut mounted = shared.lock();
    mounted.last_request = Some(Instant::now());
    let Some(body) = mounted.site.as_deref().and_then(|site| find(site, &path)) else {
        return StatusCode::NOT_FOUND.into_response();
    };
    mounted.served.insert(path.clone(), body.clone());
    file(&path, body)
}

fn file(path: &str, body: Bytes) -> Response {
    let mime = mime_guess::from_path(path).first_or_octet_stream();
    let kind = match mime.type_().as_str() {
        "text" => format!("{mime}; charset=utf-8"),
        _ => mime.to_string(),
    };
    (HEADERS, [("content-type", kind)], body).into_response()
}

fn find(site: &Site, path: &str) -> Option<Bytes> {
    let embedded = site.mounts.iter().find_map(|mount| match &mount.content {
        Content::Bytes(bytes) if mount.path == path => Some(Bytes::copy_from_slice(bytes)),
        _ => None,
    });
    embedded.or_else(|| {
        site.mounts.iter().find_map(|mount| match &mount.content {
            Content::Folder(root) => {
                read_inside(root, Path::new(path).strip_prefix(&mount.path).ok()?)
            }
            Content::Bytes(_) => None,
        })
    })
}

/// Reads a file only if it is still below `root` once `..` and symbolic links are resolved.
fn read_inside(root: &Path, relative: &Path) -> Option<Bytes> {
    let root = root.canonicalize().ok()?;
    let path = root.join(relative).canonicalize().ok()?;
    if !path.starts_with(&root) || !path.is_file() {
        return None;
    }
    std::fs::read(path).ok().map(Bytes::from)
}

#[cfg(test)]
mod tests {
    use std::fs;
    use std::os::unix::fs::symlink;

    use tokio::io::{AsyncReadExt, AsyncWriteExt};
    use tokio::net::TcpStream;

    use super::*;
    use crate::site::Mount;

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
