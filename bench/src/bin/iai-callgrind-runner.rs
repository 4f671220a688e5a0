//! iai-callgrind looks for a program of this name in the package, so nobody has to install it.

fn main() -> anyhow::Result<()> {
    iai_callgrind_runner::runner::run()
}
