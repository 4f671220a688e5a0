//! The four timed apps of rere-benchmark.

use planlab_runtime::{Arguments, Element, Error, Modifier, Object, Registry, Tracker, Value};

use super::{App, Class, action, array};

/// An `output` that shows `[value]`.
pub fn one_item() -> App {
    writes_value([("value", 0.0.into())])
}

/// An `output` whose `span`s each show `[value]`.
pub fn fan_out(consumers: usize) -> App {
    writes_value([
        ("value", 0.0.into()),
        ("consumers", array(consumers, Value::from).into()),
    ])
}

/// An `output` whose modifier calls `effect` with each value, once that is rendered.
pub fn render_effect(effect: impl Fn(f64) + 'static) -> App {
    let effect = action(move |arguments, _| {
        effect(
            arguments
                .first()
                .and_then(Value::as_number)
                .unwrap_or(f64::NAN),
        );
        Ok(())
    });
    writes_value([("value", (-1.0).into()), ("effect", effect)])
}

/// A text node for each item. As in the peers' apps, each item is a tracked cell.
pub fn list(length: usize) -> App {
    let cell = Class::new(["value"]);
    let items = array(length, |_| cell.create([Value::Undefined]));
    let this = Object::new([("items", items.clone().into())]);
    App::new(this, move |index, engine| {
        let tracker = engine.tracker();
        items
            .get(index, tracker)
            .set("value", index.into(), tracker)
    })
}

fn writes_value<const N: usize>(state: [(&str, Value); N]) -> App {
    let this = Object::new(state);
    App::new(this.clone(), move |value, engine| {
        this.set("value", value.into(), engine.tracker());
        Ok(())
    })
}

pub fn register(registry: &mut Registry) {
    registry.helper("bracket", bracket);
    registry.modifier("after-render", || AfterRender);
}

/// JavaScript's `` `[${value}]` ``.
fn bracket(arguments: &[Value], tracker: &Tracker) -> Result<Value, Error> {
    Ok(match arguments.first() {
        None | Some(Value::Undefined) => "[undefined]".into(),
        Some(value) => value.with_text(tracker, |text| Value::concat(&["[", text, "]"], tracker)),
    })
}

/// `{{after-render callback value}}` calls back with the value whenever that has been rendered.
struct AfterRender;

impl Modifier for AfterRender {
    fn install(
        &mut self,
        _: &mut Element,
        arguments: &Arguments,
        tracker: &Tracker,
    ) -> Result<(), Error> {
        match arguments.at(0, tracker) {
            Value::Function(callback) => callback
                .call(&[arguments.at(1, tracker)], tracker)
                .map(drop),
            other => Err(Error::WrongType {
                expected: "a function",
                found: other.type_name(),
            }),
        }
    }
}
