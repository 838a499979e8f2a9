//! Probabilistic sentences as properties for PRISM.

use fusee_requirements::{Clock, Definitions, Expr, Kind, Sentence, Sorts, Timing};

use super::logic::inlined;
use super::{Component, Export, Names, Notation, Reason, Speller, with_connectives, with_simple_bounds};
use crate::parse::COMPARISONS;
use crate::show::show_number;

pub fn pctl(export: &mut Export, components: &[Component]) -> String {
    let (mut text, mut labels) = (String::new(), Names::default());
    for component in components {
        let names = component.names();
        let mut entries = component.entries.clone();
        entries.retain(|entry| entry.sentence.probability.is_some());
        let formulas = export.each(&entries, |entry, clock| {
            spell(&inlined(&formula(entry.sentence, clock)?, &component.definitions)?, &component.sorts, &names)
        });
        for (entry, formula) in formulas {
            text += &format!("\n{}\"{}\": {formula};\n", entry.comment("//"), labels.fresh(&entry.requirement.id));
        }
    }
    export.heading("//", "The requirements that have a probability.") + &text
}

/// In PRISM's syntax. Gives nothing for a sentence without a probability, or one that PRISM cannot say.
pub fn probabilistic_formula(sentence: &Sentence, clock: Clock) -> Option<String> {
    let mut sorts = Sorts::default();
    sorts.infer(sentence.expressions(), &Definitions::new()).ok()?;
    spell(&formula(sentence, clock).ok()?, &sorts, &Names::of(sorts.0.keys().map(|name| &**name))).ok()
}

fn spell(formula: &Expr, sorts: &Sorts, names: &Names) -> Result<String, Reason> {
    let speller = Speller { notation: Notation::Prism, sorts, name: &|name| names.get(name) };
    Ok(format!("P>=1 [ {} ]", speller.spell(&with_simple_bounds(&with_connectives(formula, sorts)))?))
}

/// The future formula, with the operator `P` around what each trigger asks for.
fn formula(sentence: &Sentence, clock: Clock) -> Result<Expr, Reason> {
    let probability = sentence.probability.as_ref().ok_or("it has no probability")?;
    let future = |sentence: &Sentence| sentence.future(clock, false).map_err(|error| error.message);
    let is_only = sentence.scope.as_ref().is_some_and(|scope| scope.kind.is_only());
    let at_each_trigger = |due: Expr| {
        let response = if is_only { !due } else { due };
        future(&Sentence { timing: Some(Timing::Immediately), response, ..sentence.clone() })
    };
    // What is asked for is the part that, put at each trigger, gives the whole again.
    let (whole, mut parts) = (future(sentence)?, vec![Expr::truth(true), Expr::truth(false)]);
    whole.walk(&mut |part| parts.extend([!part.clone(), part.clone()]));
    let due =
        parts.into_iter().rev().take(MOST_TRIES).find(|part| at_each_trigger(part.clone()).as_ref() == Ok(&whole));
    let (symbol, _) = COMPARISONS[probability.comparison as usize];
    let operator = format!("\"P{symbol}{}", show_number(&probability.bound, false));
    at_each_trigger(Expr::new(Kind::Call(operator.into()), vec![due.ok_or("its formula is too large")?], None))
}

/// It lies near the root.
const MOST_TRIES: usize = 1000;
