//! The `value` of `<input>` and `<textarea>`, by the HTML standard's value modes and sanitisation.

use super::element::Element;

enum Mode {
    /// The control holds the value.
    Value,
    /// The `value` attribute does, and this stands in for a missing one.
    Attribute(&'static str),
    Filename,
}

impl Element {
    pub fn input_type(&self) -> String {
        self.attribute("type").unwrap_or("").to_ascii_lowercase()
    }

    fn mode(&self) -> Mode {
        match self.input_type().as_str() {
            "hidden" | "submit" | "image" | "reset" | "button" => Mode::Attribute(""),
            "checkbox" | "radio" => Mode::Attribute("on"),
            "file" => Mode::Filename,
            _ => Mode::Value,
        }
    }

    pub fn input_value(&self) -> String {
        let attribute = self.attribute("value");
        match self.mode() {
            Mode::Value => self.sanitize(self.dirty_value.as_deref().or(attribute).unwrap_or("")),
            Mode::Attribute(missing) => attribute.unwrap_or(missing).to_owned(),
            Mode::Filename => String::new(),
        }
    }

    pub fn set_input_value(&mut self, value: &str) {
        match self.mode() {
            Mode::Value => self.dirty_value = Some(self.sanitize(value)),
            Mode::Attribute(_) => self.write_attribute("value".into(), Some(value)),
            Mode::Filename => {}
        }
    }

    pub fn carry_value_to_new_type(&mut self, value: &str) {
        if !value.is_empty() || matches!(self.mode(), Mode::Value) {
            self.set_input_value(value);
        }
    }

    fn sanitize(&self, value: &str) -> String {
        let only_if = |is_valid: bool| if is_valid { value } else { "" }.to_owned();
        let one_line = || value.replace(['\r', '\n'], "");
        match self.input_type().as_str() {
            "url" | "email" => one_line().trim_ascii().to_owned(),
            "number" => only_if(parse_float(value).is_some()),
            "range" => ryu_js::Buffer::new().format(self.clamp(value)).to_owned(),
            "color" if has_shape(value, "#xxxxxx") => value.to_ascii_lowercase(),
            "color" => "#000000".to_owned(),
            "date" => only_if(has_shape(value, "0000-00-00")),
            "month" => only_if(has_shape(value, "0000-00")),
            "week" => only_if(has_shape(value, "0000-W00")),
            "time" => only_if(is_time(value)),
            "datetime-local" => only_if(
                (value.split_once(['T', ' ']))
                    .is_some_and(|(date, time)| has_shape(date, "0000-00-00") && is_time(time)),
            )
            .replace(' ', "T"),
            _ => one_line(),
        }
    }

    /// The nearest value that a range allows.
    fn clamp(&self, value: &str) -> f64 {
        let number = |name| self.attribute(name).and_then(parse_float);
        let min = number("min").unwrap_or(0.0);
        let max = number("max").unwrap_or(100.0).max(min);
        let value = parse_float(value).unwrap_or(min.midpoint(max));
        let value = value.clamp(min, max);
        if self.attribute("step") == Some("any") {
            return value;
        }
        let step = number("step").filter(|&step| step > 0.0).unwrap_or(1.0);
        let base = number("min").or(number("value")).unwrap_or(0.0);
        let stepped = match base + ((value - base) / step).round() * step {
            stepped if stepped > max => stepped - step,
            stepped if stepped < min => stepped + step,
            stepped => stepped,
        };
        // Chromium steps in decimal, so three steps of 0.1 are 0.3.
        format!("{stepped:.14e}").parse().unwrap_or(stepped)
    }
}

pub(super) fn normalize_newlines(text: &str) -> String {
    text.replace("\r\n", "\n").replace('\r', "\n")
}

/// HTML's "valid floating-point number", which is stricter than Rust's.
fn parse_float(text: &str) -> Option<f64> {
    let number: f64 = text.parse().ok()?;
    (number.is_finite() && !text.starts_with('+') && !text.ends_with('.')).then_some(number)
}

fn is_time(text: &str) -> bool {
    let shape = "00:00:00.000".get(..text.len());
    matches!(text.len(), 5 | 8 | 10..) && shape.is_some_and(|shape| has_shape(text, shape))
}

/// In `shape`, `0` stands for a digit and `x` for a hexadecimal one.
fn has_shape(text: &str, shape: &str) -> bool {
    text.len() == shape.len()
        && text.bytes().zip(shape.bytes()).all(|pair| match pair {
            (byte, b'0') => byte.is_ascii_digit(),
            (byte, b'x') => byte.is_ascii_hexdigit(),
            (byte, literal) => byte == literal,
        })
}
