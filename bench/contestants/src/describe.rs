//! The catalogue's rows, as the descriptions that the runner receives.

use planlab_bench::catalogue::{self, Kind, LoadRow, RereRun};
use planlab_browser_runner::{Action, App, Playback, Probe, Workload};

const DEFAULT_THROTTLE: f64 = 8.0;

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

fn rere(run: RereRun) -> Probe {
    let playback = Playback {
        query: format!("?{}", run.query()),
        checks: run.checks(),
        workers: run.workers(),
    };
    match run.counts_frames() {
        true => Probe::FrameRate(playback),
        false => Probe::Marks(playback),
    }
}

fn action(action: &catalogue::Action) -> Action {
    Action::new(action.click.selector(), action.checks.clone())
}
