//! Character references. Glimmer's rules are not HTML's: the `;` is required, and a number is one
//! UTF-16 code unit.

use html5ever::data::NAMED_ENTITIES;

/// Appends what an `&` followed by `text` stands for, and returns the text after the reference.
pub fn decode<'a>(text: &'a str, out: &mut String) -> &'a str {
    if let Some((first, rest)) = code_unit(text) {
        let pair = rest
            .strip_prefix('&')
            .and_then(code_unit)
            .and_then(|(second, rest)| {
                let joined = char::decode_utf16([first, second]).next()?.ok()?;
                (joined.len_utf16() == 2).then_some((joined, rest))
            });
        let single = char::from_u32(first.into()).unwrap_or(char::REPLACEMENT_CHARACTER);
        let (decoded, rest) = pair.unwrap_or((single, rest));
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

fn code_unit(text: &str) -> Option<(u16, &str)> {
    let text = text.strip_prefix('#')?;
    let (text, radix) = text
        .strip_prefix(['x', 'X'])
        .map_or((text, 10), |text| (text, 16));
    let (digits, rest) = text.split_at(text.find(|c: char| !c.is_digit(radix))?);
    let rest = rest.strip_prefix(';').filter(|_| !digits.is_empty())?;
    // JavaScript rounds to a double and keeps the low 16 bits, which are zero in a huge number.
    let unit =
        u128::from_str_radix(digits, radix).map_or(0, |number| (number as f64 % 65536.0) as u16);
    Some((unit, rest))
}
