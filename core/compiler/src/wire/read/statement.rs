//! Reads statements and blocks, and checks that their elements balance.

use serde_json::Value;

use super::{Cursor, Reader, Result};
use crate::wire::{
    Attribute, AttributeValue, Block, Hash, MAX_NESTING, NamedBlocks, Statement, code, descend,
};

/// For a statement of an open tag: whether it needs a component or an element opened with a splat.
fn is_deferred(statement: &Statement) -> Option<bool> {
    match statement {
        Statement::Attribute(attribute) => Some(attribute.deferred),
        Statement::Modifier(_) | Statement::AttrSplat(_) => Some(true),
        _ => None,
    }
}

fn short_name(json: Cursor, table: &[&str]) -> Result<String> {
    if json.value.as_str().is_some_and(|name| !name.is_empty()) {
        return json.string();
    }
    let what = format!("a name, or a short name below {}", table.len());
    let name = table.get(json.number(&what)? as usize);
    name.map_or_else(|| json.expected(&what), |name| Ok((*name).to_owned()))
}

fn debugger_names(json: Cursor) -> Result<Vec<(String, u32)>> {
    let entry =
        |(name, number): (&String, &Value)| Some((name.clone(), number.as_u64()?.try_into().ok()?));
    let names = json
        .value
        .as_object()
        .and_then(|object| object.iter().map(entry).collect());
    names.map_or_else(|| json.expected("an object of names and their numbers"), Ok)
}

impl Reader {
    fn nested(self, json: Cursor) -> Result<Self> {
        if self.nesting == MAX_NESTING {
            return json.refuse(format!(
                "blocks and elements nest deeper than the limit of {MAX_NESTING}"
            ));
        }
        Ok(Self {
            nesting: self.nesting + 1,
            ..self
        })
    }

    pub(super) fn statements(mut self, json: Cursor) -> Result<Vec<Statement>> {
        let outside = self.nesting;
        // While a tag is open: whether it was opened with a splat.
        let mut open_tag = None;
        let mut statements = Vec::new();
        for item in json.items("an array of statements")? {
            let statement = descend(|| self.statement(item))?;
            match (&statement, is_deferred(&statement), open_tag) {
                (_, Some(deferred), Some(with_splat)) if deferred == with_splat => {}
                (_, Some(true), _) => {
                    return item.refuse("this statement belongs in a tag opened with 11");
                }
                (_, Some(false), _) => {
                    return item.refuse("this attribute belongs in a tag opened with 10");
                }
                (Statement::FlushElement, _, Some(_)) => open_tag = None,
                (Statement::FlushElement, _, None) => {
                    return item.refuse("no tag is open for [12] to end");
                }
                (_, _, Some(_)) => {
                    return item.refuse("the open tag must first be ended with [12]");
                }
                (Statement::OpenElement { with_splat, .. }, ..) => {
                    open_tag = Some(*with_splat);
                    self = self.nested(item)?;
                }
                (Statement::CloseElement, ..) if self.nesting == outside => {
                    return item.refuse("no element of this block is open for [13] to close");
                }
                (Statement::CloseElement, ..) => self.nesting -= 1,
                _ => {}
            }
            statements.push(statement);
        }
        if self.nesting > outside {
            return json.refuse("an element of this block is never closed with [13]");
        }
        Ok(statements)
    }

