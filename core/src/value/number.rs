//! JavaScript's conversions between numbers and text, where there is no JavaScript to ask.

pub(crate) use ryu_js::Buffer as NumberText;

/// `Number(text)`.
pub(crate) fn parse_number(text: &str) -> f64 {
    let text = text.trim_matches(|c: char| c.is_whitespace() || c == '\u{feff}');
    let radix = match text.as_bytes() {
        [] => return 0.0,
        [b'0', b'x' | b'X', _, ..] => 16,
        [b'0', b'o' | b'O', _, ..] => 8,
        [b'0', b'b' | b'B', _, ..] => 2,
        _ => {
            // Rust also reads "inf", "infinity" and "nan", in any case.
            let unsigned = text.strip_prefix(['+', '-']).unwrap_or(text);
            let is_word = unsigned.starts_with(|c: char| c.is_ascii_alphabetic());
            let number = text
                .parse()
                .ok()
                .filter(|_| !is_word || unsigned == "Infinity");
            return number.unwrap_or(f64::NAN);
        }
    };
    let digits = text[2..]
        .chars()
        .map(|digit| digit.to_digit(radix).map_or(f64::NAN, f64::from));
    digits.fold(0.0, |number, digit| number * f64::from(radix) + digit)
}
