//! Plays scenarios on Chrome's DOM, for `planlab render --browser`.

use std::time::Duration;

use planlab_browser_runner::{BrowserError, Options, Player};
use planlab_core::Variant;
use planlab_core::scenario::Scenario;
use planlab_rounds::SampleError;
use serde_json::{Value, json};

use crate::site;
use crate::target::wrong;

/// For one load, which plays many scenarios.
const LIMIT: Duration = Duration::from_secs(120);

/// In KiB. V8's default of 984 ends before the engine's depth limit, and the main thread has 8 MiB.
const LARGE_STACK: &str = "--js-flags=--stack-size=6000";

/// One `{"frames": [...]}` or `{"error": "..."}` for each scenario, in order.
pub fn render(
    mut options: Options,
    variant: Variant,
    scenarios: &[Scenario],
) -> Result<Vec<Value>, BrowserError> {
    options.chrome_args.insert(0, LARGE_STACK.into());
    play(&mut Player::start(options)?, variant, scenarios)
}

/// A scenario that breaks the page takes the rest of its load with it, so such a load is halved
/// until that scenario is alone.
fn play(
    player: &mut Player,
    variant: Variant,
    scenarios: &[Scenario],
) -> Result<Vec<Value>, BrowserError> {
    match play_in_one_load(player, variant, scenarios) {
        Ok(results) => Ok(results),
        Err(SampleError::Interrupted) => Err(BrowserError::Interrupted),
        Err(error) if scenarios.len() <= 1 => {
            Ok(vec![json!({"error": error.to_string()}); scenarios.len()])
        }
        Err(_) => {
            let (first, second) = scenarios.split_at(scenarios.len() / 2);
            let mut results = play(player, variant, first)?;
            results.extend(play(player, variant, second)?);
            Ok(results)
        }
    }
}

fn play_in_one_load(
    player: &mut Player,
    variant: Variant,
    scenarios: &[Scenario],
) -> Result<Vec<Value>, SampleError> {
    let site = site::variant::render(variant.name(), scenarios).map_err(wrong)?;
    serde_json::from_str(&player.play(site, LIMIT)?).map_err(wrong)
}
