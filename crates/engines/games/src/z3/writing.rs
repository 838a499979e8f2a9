//! Sets as SMT-LIB.

use std::collections::BTreeSet;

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
        let (mut bindings, mut named) = (Vec::new(), BTreeSet::new());
        let root = space.kernel.fold(set, ["false".into(), "true".into()], |variable, [low, high]: [String; 2]| {
            match space.bound_of(variable) {
                Some(bound) if named.insert(variable) => {
                    formula.symbols.extend(bound.form.symbols());
                    formula.is_linear &= bound.form.is_linear();
                    bindings.push(format!("(let (({} {}))\n", bit_name(variable), comparison(bound)));
                }
                Some(_) => {}
                None => formula.bits.extend([variable]),
            }
            let node = format!("f{}", bindings.len());
            bindings.push(format!("(let (({node} (ite {} {high} {low})))\n", bit_name(variable)));
            node
        });
        Self { text: format!("{}{root}{}", bindings.concat(), ")".repeat(bindings.len())), ..formula }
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

fn comparison(bound: &Bound) -> String {
    let (sign, is_whole) = (if bound.is_inclusive { "<=" } else { "<" }, bound.form.has_whole_factors());
    format!("({sign} {} {})", sum(&bound.form, is_whole), number(&bound.limit, is_whole))
}

/// As an `Int` or as a `Real`, like the others below.
fn number(value: &Rational, is_whole: bool) -> String {
    match value {
        _ if *value < Rational::ZERO => format!("(- {})", number(&-value, is_whole)),
        _ if is_whole => value.numerator().to_string(),
        _ => format!("(/ {}.0 {}.0)", value.numerator(), value.denominator()),
    }
}

fn sum(value: &Polynomial, is_whole: bool) -> String {
    let term = |(product, coefficient): (&[Factor], &Rational)| {
        let coefficient = (product.is_empty() || !coefficient.is_one()).then(|| number(coefficient, is_whole));
        joined("*", coefficient.into_iter().chain(product.iter().map(|one| factor(one, is_whole))).collect())
    };
    joined("+", value.terms().map(term).collect())
}

fn joined(operator: &str, operands: Vec<String>) -> String {
    if operands.len() == 1 { operands.concat() } else { format!("({operator} {})", operands.join(" ")) }
}

fn factor(factor: &Factor, is_whole: bool) -> String {
    let text = match factor {
        Factor::Symbol(symbol) => name(*symbol),
        Factor::Floor(inner) if inner.has_whole_factors() => {
            let divisor = inner.denominator();
            format!("(div {} {})", sum(&inner.scaled(&divisor), true), number(&divisor, true))
        }
        Factor::Floor(inner) => format!("(to_int {})", sum(inner, false)),
    };
    if factor.is_whole() && !is_whole { format!("(to_real {text})") } else { text }
}
