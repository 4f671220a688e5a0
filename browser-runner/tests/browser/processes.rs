//! Nothing outlives a run, two runs don't meet, and the browser may be on another host.

use std::fs;
use std::io::{BufRead, BufReader};
use std::os::unix::process::CommandExt;
use std::path::Path;
use std::process::{Child, Command, Stdio};
use std::time::Duration;

use planlab_browser_runner::{BrowserExecutor, Options};
use planlab_rounds::{Metric, Part};
use rustix::process::{Pid, Signal, kill_process_group};

use crate::support::{Files, Lab, MARKS, assert_says, target};

/// Not a test: the run that `nothing_outlives_a_run` starts. It ends when its stdin does.
#[test]
#[ignore = "started by another test"]
fn a_run_that_waits() {
    let Some(page) = std::env::var_os("PLANLAB_TEST_PAGE") else {
        return;
    };
    let mut lab = Lab::new([target(page)]);
    lab.sample(0, "page").unwrap();
    println!("\nsampled");
    std::io::stdin().lines().next();
}

fn start_run(files: &Files, temporary: &Path) -> Child {
    let page = files.page("page", MARKS);
    fs::create_dir(temporary).unwrap();
    let mut run = Command::new(std::env::current_exe().unwrap())
        .args([
            "--exact",
            "processes::a_run_that_waits",
            "--ignored",
            "--nocapture",
        ])
        .env("PLANLAB_TEST_PAGE", page)
        .env("TMPDIR", temporary)
        .env("HOME", files.path("home"))
        .env_remove("XDG_CACHE_HOME")
        .stdin(Stdio::piped())
        .stdout(Stdio::piped())
        .process_group(0)
        .spawn()
        .unwrap();
    let mut lines = BufReader::new(run.stdout.as_mut().unwrap()).lines();
    assert!(lines.any(|line| line.unwrap() == "sampled"));
    run
}

/// The processes whose arguments or environment name `temporary`, and the files in it.
fn traces_of(temporary: &Path) -> usize {
    let temporary = &temporary.canonicalize().unwrap();
    let names_it = |file| {
        fs::read(file)
            .is_ok_and(|text| String::from_utf8_lossy(&text).contains(temporary.to_str().unwrap()))
    };
    let processes = fs::read_dir("/proc")
        .unwrap()
        .flatten()
        .map(|entry| entry.path());
    let alive = processes
        .filter(|process| names_it(process.join("cmdline")) || names_it(process.join("environ")));
    alive.count() + fs::read_dir(temporary).unwrap().count()
}

/// A process that was told to end takes a moment to do so.
#[track_caller]
fn assert_soon(holds: impl Fn() -> bool) {
    let after_a_pause = |_| {
        std::thread::sleep(Duration::from_millis(100));
        holds()
    };
    assert!((0..300).any(after_a_pause));
}

#[test]
fn nothing_outlives_a_run() {
    let files = Files::new();
    let (first, second) = (files.path("page/../short"), files.path(&"long".repeat(25)));
    let (mut killed, mut other) = (start_run(&files, &first), start_run(&files, &second));
    assert!(traces_of(&first) > 3);

    kill_process_group(Pid::from_child(&killed), Signal::KILL).unwrap();
    killed.wait().unwrap();
    assert_soon(|| traces_of(&first) == 0);

    assert!(traces_of(&second) > 3);
    assert!(other.wait().unwrap().success());
    assert_soon(|| traces_of(&second) == 0);
    assert!(!files.path("home/.cache").exists());
}

/// A chromedriver in a network namespace of its own, at the far end of a virtual cable.
struct OtherHost {
    namespace: String,
    near: String,
    far: String,
    driver: Option<Child>,
}

