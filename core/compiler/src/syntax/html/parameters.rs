//! Block parameters in a tag: `<List as |item index|>`.

use super::tokenizer::{Input, is_space};
use crate::syntax::Result;
use crate::syntax::ast::Name;

/// Reads from after the first `|` up to the end of the tag.
pub fn read(input: &mut Input, names: &mut Vec<Name>) -> Result<()> {
    loop {
        input.skip_spaces();
        let start = input.offset();
        let name = input.take_until(|byte| is_space(byte) || matches!(byte, b'|' | b'>' | b'/'));
        if name == "this" || name.contains(|c| "!\"#%&'()*+.;<=@[\\]^`{}~".contains(c)) {
            return input
                .since(start)
                .refuse(format!("`{name}` cannot be the name of a block parameter"));
        }
        if !name.is_empty() {
            names.push(name.to_owned().into());
        }
        match input.peek() {
            Some(b'|') if names.is_empty() => {
                return input
                    .here()
                    .refuse("expected the name of a block parameter");
            }
            Some(b'|') => break,
            Some(byte) if is_space(byte) => {}
            _ => {
                return input
                    .here()
                    .refuse("expected another block parameter or `|`");
            }
        }
    }
    input.next();
    input.skip_spaces();
    match input.peek() {
        Some(b'>' | b'/') => Ok(()),
        _ => input
            .here()
            .refuse("block parameters come last in a tag: expected `>` or `/>`"),
    }
}
