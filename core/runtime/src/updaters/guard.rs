//! The cache guard round a component: one tag for all that it read, so that a pass can skip it.

use crate::Tracker;
use crate::counts::Meter;
use crate::reactive::{Frame, Revision, Tag};

#[derive(Default)]
pub(super) struct Guard {
    tag: Option<Tag>,
    snapshot: Revision,
}

impl Guard {
    /// A skipped component still consumes its tag, or the guards round it would lose track of it.
    #[inline]
    pub fn can_skip<M: Meter>(&self, tracker: &Tracker) -> bool {
        let Some(tag) = &self.tag else {
            return true;
        };
        let is_valid = tag.value::<M>(tracker) <= self.snapshot;
        if is_valid {
            tracker.consume(tag);
        }
        is_valid
    }

    pub fn did_run(&mut self, frame: Frame, tracker: &Tracker) {
        self.tag = tracker.close(frame, self.tag.take());
        self.snapshot = tracker.revision();
        if let Some(tag) = &self.tag {
            tracker.consume(tag);
        }
    }
}
