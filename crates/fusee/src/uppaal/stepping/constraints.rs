//! A zone as few constraints that a person can read.

use fusee_timed::Clock;
use fusee_zones::Difference;

/// A constant, and whether it may be reached. A tighter bound is less.
type Bound = (i64, bool);

const NONE: Bound = (i64::MAX, true);
const ZERO: Bound = (0, true);

fn sum(one: Bound, other: Bound) -> Bound {
    if one == NONE || other == NONE { NONE } else { (one.0 + other.0, one.1 && other.1) }
}

/// The range of each clock, and then the differences that do not follow from the rest. The zone's bounds are tight.
pub fn describe(clocks: &[Clock], zone: &[Difference]) -> Vec<String> {
    let mut bounds = vec![vec![NONE; clocks.len() + 1]; clocks.len() + 1];
    zone.iter().for_each(|one| bounds[one.left][one.right] = (one.bound, !one.strict));
    let name = |clock: usize| &clocks[clock - 1].name;
    let (mut lines, mut leaders) = (Vec::new(), Vec::new());
    // A clock that keeps its distance from an earlier one needs only that said.
    for (clock, own) in bounds.iter().enumerate().skip(1) {
        let is_tied = |&other: &usize| sum(own[other], bounds[other][clock]) == ZERO;
        match leaders.iter().copied().find(is_tied).filter(|_| !is_tied(&0)) {
            Some(leader) => lines.push(match own[leader].0 {
                0 => format!("{} = {}", name(clock), name(leader)),
                ahead @ 1.. => format!("{} = {} + {ahead}", name(clock), name(leader)),
                behind => format!("{} = {} − {}", name(clock), name(leader), -behind),
            }),
            None => {
                lines.push(range(name(clock), bounds[0][clock].min(ZERO), own[0]));
                leaders.push(clock);
            }
        }
    }
    let needed = |left: usize, right: usize| {
        let mut between = leaders.iter().copied().chain([0]).filter(|&other| other != left && other != right);
        let follows = between.any(|other| sum(bounds[left][other], bounds[other][right]) <= bounds[left][right]);
        if follows { NONE } else { bounds[left][right] }
    };
    for (position, &left) in leaders.iter().enumerate() {
        for &right in &leaders[position + 1..] {
            lines.push(match (needed(right, left), needed(left, right)) {
                (NONE, NONE) => continue,
                (NONE, upper @ (0, _)) => format!("{} {} {}", name(left), sign(upper), name(right)),
                (lower @ (0, _), NONE) => format!("{} {} {}", name(right), sign(lower), name(left)),
                (lower, upper) => range(&format!("{} − {}", name(left), name(right)), lower, upper),
            });
        }
    }
    lines
}

fn sign((_, is_reached): Bound) -> char {
    if is_reached { '≤' } else { '<' }
}

/// `lower` bounds the negated term.
fn range(term: &str, lower: Bound, upper: Bound) -> String {
    match (lower, upper) {
        (NONE, _) => format!("{term} {} {}", sign(upper), upper.0),
        (_, NONE) => format!("{term} {} {}", if lower.1 { '≥' } else { '>' }, -lower.0),
        _ if sum(lower, upper) == ZERO => format!("{term} = {}", upper.0),
        _ => format!("{} {} {term} {} {}", -lower.0, sign(lower), sign(upper), upper.0),
    }
}
