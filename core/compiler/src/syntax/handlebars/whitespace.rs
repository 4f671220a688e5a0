//! Whitespace control: `~` marks, and the lines that hold only a block tag or a comment.

use super::{Block, Content, Statement, Strip};
use crate::syntax::is_js_space;
use crate::wire::descend;

#[derive(Clone, Copy, PartialEq)]
enum Extent {
    /// For `~`: all whitespace.
    All,
    /// For a standalone tag: the rest of its line.
    Line,
}

pub fn control(statements: &mut [Statement], is_root: bool) {
    for index in 0..statements.len() {
        let (before, rest) = statements.split_at_mut(index);
        let Some((current, after)) = rest.split_first_mut() else {
            break;
        };
        let strip = match current {
            Statement::Content(_) => continue,
            Statement::Mustache { strip, .. } | Statement::Comment { strip, .. } => *strip,
            Statement::Block(block) => {
                descend(|| control_inside(block));
                Strip {
                    before: block.open.before,
                    after: block.close.after,
                }
            }
        };
        if strip.after {
            strip_start(after, Extent::All);
        }
        if strip.before {
            strip_end(before, Extent::All);
        }
        match current {
            Statement::Comment { .. }
                if ends_blank(before, is_root) && starts_blank(after, is_root) =>
            {
                strip_start(after, Extent::Line);
                strip_end(before, Extent::Line);
            }
            Statement::Block(block) => {
                if ends_blank(before, is_root) && starts_blank(&block.program, false) {
                    strip_start(&mut block.program, Extent::Line);
                    strip_end(before, Extent::Line);
                }
                let (program, second) = first_branches(block);
                if ends_blank(second.unwrap_or(program), false) && starts_blank(after, is_root) {
                    strip_start(after, Extent::Line);
                    strip_end(
                        block.inverse.as_mut().unwrap_or(&mut block.program),
                        Extent::Line,
                    );
                }
            }
            _ => {}
        }
    }
}

/// The block's own statements, and those that follow its first `else`. Handlebars takes the
/// latter for the last branch, however long the chain is.
fn first_branches<'b, 'a>(
    block: &'b mut Block<'a>,
) -> (&'b mut [Statement<'a>], Option<&'b mut [Statement<'a>]>) {
    let second = match (block.chained, block.inverse.as_deref_mut()) {
        (true, Some([Statement::Block(next)])) => Some(&mut next.program[..]),
        (_, inverse) => inverse,
    };
    (&mut block.program, second)
}

fn control_inside(block: &mut Block) {
    control(&mut block.program, false);
    if let Some(inverse) = &mut block.inverse {
        control(inverse, false);
    }
    let Block {
        open,
        middle,
        close,
        ..
    } = *block;
    let (program, second) = first_branches(block);
    if open.after {
        strip_start(program, Extent::All);
    }
    let Some(second) = second else {
        if close.before {
            strip_end(program, Extent::All);
        }
        return;
    };
    if middle.before {
        strip_end(program, Extent::All);
    }
    if middle.after {
        strip_start(second, Extent::All);
    }
    if close.before {
        strip_end(second, Extent::All);
    }
    if ends_blank(program, false) && starts_blank(second, false) {
        strip_end(program, Extent::Line);
        strip_start(second, Extent::Line);
    }
}

/// Whether only whitespace lies between the start of a line and the end of these statements.
fn ends_blank(statements: &[Statement], is_root: bool) -> bool {
    match statements {
        [] => is_root,
        [earlier @ .., Statement::Content(Content { original, .. })] => {
            let kept = original.trim_end_matches(is_js_space);
            original[kept.len()..].contains('\n')
                || (is_root && earlier.is_empty() && kept.is_empty())
        }
        _ => false,
    }
}

/// Whether only whitespace lies between the start of these statements and the end of a line.
fn starts_blank(statements: &[Statement], is_root: bool) -> bool {
    match statements {
        [] => is_root,
        [Statement::Content(Content { original, .. }), later @ ..] => {
            let kept = original.trim_start_matches(is_js_space);
            original[..original.len() - kept.len()].contains('\n')
                || (is_root && later.is_empty() && kept.is_empty())
        }
        _ => false,
    }
}

fn strip_start(statements: &mut [Statement], extent: Extent) {
    let Some(Statement::Content(content)) = statements.first_mut() else {
        return;
    };
    let kept = match extent {
        Extent::All => content.text.trim_start_matches(is_js_space),
        Extent::Line if content.start_stripped => return,
        Extent::Line => {
            let rest = content.text.trim_start_matches([' ', '\t']);
            rest.strip_prefix(['\n', '\r']).unwrap_or(rest)
        }
    };
    content.start_stripped = kept.len() < content.text.len();
    content.start += content.text.len() - kept.len();
    content.text = kept;
}

fn strip_end(statements: &mut [Statement], extent: Extent) {
    let Some(Statement::Content(content)) = statements.last_mut() else {
        return;
    };
    content.text = match extent {
        Extent::All => content.text.trim_end_matches(is_js_space),
        Extent::Line => content.text.trim_end_matches([' ', '\t']),
    };
}
