//! An updater decides where records are kept and which of them run, never what a record does.

mod base;
mod guard;
mod plan;
mod sparse;

pub(crate) use base::Base;
pub(crate) use plan::Plan;
pub(crate) use sparse::Sparse;

use crate::Program;
use crate::counts::Meter;
use crate::dump::Dump;
use crate::program::{Address, Lowering, PlanId};
use crate::reactive::{Frame, Reference, Tag};
use crate::render::{BlockId, Environment, Leaf};
use crate::vm::Machine;

/// The append VM calls these as it runs. `at` is the address of the instruction that records.
/// Whatever is opened takes the records that follow, until it is closed.
pub(crate) trait Updater: Default + 'static {
    type Meter: Meter;

    /// Whether a write wakes the slots that read it. Then there are no cache
    /// guards, lists diff only the changed window, and holes can be filled.
    const ROUTES_WRITES: bool = false;

    fn can_run(lowering: Lowering) -> bool;

    /// `first_run` renders, and gives the leaf that keeps the result up to date, if one is needed.
    fn record<L: Leaf>(
        &mut self,
        at: Address,
        env: &mut Environment,
        first_run: impl FnOnce(&mut Environment) -> Option<L>,
    );

    fn open_root(&mut self, root: BlockId, plan: PlanId, env: &Environment);

    fn open_block(&mut self, at: Address, block: BlockId, env: &Environment);

    /// Forgets the block's records, and opens it again where it is.
    fn reopen_block(&mut self, block: BlockId, env: &Environment);

    /// A list takes no records, so it is never closed.
    fn open_list(&mut self, at: Address, list: BlockId, iterator: &Reference, env: &Environment);

    fn open_item(&mut self, list: BlockId, item: BlockId, env: &Environment);

    /// Closes the root, a block or an item.
    fn close_block(&mut self, block: BlockId);

    fn select_clause(&mut self, _plan: PlanId, _program: &Program) {}

    /// `owner` is the block that the call renders into.
    fn open_call(&mut self, _at: Address, _plan: PlanId, _owner: BlockId, _env: &Environment) {}

    fn close_call(&mut self) {}

    /// Brackets an instruction that may record more than once.
    fn open_multi(&mut self, _at: Address, _owner: BlockId, _env: &Environment) {}

    fn close_multi(&mut self) {}

    fn begin_guard(&mut self) {}

    /// `frame` holds all that the component has read.
    fn end_guard(&mut self, at: Address, frame: Frame, env: &Environment);

    /// The block is being destroyed. Its child blocks are released one by one.
    fn release(&mut self, block: BlockId);

    /// A modifier has run, and its tag now follows what it read.
    fn did_adopt(&mut self, _tag: &Tag) {}

    /// The updating pass.
    fn update(machine: &mut Machine<Self>, root: BlockId);

    /// How many instances, lists and subscriptions it holds.
    fn live_records(&self) -> usize;

    fn dump(&self, root: BlockId, env: &Environment) -> Dump;
}
