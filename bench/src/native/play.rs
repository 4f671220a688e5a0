//! What each job does to its stage, and where its measurement begins.

use std::cell::Cell;
use std::rc::Rc;

use planlab_core::dom::CallbackId;
use planlab_core::memory_dom::{Identity, MemoryDom};
use planlab_core::scenario::{LoadedOp, Op, Player};
use planlab_core::{Error, Renderer, Value};

use super::stage::Stage;
use super::{Job, Steady, TrialError};
use crate::apps;
use crate::catalogue::{Click, RereRun, ScenarioPhase, ScenarioRow, ShapeRow};

/// Only a scenario uses the player, whose registry the engine then has.
pub(super) fn play(job: &Job, stage: &mut Stage, player: &mut Player) -> Result<(), TrialError> {
    match job {
        Job::Compile(job) => play(job, stage, player),
        Job::Render(rows) => {
            let app = apps::table::with_rows(*rows);
            stage.is_measuring = true;
            Ok(stage.render(app.this())?)
        }
        Job::Steady(steady) => Ok(play_steady(*steady, stage)?),
        Job::Rere(run) => play_rere(*run, stage),
        Job::Click { warm_up, timed } => {
            play_table(warm_up, stage)?;
            stage.is_measuring = true;
            click_table(*timed, stage)
        }
        Job::Lifetime(clicks) => {
            stage.is_measuring = true;
            play_table(clicks, stage)
        }
        Job::Shape(row) => play_shape(*row, stage),
        Job::Scenario(row) => play_scenario(row, stage, player),
    }
}

fn play_steady(steady: Steady, stage: &mut Stage) -> Result<(), Error> {
    let this = apps::table::with_rows(steady.rows).this();
    stage.render(this.clone())?;
    let tracker = stage.engine.tracker();
    let all = this.get("rows", tracker);
    let rows: Vec<Value> = steady
        .changed_rows()
        .map(|row| all.get(&row.to_string(), tracker))
        .collect();
    // Made beforehand, so that any allocation in a pass is the engine's.
    let labels = (0..Steady::WARM_UP + steady.passes).map(|pass| Steady::label(pass).into());
    let labels: Vec<Value> = labels.collect();
    let write = |label: &Value, engine: &mut dyn Renderer| {
        let tracker = engine.tracker();
        rows.iter()
            .try_for_each(|row| row.set("label", label.clone(), tracker))
    };

    let (warm_up, measured) = labels.split_at(Steady::WARM_UP);
    stage.steps(warm_up, write)?;
    if !steady.writes_alone {
        stage.is_measuring = true;
        return stage.steps(measured, write);
    }
    measured.iter().try_for_each(|label| {
        stage.is_measuring = true;
        stage.stretch(|stretch| write(label, stretch.engine))?;
        stage.is_measuring = false;
        stage.stretch(|stretch| stretch.rerender())
    })
}

fn play_rere(run: RereRun, stage: &mut Stage) -> Result<(), TrialError> {
    // The value that the effect should be given next, until it is given another.
    let awaited = Rc::new(Cell::new(Some(-1.0)));
    let mut app = match run {
        RereRun::OneItem { .. } => apps::one_item(),
        RereRun::List { items, .. } => apps::list(items),
        RereRun::FanOut { consumers, .. } => apps::fan_out(consumers),
        RereRun::RenderEffect { .. } => {
            let awaited = awaited.clone();
            apps::render_effect(move |value| {
                awaited.set((awaited.get() == Some(value)).then_some(value + 1.0))
            })
        }
        RereRun::Dbmon => return Err(Error::custom("dbmon runs only in a browser").into()),
    };
    stage.render(app.this())?;
    let writes = run.writes();
    stage.is_measuring = true;
    stage.steps(
        writes.chunks(run.writes_per_render().max(1)),
        |burst, engine| burst.iter().try_for_each(|&value| app.write(value, engine)),
    )?;
    match run {
        RereRun::RenderEffect { .. } if awaited.get() != Some(writes.len() as f64) => {
            Err(TrialError::Effect)
        }
        _ => Ok(()),
    }
}

