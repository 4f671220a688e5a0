//! What a refusal says, and where it points.

use planlab_core::syntax::precompile;

fn report(source: &str) -> String {
    precompile(source).unwrap_err().render("card.hbs", source)
}

#[test]
fn a_report_shows_file_line_column_and_source() {
    let expected = "\
error: `</p>` does not close the `<div>` opened on line 1
  ┌─ card.hbs:2:5
  │
2 │   é </p>
  │     ^^^";
    assert_eq!(report("<div>\n  é </p>\n"), expected);
    assert_eq!(report("\u{feff}<div>\r\n  é </p>\r\n"), expected);
}

#[test]
fn each_stage_points_at_the_cause() {
    for (source, place, words) in [
        ("a\n{{t 'b}}", (2, 5), "string is never closed"),
        ("a {{t", (1, 3), "mustache is never closed"),
        (
            "{{#if @a}}\n{{/each}}",
            (2, 1),
            "`if` block opened on line 1",
        ),
        ("\n {{#if @a}}", (2, 2), "{{/if}}"),
        ("{{t a=1 b}}", (1, 9), "before named ones"),
        ("{{t ../a}}", (1, 5), "`../`"),
        (
            "{{#if @a~}}\n\n  <p>{{/if}}",
            (3, 3),
            "add `</p>` before its block ends",
        ),
        ("<p\n  id=a{{@b}}></p>", (2, 3), "needs quotes"),
        ("<p @a='b'></p>", (1, 4), "only a component takes `@a`"),
        ("<b>{{ user.name }}</b>", (1, 7), "`this.user`"),
        ("{{t (each @a)}}", (1, 5), "{{#each}}"),
        (
            "{{#each @a by='b'}}{{/each}}",
            (1, 1),
            "no argument named `by`",
        ),
    ] {
        let error = precompile(source).unwrap_err();
        assert_eq!((error.line, error.column), place, "{source:?}: {error}");
        assert!(error.message.contains(words), "{source:?}: {error}");
    }
}

#[test]
fn a_long_line_is_clipped_and_keeps_its_column() {
    let padding = "é".repeat(50_000);
    let report = report(&format!("{padding}</{}>{padding}", "x".repeat(50_000)));
    assert!(report.contains("card.hbs:1:50001"), "{report}");
    assert!(report.contains("é</xxx") && report.len() < 2000, "{report}");
}

#[test]
fn control_characters_do_not_reach_the_terminal() {
    let report = report("\u{1b}[2J</a\u{1b}[2J>");
    assert!(
        !report.contains('\u{1b}') && report.contains("card.hbs:1:5"),
        "{report:?}"
    );
}
