//! Which dynamic attributes are set as DOM properties, and how those properties show in markup.
//!
//! Ember asks the element at run time. The engine never reads the DOM, so it asks a table that was
//! surveyed in Chromium.

mod table;

use table::PROPERTIES;

/// What setting a property does to its element's markup. A leading string names the attribute.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Reflection {
    Nothing,
    /// The attribute holds the value as text. Then the outcome of null.
    String(&'static str, Outcome),
    /// The attribute is present when the value is truthy.
    Boolean(&'static str),
    /// The attribute holds one word when the value is truthy, the other when it is not.
    Keywords(&'static str, &'static str, &'static str),
    /// The attribute holds the value as a 32-bit integer. Then the outcomes of zero and of a negative.
    Integer(&'static str, Outcome, Outcome),
    /// The same for a floating-point number.
    Double(&'static str, Outcome, Outcome),
    /// As `Boolean`, with one more state: `until-found`.
    Hidden,
    /// One of three keywords, or `inherit` for none.
    ContentEditable,
    /// The value replaces the children, as text.
    Text,
    /// The value replaces the children, as parsed HTML.
    Html,
}

/// What an attribute of a new element holds after its property was given an unusual value.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Outcome {
    AsGiven,
    Absent,
    Becomes(&'static str),
}

/// The DOM property that Ember sets for a dynamic attribute of an HTML element, if it sets one.
///
/// ```
/// use planlab_compiler::properties::property_name;
///
/// assert_eq!(property_name("button", "DISABLED"), Some("disabled"));
/// assert_eq!(property_name("div", "disabled"), None);
/// assert_eq!(property_name("div", "tabIndex"), Some("tabIndex"));
/// assert_eq!(property_name("div", "tabindex"), None);
/// assert_eq!(property_name("input", "list"), None);
/// ```
pub fn property_name(tag: &str, attribute: &str) -> Option<&'static str> {
    let (name, _) = find(tag, attribute).or_else(|| find(tag, &attribute.to_ascii_lowercase()))?;
    (!prefers_attribute(tag, name)).then_some(name)
}

/// Whether [`property_name`] gives a property for this attribute on any tag.
pub fn may_be_property(attribute: &str) -> bool {
    let lower = attribute.to_ascii_lowercase();
    rows(attribute).chain(rows(&lower)).any(|(name, tags, _)| {
        let is_set_on = |tag: &&str| !prefers_attribute(tag, name);
        tags.iter().any(is_set_on) || tags.is_empty() && is_set_on(&"div")
    })
}

/// The property's name and reflection, if this tag has it.
pub fn find(tag: &str, property: &str) -> Option<(&'static str, Reflection)> {
    rows(property)
        .find(|(_, tags, _)| tags.is_empty() || tags.iter().any(|t| t.eq_ignore_ascii_case(tag)))
        .map(|&(name, _, reflection)| (name, reflection))
}

type Row = (&'static str, &'static [&'static str], Reflection);

fn rows(property: &str) -> impl Iterator<Item = &'static Row> {
    let start = PROPERTIES.partition_point(|row| row.0 < property);
    PROPERTIES[start..]
        .iter()
        .take_while(move |row| row.0 == property)
}

/// Ember's exceptions: properties that are read-only, or whose type is not their attribute's.
fn prefers_attribute(tag: &str, property: &str) -> bool {
    match property {
        "style" | "form" => true,
        "autocorrect" | "list" => tag.eq_ignore_ascii_case("input"),
        _ => false,
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn the_table_is_sorted_for_binary_search() {
        assert!(PROPERTIES.is_sorted_by_key(|row| row.0));
    }

    #[test]
    fn an_attribute_may_be_a_property_if_any_tag_has_it() {
        for attribute in ["id", "value", "Checked", "onclick", "autocorrect"] {
            assert!(may_be_property(attribute), "{attribute}");
        }
        for attribute in ["class", "style", "form", "list", "data-x", "for"] {
            assert!(!may_be_property(attribute), "{attribute}");
        }
    }
}
