//! rere-benchmark's database monitor with a chat, which two workers feed.

use alloc::rc::Rc;
use alloc::string::String;
use alloc::vec;
use alloc::vec::Vec;

use planlab_runtime::{Array, Error, Object, Tracker, Value};

use super::Class;

pub struct Dbmon {
    databases: Rc<Array>,
    chats: Rc<Array>,
    chats_kept: usize,
    database: Class<4>,
    query: Class<3>,
    chat: Class<2>,
}

#[derive(Clone, Debug, Default)]
pub struct Query {
    /// Nothing in a slot where no query runs.
    pub elapsed: Option<f64>,
    pub waiting: bool,
    pub text: String,
}

impl Dbmon {
    pub fn new(chats_kept: usize) -> Self {
        Self {
            databases: Array::new(Vec::new()),
            chats: Array::new(Vec::new()),
            chats_kept,
            database: Class::new(["name", "countClass", "queries", "topFive"]),
            query: Class::new(["elapsed", "waiting", "text"]),
            chat: Class::new(["author", "message"]),
        }
    }

    /// The root template's `this`.
    pub fn this(&self) -> Value {
        let lists = [("databases", &self.databases), ("chats", &self.chats)];
        Object::new(lists.map(|(key, list)| (key, list.clone().into()))).into()
    }

    /// Replaces the row of this name, or appends it.
    pub fn update_database(
        &self,
        name: &str,
        count_class: &str,
        queries: impl IntoIterator<Item = Query>,
        tracker: &Tracker,
    ) -> Result<(), Error> {
        let query = |Query {
                         elapsed,
                         waiting,
                         text,
                     }| {
            let elapsed = elapsed.map_or(Value::Null, Value::from);
            self.query.create([elapsed, waiting.into(), text.into()])
        };
        let queries: Vec<Value> = queries.into_iter().map(query).collect();
        let top_five = Array::new(queries.iter().take(5).cloned().collect());
        let queries = Array::new(queries);
        let row = [
            name.into(),
            count_class.into(),
            queries.into(),
            top_five.into(),
        ];
        let row = self.database.create(row);

        let is_named = |row: &Value| row.get("name", tracker).as_str() == Some(name);
        let position = self.databases.items(tracker).iter().position(is_named);
        match position {
            Some(position) => self.databases.set(position, row, tracker)?,
            None => self.databases.extend(vec![row], tracker),
        }
        Ok(())
    }

    /// Appends a message, and drops the oldest beyond those kept.
    pub fn add_chat(&self, author: &str, message: &str, tracker: &Tracker) -> Result<(), Error> {
        let chat = self.chat.create([author.into(), message.into()]);
        self.chats.extend(vec![chat], tracker);
        let surplus = self.chats.len(tracker).saturating_sub(self.chats_kept);
        self.chats.splice(0..surplus, Vec::new(), tracker)
    }
}
