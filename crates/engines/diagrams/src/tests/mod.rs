//! Compares the kernel with truth tables, and the checker with explicit states.

mod explicit;
mod functions;
mod systems;

use fusee_core::{Budget, Cancel, Limits, Scheduler};
use rand::SeedableRng;
use rand_xoshiro::Xoshiro256PlusPlus as Random;

use crate::kernel::Upkeep;

const RESTLESS: Upkeep = Upkeep {
    steps_between_pauses: 3,
    first_collection: 12,
    room: 3,
    first_sifting: 0,
    sifting_effort: 1.0,
    least_gain: 0.0,
    is_restless: true,
};

fn for_seeds(seeds: u64, test: impl Fn(u64, &mut Random, Budget)) {
    let scheduler = Scheduler::new(Limits::default(), Cancel::default(), &|_| {});
    (0..seeds).for_each(|seed| test(seed, &mut Random::seed_from_u64(seed), scheduler.start()));
}
