//! Applies an op to tracked state. An error is a sentence about the path or the index at fault.

use alloc::format;
use alloc::rc::Rc;
use alloc::string::String;
use alloc::vec::Vec;

use super::Op;
use crate::{Array, Object, Tracker, Value};

/// Gives the element of a click, which is no write.
pub(super) fn write(
    state: &Rc<Object>,
    op: Op<Value>,
    tracker: &Tracker,
) -> Result<Option<usize>, String> {
    match op {
        Op::Set { path, value } => set(state, &path, value, tracker)?,
        Op::Insert { path, at, values } => edit(state, &path, tracker, |array| {
            array.splice(at..at, values, tracker).ok()
        })?,
        Op::Remove { path, at, count } => edit(state, &path, tracker, |array| {
            array
                .splice(at..at.checked_add(count)?, Vec::new(), tracker)
                .ok()
        })?,
        Op::Swap { path, at, with } => {
            edit(state, &path, tracker, |array| {
                array.swap(at, with, tracker).ok()
            })?;
        }
        // One splice, so that a move which changes nothing dirties nothing.
        Op::Move { path, from, to } => edit(state, &path, tracker, |array| {
            let range = from.min(to)..from.max(to).checked_add(1)?;
            let mut items = array.items(tracker).get(range.clone())?.to_vec();
            if from < to {
                items.rotate_left(1);
            } else {
                items.rotate_right(1);
            }
            array.splice(range, items, tracker).ok()
        })?,
        Op::Click(element) => return Ok(Some(element)),
    }
    Ok(None)
}

pub(super) fn set(
    state: &Rc<Object>,
    path: &str,
    value: Value,
    tracker: &Tracker,
) -> Result<(), String> {
    let Some((parent_path, key)) = path.rsplit_once('.') else {
        state.set(path, value, tracker);
        return Ok(());
    };
    let parent = Value::from(state.clone()).get_path(parent_path, tracker);
    parent.set(key, value, tracker).map_err(|_| match &parent {
        Value::Array(array) => format!(
            "cannot set `{path}`: {}",
            out_of_range(parent_path, array, tracker)
        ),
        _ => format!(
            "cannot set `{path}`: {}",
            mistyped(state, parent_path, "an object or an array", tracker)
        ),
    })
}

/// `change` gives nothing if an index is out of range.
fn edit(
    state: &Rc<Object>,
    path: &str,
    tracker: &Tracker,
    change: impl FnOnce(&Array) -> Option<()>,
) -> Result<(), String> {
    match Value::from(state.clone()).get_path(path, tracker) {
        Value::Array(array) => change(&array).ok_or_else(|| out_of_range(path, &array, tracker)),
        _ => Err(mistyped(state, path, "an array", tracker)),
    }
}

fn out_of_range(path: &str, array: &Array, tracker: &Tracker) -> String {
    let length = array.len(tracker);
    format!("an index is out of range for `{path}`, whose length is {length}")
}

/// Blames the first part of the path that is undefined, which is likely misspelt, or else all of it.
fn mistyped(state: &Rc<Object>, path: &str, expected: &str, tracker: &Tracker) -> String {
    let (mut value, mut end) = (Value::from(state.clone()), 0);
    for key in path.split('.') {
        value = value.get(key, tracker);
        end += key.len();
        if matches!(value, Value::Undefined) {
            return format!("the state has no `{}`", &path[..end]);
        }
        end += 1;
    }
    format!("`{path}` is {}, not {expected}", value.type_name())
}
