//! Guards each variant's idea with counts of its work, which no machine's speed can move.

use std::cell::Cell;
use std::rc::Rc;

use planlab_core::{Array, Counts, Lowering, Object, Registry, Value, Variant};

use crate::{Page, object, program, row, rows};

const TABLE: &str = r#"{{#each this.rows key="id" as |row|}}<tr class={{if (eq row.id this.selected) "danger"}}><td>{{row.id}}</td><td><a {{on "click" (fn this.select row)}}>{{row.label}}</a></td></tr>{{/each}}"#;
const ROUTED: [Variant; 2] = [Variant::Sparse, Variant::Fused];

fn table(variant: Variant, count: usize) -> (Page, Rc<Object>, Rc<Array>) {
    let rows = rows(count);
    let state = object([("rows", rows.clone().into()), ("selected", 0u32.into())]);
    (Page::new(variant, TABLE, &state), state, rows)
}

fn relabel(variant: Variant, count: usize) -> Counts {
    let (mut page, _, rows) = table(variant, count);
    page.update(|tracker| {
        rows.get(count / 2, tracker)
            .set("label", "new".into(), tracker)
            .unwrap()
    })
}

#[test]
fn a_full_walk_visits_every_record_and_plan_steps_over_its_holes() {
    // The root's block, assertion and list. For a row: its item, class, modifier, and two texts of 3.
    let base = relabel(Variant::Base, 100);
    assert_eq!((base.visited, base.holes, base.edits), (3 + 100 * 9, 0, 1));
    // Also a call for the row's body and for each text. Holes: 11 a text, and one `FlushElement`.
    let plan = relabel(Variant::Plan, 100);
    assert_eq!(
        (plan.visited, plan.holes, plan.edits),
        (3 + 100 * 12, 100 * 23, 1)
    );
}

#[test]
fn sub_plans_alone_remove_the_holes_of_untaken_clauses() {
    let rows = rows(100);
    let state = object([("rows", rows.clone().into())]);
    let mut page = Page::with(
        Variant::Plan,
        program(TABLE, &[], Lowering::ClausePlans),
        &Registry::new(),
        &state,
    );
    let counts = page.update(|tracker| {
        rows.get(50, tracker)
            .set("label", "new".into(), tracker)
            .unwrap()
    });
    assert_eq!(
        (counts.visited, counts.holes, counts.edits),
        (3 + 100 * 12, 100, 1)
    );
}

#[test]
fn a_routed_write_costs_the_same_however_long_the_list() {
    for variant in ROUTED {
        assert_eq!(relabel(variant, 10), relabel(variant, 2000), "{variant}");
    }
    assert_eq!(
        relabel(Variant::Fused, 10),
        Counts {
            visited: 4,
            holes: 0,
            tags_validated: 0,
            edits: 1
        }
    );
}

#[test]
fn a_routed_list_edit_costs_the_same_however_long_the_list() {
    let edit = |variant, count: usize| {
        let (mut page, _, rows) = table(variant, count);
        [
            page.update(|tracker| rows.swap(1, count - 2, tracker).unwrap()),
            page.update(|tracker| rows.splice(3..4, vec![], tracker).unwrap()),
            page.update(|tracker| rows.splice(5..5, vec![row(count)], tracker).unwrap()),
        ]
    };
    for variant in ROUTED {
        assert_eq!(edit(variant, 10), edit(variant, 2000), "{variant}");
    }
}

#[test]
fn a_new_selection_wakes_two_rows() {
    let (mut page, state, _) = table(Variant::Fused, 500);
    let counts = page.update(|tracker| state.set("selected", 7u32.into(), tracker));
    assert_eq!((counts.visited, counts.edits), (2 + 2 * 2, 2));
    assert_eq!(page.dom.html().matches("danger").count(), 1);
}

