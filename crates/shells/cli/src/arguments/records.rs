//! The options that write the results to files.

use std::path::PathBuf;

use clap::Args;

use super::values::ending_in;

#[derive(Args)]
#[command(next_help_heading = "Records")]
pub struct Records {
    /// Write one page that needs no other file, with the command, the hashes of the inputs, plots and traces
    #[arg(long, value_name = "FILE.html", value_parser = ending_in(&["html"]))]
    pub report: Option<PathBuf>,
    /// Write the results as JUnit's XML
    #[arg(long, value_name = "FILE")]
    pub junit: Option<PathBuf>,
    /// Write the warnings and failures as SARIF
    #[arg(long, value_name = "FILE")]
    pub sarif: Option<PathBuf>,
    /// Write the table of verdicts
    #[arg(long, value_name = "FILE.csv", value_parser = ending_in(&["csv"]))]
    pub table: Option<PathBuf>,
}

impl Records {
    pub fn are_wanted(&self) -> bool {
        [&self.report, &self.junit, &self.sarif, &self.table].iter().any(|path| path.is_some())
    }
}
