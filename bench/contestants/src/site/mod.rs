//! What the server hands to Chrome for one app of one contender.
//!
//! Ours, the peers' and third-party apps share one layout, so the code that takes a sample never
//! asks whose page it has.
//!
//! A page of ours or of a peer that throws, or whose check fails, sets the mark `:failed` with
//! the message as its `detail`, and never sets `:done`.
//!
//! Every page of a variant also defines `planlab.wasmMemory()`, which returns
//! `{reserved, live}`: the length of its linear memory, and the bytes allocated in it. It is
//! there from the first render on. Other contenders' pages have no `planlab` global.

pub(crate) mod embedded;
pub mod variant;

use planlab_browser_runner::{Mount, Site};

const INDEX: &str = "index.html";

/// An app that every variant and every peer has.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum App<'a> {
    /// One of rere-benchmark's five, by its folder's name, such as `fan-out`.
    ///
    /// The entry is `/`, and takes that suite's query. The page runs itself and sets `:start`
    /// and, once its check passes, `:done`. `dbmon-with-chat` sets five `fps` marks between them.
    Rere(&'a str),
    /// js-framework-benchmark's keyed table, which the runner clicks and checks.
    ///
    /// The entry is `/frameworks/keyed/NAME/index.html`; styles and the icon font are under
    /// `/css/`, which does not count towards size. `#run` exists once the app is ready.
    Table,
}

/// The part of a scenario that lies between `:start` and `:done`.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Phase {
    Render,
    Update,
}

#[derive(Debug, thiserror::Error)]
pub enum SiteError {
    #[error("this build of planlab has no page for `{0}`")]
    Missing(String),
    #[error("{0}")]
    Compile(String),
}

impl<'a> App<'a> {
    /// The name of its module, in the harness and in each contender.
    pub(crate) fn name(self) -> &'a str {
        match self {
            Self::Rere(name) => name,
            Self::Table => "table",
        }
    }

    /// Hands a contender's module to the harness's.
    pub(crate) fn harness_script(self) -> String {
        let name = self.name();
        format!(
            "import run from './harness/{name}.js';\n\
             import mount from './{name}.js';\n\
             run(document.getElementById('main'), mount);"
        )
    }
}

/// Puts a contender's modules, whose paths are relative, beside the harness and the styles.
pub(crate) fn app(
    contender: &str,
    app: App,
    script: &str,
    modules: Vec<Mount>,
) -> Result<Site, SiteError> {
    let name = app.name();
    let (base, file) = match app {
        App::Rere(_) => ("/".to_owned(), ""),
        App::Table => (format!("/frameworks/keyed/{contender}/"), INDEX),
    };
    if !embedded::has(&format!("page/harness/{name}.js")) {
        return Err(SiteError::Missing(name.to_owned()));
    }
    let stylesheet = match app {
        // js-framework-benchmark's apps all link this file.
        App::Table => "css/currentStyle.css".to_owned(),
        App::Rere(_) => format!("css/{name}.css"),
    };
    let link = match embedded::has(&format!("page/{stylesheet}")) {
        true => format!(r#"<link rel="stylesheet" href="/{stylesheet}">"#),
        false => String::new(),
    };

    let mut site = page(&base, &link, script, modules);
    site.entry = base + file;
    Ok(site)
}

fn page(base: &str, links: &str, script: &str, mut mounts: Vec<Mount>) -> Site {
    let head = format!("{links}\n<script type=\"module\">\n{script}\n</script>");
    let index = include_str!("index.html").replace("{head}", &head);
    mounts.push(Mount::bytes(INDEX, index.into_bytes()));
    mounts.extend(embedded::mounts("page/harness/", "harness/"));
    for mount in &mut mounts {
        mount.path.insert_str(0, base);
    }
    mounts.extend(embedded::mounts("page/css/", "/css/"));
    Site {
        entry: base.to_owned(),
        mounts,
    }
}