#[test]
fn a_selection_passed_to_a_component_wakes_two_rows() {
    let components = [("Row", r#"<p class={{if @selected "danger"}}></p>"#)];
    let template =
        "{{#each this.rows as |row|}}<Row @selected={{eq row.id this.selected}} />{{/each}}";
    let state = object([("rows", rows(500).into()), ("selected", 0u32.into())]);
    let mut page = Page::with(
        Variant::Fused,
        program(template, &components, Variant::Fused),
        &Registry::new(),
        &state,
    );
    assert_eq!(
        page.update(|tracker| state.set("selected", 7u32.into(), tracker))
            .edits,
        2
    );
}

#[test]
fn a_cloned_row_takes_one_edit_a_hole() {
    let edits = |count| {
        table(Variant::Fused, count)
            .0
            .engine
            .counts()
            .unwrap()
            .edits
    };
    // Clone, two texts, a listener, and the insertion.
    assert_eq!(edits(20) - edits(10), 10 * 5);
}

#[test]
fn a_cache_guard_skips_a_component_that_read_nothing_dirty() {
    let template = "{{this.title}}{{#each this.rows as |row|}}<Row @row={{row}} />{{/each}}";
    for variant in [Variant::Base, Variant::Plan] {
        let visited = |layout: &str| {
            let state = object([("rows", rows(10).into()), ("title", "a".into())]);
            let mut page = Page::with(
                variant,
                program(template, &[("Row", layout)], variant),
                &Registry::new(),
                &state,
            );
            page.update(|tracker| state.set("title", "b".into(), tracker))
                .visited
        };
        assert_eq!(
            visited("{{@row.id}}"),
            visited(&"{{@row.id}}".repeat(50)),
            "{variant}"
        );
    }
}

#[test]
fn a_getter_runs_once_for_all_its_readers() {
    for variant in Variant::ALL {
        let state = object([("rows", rows(50).into()), ("n", 1u32.into())]);
        let mut page = Page::new(
            variant,
            "{{#each this.rows}}{{this.double}}{{/each}}",
            &state,
        );
        let runs = Rc::new(Cell::new(0));
        let counted = runs.clone();
        page.update(|tracker| {
            state.define_getter("double", tracker, move |this, tracker| {
                counted.set(counted.get() + 1);
                Ok(Value::Number(
                    2.0 * this.get("n", tracker).as_number().unwrap(),
                ))
            });
        });
        page.update(|tracker| state.set("n", 2u32.into(), tracker));
        assert_eq!(
            (runs.get(), page.dom.html()),
            (2, "4".repeat(50)),
            "{variant}"
        );
    }
}

#[test]
fn an_engine_that_does_not_count_says_so() {
    let engine = Variant::Plan.engine(program("", &[], Variant::Plan), &Registry::new());
    assert_eq!(engine.counts(), None);
}

#[test]
fn holes_that_begin_at_one_reference_walk_their_path_once() {
    let template = "{{#each this.rows}}{{this.model.double}}{{/each}}";
    for variant in Variant::ALL {
        let model = object([("n", 1u32.into())]);
        let state = object([("rows", rows(50).into()), ("model", model.clone().into())]);
        let mut page = Page::new(variant, template, &state);
        let runs = Rc::new(Cell::new(0));
        let counted = runs.clone();
        page.update(|tracker| {
            model.define_getter("double", tracker, move |this, tracker| {
                counted.set(counted.get() + 1);
                Ok((2.0 * this.get("n", tracker).as_number().unwrap()).into())
            });
        });
        page.update(|tracker| model.set("n", 2u32.into(), tracker));
        assert_eq!(
            (runs.get(), page.dom.html()),
            (2, "4".repeat(50)),
            "{variant}"
        );
    }

    // The first instance is in place. The rest share `this.model` and `this.model.double`.
    let references = |count| {
        let model = object([("double", 1u32.into())]);
        let state = object([("rows", rows(count).into()), ("model", model.into())]);
        Page::new(Variant::Fused, template, &state)
            .engine
            .live()
            .references
    };
    if cfg!(debug_assertions) {
        assert_eq!([2, 50].map(references), [references(1) + 2; 2]);
    }
}

#[test]
fn new_html_rebuilds_no_block() {
    let state = object([("html", "<b>a</b><i>b</i>".into())]);
    let mut page = Page::new(Variant::Fused, "<p>{{{this.html}}}</p>", &state);
    for (html, shown) in [("", "<!---->"), ("c<br>", "c<br>"), ("d", "d")] {
        // A cursor, the removal, the HTML and the end of the cursor. No id is freed.
        let counts = page.update(|tracker| state.set("html", html.into(), tracker));
        assert_eq!(
            (counts.edits, page.dom.html()),
            (4, format!("<p>{shown}</p>"))
        );
    }
}
