//! A compiled program: bytecode, its constants, and the plans and side table of the updating pass.
//!
//! It is plain data, compiled ahead of time, so a page runs it with no parser or compiler.

mod attribute;
mod decode;
mod expression;
mod op;
mod plan;
mod skeleton;

use alloc::rc::Rc;
use alloc::vec::Vec;

pub use attribute::{ANY_CUSTOM_ELEMENT, AttributeRule, Sanitizer, Setter, is_custom_element};
pub use expression::{Expression, HelperCall, Literal, Path, Root};
pub use op::{ContentType, CurryKind, NONE, Op};
pub use plan::{PlanId, SlotId, SlotKind, UpdatePlan};
use serde::{Deserialize, Serialize};
pub use skeleton::{BoundId, Part, Skeleton};

use crate::Error;
use crate::dom::Name;
pub use crate::reactive::{Names, Operator};

/// An index into the heap.
pub type Address = u32;

/// An index into the routines.
pub type Handle = u32;

#[derive(Default, Serialize, Deserialize)]
pub struct Program {
    pub lowering: Lowering,
    /// An instruction is one word for its `Op`, then one for each operand.
    pub heap: Vec<u32>,
    /// The side table: for each address, the slot that its instruction owns, or `NONE`.
    /// It grows with the heap, and is empty in a program with no plans.
    pub slots: Vec<SlotId>,
    pub plans: Vec<UpdatePlan>,
    pub routines: Vec<Routine>,
    pub root: Handle,
    pub strings: Vec<Rc<str>>,
    pub literals: Vec<Literal>,
    pub argument_names: Vec<Names>,
    pub block_lists: Vec<Vec<(Name, Handle)>>,
    /// Those with a layout come first, sorted by name.
    pub components: Vec<Component>,
    pub imports: Vec<Import>,
    pub attribute_rules: Vec<AttributeRule>,
    /// Sorted. For a tag and the rule of a deferred attribute, the rule that holds on that tag.
    pub rule_overrides: Vec<((Name, u32), u32)>,
    pub expressions: Vec<Expression>,
    pub skeletons: Vec<Skeleton>,
}

/// What the compiler derives besides Glimmer's bytecode.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, PartialOrd, Ord, Serialize, Deserialize)]
pub enum Lowering {
    /// Nothing: the append pass builds the updating pass.
    #[default]
    Opcodes,
    /// The spike's plans and side table.
    Plans,
    /// The same, with a sub-plan for each clause of a block. The `plan` updater runs
    /// this too, which shows what sub-plans save by themselves.
    ClausePlans,
    /// The same, with no slot for a cache guard or a hook: a routed write needs neither.
    Routed,
    /// The same, on skeletons and holes.
    Skeletons,
}

/// A template, a block or an append routine.
#[derive(Clone, Default, Serialize, Deserialize)]
pub struct Routine {
    pub address: Address,
    pub plan: PlanId,
    pub parameters: Vec<u32>,
}

#[derive(Serialize, Deserialize)]
pub struct Component {
    /// As templates look it up: `user-card`.
    pub name: Name,
    /// As it was given to the compiler: `UserCard`.
    pub given_name: Name,
    pub layout: Option<Handle>,
    /// For one with no layout, the first component to invoke it.
    pub used_in: Option<Name>,
}

/// A helper or modifier that the registry supplies.
#[derive(Serialize, Deserialize)]
pub struct Import {
    pub name: Name,
    /// The first component to name it.
    pub used_in: Option<Name>,
}

/// The append routines have the first handles. A non-dynamic one shows a component or helper as text.
#[derive(Clone, Copy, PartialEq, Eq, strum::FromRepr, strum::IntoStaticStr)]
#[strum(serialize_all = "kebab-case", suffix = "-append")]
#[repr(u8)]
pub enum AppendRoutine {
    CautiousNonDynamic,
    TrustingNonDynamic,
    Cautious,
    Trusting,
}

impl Program {
    /// The ahead-of-time form. Only the build of planlab that wrote it can read it.
    pub fn to_bytes(&self) -> Vec<u8> {
        postcard::to_vec(self).expect("a program is plain data of known length")
    }

    pub fn from_bytes(bytes: &[u8]) -> Result<Self, Error> {
        decode::decode(bytes).ok_or(Error::DamagedProgram)
    }

    /// The number of words of bytecode.
    pub fn heap_len(&self) -> usize {
        self.heap.len()
    }

    /// The bytes that the side table has allocated.
    pub fn side_table_bytes(&self) -> usize {
        self.slots.capacity() * size_of::<SlotId>()
    }

    #[inline]
    pub fn string(&self, name: Name) -> &Rc<str> {
        &self.strings[name.0 as usize]
    }

    #[inline]
    pub fn slot(&self, at: Address) -> SlotId {
        self.slots[at as usize]
    }

    #[inline]
    pub fn plan(&self, id: PlanId) -> &UpdatePlan {
        &self.plans[id as usize]
    }

    #[inline]
    pub fn routine(&self, handle: Handle) -> &Routine {
        &self.routines[handle as usize]
    }

    /// The plan of the block that an append routine begins with.
    pub fn plan_of_append_block(&self, routine: Handle) -> PlanId {
        self.plan(self.routine(routine).plan).children[0]
    }

    pub fn component_named(&self, name: &str) -> Option<usize> {
        let defined = self
            .components
            .partition_point(|component| component.layout.is_some());
        let by_name = |component: &Component| (**self.string(component.name)).cmp(name);
        self.components[..defined].binary_search_by(by_name).ok()
    }

    pub fn rule_on(&self, tag: Name, rule: u32) -> u32 {
        let tag = if is_custom_element(self.string(tag)) {
            ANY_CUSTOM_ELEMENT
        } else {
            tag
        };
        let found = self
            .rule_overrides
            .binary_search_by_key(&(tag, rule), |entry| entry.0);
        found.map_or(rule, |index| self.rule_overrides[index].1)
    }
}
