//! Labelled bars: the parts of a row's time, memory or size, and the ladder of targets.

use planlab_rounds::{Metric, RowResult, stats};
use plotters::prelude::*;
use plotters::style::text_anchor::HPos;

use super::{Plot, WIDTH, colour, label};
use crate::error::Error;
use crate::group::Group;
use crate::means::Mean;
use crate::text::{number, shortened};

const LINE: i32 = 20;
const GAP: i32 = 8;
const BARS_FROM: i32 = 250;
const LONGEST_BAR: f64 = WIDTH as f64 - BARS_FROM as f64 - 90.0;

/// One quantity, with a value for each target that has it.
struct Cluster {
    name: String,
    unit: &'static str,
    values: Vec<Option<f64>>,
}

/// The parts overlap (GC is within script, live wasm within reserved), so they are not stacked.
pub(super) fn breakdown(result: &RowResult) -> Result<Option<Plot>, Error> {
    let parts = result.parts();
    let Some(unit) = parts.first().map(|part| part.metric().unit()) else {
        return Ok(None);
    };
    let targets = || 0..result.run.targets.len();
    let of_metric = |&metric: &Metric| {
        let mean = |target| {
            stats::mean(
                result
                    .measurements(target)
                    .filter_map(|it| it.value(metric)),
            )
        };
        let name = if metric == Metric::Script {
            "script"
        } else {
            "total"
        };
        Cluster {
            name: name.into(),
            unit,
            values: targets().map(mean).collect(),
        }
    };
    let metrics = result
        .row
        .metrics
        .iter()
        .filter(|it| it.unit() == unit && **it != Metric::Size);
    let mut clusters: Vec<Cluster> = metrics.map(of_metric).collect();
    clusters.extend(
        parts
            .iter()
            .filter(|part| part.metric().unit() == unit)
            .map(|&part| Cluster {
                name: part.label().into(),
                unit,
                values: targets().map(|target| result.part(target, part)).collect(),
            }),
    );
    let names: Vec<&str> = result
        .run
        .targets
        .iter()
        .map(|target| target.name.as_str())
        .collect();
    draw(
        &format!("{}: by kind", result.row.workload),
        &names,
        &clusters,
    )
    .map(Some)
}

/// Each target's geometric mean, in the order given, so that every step shows what it adds.
pub(super) fn ladder(group: &Group, means: &[Mean]) -> Result<Option<Plot>, Error> {
    let names: Vec<&str> = group.targets().collect();
    let means: Vec<&Mean> = means
        .iter()
        .filter(|mean| mean.group == group.label)
        .collect();
    let cluster = |means: &[&Mean]| {
        let of_target = |target| match target {
            0 => Some(1.0),
            _ => means
                .iter()
                .find(|mean| mean.target == target)
                .map(|mean| mean.ratio),
        };
        let name = format!(
            "{} {}",
            shortened(&means[0].suite, 12),
            means[0].metric.name()
        );
        Cluster {
            name,
            unit: "×",
            values: (0..names.len()).map(of_target).collect(),
        }
    };
    let suites = means.chunk_by(|a, b| (&a.suite, a.metric) == (&b.suite, b.metric));
    let clusters: Vec<Cluster> = suites.map(cluster).collect();
    let title = group.titled("The ladder: unweighted mean cost relative to the baseline");
    (!clusters.is_empty())
        .then(|| draw(&title, &names, &clusters))
        .transpose()
}

fn draw(title: &str, names: &[&str], clusters: &[Cluster]) -> Result<Plot, Error> {
    let values = || {
        clusters
            .iter()
            .flat_map(|cluster| cluster.values.iter().flatten())
    };
    let largest = values().copied().fold(f64::MIN_POSITIVE, f64::max);
    let height = values().count() as i32 * LINE + (clusters.len() as i32 + 1) * GAP;
    Plot::draw(title, height as u32, |area| {
        let mut y = GAP + LINE / 2;
        for cluster in clusters {
            label(area, &cluster.name, (4, y), HPos::Left)?;
            for (target, value) in cluster.values.iter().enumerate() {
                let Some(value) = value else { continue };
                let end = BARS_FROM + 1 + (value / largest * LONGEST_BAR) as i32;
                label(
                    area,
                    &shortened(names[target], 15),
                    (BARS_FROM - 8, y),
                    HPos::Right,
                )?;
                area.draw(&Rectangle::new(
                    [(BARS_FROM, y - 7), (end, y + 7)],
                    colour(target).filled(),
                ))?;
                label(
                    area,
                    &format!("{} {}", number(*value), cluster.unit),
                    (end + 6, y),
                    HPos::Left,
                )?;
                y += LINE;
            }
            y += GAP;
        }
        Ok(())
    })
}
