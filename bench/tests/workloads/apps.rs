use std::rc::Rc;

use planlab_bench::apps::dbmon::Query;
use planlab_bench::apps::{self, Dbmon};
use planlab_bench::catalogue::{self, Click, Kind, RereRun, Shape, ShapeRow};
use planlab_bench::native::{Job, Probe, Steady, Trial, TrialError};
use planlab_bench::templates;
use planlab_core::memory_dom::MemoryDom;
use planlab_core::{Variant, compiler, syntax};

fn passes_everywhere(job: &Job) {
    for variant in Variant::ALL {
        let result = Trial::new(job.clone(), variant).and_then(|trial| trial.run(&mut ()));
        result.unwrap_or_else(|error| panic!("{job:?} on {}: {error}", variant.name()));
    }
}

/// The job's state, writes and check, on a template with a fault.
fn run_on(job: Job, source: &str) -> Result<(), TrialError> {
    let program =
        compiler::compile::<&str>(&syntax::precompile(source).unwrap(), &[], Variant::Base)
            .unwrap();
    Trial::with_program(job, Variant::Base, program).run(&mut ())
}

fn steady(rows: usize, changed: usize, writes_alone: bool) -> Job {
    Job::Steady(Steady {
        rows,
        changed,
        passes: 4,
        writes_alone,
    })
}

#[test]
fn every_shape_gives_its_html() {
    for shape in Shape::ALL {
        for size in [1, 2, 37] {
            passes_everywhere(&Job::Shape(ShapeRow { shape, size }));
        }
    }
}

#[test]
fn every_rere_row_gives_its_text() {
    for workload in catalogue::select(&["rere/*"]).unwrap() {
        let Kind::Rere(row) = workload.kind else {
            panic!("not a rere row")
        };
        let small = match row.run {
            RereRun::Dbmon => continue,
            RereRun::RenderEffect { .. } => RereRun::RenderEffect { updates: 30 },
            RereRun::OneItem { yields, .. } => RereRun::OneItem {
                updates: 30,
                yields,
            },
            RereRun::List {
                updates,
                random,
                yields,
                ..
            } => RereRun::List {
                items: 40,
                updates: updates / 25,
                random,
                yields,
            },
            RereRun::FanOut { burst, .. } => RereRun::FanOut {
                consumers: 5,
                updates: 100,
                burst: burst / 100,
            },
        };
        passes_everywhere(&Job::Rere(small));
    }
}

#[test]
fn the_table_follows_every_kind_of_click() {
    use Click::*;
    let warm_up = vec![
        SwapRows,
        Add,
        Select(3),
        Run,
        Update,
        Select(5),
        Select(2),
        SwapRows,
        Remove(4),
        Update,
    ];
    passes_everywhere(&Job::Click {
        warm_up,
        timed: Add,
    });
    passes_everywhere(&Job::Lifetime(vec![RunLots, Clear]));
    passes_everywhere(&Job::Lifetime(Vec::new()));
}

#[test]
fn the_engines_own_rows_give_their_tables() {
    passes_everywhere(&Job::Compile(Box::new(Job::Render(3))));
    for job in [
        steady(30, 1, false),
        steady(30, 30, false),
        steady(30, 30, true),
    ] {
        passes_everywhere(&job);
    }
}

#[test]
fn the_counter_is_the_spikes() {
    let source = templates::named("counter").unwrap().source();
    assert_eq!(
        source,
        r#"<button {{on "click" this.increment}}>Count: {{this.count}}</button>"#
    );
}

#[test]
fn dbmon_replaces_rows_by_name_and_keeps_the_newest_chats() {
    for variant in Variant::ALL {
        let program = templates::named("dbmon-with-chat")
            .unwrap()
            .compile(variant)
            .unwrap();
        let mut engine = variant.engine(Rc::new(program), &apps::registry());
        let (app, mut dom) = (Dbmon::new(2), MemoryDom::new());
        engine.render(app.this(), &mut dom).unwrap();
        for (name, elapsed) in [("a", 1.5), ("b", 2.5), ("a", 3.5)] {
            let mut queries = vec![Query::default(); 12];
            queries[0] = Query {
                elapsed: Some(elapsed),
                waiting: false,
                text: "vacuum".into(),
            };
            app.update_database(name, "label", queries, engine.tracker())
                .unwrap();
            app.add_chat(name, &elapsed.to_string(), engine.tracker())
                .unwrap();
            engine.rerender(&mut dom).unwrap();
        }
        let body = dom
            .elements()
            .find(|element| element.tag() == "tbody")
            .unwrap();
        assert!(
            body.children()
                .map(|row| row.text_content())
                .eq(["a123.5vacuum", "b122.5vacuum"])
        );
        assert!(body.children().all(|row| row.children().count() == 7));
        let chats = dom.elements().filter(|element| element.has_class("chat"));
        assert!(chats.map(|chat| chat.text_content()).eq(["b2.5", "a3.5"]));
    }
}

#[test]
fn a_wrong_dom_fails_the_trial() {
    let counter = Job::Shape(ShapeRow {
        shape: Shape::named("counter").unwrap(),
        size: 3,
    });
    let error = run_on(counter, "<button>Count: {{this.count}}</button>").unwrap_err();
    assert!(
        error
            .to_string()
            .contains(r#"but found "<button>Count: 0</button>""#),
        "{error}"
    );

    let table = templates::named("table").unwrap().source();
    let stale = table.replace("{{row.label}}", "{{unbound row.label}}");
    assert!(matches!(
        run_on(steady(9, 1, false), &stale),
        Err(TrialError::WrongDom { .. })
    ));

    let effect = Job::Rere(RereRun::RenderEffect { updates: 3 });
    assert!(matches!(
        run_on(effect, "<output>{{this.value}}</output>"),
        Err(TrialError::Effect)
    ));
}

#[test]
fn counts_cover_the_measured_passes_alone() {
    for variant in Variant::ALL {
        let edits = |job| {
            Trial::new(job, variant)
                .unwrap()
                .counts()
                .unwrap()
                .unwrap()
                .edits
        };
        assert_eq!(edits(steady(30, 3, false)), 3 * 4);
        assert_eq!(edits(steady(30, 3, true)), 0);
        // Each click is rendered, but a synchronous burst only once.
        assert_eq!(
            edits(Job::Shape(ShapeRow {
                shape: Shape::named("counter").unwrap(),
                size: 25
            })),
            25
        );
        assert_eq!(
            edits(Job::Rere(RereRun::OneItem {
                updates: 25,
                yields: false
            })),
            1
        );
    }
}

#[test]
fn short_passes_share_a_stretch() {
    struct Stretches(usize);
    impl Probe for Stretches {
        fn measure(&mut self, work: &mut dyn FnMut()) {
            self.0 += 1;
            work();
        }
    }
    let mut stretches = Stretches(0);
    let job = Job::Rere(RereRun::OneItem {
        updates: 5000,
        yields: true,
    });
    Trial::new(job, Variant::Base)
        .unwrap()
        .run(&mut stretches)
        .unwrap();
    assert!((2..10).contains(&stretches.0), "{}", stretches.0);
}
