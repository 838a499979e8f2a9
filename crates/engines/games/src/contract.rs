//! What a component promises, what it may assume, and who chooses each variable.

use std::collections::{BTreeMap, BTreeSet};
use std::sync::Arc;

use fusee_core::{Diagnostic, Span};
use fusee_requirements::{Clock, Definitions, Expr, Kind, Meaning, Past, Project, Requirement, Role, Sort, Sorts};

#[derive(Clone, Debug, Default)]
pub struct Contract {
    /// One for each requirement.
    pub clauses: Vec<Clause>,
    pub inputs: BTreeSet<Arc<str>>,
    pub outputs: BTreeSet<Arc<str>>,
    pub definitions: Definitions,
    pub sorts: Sorts,
}

#[derive(Clone, Debug)]
pub struct Clause {
    pub past: Past,
    pub is_assumption: bool,
}

impl Contract {
    /// The requirements are those of one component. A fault with the code `unsupported` is not the user's.
    pub fn new(project: &Project, requirements: &[&Requirement], clock: Clock) -> Result<Self, Diagnostic> {
        let mut contract = Self::default();
        for requirement in requirements {
            contract.clauses.push(Clause { past: past(requirement, clock)?, is_assumption: requirement.is_assumption });
            contract.declare(project, requirement)?;
        }
        Ok(contract)
    }

    fn declare(&mut self, project: &Project, requirement: &Requirement) -> Result<(), Diagnostic> {
        let definitions = project.definitions_of(requirement)?;
        let read = Expr::variables(requirement.expressions(), &definitions);
        let mut untyped = Vec::new();
        for (name, span) in read {
            let span = span.unwrap_or(requirement.span);
            let variable = project.variables_of(requirement).find(|one| one.name == name && one.role.is_some());
            let (role, sort) = (variable.and_then(|one| one.role), variable.and_then(|one| one.sort));
            self.sorts.0.extend(sort.map(|sort| (name.clone(), sort)));
            match (role, definitions.get(&name)) {
                (Some(role @ (Role::Input | Role::Output)), None) => {
                    untyped.extend(sort.is_none().then(|| (name.clone(), span)));
                    if role == Role::Input { &mut self.inputs } else { &mut self.outputs }.insert(name);
                }
                (Some(Role::Internal | Role::Mode), Some(definition)) => {
                    self.definitions.insert(name, definition.clone());
                }
                (Some(Role::Internal | Role::Mode), None) => return Err(unmapped(&name, "has no definition", span)),
                (Some(Role::Function), _) => return Err(bodiless(&name, span)),
                (Some(_), Some(_)) => return Err(unmapped(&name, "is both chosen and defined", span)),
                (None, _) => return Err(unmapped(&name, "is not mapped to an input, an output or a definition", span)),
            }
        }
        let mut call = None;
        for root in requirement.expressions().into_iter().chain(self.definitions.values()) {
            root.walk(&mut |part| {
                if let Kind::Call(name) = part.kind() {
                    call = Some(bodiless(name, part.span().unwrap_or(requirement.span)));
                }
            });
        }
        call.map_or(Ok(()), Err)?;
        self.sorts.infer(requirement.expressions(), &self.definitions)?;
        // Use tells a boolean from a number, but not an integer from a real, and the verdict can depend on that.
        let number = untyped.into_iter().find(|(name, _)| self.sorts.0.get(name) != Some(&Sort::Boolean));
        number.map_or(Ok(()), |(name, span)| Err(unmapped(&name, "has no type", span)))
    }

    pub fn assumptions(&self) -> impl Iterator<Item = usize> {
        (0..self.clauses.len()).filter(|&clause| self.clauses[clause].is_assumption)
    }

    /// The variables that some clauses read, through definitions too.
    pub fn variables(&self, clauses: impl IntoIterator<Item = usize>) -> Vec<Arc<str>> {
        let roots: Vec<Expr> = clauses.into_iter().map(|clause| self.clauses[clause].past.is_met_now()).collect();
        Expr::variables(&roots, &self.definitions).into_iter().map(|(name, _)| name).collect()
    }

    /// Sets of guarantees that share no output. There is at least one, and each conflict lies within one.
    pub(crate) fn parts(&self) -> Vec<Vec<usize>> {
        let guarantees: Vec<usize> =
            (0..self.clauses.len()).filter(|&clause| !self.clauses[clause].is_assumption).collect();
        // Through such an assumption, the outputs of one part would change the inputs that the others have to face.
        if guarantees.is_empty() || self.variables(self.assumptions()).iter().any(|name| self.outputs.contains(name)) {
            return vec![guarantees];
        }
        let (mut leaders, mut first_readers) = (Vec::from_iter(0..self.clauses.len()), BTreeMap::new());
        for &clause in &guarantees {
            for output in self.variables([clause]).into_iter().filter(|name| self.outputs.contains(name)) {
                let reader = *first_readers.entry(output).or_insert(clause);
                let [one, other] = [reader, clause].map(|member| leader(&mut leaders, member));
                leaders[one.max(other)] = one.min(other);
            }
        }
        let mut parts = BTreeMap::<usize, Vec<usize>>::new();
        guarantees.into_iter().for_each(|clause| parts.entry(leader(&mut leaders, clause)).or_default().push(clause));
        parts.into_values().collect()
    }
}

fn leader(leaders: &mut [usize], mut member: usize) -> usize {
    while leaders[member] != member {
        leaders[member] = leaders[leaders[member]];
        member = leaders[member];
    }
    member
}

fn past(requirement: &Requirement, clock: Clock) -> Result<Past, Diagnostic> {
    let refused = |why: &str| Err(Diagnostic::error("unsupported", why).at(requirement.span));
    match &requirement.meaning {
        Meaning::Invalid(fault) => Err(fault.clone()),
        Meaning::FreeForm | Meaning::Formula(_) => {
            refused("only sentences of FRETish can be checked for realizability")
        }
        Meaning::Sentence(sentence) if sentence.probability.is_some() => {
            refused("a sentence with a probability cannot be checked for realizability")
        }
        Meaning::Sentence(sentence) => match sentence.past(clock)? {
            past if past.is_met_now().looks_ahead() => {
                refused("a predicate that looks ahead cannot be checked for realizability")
            }
            past => Ok(past),
        },
    }
}

fn unmapped(name: &str, fault: &str, span: Span) -> Diagnostic {
    Diagnostic::error("unmapped", format!("`{name}` {fault}"))
        .at(span)
        .hint("each variable of the component needs a role and a type, and an internal one or a mode its definition")
}

fn bodiless(name: &str, span: Span) -> Diagnostic {
    Diagnostic::error("unsupported", format!("the function `{name}` has no body")).at(span)
}
