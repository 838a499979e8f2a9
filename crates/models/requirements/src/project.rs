//! Requirements with the variables that they are about.

use std::collections::{BTreeMap, BTreeSet};
use std::sync::Arc;

use fusee_core::{Diagnostic, Span};

use crate::{Expr, Kind, Sentence, Sort};

/// What one file holds, which may be several of FRET's projects.
#[derive(Clone, Debug, Default)]
pub struct Project {
    pub requirements: Vec<Requirement>,
    pub variables: Vec<Variable>,
}

#[derive(Clone, Debug)]
pub struct Requirement {
    /// It may be empty, or the same as another.
    pub id: String,
    pub parent: String,
    pub project: String,
    pub rationale: String,
    pub text: String,
    pub span: Span,
    /// Whether it binds the environment, and not the component.
    pub is_assumption: bool,
    pub meaning: Meaning,
}

#[derive(Clone, Debug)]
pub enum Meaning {
    Sentence(Box<Sentence>),
    /// Plain LTL, without predicates.
    Formula(Expr),
    FreeForm,
    Invalid(Diagnostic),
}

#[derive(Clone, Debug)]
pub struct Variable {
    pub name: Arc<str>,
    pub project: String,
    pub component: String,
    pub role: Option<Role>,
    pub sort: Option<Sort>,
    /// Of an internal variable or a mode. It looks only back, and reads itself only through `Previous`.
    pub definition: Option<Result<Expr, Diagnostic>>,
    pub description: String,
    pub span: Span,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Role {
    Input,
    Output,
    Internal,
    Mode,
    Function,
}

/// The variables that stand for expressions.
pub type Definitions = BTreeMap<Arc<str>, Expr>;

impl Requirement {
    pub fn sentence(&self) -> Option<&Sentence> {
        if let Meaning::Sentence(sentence) = &self.meaning { Some(sentence) } else { None }
    }

    pub fn expressions(&self) -> Vec<&Expr> {
        match &self.meaning {
            Meaning::Sentence(sentence) => sentence.expressions(),
            Meaning::Formula(formula) => vec![formula],
            Meaning::FreeForm | Meaning::Invalid(_) => Vec::new(),
        }
    }

    /// Puts expressions in the place of names, all at once.
    pub fn substituted(&self, replacements: &Definitions) -> Self {
        let meaning = match &self.meaning {
            Meaning::Sentence(sentence) => {
                Meaning::Sentence(sentence.map(&mut |expr| expr.substituted(replacements)).into())
            }
            Meaning::Formula(formula) => Meaning::Formula(formula.substituted(replacements)),
            other => other.clone(),
        };
        Self { meaning, ..self.clone() }
    }
}

impl Expr {
    pub fn substituted(&self, replacements: &Definitions) -> Self {
        self.rewrite(&mut |part| match part.kind() {
            Kind::Variable(name) => replacements.get(name).cloned().unwrap_or(part),
            _ => part,
        })
    }

    /// The first use of each variable, through definitions too. The defined ones are among them.
    pub fn variables<'a>(
        roots: impl IntoIterator<Item = &'a Expr>,
        definitions: &'a Definitions,
    ) -> Vec<(Arc<str>, Option<Span>)> {
        let (mut pending, mut seen, mut found) = (Vec::from_iter(roots), BTreeSet::new(), Vec::new());
        let mut position = 0;
        while let Some(root) = pending.get(position).copied() {
            position += 1;
            root.walk(&mut |part| {
                if let Kind::Variable(name) = part.kind()
                    && seen.insert(name.clone())
                {
                    found.push((name.clone(), part.span()));
                    pending.extend(definitions.get(name));
                }
            });
        }
        found
    }
}

impl Project {
    /// Those of the requirement's project and component.
    pub fn variables_of<'a>(&'a self, requirement: &'a Requirement) -> impl Iterator<Item = &'a Variable> {
        let component = requirement.sentence().map(|sentence| &sentence.component);
        self.variables
            .iter()
            .filter(move |variable| variable.project == requirement.project && Some(&variable.component) == component)
    }

    /// Those that a requirement can read. Fails if one that it does read is invalid.
    pub fn definitions_of(&self, requirement: &Requirement) -> Result<Definitions, Diagnostic> {
        let defined = || self.variables_of(requirement).filter_map(|one| Some((&one.name, one.definition.as_ref()?)));
        let definitions = defined().filter_map(|(name, expr)| Some((name.clone(), expr.clone().ok()?))).collect();
        let read = Expr::variables(requirement.expressions(), &definitions);
        let invalid = defined()
            .find_map(|(name, expr)| expr.as_ref().err().filter(|_| read.iter().any(|(other, _)| other == name)));
        invalid.map_or(Ok(definitions), |error| Err(error.clone()))
    }
}
