//! A user's folder: a js-framework-benchmark app, a rere-benchmark framework, or a plain page.

use std::collections::BTreeMap;
use std::fs;
use std::path::{Path, PathBuf};

use percent_encoding::{NON_ALPHANUMERIC, percent_decode_str, utf8_percent_encode};
use serde::Deserialize;

use super::{TableRules, base_path};
use crate::{App, Content, Mount, Site, TargetError};

const INDEX: &str = "index.html";

#[derive(Clone, Debug)]
pub(super) enum Folder {
    Table(Site, TableRules),
    /// The built apps, by name.
    Rere(BTreeMap<&'static str, Site>),
    Page(Site),
}

/// An app's entry in its `package.json`. What it says of shadow roots is not needed, since every
/// selector looks into them.
#[derive(Default, Deserialize)]
struct Declared {
    #[serde(rename = "customURL")]
    sub_path: Option<String>,
    #[serde(rename = "startLogicEventName")]
    start_event: Option<String>,
}

impl Folder {
    pub fn open(given: &Path, rere_names: &[&'static str]) -> Result<Self, TargetError> {
        let path = given
            .canonicalize()
            .map_err(|cause| unreadable(given, cause))?;
        if path
            .extension()
            .is_some_and(|extension| extension == "html")
            && path.is_file()
        {
            let name = path.file_name().unwrap_or_default().to_string_lossy();
            return Ok(Self::Page(plain_site(
                path.parent().unwrap_or(&path),
                Some(&name),
            )));
        }
        // The app's folder may be a link that was put in the checkout.
        let spellings = [std::path::absolute(given)?, path.clone()];
        if let Some(place) = spellings.iter().find_map(|app| Place::of(app)) {
            return place.open();
        }
        if matches!(declared(&path), Ok(Some(_))) {
            return Err(TargetError::OutsideCheckout(given.into()));
        }
        let apps = rere_apps(&path, rere_names);
        if !apps.is_empty() {
            Ok(Self::Rere(apps))
        } else if path.join(INDEX).is_file() {
            Ok(Self::Page(plain_site(&path, None)))
        } else {
            Err(TargetError::NothingToMeasure(given.into()))
        }
    }

    pub fn site(&self, app: App) -> Option<Site> {
        match (self, app) {
            (Self::Table(site, _), App::Table) | (Self::Page(site), App::Own) => Some(site.clone()),
            (Self::Rere(apps), App::Rere(name)) => apps.get(name).cloned(),
            _ => None,
        }
    }

    pub fn table_rules(&self) -> TableRules {
        match self {
            Self::Table(_, rules) => rules.clone(),
            _ => TableRules::default(),
        }
    }
}

/// An app at `frameworks/GROUP/NAME` in a checkout of js-framework-benchmark.
struct Place<'a> {
    app: &'a Path,
    group: &'a str,
    name: &'a str,
    css: PathBuf,
}

impl<'a> Place<'a> {
    fn of(app: &'a Path) -> Option<Self> {
        let group = app.parent()?.file_name()?.to_str()?;
        let css = app.ancestors().nth(3)?.join("css");
        let name = app.file_name()?.to_str()?;
        let is_placed = matches!(group, "keyed" | "non-keyed") && css.is_dir();
        is_placed.then_some(Self {
            app,
            group,
            name,
            css,
        })
    }

    fn open(self) -> Result<Folder, TargetError> {
        let declared = declared(self.app)?.unwrap_or_default();
        let sub_path = declared.sub_path.unwrap_or_default();
        let page = Path::new(sub_path.trim_matches('/')).join(INDEX);
        if !self.app.join(&page).is_file() {
            return Err(TargetError::NotBuilt(self.app.join(page)));
        }
        let base = format!("/frameworks/{}/{}", self.group, self.name);
        let site = Site {
            entry: format!("{base}/{}", page.display()),
            mounts: vec![mount(&base, self.app), mount("/css", &self.css)],
        };
        let rules = TableRules {
            start_event: declared
                .start_event
                .unwrap_or(TableRules::default().start_event),
            is_keyed: self.group == "keyed",
        };
        Ok(Folder::Table(site, rules))
    }
}

fn declared(app: &Path) -> Result<Option<Declared>, TargetError> {
    #[derive(Deserialize)]
    struct Package {
        #[serde(rename = "js-framework-benchmark")]
        declared: Option<Declared>,
    }
    let path = app.join("package.json");
    if !path.exists() {
        return Ok(None);
    }
    let text = fs::read_to_string(&path).map_err(|cause| unreadable(&path, cause))?;
    let package = serde_json::from_str::<Package>(text.trim_start_matches('\u{feff}'));
    Ok(package.map_err(|cause| unreadable(&path, cause))?.declared)
}

fn rere_apps(framework: &Path, names: &[&'static str]) -> BTreeMap<&'static str, Site> {
    let built = |name| {
        let app = framework.join(name);
        // Beside dist/ there is usually an index.html too, but it is the build's input.
        let root = [app.join("dist"), app]
            .into_iter()
            .find(|root| root.join(INDEX).is_file())?;
        Some((name, plain_site(&root, None)))
    };
    names.iter().copied().filter_map(built).collect()
}

/// A folder at its base path and at the root, opened at `page` or else at its index.
fn plain_site(folder: &Path, page: Option<&str>) -> Site {
    let base = base_path::of(folder, &folder.join(page.unwrap_or(INDEX)));
    let page = utf8_percent_encode(page.unwrap_or_default(), NON_ALPHANUMERIC);
    let decoded = percent_decode_str(&base).decode_utf8_lossy();
    let mut mounts = vec![mount(&decoded, folder), mount("/", folder)];
    mounts.dedup();
    Site {
        entry: format!("{base}{page}"),
        mounts,
    }
}

fn mount(path: &str, folder: &Path) -> Mount {
    Mount {
        path: path.into(),
        content: Content::Folder(folder.into()),
    }
}

fn unreadable(path: &Path, cause: impl ToString) -> TargetError {
    TargetError::Unreadable {
        path: path.into(),
        cause: cause.to_string(),
    }
}
