//! Proves that two cells differ only in the names of their latches and inputs.

use std::hash::BuildHasher;

use foldhash::HashMap;
use foldhash::fast::FixedState;
use fusee_circuit::{Label, Lit, Question, System};
use fusee_core::Budget;
use fusee_logic::{Ctl, Ltl, Window};
use fusee_symbolic::is_satisfiable;

use crate::cell::Cell;
use crate::renaming::Renamings;

/// Whether it is a latch, its variable, its bit, and how many before it have all that in common.
type Key = (bool, Option<u32>, u32, usize);

pub(crate) struct Leaves {
    /// The latches and then the inputs.
    keys: Vec<Key>,
    positions: HashMap<Key, usize>,
}

impl Leaves {
    pub fn of(system: &System) -> Self {
        let labels = system
            .latches
            .iter()
            .map(|latch| (true, latch.label))
            .chain(system.inputs.iter().map(|input| (false, input.label)));
        let mut counts = HashMap::<_, usize>::default();
        let key = |(is_latch, Label { variable, bit, .. })| {
            let count = counts.entry((is_latch, variable, bit)).or_default();
            *count += 1;
            (is_latch, variable, bit, *count)
        };
        let keys: Vec<Key> = labels.map(key).collect();
        Self { positions: keys.iter().copied().zip(0..).collect(), keys }
    }

    /// For each leaf, the position of its own one among the others.
    fn matched(&self, others: &Self, renaming: &[u32]) -> Option<Vec<usize>> {
        let mut is_taken = vec![false; others.keys.len()];
        let partner = |&(is_latch, variable, bit, count): &Key| {
            let variable = variable.map(|variable| renaming.get(variable as usize).copied().unwrap_or(variable));
            let position = *others.positions.get(&(is_latch, variable, bit, count))?;
            (!std::mem::replace(&mut is_taken[position], true)).then_some(position)
        };
        self.keys.iter().map(partner).collect()
    }
}

pub(crate) fn are_isomorphic(
    one: (&Cell, &Leaves),
    other: (&Cell, &Leaves),
    renamings: &Renamings,
    budget: Budget,
) -> bool {
    let (mut tried, [first, second]) = (Vec::new(), [one.0, other.0].map(|cell| &cell.reduction.system));
    if (first.latches.len(), first.inputs.len()) != (second.latches.len(), second.inputs.len()) {
        return false;
    }
    let matchings = renamings
        .each()
        .take_while(|_| budget.proceed().is_ok())
        .filter_map(|renaming| one.1.matched(other.1, renaming));
    for matching in matchings {
        if !tried.contains(&matching) && agree(one.0, other.0, tried.push_mut(matching), budget) {
            return true;
        }
    }
    false
}

/// What an isomorphism has to keep. The parts of some operators are in no order.
enum Shape {
    Gate(Lit),
    Operator(Operator, Vec<Shape>),
}

#[derive(Clone, Copy, PartialEq, Hash)]
enum Operator {
    Gate,
    Sequence,
    Set,
    Not,
    All,
    Any,
    Iff,
    Until(Window),
    Since(Window),
    ExistsUntil(Window),
    ForAllUntil(Window),
    Invariant { on_steps: bool },
    Linear,
    Branching,
    Distance { longest: bool },
}

fn linear(system: &mut System, formula: &Ltl<Lit>) -> Shape {
    let operator = match formula {
        _ if let Some(gate) = system.condition(formula) => return Shape::Gate(gate),
        Ltl::Atom(_) | Ltl::All(_) => Operator::All,
        Ltl::Not(_) => Operator::Not,
        Ltl::Any(_) => Operator::Any,
        Ltl::Iff(_) => Operator::Iff,
        Ltl::Until(_, window) => Operator::Until(*window),
        Ltl::Since(_, window) => Operator::Since(*window),
    };
    Shape::Operator(operator, formula.operands().iter().map(|part| linear(system, part)).collect())
}

fn branching(system: &mut System, formula: &Ctl<Lit>) -> Shape {
    let operator = match formula {
        _ if let Some(plain) = formula.propositional() => return linear(system, &plain),
        Ctl::Atom(_) | Ctl::All(_) => Operator::All,
        Ctl::Not(_) => Operator::Not,
        Ctl::Any(_) => Operator::Any,
        Ctl::Iff(_) => Operator::Iff,
        Ctl::ExistsUntil(_, window) => Operator::ExistsUntil(*window),
        Ctl::ForAllUntil(_, window) => Operator::ForAllUntil(*window),
    };
    Shape::Operator(operator, formula.operands().iter().map(|part| branching(system, part)).collect())
}

