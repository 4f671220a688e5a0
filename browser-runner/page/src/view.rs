//! An engine, the DOM that it renders into, and the app that it shows.

use alloc::boxed::Box;
use alloc::rc::Rc;

use planlab_bench::apps::{self, App, Dbmon};
use planlab_core::dom::CallbackId;
use planlab_core::{Error, Program, Renderer, Value, Variant};
use wasm_bindgen::prelude::*;

use crate::PageHost;

#[wasm_bindgen]
pub struct View {
    pub(crate) engine: Box<dyn Renderer>,
    pub(crate) state: State,
    host: PageHost,
    error: Option<Error>,
}

pub(crate) enum State {
    Empty,
    App(App),
    Dbmon(Dbmon),
}

impl View {
    /// Inlined, so that a binary which names one variant links no other.
    #[inline(always)]
    pub fn open(variant: Variant, program: &[u8], host: PageHost) -> Result<Self, JsError> {
        let program = Rc::new(Program::from_bytes(program)?);
        Ok(Self {
            engine: variant.engine(program, &apps::registry()),
            state: State::Empty,
            host,
            error: None,
        })
    }

    pub fn engine(&mut self) -> &mut dyn Renderer {
        self.engine.as_mut()
    }

    /// Takes the app's first render.
    pub fn show(&mut self, app: App) -> Result<(), JsError> {
        self.render(app.this(), State::App(app))
    }

    fn keep_error(&mut self, result: Result<(), Error>) -> bool {
        result.map_err(|error| self.error = Some(error)).is_ok()
    }

    pub(crate) fn render(&mut self, this: Value, state: State) -> Result<(), JsError> {
        self.state = state;
        Ok(self.engine.render(this, &mut self.host)?)
    }
}

/// The first three give whether they succeeded. A `Result` would cross as a new array each time.
#[wasm_bindgen]
impl View {
    /// Writes a value to a rere app, or takes this step of a shape. It renders nothing.
    pub fn write(&mut self, value: usize) -> bool {
        let result = match &mut self.state {
            State::App(app) => app.write(value, self.engine.as_mut()),
            _ => Err(Error::custom("this view takes no such write")),
        };
        self.keep_error(result)
    }

    pub fn dispatch(&mut self, callback: u32) -> bool {
        let result = self.engine.dispatch(CallbackId(callback));
        self.keep_error(result)
    }

    pub fn rerender(&mut self) -> bool {
        let result = self.engine.rerender(&mut self.host);
        self.keep_error(result)
    }

    #[wasm_bindgen(js_name = throwError)]
    pub fn throw_error(&mut self) -> Result<(), JsError> {
        self.error.take().map_or(Ok(()), |error| Err(error.into()))
    }
}
