//! The arguments of `verifyta`. One that is not here could change an answer, and is refused.

use std::path::PathBuf;

use clap::{Args, Parser, value_parser};
use fusee::{Request, Task, TraceFormat, TraceKind};

/// Stands in for UPPAAL's verifyta
#[derive(Parser)]
#[command(name = "verifyta", args_override_self = true)]
pub struct Flags {
    #[arg(required_unless_present = "version")]
    model: Option<PathBuf>,
    queries: Option<PathBuf>,
    /// Give a trace: 0 some, 1 a shortest, 2 a fastest
    #[arg(short = 't', long, value_parser = value_parser!(u8).range(0..=2))]
    pub diagnostic: Option<u8>,
    /// Write each trace to PREFIX-N.xtr
    #[arg(short = 'f', long, value_name = "PREFIX")]
    pub save_trace: Option<String>,
    /// Write each trace to PREFIXN.xml
    #[arg(short = 'X', long, value_name = "PREFIX", conflicts_with = "save_trace")]
    pub xml_trace: Option<String>,
    /// Print traces with zones
    #[arg(short = 'y', short_alias = 'Y')]
    symbolic: bool,
    /// Decide only this query, counted from 0
    #[arg(long, value_name = "N")]
    query_index: Option<usize>,
    #[arg(short = 'r', long, default_value_t = 0)]
    pub seed: u64,
    /// The chance of a false negative
    #[arg(short = 'a', long, value_parser = chance)]
    alpha: Option<f64>,
    /// The chance of a false positive; the smaller of the two is used for both
    #[arg(short = 'B', long, value_parser = chance)]
    beta: Option<f64>,
    /// Half the width of an interval
    #[arg(short = 'E', long, value_parser = chance)]
    epsilon: Option<f64>,
    /// Print statistics
    #[arg(short = 'u', long)]
    pub summary: bool,
    /// Leave out the options
    #[arg(short = 'q', long, alias = "no-options-summary")]
    pub quiet: bool,
    #[arg(short = 'v', long)]
    pub version: bool,
    #[command(flatten)]
    _tuning: Tuning,
}

#[derive(Args)]
#[command(next_help_heading = "Accepted, and without effect")]
struct Tuning {
    #[arg(short = 'o', long = "search-order", value_name = "N")]
    _order: Option<u8>,
    #[arg(short = 'S', long = "statespace-consumption", value_name = "N")]
    _consumption: Option<u8>,
    #[arg(long = "state-representation", value_name = "N")]
    _representation: Option<u8>,
    #[arg(short = 'H', long = "hashtable-size", value_name = "N")]
    _table: Option<u64>,
    #[arg(short = 'n', long = "extrapolation", value_name = "N")]
    _extrapolation: Option<u8>,
    /// Also -d, -C, -A, -Z and -T
    #[arg(short = 'b', short_aliases = ['d', 'C', 'A', 'Z', 'T'], alias = "reuse")]
    _search: bool,
    #[arg(short = 's', long = "silence-progress")]
    _silent: bool,
}

fn chance(text: &str) -> Result<f64, &'static str> {
    text.parse().ok().filter(|&chance| 0.0 < chance && chance < 1.0).ok_or("write a number between 0 and 1")
}

impl Flags {
    pub fn request(&self) -> Request {
        let only = self.query_index.iter().map(|index| index.saturating_add(1)).collect();
        let task = Task::Check { property_files: self.queries.iter().cloned().collect(), properties: Vec::new(), only };
        let mut request = Request::new(self.model.clone().unwrap_or_default(), task);
        request.search.trace =
            [TraceKind::Any, TraceKind::Shortest, TraceKind::Fastest][usize::from(self.diagnostic.unwrap_or(0))];
        request.trace_files = self.diagnostic.map(|_| match self {
            Self { save_trace: Some(_), .. } => TraceFormat::Xtr,
            Self { xml_trace: Some(_), .. } => TraceFormat::Xml,
            Self { symbolic: true, .. } => TraceFormat::Symbolic,
            _ => TraceFormat::Concrete,
        });
        // One that is not given is 0.05.
        let alpha =
            self.alpha.or(self.beta).map(|given| given.min(self.beta.unwrap_or(given)).min(self.alpha.unwrap_or(0.05)));
        Request { ending: Some("xml".into()), seed: self.seed, alpha, epsilon: self.epsilon, ..request }
    }
}