    fn statement(self, json: Cursor) -> Result<Statement> {
        let Some(Value::Number(_)) = json.value.get(0) else {
            return json.expected("a statement, which is an array that starts with an opcode");
        };
        let opcode = json.at(0).number("an opcode")?;
        json.shape(match opcode {
            code::APPEND | code::TRUSTING_APPEND => "[opcode, expression]",
            code::COMMENT => "[3, text]",
            code::MODIFIER => "[4, head, params, hash]",
            code::BLOCK | code::INVOKE_COMPONENT => "[opcode, head, params, hash, blocks]",
            code::COMPONENT => "[8, head, attributes, arguments, blocks]",
            code::OPEN_ELEMENT | code::OPEN_ELEMENT_WITH_SPLAT => "[opcode, tag]",
            code::FLUSH_ELEMENT | code::CLOSE_ELEMENT => "[opcode]",
            code::STATIC_ATTR..=code::COMPONENT_ATTR
            | code::TRUSTING_DYNAMIC_ATTR..=code::STATIC_COMPONENT_ATTR => {
                "[opcode, name, value, namespace?]"
            }
            code::ATTR_SPLAT => "[17, symbol]",
            code::YIELD => "[18, symbol, params]",
            code::DEBUGGER => "[26, locals, upvars, lexical]",
            code::IN_ELEMENT => "[40, block, guid, destination, insertBefore?]",
            code::IF => "[41, condition, block, else]",
            code::EACH => "[42, list, key, block, else]",
            code::LET => "[44, params, block]",
            code::WITH_DYNAMIC_VARS => "[45, hash, block]",
            _ => return json.at(0).expected("the opcode of a statement"),
        })?;
        let (first, second, third, fourth) = (json.at(1), json.at(2), json.at(3), json.at(4));
        let expression = |json: Cursor| self.expression(json);
        let inverse = |json: Cursor| json.non_null().map(|json| self.block(json)).transpose();
        Ok(match opcode {
            code::APPEND | code::TRUSTING_APPEND => Statement::Append {
                value: expression(first)?,
                trusting: opcode == code::TRUSTING_APPEND,
            },
            code::COMMENT => Statement::Comment(first.string()?),
            code::MODIFIER => Statement::Modifier(self.call(json, 2)?),
            code::BLOCK => Statement::Block {
                call: self.call(json, 2)?,
                blocks: self.blocks(fourth)?,
            },
            code::INVOKE_COMPONENT => Statement::InvokeComponent {
                call: self.call(json, 2)?,
                blocks: self.blocks(fourth)?,
            },
            code::COMPONENT => Statement::Component {
                head: expression(first)?,
                attributes: self.component_attributes(second)?,
                arguments: self.arguments(third)?,
                blocks: self.blocks(fourth)?,
            },
            code::OPEN_ELEMENT | code::OPEN_ELEMENT_WITH_SPLAT => Statement::OpenElement {
                tag: short_name(first, code::SHORT_TAGS)?,
                with_splat: opcode == code::OPEN_ELEMENT_WITH_SPLAT,
            },
            code::FLUSH_ELEMENT => Statement::FlushElement,
            code::CLOSE_ELEMENT => Statement::CloseElement,
            code::ATTR_SPLAT => Statement::AttrSplat(self.symbol(first, 1)?),
            code::YIELD => Statement::Yield {
                to: self.symbol(first, 1)?,
                params: self.params(second)?,
            },
            code::DEBUGGER => Statement::Debugger {
                locals: debugger_names(first)?,
                upvars: debugger_names(second)?,
                lexical: debugger_names(third)?,
            },
            code::IN_ELEMENT => Statement::InElement {
                block: self.block(first)?,
                guid: second.string()?,
                destination: expression(third)?,
                insert_before: json.trailing(4).map(expression).transpose()?,
            },
            code::IF => Statement::If {
                condition: expression(first)?,
                block: self.block(second)?,
                inverse: inverse(third)?,
            },
            code::EACH => Statement::Each {
                list: expression(first)?,
                key: second.non_null().map(expression).transpose()?,
                block: self.block(third)?,
                inverse: inverse(fourth)?,
            },
            code::LET => Statement::Let {
                params: self.some_expressions(first)?,
                block: self.block(second)?,
            },
            code::WITH_DYNAMIC_VARS => Statement::WithDynamicVars {
                hash: first.columns(expression)?,
                block: self.block(second)?,
            },
            _ => Statement::Attribute(self.attribute(json, opcode)?),
        })
    }

    fn attribute(self, json: Cursor, opcode: u32) -> Result<Attribute> {
        let name = short_name(json.at(1), code::SHORT_ATTRIBUTES)?;
        let value = match opcode {
            code::STATIC_ATTR | code::STATIC_COMPONENT_ATTR => {
                AttributeValue::Static(json.at(2).string()?)
            }
            _ => AttributeValue::Dynamic {
                value: self.expression(json.at(2))?,
                trusting: matches!(
                    opcode,
                    code::TRUSTING_DYNAMIC_ATTR | code::TRUSTING_COMPONENT_ATTR
                ),
            },
        };
        let namespace = json
            .at(3)
            .non_null()
            .map(|json| json.string())
            .transpose()?;
        let deferred = !matches!(
            opcode,
            code::STATIC_ATTR | code::DYNAMIC_ATTR | code::TRUSTING_DYNAMIC_ATTR
        );
        Ok(Attribute {
            name,
            value,
            namespace,
            deferred,
        })
    }

    fn component_attributes(self, json: Cursor) -> Result<Vec<Statement>> {
        const OPCODES: [u32; 5] = [
            code::MODIFIER,
            code::COMPONENT_ATTR,
            code::ATTR_SPLAT,
            code::TRUSTING_COMPONENT_ATTR,
            code::STATIC_COMPONENT_ATTR,
        ];
        let Some(json) = json.non_null() else {
            return Ok(Vec::new());
        };
        // The opcode is checked first, or components could nest here without being counted.
        let read = |item: Cursor| {
            if OPCODES.iter().any(|opcode| item.value[0] == *opcode) {
                self.statement(item)
            } else {
                item.refuse(format!(
                    "a component's attributes have the opcodes {OPCODES:?}"
                ))
            }
        };
        json.items("an array of attributes, or null")?
            .map(read)
            .collect()
    }

    fn arguments(self, json: Cursor) -> Result<Hash> {
        let arguments = json.columns(|json| self.expression(json))?;
        match arguments
            .iter()
            .position(|(name, _)| !name.starts_with('@'))
        {
            Some(index) => json
                .at(0)
                .at(index)
                .refuse("the name of an argument starts with @"),
            None => Ok(arguments),
        }
    }

    fn block(self, json: Cursor) -> Result<Block> {
        json.shape("[statements, parameters]")?;
        let parameters = json.at(1);
        let parameters = parameters
            .items("an array of symbols")?
            .map(|item| self.symbol(item, 1));
        Ok(Block {
            parameters: parameters.collect::<Result<_>>()?,
            statements: self.nested(json)?.statements(json.at(0))?,
        })
    }

    fn blocks(self, json: Cursor) -> Result<NamedBlocks> {
        json.columns(|json| self.block(json))
    }
}
