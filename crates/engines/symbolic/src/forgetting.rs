//! Looks for inputs after which the latches are known, whatever they were before.
//!
//! Simulation with three values does most of the work. It cannot see that a timer runs out, so where it is stuck the
//! latches that are left are followed exactly.

use fusee_circuit::{Label, Lit, Node, System};
use fusee_core::{Exhausted, Turn};
use rand::{RngExt, SeedableRng};
use rand_xoshiro::Xoshiro256PlusPlus;

use crate::homing::satisfy;

/// Inputs are held until nothing changes, which lets delays and timers run out. At first that is for at most so many
/// steps, and twice in a row. Both double whenever some attempts in a row leave no more latches known.
const FIRST_HOLD: usize = 32;
const PATIENCE: usize = 4;
const MOST_DOUBLINGS: usize = 4;

/// So many states stand for all that are possible, until a guess is checked.
const SAMPLES: usize = 12;

pub(crate) type Known = Vec<Option<bool>>;
/// What is known after some steps, with their inputs.
type Outcome = (Known, Vec<Vec<bool>>);

fn count_unknown(known: &Known) -> usize {
    known.iter().filter(|value| value.is_none()).count()
}

pub(crate) fn reset(system: &System, seed: u64, turn: &Turn) -> Result<Outcome, Exhausted> {
    let (mut known, mut steps): Outcome = (vec![None; system.latches.len()], Vec::new());
    let (mut random, mut idle) = (Xoshiro256PlusPlus::seed_from_u64(seed), 0);
    while known.contains(&None) && idle / PATIENCE <= MOST_DOUBLINGS {
        let (phases, most) = (2 << (idle / PATIENCE), FIRST_HOLD << (idle / PATIENCE));
        let (after, more) = match idle % 2 {
            0 => roughly(system, &known, phases, most, &mut random, turn)?,
            _ => exactly(system, &known, most, &mut random, turn)?,
        };
        if count_unknown(&after) < count_unknown(&known) {
            (known, idle) = (after, idle - idle % PATIENCE);
            steps.extend(more);
        } else {
            idle += 1;
        }
    }
    Ok((known, steps))
}

fn in_all_cases(value: Option<bool>) -> [u64; 2] {
    [false, true].map(|wanted| u64::from(value == Some(wanted)).wrapping_neg())
}

/// The case that knows the most latches, where each phase is some inputs with the number of steps that they are held for.
fn best(sure: &[[u64; 2]], phases: &[(Vec<u64>, usize)]) -> Outcome {
    let unknown = |case: &u32| sure.iter().filter(|[low, high]| (low | high) >> case & 1 == 0).count();
    let case = (0..u64::BITS).min_by_key(unknown).expect("there are cases");
    let value = |rails: &[u64; 2]| rails.iter().position(|rail| rail >> case & 1 != 0).map(|value| value == 1);
    let steps = |(inputs, length): &(Vec<u64>, usize)| {
        std::iter::repeat_n(inputs.iter().map(|cases| cases >> case & 1 != 0).collect(), *length)
    };
    (sure.iter().map(value).collect(), phases.iter().flat_map(steps).collect())
}

fn roughly(
    system: &System,
    known: &Known,
    phases: usize,
    most: usize,
    random: &mut Xoshiro256PlusPlus,
    turn: &Turn,
) -> Result<Outcome, Exhausted> {
    let mut sure = known.iter().copied().map(in_all_cases).collect();
    let phase = |_| {
        let inputs = biased(random, system.inputs.len());
        hold(system, &mut sure, &inputs, most, turn).map(|length| (inputs, length))
    };
    let phases = (0..phases).map(phase).collect::<Result<Vec<_>, _>>()?;
    Ok(best(&sure, &phases))
}

