//! Random templates that read the state of `model`, and only names that are in scope.

use serde_json::{Value, json};

use super::{Choices, History};

const MAX_DEPTH: usize = 4;

/// A component may invoke those before it, so none recurses but `Tree`, which its data bounds.
const COMPONENTS: [(&str, &str); 4] = [
    ("Leaf", "leaf"),
    ("Tree", "tree"),
    ("Inner", "inner"),
    ("OuterBox", "outer-box"),
];

pub(super) fn root(choices: Choices, history: History) -> String {
    let mut writer = Writer::new(choices, history);
    let scope = Scope {
        app: "this",
        records: vec!["this".into()],
        values: vec!["this.n".into(), "this.picked".into()],
        components: vec!["this.widget".into()],
        invocable: COMPONENTS.len(),
        depth: 0,
    };
    let mut body = writer.body(&scope);
    // A DOM node can be in one place only, so this stands in no list or component.
    if history == History::Shown && writer.choices.one_in(4) {
        body += &writer.fill("{{#if $q}}{{this.slot}}{{/if}}", &scope);
    }
    body += &writer.body(&scope);
    match body.contains("in-element") {
        true => format!("{{{{this.left}}}}{body}{{{{this.right}}}}"),
        false => body,
    }
}

pub(super) fn components(choices: [Choices; 2], history: History) -> Value {
    let mut sources = json!({
        "Leaf": r#"<em ...attributes {{trace "leaf"}}>{{@v}}</em>"#,
        "Tree": r#"{{@r.t}}{{#each @r.kids key="id" as |kid|}}<s {{trace kid.t}}><Tree @r={{kid}} /></s>{{/each}}"#,
    });
    for (invocable, choices) in (2..).zip(choices) {
        let scope = Scope {
            app: "@app",
            records: vec!["@app".into(), "@r".into()],
            values: vec!["@v".into()],
            components: Vec::new(),
            invocable,
            depth: 1,
        };
        sources[COMPONENTS[invocable].0] = Writer::new(choices, history).body(&scope).into();
    }
    sources
}

/// The expressions in scope, by what they hold.
#[derive(Clone)]
struct Scope {
    app: &'static str,
    records: Vec<String>,
    values: Vec<String>,
    components: Vec<String>,
    /// How many of `COMPONENTS` may be invoked.
    invocable: usize,
    depth: usize,
}

impl Scope {
    fn is_in_component(&self) -> bool {
        self.app != "this"
    }

    fn with(&self, records: &[&str], values: &[&str]) -> Self {
        let mut scope = self.clone();
        scope
            .records
            .extend(records.iter().map(|&name| name.into()));
        scope.values.extend(values.iter().map(|&name| name.into()));
        scope
    }
}

struct Writer<'a> {
    choices: Choices<'a>,
    history: History,
    names: usize,
}

impl<'a> Writer<'a> {
    fn new(choices: Choices<'a>, history: History) -> Self {
        Self {
            choices,
            history,
            names: 0,
        }
    }

    /// Picks one of the patterns and fills in its placeholders.
    fn one_of(&mut self, patterns: &[&str], scope: &Scope) -> String {
        let pattern = self.choices.pick(patterns);
        self.fill(pattern, scope)
    }

    /// `$x` and `$y` are two fresh block parameters. `$1` to `$4` are bodies that can see them.
    fn fill(&mut self, pattern: &str, scope: &Scope) -> String {
        self.names += 1;
        let (x, y) = (format!("x{}", self.names), format!("y{}", self.names));
        let mut pieces = pattern.split('$');
        let mut source = pieces.next().unwrap_or_default().to_owned();
        for piece in pieces {
            let (placeholder, rest) = piece.split_at(1);
            let filling = match placeholder {
                "x" => x.clone(),
                "y" => y.clone(),
                "a" => scope.app.into(),
                "r" => self.innermost(&scope.records),
                "v" => self.value(scope),
                "q" => self.condition(scope),
                "t" => self.attributes(scope),
                "g" => self.fill("@app={{$a}} @r={{$r}} @v={{$v}}", scope),
                "h" => self.fill("app=$a r=$r v=$v", scope),
                "e" => self.one_of(&["", "{{else}}$b", "{{else if $q}}$b{{else}}$b"], scope),
                "b" => self.body(scope),
                "1" => self.body(&scope.with(&[&x], &[&y])),
                "2" => self.body(&scope.with(&[], &[&x, &y])),
                "3" => {
                    let (record, value) = (format!("{x}.r"), format!("{x}.v"));
                    self.body(&scope.with(&[&record], &[&value]))
                }
                "4" => {
                    let mut scope = scope.clone();
                    scope.components.push(x.clone());
                    self.body(&scope)
                }
                _ => unreachable!("no placeholder ${placeholder}"),
            };
            // Ember shows nothing for `{{(concat a)}}`, which would test little.
            let call = filling
                .strip_prefix('(')
                .and_then(|call| call.strip_suffix(')'));
            source += call.filter(|_| source.ends_with("{{")).unwrap_or(&filling);
            source += rest;
        }
        source
    }

