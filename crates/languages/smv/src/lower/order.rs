//! NuSMV's variable orders: a variable or one of its bits on each line.

use foldhash::HashMap;
use fusee_circuit::System;
use fusee_core::{Diagnostic, Diagnostics, FileId};

use super::Lowering;
use super::domain::Domain;
use super::variables::Variable;
use crate::lexer;

impl Lowering {
    pub fn apply_order(&self, system: &mut System, text: &str, file: FileId, diagnostics: &mut Diagnostics) {
        let variables: HashMap<&str, &Variable> = self.variables.iter().map(|one| (one.name.as_str(), one)).collect();
        let tokens: Vec<_> = lexer::tokens(text, file).collect();
        let lines = tokens
            .chunk_by(|last, next| !text[last.span.end as usize..next.span.start as usize].contains(['\r', '\n']));
        let mut ranks = HashMap::default();
        for line in lines {
            let name: String = line.iter().map(|token| token.text).collect();
            let Some((variable, bits)) = named_bits(&variables, &name) else {
                let warning =
                    Diagnostic::warning("order", format!("`{name}` is no variable of the model, nor a bit of one"));
                diagnostics.push(warning.at(line[0].span.to(line[line.len() - 1].span)));
                continue;
            };
            for bit in bits.rev() {
                let rank = ranks.len() as u32;
                ranks.entry((Some(variable.number), bit as u32)).or_insert(rank);
            }
        }
        let latches = system.latches.iter_mut().map(|latch| &mut latch.label);
        for label in latches.chain(system.inputs.iter_mut().map(|input| &mut input.label)) {
            label.rank = ranks.get(&(label.variable, label.bit)).copied();
        }
    }
}

fn named_bits<'a>(
    variables: &HashMap<&str, &'a Variable>,
    name: &str,
) -> Option<(&'a Variable, std::ops::Range<usize>)> {
    if let Some(variable) = variables.get(name) {
        return Some((variable, 0..variable.domain.width()));
    }
    let (name, number) = name.rsplit_once('.')?;
    let variable = variables.get(name)?;
    let width = variable.domain.width();
    let number = number.parse().ok().filter(|&number| number < width)?;
    // NuSMV counts the bits of a word from the least significant, and those of other types from the most.
    let bit = if matches!(variable.domain, Domain::Word { .. }) { number } else { width - 1 - number };
    Some((variable, bit..bit + 1))
}
