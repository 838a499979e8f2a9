//! What can be asked of the library.

use std::path::{Path, PathBuf};

use fusee_core::{Limits, Value};
use fusee_zones::Options;
use serde::{Deserialize, Serialize};

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Request {
    pub task: Task,
    /// A replay can do without, if the trace leads to its model, and so can a monitor of properties given as text.
    pub model: Option<PathBuf>,
    /// An ending that tells the language of the model, in the place of its own.
    #[serde(default)]
    pub ending: Option<String>,
    /// For a check: models that each take the place of that one.
    #[serde(default)]
    pub each: Vec<PathBuf>,
    /// The names of constants, with the texts that replace their values.
    #[serde(default)]
    pub settings: Vec<(String, String)>,
    #[serde(default)]
    pub limits: Limits,
    /// For timed automata. Its own seed is replaced by that of the request.
    #[serde(default)]
    pub search: Options,
    /// Likewise for circuits.
    #[serde(default)]
    pub circuits: fusee_symbolic::Options,
    /// A file with the order of the variables in decision diagrams.
    #[serde(default)]
    pub order: Option<PathBuf>,
    /// A file with the checks that `lint` runs on timed automata: a [`Spec`](crate::Spec) in JSON.
    #[serde(default)]
    pub spec: Option<PathBuf>,
    /// The time from one cycle of a Gamma model to the next, such as `10ms` or `0..2s`.
    #[serde(default)]
    pub period: Option<String>,
    /// The component of a Gamma model, as `Name` or `Name(2, true)`, or that of requirements.
    #[serde(default)]
    pub component: Option<String>,
    #[serde(default)]
    pub requirements: RequirementOptions,
    /// Groups of a redundant system, each with `none`, `each`, `all` or the divisions that fail together.
    #[serde(default)]
    pub failures: Vec<(String, String)>,
    /// The one division that its annotated requirements are to speak of.
    #[serde(default)]
    pub viewpoint: Option<u32>,
    /// Asks for a counterexample in each scenario that is checked and fails, and not just in the first.
    #[serde(default)]
    pub explains_all: bool,
    #[serde(default)]
    pub seed: u64,
    /// For statistical queries: the chance of being wrong, and half the width of the interval for a probability.
    #[serde(default)]
    pub alpha: Option<f64>,
    #[serde(default)]
    pub epsilon: Option<f64>,
    /// Asks for importance splitting, where a probability is estimated.
    #[serde(default)]
    pub splits: bool,
    /// Asks for each trace as a file too.
    #[serde(default)]
    pub trace_files: Option<TraceFormat>,
    /// Where those files will lie, so that a `.get` file can import its model. By default the working folder.
    #[serde(default)]
    pub trace_folder: PathBuf,
}

impl Request {
    pub fn new(model: impl Into<PathBuf>, task: Task) -> Self {
        let (settings, limits, search, circuits, order, period, component, requirements) = Default::default();
        Self {
            task,
            model: Some(model.into()),
            ending: None,
            each: Vec::new(),
            settings,
            limits,
            search,
            circuits,
            order,
            spec: None,
            period,
            component,
            requirements,
            failures: Vec::new(),
            viewpoint: None,
            explains_all: false,
            seed: 0,
            alpha: None,
            epsilon: None,
            splits: false,
            trace_files: None,
            trace_folder: PathBuf::new(),
        }
    }
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub enum Task {
    /// Decides the properties of the files and then those given as text; or, if there are neither, the model's own.
    Check {
        property_files: Vec<PathBuf>,
        properties: Vec<String>,
        /// The numbers of the properties to decide, counted from 1. All, if empty.
        only: Vec<usize>,
    },
    Info {
        count_states: bool,
        /// The requirements of a redundant system, whose scenarios are to be listed.
        #[serde(default)]
        property_files: Vec<PathBuf>,
    },
    /// Runs the model from its start. The same script and seed give the same run, so a script can grow call by call.
    Simulate {
        script: Vec<Instruction>,
    },
    Replay {
        trace: PathBuf,
    },
    /// Runs the checks with these names, or all.
    Lint {
        checks: Vec<String>,
        /// Keys and values, for the checks that need a specification.
        #[serde(default)]
        params: Vec<(String, String)>,
    },
    /// Yields an implementation.
    GenerateCode {
        language: CodeLanguage,
        #[serde(flatten)]
        destination: Destination,
    },
    /// Yields tests: of these `.get` files, and for these coverage criteria.
    GenerateTests {
        language: Option<CodeLanguage>,
        traces: Vec<PathBuf>,
        criteria: Vec<String>,
        #[serde(flatten)]
        destination: Destination,
    },
    Export {
        format: ExportFormat,
        out: Option<PathBuf>,
    },
    /// Evaluates the requirements of the model, and then those given as text, on each trace.
    Monitor {
        properties: Vec<String>,
        /// `-` is the standard input.
        traces: Vec<PathBuf>,
        /// The numbers of the requirements, counted from 1. All, if empty.
        only: Vec<usize>,
        /// Asks for the value at every step too, in this reading.
        steps: Option<Reading>,
    },
    /// Decides for each component whether its requirements can be implemented.
    Realize,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "lowercase")]
