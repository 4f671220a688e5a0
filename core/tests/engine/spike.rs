//! Every dump in the description of the spike (emberjs/ember.js pull request 21616), from source.

use planlab_core::syntax::precompile;
use planlab_core::{Program, Registry, Value, Variant, explain};
use serde_json::{Value as Json, json};

use crate::{Page, object, program};

const COUNTER: &str = r#"<button {{on "click" this.increment}}>Count: {{this.count}}</button>"#;

fn counter(variant: Variant) -> Page {
    let increment = Value::function(|_, _| Ok(Value::Undefined));
    Page::new(
        variant,
        COUNTER,
        &object([("count", 0u32.into()), ("increment", increment)]),
    )
}

fn counter_plan() -> Json {
    json!({"kinds": [2, 2, 7], "children": [null, null, null], "links": [-1, -1, -1], "size": 3})
}

fn append_block_plan() -> Json {
    json!({
        "kinds": [1, 1, 1, 1, 7, 1, 3, 1, 2, 7, 2, 4, 1],
        "children": [null, null, null, null, null, null, null, null, null, null, null, null, null],
        "links": [-1, -1, -1, -1, -1, -1, 11, -1, -1, -1, -1, 6, -1],
        "size": 13
    })
}

fn append_plan() -> Json {
    json!({"kinds": [5], "children": [append_block_plan()], "links": [-1], "size": 1})
}

fn modifier() -> Json {
    json!({"$class": "UpdateModifierOpcode", "lastUpdated": 1, "tag": "<MonomorphicTagImpl>", "modifier": "<Object>"})
}

fn assert_filter() -> Json {
    json!({"$class": "AssertFilter", "last": 2, "ref": "<ReferenceImpl>"})
}

fn text() -> Json {
    json!({"$class": "DynamicTextContent", "node": "<Text>", "reference": "<ReferenceImpl>", "lastValue": "0"})
}

#[test]
fn wire_format() {
    assert_eq!(
        precompile(COUNTER).unwrap().to_json(),
        r#"[[[11,"button"],[4,[38,1],["click",[30,0,["increment"]]],null],[12],[1,"Count: "],[1,[30,0,["count"]]],[13]],[],["button","on"]]"#
    );
}

#[test]
fn nineteen_instructions_with_addresses_and_slots() {
    let expected = r#"addr  instruction                     slot
 0    PutComponentOperations
 1    OpenElement "button"
 3    PushFrame
 4    Primitive
 6    PrimitiveReference
 7    GetVariable 0
 9    GetProperty "increment"
11    PushArgs
15    Modifier on                     0
17    PopFrame
18    FlushElement                    1
19    Text "Count: "
21    PushFrame
22    GetVariable 0
24    GetProperty "count"
26    InvokeStatic cautious-append    2
28    PopFrame
29    CloseElement
30    Return
"#;
    assert_eq!(
        explain::instructions(&program(COUNTER, &[], Variant::Plan), &Registry::new()),
        expected
    );
}

#[test]
fn plans_of_the_counter_and_the_append_routine() {
    let program = program(COUNTER, &[], Variant::Plan);
    assert_eq!(explain::plan_json(&program), Some(counter_plan()));
    assert_eq!(
        explain::routine_plan_json(&program, "cautious-append"),
        Some(append_plan())
    );
}

#[test]
fn opcode_list_instance() {
    let block = json!({
        "$class": "TryOpcode", "type": "try", "state": "<Closure>", "bounds": "<ResettableBlockImpl>",
        "children": [assert_filter(), text()]
    });
    assert_eq!(
        counter(Variant::Base).instance().to_json(),
        json!([modifier(), block]).to_string()
    );
}

