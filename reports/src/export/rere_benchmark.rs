//! The result files that rere-benchmark's viewer opens.

use std::iter::once;

use planlab_rounds::{Measurement, Metric, RowResult, Run, Upstream};
use serde_json::{Map, Value, json};

use super::rere_frameworks::{self, KNOWN};
use crate::group::{Group, date};
use crate::text::plain;

/// One file, or more if the targets outnumber the viewer's frameworks. Each starts with the same
/// target, which is the baseline unless that has none of the suite's rows.
pub(super) fn files(group: &Group) -> Vec<Value> {
    let targets = super::targets_in_suite(group, has_value);
    let Some((&first, others)) = targets.split_first() else {
        return Vec::new();
    };
    if others.is_empty() {
        return Vec::from_iter(file(group, &targets));
    }
    others
        .chunks(KNOWN.len() - 1)
        .map(|chunk| once(first).chain(chunk.iter().copied()).collect::<Vec<_>>())
        .filter_map(|targets| file(group, &targets))
        .collect()
}

fn file(group: &Group, targets: &[usize]) -> Option<Value> {
    let rows = super::shared_rows(group, targets, has_value);
    let first = rows.first()?;
    let run = first.run;
    let benches: Vec<(&str, Value)> = rows.iter().filter_map(bench).collect();

    let names = super::distinct_names(group, plain);
    let described: Vec<_> = targets.iter().map(|&it| &run.targets[it]).collect();
    let columns = rere_frameworks::columns(&described);
    let (mut results, mut notes, mut count) = (Map::new(), Map::new(), 0);
    for (&target, column) in targets.iter().zip(&columns) {
        let mut entries = Map::new();
        for (row, (name, bench)) in rows.iter().zip(&benches) {
            let times: Vec<Value> = row.measurements(target).filter_map(marks).collect();
            count = count.max(times.len());
            let mut entry = bench.clone();
            entry["version"] = column.version.as_str().into();
            entry["times"] = times.into();
            entries.insert((*name).into(), entry);
        }
        results.insert(column.framework.into(), entries.into());
        notes.insert(column.framework.into(), json!({ "variant": names[target] }));
    }

    let (bench_names, benches): (Vec<_>, Vec<_>) = benches.into_iter().unzip();
    let frameworks: Vec<&str> = columns.iter().map(|column| column.framework).collect();
    Some(json!({
        "date": date(run),
        "sha": "",
        "args": {
            "SKIP_BUILD": true,
            // A throttle does not stretch CPU time, which the viewer would take for the clock's.
            "CPU_THROTTLE": if first.is_in_duets() { 1.0 } else { first.throttle() },
            "HEADLESS": true,
            "COUNT": count,
            "FRAMEWORK": "all",
            "BENCH_NAME": "all",
            "TIMEOUT": run.settings.timeout * 1000.0,
        },
        "environment": environment(group, run),
        "selections": { "benches": bench_names, "frameworks": frameworks },
        "benchmarkInfo": benches,
        "notes": notes,
        "results": results,
    }))
}

/// The suite's name for a row, and its description of it.
fn bench<'a>(result: &RowResult<'a>) -> Option<(&'a str, Value)> {
    let Some(Upstream::RereBenchmark { name, app, query }) = &result.row.upstream else {
        return None;
    };
    let mut bench = json!({
        "name": name,
        "app": app,
        "query": query,
        "whatsBetter": "smaller",
        "units": "ms",
    });
    if result.row.metrics.contains(&Metric::Fps) {
        bench["whatsBetter"] = "bigger".into();
        bench["units"] = "FPS".into();
        bench["measure"] = "fps".into();
    }
    Some((name, bench))
}

fn environment(group: &Group, run: &Run) -> Value {
    let environment = &run.environment;
    let browser = environment.browser.as_deref().unwrap_or("native");
    let (browser, version) = browser.rsplit_once(' ').unwrap_or((browser, ""));
    let hz = group
        .rows
        .iter()
        .flat_map(|it| it.measurements(0))
        .find_map(|load| load.fps_cap);
    json!({
        "machine": {
            "os": { "name": environment.os, "version": environment.os_version },
            "cpu": environment.cpu,
            "ram": format!("{:.1} GB", environment.memory_bytes as f64 / 1e9),
        },
        "monitor": { "hz": hz.map_or(60.0, f64::round) },
        "browser": { "name": browser, "version": version },
    })
}

fn has_value(result: &RowResult, target: usize) -> bool {
    bench(result).is_some() && result.measurements(target).any(|it| marks(it).is_some())
}

/// One load as marks. The run file keeps durations, so `:start` is at zero.
fn marks(load: &Measurement) -> Option<Value> {
    let Some(rates) = load.values.get(&Metric::Fps) else {
        let done = load.value(Metric::Time)?;
        return Some(json!([{ "name": ":start", "at": 0 }, { "name": ":done", "at": done }]));
    };
    let mark = |(window, rate)| json!({ "name": "fps", "at": window * 5000, "detail": rate });
    Some((1_usize..).zip(rates).map(mark).collect())
}
