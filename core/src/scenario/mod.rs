//! Scenarios: a template, its state, steps that change it, and what Ember renders.
