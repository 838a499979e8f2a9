//! Finds short traces that satisfy a sentence or violate it, each because of one occurrence of an atom.
//!
//! The sentence runs beside copies in which one occurrence may be flipped at any step. A trace on which a copy gets the
//! other verdict owes its own to that occurrence.

use std::collections::BTreeMap;
use std::sync::Arc;

use fusee_circuit::{Lit, Player, Run, System, Tastes};
use fusee_core::{Budget, Column, ColumnKind, Diagnostic, Rational, Trace, Value};
use fusee_requirements::circuit::Lowering;
use fusee_requirements::{Clock, Expr, Kind, Sentence, Sort, Sorts, Window};
use fusee_symbolic::{Fate, Options, survey};

use crate::Demand;
use crate::numbers::{Arithmetic, Number, Wire};

/// No name that a user writes has a line break.
const FLIP: &str = "\nflip";
/// A number has this many bits more than the largest constant.
const SPARE_BITS: usize = 4;
const MOST_BITS: usize = 64;
const FINEST_DENOMINATOR: i64 = 1_000_000_000;

pub struct Aim {
    pub holds: bool,
    /// The occurrence that decides the verdict. Without one, it is enough that the sentence is triggered.
    pub atom: Option<Expr>,
}

pub enum Catch {
    /// By this trace.
    Met(usize),
    Impossible,
    Unknown(String),
}

pub struct Samples {
    /// Each with the verdict on it.
    pub traces: Vec<(Trace, bool)>,
    pub aims: Vec<(Aim, Catch)>,
}

/// The traces meet the assumptions, which share their definitions with the demand. `sorts` are the declared ones.
pub fn samples(
    demand: &Demand,
    assumptions: &[Demand],
    mut sorts: Sorts,
    clock: Clock,
    options: &Options,
    budget: Budget,
) -> Result<Samples, Diagnostic> {
    let sentence = demand.requirement.sentence().expect("files have sentences");
    let (definitions, all) = (&demand.definitions, || [demand].into_iter().chain(assumptions));
    sorts.infer(all().flat_map(|one| one.requirement.expressions()).collect::<Vec<_>>(), definitions)?;
    let mut names: Vec<Arc<str>> = all().flat_map(Demand::names).map(|(name, _)| name).collect();
    names.sort();
    names.dedup();
    names.iter().for_each(|name| _ = sorts.0.entry(name.clone()).or_insert(Sort::Boolean));
    sorts.0.insert(FLIP.into(), Sort::Boolean);

    let (mut system, grid) = (System::default(), Grid::of(all()));
    let mut lowering = Lowering::new(&mut system, definitions, &sorts);
    let free = |name: Arc<str>| (name.clone(), grid.input(&mut lowering, sorts.0[&name]));
    let wires: BTreeMap<_, _> = names.iter().cloned().chain([FLIP.into()]).map(free).collect();
    let mut assumed = Expr::truth(true);
    for assumption in assumptions.iter().filter_map(|one| one.requirement.sentence()) {
        assumed = assumed & assumption.past(clock)?.formula();
    }
    let past = sentence.past(clock)?;
    let mut variants = vec![(None, past.trigger.clone().once(Window::ALL), None)];
    for (atom, copy) in copies(sentence, &sorts) {
        variants.push((Some(atom), Expr::truth(true), Some(copy.past(clock)?.formula())));
    }
    let (mut arithmetic, mut aims, mut goals) = (Arithmetic::new(&wires), Vec::new(), Vec::<Lit>::new());
    for (atom, condition, copy) in variants {
        for holds in [true, false] {
            let is = |formula: Expr, value: bool| if value { formula } else { !formula };
            let differs = copy.clone().map_or(Expr::truth(true), |copy| is(copy, !holds));
            let goal = assumed.clone() & condition.clone() & is(past.formula(), holds) & differs;
            goals.push(lowering.lower(&goal, &mut arithmetic)?);
            aims.push(Aim { holds, atom: atom.clone() });
        }
    }

    let (found, mut traces) = (survey(&system, &goals, &Tastes::new(), options, budget), Vec::new());
    let has_numbers = wires.values().any(|wire| matches!(wire, Wire::Number(_)));
    let catch = |(aim, fate): (Aim, Fate)| {
        let catch = match fate {
            Fate::Met { run, step } => {
                let test = (trace(&system, &found.runs[run], step + 1, &names, &wires), aim.holds);
                Catch::Met(traces.iter().position(|known| *known == test).unwrap_or_else(|| {
                    traces.push(test);
                    traces.len() - 1
                }))
            }
            Fate::Unreachable if has_numbers && (grid.width(Sort::Real) > MOST_BITS || !is_only_compared(all())) => {
                Catch::Unknown("there is none with numbers like its constants".into())
            }
            Fate::Unreachable => Catch::Impossible,
            Fate::Unknown(why) => Catch::Unknown(why.to_string()),
        };
        (aim, catch)
    };
    let aims = aims.into_iter().zip(found.fates.iter().copied()).map(catch).collect();
    Ok(Samples { traces, aims })
}

