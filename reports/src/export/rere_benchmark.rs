//! The result file that rere-benchmark's viewer opens.

use serde_json::{Map, Value, json};

use crate::report::{Group, RowResult, date};
use crate::{Measurement, Metric, Upstream};

/// `None` if the group has none of that suite's rows.
pub(super) fn run(group: &Group) -> Option<Value> {
    let frameworks = super::distinct_names(group, str::to_owned);
    let mut results = vec![Map::new(); frameworks.len()];
    let (mut benches, mut infos, mut first, mut count) = (Vec::new(), Vec::new(), None, 0);
    for result in &group.rows {
        let Some(Upstream::RereBenchmark { name, app, query }) = &result.row.upstream else {
            continue;
        };
        let is_fps = result.row.metrics.contains(&Metric::Fps);
        let mut about = json!({ "app": app, "query": query, "whatsBetter": "smaller" });
        if is_fps {
            about["whatsBetter"] = "bigger".into();
            about["measure"] = "fps".into();
        }
        for (target, results) in results.iter_mut().enumerate() {
            let times: Vec<Value> = result.measurements(target).filter_map(marks).collect();
            count = count.max(times.len());
            let mut entry = about.clone();
            entry["version"] = result.run.targets[target]
                .version
                .clone()
                .unwrap_or_default()
                .into();
            entry["times"] = times.into();
            results.insert(name.clone(), entry);
        }
        about["name"] = name.as_str().into();
        about["units"] = if is_fps { "FPS" } else { "ms" }.into();
        infos.push(about);
        benches.push(name);
        first.get_or_insert(result);
    }

    let first @ RowResult { run, .. } = first?;
    let environment = &run.environment;
    let browser = environment.browser.as_deref().unwrap_or("native");
    let (browser, version) = browser.rsplit_once(' ').unwrap_or((browser, ""));
    let hz = group
        .rows
        .iter()
        .flat_map(|it| it.measurements(0))
        .find_map(|load| load.fps_cap);
    let results: Map<_, _> = frameworks
        .iter()
        .cloned()
        .zip(results.into_iter().map(Value::from))
        .collect();
    Some(json!({
        "date": date(run),
        "sha": "",
        "args": {
            "SKIP_BUILD": true,
            "CPU_THROTTLE": first.throttle(),
            "HEADLESS": true,
            "COUNT": count,
            "FRAMEWORK": "all",
            "BENCH_NAME": "all",
            "TIMEOUT": run.settings.timeout * 1000.0,
        },
        "environment": {
            "machine": {
                "os": { "name": environment.os, "version": environment.os_version },
                "cpu": environment.cpu,
                "ram": format!("{:.1} GB", environment.memory_bytes as f64 / 1e9),
            },
            "monitor": { "hz": hz.unwrap_or(60.0) },
            "browser": { "name": browser, "version": version },
        },
        "selections": { "benches": benches, "frameworks": frameworks },
        "benchmarkInfo": infos,
        "results": results,
    }))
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
