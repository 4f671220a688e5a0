//! Whatever is within the limits works on an ordinary thread: every part of the engine that
//! recurses is taken as deep as it may go. An overflow would abort the whole test program.

use std::rc::Rc;

use planlab_core::explain::{self, Instance};
use planlab_core::scenario::{MAX_NESTING, PlayError, Playback, Scenario};
use planlab_core::{Error, MAX_RENDER_DEPTH, Object, Program, Registry, Value, Variant};
use serde_json::json;

use crate::generator::read;

/// Rust's default for a spawned thread, stated so that `RUST_MIN_STACK` cannot raise it.
const STACK_BYTES: usize = 2 << 20;

fn on_an_ordinary_thread(test: impl Fn(Variant) + Send) {
    let run = move || Variant::ALL.into_iter().for_each(test);
    let builder = std::thread::Builder::new().stack_size(STACK_BYTES);
    std::thread::scope(|scope| builder.spawn_scoped(scope, run).unwrap().join().unwrap());
}

/// Goes through the bytes that a page would load. Gives each frame's HTML, and dumps the last.
fn play(scenario: &Scenario, variant: Variant, extend: fn(&mut Registry)) -> Vec<String> {
    let bytes = scenario.compile(variant).unwrap().to_bytes();
    let program = Rc::new(Program::from_bytes(&bytes).unwrap());
    assert_eq!(explain::plans(&program).is_some(), variant != Variant::Base);
    assert_eq!(
        explain::plan_json(&program).is_some(),
        variant != Variant::Base
    );
    let start = || {
        let playback = Playback::start_with(scenario, |player| {
            let mut registry = player.registry();
            extend(&mut registry);
            variant.counting_engine(program.clone(), &registry)
        });
        playback.unwrap()
    };
    // An engine may be dropped with no teardown.
    drop(start());

    let mut playback = start();
    let mut frames = vec![playback.frame().html];
    while playback.step().unwrap() {
        frames.push(playback.frame().html);
    }
    let instance = Instance::of(playback.engine()).unwrap();
    assert!(instance.to_string().ends_with(']'));
    assert!(instance.to_json().ends_with([']', '}']));
    drop(instance);
    assert_eq!(playback.finish().unwrap(), Default::default());
    frames
}

/// `C0` to `C{depth - 1}` each invoke the next as `NEXT`, and the last component is `end`.
fn chain(root: &str, link: &str, end: &str, depth: usize) -> Scenario {
    let invoking = |source: &str, level: usize| source.replace("NEXT", &format!("C{level}"));
    let mut scenario = read(&json!({
        "template": invoking(root, 0),
        "state": {"v": "a", "f": {"$assign": "v"}, "upper": {"$helper": "upper"}},
        "steps": [[{"set": "v", "to": "b"}]],
    }));
    let links = (0..depth).map(|level| (format!("C{level}"), invoking(link, level + 1)));
    scenario.components = links.chain([(format!("C{depth}"), end.into())]).collect();
    scenario
}

const ROOT: &str = "<NEXT @v={{this.v}} @f={{this.f}} />";
const DEEPEST: usize = MAX_RENDER_DEPTH - 8;

#[test]
fn components_blocks_and_lists() {
    on_an_ordinary_thread(|variant| {
        for (link, levels) in [
            ("<NEXT @v={{@v}} />", 1),
            ("{{#if @v}}<NEXT @v={{@v}} />{{/if}}", 2),
            ("{{#let @v as |v|}}<NEXT @v={{v}} />{{/let}}", 2),
            (
                "{{#each (array @v) key='@index' as |v|}}<NEXT @v={{v}} />{{/each}}",
                5,
            ),
        ] {
            let scenario = chain(ROOT, link, "{{@v}}", DEEPEST / levels);
            assert_eq!(play(&scenario, variant, |_| ()), ["a", "b"], "{link}");
        }
    });
}

#[test]
fn one_level_too_many_is_refused() {
    on_an_ordinary_thread(|variant| {
        let start = |depth| Playback::start(&chain(ROOT, "<NEXT />", "", depth), variant).map(drop);
        assert!(start(MAX_RENDER_DEPTH - 1).is_ok());
        let error = start(MAX_RENDER_DEPTH).unwrap_err();
        assert!(matches!(
            error,
            PlayError::Render {
                error: Error::TooDeep { .. },
                ..
            }
        ));
    });
}

#[test]
fn yields_and_their_scopes() {
    on_an_ordinary_thread(|variant| {
        let root = "{{#if this.v}}<NEXT as |x|>{{this.v}}{{x}}</NEXT>{{/if}}";
        let link = "<NEXT as |x|>{{yield x}}</NEXT>";
        let scenario = chain(root, link, "{{yield '!'}}", DEEPEST / 2 - 2);
        assert_eq!(play(&scenario, variant, |_| ()), ["a!", "b!"]);

        // A block that outlives its parent holds the last link to all the scopes above it.
        let names: Vec<_> = (0..20).map(|n| format!("p{n}")).collect();
        let (values, names) = ("1 ".repeat(20), names.join(" "));
        let link =
            format!("{{{{#let {values} as |{names}|}}}}<NEXT @v={{{{@v}}}}> </NEXT>{{{{/let}}}}");
        let scenario = chain(ROOT, &link, "{{#if @v}}{{@v}}{{/if}}", DEEPEST / 2);
        assert_eq!(play(&scenario, variant, |_| ()), ["a", "b"]);
    });
}

