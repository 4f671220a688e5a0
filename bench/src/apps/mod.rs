//! The apps that our variants run: the same template, state and actions for all of them.
//!
//! Each app has a constructor of its own, so a page links only those that it calls. To run one:
//!
//! ```text
//! let program = templates::named("fan-out").unwrap().compile(variant)?;  // ahead of time
//! let mut engine = variant.engine(Rc::new(program), &apps::registry());
//! let mut app = apps::fan_out(1000);
//! engine.render(app.this(), &mut host)?;
//! app.write(7, engine.as_mut())?;
//! engine.rerender(&mut host)?;
//! ```

pub mod dbmon;
mod rere;
pub mod shapes;
pub mod table;

use alloc::boxed::Box;
use alloc::rc::Rc;

use planlab_runtime::{Array, Error, Object, Registry, Renderer, Value};

pub use dbmon::Dbmon;
pub use rere::*;
pub use shapes::Shape;
pub use table::table;

type Write = dyn FnMut(usize, &mut dyn Renderer) -> Result<(), Error>;

/// An app's state, and the one kind of write that its workload makes.
pub struct App {
    this: Value,
    write: Box<Write>,
}

impl App {
    pub(crate) fn new(
        this: impl Into<Value>,
        write: impl FnMut(usize, &mut dyn Renderer) -> Result<(), Error> + 'static,
    ) -> Self {
        Self {
            this: this.into(),
            write: Box::new(write),
        }
    }

    /// An app that changes only through its own listeners.
    fn clicked(this: Rc<Object>) -> Self {
        Self::new(this, |_, _| {
            Err(Error::custom("this app takes clicks, not writes"))
        })
    }

    /// The root template's `this`.
    pub fn this(&self) -> Value {
        self.this.clone()
    }

    /// Writes a value to a rere app, or takes this step of a shape. It renders nothing.
    pub fn write(&mut self, value: usize, engine: &mut dyn Renderer) -> Result<(), Error> {
        (self.write)(value, engine)
    }
}

/// The built-ins, and the few helpers and modifiers that the apps' templates name.
pub fn registry() -> Registry {
    let mut registry = Registry::new();
    register(&mut registry);
    registry
}

/// Makes objects that share their keys, as the instances of a JavaScript class do.
struct Class<const N: usize>([Rc<str>; N]);

impl<const N: usize> Class<N> {
    fn new(keys: [&str; N]) -> Self {
        Self(keys.map(Rc::from))
    }

    fn create(&self, values: [Value; N]) -> Value {
        Object::new(self.0.iter().cloned().zip(values)).into()
    }
}

fn array(length: usize, item: impl FnMut(usize) -> Value) -> Rc<Array> {
    Array::new((0..length).map(item).collect())
}

/// A listener that returns nothing.
fn action(
    body: impl Fn(&[Value], &planlab_runtime::Tracker) -> Result<(), Error> + 'static,
) -> Value {
    Value::function(move |arguments, tracker| body(arguments, tracker).map(|()| Value::Undefined))
}
