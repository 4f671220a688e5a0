//! An engine: a program, the append VM and one updater, behind one object-safe interface.

use alloc::boxed::Box;
use alloc::rc::Rc;

use crate::counts::{Counts, Live, Meter};
use crate::dom::{CallbackId, EditOp, Host, Text};
use crate::dump::Records;
use crate::reactive::Revision;
use crate::render::BlockId;
use crate::updaters::Updater;
use crate::vm::Machine;
use crate::{Error, Program, Registry, Tracker, Value};

/// Ember's limit on renders that are caused by the render before.
const MAX_PASSES: u32 = 1000;

/// Renders one root template and keeps it up to date. `Variant::engine` makes one.
pub trait Renderer {
    fn tracker(&self) -> &Rc<Tracker>;

    /// The first render, at the end of the host's root. An earlier one is torn down.
    fn render(&mut self, this: Value, host: &mut dyn Host) -> Result<(), Error>;

    /// Whether anything has been written since the last pass.
    fn is_dirty(&self) -> bool;

    /// Runs a pass, flushes its edits and runs the modifiers, until nothing more has been written.
    fn rerender(&mut self, host: &mut dyn Host) -> Result<(), Error>;

    /// Removes all that was rendered and runs its destructors.
    fn teardown(&mut self, host: &mut dyn Host);

    /// Calls a listener. Its writes show at the next `rerender`.
    fn dispatch(&mut self, callback: CallbackId) -> Result<(), Error>;

    /// Hands the host any edits that are waiting.
    fn flush(&mut self, host: &mut dyn Host);

    /// The first node of this HTML, which the host parses at the next flush.
    fn parse_node(&mut self, html: &str) -> Value;

    fn parse_fragment(&mut self, html: &str) -> Value;

    /// A compiled component as a value, by the name that it was given or is looked up under.
    fn component(&mut self, name: &str) -> Result<Value, Error>;

    fn helper(&mut self, name: &str) -> Result<Value, Error>;

    fn modifier(&mut self, name: &str) -> Result<Value, Error>;

    /// The work of the last `render` or `rerender`, if `Variant::counting_engine` made this.
    fn counts(&self) -> Option<Counts>;

    fn live(&self) -> Live;

    /// The updater's records, if `Variant::counting_engine` made this and something is rendered.
    fn records(&self) -> Option<Records>;
}

pub(crate) struct Engine<U> {
    vm: Machine<U>,
    root: Option<BlockId>,
    rendered_at: Revision,
    counts: Counts,
    /// How many of the buffer's words have been counted, and the edits since the pass began.
    counted_words: usize,
    counted_edits: u64,
}

impl<U: Updater> Engine<U> {
    pub fn boxed(program: Rc<Program>, registry: &Registry) -> Box<dyn Renderer> {
        Box::new(Self {
            vm: Machine::<U>::new(program, registry),
            root: None,
            rendered_at: 0,
            counts: Counts::default(),
            counted_words: 0,
            counted_edits: 0,
        })
    }

    fn start_counting(&mut self) {
        if U::Meter::ON {
            self.vm.env.tracker.counters.take(0);
            (self.counted_words, self.counted_edits) = (self.vm.env.dom.edits.words().len(), 0);
        }
    }

    /// Modifiers run after the flush, since they may look at the DOM.
    fn commit(&mut self, host: &mut dyn Host) {
        // List sync writes the tags of its items, and those writes have been rendered.
        self.rendered_at = self.vm.env.tracker.revision();
        self.flush(host);
        if self.vm.env.modifiers.has_work() {
            self.vm
                .env
                .run_modifiers(&mut |tag| self.vm.updater.did_adopt(tag));
            self.flush(host);
        }
    }

    fn settle(&mut self, host: &mut dyn Host) -> Result<(), Error> {
        let mut passes = 0;
        while let Some(root) = self.root.filter(|_| self.is_dirty()) {
            if passes == MAX_PASSES {
                self.vm.env.tracker.fail(Error::Unsettled(passes));
                break;
            }
            passes += 1;
            U::update(&mut self.vm, root);
            self.commit(host);
        }
        if U::Meter::ON {
            self.counts = self.vm.env.tracker.counters.take(self.counted_edits);
        }
        self.vm.env.tracker.take_error()
    }
}

impl<U: Updater> Renderer for Engine<U> {
    fn tracker(&self) -> &Rc<Tracker> {
        &self.vm.env.tracker
    }

    fn render(&mut self, this: Value, host: &mut dyn Host) -> Result<(), Error> {
        if !U::can_run(self.vm.env.program.lowering) {
            return Err(Error::WrongProgram);
        }
        if self.root.is_some() {
            self.teardown(host);
        }
        self.start_counting();
        self.root = Some(self.vm.render_root(this));
        self.commit(host);
        self.settle(host)
    }

    fn is_dirty(&self) -> bool {
        self.root.is_some() && self.vm.env.tracker.revision() != self.rendered_at
    }

    fn rerender(&mut self, host: &mut dyn Host) -> Result<(), Error> {
        self.start_counting();
        self.settle(host)
    }

    fn teardown(&mut self, host: &mut dyn Host) {
        if let Some(root) = self.root.take() {
            self.vm.destroy(root);
        }
        self.vm.env.resolver.forget_references();
        self.commit(host);
    }

    fn dispatch(&mut self, callback: CallbackId) -> Result<(), Error> {
        let env = &self.vm.env;
        if let Some(Value::Function(listener)) = env.callbacks.get(callback, env) {
            env.tracker.or_fail(listener.call(&[], &env.tracker));
        }
        env.tracker.take_error()
    }

    fn flush(&mut self, host: &mut dyn Host) {
        let dom = &mut self.vm.env.dom;
        dom.free_dropped_nodes();
        if let Some(lines) = self.vm.env.tracker.take_log() {
            for line in &lines {
                dom.edits
                    .push(EditOp::Log, [])
                    .push_text(Text::Inline(line));
            }
        }
        if U::Meter::ON {
            self.counted_edits += dom.edits.edits_from(self.counted_words).count() as u64;
        }
        if !dom.edits.is_empty() {
            host.apply(&mut dom.edits);
        }
        self.counted_words = dom.edits.words().len();
    }

    fn parse_node(&mut self, html: &str) -> Value {
        Value::Node(self.vm.env.dom.parse(html, false))
    }

    fn parse_fragment(&mut self, html: &str) -> Value {
        Value::Node(self.vm.env.dom.parse(html, true))
    }

    fn component(&mut self, name: &str) -> Result<Value, Error> {
        self.vm.env.resolver.value("component", name)
    }

    fn helper(&mut self, name: &str) -> Result<Value, Error> {
        self.vm.env.resolver.value("helper", name)
    }

    fn modifier(&mut self, name: &str) -> Result<Value, Error> {
        self.vm.env.resolver.value("modifier", name)
    }

    fn counts(&self) -> Option<Counts> {
        U::Meter::ON.then_some(self.counts)
    }

    fn live(&self) -> Live {
        let env = &self.vm.env;
        Live {
            blocks: env.tree.len(),
            node_ids: env.dom.live_ids(),
            modifiers: env.modifiers.len(),
            callbacks: env.callbacks.len(),
            records: self.vm.updater.live_records(),
            references: env.tracker.live_references(),
        }
    }

    fn records(&self) -> Option<Records> {
        // The test is a constant, so a page links none of the code that dumps.
        if !U::Meter::ON {
            return None;
        }
        let env = &self.vm.env;
        Some(Records {
            root: self.vm.updater.dump(self.root?, env),
            program: env.program.clone(),
        })
    }
}
