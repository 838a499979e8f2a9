//! `cargo xtask`.

mod bench;
mod cases;
mod fuzz;
mod inputs;
mod mutation;

use clap::Parser;

#[derive(Parser)]
#[command(name = "cargo xtask")]
enum Task {
    /// Time every verb on every language through each interface, on inputs of three sizes
    Bench(bench::Options),
    /// Give mutated files to every reader, and keep those that make it panic, hang or grow
    Fuzz(fuzz::Options),
}

fn main() -> anyhow::Result<()> {
    match Task::parse() {
        Task::Bench(options) => bench::run(&options),
        Task::Fuzz(options) => fuzz::run(&options),
    }
}
