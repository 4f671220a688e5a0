//! The wire reader on blocks that no compiler would write.

use planlab_core::syntax::precompile;
use planlab_core::wire::Template;
use serde_json::json;

#[test]
fn a_malformed_statement_names_its_place() {
    for (statements, place, words) in [
        ("[1,[30,2]]", "[0][1][1]", "symbol 2 is not in the table"),
        ("[1,[35,1]]", "[0][1][1]", "upvar 1 is not in the table"),
        ("[1,[30,-1]]", "[0][1][1]", "found -1"),
        ("[1,[32,0]]", "[0][1]", "loose mode"),
        ("[1,[29,[]]]", "[0][1][1]", "at least one"),
        ("[1,[48,[31,0]]]", "[0][1][1][0]", "expected 30"),
        ("[1,[50,'a',3,null,null]]", "[0][1][2]", "0 (component)"),
        (
            "[1,[28,[37,0],null,[['a'],[]]]]",
            "[0][1][3][1]",
            "one value for each",
        ),
        ("[1,{}]", "[0][1]", "found an object"),
        ("[1]", "[0]", "[opcode, expression]"),
        ("[99]", "[0][0]", "opcode of a statement"),
        ("'a'", "[0]", "a statement"),
        ("[10,4],[12],[13]", "[0][1]", "short name below 4"),
        ("[10,0],[12]", "", "never closed"),
        ("[10,0],[13]", "[1]", "ended with [12]"),
        ("[12]", "[0]", "no tag is open"),
        ("[14,0,'a']", "[0]", "opened with 10"),
        ("[10,0],[17,1],[12],[13]", "[1]", "opened with 11"),
        (
            "[10,0],[12],[41,true,[[[13]],[]],null]",
            "[2][2][0][0]",
            "no element of this block",
        ),
        ("[44,[1],[[],[0]]]", "[0][2][1][0]", "`this`"),
        (
            "[8,[39,0],[[1,'a']],null,null]",
            "[0][2][0]",
            "component's attributes",
        ),
        (
            "[8,[39,0],null,[['a'],[1]],null]",
            "[0][3][0][0]",
            "starts with @",
        ),
    ] {
        let text = format!("[[{statements}],['x'],['y']]").replace('\'', "\"");
        let error = Template::from_json(&text).unwrap_err();
        assert_eq!(error.place, format!("block[0]{place}"), "{text}: {error}");
        assert!(error.problem.contains(words), "{text}: {error}");
    }
}

#[test]
fn broken_json_names_its_line_and_column() {
    for text in ["[[],\n [,]]", "[[],[],[]]\n x"] {
        let error = Template::from_json(text).unwrap_err();
        assert!(error.place.starts_with("line 2 column "), "{error}");
    }
}

#[test]
fn the_whole_result_of_embers_precompile_is_read() {
    let template = precompile("<p>{{@a}} \\\"[[</p>").unwrap();
    let result = json!({"id": null, "block": template.to_json(), "isStrictMode": false});
    assert_eq!(
        Template::from_json(&format!("\u{feff}{result:#}\r\n")),
        Ok(template)
    );
}
