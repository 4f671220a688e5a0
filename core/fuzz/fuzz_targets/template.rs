//! Any text is either compiled, or refused with a report that shows its place.
#![no_main]

use planlab_core::syntax::precompile;

libfuzzer_sys::fuzz_target!(|source: &str| match precompile(source) {
    Ok(template) => planlab_fuzz::check(&template),
    Err(error) => {
        let place = format!("fuzz.hbs:{}:{}", error.line, error.column);
        assert!(error.render("fuzz.hbs", source).contains(&place));
    }
});
