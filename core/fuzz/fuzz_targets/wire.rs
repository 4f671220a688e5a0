//! Any text is either refused, or read as a template that later stages can trust.
#![no_main]

use planlab_core::wire::Template;

libfuzzer_sys::fuzz_target!(|text: &str| {
    if let Ok(template) = Template::from_json(text) {
        planlab_fuzz::check(&template);
    }
});
