//! Modifier instances, and the queues that run them once the DOM is up to date:
//! installs first, then updates, then destructors.

use alloc::boxed::Box;
use alloc::vec::Vec;

use super::Environment;
use super::listeners::Callbacks;
use crate::arena::{Arena, Id};
use crate::dom::{CallbackId, EditOp, ListenerOptions, Name, NodeId, Text, Writer};
use crate::reactive::Tag;
use crate::registry::ModifierFactory;
use crate::{Arguments, Error, Tracker, Value};

/// Behaviour attached to an element. `update` runs when something that the last run read has been written.
pub trait Modifier {
    fn install(
        &mut self,
        element: &mut Element,
        arguments: &Arguments,
        tracker: &Tracker,
    ) -> Result<(), Error>;

    fn update(
        &mut self,
        element: &mut Element,
        arguments: &Arguments,
        tracker: &Tracker,
    ) -> Result<(), Error> {
        self.install(element, arguments, tracker)
    }

    /// The element may be gone already.
    fn destroy(&mut self) {}
}

/// The element that a modifier is on.
pub struct Element<'a> {
    node: NodeId,
    dom: &'a mut Writer,
}

impl Element<'_> {
    /// The id under which the host knows it.
    pub fn id(&self) -> NodeId {
        self.node
    }

    /// Sets the attribute, or with `None` removes it.
    pub fn set_attribute(&mut self, name: &str, value: Option<&str>) {
        let name = self.dom.computed_name(name);
        match value {
            Some(value) => self
                .dom
                .set_attribute(self.node, name, None, Text::Inline(value)),
            None => self.dom.remove_attribute(self.node, name),
        }
    }
}

#[derive(Clone)]
pub(crate) enum ModifierDefinition {
    On,
    Custom(ModifierFactory),
}

pub(crate) type ModifierId = Id<ModifierInstance>;

pub(crate) struct ModifierInstance {
    node: NodeId,
    tag: Tag,
    arguments: Arguments,
    state: State,
    /// The next that the same block owns.
    next: Option<ModifierId>,
}

enum State {
    /// A dynamic modifier whose value is none at present.
    Vacant,
    On(Option<Listener>),
    Custom(Box<dyn Modifier>),
}

#[derive(Clone, Copy, PartialEq)]
struct Listener {
    event: Name,
    callback: CallbackId,
    options: ListenerOptions,
}

#[derive(Default)]
pub(crate) struct Modifiers {
    instances: Arena<ModifierInstance>,
    installs: Vec<ModifierId>,
    updates: Vec<ModifierId>,
    destructors: Vec<Box<dyn Modifier>>,
}

impl State {
    fn new(definition: Option<ModifierDefinition>) -> Self {
        match definition {
            None => Self::Vacant,
            Some(ModifierDefinition::On) => Self::On(None),
            Some(ModifierDefinition::Custom(create)) => Self::Custom(create()),
        }
    }
}

impl Modifiers {
    /// Gives the instance and its tag. The caller schedules the install, when the element closes.
    pub fn create(
        &mut self,
        definition: Option<ModifierDefinition>,
        arguments: Arguments,
        node: NodeId,
        chain: &mut Option<ModifierId>,
    ) -> (ModifierId, Tag) {
        let tag = Tag::updatable();
        let state = State::new(definition);
        let id = self.instances.insert(ModifierInstance {
            node,
            tag: tag.clone(),
            arguments,
            state,
            next: *chain,
        });
        *chain = Some(id);
        (id, tag)
    }

    pub fn schedule_installs(&mut self, ids: impl Iterator<Item = ModifierId>) {
        self.installs.extend(ids);
    }

    pub fn schedule_update(&mut self, id: ModifierId) {
        self.updates.push(id);
    }

    #[inline]
    pub fn destroy_chain(&mut self, mut chain: Option<ModifierId>, callbacks: &mut Callbacks) {
        while let Some(id) = chain {
            let instance = self.instances.remove(id);
            chain = instance.next;
            self.destroy(instance.state, callbacks);
        }
    }

    /// Freeing a node's id drops its listeners, so `on` needs no edit here.
    fn destroy(&mut self, state: State, callbacks: &mut Callbacks) {
        match state {
            State::On(Some(listener)) => callbacks.release(listener.callback),
            State::Custom(modifier) => self.destructors.push(modifier),
            State::On(None) | State::Vacant => {}
        }
    }

