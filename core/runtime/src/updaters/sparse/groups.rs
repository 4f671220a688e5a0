//! An instance with more slots than its word has bits keeps them in a tree of groups.

use alloc::vec;
use alloc::vec::Vec;

use super::{InstanceId, Position, Record, Slot, Sparse};
use crate::counts::Meter;
use crate::program::{NONE, PlanId};

pub(super) const WIDTH: usize = u32::BITS as usize;
const GROUP: PlanId = NONE - 1;

impl<M: Meter> Sparse<M> {
    /// Replaces the closing instance's slots with one for each `WIDTH` of them.
    #[cold]
    pub(super) fn gather_into_groups(&mut self, id: InstanceId, first_slot: usize) {
        let mut groups = Vec::new();
        // From the end, so that splitting a group off moves no other slot.
        for index in (0..(self.open_slots.len() - first_slot).div_ceil(WIDTH)).rev() {
            let group = self.create(
                GROUP,
                self.instances[id].block,
                Some(id),
                Position(index as u32),
            );
            let slots = self.open_slots.split_off(first_slot + index * WIDTH);
            for (index, slot) in (0..).map(Position).zip(&slots) {
                match slot.record {
                    Record::Empty | Record::Leaf(_) => {
                        self.subscriptions.readdress(slot.inputs, (group, index))
                    }
                    Record::Nested(child) | Record::Block(child) | Record::List(child) => {
                        let child = &mut self.instances[child];
                        (child.parent, child.slot) = (Some(group), index);
                    }
                }
            }
            self.instances[group].slots = slots.into();
            groups.push(group);
        }
        while let Some(group) = groups.pop() {
            self.open_slots.push(Slot {
                record: Record::Nested(group),
                inputs: None,
            });
        }
    }

    /// The slots as the plan numbers them.
    pub(super) fn ungrouped(&self, id: InstanceId) -> Vec<&Slot> {
        let slots = self.instances[id].slots.iter();
        slots
            .flat_map(|slot| match slot.record {
                Record::Nested(group) if self.instances[group].plan == GROUP => {
                    self.ungrouped(group)
                }
                _ => vec![slot],
            })
            .collect()
    }
}