#[test]
fn plan_instance() {
    let block = json!({
        "$class": "TryOpcode", "type": "try", "state": "<Closure>", "bounds": "<ResettableBlockImpl>",
        "plan": append_block_plan(),
        "slots": [assert_filter(), null, null, null, null, null, null, null, null, null, null, null, text()]
    });
    assert_eq!(
        counter(Variant::Plan).instance().to_json(),
        json!({"plan": counter_plan(), "slots": [[modifier()], null, {"plan": append_plan(), "slots": [block]}]}).to_string()
    );
}

#[test]
fn one_line_form() {
    let template = "<div class={{this.cls}}>{{this.name}}</div>{{#if this.a}}{{this.b}}{{/if}}";
    let line = |variant| {
        let state = object([
            ("cls", "c".into()),
            ("name", "n".into()),
            ("a", true.into()),
            ("b", "b".into()),
        ]);
        Page::new(variant, template, &state).instance().to_string()
    };
    assert_eq!(
        line(Variant::Plan),
        "[leaf call[block[leaf - - - - - - - - - - - leaf]] block[leaf call[call[block[leaf - - - - - - - - - - - leaf]]]]]"
    );
    assert_eq!(
        line(Variant::Base),
        "[leaf block[leaf leaf] block[leaf block[leaf leaf]]]"
    );
    assert_eq!(
        line(Variant::Sparse),
        "[leaf call[block[leaf leaf]] block[leaf call[call[block[leaf leaf]]]]]"
    );
    assert_eq!(line(Variant::Fused), "[leaf leaf block[leaf leaf]]");
}

#[test]
fn an_item_ends_with_its_own_marker_and_has_its_own_plan() {
    let program = program(
        "{{#each this.rows as |row|}}{{row}}{{/each}}",
        &[],
        Variant::Plan,
    );
    assert!(explain::instructions(&program, &Registry::new()).contains("EndItem"));
    let block = &explain::plan_json(&program).unwrap()["children"][0];
    assert_eq!(block["kinds"], json!([1, 6]));
    assert_eq!(block["children"][1]["kinds"], json!([7]));
}

/// The spike sized its table for the largest program, and lost 4 MB of ready memory.
#[test]
fn the_side_table_is_as_large_as_the_program_and_no_larger() {
    let small = program(COUNTER, &[], Variant::Plan);
    let large = program(&COUNTER.repeat(1000), &[], Variant::Plan);
    let loaded = Program::from_bytes(&small.to_bytes()).unwrap();
    for program in [&*small, &*large, &loaded] {
        assert_eq!(program.side_table_bytes(), 4 * program.heap_len());
    }
    assert!(
        small.side_table_bytes() < 2048,
        "{}",
        small.side_table_bytes()
    );
    assert_eq!(large.heap_len() - small.heap_len(), 999 * 30);
    assert_eq!(program(COUNTER, &[], Variant::Base).side_table_bytes(), 0);
}

#[test]
fn a_program_reads_back_whole_and_any_part_of_one_is_refused() {
    let source = r#"{{#each this.rows as |row|}}<a href={{row.url}} class={{if (eq row this.it) "é" 1.5}}><Row @a={{null}} /></a>{{/each}}"#;
    let bytes = program(source, &[("Row", "{{yield}}")], Variant::Fused).to_bytes();
    assert_eq!(Program::from_bytes(&bytes).unwrap().to_bytes(), bytes);
    for length in 0..bytes.len() {
        assert!(Program::from_bytes(&bytes[..length]).is_err(), "{length}");
    }
    assert!(Program::from_bytes(&[0xff; 64]).is_err());
}

#[test]
fn names_that_nothing_supplies_are_marked() {
    let program = program(
        r#"<Missing /><Row /><p {{focus}}>{{t "a"}}</p>"#,
        &[("Row", "")],
        Variant::Plan,
    );
    assert_eq!(
        explain::unresolved(&program, &Registry::new()),
        ["focus", "missing", "t"]
    );
    let listing = explain::instructions(&program, &Registry::new());
    assert!(
        listing.contains("Helper t (unresolved)")
            && listing.contains("PushComponentDefinition row\n"),
        "{listing}"
    );
}
