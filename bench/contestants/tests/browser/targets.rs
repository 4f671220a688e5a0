//! Which of the catalogue's rows a target has, and how a user's rere apps are checked.

use planlab_browser_runner::{Options, Target};
use planlab_contestants::default_workloads;
use planlab_rounds::{Metric, SampleError};

use crate::catalogue::prepare;
use crate::support::{Files, Lab, MARKS, assert_says, target};

#[test]
fn an_unknown_target_lists_the_variants() {
    let refusal = prepare("plam", &Options::default()).err().unwrap();
    assert_says(refusal, "base, plan");
}

#[test]
fn the_default_workloads_are_those_that_all_targets_have() {
    let files = Files::new();
    files.table_app("keyed/app", "");
    files.page("rere/incrementing-render-effect", "");
    let (page, table) = (
        target(files.page("page", "")),
        target(files.path("frameworks/keyed/app")),
    );
    let ids = |targets: &[Target]| -> Vec<String> {
        default_workloads(targets)
            .into_iter()
            .map(|row| row.id)
            .collect()
    };

    assert_eq!(ids(&[target("base"), target("plan")]).len(), 8);
    assert_eq!(ids(&[page.clone(), page]), ["page"]);
    assert_eq!(
        ids(&[target(files.path("rere")), target("base")]),
        ["rere/render-effect"]
    );
    assert_eq!(
        ids(&[table, target("base")]),
        [
            "table/create-1k",
            "table/update-10th",
            "memory/ready",
            "memory/run"
        ]
    );
}

#[test]
fn a_rere_framework_runs_from_dist_or_from_the_folder_itself() {
    let files = Files::new();
    let one_item = format!(
        "const updates = new URLSearchParams(location.search).get('updates');
         document.body.innerHTML = `<output> [${{updates - 1}}] </output>`; {MARKS}"
    );
    files.write(
        "app/one-item-many-updates/index.html",
        "<script type=module src=/src/main.ts></script>",
    );
    // A script that is missing does no harm to an app that starts all the same.
    files.write(
        "app/one-item-many-updates/dist/index.html",
        "<script src=/vendor.js></script><script type=module src=/assets/app.js></script>",
    );
    files.write("app/one-item-many-updates/dist/assets/app.js", &one_item);
    files.write(
        "app/incrementing-render-effect/index.html",
        "<script type=module src=/src/main.ts></script>",
    );
    files.page(
        "app/dbmon-with-chat",
        "document.body.innerHTML = `<table>${'<tr>'.repeat(40)}</table><div class=chat></div>`;
         performance.mark(':start');
         for (const detail of [10, 20, 30, 40, 50]) performance.mark('fps', {detail});
         performance.mark(':done')",
    );
    // It claims to be done one write early, and puts its DOM right straight afterwards.
    files.page(
        "app/fan-out",
        &format!(
            "const show = (last) => document.body.innerHTML = `<output>${{'[10000]'.repeat(999)}}[${{last}}]</output>`;
             show(9999); {MARKS} show(10000)"
        ),
    );
    let mut lab = Lab::new([target(files.path("app"))]);

    for row in ["rere/one-1k", "rere/one-100k-async"] {
        assert_eq!(lab.sample(0, row).unwrap().value(Metric::Time), Some(25.0));
    }
    let dbmon = lab.sample(0, "rere/dbmon").unwrap();
    assert_eq!(dbmon.values[&Metric::Fps], [10.0, 20.0, 30.0, 40.0, 50.0]);
    assert!(dbmon.fps_cap.is_some());
    assert!(matches!(
        lab.sample(0, "rere/list-all"),
        Err(SampleError::Skipped(_))
    ));
    assert_says(lab.wrong(0, "rere/fanout-100"), "[9999]");
    assert_says(
        lab.sample(0, "rere/render-effect").unwrap_err(),
        "is the app built?",
    );
}
