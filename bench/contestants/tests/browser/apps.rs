//! Our variants' and the peers' apps, against the rules of the two suites.

use std::fs;
use std::path::{Path, PathBuf};

use planlab_bench::apps::table::RowSource;
use planlab_bench::catalogue::{RereRun, Shape};
use planlab_browser_runner::{Content, Options, Site};
use planlab_contestants::peers::{self, Peer};
use planlab_contestants::site::{App, variant};
use planlab_core::Variant;
use planlab_rounds::Metric;
use serde_json::json;

use crate::catalogue::prepare;
use crate::support::{Files, Lab, assert_says, target};

/// Every variant's and every peer's site for this app, each with its name.
fn sites(app: App) -> Vec<(&'static str, Site)> {
    let ours = Variant::ALL.map(|variant| variant.name());
    let ours = ours.map(|name| (name, variant::app(name, app).unwrap()));
    let peers = peers::folders().into_iter().map(|name| {
        let cache = Path::new(env!("CARGO_TARGET_TMPDIR")).join("peers");
        let built = name.parse::<Peer>().unwrap().build_in(&cache, |_| {});
        (name, built.unwrap().site(app).unwrap())
    });
    ours.into_iter().chain(peers).collect()
}

/// Writes a site out, and returns the folder of its entry.
fn write_site(site: &Site, root: &Path) -> PathBuf {
    let write = |path: PathBuf, bytes: &[u8]| {
        fs::create_dir_all(path.parent().unwrap()).unwrap();
        fs::write(path, bytes).unwrap();
    };
    for mount in &site.mounts {
        let path = root.join(&mount.path[1..]);
        match &mount.content {
            Content::Bytes(bytes) => write(path, bytes),
            Content::Folder(folder) => {
                let files = fs::read_dir(folder).unwrap().map(|file| file.unwrap());
                for file in files.filter(|file| file.path().is_file()) {
                    write(path.join(file.file_name()), &fs::read(file.path()).unwrap());
                }
            }
        }
    }
    root.join(site.entry[1..].trim_end_matches("index.html"))
}

/// Makes `script` the first module of the page in `folder`.
fn prepend(folder: &Path, script: &str) {
    let index = folder.join("index.html");
    let module = format!("<script type=module>{script}</script><title>");
    let html = fs::read_to_string(&index).unwrap();
    fs::write(index, html.replacen("<title>", &module, 1)).unwrap();
}

fn assert_all_finish(folders: &[PathBuf]) {
    let mut lab = Lab::new(folders.iter().map(target).collect::<Vec<_>>());
    for (index, folder) in folders.iter().enumerate() {
        if let Err(error) = lab.sample(index, "page") {
            panic!("{}: {error:?}", folder.display());
        }
    }
}

/// The page's text before the first write and after each, as bench/ defines the writes.
fn states(run: RereRun) -> Vec<String> {
    let writes = run.writes().into_iter();
    let mut states: Vec<String> = match run {
        RereRun::RenderEffect { .. } => {
            let shown = writes.map(|value| value.to_string());
            ["-1".to_owned()].into_iter().chain(shown).collect()
        }
        RereRun::List { items, .. } => {
            let mut slots = vec!["[undefined]".to_owned(); items];
            let first = slots.concat();
            let shown = writes.map(|slot| {
                slots[slot] = format!("[{slot}]");
                slots.concat()
            });
            [first].into_iter().chain(shown).collect()
        }
        _ => {
            let copies = match run {
                RereRun::FanOut { consumers, .. } => consumers,
                _ => 1,
            };
            let shown = |value| format!("[{value}]").repeat(copies);
            [0].into_iter().chain(writes).map(shown).collect()
        }
    };
    states.dedup();
    states
}

fn require_conformance(folder: &Path, run: RereRun, query: &str) {
    let text_nodes = match run {
        RereRun::FanOut { consumers, .. } => 2 * consumers,
        _ => 2,
    };
    let query = run.query() + query;
    let expected = json!({"query": query, "states": states(run), "textNodesPerState": text_nodes});
    let fixture = include_str!("fixtures/conformance.js");
    prepend(folder, &format!("{fixture} requireConformance({expected})"));
}

