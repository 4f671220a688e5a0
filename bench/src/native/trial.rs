//! Runs a job on one variant, and checks the DOM that it leaves.

use std::rc::Rc;

use planlab_core::memory_dom::DomError;
use planlab_core::scenario::{Expectation, PlayError, Playback, Player, Script, ScriptError};
use planlab_core::{Counts, Error, Program, Variant};

use super::play::play;
use super::stage::Stage;
use super::{Job, Probe};
use crate::apps;
use crate::catalogue::{ScenarioPhase, ScenarioRow};
use crate::templates::TemplateError;

#[derive(Debug, thiserror::Error)]
pub enum TrialError {
    #[error(transparent)]
    Template(#[from] TemplateError),
    #[error(transparent)]
    Engine(#[from] Error),
    #[error(transparent)]
    Scenario(#[from] PlayError),
    #[error(transparent)]
    Script(#[from] ScriptError),
    #[error(transparent)]
    Dom(#[from] DomError),
    #[error("the DOM has no `{0}` to click")]
    NothingToClick(String),
    #[error("the effect did not run once for each value, in order")]
    Effect,
    #[error("wrong DOM at character {at}: expected {expected:?}, but found {found:?}")]
    WrongDom {
        at: usize,
        expected: String,
        found: String,
    },
}

pub struct Trial {
    job: Job,
    variant: Variant,
    program: Rc<Program>,
    expected: String,
}

impl Trial {
    pub fn new(job: Job, variant: Variant) -> Result<Self, TrialError> {
        let program = job.compile(variant)?;
        if let Job::Scenario(row) = &job {
            check_every_step(row, variant)?;
        }
        Ok(Self::with_program(job, variant, program))
    }

    /// A trial of the job's state, writes and check on other templates than its own.
    pub fn with_program(job: Job, variant: Variant, program: Program) -> Self {
        Self {
            expected: job.expected(),
            job,
            variant,
            program: Rc::new(program),
        }
    }

    pub fn repeats(&self) -> usize {
        self.job.repeats()
    }

    /// The probe sees the work [`Job::repeats`] times.
    pub fn run(&self, probe: &mut dyn Probe) -> Result<(), TrialError> {
        let Job::Compile(job) = &self.job else {
            return self
                .perform(&self.job, self.program.clone(), None, probe)
                .map(drop);
        };
        let mut compiled = None;
        probe.measure(&mut || compiled = Some(job.compile(self.variant)));
        probe.finish();
        let program = compiled.expect("a probe runs its work")?;
        self.perform(job, Rc::new(program), None, &mut ()).map(drop)
    }

    /// The engine's work in the measured passes, from a run on an engine that counts.
    pub fn counts(&self) -> Result<Option<Counts>, TrialError> {
        match self.job {
            Job::Compile(_) => self.run(&mut ()).map(|()| None),
            _ => self.perform(
                &self.job,
                self.program.clone(),
                Some(Counts::default()),
                &mut (),
            ),
        }
    }

    fn perform(
        &self,
        job: &Job,
        program: Rc<Program>,
        counts: Option<Counts>,
        probe: &mut dyn Probe,
    ) -> Result<Option<Counts>, TrialError> {
        let mut player = match job {
            Job::Scenario(row) => Player::new(&row.scenario.script),
            _ => Player::new(&Script::default()),
        };
        let registry = match job {
            Job::Scenario(_) => player.registry(),
            _ => apps::registry(),
        };
        let engine = match counts {
            Some(_) => self.variant.counting_engine(program, &registry),
            None => self.variant.engine(program, &registry),
        };
        let mut stage = Stage::new(engine, counts, probe);
        play(job, &mut stage, &mut player)?;
        let dom = stage.finish();
        dom.check()?;
        compare(&self.expected, &job.observe(dom))?;
        Ok(stage.counts)
    }
}

/// A sample checks only where the steps end, so the frames on the way are checked here, once.
fn check_every_step(row: &ScenarioRow, variant: Variant) -> Result<(), TrialError> {
    if let (ScenarioPhase::Update, Some(Expectation::Frames(frames))) =
        (row.phase, &row.scenario.expect)
    {
        let mut playback = Playback::start(&row.scenario, variant)?;
        for frame in frames.iter().skip(1) {
            playback.step()?;
            compare(&frame.html, &playback.dom().html())?;
        }
    }
    Ok(())
}

fn compare(expected: &str, found: &str) -> Result<(), TrialError> {
    if expected == found {
        return Ok(());
    }
    let at = expected
        .chars()
        .zip(found.chars())
        .take_while(|(a, b)| a == b)
        .count();
    let excerpt = |text: &str| text.chars().skip(at.saturating_sub(20)).take(60).collect();
    Err(TrialError::WrongDom {
        at,
        expected: excerpt(expected),
        found: excerpt(found),
    })
}
