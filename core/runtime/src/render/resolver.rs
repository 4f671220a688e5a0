//! Turns a program's literals and names into references and definitions, each once.

use alloc::borrow::ToOwned;
use alloc::boxed::Box;
use alloc::rc::Rc;
use alloc::string::String;
use alloc::vec;
use alloc::vec::Vec;

use super::ModifierDefinition;
use crate::dom::Name;
use crate::reactive::{Operator, Reference};
use crate::registry::StateFactory;
use crate::value::{Definition, Function};
use crate::{Arguments, Error, Program, Registry, Tracker, Value};

pub(crate) struct Resolver {
    program: Rc<Program>,
    tracker: Rc<Tracker>,
    registry: Registry,
    /// By literal, and by import.
    literals: Vec<Option<Reference>>,
    helper_references: Vec<Option<Reference>>,
    helpers: Vec<Option<Rc<Function>>>,
    modifiers: Vec<Option<ModifierDefinition>>,
    shadows: Vec<(Operator, Rc<Function>)>,
    /// By component.
    states: Vec<Option<StateFactory>>,
    /// Definitions handed out as values, by `kind:name`, so that each has one identity.
    values: Vec<(&'static str, Rc<str>, Value)>,
    unique_ids: u32,
}

impl Resolver {
    pub fn new(program: Rc<Program>, tracker: Rc<Tracker>, registry: &Registry) -> Self {
        let state = |name| registry.find_component(program.string(name));
        let states = program
            .components
            .iter()
            .map(|known| state(known.given_name).or(state(known.name)).cloned());
        let (mut helpers, mut modifiers) = (Vec::new(), Vec::new());
        for import in &program.imports {
            let name = program.string(import.name);
            helpers.push(find_helper(registry, name));
            modifiers.push(match &**name {
                "on" => Some(ModifierDefinition::On),
                name => find_modifier(registry, name),
            });
        }
        Self {
            literals: vec![None; program.literals.len()],
            helper_references: vec![None; program.imports.len()],
            helpers,
            modifiers,
            shadows: registry.shadows(),
            states: states.collect(),
            registry: registry.clone(),
            program,
            tracker,
            values: Vec::new(),
            unique_ids: 0,
        }
    }

    #[inline]
    pub fn literal(&mut self, index: u32) -> Reference {
        let create = || {
            Reference::constant(
                self.program.literals[index as usize].to_value(),
                &self.tracker,
            )
        };
        self.literals[index as usize]
            .get_or_insert_with(create)
            .clone()
    }

    /// Every program's first literal.
    pub fn undefined(&mut self) -> Reference {
        self.literal(0)
    }

    /// Whether the app has replaced any operator with a helper of its own.
    #[inline]
    pub fn has_shadows(&self) -> bool {
        !self.shadows.is_empty()
    }

    /// The operator on these operands, or a call of the helper that replaces it.
    pub fn operator(&self, operator: Operator, operands: Box<[Reference]>) -> Reference {
        let tracker = &*self.tracker;
        let Some((_, helper)) = self.shadows.iter().rfind(|shadow| shadow.0 == operator) else {
            return Reference::operator(operator, operands, tracker);
        };
        let helper = Reference::constant(Value::Function(helper.clone()), tracker);
        Reference::helper(helper, Arguments::new(operands, None), tracker)
    }

    pub fn has_helper(&self, import: u32) -> bool {
        self.helpers[import as usize].is_some()
    }

    #[inline]
    pub fn helper_or_fail(&self, import: u32) -> Option<&Rc<Function>> {
        let helper = self.helpers[import as usize].as_ref();
        if helper.is_none() {
            self.fail_import("helper", import);
        }
        helper
    }

    pub fn helper_reference(&mut self, import: u32) -> Option<Reference> {
        if self.helper_references[import as usize].is_none() {
            let helper = Value::Function(self.helper_or_fail(import)?.clone());
            self.helper_references[import as usize] =
                Some(Reference::constant(helper, &self.tracker));
        }
        self.helper_references[import as usize].clone()
    }

    pub fn modifier(&self, import: u32) -> Option<ModifierDefinition> {
        self.modifiers[import as usize].clone()
    }

    pub fn modifier_named(&self, name: &str) -> Option<ModifierDefinition> {
        find_modifier(&self.registry, name)
    }

    pub fn state_of(&self, component: usize) -> Option<&StateFactory> {
        self.states[component].as_ref()
    }

    /// A `helper`, `modifier` or `component` as a value.
    pub fn value(&mut self, kind: &'static str, name: &str) -> Result<Value, Error> {
        if let Some(known) = self
            .values
            .iter()
            .find(|known| known.0 == kind && *known.1 == *name)
        {
            return Ok(known.2.clone());
        }
        let program = &self.program;
        let value = match kind {
            "helper" => find_helper(&self.registry, name).map(Value::Function),
            "modifier" => self
                .modifier_named(name)
                .map(|_| Value::Modifier(Definition::named(name.into()))),
            _ => program
                .components
                .iter()
                .filter(|known| known.layout.is_some())
                .find(|known| {
                    [known.name, known.given_name]
                        .iter()
                        .any(|&known| **program.string(known) == *name)
                })
                .map(|known| {
                    Value::Component(Definition::named(program.string(known.name).clone()))
                }),
        };
        let value = value.ok_or_else(|| self.unresolved(kind, name, None))?;
        self.values.push((kind, name.into(), value.clone()));
        Ok(value)
    }

    #[cold]
    pub fn unresolved(&self, kind: &'static str, name: &str, used_in: Option<Name>) -> Error {
        Error::Unresolved {
            kind,
            name: name.to_owned(),
            component: used_in.map(|name| String::from(&**self.program.string(name))),
        }
    }

    #[cold]
    pub fn fail_import(&self, kind: &'static str, import: u32) {
        let import = &self.program.imports[import as usize];
        self.tracker
            .fail(self.unresolved(kind, self.program.string(import.name), import.used_in));
    }

    pub fn unique_id(&mut self) -> Value {
        self.unique_ids += 1;
        Value::concat(
            &["unique-", itoa::Buffer::new().format(self.unique_ids)],
            &self.tracker,
        )
    }

    pub fn forget_references(&mut self) {
        self.literals.fill(None);
        self.helper_references.fill(None);
    }
}

/// The app's own, or else the built-in.
fn find_helper(registry: &Registry, name: &str) -> Option<Rc<Function>> {
    let own = registry.find_helper(name).cloned();
    own.or_else(|| Operator::named(name).map(Function::operator))
}

/// The app's own, or else the built-in.
fn find_modifier(registry: &Registry, name: &str) -> Option<ModifierDefinition> {
    match registry.find_modifier(name) {
        Some(create) => Some(ModifierDefinition::Custom(create.clone())),
        None => (name == "on").then_some(ModifierDefinition::On),
    }
}
