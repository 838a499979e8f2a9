//! Random and steered runs of a circuit.

use fusee_circuit::{Design, Lit, Run, successor};
use fusee_core::{Answer, Column, ColumnKind, Diagnostic, Event, Offer, Stats, Verdict};
use fusee_symbolic::Stepper;

use super::Circuit;
use super::screening::stuck;
use crate::Instruction;

/// A state can have more steps than can be listed, so this many are drawn, and the first different ones offered.
const DRAWS: usize = 24;
const MOST_OFFERS: usize = 8;
/// About what a signal takes in one row of a trace.
const VALUE_BYTES: usize = 32;

/// A run that grows step by step.
pub(super) struct Walk<'a> {
    design: &'a Design,
    pub stepper: Stepper,
    pub run: Run,
    pub state: Vec<bool>,
}

impl<'a> Walk<'a> {
    /// It has no state before [`Self::resume`].
    pub fn new(design: &'a Design, seed: u64) -> Self {
        Self { design, stepper: Stepper::new(&design.system, seed), run: Run::default(), state: Vec::new() }
    }

    pub fn resume(&mut self, Run { initial, steps, .. }: Run) {
        self.state.clone_from(&initial);
        self.run = Run { initial, ..Run::default() };
        steps.into_iter().for_each(|inputs| self.take(inputs));
    }

    pub fn take(&mut self, inputs: Vec<bool>) {
        self.state = successor(&self.design.system, &self.state, &inputs);
        self.run.steps.push(inputs);
    }

    /// Starts afresh, if an initial state has what is wanted.
    pub fn start(&mut self, wanted: &[Lit]) -> bool {
        self.stepper.initial(wanted).map(|initial| self.resume(Run { initial, ..Run::default() })).is_some()
    }

    /// Takes a step, if there is one with what is wanted of it and of the state after it.
    pub fn step(&mut self, wanted: &[Lit], wanted_next: &[Lit]) -> bool {
        self.stepper.step(&self.state, wanted, wanted_next).map(|inputs| self.take(inputs)).is_some()
    }

    /// About what one row takes in memory.
    pub fn row_bytes(&self) -> usize {
        let system = &self.design.system;
        system.latches.len() + system.inputs.len() + VALUE_BYTES * (self.design.signals.len() + 2)
    }

    pub fn offers(&mut self) -> Vec<(Offer, Vec<bool>)> {
        let mut offers: Vec<(Offer, Vec<bool>)> = Vec::new();
        for _ in 0..DRAWS {
            let Some(inputs) = self.stepper.step(&self.state, &[], &[]) else { break };
            let step = Run { initial: self.state.clone(), steps: vec![inputs], loop_start: None };
            let columns = self.design.trace(&step).columns;
            let values = |kind, row: usize| {
                let change = |column: &Column| Some((column.name.clone(), column.changes.get(row)?.1.clone()));
                columns.iter().filter(|column| column.kind == kind).filter_map(change).collect()
            };
            let offer = Offer { inputs: values(ColumnKind::Input, 0), changes: values(ColumnKind::Variable, 1) };
            if offers.iter().all(|(other, _)| *other != offer) {
                offers.push((offer, step.steps.concat()));
            }
            if offers.len() == MOST_OFFERS {
                break;
            }
        }
        offers
    }

    /// What these values ask of a step, and of the state after it.
    fn wishes(&self, values: &[(String, String)]) -> Result<[Vec<Lit>; 2], Diagnostic> {
        let (mut wishes, kinds) = ([Vec::new(), Vec::new()], self.design.kinds());
        for (name, value) in values {
            let position = self.design.signals.iter().position(|signal| signal.name == *name);
            let position = position.ok_or_else(|| refused(format!("the model has no variable {name}")))?;
            let lits = self.design.signals[position].having(value);
            let lits = lits.ok_or_else(|| refused(format!("{name} cannot be {value}")))?;
            wishes[usize::from(!kinds[position].is_on_steps())].extend(lits);
        }
        Ok(wishes)
    }

    pub fn follow(&mut self, instruction: &Instruction) -> Result<(), Diagnostic> {
        let require = |is_met: bool, problem: &str| if is_met { Ok(()) } else { Err(refused(problem)) };
        match instruction {
            Instruction::Take { choice, delay: None } => {
                let offer = self.offers().into_iter().nth(*choice);
                require(offer.map(|(_, inputs)| self.take(inputs)).is_some(), "there is no such step")
            }
            Instruction::Start(values) => {
                let [of_step, of_state] = self.wishes(values)?;
                require(of_step.is_empty(), "an initial state has no inputs")?;
                require(self.start(&of_state), "no initial state has these values")
            }
            Instruction::Set(values) => {
                let [of_step, of_state] = self.wishes(values)?;
                require(self.step(&of_step, &of_state), "no step from here has these values")
            }
            _ => Err(refused("this model has steps, but no delays")),
        }
    }
}

fn refused(reason: impl Into<String>) -> Diagnostic {
    Diagnostic::error("simulation", reason)
}

impl Circuit<'_> {
    pub(super) fn simulate(&self, script: &[Instruction]) -> Result<(), Diagnostic> {
        let (system, budget) = (&self.design.system, self.call.scheduler.start());
        let mut walk = Walk::new(self.design, self.call.request.seed);
        if !walk.start(&[]) {
            return Err(refused("the model has no initial state"));
        }
        let row_bytes = walk.row_bytes();
        let (mut stats, mut stopped) = (Stats::default(), None);
        for instruction in script {
            let Instruction::Random(steps) = instruction else {
                walk.follow(instruction)?;
                continue;
            };
            stopped = crate::call::repeat(*steps, row_bytes, budget, &mut stats, || Ok(walk.step(&[], &[])))?;
        }
        let offers: Vec<Offer> = walk.offers().into_iter().map(|(offer, _)| offer).collect();
        fusee_circuit::replays(system, &walk.run).map_err(|reason| Diagnostic::error("internal", reason))?;
        let trace = self.design.trace(&walk.run);
        let trace = if offers.is_empty() { stuck(trace) } else { trace };
        self.save(0, None, &trace);
        (self.call.emit)(Event::Run { trace, next: Vec::new(), offers });
        if let Some(stop) = stopped {
            let stats = Stats { seconds: budget.seconds(), ..stats };
            self.call
                .answer(Answer { stats, ..Answer::new(1, "simulation", Verdict::Unknown).because(stop.to_string()) });
        }
        Ok(())
    }
}