impl OtherHost {
    /// Gives nothing without the right to make a namespace.
    fn start(temporary: &Path) -> Option<Self> {
        let id = std::process::id();
        // A /30 of the range that is set aside for benchmarks.
        let address = |host| format!("198.18.{}.{}", id / 64 % 256, id % 64 * 4 + host);
        let (namespace, near, far) = (format!("planlab{id}"), address(1), address(2));
        ip(&format!("netns add {namespace}")).then_some(())?;
        let mut host = Self {
            namespace,
            near,
            far,
            driver: None,
        };
        let Self {
            namespace,
            near,
            far,
            ..
        } = &host;
        for command in [
            format!("link add {namespace} type veth peer name far netns {namespace}"),
            format!("address add {near}/30 dev {namespace}"),
            format!("link set {namespace} up"),
            format!("-n {namespace} address add {far}/30 dev far"),
            format!("-n {namespace} link set far up"),
            format!("-n {namespace} link set lo up"),
        ] {
            ip(&command).then_some(())?;
        }
        let mut driver = Command::new("ip")
            .args([
                "netns",
                "exec",
                namespace,
                "chromedriver",
                "--port=4444",
                "--url-base=wd/hub",
            ])
            .arg(format!("--allowed-ips={near}"))
            .env("TMPDIR", temporary)
            .env("XDG_CONFIG_HOME", temporary)
            .stdout(Stdio::piped())
            .stderr(Stdio::null())
            .process_group(0)
            .spawn()
            .unwrap();
        let mut lines = BufReader::new(driver.stdout.as_mut().unwrap()).lines();
        assert!(lines.any(|line| line.unwrap().contains("started successfully")));
        host.driver = Some(driver);
        Some(host)
    }
}

impl Drop for OtherHost {
    fn drop(&mut self) {
        if let Some(driver) = &mut self.driver {
            kill_process_group(Pid::from_child(driver), Signal::KILL).unwrap();
            driver.wait().unwrap();
        }
        ip(&format!("netns delete {}", self.namespace));
    }
}

fn ip(command: &str) -> bool {
    let output = Command::new("ip").args(command.split(' ')).output();
    output.is_ok_and(|output| output.status.success())
}

#[test]
fn a_browser_on_another_host_reaches_the_pages_only_with_listen() {
    let (files, temporary) = (Files::new(), Files::new());
    let Some(host) = OtherHost::start(&temporary.path("")) else {
        eprintln!("not run: making a network namespace takes root and iproute2");
        return;
    };
    files.table_app("non-keyed/app", "wasm");
    let targets = [
        target(files.page("page", MARKS)),
        target(files.path("frameworks/non-keyed/app")),
    ];
    let mut options = Options {
        webdriver: format!("http://{}:4444/wd/hub", host.far).parse().ok(),
        ..Options::default()
    };
    let refusal = |options: &Options| {
        let started = BrowserExecutor::start(options.clone(), targets.to_vec(), Vec::new());
        started.err().unwrap()
    };
    // That Chrome runs as root, as this test does, and keeps its sandbox all the same.
    assert_says(refusal(&options), "gave no session");
    options.chrome_args.push("--no-sandbox".into());
    assert_says(refusal(&options), "--listen");

    options.listen = host.near.parse().ok();
    let mut lab = Lab::with(options, targets);
    let page = lab.sample(0, "page").unwrap();
    assert_eq!(
        (page.value(Metric::Time), page.timer_step),
        (Some(25.0), Some(0.005))
    );
    assert_eq!(
        lab.sample(1, "memory/ready").unwrap().parts[&Part::WasmReserved],
        32.0
    );
    assert!(lab.sample(1, "table/select").unwrap().value(Metric::Script) > Some(0.0));

    let has_browser = || {
        let pids = Command::new("ip")
            .args(["netns", "pids", &host.namespace])
            .output()
            .unwrap();
        let is_browser = |pid| {
            fs::read_to_string(format!("/proc/{pid}/cmdline"))
                .is_ok_and(|line| line.contains("--remote-debugging-port"))
        };
        String::from_utf8_lossy(&pids.stdout)
            .lines()
            .any(is_browser)
    };
    assert!(has_browser());
    drop(lab);
    assert_soon(|| !has_browser());
}
