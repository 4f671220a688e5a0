//! `planlab explain` gives the spike's dumps from a template's source.

use serde_json::{Value, json};

use crate::support::Desk;

const COUNTER: &str = r#"<button {{on "click" this.increment}}>Count: {{this.count}}</button>"#;
const COUNTER_WIRE: &str = r#"[[[11,"button"],[4,[38,1],["click",[30,0,["increment"]]],null],[12],[1,"Count: "],[1,[30,0,["count"]]],[13]],[],["button","on"]]"#;

fn explain(desk: &Desk, arguments: &str) -> String {
    desk.run(&format!("planlab explain {arguments}"))
        .exits(0)
        .stdout
        .trim_end()
        .to_owned()
}

fn explain_json(desk: &Desk, arguments: &str) -> Value {
    serde_json::from_str(&explain(desk, &format!("{arguments} --json"))).unwrap()
}

#[test]
fn the_counter_is_the_same_from_a_template_a_scenario_and_a_wire_block() {
    let desk = Desk::new();
    let state = json!({"count": 0, "increment": {"$increment": "count"}});
    desk.write("counter.hbs", &format!("\u{feff}{COUNTER}"));
    desk.write(
        "scenario.json",
        &json!({"template": COUNTER, "state": state}).to_string(),
    );
    desk.write("wire.json", &format!("\u{feff}{COUNTER_WIRE}\r\n"));

    for file in ["counter.hbs", "scenario.json", "wire.json"] {
        assert_eq!(
            explain(&desk, &format!("{file} --show wire --json")),
            COUNTER_WIRE
        );
        let instructions = explain(&desk, &format!("{file} --show instructions"));
        let words = |line: &str| line.split_whitespace().collect::<Vec<_>>().join(" ");
        let lines: Vec<String> = instructions.lines().skip(1).map(words).collect();
        let with_slots = [
            "15 Modifier on 0",
            "18 FlushElement 1",
            "26 InvokeStatic cautious-append 2",
        ];
        assert_eq!([&lines[8], &lines[10], &lines[15]], with_slots);
        assert_eq!((lines.len(), lines[18].as_str()), (19, "30 Return"));

        let all = explain_json(&desk, file);
        let plan = json!({"kinds": [2, 2, 7], "children": [null, null, null], "links": [-1, -1, -1], "size": 3});
        assert_eq!(explain_json(&desk, &format!("{file} --show plan")), plan);
        assert_eq!([&all["plan"], &all["instance"]["plan"]], [&plan, &plan]);

        let slots = &all["instance"]["slots"];
        assert_eq!(
            [&slots[0][0]["$class"], &slots[1]],
            [&json!("UpdateModifierOpcode"), &Value::Null]
        );
        let append = &slots[2]["plan"]["children"][0];
        assert_eq!(
            append["kinds"],
            json!([1, 1, 1, 1, 7, 1, 3, 1, 2, 7, 2, 4, 1])
        );
        assert_eq!(
            append["links"],
            json!([-1, -1, -1, -1, -1, -1, 11, -1, -1, -1, -1, 6, -1])
        );
        let block = &slots[2]["slots"][0]["slots"];
        assert_eq!(
            [&block[0]["$class"], &block[12]["lastValue"]],
            ["AssertFilter", "0"]
        );

        let opcodes = explain_json(&desk, &format!("{file} --show instance --updater base"));
        assert_eq!(
            [&opcodes[0]["$class"], &opcodes[1]["$class"]],
            ["UpdateModifierOpcode", "TryOpcode"]
        );
        assert_eq!(opcodes[1]["children"][1]["$class"], "DynamicTextContent");
    }
}

#[test]
fn an_instance_has_the_one_line_form() {
    let desk = Desk::new();
    let source = "<div class={{this.cls}}>{{this.name}}</div>{{#if this.a}}{{this.b}}{{/if}}";
    desk.write("this.hbs", source);
    desk.write("arguments.hbs", &source.replace("this.", "@"));
    let text = "call[block[leaf - - - - - - - - - - - leaf]]";
    let expected = format!("[leaf {text} block[leaf call[{text}]]]");
    assert_eq!(explain(&desk, "this.hbs --show instance"), expected);
    assert_eq!(explain(&desk, "arguments.hbs --show instance"), expected);
}

#[test]
fn an_apps_template_is_explained_with_its_unknown_names() {
    let desk = Desk::new();
    desk.write("app.hbs", r#"{{#each @rows as |row|}}<UserCard @name={{t row.name}} /><a {{on "click" (fn @pick row)}}></a>{{/each}}"#);
    assert_eq!(
        explain_json(&desk, "app.hbs")["unresolved"]
            .as_array()
            .unwrap()
            .len(),
        2
    );
    desk.run("planlab explain app.hbs")
        .exits(0)
        .says("(unresolved)")
        .says("list[item[");
}

#[test]
fn bad_input_is_named_with_its_place() {
    let desk = Desk::new();
    desk.write("bad.hbs", "<p>\n  {{#if a}}x{{/each}}</p>");
    desk.write(
        "bad.json",
        &json!({"template": "<Row />", "components": {"Row": "<b>\n</i>"}}).to_string(),
    );
    desk.write("wire.json", "[[[99]],[],[]]");
    desk.write("good.hbs", COUNTER);
    desk.run("planlab explain bad.hbs")
        .exits(2)
        .says("bad.hbs:2:")
        .says("{{#if a}}x{{/each}}");
    desk.run("planlab explain bad.json")
        .exits(2)
        .says("bad.json (components.Row):2:1");
    desk.run("planlab compare base plan -w bad.json")
        .exits(2)
        .says("bad.json")
        .says("line 2");
    desk.run("planlab explain wire.json")
        .exits(2)
        .says("wire.json")
        .says("99");
    desk.run("planlab explain absent.hbs")
        .exits(2)
        .says("cannot read absent.hbs");
    desk.run("planlab explain good.hbs --updater base --show plan")
        .exits(2)
        .says("no plans");
}
