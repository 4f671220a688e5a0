//! Helpers, modifiers, getters and stateful components that a Rust caller supplies.

use std::rc::Rc;

use planlab_core::compiler::{CompileError, compile};
use planlab_core::memory_dom::MemoryDom;
use planlab_core::syntax::precompile;
use planlab_core::{
    Arguments, Element, Error, Modifier, Object, Registry, Tracker, Value, Variant,
};

use crate::{Page, object, program, rows};

#[test]
fn each_instance_of_a_component_has_its_own_state() {
    let mut registry = Registry::new();
    registry.component("Counter", |arguments, tracker| {
        let state = object([("count", 0u32.into())]);
        let (arguments, this) = (arguments.clone(), Rc::downgrade(&state));
        state.define_getter("total", tracker, move |this, tracker| {
            let numbers = [
                this.get("count", tracker),
                arguments.named("start", tracker),
            ];
            Ok(numbers
                .iter()
                .filter_map(Value::as_number)
                .sum::<f64>()
                .into())
        });
        let increment = Value::function(move |_, tracker| {
            let this = this.upgrade().unwrap();
            this.set(
                "count",
                (this.get("count", tracker).as_number().unwrap() + 1.0).into(),
                tracker,
            );
            Ok(Value::Undefined)
        });
        state.set("increment", increment, tracker);
        Ok(state.into())
    });
    let components = [(
        "Counter",
        r#"<b {{on "click" this.increment}}>{{this.total}}</b>"#,
    )];
    for variant in Variant::ALL {
        let state = object([("start", 10u32.into())]);
        let program = program(
            r#"<Counter @start={{this.start}} />{{component "counter" start=1}}"#,
            &components,
            variant,
        );
        let mut page = Page::with(variant, program, &registry, &state);
        page.click(0);
        assert_eq!(page.dom.html(), "<b>11</b><b>1</b>", "{variant}");
        page.update(|tracker| state.set("start", 20u32.into(), tracker));
        page.click(1);
        assert_eq!(page.dom.html(), "<b>21</b><b>2</b>", "{variant}");
    }
}

#[test]
fn a_helper_gets_named_arguments_last() {
    let mut registry = Registry::new();
    registry.helper("wrap", |values, tracker| {
        let mark = values[1].get("in", tracker).to_text(tracker);
        Ok(format!("{mark}{}{mark}", values[0].to_text(tracker)).into())
    });
    for variant in Variant::ALL {
        let state = object([("mark", "*".into())]);
        let mut page = Page::with(
            variant,
            program("{{wrap 'a' in=this.mark}}", &[], variant),
            &registry,
            &state,
        );
        page.update(|tracker| state.set("mark", "_".into(), tracker));
        assert_eq!(page.dom.html(), "_a_", "{variant}");
    }
}

/// Writes its first argument to the property that its second names, on its third.
struct Assign;

impl Modifier for Assign {
    fn install(
        &mut self,
        element: &mut Element,
        arguments: &Arguments,
        tracker: &Tracker,
    ) -> Result<(), Error> {
        let [value, key, target] = [0, 1, 2].map(|index| arguments.at(index, tracker));
        element.set_attribute("data-value", Some(&value.to_text(tracker)));
        target.set(&key.to_text(tracker), value, tracker)
    }
}

