//! The catalogue's rows, as the descriptions that the runner receives.

use planlab_bench::catalogue::{self, Kind, LoadRow, RereRun};
use planlab_browser_runner::{Action, App, Check, Expect, Playback, Probe, Workload};

const DEFAULT_THROTTLE: f64 = 8.0;

/// dbmon's 20 clusters have two rows each.
const DBMON_ROWS: usize = 40;

/// One sends the database's figures, and the other the chat's messages.
const DBMON_WORKERS: usize = 2;

pub fn describe(workload: &catalogue::Workload) -> Workload {
    let self_checked = || Probe::Marks(Playback::default());
    let actions = |actions: &[_]| actions.iter().map(action).collect();
    let (app, probe, throttle) = match &workload.kind {
        Kind::Page => (App::Own, self_checked(), DEFAULT_THROTTLE),
        Kind::Shape(_) | Kind::Scenario(_) => (App::Supplied, self_checked(), DEFAULT_THROTTLE),
        Kind::Rere(row) => (App::Rere(row.run.app()), rere(row.run), DEFAULT_THROTTLE),
        Kind::Table(row) => {
            let (warm_up, timed) = (actions(&row.warm_up), action(&row.timed));
            (
                App::Table,
                Probe::Click { warm_up, timed },
                row.throttle.into(),
            )
        }
        Kind::Memory(row) => (App::Table, Probe::Memory(actions(&row.actions)), 1.0),
        Kind::Load(row @ LoadRow::Size) => (App::Table, Probe::Size(action(&row.action())), 1.0),
        Kind::Load(row @ LoadRow::FirstPaint) => {
            (App::Table, Probe::FirstPaint(action(&row.action())), 1.0)
        }
    };
    Workload {
        id: workload.id.clone(),
        app,
        probe,
        throttle,
    }
}

/// The folders that a framework of rere-benchmark may have.
pub fn rere_apps() -> Vec<&'static str> {
    let app = |workload: catalogue::Workload| match workload.kind {
        Kind::Rere(row) => Some(row.run.app()),
        _ => None,
    };
    let mut apps: Vec<_> = catalogue::all().into_iter().filter_map(app).collect();
    apps.dedup();
    apps
}

/// A rere app checks itself too, but only the runner's check is the same for every target.
fn rere(run: RereRun) -> Probe {
    let query = format!("?{}", run.query());
    let text = run.expected_text().unwrap_or_default();
    let (selector, expect) = match run {
        RereRun::Dbmon => {
            return Probe::FrameRate(Playback {
                query,
                checks: vec![
                    Check::new("tbody tr", Expect::Count(DBMON_ROWS)),
                    Check::new(".chat", Expect::AtLeast(1)),
                ],
                workers: DBMON_WORKERS,
            });
        }
        RereRun::List { .. } => ("body", Expect::Contains(text)),
        RereRun::OneItem { .. } => ("output", Expect::Contains(text)),
        RereRun::FanOut { .. } | RereRun::RenderEffect { .. } => ("output", Expect::Text(text)),
    };
    let check = Check {
        squeeze: true,
        ..Check::new(selector, expect)
    };
    Probe::Marks(Playback {
        query,
        checks: vec![check],
        workers: 0,
    })
}

fn action(action: &catalogue::Action) -> Action {
    let check = |check: &catalogue::Check| {
        let expect = match check.expect.clone() {
            catalogue::Expect::Count(count) => Expect::Count(count),
            catalogue::Expect::Text(text) => Expect::Text(text),
            catalogue::Expect::Contains(text) => Expect::Contains(text),
        };
        Check::new(&check.selector, expect)
    };
    Action::new(action.click.selector(), action.checks.iter().map(check))
}