#[test]
fn chains_of_references_tags_and_values() {
    on_an_ordinary_thread(|variant| {
        for (link, end, expected) in [
            ("<NEXT @v={{concat @v}} />", "{{@v}}", ["a", "b"]),
            ("<NEXT @v={{upper @v}} />", "{{@v}}", ["A", "B"]),
            ("<NEXT @v={{array @v}} />", "{{@v}}", ["a", "b"]),
            (
                "<NEXT @v={{unbound @v.a.b.c}} @w={{@v}} />",
                "{{@v}}",
                ["", ""],
            ),
            ("<NEXT @v={{hash inner=@v}} />", "{{if @v 'y'}}", ["y", "y"]),
            ("<NEXT @v={{if @f @v}} @f={{@f}} />", "{{@v}}", ["a", "b"]),
        ] {
            let scenario = chain(ROOT, link, end, DEEPEST);
            assert_eq!(play(&scenario, variant, |_| ()), expected, "{link}");
        }
    });
}

#[test]
fn chains_of_functions_and_of_currying() {
    on_an_ordinary_thread(|variant| {
        for (first, link, end, expected) in [
            ("this.upper", "fn @f", "{{@f @v}}", ["A", "B"]),
            ("this.upper", "helper @f", "{{@f @v}}", ["A", "B"]),
            (
                "component 'show'",
                "component @f",
                "<@f @v={{@v}} />",
                ["a", "b"],
            ),
            (
                "mut this.v",
                "mut @f",
                "{{@v}}<b {{on 'click' (fn @f 'b')}}></b>",
                ["a<b></b>", "b<b></b>"],
            ),
        ] {
            let root = format!("<NEXT @v={{{{this.v}}}} @f={{{{{first}}}}} />");
            let link = format!("<NEXT @v={{{{@v}}}} @f={{{{{link}}}}} />");
            let mut scenario = chain(&root, &link, end, DEEPEST);
            scenario.components.push(("Show".into(), "{{@v}}".into()));
            if end.contains("click") {
                scenario.script.steps = vec![vec![planlab_core::scenario::Op::Click(0)]];
            }
            assert_eq!(play(&scenario, variant, |_| ()), expected, "{link}");
        }
    });
}

/// Gives every component a `this.v` that reads its `@parent`'s.
fn with_getters(registry: &mut Registry) {
    for level in 0..=DEEPEST {
        registry.component(&format!("C{level}"), |arguments, tracker| {
            let (this, parent) = (Object::empty(), arguments.named("parent", tracker));
            this.define_getter("v", tracker, move |_, tracker| Ok(parent.get("v", tracker)));
            Ok(this.into())
        });
    }
}

#[test]
fn a_chain_of_getters() {
    on_an_ordinary_thread(|variant| {
        let link = "<NEXT @parent={{this}} />";
        let scenario = chain(link, link, "{{this.v}}", DEEPEST);
        assert_eq!(play(&scenario, variant, with_getters), ["a", "b"]);
    });
}

#[test]
fn a_cycle_of_getters_is_refused_even_if_it_branches() {
    on_an_ordinary_thread(|variant| {
        let program = read(&json!({"template": "{{this.again}}"})).compile(variant);
        let mut engine = variant.engine(Rc::new(program.unwrap()), &Registry::new());
        let this = Object::empty();
        this.define_getter("again", engine.tracker(), |this, tracker| {
            this.get("again", tracker);
            Ok::<Value, _>(this.get("again", tracker))
        });
        let rendered = engine.render(this.into(), &mut planlab_core::dom::Deferred);
        assert_eq!(rendered, Err(Error::ChainTooLong));
    });
}

#[test]
fn a_template_at_the_limits_of_its_syntax() {
    let value = format!(
        "{{{{concat {}this.v{}}}}}",
        "(or ".repeat(254),
        ")".repeat(254)
    );
    on_an_ordinary_thread(|variant| {
        for (open, close) in [("{{#if this.v}}", "{{/if}}"), ("<i>", "</i>")] {
            let template = open.repeat(255) + &value + &close.repeat(255);
            let file = json!({"template": template, "state": {"v": "a"}, "steps": [[{"set": "v", "to": "z"}]]});
            let frames = play(&read(&file), variant, |_| ());
            assert!(frames[0].contains('a') && frames[1].contains('z'));
        }
    });
}

#[test]
fn state_at_the_limit_of_a_file() {
    on_an_ordinary_thread(|variant| {
        for (open, close, shown) in [("[", "]", "1"), (r#"{"k":"#, "}", "[object Object]")] {
            let value = open.repeat(MAX_NESTING - 2) + "1" + &close.repeat(MAX_NESTING - 2);
            let file = format!(r#"{{"template": "{{{{this.v}}}}", "state": {{"v": {value}}}}}"#);
            let scenario = Scenario::from_json(&file).unwrap();
            let bytes = postcard::to_vec(&scenario.script).unwrap();
            assert!(postcard::from_bytes(&bytes) == Ok(scenario.script.clone()));
            assert_eq!(play(&scenario, variant, |_| ()), [shown]);
        }
    });
}
