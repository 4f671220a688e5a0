//! The apps' templates. The page's build script compiles them ahead of time, as native runs do.

use planlab_core::{Lowering, Program, compiler, syntax};

/// An app's root template, and the components that it invokes.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Templates {
    /// A rere app's folder, `table`, or a shape's name.
    pub app: &'static str,
    root: &'static str,
    components: &'static [(&'static str, &'static str)],
}

macro_rules! templates {
    ($app:literal, $root:literal $(, $name:literal: $component:literal)*) => {
        Templates {
            app: $app,
            root: include_str!(concat!("../templates/", $root)),
            components: &[$(($name, include_str!(concat!("../templates/", $component)))),*],
        }
    };
}

pub const ALL: [Templates; 14] = [
    templates!("dbmon-with-chat", "rere/dbmon.hbs"),
    templates!("incrementing-render-effect", "rere/render-effect.hbs"),
    templates!("one-item-many-updates", "rere/one-item.hbs"),
    templates!("ten-k-items-one-time", "rere/list.hbs"),
    templates!("fan-out", "rere/fan-out.hbs"),
    templates!("table", "table.hbs"),
    templates!("counter", "shape/counter.hbs"),
    templates!("select-eq", "shape/select-eq.hbs"),
    templates!("deep-tree", "shape/deep-tree.hbs", "Branch": "shape/branch.hbs"),
    templates!("wide-getter", "shape/wide-getter.hbs"),
    templates!("branch-flip", "shape/branch-flip.hbs"),
    templates!("content-switch", "shape/content-switch.hbs", "NewFlag": "shape/new-flag.hbs"),
    templates!("components", "shape/components.hbs", "Card": "shape/card.hbs", "Badge": "shape/badge.hbs"),
    templates!("shuffle", "shape/shuffle.hbs"),
];

pub fn named(app: &str) -> Option<Templates> {
    ALL.into_iter().find(|templates| templates.app == app)
}

#[derive(Debug, thiserror::Error)]
#[error("the templates of `{app}` do not compile: {cause}")]
pub struct TemplateError {
    app: &'static str,
    cause: String,
}

impl Templates {
    /// The root's source. A file's last line break is no part of its template.
    pub fn source(self) -> &'static str {
        self.root.trim_end()
    }

    /// From source to bytecode and plans.
    pub fn compile(self, lowering: impl Into<Lowering>) -> Result<Program, TemplateError> {
        let parse = |source: &str| syntax::precompile(source.trim_end()).map_err(|e| self.error(e));
        let components = self
            .components
            .iter()
            .map(|&(name, source)| Ok((name, parse(source)?)));
        let components: Vec<_> = components.collect::<Result<_, _>>()?;
        compiler::compile(&parse(self.root)?, &components, lowering).map_err(|e| self.error(e))
    }

    fn error(self, cause: impl ToString) -> TemplateError {
        TemplateError {
            app: self.app,
            cause: cause.to_string(),
        }
    }
}
