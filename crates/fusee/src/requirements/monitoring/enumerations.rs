//! Columns of words, which a claim may compare with each other and with bare words, as in `door = open`.

use std::collections::{BTreeMap, BTreeSet};
use std::sync::Arc;

use fusee_core::{Trace, Value};
use fusee_exchange::log::{Log, Vocabulary, Words};
use fusee_monitor::Claim;
use fusee_requirements::{Comparison, Expr, Kind};
use fusee_signals::Input;

use super::explanation::value;

/// The inputs of a claim that are soundly read as words. A bare word has nothing.
#[derive(Default)]
pub struct Enumerations {
    inputs: BTreeMap<Arc<str>, Option<Words>>,
    pub notes: BTreeSet<String>,
}

/// Finds the names that are compared with each other, and those that occur in any other way.
fn sort_out(expr: &Expr, pairs: &mut BTreeSet<[Arc<str>; 2]>, others: &mut BTreeSet<Arc<str>>) {
    match (expr.kind(), expr.operands()) {
        (Kind::Compare(Comparison::Equal | Comparison::Unequal), [left, right])
            if let (Kind::Variable(one), Kind::Variable(other)) = (left.kind(), right.kind()) =>
        {
            pairs.insert([one.clone(), other.clone()]);
        }
        (Kind::Variable(name), _) => _ = others.insert(name.clone()),
        (_, operands) => operands.iter().for_each(|operand| sort_out(operand, pairs, others)),
    }
}

/// Whether words are the same just if their numbers are, which neither `on` and `yes` nor `Up` and `up` are.
fn agree(one: &Words, other: &Words) -> bool {
    one.iter().all(|(word, number)| other.iter().all(|(with, its)| word.eq_ignore_ascii_case(with) == (number == its)))
}

impl Enumerations {
    /// It has none unless each comparison with a column of words is beyond doubt, so that their faults stand.
    pub fn of(claim: &Claim, log: &Log) -> Self {
        let (mut pairs, mut others, mut found) = (BTreeSet::new(), BTreeSet::new(), Self::default());
        let defined = claim.variables.iter().filter_map(|variable| claim.definitions.get(&variable.name));
        for expr in claim.requirement.expressions().into_iter().chain(defined) {
            sort_out(expr, &mut pairs, &mut others);
        }
        for names in pairs {
            let read = names.each_ref().map(|name| claim.inputs().find(|input| input.name == *name));
            // A name with a type is no bare word, and needs its column.
            let vocabulary = |input: &Input| {
                log.vocabulary(input).filter(|found| found.is_column || !claim.declared.0.contains_key(&input.name))
            };
            match read.map(|input| vocabulary(input?)) {
                [Some(one), Some(other)] if found.admits(&names, [one, other], log) => {
                    for (name, Vocabulary { words, is_column, .. }) in names.into_iter().zip([one, other]) {
                        found.inputs.insert(name, is_column.then(|| words.clone()));
                    }
                }
                _ => others.extend(names),
            }
        }
        if others.iter().any(|name| found.has(name)) { Self::default() } else { found }
    }

    fn admits(&mut self, names: &[Arc<str>; 2], sides: [Vocabulary; 2], log: &Log) -> bool {
        let first = usize::from(!sides[0].is_column);
        let (column, other, word) = (sides[first], sides[1 - first], &*names[1 - first]);
        if !column.is_column || !agree(column.words, other.words) {
            return false;
        }
        if other.is_column {
            return column.is_more_than_truths || other.is_more_than_truths;
        }
        if column.words.contains_key(word) {
            return true;
        }
        self.notes
            .insert(format!("`{word}` is no column, so it is taken as a word, which `{}` never is", names[first]));
        let known = column.words.keys().map(String::as_str).chain(log.names());
        column.is_more_than_truths && fusee_core::misspelt(word, known).is_none()
    }

    pub fn has(&self, name: &str) -> bool {
        self.inputs.contains_key(name)
    }

    /// The value of an input as the log has it. A bare word has none.
    pub fn spelled(&self, name: &str, read: Value) -> Option<Value> {
        let Some(words) = self.inputs.get(name) else { return Some(read) };
        let word = words.as_ref()?.iter().find(|(_, number)| value(number, false) == read);
        Some(word.map_or(read, |(word, _)| Value::Text(word.clone())))
    }

    pub fn spell(&self, mut trace: Trace) -> Trace {
        trace.columns.retain_mut(|column| {
            let spell = |(row, read)| Some((row, self.spelled(&column.name, read)?));
            let changes = std::mem::take(&mut column.changes).into_iter().map(spell).collect::<Option<_>>();
            changes.map(|changes| column.changes = changes).is_some()
        });
        trace
    }
}
