//! A server of the user's own, on loopback.

use std::io::{Read, Write};
use std::net::TcpListener;
use std::sync::Arc;

pub struct Request {
    pub path: String,
    /// The request line and the headers.
    pub head: String,
}

/// Answers each request with the whole response that `respond` gives, and returns the origin.
pub fn serve(respond: impl Fn(Request) -> String + Send + Sync + 'static) -> String {
    let listener = TcpListener::bind("127.0.0.1:0").unwrap();
    let origin = format!("http://{}", listener.local_addr().unwrap());
    let respond = Arc::new(respond);
    std::thread::spawn(move || {
        for mut stream in listener.incoming().flatten() {
            let respond = respond.clone();
            std::thread::spawn(move || {
                let mut head = [0; 16_384];
                let length = stream.read(&mut head).unwrap_or(0);
                let head = String::from_utf8_lossy(&head[..length]).into_owned();
                if let Some(path) = head.split(' ').nth(1).map(String::from) {
                    let _ = stream.write_all(respond(Request { path, head }).as_bytes());
                }
            });
        }
    });
    origin
}

/// Each of `headers` ends its own line.
pub fn response(status: u16, headers: &str, body: &str) -> String {
    format!("HTTP/1.0 {status} X\r\n{headers}\r\n{body}")
}

pub fn page(script: &str) -> String {
    let html = format!("<body><script type=module>{script}</script>");
    response(200, "content-type: text/html\r\n", &html)
}

pub fn script(source: &str) -> String {
    response(200, "content-type: text/javascript\r\n", source)
}
