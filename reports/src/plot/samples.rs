//! A row's loads in the order taken, and beside them their distribution.

use planlab_rounds::{Metric, Outcome, RowResult};
use plotters::prelude::*;

use super::{Plot, WIDTH, colour, font, legend, mark, span, tick};
use crate::error::Error;

/// The most marks that a target gets, so that a file's size does not follow the run's.
const MOST_MARKS: usize = 200;
const QUANTILES: usize = 40;

pub(super) fn draw(result: &RowResult, metric: Metric) -> Result<Option<Plot>, Error> {
    let mut series = vec![Vec::new(); result.run.targets.len()];
    for (number, sample) in (1_u32..).zip(result.history.attempts(result.run)) {
        if let Outcome::Measured(load) = &sample.outcome {
            series[sample.target]
                .extend(load.value(metric).map(|value| (f64::from(number), value)));
        }
    }
    if series.iter().all(Vec::is_empty) {
        return Ok(None);
    }
    let values = span(series.iter().flatten().map(|point| point.1));
    let loads = 0.0..result.history.samples.len() as f64 + 1.0;

    let title = format!("{}: {} of each load", result.row.workload, metric.name());
    let plot = Plot::draw(&title, 280, |area| {
        legend(
            area,
            result.run.targets.iter().map(|target| target.name.as_str()),
        )?;
        let (left, right) = area.split_horizontally(WIDTH * 7 / 10);
        let mut in_order = ChartBuilder::on(&left)
            .margin(8)
            .margin_top(30)
            .x_label_area_size(42)
            .y_label_area_size(72)
            .build_cartesian_2d(loads, values.clone())?;
        in_order
            .configure_mesh()
            .disable_mesh()
            .x_labels(6)
            .y_labels(6)
            .x_label_formatter(&tick)
            .y_label_formatter(&tick)
            .x_desc("load, in the order taken")
            .y_desc(result.unit(metric))
            .label_style(font())
            .draw()?;
        let mut sorted = ChartBuilder::on(&right)
            .margin(16)
            .margin_top(30)
            .margin_bottom(8)
            .x_label_area_size(42)
            .build_cartesian_2d(0.0..100.0, values.clone())?;
        sorted
            .configure_mesh()
            .disable_mesh()
            .x_labels(3)
            .x_label_formatter(&tick)
            .x_desc("percentile")
            .label_style(font())
            .draw()?;

        for (target, points) in series.iter().enumerate() {
            for point in thinned(points) {
                mark(area, target, in_order.backend_coord(&point))?;
            }
            let curve = quantiles(points);
            sorted.draw_series(LineSeries::new(curve.iter().copied(), colour(target)))?;
            for point in curve.iter().step_by(curve.len().div_ceil(8).max(1)) {
                mark(area, target, sorted.backend_coord(point))?;
            }
        }
        Ok(())
    });
    plot.map(Some)
}

/// All points, or the least and greatest of each stretch, so that no spike is lost.
fn thinned(points: &[(f64, f64)]) -> Vec<(f64, f64)> {
    if points.len() <= MOST_MARKS {
        return points.to_vec();
    }
    let by_value = |a: &&(f64, f64), b: &&(f64, f64)| a.1.total_cmp(&b.1);
    let stretches = points.chunks(points.len().div_ceil(MOST_MARKS / 2));
    let ends = stretches.flat_map(|it| [it.iter().min_by(by_value), it.iter().max_by(by_value)]);
    ends.flatten().copied().collect()
}

fn quantiles(points: &[(f64, f64)]) -> Vec<(f64, f64)> {
    let mut values: Vec<f64> = points.iter().map(|point| point.1).collect();
    values.sort_unstable_by(f64::total_cmp);
    let Some(last) = values.len().checked_sub(1) else {
        return Vec::new();
    };
    let steps = last.clamp(1, QUANTILES);
    (0..=steps)
        .map(|step| {
            (
                100.0 * step as f64 / steps as f64,
                values[step * last / steps],
            )
        })
        .collect()
}
