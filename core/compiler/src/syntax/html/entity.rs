//! Character references. Glimmer's rules are not HTML's: the `;` is required.

use html5ever::data::{C1_REPLACEMENTS, NAMED_ENTITIES};

/// Appends what an `&` followed by `text` stands for, and returns the text after the reference.
pub fn decode<'a>(text: &'a str, out: &mut String) -> &'a str {
    if let Some((decoded, rest)) = numeric(text) {
        out.push(decoded);
        return rest;
    }
    if let Some(rest) = text
        .trim_start_matches(|c: char| c.is_ascii_alphanumeric())
        .strip_prefix(';')
        && let Some(&(first, second)) = NAMED_ENTITIES.get(&text[..text.len() - rest.len()])
    {
        out.extend(
            [first, second]
                .into_iter()
                .filter(|code| *code != 0)
                .filter_map(char::from_u32),
        );
        return rest;
    }
    out.push('&');
    text
}

fn numeric(text: &str) -> Option<(char, &str)> {
    let text = text.strip_prefix('#')?;
    let (text, radix) = text
        .strip_prefix(['x', 'X'])
        .map_or((text, 10), |text| (text, 16));
    let (digits, rest) = text.split_at(text.find(|c: char| !c.is_digit(radix))?);
    let rest = rest.strip_prefix(';').filter(|_| !digits.is_empty())?;
    let decoded = match u32::from_str_radix(digits, radix) {
        Ok(0) | Err(_) => None,
        // HTML reads these control codes as Windows-1252.
        Ok(code @ 0x80..=0x9f) => C1_REPLACEMENTS[code as usize - 0x80].or(char::from_u32(code)),
        Ok(code) => char::from_u32(code),
    };
    Some((decoded.unwrap_or(char::REPLACEMENT_CHARACTER), rest))
}
