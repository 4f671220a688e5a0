//! The namespace of a new element, by Glimmer's rules. The engine has to follow it
//! by itself, because an attribute of an SVG element is never set as a property.

use super::{Name, Namespace};

/// Every program interns these first, so they are known by number.
pub const NAMESPACE_TAGS: [&str; 5] = ["svg", "math", "foreignObject", "desc", "title"];
const SVG: Name = Name(0);
const MATH: Name = Name(1);
const INTEGRATION_POINTS: core::ops::RangeInclusive<u32> = 2..=4;

/// What the cursor's parent is.
#[derive(Clone, Copy, Default, PartialEq, Eq)]
pub(crate) enum Context {
    #[default]
    Html,
    Svg,
    MathMl,
    /// A foreign element whose children are all HTML, even `<svg>`.
    IntegrationPoint,
}

impl Context {
    pub const COUNT: usize = 4;

    /// The context inside the element that this HTML starts with.
    pub fn inside_first_tag(html: &str) -> Self {
        let tag = html
            .bytes()
            .skip(1)
            .take_while(|byte| !b" \t\n\r/>".contains(byte));
        let is = |name: &str| html.starts_with('<') && tag.clone().eq(name.bytes());
        match (is("svg"), is("math")) {
            (true, _) => Self::Svg,
            (_, true) => Self::MathMl,
            _ => Self::Html,
        }
    }

    /// The namespace of this tag here, and the context of its children.
    #[inline]
    pub fn open(self, tag: Name) -> (Namespace, Context) {
        let (namespace, inner) = match self {
            Self::IntegrationPoint => return (Namespace::Html, Self::Html),
            _ if self == Self::MathMl || tag == MATH => (Namespace::MathMl, Self::MathMl),
            _ if self == Self::Svg || tag == SVG => (Namespace::Svg, Self::Svg),
            _ => return (Namespace::Html, Self::Html),
        };
        if INTEGRATION_POINTS.contains(&tag.0) {
            return (namespace, Self::IntegrationPoint);
        }
        (namespace, inner)
    }
}
