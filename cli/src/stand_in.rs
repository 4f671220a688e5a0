//! Renders a template that came with no state, so that its instance can be shown.
//!
//! Every path from `this` or from an argument gets a value that fits its use: a list of one for
//! `each`, a function for `on` and `fn`, and otherwise text, which is truthy.

use std::collections::BTreeMap;
use std::rc::Rc;

use planlab_core::explain::Instance;
use planlab_core::memory_dom::MemoryDom;
use planlab_core::scenario::{Data, Player, Script};
use planlab_core::wire::Template;
use planlab_core::{Variant, compiler};
use serde_json::{Value, json};

/// The wire format's codes.
const MODIFIER: u64 = 4;
const CALL: u64 = 28;
const GET_SYMBOL: u64 = 30;
const EACH: u64 = 42;
/// Properties further down a path than this are left undefined.
const DEEPEST_PATH: usize = 32;

/// A value, by all the ways in which it is used.
#[derive(Default)]
struct Uses {
    is_iterated: bool,
    is_called: bool,
    properties: BTreeMap<String, Uses>,
}

struct Survey<'a> {
    template: &'a Template,
    this: Uses,
}

pub fn instance(template: &Template, variant: Variant) -> anyhow::Result<Option<Instance>> {
    let mut block = parse(&template.to_json())?;
    let mut survey = Survey {
        template,
        this: Uses::default(),
    };
    survey.visit(&mut block[0]);
    let script = Script {
        state: survey.this.properties(),
        steps: Vec::new(),
    };

    let program = compiler::compile::<&str>(&Template::from_value(&block)?, &[], variant)?;
    let mut player = Player::new();
    let mut engine = variant.engine(Rc::new(program), &player.registry());
    player.load(&script, &mut *engine)?;
    // An unresolved name reads as undefined and the pass goes on, so there is still an instance.
    let _ = engine.render(player.this(), &mut MemoryDom::new());
    Ok(engine.instance())
}

/// The template's own limits on nesting have been checked.
fn parse(json: &str) -> serde_json::Result<Value> {
    let mut parser = serde_json::Deserializer::from_str(json);
    parser.disable_recursion_limit();
    serde::Deserialize::deserialize(&mut parser)
}

impl Survey<'_> {
    /// Also turns `@name` into a property of `this`, since nothing gives the root arguments.
    fn visit(&mut self, node: &mut Value) {
        let Value::Array(children) = node else { return };
        children.iter_mut().for_each(|child| self.visit(child));
        match node[0].as_u64() {
            Some(GET_SYMBOL) => {
                if let Some(name) = self.argument(node) {
                    let rest = node[2].as_array().into_iter().flatten().cloned();
                    let path: Value = [name.into()].into_iter().chain(rest).collect();
                    *node = json!([GET_SYMBOL, 0, path]);
                }
                self.uses(node);
            }
            Some(EACH) => self
                .uses(&node[1])
                .into_iter()
                .for_each(|list| list.is_iterated = true),
            Some(MODIFIER | CALL) => {
                let upvar = node[1][1].as_u64().filter(|_| node[1][0] != GET_SYMBOL);
                let function = match upvar.and_then(|it| self.template.upvars.get(it as usize)) {
                    Some(name) if name == "on" => &node[2][1],
                    Some(name) if name == "fn" => &node[2][0],
                    _ => &node[1],
                };
                self.uses(function)
                    .into_iter()
                    .for_each(|function| function.is_called = true);
            }
            _ => {}
        }
    }

    fn argument(&self, symbol: &Value) -> Option<&str> {
        let index = (symbol[1].as_u64()? as usize).checked_sub(1)?;
        self.template
            .symbols
            .get(index)
            .map(String::as_str)
            .filter(|name| name.starts_with('@'))
    }

    /// The entry of a path from `this`.
    fn uses(&mut self, expression: &Value) -> Option<&mut Uses> {
        let path = expression[2]
            .as_array()
            .filter(|_| expression[0] == GET_SYMBOL && expression[1] == 0)?;
        path.iter()
            .take(DEEPEST_PATH)
            .try_fold(&mut self.this, |parent, key| {
                Some(
                    parent
                        .properties
                        .entry(key.as_str()?.to_owned())
                        .or_default(),
                )
            })
    }
}

impl Uses {
    fn properties(&self) -> Vec<(String, Data)> {
        self.properties
            .iter()
            .map(|(key, uses)| (key.clone(), uses.value()))
            .collect()
    }

    fn value(&self) -> Data {
        let text = Data::String("0".into());
        match self {
            Self {
                is_iterated: true, ..
            } => Data::Array(vec![text]),
            Self {
                is_called: true, ..
            } => Data::Assign("called".into()),
            _ if self.properties.is_empty() => text,
            _ => Data::Object(self.properties()),
        }
    }
}
