//! The functions that listen for DOM events, by the ids that the host knows them under.

use alloc::rc::Rc;

use super::{BlockId, Environment, Source};
use crate::Value;
use crate::arena::{Arena, Id};
use crate::counts::Unmetered;
use crate::dom::{CallbackId, EditOp, ListenerOptions, Name, NodeId};
use crate::value::Function;

pub(crate) type CallbackKey = Id<Callback>;

pub(crate) enum Callback {
    Function {
        function: Rc<Function>,
        listeners: u32,
    },
    /// A function that is not looked up until its event comes. Its block owns it.
    Lazy {
        source: Source,
        next: Option<CallbackKey>,
    },
}

#[derive(Default)]
pub(crate) struct Callbacks(Arena<Callback>);

impl Callbacks {
    pub fn acquire(&mut self, function: &Rc<Function>) -> CallbackId {
        let key = function.callback.get().map_or_else(
            || {
                self.0.insert(Callback::Function {
                    function: function.clone(),
                    listeners: 0,
                })
            },
            key_of,
        );
        if let Callback::Function { listeners, .. } = &mut self.0[key] {
            *listeners += 1;
        }
        function.callback.set(Some(id_of(key)));
        id_of(key)
    }

    pub fn release(&mut self, id: CallbackId) {
        if let Callback::Function {
            function,
            listeners,
        } = &mut self.0[key_of(id)]
        {
            *listeners -= 1;
            if *listeners == 0 {
                function.callback.set(None);
                self.0.remove(key_of(id));
            }
        }
    }

    #[inline]
    fn insert_lazy(&mut self, source: Source, chain: &mut Option<CallbackKey>) -> CallbackId {
        let key = self.0.insert(Callback::Lazy {
            source,
            next: *chain,
        });
        *chain = Some(key);
        id_of(key)
    }

    #[inline]
    pub fn release_chain(&mut self, mut chain: Option<CallbackKey>) {
        while let Some(Callback::Lazy { next, .. }) = chain.map(|key| self.0.remove(key)) {
            chain = next;
        }
    }

    pub fn get(&self, id: CallbackId, env: &Environment) -> Option<Value> {
        Some(match self.0.get(key_of(id))? {
            Callback::Function { function, .. } => Value::Function(function.clone()),
            Callback::Lazy { source, .. } => source.read::<Unmetered>(env),
        })
    }

    pub fn len(&self) -> usize {
        self.0.len()
    }
}

impl Environment {
    /// Listens for as long as the block lives, with whatever function the source then gives.
    #[inline]
    pub fn listen_lazily(&mut self, node: NodeId, event: Name, source: Source, owner: BlockId) {
        let callback = self
            .callbacks
            .insert_lazy(source, &mut self.tree[owner].listeners);
        self.dom.listener(
            EditOp::Listen,
            node,
            event,
            callback,
            ListenerOptions::default(),
        );
    }
}

fn id_of(key: CallbackKey) -> CallbackId {
    CallbackId(key.index() as u32)
}

fn key_of(id: CallbackId) -> CallbackKey {
    Id::from_index(id.0 as usize)
}
