//! Results go to stdout and everything else to stderr. A reader that has gone is no error.

use std::fmt::Display;
use std::io::{self, ErrorKind, IsTerminal, Write};

use anyhow::Context;

pub fn print(text: &str) -> anyhow::Result<()> {
    let mut stdout = io::stdout().lock();
    match stdout
        .write_all(text.as_bytes())
        .and_then(|()| stdout.flush())
    {
        Err(error) if error.kind() == ErrorKind::BrokenPipe => Ok(()),
        written => written.context("cannot write to standard output"),
    }
}

/// Messages quote files and pages, which must not be able to steer the terminal.
pub fn note(message: impl Display) {
    let is_unsafe = |c: char| c.is_control() && !matches!(c, '\n' | '\t');
    let _ = writeln!(
        io::stderr(),
        "{}",
        message.to_string().replace(is_unsafe, " ")
    );
}

/// The error and its causes. Many errors quote their cause already, and it is not said twice.
pub fn describe(error: &anyhow::Error) -> String {
    error
        .chain()
        .skip(1)
        .map(ToString::to_string)
        .fold(error.to_string(), |message, cause| {
            if message.contains(&cause) {
                message
            } else {
                format!("{message}: {cause}")
            }
        })
}

pub fn wants_colour() -> bool {
    io::stdout().is_terminal() && std::env::var_os("NO_COLOR").is_none_or(|value| value.is_empty())
}
