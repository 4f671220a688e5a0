//! The append VM's instructions. They are Glimmer's wherever the spike shows them.

use serde::{Deserialize, Serialize};

/// An operand that is left out, or the slot of an instruction that has none.
pub const NONE: u32 = u32::MAX;

/// Each comment begins with the operands. "Pops" and "pushes" refer to the stack of references.
#[derive(Clone, Copy, Debug, PartialEq, Eq, strum::FromRepr)]
#[repr(u32)]
pub enum Op {
    PushFrame,
    PopFrame,
    /// target
    ReturnTo,
    Return,
    /// target
    Jump,
    /// target. Pops the condition.
    JumpUnless,
    /// target, content type
    JumpEq,
    /// target. Pops the list if it jumps.
    JumpIfEmpty,
    /// target, import. A bare name that resolves to nothing renders nothing.
    JumpUnlessHelper,
    /// handle, for `InvokeVirtual`
    Constant,
    /// handle
    InvokeStatic,
    InvokeVirtual,
    /// block name, count. Pops the values and pushes a scope.
    InvokeYield,
    ChildScope,
    /// symbol
    SetVariable,
    PopScope,

    /// literal, for `PrimitiveReference`
    Primitive,
    PrimitiveReference,
    /// symbol
    GetVariable,
    /// name
    GetArgument,
    /// name
    GetProperty,
    /// block name
    HasBlock,
    /// block name
    HasBlockParams,
    ToBoolean,
    /// operator, count
    Operator,
    /// count: `(fn ...)`
    Bind,
    Hash,
    Mut,
    Unbound,
    UniqueId,
    /// Pops `"helper:name"` or `"modifier:name"` and pushes what is registered under it.
    Resolve,
    /// import
    Helper,
    /// Pops the arguments, then the helper.
    DynamicHelper,
    /// kind. Pops the arguments, then the value to curry.
    Curry,
    /// argument names, block list, positional count << 4. Describes the top of the stack.
    PushArgs,
    Dup,
    Pop,

    /// count, 0 or 1: how many references the block keeps for running again
    Enter,
    Exit,
    /// plan: the sub-plan of the clause that starts here
    Clause,
    AssertSame,
    ContentType,
    DynamicContentType,
    /// parameter count. Pops the key option, then the list.
    EnterList,
    /// target, when the list is done. Otherwise opens an item and pushes its parameters.
    Iterate,
    /// Closes an item. Glimmer reuses the block's `Exit`, which a plan could not tell apart.
    EndItem,
    ExitList,

    /// text
    Text,
    /// text
    Comment,
    AppendText,
    AppendHTML,
    AppendSafeHTML,
    AppendDocumentFragment,
    AppendNode,
    PutComponentOperations,
    /// tag
    OpenElement,
    FlushElement,
    CloseElement,
    /// name, value, namespace
    StaticAttr,
    /// rule
    DynamicAttr,
    /// rule, literal
    StaticComponentAttr,
    /// rule
    ComponentAttr,
    /// import
    Modifier,
    /// Pops the arguments, then the modifier.
    DynamicModifier,
    /// target, if the destination is no node. Pops `insertBefore`, then the destination.
    PushRemoteElement,
    PopRemoteElement,

    /// component. Pops the arguments.
    PushComponentDefinition,
    /// Pops the arguments, then the component or its name.
    ResolveDynamicComponent,
    BeginComponentTransaction,
    CreateComponent,
    GetComponentSelf,
    /// Pushes a scope.
    InvokeComponentLayout,
    DidRenderLayout,
    CommitComponentTransaction,

    // The rest are `fused`'s. A node is an index into the bound nodes of the open
    // skeleton, and where the expression is `NONE` the instruction pops a reference.
    /// skeleton
    CloneSkeleton,
    CloseSkeleton,
    /// node or `NONE`, expression, append routine. Skips `EndTextHole` unless it needs the routine.
    TextHole,
    /// node or `NONE`
    EndTextHole,
    /// Pops a string or a safe string, and inserts it as HTML.
    HtmlHole,
    /// node, expression, rule
    AttributeHole,
    /// node, expression, event name. An `on` whose arguments can never change.
    ListenerHole,
    /// target, expression
    ConditionHole,
    /// node. Makes it the element that attributes and modifiers apply to.
    ElementHole,
    EndElementHole,
    /// parent node, next node or `NONE`. Puts the cursor there.
    ContentHole,
    EndContentHole,
}

impl Op {
    /// In words, with its operands.
    #[inline(always)]
    pub const fn size(self) -> u32 {
        use Op::*;
        match self {
            PushArgs | StaticAttr | TextHole | AttributeHole | ListenerHole => 4,
            JumpEq | JumpUnlessHelper | InvokeYield | Operator | StaticComponentAttr
            | ConditionHole | ContentHole => 3,
            ReturnTo
            | Jump
            | JumpUnless
            | JumpIfEmpty
            | Constant
            | InvokeStatic
            | SetVariable
            | Primitive
            | GetVariable
            | GetArgument
            | GetProperty
            | HasBlock
            | HasBlockParams
            | Bind
            | Helper
            | Curry
            | Enter
            | Clause
            | EnterList
            | Iterate
            | Text
            | Comment
            | OpenElement
            | DynamicAttr
            | ComponentAttr
            | Modifier
            | PushRemoteElement
            | PushComponentDefinition
            | CloneSkeleton
            | EndTextHole
            | ElementHole => 2,
            _ => 1,
        }
    }
}

/// Glimmer's numbers.
#[derive(Clone, Copy, Debug, PartialEq, Eq, strum::FromRepr)]
#[repr(u8)]
pub enum ContentType {
    Component = 0,
    Helper = 1,
    String = 2,
    SafeString = 4,
    Fragment = 5,
    Node = 6,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize, strum::FromRepr)]
#[repr(u8)]
pub enum CurryKind {
    Component,
    Helper,
    Modifier,
}

#[test]
fn an_instruction_is_one_word_of_the_heap() {
    assert_eq!(size_of::<Op>(), 4);
}
