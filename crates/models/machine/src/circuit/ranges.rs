//! Finds how large the cells can get, so that an `integer` takes no more bits than it needs.

use fusee_program::Interval;

use super::bits::Dynamics;
use super::terms::Terms;

/// A bound that grows beyond this is given up.
const LARGEST_BOUND: u32 = 1 << 12;

/// Narrows every term to the values that it can have in a run.
pub fn narrow(terms: &mut Terms, dynamics: &Dynamics, declared: &[Interval]) {
    let mut cells: Vec<Interval> = dynamics.initial.iter().map(|&value| Interval::new(value, value)).collect();
    let mut has_grown = true;
    while std::mem::take(&mut has_grown) {
        terms.assume(&cells);
        for ((cell, &next), &declared) in cells.iter_mut().zip(&dynamics.next).zip(declared) {
            let grown = widened(*cell, terms.range(next)).clamped(declared);
            has_grown |= std::mem::replace(cell, grown) != grown;
        }
    }
}

/// A bound that moves takes all the values of its bits, so that it cannot move often.
fn widened(old: Interval, next: Interval) -> Interval {
    let rounded = |bound: i32| match u32::try_from(bound) {
        Err(_) => -1,
        Ok(bound @ ..LARGEST_BOUND) => (bound + 1).next_power_of_two() as i32 - 1,
        Ok(_) => i32::MAX,
    };
    let low = if next.low >= old.low {
        old.low
    } else if next.low >= 0 {
        0
    } else {
        !rounded(!next.low)
    };
    Interval::new(low, if next.high <= old.high { old.high } else { rounded(next.high) })
}