#[test]
fn what_a_modifier_writes_is_rendered_before_the_call_returns() {
    let mut registry = Registry::new();
    registry.modifier("assign", || Assign);
    for variant in Variant::ALL {
        let state = object([("a", "1".into())]);
        let program = program("{{this.b}}<i {{assign this.a 'b' this}}></i>", &[], variant);
        let mut page = Page::with(variant, program, &registry, &state);
        assert_eq!(page.dom.html(), r#"1<i data-value="1"></i>"#, "{variant}");
        page.update(|tracker| state.set("a", "2".into(), tracker));
        assert_eq!(page.dom.html(), r#"2<i data-value="2"></i>"#, "{variant}");
    }
}

#[test]
fn modifiers_that_never_settle_are_stopped() {
    let mut registry = Registry::new();
    registry.modifier("assign", || Assign);
    let template = "<i {{assign this.a 'b' this}}></i><i {{assign (not this.b) 'a' this}}></i>";
    for variant in Variant::ALL {
        let mut engine = variant.engine(program(template, &[], variant), &registry);
        let result = engine.render(object([("a", true.into())]).into(), &mut MemoryDom::new());
        assert_eq!(result, Err(Error::Unsettled(1000)), "{variant}");
    }
}

#[test]
fn a_helper_that_writes_to_the_list_being_rendered_causes_no_panic() {
    for variant in Variant::ALL {
        let rows = rows(3);
        let mut registry = Registry::new();
        let shrinking = rows.clone();
        registry.helper("shrink", move |_, tracker| {
            let length = shrinking.len(tracker);
            shrinking.splice(
                length.saturating_sub(1).max(1)..length.max(1),
                vec![],
                tracker,
            )?;
            Ok(Value::Undefined)
        });
        let state = object([("rows", rows.clone().into())]);
        let template = "{{#each this.rows as |row|}}{{row.id}}{{unbound (shrink)}}{{/each}}";
        let mut page = Page::with(variant, program(template, &[], variant), &registry, &state);
        page.update(|tracker| {
            rows.splice(0..0, (5..9).map(crate::row).collect(), tracker)
                .unwrap()
        });
        page.update(|tracker| {
            rows.splice(0..rows.len(tracker), vec![crate::row(4)], tracker)
                .unwrap()
        });
        assert_eq!(page.dom.html(), "4", "{variant}");
    }
}

#[test]
fn a_program_for_another_updater_is_refused() {
    let mut engine = Variant::Plan.engine(program("a", &[], Variant::Base), &Registry::new());
    assert_eq!(
        engine.render(Object::empty().into(), &mut MemoryDom::new()),
        Err(Error::WrongProgram)
    );
}

#[test]
fn the_compiler_refuses_clashing_names_and_endless_paths() {
    let empty = precompile("").unwrap();
    let clash = compile(
        &empty,
        &[("UserCard", empty.clone()), ("user-card", empty.clone())],
        Variant::Plan,
    );
    assert_eq!(
        clash.err(),
        Some(CompileError::DuplicateComponent("user-card".into()))
    );
    let long = precompile(&format!("{{{{this{}}}}}", ".a".repeat(256))).unwrap();
    for variant in Variant::ALL {
        let error = compile(&empty, &[("Long", long.clone())], variant)
            .err()
            .unwrap();
        assert_eq!(
            error.to_string(),
            "the component `Long` has a path with 256 parts; the limit is 255"
        );
    }
}

#[test]
fn a_recursion_that_doubles_a_string_is_stopped() {
    let components = [(
        "Again",
        "{{#if @text}}<Again @text={{concat @text @text}} />{{/if}}",
    )];
    for variant in Variant::ALL {
        let mut engine = variant.engine(
            program("<Again @text='a' />", &components, variant),
            &Registry::new(),
        );
        assert_eq!(
            engine.render(Object::empty().into(), &mut MemoryDom::new()),
            Err(Error::StringTooLong)
        );
    }
}

#[test]
fn a_helper_that_replaces_a_built_in_runs_equally_often_under_every_variant() {
    let template = "{{#if (eq this.a 1)}}y{{else}}n{{/if}}<p title={{eq this.a 2}}>{{eq this.a 3}}</p>{{this.b}}";
    for variant in Variant::ALL {
        let calls = Rc::new(std::cell::Cell::new(0));
        let (mut registry, counter) = (Registry::new(), calls.clone());
        registry.helper("eq", move |values, _| {
            counter.set(counter.get() + 1);
            Ok((values[0].as_number() < values[1].as_number()).into())
        });
        let state = object([("a", 0.0.into()), ("b", "".into())]);
        let mut page = Page::with(variant, program(template, &[], variant), &registry, &state);
        assert_eq!(
            (calls.take(), &*page.dom.text_content()),
            (3, "ytrue"),
            "{variant}"
        );
        page.update(|tracker| state.set("a", 3.0.into(), tracker));
        assert_eq!(
            (calls.take(), &*page.dom.text_content()),
            (3, "nfalse"),
            "{variant}"
        );
        page.update(|tracker| state.set("b", "!".into(), tracker));
        assert_eq!(calls.take(), 0, "{variant}");
    }
}

#[test]
fn a_modifier_named_on_replaces_the_built_in_only_where_a_string_names_it() {
    struct Mark;
    impl Modifier for Mark {
        fn install(
            &mut self,
            element: &mut Element,
            _: &Arguments,
            _: &Tracker,
        ) -> Result<(), Error> {
            element.set_attribute("own", Some(""));
            Ok(())
        }
    }
    let template = "<a {{on 'click' this.f}}></a><b {{(modifier 'on') 'click' this.f}}></b>";
    for variant in Variant::ALL {
        let mut registry = Registry::new();
        registry.modifier("on", || Mark);
        let state = object([("f", Value::function(|_, _| Ok(Value::Undefined)))]);
        let page = Page::with(variant, program(template, &[], variant), &registry, &state);
        assert_eq!(page.dom.html(), r#"<a></a><b own=""></b>"#);
        assert_eq!(page.dom.census().listeners, 1);
    }
}
