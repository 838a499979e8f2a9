//! Ties the names of a requirement to the signals of a design.

use std::collections::BTreeMap;
use std::sync::Arc;

use fusee_circuit::{Aig, Lit, Signal, words};
use fusee_core::{Column, ColumnKind, Diagnostic, Trace, Value};
use fusee_requirements::{Comparison, Expr, Kind, Sort, Sorts};

use crate::Demand;
use crate::numbers::{Number, Wire};

/// For each name, its signal or why it has none.
pub type Signals = BTreeMap<Arc<str>, Result<Signal, Diagnostic>>;

/// Requirements know only booleans and numbers, so each comparison of symbols has become a variable of its own.
pub struct Bound {
    pub demand: Demand,
    /// The names of the signals that it reads.
    pub signals: Vec<Arc<str>>,
    pub(crate) sorts: Sorts,
    pub(crate) wires: BTreeMap<Arc<str>, Wire>,
    matches: BTreeMap<Arc<str>, Match>,
}

struct Match {
    signal: Arc<str>,
    other: Side,
}

enum Side {
    Signal(Arc<str>),
    Symbol(String),
}

/// Those of an enumeration that has more than numbers.
fn symbols<'a>(signals: &'a Signals, name: &str) -> Option<(&'a [String], &'a [Lit])> {
    let Ok(Signal { sort: fusee_circuit::Sort::Enumeration(names), bits, .. }) = signals.get(name)? else {
        return None;
    };
    names.iter().any(|name| name.parse::<i64>().is_err()).then_some((names, bits))
}

impl Match {
    fn of(left: &Expr, right: &Expr, signals: &Signals) -> Option<Self> {
        let Kind::Variable(signal) = left.kind() else { return None };
        let (known, _) = symbols(signals, signal)?;
        let other = match right.kind() {
            Kind::Variable(name) if symbols(signals, name).is_some() => Side::Signal(name.clone()),
            Kind::Variable(name) if known.iter().any(|one| **one == **name) => Side::Symbol(name.to_string()),
            Kind::Number(value, _) if known.contains(&value.to_string()) => Side::Symbol(value.to_string()),
            _ => return None,
        };
        Some(Self { signal: signal.clone(), other })
    }

    fn name(&self) -> Arc<str> {
        match &self.other {
            Side::Signal(other) => format!("{} = {other}", self.signal).into(),
            Side::Symbol(other) => format!("{} = {other}", self.signal).into(),
        }
    }

    fn lit(&self, aig: &mut Aig, signals: &Signals) -> Lit {
        let mut is = |signal: &str, symbol: &String| {
            let (known, bits) = symbols(signals, signal).expect("it has been matched");
            known.iter().position(|one| one == symbol).map_or(Lit::FALSE, |code| words::is(aig, bits, code as i64))
        };
        let (known, _) = symbols(signals, &self.signal).expect("it has been matched");
        let pairs: Vec<[Lit; 2]> = match &self.other {
            Side::Symbol(symbol) => vec![[is(&self.signal, symbol), Lit::TRUE]],
            Side::Signal(other) => known.iter().map(|symbol| [is(&self.signal, symbol), is(other, symbol)]).collect(),
        };
        let cases: Vec<Lit> = pairs.into_iter().map(|pair| aig.all(pair)).collect();
        aig.any(cases)
    }
}

