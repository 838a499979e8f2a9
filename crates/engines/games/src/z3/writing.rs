//! Sets as SMT-LIB.

use std::collections::{BTreeMap, BTreeSet};

use fusee_core::Rational;
use fusee_diagrams::{Bdd, Variable};

use crate::arithmetic::{Bound, Factor, Polynomial, Symbol};
use crate::space::Space;

pub struct Formula {
    pub text: String,
    pub bits: BTreeSet<Variable>,
    pub symbols: BTreeSet<Symbol>,
    pub is_linear: bool,
}

impl Formula {
    pub fn new(space: &Space, set: &Bdd) -> Self {
        let mut formula =
            Self { text: String::new(), bits: BTreeSet::new(), symbols: BTreeSet::new(), is_linear: true };
        let (mut bindings, mut named, mut floors) = (Vec::new(), BTreeSet::new(), Floors::default());
        let root = space.kernel.fold(set, ["false".into(), "true".into()], |variable, [low, high]: [String; 2]| {
            match space.bound_of(variable) {
                Some(bound) if named.insert(variable) => {
                    formula.symbols.extend(bound.form.symbols());
                    formula.is_linear &= bound.form.is_linear();
                    bindings.push(format!("(let (({} {}))\n", bit_name(variable), floors.comparison(bound)));
                }
                Some(_) => {}
                None => formula.bits.extend([variable]),
            }
            let node = format!("f{}", bindings.len());
            bindings.push(format!("(let (({node} (ite {} {high} {low})))\n", bit_name(variable)));
            node
        });
        Self { text: floors.around(format!("{}{root}{}", bindings.concat(), ")".repeat(bindings.len()))), ..formula }
    }

    pub fn declarations(&self) -> String {
        let bits = self.bits.iter().map(|&bit| (bit_name(bit), "Bool"));
        let symbols = self.symbols.iter().map(|&symbol| (name(symbol), sort(symbol)));
        bits.chain(symbols).map(|(name, sort)| format!("(declare-const {name} {sort})\n")).collect()
    }
}

pub fn bit_name(bit: Variable) -> String {
    format!("b{bit}")
}

pub fn name(symbol: Symbol) -> String {
    format!("n{}", symbol.id)
}

fn sort(symbol: Symbol) -> &'static str {
    if symbol.is_whole { "Int" } else { "Real" }
}

pub fn binders(symbols: &[Symbol]) -> String {
    symbols.iter().map(|&symbol| format!("({} {})", name(symbol), sort(symbol))).collect()
}

/// As an `Int` or as a `Real`, like a sum.
fn number(value: &Rational, is_whole: bool) -> String {
    match value {
        _ if *value < Rational::ZERO => format!("(- {})", number(&-value, is_whole)),
        _ if is_whole => value.numerator().to_string(),
        _ => format!("(/ {}.0 {}.0)", value.numerator(), value.denominator()),
    }
}

fn joined(operator: &str, operands: Vec<String>) -> String {
    if operands.len() == 1 { operands.concat() } else { format!("({operator} {})", operands.join(" ")) }
}

/// Each floor becomes an integer between two limits, since z3 eliminates no quantifier from under `div`.
#[derive(Default)]
struct Floors {
    names: BTreeMap<Polynomial, String>,
    limits: String,
}

impl Floors {
    fn around(&self, body: String) -> String {
        let binders: String = self.names.values().map(|name| format!("({name} Int)")).collect();
        if binders.is_empty() { body } else { format!("(exists ({binders}) (and {} {body}))", self.limits) }
    }

    fn comparison(&mut self, bound: &Bound) -> String {
        let (sign, is_whole) = (if bound.is_inclusive { "<=" } else { "<" }, bound.form.has_whole_factors());
        format!("({sign} {} {})", self.sum(&bound.form, is_whole), number(&bound.limit, is_whole))
    }

    fn sum(&mut self, value: &Polynomial, is_whole: bool) -> String {
        let term = |(product, coefficient): (&[Factor], &Rational)| {
            let coefficient = (product.is_empty() || !coefficient.is_one()).then(|| number(coefficient, is_whole));
            joined("*", coefficient.into_iter().chain(product.iter().map(|one| self.factor(one, is_whole))).collect())
        };
        joined("+", value.terms().map(term).collect())
    }

    fn factor(&mut self, factor: &Factor, is_whole: bool) -> String {
        let text = match factor {
            Factor::Symbol(symbol) => name(*symbol),
            Factor::Floor(inner) => self.floor(inner),
        };
        if factor.is_whole() && !is_whole { format!("(to_real {text})") } else { text }
    }

    fn floor(&mut self, inner: &Polynomial) -> String {
        if !self.names.contains_key(inner) {
            self.names.insert(inner.clone(), format!("k{}", self.names.len()));
            let (divisor, is_whole) = (inner.denominator(), inner.has_whole_factors());
            let rest = self.sum(&inner.minus(&inner.floor()).scaled(&divisor), is_whole);
            let [zero, divisor] = [&Rational::ZERO, &divisor].map(|limit| number(limit, is_whole));
            self.limits += &format!("(<= {zero} {rest}) (< {rest} {divisor})");
        }
        self.names[inner].clone()
    }
}
