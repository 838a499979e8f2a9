//! Random runs, 64 at a time. They reach depths that no unrolling does.

use fusee_circuit::Player;
use fusee_core::{Exhausted, Turn};
use rand::{Rng, RngExt, SeedableRng};
use rand_xoshiro::Xoshiro256PlusPlus;

use crate::safety::{Safety, Witness};

/// Each round starts again, with other habits for the inputs, and the later ones run longer.
const ROUNDS: u64 = 48;
const FIRST_LENGTH: usize = 24;

/// The random bits of a round, which can be drawn again instead of being kept.
struct Draws {
    random: Xoshiro256PlusPlus,
    /// For each input and case, whether it is mostly false, mostly true or mostly unchanged.
    habits: Vec<[u64; 3]>,
    inputs: Vec<u64>,
}

impl Draws {
    fn new(inputs: usize, seed: u64) -> Self {
        let mut random = Xoshiro256PlusPlus::seed_from_u64(seed);
        let habit = |_| {
            let [one, other]: [u64; 2] = random.random();
            [one & other, one & !other, !one & other]
        };
        Self {
            habits: (0..inputs).map(habit).collect(),
            inputs: (0..inputs).map(|_| random.next_u64()).collect(),
            random,
        }
    }

    fn next(&mut self) -> impl Iterator<Item = u64> {
        self.inputs.iter_mut().zip(&self.habits).map(|(input, &[low, high, steady])| {
            let bits = self.random.next_u64();
            let rare = (1..7).fold(bits, |rare, turn| rare & bits.rotate_left(9 * turn));
            *input = (bits & !(low | high | steady)) | (low & rare) | (high & !rare) | (steady & (*input ^ rare));
            *input
        })
    }
}

/// Starts from `start` if the initial states are constrained, and otherwise from any.
pub(crate) fn search(
    safety: &Safety,
    start: Option<&[bool]>,
    seed: u64,
    turn: &Turn,
) -> Result<Option<Witness>, Exhausted> {
    let system = &safety.system;
    for round in 0..ROUNDS {
        let seed = seed.wrapping_mul(ROUNDS).wrapping_add(round);
        let (mut draws, mut player) = (Draws::new(system.inputs.len(), seed), Player::new(system, &[]));
        let mut free = Xoshiro256PlusPlus::seed_from_u64(!seed);
        let first = |(position, latch): (usize, &fusee_circuit::Latch)| {
            let fixed = latch.initial.or_else(|| start.map(|start| start[position]));
            player.values[latch.now.node()] =
                fixed.map_or_else(|| free.next_u64(), |value| u64::from(value).wrapping_neg());
            player.values[latch.now.node()]
        };
        let (initial, mut alive): (Vec<u64>, _) = (system.latches.iter().enumerate().map(first).collect(), u64::MAX);
        for length in 1..=FIRST_LENGTH << (round / 4) {
            turn.proceed()?;
            player.apply_each(draws.next());
            alive &= safety.always.value_in(&player.values);
            if let case @ 0..64 = (alive & safety.bad.value_in(&player.values)).trailing_zeros() {
                let (mut draws, of_case) = (Draws::new(system.inputs.len(), seed), |cases: u64| cases >> case & 1 != 0);
                let inputs = (0..length).map(|_| draws.next().map(of_case).collect()).collect();
                return Ok(Some(Witness { initial: initial.into_iter().map(of_case).collect(), inputs }));
            }
            alive &= safety.moving.value_in(&player.values);
            if alive == 0 {
                break;
            }
            player.advance();
        }
    }
    Ok(None)
}
