//! The in-memory DOM on edits written by hand, for what no scenario can observe.

use planlab_core::dom::{CallbackId, EditBuffer, EditOp::*, Host, ListenerOptions, Text};
use planlab_core::memory_dom::{Census, DomError, MAX_HTML_NESTING, MemoryDom};

const DIV: u32 = 0;
const CLICK: u32 = 1;

fn dom_after(write: impl FnOnce(&mut EditBuffer)) -> MemoryDom {
    let mut dom = MemoryDom::new();
    edit(&mut dom, |edits| {
        edits.push(DefineName, [DIV]).push_text(Text::Inline("div"));
        edits
            .push(DefineName, [CLICK])
            .push_text(Text::Inline("click"));
        edits.push(AppendToRoot, []);
        write(edits);
        edits.push(PopCursor, []);
    });
    dom
}

fn edit(dom: &mut MemoryDom, write: impl FnOnce(&mut EditBuffer)) {
    let mut edits = EditBuffer::default();
    write(&mut edits);
    dom.apply(&mut edits);
    assert!(edits.is_empty());
}

/// Divs with the ids 1 to `depth`, each inside the one before.
fn nest(edits: &mut EditBuffer, depth: u32) {
    for id in 1..=depth {
        edits.push(OpenElement, [DIV, 0]).push(Identify, [id]);
    }
    for _ in 0..depth {
        edits.push(CloseElement, []);
    }
}

#[test]
fn a_very_deep_tree_is_printed_walked_and_freed() {
    const DEPTH: u32 = 100_000;
    let mut dom = dom_after(|edits| nest(edits, DEPTH));
    assert_eq!(dom.html().len(), DEPTH as usize * "<div></div>".len());
    assert_eq!(dom.elements().count(), DEPTH as usize);
    edit(&mut dom, |edits| {
        edits.push(RemoveRange, [1, 1]);
        (1..=DEPTH).for_each(|id| _ = edits.push(Free, [id]));
    });
    assert_eq!(dom.census(), Census::default());
}

#[test]
fn parsed_html_is_refused_only_past_the_nesting_limit() {
    let parse =
        |html: &str| dom_after(|edits| edits.push(Html, [0, 0]).push_text(Text::Inline(html)));
    let deepest = "<div>é😀&amp;".repeat(MAX_HTML_NESTING) + &"</div>".repeat(MAX_HTML_NESTING);
    assert_eq!(parse(&deepest).html(), deepest);
    for depth in [MAX_HTML_NESTING + 1, 1_000_000] {
        assert_eq!(
            parse(&"<div>".repeat(depth)).check(),
            Err(DomError::TooDeep)
        );
    }
}

#[test]
fn one_id_keeps_its_whole_detached_tree_alive() {
    let mut dom = dom_after(|edits| nest(edits, 3));
    edit(&mut dom, |edits| {
        _ = edits
            .push(RemoveRange, [1, 1])
            .push(Free, [1])
            .push(Free, [2])
    });
    assert_eq!((dom.census().nodes, dom.census().ids), (3, 1));
    edit(&mut dom, |edits| _ = edits.push(Free, [3]));
    assert_eq!(dom.census(), Census::default());
}

#[test]
fn inline_text_is_measured_in_utf16() {
    let dom = dom_after(|edits| {
        edits.push(Comment, [0]).push_text(Text::Inline("é😀"));
        edits.push(Comment, [0]).push_text(Text::Inline("b"));
    });
    assert_eq!(dom.html(), "<!--é😀--><!--b-->");
}

#[test]
fn a_click_captures_then_bubbles_and_once_fires_once() {
    let options = |capture, once| {
        ListenerOptions {
            capture,
            once,
            passive: false,
        }
        .to_word()
    };
    let mut dom = dom_after(|edits| {
        nest(edits, 2);
        edits.push(Listen, [1, CLICK, 4, options(false, false)]);
        edits.push(Listen, [2, CLICK, 3, options(false, true)]);
        edits.push(Listen, [2, CLICK, 2, options(true, false)]);
        edits.push(Listen, [1, CLICK, 1, options(true, false)]);
        edits.push(Listen, [1, CLICK, 1, options(true, true)]);
    });
    let inner = dom.elements().last().unwrap().identity();
    assert_eq!(dom.click(inner), [1, 2, 3, 4].map(CallbackId));
    assert_eq!(dom.click(inner), [1, 2, 4].map(CallbackId));
    edit(&mut dom, |edits| _ = edits.push(Free, [1]));
    assert_eq!(dom.census().listeners, 1);
}

#[test]
fn an_identity_is_never_reused() {
    let mut dom = dom_after(|edits| nest(edits, 1));
    let old = dom.elements().next().unwrap().identity();
    edit(&mut dom, |edits| {
        _ = edits.push(RemoveRange, [1, 1]).push(Free, [1])
    });
    edit(&mut dom, |edits| {
        nest(edits.push(AppendToRoot, []), 1);
        edits.push(Listen, [1, CLICK, 1, 0]).push(PopCursor, []);
    });
    assert_ne!(dom.elements().next().unwrap().identity(), old);
    assert_eq!(dom.click(old), []);
}

#[test]
fn an_impossible_edit_is_reported() {
    let error_after = |write: fn(&mut EditBuffer) -> &mut EditBuffer| {
        let dom = dom_after(|edits| {
            nest(edits, 2);
            write(edits);
        });
        dom.check().unwrap_err()
    };
    assert_eq!(error_after(|e| e.push(Free, [9])), DomError::UnknownNode(9));
    assert_eq!(
        error_after(|e| e.push(OpenElement, [9, 0])),
        DomError::UnknownName(9)
    );
    assert_eq!(error_after(|e| e.push(PopCursor, [])), DomError::NoCursor);
    assert_eq!(
        error_after(|e| e.push(Comment, [0, 8])),
        DomError::Malformed
    );
    assert_eq!(
        error_after(|e| e.push(RemoveRange, [1, 2])),
        DomError::Displaced
    );
    assert_eq!(
        error_after(|e| e.push(AppendTo, [2]).push(Adopt, [0, 0, 1])),
        DomError::Cycle
    );
}
