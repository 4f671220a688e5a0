//! Adds the export `precompile`, which makes Chrome compile every function and runs none.
//!
//! V8 compiles a wasm function at its first call, and has no switch that a page can set against
//! that. So each function is made to return at once while a flag is up, and is called under it.

use walrus::ir::{InstrSeqType, Value};
use walrus::{ConstExpr, FunctionBuilder, FunctionId, InstrSeqBuilder, Module, ValType};

pub fn add_export(module: &mut Module, functions: &[FunctionId]) {
    let down = ConstExpr::Value(Value::I32(0));
    let flag = module.globals.add_local(ValType::I32, true, false, down);
    let mut precompile = FunctionBuilder::new(&mut module.types, &[], &[]);
    let mut calls = precompile.func_body();
    calls.i32_const(1).global_set(flag);

    for &id in functions {
        let function = module.funcs.get_mut(id).kind.unwrap_local_mut();
        let (parameters, results) = module.types.params_results(function.ty());
        let leave = |then: &mut InstrSeqBuilder| _ = push_zeros(then, results).return_();
        let mut body = function.builder_mut().func_body();
        body.global_get_at(0, flag);
        body.if_else_at(1, InstrSeqType::Simple(None), leave, |_| {});

        push_zeros(&mut calls, parameters).call(id);
        results.iter().for_each(|_| _ = calls.drop());
    }

    calls.i32_const(0).global_set(flag);
    let precompile = precompile.finish(Vec::new(), &mut module.funcs);
    module.exports.add("precompile", precompile);
}

fn push_zeros<'a, 'b>(
    code: &'a mut InstrSeqBuilder<'b>,
    types: &[ValType],
) -> &'a mut InstrSeqBuilder<'b> {
    types.iter().fold(code, |code, ty| match *ty {
        ValType::I32 => code.i32_const(0),
        ValType::I64 => code.i64_const(0),
        ValType::F32 => code.f32_const(0.0),
        ValType::F64 => code.f64_const(0.0),
        ValType::V128 => code.const_(Value::V128(0)),
        ValType::Ref(ty) => code.ref_null(ty),
    })
}
