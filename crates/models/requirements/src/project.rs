//! Requirements with the variables that they are about.

use std::collections::{BTreeMap, BTreeSet};
use std::sync::Arc;

use fusee_core::{Diagnostic, Span};

use crate::{Expr, Kind, Sentence, Sort, Sorts};

/// Begins the name of the project that a lone requirement gets for its variables.
const ADOPTED: &str = "\0";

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

    /// The project that the user has put it in, if any.
    pub fn own_project(&self) -> Option<&str> {
        Some(self.project.as_str()).filter(|name| !name.is_empty() && !name.starts_with(ADOPTED))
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
    /// Those of the requirement's project and component. A formula has no component, and sees them all.
    pub fn variables_of<'a>(&'a self, requirement: &'a Requirement) -> impl Iterator<Item = &'a Variable> {
        let component = requirement.sentence().map(|sentence| &sentence.component);
        self.variables.iter().filter(move |variable| {
            variable.project == requirement.project && component.is_none_or(|name| *name == variable.component)
        })
    }

    /// Fails if the other defines a variable of this one differently.
    pub fn merge(&mut self, other: Self) -> Result<(), Diagnostic> {
        let key = |one: &Variable| (one.project.clone(), one.component.clone(), one.name.clone());
        let known: BTreeMap<_, _> =
            self.variables.iter().map(|one| (key(one), one.definition.clone().map(Result::ok))).collect();
        let differs =
            |one: &&Variable| known.get(&key(one)).is_some_and(|own| *own != one.definition.clone().map(Result::ok));
        if let Some(Variable { name, span, .. }) = other.variables.iter().find(differs) {
            return Err(
                Diagnostic::error("duplicate", format!("an earlier file gives `{name}` another meaning")).at(*span)
            );
        }
        self.requirements.extend(other.requirements);
        self.variables.extend(other.variables);
        Ok(())
    }

    /// Adds a requirement that belongs to no project. It gets the variables of the component that defines its names.
    pub fn adopt(&mut self, mut requirement: Requirement) -> Result<(), Diagnostic> {
        let (none, component) = (Definitions::new(), requirement.sentence().map(|sentence| sentence.component.clone()));
        let read = Expr::variables(requirement.expressions(), &none);
        let is_read = |one: &&Variable| one.definition.is_some() && read.iter().any(|(name, _)| *name == one.name);
        let is_near = |one: &&Variable| {
            !one.project.starts_with(ADOPTED) && component.as_ref().is_none_or(|name| *name == one.component)
        };
        let homes: BTreeSet<_> =
            self.variables.iter().filter(is_near).filter(is_read).map(|one| (&one.project, &one.component)).collect();
        if homes.len() > 1 {
            let message = "several projects or components define the names in this";
            return Err(Diagnostic::error("ambiguous", message).at(requirement.span).hint("put it into the file"));
        }
        if !homes.is_empty() || component.is_none() {
            requirement.project = format!("{ADOPTED}{}", self.requirements.len());
            let own = self.variables.iter().filter(|one| homes.contains(&(&one.project, &one.component)));
            let own: Vec<_> = own.map(|one| Variable { project: requirement.project.clone(), ..one.clone() }).collect();
            self.variables.extend(own);
        }
        self.requirements.push(requirement);
        Ok(())
    }

    /// The ones that are declared.
    pub fn sorts_of(&self, requirement: &Requirement) -> Sorts {
        Sorts(self.variables_of(requirement).filter_map(|one| Some((one.name.clone(), one.sort?))).collect())
    }

    /// A requirement and its definitions, with expressions in the place of some names, whatever those were.
    pub fn mapped(
        &self,
        requirement: &Requirement,
        map: &Definitions,
    ) -> Result<(Requirement, Definitions), Diagnostic> {
        let variables = self.variables_of(requirement).filter(|variable| !map.contains_key(&variable.name));
        let (own, requirement) =
            (Self { requirements: Vec::new(), variables: variables.cloned().collect() }, requirement.substituted(map));
        let mut definitions = own.definitions_of(&requirement)?;
        definitions.values_mut().for_each(|definition| *definition = definition.substituted(map));
        Ok((requirement, definitions))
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
