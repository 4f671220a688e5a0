//! What a caller adds to the built-ins: helpers, modifiers, and state for components.

use alloc::boxed::Box;
use alloc::rc::Rc;
use alloc::vec::Vec;

use crate::numbers::{Numbers, Portable};
use crate::reactive::Operator;
use crate::render::Modifier;
use crate::value::Function;
use crate::{Arguments, Error, Tracker, Value};

pub(crate) type ModifierFactory = Rc<dyn Fn() -> Box<dyn Modifier>>;
pub(crate) type StateFactory = Rc<dyn Fn(&Arguments, &Tracker) -> Result<Value, Error>>;

/// A later entry replaces an earlier one of the same name.
///
/// As in Ember, a helper named `eq`, `neq`, `not`, `and`, `or`, `gt`, `gte`, `lt` or `lte` replaces
/// the built-in. Any other built-in is replaced only where a string names it: `(helper "concat")`.
#[derive(Clone)]
pub struct Registry {
    helpers: Entries<Rc<Function>>,
    modifiers: Entries<ModifierFactory>,
    components: Entries<StateFactory>,
    pub(crate) numbers: &'static dyn Numbers,
}

type Entries<T> = Vec<(Box<str>, T)>;

fn find<'a, T>(entries: &'a Entries<T>, name: &str) -> Option<&'a T> {
    entries
        .iter()
        .rfind(|entry| *entry.0 == *name)
        .map(|entry| &entry.1)
}

impl Default for Registry {
    fn default() -> Self {
        Self::new()
    }
}

impl Registry {
    pub fn new() -> Self {
        Self::with_numbers(&Portable)
    }

    /// An empty registry whose engines convert numbers as the host does.
    pub fn with_numbers(numbers: &'static dyn Numbers) -> Self {
        Self {
            helpers: Vec::new(),
            modifiers: Vec::new(),
            components: Vec::new(),
            numbers,
        }
    }

    /// A helper runs again when an argument, or anything that it read, has been written.
    /// Named arguments, if there are any, come last, as one object.
    pub fn helper(
        &mut self,
        name: &str,
        helper: impl Fn(&[Value], &Tracker) -> Result<Value, Error> + 'static,
    ) -> &mut Self {
        self.helpers
            .push((name.into(), Function::native(Box::new(helper))));
        self
    }

    /// `create` is called once for each element that the modifier is put on.
    pub fn modifier<T: Modifier + 'static>(
        &mut self,
        name: &str,
        create: impl Fn() -> T + 'static,
    ) -> &mut Self {
        self.modifiers
            .push((name.into(), Rc::new(move || Box::new(create()))));
        self
    }

    /// Gives each instance of a compiled component a `this` of its own.
    pub fn component(
        &mut self,
        name: &str,
        create_state: impl Fn(&Arguments, &Tracker) -> Result<Value, Error> + 'static,
    ) -> &mut Self {
        self.components.push((name.into(), Rc::new(create_state)));
        self
    }

    pub fn has_helper(&self, name: &str) -> bool {
        self.find_helper(name).is_some()
    }

    pub fn has_modifier(&self, name: &str) -> bool {
        self.find_modifier(name).is_some()
    }

    /// The helpers that replace an operator, in the order registered.
    pub(crate) fn shadows(&self) -> Vec<(Operator, Rc<Function>)> {
        let mut shadows = Vec::new();
        for (name, helper) in &self.helpers {
            if let Some(operator) = Operator::named(name).filter(|it| it.can_be_shadowed()) {
                shadows.push((operator, helper.clone()));
            }
        }
        shadows
    }

    pub(crate) fn find_helper(&self, name: &str) -> Option<&Rc<Function>> {
        find(&self.helpers, name)
    }

    pub(crate) fn find_modifier(&self, name: &str) -> Option<&ModifierFactory> {
        find(&self.modifiers, name)
    }

    pub(crate) fn find_component(&self, name: &str) -> Option<&StateFactory> {
        find(&self.components, name)
    }
}
