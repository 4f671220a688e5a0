//! JavaScript's own conversions of numbers, which cost the page no bytes.

use alloc::string::String;

use planlab_runtime::numbers::{Numbers, Scratch};
use wasm_bindgen::prelude::*;

#[wasm_bindgen]
extern "C" {
    #[wasm_bindgen(js_name = Number)]
    fn parse_number(text: &str) -> f64;

    #[wasm_bindgen(js_name = String)]
    fn print_number(number: f64) -> String;
}

pub struct PageNumbers;

impl Numbers for PageNumbers {
    fn parse(&self, text: &str) -> f64 {
        parse_number(text)
    }

    fn print<'a>(&self, number: f64, scratch: &'a mut Scratch) -> &'a str {
        scratch.keep(print_number(number))
    }
}
