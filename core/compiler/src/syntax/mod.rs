//! Template source to wire format, as Ember's `precompile` gives it in loose mode.
//!
//! The stages are Ember's, because the order of its passes shows in the numbering of symbols:
//!
//! 1. `handlebars` finds the mustaches and blocks, and applies whitespace control.
//! 2. `html` reads the text between them into elements and attributes.
//! 3. `transform` applies Ember's rewrites, such as `each-in` into `each`.
//! 4. `resolve` numbers the arguments, block parameters and free names.
//! 5. `lower` checks the keywords and emits wire statements.

mod ast;
mod error;
mod handlebars;
mod html;
mod lower;
mod named_blocks;
mod resolve;
mod transform;

use std::borrow::Cow;

pub use error::SyntaxError;
pub use resolve::dasherize;

use crate::wire;
use error::{Result, Span};

/// The longest template that [`precompile`] reads. [`wire::MAX_NESTING`] limits its depth.
pub const MAX_SOURCE_BYTES: usize = 4 << 20;

/// Compiles a template, or refuses it where Ember would.
///
/// ```
/// use planlab_compiler::syntax::precompile;
///
/// let template = precompile("<p>{{@name}}</p>")?;
/// assert_eq!(template.to_json(), r#"[[[10,2],[12],[1,[30,1]],[13]],["@name"],["p"]]"#);
/// # Ok::<(), planlab_compiler::syntax::SyntaxError>(())
/// ```
pub fn precompile(source: &str) -> std::result::Result<wire::Template, SyntaxError> {
    let source = clean(source);
    run_stages(&source).map_err(|problem| problem.locate(&source))
}

fn run_stages(source: &str) -> Result<wire::Template> {
    if source.len() > MAX_SOURCE_BYTES {
        let (size, limit) = (source.len(), MAX_SOURCE_BYTES >> 20);
        return Span::at(0).refuse(format!(
            "the template has {size} bytes, over the limit of {limit} MiB; split it into components"
        ));
    }
    let mut nodes = html::build(source, handlebars::parse(source)?)?;
    transform::apply(&mut nodes)?;
    let tables = resolve::resolve(&mut nodes)?;
    lower::lower(nodes, tables)
}

/// The source without a byte order mark or CRLF. Every span counts in this text.
fn clean(source: &str) -> Cow<'_, str> {
    let source = source.strip_prefix('\u{feff}').unwrap_or(source);
    if source.contains('\r') {
        source.replace("\r\n", "\n").into()
    } else {
        source.into()
    }
}

/// JavaScript's `\s`, which is not quite Unicode's white space.
fn is_js_space(c: char) -> bool {
    c == '\u{feff}' || (c.is_whitespace() && c != '\u{85}')
}

/// Refuses one more level inside `depth` levels of `what`, if that passes the limit.
fn check_nesting(depth: usize, what: &str, span: Span) -> Result<()> {
    if depth < wire::MAX_NESTING {
        return Ok(());
    }
    span.refuse(format!(
        "{what} nest deeper than the limit of {}; move the inner part into a component",
        wire::MAX_NESTING
    ))
}
