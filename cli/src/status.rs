//! Tells the user why a command ends with the status that it does.

use planlab_browser_runner::{BrowserError, TargetError};
use planlab_contestants::SpecError;
use planlab_reports::plain;
use planlab_rounds::Decision;
pub use planlab_rounds::Status;

use crate::console;

/// Prints an error that ended a command.
pub fn explain(error: &anyhow::Error) -> Status {
    if matches!(error.downcast_ref(), Some(BrowserError::Interrupted))
        || matches!(
            error.downcast_ref(),
            Some(SpecError::Own(TargetError::Interrupted))
        )
    {
        return Status::Interrupted;
    }
    console::note(format_args!("error: {}", console::describe(error)));
    Status::BadInput
}

/// Prints what stands in the way of success.
pub fn announce(decision: Decision) -> Status {
    for reason in &decision.reasons {
        console::note(plain(reason));
    }
    decision.status
}
