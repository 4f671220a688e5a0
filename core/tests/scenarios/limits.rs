//! Errors while rendering, and how the work grows. All by counts, never by the clock.

use std::rc::Rc;

use planlab_core::scenario::{PlayError, Playback, Scenario, play};
use planlab_core::{Error, MAX_RENDER_DEPTH, Value, Variant};
use serde_json::json;

use crate::generator::read;

#[test]
fn endless_recursion_is_refused() {
    for source in [
        "<Again />",
        "<p><Again /><Again /></p>",
        "{{#if true}}{{again}}{{again}}{{/if}}",
        "{{#each (array 1 2) as |n|}}<Again @n={{n}} />{{/each}}",
        "<Again @n={{concat @n}} ...attributes>{{yield}}</Again>{{@n}}",
        "<Again @n={{@n.a.b.c.d.e.f.g.h}} @m={{hash m=(fn (or @m @n))}} />{{@n}}",
        "{{#let (component \"again\") as |again|}}{{again}}{{/let}}",
    ] {
        for (template, steps) in [
            ("<Again />", json!([])),
            (
                "{{#if this.on}}<Again />{{/if}}",
                json!([[{"set": "on", "to": true}]]),
            ),
        ] {
            let file =
                json!({"template": template, "components": {"Again": source}, "steps": steps});
            for variant in Variant::ALL {
                let error = play(&read(&file), variant).unwrap_err();
                let is_too_deep = matches!(
                    error,
                    PlayError::Render {
                        error: Error::TooDeep { .. } | Error::ChainTooLong,
                        ..
                    }
                );
                assert!(is_too_deep, "{source}: {error}");
            }
        }
    }
}

#[test]
fn recursion_within_the_limit_renders_updates_and_is_freed() {
    // Each level takes a scope and a block.
    let depth = MAX_RENDER_DEPTH / 2 - 10;
    let scenario = read(&json!({
        "template": "<Link @at='' @stop={{this.stop}} @end={{this.end}} />",
        "components": {"Link": "{{#if (neq @at @stop)}}<i><Link @at={{concat @at '.'}} @stop={{@stop}} @end={{or @end @stop}} /></i>{{else}}{{@end}}{{/if}}"},
        "state": {"stop": ".".repeat(depth), "end": "a"},
        "steps": [[{"set": "end", "to": "b"}]],
    }));
    for variant in Variant::ALL {
        let mut playback = Playback::start(&scenario, variant).unwrap();
        playback.step().unwrap();
        assert_eq!(
            playback.frame().html,
            "<i>".repeat(depth) + "b" + &"</i>".repeat(depth)
        );
        assert_eq!(playback.finish().unwrap(), Default::default());
    }
}

#[test]
fn an_error_in_a_helper_leaves_the_engine_usable() {
    let scenario = read(&json!({
        "template": "{{#each this.rows as |row|}}<p title={{fussy row}}><Cell @v={{fussy row}} /></p>{{/each}}{{this.n}}",
        "components": {"Cell": "{{#if @v}}<b {{trace @v}}>{{@v}}</b>{{/if}}"},
        "state": {"rows": ["a"], "n": 1},
        "steps": [
            [{"insert": "rows", "at": 0, "values": ["bad", "c"]}],
            [{"set": "rows.0", "to": "b"}, {"set": "n", "to": 2}],
        ],
    }));
    for variant in Variant::ALL {
        let program = Rc::new(scenario.compile(variant).unwrap());
        let mut playback = Playback::start_with(&scenario, |player| {
            let mut registry = player.registry();
            registry.helper("fussy", |arguments: &[Value], _| {
                match arguments[0].as_str() {
                    Some("bad") => Err(Error::custom("not that one")),
                    _ => Ok(arguments[0].clone()),
                }
            });
            variant.engine(program, &registry)
        })
        .unwrap();
        assert_eq!(
            playback.step().unwrap_err().to_string(),
            "steps[0]: not that one"
        );
        playback.step().unwrap();
        let row = |text| format!(r#"<p title="{text}"><b>{text}</b></p>"#);
        assert_eq!(
            playback.frame().html,
            ["b", "c", "a"].map(row).concat() + "2"
        );
        assert_eq!(playback.finish().unwrap(), Default::default());
    }
}

fn table(rows: usize) -> Scenario {
    let data = |id| json!({"id": id, "label": "row"});
    read(&json!({
        "template": "{{#each this.rows key=\"id\" as |row|}}<Row @row={{row}} @selected={{this.selected}} />{{/each}}",
        "components": {"Row": "<tr class={{if (eq @row.id @selected) \"on\"}} {{trace @row.id}}><td>{{@row.label}}</td></tr>"},
        "state": {"rows": (0..rows).map(data).collect::<Vec<_>>()},
        "steps": [
            [{"set": "rows.7.label", "to": "changed"}],
            [{"set": "selected", "to": 7}],
            [{"swap": "rows", "at": 1, "with": rows - 2}],
            [{"set": "rows", "to": (0..rows).rev().map(data).collect::<Vec<_>>()}],
            [{"remove": "rows", "at": 0, "count": rows / 2}],
            [{"set": "rows", "to": []}],
        ],
    }))
}

/// For the first render and each step: the work done, and what is then alive.
fn costs(rows: usize, variant: Variant) -> Vec<[u64; 4]> {
    let scenario = table(rows);
    let program = Rc::new(scenario.compile(variant).unwrap());
    let engine = |player: &planlab_core::scenario::Player| {
        variant.counting_engine(program, &player.registry())
    };
    let mut playback = Playback::start_with(&scenario, engine).unwrap();
    let mut costs = Vec::new();
    loop {
        let (counts, live) = (
            playback.engine().counts().unwrap(),
            playback.engine().live(),
        );
        let alive = live.blocks + live.node_ids + live.records + live.references;
        costs.push([
            counts.visited + counts.holes,
            counts.tags_validated,
            counts.edits,
            alive as u64,
        ]);
        if !playback.step().unwrap() {
            return costs;
        }
    }
}

#[test]
fn ten_times_the_rows_cost_about_ten_times_as_much_or_less() {
    for variant in Variant::ALL {
        let (few, many) = (costs(200, variant), costs(2000, variant));
        assert!(
            many[0][2] > 9 * few[0][2],
            "the first render's edits are counted"
        );
        for (frame, (few, many)) in few.iter().zip(&many).enumerate() {
            // A list's two ends may cost less than its middle, hence the slack.
            let is_linear = few.iter().zip(many).all(|(few, many)| *many <= 11 * few);
            assert!(
                is_linear,
                "{} at frame {frame}: {few:?}, then {many:?}",
                variant.name()
            );
        }
    }
}
