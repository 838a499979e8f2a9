//! The command line, and the request that it stands for.

mod check;
mod examples;
mod outputs;
mod records;
mod requirements;
mod values;

use std::path::{Path, PathBuf};

use clap::{Args, Parser, Subcommand};
use fusee::{ExportFormat, Instruction, Limits, Request, Task, TraceFormat};
use fusee_report::Detail;

pub use self::check::Check;
use self::outputs::Generate;
pub use self::records::Records;
use self::requirements::Monitor;
pub use self::values::setting;
use self::values::{one_of, probability, seconds, trace_path};

use crate::serving::Service;

const ANY_MODEL: &str = "An .xml, .xta, .ta, .smv, .aig, .aag, .conf, .gcd, .gpd, .ggen, .sct or .ysc file";

/// Tells whether a reactive design can go wrong, and shows how.
#[derive(Parser)]
#[command(name = "fusee", version, after_help = examples::ALL)]
pub struct Arguments {
    #[command(subcommand)]
    verb: Verb,
    /// Write the results as one JSON object
    #[arg(long, global = true, help_heading = "Common options")]
    pub json: bool,
    #[command(flatten)]
    common: Common,
}

#[derive(Args)]
#[command(next_help_heading = "Common options")]
struct Common {
    /// Replace the value of a constant, or fill a placeholder
    #[arg(long, global = true, value_name = "NAME=VALUE", value_parser = setting)]
    set: Vec<(String, String)>,
    /// Give up on a property after this long
    #[arg(long, global = true, value_name = "SECONDS", value_parser = seconds)]
    timeout: Option<f64>,
    /// Give up on a search that needs more, such as 500MB or 4GiB [default: most of what is available]
    #[arg(long, global = true, value_name = "SIZE")]
    memory: Option<bytesize::ByteSize>,
    /// Search with this many threads [default: one for each core]
    #[arg(long, global = true, value_name = "N", value_parser = clap::value_parser!(u16).range(1..))]
    threads: Option<u16>,
    /// The component to work on; for statecharts also as 'Name(2, true)' [default: the outermost; of requirements, all]
    #[arg(long, global = true, value_name = "NAME")]
    component: Option<String>,
    /// Statecharts: the time from one cycle to the next, such as 10ms or 0..2s [default: 0 to the longest timeout]
    #[arg(long, global = true, value_name = "TIME")]
    period: Option<String>,
    /// Redundant systems: the failing divisions of a group, as none, each, all, or those that fail together, such as 1,2
    #[arg(long = "fail", global = true, value_name = "GROUP=WHICH", value_parser = setting)]
    failures: Vec<(String, String)>,
    /// Redundant systems: the division that annotated requirements speak of [default: each that does not fail]
    #[arg(long, global = true, value_name = "DIVISION")]
    viewpoint: Option<u32>,
    #[command(flatten)]
    requirements: requirements::Options,
    /// Start the random choices from this number
    #[arg(long, global = true, value_name = "N", default_value_t = 0)]
    seed: u64,
    /// For statistical queries, the chance of being wrong [default: 0.05]
    #[arg(long, global = true, value_name = "P", value_parser = probability)]
    alpha: Option<f64>,
    /// For an estimated probability, half the width of the interval [default: 0.05]
    #[arg(long, global = true, value_name = "P", value_parser = probability)]
    epsilon: Option<f64>,
}

#[derive(Subcommand)]
enum Verb {
    /// Decide properties
    #[command(after_help = examples::CHECK)]
    Check(Check),
    /// Load a model and summarise it
    #[command(after_help = examples::INFO)]
    Info {
        #[arg(help = format!("{ANY_MODEL}, or requirements"))]
        model: PathBuf,
        /// Redundant systems: files of requirements, whose scenarios are listed
        #[arg(value_name = "PROPERTY-FILE")]
        property_files: Vec<PathBuf>,
        /// Count the reachable states; for timed automata, the pairs of locations and variables
        #[arg(long)]
        count_states: bool,
    },
    /// Run a model at random, or step by step
    #[command(after_help = examples::SIMULATE)]
    Simulate {
        #[arg(help = ANY_MODEL)]
        model: PathBuf,
        /// Take this many random steps
        #[arg(long, value_name = "N", default_value_t = 20)]
        steps: usize,
        /// Choose each step, from standard input
        #[arg(long, short, conflicts_with = "steps")]
        interactive: bool,
        #[command(flatten)]
        traces: Traces,
    },
    /// Run a saved trace on its model
    #[command(after_help = examples::REPLAY)]
    Replay {
        /// A .json file from --save-trace, a circuit's .csv or .xml, UPPAAL's .xtr, Gamma's .get or Yakindu's .sctunit
        trace: PathBuf,
        /// [default: the model that the trace names, or is named after]
        model: Option<PathBuf>,
        #[command(flatten)]
        traces: Traces,
        #[command(flatten)]
        records: Records,
    },
    /// Find modelling slips; no properties are needed
    #[command(after_help = examples::LINT)]
    Lint {
        /// A .xml, .xta, .ta, .conf, .gcd, .ggen or .sct file
        model: PathBuf,
        /// Run only this check
        #[arg(long = "check", value_name = "NAME")]
        checks: Vec<String>,
        /// A parameter of a check, such as channel=go
        #[arg(long = "param", value_name = "KEY=VALUE", value_parser = setting)]
        params: Vec<(String, String)>,
        /// Timed automata: a .json file with checks, constants and a limit on model time
        #[arg(long, value_name = "FILE")]
        spec: Option<PathBuf>,
        #[command(flatten)]
        traces: Traces,
        #[command(flatten)]
        records: Records,
    },
    /// Evaluate requirements on traces and logs
    #[command(after_help = examples::MONITOR)]
    Monitor(Monitor),
    /// Tell whether requirements can be implemented, and which of them conflict
    #[command(after_help = examples::REALIZE)]
    Realize {
        /// A .json or .fretish file
        requirements: PathBuf,
        #[command(flatten)]
        traces: Traces,
        #[command(flatten)]
        records: Records,
    },
    /// Write code or tests
    #[command(subcommand, after_help = examples::GENERATE)]
    Generate(Generate),
    /// Write a model in another format
    #[command(after_help = examples::EXPORT)]
    Export {
        #[arg(value_parser = one_of(&ExportFormat::ALL))]
        format: ExportFormat,
        /// A .gcd, .ggen, .sct or .conf file, or requirements
        file: PathBuf,
        /// The file to write [default: beside the model]
        #[arg(long, short, value_name = "PATH")]
        out: Option<PathBuf>,
    },
    #[command(flatten)]
    Service(Service),
}