/// The constraints and the question of a cell, in a system that has each of its literals.
fn shape(cell: &Cell, copy: impl Fn(Lit) -> Lit, joint: &mut System) -> Shape {
    let own = &cell.reduction.system;
    let mut parts = Vec::new();
    for conditions in [&own.initial, &own.invariants, &own.step_constraints] {
        let mut conditions: Vec<Lit> = conditions.iter().map(|&lit| copy(lit)).collect();
        conditions.sort_unstable();
        parts.push(Shape::Gate(joint.aig.all(conditions)));
    }
    let gates =
        |operator, lits: &[Lit]| Shape::Operator(operator, lits.iter().map(|&lit| Shape::Gate(copy(lit))).collect());
    parts.push(gates(Operator::Set, &own.justice));
    parts.push(Shape::Operator(
        Operator::Set,
        own.compassion.iter().map(|pair| gates(Operator::Sequence, pair)).collect(),
    ));
    parts.push(match &cell.question.map(&mut |atom| copy(atom.lit)) {
        &Question::Invariant { ref holds, on_steps } => {
            Shape::Operator(Operator::Invariant { on_steps }, vec![linear(joint, holds)])
        }
        Question::Ltl(formula) => Shape::Operator(Operator::Linear, vec![linear(joint, formula)]),
        Question::Ctl(formula) => Shape::Operator(Operator::Branching, vec![branching(joint, formula)]),
        Question::Distance { longest, from, to } => Shape::Operator(
            Operator::Distance { longest: *longest },
            vec![branching(joint, from), branching(joint, to)],
        ),
    });
    Shape::Operator(Operator::Sequence, parts)
}

/// A shape as a list. Each operator has its number of parts, and each gate its values in some random cases.
#[derive(Default)]
struct Outline {
    marks: Vec<(Operator, u64)>,
    gates: Vec<Lit>,
}

impl Shape {
    fn outline(&self, values: &[u64]) -> Outline {
        let (operator, parts) = match self {
            Self::Gate(gate) => {
                return Outline { marks: vec![(Operator::Gate, gate.value_in(values))], gates: vec![*gate] };
            }
            Self::Operator(operator, parts) => (*operator, parts),
        };
        let mut parts: Vec<Outline> = parts.iter().map(|part| part.outline(values)).collect();
        if matches!(operator, Operator::Set | Operator::All | Operator::Any | Operator::Iff) {
            parts.sort_by_cached_key(|part| FixedState::default().hash_one(&part.marks));
        }
        let mut whole = Outline { marks: vec![(operator, parts.len() as u64)], gates: Vec::new() };
        for Outline { marks, gates } in parts {
            whole.marks.extend(marks);
            whole.gates.extend(gates);
        }
        whole
    }
}

/// Whether the cells are the same once each leaf of the one is taken for its match in the other.
fn agree(one: &Cell, other: &Cell, matching: &[usize], budget: Budget) -> bool {
    let (own, mut joint) = (&one.reduction.system, other.reduction.system.clone());
    if own.latches.iter().zip(matching).any(|(latch, &partner)| latch.initial != joint.latches[partner].initial) {
        return false;
    }
    let leaves = |system: &System| -> Vec<Lit> {
        system.latches.iter().map(|latch| latch.now).chain(system.inputs.iter().map(|input| input.lit)).collect()
    };
    let partners = leaves(&joint);
    let nodes: Vec<Lit> = (0..own.aig.nodes().len()).map(|node| Lit::new(node, false)).collect();
    let copies = own.aig.compose(
        leaves(own).into_iter().zip(matching.iter().map(|&partner| partners[partner])),
        &nodes,
        &mut joint.aig,
    );
    let copy = |lit: Lit| copies[lit.node()].negated_if(lit.is_negated());
    let shapes = [shape(one, copy, &mut joint), shape(other, |lit| lit, &mut joint)];

    let mut values: Vec<u64> = (0..joint.aig.nodes().len()).map(scrambled).collect();
    joint.aig.evaluate(&mut values);
    let [first, second] = shapes.map(|shape| shape.outline(&values));
    let nexts =
        own.latches.iter().zip(matching).map(|(latch, &partner)| (copy(latch.next), joint.latches[partner].next));
    let pairs: Vec<(Lit, Lit)> = nexts.chain(first.gates.into_iter().zip(second.gates)).collect();
    if first.marks != second.marks || pairs.iter().any(|(one, other)| one.value_in(&values) != other.value_in(&values))
    {
        return false;
    }
    let differences: Vec<Lit> = pairs.into_iter().map(|(one, other)| joint.aig.xor(one, other)).collect();
    let differs = joint.aig.any(differences);
    differs == Lit::FALSE || is_satisfiable(&joint, &[differs], budget) == Ok(false)
}

/// Bits that look random, and none for node 0, which is false.
fn scrambled(node: usize) -> u64 {
    if node == 0 { 0 } else { foldhash::quality::FixedState::default().hash_one(node) }
}
