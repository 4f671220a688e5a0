//! What must hold of every template that either fuzz target gets accepted.

use planlab_core::wire::Template;

pub fn check(template: &Template) {
    let json = template.to_json();
    let read = Template::from_json(&json).expect("the reader takes what the writer gives");
    assert_eq!(&read, template);
}
