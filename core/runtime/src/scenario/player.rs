//! Turns a script into tracked state and writes. Rendering, clicking and observing are the caller's.

use alloc::borrow::ToOwned;
use alloc::format;
use alloc::rc::Rc;
use alloc::string::{String, ToString};
use alloc::vec::Vec;

use super::trace::Log;
use super::write::{set, write};
use super::{Data, Op, Script};
use crate::stack::descend;
use crate::{Array, Error, Object, Registry, Renderer, Tracker, Value};

/// One playing of a script, on one engine.
///
/// Make the engine with [`Player::registry`], [`Player::load`] the script, and render
/// [`Player::this`]. Then for each step, [`Player::apply`] its ops and re-render.
pub struct Player {
    helpers: Vec<String>,
    state: Rc<Object>,
    log: Log,
}

/// An op whose values are built, so that applying it costs the write alone.
pub struct LoadedOp {
    op: Op<Value>,
    place: Place,
}

/// A click for the caller to send.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Click {
    /// A position among the elements of the previous frame, in document order.
    pub element: usize,
    place: Place,
}

/// The index of a step, and of an op in it.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
struct Place(usize, usize);

#[derive(Clone, Debug, PartialEq, Eq, thiserror::Error)]
#[error("{place}: {problem}")]
pub struct ScriptError {
    /// Such as `state.rows[2]` or `steps[0][1]`.
    pub place: String,
    pub problem: String,
}

impl ScriptError {
    fn below(mut self, outer: &str) -> Self {
        self.place.insert_str(0, outer);
        self
    }
}

impl Place {
    fn text(self) -> String {
        format!("steps[{}][{}]", self.0, self.1)
    }

    fn error(self, problem: String) -> ScriptError {
        let place = self.text();
        ScriptError { place, problem }
    }
}

impl Click {
    /// The element to click, among those of the previous frame.
    pub fn target<T>(self, elements: &[T]) -> Result<&T, ScriptError> {
        elements
            .get(self.element)
            .ok_or_else(|| self.missed(elements.len()))
    }

    /// The error for a previous frame that has only this many elements.
    pub fn missed(self, elements: usize) -> ScriptError {
        self.place.error(format!(
            "there is no element {} to click: the previous frame has {elements}, counted from 0",
            self.element
        ))
    }
}

impl Player {
    pub fn new(script: &Script) -> Self {
        Self {
            helpers: script.helpers.clone(),
            state: Object::empty(),
            log: Log::default(),
        }
    }

    pub fn registry(&self) -> Registry {
        let mut registry = Registry::new();
        self.register(&mut registry);
        registry
    }

    /// Adds the helper `upper`, the modifier `trace`, and the script's own helpers.
    pub fn register(&self, registry: &mut Registry) {
        registry.helper("upper", |arguments, tracker| {
            let value = arguments.first().unwrap_or(&Value::Undefined);
            Ok(value.with_text(tracker, str::to_uppercase).into())
        });
        let log = self.log.clone();
        registry.modifier("trace", move || log.modifier());
        for name in &self.helpers {
            registry.helper(name, |arguments, tracker| {
                Ok(echo(arguments, tracker).into())
            });
        }
    }

    /// The state, for the root template.
    pub fn this(&self) -> Value {
        self.state.clone().into()
    }

    /// Builds the state and the values of every op. Gives the steps.
    pub fn load(
        &mut self,
        script: &Script,
        engine: &mut dyn Renderer,
    ) -> Result<Vec<Vec<LoadedOp>>, ScriptError> {
        let mut builder = Builder {
            state: &self.state,
            engine,
        };
        let properties = builder
            .properties(&script.state)
            .map_err(|error| error.below("state"))?;
        for (key, value) in properties {
            let tracker = builder.engine.tracker();
            // A write of undefined adds no key, and the file has this key.
            self.state.set(key, Value::Null, tracker);
            self.state.set(key, value, tracker);
        }
        let mut steps = Vec::with_capacity(script.steps.len());
        for (step, ops) in script.steps.iter().enumerate() {
            let load = |(index, op)| builder.op(op, Place(step, index));
            steps.push(ops.iter().enumerate().map(load).collect::<Result<_, _>>()?);
        }
        Ok(steps)
    }

    /// Makes the write, or gives the click back.
    pub fn apply(&self, op: LoadedOp, tracker: &Tracker) -> Result<Option<Click>, ScriptError> {
        let LoadedOp { op, place } = op;
        let element = write(&self.state, op, tracker).map_err(|problem| place.error(problem))?;
        Ok(element.map(|element| Click { element, place }))
    }

