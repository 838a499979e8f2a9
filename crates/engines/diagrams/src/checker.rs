//! The questions that can be asked.

use fusee_circuit::{Lit, Run, System};
use fusee_core::{Exhausted, Stats, Turn};
use fusee_logic::Ctl;

use crate::encoding::Encoding;
use crate::kernel::{Bdd, Direction, Kernel, Outcome, Store};
use crate::model::{Knowledge, Model};
use crate::prepare::prepare;
use crate::settings::{Settings, Strategy};
use crate::trail::Trail;

#[derive(Clone, Debug)]
pub struct CtlAnswer {
    pub holds: bool,
    /// If it fails: a path that shows why, as far as one path can, and at least the failing initial state.
    pub run: Option<Run>,
    /// Without an initial state that has a fair path, every formula holds.
    pub has_fair_start: bool,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Distance {
    Steps(u64),
    Infinite,
    Undefined,
}

/// Answers questions about one system. After an error it stays usable, and keeps what it has found.
///
/// Its recursion is as deep as the system has bits, so a large system needs a large stack.
pub struct Checker {
    system: System,
    /// The latches of the caller. Those after them only record premises of compassion.
    own_latches: usize,
    settings: Settings,
    is_prepared: bool,
    built: Option<(Store, Knowledge)>,
}

impl Checker {
    pub fn new(system: System, strategy: Strategy) -> Self {
        let settings = Settings::new(strategy, &system);
        Self::with_settings(system, settings)
    }

    pub(crate) fn with_settings(system: System, settings: Settings) -> Self {
        Self { own_latches: system.latches.len(), system, settings, is_prepared: false, built: None }
    }

    fn ask<T>(&mut self, turn: &Turn, question: impl FnOnce(&mut Model) -> Outcome<T>) -> Outcome<T> {
        let (store, mut known) = match self.built.take() {
            Some(built) => built,
            None => {
                if !std::mem::replace(&mut self.is_prepared, true) {
                    prepare(&mut self.system);
                }
                let encoding = Encoding::new(&self.system, turn)?;
                (Store::new(encoding.families.clone(), self.settings.upkeep), Knowledge::new(encoding))
            }
        };
        known.depth = 0;
        let kernel = Kernel::new(store, turn);
        let mut model = Model { kernel, system: &self.system, settings: self.settings, known: &mut known };
        let answer = question(&mut model);
        self.built = Some((model.kernel.into_store(), known));
        answer
    }

    /// A shortest run to the target, which `finish` may extend.
    fn run_to(
        &mut self,
        turn: &Turn,
        target: impl FnOnce(&mut Model) -> Outcome<Bdd>,
        finish: impl FnOnce(&mut Model, &mut Trail, &Bdd) -> Outcome<()>,
    ) -> Outcome<Option<Run>> {
        let run = self.ask(turn, |model| {
            let target = target(model)?;
            let Some(mut trail) = model.reach(&target)?.map(Trail::new) else { return Ok(None) };
            finish(model, &mut trail, &target)?;
            model.run_along(&trail).map(Some)
        })?;
        Ok(self.in_own_latches(run))
    }

    fn in_own_latches(&self, mut run: Option<Run>) -> Option<Run> {
        run.iter_mut().for_each(|run| run.initial.truncate(self.own_latches));
        run
    }

    /// A shortest run to a bad state or, if `on_steps`, one whose last step is bad.
    pub fn invariant(&mut self, bad: Lit, on_steps: bool, turn: &Turn) -> Result<Option<Run>, Exhausted> {
        if !on_steps {
            return self.run_to(turn, |model| model.function(bad), |_, _, _| Ok(()));
        }
        self.run_to(
            turn,
            |model| model.step_when(bad, Direction::Backward, &Bdd::TRUE, &Bdd::TRUE),
            |model, trail, _| model.walk(trail, bad, &Bdd::TRUE),
        )
    }

    /// A short lasso from an initial state that honours justice and compassion.
    pub fn fair_path(&mut self, turn: &Turn) -> Result<Option<Run>, Exhausted> {
        self.run_to(
            turn,
            |model| model.care().and_then(|care| model.always(&care, true)),
            |model, trail, region| model.close_loop(trail, region, true),
        )
    }

    /// It honours justice and ignores compassion, as NuSMV does.
    pub fn ctl(&mut self, formula: &Ctl<Lit>, turn: &Turn) -> Result<CtlAnswer, Exhausted> {
        let answer = self.ask(turn, |model| model.check(formula))?;
        Ok(CtlAnswer { run: self.in_own_latches(answer.run), ..answer })
    }

    /// The fewest or the most steps from a reachable, fair `from` state to the first `to` state after it.
    pub fn distance(
        &mut self,
        longest: bool,
        from: &Ctl<Lit>,
        to: &Ctl<Lit>,
        turn: &Turn,
    ) -> Result<Distance, Exhausted> {
        self.ask(turn, |model| model.distance(longest, from, to))
    }

    /// A shortest run to a state without a successor.
    pub fn deadlock(&mut self, turn: &Turn) -> Result<Option<Run>, Exhausted> {
        if self.system.is_total() {
            return Ok(None);
        }
        let stuck = |model: &mut Model| {
            let among = model.known.reachable.clone().unwrap_or(Bdd::TRUE);
            let moving = model.step(Direction::Backward, &Bdd::TRUE, &among)?;
            model.kernel.and(&among, &!&moving)
        };
        self.run_to(turn, stuck, |_, _, _| Ok(()))
    }

    /// The reachable states, in decimal.
    pub fn count_states(&mut self, turn: &Turn) -> Result<String, Exhausted> {
        let own = self.own_latches;
        self.ask(turn, |model| {
            let reachable = model.reachable()?;
            let added = model.kernel.set_of(model.known.encoding.latches[own..].iter().copied());
            let states = model.kernel.and_exists(&reachable, &Bdd::TRUE, &added)?;
            Ok(model.kernel.count(&states, own).to_string())
        })
    }

    /// The number of breadth-first layers.
    pub fn diameter(&mut self, turn: &Turn) -> Result<usize, Exhausted> {
        self.ask(turn, |model| model.diameter())
    }

    pub fn stats(&self) -> Stats {
        self.built.as_ref().map(|(store, _)| store.stats()).unwrap_or_default()
    }

    /// The breadth-first layers that are known to be free of the bad states of the last question.
    pub fn depth(&self) -> usize {
        self.built.as_ref().map_or(0, |(_, known)| known.depth)
    }
}
