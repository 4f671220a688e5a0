//! Whether a table app ties each row to one element. One that reuses elements does less work, and
//! its timings cannot be set beside those of one that does not.

use serde::Deserialize;
use serde_json::json;

use super::{Result, Script, Visit, table};
use crate::chrome::Tab;
use crate::error::wrong;
use crate::{Action, Check, Expect};

const SCRIPT: Script = Script(concat!(
    include_str!("js/check.js"),
    include_str!("js/keyed.js")
));

const REMOVE_SECOND: &str = "tbody>tr:nth-of-type(2)>td:nth-of-type(3)>a>span:nth-of-type(1)";

#[derive(Deserialize)]
#[serde(rename_all = "camelCase")]
struct RowChanges {
    added: usize,
    removed: usize,
    /// Added without having been removed.
    created: usize,
    lost_second: bool,
}

pub(crate) async fn check(visit: &mut Visit<'_>) -> Result<()> {
    table::open(visit).await?;
    let tab = &mut *visit.tab;
    table::perform(tab, &[until("#add", 1000, 1000)]).await?;
    if let Some(rule) = SCRIPT
        .call::<Option<String>>(tab, "wrongMarkup", json!([]))
        .await?
    {
        return Err(wrong(format!("wrong DOM: {rule}")));
    }
    let swap = changes(tab, until("#swaprows", 2, 999)).await?;
    require(
        swap.added > 0 && swap.created == 0,
        "a swap must move the rows' elements",
    )?;
    let replace = changes(tab, until(table::RUN, 1000, 2000)).await?;
    require(
        replace.added >= 1000 && replace.removed >= 1000,
        "new rows must get new elements",
    )?;
    let remove = changes(tab, until(REMOVE_SECOND, 2, 1003)).await?;
    require(
        remove.lost_second,
        "removing a row must remove that row's element",
    )
}

async fn changes(tab: &mut Tab, action: Action) -> Result<RowChanges> {
    SCRIPT.call::<()>(tab, "watchRows", json!([])).await?;
    table::perform(tab, &[action]).await?;
    SCRIPT.call(tab, "takeRowChanges", json!([])).await
}

/// A click after which `row` shows `id`.
fn until(click: &str, row: usize, id: usize) -> Action {
    let cell = format!("tbody>tr:nth-of-type({row})>td:nth-of-type(1)");
    Action::new(click, [Check::new(cell, Expect::Text(id.to_string()))])
}

fn require(holds: bool, rule: &str) -> Result<()> {
    holds
        .then_some(())
        .ok_or_else(|| wrong(format!("the app is not keyed: {rule}")))
}