    /// What `trace` has logged since the last call, in a frame's order.
    pub fn take_log(&self) -> Vec<String> {
        self.log.take()
    }
}

struct Builder<'a> {
    state: &'a Rc<Object>,
    engine: &'a mut dyn Renderer,
}

impl Builder<'_> {
    fn op(&mut self, op: &Op, place: Place) -> Result<LoadedOp, ScriptError> {
        let within = |key| move |error: ScriptError| error.below(key).below(&place.text());
        let op = match *op {
            Op::Set {
                ref path,
                ref value,
            } => Op::Set {
                path: path.clone(),
                value: self.value(value).map_err(within(".to"))?,
            },
            Op::Insert {
                ref path,
                at,
                ref values,
            } => Op::Insert {
                path: path.clone(),
                at,
                values: self.items(values).map_err(within(".values"))?,
            },
            Op::Remove {
                ref path,
                at,
                count,
            } => Op::Remove {
                path: path.clone(),
                at,
                count,
            },
            Op::Swap { ref path, at, with } => Op::Swap {
                path: path.clone(),
                at,
                with,
            },
            Op::Move { ref path, from, to } => Op::Move {
                path: path.clone(),
                from,
                to,
            },
            Op::Click(element) => Op::Click(element),
        };
        Ok(LoadedOp { op, place })
    }

    fn value(&mut self, data: &Data) -> Result<Value, ScriptError> {
        let unresolved = |error: Error| ScriptError {
            place: String::new(),
            problem: error.to_string(),
        };
        Ok(match data {
            Data::Undefined => Value::Undefined,
            Data::Null => Value::Null,
            Data::Bool(flag) => Value::Bool(*flag),
            Data::Number(number) => Value::Number(*number),
            Data::String(text) => text.as_str().into(),
            Data::Array(items) => Array::new(descend(|| self.items(items))?).into(),
            Data::Object(properties) => {
                Object::new(descend(|| self.properties(properties))?).into()
            }
            Data::Safe(html) => Value::Safe(html.as_str().into()),
            Data::Node(html) => self.engine.parse_node(html),
            Data::Fragment(html) => self.engine.parse_fragment(html),
            Data::Component(name) => self.engine.component(name).map_err(unresolved)?,
            Data::Helper(name) => self.engine.helper(name).map_err(unresolved)?,
            Data::Increment(path) => self.writer(path, |state, path, _, tracker| {
                plus_one(state.get_path(path, tracker), tracker)
            }),
            Data::Assign(path) => self.writer(path, |_, _, arguments, _| {
                arguments.first().cloned().unwrap_or_default()
            }),
        })
    }

    fn items(&mut self, items: &[Data]) -> Result<Vec<Value>, ScriptError> {
        let mut values = Vec::with_capacity(items.len());
        for (index, item) in items.iter().enumerate() {
            values.push(
                self.value(item)
                    .map_err(|error| error.below(&format!("[{index}]")))?,
            );
        }
        Ok(values)
    }

    fn properties<'d>(
        &mut self,
        properties: &'d [(String, Data)],
    ) -> Result<Vec<(&'d str, Value)>, ScriptError> {
        let mut values = Vec::with_capacity(properties.len());
        for (key, data) in properties {
            let value = self
                .value(data)
                .map_err(|error| error.below(key).below("."))?;
            values.push((key.as_str(), value));
        }
        Ok(values)
    }

    /// A function that stores at `path` what `compute` makes of the state, the path and its arguments.
    fn writer(&self, path: &str, compute: fn(&Value, &str, &[Value], &Tracker) -> Value) -> Value {
        // The state holds the function, so a strong reference would leak both.
        let (state, path) = (Rc::downgrade(self.state), path.to_owned());
        Value::function(move |arguments, tracker| {
            if let Some(state) = state.upgrade() {
                let value = compute(&state.clone().into(), &path, arguments, tracker);
                set(&state, &path, value, tracker).map_err(Error::Custom)?;
            }
            Ok(Value::Undefined)
        })
    }
}

/// The arguments as text, with nothing between them. An object, as of named ones, gives `key=value`s.
fn echo(arguments: &[Value], tracker: &Tracker) -> String {
    let mut text = String::new();
    for argument in arguments {
        match argument.as_object() {
            Some(object) => {
                for (key, value) in object.entries(tracker) {
                    text.extend([&key, "=", &value.to_text(tracker)]);
                }
            }
            None => text += &argument.to_text(tracker),
        }
    }
    text
}

/// JavaScript's `value + 1`.
fn plus_one(value: Value, tracker: &Tracker) -> Value {
    match value.as_numeric() {
        Some(number) => Value::Number(number + 1.0),
        None => (value.to_text(tracker) + "1").into(),
    }
}
