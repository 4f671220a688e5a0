//! The rere apps, as the modules in `host/` call them.

use alloc::borrow::ToOwned;

use planlab_bench::apps::{self, App, Dbmon, dbmon::Query};
use planlab_runtime::{Error, Value};
use wasm_bindgen::prelude::*;

use crate::View;

/// What the view's writes go to.
#[derive(Default)]
pub(crate) enum State {
    #[default]
    Empty,
    App(App),
    Dbmon(Dbmon),
}

#[wasm_bindgen]
extern "C" {
    pub type Effect;

    #[wasm_bindgen(method)]
    fn run(this: &Effect);
}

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

    #[wasm_bindgen(js_name = showOneItem)]
    pub fn show_one_item(&mut self) -> Result<(), JsError> {
        self.show(apps::one_item())
    }

    #[wasm_bindgen(js_name = showList)]
    pub fn show_list(&mut self, items: usize) -> Result<(), JsError> {
        self.show(apps::list(items))
    }

    #[wasm_bindgen(js_name = showFanOut)]
    pub fn show_fan_out(&mut self, consumers: usize) -> Result<(), JsError> {
        self.show(apps::fan_out(consumers))
    }

    #[wasm_bindgen(js_name = showRenderEffect)]
    pub fn show_render_effect(&mut self, effect: Effect) -> Result<(), JsError> {
        self.show(apps::render_effect(move |_| effect.run()))
    }

    #[wasm_bindgen(js_name = showDbmon)]
    pub fn show_dbmon(&mut self, chats_kept: usize) -> Result<(), JsError> {
        let dbmon = Dbmon::new(chats_kept);
        self.show_state(dbmon.this(), State::Dbmon(dbmon))
    }

    /// The queries come as columns: NaN is no elapsed time, and each text is one line.
    #[wasm_bindgen(js_name = updateDatabase)]
    pub fn update_database(
        &self,
        name: &str,
        count_class: &str,
        elapsed: &[f64],
        waiting: &[u8],
        texts: &str,
    ) -> Result<(), JsError> {
        let columns = elapsed.iter().zip(waiting).zip(texts.split('\n'));
        let queries = columns.map(|((&elapsed, &waiting), text)| Query {
            elapsed: (!elapsed.is_nan()).then_some(elapsed),
            waiting: waiting != 0,
            text: text.to_owned(),
        });
        let tracker = self.engine.tracker();
        Ok(self
            .dbmon()?
            .update_database(name, count_class, queries, tracker)?)
    }

    #[wasm_bindgen(js_name = addChat)]
    pub fn add_chat(&self, author: &str, message: &str) -> Result<(), JsError> {
        Ok(self
            .dbmon()?
            .add_chat(author, message, self.engine.tracker())?)
    }
}

impl View {
    /// Takes the app's first render.
    pub fn show(&mut self, app: App) -> Result<(), JsError> {
        self.show_state(app.this(), State::App(app))
    }

    fn show_state(&mut self, this: Value, state: State) -> Result<(), JsError> {
        self.state = state;
        self.render(this)
    }

    fn dbmon(&self) -> Result<&Dbmon, JsError> {
        match &self.state {
            State::Dbmon(dbmon) => Ok(dbmon),
            _ => Err(JsError::new("this view takes no such write")),
        }
    }
}
