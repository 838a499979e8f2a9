//! Statecharts as Java, Rust and C, with unit tests in each.
//!
//! Nothing here knows what a model means. The printers are given the same [procedural form](fusee_machine::procedural)
//! that simulation and verification run.

mod c;
mod java;
mod layout;
mod namer;
mod names;
mod plan;
mod printer;
mod rust;
mod script;

use fusee_core::OutputFile;
use fusee_machine::model::{ComponentId, Expression, Library, Refusal, Scenario};

use self::plan::Plan;
use self::script::Script;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Language {
    Java,
    Rust,
    C,
}

#[derive(Clone, Debug, Default)]
pub struct Options {
    /// Java's base package. Parts that are no Java names are escaped.
    pub package: String,
}

/// An implementation of a component and of all that it is made of.
///
/// The arguments may be left out. They serve the example, and size the queues whose capacity depends on them.
pub fn code(
    library: &Library,
    top: ComponentId,
    arguments: &[Expression],
    language: Language,
    options: &Options,
) -> Result<Vec<OutputFile>, Refusal> {
    let plan = Plan::new(library, top, arguments, language)?;
    match language {
        Language::Java => Ok(java::code(&plan, options)),
        Language::Rust => rust::code(&plan),
        Language::C => c::code(&plan),
    }
}

/// Unit tests, which run on virtual time against the [`code`] of each scenario's component.
pub fn tests(
    library: &Library,
    scenarios: &[Scenario],
    language: Language,
    options: &Options,
) -> Result<Vec<OutputFile>, Refusal> {
    let mut components: Vec<_> = scenarios.iter().map(|scenario| scenario.component).collect();
    components.sort_unstable();
    components.dedup();
    let (mut files, mut titles) = (Vec::new(), namer::Namer::default());
    for component in components {
        let plan = Plan::new(library, component, &[], language)?;
        let suite = scenarios.iter().filter(|scenario| scenario.component == component);
        let scripts: Vec<_> = suite.map(|one| Script::new(&plan, one, &mut titles)).collect::<Result<_, _>>()?;
        files.extend(match language {
            Language::Java => java::tests(&plan, &scripts, options),
            Language::Rust => vec![rust::tests(&plan, &scripts)],
            Language::C => vec![c::tests(&plan, &scripts)],
        });
    }
    Ok(files)
}
