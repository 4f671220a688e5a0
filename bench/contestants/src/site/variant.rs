//! The sites of our own variants. Templates are compiled here, so no page holds a compiler.

use planlab_bench::apps::Shape;
use planlab_bench::templates;
use planlab_core::Variant;
use planlab_core::scenario::{Scenario, Script};
use serde_json::{Value, json};

use super::{App, Mount, Phase, Site, SiteError, embedded};

/// What `host/load.js` fetches: a compiled program, or the player's playlist.
const PROGRAM: &str = "program.bin";

/// An app on one of our variants, named as by `Variant::name`.
pub fn app(variant: &str, app: App) -> Result<Site, SiteError> {
    let mut modules = modules(variant, app == App::Table)?;
    modules.push(app_program(variant, app.name())?);
    let script = match app {
        // The table's harness only makes the peers' rows. A variant's come from its wasm.
        App::Table => "import mount from './table.js';
mount(document.getElementById('main'));"
            .into(),
        App::Rere(_) => app.harness_script(),
    };
    super::app(variant, app, &script, modules)
}

/// A `shape/` workload, such as `select-eq`, at a size.
///
/// The page runs itself as a rere app does, and takes no query. It compares its HTML with
/// `expected_html` after the time that it gives to `:done`, so the check is outside the sample.
pub fn shape(
    variant: &str,
    shape: &str,
    size: usize,
    expected_html: &str,
) -> Result<Site, SiteError> {
    let known = Shape::named(shape).ok_or_else(|| SiteError::Missing(shape.to_owned()))?;
    let job = json!({
        "variant": variant,
        "shape": shape,
        "size": size,
        "steps": (known.steps)(size),
        "clicks": known.clicks,
        "expectedHtml": expected_html,
    });
    player("timeShape", &job, app_program(variant, shape)?)
}

/// One phase of a scenario, timed and checked as by [`shape`].
/// `expected_html` is that of the last frame of the phase.
pub fn scenario(
    variant: &str,
    scenario: &Scenario,
    phase: Phase,
    expected_html: &str,
) -> Result<Site, SiteError> {
    let compiled = entry(parse(variant)?, scenario).map_err(SiteError::Compile)?;
    let job = json!({
        "variant": variant,
        "updates": phase == Phase::Update,
        "expectedHtml": expected_html,
    });
    player("timeScenario", &job, playlist(&[Ok(compiled)]))
}

/// Plays all the scenarios in one load, between `:start` and `:done`.
///
/// The `detail` of `:done` is a JSON string: an array with one `{"frames": [...]}` or
/// `{"error": "..."}` for each scenario, in order.
pub fn render(variant: &str, scenarios: &[Scenario]) -> Result<Site, SiteError> {
    let parsed = parse(variant)?;
    let entries: Vec<_> = scenarios.iter().map(|s| entry(parsed, s)).collect();
    let job = json!({ "variant": variant });
    player("renderAll", &job, playlist(&entries))
}

/// A page that calls a function of `host/player/main.js` with the job.
fn player(function: &str, job: &Value, program: Mount) -> Result<Site, SiteError> {
    let mut modules = modules("player", false)?;
    // A file of its own, since it holds the user's text.
    modules.extend([
        Mount::bytes("job.json", job.to_string().into_bytes()),
        program,
    ]);
    let script = format!(
        "import {{ settled }} from './harness/timing.js';\n\
         import {{ {function} }} from './player/main.js';\n\
         const job = await fetch('job.json').then((response) => response.json());\n\
         {function}(document.getElementById('main'), job, settled);"
    );
    Ok(super::page("/", "", &script, modules))
}

fn parse(variant: &str) -> Result<Variant, SiteError> {
    variant
        .parse()
        .map_err(|_| SiteError::Missing(variant.to_owned()))
}

/// A binary of the page's crate, and the JavaScript that drives it.
fn modules(binary: &str, is_table: bool) -> Result<Vec<Mount>, SiteError> {
    let mut mounts = embedded::mounts("page/host/", "");
    let folder = if is_table { "wasm/table" } else { "wasm" };
    for file in ["engine.js", "engine_bg.wasm"] {
        let bytes = embedded::file(&format!("{folder}/{binary}/{file}"));
        let bytes = bytes.ok_or_else(|| SiteError::Missing(binary.to_owned()))?;
        mounts.push(Mount::bytes(file, bytes));
    }
    Ok(mounts)
}

fn app_program(variant: &str, app: &str) -> Result<Mount, SiteError> {
    let templates = templates::named(app).ok_or_else(|| SiteError::Missing(app.to_owned()))?;
    let program = templates.compile(parse(variant)?);
    let program = program.map_err(|error| SiteError::Compile(error.to_string()))?;
    Ok(Mount::bytes(PROGRAM, program.to_bytes()))
}

/// A scenario's program and script, or why it does not compile, as the player reads it.
type Entry<'a> = Result<(Vec<u8>, &'a Script), String>;

fn entry(variant: Variant, scenario: &Scenario) -> Entry<'_> {
    let program = scenario.compile(variant).map_err(|e| e.to_string())?;
    Ok((program.to_bytes(), &scenario.script))
}

fn playlist(entries: &[Entry]) -> Mount {
    let bytes = postcard::to_vec(entries).expect("plain data has a postcard form");
    Mount::bytes(PROGRAM, bytes)
}
