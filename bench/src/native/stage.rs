//! One engine and its DOM, with the line between what a probe sees and what it does not.
//!
//! While a probe watches, edits stay in the engine's buffer. They reach the DOM between stretches.

use planlab_core::dom::{CallbackId, EditBuffer, Host};
use planlab_core::memory_dom::{Identity, MemoryDom};
use planlab_core::{Counts, Error, Renderer, Value};

use super::Probe;

/// Short passes share a stretch until their edits reach this many words. Reading the clock
/// round each would cost as much as the pass, and a buffer left to grow would leave the cache.
const BACKLOG_WORDS: usize = 4096;

/// A host that leaves the edits where they are, and notes how many wait.
#[derive(Default)]
struct Backlog {
    words: usize,
}

impl Host for Backlog {
    fn apply(&mut self, edits: &mut EditBuffer) {
        self.words = edits.words().len();
    }
}

pub(super) struct Stage<'a> {
    pub engine: Box<dyn Renderer>,
    /// Off while a job sets itself up.
    pub is_measuring: bool,
    /// The sum over the measured passes, where the engine counts.
    pub counts: Option<Counts>,
    dom: MemoryDom,
    probe: &'a mut dyn Probe,
}

/// The engine within a stretch.
pub(super) struct Stretch<'a> {
    pub engine: &'a mut dyn Renderer,
    backlog: Backlog,
    counts: Option<&'a mut Counts>,
}

impl Stretch<'_> {
    pub fn render(&mut self, this: Value) -> Result<(), Error> {
        self.engine.render(this, &mut self.backlog)?;
        self.count();
        Ok(())
    }

    pub fn rerender(&mut self) -> Result<(), Error> {
        self.engine.rerender(&mut self.backlog)?;
        self.count();
        Ok(())
    }

    fn count(&mut self) {
        if let Some(total) = &mut self.counts {
            let pass = self.engine.counts().unwrap_or_default();
            total.visited += pass.visited;
            total.holes += pass.holes;
            total.tags_validated += pass.tags_validated;
            total.edits += pass.edits;
        }
    }
}

impl<'a> Stage<'a> {
    pub fn new(
        engine: Box<dyn Renderer>,
        counts: Option<Counts>,
        probe: &'a mut dyn Probe,
    ) -> Self {
        Self {
            engine,
            is_measuring: false,
            counts,
            dom: MemoryDom::new(),
            probe,
        }
    }

    /// The DOM, with every edit so far applied.
    pub fn dom(&mut self) -> &mut MemoryDom {
        self.engine.flush(&mut self.dom);
        &mut self.dom
    }

    pub fn stretch<E>(
        &mut self,
        mut work: impl FnMut(&mut Stretch) -> Result<(), E>,
    ) -> Result<(), E> {
        self.dom();
        let mut stretch = Stretch {
            engine: self.engine.as_mut(),
            backlog: Backlog::default(),
            counts: self.counts.as_mut().filter(|_| self.is_measuring),
        };
        let probe = if self.is_measuring {
            &mut *self.probe
        } else {
            &mut ()
        };
        let mut result = Ok(());
        probe.measure(&mut || result = work(&mut stretch));
        result
    }

    pub fn render(&mut self, this: Value) -> Result<(), Error> {
        self.stretch(|stretch| stretch.render(this.clone()))
    }

    /// Makes each step's writes, and renders after each.
    pub fn steps<S, E: From<Error>>(
        &mut self,
        steps: impl IntoIterator<Item = S>,
        mut write: impl FnMut(S, &mut dyn Renderer) -> Result<(), E>,
    ) -> Result<(), E> {
        let mut steps = steps.into_iter().peekable();
        while steps.peek().is_some() {
            self.stretch::<E>(|stretch| {
                while stretch.backlog.words < BACKLOG_WORDS
                    && let Some(step) = steps.next()
                {
                    write(step, stretch.engine)?;
                    stretch.rerender()?;
                }
                Ok(())
            })?;
        }
        Ok(())
    }

    /// Clicks an element so many times, and renders after each. Finding its listeners is the
    /// DOM's work, and is done once.
    pub fn click(&mut self, target: Identity, times: usize) -> Result<(), Error> {
        let listeners: Vec<CallbackId> = self.dom().click(target);
        self.steps(0..times, |_, engine| {
            listeners.iter().try_for_each(|&id| engine.dispatch(id))
        })
    }

    /// Ends the measurement, and gives the DOM to check.
    pub fn finish(&mut self) -> &MemoryDom {
        self.probe.finish();
        self.dom()
    }
}

impl Drop for Stage<'_> {
    fn drop(&mut self) {
        self.engine.teardown(&mut Backlog::default());
    }
}
