//! A scenario's writes and renders. `host/player/playback.js` clicks and observes between them.

use std::rc::Rc;
use std::vec::IntoIter;

use planlab_page::{PageHost, PageNumbers};
use planlab_runtime::dom::CallbackId;
use planlab_runtime::scenario::{Click, LoadedOp, Player, Script};
use planlab_runtime::{Error, Program, Registry, Renderer, Variant};
use wasm_bindgen::prelude::*;

/// Each scenario's program and script, or why it did not compile.
#[wasm_bindgen]
pub struct Playlist(Vec<Result<(Vec<u8>, Script), String>>);

#[wasm_bindgen]
pub struct Playback {
    engine: Box<dyn Renderer>,
    host: PageHost,
    player: Player,
    steps: IntoIter<Vec<LoadedOp>>,
    /// The index of the step under way, and what is left of it.
    step: Option<usize>,
    ops: IntoIter<LoadedOp>,
}

#[wasm_bindgen]
impl Playlist {
    #[wasm_bindgen(constructor)]
    pub fn new(bytes: &[u8]) -> Result<Self, JsError> {
        let entries = postcard::from_bytes(bytes).map_err(|e| JsError::new(&e.to_string()))?;
        Ok(Self(entries))
    }

    #[wasm_bindgen(getter)]
    pub fn length(&self) -> usize {
        self.0.len()
    }

    /// Builds a scenario's state, and renders nothing yet.
    pub fn open(&self, index: usize, variant: &str, host: PageHost) -> Result<Playback, JsError> {
        let (program, script) = self.0[index].as_ref().map_err(|why| JsError::new(why))?;
        let program = Rc::new(Program::from_bytes(program)?);
        let mut player = Player::new(script);
        let mut registry = Registry::with_numbers(&PageNumbers);
        player.register(&mut registry);
        let mut engine = variant.parse::<Variant>()?.engine(program, &registry);
        let steps = player.load(script, engine.as_mut())?.into_iter();
        Ok(Playback {
            engine,
            host,
            player,
            steps,
            step: None,
            ops: IntoIter::default(),
        })
    }
}

#[wasm_bindgen]
extern "C" {
    /// The elements of the previous frame.
    pub type Elements;

    #[wasm_bindgen(method)]
    fn count(this: &Elements) -> usize;
}

#[wasm_bindgen]
impl Playback {
    pub fn render(&mut self) -> Result<(), JsError> {
        let rendered = self.engine.render(self.player.this(), &mut self.host);
        self.placed(rendered)
    }

    /// False if no step is left.
    #[wasm_bindgen(js_name = beginStep)]
    pub fn begin_step(&mut self) -> bool {
        self.step = Some(self.step.map_or(0, |step| step + 1));
        let ops = self.steps.next();
        ops.map(|ops| self.ops = ops.into_iter()).is_some()
    }

    /// Makes the step's writes up to its next click, and returns the element to click.
    #[wasm_bindgen(js_name = writeUntilClick)]
    pub fn write_until_click(&mut self, elements: &Elements) -> Result<Option<usize>, JsError> {
        for op in &mut self.ops {
            if let Some(click) = self.player.apply(op, self.engine.tracker())? {
                return target(click, elements.count()).map(Some);
            }
        }
        Ok(None)
    }

    pub fn dispatch(&mut self, callback: u32) -> Result<(), JsError> {
        let dispatched = self.engine.dispatch(CallbackId(callback));
        self.placed(dispatched)
    }

    pub fn rerender(&mut self) -> Result<(), JsError> {
        let rendered = self.engine.rerender(&mut self.host);
        self.placed(rendered)
    }

    #[wasm_bindgen(js_name = takeLog)]
    pub fn take_log(&self) -> Vec<String> {
        self.player.take_log()
    }
}

impl Playback {
    fn placed(&self, result: Result<(), Error>) -> Result<(), JsError> {
        result.map_err(|error| match self.step {
            Some(step) => JsError::new(&format!("steps[{step}]: {error}")),
            None => JsError::new(&format!("template: {error}")),
        })
    }
}

fn target(click: Click, elements: usize) -> Result<usize, JsError> {
    if click.element < elements {
        Ok(click.element)
    } else {
        Err(click.missed(elements).into())
    }
}
