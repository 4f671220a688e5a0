//! What must hold of every template that either fuzz target accepts.

use planlab_core::Variant;
use planlab_core::compiler::compile;
use planlab_core::wire::Template;

pub fn check(template: &Template) {
    let json = template.to_json();
    let read = Template::from_json(&json).expect("the reader takes what the writer gives");
    assert_eq!(&read, template);

    // It is also its own component, so that invocations of a known one are compiled too.
    let components = [("Box", read)];
    for variant in Variant::ALL {
        // The bytecode compiler may refuse, but must not panic.
        let _ = compile(template, &components, variant);
    }
}