impl Bound {
    pub(crate) fn new(demand: &Demand, signals: &Signals, aig: &mut Aig) -> Result<Self, Diagnostic> {
        let mut found = BTreeMap::new();
        let demand = demand.rewritten(&mut |part| {
            let (Kind::Compare(comparison @ (Comparison::Equal | Comparison::Unequal)), [left, right]) =
                (part.kind(), part.operands())
            else {
                return part;
            };
            // The design's signal of that name may be there for another requirement.
            let is_own =
                |side: &Expr| matches!(side.kind(), Kind::Variable(name) if demand.definitions.contains_key(name));
            let matched = Match::of(left, right, signals).or(Match::of(right, left, signals));
            let Some(one) = matched.filter(|_| !is_own(left) && !is_own(right)) else { return part };
            let variable = Expr::new(Kind::Variable(one.name()), Vec::new(), part.span());
            found.insert(one.name(), one);
            if *comparison == Comparison::Equal { variable } else { !variable }
        });
        let (mut wires, mut matches, mut read) = (BTreeMap::new(), BTreeMap::new(), Vec::new());
        for (name, span) in demand.names() {
            let wire = match found.remove(&name) {
                Some(one) => {
                    read.push(one.signal.clone());
                    read.extend(if let Side::Signal(other) = &one.other { Some(other.clone()) } else { None });
                    Wire::Truth(matches.entry(name.clone()).or_insert(one).lit(aig, signals))
                }
                None if let Some((known, _)) = symbols(signals, &name) => {
                    let message = format!("`{name}` can only be compared with one of its values, by = or !=");
                    return Err(Diagnostic::error("type", message)
                        .at(span)
                        .hint(format!("they are {}", known.join(", "))));
                }
                None => {
                    read.push(name.clone());
                    let signal = signals[&name].as_ref().map_err(|error| match error.clone().at(span) {
                        error if error.code == "hazard" => error,
                        error => error.hint(format!("say what it stands for with --map {name}=EXPRESSION")),
                    })?;
                    let too_wide = || Diagnostic::error("unsupported", format!("`{name}` has too many bits")).at(span);
                    wire(aig, signal).ok_or_else(too_wide)?
                }
            };
            wires.insert(name, wire);
        }
        let sort = |wire: &Wire| if let Wire::Truth(_) = wire { Sort::Boolean } else { Sort::Integer };
        let mut sorts = Sorts(wires.iter().map(|(name, wire)| (name.clone(), sort(wire))).collect());
        sorts.infer(demand.requirement.expressions(), &demand.definitions)?;
        Ok(Self { demand, signals: read, sorts, wires, matches })
    }

    /// The run as the requirement sees it, given the value of each signal at each step.
    pub fn trace(&self, steps: usize, loop_start: Option<usize>, value: impl Fn(&str, usize) -> Value) -> Trace {
        let rows: Vec<usize> = (0..steps).chain(loop_start).collect();
        let column = |name: &Arc<str>| {
            let mut column = Column::new(name.to_string(), ColumnKind::Variable);
            for (row, &step) in rows.iter().enumerate() {
                let seen = self.matches.get(name).map(|Match { signal, other }| match other {
                    Side::Signal(other) => value(signal, step) == value(other, step),
                    Side::Symbol(symbol) => value(signal, step).to_string() == *symbol,
                });
                column.record(row, seen.map_or_else(|| value(name, step), Value::Bool));
            }
            column
        };
        let (times, columns) =
            ((0..rows.len() as i64).map(Value::Int).collect(), self.wires.keys().map(column).collect());
        Trace { times, columns, loop_start, ..Trace::default() }
    }
}

fn wire(aig: &mut Aig, Signal { sort, bits, .. }: &Signal) -> Option<Wire> {
    let number = |signed| Number::new(words::resized(bits, bits.len() + 1, signed), 1);
    Some(Wire::Number(match sort {
        fusee_circuit::Sort::Boolean => return Some(Wire::Truth(aig.all(bits.iter().copied()))),
        fusee_circuit::Sort::Word { signed } => number(*signed),
        fusee_circuit::Sort::Integer(offset) => number(false).plus(aig, &Number::whole(*offset))?,
        fusee_circuit::Sort::Enumeration(names) => {
            let options =
                names.iter().map(|name| Some(words::constant(name.parse().ok()?, 64))).collect::<Option<_>>()?;
            Number::new(words::select(aig, bits, options), 1)
        }
    }))
}
