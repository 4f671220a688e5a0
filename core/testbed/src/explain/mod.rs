//! The spike's dumps, for any program: its instructions, its plans, and an instance after a render.

mod instance;
mod instructions;
mod plans;

pub use instance::Instance;
pub use instructions::{instructions, instructions_json, unresolved};
pub use plans::{plan_json, plans, routine_plan_json};

use planlab_runtime::Program;
use planlab_runtime::program::{AppendRoutine, Handle};
use planlab_runtime::stack::descend;
use serde::{Serialize, Serializer};

/// A JSON array that is never held in memory. All that nests in a dump nests through one.
struct Each<I>(I);

impl<I: Iterator<Item: Serialize> + Clone> Serialize for Each<I> {
    fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        descend(|| serializer.collect_seq(self.0.clone()))
    }
}

fn to_text(value: &impl Serialize) -> String {
    serde_json::to_string(value).expect("every key is a string")
}

/// The root first, then components and blocks, then the append routines.
fn routines(program: &Program) -> impl Iterator<Item = (Handle, String)> {
    let mut components = vec![None; program.routines.len()];
    for component in &program.components {
        if let Some(layout) = component.layout {
            components[layout as usize] = Some(program.string(component.given_name));
        }
    }
    let handles = (program.root..program.routines.len() as Handle).chain(0..program.root);
    handles.map(move |handle| {
        let name = match (append_routine(handle), components[handle as usize]) {
            (Some(name), _) => name.to_owned(),
            (_, Some(component)) => format!("component {component}"),
            _ if handle == program.root => "template".to_owned(),
            _ => format!("block {handle}"),
        };
        (handle, name)
    })
}

fn append_routine(handle: Handle) -> Option<&'static str> {
    Some(AppendRoutine::from_repr(handle.try_into().ok()?)?.into())
}
