//! Sends every `memory.copy` through a function that does short copies itself.
//!
//! V8 leaves wasm for C to run that instruction, which costs more than copying a struct or a word
//! of text.

use walrus::ir::{
    BinaryOp, Call, ExtendedLoad, Instr, InstrLocId, LoadKind, MemArg, StoreKind, VisitorMut,
};
use walrus::{FunctionBuilder, FunctionId, MemoryId, Module, ValType};

const LONGEST: i32 = 32;

pub fn redirect(module: &mut Module) -> anyhow::Result<()> {
    let copy = add_function(module, module.get_memory_id()?);
    for (_, function) in module.funcs.iter_local_mut().filter(|it| it.0 != copy) {
        walrus::ir::dfs_pre_order_mut(&mut Redirect(copy), function, function.entry_block());
    }
    Ok(())
}

struct Redirect(FunctionId);

impl VisitorMut for Redirect {
    fn visit_instr_mut(&mut self, instruction: &mut Instr, _: &mut InstrLocId) {
        if instruction.is_memory_copy() {
            *instruction = Call { func: self.0 }.into();
        }
    }
}

/// It copies the first and the last word of the widest kind that fits. Both are loaded before either
/// is stored, since the ranges may overlap.
fn add_function(module: &mut Module, memory: MemoryId) -> FunctionId {
    let [to, from, length] = [(); 3].map(|()| module.locals.add(ValType::I32));
    let mut function = FunctionBuilder::new(&mut module.types, &[ValType::I32; 3], &[]);
    let (atomic, kind) = (false, ExtendedLoad::ZeroExtend);
    let unaligned = MemArg {
        align: 1,
        offset: 0,
    };
    let mut body = function.func_body();
    body.local_get(length)
        .i32_const(LONGEST)
        .binop(BinaryOp::I32GtU);
    body.if_else(
        None,
        |long| {
            _ = long
                .local_get(to)
                .local_get(from)
                .local_get(length)
                .memory_copy(memory, memory)
                .return_()
        },
        |_| {},
    );
    for (load, store) in [
        (LoadKind::V128, StoreKind::V128),
        (LoadKind::I64 { atomic }, StoreKind::I64 { atomic }),
        (LoadKind::I32 { atomic }, StoreKind::I32 { atomic }),
        (LoadKind::I32_16 { kind }, StoreKind::I32_16 { atomic }),
        (LoadKind::I32_8 { kind }, StoreKind::I32_8 { atomic }),
    ] {
        let width = load.width() as i32;
        body.local_get(length)
            .i32_const(width)
            .binop(BinaryOp::I32GeU);
        body.if_else(
            None,
            |fits| {
                fits.local_get(to)
                    .local_get(from)
                    .load(memory, load, unaligned);
                for start in [to, from] {
                    fits.local_get(start)
                        .local_get(length)
                        .binop(BinaryOp::I32Add)
                        .i32_const(width)
                        .binop(BinaryOp::I32Sub);
                }
                fits.load(memory, load, unaligned)
                    .store(memory, store, unaligned)
                    .store(memory, store, unaligned)
                    .return_();
            },
            |_| {},
        );
    }
    function.finish(vec![to, from, length], &mut module.funcs)
}
