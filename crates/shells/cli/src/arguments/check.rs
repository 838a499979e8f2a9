//! The arguments of `check`.

use std::path::{Path, PathBuf};

use clap::Args;
use fusee::{CircuitOptions, Engine, Optimisation, Options, Task, TraceKind};

use super::values::{SIMPLIFICATION, one_of, optimisation_names, trace_kind};
use super::{ANY_MODEL, Records, Traces};

#[derive(Args)]
pub struct Check {
    #[arg(help = ANY_MODEL, required_unless_present = "each")]
    model: Option<PathBuf>,
    /// Files of properties or requirements [default: those in the model, or in the .q or .gpd file of the same name]
    #[arg(value_name = "PROPERTY-FILE")]
    property_files: Vec<PathBuf>,
    /// A property, such as 'A[] not deadlock' or 'AG (request -> AF grant)', or a FRETish sentence
    #[arg(short, long = "query", value_name = "TEXT", allow_hyphen_values = true)]
    queries: Vec<String>,
    /// Decide only the properties with these numbers
    #[arg(long, value_name = "N,...", value_delimiter = ',')]
    only: Vec<usize>,
    /// Check each model that matches, such as 'submissions/**/*.xml', in the place of MODEL, and give a table
    #[arg(long, value_name = "GLOB", value_parser = pattern, conflicts_with = "save_trace")]
    each: Vec<String>,
    /// Check again whenever one of the files changes
    #[arg(long)]
    pub watch: bool,
    /// Have the work done by the Dask scheduler at this address, such as tcp://head:8786
    #[arg(long, value_name = "ADDRESS")]
    pub cluster: Option<String>,
    /// Find this kind of trace, and show it for properties that hold too
    #[arg(long, value_name = "KIND", value_parser = trace_kind())]
    pub trace: Option<TraceKind>,
    #[command(flatten)]
    pub traces: Traces,
    /// Switch optimisations off, which changes no verdict
    #[arg(long, value_name = "NAME,...", value_delimiter = ',', value_parser = optimisation_names())]
    without: Vec<String>,
    /// Use only this engine on an SMV or AIGER model [default: all that suit a property]
    #[arg(long, value_name = "NAME", value_parser = one_of(&Engine::ALL))]
    engine: Option<Engine>,
    /// Start the decision diagrams of an SMV model from this order of variables, in NuSMV's format
    #[arg(long, value_name = "FILE")]
    pub order: Option<PathBuf>,
    /// Estimate the probabilities of rare events by importance splitting
    #[arg(long)]
    pub split: bool,
    #[arg(long, hide = true)]
    eager: bool,
    #[command(flatten)]
    pub records: Records,
}

fn matches(pattern: &str) -> Vec<PathBuf> {
    if Path::new(pattern).is_file() {
        return vec![pattern.into()];
    }
    let options = glob::MatchOptions { require_literal_leading_dot: true, ..glob::MatchOptions::new() };
    // What cannot be read is kept, to get its error.
    let found = glob::glob_with(pattern, options)
        .into_iter()
        .flatten()
        .map(|one| one.unwrap_or_else(|error| error.path().into()));
    found.filter(|path| !path.is_dir() || path.read_dir().is_err()).collect()
}

fn pattern(text: &str) -> Result<String, &'static str> {
    if matches(text).is_empty() { Err("no file matches") } else { Ok(text.into()) }
}

impl Check {
    /// With `--each`, the models that a shell has made of a pattern without quotes, and the other arguments.
    fn positionals(&self) -> (Vec<PathBuf>, Vec<PathBuf>) {
        let is_expanded = |path: &PathBuf| {
            self.each.iter().map(Path::new).any(|first| first.is_file() && first.extension() == path.extension())
        };
        let first = self.model.iter().filter(|_| !self.each.is_empty());
        first.chain(&self.property_files).cloned().partition(is_expanded)
    }

    pub fn model(&self) -> Option<&PathBuf> {
        self.model.as_ref().filter(|_| self.each.is_empty())
    }

    pub fn models(&self) -> Vec<PathBuf> {
        let (mut models, property_files) = self.positionals();
        models.extend(self.each.iter().flat_map(|pattern| matches(pattern)));
        models.retain(|model| !property_files.contains(model));
        models
    }

    /// What a report is about.
    pub fn subject(&self) -> Option<String> {
        (!self.each.is_empty()).then(|| self.each.join(" "))
    }

    pub fn task(&self) -> Task {
        Task::Check { property_files: self.positionals().1, properties: self.queries.clone(), only: self.only.clone() }
    }

    fn is_off(&self, optimisation: &str) -> bool {
        self.without.iter().any(|given| given == optimisation || given == "all")
    }

    pub fn circuits(&self) -> CircuitOptions {
        CircuitOptions { engine: self.engine, keeps_circuit: self.is_off(SIMPLIFICATION), ..CircuitOptions::default() }
    }

    pub fn search(&self) -> Options {
        let without =
            Optimisation::ALL.into_iter().filter(|(_, name, _)| self.is_off(name)).map(|(off, ..)| off).collect();
        Options { trace: self.trace.unwrap_or_default(), without, eager: self.eager, ..Options::default() }
    }
}
