//! A rendered plan as nested boxes, read from the one-line form `[leaf call[block[leaf - -]]]`.

use planlab_rounds::PlanPicture;
use plotters::prelude::*;
use plotters::style::text_anchor::HPos;

use super::{Plot, WIDTH, colour, label};
use crate::error::Error;
use crate::text::plain;

const LEVEL: i32 = 28;
/// Past this many, a slot would be under two pixels wide.
const MOST_SLOTS: usize = 280;
const HOLE: &str = "-";
/// A filled slot is this many holes wide, to have room for its name.
const FILLED_WIDTH: usize = 3;

struct Slot<'a> {
    kind: &'a str,
    depth: i32,
    /// From the left edge, in holes' widths.
    start: usize,
    end: usize,
}

/// The first slots of an instance, and whether it has more.
fn slots(instance: &str) -> (Vec<Slot<'_>>, bool) {
    let (mut slots, mut open, mut at) = (Vec::<Slot>::new(), Vec::<usize>::new(), 0);
    let mut tokens = instance
        .trim_start_matches('[')
        .split_inclusive(['[', ']', ' ']);
    while slots.len() < MOST_SLOTS
        && let Some(token) = tokens.next()
    {
        let kind = token.trim_end_matches(['[', ']', ' ']);
        let opens = token.ends_with('[');
        if opens || !kind.is_empty() {
            let end = at + if kind == HOLE { 1 } else { FILLED_WIDTH };
            for &parent in &open {
                slots[parent].end = end;
            }
            slots.push(Slot {
                kind,
                depth: open.len() as i32,
                start: at,
                end,
            });
            if opens {
                open.push(slots.len() - 1)
            } else {
                at = end
            }
        }
        if token.ends_with(']')
            && let Some(closed) = open.pop()
        {
            at = at.max(slots[closed].end);
        }
    }
    (slots, tokens.any(|token| token != "]"))
}

pub(super) fn source(picture: &PlanPicture) -> String {
    picture
        .template
        .lines()
        .map(plain)
        .collect::<Vec<_>>()
        .join("\n")
}

pub(super) fn draw(workload: &str, picture: &PlanPicture) -> Result<Plot, Error> {
    let (slots, is_cut) = slots(&picture.instance);
    let holes = slots.iter().filter(|slot| slot.kind == HOLE).count();
    let levels = slots.iter().map(|slot| slot.depth + 1).max().unwrap_or(1);
    let width = slots.iter().map(|slot| slot.end).max().unwrap_or(1);
    let x = |at: usize| (at * (WIDTH as usize - 2) / width) as i32 + 1;

    let which = if is_cut { "its first" } else { "its" };
    let title = format!(
        "{workload}: {holes} of {which} {} slots are empty",
        slots.len()
    );
    let plot = Plot::draw(&title, (levels * LEVEL) as u32 + 2, |area| {
        for slot in &slots {
            let (left, right, top) = (x(slot.start), x(slot.end) - 1, slot.depth * LEVEL + 1);
            let corners = [(left, top), (right, top + LEVEL - 4)];
            if slot.kind != HOLE {
                area.draw(&Rectangle::new(corners, colour(0).mix(0.35).filled()))?;
                if right - left > slot.kind.len() as i32 * 6 {
                    label(
                        area,
                        slot.kind,
                        (left.midpoint(right), top + LEVEL / 2 - 2),
                        HPos::Center,
                    )?;
                }
            }
            area.draw(&Rectangle::new(corners, BLACK.mix(0.5)))?;
        }
        Ok(())
    })?;
    Ok(Plot {
        source: Some(source(picture)),
        ..plot
    })
}

#[cfg(test)]
mod tests {
    #[test]
    fn a_slot_spans_those_nested_in_it() {
        let (slots, is_cut) = super::slots("[leaf call[block[leaf - -]] list[] -]");
        let found: Vec<_> = slots
            .iter()
            .map(|it| (it.kind, it.depth, it.start..it.end))
            .collect();
        let expected = [
            ("leaf", 0, 0..3),
            ("call", 0, 3..8),
            ("block", 1, 3..8),
            ("leaf", 2, 3..6),
            ("-", 2, 6..7),
            ("-", 2, 7..8),
            ("list", 0, 8..11),
            ("-", 0, 11..12),
        ];
        assert_eq!((found, is_cut), (expected.to_vec(), false));
    }
}
