//! The disassembly: each instruction with its address in its routine, and its slot.

use std::fmt::Write;

use planlab_runtime::dom::Name;
use planlab_runtime::program::Operator;
use planlab_runtime::program::{Address, ContentType, CurryKind, Handle, NONE, Op, SlotId};
use planlab_runtime::{Program, Registry};
use serde::Serialize;
use serde_json::json;

use super::{Each, append_routine, routines, to_text};

struct Line {
    address: Address,
    op: Op,
    operands: String,
    slot: Option<u32>,
    is_unresolved: bool,
}

/// The spike's table for the template, then one for each component and block.
/// A name that neither the program nor the registry has is marked `(unresolved)`.
pub fn instructions(program: &Program, registry: &Registry) -> String {
    let mut text = String::new();
    for (handle, name) in routines(program).filter(|(handle, _)| append_routine(*handle).is_none())
    {
        if handle != program.root {
            let _ = writeln!(text, "\n{name}");
        }
        text.push_str("addr  instruction                     slot\n");
        for line in lines(program, handle, registry) {
            let (address, instruction) = (format!("{:>2}", line.address), line.instruction());
            let slot = line.slot.map(|slot| slot.to_string()).unwrap_or_default();
            let _ = writeln!(
                text,
                "{}",
                format!("{address:<5} {instruction:<31} {slot}").trim_end()
            );
        }
    }
    text
}

/// The same, as `[{routine, address, instruction, slot}, ...]`.
pub fn instructions_json(program: &Program, registry: &Registry) -> String {
    #[derive(Serialize)]
    struct Entry<'a> {
        routine: &'a str,
        address: Address,
        instruction: String,
        slot: Option<u32>,
    }
    let routines: Vec<_> = routines(program)
        .filter(|(handle, _)| append_routine(*handle).is_none())
        .collect();
    let entries = routines.iter().flat_map(|(handle, routine)| {
        lines(program, *handle, registry).map(move |line| Entry {
            routine,
            address: line.address,
            instruction: line.instruction(),
            slot: line.slot,
        })
    });
    to_text(&Each(entries))
}

/// The helpers, modifiers and components that the program names and nothing supplies, sorted.
pub fn unresolved(program: &Program, registry: &Registry) -> Vec<String> {
    let all = routines(program).flat_map(|(handle, _)| lines(program, handle, registry));
    let names: std::collections::BTreeSet<_> = all
        .filter(|line| line.is_unresolved)
        .map(|line| line.operands)
        .collect();
    names.into_iter().collect()
}

impl Line {
    fn instruction(&self) -> String {
        let mark = if self.is_unresolved {
            " (unresolved)"
        } else {
            ""
        };
        format!("{:?} {}{mark}", self.op, self.operands)
            .trim_end()
            .to_owned()
    }
}

fn lines(
    program: &Program,
    handle: Handle,
    registry: &Registry,
) -> impl Iterator<Item = Line> + Clone {
    let start = program.routine(handle).address;
    let next_routine = program.routines.get(handle as usize + 1);
    let end = next_routine.map_or(program.heap.len() as Address, |next| next.address);
    let mut at = start;
    std::iter::from_fn(move || {
        let op = Op::from_repr(*program.heap[..end as usize].get(at as usize)?)?;
        let operands = &program.heap[at as usize + 1..(at + op.size()) as usize];
        let line = Line {
            address: at - start,
            op,
            operands: describe(op, operands, start, program),
            slot: program
                .slots
                .get(at as usize)
                .copied()
                .filter(|&slot| slot != SlotId::NONE)
                .map(|slot| slot.0),
            is_unresolved: is_unresolved(op, operands, program, registry),
        };
        at += op.size();
        Some(line)
    })
}

fn is_unresolved(op: Op, operands: &[u32], program: &Program, registry: &Registry) -> bool {
    let import = || &**program.string(program.imports[operands[0] as usize].name);
    match op {
        Op::Helper => !registry.has_helper(import()) && Operator::named(import()).is_none(),
        Op::Modifier => import() != "on" && !registry.has_modifier(import()),
        Op::PushComponentDefinition => program.components[operands[0] as usize].layout.is_none(),
        _ => false,
    }
}

/// As in the spike, `Primitive` and `PushArgs` show no operands.
fn describe(op: Op, operands: &[u32], start: Address, program: &Program) -> String {
    let name = |index: usize| program.string(Name(operands[index]));
    let quoted = |index: usize| json!(**name(index)).to_string();
    let import = |index: usize| program.string(program.imports[operands[index] as usize].name);
    let rule = |index: usize| {
        json!(**program.string(program.attribute_rules[operands[index] as usize].name))
    };
    let target = || format!("-> {}", operands[0] - start);
    let node = |index: usize| {
        if operands[index] == NONE {
            "-".to_owned()
        } else {
            format!("#{}", operands[index])
        }
    };
    let byte = |index: usize| operands[index] as u8;
    match op {
        Op::ReturnTo
        | Op::Jump
        | Op::JumpUnless
        | Op::JumpIfEmpty
        | Op::Iterate
        | Op::PushRemoteElement
        | Op::ConditionHole => target(),
        Op::JumpEq => ContentType::from_repr(byte(1))
            .map(|case| format!("{case:?} {}", target()))
            .unwrap_or_default(),
        Op::JumpUnlessHelper => format!("{} {}", import(1), target()),
        Op::Constant => format!("block {}", operands[0]),
        Op::InvokeStatic => append_routine(operands[0]).unwrap_or_default().to_owned(),
        Op::GetVariable | Op::SetVariable | Op::Bind | Op::CloneSkeleton => operands[0].to_string(),
        Op::GetArgument => format!("@{}", name(0)),
        Op::GetProperty
        | Op::HasBlock
        | Op::HasBlockParams
        | Op::InvokeYield
        | Op::Text
        | Op::Comment
        | Op::OpenElement => quoted(0),
        Op::StaticAttr => format!("{} {}", quoted(0), quoted(1)),
        Op::DynamicAttr | Op::ComponentAttr | Op::StaticComponentAttr => rule(0).to_string(),
        Op::Operator => Operator::from_repr(byte(0))
            .map(|it| format!("{it:?} {}", operands[1]))
            .unwrap_or_default(),
        Op::Curry => CurryKind::from_repr(byte(0))
            .map(|kind| format!("{kind:?}"))
            .unwrap_or_default(),
        Op::Helper | Op::Modifier => import(0).to_string(),
        Op::PushComponentDefinition => program
            .string(program.components[operands[0] as usize].name)
            .to_string(),
        Op::TextHole | Op::ElementHole => node(0),
        Op::AttributeHole => format!("{} {}", node(0), rule(2)),
        Op::ListenerHole => format!("{} {}", node(0), quoted(2)),
        Op::ContentHole => format!("{} {}", node(0), node(1)),
        _ => String::new(),
    }
}
