//! `planlab completions`: a script that teaches a shell the commands and flags.

use clap::CommandFactory;
use clap_complete::Shell;

use crate::status::Status;
use crate::{Cli, console};

const EXAMPLES: &str = "\
Examples:
  source <(planlab completions bash)
  planlab completions fish > ~/.config/fish/completions/planlab.fish";

/// Print a shell's completion script
#[derive(clap::Args)]
#[command(after_help = EXAMPLES)]
pub struct Args {
    shell: Shell,
}

pub fn run(args: &Args) -> anyhow::Result<Status> {
    let mut script = Vec::new();
    clap_complete::generate(args.shell, &mut Cli::command(), "planlab", &mut script);
    console::print(&String::from_utf8(script)?)?;
    Ok(Status::Done)
}
