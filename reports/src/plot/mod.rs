//! The report's plots, as plotters SVG. Shape and label carry each meaning; colour only helps.

mod bars;
mod forest;
mod plan;
mod samples;
mod scaling;

use std::collections::HashMap;
use std::ops::Range;

use planlab_rounds::RowResult;
use plotters::coord::Shift;
use plotters::prelude::*;
use plotters::style::text_anchor::{HPos, Pos, VPos};
use serde::Serialize;

use crate::error::Error;
use crate::group::Group;
use crate::means::Mean;
use crate::text::{plain, slug};

/// Narrow enough to be read whole on a phone.
const WIDTH: u32 = 580;
/// Pixels that a character takes, at most, in most names.
const CHARACTER: usize = 7;
/// Okabe and Ito's colours, which stay apart for colour-blind readers, on white or on black.
const COLOURS: [RGBColor; 4] = [
    RGBColor(0, 114, 178),
    RGBColor(213, 94, 0),
    RGBColor(0, 158, 115),
    RGBColor(204, 121, 167),
];

type Area<'a> = DrawingArea<SVGBackend<'a>, Shift>;
type Drawn = Result<(), DrawingAreaErrorKind<std::io::Error>>;

#[derive(Serialize)]
pub(crate) struct Plot {
    title: String,
    svg: String,
    /// The template that a plan is of.
    source: Option<String>,
}

#[derive(Serialize)]
struct RowPlots {
    title: String,
    plots: Vec<Plot>,
}

#[derive(Serialize)]
pub(crate) struct Plots {
    forest: Plot,
    /// The ladder, and cost against size.
    overview: Vec<Plot>,
    rows: Vec<RowPlots>,
    plans: Vec<Plot>,
}

impl Plots {
    pub fn new(groups: &[Group], means: &[Mean]) -> Result<Self, Error> {
        let forest = forest::draw(groups)?;
        let (mut overview, mut rows, mut plans) = (Vec::new(), Vec::new(), Vec::<Plot>::new());
        for group in groups {
            overview.extend(bars::ladder(group, means)?);
            overview.extend(scaling::draw(group)?);
            for result in &group.rows {
                let plots = of_row(result)?;
                if !plots.is_empty() {
                    rows.push(RowPlots {
                        title: plain(&group.titled(&result.row.workload)),
                        plots,
                    });
                }
                let is_new = |template: String| {
                    plans
                        .iter()
                        .all(|plot| plot.source.as_ref() != Some(&template))
                };
                if let Some(picture) = result
                    .row
                    .plan
                    .as_ref()
                    .filter(|it| is_new(plan::source(it)))
                {
                    plans.push(plan::draw(&result.row.workload, picture)?);
                }
            }
        }
        Ok(Self {
            forest,
            overview,
            rows,
            plans,
        })
    }

    pub fn into_files(self) -> impl Iterator<Item = (String, String)> {
        let of_rows = self.rows.into_iter().flat_map(|row| row.plots);
        let others = self.overview.into_iter().chain(of_rows).chain(self.plans);
        let mut namesakes = HashMap::new();
        let file = move |plot: Plot| {
            let name = slug(&plot.title).to_lowercase();
            let count = namesakes
                .entry(name.clone())
                .and_modify(|count| *count += 1)
                .or_insert(1);
            let suffix = if *count > 1 {
                format!("_{count}")
            } else {
                String::new()
            };
            (format!("plots/{name}{suffix}.svg"), plot.svg)
        };
        [("changes.svg".to_owned(), self.forest.svg)]
            .into_iter()
            .chain(others.map(file))
    }
}

fn of_row(result: &RowResult) -> Result<Vec<Plot>, Error> {
    let mut plots = Vec::new();
    for &metric in result
        .row
        .metrics
        .iter()
        .filter(|metric| !metric.is_exact())
    {
        plots.extend(samples::draw(result, metric)?);
    }
    plots.extend(bars::breakdown(result)?);
    Ok(plots)
}

impl Plot {
    fn draw(title: &str, height: u32, draw: impl FnOnce(&Area) -> Drawn) -> Result<Self, Error> {
        let mut svg = String::new();
        let area = SVGBackend::with_string(&mut svg, (WIDTH, height)).into_drawing_area();
        let drawn = area
            .fill(&WHITE)
            .and_then(|()| draw(&area))
            .and_then(|()| area.present());
        drawn.map_err(|error| Error::Draw(error.to_string()))?;
        drop(area);
        Ok(Self {
            title: plain(title),
            svg,
            source: None,
        })
    }
}

fn colour(target: usize) -> RGBColor {
    COLOURS[target % COLOURS.len()]
}

fn font() -> TextStyle<'static> {
    ("sans-serif", 16).into_font().color(&BLACK)
}

/// Writes `text` with its vertical middle at `at`.
fn label(area: &Area, text: &str, at: (i32, i32), anchor: HPos) -> Drawn {
    area.draw_text(
        &plain(text),
        &font().pos(Pos::new(anchor, VPos::Center)),
        at,
    )
}

/// A target's mark, whose shape tells it from the others in print too.
fn mark(area: &Area, target: usize, (x, y): (i32, i32)) -> Drawn {
    let style = ShapeStyle::from(colour(target));
    match target % 4 {
        0 => area.draw(&Circle::new((x, y), 3, style)),
        1 => area.draw(&Cross::new((x, y), 3, style)),
        2 => area.draw(&TriangleMarker::new((x, y), 4, style)),
        _ => area.draw(&Rectangle::new([(x - 3, y - 3), (x + 3, y + 3)], style)),
    }
}

/// Names each target beside its mark, along the top.
fn legend<'a>(area: &Area, names: impl ExactSizeIterator<Item = &'a str>) -> Drawn {
    let room = ((WIDTH as usize - 80) / names.len().max(1)).min(240);
    for (target, name) in names.enumerate() {
        let x = (80 + target * room) as i32;
        mark(area, target, (x, 12))?;
        label(
            area,
            &crate::text::shortened(name, room.saturating_sub(20) / CHARACTER),
            (x + 10, 12),
            HPos::Left,
        )?;
    }
    Ok(())
}

/// The span of `values` with some air on each side, and never empty.
fn span(values: impl Iterator<Item = f64>) -> Range<f64> {
    let widen = |(low, high): (f64, f64), value: f64| (low.min(value), high.max(value));
    let (low, high) = values.fold((f64::INFINITY, f64::NEG_INFINITY), widen);
    let air = ((high - low) * 0.06).max(high.abs() * 1e-3).max(1e-9);
    low - air..high + air
}

/// An axis label, without the zeros that a table keeps for alignment.
fn tick(value: &f64) -> String {
    let digits = format!("{value:.9}");
    digits
        .trim_end_matches('0')
        .trim_end_matches('.')
        .to_owned()
}
