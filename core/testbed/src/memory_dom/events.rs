//! Listeners, and the order in which a click reaches them.

use std::rc::Rc;

use planlab_runtime::dom::{CallbackId, ListenerOptions, NodeId};

use super::{Identity, MemoryDom};

#[derive(Clone, Debug)]
pub(super) struct Listener {
    pub event: Rc<str>,
    pub callback: CallbackId,
    pub options: ListenerOptions,
    /// The id through which it was added.
    pub through: NodeId,
}

impl Listener {
    /// As in the DOM, `once` and `passive` do not tell two listeners apart.
    pub fn is_same(&self, other: &Self) -> bool {
        self.event == other.event
            && self.callback == other.callback
            && self.options.capture == other.options.capture
    }
}

impl MemoryDom {
    /// Sends a bubbling `click` with no default action. Gives the callbacks for the engine to
    /// dispatch, in the order in which they fire; none if the target has been freed.
    #[must_use]
    pub fn click(&mut self, target: Identity) -> Vec<CallbackId> {
        let Some(target) = target.find_in(&self.tree) else {
            return Vec::new();
        };
        let path: Vec<_> = self.tree.lineage(target).collect();
        let capturing = path.iter().rev().map(|&key| (key, true));
        let bubbling = path.iter().map(|&key| (key, false));
        let mut fired = Vec::new();
        for (key, capture) in capturing.chain(bubbling) {
            let Some(element) = self.tree[key].element_mut() else {
                continue;
            };
            element.listeners.retain(|listener| {
                let fires = &*listener.event == "click" && listener.options.capture == capture;
                fired.extend(fires.then_some(listener.callback));
                !(fires && listener.options.once)
            });
        }
        fired
    }
}
