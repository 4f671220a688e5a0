//! Sizes and depths at and past the limits. Tests run on threads with 2 MB of stack.

use planlab_core::Variant;
use planlab_core::compiler::compile;
use planlab_core::syntax::{MAX_SOURCE_BYTES, precompile};
use planlab_core::wire::{MAX_JSON_BYTES, MAX_NESTING, Template};

fn nest(open: &str, inside: &str, close: &str, depth: usize) -> String {
    [open.repeat(depth), inside.to_owned(), close.repeat(depth)].concat()
}

fn nested_sources(depth: usize) -> Vec<String> {
    vec![
        nest("<div>", "", "</div>", depth),
        nest("<Box as |x|>", "{{x}}", "</Box>", depth),
        nest("{{#each @a as |x|}}", "{{x}}", "{{/each}}", depth),
        format!(
            "{{{{#if @a}}}}{}{{{{/if}}}}",
            "{{else if @b}}".repeat(depth - 1)
        ),
        format!("{{{{t {}}}}}", nest("(hash a=", "1", ")", depth)),
        nest(
            "{{#my-box}}",
            &format!(
                "{{{{#each {}}}}}{{{{/each}}}}",
                nest("(unless ", "@a", " 1)", depth)
            ),
            "{{/my-box}}",
            depth - 1,
        ),
    ]
}

fn assert_round_trip(source: &str) {
    let json = precompile(source).unwrap().to_json();
    assert!(Template::from_json(&json).unwrap().to_json() == json);
}

#[test]
fn nesting_at_the_limit_compiles_and_reads_back() {
    nested_sources(MAX_NESTING)
        .iter()
        .for_each(|source| assert_round_trip(source));
}

#[test]
fn nesting_at_the_limit_fits_the_bytecode_compiler() {
    let no_components: &[(&str, Template)] = &[];
    for source in nested_sources(MAX_NESTING) {
        let template = precompile(&source).unwrap();
        for variant in Variant::ALL {
            assert_eq!(compile(&template, no_components, variant).err(), None);
        }
    }
}

#[test]
fn nesting_past_the_limit_is_refused() {
    for source in [MAX_NESTING + 1, 50_000]
        .into_iter()
        .flat_map(nested_sources)
    {
        let error = precompile(&source).unwrap_err();
        assert!(error.message.contains("limit of 256"), "{error}");
    }
}

#[test]
fn wire_nesting_past_the_limit_is_refused() {
    for depth in [600, 100_000] {
        for statements in [
            nest("[41,true,[[", "", "],[]],null]", depth),
            nest("[10,0],[12],", "[1,1]", ",[13]", depth),
            format!("[1,{}]", nest("[51,", "true", "]", depth)),
        ] {
            let error = Template::from_json(&format!("[[{statements}],[],[]]")).unwrap_err();
            assert!(
                error.problem.contains("deeper than the limit") && error.place.len() < 200,
                "{error}"
            );
        }
    }
}

#[test]
fn size_is_refused_only_past_the_limit() {
    assert!(precompile(&"a".repeat(MAX_SOURCE_BYTES)).is_ok());
    let error = precompile(&"a".repeat(MAX_SOURCE_BYTES + 1)).unwrap_err();
    assert!(error.message.contains("limit of 4 MiB"), "{error}");
    let error = Template::from_json(&" ".repeat(MAX_JSON_BYTES + 1)).unwrap_err();
    assert!(error.problem.contains("limit of 32 MiB"), "{error}");
}

#[test]
fn a_megabyte_of_distinct_names_compiles() {
    let row = |n| {
        format!("<Row{n} @a={{{{@a{n}}}}} as |x{n}|>{{{{yield x{n} to='b{n}'}}}} &amp;</Row{n}>\n")
    };
    let source: String = (0..14_000).map(row).collect();
    assert!(source.len() > 1 << 20);
    let template = precompile(&source).unwrap();
    assert_eq!(
        (template.symbols.len(), template.upvars.len()),
        (3 * 14_000, 14_000 + 1)
    );
}

#[test]
fn debugger_statements_cannot_square_the_output() {
    let source = |count| {
        (0..count)
            .map(|n| format!("{{{{@a{n}}}}}{{{{debugger}}}}"))
            .collect::<String>()
    };
    assert_round_trip(&source(100));
    assert!(
        precompile(&source(5000))
            .unwrap_err()
            .message
            .contains("debugger")
    );
}
