//! Numbers each function's locals by how often it names them. Functions then look more alike, and
//! compress better.

use std::cmp::Reverse;
use std::collections::BTreeMap;

use walrus::ir::{Visitor, VisitorMut, dfs_in_order, dfs_pre_order_mut};
use walrus::{LocalId, Module};

pub fn renumber(module: &mut Module) {
    for (_, function) in module.funcs.iter_local_mut() {
        let mut uses = Uses::default();
        dfs_in_order(&mut uses, function, function.entry_block());
        let mut locals = Vec::from_iter(uses.0);
        locals.retain(|(local, _)| !function.args.contains(local));
        locals.sort_by_key(|&(_, uses)| Reverse(uses));
        // walrus numbers the locals of a type in the order in which they were added.
        let renew = |(old, _)| (old, module.locals.add(module.locals.get(old).ty()));
        let mut renamed = Renamed(locals.into_iter().map(renew).collect());
        dfs_pre_order_mut(&mut renamed, function, function.entry_block());
    }
}

#[derive(Default)]
struct Uses(BTreeMap<LocalId, u32>);

impl Visitor<'_> for Uses {
    fn visit_local_id(&mut self, local: &LocalId) {
        *self.0.entry(*local).or_default() += 1;
    }
}

struct Renamed(BTreeMap<LocalId, LocalId>);

impl VisitorMut for Renamed {
    fn visit_local_id_mut(&mut self, local: &mut LocalId) {
        *local = *self.0.get(local).unwrap_or(local);
    }
}