    fn innermost(&mut self, names: &[String]) -> String {
        match self.choices.one_in(3) {
            true => self.choices.pick(names),
            false => names[names.len() - 1].clone(),
        }
    }

    fn body(&mut self, scope: &Scope) -> String {
        let mut inner = scope.clone();
        inner.depth += 1;
        let count = self.choices.pick(&[1, 1, 1, 2, 2, 2, 3, 0]);
        (0..count).map(|_| self.statement(&inner)).collect()
    }

    fn statement(&mut self, scope: &Scope) -> String {
        let kinds = if scope.depth < MAX_DEPTH { 16 } else { 4 };
        match self.choices.below(kinds) {
            2 | 4 if scope.is_in_component() => self.one_of(YIELDS, scope),
            0..4 => self.one_of(CONTENT, scope),
            4..8 => self.one_of(ELEMENTS, scope),
            8..13 => self.one_of(BLOCKS, scope),
            13 if self.history == History::Shown => self.one_of(HISTORICAL, scope),
            _ => self.invocation(scope),
        }
    }

    fn invocation(&mut self, scope: &Scope) -> String {
        let (tag, name) = self.choices.pick(&COMPONENTS[..scope.invocable]);
        let pattern = if !scope.components.is_empty() && self.choices.one_in(2) {
            let value = self.innermost(&scope.components);
            self.choices
                .pick(DYNAMIC_INVOCATIONS)
                .replace("VALUE", &value)
        } else {
            let pattern = self.choices.pick(INVOCATIONS);
            pattern.replace("TAG", tag).replace("NAME", name)
        };
        self.fill(&pattern, scope)
    }

    fn attributes(&mut self, scope: &Scope) -> String {
        let mut source = String::new();
        for patterns in ATTRIBUTES {
            if self.choices.one_in(3) {
                source = source + " " + &self.one_of(patterns, scope);
            }
            if scope.is_in_component() && !source.contains("...") && self.choices.one_in(6) {
                source += " ...attributes";
            }
        }
        source
    }

    fn value(&mut self, scope: &Scope) -> String {
        match self.choices.below(4) {
            0 | 1 => self.fill("$r.t", scope),
            2 => self.innermost(&scope.values),
            _ => self.one_of(VALUES, scope),
        }
    }

    fn condition(&mut self, scope: &Scope) -> String {
        let conditions = ["$r.on", "$r.on", "$v", "$r.kids", "$r.c", "(not $r.on)"];
        self.one_of(&conditions, scope)
    }
}

const VALUES: &[&str] = &[
    "$r.id",
    "$r.tags.length",
    "$r.dict.p",
    "$r.missing.deeper",
    "(get $r.dict $v)",
    "(get $r.tags 0)",
    "(get $r \"kids.0.t\")",
    "(concat $v \"-\" $v)",
    "(concat \"k\" 1)",
    "(upper $v)",
    "($a.helper $v)",
    "(if $q $v $v)",
    "(unless $q $v)",
    "(eq $v $v)",
    "(neq $r.id $a.id)",
    "(and $v $v)",
    "(or $v $v)",
    "(gt $v $v)",
    "(lte $r.id 3)",
    "(readonly $r.t)",
    "(get (hash k=$v) \"k\")",
    "\"s\"",
    "7",
    "null",
];

const CONTENT: &[&str] = &[
    "{{$v}}",
    "{{$v}}",
    "{{$r.c}}",
    "{{$r.c}}",
    "text",
    " &amp; ",
    "<!-- note -->",
    "{{{$r.t}}}",
    "{{if $q $r.c $v}}",
    "{{upper $v}}",
    "{{$a.helper $v}}",
    "<br {{trace $v}}>",
];

const YIELDS: &[&str] = &[
    "{{yield $r $v}}",
    "{{yield $r $v}}",
    "{{yield $r $v to=\"side\"}}",
    "{{yield to=\"inverse\"}}",
    "{{if (has-block) (has-block-params) (has-block \"side\")}}",
];

