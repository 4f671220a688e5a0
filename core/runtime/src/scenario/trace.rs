//! The `trace` modifier, which logs what the engine does to it.

use alloc::rc::Rc;
use alloc::string::String;
use alloc::vec::Vec;
use core::cell::RefCell;

use crate::{Arguments, Element, Error, Modifier, Tracker};

#[derive(Clone, Default)]
pub(super) struct Log(Rc<RefCell<Vec<String>>>);

impl Log {
    pub fn modifier(&self) -> Trace {
        Trace {
            log: self.clone(),
            label: String::new(),
        }
    }

    /// Ember's order of destruction is incidental, so destroys come last, sorted as JavaScript sorts.
    pub fn take(&self) -> Vec<String> {
        let is_destroy = |event: &String| event.starts_with("destroy ");
        let (mut destroys, mut events): (Vec<_>, Vec<_>) =
            self.0.take().into_iter().partition(is_destroy);
        destroys.sort_unstable_by(|a, b| a.encode_utf16().cmp(b.encode_utf16()));
        events.append(&mut destroys);
        events
    }
}

pub(super) struct Trace {
    log: Log,
    label: String,
}

impl Trace {
    fn record(&self, event: &str) {
        let entry = [event, " ", &self.label].concat();
        self.log.0.borrow_mut().push(entry);
    }

    fn run(&mut self, event: &str, arguments: &Arguments, tracker: &Tracker) -> Result<(), Error> {
        self.label = arguments.at(0, tracker).to_text(tracker);
        self.record(event);
        Ok(())
    }
}

impl Modifier for Trace {
    fn install(
        &mut self,
        _: &mut Element,
        arguments: &Arguments,
        tracker: &Tracker,
    ) -> Result<(), Error> {
        self.run("install", arguments, tracker)
    }

    fn update(
        &mut self,
        _: &mut Element,
        arguments: &Arguments,
        tracker: &Tracker,
    ) -> Result<(), Error> {
        self.run("update", arguments, tracker)
    }

    fn destroy(&mut self) {
        self.record("destroy");
    }
}
