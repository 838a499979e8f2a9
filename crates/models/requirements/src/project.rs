//! Requirements with the variables that they are about.

use std::collections::{BTreeMap, BTreeSet};
use std::ops::{Deref, DerefMut};
use std::sync::{Arc, OnceLock};

use fusee_core::{Diagnostic, Span};

use crate::{Expr, Kind, Sentence, Sort, Sorts};

/// Begins the name of the project that a lone requirement gets for its variables.
const ADOPTED: &str = "\0";

/// What one file holds, which may be several of FRET's projects.
#[derive(Clone, Debug, Default)]
pub struct Project {
    pub requirements: Vec<Requirement>,
    pub variables: Variables,
}

/// A list that can be searched by name.
#[derive(Clone, Debug, Default)]
pub struct Variables {
    all: Vec<Variable>,
    positions: OnceLock<BTreeMap<Arc<str>, Vec<usize>>>,
}

impl Variables {
    fn positions(&self, name: &str) -> &[usize] {
        let positions = self.positions.get_or_init(|| {
            let mut positions = BTreeMap::<_, Vec<_>>::new();
            self.all.iter().enumerate().for_each(|(at, one)| positions.entry(one.name.clone()).or_default().push(at));
            positions
        });
        positions.get(name).map_or(&[], Vec::as_slice)
    }
}

impl Deref for Variables {
    type Target = Vec<Variable>;

    fn deref(&self) -> &Vec<Variable> {
        &self.all
    }
}

impl DerefMut for Variables {
    fn deref_mut(&mut self) -> &mut Vec<Variable> {
        self.positions.take();
        &mut self.all
    }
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
    /// Those that a requirement reads, also through definitions, in the order of the file. They are of its project and
    /// component; a formula has no component, and sees them all.
    pub fn variables_of<'a>(&'a self, requirement: &'a Requirement) -> impl Iterator<Item = &'a Variable> {
        self.reached(requirement, requirement.expressions())
    }

    fn reached<'a>(
        &'a self,
        requirement: &Requirement,
        mut pending: Vec<&'a Expr>,
    ) -> impl Iterator<Item = &'a Variable> + use<'a> {
        let (component, mut found) = (requirement.sentence().map(|sentence| &sentence.component), BTreeSet::new());
        while let Some(root) = pending.pop() {
            root.walk(&mut |part| {
                let Kind::Variable(name) = part.kind() else { return };
                for &position in self.variables.positions(name) {
                    let variable = &self.variables[position];
                    let is_near = variable.project == requirement.project
                        && component.is_none_or(|name| *name == variable.component);
                    if is_near && found.insert(position) {
                        pending.extend(variable.definition.iter().flatten());
                    }
                }
            });
        }
        found.into_iter().map(|position| &self.variables[position])
    }

    /// Also those that some replacements read, but not those that they replace.
    fn mapped_variables<'a>(
        &'a self,
        requirement: &'a Requirement,
        map: &'a Definitions,
    ) -> impl Iterator<Item = &'a Variable> {
        let roots = requirement.expressions().into_iter().chain(map.values()).collect();
        self.reached(requirement, roots).filter(|variable| !map.contains_key(&variable.name))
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
        self.variables.extend(other.variables.all);
        Ok(())
    }

    /// Adds a requirement that belongs to no project. It gets the variables of the component that defines its names,
    /// or those that `map` puts in their place.
    pub fn adopt(&mut self, mut requirement: Requirement, map: &Definitions) -> Result<(), Diagnostic> {
        let (none, component) = (Definitions::new(), requirement.sentence().map(|sentence| sentence.component.clone()));
        let mapped = requirement.substituted(map);
        let read = Expr::variables([requirement.expressions(), mapped.expressions()].concat(), &none);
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
        self.mapped_sorts(requirement, &Definitions::new())
    }

    pub fn mapped_sorts(&self, requirement: &Requirement, map: &Definitions) -> Sorts {
        Sorts(self.mapped_variables(requirement, map).filter_map(|one| Some((one.name.clone(), one.sort?))).collect())
    }

    /// A requirement and its definitions, with expressions in the place of some names, whatever those were.
    pub fn mapped(
        &self,
        requirement: &Requirement,
        map: &Definitions,
    ) -> Result<(Requirement, Definitions), Diagnostic> {
        let (variables, requirement): (Vec<_>, _) =
            (self.mapped_variables(requirement, map).collect(), requirement.substituted(map));
        let mut definitions = Self::definitions_among(&variables, &requirement)?;
        definitions.values_mut().for_each(|definition| *definition = definition.substituted(map));
        Ok((requirement, definitions))
    }

    /// Those that a requirement reads. Fails if one is invalid.
    pub fn definitions_of(&self, requirement: &Requirement) -> Result<Definitions, Diagnostic> {
        Self::definitions_among(&self.variables_of(requirement).collect::<Vec<_>>(), requirement)
    }

    fn definitions_among(variables: &[&Variable], requirement: &Requirement) -> Result<Definitions, Diagnostic> {
        let defined = || variables.iter().filter_map(|one| Some((&one.name, one.definition.as_ref()?)));
        let definitions = defined().filter_map(|(name, expr)| Some((name.clone(), expr.clone().ok()?))).collect();
        let read = Expr::variables(requirement.expressions(), &definitions);
        let invalid = defined()
            .find_map(|(name, expr)| expr.as_ref().err().filter(|_| read.iter().any(|(other, _)| other == name)));
        invalid.map_or(Ok(definitions), |error| Err(error.clone()))
    }
}
