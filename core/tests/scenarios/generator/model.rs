//! Random state, and random writes that are valid for it.
//!
//! The state is a tree of records, each with `id`, `on`, `t` (a primitive), `c` (any content),
//! `tags`, `dict` and `kids`. The root has a few more keys.

use serde_json::{Value, json};

use super::Choices;

pub struct Model {
    state: Value,
    next_id: usize,
}

impl Model {
    pub(super) fn new(choices: &mut Choices) -> Self {
        let mut model = Self {
            state: json!({
                "n": 0,
                "picked": null,
                "bump": {"$increment": "n"},
                "pick": {"$assign": "picked"},
                "left": {"$node": "<aside></aside>"},
                "right": {"$node": "<nav><hr></nav>"},
            }),
            next_id: 0,
        };
        for key in [
            "widget", "helper", "slot", "id", "on", "t", "c", "tags", "dict", "kids",
        ] {
            model.state[key] = model.value_for(key, choices, 0);
        }
        model
    }

    pub fn state(&self) -> &Value {
        &self.state
    }

    /// Makes one random write to the state, and gives it as an op.
    pub(super) fn write(&mut self, choices: &mut Choices) -> Value {
        let (mut record, mut depth) = (String::new(), 0);
        while let kids @ 1.. = self.list(&format!("{record}kids")).len()
            && choices.one_in(2)
        {
            record += &format!("kids.{}.", choices.below(kids));
            depth += 1;
        }
        match choices.below(12) {
            0..5 => {
                let key = choices.pick(&["t", "on", "on", "c", "c", "id", "tags", "dict", "kids"]);
                let value = self.value_for(key, choices, depth);
                self.set(format!("{record}{key}"), value)
            }
            5 => {
                let key = choices.pick(&["widget", "helper", "slot"]);
                let value = self.value_for(key, choices, 0);
                self.set(key.into(), value)
            }
            6 => self.set(format!("{record}dict.{}", dict_key(choices)), word(choices)),
            7 | 8 => self.edit_list(format!("{record}tags"), choices, |_, c| primitive(c)),
            _ => self.edit_list(format!("{record}kids"), choices, |model, choices| {
                model.record(choices, depth + 1)
            }),
        }
    }

    fn edit_list(
        &mut self,
        path: String,
        choices: &mut Choices,
        mut item: impl FnMut(&mut Self, &mut Choices) -> Value,
    ) -> Value {
        let length = self.list(&path).len();
        let kind = if length == 0 { 0 } else { choices.below(5) };
        if kind == 0 {
            let at = choices.below(length + 1);
            let values: Vec<_> = (0..=choices.below(2))
                .map(|_| item(self, choices))
                .collect();
            self.list(&path).splice(at..at, values.clone());
            return json!({"insert": path, "at": at, "values": values});
        }
        let (at, other) = (choices.below(length), choices.below(length));
        let list = self.list(&path);
        match kind {
            1 => {
                let count = other.min(length - at);
                list.drain(at..at + count);
                json!({"remove": path, "at": at, "count": count})
            }
            2 => {
                list.swap(at, other);
                json!({"swap": path, "at": at, "with": other})
            }
            3 => {
                let moved = list.remove(at);
                list.insert(other, moved);
                json!({"move": path, "from": at, "to": other})
            }
            _ => {
                let value = item(self, choices);
                self.set(format!("{path}.{at}"), value)
            }
        }
    }

    fn set(&mut self, path: String, value: Value) -> Value {
        *self.at(&path) = value.clone();
        json!({"set": path, "to": value})
    }

    fn list(&mut self, path: &str) -> &mut Vec<Value> {
        self.at(path).as_array_mut().expect("a list")
    }

    fn at(&mut self, path: &str) -> &mut Value {
        path.split('.')
            .fold(&mut self.state, |value, key| match value {
                Value::Array(items) => &mut items[key.parse::<usize>().expect("an index")],
                object => &mut object[key],
            })
    }

    fn record(&mut self, choices: &mut Choices, depth: usize) -> Value {
        let keys = ["id", "on", "t", "c", "tags", "dict", "kids"];
        let entry = |key| (key, self.value_for(key, choices, depth));
        keys.into_iter().map(entry).collect()
    }

    fn value_for(&mut self, key: &str, choices: &mut Choices, depth: usize) -> Value {
        match key {
            "id" if choices.one_in(4) => json!(choices.below(self.next_id + 1)),
            "id" => {
                self.next_id += 1;
                json!(self.next_id)
            }
            "on" => json!(!choices.one_in(2)),
            // Never in a list: the oracle would append it as a hole.
            "t" | "c" if choices.one_in(12) => json!({"$undefined": true}),
            "t" => primitive(choices),
            "c" if choices.one_in(2) => choices.pick(&[
                json!({"$safe": "<u>s</u>"}),
                json!({"$safe": "t<u>1</u><u>2</u>"}),
                json!({"$safe": ""}),
                json!({"$component": "Leaf"}),
                json!({"$helper": "upper"}),
                json!([1, "a"]),
                json!([]),
            ]),
            "c" => primitive(choices),
            "tags" => (0..choices.below(4)).map(|_| primitive(choices)).collect(),
            "dict" => (0..choices.below(3))
                .map(|_| (dict_key(choices), word(choices)))
                .collect(),
            "kids" => (0..choices.below([5, 3, 1][depth.min(2)]))
                .map(|_| self.record(choices, depth + 1))
                .collect(),
            "slot" => choices.pick(&[
                json!("text"),
                json!({"$node": "<dfn><u>n</u></dfn>"}),
                json!({"$node": "bare"}),
                json!({"$fragment": "<dfn>1</dfn>2"}),
                json!({"$fragment": ""}),
            ]),
            "widget" if choices.one_in(5) => Value::Null,
            "widget" => json!({"$component": choices.pick(&["Leaf", "Inner", "OuterBox"])}),
            _ => json!({"$helper": choices.pick(&["upper", "not"])}),
        }
    }
}

fn dict_key(choices: &mut Choices) -> &'static str {
    choices.pick(&["p", "q", "ant", "2", "1"])
}

fn word(choices: &mut Choices) -> Value {
    json!(choices.pick(&["ant", "bee", "cow", "", "a<b", "x&\"y", "p", "1", "é😀"]))
}

fn primitive(choices: &mut Choices) -> Value {
    if !choices.one_in(3) {
        return word(choices);
    }
    choices.pick(&[
        json!(0),
        json!(1),
        json!(-2.5),
        json!(true),
        json!(false),
        json!(null),
        json!("javascript:x"),
    ])
}
