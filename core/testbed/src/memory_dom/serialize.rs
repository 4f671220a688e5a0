//! `innerHTML`, as Chromium writes it.

use super::element::Element;
use super::tree::{Key, Kind, Tree};

#[rustfmt::skip]
const VOID: [&str; 18] = [
    "area", "base", "basefont", "bgsound", "br", "col", "embed", "frame", "hr", "img", "input",
    "keygen", "link", "meta", "param", "source", "track", "wbr",
];

#[rustfmt::skip]
const RAW_TEXT: [&str; 8] =
    ["iframe", "noembed", "noframes", "noscript", "plaintext", "script", "style", "xmp"];

pub(super) fn inner_html(tree: &Tree, root: Key) -> String {
    let mut html = String::new();
    let mut open = Vec::new();
    let mut next = first_printed_child(tree, root);
    loop {
        let Some(key) = next else {
            let Some((key, tag)) = open.pop() else {
                return html;
            };
            html.extend(["</", tag, ">"]);
            next = tree[key].next;
            continue;
        };
        let node = &tree[key];
        next = node.next;
        match &node.kind {
            Kind::Text(text)
                if node
                    .parent
                    .is_some_and(|key| is_one_of(tree, key, &RAW_TEXT)) =>
            {
                html.push_str(text);
            }
            Kind::Text(text) => escape(&mut html, text, "\""),
            Kind::Comment(text) => html.extend(["<!--", text, "-->"]),
            Kind::Fragment => {}
            Kind::Element(element) => {
                start_tag(&mut html, element);
                if !is_one_of(tree, key, &VOID) {
                    open.push((key, &*element.name.local));
                    next = first_printed_child(tree, key);
                }
            }
        }
    }
}

/// A `<template>` prints its content, and not the children that were appended to it.
fn first_printed_child(tree: &Tree, key: Key) -> Option<Key> {
    if is_one_of(tree, key, &["template"]) {
        let content = tree.children(key).find(|&key| tree[key].is_fragment())?;
        return tree[content].first_child;
    }
    tree[key].first_child
}

fn is_one_of(tree: &Tree, key: Key, tags: &[&str]) -> bool {
    let tag = tree[key].element().and_then(Element::html_tag);
    tag.is_some_and(|tag| tags.contains(&tag))
}

fn start_tag(html: &mut String, element: &Element) {
    html.extend(["<", &element.name.local]);
    for (name, value) in &element.attributes {
        html.extend([" ", name, "=\""]);
        escape(html, value, "&quot;");
        html.push('"');
    }
    html.push('>');
}

fn escape(html: &mut String, text: &str, quote: &str) {
    for character in text.chars() {
        match character {
            '&' => html.push_str("&amp;"),
            '<' => html.push_str("&lt;"),
            '>' => html.push_str("&gt;"),
            '\u{a0}' => html.push_str("&nbsp;"),
            '"' => html.push_str(quote),
            _ => html.push(character),
        }
    }
}
