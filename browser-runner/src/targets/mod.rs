//! What can be measured: from the text on the command line to the page that runs a workload.

mod folder;
mod revision;

use std::path::{Path, PathBuf};
use std::str::FromStr;
use std::sync::Arc;

use planlab_bench::catalogue::{self, Kind, ScenarioPhase, Workload};
use planlab_core::Variant;
use planlab_reports::SampleError;
use url::Url;

use crate::error::wrong;
use crate::peers::{BuiltPeer, Peer};
use crate::scratch::Scratch;
use crate::site::{App, Phase, Site};
use crate::{Options, TargetError};
use folder::Folder;

/// A target as the user named it. Parsing builds nothing, so every name can be checked first.
#[derive(Clone, Debug)]
pub struct TargetSpec {
    name: String,
    form: Form,
}

#[derive(Clone, Debug)]
enum Form {
    Variant(Variant),
    Peer(Peer),
    Folder(PathBuf),
    Url(Url),
    Revision(String),
}

/// A target that is ready to be served.
#[derive(Clone, Debug)]
pub struct Target {
    name: String,
    version: Option<String>,
    source: Source,
    /// The share by which every sample is made worse.
    pub(crate) planted: f64,
    /// A revision's files last as long as this does.
    _worktree: Option<Arc<Scratch>>,
}

#[derive(Clone, Debug)]
enum Source {
    Variant(Variant),
    Peer(BuiltPeer),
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

    /// A variant's name comes before a folder of that name, which can be given as `./base`.
    fn from_str(text: &str) -> Result<Self, TargetError> {
        let name = text.to_owned();
        let form = if let Ok(variant) = text.parse() {
            Form::Variant(variant)
        } else if let Some(peer) = text.strip_prefix("peer:") {
            Form::Peer(peer.parse()?)
        } else if let Some(revision) = text.strip_prefix("git:") {
            Form::Revision(revision.into())
        } else if text.starts_with("http://") || text.starts_with("https://") {
            let text = name.clone();
            Form::Url(
                text.parse()
                    .map_err(|cause| TargetError::Url { text, cause })?,
            )
        } else if Path::new(text).exists() {
            Form::Folder(text.into())
        } else {
            let variants = Variant::ALL.map(Variant::name).join(", ");
            return Err(TargetError::Unknown { name, variants });
        };
        Ok(Self { name, form })
    }
}

impl TargetSpec {
    /// Builds a peer or a revision, and works out what a folder holds.
    ///
    /// `announce` gets a line to show to the user before anything slow.
    pub fn prepare(
        &self,
        options: &Options,
        announce: impl FnOnce(&str),
    ) -> Result<Target, TargetError> {
        let (mut version, mut worktree) = (None, None);
        let source = match &self.form {
            Form::Variant(variant) => Source::Variant(*variant),
            Form::Url(url) => Source::Url(url.clone()),
            Form::Folder(path) => Source::Folder(Folder::open(path)?),
            Form::Peer(peer) => {
                let peer = peer.build(announce)?;
                version = peer.version.clone();
                Source::Peer(peer)
            }
            Form::Revision(revision) => {
                let built = revision::build(revision, options, announce)?;
                (version, worktree) = (Some(built.commit), Some(Arc::new(built.worktree)));
                Source::Folder(built.folder)
            }
        };
        Ok(Target {
            name: self.name.clone(),
            version,
            source,
            planted: 0.0,
            _worktree: worktree,
        })
    }
}

impl Target {
    /// The target as the run file records it.
    pub fn describe(&self) -> planlab_reports::Target {
        let mut target = planlab_reports::Target::new(&self.name);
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

    /// Fails with [`SampleError::Skipped`] if the target does not have the workload.
    pub(crate) fn page(&self, workload: &Workload) -> Result<Page, SampleError> {
        let app = match &workload.kind {
            Kind::Rere(row) => Some(App::Rere(row.run.app())),
            Kind::Table(_) | Kind::Memory(_) | Kind::Load(_) => Some(App::Table),
            _ => None,
        };
        let site = match (&self.source, app, &workload.kind) {
            (Source::Url(url), _, Kind::Page) => return Ok(Page::Elsewhere(url.clone())),
            (Source::Folder(folder), _, Kind::Page) => folder.own_page().map(Ok),
            (Source::Folder(folder), Some(app), _) => folder.site(app).map(Ok),
            (Source::Peer(peer), Some(app), _) => Some(peer.site(app)),
            (Source::Variant(variant), Some(app), _) => Some(Site::variant(variant.name(), app)),
            (Source::Variant(variant), _, Kind::Shape(row)) => Some(Site::shape(
                variant.name(),
                row.shape.name(),
                row.size,
                &row.expected_html(),
            )),
            (Source::Variant(_), _, Kind::Scenario(row)) if row.is_empty() => {
                return Err(SampleError::Skipped("the scenario has no steps".into()));
            }
            (Source::Variant(variant), _, Kind::Scenario(row)) => {
                let phase = match row.phase {
                    ScenarioPhase::Render => Phase::Render,
                    ScenarioPhase::Update => Phase::Update,
                };
                Some(Site::scenario(
                    variant.name(),
                    &row.scenario,
                    phase,
                    &row.expected_html,
                ))
            }
            _ => None,
        };
        let Some(site) = site else {
            let lack = match app {
                Some(App::Rere(name)) => format!("has no built {name} app"),
                Some(App::Table) => "is not a js-framework-benchmark app".into(),
                None if matches!(workload.kind, Kind::Page) => "has no page of its own".into(),
                None => "is not one of planlab's variants".into(),
            };
            return Err(SampleError::Skipped(format!("it {lack}")));
        };
        Ok(Page::Served(Arc::new(site.map_err(wrong)?)))
    }

    /// What to measure when the user names no workload: the rows of the quick set that all
    /// targets have, or else any rows that they all have, which for plain pages is `page`.
    pub fn default_workloads(targets: &[Self]) -> Vec<Workload> {
        let all_have = |workload: &Workload| {
            let lacks =
                |target: &Self| matches!(target.page(workload), Err(SampleError::Skipped(_)));
            !targets.iter().any(lacks)
        };
        [catalogue::quick_set(), catalogue::all()]
            .into_iter()
            .map(|rows| rows.into_iter().filter(all_have).collect::<Vec<_>>())
            .find(|shared| !shared.is_empty())
            // With nothing in common, a skipped row tells the user which target lacks what.
            .unwrap_or_else(|| catalogue::select(&["page"]).unwrap_or_default())
    }
}
