//! Glimmer's keywords, where each may stand, and the checks on arguments that they share.

use std::ops::RangeBounds;

use crate::syntax::Result;
use crate::syntax::ast::{Call, Expression, Path};
use crate::wire;

#[derive(Clone, Copy, PartialEq, strum::EnumString, strum::Display)]
#[strum(serialize_all = "kebab-case")]
pub enum Keyword {
    Component,
    Debugger,
    Each,
    EachIn,
    HasBlock,
    HasBlockParams,
    Helper,
    If,
    InElement,
    Let,
    Log,
    Modifier,
    Mount,
    Mut,
    Outlet,
    Readonly,
    Unbound,
    Unless,
    Yield,
    #[strum(serialize = "-get-dynamic-var")]
    GetDynamicVar,
    #[strum(serialize = "-with-dynamic-vars")]
    WithDynamicVars,
}

#[derive(Clone, Copy, PartialEq)]
pub enum Place {
    Append,
    Block,
    Call,
    Modifier,
}

impl Keyword {
    pub fn of(path: &Path) -> Option<Self> {
        path.free_name()?.parse().ok()
    }

    /// Ember's private keywords are ordinary names wherever they are not keywords.
    pub fn is_reserved(self) -> bool {
        !matches!(self, Self::GetDynamicVar | Self::WithDynamicVars)
    }

    fn places(self) -> &'static [Place] {
        use Place::{Append, Block, Call, Modifier};
        match self {
            Self::Modifier => &[Call, Modifier],
            Self::Component | Self::If | Self::Unless => &[Append, Block, Call],
            Self::Debugger | Self::Mount | Self::Outlet | Self::Yield => &[Append],
            Self::Each | Self::EachIn | Self::InElement | Self::Let | Self::WithDynamicVars => {
                &[Block]
            }
            Self::HasBlock
            | Self::HasBlockParams
            | Self::Helper
            | Self::Log
            | Self::Mut
            | Self::Readonly
            | Self::Unbound
            | Self::GetDynamicVar => &[Append, Call],
        }
    }

    /// The keyword that `call` invokes, refused if it cannot stand in this place.
    pub fn heading(call: &Call, place: Place) -> Result<Option<Self>> {
        let Expression::Path(path) = &call.head else {
            return Ok(None);
        };
        match Self::of(path) {
            Some(keyword) if keyword.places().contains(&place) => Ok(Some(keyword)),
            Some(keyword) if keyword.is_reserved() => {
                let forms = keyword.places().iter().map(|place| match place {
                    Place::Append => format!("`{{{{{keyword}}}}}`"),
                    Place::Block => format!("`{{{{#{keyword}}}}}...{{{{/{keyword}}}}}`"),
                    Place::Call => format!("`({keyword})`"),
                    Place::Modifier => format!("`<div {{{{{keyword}}}}}>`"),
                });
                let forms = forms.collect::<Vec<_>>().join(" or ");
                call.span.refuse(format!(
                    "the keyword `{keyword}` cannot stand here; it is used as {forms}"
                ))
            }
            _ => Ok(None),
        }
    }

    pub fn check_head(self, call: &Call) -> Result<()> {
        if matches!(&call.head, Expression::Path(path) if !path.tail.is_empty()) {
            return call
                .span
                .refuse(format!("`{self}` is a keyword, so it has no properties"));
        }
        Ok(())
    }

    /// Refuses a count of positional arguments outside `counts`, and any named one not in `names`.
    pub fn check(
        self,
        call: &Call,
        counts: impl RangeBounds<usize>,
        names: &[&str],
        usage: &str,
    ) -> Result<()> {
        self.check_head(call)?;
        if let Some((name, _)) = call.hash.iter().find(|(name, _)| !names.contains(&&**name)) {
            return call.span.refuse(format!(
                "`{self}` has no argument named `{name}`; it takes {usage}"
            ));
        }
        if !counts.contains(&call.params.len()) {
            return call.span.refuse(format!(
                "`{self}` takes {usage}, and was given {}",
                call.params.len()
            ));
        }
        Ok(())
    }

    /// The block that `yield` or `has-block` names.
    pub fn block_name<'e>(self, name: Option<&'e Expression>, call: &Call) -> Result<&'e str> {
        match name {
            None => Ok("default"),
            Some(Expression::Literal(wire::Expression::String(name))) => Ok(name),
            Some(_) => call.span.refuse(format!(
                "`{self}` needs the block's name as a string literal"
            )),
        }
    }
}

/// Removes the first named argument of that name.
pub fn take_named<'a>(call: &mut Call<'a>, name: &str) -> Option<Expression<'a>> {
    let index = call.hash.iter().position(|(key, _)| key == name)?;
    Some(call.hash.remove(index).1)
}
