//! The specification of components from which Ogma makes Copilot monitors.

use fusee_core::Rational;
use fusee_requirements::{Expr, Kind};
use serde_json::{Map, Value, json};

use super::logic::inlined;
use super::{Component, Export, Names, Notation, Reason, Speller, one_line, with_connectives, with_simple_bounds};

pub fn ogma(export: &mut Export, components: &[Component]) -> String {
    let mut keys = Names::default();
    let specifications: Map<_, _> =
        components.iter().map(|one| (keys.fresh(one.name) + "Spec", specification(export, one))).collect();
    format!("{:#}\n", Value::Object(specifications))
}

fn specification(export: &mut Export, component: &Component) -> Value {
    let mut names = component.names();
    let formulas = export.each(&component.entries, |entry, clock| {
        let formula = inlined(&entry.past(clock)?, &component.definitions)?;
        let formula = readable(&with_simple_bounds(&with_connectives(&formula, &component.sorts)))?;
        let spell =
            |notation| Speller { notation, sorts: &component.sorts, name: &|name| names.get(name) }.spell(&formula);
        Ok((spell(Notation::Smv)?, spell(Notation::Nodes)?))
    });
    let read = component.reads(&formulas.iter().map(|(entry, _)| *entry).collect::<Vec<_>>());
    let free = read.iter().filter(|name| !component.definitions.contains_key(*name));
    let variables: Vec<_> =
        free.map(|name| json!({ "name": names.get(name), "type": component.type_of(name) })).collect();
    let requirements = formulas.iter().map(|(entry, (smv, lustre))| {
        // Ogma copies the name into code, and the sentence into a comment of one line.
        let (name, text) = (names.fresh(&entry.requirement.id), one_line(&entry.requirement.text));
        json!({ "name": name, "fretish": text, "ptLTL": smv, "CoCoSpecCode": lustre })
    });
    let requirements: Vec<_> = requirements.collect();
    json!({ "Internal_variables": [], "Other_variables": variables, "Functions": [], "Requirements": requirements })
}

/// Of arithmetic Ogma reads `+ - * /`, and no sign.
fn readable(formula: &Expr) -> Result<Expr, Reason> {
    let number = |value, is_real| Expr::new(Kind::Number(value, is_real), Vec::new(), None);
    let negated = |operand| Expr::new(Kind::Subtract, vec![number(Rational::ZERO, false), operand], None);
    let mut is_readable = true;
    let formula = formula.rewrite(&mut |part| match (part.kind(), part.operands()) {
        (Kind::Negate, [operand]) => negated(operand.clone()),
        (Kind::Number(value, is_real), _) if *value < Rational::ZERO => negated(number(-value, *is_real)),
        (Kind::Add | Kind::Subtract | Kind::Multiply | Kind::Divide, _) => part,
        (kind, operands) => {
            let is_of_numbers = *kind == Kind::Previous && operands[0].as_truth().is_none();
            is_readable &= !(is_of_numbers || kind.is_arithmetic() || matches!(kind, Kind::If | Kind::Call(_)));
            part
        }
    });
    if is_readable { Ok(formula) } else { Err("Ogma reads no functions, and of numbers only + - * /".into()) }
}
