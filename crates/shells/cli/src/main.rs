//! The `fusee` program.

use std::process::ExitCode;

fn main() -> ExitCode {
    let no_cluster = |_: &str| Err("--cluster needs Dask, so use the `fusee` command of the Python package".into());
    fusee_cli::main(&std::env::args_os().collect::<Vec<_>>(), &no_cluster).into()
}
