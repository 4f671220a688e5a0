//! An engine, the DOM that it renders into, and the table app.

use alloc::boxed::Box;
use alloc::rc::Rc;

use planlab_bench::apps;
use planlab_runtime::dom::CallbackId;
use planlab_runtime::{Error, Program, Registry, Renderer, Value, Variant};
use wasm_bindgen::prelude::*;

use crate::{PageHost, PageNumbers};

#[wasm_bindgen]
pub struct View {
    pub(crate) engine: Box<dyn Renderer>,
    #[cfg(feature = "all-apps")]
    pub(crate) state: crate::rere::State,
    host: PageHost,
    error: Option<Error>,
}

impl View {
    /// Inlined, so that a binary which names one variant links no other.
    #[inline(always)]
    pub fn open(variant: Variant, program: &[u8], host: PageHost) -> Result<Self, JsError> {
        let program = Rc::new(Program::from_bytes(program)?);
        let mut registry = Registry::with_numbers(&PageNumbers);
        if cfg!(feature = "all-apps") {
            apps::register(&mut registry);
        }
        Ok(Self {
            engine: variant.engine(program, &registry),
            #[cfg(feature = "all-apps")]
            state: Default::default(),
            host,
            error: None,
        })
    }

    pub fn engine(&mut self) -> &mut dyn Renderer {
        self.engine.as_mut()
    }

    /// Frequent calls give whether they succeeded. A `Result` would cross as a new array each time.
    pub(crate) fn keep_error(&mut self, result: Result<(), Error>) -> bool {
        result.map_err(|error| self.error = Some(error)).is_ok()
    }

    pub(crate) fn render(&mut self, this: Value) -> Result<(), JsError> {
        Ok(self.engine.render(this, &mut self.host)?)
    }
}

#[wasm_bindgen]
impl View {
    #[wasm_bindgen(js_name = showTable)]
    pub fn show_table(&mut self) -> Result<(), JsError> {
        self.render(apps::table().this())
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
