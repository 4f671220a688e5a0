//! The workloads that these tests describe to the runner.

use planlab_browser_runner::{
    Action, App, Check, Expect, Options, Playback, Probe, Target, TargetError, TargetSpec, Workload,
};

pub fn prepare(name: &str, options: &Options) -> Result<Target, TargetError> {
    name.parse::<TargetSpec>()?.prepare(options, |_| {})
}

pub fn workloads() -> Vec<Workload> {
    let leaving = |click: &str, selector, count| {
        Action::new(click, [Check::new(selector, Expect::Count(count))])
    };
    let run = || leaving("#run", "tbody>tr", 1000);
    let link = |row, cell| format!("tbody>tr:nth-of-type({row})>td:nth-of-type({cell})>a");
    let select = |row| {
        let mut action = leaving(&link(row, 2), "tbody>tr.danger", 1);
        let selected = format!("tbody>tr:nth-of-type({row}).danger");
        action
            .checks
            .insert(0, Check::new(selected, Expect::Count(1)));
        action
    };
    let click = |warm_up, timed| Probe::Click { warm_up, timed };
    let remove = leaving(&(link(4, 3) + ">span"), "tbody>tr", 999);
    let marks = || Probe::Marks(Playback::default());
    #[rustfmt::skip]
    let rows = [
        ("page", App::Own, marks()),
        ("rere/one-1k", App::Rere("one-item-many-updates"), marks()),
        ("shape/counter", App::Supplied, marks()),
        ("table/select", App::Table, click(vec![run(), select(5)], select(2))),
        ("table/remove", App::Table, click(vec![run()], remove)),
        ("table/clear", App::Table, click(vec![run()], leaving("#clear", "tbody>tr", 0))),
        ("memory/ready", App::Table, Probe::Memory(Vec::new())),
        ("memory/run", App::Table, Probe::Memory(vec![run()])),
        ("load/size", App::Table, Probe::Size(run())),
        ("load/first-paint", App::Table, Probe::FirstPaint(run())),
    ];
    let workload = |(id, app, probe): (&str, _, _)| Workload {
        id: id.into(),
        app,
        probe,
        throttle: 1.0,
    };
    rows.map(workload).into()
}
