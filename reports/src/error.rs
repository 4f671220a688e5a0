//! What can go wrong in drawing a report.

#[derive(Debug, thiserror::Error)]
pub enum Error {
    #[error("cannot draw the report: {0}")]
    Draw(String),
}
