//! The apps' templates, which `build.rs` finds in `templates/`. They are compiled natively, also
//! for a page.

use planlab_core::{Lowering, Program, compiler, syntax};

/// An app's root template, and the components that it invokes.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Templates {
    /// A rere app's folder, `table`, or a shape's name.
    pub app: &'static str,
    root: &'static str,
    components: &'static [(&'static str, &'static str)],
}

pub const ALL: &[Templates] = include!(concat!(env!("OUT_DIR"), "/templates.rs"));

pub fn named(app: &str) -> Option<Templates> {
    ALL.iter().find(|templates| templates.app == app).copied()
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
