//! Mission-time LTL: a future formula on each line, over the atoms `p0`, `p1` and so on.

use fusee_requirements::{Expr, Kind, Sorts};

use super::logic::Atoms;
use super::{Component, Export, Notation, Reason, Speller, comment, with_connectives, with_simple_bounds};
use crate::show::show;

pub fn mltl(export: &mut Export, components: &[Component]) -> String {
    let mut text = String::new();
    for component in components {
        let mut atoms = Atoms::default();
        let formulas = export.each(&component.entries, |entry, clock| {
            mission_time(&with_connectives(&entry.future(clock)?, &component.sorts), &mut atoms)
        });
        text += &format!("\n{}", comment("# component", component.name));
        for (name, meaning) in &atoms.named {
            text += &comment(&format!("# {name}:"), &show(meaning));
        }
        for (entry, formula) in formulas {
            text += &format!("\n{}{formula}\n", entry.comment("#"));
        }
    }
    export.heading("#", "Requirements in their future reading. M is the mission time.") + &text
}

/// With what each of its atoms stands for.
pub fn mission_formula(future: &Expr, sorts: &Sorts) -> Option<(String, Vec<(String, Expr)>)> {
    let mut atoms = Atoms::default();
    Some((mission_time(&with_connectives(future, sorts), &mut atoms).ok()?, atoms.named))
}

/// MLTL cannot look back, so what does is an atom.
fn mission_time(formula: &Expr, atoms: &mut Atoms) -> Result<String, Reason> {
    let is_operator = |kind: &Kind| {
        use Kind::{And, Bool, Iff, Implies, Next, Not, Or, Until};
        matches!(kind, Bool(_) | Not | And | Or | Implies | Iff | Next | Until(_))
    };
    let name =
        &mut |part: &Expr, count| (!is_operator(part.kind()) && !part.looks_ahead()).then(|| format!("p{count}"));
    let formula = with_simple_bounds(&atoms.replace(formula, name));
    if formula.contains(|kind| !is_operator(kind) && !matches!(kind, Kind::Variable(_))) {
        return Err("it looks ahead from within a part that MLTL takes as an atom".into());
    }
    Speller { notation: Notation::Mltl, sorts: &Sorts::default(), name: &str::to_string }.spell(&formula)
}