    pub fn has_work(&self) -> bool {
        !(self.installs.is_empty() && self.updates.is_empty() && self.destructors.is_empty())
    }

    pub fn len(&self) -> usize {
        self.instances.len()
    }
}

impl Environment {
    /// Destroys a dynamic modifier, schedules another in its place, and gives that one's tag.
    pub(super) fn replace_modifier(
        &mut self,
        id: ModifierId,
        definition: Option<ModifierDefinition>,
        arguments: Arguments,
    ) -> Tag {
        let instance = &mut self.modifiers.instances[id];
        let old = core::mem::replace(&mut instance.state, State::new(definition));
        (instance.arguments, instance.tag) = (arguments, Tag::updatable());
        let tag = instance.tag.clone();
        if let State::On(Some(listener)) = old {
            listener.write(EditOp::Unlisten, instance.node, &mut self.dom);
        }
        self.modifiers.destroy(old, &mut self.callbacks);
        self.modifiers.installs.push(id);
        tag
    }

    /// Runs the queues. `did_adopt` hears of each tag that now follows other reads.
    pub fn run_modifiers(&mut self, did_adopt: &mut dyn FnMut(&Tag)) {
        for at in 0..self.modifiers.installs.len() {
            self.run_modifier(self.modifiers.installs[at], true, did_adopt);
        }
        for at in 0..self.modifiers.updates.len() {
            self.run_modifier(self.modifiers.updates[at], false, did_adopt);
        }
        self.modifiers.installs.clear();
        self.modifiers.updates.clear();
        if !self.modifiers.destructors.is_empty() {
            self.modifiers
                .destructors
                .drain(..)
                .for_each(|mut modifier| modifier.destroy());
        }
    }

    fn run_modifier(&mut self, id: ModifierId, is_install: bool, did_adopt: &mut dyn FnMut(&Tag)) {
        let Self {
            modifiers,
            dom,
            callbacks,
            tracker,
            ..
        } = self;
        let ModifierInstance {
            node,
            tag,
            arguments,
            state,
            ..
        } = &mut modifiers.instances[id];
        let element = &mut Element { node: *node, dom };
        let frame = tracker.open();
        tracker.or_fail(match state {
            State::Vacant => Ok(()),
            State::On(listener) => {
                update_listener(listener, element, arguments, callbacks, tracker)
            }
            State::Custom(modifier) if is_install => modifier.install(element, arguments, tracker),
            State::Custom(modifier) => modifier.update(element, arguments, tracker),
        });
        if tag.adopt(frame, tracker) {
            did_adopt(tag);
        }
    }
}

impl Listener {
    fn write(self, op: EditOp, node: NodeId, dom: &mut Writer) {
        dom.listener(op, node, self.event, self.callback, self.options);
    }
}

/// `{{on event function capture=... once=... passive=...}}`
fn update_listener(
    current: &mut Option<Listener>,
    element: &mut Element,
    arguments: &Arguments,
    callbacks: &mut Callbacks,
    tracker: &Tracker,
) -> Result<(), Error> {
    let event = arguments
        .at(0, tracker)
        .with_text(tracker, |event| element.dom.computed_name(event));
    let function = arguments.at(1, tracker);
    let flag = |name| arguments.named(name, tracker).to_js_boolean();
    let options = ListenerOptions {
        once: flag("once"),
        passive: flag("passive"),
        capture: flag("capture"),
    };
    let wanted = match &function {
        Value::Function(function) => Some(Listener {
            event,
            callback: callbacks.acquire(function),
            options,
        }),
        _ => None,
    };
    let previous = core::mem::replace(current, wanted);
    if previous != wanted {
        for (listener, op) in [(previous, EditOp::Unlisten), (wanted, EditOp::Listen)] {
            if let Some(listener) = listener {
                listener.write(op, element.node, element.dom);
            }
        }
    }
    if let Some(previous) = previous {
        callbacks.release(previous.callback);
    }
    // `addEventListener` ignores null, undefined and objects that never handle an event.
    if function.is_primitive() && !function.is_nullish() {
        return Err(function.wrong_type("a function as the second argument of `on`"));
    }
    Ok(())
}