/// Guesses from samples which steady inputs make the latches agree, and keeps what a solver confirms.
fn exactly(
    system: &System,
    known: &Known,
    most: usize,
    random: &mut Xoshiro256PlusPlus,
    turn: &Turn,
) -> Result<Outcome, Exhausted> {
    let (inputs, mut agreed, mut longest) = (biased(random, system.inputs.len()), vec![[u64::MAX; 2]; known.len()], 0);
    for _ in 0..SAMPLES {
        let mut state =
            known.iter().map(|value| in_all_cases(Some(value.unwrap_or_else(|| random.random())))).collect();
        longest = longest.max(hold(system, &mut state, &inputs, most, turn)?);
        agreed.iter_mut().zip(state).for_each(|(agreed, [low, high])| *agreed = [agreed[0] & low, agreed[1] & high]);
    }
    let (mut guess, mut steps) = best(&agreed, &[(inputs, longest)]);
    // A state that was not drawn may need longer.
    steps.extend_from_within(..);
    let mut exact = System::default();
    let mut state: Vec<Lit> = known
        .iter()
        .map(|value| value.map_or_else(|| exact.add_latch(None, Label::default()).1, Lit::constant))
        .collect();
    let nexts: Vec<Lit> = system.latches.iter().map(|latch| latch.next).collect();
    for step in steps.iter().take_while(|_| count_unknown(&guess) < count_unknown(known)) {
        turn.proceed()?;
        let inputs = system.inputs.iter().zip(step).map(|(input, &value)| (input.lit, Lit::constant(value)));
        state = system.aig.compose(
            system.latches.iter().map(|latch| latch.now).zip(state).chain(inputs),
            &nexts,
            &mut exact.aig,
        );
    }
    while count_unknown(&guess) < count_unknown(known) {
        let wrong: Vec<Lit> = state
            .iter()
            .zip(&guess)
            .map(|(lit, value)| value.map_or(Lit::FALSE, |value| lit.negated_if(value)))
            .collect();
        let any_wrong = exact.aig.any(wrong.iter().copied());
        let Some([start, _]) = satisfy(&exact, any_wrong, turn)? else { break };
        let mut player = fusee_circuit::Player::new(&exact, &start);
        player.apply(&[]);
        guess.iter_mut().zip(wrong).filter(|(_, wrong)| player.value(*wrong)).for_each(|(value, _)| *value = None);
    }
    // A guess that is no gain has not been checked.
    Ok(if count_unknown(&guess) < count_unknown(known) { (guess, steps) } else { (known.clone(), Vec::new()) })
}

/// Values in 64 cases. Votes change only if most inputs agree, so in most cases they lean one way or the other.
fn biased(random: &mut Xoshiro256PlusPlus, inputs: usize) -> Vec<u64> {
    let [leans, leans_more, is_mostly_true] = [(); 3].map(|()| random.random::<u64>());
    let mut draw = |cases: u64| random.random::<u64>() | !cases;
    (0..inputs).map(|_| (draw(u64::MAX) & draw(leans) & draw(leans_more)) ^ is_mostly_true).collect()
}

/// `state` has for each latch the cases in which it is surely false and surely true. Gives the number of steps.
fn hold(
    system: &System,
    state: &mut Vec<[u64; 2]>,
    inputs: &[u64],
    most: usize,
    turn: &Turn,
) -> Result<usize, Exhausted> {
    // For each literal, the cases in which it is surely true.
    let mut sure = vec![0; 2 * system.aig.nodes().len()];
    sure[Lit::TRUE.index()] = u64::MAX;
    for (input, &cases) in system.inputs.iter().zip(inputs) {
        (sure[input.lit.index()], sure[(!input.lit).index()]) = (cases, !cases);
    }

    for length in 0..most {
        turn.proceed()?;
        for (latch, rails) in system.latches.iter().zip(&*state) {
            [sure[(!latch.now).index()], sure[latch.now.index()]] = *rails;
        }
        for (node, kind) in system.aig.nodes().iter().enumerate() {
            if let Node::And(left, right) = *kind {
                (sure[2 * node], sure[2 * node + 1]) =
                    (sure[left.index()] & sure[right.index()], sure[(!left).index()] | sure[(!right).index()]);
            }
        }
        let next: Vec<[u64; 2]> =
            system.latches.iter().map(|latch| [sure[(!latch.next).index()], sure[latch.next.index()]]).collect();
        if std::mem::replace(state, next) == *state {
            return Ok(length);
        }
    }
    Ok(most)
}