const ELEMENTS: &[&str] = &[
    "<div$t>$b</div>",
    "<b$t>$b</b>",
    "<a href={{$v}}$t>$b</a>",
    "<button disabled={{$q}}$t>$b</button>",
    "<input type=\"checkbox\" checked={{$r.on}}>",
    "<textarea value={{$v}}></textarea>",
    "<svg viewBox={{$v}}><foreignObject$t>$b</foreignObject>{{#if $q}}<clipPath id={{$v}} />{{/if}}</svg>",
];

const ATTRIBUTES: &[&[&str]] = &[
    &[
        "{{trace $v}}",
        "{{trace $v}} {{trace $r.id}}",
        "{{(if $q (modifier \"trace\" $v) (modifier \"trace\" \"no\"))}}",
    ],
    &["class=\"k\"", "class={{$v}}", "class=\"k {{$v}}\""],
    &[
        "title={{$v}}",
        "data-v={{$v}}",
        "data-v=\"{{$v}}{{$v}}\"",
        "hidden={{$v}}",
        "title=\"k\"",
    ],
    &[
        "{{on \"click\" $a.bump}}",
        "{{on \"click\" (fn $a.pick $v)}}",
        "{{on \"click\" (fn $a.pick $v) capture=true}}",
        "{{on \"click\" (fn (mut $a.picked) $v) once=true}}",
    ],
];

const BLOCKS: &[&str] = &[
    "{{#if $q}}$b$e{{/if}}",
    "{{#if $q}}$b$e{{/if}}",
    "{{#unless $q}}$b$e{{/unless}}",
    "{{#each $r.kids as |$x $y|}}$1$e{{/each}}",
    "{{#each $r.kids key=\"id\" as |$x $y|}}$1$e{{/each}}",
    "{{#each $r.kids key=\"@index\" as |$x $y|}}$1{{/each}}",
    "{{#each $r.tags as |$x $y|}}$2$e{{/each}}",
    "{{#each (array $v $v) as |$x $y|}}$2{{/each}}",
    "{{#each-in $r.dict as |$x $y|}}$2$e{{/each-in}}",
    "{{#each-in $r.dict key=\"@key\" as |$x $y|}}$2{{/each-in}}",
    "{{#each-in (hash j=$v k=$v) as |$x $y|}}$2{{/each-in}}",
    "{{#each (if $q $r.kids $a.kids) key=\"t\" as |$x $y|}}$1{{/each}}",
    "{{#let (if $q $r $a) $v as |$x $y|}}$1{{/let}}",
    "{{#let $r $v as |$x $y|}}$1{{/let}}",
    "{{#let (hash r=$r v=$v) as |$x|}}$3{{/let}}",
    "{{#let (helper $a.helper $v) as |$x|}}{{$x}}{{/let}}",
];

/// What these render depends on the order of earlier writes.
const HISTORICAL: &[&str] = &[
    "{{unbound $r.t}}",
    "{{#each-in $r.tags as |$x $y|}}$2$e{{/each-in}}",
    "{{#let (unbound $r) $v as |$x $y|}}$1{{/let}}",
    "{{$r.tags}}{{concat $r.tags}}",
    "<i data-v={{$r.tags}} title={{$r.tags}} class=\"{{$r.tags}} k\" {{trace $r.tags}}></i>",
    "<i {{(if $q (modifier \"trace\" \"maybe\"))}}$t></i>",
    "<input value={{$v}}$t>",
    "{{#in-element $a.left insertBefore=null}}<q$t>{{$v}}</q>{{/in-element}}",
    "{{#in-element (if $q $a.left $a.right) insertBefore=null}}{{#if $q}}<q$t></q>{{/if}}{{$r.c}}{{/in-element}}",
];

const INVOCATIONS: &[&str] = &[
    "<TAG $g$t />",
    "<TAG $g$t as |$x $y|>$1</TAG>",
    "<TAG $g><:side as |$x $y|>$1</:side><:default>$b</:default></TAG>",
    "{{NAME $h}}",
    "{{#NAME $h as |$x $y|}}$1$e{{/NAME}}",
    "{{component (if $q \"NAME\" \"leaf\") $h}}",
    "{{#let (component \"NAME\" $h) as |$x|}}{{$x}}$4{{/let}}",
];

const DYNAMIC_INVOCATIONS: &[&str] = &[
    "<VALUE $g$t />",
    "<VALUE $g as |$x $y|>$1</VALUE>",
    "{{#component VALUE $h as |$x $y|}}$1{{/component}}",
    "{{#let (component VALUE $h) as |$x|}}<$x @v={{$v}} />{{/let}}",
];
