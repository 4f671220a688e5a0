//! Renders a template that came with no state, so that its instance can be shown.
//!
//! Every path from `this` or from an argument gets a value that fits its use: a list of one for
//! `each`, a function for `on` and `fn`, and otherwise text, which is truthy.

use std::collections::BTreeMap;
use std::rc::Rc;

use planlab_core::explain::Instance;
use planlab_core::memory_dom::MemoryDom;
use planlab_core::scenario::{Data, Player, Script};
use planlab_core::wire::{
    AttributeValue, Block, Call, Expression, Hash, NamedBlocks, Statement, Template,
};
use planlab_core::{Variant, compiler};

/// The symbol of `this`. The others count from 1.
const THIS: u32 = 0;
/// Properties further down a path than this are left undefined.
const DEEPEST_PATH: usize = 32;

pub fn instance(template: &Template, variant: Variant) -> anyhow::Result<Option<Instance>> {
    let mut rewritten = template.clone();
    let mut survey = Survey {
        template,
        this: StandIn::default(),
    };
    survey.statements(&mut rewritten.statements);
    let script = Script {
        state: survey.this.properties(),
        ..Script::default()
    };

    let program = compiler::compile::<&str>(&rewritten, &[], variant)?;
    let mut player = Player::new(&script);
    let mut engine = variant.counting_engine(Rc::new(program), &player.registry());
    player.load(&script, &mut *engine)?;
    // An unresolved name reads as undefined and the pass goes on, so there is still an instance.
    let _ = engine.render(player.this(), &mut MemoryDom::new());
    Ok(Instance::of(&*engine))
}

/// Of several uses of one path, the later in this order decides.
#[derive(Clone, Copy, Default, PartialEq, Eq, PartialOrd, Ord)]
enum Use {
    #[default]
    Read,
    Called,
    Iterated,
}

#[derive(Default)]
struct StandIn {
    used: Use,
    properties: BTreeMap<String, StandIn>,
}

impl StandIn {
    fn properties(&self) -> Vec<(String, Data)> {
        self.properties
            .iter()
            .map(|(key, it)| (key.clone(), it.value()))
            .collect()
    }

    fn value(&self) -> Data {
        let text = Data::String("0".into());
        match self.used {
            Use::Iterated => Data::Array(vec![text]),
            Use::Called => Data::Assign("called".into()),
            Use::Read if self.properties.is_empty() => text,
            Use::Read => Data::Object(self.properties()),
        }
    }
}

/// Finds the paths, and turns `@name` into a property of `this`, since a root has no arguments.
struct Survey<'a> {
    template: &'a Template,
    this: StandIn,
}

impl Survey<'_> {
    fn statements(&mut self, statements: &mut [Statement]) {
        statements
            .iter_mut()
            .for_each(|statement| self.statement(statement));
    }

    fn statement(&mut self, statement: &mut Statement) {
        match statement {
            Statement::Append { value, .. } => self.read([value]),
            Statement::Attribute(attribute) => {
                if let AttributeValue::Dynamic { value, .. } = &mut attribute.value {
                    self.read([value]);
                }
            }
            Statement::Modifier(call) => self.call(call, Use::Read),
            Statement::Block { call, blocks } | Statement::InvokeComponent { call, blocks } => {
                self.call(call, Use::Read);
                self.named_blocks(blocks);
            }
            Statement::Component {
                attributes,
                arguments,
                blocks,
                ..
            } => {
                self.statements(attributes);
                self.hash(arguments);
                self.named_blocks(blocks);
            }
            Statement::If {
                condition,
                block,
                inverse,
            } => {
                self.read([condition]);
                self.blocks([block].into_iter().chain(inverse));
            }
            Statement::Each { list, block, .. } => {
                self.expression(list, Use::Iterated);
                self.blocks([block]);
            }
            Statement::Let { params, block } => {
                self.read(params);
                self.blocks([block]);
            }
            Statement::InElement { block, .. } | Statement::WithDynamicVars { block, .. } => {
                self.blocks([block])
            }
            _ => {}
        }
    }

    fn blocks<'b>(&mut self, blocks: impl IntoIterator<Item = &'b mut Block>) {
        blocks
            .into_iter()
            .for_each(|block| self.statements(&mut block.statements));
    }

    fn named_blocks(&mut self, blocks: &mut NamedBlocks) {
        self.blocks(blocks.iter_mut().map(|(_, block)| block));
    }

    fn hash(&mut self, hash: &mut Hash) {
        self.read(hash.iter_mut().map(|(_, value)| value));
    }

    fn read<'e>(&mut self, expressions: impl IntoIterator<Item = &'e mut Expression>) {
        expressions
            .into_iter()
            .for_each(|expression| self.expression(expression, Use::Read));
    }

    fn call(&mut self, call: &mut Call, used: Use) {
        let name = match call.head {
            Expression::Free { upvar, .. } => self.template.upvars[upvar as usize].as_str(),
            _ => "",
        };
        for (position, param) in call.params.iter_mut().enumerate() {
            let used = match (name, position) {
                ("on", 1) | ("fn", 0) => Use::Called,
                // Ember wraps the list of every `each` in this.
                ("-track-array", 0) => used,
                _ => Use::Read,
            };
            self.expression(param, used);
        }
        self.hash(&mut call.hash);
    }

    fn expression(&mut self, expression: &mut Expression, used: Use) {
        match expression {
            Expression::Symbol { symbol, path } => {
                if *symbol != THIS {
                    let name = &self.template.symbols[*symbol as usize - 1];
                    if !name.starts_with('@') {
                        return;
                    }
                    *symbol = THIS;
                    path.insert(0, name.clone());
                }
                let keys = path.iter().take(DEEPEST_PATH);
                let end = keys.fold(&mut self.this, |parent, key| {
                    parent.properties.entry(key.clone()).or_default()
                });
                end.used = end.used.max(used);
            }
            Expression::Call(call) | Expression::Curry { call, .. } => self.call(call, used),
            Expression::Concat(parts) => self.read(parts),
            Expression::Not(operand) => self.read([&mut **operand]),
            Expression::If {
                condition, truthy, ..
            } => {
                self.read([&mut **condition]);
                self.expression(truthy, used);
            }
            _ => {}
        }
    }
}
