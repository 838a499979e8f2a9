//! The arguments of the verbs that write files.

use std::path::PathBuf;

use clap::{Args, Subcommand, ValueEnum};
use fusee::{CodeLanguage, Destination, Task};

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
