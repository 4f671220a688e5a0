//! planlab's own variants, as wasm.

use planlab_browser_runner::Options;
use planlab_contestants::render;
use planlab_core::Variant;
use planlab_core::scenario::Scenario;
use planlab_rounds::{Metric, Part};

use crate::support::{Lab, target};

#[test]
fn a_variant_passes_the_checks_of_each_kind_of_row() {
    let mut lab = Lab::new([target("plan")]);
    for row in ["shape/counter", "rere/list-5pct-async", "table/swap"] {
        assert!(
            lab.sample(0, row).unwrap().value(Metric::Time) > Some(0.0),
            "{row}"
        );
    }
    let [ready, run] = ["memory/ready", "memory/run"].map(|row| lab.sample(0, row).unwrap().parts);
    assert!(ready[&Part::WasmLive] < run[&Part::WasmLive]);
    assert!(run[&Part::WasmLive] < run[&Part::WasmReserved]);
}

#[test]
fn rendering_goes_on_after_a_scenario_that_fails() {
    let scenarios = [
        r#"{"template": "{{#if}}"}"#,
        r#"{"template": "<p>{{this.n}}</p>", "state": {"n": 1}, "steps": [[{"set": "n", "to": 2}]]}"#,
    ];
    let scenarios = scenarios.map(|text| Scenario::from_json(text).unwrap());
    let results = render(Options::default(), Variant::Plan, &scenarios).unwrap();
    assert!(results[0]["error"].is_string());
    assert_eq!(results[1]["frames"][1]["html"], "<p>2</p>");
}

#[test]
fn a_render_at_the_depth_limit_is_updated_in_the_page() {
    // Each level takes a scope and a block, and makes the chain of `@text` one longer.
    let levels = planlab_core::MAX_RENDER_DEPTH / 2 - 4;
    let file = serde_json::json!({
        "template": "<Link @at='' @stop={{this.stop}} @text={{this.text}} />",
        "components": {"Link": "{{#if (eq @at @stop)}}{{@text}}{{else}}<Link @at={{concat @at '.'}} @stop={{@stop}} @text={{upper @text}} />{{/if}}"},
        "state": {"stop": ".".repeat(levels), "text": "a"},
        "steps": [[{"set": "text", "to": "b"}], [{"set": "stop", "to": ""}]],
    });
    let scenarios = [Scenario::from_json(&file.to_string()).unwrap()];
    for variant in Variant::ALL {
        let results = render(Options::default(), variant, &scenarios).unwrap();
        let html = [0, 1, 2].map(|frame| &results[0]["frames"][frame]["html"]);
        assert_eq!(html, ["A", "B", "b"], "{variant}: {}", results[0]["error"]);
    }
}
