//! Writes the property tests' random scenarios to a folder, for the oracle to record.

#[expect(dead_code, reason = "the tests use the rest")]
#[path = "../tests/scenarios/generator/mod.rs"]
mod generator;

use std::error::Error;
use std::fs;
use std::path::Path;

use generator::{History, scenarios, seeded_runner};
use proptest::strategy::{Strategy, ValueTree};

fn main() -> Result<(), Box<dyn Error>> {
    let arguments: Vec<String> = std::env::args().skip(1).collect();
    let [folder, first_seed, count] = arguments.as_slice() else {
        return Err("usage: random_scenarios FOLDER FIRST_SEED COUNT".into());
    };
    fs::create_dir_all(folder)?;
    for seed in (first_seed.parse()?..).take(count.parse()?) {
        let tree = scenarios(History::Shown).new_tree(&mut seeded_runner(seed, 1));
        let file = tree.map_err(|reason| reason.to_string())?.current().file;
        fs::write(
            Path::new(folder).join(format!("seed-{seed:04}.json")),
            file.to_string(),
        )?;
    }
    Ok(())
}
