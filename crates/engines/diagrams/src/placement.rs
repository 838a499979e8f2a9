//! Puts items in a row so that the nets that join them are short.

use fusee_core::Turn;

use crate::kernel::Outcome;

const MOST_PASSES: usize = 8;
/// The members of nets that may be looked at in all.
const EFFORT: usize = 200_000_000;
/// The order of declaration often has merits that nets do not show.
const CLEARLY_SHORTER: f64 = 0.7;

pub struct Net {
    /// Sorted.
    members: Vec<usize>,
    weight: f64,
}

impl Net {
    pub fn new(mut members: Vec<usize>) -> Self {
        members.sort_unstable();
        members.dedup();
        Self { weight: 1.0 / (members.len() as f64).sqrt(), members }
    }

    /// The first and the last place of its members, other than one.
    fn ends(&self, places: &[usize], ignored: usize) -> (usize, usize) {
        let places = self.members.iter().filter(|&&member| member != ignored).map(|&member| places[member]);
        places.fold((usize::MAX, 0), |(first, last), place| (first.min(place), last.max(place)))
    }
}

/// Gives the place of each item. They stay in their order unless another is clearly better.
pub fn place(items: usize, mut nets: Vec<Net>, turn: &Turn) -> Outcome<Vec<usize>> {
    nets.retain(|net| net.members.len() > 1);
    let given: Vec<usize> = (0..items).collect();
    let mut nets_of = vec![Vec::new(); items];
    nets.iter().for_each(|net| net.members.iter().for_each(|&member| nets_of[member].push(net)));
    let mut row = Row { places: given.clone(), crossing: vec![0.0; items + 1] };
    row.lay(&nets, 1.0);
    let pass_cost = 4 * items * items + nets.iter().map(|net| net.members.len().pow(2)).sum::<usize>();
    let first_length = row.length();
    for _ in 0..MOST_PASSES.min(EFFORT / pass_cost.max(1)) {
        let before = row.length();
        for (item, nets) in nets_of.iter().enumerate() {
            turn.proceed()?;
            row.move_to_best_place(item, nets);
        }
        if row.length() >= 0.98 * before {
            break;
        }
    }
    Ok(if row.length() < CLEARLY_SHORTER * first_length { row.places } else { given })
}

struct Row {
    places: Vec<usize>,
    /// For the gap before each place, and the one after the last, the weight of the nets that cross it.
    crossing: Vec<f64>,
}

impl Row {
    fn length(&self) -> f64 {
        self.crossing.iter().sum()
    }

    /// Adds nets to the gaps, or takes them away if the sign is negative.
    fn lay<'a>(&mut self, nets: impl IntoIterator<Item = &'a Net>, sign: f64) {
        let mut changes = vec![0.0; self.crossing.len()];
        for net in nets {
            let (first, last) = net.ends(&self.places, usize::MAX);
            changes[first + 1] += sign * net.weight;
            changes[last + 1] -= sign * net.weight;
        }
        let mut weight = 0.0;
        for (crossing, change) in self.crossing.iter_mut().zip(changes) {
            weight += change;
            *crossing += weight;
        }
    }

    fn move_to_best_place(&mut self, item: usize, nets: &[&Net]) {
        self.lay(nets.iter().copied(), -1.0);
        let old = self.places[item];
        self.crossing.remove(old);
        self.places.iter_mut().for_each(|place| *place -= usize::from(*place > old));
        // The length of its own nets for each gap, as second differences.
        let mut bends = vec![0.0; self.places.len() + 1];
        for net in nets {
            let (first, last) = net.ends(&self.places, item);
            bends[0] -= net.weight;
            bends[first + 1] += net.weight;
            bends[last + 2] += net.weight;
        }
        let (mut own, mut slope, mut least, mut new) = (0.0, 0.0, f64::INFINITY, old);
        for (gap, (crossing, bend)) in self.crossing.iter().zip(bends).enumerate() {
            slope += bend;
            own += slope;
            // Of equally good gaps, the nearest.
            let cost = own + crossing + 1e-6 * gap.abs_diff(old) as f64;
            if cost < least {
                (least, new) = (cost, gap);
            }
        }
        self.places.iter_mut().for_each(|place| *place += usize::from(*place >= new));
        self.places[item] = new;
        self.crossing.insert(new, self.crossing[new]);
        self.lay(nets.iter().copied(), 1.0);
    }
}