#[derive(Args)]
pub struct Traces {
    /// Save the trace as .json, .csv, .vcd, .xtr (UPPAAL), .xml (NuSMV, UPPAAL) or .get (Gamma), or curves as .svg or .csv; numbered if there are several properties
    #[arg(long, value_name = "PATH", value_parser = trace_path)]
    save_trace: Option<PathBuf>,
    /// Show every step and every variable of every trace
    #[arg(long)]
    full_trace: bool,
}

impl Arguments {
    pub fn request(&self) -> Request {
        let (model, task) = match &self.verb {
            Verb::Check(check) => (check.model(), check.task()),
            Verb::Info { model, property_files, count_states } => {
                (Some(model), Task::Info { count_states: *count_states, property_files: property_files.clone() })
            }
            Verb::Simulate { model, steps, .. } => {
                (Some(model), Task::Simulate { script: vec![Instruction::Random(*steps)] })
            }
            Verb::Replay { trace, model, .. } => (model.as_ref(), Task::Replay { trace: trace.clone() }),
            Verb::Lint { model, checks, params, .. } => {
                (Some(model), Task::Lint { checks: checks.clone(), params: params.clone() })
            }
            Verb::Monitor(monitor) => (monitor.requirements.as_ref(), monitor.task()),
            Verb::Realize { requirements, .. } => (Some(requirements), Task::Realize),
            Verb::Generate(generate) => {
                let (model, task) = generate.task();
                (Some(model), task)
            }
            Verb::Export { format, file, out } => (Some(file), Task::Export { format: *format, out: out.clone() }),
            Verb::Service(_) => unreachable!("a service is no request"),
        };
        let Common {
            set,
            timeout,
            memory,
            threads,
            seed,
            component,
            period,
            requirements,
            alpha,
            epsilon,
            failures,
            viewpoint,
        } = &self.common;
        let check = self.check();
        Request {
            task,
            model: model.cloned(),
            ending: None,
            each: check.map(Check::models).unwrap_or_default(),
            settings: set.clone(),
            limits: Limits { timeout: *timeout, memory: memory.map(|size| size.0), threads: threads.map(usize::from) },
            search: check.map(Check::search).unwrap_or_default(),
            circuits: check.map(Check::circuits).unwrap_or_default(),
            spec: if let Verb::Lint { spec, .. } = &self.verb { spec.clone() } else { None },
            order: check.and_then(|check| check.order.clone()),
            period: period.clone(),
            component: component.clone(),
            requirements: requirements.with(if let Verb::Monitor(monitor) = &self.verb { Some(monitor) } else { None }),
            failures: failures.clone(),
            viewpoint: *viewpoint,
            explains_all: self.records().is_some_and(|records| records.report.is_some()),
            seed: *seed,
            alpha: *alpha,
            epsilon: *epsilon,
            splits: check.is_some_and(|check| check.split),
            trace_files: self.save_trace().and_then(TraceFormat::of),
            trace_folder: self.save_trace().and_then(Path::parent).map(PathBuf::from).unwrap_or_default(),
        }
    }

    pub fn service(&self) -> Option<&Service> {
        if let Verb::Service(service) = &self.verb { Some(service) } else { None }
    }

    pub fn is_interactive(&self) -> bool {
        matches!(self.verb, Verb::Simulate { interactive: true, .. })
    }

    pub fn check(&self) -> Option<&Check> {
        if let Verb::Check(check) = &self.verb { Some(check) } else { None }
    }

    pub fn records(&self) -> Option<&Records> {
        match &self.verb {
            Verb::Check(Check { records, .. })
            | Verb::Monitor(Monitor { records, .. })
            | Verb::Lint { records, .. }
            | Verb::Replay { records, .. }
            | Verb::Realize { records, .. } => Some(records),
            _ => None,
        }
    }

    pub fn save_trace(&self) -> Option<&Path> {
        self.traces()?.save_trace.as_deref()
    }

    pub fn detail(&self) -> Detail {
        let whole_traces = self.traces().is_some_and(|traces| traces.full_trace);
        let witnesses = whole_traces || !matches!(self.verb, Verb::Check(Check { trace: None, .. }));
        Detail { whole_traces, witnesses, saves_curves: self.save_trace().is_some() }
    }

    fn traces(&self) -> Option<&Traces> {
        match &self.verb {
            Verb::Check(Check { traces, .. })
            | Verb::Simulate { traces, .. }
            | Verb::Replay { traces, .. }
            | Verb::Monitor(Monitor { traces, .. })
            | Verb::Realize { traces, .. }
            | Verb::Lint { traces, .. } => Some(traces),
            Verb::Info { .. } | Verb::Generate(_) | Verb::Export { .. } | Verb::Service(_) => None,
        }
    }
}
