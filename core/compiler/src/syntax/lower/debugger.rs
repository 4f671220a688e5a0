//! `{{debugger}}`, which lists every name that it can see.

use indexmap::IndexMap;

use super::Lowering;
use crate::syntax::{Result, Span};
use crate::wire::Statement;

/// Each statement repeats the tables, so without a limit the output could grow as a square.
const MAX_LISTED_BYTES: usize = 4 << 20;

/// The entries in the order of a JavaScript object's keys, which has array indexes first.
fn object<'n>(entries: impl Iterator<Item = (&'n String, u32)>) -> Vec<(String, u32)> {
    let mut object: IndexMap<_, _> = entries.collect();
    object.sort_by_cached_key(|name, _| {
        name.parse::<u32>()
            .ok()
            .filter(|index| index.to_string() == **name)
            .unwrap_or(u32::MAX)
    });
    object
        .into_iter()
        .map(|(name, number)| (name.clone(), number))
        .collect()
}

impl Lowering {
    pub(super) fn debugger(&mut self, span: Span) -> Result<Statement> {
        let tables = &self.tables;
        let names = tables.symbols.iter().chain(&tables.upvars);
        self.listed_bytes += names
            .map(|name| name.len() + size_of::<(String, u32)>())
            .sum::<usize>();
        if self.listed_bytes > MAX_LISTED_BYTES {
            let limit = MAX_LISTED_BYTES >> 20;
            return span.refuse(format!(
                "the `{{{{debugger}}}}` statements list over {limit} MiB of names; remove some"
            ));
        }
        let arguments = tables
            .arguments
            .iter()
            .map(|(name, symbol)| (name, *symbol));
        let (locals, upvars) = if self.scopes.is_empty() {
            (Vec::new(), object(arguments))
        } else {
            let parameters = self.scopes.iter().flat_map(|symbols| {
                let named = symbols
                    .iter()
                    .map(|symbol| (&tables.symbols[*symbol as usize - 1], *symbol));
                // The second pass, in reverse, lets the first of two parameters of one name win.
                named.clone().chain(named.rev())
            });
            (
                object(parameters.chain(arguments)),
                object(tables.upvars.iter().zip(0..)),
            )
        };
        Ok(Statement::Debugger {
            locals,
            upvars,
            lexical: Vec::new(),
        })
    }
}
