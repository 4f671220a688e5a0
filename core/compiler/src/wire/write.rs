//! Writes the JSON form, byte for byte as `JSON.stringify` writes Ember's block.

use std::fmt::NumBuffer;

use super::{Attribute, AttributeValue, Block, Call, Expression, Statement, Template, code};

impl Template {
    /// The `block` of Ember's `precompile`: `[statements, symbols, upvars]`.
    pub fn to_json(&self) -> String {
        let mut out = Vec::new();
        array(&mut out, &[&self.statements, &self.symbols, &self.upvars]);
        String::from_utf8(out).expect("only whole strings and ASCII were written")
    }
}

/// Not serde's `Serialize`: numbers must print as JavaScript's do, and dynamic dispatch keeps
/// the frames of a deep template small.
trait Json {
    fn write(&self, out: &mut Vec<u8>);
}

fn sequence<T>(
    out: &mut Vec<u8>,
    [open, close]: &[u8; 2],
    items: &[T],
    write: impl Fn(&T, &mut Vec<u8>),
) {
    out.push(*open);
    for (index, item) in items.iter().enumerate() {
        if index > 0 {
            out.push(b',');
        }
        write(item, out);
    }
    out.push(*close);
}

fn array(out: &mut Vec<u8>, items: &[&dyn Json]) {
    sequence(out, b"[]", items, |item, out| item.write(out));
}

/// An array whose last item is left out when absent.
fn array_then(out: &mut Vec<u8>, items: &[&dyn Json], last: Option<&impl Json>) {
    array(out, items);
    if let Some(last) = last {
        out.pop();
        out.push(b',');
        last.write(out);
        out.push(b']');
    }
}

impl Json for u32 {
    fn write(&self, out: &mut Vec<u8>) {
        out.extend(self.format_into(&mut NumBuffer::new()).as_bytes());
    }
}

impl Json for String {
    fn write(&self, out: &mut Vec<u8>) {
        serde_json::to_writer(out, self).expect("a vector takes every write");
    }
}

impl<T: Json> Json for Vec<T> {
    fn write(&self, out: &mut Vec<u8>) {
        sequence(out, b"[]", self, T::write);
    }
}

impl<T: Json> Json for &T {
    fn write(&self, out: &mut Vec<u8>) {
        T::write(self, out);
    }
}

impl<T: Json> Json for Option<T> {
    fn write(&self, out: &mut Vec<u8>) {
        match self {
            Some(value) => value.write(out),
            None => out.extend(b"null"),
        }
    }
}

/// An empty list is written as null, or not at all.
fn present<T>(items: &Vec<T>) -> Option<&Vec<T>> {
    (!items.is_empty()).then_some(items)
}

/// `[names, values]`, or null.
struct Columns<'a, T>(&'a [(String, T)]);

impl<T: Json> Json for Columns<'_, T> {
    fn write(&self, out: &mut Vec<u8>) {
        if self.0.is_empty() {
            return out.extend(b"null");
        }
        out.push(b'[');
        sequence(out, b"[]", self.0, |(name, _), out| name.write(out));
        out.push(b',');
        sequence(out, b"[]", self.0, |(_, value), out| value.write(out));
        out.push(b']');
    }
}

struct Object<'a>(&'a [(String, u32)]);

impl Json for Object<'_> {
    fn write(&self, out: &mut Vec<u8>) {
        sequence(out, b"{}", self.0, |(name, number), out| {
            name.write(out);
            out.push(b':');
            number.write(out);
        });
    }
}

/// A name, or its index in a table of short names.
struct Short<'a>(&'a String, &'a [&'a str]);

impl Json for Short<'_> {
    fn write(&self, out: &mut Vec<u8>) {
        match (0u32..).zip(self.1).find(|(_, name)| *name == self.0) {
            Some((index, _)) => index.write(out),
            None => self.0.write(out),
        }
    }
}

/// The three items that a call adds to its statement or expression.
impl Json for Call {
    fn write(&self, out: &mut Vec<u8>) {
        self.head.write(out);
        out.push(b',');
        present(&self.params).write(out);
        out.push(b',');
        Columns(&self.hash).write(out);
    }
}

impl Json for Block {
    fn write(&self, out: &mut Vec<u8>) {
        array(out, &[&self.statements, &self.parameters]);
    }
}

impl Json for Attribute {
    fn write(&self, out: &mut Vec<u8>) {
        let (codes, value): ([u32; 2], &dyn Json) = match &self.value {
            AttributeValue::Static(text) => {
                ([code::STATIC_ATTR, code::STATIC_COMPONENT_ATTR], text)
            }
            AttributeValue::Dynamic {
                value,
                trusting: false,
            } => ([code::DYNAMIC_ATTR, code::COMPONENT_ATTR], value),
            AttributeValue::Dynamic {
                value,
                trusting: true,
            } => (
                [code::TRUSTING_DYNAMIC_ATTR, code::TRUSTING_COMPONENT_ATTR],
                value,
            ),
        };
        let code = codes[usize::from(self.deferred)];
        let name = Short(&self.name, code::SHORT_ATTRIBUTES);
        array_then(out, &[&code, &name, value], self.namespace.as_ref());
    }
}

