//! Numbers and foreign text, as tables and plots show them.

/// Four significant digits, or all of a whole part that has more.
pub fn number(value: f64) -> String {
    if value.fract() == 0.0 {
        return format!("{value:.0}");
    }
    let decimals = (3.0 - value.abs().log10().floor()).clamp(0.0, 9.0) as usize;
    format!("{value:.decimals$}")
}

/// A ratio as a change, such as `-4.9%`, or as a factor once it is tenfold.
pub(crate) fn change(ratio: f64) -> String {
    let percent = (ratio - 1.0) * 100.0;
    match ratio {
        1.0 => "0%".into(),
        1e6.. => format!("{ratio:.0e}x"),
        10.0.. => format!("{ratio:.0}x"),
        2.0.. => format!("{percent:+.0}%"),
        // One decimal would read as no change, or as no cost at all.
        _ if percent.abs() < 0.1 || percent < -99.0 => format!("{percent:+.2}%"),
        _ => format!("{percent:+.1}%"),
    }
}

pub(crate) fn interval([low, high]: [f64; 2]) -> String {
    if low == high {
        "exact".into()
    } else {
        format!("{} to {}", change(low), change(high))
    }
}

/// One line that cannot move a terminal's cursor or break an XML file.
pub fn plain(text: &str) -> String {
    let is_unsafe = |c: char| c.is_control() || matches!(c, '\u{fffe}' | '\u{ffff}');
    text.replace(is_unsafe, " ")
}

/// [`plain`], cut to `most` characters.
pub(crate) fn shortened(text: &str, most: usize) -> String {
    match text.char_indices().nth(most) {
        Some((end, _)) => plain(&text[..end]) + "…",
        None => plain(text),
    }
}

/// A name that is safe as part of a file's.
pub(crate) fn slug(text: &str) -> String {
    let words = text
        .split(|c: char| !c.is_ascii_alphanumeric())
        .filter(|word| !word.is_empty());
    words
        .collect::<Vec<_>>()
        .join("-")
        .chars()
        .take(60)
        .collect()
}
