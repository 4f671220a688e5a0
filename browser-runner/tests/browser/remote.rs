//! What a remote driver is sent, as a mock of one sees it.

use std::io::{BufRead, BufReader};
use std::process::{Command, Stdio};
use std::sync::{Arc, Mutex};

use planlab_browser_runner::{BrowserExecutor, Options};

use crate::host::{self, serve};
use crate::support::{Files, assert_says};

fn refusal(url: &str) -> String {
    let options = Options {
        webdriver: url.parse().ok(),
        ..Options::default()
    };
    let started = BrowserExecutor::start(options, Vec::new(), Vec::new());
    started.err().unwrap().to_string()
}

#[test]
fn credentials_are_sent_decoded_and_never_shown() {
    let heads = Arc::new(Mutex::new(Vec::new()));
    let seen = heads.clone();
    let origin = serve(move |request| {
        seen.lock().unwrap().push(request.head);
        host::response(401, "", "")
    });
    let refusal = refusal(&format!(
        "{}/wd/hub",
        origin.replace("//", "//a%40b:s3cret%2F@")
    ));
    assert_says(&refusal, "refused the URL's user and password");
    assert!(!refusal.contains("s3cret"), "{refusal}");
    let head = &heads.lock().unwrap()[0];
    assert_says(head, "POST /wd/hub/session ");
    assert_says(head, "Basic YUBiOnMzY3JldC8=");
}

#[test]
fn an_https_driver_is_spoken_to_in_tls_and_its_certificate_is_checked() {
    let files = Files::new();
    let subject = "-subj /CN=localhost -addext basicConstraints=CA:FALSE";
    let make =
        format!("req -x509 -newkey rsa:2048 -nodes -keyout server.pem -out server.pem {subject}");
    let mut openssl = Command::new("openssl");
    let made = openssl
        .current_dir(files.path(""))
        .args(make.split(' '))
        .output();
    assert!(made.unwrap().status.success());
    let mut server = Command::new("openssl")
        .current_dir(files.path(""))
        .args(["s_server", "-www", "-accept", "127.0.0.1:0"])
        .stdout(Stdio::piped())
        .stderr(Stdio::null())
        .spawn()
        .unwrap();
    let mut lines = BufReader::new(server.stdout.as_mut().unwrap()).lines();
    let address = lines.find_map(|line| Some(line.ok()?.strip_prefix("ACCEPT ")?.to_owned()));
    let refusal = refusal(&format!("https://{}", address.unwrap()));
    server.kill().unwrap();
    server.wait().unwrap();
    assert_says(refusal, "invalid peer certificate");
}
