//! The forest plot: every change with its interval, on a log axis where left is better.

use planlab_rounds::{Comparison, Metric, Verdict};
use plotters::prelude::*;
use plotters::style::text_anchor::HPos;

use super::{CHARACTER, Plot, colour, font, label, span};
use crate::error::Error;
use crate::group::Group;
use crate::text::{change, shortened};

const LINE: u32 = 22;
const VERDICTS: u32 = 140;

/// Round ratios for the axis, in the order in which they claim room.
const TICKS: [f64; 17] = [
    1.0, 0.5, 2.0, 0.1, 10.0, 0.01, 100.0, 0.75, 1.25, 0.25, 4.0, 1.5, 0.9, 1.1, 0.95, 1.05, 0.8,
];
const TICK_ROOM: i32 = 44;

enum Line<'a> {
    Heading(String),
    Change(&'a Comparison),
}

fn name(comparison: &Comparison) -> String {
    let workload = shortened(&comparison.workload, 25);
    match comparison.metric {
        Metric::Time | Metric::Memory | Metric::Size | Metric::FirstPaint => workload,
        metric => format!("{workload} {}", metric.name()),
    }
}

/// The log of the cost's ratio.
fn position(comparison: &Comparison, ratio: f64) -> f64 {
    if comparison.metric.more_is_better() {
        -ratio.ln()
    } else {
        ratio.ln()
    }
}

pub(super) fn draw(groups: &[Group]) -> Result<Plot, Error> {
    let mut lines = Vec::new();
    for group in groups {
        let names: Vec<&str> = group.targets().collect();
        for target in 1..names.len() {
            lines.push(Line::Heading(
                group.titled(&format!("{} against {}", names[target], names[0])),
            ));
            lines.extend(
                group
                    .comparisons()
                    .filter(|it| it.target == target)
                    .map(Line::Change),
            );
        }
    }
    // One wide interval must not squeeze the rest, so a bar may run off the plot.
    let extent = groups.iter().flat_map(Group::comparisons).flat_map(|it| {
        let centre = it
            .ratio
            .map(|ratio| position(it, ratio))
            .filter(|at| at.is_finite());
        let reach = it
            .interval()
            .map_or(0.0, |[low, high]| ((high / low).ln() / 2.0).min(0.4));
        centre
            .into_iter()
            .flat_map(move |centre| [centre - reach, centre + reach])
    });
    let across = span(extent.chain([-0.05, 0.05]));
    let height = lines.len() as f64;
    let lengths = groups
        .iter()
        .flat_map(Group::comparisons)
        .map(|it| name(it).chars().count());
    let names = lengths.max().unwrap_or(0) * CHARACTER + 24;

    Plot::draw("Change in cost", lines.len() as u32 * LINE + 50, |area| {
        let mut chart = ChartBuilder::on(area)
            .margin_top(6)
            .margin_left(names as u32)
            .margin_right(VERDICTS)
            .x_label_area_size(44)
            .build_cartesian_2d(across.clone(), 0.0..height.max(1.0))?;
        chart
            .configure_mesh()
            .disable_mesh()
            .x_labels(0)
            .x_desc("← better · worse →")
            .label_style(font())
            .draw()?;
        let on_axis = |ratio: f64| chart.backend_coord(&(ratio.ln(), 0.0));
        let mut taken: Vec<i32> = Vec::new();
        for ratio in TICKS
            .into_iter()
            .filter(|ratio| across.contains(&ratio.ln()))
        {
            let (x, y) = on_axis(ratio);
            if taken.iter().all(|other| (other - x).abs() >= TICK_ROOM) {
                taken.push(x);
                area.draw(&PathElement::new([(x, y), (x, y + 5)], BLACK))?;
                label(
                    area,
                    &change(ratio).replace(".0", ""),
                    (x, y + 15),
                    HPos::Center,
                )?;
            }
        }
        let band = [(0.98_f64.ln(), 0.0), (1.02_f64.ln(), height)];
        chart.draw_series([Rectangle::new(band, BLACK.mix(0.1).filled())])?;
        chart.draw_series([PathElement::new(
            [(0.0, 0.0), (0.0, height)],
            BLACK.mix(0.6),
        )])?;

        for (index, line) in lines.iter().enumerate() {
            let y = height - index as f64 - 0.5;
            let at = |x: f64| chart.backend_coord(&(x.clamp(across.start, across.end), y));
            let (right, middle) = at(across.end);
            let comparison = match line {
                Line::Heading(heading) => {
                    label(area, &shortened(heading, 80), (4, middle), HPos::Left)?;
                    continue;
                }
                Line::Change(comparison) => comparison,
            };
            label(
                area,
                &name(comparison),
                (names as i32 - 8, middle),
                HPos::Right,
            )?;
            let amount = comparison.ratio.map(change).unwrap_or_default();
            let verdict = format!("{amount} {}", comparison.verdict.name());
            label(area, &verdict, (right + 8, middle), HPos::Left)?;

            let ink = match comparison.verdict {
                Verdict::Better => colour(0),
                Verdict::Worse => colour(1),
                _ => BLACK,
            };
            if let Some(ends) = comparison.interval() {
                let ends = ends.map(|end| at(position(comparison, end)));
                area.draw(&PathElement::new(ends, ink.stroke_width(2)))?;
            }
            if let Some(ratio) = comparison.ratio {
                let centre = at(position(comparison, ratio));
                let fill = if comparison.verdict == Verdict::Unresolved {
                    WHITE
                } else {
                    ink
                };
                area.draw(&Circle::new(centre, 4, fill.filled()))?;
                area.draw(&Circle::new(centre, 4, ink))?;
            }
        }
        Ok(())
    })
}