#[test]
fn every_rere_app_shows_each_write_that_bench_defines() {
    let (updates, yields) = (30, true);
    let runs = [
        RereRun::OneItem { updates, yields },
        RereRun::RenderEffect { updates },
        RereRun::List {
            items: 20,
            updates: 20,
            random: true,
            yields,
        },
        RereRun::FanOut {
            consumers: 10,
            updates,
            burst: 1,
        },
    ];
    let files = Files::new();
    let mut folders = Vec::new();
    for run in runs {
        for (name, site) in sites(App::Rere(run.app())) {
            let folder = write_site(&site, &files.path(&format!("{name}-{}", run.app())));
            require_conformance(&folder, run, "&yield=macro");
            folders.push(folder);
        }
    }
    assert_all_finish(&folders);
}

#[test]
fn an_app_that_skips_states_does_not_conform() {
    let run = RereRun::OneItem {
        updates: 30,
        yields: false,
    };
    let files = Files::new();
    let site = variant::app("base", App::Rere(run.app())).unwrap();
    let folder = write_site(&site, &files.path("app"));
    require_conformance(&folder, run, "");
    let cause = Lab::new([target(folder)]).wrong(0, "page");
    assert_says(cause, "the states were [0],[29]");
}

#[test]
fn every_dbmon_app_shows_what_its_workers_sent() {
    let files = Files::new();
    let shorten = |(name, site)| {
        let folder = write_site(&site, &files.path(name));
        let harness = folder.join("harness/dbmon-with-chat.js");
        let script = fs::read_to_string(&harness).unwrap();
        assert_says(&script, "WINDOW_MS = 5000");
        fs::write(harness, script.replace("= 5000", "= 200")).unwrap();
        folder
    };
    let sites = sites(App::Rere(RereRun::Dbmon.app()));
    assert_all_finish(&Vec::from_iter(sites.into_iter().map(shorten)));
}

#[test]
fn every_table_app_is_keyed_and_shows_the_rows_that_bench_defines() {
    let rows = RowSource::default().take(2000);
    let rows = json!(Vec::from_iter(
        rows.map(|(id, label)| format!("{id}{label}"))
    ));
    let files = Files::new();
    let (mut apps, mut pages) = (Vec::new(), Vec::new());
    for (name, site) in sites(App::Table) {
        let app = write_site(&site, &files.path(name));
        apps.push(target(&app));
        // The same app as a page that runs itself.
        let html = fs::read_to_string(app.join("index.html")).unwrap();
        let base = format!("<head><base href='{}'>", site.entry);
        let index = format!("{name}/index.html");
        files.write(&index, &html.replacen("<head>", &base, 1));
        let fixture = include_str!("fixtures/labels.js");
        prepend(&files.path(name), &format!("{fixture} requireRows({rows})"));
        pages.push(files.path(name));
    }
    assert_all_finish(&pages);

    // The runner checks keyedness before a target's first table sample.
    let count = apps.len();
    let mut lab = Lab::new(apps);
    for app in 0..count {
        lab.sample(app, "table/select").unwrap();
    }
}

#[test]
fn every_shape_ends_on_its_expected_html() {
    let prepared = |variant: Variant| prepare(variant.name(), &Options::default()).unwrap();
    let mut lab = Lab::new(Variant::ALL.map(prepared));
    for shape in Shape::ALL {
        for variant in 0..Variant::ALL.len() {
            let row = format!("shape/{}", shape.name);
            lab.sample(variant, &row).unwrap();
        }
    }
}

#[test]
fn a_shape_with_other_html_fails() {
    let files = Files::new();
    let site = variant::shape("base", "counter", 3, "<button>Count: 4</button>").unwrap();
    let folder = write_site(&site, &files.path("app"));
    assert_says(Lab::new([target(folder)]).wrong(0, "page"), "Count: 3");
}

#[test]
fn every_variants_table_app_stays_small() {
    let mut lab = Lab::new(Variant::ALL.map(|variant| target(variant.name())));
    for (index, variant) in Variant::ALL.into_iter().enumerate() {
        let sample = lab.sample(index, "load/size").unwrap();
        let kibibytes = sample.value(Metric::Size).unwrap();
        // Room for other versions of rustc. Linking `std` or `core::fmt` again would not fit.
        assert!((20.0..63.0).contains(&kibibytes), "{variant}: {kibibytes}");
    }
}

#[test]
fn listeners_fire_as_the_doms_own_do() {
    let files = Files::new();
    let site = variant::app("base", App::Rere("fan-out")).unwrap();
    let folder = write_site(&site, &files.path("app"));
    let page = format!(
        "<script type=module>
         import {{ Listeners }} from './listeners.js';
         import {{ randomStream }} from './harness/random.js';
         {} requireDomSemantics(Listeners, randomStream)</script>",
        include_str!("fixtures/listeners.js")
    );
    files.write("app/index.html", &page);
    assert_all_finish(&[folder]);
}
