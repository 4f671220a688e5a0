//! `number`, for the page. JavaScript has these conversions, and Rust's tables for them are 13 kB
//! that do not compress.

use alloc::string::String;

use wasm_bindgen::prelude::wasm_bindgen;

#[wasm_bindgen]
extern "C" {
    #[wasm_bindgen(js_name = Number)]
    pub(crate) fn parse_number(text: &str) -> f64;

    #[wasm_bindgen(js_name = String)]
    fn print_number(number: f64) -> String;
}

pub(crate) struct NumberText(String);

impl NumberText {
    pub fn new() -> Self {
        Self(String::new())
    }

    pub fn format(&mut self, number: f64) -> &str {
        self.0 = print_number(number);
        &self.0
    }
}
