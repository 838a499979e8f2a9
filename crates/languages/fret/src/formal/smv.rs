//! An SMV model with free variables, and the future formulas as its specifications.

use std::sync::Arc;

use fusee_requirements::{Expr, Kind};

use super::logic::{Atoms, with_connectives};
use super::{Component, Export, Names, Notation, Reason, Speller, comment, with_simple_bounds};
use crate::show::show;

pub fn smv(export: &mut Export, components: &[Component]) -> String {
    let bodies: Vec<String> = components.iter().map(|component| Module::new(component).body(export)).collect();
    let mut text = export.heading("--", "Requirements in their future reading, over infinite runs.");
    if let [body] = &bodies[..] {
        return format!("{text}\nMODULE main\n{body}");
    }
    let (mut names, mut instances) = (Names::default(), String::new());
    for (component, body) in components.iter().zip(bodies) {
        let name = names.fresh(component.name);
        text += &format!("\nMODULE {name}\n{body}");
        instances += &format!("VAR {name} : {name};\n");
    }
    format!("{text}\nMODULE main\n{instances}")
}

struct Module<'a> {
    component: &'a Component<'a>,
    names: Names,
    /// SMV has neither reals nor integers without bounds, so what is said of numbers is a variable.
    atoms: Atoms,
    /// The variables, in the order of first use.
    used: Vec<Arc<str>>,
}

impl<'a> Module<'a> {
    fn new(component: &'a Component<'a>) -> Self {
        Self { component, names: component.names(), atoms: Atoms::default(), used: Vec::new() }
    }

    fn body(mut self, export: &mut Export) -> String {
        let formulas = export.each(&self.component.entries, |entry, clock| {
            let formula = self.propositional(&with_simple_bounds(&entry.future(clock)?));
            self.spell(&formula)
        });
        let (assumptions, guarantees): (Vec<_>, Vec<_>) =
            formulas.iter().partition(|(entry, _)| entry.requirement.is_assumption);
        let mut text = self.declarations();
        let premises: String = assumptions.iter().map(|(_, formula)| format!("{formula} ->\n    ")).collect();
        for (entry, formula) in &assumptions {
            text += &format!("\n{}{}", entry.comment("-- assumed:"), comment("--", formula));
        }
        for (entry, formula) in guarantees {
            let name = self.names.fresh(&entry.requirement.id);
            text += &format!("\n{}LTLSPEC NAME {name} := {premises}{formula}\n", entry.comment("--"));
        }
        text
    }

    fn propositional(&mut self, expr: &Expr) -> Expr {
        let (names, used) = (&mut self.names, &mut self.used);
        self.atoms.replace(&with_connectives(expr, &self.component.sorts), &mut |part, count| match part.kind() {
            Kind::Compare(_) | Kind::Call(_) | Kind::If => Some(names.invent(&format!("atom_{}", count + 1))),
            Kind::Previous if part.operands()[0].as_truth().is_none() => Some(names.invent("atom")),
            Kind::Variable(name) => {
                used.push(name.clone());
                None
            }
            _ => None,
        })
    }

    fn spell(&self, expr: &Expr) -> Result<String, Reason> {
        Speller { notation: Notation::Smv, sorts: &self.component.sorts, name: &|name| self.names.get(name) }
            .spell(expr)
    }

    fn declarations(&mut self) -> String {
        let (mut text, mut position) = (String::new(), 0);
        while let Some(name) = self.used.get(position).cloned() {
            position += 1;
            let identifier = self.names.get(&name);
            let defined = self.component.definitions.get(&name).map(|definition| self.define(&identifier, definition));
            text += &match defined {
                Some(Ok(lines)) => lines,
                Some(Err(reason)) => format!("VAR {identifier} : boolean; {}", comment("-- not defined:", &reason)),
                None if *identifier == *name => format!("VAR {identifier} : boolean;\n"),
                None => format!("VAR {identifier} : boolean; {}", comment("--", &name)),
            };
        }
        for (name, meaning) in &self.atoms.named {
            text += &format!("VAR {} : boolean; {}", self.names.get(name), comment("--", &show(meaning)));
        }
        text
    }

    /// A `DEFINE` cannot look back, so each `Y` and `Z` gets a variable.
    fn define(&mut self, identifier: &str, definition: &Expr) -> Result<String, Reason> {
        let mut registers = Vec::new();
        let present = self.propositional(definition).rewrite(&mut |part| {
            let Kind::Previous = part.kind() else { return part };
            let name = self.names.invent(&format!("{identifier}_memory"));
            registers.push((self.names.get(&name), part));
            Expr::variable(&name)
        });
        let mut text = format!("DEFINE {identifier} := {};\n", self.spell(&present)?);
        for (name, previous) in registers {
            let (initial, next) = (self.spell(&previous.operands()[0])?, self.spell(&previous.operands()[1])?);
            text += &format!("VAR {name} : boolean;\nASSIGN init({name}) := {initial}; next({name}) := {next};\n");
        }
        Ok(text)
    }
}
