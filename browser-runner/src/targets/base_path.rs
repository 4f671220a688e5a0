//! Finds the path that a folder was built to be served at, as by `vite build --base /shop/`.

use std::path::Path;

use html5gum::{Token, Tokenizer};
use percent_encoding::percent_decode_str;

/// The base path that `page` names, such as `/shop/`, or else `/`.
///
/// A `<base>` element gives it outright. Otherwise it is what must be cut from the start of a
/// script's or a stylesheet's address for the folder to have that file.
pub(super) fn of(folder: &Path, page: &Path) -> String {
    let html = std::fs::read(page).unwrap_or_default();
    let base = Tokenizer::new(&html[..]).flatten().find_map(|token| {
        let Token::StartTag(tag) = token else {
            return None;
        };
        let attribute: &[u8] = match &tag.name[..] {
            b"base" | b"link" => b"href",
            b"script" => b"src",
            _ => return None,
        };
        let address = str::from_utf8(tag.attributes.get(attribute)?).ok()?;
        let path = address.split(['?', '#']).next()?;
        if !path.starts_with('/') || path.starts_with("//") {
            return None;
        }
        let mut slashes = path.match_indices('/').map(|(at, _)| at + 1);
        let has_rest = |&at: &usize| {
            let rest = percent_decode_str(&path[at..]).decode_utf8_lossy();
            folder.join(rest.trim_start_matches('/')).is_file()
        };
        let end = match &tag.name[..] {
            b"base" => slashes.next_back()?,
            // A file at the root says nothing: an icon is often there whatever the base.
            _ => slashes.find(has_rest).filter(|&end| end > 1)?,
        };
        Some(path[..end].to_owned())
    });
    base.unwrap_or_else(|| "/".into())
}
