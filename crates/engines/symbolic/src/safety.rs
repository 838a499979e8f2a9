//! The one question that the SAT-based engines answer: can a bad state be reached?

use std::sync::atomic::{AtomicUsize, Ordering};

use fusee_circuit::{Label, Lit, Run, System};

/// The initial states are given by initial values alone. A path of `n` steps satisfies `always` in the states 0 to
/// `n`, `moving` in those before `n`, and `bad` in the last. The last two may read inputs.
pub(crate) struct Safety {
    pub system: System,
    pub always: Lit,
    pub moving: Lit,
    pub bad: Lit,
    /// How many latches the system had that this was made from.
    latches: usize,
    on_steps: bool,
    /// No path with fewer states than this is bad.
    cleared: AtomicUsize,
}

/// The initial state and the inputs in each state of a bad path, the last included.
pub(crate) struct Witness {
    pub initial: Vec<bool>,
    pub inputs: Vec<Vec<bool>>,
}

pub(crate) enum Decision {
    Safe,
    Unsafe(Witness),
}

impl Safety {
    /// If it is `on_steps`, `bad` counts only on a step that leads to a state.
    pub fn new(original: &System, mut bad: Lit, on_steps: bool) -> Self {
        let mut system = System {
            aig: original.aig.clone(),
            latches: original.latches.clone(),
            inputs: original.inputs.clone(),
            ..System::default()
        };
        let (mut always, moving) = (
            system.aig.all(original.invariants.iter().copied()),
            system.aig.all(original.step_constraints.iter().copied()),
        );
        if on_steps {
            let arrives = original.aig.compose(
                original.latches.iter().map(|latch| (latch.now, latch.next)),
                &original.invariants,
                &mut system.aig,
            );
            bad = system.aig.all(arrives.into_iter().chain([moving, bad]));
        }
        if !original.initial.is_empty() {
            let (position, first) = system.add_latch(Some(true), Label::default());
            system.latches[position].next = Lit::FALSE;
            let initial = system.aig.all(original.initial.iter().copied());
            let starts_well = system.aig.implies(first, initial);
            always = system.aig.and(always, starts_well);
        }
        Self { system, always, moving, bad, latches: original.latches.len(), on_steps, cleared: AtomicUsize::new(0) }
    }

    pub fn cleared(&self) -> usize {
        self.cleared.load(Ordering::Relaxed)
    }

    pub fn clear(&self, states: usize) {
        self.cleared.fetch_max(states, Ordering::Relaxed);
    }

    /// On the system that this was made from.
    pub fn run(&self, Witness { mut initial, mut inputs }: Witness) -> Run {
        initial.truncate(self.latches);
        inputs.truncate(inputs.len() - usize::from(!self.on_steps));
        Run { initial, steps: inputs, loop_start: None }
    }
}
