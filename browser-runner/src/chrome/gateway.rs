//! The way to a remote driver: a relay on loopback that adds TLS and basic authentication.
//!
//! fantoccini sends a URL's credentials still percent-encoded, and copies them into the session's
//! capabilities. Behind this relay it never sees them.

use std::io;
use std::net::Ipv4Addr;
use std::time::Duration;

use axum::extract::Request;
use axum::http::header::{AUTHORIZATION, HOST};
use axum::http::{HeaderValue, StatusCode};
use axum::response::IntoResponse;
use axum::serve::ListenerExt;
use base64::prelude::{BASE64_STANDARD, Engine};
use hyper_rustls::{ConfigBuilderExt, HttpsConnectorBuilder};
use hyper_util::client::legacy::Client;
use hyper_util::client::legacy::connect::HttpConnector;
use hyper_util::rt::TokioExecutor;
use rustls::{ClientConfig, RootCertStore};
use serde_json::json;
use tokio::net::TcpListener;
use tokio::task::AbortHandle;
use url::Url;

use crate::credentials;

pub(super) struct Gateway {
    /// Its path is hard to guess, so that other users of this machine cannot borrow the credentials.
    pub url: String,
    task: AbortHandle,
}

impl Gateway {
    pub async fn start(driver: &Url) -> io::Result<Self> {
        let (driver, credentials) = credentials::split(driver);
        let authorization = credentials
            .map(|pair| HeaderValue::try_from(format!("Basic {}", BASE64_STANDARD.encode(pair))))
            .transpose()
            .map_err(io::Error::other)?;
        let tls = HttpsConnectorBuilder::new().with_tls_config(tls_config(&driver)?);
        let tls = tls.https_or_http().enable_http1();
        let client = Client::builder(TokioExecutor::new()).build(tls.wrap_connector(connector()));
        let relay = async move |mut request: Request| {
            let address = format!("{}{}", driver.as_str().trim_end_matches('/'), request.uri());
            let Ok(address) = address.parse() else {
                return StatusCode::BAD_REQUEST.into_response();
            };
            *request.uri_mut() = address;
            let headers = request.headers_mut();
            headers.remove(HOST);
            headers.extend(authorization.map(|value| (AUTHORIZATION, value)));
            match client.request(request).await {
                Ok(response) if response.status() == StatusCode::UNAUTHORIZED => {
                    refusal("the driver refused the URL's user and password")
                }
                Ok(response) => response.into_response(),
                Err(error) => refusal(&format!(
                    "the driver died or cannot be reached ({})",
                    root_cause(&error)
                )),
            }
        };

        let mut secret = [0; 16];
        getrandom::fill(&mut secret).map_err(io::Error::other)?;
        let path = format!("/{:x}", u128::from_le_bytes(secret));
        let listener = TcpListener::bind((Ipv4Addr::LOCALHOST, 0)).await?;
        let url = format!("http://{}{path}/", listener.local_addr()?);
        let router = axum::Router::new().nest_service(&path, axum::routing::any(relay));
        let listener = listener.tap_io(|stream| drop(stream.set_nodelay(true)));
        let task = tokio::spawn(axum::serve(listener, router).into_future()).abort_handle();
        Ok(Self { url, task })
    }
}

impl Drop for Gateway {
    fn drop(&mut self) {
        self.task.abort();
    }
}

/// A machine with no root certificates can still reach a driver over plain HTTP.
fn tls_config(driver: &Url) -> io::Result<ClientConfig> {
    #[expect(
        deprecated,
        reason = "the post-quantum provider adds a large C library to the build"
    )]
    let provider = rustls::crypto::ring::default_provider();
    let config = ClientConfig::builder_with_provider(provider.into());
    let config = config
        .with_safe_default_protocol_versions()
        .map_err(io::Error::other)?;
    let config = match driver.scheme() {
        "https" => config.with_native_roots()?,
        _ => config.with_root_certificates(RootCertStore::empty()),
    };
    Ok(config.with_no_client_auth())
}

pub(super) fn connector() -> HttpConnector {
    let mut connector = HttpConnector::new();
    connector.enforce_http(false);
    connector.set_nodelay(true);
    connector.set_connect_timeout(Some(Duration::from_secs(10)));
    connector
}

/// An error in WebDriver's own form, which fantoccini passes on.
fn refusal(message: &str) -> axum::response::Response {
    let body = json!({"value": {"error": "unknown error", "message": message, "stacktrace": ""}});
    let kind = [("content-type", "application/json")];
    (StatusCode::INTERNAL_SERVER_ERROR, kind, body.to_string()).into_response()
}

fn root_cause<'a>(error: &'a (dyn std::error::Error + 'static)) -> &'a dyn std::error::Error {
    error.source().map_or(error, root_cause)
}
