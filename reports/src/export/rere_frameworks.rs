//! Which of the frameworks of rere-benchmark's viewer each target is filed under.
//!
//! The viewer keys results by framework, and throws on a name that is not in its source. A target
//! that is none of them, or whose name is taken, borrows a free one and says so.

use planlab_rounds::Target;

/// In the order of lending. The first two are that suite's own pair for trying a change.
pub(super) const KNOWN: [&str; 12] = [
    "ember",
    "ember-canary",
    "solid",
    "solid-1",
    "solid-2",
    "angular",
    "lit-signals",
    "preact",
    "react",
    "svelte",
    "vue",
    "vue-vapor",
];

pub(super) struct Column {
    pub framework: &'static str,
    /// The small print under the column's name.
    pub version: String,
}

/// A column for each target, of which there must be no more than [`KNOWN`] has names.
pub(super) fn columns(targets: &[&Target]) -> Vec<Column> {
    let mut free = KNOWN.to_vec();
    let mut take = |name: &&str| Some(free.remove(free.iter().position(|it| it == name)?));
    let own: Vec<Option<&str>> = targets
        .iter()
        .map(|target| own_names(target).iter().find_map(&mut take))
        .collect();

    let mut free = free.into_iter();
    let column = |(target, own): (&&Target, Option<&'static str>)| {
        let remark = own.is_none().then_some("logo borrowed");
        let small_print: Vec<&str> = [super::short_version(target), remark]
            .into_iter()
            .flatten()
            .collect();
        Column {
            framework: own
                .or_else(|| free.next())
                .expect("a file has no more targets than names"),
            version: small_print.join(", "),
        }
    };
    targets.iter().zip(own).map(column).collect()
}

/// The names that would be true of a target, the best first. A folder goes by its own name, as it
/// does in that suite.
fn own_names(target: &Target) -> Vec<&str> {
    let framework = match target.name.strip_prefix("peer:") {
        Some(peer) => peer.split('@').next(),
        None if target.name.contains(':') => None,
        None => target.name.split('/').rfind(|part| !part.is_empty()),
    };
    let major = target.version.as_ref().and_then(|it| it.split('.').next());
    match (framework, major) {
        (Some("ember"), _) => vec!["ember", "ember-canary"],
        (Some("solid"), Some("1")) => vec!["solid-1", "solid"],
        (Some("solid"), Some("2")) => vec!["solid-2", "solid"],
        _ => Vec::from_iter(framework),
    }
}
