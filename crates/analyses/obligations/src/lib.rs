//! Puts requirements to the circuit engines: proofs on a design, and traces that test them.

mod binding;
mod numbers;
mod repair;
mod samples;
mod watching;

use std::sync::Arc;

use fusee_core::{Diagnostic, Span};
use fusee_requirements::{Definitions, Expr, Meaning, Project, Requirement};

pub use binding::{Bound, Signals};
pub use repair::{Mending, repair};
pub use samples::{Aim, Catch, Samples, samples};
pub use watching::{Obligation, Watcher};

/// A requirement that has a formula, with the definitions that it can read.
#[derive(Clone)]
pub struct Demand {
    pub requirement: Requirement,
    pub definitions: Definitions,
}

impl Demand {
    /// `map` replaces names, also those that have a definition.
    pub fn new(project: &Project, requirement: &Requirement, map: &Definitions) -> Result<Self, Diagnostic> {
        let refusal = |message| Err(Diagnostic::error("unsupported", message).at(requirement.span));
        match &requirement.meaning {
            Meaning::Invalid(mistake) => return Err(mistake.clone()),
            Meaning::FreeForm => return refusal("free-form text has no formula"),
            Meaning::Sentence(sentence) if sentence.probability.is_some() => {
                return refusal("a probabilistic requirement can only be exported");
            }
            _ => {}
        }
        project.mapped(requirement, map).map(|(requirement, definitions)| Self { requirement, definitions })
    }

    /// The variables without a definition, each with its first use.
    pub fn names(&self) -> Vec<(Arc<str>, Span)> {
        let all = Expr::variables(self.requirement.expressions(), &self.definitions).into_iter();
        let free = all.filter(|(name, _)| !self.definitions.contains_key(name));
        free.map(|(name, span)| (name, span.unwrap_or(self.requirement.span))).collect()
    }

    fn rewritten(&self, change: &mut dyn FnMut(Expr) -> Expr) -> Self {
        let meaning = match &self.requirement.meaning {
            Meaning::Sentence(sentence) => Meaning::Sentence(sentence.map(&mut |expr| expr.rewrite(change)).into()),
            Meaning::Formula(formula) => Meaning::Formula(formula.rewrite(change)),
            other => other.clone(),
        };
        let definitions = self.definitions.iter().map(|(name, expr)| (name.clone(), expr.rewrite(change))).collect();
        Self { requirement: Requirement { meaning, ..self.requirement.clone() }, definitions }
    }
}
