//! Glimmer's wire format, typed: what the template compiler gives and the bytecode compiler takes.
//!
//! Short names (`0` for `div` or `class`) exist only in the JSON form. Here names are spelt out.

mod code;
mod read;
mod write;

pub use read::WireError;

/// How deep blocks and elements may nest, counted together.
pub const MAX_NESTING: usize = 256;

/// How deep one expression may nest. A level of source can take two here (`unless` adds a
/// negation), and keywords wrap a few more round the whole.
pub const MAX_EXPRESSION_NESTING: usize = 2 * MAX_NESTING + 8;

/// The longest JSON text that `Template::from_json` reads.
pub const MAX_JSON_BYTES: usize = 32 << 20;

pub(crate) use planlab_runtime::stack::descend;

/// 0 is `this`; symbol `n` is `Template::symbols[n - 1]`.
pub type Symbol = u32;

/// An index into `Template::upvars`.
pub type Upvar = u32;

/// Every symbol and upvar that the statements use is in its table.
#[derive(Clone, Debug, Default, PartialEq)]
pub struct Template {
    pub statements: Vec<Statement>,
    pub symbols: Vec<String>,
    pub upvars: Vec<String>,
}

/// Elements opened in a block are flushed and closed in it, and attributes,
/// modifiers and splats stand only between an open and its flush.
#[derive(Clone, Debug, Default, PartialEq)]
pub struct Block {
    pub statements: Vec<Statement>,
    pub parameters: Vec<Symbol>,
}

pub type Hash = Vec<(String, Expression)>;
pub type NamedBlocks = Vec<(String, Block)>;

#[derive(Clone, Debug, PartialEq)]
pub struct Call {
    pub head: Expression,
    pub params: Vec<Expression>,
    pub hash: Hash,
}

#[derive(Clone, Debug, PartialEq)]
pub enum Statement {
    /// 1, or 2 when trusting.
    Append { value: Expression, trusting: bool },
    /// 3
    Comment(String),
    /// 4
    Modifier(Call),
    /// 6: `{{#name}}`.
    Block { call: Call, blocks: NamedBlocks },
    /// 8: `<Name>`. The names in `arguments` keep their `@`.
    Component {
        head: Expression,
        attributes: Vec<Statement>,
        arguments: Hash,
        blocks: NamedBlocks,
    },
    /// 10, or 11 when it has a modifier or `...attributes`.
    OpenElement { tag: String, with_splat: bool },
    /// 12
    FlushElement,
    /// 13
    CloseElement,
    /// 14, 15 and 22, or 24, 16 and 23 when deferred.
    Attribute(Attribute),
    /// 17
    AttrSplat(Symbol),
    /// 18
    Yield { to: Symbol, params: Vec<Expression> },
    /// 26, with the names that a debugger may look up. Outside every block, Ember fills `upvars`
    /// with the symbols of the `@arguments`, so these numbers must not be used as indexes.
    Debugger {
        locals: Vec<(String, Symbol)>,
        upvars: Vec<(String, Upvar)>,
        lexical: Vec<(String, Symbol)>,
    },
    /// 40
    InElement {
        block: Block,
        guid: String,
        destination: Expression,
        insert_before: Option<Expression>,
    },
    /// 41
    If {
        condition: Expression,
        block: Block,
        inverse: Option<Block>,
    },
    /// 42
    Each {
        list: Expression,
        key: Option<Expression>,
        block: Block,
        inverse: Option<Block>,
    },
    /// 44
    Let {
        params: Vec<Expression>,
        block: Block,
    },
    /// 45
    WithDynamicVars { hash: Hash, block: Block },
    /// 46: `{{component x}}`.
    InvokeComponent { call: Call, blocks: NamedBlocks },
}

#[derive(Clone, Debug, PartialEq)]
pub struct Attribute {
    pub name: String,
    pub value: AttributeValue,
    pub namespace: Option<String>,
    /// On a component, or on an element opened with a splat: it waits for `FlushElement`.
    pub deferred: bool,
}

#[derive(Clone, Debug, PartialEq)]
pub enum AttributeValue {
    Static(String),
    Dynamic { value: Expression, trusting: bool },
}

#[derive(Clone, Debug, PartialEq)]
pub enum Expression {
    /// 27
    Undefined,
    Null,
    Bool(bool),
    Number(f64),
    String(String),
    /// 28
    Call(Box<Call>),
    /// 29
    Concat(Vec<Expression>),
    /// 30
    Symbol {
        symbol: Symbol,
        path: Vec<String>,
    },
    /// 31, 35, 37, 38 and 39.
    Free {
        position: FreePosition,
        upvar: Upvar,
        path: Vec<String>,
    },
    /// 48
    HasBlock(Symbol),
    /// 49
    HasBlockParams(Symbol),
    /// 50
    Curry {
        kind: CurryKind,
        call: Box<Call>,
    },
    /// 51
    Not(Box<Expression>),
    /// 52
    If {
        condition: Box<Expression>,
        truthy: Box<Expression>,
        falsy: Option<Box<Expression>>,
    },
    /// 53
    GetDynamicVar(Box<Expression>),
    /// 54
    Log(Vec<Expression>),
}

/// Where a free name stands, which decides what it may resolve to.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum FreePosition {
    /// 31
    Argument,
    /// 35: a component or a helper.
    Content,
    /// 37
    Helper,
    /// 38
    Modifier,
    /// 39
    Component,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum CurryKind {
    Component,
    Helper,
    Modifier,
}
