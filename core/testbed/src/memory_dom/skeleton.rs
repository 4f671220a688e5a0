//! A skeleton, kept outside the tree so that it never counts as a live node.

use planlab_runtime::dom::WalkStep;

use super::DomError;
use super::tree::{Key, Kind, Tree};

#[derive(Debug)]
pub(super) struct Skeleton {
    /// In document order, each with its depth below the first.
    nodes: Vec<(usize, Kind)>,
    walk: Vec<WalkStep>,
}

impl Skeleton {
    pub fn new(tree: &Tree, root: Key, walk: Vec<WalkStep>) -> Self {
        let node = |key| {
            (
                tree.lineage(key).take_while(|&it| it != root).count(),
                tree[key].kind.clone(),
            )
        };
        let nodes = tree.walk(root, |_| true).map(node).collect();
        Self { nodes, walk }
    }

    /// Gives the copy's element, and its bound nodes.
    pub fn copy_into(&self, tree: &mut Tree) -> Result<(Key, Vec<Key>), DomError> {
        let mut lineage = Vec::new();
        for (depth, kind) in &self.nodes {
            let key = tree.create(kind.clone());
            lineage.truncate(*depth);
            if let Some(&parent) = lineage.last() {
                tree.insert(key, parent, None);
            }
            lineage.push(key);
        }
        let (mut key, mut bound) = (lineage[0], Vec::new());
        for step in &self.walk {
            let next = match step {
                WalkStep::Bind => Some(key).inspect(|&key| bound.push(key)),
                WalkStep::FirstChild => tree[key].first_child,
                WalkStep::NextSibling => tree[key].next,
                WalkStep::Parent => tree[key].parent,
            };
            key = next.ok_or(DomError::Malformed)?;
        }
        Ok((lineage[0], bound))
    }
}
