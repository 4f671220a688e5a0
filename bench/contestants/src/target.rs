//! From a name on the command line to a target: a variant, a peer, or a build of the user's.

use std::str::FromStr;

use planlab_bench::catalogue::{self, Kind, ScenarioPhase, Workload};
use planlab_browser_runner::{self as runner, Options, Site, Target, TargetError, TargetSpec};
use planlab_core::Variant;
use planlab_rounds::{Failure, SampleError};

use crate::describe;
use crate::peers::{Peer, PeerError};
use crate::site::{self, App, Phase};

/// A target as the user named it. Parsing builds nothing, so every name can be checked first.
#[derive(Clone, Debug)]
pub enum Spec {
    Variant(Variant),
    Peer { name: String, peer: Peer },
    Own(TargetSpec),
}

#[derive(Debug, thiserror::Error)]
pub enum SpecError {
    #[error(
        "unknown target `{0}`: it is no variant ({variants}) and no folder. A target may also be peer:NAME, an http(s) URL or git:REV",
        variants = Variant::ALL.map(Variant::name).join(", ")
    )]
    Unknown(String),
    #[error(transparent)]
    Peer(#[from] PeerError),
    #[error("{0}")]
    Own(#[from] TargetError),
}

impl FromStr for Spec {
    type Err = SpecError;

    /// A variant's name comes before a folder of that name, which can be given as `./base`.
    fn from_str(text: &str) -> Result<Self, SpecError> {
        if let Ok(variant) = text.parse() {
            return Ok(Self::Variant(variant));
        }
        if let Some(peer) = text.strip_prefix("peer:") {
            let (name, peer) = (text.into(), peer.parse()?);
            return Ok(Self::Peer { name, peer });
        }
        match text.parse() {
            Err(TargetError::Unknown(name)) => Err(SpecError::Unknown(name)),
            own => Ok(Self::Own(own?)),
        }
    }
}

impl Spec {
    /// Builds what needs building. `named` are the rows that the user named, which may hold
    /// scenarios, and `announce` gets a line to show before anything slow.
    pub fn prepare(
        &self,
        options: &Options,
        named: &[Workload],
        announce: impl FnOnce(&str),
    ) -> Result<Target, SpecError> {
        Ok(match self {
            Self::Own(spec) => {
                let options = Options {
                    rere_apps: crate::rere_apps(),
                    ..options.clone()
                };
                spec.prepare(&options, announce)?
            }
            Self::Peer { name, peer } => {
                let peer = peer.build(announce)?;
                Target::supplied(name, peer.version.clone(), move |workload| {
                    let app = app(workload).filter(|&app| peer.has(app))?;
                    Some(peer.site(app).map_err(wrong))
                })
            }
            &Self::Variant(variant) => {
                let rows = [named, &catalogue::all()].concat();
                Target::supplied(variant.name(), None, move |workload| match app(workload) {
                    Some(app) => Some(site::variant::app(variant.name(), app).map_err(wrong)),
                    None => player_site(variant, rows.iter().find(|row| row.id == workload.id)?),
                })
            }
        })
    }
}

fn app(workload: &runner::Workload) -> Option<App<'static>> {
    match workload.app {
        runner::App::Table => Some(App::Table),
        runner::App::Rere(name) => Some(App::Rere(name)),
        runner::App::Own | runner::App::Supplied => None,
    }
}

fn player_site(variant: Variant, workload: &Workload) -> Option<Result<Site, SampleError>> {
    let name = variant.name();
    let site = match &workload.kind {
        Kind::Shape(row) => {
            site::variant::shape(name, row.shape.name, row.size, &row.expected_html())
        }
        Kind::Scenario(row) if row.is_empty() => {
            let reason = "the scenario has no steps".into();
            return Some(Err(SampleError::Skipped(reason)));
        }
        Kind::Scenario(row) => {
            let phase = match row.phase {
                ScenarioPhase::Render => Phase::Render,
                ScenarioPhase::Update => Phase::Update,
            };
            site::variant::scenario(name, &row.scenario, phase, &row.expected_html)
        }
        _ => return None,
    };
    Some(site.map_err(wrong))
}

/// What to measure when the user names no workload: the rows of the quick set that all targets
/// have, or else any rows that they all have, which for plain pages is `page`.
pub fn default_workloads(targets: &[Target]) -> Vec<Workload> {
    let all_have = |workload: &Workload| {
        let workload = describe(workload);
        targets.iter().all(|target| target.has(&workload))
    };
    [catalogue::quick_set(), catalogue::all()]
        .into_iter()
        .map(|rows| rows.into_iter().filter(all_have).collect::<Vec<_>>())
        .find(|shared| !shared.is_empty())
        // With nothing in common, a skipped row tells the user which target lacks what.
        .unwrap_or_else(|| catalogue::select(&["page"]).unwrap_or_default())
}

pub(crate) fn wrong(cause: impl ToString) -> SampleError {
    SampleError::Wrong(Failure::new(cause.to_string()))
}
