//! A DOM node as a value. Its id lives as long as the value does, not as long as a block.

use alloc::rc::Rc;
use alloc::vec::Vec;
use core::cell::RefCell;

use super::{Context, NodeId};

pub(super) type Dropped = Rc<RefCell<Vec<NodeId>>>;

pub struct HostNode {
    pub(crate) id: NodeId,
    pub(crate) is_fragment: bool,
    /// For what `in-element` renders into it.
    pub(crate) context: Context,
    pub(super) dropped: Dropped,
}

impl Drop for HostNode {
    fn drop(&mut self) {
        self.dropped.borrow_mut().push(self.id);
    }
}
