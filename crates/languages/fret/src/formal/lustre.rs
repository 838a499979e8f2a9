//! A CoCoSpec contract for each component, with the past formulas. It needs no library of nodes.

use fusee_requirements::{Expr, Kind, Role, Sort};

use super::streams::Streams;
use super::{Component, Entry, Export, Names, Notation, Reason, Speller, comment, type_name};

pub fn lustre(export: &mut Export, components: &[Component]) -> String {
    let mut nodes = Names::default();
    let contracts: String = components.iter().map(|one| contract(export, one, &nodes.fresh(one.name))).collect();
    export.heading("--", "Requirements in their past reading, which must be true at each step.") + &contracts
}

fn contract(export: &mut Export, component: &Component, node: &str) -> String {
    let mut contract =
        Contract { component, streams: Streams::new(component.names(), component.sorts.clone()), ghosts: Vec::new() };
    let clauses = export.each(&component.entries, |entry, clock| contract.clause(entry, &entry.past(clock)?));
    if clauses.is_empty() {
        return String::new();
    }
    let entries: Vec<Entry> = clauses.iter().map(|(entry, _)| *entry).collect();
    let (mut inputs, mut outputs, mut definitions, mut text) =
        (Vec::new(), Vec::new(), String::new(), String::from("\n"));
    for name in component.reads(&entries) {
        let identifier = contract.streams.names.get(&name);
        let role = component.variables.iter().find(|variable| variable.name == name).and_then(|variable| variable.role);
        let declaration = format!("{identifier} : {}", component.type_of(&name));
        text.extend((*identifier != *name).then(|| comment("--", &format!("{identifier} is `{name}`"))));
        match (contract.definition(&name), role) {
            (Some(Ok(definition)), _) => definitions += &format!("  var {declaration} = {definition};\n"),
            (_, Some(Role::Input)) => inputs.push(declaration),
            (_, Some(Role::Output)) => outputs.push(declaration),
            _ => {
                text += &format!("-- {identifier} is not mapped, and is taken as an input\n");
                inputs.push(declaration);
            }
        }
    }
    text += &format!("node imported {node}({})\nreturns ({});\n(*@contract\n", inputs.join("; "), outputs.join("; "));
    text += &(definitions + &contract.ghosts.concat());
    let mut labels = Names::default();
    for (entry, formula) in clauses {
        let word = if entry.requirement.is_assumption { "assume" } else { "guarantee" };
        text +=
            &format!("\n{}  {word} \"{}\" {formula};\n", entry.comment("  --"), labels.fresh(&entry.requirement.id));
    }
    text + "*)\n"
}

struct Contract<'a> {
    component: &'a Component<'a>,
    streams: Streams,
    /// The declarations of the streams that were added for past operators.
    ghosts: Vec<String>,
}

impl Contract<'_> {
    fn spell(&self, expr: &Expr, sort: Option<Sort>) -> Result<String, Reason> {
        let name = &|name: &str| self.streams.names.get(name);
        Speller { notation: Notation::Lustre, sorts: &self.streams.sorts, name }.spell_as(expr, sort)
    }

    fn definition(&self, name: &str) -> Option<Result<String, Reason>> {
        let definition = self.component.definitions.get(name)?;
        Some(callless(definition).and_then(|()| self.spell(definition, self.component.sorts.0.get(name).copied())))
    }

    fn clause(&mut self, entry: Entry, formula: &Expr) -> Result<String, Reason> {
        callless(formula)?;
        for name in self.component.reads(&[entry]) {
            self.definition(&name).transpose()?;
        }
        let lowered = self.streams.lower(formula)?;
        let declare = |(name, sort, definition): &(String, Sort, Expr)| {
            let (name, definition) = (self.streams.names.get(name), self.spell(definition, None)?);
            Ok(format!("  var {name} : {} = {definition};\n", type_name(Some(*sort))))
        };
        let ghosts: Result<Vec<_>, Reason> = self.streams.added.iter().map(declare).collect();
        let spelled = ghosts.and_then(|ghosts| Ok((ghosts, self.spell(&lowered, None)?)));
        self.streams.settle(spelled.is_ok());
        let (ghosts, clause) = spelled?;
        self.ghosts.extend(ghosts);
        Ok(clause)
    }
}

fn callless(expr: &Expr) -> Result<(), Reason> {
    let has_call = expr.contains(|kind| matches!(kind, Kind::Call(_)));
    if has_call { Err("it calls a function that has no body".into()) } else { Ok(()) }
}
