//! What routing and evaluating in place could get wrong, against the full walk.

use std::cell::RefCell;
use std::rc::Rc;

use planlab_core::{Array, Object, Registry, Tracker, Value, Variant};

use crate::{Page, object, program, row, rows};

type Write<'a> = &'a dyn Fn(&Object, &Tracker);

/// For the render and each write: the HTML, and the first argument of each call of `echo`.
fn history(variant: Variant, template: &str, writes: &[Write]) -> Vec<(String, Vec<String>)> {
    let state = object([
        ("a", "a".into()),
        ("b", "b".into()),
        ("selected", 0u32.into()),
        ("rows", rows(3).into()),
    ]);
    let calls = Rc::new(RefCell::new(Vec::new()));
    let (mut registry, log) = (Registry::new(), calls.clone());
    registry.helper("echo", move |arguments, tracker| {
        log.borrow_mut().push(format!("{:?}", arguments.first()));
        Ok(match arguments.last() {
            Some(last @ Value::Object(_)) => last.get("label", tracker),
            last => last.cloned().unwrap_or_default(),
        })
    });
    let components = [("Cell", "{{echo @value}}")];
    let program = program(template, &components, variant);
    let mut page = Page::with(variant, program, &registry, &state);
    let mut history = vec![(page.dom.html(), calls.take())];
    for write in writes {
        page.update(|tracker| write(&state, tracker));
        history.push((page.dom.html(), calls.take()));
    }
    history
}

fn agreed_history(template: &str, writes: &[Write]) -> Vec<(String, Vec<String>)> {
    let expected = history(Variant::Base, template, writes);
    for variant in Variant::ALL {
        assert_eq!(
            history(variant, template, writes),
            expected,
            "{variant}: {template}"
        );
    }
    expected
}

fn set(key: &str, value: impl Into<Value>) -> impl Fn(&Object, &Tracker) {
    let value = value.into();
    move |state, tracker| state.set(key, value.clone(), tracker)
}

fn bold(text: &str) -> Value {
    Value::Safe(format!("<b>{text}</b>").into())
}

#[test]
fn a_helper_runs_as_often_under_every_variant() {
    let relabel = |state: &Object, tracker: &Tracker| {
        let row = state.get("rows", tracker).get("1", tracker);
        row.set("label", bold("row"), tracker).unwrap();
    };
    let writes: [Write; 8] = [
        &set("a", "c"),
        &set("b", bold("b")),
        &set("selected", 1u32),
        &set("a", bold("a")),
        &relabel,
        &|state, tracker| state.set("rows", Array::new(vec![row(2), row(0)]).into(), tracker),
        &set("a", "text again"),
        &set("b", "d"),
    ];
    for template in [
        "{{echo}}{{echo this.a}}<p>{{echo this.b}}</p>",
        "{{echo this.a label=this.b}}{{echo 1 2 3 4 this.a}}{{echo label=1 label=this.a}}",
        "{{echo (if this.selected this.a this.b)}}{{echo (echo this.a) this.b}}",
        "{{#if this.selected}}{{echo this.b}}{{/if}}",
        r#"{{#each this.rows key="id" as |row|}}{{echo row}}{{echo (eq row.id this.selected)}}{{/each}}"#,
        "{{#each this.rows as |row|}}<Cell @value={{eq row.id this.selected}} />{{/each}}",
    ] {
        let history = agreed_history(template, &writes);
        assert!(
            history[1..].iter().any(|(_, calls)| !calls.is_empty()),
            "{template}"
        );
    }
}

#[test]
fn a_field_may_become_a_getter_and_a_field_again() {
    let writes: [Write; 5] = [
        &|state, tracker| {
            state.define_getter("a", tracker, |this, tracker| Ok(this.get("b", tracker)))
        },
        &set("b", "c"),
        &set("a", "d"),
        &set("a", bold("e")),
        &set("a", "f"),
    ];
    let history = agreed_history("<p title={{this.a}}>{{this.a}}</p>", &writes);
    assert_eq!(history[2].0, r#"<p title="c">c</p>"#);
    assert_eq!(history[5].0, r#"<p title="f">f</p>"#);
}

#[test]
fn an_instance_may_have_any_number_of_slots() {
    let part = r#"{{echo this.a}}<i title={{this.b}}>{{#if this.selected}}{{this.b}}{{/if}}</i>{{#each this.rows key="id" as |row|}}{{row.label}}{{/each}}"#;
    let relabel = |state: &Object, tracker: &Tracker| {
        let row = state.get("rows", tracker).get("0", tracker);
        row.set("label", "new".into(), tracker).unwrap();
    };
    let writes: [Write; 7] = [
        &set("a", "c"),
        &set("selected", 1u32),
        &set("b", bold("b")),
        &relabel,
        &|state, tracker| state.set("rows", rows(2).into(), tracker),
        &set("a", bold("a")),
        &set("a", false),
    ];
    // Round one level of groups, and round two.
    for parts in [7, 8, 9, 256, 257] {
        let template = format!("{{{{#if this.a}}}}{}{{{{/if}}}}", part.repeat(parts));
        assert_eq!(agreed_history(&template, &writes)[7].0, "<!---->");
    }
}

#[test]
fn a_write_to_one_of_very_many_slots_visits_a_few_groups() {
    let template = format!("{}{{{{this.b}}}}", "{{this.a}}".repeat(5000));
    let state = object([("a", "a".into()), ("b", "b".into())]);
    let mut page = Page::new(Variant::Fused, &template, &state);
    let counts = page.update(|tracker| state.set("b", "c".into(), tracker));
    assert_eq!((counts.visited, counts.edits), (3, 1));
    let instance = page.instance().to_string();
    assert_eq!(instance, format!("[{}]", ["leaf"; 5001].join(" ")));
}

#[test]
fn a_slot_that_is_woken_after_its_turn_is_not_forgotten() {
    // Syncing the inner list routes the helper's write, in the middle of the row's own run.
    let template = "{{#each this.rows as |row|}}{{row.label}}{{touch row}}{{#each row.list}}{{/each}}{{/each}}{{this.end}}";
    let mut registry = Registry::new();
    registry.helper("touch", |arguments, tracker| {
        if arguments[0].get("touches", tracker).to_js_boolean() {
            arguments[0].set("label", "late".into(), tracker)?;
        }
        Ok(Value::Undefined)
    });
    for variant in Variant::ALL {
        let list = rows(1);
        let row = object([("label", "early".into()), ("list", list.clone().into())]);
        let state = object([("rows", Array::new(vec![row.clone().into()]).into())]);
        let mut page = Page::with(variant, program(template, &[], variant), &registry, &state);
        page.update(|tracker| {
            row.set("touches", true.into(), tracker);
            list.extend(vec![crate::row(1)], tracker);
        });
        page.update(|tracker| state.set("end", "!".into(), tracker));
        assert_eq!(page.dom.html().replace("<!---->", ""), "late!", "{variant}");
    }
}

#[test]
fn an_engine_with_a_long_chain_of_unrendered_writes_can_be_dropped() {
    let rows = rows(50_000);
    let state = object([("rows", rows.clone().into())]);
    let template = "{{#each this.rows as |row|}}{{row.label}}{{/each}}";
    let Page {
        engine, tracker, ..
    } = Page::new(Variant::Fused, template, &state);
    for row in rows.items(&tracker).iter() {
        row.set("label", Value::Null, &tracker).unwrap();
    }
    assert!(engine.is_dirty());
    drop((engine, state, rows, tracker));
}
