//! The constant bounds that conditions put on single clocks and variables.

use std::collections::BTreeMap;

use fusee_program::{Address, Expr, Math, Operator, Program};
use fusee_timed::Condition;

/// A bound from above. One from below is a bound on the negated value.
#[derive(Clone, Copy, PartialEq, PartialOrd)]
struct Limit {
    value: f64,
    is_attained: bool,
}

#[derive(Clone, Copy)]
pub struct Range {
    below: Limit,
    above: Limit,
}

impl Range {
    const ALL: Self = {
        let none = Limit { value: f64::INFINITY, is_attained: true };
        Self { below: none, above: none }
    };

    pub fn low(self) -> f64 {
        -self.below.value
    }

    pub fn high(self) -> f64 {
        self.above.value
    }

    fn is_empty(self) -> bool {
        self.low() > self.high() || self.low() == self.high() && !(self.below.is_attained && self.above.is_attained)
    }
}

/// They hold whenever the conditions do. What is not understood gives no bound.
#[derive(Default)]
pub struct Bounds(BTreeMap<Address, Range>);

/// The clock or variable whose value this is.
fn quantity(expr: &Expr) -> Option<Address> {
    match expr {
        Expr::Load(place) | Expr::LoadReal(place) | Expr::ClockValue(place) => fixed(place),
        _ => None,
    }
}

pub fn fixed(address: &Expr) -> Option<Address> {
    if let Expr::Address(address) = address { Some(*address) } else { None }
}

pub fn number(expr: &Expr) -> Option<f64> {
    match expr {
        Expr::Int(value) => Some((*value).into()),
        Expr::Real(value) => Some(*value),
        _ => None,
    }
}

impl Bounds {
    pub fn of<'a>(program: &Program, conditions: impl IntoIterator<Item = &'a Condition>) -> Self {
        let mut bounds = Self::default();
        conditions.into_iter().for_each(|condition| bounds.add(program, &condition.expr));
        bounds
    }

    pub fn iter(&self) -> impl Iterator<Item = (Address, Range)> {
        self.0.iter().map(|(&quantity, &range)| (quantity, range))
    }

    pub fn contradict(&self) -> bool {
        self.0.values().any(|range| range.is_empty())
    }

    fn add(&mut self, program: &Program, condition: &Expr) {
        match condition {
            Expr::All(parts) => parts.iter().for_each(|part| self.add(program, part)),
            Expr::ClockTest(test) => {
                let limit = Limit { value: program.range_of(&test.bound).high.into(), is_attained: !test.strict };
                match (&test.left, &test.right) {
                    (Some(Expr::Address(clock)), None) => self.tighten(*clock, true, limit),
                    (None, Some(Expr::Address(clock))) => self.tighten(*clock, false, limit),
                    _ => {}
                }
            }
            Expr::Binary(binary) => self.compare(binary.operator, &binary.left, &binary.right),
            Expr::Math(Math::Operator(operator), sides, _) if let [left, right] = sides.as_slice() => {
                self.compare(*operator, left, right);
            }
            _ => {}
        }
    }

    fn compare(&mut self, operator: Operator, left: &Expr, right: &Expr) {
        match operator {
            Operator::Less | Operator::AtMost => self.order(left, right, operator == Operator::AtMost),
            Operator::Greater | Operator::AtLeast => self.order(right, left, operator == Operator::AtLeast),
            Operator::Equal => {
                self.order(left, right, true);
                self.order(right, left, true);
            }
            _ => {}
        }
    }

    fn order(&mut self, lesser: &Expr, greater: &Expr, is_attained: bool) {
        if let Some((quantity, value)) = quantity(lesser).zip(number(greater)) {
            self.tighten(quantity, true, Limit { value, is_attained });
        } else if let Some((value, quantity)) = number(lesser).zip(quantity(greater)) {
            self.tighten(quantity, false, Limit { value: -value, is_attained });
        }
    }

    fn tighten(&mut self, quantity: Address, from_above: bool, limit: Limit) {
        let range = self.0.entry(quantity).or_insert(Range::ALL);
        let old = if from_above { &mut range.above } else { &mut range.below };
        if limit < *old {
            *old = limit;
        }
    }
}
