//! What can be measured: from the text on the command line to the page that runs a workload.

mod base_path;
mod folder;
mod revision;

use std::path::{Path, PathBuf};
use std::rc::Rc;
use std::str::FromStr;
use std::sync::Arc;

use planlab_rounds::SampleError;
use url::Url;

use crate::scratch::Scratch;
use crate::{App, Options, Site, TargetError, Workload, without_credentials};
use folder::Folder;

/// A target as the user named it. Parsing builds nothing, so every name can be checked first.
#[derive(Clone, Debug)]
pub struct TargetSpec {
    name: String,
    form: Form,
}

#[derive(Clone, Debug)]
enum Form {
    Folder(PathBuf),
    Url(Url),
    Revision(String),
}

/// A target that is ready to be served.
#[derive(Clone)]
pub struct Target {
    name: String,
    version: Option<String>,
    source: Source,
    /// The share by which every sample is made worse.
    pub(crate) planted: f64,
    /// A revision's files last as long as this does.
    _checkout: Option<Arc<Scratch>>,
}

type Supplier = dyn Fn(&Workload) -> Option<Result<Site, SampleError>>;

#[derive(Clone)]
enum Source {
    Supplied(Rc<Supplier>),
    Folder(Folder),
    Url(Url),
}

/// Where one target's page for one workload is.
#[derive(Clone, Debug)]
pub(crate) enum Page {
    Served(Arc<Site>),
    Elsewhere(Url),
}

/// What a table app declares about itself.
#[derive(Clone, Debug)]
pub(crate) struct TableRules {
    /// The type of the event with which its work begins.
    pub start_event: String,
    pub is_keyed: bool,
}

impl Default for TableRules {
    fn default() -> Self {
        Self {
            start_event: "click".into(),
            is_keyed: true,
        }
    }
}

impl FromStr for TargetSpec {
    type Err = TargetError;

    fn from_str(text: &str) -> Result<Self, TargetError> {
        let name = without_credentials(text);
        let form = if let Some(revision) = text.strip_prefix("git:") {
            Form::Revision(revision.into())
        } else if text.starts_with("http://") || text.starts_with("https://") {
            Form::Url(text.parse().map_err(|cause| {
                // Where the credentials of an invalid URL end cannot be told, so none of it is shown.
                let text = text
                    .rsplit_once('@')
                    .map_or(text.into(), |(_, rest)| format!("…@{rest}"));
                TargetError::Url { text, cause }
            })?)
        } else if Path::new(text).exists() {
            Form::Folder(text.into())
        } else {
            return Err(TargetError::Unknown(name));
        };
        Ok(Self { name, form })
    }
}

impl TargetSpec {
    /// Builds a revision, and works out what a folder holds.
    ///
    /// `announce` gets a line to show to the user before anything slow.
    pub fn prepare(
        &self,
        options: &Options,
        announce: impl FnOnce(&str),
    ) -> Result<Target, TargetError> {
        let (mut version, mut checkout) = (None, None);
        let source = match &self.form {
            Form::Url(url) => Source::Url(url.clone()),
            Form::Folder(path) => Source::Folder(Folder::open(path, &options.rere_apps)?),
            Form::Revision(revision) => {
                let built = revision::build(revision, options, announce)?;
                (version, checkout) = (Some(built.commit), Some(Arc::new(built.checkout)));
                Source::Folder(built.folder)
            }
        };
        Ok(Target {
            name: self.name.clone(),
            version,
            source,
            planted: 0.0,
            _checkout: checkout,
        })
    }
}

impl Target {
    /// A target whose pages the caller makes. `sites` gives nothing for a workload that it lacks.
    pub fn supplied(
        name: &str,
        version: Option<String>,
        sites: impl Fn(&Workload) -> Option<Result<Site, SampleError>> + 'static,
    ) -> Self {
        Self {
            name: name.into(),
            version,
            source: Source::Supplied(Rc::new(sites)),
            planted: 0.0,
            _checkout: None,
        }
    }

    /// The target as the run file records it.
    pub fn describe(&self) -> planlab_rounds::Target {
        let mut target = planlab_rounds::Target::new(&self.name);
        target.version = self.version.clone();
        target
    }

    /// The same target made worse by `percent`, with a busy loop in timings and an allocation in
    /// `memory/` rows. Its `load/` and frame-rate rows are skipped.
    #[must_use]
    pub fn with_planted_slowdown(&self, percent: f64) -> Self {
        Self {
            name: format!("{} +{percent}%", self.name),
            planted: percent / 100.0,
            ..self.clone()
        }
    }

    pub(crate) fn is_served(&self) -> bool {
        !matches!(self.source, Source::Url(_))
    }

    pub(crate) fn table_rules(&self) -> TableRules {
        match &self.source {
            Source::Folder(folder) => folder.table_rules(),
            _ => TableRules::default(),
        }
    }

    pub fn has(&self, workload: &Workload) -> bool {
        !matches!(self.page(workload), Err(SampleError::Skipped(_)))
    }

    /// Fails with [`SampleError::Skipped`] if the target does not have the workload.
    pub(crate) fn page(&self, workload: &Workload) -> Result<Page, SampleError> {
        let site = match (&self.source, workload.app) {
            (Source::Url(url), App::Own) => return Ok(Page::Elsewhere(url.clone())),
            (Source::Url(_), _) => None,
            (Source::Folder(folder), app) => folder.site(app).map(Ok),
            (Source::Supplied(sites), _) => sites(workload),
        };
        let lack = || match workload.app {
            App::Rere(name) => format!("it has no built {name} app"),
            App::Table => "it is not a js-framework-benchmark app".into(),
            App::Own => "it has no page of its own".into(),
            App::Supplied => "it is not one of planlab's variants".into(),
        };
        let site = site.ok_or_else(|| SampleError::Skipped(lack()))??;
        Ok(Page::Served(Arc::new(site)))
    }
}
