//! No load sees anything of an earlier one, and no secret or litter leaves a run.

use std::sync::atomic::{AtomicUsize, Ordering};
use std::sync::{Arc, Mutex};

use planlab_browser_runner::Options;
use planlab_rounds::{Method, Metric, SampleError};

use crate::host::{self, serve};
use crate::support::{Files, Lab, MARKS, assert_says, target};

/// Throws if it finds anything stored, and then stores something in each place.
const STORE: &str = "
    const found = localStorage.seen || sessionStorage.seen || document.cookie || window.name
        || (await indexedDB.databases()).length || (await caches.keys()).length
        || (await navigator.serviceWorker.getRegistrations()).length;
    if (found) performance.mark(':failed', {detail: 'stored'});
    localStorage.seen = sessionStorage.seen = window.name = 1;
    document.cookie = 'seen=1';
    await caches.open('seen');
    await new Promise((resolve) => (indexedDB.open('seen').onsuccess = resolve));";

#[test]
fn no_load_of_a_folder_sees_what_an_earlier_one_stored() {
    let files = Files::new();
    let page = files.page("page", &format!("(async () => {{ {STORE} {MARKS} }})()"));
    let mut lab = Lab::new([target(page)]);
    for _ in 0..2 {
        lab.assert_finishes(0);
    }
}

#[test]
fn no_load_of_a_url_sees_storage_a_service_worker_or_a_cached_file() {
    let (loads, fetches) = (Arc::new(AtomicUsize::new(0)), Arc::new(AtomicUsize::new(0)));
    let counts = (loads.clone(), fetches.clone());
    let origin = serve(move |request| match request.path.as_str() {
        "/worker.js" => host::script("onfetch = (event) => event.respondWith(Response.error())"),
        "/cached.js" => {
            counts.1.fetch_add(1, Ordering::Relaxed);
            let headers = "content-type: text/javascript\r\ncache-control: max-age=3600\r\n";
            host::response(200, headers, "")
        }
        "/old" | "/new" => {
            counts.0.fetch_add(1, Ordering::Relaxed);
            host::page(&format!(
                "import '/cached.js'; {STORE}
                 await navigator.serviceWorker.register('/worker.js');
                 await navigator.serviceWorker.ready; {MARKS}"
            ))
        }
        _ => host::response(404, "", ""),
    });
    let mut lab = Lab::new(["/old", "/new"].map(|path| target(format!("{origin}{path}"))));
    for target in [0, 1, 1, 0] {
        lab.assert_finishes(target);
    }
    let [loads, fetches] = [loads, fetches].map(|count| count.load(Ordering::Relaxed));
    assert!(loads >= 4 && fetches == loads, "{fetches} of {loads}");
}

#[test]
fn a_window_that_a_page_opens_ends_with_its_sample() {
    let files = Files::new();
    // A lock is held for as long as its window lives.
    let script = format!(
        "if (location.search) navigator.locks.request('window', () => new Promise(() => {{}}));
         else (async () => {{
           const isHeld = async () => (await navigator.locks.query()).held.length > 0;
           if (await isHeld()) performance.mark(':failed', {{detail: 'an earlier window lives'}});
           open('?window', '_blank', 'noopener');
           while (!await isHeld());
           {MARKS}
         }})()"
    );
    let mut lab = Lab::new([target(files.page("page", &script))]);
    for _ in 0..2 {
        lab.assert_finishes(0);
    }
}

#[test]
fn a_page_with_a_worker_is_never_timed_under_a_throttle() {
    let files = Files::new();
    let script = format!(
        "const worker = new Worker(URL.createObjectURL(new Blob(['postMessage(1)'])));
         worker.onmessage = () => {{ worker.terminate(); {MARKS} }}"
    );
    let pages = [files.page("plain", MARKS), files.page("worker", &script)];
    let mut lab = Lab::new(pages.map(target));
    lab.throttle = Some(8.0);
    let refusal = lab.sample(1, "page").unwrap_err();
    assert!(
        matches!(
            refusal,
            SampleError::Unfit {
                needs: Method::Unthrottled,
                ..
            }
        ),
        "{refusal}"
    );
    assert!(lab.sample(0, "page").unwrap().slowdown.is_some());

    lab.method = Method::Unthrottled;
    for target in [0, 1] {
        let sample = lab.sample(target, "page").unwrap();
        assert_eq!(
            (sample.value(Metric::Time), sample.slowdown),
            (Some(25.0), None)
        );
    }
}

#[test]
fn a_urls_credentials_reach_its_server_and_nothing_else() {
    // These are `a@b:s3cret/` and `t0ken:`.
    let users = [
        ("a%40b:s3cret%2F", "YUBiOnMzY3JldC8="),
        ("t0ken", "dDBrZW46"),
    ];
    let origin = serve(move |request| {
        let user = users.iter().position(|user| request.head.contains(user.1));
        match (user, request.path.as_str()) {
            (None, _) => host::response(401, "www-authenticate: Basic realm=x\r\n", ""),
            (Some(user), "/user") => host::response(200, "", &user.to_string()),
            (_, "/broken") => {
                host::page("console.log(document.URL); performance.mark(':start'); null.x")
            }
            _ => host::page(&format!(
                "if ('?' + await (await fetch('user')).text() == location.search) {{ {MARKS} }}
                 else performance.mark(':failed')"
            )),
        }
    });
    let url = |user: usize, path| origin.replace("//", &format!("//{}@", users[user].0)) + path;
    let targets = [url(0, "/?0"), url(1, "/?1"), url(0, "/broken")].map(target);
    let names = format!("{:?}", targets.each_ref().map(|target| target.describe()));
    let mut lab = Lab::new(targets);
    for target in [0, 1, 0] {
        lab.assert_finishes(target);
    }
    let written = format!("{names} {:?}", lab.sample(2, "page"));
    assert_says(&written, "TypeError");
    assert!(
        !written.contains("s3cret") && !written.contains("t0ken"),
        "{written}"
    );
}

#[test]
fn chrome_makes_no_request_of_its_own() {
    let requests = Arc::new(Mutex::new(Vec::new()));
    let seen = requests.clone();
    let proxy = serve(move |request| {
        seen.lock().unwrap().push(request.path);
        host::response(404, "", "")
    });
    let options = Options {
        chrome_args: vec![format!("--proxy-server={proxy}")],
        ..Options::default()
    };
    let files = Files::new();
    // Chrome asks Google about forms, and its other clients start within a few seconds.
    let script = format!(
        "document.body.innerHTML = '<form><input name=email><input type=password></form>';
         setTimeout(() => fetch('http://page.invalid/').catch(() => {{ {MARKS} }}), 3000)"
    );
    Lab::with(options, [target(files.page("page", &script))]).assert_finishes(0);
    let mut requests = requests.lock().unwrap().clone();
    requests.dedup();
    assert_eq!(requests, ["http://page.invalid/"]);
}
