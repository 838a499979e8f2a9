//! The arguments about requirements.

use std::path::PathBuf;

use clap::{Args, ValueEnum};
use fusee::{Reading, RequirementOptions, Task};

use super::{Records, Traces, setting};

#[derive(Args)]
pub struct Options {
    /// Requirements: the length of a step, such as 10ms, which gives their units a meaning
    #[arg(long, global = true, value_name = "TIME")]
    tick: Option<String>,
    /// Requirements: what a name stands for in the design or the log
    #[arg(long, global = true, value_name = "NAME=EXPRESSION", value_parser = setting)]
    map: Vec<(String, String)>,
    /// Requirements in a spreadsheet: the column of id, text, parent, project or rationale
    #[arg(long = "column", global = true, value_name = "FIELD=COLUMN", value_parser = setting)]
    columns: Vec<(String, String)>,
}

#[derive(Args)]
pub struct Monitor {
    /// A .json, .fretish or .csv file
    #[arg(required_unless_present = "queries")]
    pub requirements: Option<PathBuf>,
    /// A sentence, or a formula of LTL
    #[arg(short, long = "query", value_name = "TEXT", allow_hyphen_values = true)]
    queries: Vec<String>,
    /// Logs as .csv, traces as .json, or - for standard input
    #[arg(long = "trace", value_name = "FILE", required = true, num_args = 1..)]
    logs: Vec<PathBuf>,
    /// Evaluate only the requirements with these numbers
    #[arg(long, value_name = "N,...", value_delimiter = ',')]
    only: Vec<usize>,
    /// Give the value at every step
    #[arg(long, value_name = "READING")]
    steps: Option<Direction>,
    /// Carry values forward through empty cells
    #[arg(long)]
    hold: bool,
    #[command(flatten)]
    pub traces: Traces,
    #[command(flatten)]
    pub records: Records,
}

#[derive(Clone, Copy, ValueEnum)]
enum Direction {
    /// The verdict on the trace from that step on
    Future,
    /// The verdict on the trace up to that step
    Past,
}

impl Options {
    pub fn with(&self, monitor: Option<&Monitor>) -> RequirementOptions {
        let hold = monitor.is_some_and(|monitor| monitor.hold);
        RequirementOptions { tick: self.tick.clone(), map: self.map.clone(), columns: self.columns.clone(), hold }
    }
}

impl Monitor {
    pub fn task(&self) -> Task {
        let steps = self.steps.map(|direction| match direction {
            Direction::Future => Reading::Future,
            Direction::Past => Reading::Past,
        });
        Task::Monitor { properties: self.queries.clone(), traces: self.logs.clone(), only: self.only.clone(), steps }
    }
}
