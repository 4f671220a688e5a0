//! JavaScript's conversions between numbers and text.

use alloc::string::String;

/// A page has JavaScript's own conversions, and so leaves out those of [`Portable`], whose tables
/// are 13 kB that do not compress. `Registry::with_numbers` takes them.
pub trait Numbers {
    /// `Number(text)`.
    fn parse(&self, text: &str) -> f64;

    /// `String(number)`. The engine prints 32-bit integers by itself.
    fn print<'a>(&self, number: f64, scratch: &'a mut Scratch) -> &'a str;
}

/// The conversions in Rust, for where there is no JavaScript to ask.
pub struct Portable;

impl Numbers for Portable {
    fn parse(&self, text: &str) -> f64 {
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

    fn print<'a>(&self, number: f64, scratch: &'a mut Scratch) -> &'a str {
        scratch.0 = Room::Float(ryu_js::Buffer::new());
        match &mut scratch.0 {
            Room::Float(buffer) => buffer.format(number),
            _ => "",
        }
    }
}

/// Room for text that a value does not already hold, on the stack where it fits.
#[derive(Default)]
pub struct Scratch(Room);

#[derive(Default)]
enum Room {
    #[default]
    Unused,
    Integer(itoa::Buffer),
    Float(ryu_js::Buffer),
    Kept(String),
}

impl Scratch {
    /// Holds the text, and lends it back.
    pub fn keep(&mut self, text: String) -> &str {
        self.0 = Room::Kept(text);
        match &self.0 {
            Room::Kept(text) => text,
            _ => "",
        }
    }

    pub(crate) fn number(&mut self, number: f64, numbers: &dyn Numbers) -> &str {
        let integer = number as i32;
        if f64::from(integer) != number {
            return numbers.print(number, self);
        }
        self.0 = Room::Integer(itoa::Buffer::new());
        match &mut self.0 {
            Room::Integer(buffer) => buffer.format(integer),
            _ => "",
        }
    }
}
