//! Plays a scenario natively, on the in-memory DOM.

use std::rc::Rc;
use std::vec::IntoIter;

use planlab_compiler::bytecode;
use planlab_compiler::syntax::{SyntaxError, precompile};
use planlab_runtime::{Error, Live, Program, Renderer, Variant};
use rustc_hash::FxHashMap;

use super::{FormState, Frame, LoadedOp, Player, Scenario, ScriptError};
use crate::memory_dom::{Census, DomError, Identity, MemoryDom};

#[derive(Debug, thiserror::Error)]
pub enum PlayError {
    /// `place` is `template`, or such as `components.UserCard`.
    #[error("{place}: {error}")]
    Syntax {
        place: String,
        error: Box<SyntaxError>,
    },
    #[error(transparent)]
    Compile(#[from] bytecode::CompileError),
    #[error(transparent)]
    Script(#[from] ScriptError),
    /// `place` is the component at fault if one is known, else the step, or `template` for the first render.
    #[error("{place}: {error}")]
    Render { place: String, error: Error },
    #[error("{place}: {error}")]
    Dom { place: String, error: DomError },
}

/// The first render's frame, then one for each step.
pub fn play(scenario: &Scenario, variant: Variant) -> Result<Vec<Frame>, PlayError> {
    let mut playback = Playback::start(scenario, variant)?;
    let mut frames = vec![playback.frame()];
    while playback.step()? {
        frames.push(playback.frame());
    }
    Ok(frames)
}

impl Scenario {
    /// Compiles the template and its components.
    pub fn compile(&self, variant: Variant) -> Result<Program, PlayError> {
        let parse = |place: String, source: &str| {
            let refuse = |error| PlayError::Syntax {
                place,
                error: Box::new(error),
            };
            precompile(source).map_err(refuse)
        };
        let root = parse("template".into(), &self.template)?;
        let mut components = Vec::new();
        for (name, source) in &self.components {
            components.push((name.as_str(), parse(format!("components.{name}"), source)?));
        }
        Ok(bytecode::compile(&root, &components, variant)?)
    }
}

/// A scenario part of the way through, for a caller that looks at the engine between steps.
pub struct Playback {
    engine: Box<dyn Renderer>,
    dom: MemoryDom,
    player: Player,
    steps: std::iter::Enumerate<IntoIter<Vec<LoadedOp>>>,
    ids: FxHashMap<Identity, usize>,
}

impl Playback {
    /// Compiles, and makes the first render.
    pub fn start(scenario: &Scenario, variant: Variant) -> Result<Self, PlayError> {
        let program = Rc::new(scenario.compile(variant)?);
        Self::start_with(scenario, |player| {
            variant.engine(program, &player.registry())
        })
    }

    /// The same on an engine that answers `counts` and `records`.
    pub fn start_counting(scenario: &Scenario, variant: Variant) -> Result<Self, PlayError> {
        let program = Rc::new(scenario.compile(variant)?);
        Self::start_with(scenario, |player| {
            variant.counting_engine(program, &player.registry())
        })
    }

    /// The same on an engine of the caller's.
    pub fn start_with(
        scenario: &Scenario,
        engine: impl FnOnce(&Player) -> Box<dyn Renderer>,
    ) -> Result<Self, PlayError> {
        let mut player = Player::new(&scenario.script);
        let mut engine = engine(&player);
        let steps = player.load(&scenario.script, &mut *engine)?;
        let mut dom = MemoryDom::new();
        let rendered = engine.render(player.this(), &mut dom);
        check(rendered, &dom, "template")?;
        Ok(Self {
            engine,
            dom,
            player,
            steps: steps.into_iter().enumerate(),
            ids: FxHashMap::default(),
        })
    }

    /// Applies the next step and re-renders. False if no step was left.
    pub fn step(&mut self) -> Result<bool, PlayError> {
        let Some((index, ops)) = self.steps.next() else {
            return Ok(false);
        };
        let place = format!("steps[{index}]");
        let mut elements = None;
        for op in ops {
            let Some(click) = self.player.apply(op, self.engine.tracker())? else {
                continue;
            };
            let elements: &Vec<_> = elements.get_or_insert_with(|| {
                self.dom
                    .elements()
                    .map(|element| element.identity())
                    .collect()
            });
            for callback in self.dom.click(*click.target(elements)?) {
                check(self.engine.dispatch(callback), &self.dom, &place)?;
            }
        }
        check(self.engine.rerender(&mut self.dom), &self.dom, &place)?;
        Ok(true)
    }

    /// Observes the DOM, and takes the log since the last frame.
    pub fn frame(&mut self) -> Frame {
        let mut frame = Frame {
            html: self.dom.html(),
            log: self.player.take_log(),
            ..Frame::default()
        };
        for (position, element) in self.dom.elements().enumerate() {
            let unused = self.ids.len();
            frame
                .ids
                .push(*self.ids.entry(element.identity()).or_insert(unused));
            let checked = element.checked().map(FormState::Checked);
            if let Some(state) = checked.or_else(|| element.value().map(FormState::Value)) {
                frame.props.insert(position, state);
            }
        }
        frame
    }

    pub fn engine(&self) -> &dyn Renderer {
        &*self.engine
    }

    pub fn dom(&self) -> &MemoryDom {
        &self.dom
    }

    /// Tears the render down and drops the state. Gives what is still alive, which should be nothing.
    pub fn finish(self) -> Result<(Live, Census), DomError> {
        let Self {
            mut engine,
            mut dom,
            player,
            steps,
            ..
        } = self;
        engine.teardown(&mut dom);
        drop((player, steps));
        engine.flush(&mut dom);
        dom.check()?;
        Ok((engine.live(), dom.census()))
    }
}

fn check(result: Result<(), Error>, dom: &MemoryDom, place: &str) -> Result<(), PlayError> {
    result.map_err(|error| {
        let place = match &error {
            Error::Unresolved {
                component: Some(name),
                ..
            } => format!("components.{name}"),
            _ => place.into(),
        };
        PlayError::Render { place, error }
    })?;
    dom.check().map_err(|error| PlayError::Dom {
        place: place.into(),
        error,
    })
}
