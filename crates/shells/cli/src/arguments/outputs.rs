//! The arguments of the verbs that write files.

use std::path::PathBuf;

use clap::{Args, Subcommand, ValueEnum};
use fusee::{CodeLanguage, Destination, ExportFormat, Task};

#[derive(Subcommand)]
pub enum Generate {
    /// Java classes with Gamma's API
    Java(Generation),
    /// A Rust crate that needs no standard library
    Rust(Generation),
    /// C99 that needs no heap
    C(Generation),
    /// Scenarios and unit tests of statecharts, or traces that satisfy and violate requirements
    Tests {
        #[command(flatten)]
        generation: Generation,
        /// Turn this .get file into a test
        #[arg(long = "trace", value_name = "FILE")]
        traces: Vec<PathBuf>,
        /// Cover state, transition, transition-pair, out-event, interaction or all-use; the manual has more
        #[arg(long, value_name = "CRITERION,...", value_delimiter = ',')]
        cover: Vec<String>,
        /// The language of the unit tests [default: java]
        #[arg(long, value_name = "NAME")]
        language: Option<Language>,
    },
}

#[derive(Args)]
pub struct Generation {
    /// A .gcd, .ggen or .sct file; for tests, requirements too
    model: PathBuf,
    /// The folder to write to
    #[arg(long, short, value_name = "DIR")]
    out: Option<PathBuf>,
    /// Java's base package
    #[arg(long, value_name = "NAME")]
    package: Option<String>,
}

#[derive(Clone, Copy, ValueEnum)]
pub enum Language {
    Java,
    Rust,
    C,
}

#[derive(Clone, Copy, ValueEnum)]
pub enum Format {
    /// Gamma's text for a Yakindu statechart
    Gcd,
    /// A draft of the mapping for a Yakindu statechart
    Ggen,
    /// Timed automata, with a query for each state
    Uppaal,
    /// Requirements as plain text
    Fretish,
    /// Requirements as a project for FRET
    Json,
    /// Requirements as a spreadsheet
    Csv,
    /// The formulas of requirements, for NuSMV
    Smv,
    /// CoCoSpec contracts
    Lustre,
    /// Mission-time LTL
    Mltl,
    /// Ogma's JSON, for Copilot monitors
    Ogma,
    /// The formulas of probabilistic requirements, for PRISM
    Pctl,
}

impl Generate {
    pub fn task(&self) -> (&PathBuf, Task) {
        let (Self::Java(generation) | Self::Rust(generation) | Self::C(generation) | Self::Tests { generation, .. }) =
            self;
        let destination = Destination { out: generation.out.clone(), package: generation.package.clone() };
        let task = match self {
            Self::Java(_) => Task::GenerateCode { language: CodeLanguage::Java, destination },
            Self::Rust(_) => Task::GenerateCode { language: CodeLanguage::Rust, destination },
            Self::C(_) => Task::GenerateCode { language: CodeLanguage::C, destination },
            Self::Tests { traces, cover, language, .. } => {
                let language = language.map(|language| match language {
                    Language::Java => CodeLanguage::Java,
                    Language::Rust => CodeLanguage::Rust,
                    Language::C => CodeLanguage::C,
                });
                Task::GenerateTests { language, traces: traces.clone(), criteria: cover.clone(), destination }
            }
        };
        (&generation.model, task)
    }
}

impl From<Format> for ExportFormat {
    fn from(format: Format) -> Self {
        match format {
            Format::Gcd => Self::Gcd,
            Format::Ggen => Self::Ggen,
            Format::Uppaal => Self::Uppaal,
            Format::Fretish => Self::Fretish,
            Format::Json => Self::Json,
            Format::Csv => Self::Csv,
            Format::Smv => Self::Smv,
            Format::Lustre => Self::Lustre,
            Format::Mltl => Self::Mltl,
            Format::Ogma => Self::Ogma,
            Format::Pctl => Self::Pctl,
        }
    }
}
