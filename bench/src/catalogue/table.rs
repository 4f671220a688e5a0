//! The rows of js-framework-benchmark's keyed table: nine timings, three of memory, two of loading.
//!
//! Each begins once `#run` exists. Row numbers count from 1, as in `:nth-of-type`.

use planlab_rounds::{Check, Expect};

use super::{Kind, Workload};

#[derive(Clone, Debug, PartialEq)]
pub struct TableRow {
    /// As in `01_run1k`.
    pub upstream_id: &'static str,
    pub description: &'static str,
    /// The CPU slowdown of the timed click, unless the user gives another.
    pub throttle: u32,
    /// The row's weight in the suite's geometric mean.
    pub weight: f64,
    /// Neither timed nor throttled.
    pub warm_up: Vec<Action>,
    pub timed: Action,
}

#[derive(Clone, Debug, PartialEq)]
pub struct MemoryRow {
    pub upstream_id: &'static str,
    pub description: &'static str,
    /// What happens before the reading.
    pub actions: Vec<Action>,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum LoadRow {
    Size,
    FirstPaint,
}

/// A click, and what must hold before going on.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Action {
    pub click: Click,
    pub checks: Vec<Check>,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Click {
    Run,
    RunLots,
    Add,
    Update,
    Clear,
    SwapRows,
    Select(usize),
    Remove(usize),
}

impl LoadRow {
    /// `Size` also gives `41_size-uncompressed`.
    pub fn upstream_id(self) -> &'static str {
        match self {
            Self::Size => "42_size-compressed",
            Self::FirstPaint => "43_first-paint",
        }
    }

    /// The click after loading, which makes an app fetch whatever it loads lazily.
    pub fn action(self) -> Action {
        run(0)
    }

    pub(super) fn description(self) -> &'static str {
        match self {
            Self::Size => "bytes that the table app loads, without its CSS",
            Self::FirstPaint => "time to the table app's first paint",
        }
    }
}

impl Click {
    /// The `id` of the button, unless the click is on a row.
    pub fn button(self) -> Option<&'static str> {
        Some(match self {
            Self::Run => "run",
            Self::RunLots => "runlots",
            Self::Add => "add",
            Self::Update => "update",
            Self::Clear => "clear",
            Self::SwapRows => "swaprows",
            Self::Select(_) | Self::Remove(_) => return None,
        })
    }

    pub fn selector(self) -> String {
        match self {
            Self::Select(row) => format!("{}>a", cell(row, 2)),
            Self::Remove(row) => format!("{}>a>span:nth-of-type(1)", cell(row, 3)),
            button => format!("#{}", button.button().unwrap_or_default()),
        }
    }

    fn then<const N: usize>(self, checks: [Check; N]) -> Action {
        Action {
            click: self,
            checks: checks.into(),
        }
    }
}

fn nth_row(row: usize) -> String {
    format!("tbody>tr:nth-of-type({row})")
}

fn cell(row: usize, column: usize) -> String {
    format!("{}>td:nth-of-type({column})", nth_row(row))
}

fn count(selector: impl Into<String>, count: usize) -> Check {
    Check::new(selector, Expect::Count(count))
}

fn length(rows: usize) -> Check {
    count("tbody>tr", rows)
}

fn shows(row: usize, id: usize) -> Check {
    Check::new(cell(row, 1), Expect::Text(id.to_string()))
}

/// Creates 1,000 rows, after `earlier` such clicks.
fn run(earlier: usize) -> Action {
    let used = earlier * 1000;
    Click::Run.then([shows(1, used + 1), shows(1000, used + 1000), length(1000)])
}

fn clear() -> Action {
    Click::Clear.then([length(0)])
}

fn five_cycles() -> Vec<Action> {
    (0..5).flat_map(|earlier| [run(earlier), clear()]).collect()
}

fn update(nth: usize) -> Action {
    let label = Click::Select(991).selector();
    Click::Update.then([Check::new(label, Expect::Contains(" !!!".repeat(nth)))])
}

fn select(row: usize) -> Action {
    Click::Select(row).then([
        count(nth_row(row) + ".danger", 1),
        count("tbody>tr.danger", 1),
    ])
}

fn swap(nth: usize) -> Action {
    let (near, far) = if nth % 2 == 1 { (999, 2) } else { (2, 999) };
    Click::SwapRows.then([shows(999, far), shows(2, near)])
}

fn remove(row: usize, next_id: usize) -> Action {
    Click::Remove(row).then([shows(row, next_id)])
}

fn after_run(actions: impl IntoIterator<Item = Action>) -> Vec<Action> {
    [run(0)].into_iter().chain(actions).collect()
}

pub(super) fn rows() -> Vec<Workload> {
    let timing = |id, upstream_id, description, throttle, weight, warm_up, timed| {
        let row = TableRow {
            upstream_id,
            description,
            throttle,
            weight,
            warm_up,
            timed,
        };
        Workload::new(id, Kind::Table(row))
    };
    let memory = |id, upstream_id, description, actions| {
        Workload::new(
            id,
            Kind::Memory(MemoryRow {
                upstream_id,
                description,
                actions,
            }),
        )
    };
    let refilled = || [five_cycles(), vec![run(5)]].concat();
    let removals = (5..=9)
        .rev()
        .map(|row| remove(row, 10))
        .chain([remove(6, 12)]);
    let run_lots = Click::RunLots.then([shows(10_000, 15_000), length(10_000)]);
    let append = Click::Add.then([shows(1, 5001), shows(2000, 7000), length(2000)]);
    #[rustfmt::skip]
    let rows = vec![
        timing("table/create-1k", "01_run1k", "create 1,000 rows",
            1, 0.6428, five_cycles(), run(5)),
        timing("table/replace-1k", "02_replace1k", "replace all 1,000 rows",
            1, 0.5607, (0..5).map(run).collect(), run(5)),
        timing("table/update-10th", "03_update10th1k_x16", "update every 10th of 1,000 rows",
            4, 0.5644, after_run((1..=3).map(update)), update(4)),
        timing("table/select", "04_select1k", "select one of 1,000 rows",
            4, 0.1926, after_run([select(5)]), select(2)),
        timing("table/swap", "05_swap1k", "swap two of 1,000 rows",
            4, 0.1320, after_run((1..=6).map(swap)), swap(7)),
        timing("table/remove", "06_remove-one-1k", "remove one of 1,000 rows",
            2, 0.5277, after_run(removals), remove(4, 10)),
        timing("table/create-10k", "07_create10k", "create 10,000 rows",
            1, 0.5644, five_cycles(), run_lots),
        timing("table/append-1k", "08_create1k-after1k_x2", "append 1,000 rows to 1,000",
            1, 0.5508, refilled(), append),
        timing("table/clear", "09_clear1k_x8", "clear 1,000 rows",
            4, 0.4226, refilled(), clear()),
        memory("memory/ready", "21_ready-memory", "memory once the table app has loaded",
            Vec::new()),
        memory("memory/run", "22_run-memory", "memory with 1,000 rows",
            vec![run(0)]),
        memory("memory/run-clear", "25_run-clear-memory",
            "memory after creating and clearing 1,000 rows five times", five_cycles()),
        Workload::new("load/size", Kind::Load(LoadRow::Size)),
        Workload::new("load/first-paint", Kind::Load(LoadRow::FirstPaint)),
    ];
    rows
}
