//! Guards by counts what the routing updaters gain.

use std::process::Command;

use planlab_bench::native::{Job, Steady, Trial};
use planlab_core::{Counts, Variant};

fn one_row_changed(rows: usize, variant: Variant) -> Counts {
    let job = Job::Steady(Steady {
        rows,
        changed: 1,
        passes: 1,
        writes_alone: false,
    });
    Trial::new(job, variant).unwrap().counts().unwrap().unwrap()
}

/// A row's allocations and the bytes that it kept, by dhat.
fn heap(id: &str, variant: Variant) -> (u64, i64) {
    let mut probe = Command::new(env!("CARGO_BIN_EXE_heap-probe"));
    let output = probe.args([id, id, variant.name()]).output().unwrap();
    assert!(output.status.success(), "{output:?}");
    let printed = String::from_utf8(output.stdout).unwrap();
    let (allocations, kept) = printed.trim().split_once(' ').unwrap();
    (allocations.parse().unwrap(), kept.parse().unwrap())
}

#[test]
fn a_routed_pass_costs_what_changed_and_a_walk_what_is_there() {
    for variant in Variant::ALL {
        let [small, large] = [20, 200].map(|rows| one_row_changed(rows, variant));
        match variant {
            Variant::Base | Variant::Plan => {
                assert!(
                    (5 * small.visited..=10 * small.visited).contains(&large.visited),
                    "{variant}"
                );
            }
            Variant::Sparse | Variant::Fused => assert_eq!(small, large, "{variant}"),
        }
    }
}

#[test]
fn a_steady_pass_allocates_nothing() {
    assert_eq!(heap("update/one-of-1k", Variant::Fused), (0, 0));
}

#[test]
fn dhat_sees_what_a_render_keeps() {
    let (allocations, kept) = heap("memory/ready", Variant::Base);
    assert!(allocations > 0 && kept > 0);
}
