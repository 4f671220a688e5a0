//! The work of one native row, and the DOM that it must leave.

use planlab_core::memory_dom::MemoryDom;
use planlab_core::{Program, Variant};

use super::TrialError;
use super::table_model::TableModel;
use crate::catalogue::{Action, Click, Kind, RereRun, ScenarioRow, ShapeRow};
use crate::templates;

#[derive(Clone, Debug)]
pub enum Job {
    /// Compiles another job's templates. That job then checks the program, unmeasured.
    Compile(Box<Job>),
    /// The first render of the table app, with this many rows already in its state.
    Render(usize),
    Steady(Steady),
    Rere(RereRun),
    /// Clicks on the table app, of which only the last is measured.
    Click {
        warm_up: Vec<Click>,
        timed: Click,
    },
    /// The table app's whole life up to the end of these clicks, to learn what it then holds.
    Lifetime(Vec<Click>),
    Shape(ShapeRow),
    Scenario(ScenarioRow),
}

/// Passes over a rendered table that change labels and nothing else. Figures are per pass.
#[derive(Clone, Copy, Debug)]
pub struct Steady {
    pub rows: usize,
    /// How many rows each pass writes to: the same ones every time, evenly spread.
    pub changed: usize,
    pub passes: usize,
    /// Whether the renders are left out of the measurement.
    pub writes_alone: bool,
}

impl Steady {
    /// Passes before the measured ones, which let the engine's buffers reach their size.
    pub(super) const WARM_UP: usize = 2;

    /// With more passes if each visits few slots. Otherwise the cold caches after a large first
    /// render would be most of what a clock sees.
    pub(super) fn long_enough(self, visited_in_a_pass: u64) -> Self {
        const VISITS: u64 = 8000;
        let enough = VISITS.checked_div(visited_in_a_pass).unwrap_or(0) as usize;
        Self {
            passes: self.passes.max(enough),
            ..self
        }
    }

    pub(super) fn changed_rows(self) -> impl Iterator<Item = usize> {
        (0..self.changed).map(move |nth| (2 * nth + 1) * self.rows / (2 * self.changed))
    }

    pub(super) fn label(pass: usize) -> String {
        format!("label of pass {pass}")
    }
}

impl Job {
    /// The native form of a row, or why it has none.
    pub fn of(kind: &Kind) -> Result<Self, &'static str> {
        let clicks = |actions: &[Action]| actions.iter().map(|action| action.click).collect();
        match kind {
            Kind::Rere(row) if row.run.counts_frames() => Err("frames exist only in a browser"),
            Kind::Rere(row) => Ok(Self::Rere(row.run)),
            Kind::Table(row) => Ok(Self::Click {
                warm_up: clicks(&row.warm_up),
                timed: row.timed.click,
            }),
            Kind::Memory(row) => Ok(Self::Lifetime(clicks(&row.actions))),
            Kind::Shape(row) => Ok(Self::Shape(*row)),
            Kind::Scenario(row) if row.is_empty() => Err("the scenario has no steps"),
            Kind::Scenario(row) => Ok(Self::Scenario(row.clone())),
            Kind::Load(_) | Kind::Page => Err("a page loads only in a browser"),
        }
    }

    /// The size of the job, where that is a parameter.
    pub fn size(&self) -> Option<usize> {
        match self {
            Self::Render(rows) | Self::Steady(Steady { rows, .. }) => Some(*rows),
            Self::Shape(row) => Some(row.size),
            _ => None,
        }
    }

    /// What a probe's total is divided by to give the row's figure.
    pub fn repeats(&self) -> usize {
        match self {
            Self::Steady(steady) => steady.passes,
            _ => 1,
        }
    }

    /// Whether the measured work starts from nothing, so that what it keeps is a live heap.
    pub fn has_heap(&self) -> bool {
        matches!(self, Self::Compile(_) | Self::Render(_) | Self::Lifetime(_))
    }

    pub fn has_time(&self) -> bool {
        !matches!(self, Self::Lifetime(_))
    }

    pub(super) fn compile(&self, variant: Variant) -> Result<Program, TrialError> {
        let app = match self {
            Self::Compile(job) => return job.compile(variant),
            Self::Scenario(row) => return Ok(row.scenario.compile(variant)?),
            Self::Rere(run) => run.app(),
            Self::Shape(row) => row.shape.name,
            _ => "table",
        };
        Ok(templates::named(app)
            .expect("every app has templates")
            .compile(variant)?)
    }

    /// What `observe` must give at the end.
    pub(super) fn expected(&self) -> String {
        match self {
            Self::Compile(job) => job.expected(),
            Self::Render(rows) => TableModel::with_rows(*rows).html(),
            Self::Steady(steady) => {
                let mut table = TableModel::with_rows(steady.rows);
                let label = Steady::label(Steady::WARM_UP + steady.passes - 1);
                steady
                    .changed_rows()
                    .for_each(|row| table.relabel(row, &label));
                table.html()
            }
            Self::Rere(run) => run.expected_text().unwrap_or_default(),
            Self::Click { warm_up, timed } => {
                TableModel::after(warm_up.iter().chain([timed])).html()
            }
            Self::Lifetime(clicks) => TableModel::after(clicks).html(),
            Self::Shape(row) => row.expected_html(),
            Self::Scenario(row) => row.expected_html.to_string(),
        }
    }

    pub(super) fn observe(&self, dom: &MemoryDom) -> String {
        match self {
            Self::Compile(job) => job.observe(dom),
            Self::Rere(_) => dom.text_content(),
            Self::Shape(_) | Self::Scenario(_) => dom.html(),
            _ => {
                let body = dom.elements().find(|element| element.tag() == "tbody");
                body.map(|body| body.inner_html()).unwrap_or_default()
            }
        }
    }
}
