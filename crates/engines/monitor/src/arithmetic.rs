//! Exact arithmetic: in machine words while the numbers are small, and else as the reference does it.

use fusee_requirements::Kind;
use fusee_signals::Number;

/// An operation with one operand is given it twice.
#[inline]
pub fn apply(kind: &Kind, left: &Number, right: &Number) -> Number {
    let (&Number::Small(a, b), &Number::Small(c, d)) = (left, right) else { return apply_large(kind, left, right) };
    let [a, b, c, d] = [a, b, c, d].map(i128::from);
    match kind {
        Kind::Negate => Number::ratio(-a, b),
        Kind::Abs => Number::ratio(a.abs(), b),
        Kind::Add if b == d => Number::ratio(a + c, b),
        Kind::Add => Number::ratio(a * d + c * b, b * d),
        Kind::Subtract if b == d => Number::ratio(a - c, b),
        Kind::Subtract => Number::ratio(a * d - c * b, b * d),
        Kind::Multiply => Number::ratio(a * c, b * d),
        Kind::Min | Kind::Max if (a * d < c * b) == (*kind == Kind::Min) => left.clone(),
        Kind::Min | Kind::Max => right.clone(),
        Kind::Divide if c != 0 => Number::ratio(a * d * c.signum(), b * c.abs()),
        Kind::Quotient if c != 0 => Number::ratio((a * d).div_euclid(c * b), 1),
        Kind::Remainder if c != 0 => Number::ratio((a * d).rem_euclid(c * b), b * d),
        _ => apply_large(kind, left, right),
    }
}

#[cold]
fn apply_large(kind: &Kind, left: &Number, right: &Number) -> Number {
    let exact = || kind.apply(&[left.to_rational()?, right.to_rational()?]);
    exact().map_or(Number::Undefined, Number::from)
}