impl Json for Statement {
    fn write(&self, out: &mut Vec<u8>) {
        match self {
            Self::Append { value, trusting } => {
                let code = if *trusting {
                    code::TRUSTING_APPEND
                } else {
                    code::APPEND
                };
                array(out, &[&code, value]);
            }
            Self::Comment(text) => array(out, &[&code::COMMENT, text]),
            Self::Modifier(call) => array(out, &[&code::MODIFIER, call]),
            Self::Block { call, blocks } => array(out, &[&code::BLOCK, call, &Columns(blocks)]),
            Self::Component {
                head,
                attributes,
                arguments,
                blocks,
            } => {
                let (arguments, blocks) = (Columns(arguments), Columns(blocks));
                array(
                    out,
                    &[
                        &code::COMPONENT,
                        head,
                        &present(attributes),
                        &arguments,
                        &blocks,
                    ],
                );
            }
            Self::OpenElement { tag, with_splat } => {
                let code = if *with_splat {
                    code::OPEN_ELEMENT_WITH_SPLAT
                } else {
                    code::OPEN_ELEMENT
                };
                array(out, &[&code, &Short(tag, code::SHORT_TAGS)]);
            }
            Self::FlushElement => array(out, &[&code::FLUSH_ELEMENT]),
            Self::CloseElement => array(out, &[&code::CLOSE_ELEMENT]),
            Self::Attribute(attribute) => attribute.write(out),
            Self::AttrSplat(symbol) => array(out, &[&code::ATTR_SPLAT, symbol]),
            Self::Yield { to, params } => array(out, &[&code::YIELD, to, &present(params)]),
            Self::Debugger {
                locals,
                upvars,
                lexical,
            } => {
                array(
                    out,
                    &[
                        &code::DEBUGGER,
                        &Object(locals),
                        &Object(upvars),
                        &Object(lexical),
                    ],
                );
            }
            Self::InElement {
                block,
                guid,
                destination,
                insert_before,
            } => {
                array_then(
                    out,
                    &[&code::IN_ELEMENT, block, guid, destination],
                    insert_before.as_ref(),
                );
            }
            Self::If {
                condition,
                block,
                inverse,
            } => array(out, &[&code::IF, condition, block, inverse]),
            Self::Each {
                list,
                key,
                block,
                inverse,
            } => array(out, &[&code::EACH, list, key, block, inverse]),
            Self::Let { params, block } => array(out, &[&code::LET, &present(params), block]),
            Self::WithDynamicVars { hash, block } => {
                array(out, &[&code::WITH_DYNAMIC_VARS, &Columns(hash), block]);
            }
            Self::InvokeComponent { call, blocks } => {
                array(out, &[&code::INVOKE_COMPONENT, call, &Columns(blocks)]);
            }
        }
    }
}

impl Json for Expression {
    fn write(&self, out: &mut Vec<u8>) {
        match self {
            Self::Undefined => array(out, &[&code::UNDEFINED]),
            Self::Bool(true) => out.extend(b"true"),
            Self::Bool(false) => out.extend(b"false"),
            Self::Number(number) if number.is_finite() => {
                out.extend(ryu_js::Buffer::new().format_finite(*number).as_bytes());
            }
            Self::Null | Self::Number(_) => out.extend(b"null"),
            Self::String(text) => text.write(out),
            Self::Call(call) => array(out, &[&code::CALL, &**call]),
            Self::Concat(parts) => array(out, &[&code::CONCAT, parts]),
            Self::Symbol { symbol, path } => {
                array_then(out, &[&code::GET_SYMBOL, symbol], present(path))
            }
            Self::Free {
                position,
                upvar,
                path,
            } => {
                array_then(out, &[&code::free(*position), upvar], present(path));
            }
            Self::HasBlock(symbol) => {
                array(out, &[&code::HAS_BLOCK, &vec![code::GET_SYMBOL, *symbol]])
            }
            Self::HasBlockParams(symbol) => {
                array(
                    out,
                    &[&code::HAS_BLOCK_PARAMS, &vec![code::GET_SYMBOL, *symbol]],
                );
            }
            Self::Curry { kind, call } => {
                let (params, hash) = (present(&call.params), Columns(&call.hash));
                array(
                    out,
                    &[
                        &code::CURRY,
                        &call.head,
                        &code::curry(*kind),
                        &params,
                        &hash,
                    ],
                );
            }
            Self::Not(value) => array(out, &[&code::NOT, &**value]),
            Self::If {
                condition,
                truthy,
                falsy,
            } => {
                array_then(
                    out,
                    &[&code::IF_INLINE, &**condition, &**truthy],
                    falsy.as_deref(),
                );
            }
            Self::GetDynamicVar(name) => array(out, &[&code::GET_DYNAMIC_VAR, &**name]),
            Self::Log(params) => array(out, &[&code::LOG, &present(params)]),
        }
    }
}