fn play_shape(row: ShapeRow, stage: &mut Stage) -> Result<(), TrialError> {
    let mut app = (row.shape.app)(row.size, stage.engine.as_mut())?;
    stage.render(app.this())?;
    stage.is_measuring = true;
    let Some(tag) = row.shape.clicks else {
        return Ok(stage.steps(0..row.steps(), |step, engine| app.write(step, engine))?);
    };
    let target = stage.dom().elements().find(|element| element.tag() == tag);
    let target = target
        .ok_or_else(|| TrialError::NothingToClick(tag.into()))?
        .identity();
    Ok(stage.click(target, row.steps())?)
}

fn play_table(clicks: &[Click], stage: &mut Stage) -> Result<(), TrialError> {
    stage.stretch(|stretch| stretch.render(apps::table().this()))?;
    clicks
        .iter()
        .try_for_each(|&click| click_table(click, stage))
}

fn click_table(click: Click, stage: &mut Stage) -> Result<(), TrialError> {
    let target = locate(click, stage.dom());
    let target = target.ok_or_else(|| TrialError::NothingToClick(click.selector()))?;
    Ok(stage.click(target, 1)?)
}

/// The element that [`Click::selector`] matches.
fn locate(click: Click, dom: &MemoryDom) -> Option<Identity> {
    let innermost = |row: usize, column: usize| {
        let body = dom.elements().find(|element| element.tag() == "tbody")?;
        body.children()
            .nth(row - 1)?
            .children()
            .nth(column - 1)?
            .descendants()
            .last()
    };
    let element = match click {
        Click::Select(row) => innermost(row, 2),
        Click::Remove(row) => innermost(row, 3),
        _ => dom
            .elements()
            .find(|element| element.attribute("id") == click.button()),
    };
    element.map(|element| element.identity())
}

fn play_scenario(
    row: &ScenarioRow,
    stage: &mut Stage,
    player: &mut Player,
) -> Result<(), TrialError> {
    let script = &row.scenario.script;
    let mut loaded = player.load(script, stage.engine.as_mut())?.into_iter();
    stage.is_measuring = row.phase == ScenarioPhase::Render;
    stage.render(player.this())?;
    if row.phase == ScenarioPhase::Render {
        return Ok(());
    }

    stage.is_measuring = true;
    // A click needs the DOM of the frame before it, so a step with one begins a stretch.
    for steps in script
        .steps
        .chunk_by(|_, next| clicked(next).next().is_none())
    {
        let mut listeners = listeners(&steps[0], stage.dom())?.into_iter();
        stage.steps(
            loaded.by_ref().take(steps.len()),
            |ops: Vec<LoadedOp>, engine| {
                for op in ops {
                    if player.apply(op, engine.tracker())?.is_some() {
                        listeners
                            .next()
                            .into_iter()
                            .flatten()
                            .try_for_each(|id| engine.dispatch(id))?;
                    }
                }
                Ok::<_, TrialError>(())
            },
        )?;
    }
    Ok(())
}

fn clicked(step: &[Op]) -> impl Iterator<Item = usize> {
    step.iter().filter_map(|op| match op {
        Op::Click(element) => Some(*element),
        _ => None,
    })
}

/// The listeners that each of a step's clicks fires.
fn listeners(step: &[Op], dom: &mut MemoryDom) -> Result<Vec<Vec<CallbackId>>, TrialError> {
    let reach = clicked(step).max().map_or(0, |last| last.saturating_add(1));
    let elements: Vec<Identity> = dom
        .elements()
        .take(reach)
        .map(|element| element.identity())
        .collect();
    let fire = |nth: usize| match elements.get(nth) {
        Some(&target) => Ok(dom.click(target)),
        None => Err(TrialError::NothingToClick(format!("element {nth}"))),
    };
    clicked(step).map(fire).collect()
}