/// For each occurrence of an atom, the sentence in which it is flipped.
fn copies(sentence: &Sentence, sorts: &Sorts) -> Vec<(Expr, Sentence)> {
    fn each_atom(expr: &Expr, sorts: &Sorts, change: &mut dyn FnMut(&Expr) -> Expr) -> Expr {
        match expr.kind() {
            Kind::Compare(_) if !sorts.is_boolean(&expr.operands()[0]) => change(expr),
            Kind::Variable(_) => change(expr),
            _ => expr.with_operands(expr.operands().iter().map(|part| each_atom(part, sorts, change)).collect()),
        }
    }
    let copy = |wanted: usize| {
        let (mut count, mut found) = (0.., None);
        let mut flip = |atom: &Expr| match count.next() == Some(wanted) {
            true => Expr::new(Kind::Xor, vec![found.insert(atom.clone()).clone(), Expr::variable(FLIP)], None),
            false => atom.clone(),
        };
        let copy = sentence.map(&mut |expr| each_atom(expr, sorts, &mut flip));
        Some((found?, copy))
    };
    (0..).map_while(copy).collect()
}

pub(crate) fn each_part<'a>(demands: impl Iterator<Item = &'a Demand>, visit: &mut dyn FnMut(&Expr)) {
    for Demand { requirement, definitions } in demands {
        let read = Expr::variables(requirement.expressions(), definitions);
        let defined = read.iter().filter_map(|(name, _)| definitions.get(name));
        requirement.expressions().into_iter().chain(defined).for_each(|root| root.walk(visit));
    }
}

/// Whether each comparison is of a variable with a constant. Then the grid has a value in each region that matters.
pub(crate) fn is_only_compared<'a>(demands: impl Iterator<Item = &'a Demand>) -> bool {
    let mut is_simple = true;
    each_part(demands, &mut |part| {
        let is_constant = |operand: &Expr| !operand.contains(|kind| matches!(kind, Kind::Variable(_)));
        is_simple &= match part.kind() {
            Kind::Compare(_) => part.operands().iter().any(is_constant),
            Kind::Number(value, _) => (value * Rational::from(FINEST_DENOMINATOR / 10)).is_int(),
            kind => !kind.is_arithmetic() || *kind == Kind::Negate,
        }
    });
    is_simple
}

/// The values that numbers can take: somewhat larger than the constants, and reals with one more decimal.
pub(crate) struct Grid {
    largest: Rational,
    denominator: i64,
}

impl Grid {
    pub fn of<'a>(demands: impl Iterator<Item = &'a Demand>) -> Self {
        let (mut largest, mut denominator) = (Rational::ONE, 10);
        each_part(demands, &mut |part| {
            let Kind::Number(value, _) = part.kind() else { return };
            largest = value.clone().max(-value).max(largest.clone());
            while denominator < FINEST_DENOMINATOR && !(value * Rational::from(denominator / 10)).is_int() {
                denominator *= 10;
            }
        });
        Self { largest, denominator }
    }

    fn denominator(&self, sort: Sort) -> i64 {
        if sort == Sort::Real { self.denominator } else { 1 }
    }

    fn width(&self, sort: Sort) -> usize {
        let steps = u64::try_from((&self.largest * Rational::from(self.denominator(sort))).ceil()).unwrap_or(u64::MAX);
        if sort == Sort::Boolean { 1 } else { fusee_circuit::words::width_for(steps) + SPARE_BITS }
    }

    pub fn input(&self, lowering: &mut Lowering, sort: Sort) -> Wire {
        let bits: Vec<Lit> =
            lowering.labels(self.width(sort).min(MOST_BITS)).map(|label| lowering.system.add_input(label)).collect();
        if sort == Sort::Boolean {
            Wire::Truth(bits[0])
        } else {
            Wire::Number(Number::new(bits, self.denominator(sort)))
        }
    }
}

fn trace(system: &System, run: &Run, steps: usize, names: &[Arc<str>], wires: &BTreeMap<Arc<str>, Wire>) -> Trace {
    let mut columns: Vec<Column> =
        names.iter().map(|name| Column::new(name.to_string(), ColumnKind::Variable)).collect();
    let mut player = Player::new(system, &run.initial);
    for (row, inputs) in run.steps[..steps].iter().enumerate() {
        player.apply(inputs);
        for (name, column) in names.iter().zip(&mut columns) {
            let value = match &wires[name] {
                Wire::Truth(lit) => Value::Bool(player.value(*lit)),
                Wire::Number(number) => (&number.value(|bit| player.value(bit))).into(),
            };
            column.record(row, value);
        }
        player.advance();
    }
    Trace { times: (0..steps as i64).map(Value::Int).collect(), columns, ..Trace::default() }
}
