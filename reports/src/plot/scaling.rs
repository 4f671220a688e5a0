//! Cost against size on log axes, where a straight line's slope is the order of growth.

use std::collections::BTreeMap;

use planlab_rounds::Metric;
use plotters::prelude::*;

use super::{Plot, colour, font, legend, mark, span, tick};
use crate::error::Error;
use crate::group::Group;

/// For each target, the points (size, cost).
type Curves = Vec<Vec<(f64, f64)>>;

/// A plot for each workload that was measured at several sizes.
pub(super) fn draw(group: &Group) -> Result<Vec<Plot>, Error> {
    let mut families: BTreeMap<(String, Metric), Curves> = BTreeMap::new();
    for result in &group.rows {
        let Some(size @ 1..) = result.row.size else {
            continue;
        };
        for comparison in result.comparisons {
            let key = (family(&result.row.workload, size), comparison.metric);
            let curves = families
                .entry(key)
                .or_insert_with(|| vec![Vec::new(); result.run.targets.len()]);
            let sides = [
                (0, comparison.baseline_value),
                (comparison.target, comparison.candidate_value),
            ];
            for (target, cost) in sides {
                curves[target].extend(
                    cost.filter(|cost| *cost > 0.0)
                        .map(|cost| (size as f64, cost)),
                );
            }
        }
    }
    let mut plots = Vec::new();
    for ((family, metric), mut curves) in families {
        for curve in &mut curves {
            curve.sort_by(|a, b| a.0.total_cmp(&b.0));
            curve.dedup_by_key(|point| point.0);
        }
        if curves[0].len() > 1 {
            plots.push(plot(group, &family, metric, &curves)?);
        }
    }
    Ok(plots)
}

/// A workload's id without its size, be that `@1000`, `-1000` or `-1k`.
fn family(workload: &str, size: u64) -> String {
    let spellings = [
        format!("@{size}"),
        format!("-{size}"),
        format!("-{}k", size / 1000),
    ];
    let spelling = spellings
        .iter()
        .find(|spelling| workload.contains(*spelling));
    spelling.map_or(workload.to_owned(), |spelling| {
        workload.replacen(spelling, "", 1)
    })
}

fn plot(group: &Group, family: &str, metric: Metric, curves: &Curves) -> Result<Plot, Error> {
    let log_span = |pick: fn(&(f64, f64)) -> f64| {
        let logs = span(curves.iter().flatten().map(|point| pick(point).ln()));
        (logs.start.exp() / 1.3..logs.end.exp() * 1.3).log_scale()
    };
    let title = group.titled(&format!("{family}: {} against size", metric.name()));
    Plot::draw(&title, 300, |area| {
        legend(area, group.targets())?;
        let mut chart = ChartBuilder::on(area)
            .margin(20)
            .margin_top(30)
            .x_label_area_size(42)
            .y_label_area_size(84)
            .build_cartesian_2d(log_span(|point| point.0), log_span(|point| point.1))?;
        chart
            .configure_mesh()
            .max_light_lines(0)
            .x_label_formatter(&tick)
            .y_label_formatter(&tick)
            .x_desc("size")
            .y_desc(metric.unit())
            .label_style(font())
            .draw()?;
        for (target, curve) in curves.iter().enumerate() {
            chart.draw_series(LineSeries::new(curve.iter().copied(), colour(target)))?;
            curve
                .iter()
                .try_for_each(|point| mark(area, target, chart.backend_coord(point)))?;
        }
        Ok(())
    })
}
