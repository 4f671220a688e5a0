//! The contestants: each is an updater and the lowering that it runs.

use alloc::borrow::ToOwned;
use alloc::boxed::Box;
use alloc::rc::Rc;
use alloc::string::String;

use serde::{Deserialize, Serialize};

use crate::counts::{Metered, Unmetered};
use crate::engine::Engine;
use crate::updaters::{Base, Plan, Sparse};
use crate::{Lowering, Program, Registry, Renderer};

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, PartialOrd, Ord, Serialize, Deserialize)]
#[serde(rename_all = "lowercase")]
pub enum Variant {
    /// Glimmer's list of opcodes per instance: the control.
    Base,
    /// The spike's static plan per template.
    Plan,
    /// Sub-plans, inline leaves, and writes routed to the slots that read them.
    Sparse,
    /// `Sparse` on cloned skeletons, with one instruction a hole.
    Fused,
}

#[derive(Clone, Debug, PartialEq, Eq, thiserror::Error)]
#[error("no updater is called `{0}`: choose base, plan, sparse or fused")]
pub struct UnknownVariant(pub String);

impl Variant {
    pub const ALL: [Variant; 4] = [Self::Base, Self::Plan, Self::Sparse, Self::Fused];

    pub const fn name(self) -> &'static str {
        match self {
            Self::Base => "base",
            Self::Plan => "plan",
            Self::Sparse => "sparse",
            Self::Fused => "fused",
        }
    }

    /// When the variant is a constant, only its own updater is linked.
    #[inline(always)]
    pub fn engine(self, program: Rc<Program>, registry: &Registry) -> Box<dyn Renderer> {
        match self {
            Self::Base => base(program, registry),
            Self::Plan => plan(program, registry),
            Self::Sparse | Self::Fused => sparse(program, registry),
        }
    }

    /// An engine that answers `counts` and `records`. It is a little slower, so never time it.
    pub fn counting_engine(self, program: Rc<Program>, registry: &Registry) -> Box<dyn Renderer> {
        match self {
            Self::Base => Engine::<Base<Metered>>::boxed(program, registry),
            Self::Plan => Engine::<Plan<Metered>>::boxed(program, registry),
            Self::Sparse | Self::Fused => Engine::<Sparse<Metered>>::boxed(program, registry),
        }
    }
}

// Not generic, so that each engine is compiled once, here, and not in every crate that makes one.
#[inline(never)]
fn base(program: Rc<Program>, registry: &Registry) -> Box<dyn Renderer> {
    Engine::<Base<Unmetered>>::boxed(program, registry)
}

#[inline(never)]
fn plan(program: Rc<Program>, registry: &Registry) -> Box<dyn Renderer> {
    Engine::<Plan<Unmetered>>::boxed(program, registry)
}

#[inline(never)]
fn sparse(program: Rc<Program>, registry: &Registry) -> Box<dyn Renderer> {
    Engine::<Sparse<Unmetered>>::boxed(program, registry)
}

impl From<Variant> for Lowering {
    fn from(variant: Variant) -> Self {
        match variant {
            Variant::Base => Self::Opcodes,
            Variant::Plan => Self::Plans,
            Variant::Sparse => Self::Routed,
            Variant::Fused => Self::Skeletons,
        }
    }
}

impl core::fmt::Display for Variant {
    fn fmt(&self, f: &mut core::fmt::Formatter) -> core::fmt::Result {
        f.pad(self.name())
    }
}

impl core::str::FromStr for Variant {
    type Err = UnknownVariant;

    fn from_str(name: &str) -> Result<Self, Self::Err> {
        let variant = Self::ALL.into_iter().find(|variant| variant.name() == name);
        variant.ok_or_else(|| UnknownVariant(name.to_owned()))
    }
}