pub enum Reading {
    /// The verdict on the trace from a step on.
    Future,
    /// The verdict on the trace up to a step.
    Past,
}

#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
#[serde(default)]
pub struct RequirementOptions {
    /// The length of a step, such as `10ms`.
    pub tick: Option<String>,
    /// Names in requirements, with the expressions that they stand for in a design or a log.
    pub map: Vec<(String, String)>,
    /// Fields such as `id` and `text`, with the columns of a spreadsheet that hold them.
    pub columns: Vec<(String, String)>,
    /// Whether an empty cell of a log has the value above it.
    pub hold: bool,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "lowercase")]
pub enum CodeLanguage {
    Java,
    Rust,
    C,
}

#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
#[serde(default)]
pub struct Destination {
    /// A folder.
    pub out: Option<PathBuf>,
    /// Java's base package.
    pub package: Option<String>,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "lowercase")]
pub enum ExportFormat {
    Gcd,
    Ggen,
    Uppaal,
    Fretish,
    Json,
    Csv,
    Smv,
    Lustre,
    Mltl,
    Ogma,
    Pctl,
}

impl ExportFormat {
    /// Each with its name and what it holds.
    pub const ALL: [(Self, &'static str, &'static str); 11] = [
        (Self::Gcd, "gcd", "Gamma's text for a Yakindu statechart"),
        (Self::Ggen, "ggen", "A draft of the mapping for a Yakindu statechart"),
        (Self::Uppaal, "uppaal", "Timed automata, with a query for each state"),
        (Self::Fretish, "fretish", "Requirements as plain text"),
        (Self::Json, "json", "Requirements as a project for FRET"),
        (Self::Csv, "csv", "Requirements as a spreadsheet"),
        (Self::Smv, "smv", "The formulas of requirements, or a redundant system, for NuSMV"),
        (Self::Lustre, "lustre", "CoCoSpec contracts"),
        (Self::Mltl, "mltl", "Mission-time LTL"),
        (Self::Ogma, "ogma", "Ogma's JSON, for Copilot monitors"),
        (Self::Pctl, "pctl", "The formulas of probabilistic requirements, for PRISM"),
    ];
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub enum Instruction {
    /// Takes one of the steps that can come next, counted from 0, after this delay or the one that it proposes.
    Take {
        choice: usize,
        delay: Option<Value>,
    },
    Wait(Value),
    /// Takes a step of a circuit with these inputs, to a state with these values. The rest is random.
    Set(Vec<(String, String)>),
    /// Starts a circuit afresh, from an initial state with these values.
    Start(Vec<(String, String)>),
    /// Takes this many random steps, or as many as there are.
    Random(usize),
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "lowercase")]
pub enum TraceFormat {
    Json,
    Xtr,
    Csv,
    Vcd,
    /// NuSMV's, or UPPAAL's.
    Xml,
    /// Gamma's.
    Get,
    /// For curves.
    Svg,
    /// As `verifyta` prints it, with the values of the clocks or with their zones.
    Concrete,
    Symbolic,
}

impl TraceFormat {
    /// The format that a file's name stands for.
    pub fn of(path: &Path) -> Option<Self> {
        match crate::call::extension(path).as_str() {
            "json" => Some(Self::Json),
            "xtr" => Some(Self::Xtr),
            "csv" => Some(Self::Csv),
            "vcd" => Some(Self::Vcd),
            "xml" => Some(Self::Xml),
            "svg" => Some(Self::Svg),
            "get" => Some(Self::Get),
            _ => None,
        }
    }
}
