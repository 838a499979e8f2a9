//! Exact numbers in decimal digits.

use crate::Rational;

/// Gives nothing if the digits never end, as those of a third.
pub fn exact_decimal(number: &Rational) -> Option<String> {
    // A denominator of twos and fives needs no more places than it has bits.
    let most_places = 4 * number.denominator().to_string().len();
    let mut scaled = std::iter::successors(Some(number.clone()), |scaled| Some(scaled * Rational::from(10)));
    let (places, whole) = (0..=most_places).zip(&mut scaled).find(|(_, scaled)| scaled.is_int())?;
    let digits = whole.numerator().to_string();
    let (sign, digits) = digits.split_at(usize::from(digits.starts_with('-')));
    let padded = format!("{digits:0>width$}", width = places + 1);
    let (before, after) = padded.split_at(padded.len() - places);
    Some(format!("{sign}{before}{}{after}", if places == 0 { "" } else { "." }))
}

/// With six significant digits.
pub fn digits(number: f64) -> String {
    let rounded: f64 = format!("{number:.5e}").parse().expect("it is a number");
    if rounded == 0.0 || (1e-4..1e15).contains(&rounded.abs()) {
        (rounded + 0.0).to_string()
    } else {
        format!("{rounded:e}")
    }
}
