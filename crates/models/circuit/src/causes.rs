//! The nearest named signals whose values are enough to give a signal its value at a step of a trace.

use std::cmp::Reverse;

use foldhash::{HashMap, HashSet};
use fusee_core::Trace;

use crate::{Design, Latch, Lit, Node, Role, Signal};

/// Why a signal has its value.
#[derive(Clone, Debug, PartialEq, Eq)]
pub enum Origin {
    /// The positions of signals, and the step of their values. There are none for a constant.
    Signals(Vec<usize>, usize),
    Initial,
    /// It is an input, or the design leaves a choice.
    Free,
}

fn nodes(signal: &Signal) -> impl Iterator<Item = usize> {
    signal.bits.iter().filter(|bit| bit.as_constant().is_none()).map(|bit| bit.node())
}

fn value(values: &[Option<bool>], lit: Lit) -> Option<bool> {
    values[lit.node()].map(|value| value != lit.is_negated())
}

impl Design {
    /// Of several names for one gate, the one with the highest `rank` is given.
    pub fn origin<Rank: Ord>(
        &self,
        trace: &Trace,
        signal: usize,
        step: usize,
        rank: impl Fn(&Signal) -> Rank,
    ) -> Origin {
        let (asked, mut names) = (&self.signals[signal], HashMap::default());
        let mut ranked: Vec<usize> = (0..self.signals.len()).collect();
        ranked.sort_by_cached_key(|&one| (rank(&self.signals[one]), Reverse(one)));
        names.extend(ranked.iter().flat_map(|&one| nodes(&self.signals[one]).map(move |node| (node, one))));
        // A variable that is assigned with `x := …` has no latches of its own.
        let is_computed = asked.role == Role::State && self.next_bits(asked).is_empty();
        let (roots, step) = match (if is_computed { Role::Defined } else { asked.role }, step) {
            (Role::Input, _) => return Origin::Free,
            (Role::State, _) if self.is_chosen(asked) => return Origin::Free,
            (Role::State, 0) => return Origin::Initial,
            (Role::State, _) => (self.next_bits(asked), step - 1),
            (Role::Defined, _) => {
                let is_same = |&&other: &&usize| nodes(&self.signals[other]).eq(nodes(asked));
                if let Some(&original) =
                    ranked.iter().rfind(is_same).filter(|&&one| one != signal && !asked.is_constant())
                {
                    return Origin::Signals(vec![original], step);
                }
                for node in nodes(asked).filter(|&node| self.system.aig.nodes()[node] != Node::Leaf) {
                    names.remove(&node);
                }
                // A define can share a bit with a variable.
                let variables = self
                    .signals
                    .iter()
                    .enumerate()
                    .filter(|&(position, one)| one.role != Role::Defined && position != signal);
                for (position, variable) in variables {
                    names.extend(
                        nodes(variable)
                            .filter(|node| nodes(asked).any(|own| own == *node))
                            .map(|node| (node, position)),
                    );
                }
                (asked.bits.clone(), step)
            }
        };
        let (now, before) = (self.values_in(trace, step), self.values_in(trace, step.saturating_sub(1)));
        if roots.iter().any(|&root| value(&now, root).is_none()) {
            return Origin::Free;
        }
        let (mut pending, mut seen, mut causes) = (roots, HashSet::default(), Vec::new());
        while let Some(lit) = pending.pop() {
            match (seen.insert(lit.node()), names.get(&lit.node()), self.system.aig.nodes()[lit.node()]) {
                (true, Some(&named), _) => causes.push(named),
                (true, None, Node::And(left, right)) if now[lit.node()] == Some(true) => pending.extend([left, right]),
                // One false operand is enough, and one that has just become false tells more.
                (true, None, Node::And(left, right)) => {
                    let deciding = [left, right].into_iter().filter(|&operand| value(&now, operand) == Some(false));
                    pending.extend(deciding.max_by_key(|&operand| value(&before, operand) == Some(true)));
                }
                _ => {}
            }
        }
        causes.sort_unstable();
        causes.dedup();
        Origin::Signals(causes, step)
    }

    fn next_bits(&self, variable: &Signal) -> Vec<Lit> {
        let position =
            self.signals.iter().filter(|one| one.role != Role::Defined).position(|one| std::ptr::eq(one, variable));
        let is_own = |latch: &&Latch| latch.label.variable.is_none_or(|number| Some(number as usize) == position);
        let read = self.system.latches.iter().filter(|latch| nodes(variable).any(|node| node == latch.now.node()));
        read.filter(is_own).map(|latch| latch.next).collect()
    }

    fn is_chosen(&self, variable: &Signal) -> bool {
        let is_input = |next: &Lit| self.system.inputs.iter().any(|input| input.lit == *next);
        let is_named = |next: &Lit| self.signals.iter().any(|other| other.bits.contains(next));
        !variable.is_constant() && self.next_bits(variable).iter().all(|next| is_input(next) && !is_named(next))
    }

    /// For each node. A choice that has no name is not in the trace, so what depends on it is not known.
    fn values_in(&self, trace: &Trace, step: usize) -> Vec<Option<bool>> {
        let columns: HashMap<&str, _> = trace.columns.iter().map(|column| (&*column.name, column)).collect();
        let mut values = vec![None; self.system.aig.nodes().len()];
        for signal in self.signals.iter().filter(|signal| signal.role != Role::Defined) {
            let recorded = columns.get(&*signal.name).and_then(|column| signal.having(&column.at(step)?.to_string()));
            recorded.into_iter().flatten().for_each(|lit| values[lit.node()] = Some(!lit.is_negated()));
        }
        for (node, kind) in self.system.aig.nodes().iter().enumerate() {
            values[node] = match *kind {
                Node::False => Some(false),
                Node::Leaf => continue,
                Node::And(left, right) => match [value(&values, left), value(&values, right)] {
                    [Some(false), _] | [_, Some(false)] => Some(false),
                    [left, right] => left.and(right),
                },
            };
        }
        values
    }
}
