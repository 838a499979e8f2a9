//! Puts items in a row so that the nets that join them are short.

use fusee_core::Turn;

use crate::kernel::Outcome;

const MOST_PASSES: usize = 8;
/// The members of nets that may be looked at in all.
const EFFORT: usize = 50_000_000;

pub struct Net {
    /// Sorted.
    members: Vec<usize>,
    weight: f64,
}

impl Net {
    pub fn new(mut members: Vec<usize>, weight: f64) -> Self {
        members.sort_unstable();
        members.dedup();
        Self { weight: weight / (members.len() as f64).powf(0.5), members }
    }

    /// The first and the last place of its members, other than one.
    fn ends(&self, places: &[usize], ignored: usize) -> (usize, usize) {
        let places = self.members.iter().filter(|&&member| member != ignored).map(|&member| places[member]);
        places.fold((usize::MAX, 0), |(first, last), place| (first.min(place), last.max(place)))
    }
}

fn length(nets: &[Net], places: &[usize]) -> f64 {
    let length = |net: &Net| {
        let (first, last) = net.ends(places, usize::MAX);
        net.weight * (last - first) as f64
    };
    nets.iter().map(length).sum()
}

/// Gives the place of each item. They stay in their order unless another is clearly better.
pub fn place(items: usize, mut nets: Vec<Net>, turn: &Turn) -> Outcome<Vec<usize>> {
    nets.retain(|net| net.members.len() > 1);
    let given: Vec<usize> = (0..items).collect();
    let mut places = given.clone();
    let pass_cost = items * (items + nets.iter().map(|net| net.members.len()).sum::<usize>());
    let mut best = length(&nets, &places);
    for _ in 0..MOST_PASSES.min(EFFORT / pass_cost.max(1)) {
        for item in 0..items {
            turn.proceed()?;
            move_to_best_place(item, &nets, &mut places);
        }
        let now = length(&nets, &places);
        if now >= 0.98 * std::mem::replace(&mut best, now) {
            break;
        }
    }
    Ok(if best < 0.7 * length(&nets, &given) { places } else { given })
}

fn move_to_best_place(item: usize, nets: &[Net], places: &mut [usize]) {
    let old = places[item];
    places.iter_mut().for_each(|place| *place -= usize::from(*place > old));
    // The cost of each gap between the others, as its first and second differences.
    let (mut jumps, mut bends) = (vec![0.0; places.len() + 1], vec![0.0; places.len() + 1]);
    for net in nets {
        let (first, last) = net.ends(places, item);
        if net.members.binary_search(&item).is_ok() {
            bends[0] -= net.weight;
            bends[first + 1] += net.weight;
            bends[last + 2] += net.weight;
        } else {
            jumps[first + 1] += net.weight;
            jumps[last + 1] -= net.weight;
        }
    }
    let (mut cost, mut slope, mut best) = (0.0, 0.0, (f64::INFINITY, old));
    for gap in 0..places.len() {
        slope += bends[gap];
        cost += slope + jumps[gap];
        // Of equally good gaps, the nearest.
        let biased = cost + 1e-6 * gap.abs_diff(old) as f64;
        if biased < best.0 {
            best = (biased, gap);
        }
    }
    places.iter_mut().for_each(|place| *place += usize::from(*place >= best.1));
    places[item] = best.1;
}
