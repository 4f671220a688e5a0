//! Random scenarios, over the whole template language and every op.
//!
//! Each part is built from a tape of bytes, and a used-up tape gives the simplest choice. So as
//! proptest shrinks the tapes, the scenario shrinks and stays valid.

mod model;
mod template;

use planlab_core::Variant;
use planlab_core::scenario::{Scenario, play};
use proptest::collection::vec;
use proptest::prelude::*;
use proptest::test_runner::{Config, RngSeed, TestRunner};
use serde_json::{Value, json};

use model::Model;

/// Whether a scenario may show its history, as `unbound` does, or only its present state.
#[derive(Clone, Copy, PartialEq)]
pub enum History {
    Shown,
    Hidden,
}

pub struct Generated {
    pub file: Value,
    /// The state after each step, leaving out what clicks did.
    pub states: Vec<Value>,
}

impl std::fmt::Debug for Generated {
    fn fmt(&self, formatter: &mut std::fmt::Formatter) -> std::fmt::Result {
        write!(formatter, "{}", self.file)
    }
}

pub fn read(file: &Value) -> Scenario {
    Scenario::from_json(&file.to_string()).expect("a generated scenario is well formed")
}

pub fn seeded_runner(seed: u64, cases: u32) -> TestRunner {
    TestRunner::new(Config {
        cases,
        rng_seed: RngSeed::Fixed(seed),
        failure_persistence: None,
        max_shrink_iters: 3000,
        ..Config::default()
    })
}

pub fn scenarios(history: History) -> impl Strategy<Value = Generated> {
    let tape = |length| vec(any::<u8>(), 0..length);
    let tapes = (
        vec(tape(40), 0..9),
        [tape(90), tape(90)],
        tape(250),
        tape(300),
    );
    tapes.prop_map(move |(steps, components, root, state)| {
        let mut model = Model::new(&mut Choices::new(&state));
        let mut file = json!({
            "template": template::root(Choices::new(&root), history),
            "components": template::components(components.each_ref().map(|t| Choices::new(t)), history),
            "state": model.state(),
            "steps": [],
        });
        let mut states = Vec::new();
        for tape in &steps {
            let mut choices = Choices::new(tape);
            let mut step = Vec::new();
            if history == History::Shown && choices.one_in(5) {
                step.extend(click(&file, &mut choices));
            }
            for _ in 0..=choices.below(3) {
                step.push(model.write(&mut choices));
            }
            file["steps"].as_array_mut().unwrap().push(step.into());
            states.push(model.state().clone());
        }
        Generated { file, states }
    })
}

/// Only playing the steps so far tells how many elements there are to click.
fn click(file: &Value, choices: &mut Choices) -> Option<Value> {
    let elements = play(&read(file), Variant::Base).ok()?.pop()?.ids.len();
    (elements > 0).then(|| json!({ "click": choices.below(elements) }))
}

struct Choices<'a>(std::slice::Iter<'a, u8>);

impl<'a> Choices<'a> {
    fn new(tape: &'a [u8]) -> Self {
        Self(tape.iter())
    }

    fn below(&mut self, bound: usize) -> usize {
        self.0.next().map_or(0, |&byte| usize::from(byte) % bound)
    }

    fn one_in(&mut self, odds: usize) -> bool {
        self.below(odds) == odds - 1
    }

    fn pick<T: Clone>(&mut self, options: &[T]) -> T {
        options[self.below(options.len())].clone()
    }
}
